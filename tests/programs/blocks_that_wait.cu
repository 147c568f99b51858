// Blocks that wait for each other, and the clock. The argument names the case.
#include <assert.h>
#include <cooperative_groups.h>
#include <stdio.h>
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
    int blocks = 0, *cells, leaver = is("exit") ? 0 : -1, failer = is("assert") ? 1 : -1;
    cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
    blocks = blocks * 4 < 12 ? blocks * 4 : 12;
    cudaMallocManaged(&cells, 4096 * sizeof *cells);
    cudaMemset(cells, 0, 4096 * sizeof *cells);
    void *values[] = {&cells, &leaver, &failer};
    if (is("by-hand"))
        by_hand<true><<<40, 32>>>(cells);
    else if (is("by-maximum"))
        by_hand<false><<<40, 32>>>(cells);
    else if (is("chain"))
        chain<<<4096, 8>>>(cells);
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
}
