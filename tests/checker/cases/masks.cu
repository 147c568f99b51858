// Warp masks, and the unset values that absent lanes give.
#include <cooperative_groups.h>
#define FULL 0xffffffffu

// run: --grid=1 --block=32 out=zeros:32 mask=65535
__global__ void caller_outside_mask(int *out, unsigned mask)
{
    __syncwarp(mask); // error: thread 16 of block 0 makes this call with the mask 0x0000ffff, which leaves out its own lane
}

// run: --grid=1 --block=64 out=zeros:64 mask=65535
__global__ void named_lane_skips(int *out, unsigned mask)
{
    int value = 1;
    if (threadIdx.x % 32 < 8)                // note: thread 8 took the other way here
        value = __ballot_sync(mask, value); // error: waits at this call for thread 8
    out[threadIdx.x] = value;
}

// run: --grid=1 --block=32 out=zeros:32 mask=3
__global__ void lanes_meet_at_two_calls(int *out, unsigned mask)
{
    if (threadIdx.x == 0)
        __syncwarp(mask); // error: waits at this call for thread 1
    else if (threadIdx.x == 1)
        __syncwarp(mask);
}

// run: --grid=1 --block=32 out=zeros:32 mask=15
__global__ void named_lane_loops_less(int *out, unsigned mask)
{
    if (threadIdx.x < 4)
        for (int trip = 0; trip <= threadIdx.x / 2; trip++)
            __syncwarp(mask); // error: waits at this call for thread 0
    __syncthreads();
}

// run: --grid=1 --block=4 out=zeros:4
__global__ void masks_disagree(int *out)
{
    __syncwarp(threadIdx.x < 2 ? 15 : 12); // error: but thread 2, which that names, has the mask 0x0000000c
}

// run: --grid=2 --block=40 out=zeros:80 n=70 mask=4294967295
__global__ void exited_lanes_are_not_waited_for(int *out, int n, unsigned mask)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    out[i] = __popc(__ballot_sync(mask, 1));
}

// run: --grid=1 --block=32 out=zeros:70 n=70 mask=4294967295
__global__ void leaving_lanes_are_not_waited_for(int *out, int n, unsigned mask)
{
    for (int base = 0; base < n; base += blockDim.x)
        if (base + threadIdx.x < n)
            out[base + threadIdx.x] = __popc(__ballot_sync(mask, 1));
}

__device__ int sum_of_half(unsigned mask, int value)
{
    for (int distance = 8; distance > 0; distance /= 2)
        value += __shfl_down_sync(mask, value, distance); // note in unset_value_is_stored: the value comes from this shuffle
    return value;
}

// run: --grid=1 --block=32 out=zeros:32
__global__ void unset_value_is_dropped(int *out)
{
    if (threadIdx.x >= 16)
        return;
    struct { int sum, own; } pair = {sum_of_half(0xffff, 1), (int)threadIdx.x};
    int kept[2] = {pair.sum, pair.own};
    out[kept[1]] = threadIdx.x == 0 ? kept[0] : 0;
}

// run: --grid=1 --block=32 out=zeros:32
__global__ void unset_value_is_stored(int *out)
{
    if (threadIdx.x < 16)
        out[threadIdx.x] = sum_of_half(0xffff, 1); // error: thread 1 of block 0 uses an unset value in a store
}

struct Pair {
    int first, second;
};

// run: --grid=1 --block=20 out=zeros:64
__global__ void unset_value_is_used(int *out)
{
    int other = __shfl_xor_sync(FULL, (int)threadIdx.x, 16);
    if (other > 100) // error: thread 4 of block 0 uses an unset value to choose a path
        return;
    int seen = out[32 + other];                  // error: uses an unset value in an address
    atomicAdd(&out[63], other);                  // error: uses an unset value in this call
    seen += __shfl_sync(FULL, 1, other);         // error: uses an unset value to choose lanes
    Pair pair = {1, other};
    if (threadIdx.x == 5)
        *(Pair *)&out[30] = pair; // error: uses an unset value in a store
    out[threadIdx.x] = __any_sync(FULL, other); // error: uses an unset value in a store
}

__device__ int from_lane(int value, int lane) { return __shfl_sync(FULL, value, lane); }

// run: --grid=1 --block=32 out=zeros:64
__global__ void unwritten_variable_is_offered(int *out)
{
    int seed;
    if (threadIdx.x == 3)
        seed = 7;
    out[threadIdx.x] = from_lane(seed, 3);
    out[32 + threadIdx.x] = from_lane(seed, 4); // error: uses an unset value in a store
}

// run: --grid=1 --block=32 out=zeros:33
__global__ void leader_alone_sets_the_value(int *out)
{
    if (threadIdx.x % 3 == 0)
        return;
    auto group = cooperative_groups::coalesced_threads();
    int first;
    if (group.thread_rank() == 0)
        first = atomicAdd(&out[32], group.size());
    out[group.shfl(first, 0) + group.thread_rank()] = 1;
}

struct Padded {
    char tag;
    double weight;
};

// run: --grid=1 --block=32 out=zeros:64
__global__ void padding_is_shuffled_too(double *out)
{
    Padded own;
    own.tag = 1;
    own.weight = threadIdx.x;
    auto warp = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
    Padded other = warp.shfl_xor(own, 1);
    ((Padded *)out)[threadIdx.x] = other;
    out[2 * threadIdx.x] = other.tag;
}

// run: --grid=1 --block=20 out=zeros:64
__global__ void one_lane_of_a_vector_is_unset(float *out)
{
    float2 pair = make_float2(1, __shfl_down_sync(FULL, 2.0f, 1));
    out[threadIdx.x] = pair.x;
    out[32 + threadIdx.x] = pair.y; // error: thread 19 of block 0 uses an unset value in a store
}

// run: --grid=1 --block=32 out=zeros:32
__global__ void part_of_a_word_is_unwritten(int *out)
{
    union {
        char bytes[4];
        int word;
    } both;
    both.bytes[0] = __shfl_sync(FULL, 1, 0);
    int word = both.word;
    out[threadIdx.x] = word; // error: uses an unset value in a store
}
