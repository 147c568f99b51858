// Warp masks. A kernel's name starts with its verdict, and each is verified with --block=64 or the block in its name.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void proved_whole_warp(int *out) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    s[t] = t;
    __syncwarp(0xffffffffu);
    out[t] = s[t ^ 16];
}

__global__ void proved_constant_mask_under_its_guard(int *out) {
    __shared__ int s[64];
    const int t = threadIdx.x, lane = t & 31;
    if (lane < 16) {
        s[t] = t;
        __syncwarp(0x0000ffffu);
        out[t] = s[t ^ 8];
    }
    out[64 + t] = 1;
}

__global__ void proved_halves_in_two_arms(int *out) {
    __shared__ int s[64];
    const int t = threadIdx.x, lane = t & 31;
    s[t] = t;
    if (lane < 16) {
        __syncwarp(0x0000ffffu);
        out[t] = s[t ^ 1];
    } else {
        __syncwarp(0xffff0000u);
        out[t] = s[t ^ 8];
    }
    out[64 + t] = 1;
}

__global__ void proved_tiles_of_eight(int *out) {
    __shared__ int s[64];
    const int t = threadIdx.x, lane = t & 31;
    const unsigned mask = 0xffu << (lane & 24);
    s[t] = t;
    __syncwarp(mask);
    const int other = s[t ^ 4];
    __syncwarp(mask);
    s[t] = other;
    out[t] = __shfl_xor_sync(mask, other, 1);
}

__global__ void proved_tree_in_tiles(int *out) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    cg::thread_block_tile<16> tile = cg::tiled_partition<16>(cg::this_thread_block());
    s[t] = t;
    for (int d = 8; d > 0; d /= 2) {
        tile.sync();
        if (tile.thread_rank() < d)
            s[t] += s[t + d];
    }
    out[t] = s[t];
}

__global__ void proved_tiles_sized_at_run_time(int *out, int n) {
    __shared__ int s[64];
    const int t = threadIdx.x, size = 2 << (n & 3);
    cg::thread_group tile = cg::tiled_partition(cg::this_thread_block(), size);
    s[t] = t;
    tile.sync();
    out[t] = s[t ^ (size - 1)];
}

__global__ void proved_ballot_of_the_guard(int *out, const int *in) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    const bool is_wanted = in[t] % 3 != 0;
    const unsigned mask = __ballot_sync(0xffffffffu, is_wanted);
    if (is_wanted) {
        s[t] = t;
        __syncwarp(mask);
        out[t] = s[(t & ~31) + __ffs(mask) - 1];
    }
    out[64 + t] = 1;
}

__global__ void proved_ballot_in_a_loop(int *out, int n) {
    const int t = threadIdx.x;
    int sum = 0;
    for (int base = 0; base < n; base += 64) {
        const unsigned mask = __ballot_sync(0xffffffffu, base + t < n);
        if (base + t < n)
            sum += __any_sync(mask, t > 3);
    }
    out[t] = sum;
}

__global__ void proved_short_last_warp_of_44(int *out) {
    __shared__ int s[64];
    const int t = threadIdx.x, lanes = min(32, (int)blockDim.x - (t & ~31));
    const unsigned mask = lanes == 32 ? 0xffffffffu : (1u << lanes) - 1;
    s[t] = t;
    __syncwarp(mask);
    out[t] = s[t ^ 3];
}

__global__ void proved_first_n_lanes(int *out, int n) {
    __shared__ int s[64];
    const int t = threadIdx.x, lane = t & 31, count = n % 16 + 15;
    if (lane < count) {
        s[t] = t;
        __syncwarp((1u << count) - 1);
        out[t] = s[t - lane];
    }
    out[64 + t] = 1;
}

__global__ void proved_active_mask(int *out, const int *in) {
    const int t = threadIdx.x;
    int votes = 0;
    if (in[t] % 2 == 0) {
        const unsigned mask = __activemask();
        votes = __ballot_sync(mask, t > 5);
    }
    out[t] = votes;
}

__global__ void proved_coalesced_group(int *out, const int *in) {
    const int t = threadIdx.x;
    int first = 0;
    if (in[t] % 2 == 0) {
        cg::coalesced_group active = cg::coalesced_threads();
        first = active.shfl(t, 0);
    }
    out[t] = first;
}

__global__ void proved_tiles_loop_unequally(int *out, int n) {
    __shared__ int s[64];
    const int t = threadIdx.x, lane = t & 31;
    const unsigned mask = 0xffu << (lane & 24);
    int sum = 0;
    for (int row = t / 8; row < n; row += 3) {
        s[t] = row + t;
        __syncwarp(mask);
        sum += s[t ^ 7];
        __syncwarp(mask);
    }
    out[t] = sum;
}

__global__ void proved_tiles_loop_until_they_agree(int *out, const int *in) {
    const int t = threadIdx.x, lane = t & 31;
    const unsigned mask = 0xfu << (lane & 28);
    unsigned left = in[t];
    while (__any_sync(mask, left > 3))
        left /= 2;
    out[t] = left;
}

__global__ void proved_lanes_leave_first(int *out, int n) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    if (t >= n)
        return;
    s[t] = t;
    __syncwarp(0xffffffffu);
    out[t] = s[t & ~1];
}

__global__ void proved_lanes_leave_before_a_loop(int *out, int n, int rounds) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    if (t >= n)
        return;
    s[t] = t;
    for (int k = 0; k < rounds; k++) {
        __syncwarp(0xffffffffu);
        const int other = s[t & ~1];
        __syncwarp(0xffffffffu);
        s[t] = other + 1;
    }
}

__global__ void proved_ragged_loop_ends_the_kernel(int *out, int n) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    for (int i = t; i < n; i += 64) {
        s[t] = i;
        __syncwarp(0xffffu << (t & 16));
        out[i] = s[t & ~1];
        __syncwarp(0xffffu << (t & 16));
    }
}

__global__ void proved_index_from_the_tile_leader(int *out, const int *in) {
    __shared__ int s[64];
    const int t = threadIdx.x, lane = t & 31;
    s[t] = t;
    __syncthreads();
    out[t] = s[__shfl_sync(0xffu << (lane & 24), in[t] & 63, lane & 24)];
}

__global__ void proved_masks_between_barriers(int *out, int n) {
    __shared__ int s[64];
    const int t = threadIdx.x, lane = t & 31;
    for (int k = 0; k < n; k++) {
        s[t] = k;
        __syncthreads();
        if (lane < 8) {
            const int sum = s[t] + s[t + 8];
            __syncwarp(0x000000ffu);
            s[t ^ 1] = sum;
        }
        __syncthreads();
    }
    out[t] = 1;
}

__global__ void race_across_tiles(int *out) {
    __shared__ int s[64];
    s[threadIdx.x] = 1;
    __syncwarp(0xffu << (threadIdx.x & 24));
    out[threadIdx.x] = s[threadIdx.x ^ 8];
}

__global__ void race_with_a_lane_that_exits(int *out, int n) {
    __shared__ int s[64];
    s[threadIdx.x] = 1;
    if (threadIdx.x >= n)
        return;
    __syncwarp();
    out[threadIdx.x] = s[threadIdx.x ^ 1];
}

__global__ void race_with_a_lane_that_exits_a_loop(int *out, const int *in, int n) {
    __shared__ int s[64];
    for (int k = 0;; k++) {
        if (k == 30 && threadIdx.x % 2)
            return;
        s[threadIdx.x] = k;
        if (k >= n)
            break;
    }
    __syncwarp();
    out[threadIdx.x] = s[threadIdx.x ^ 1];
}

__global__ void race_on_a_ballot_of_another_group(int *out) {
    __shared__ int s[1024];
    const int lane = threadIdx.x & 31;
    const unsigned votes = __ballot_sync(0x3u << (lane & 30), lane == 0);
    if (threadIdx.x < 32)
        s[lane + 2 * (votes & 1)] = lane;
}

__global__ void divergence_caller_outside_its_mask(int *out) {
    out[threadIdx.x] = __any_sync(0xfffffffeu, threadIdx.x > 3);
}

__global__ void divergence_named_lane_stays_away(int *out, int n) {
    int votes = 0;
    if ((threadIdx.x & 31) < n % 16)
        votes = __ballot_sync(0xffffu, 1);
    out[threadIdx.x] = votes;
}

__global__ void divergence_masks_differ(int *out) {
    out[threadIdx.x] = __any_sync(threadIdx.x & 16 ? 0xffff8000u : 0xffffu, 1);
}

__global__ void divergence_in_a_late_iteration(int *out, int n) {
    int sum = 0;
    for (int i = threadIdx.x; i < n + 4000; i += 64)
        sum += __any_sync(0xffu << (threadIdx.x & 24), sum > 9);
    out[threadIdx.x] = sum;
}

__global__ void divergence_stale_ballot(int *out, const int *in) {
    const unsigned mask = __ballot_sync(~0u, in[threadIdx.x] > 0);
    int votes = 0;
    if (in[threadIdx.x] > 1)
        votes = __ballot_sync(mask, 1);
    out[threadIdx.x] = votes;
}

__global__ void undecided_index_from_an_absent_lane(int *out) {
    __shared__ int s[64];
    s[threadIdx.x] = 0;
    __syncthreads();
    out[threadIdx.x] = s[__shfl_xor_sync(0xffu << (threadIdx.x & 24), threadIdx.x, 8)];
}
