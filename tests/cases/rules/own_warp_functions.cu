// Code for older GPUs defines the newer warp functions itself, and reads a tile's place from its type.
// command: kcc run own_warp_functions.cu --grid=1 --block=32 o=zeros:32
// right: exit 0, o = 74 74
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
__device__ unsigned __reduce_or_sync(unsigned mask, unsigned value) { return 7; }
template <class Tile> __device__ int tiles(Tile) { return Tile::meta_group_size(); }
__global__ void k(int *o)
{
    int t = threadIdx.x;
    o[t] = 10 * __reduce_or_sync(0xffffffff, t) + tiles(cg::tiled_partition<8>(cg::this_thread_block()));
}
