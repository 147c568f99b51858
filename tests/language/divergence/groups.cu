// The check sees which kind of group a thread_group is.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__device__ int total(cg::thread_group group, int *cells, int value)
{
    for (int half = group.size() / 2; half > 0; half /= 2) {
        cells[group.thread_rank()] = value;
        group.sync();
        if (group.thread_rank() < half)
            value += cells[group.thread_rank() + half];
        group.sync();
    }
    return value;
}

__global__ void block_and_tiles(int *out)
{
    __shared__ int cells[1024];
    const cg::thread_block block = cg::this_thread_block();
    int value = total(block, cells, 1);
    if (threadIdx.x < 16)
        value += total(cg::tiled_partition<16>(block), cells, 1);
    if (threadIdx.x < 8)
        value += total(cg::tiled_partition(block, 8), cells, 1);
    if (threadIdx.x % 3)
        value += total(cg::coalesced_threads(), cells, 1);
    out[threadIdx.x] = value;
}

__global__ void part_of_a_block(int *out)
{
    const cg::thread_block block = cg::this_thread_block();
    if (threadIdx.x < 32)
        block.sync();                           // error: not every thread reaches this barrier
    out[threadIdx.x] = 0;
}

__global__ void part_of_a_tile(int *out)
{
    const auto tile = cg::tiled_partition<32>(cg::this_thread_block());
    if (tile.meta_group_rank() == 1)
        tile.sync();
    if (tile.thread_rank() < 16)
        tile.sync();                            // error: not every lane
    out[threadIdx.x] = 0;
}
