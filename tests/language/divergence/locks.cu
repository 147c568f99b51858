// Threads that load one address in turns, under a lock, may see different values.
// flags: -Wno-spin-lock

__device__ void take(int *lock)
{
    while (atomicCAS(lock, 0, 1)) {}
    __threadfence();
}

__device__ void give(int *lock)
{
    __threadfence();
    atomicExch(lock, 0);
}

__global__ void ticket(int *lock, int *counter)
{
    take(lock);
    const bool is_first = *counter == 0;
    ++*counter;
    give(lock);
    if (is_first)
        __syncthreads();                        // error: not every thread
}

__global__ void shared_ticket(int *lock)
{
    __shared__ int counter;
    take(lock);
    const int mine = counter++;
    give(lock);
    if (mine)
        __syncthreads();                        // error: not every thread
}

__global__ void unchanged_under_the_lock(int *lock, int *counter, const int *rounds)
{
    take(lock);
    const int count = *rounds;
    ++*counter;
    give(lock);
    for (int round = 0; round < count; round++)
        __syncthreads();
}

__global__ void read_after_a_hand_off(int *ready, int *rounds)
{
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        *rounds = 3;
        __threadfence();
        atomicExch(ready, 1);
    }
    while (!atomicAdd(ready, 0)) {}
    __threadfence();
    for (int round = 0; round < *rounds; round++)
        __syncthreads();
}

__global__ void last_block(unsigned *done, int *out)
{
    __shared__ bool is_last;
    __threadfence();
    if (threadIdx.x == 0)
        is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (is_last)
        __syncthreads();
}
