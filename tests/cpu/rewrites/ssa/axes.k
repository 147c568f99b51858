// Each value that crosses the barrier differs between threads for one reason only.
// launch: grid=1, block=(8, 2, 2), src=random(40, "i4"), counts=zeros(1, "i4"), out=zeros(32, "i4"), n=1
// needs: <<<node->opcode == OP_FRAME>>> => false
// needs: <<<node->coordinate == COORDINATE_THREAD>>> => false
// needs: <<<node->coordinate == COORDINATE_GLOBAL>>> => false
// needs: 1U << <<<node->axis>>> => 0
// needs: <<<axes |= operand->axes>>> => nothing
// needs: <<<axes |= node->leaves.items[index]->axes>>> => nothing
// needs: <<<node->opcode == OP_MERGE>>> => false
// needs: <<<node->opcode == OP_RESULT>>> => false
// needs: <<<node->opcode == OP_ACTION>>> => false
// needs: <<<axes != node->axes>>> => false
kernel void one_reason_each(const int *src, int *counts, int *out, int n)
{
    int me = (threadIdx.z * 2 + threadIdx.y) * 8 + threadIdx.x;
    int by_global = src[globalIdx.x], by_y = src[threadIdx.y], by_z = src[threadIdx.z];
    int own[40];
    for (int i = 0; i <= n; i++)
        own[i] = me + i;
    int by_frame = own[n], by_branch = 1, by_loop = 0;
    if (threadIdx.x & 1)
        by_branch = src[n];
    while (by_loop < threadIdx.x)
        by_loop++;
    int by_atomic = atomic_add(counts, 1);
    barrier();
    out[me] = by_global + 2 * by_y + 3 * by_z + 5 * by_frame + 7 * by_branch + 11 * by_loop;
    atomic_add(counts, by_atomic);
}

// A thread's index takes one trip to reach each value of the chain from the one after it.
// launch: grid=1, block=16, out=zeros(16, "i4"), n=5
kernel void chain_of_carried_values(int *out, int n)
{
    int a = 0, b = 0, c = 0;
    for (int trip = 0; trip < n; trip++) {
        a = b;
        b = c;
        c = threadIdx.x;
    }
    out[threadIdx.x] = a;
}

// The loop's test reads a thread's index, yet the block makes each trip together.
// launch: grid=1, block=16, src=np.full(16, 3, "i4"), out=zeros(16, "i4")
// needs: <<<node->holds_barrier>>> => false
kernel void uniform_by_promise(const int *src, int *out)
{
    int trips = 0;
    out[threadIdx.x] = 1;
    for (; assume_uniform(trips < src[threadIdx.x]); trips++) {
        out[threadIdx.x] += threadIdx.x;
        barrier();
    }
    out[threadIdx.x] += trips;
}

// Barriers that can never run stand under a branch and in a loop that only some threads are in.
// launch: grid=1, block=16, out=zeros(16, "i4"), n=64
kernel void barriers_that_never_run(int *out, int n)
{
    assume(n >= 64);
    if (threadIdx.x < 5) {
        out[threadIdx.x] = 100;
        if (n < 3)
            barrier();
    }
    for (int i = 0; i < threadIdx.x; i++) {
        out[threadIdx.x]++;
        if (n < 3)
            barrier();
    }
}

// Each thread's volatile load is its own, so arithmetic on it is not done once for the block.
// launch: grid=1, block=16, flag=iota(1, "i4"), out=zeros(16, "i4")
// spares: hoist-uniform
// needs: <<<node->is_volatile>>> => false
kernel void volatile_is_not_uniform(const volatile int *flag, int *out)
{
    int seen = *flag;
    barrier();
    out[threadIdx.x] = seen + 1;
}
