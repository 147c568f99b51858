// The last region only computes the loop's test, from a cell that holds a value for each thread.
// launch: grid=2, block=(12, 2), out=zeros(48, "i4"), n=3
// fires: single-thread
// needs: <<<counts->stores>>> || counts->actions => false
// needs: <<<!node->cell->is_uniform && !saves_nothing_new(node, sole)>>> => false
kernel void test_between_barriers(int *out, int n)
{
    int *own = out + blockIdx.x * 24 + threadIdx.y * 12 + threadIdx.x;
    *own = threadIdx.x;
    barrier();
    int value = *own + n;
    barrier();
    do {
        *own += value;
        barrier();
        value--;
        barrier();
    } while (assume_uniform(value - (int)threadIdx.x) > 0);
}

// Each way to bound x, with limits that are negative, at the edge of a gang, and as large as their type allows.
// launch: grid=5, block=(48, 2), limits=np.array([-3, 0, 16, 48, 2**31 - 1], "i4"), out=zeros(480, "i4")
// fires: limit-threads
// needs: <<<plan->includes_limit = bounds[row].includes_limit>>> => nothing
kernel void every_bound(const int *limits, int *out)
{
    int x = threadIdx.x, limit = limits[blockIdx.x], *own = out + (blockIdx.x * 2 + threadIdx.y) * 48 + x;
    barrier();
    if (x < limit)
        *own += 1;
    barrier();
    if (x <= limit)
        *own += 2;
    barrier();
    if (x == limit)
        *own += 4;
    barrier();
    if (limit > x && x != 3)
        *own += 8;
    barrier();
    if (!(threadIdx.x >= (uint)limit + 0xFFFFFFFF))
        *own += 16;
    barrier();
    if (!((size_t)x > (size_t)limit))
        *own += 32;
    barrier();
    if (x != limit)
        return;
    *own += 64;
}

// Guards that look like a bound on x, and let later threads in.
// launch: grid=1, block=(48, 2), out=zeros(96, "i4"), n=4
// needs: (<<<holds>>> && node_is_binary(condition, OPERATION_AND)) => true
// needs: <<<holds ^= condition->opcode == OP_NOT>>> => nothing
// needs: <<<holds != bounds[row].holds>>> => false
// needs: <<<!node_is_binary(condition, bounds[row].operation)>>> => false
// needs: <<<node->coordinate == COORDINATE_THREAD>>> => true
// needs: <<<node->axis == 0>>> => true
// needs: <<<is_thread_x(node_operand(condition, bounds[row].thread))>>> => true
// needs: return <<<node->opcode == OP_COORDINATE>>> && => true
// needs: <<<node->opcode == OP_CONVERT>>> && => node->opcode == OP_CONVERT || node->opcode == OP_BINARY
kernel void false_bounds(int *out, int n)
{
    int x = threadIdx.x, *own = out + threadIdx.y * 48 + x;
    if (!(x >= n && x != 40))
        *own += 1;
    barrier();
    if (!(x < n))
        *own += 2;
    barrier();
    if (x >= n)
        *own += 4;
    barrier();
    if (blockIdx.x < n)
        *own += 8;
    barrier();
    if (threadIdx.y < n)
        *own += 16;
    barrier();
    if (n == 4)
        *own += 32;
    barrier();
    if (x / 8 < n)
        *own += 64;
}

// A byte of x is small again in later threads.
// launch: grid=1, block=272, out=zeros(272, "i4"), n=4
// needs: <<<node->never_wraps>>> => true
kernel void bound_on_a_byte(int *out, int n)
{
    if ((uchar)threadIdx.x < n)
        out[threadIdx.x] = 1;
}

// Limits that are not there before the loop over gangs starts.
// launch: grid=1, block=(48, 2), limits=np.array([40], "i4"), out=zeros(96, "i4")
// needs: return <<<!node->axes>>> && => true
// needs: <<<node_is_leaf(node) || is_import>>> => true
kernel void late_limits(const int *limits, int *out)
{
    int x = threadIdx.x, *own = out + threadIdx.y * 48 + x, next = x + 1 + *own;
    barrier();
    if (x < limits[0])
        *own += 1;
    barrier();
    if (x < next)
        *own += 2;
}

// Threads past the bound still have something to do.
// launch: grid=1, block=48, out=zeros(48, "i4"), n=4
// needs: <<<is_work && sole>>> => false
// needs: <<<!sole->otherwise.count>>> => true
// needs: <<<sole->opcode == OP_IF>>> => true
// needs: || <<<counts->actions>>> => false
kernel void work_beyond_the_bound(int *out, int n)
{
    int x = threadIdx.x;
    out[x] = 1;
    if (x < n)
        out[x] += 2;
    barrier();
    if (x < n)
        out[x] += 4;
    else
        out[x] -= 8;
    barrier();
    for (int trip = 0; trip < n; trip++)
        out[x] += trip;
    barrier();
    atomic_add(&out[0], barrier_count(x < n + 40));
    barrier();
    out[x] += barrier_count(!(x >= n + 40));
}

// What a thread that skips the guard must save: a new value, another cell's, or one from another branch.
// launch: grid=1, block=48, src=iota(48, "i4"), out=zeros(48, "i4"), n=4, trips=2
// fires: limit-threads
// needs: <<<value->parent != branch>>> => false
// needs: <<<skipped->cell == save->cell>>> => true
// needs: <<<skipped->opcode == OP_UNDEFINED>>> => skipped->opcode != OP_RESTORE
// needs: <<<value->opcode != OP_MERGE>>> || => false
kernel void saves_beyond_the_bound(const int *src, int *out, int n, int trips)
{
    int x = threadIdx.x, a = src[x] + 1, b = a, c = 5, d, e = a * 3;
    barrier();
    if (x < n)
        out[x] += 1, b = src[x + 1];
    barrier();
    if (x < n)
        out[x] += 2, c = src[x + 2];
    barrier();
    if (x < n)
        out[x] += 4;
    if (x >= n)
        d = src[x - 1];
    barrier();
    for (int trip = 0; trip < trips; trip++) {
        if (x < n)
            out[x] += 8, e += src[x + 3];
        barrier();
    }
    int sum = 0;
    for (int trip = 0; trip < trips; trip++) {
        sum += src[x];
        barrier();
    }
    out[x] += sum + a + 3 * b + 5 * c + 7 * (x >= n ? d : 0) + 11 * e;
}

// Rows that end inside a gang, with private arrays and cells that the idle lanes would share with the next row.
// launch: grid=2, block=(13, 2), out=zeros(52, "i4"), n=11
// launch: grid=1, block=(67, 1), out=zeros(67, "i4"), n=67
// fires: ragged-gang
// needs: <<<plan->is_ragged = true>>> => nothing
// needs: <<<plan->axis_bits[1] = plan->axis_bits[2] = 0>>> => nothing
kernel void ragged_rows(int *out, int n)
{
    int x = threadIdx.x, *own = out + (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + x, table[5] = {0};
    table[x % 5] = *own + x + threadIdx.y;
    barrier();
    if (x < n)
        table[n % 5] += 100;
    barrier();
    *own = table[x % 5] + barrier_count(x < n);
}

// Warps in blocks whose boxes of 32 threads are not consecutive, or do not exist.
// launch: grid=(2, 2), block=(48, 2), out=zeros(384, "i4")
// launch: grid=(1, 1), block=(16, 3, 2), out=zeros(96, "i4")
// launch: grid=(1, 1), block=(8, 4), out=zeros(32, "i4")
// fires: flat-gang
// needs: <<<!is_consecutive>>> => false
// needs: <<<plan.bits < wanted>>> => false
// needs: <<<is_whole &= shape->size[axis] == 1U << bits>>> => nothing
// needs: (<<<plan.is_flat>>> || plan.axis_bits[axis]) => false
// needs: || <<<plan.axis_bits[axis]>>>) => 0
// needs: <<<!plan.is_flat>>> => true
// needs: <<<counts->has_warp>>> || => false
kernel void warps_across_rows(int *out)
{
    int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x, trips = 0;
    int first = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x * blockDim.y * blockDim.z;
    for (uint row = threadIdx.y; row < 3; row++)
        trips += out[first + t] + 1;
    out[first + t] = warp_sum(t) + 10000 * warp_shuffle_xor(trips, 17);
}

// A loop that would run one thread at a time stands beside a warp function, and then alone.
// launch: grid=1, block=32, total=zeros(1, "i4"), out=zeros(32, "i4")
// fires: scalar-gang
kernel void swaps_beside_a_warp(int *total, int *out)
{
    for (int seen = 0, old; (old = atomic_cas(total, seen, seen + 1)) != seen;)
        seen = old;
    out[threadIdx.x] = warp_sum((int)threadIdx.x);
    barrier();
    for (int seen = 0, old; (old = atomic_cas(total, seen, seen + (int)threadIdx.x)) != seen;)
        seen = old;
}

// A tile with a private array and a limit that changes from block to block, in a grid of several rows.
// launch: grid=(3, 3), block=(16, 4), out=zeros(576, "i4"), n=2
// fires: sweep-row limit-threads
kernel void rows_of_tiles(int *out, int n)
{
    if (threadIdx.x < 3 + 6 * blockIdx.x) {
        int table[4] = {1, 2, 3, 4};
        table[threadIdx.x % 4] = blockIdx.x + globalIdx.y;
        out[globalIdx.y * 48 + globalIdx.x] = table[n];
    }
}

// One row of a tile reads what another wrote before a barrier.
// launch: grid=4, block=(8, 8), a=iota(256, "i4"), out=zeros(256, "i4")
// needs: <<<!program->has_barrier>>> => true
kernel void tiles_with_a_barrier(int *a, int *out)
{
    a[globalIdx.y * 32 + globalIdx.x] += 1000;
    barrier();
    out[globalIdx.y * 32 + globalIdx.x] = a[(7 - globalIdx.y) * 32 + globalIdx.x];
}

// Blocks that took turns row by row would use one another's shared memory.
// launch: grid=2, block=(16, 8), out=zeros(256, "i4")
// spares: sweep-row
// needs: <<<!counts.has_shared>>> => true
kernel void tiles_with_shared_memory(int *out)
{
    shared int s[8][16];
    s[threadIdx.y][threadIdx.x] = globalIdx.x;
    out[globalIdx.y * 32 + globalIdx.x] = s[threadIdx.y][threadIdx.x];
}

// A loop with one carried word would fill eight registers of 16 lanes.
// launch: grid=1, block=128, out=iota(128, "u4"), n=3
// needs: <<<MOST_GANG_BITS>>>); => 31
kernel void widest_gang(uint *out, int n)
{
    uint value = out[threadIdx.x];
    for (int trip = 0; trip < n; trip++)
        value = value * value + 1;
    out[threadIdx.x] = value;
}
