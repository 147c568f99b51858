#include <cooperative_groups/memcpy_async.h>
#include <cuda/pipeline>

namespace cg = cooperative_groups;

__device__ void copy(void *target, const void *source, int size, int zeros = 0)
{
    __pipeline_memcpy_async(target, source, size, zeros); // error in too_many_zeros: fills 8 bytes with zeros in a copy of 4
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

// run: --grid=1 --block=1 data=iota:16
__global__ void too_many_zeros(int *data)
{
    __shared__ int tile[4];
    copy(tile, data, 4, 8);
}

// run: --grid=1 --block=1 data=iota:16
__global__ void primitives(int *data)
{
    __shared__ __align__(16) int tile[32];
    int own = 0;
    __pipeline_memcpy_async(tile, data, 16);
    __pipeline_memcpy_async(tile + 4, data + 1, 16);     // error: from 'data[1]', 4 bytes past a multiple of 16
    __pipeline_memcpy_async(tile + 9, data, 8);          // error: to 'tile[9]', 4 bytes past a multiple of 8
    __pipeline_memcpy_async(tile + 12, data, 12);        // error: of size 12
    __pipeline_memcpy_async(tile + 16, data + 1, 16, 16);
    __pipeline_memcpy_async(data + 15, data, 4);         // error: to 'data[15]', but this call copies only
    __pipeline_memcpy_async(tile + 20, &own, 4);         // error: from 'own', but this call copies only
    __pipeline_commit();
    __pipeline_wait_prior(0);
}

// run: --grid=1 --block=1 data=iota:16
__global__ void pointers_into_either_space(int *data)
{
    __shared__ __align__(16) int tile[8];
    int *inner = data[0] ? data : tile, *outer = data[0] ? tile : data;
    __pipeline_memcpy_async(inner, outer, 8);
    __pipeline_memcpy_async(inner + 2, outer + 1, 8); // error: from 'data[1]', 4 bytes past
    __pipeline_memcpy_async(outer + 8, outer, 8);     // error: to 'data[8]', but
    cg::memcpy_async(cg::this_thread_block(), inner + 4, outer, 8);
    cg::wait(cg::this_thread_block());
}

// run: --grid=1 --block=1 data=iota:16
__global__ void aligned_sizes(int *data)
{
    __shared__ __align__(16) int tile[32];
    const auto block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline();
    cuda::memcpy_async(tile + 1, data + 2, 12, pipe);
    cuda::memcpy_async(tile + 4, data + 1, cuda::aligned_size_t<16>(16), pipe);    // error: from 'data[1]'
    cuda::memcpy_async(block, tile + 8, data, cuda::aligned_size_t<8>(12), pipe);  // error: no multiple of its alignment
    cg::memcpy_async(block, tile + 13, data, cuda::aligned_size_t<8>(8));          // error: to 'tile[13]'
    cg::memcpy_async(block, tile + 16, data, cuda::aligned_size_t<16>(32));
    cg::wait(block);
}

// run: --grid=1 --block=64 data=iota:16
__global__ void part_of_a_block(int *data)
{
    __shared__ int tile[16];
    const auto block = cg::this_thread_block();
    if (threadIdx.x < 32)
        cg::memcpy_async(block, tile, data, sizeof tile); // error: whole group without thread 32
    cg::wait(block);
}

// run: --grid=1 --block=32 data=iota:16
__global__ void part_of_a_tile(int *data)
{
    __shared__ int rows[4][8];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    if (threadIdx.x != 16)
        cg::memcpy_async(tile, rows[threadIdx.x / 8], data, 32); // error: whole group without thread 16
    cg::wait(tile);
}

// run: --grid=1 --block=32 data=iota:32
__global__ void unequal_arguments(int *data)
{
    __shared__ int tile[32];
    auto pipe = cuda::make_pipeline();
    cuda::memcpy_async(cg::this_thread_block(), tile, data + threadIdx.x / 31, 4, pipe); // error: thread 31 of block 0 starts a copy of its whole group with other arguments
}

struct Pair {
    __device__ unsigned size() const { return 2; }
    __device__ unsigned thread_rank() const { return threadIdx.x % 2; }
};

__device__ void fetch(cg::thread_group group, int *target, const int *source)
{
    cg::memcpy_async(group, target, source, 16);
    cg::wait(group);
}

// run: --grid=1 --block=40 data=iota:32
__global__ void groups_of_every_kind(int *data)
{
    __shared__ int rows[24][4];
    const auto block = cg::this_thread_block();
    auto pipe = cuda::make_pipeline();
    fetch(block, rows[0], data);
    fetch(cg::tiled_partition<8>(block), rows[1 + threadIdx.x / 8], data);
    if (threadIdx.x % 3 == 0)
        fetch(cg::coalesced_threads(), rows[6 + threadIdx.x / 32], data);
    if (threadIdx.x < 4)
        cuda::memcpy_async(Pair(), rows[8 + threadIdx.x / 2], data, 16, pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
}
