// Code that is not promised to work, but does on a GPU: warps in lockstep, and threads that work in rounds.
// Each case prints its name if it goes wrong.
#include <initializer_list>
#include <stdio.h>

__device__ int thread_number() { return threadIdx.x + blockDim.x * threadIdx.y; }

template <class Cell> __device__ void scan_warp(Cell *cells, int me)
{
    for (int step = 1; step < 32; step *= 2)
        if (me % 32 >= step)
            cells[me] += cells[me - step];
}

// Each warp turns its ones into 1, 2, 3 ...
template <class Cell> __global__ void scan_shared(int *out)
{
    __shared__ int cells[256];
    const int me = thread_number();
    cells[me] = 1;
    __syncthreads();
    scan_warp<Cell>(cells, me);
    __syncthreads();
    out[me] = cells[me];
}

__global__ void scan_global(int *out)
{
    out[thread_number()] = 1;
    __syncthreads();
    scan_warp<volatile int>(out, thread_number());
}

// One barrier for each step is enough only for a single warp.
__global__ void scan_in_place(int *out)
{
    extern __shared__ int room[];
    const int me = thread_number();
    room[me] = 1;
    for (int step = 1; step < 32; step *= 2) {
        __syncthreads();
        if (me >= step)
            room[me] += room[me - step];
    }
    out[me] = room[me];
}

template <class Cell> __global__ void last_warp(int *out)
{
    __shared__ int sums[64];
    const int me = thread_number();
    if (me < 64)
        sums[me] = me;
    __syncthreads();
    if (me < 32) {
        Cell *cells = sums;
        cells[me] += cells[me + 32];
        cells[me] += cells[me + 16];
        cells[me] += cells[me + 8];
        cells[me] += cells[me + 4];
        cells[me] += cells[me + 2];
        cells[me] += cells[me + 1];
    }
    if (me == 0)
        *out = sums[0];
}

__global__ void broadcast(int *out)
{
    __shared__ int lasts[8];
    const int me = thread_number();
    lasts[me / 32] = 0;
    __syncthreads();
    if (me % 32 == 31)
        lasts[me / 32] = me;
    out[me] = lasts[me / 32];
}

// The threads of a warp must still be able to take a lock in turn.
__global__ void locked(int *out)
{
    __shared__ int lock, counts[2];
    if (threadIdx.x == 0)
        lock = counts[0] = counts[1] = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1))
        ;
    counts[threadIdx.x % 2]++;
    *out = counts[0] + counts[1];
    __threadfence();
    atomicExch(&lock, 0);
}

__device__ bool settle(volatile int *depths, int me, int count)
{
    const int below = me + 1 < count ? depths[me + 1] : -1;
    if (below)
        depths[me] = below < 0 ? 1 : below + 1;
    return below;
}

// Each thread needs the result of the next, which starts later.
__global__ void rounds(int *depths, int count)
{
    const int me = blockIdx.x * blockDim.x + threadIdx.x;
    if (me >= count)
        return;
    bool is_done;
    do
        is_done = settle(depths, me, count);
    while (__any_sync(~0U, !is_done));
}

// Each warp waits for the one before it, so a barrier in the second loop would never open.
__global__ void in_turn(int *out)
{
    volatile int *total = out;
    const int warp = threadIdx.x / 32;
    if (threadIdx.x % 32)
        return;
    while (*total < 3 * warp)
        ;
    do
        *total = *total + 1;
    while (*total % 3);
}

static int *out;

static void expect(const char *name, dim3 block, bool holds)
{
    if (!holds)
        printf("%s %ux%u\n", name, block.x, block.y);
}

static void check_scan(const char *name, void (*kernel)(int *), dim3 block)
{
    kernel<<<1, block, 32 * sizeof(int)>>>(out);
    bool holds = cudaDeviceSynchronize() == cudaSuccess;
    for (unsigned me = 0; me < block.x * block.y; me++)
        holds &= out[me] == me % 32 + 1;
    expect(name, block, holds);
}

static void check_first(const char *name, void (*kernel)(int *), dim3 block, int wanted)
{
    *out = 0;
    kernel<<<1, block>>>(out);
    expect(name, block, cudaDeviceSynchronize() == cudaSuccess && *out == wanted);
}

int main()
{
    cudaMallocManaged(&out, 256 * sizeof *out);
    for (const dim3 block : {dim3(128), dim3(100), dim3(24, 4)}) {
        check_scan("volatile scan", scan_shared<volatile int>, block);
        check_scan("plain scan", scan_shared<int>, block);
        check_scan("global scan", scan_global, block);
        check_first("volatile sum", last_warp<volatile int>, block, 2016);
        check_first("plain sum", last_warp<int>, block, 2016);
    }
    check_scan("scan in place", scan_in_place, 32);
    check_scan("scan in place", scan_in_place, 27);
    check_first("broadcast", broadcast, 100, 31);
    check_first("in turn", in_turn, 128, 12);
    check_first("lock", locked, 64, 64);
    cudaMemset(out, 0, 256 * sizeof *out);
    rounds<<<2, 128>>>(out, 224);
    expect("rounds", 128, cudaDeviceSynchronize() == cudaSuccess && *out == 224);
    puts("done");
}
