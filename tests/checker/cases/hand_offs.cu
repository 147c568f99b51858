// The last block to finish adds up what all have written.
__device__ void add_up(int *parts, unsigned *done, bool fences)
{
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x;
        if (fences)
            __threadfence();
        is_last = atomicAdd(done, 1) == gridDim.x - 1; // note in without_a_fence: no fence lies between
    }
    __syncthreads();
    if (fences)
        __threadfence();
    if (is_last && threadIdx.x < gridDim.x)
        atomicAdd(&parts[4], parts[threadIdx.x]); // error in without_a_fence: reads 'parts[0]' while thread 0 of block 0 writes it
}

// run: --grid=4 --block=8 parts=zeros:5 done=zeros:1
__global__ void without_a_fence(int *parts, unsigned *done)
{
    add_up(parts, done, false);
}

// run: --grid=4 --block=8 parts=zeros:5 done=zeros:1
__global__ void with_a_fence(int *parts, unsigned *done)
{
    add_up(parts, done, true);
}

// run: --grid=2 --block=1 data=zeros:2 done=zeros:1
__global__ void written_after_the_fence(int *data, unsigned *done)
{
    __threadfence();
    if (blockIdx.x == 0)
        data[0] = 1;
    if (atomicAdd(done, 1) == 1)
        data[1] = data[0]; // error: thread 0 of block 1 reads 'data[0]' while thread 0 of block 0 writes it
}

// run: --grid=2 --block=4 total=zeros:1 lock=zeros:1 -Wno-spin-lock
__global__ void under_a_lock(int *total, int *lock)
{
    for (bool is_done = false; !is_done;) {
        if (atomicCAS(lock, 0, 1) == 0) {
            __threadfence();
            *total += 1;
            __threadfence();
            atomicExch(lock, 0);
            is_done = true;
        }
    }
}

// run: --grid=2 --block=1 data=zeros:2 done=zeros:1
__global__ void without_the_acquiring_fence(int *data, unsigned *done)
{
    if (blockIdx.x == 0)
        data[0] = 1;
    __threadfence();
    if (atomicAdd(done, 1) == 1) // note: the thread passes no fence after it
        data[1] = data[0];       // warning: reads 'data[0]' while thread 0 of block 0 writes it
}

// run: --grid=2 --block=1 data=zeros:2 done=zeros:1
__global__ void released_only_to_the_block(int *data, unsigned *done)
{
    if (blockIdx.x == 0)
        data[0] = 1;
    __threadfence_block(); // note: the scope of this fence is only its own block
    if (atomicAdd(done, 1) == 1) {
        __threadfence();
        data[1] = data[0]; // error: reads 'data[0]'
    }
}

// run: --grid=2 --block=1 data=zeros:2 flags=zeros:2
__global__ void through_two_addresses(int *data, unsigned *flags)
{
    if (blockIdx.x == 0) {
        data[0] = 1;
        __threadfence();
        atomicExch(&flags[0], 1); // note: update and read its address
    } else if (atomicAdd(&flags[1], 0) == 0) {
        __threadfence();
        data[1] = data[0]; // error: reads 'data[0]'
    }
}

// run: --grid=2 --block=64 data=zeros:65 done=zeros:1
__global__ void written_by_threads_that_no_barrier_joins(int *data, unsigned *done)
{
    if (blockIdx.x == 0)
        data[threadIdx.x] = 1;
    __threadfence();
    if (threadIdx.x == 0 && atomicAdd(done, 1) == 1) {
        __threadfence();
        data[64] = data[0];
        data[64] = data[63]; // error: reads 'data[63]' while thread 63 of block 0 writes it
    }
}

// run: --grid=2 --block=64 data=zeros:65 done=zeros:1
__global__ void read_by_threads_that_no_barrier_joins(int *data, unsigned *done)
{
    if (threadIdx.x == 0) {
        if (blockIdx.x == 0)
            data[64] = 1;
        __threadfence();
        assert(atomicAdd(done, 1) == blockIdx.x);
    }
    __threadfence();
    if (blockIdx.x == 1)
        data[threadIdx.x] = data[64]; // error: thread 1 of block 1 reads 'data[64]'
}

// run: --grid=5 --block=64 parts=zeros:320 done=zeros:1
__global__ void counter_reset_by_the_last_block(int *parts, unsigned *done)
{
    __shared__ bool is_last;
    parts[blockIdx.x * 64 + threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    for (unsigned block = 1; is_last && block < gridDim.x; block++)
        parts[threadIdx.x] += parts[block * 64 + 63 - threadIdx.x];
    if (is_last && threadIdx.x == 5)
        *done = 0;
}

// Each block reads what all the earlier ones wrote, but only the flag of the one before it.
// run: --grid=70 --block=32 sums=zeros:70 ready=zeros:70 -Wno-spin-lock
__global__ void chained_scan(int *sums, int *ready)
{
    if (threadIdx.x == 0 && blockIdx.x > 0)
        while (atomicAdd(&ready[blockIdx.x - 1], 0) == 0) {
        }
    __syncwarp();
    __threadfence();
    if (threadIdx.x == 7)
        sums[blockIdx.x] = blockIdx.x > 0 ? sums[blockIdx.x - 1] + sums[blockIdx.x / 2] : 1;
    __threadfence();
    __syncwarp();
    if (threadIdx.x == 0)
        atomicExch(&ready[blockIdx.x], 1);
}

// run: --grid=1 --block=64 -Wno-spin-lock
__global__ void under_a_lock_of_the_block()
{
    __shared__ int total, lock;
    if (threadIdx.x == 0)
        total = lock = 0;
    __syncthreads();
    for (bool is_done = false; !is_done;) {
        if (atomicCAS(&lock, 0, 1) == 0) {
            __threadfence_block();
            total += 1;
            __threadfence_block();
            atomicExch(&lock, 0);
            is_done = true;
        }
    }
}

// run: --grid=2 --block=1 total=zeros:1 lock=zeros:1 -Wno-spin-lock
__global__ void under_a_lock_without_fences(int *total, int *lock)
{
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    *total += 1;         // error: thread 0 of block 1 reads 'total[0]'
    atomicExch(lock, 0); // note: no fence lies between the access and this atomic
}

// run: --grid=2 --block=4 count=zeros:1
__global__ void atomic_only_in_its_block(int *count)
{
    if (blockIdx.x == 0)
        atomicAdd_block(count, 1); // note: the scope of this atomic is only its own block
    else
        atomicAdd(count, 1); // error: atomically updates 'count[0]' while thread 3 of block 0 atomically updates it
}

// run: --grid=2 --block=4 counts=zeros:2
__global__ void atomics_of_two_scopes_in_one_block(int *counts)
{
    atomicAdd_block(&counts[blockIdx.x], 1);
    atomicAdd(&counts[blockIdx.x], 1);
}

// The clocks of the two counters differ in every block, so this ends only if their joins are memoized.
// run: --grid=100000 --block=1 parts=zeros:100000 counts=zeros:2
__global__ void two_counters_in_a_large_grid(int *parts, unsigned *counts)
{
    parts[blockIdx.x] = 1;
    __threadfence();
    if (atomicAdd(&counts[0], 1) >= gridDim.x)
        return;
    __threadfence();
    const bool is_last = atomicAdd(&counts[1], 1) == gridDim.x - 1;
    __threadfence();
    for (unsigned block = 1; is_last && block < gridDim.x; block++)
        parts[0] += parts[block];
}
