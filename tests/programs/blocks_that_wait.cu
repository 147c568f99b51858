// Blocks that wait for each other, and the clock. The argument names the case.
#include <assert.h>
#include <cooperative_groups.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

namespace cg = cooperative_groups;

enum { ROUNDS = 20 };

// In each round, every thread takes the value of one in another block, plus one.
__global__ void rotate(int *cells, int leaver, int failer)
{
    const cg::grid_group grid = cg::this_grid();
    const int me = grid.thread_rank(), count = grid.size();
    assert(blockIdx.x != failer);
    if (blockIdx.x == leaver)
        return;
    for (int round = 0; round < ROUNDS; round++) {
        const int seen = cells[(me + count / 2 + 1) % count];
        grid.sync();
        cells[me] = seen + grid.is_valid();
        cg::sync(grid);
    }
}

__device__ unsigned arrivals;

template <bool adds> static __device__ unsigned peek(unsigned *counter)
{
    return adds ? atomicAdd(counter, 0) : atomicMax(counter, 1);
}

template <bool adds> __global__ void by_hand(int *cells)
{
    const int me = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x;
    int seen = 0;
    for (int round = 1; round <= 2 * ROUNDS; round++) {
        if (round % 2)
            seen = cells[(me + count / 2 + 1) % count];
        else
            cells[me] = seen + 1;
        __threadfence();
        __syncthreads();
        if (threadIdx.x == 0) {
            atomicAdd(&arrivals, 1);
            while (peek<adds>(&arrivals) < round * gridDim.x)
                ;
        }
        __syncthreads();
    }
}

// Each block adds one to the total of the block before it.
__global__ void chain(volatile int *totals)
{
    if (threadIdx.x == 0) {
        while (blockIdx.x && totals[blockIdx.x - 1] == 0)
            ;
        totals[blockIdx.x] = blockIdx.x ? totals[blockIdx.x - 1] + 1 : 1;
    }
}

enum Flaw { NONE, NO_FENCE, NO_BARRIER, NO_SHARED_BARRIER, LATE_READ, ENDLESS, COUNTS };

// Each block adds one to the total of the block after it. What it did before it waited still counts afterwards.
__global__ void backwards(int *cells, int *flags, int flaw)
{
    __shared__ int steps[64];
    const int me = threadIdx.x, block = blockIdx.x;
    int *own = flags + 64 + block * 64, trips = 0;
    own[me] = 1;
    if (flaw != NO_BARRIER)
        __syncthreads();
    steps[me] = 1;
    if (flaw != NO_SHARED_BARRIER && flaw != NO_BARRIER)
        __syncthreads();
    atomicAdd_block(&own[2048], 1);
    if (me == 0 && (block + 1 < gridDim.x || flaw >= ENDLESS))
        while (atomicAdd(&flags[block + 1], 0) == 0) // the wait
            trips += flaw == COUNTS;
    atomicAdd_block(&own[2048], 1);
    if (me == 0) {
        const int step = block + 1 == gridDim.x ? 1 : flaw == NO_BARRIER ? own[63] : own[63] * steps[63];
        __threadfence();
        cells[block] = cells[block + 1] + step + (trips < 0);
        if (flaw != NO_FENCE)
            __threadfence();
        atomicExch(&flags[block], 1);
        if (flaw == LATE_READ && block == 0)
            cells[1] = 0;
        if (flaw == LATE_READ && block == 1)
            own[0] = cells[1];
    }
}

__global__ void tick(int *cells)
{
    static_assert(sizeof(clock()) == sizeof(clock_t), "");
    const long long start = clock64();
    while (clock64() - start < 1000)
        ;
    cells[0] = clock() >= start + 1000;
}

int main(int, char **arguments)
{
    const auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
    int blocks = 0, *cells, *flags, leaver = is("exit") ? 0 : -1, failer = is("assert") ? 1 : -1;
    cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
    blocks = blocks * 4 < 12 ? blocks * 4 : 12;
    cudaMallocManaged(&cells, 4096 * sizeof *cells);
    cudaMemset(cells, 0, 4096 * sizeof *cells);
    cudaMalloc(&flags, 4096 * sizeof *flags);
    cudaMemset(flags, 0, 4096 * sizeof *flags);
    void *values[] = {&cells, &leaver, &failer};
    if (is("by-hand"))
        by_hand<true><<<40, 32>>>(cells);
    else if (is("by-maximum"))
        by_hand<false><<<40, 32>>>(cells);
    else if (is("chain"))
        chain<<<4096, 8>>>(cells);
    else if (is("backwards"))
        backwards<<<12, 64>>>(cells, flags, atoi(arguments[2]));
    else if (is("clock"))
        tick<<<1, 1>>>(cells);
    else if (is("ordinary"))
        rotate<<<blocks, 40>>>(cells, -1, -1);
    else
        cudaLaunchCooperativeKernel((void *)rotate, blocks, dim3(20, 2), values);
    const cudaError_t error = cudaDeviceSynchronize();
    if (error)
        return printf("%s\n", cudaGetErrorName(error)) < 0;
    int least = 1 << 30, greatest = 0;
    for (int index = 0; index < 4096; index++) {
        least = cells[index] && cells[index] < least ? cells[index] : least;
        greatest = cells[index] > greatest ? cells[index] : greatest;
    }
    printf("%d %d\n", least, greatest);
    cudaFree(cells);
    cudaFree(flags);
}
