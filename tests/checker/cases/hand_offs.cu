// The last block to finish adds up what all have written.
__device__ void add_up(int *parts, unsigned *done, bool fences)
{
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x;
        if (fences)
            __threadfence();
        is_last = atomicAdd(done, 1) == gridDim.x - 1;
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
