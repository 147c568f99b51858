// Threads make different numbers of trips, some none, in a loop that the block runs twice around a barrier.
// launch: grid=2, block=(24, 2), src=random(400, "i4"), out=zeros(400, "i4"), n=331, rounds=2
// launch: grid=2, block=(24, 2), src=random(400, "i4"), out=zeros(400, "i4"), n=50, rounds=1
// fires: lockstep
// needs: <<<node_with(program, OPERATION_NOT_EQUAL, votes, 0)>>> => node_operand(node, 0)
// needs: <<<end_copy(&copier, copy, loop)>>> => nothing
// needs: <<<resume_after(program, copy, loop)>>> => nothing
kernel void uneven_trips(const int *src, int *out, int n, int rounds)
{
    int me = blockIdx.x * 48 + threadIdx.y * 24 + threadIdx.x, sum = 0;
    for (int round = 0; round < rounds; round++) {
        for (int i = me; i < n; i += 96) {
            sum = 2 * sum + src[i];
            out[i] += sum;
        }
        sum += barrier_count(sum > 0);
    }
    out[me] += sum;
}

// Only some threads reach the loop.
// launch: grid=1, block=64, out=zeros(200, "i4"), n=200
// spares: lockstep
// needs: <<<node->holds_barrier>>> && => node->opcode == OP_IF || node->holds_barrier
kernel void under_a_varying_branch(int *out, int n)
{
    if (threadIdx.x % 3)
        for (int i = threadIdx.x; i < n; i += 64)
            out[i] += i;
}

// The test comes after a store, which must not be made again.
// launch: grid=1, block=64, out=zeros(300, "i4"), n=200
// spares: lockstep
// needs: <<<!can_repeat_test(loop)>>> => !loop->leaves.count
kernel void store_before_the_test(int *out, int n)
{
    for (int i = threadIdx.x;; i += 64) {
        out[i] += 1;
        if (i >= n)
            break;
    }
}

// The body holds a loop, which the copier cannot copy.
// launch: grid=1, block=64, out=zeros(200, "i4"), n=200, inner=3
// spares: lockstep
// needs: <<<counts.loops == 1>>> => true
kernel void holds_a_loop(int *out, int n, int inner)
{
    for (int i = threadIdx.x; i < n; i += 64)
        for (int trip = 0; trip < inner; trip++)
            out[i] += trip;
}
