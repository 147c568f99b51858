// Indices are recomputed after the barriers, but the elements that they were read from have changed by then.
// launch: grid=2, block=(12, 3), data=random(73, "i4"), out=zeros(72, "i4"), n=5
// fires: recompute hoist-uniform
// needs: node->type, <<<!node->axes>>>) => true
// needs: <<<add_save(cutter, placement->region, placement->cell, node)>>> => nothing
// needs: if (<<<node_is_leaf(node)>>> || => false
// needs: <<<placement_of(cutter, node)->region == region>>> => false
// needs: <<<placement->importer == region>>> => placement->importer
// needs: node, <<<placement->sources>>>) => node->operands.items
// needs: <<<import(cutter, node_operand(copy, index))>>> => node_operand(copy, index)
// needs: <<<copy->axes = node->axes>>> => nothing
// needs: <<<!node_is_pure(node)>>> => false
// needs: <<<placement->region == cutter->region && !placement->is_hoisted>>> => false
// needs: return <<<node_is_pure(node)>>> && => true
kernel void index_from_changed_memory(int *data, int *out, int n)
{
    shared int common;
    int me = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    if (threadIdx.x + threadIdx.y == 0)
        common = n;
    barrier();
    int scaled = common * 3 + 1, mine = data[me], index = me + scaled;
    barrier();
    data[me] = index;
    if (threadIdx.x + threadIdx.y == 0)
        common = -1;
    barrier();
    out[me] = index * (n + 2) + mine + common * 7;
}

// What is recomputed after the loop rests on a counter, which the last trip has gone on to change.
// launch: grid=1, block=24, out=zeros(24, "i4"), n=3
// launch: grid=1, block=24, out=zeros(24, "i4"), n=0
// fires: recompute
// needs: node = <<<resolve(cutter, node)>>>; => node
// needs: if (<<<placement->region>>>) => true
// needs: if (<<<!placement->cell>>>) => true
// needs: <<<cutter->region = NULL>>>; } static void cut_part => nothing
// needs: cutter->output = outer; <<<cutter->region = NULL>>> => nothing
// needs: <<<save_edge(cutter, &compound->carried, 1)>>> => nothing
kernel void index_from_an_old_counter(int *out, int n)
{
    int index = 0, previous = 0, step = 0;
    do {
        previous = index;
        index = threadIdx.x * 5 + step;
        step += 2;
        barrier();
    } while (step < 2 * n);
    out[threadIdx.x] = 1000 * previous + index + step;
}

// The result of a loop with one way out is the result of another such loop.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(16, "i4"), n=2
// needs: same_as = <<<resolve(cutter, node_operand(loop->results.items[index], 0))>>>
//     => node_operand(loop->results.items[index], 0)
// needs: <<<save_edge(cutter, &node->carried, 0)>>> => nothing
kernel void result_of_a_result(const int *src, int *out, int n)
{
    int x = src[threadIdx.x], step = 0;
    do {
        for (int trip = 0; trip < n; trip++) {
            x = 2 * x + 1;
            barrier();
        }
    } while (++step < n);
    out[threadIdx.x] = x;
}

// The blocks take different ways out of a loop and different arms of a branch, each with its own values.
// launch: grid=4, block=16, src=random(16, "i4"), out=zeros(64, "i4"), n=2
// needs: <<<part == &compound->otherwise>>> => 0
// needs: <<<loop->leaves.count > 1>>> => false
// needs: <<<loop->leaves.count == 1>>> => true
// needs: <<<leave->index>>> => 0
// needs: <<<node->type->kind == TYPE_VOID>>> => true
kernel void two_ways_out(const int *src, int *out, int n)
{
    int x = src[threadIdx.x];
    for (int step = 0; step < n; step++) {
        x += barrier_count(x & 1);
        if (step == blockIdx.x)
            break;
        x *= 3;
    }
    if (blockIdx.x & 1) {
        barrier();
        x += 1000;
    } else {
        x -= src[15 - threadIdx.x];
    }
    out[globalIdx.x] = x;
}
