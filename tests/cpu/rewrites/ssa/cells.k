// The outer loop's next value is made in an inner loop whose later trips still read the old one.
// launch: grid=1, block=16, src=iota(16, "f4"), out=zeros(16, "f4"), steps=2, inner=3
// needs: <<<is_overwritten(allocator, merged, kept)>>> => false
// needs: <<<LIST_PUSH(context, &top->predecessors, trace_control(allocator, &node->body, top))>>>
//     => trace_control(allocator, &node->body, top)
// needs: <<<LIST_PUSH(allocator->program->context, &point->predecessors, predecessor)>>> => nothing
// needs: <<<note_uses(allocator, &node->imports, point)>>> => nothing
// needs: <<<note_uses(allocator, &node->body, point)>>> => nothing
// needs: <<<LIST_PUSH(context, pending, point)>>> => nothing
// needs: <<<node_operand(node, 0)->cell != node->cell>>> => false
// needs: && <<<node_operand(node, 0)->opcode == OP_RESTORE>>> => true
// needs: return <<<node->opcode == OP_SAVE>>> && => node->operands.count
kernel void next_value_from_an_inner_loop(const float *src, float *out, int steps, int inner)
{
    float x = src[threadIdx.x];
    for (int step = 0; step < steps; step++) {
        float y;
        int trip = 0;
        do {
            y = x + 1.0f;
            barrier();
        } while (++trip < inner);
        x = y;
    }
    out[threadIdx.x] = x;
}

// A loop starts from a copy of a value that is wanted after the next loop.
// launch: grid=2, block=(5, 3), src=random(15, "i4"), out=zeros(30, "i4"), steps=3
// needs: <<<is_overwritten(allocator, kept, merged)>>> => false
// needs: <<<LIST_PUSH(context, &allocator->exit->predecessors, point)>>> => nothing
// needs: *top = new_point(allocator, <<<point>>>) => NULL
// needs: <<<point->is_visited != search>>> => true
kernel void first_value_outlives_the_loop(const int *src, int *out, int steps)
{
    int me = threadIdx.y * blockDim.x + threadIdx.x, first = src[me];
    barrier();
    int x = first;
    for (int step = 0; step < steps; step++) {
        barrier();
        x = x * 3 + step;
    }
    for (int step = 0; step < steps; step++)
        barrier();
    out[blockIdx.x * 15 + me] = x - first;
}

// Three values change places in each trip, so their copies form a cycle. The block's rows are ragged.
// launch: grid=1, block=(7, 3), src=random(63, "i8"), out=zeros(21, "i8"), steps=4
// fires: share-cell
kernel void rotation(const long *src, long *out, int steps)
{
    int me = threadIdx.y * blockDim.x + threadIdx.x;
    long a = src[me], b = src[me + 21], c = src[me + 42];
    barrier();
    for (int step = 0; step < steps; step++) {
        long old = a;
        a = b;
        b = c;
        c = old;
        barrier();
    }
    out[me] = a + 1000 * b + 1000000 * c;
}

// Each arm has a loop that starts from a value which only code after the branch reads again.
// launch: grid=2, block=16, src=random(32, "i4"), out=zeros(32, "i4"), steps=2
// needs: new_point(allocator, <<<trace_control(allocator, &node->body, point)>>>)
//     => (trace_control(allocator, &node->body, point), point)
// needs: <<<LIST_PUSH(context, &join->predecessors, trace_control(allocator, &node->otherwise, point))>>>
//     => trace_control(allocator, &node->otherwise, point)
// needs: <<<point = join>>>; => nothing
kernel void overwritten_in_one_arm(const int *src, int *out, int steps)
{
    int a = src[threadIdx.x], b = src[threadIdx.x + 16];
    barrier();
    if (blockIdx.x) {
        for (int step = 0, x = a; step < steps; step++, x *= 3) {
            out[globalIdx.x] += x;
            barrier();
        }
    } else {
        for (int step = 0, y = b; step < steps; step++, y *= 5) {
            out[globalIdx.x] += y;
            barrier();
        }
    }
    out[globalIdx.x] += 1000 * a + 1000000 * b;
}

// After an inner loop, the outer one is left at a point where the copy has changed and the original is wanted.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(16, "i4"), steps=2, inner=2
// needs: <<<allocator->exit = outer_exit>>> => nothing
kernel void leaves_after_an_inner_loop(const int *src, int *out, int steps, int inner)
{
    int first = src[threadIdx.x];
    barrier();
    int x = first, step = 0;
    do {
        for (int trip = 0; trip < inner; trip++)
            barrier();
        x *= 3;
    } while (++step < steps);
    out[threadIdx.x] = 1000 * x + first;
}

// A value waits through one loop and shares its cell with a second, whose result a third must leave alone.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(16, "i4"), steps=3
// fires: share-cell
// needs: <<<move_points(allocator->program->context, &kept->readers, &merged->readers)>>> => nothing
kernel void wanted_after_sharing(const int *src, int *out, int steps)
{
    int x = src[threadIdx.x];
    for (int step = 0; step < steps; step++)
        barrier();
    for (int step = 0; step < steps; step++, x *= 2)
        barrier();
    int y = x;
    for (int step = 0; step < steps; step++, y *= 3)
        barrier();
    out[threadIdx.x] = 100000 * x + y;
}

// The loop's result shares the carried value's cell, and is saved at a way out that is not taken.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(16, "i4"), steps=3, last=9
// fires: share-cell
kernel void saved_for_an_exit_not_taken(const int *src, int *out, int steps, int last)
{
    int x = src[threadIdx.x], next;
    for (int step = 0; step < steps; step++, x = next) {
        next = 3 * src[threadIdx.x];
        barrier();
        x = step - src[threadIdx.x];
        if (step == last)
            break;
    }
    out[threadIdx.x] = x;
}

// Three loops come to share one cell, and the outer one's next value waits while the last of them runs.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(16, "i4"), steps=2
// fires: share-cell
// needs: <<<final_cell(allocator, node_operand(copy, 0)->cell)>>> => node_operand(copy, 0)->cell
kernel void chain_of_shared_cells(const int *src, int *out, int steps)
{
    int x = src[threadIdx.x];
    for (int round = 0; round < steps; round++) {
        for (int step = 0; step < steps; step++, x *= 2)
            barrier();
        int next = x * 5;
        for (int step = 0; step < steps; step++, x *= 3)
            barrier();
        out[threadIdx.x] += x;
        x = next;
    }
}

// A uniform value is copied to each thread's own cell, and the bools beside it each fill a word.
// launch: grid=1, block=64, src=random(192, "i4"), out=zeros(64, "i4"), steps=2
// needs: <<<source->is_uniform>>> => false
// needs: <<<align_up(cell->type->size, sizeof(uint32_t))>>> => cell->type->size
kernel void uniform_and_narrow_cells(const int *src, int *out, int steps)
{
    bool is_odd = src[threadIdx.x] & 1, is_large = src[threadIdx.x + 64] > 0;
    int x = src[0];
    barrier();
    for (int step = 0; step < steps; step++) {
        x = 2 * x + src[threadIdx.x + 128];
        barrier();
    }
    out[threadIdx.x] = 4 * x + 2 * is_odd + is_large;
}

// The block's control reads a condition that waited in each thread's own cell.
// launch: grid=1, block=16, src=np.ones(16, "i4"), out=zeros(16, "i4")
// needs: <<<target->is_uniform>>> => false
kernel void condition_from_a_cell(const int *src, int *out)
{
    bool goes = assume_uniform(src[threadIdx.x] != 0);
    barrier();
    if (goes) {
        barrier();
        out[threadIdx.x] = 1;
    }
}
