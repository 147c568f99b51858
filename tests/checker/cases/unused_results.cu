// An atomic acquires only if its result is used, and only a store may follow a counter without a hand-off.
#include <cuda/atomic>

using Counter = cuda::atomic_ref<int>;

// run: --grid=1 --block=64 count=0 out=zeros:64
__global__ void a_counter_is_no_barrier(int *count, int *out)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = 1;
    Counter(*count)++;
    out[threadIdx.x] = threadIdx.x ? tile[threadIdx.x - 1] : 0; // error: reads 'tile[0]'
}

__device__ int draw(int *parts, int *done)
{
    parts[blockIdx.x] = 1;
    __threadfence();
    const int ticket = atomicAdd(done, 1); // note in dropped_by_the_caller: is never used
    __threadfence();
    return ticket;
}

__device__ bool is_last(int ticket) { return ticket == gridDim.x - 1; }

// run: --grid=4 --block=1 parts=zeros:8 done=zeros:2
__global__ void dropped_by_the_caller(int *parts, int *done)
{
    if (draw(parts, done) < 0)
        return;
    const bool unused = is_last(draw(parts + 4, done + 1));
    if (blockIdx.x == 3)
        parts[7] = parts[0] + parts[4]; // error: reads 'parts[4]'
}

// run: --grid=4 --block=1 parts=zeros:4 done=0
__global__ void used_by_the_caller(int *parts, int *done)
{
    int count = 0;
    if (is_last(draw(parts, done)))
        count = gridDim.x;
    for (int block = 1; block < count; block++)
        parts[0] += parts[block];
}

// run: --grid=4 --block=1 parts=zeros:4 done=0
__global__ void dropped_after_a_retry_loop(int *parts, unsigned *done)
{
    parts[blockIdx.x] = 1;
    __threadfence();
    atomicInc(done, 99);
    __threadfence();
    if (blockIdx.x == 3)
        parts[3] = parts[0]; // error: reads 'parts[0]'
}

// run: --grid=2 --block=1 data=zeros:2 flag=0
__global__ void dropped_compare_exchange(int *data, int *flag)
{
    int expected = blockIdx.x;
    data[blockIdx.x] = 1;
    Counter(*flag).compare_exchange_strong(expected, 1, cuda::memory_order_acq_rel, cuda::memory_order_relaxed);
    if (blockIdx.x == 1)
        data[1] = data[0]; // error: reads 'data[0]'
}

// run: --grid=4 --block=1 parts=zeros:4 done=0
__global__ void acquired_by_a_second_load(int *parts, int *done)
{
    parts[blockIdx.x] = 1;
    if (Counter(*done).fetch_add(1, cuda::memory_order_release) == 3) {
        Counter(*done).load(cuda::memory_order_acquire);
        parts[0] += parts[1];
    }
}

// run: --grid=4 --block=1 sum=0 out=zeros:4
__global__ void accumulator_read_plainly(int *sum, int *out)
{
    __threadfence();
    out[blockIdx.x] = atomicAdd(sum, 1);
    if (blockIdx.x == 3)
        out[3] = *sum; // error: reads 'sum[0]'
}

// run: --grid=4 --block=1 sum=0
__global__ void accumulator_reset_by_index(int *sum)
{
    __threadfence();
    atomicAdd(sum, 1);
    if (blockIdx.x == 3)
        *sum = 0; // error: writes 'sum[0]'
}

// run: --grid=4 --block=1 done=0
__global__ void reset_after_a_release_to_the_block(int *done)
{
    __threadfence_block();
    if (atomicAdd(done, 1) == 3)
        *done = 0; // error: writes 'done[0]'
}

// Each release is charged, so the limit comes long before the 100,000th round.
// run: --grid=1 --block=32 lock=1 --max-steps=10000000 -Wno-spin-lock
__global__ void spinning_on_an_exchange(int *lock)
{
    for (int round = 0; Counter(*lock).exchange(1); round++) // error: still in this loop
        assert(round < 100000);
}

// run: --grid=3 --block=1 lock=0 total=0
__global__ void lock_in_one_bit(int *lock, int *total)
{
    int old = 0, guess;
    do {
        guess = old;
        guess &= ~1;
        old = atomicCAS(lock, guess, guess | 1);
    } while (old != guess);
    __threadfence();
    ++*total;
    __threadfence();
    atomicExch(lock, 0);
}
