// The only thing that each region does is a vote, an atomic or a store, deep inside other control.
// launch: grid=1, block=48, out=zeros(50, "i4"), n=2
// needs: <<<node->opcode == OP_VOTE>>> => false
// needs: += <<<node->opcode == OP_ACTION>>> || => false
// needs: <<<counts->stores += is_store>>> => nothing
kernel void lone_effects(int *out, int n)
{
    int x = threadIdx.x, votes = barrier_count(x > n);
    for (int trip = 0; trip < n; trip++)
        if (x > trip)
            atomic_add(&out[48], votes);
    barrier();
    for (int trip = 0; trip < n; trip++)
        if (x > trip)
            out[x] += trip;
}

// Every thread must make its volatile load, though nothing uses the value.
// launch: grid=1, block=16, flags=iota(16, "i4")
// spares: single-thread
// needs: <<<counts->actions += !is_store && access->is_volatile>>> => nothing
kernel void lone_volatile_load(volatile int *flags)
{
    while (flags[threadIdx.x] < 0) {
    }
}

// A warp function, and a loop inside a loop along a row, each of which a rewrite must be told of.
// launch: grid=1, block=32, a=random(256, "i4"), out=zeros(32, "i4"), n=8, inner=2
// needs: <<<counts->has_warp |= builtin_row(node->builtin)->effect == EFFECT_WARP>>> => nothing
// needs: <<<counts->loops++>>> => nothing
kernel void warp_and_inner_loop(const int *a, int *out, int n, int inner)
{
    uint sum = 0;
    for (int j = 0; j < n; j++) {
        sum += a[threadIdx.x * 8 + j];
        for (int k = 0; k < inner; k++)
            sum = sum * 3 + k;
    }
    out[threadIdx.x] = warp_sum(sum);
}

// A loop with no way out, which no thread enters, has no bound to look at.
// launch: grid=1, block=16, out=iota(16, "u4"), n=0
// needs: <<<test->opcode != OP_BINARY>>> => false
kernel void endless_loop(uint *out, int n)
{
    if (out[threadIdx.x]++ < n)
        for (;;)
            out[threadIdx.x]++;
}

// A tile that touches shared memory by plain accesses alone.
// launch: grid=2, block=(16, 2), out=zeros(64, "i4")
// spares: sweep-row
// needs: <<<counts->has_shared |= is_shared>>> => nothing
kernel void shared_accesses(int *out)
{
    shared int s[2][16];
    s[threadIdx.y][threadIdx.x] = globalIdx.x;
    out[globalIdx.y * 32 + globalIdx.x] = s[threadIdx.y][threadIdx.x];
}

// A tile that touches shared memory by atomics alone.
// launch: grid=2, block=(16, 2), out=zeros(64, "i4")
// spares: sweep-row
// needs: <<<counts->has_shared |= node->space == SPACE_SHARED>>> => nothing
kernel void shared_atomics(int *out)
{
    shared int s[2][16];
    atomic_exchange(&s[threadIdx.y][threadIdx.x], (int)globalIdx.x);
    out[globalIdx.y * 32 + globalIdx.x] = atomic_add(&s[threadIdx.y][threadIdx.x], 1);
}
