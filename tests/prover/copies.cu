// Asynchronous copies and the scopes of atomics. A kernel's name starts with its verdict, at --block=64.
#include <cooperative_groups/memcpy_async.h>
#include <cuda/atomic>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

__global__ void proved_copy_then_wait(int *out, const int *in) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    __pipeline_memcpy_async(&s[t], &in[t], 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[t] = s[63 - t];
}

__global__ void proved_copy_within_a_warp(int *out, const int *in) {
    __shared__ int s[64];
    const int t = threadIdx.x;
    __pipeline_memcpy_async(&s[t], &in[t], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    __syncwarp(0xffffffffu);
    out[t] = s[t ^ 5];
}

__global__ void proved_two_batches(int *out, const int *in) {
    __shared__ int s[128];
    const int t = threadIdx.x;
    __pipeline_memcpy_async(&s[t], &in[t], 4);
    __pipeline_commit();
    __pipeline_memcpy_async(&s[64 + t], &in[64 + t], 4);
    __pipeline_commit();
    __pipeline_wait_prior(1);
    out[t] = s[t];
    __pipeline_wait_prior(0);
    out[64 + t] = s[64 + t];
}

__global__ void proved_strided_copies(int *out, const int *in, int n) {
    __shared__ int s[2048];
    const int t = threadIdx.x;
    for (int k = 0; k < n; k++) {
        for (int i = t; i < 2048; i += 64)
            __pipeline_memcpy_async(&s[i], &in[i], 4);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        out[t] = s[2047 - t];
        __syncthreads();
    }
}

__global__ void proved_double_buffer(int *out, const int *in, int n) {
    __shared__ int s[2][64];
    const int t = threadIdx.x;
    int sum = 0;
    __pipeline_memcpy_async(&s[0][t], &in[t], 4);
    __pipeline_commit();
    for (int k = 0; k < n; k++) {
        __pipeline_memcpy_async(&s[(k + 1) % 2][t], &in[k + t], 4);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
        sum ^= s[k % 2][63 - t];
        __syncthreads();
    }
    __pipeline_wait_prior(0);
    out[t] = sum;
}

__global__ void proved_double_buffer_with_a_last_round(int *out, const int *in, int n) {
    __shared__ int s[2][64];
    const int t = threadIdx.x;
    int sum = 0, side = 0;
    if (n < 1)
        return;
    __pipeline_memcpy_async(&s[0][t], &in[t], 4);
    __pipeline_commit();
    for (int k = 0; k < n; k++) {
        if (k + 1 < n) {
            __pipeline_memcpy_async(&s[side ^ 1][t], &in[k + t], 4);
            __pipeline_commit();
            __pipeline_wait_prior(1);
        } else {
            __pipeline_wait_prior(0);
        }
        __syncthreads();
        sum ^= s[side][63 - t];
        __syncthreads();
        side ^= 1;
    }
    out[t] = sum;
}

__global__ void proved_four_stages(float *out, const float4 *in, int n) {
    __shared__ float4 s[4][64];
    const int t = threadIdx.x;
    float sum = 0;
    for (int k = 0; k < 3; k++) {
        if (k < n)
            __pipeline_memcpy_async(&s[k][t], &in[k + t], 16);
        __pipeline_commit();
    }
    for (int k = 0; k < n; k++) {
        __pipeline_wait_prior(2);
        __syncthreads();
        if (k < n - 3)
            __pipeline_memcpy_async(&s[(k + 3) % 4][t], &in[k + t], 16);
        __pipeline_commit();
        sum += s[k % 4][63 - t].y;
    }
    __pipeline_wait_prior(0);
    out[t] = sum;
}

__global__ void proved_three_stages_of_its_own(int *out, const int *in, int n) {
    __shared__ int s[3][64];
    const int t = threadIdx.x;
    int sum = 0;
    for (int k = 0; k < 2; k++) {
        __pipeline_memcpy_async(&s[k][t], &in[k + t], 4);
        __pipeline_commit();
    }
    for (int k = 0; k < n / 2; k++) {
        __pipeline_memcpy_async(&s[(k + 2) % 3][t], &in[k + t], 4);
        __pipeline_commit();
        __pipeline_wait_prior(2);
        sum ^= s[k % 3][t];
    }
    __pipeline_wait_prior(0);
    out[t] = sum;
}

__global__ void proved_pipeline_for_each_row(int *out, const int *in, int rows, int n) {
    __shared__ int a[2][64], b[2][64];
    const int t = threadIdx.x;
    for (int row = 0; row < rows; row++) {
        __pipeline_memcpy_async(&a[0][t], &in[t], 4);
        __pipeline_memcpy_async(&b[0][t], &in[t], 4);
        __pipeline_commit();
        for (int k = 0; k < n; k++) {
            __pipeline_wait_prior(0);
            __syncthreads();
            __pipeline_memcpy_async(&a[(k + 1) & 1][t], &in[k + t], 4);
            __pipeline_memcpy_async(&b[(k + 1) & 1][t], &in[k + t], 4);
            __pipeline_commit();
            out[t] ^= a[k & 1][63 - t] ^ b[k & 1][t ^ 1];
        }
        __pipeline_wait_prior(0);
        __syncthreads();
    }
}

__global__ void proved_atomics_of_block_scope(int *out) {
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    cuda::atomic_ref<int, cuda::thread_scope_block> counter(total);
    counter.fetch_add(1, cuda::memory_order_relaxed);
    out[threadIdx.x] = counter.load(cuda::memory_order_relaxed);
}

__global__ void proved_atomic_load_only_reads(int *out) {
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    out[threadIdx.x] = total + cuda::atomic_ref<int, cuda::thread_scope_device>(total).load();
}

__global__ void race_atomics_of_thread_scope(int *out) {
    __shared__ int total;
    if (threadIdx.x == 0)
        total = 0;
    __syncthreads();
    cuda::atomic_ref<int, cuda::thread_scope_thread>(total).fetch_add(1);
}

__global__ void race_with_its_own_copy(int *out, const int *in) {
    __shared__ int s[64];
    __pipeline_memcpy_async(&s[threadIdx.x], &in[threadIdx.x], 4);
    __pipeline_commit();
    out[threadIdx.x] = s[threadIdx.x];
    __pipeline_wait_prior(0);
}

__global__ void race_copy_never_committed(int *out, const int *in) {
    __shared__ int s[64];
    __pipeline_memcpy_async(&s[threadIdx.x], &in[threadIdx.x], 4);
    __pipeline_wait_prior(0);
}

__global__ void race_wait_after_the_barrier(int *out, const int *in) {
    __shared__ int s[64];
    __pipeline_memcpy_async(&s[threadIdx.x], &in[threadIdx.x], 4);
    __pipeline_commit();
    __syncthreads();
    __pipeline_wait_prior(0);
    out[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void race_with_a_copy_from_long_ago(int *out, const int *in, int n) {
    __shared__ int s[64][64];
    for (int k = 0; k < n; k++) {
        __pipeline_memcpy_async(&s[k % 64][threadIdx.x], &in[threadIdx.x], 4);
        __pipeline_commit();
        __syncthreads();
    }
    __pipeline_wait_prior(0);
}

__global__ void undecided_hand_off_by_ordered_atomics(int *out) {
    __shared__ int flag, data;
    if (threadIdx.x == 0)
        flag = 0;
    __syncthreads();
    cuda::atomic_ref<int, cuda::thread_scope_block> ready(flag);
    if (threadIdx.x == 0) {
        data = 1;
        ready.store(1, cuda::memory_order_release);
    }
    if (threadIdx.x == 32 && ready.load(cuda::memory_order_acquire))
        *out = data;
}

namespace cg = cooperative_groups;

__global__ void proved_copy_by_the_block(int *out, const int *in) {
    __shared__ int s[64];
    cg::memcpy_async(cg::this_thread_block(), s, in + 64 * blockIdx.x, sizeof s);
    cg::wait(cg::this_thread_block());
    out[threadIdx.x] = s[threadIdx.x];
}

__global__ void proved_copy_by_one_tile(int *out, const int *in) {
    __shared__ int s[8][8];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    if (threadIdx.x >= 16)
        cg::memcpy_async(tile, s[threadIdx.x / 8], in, 32);
    cg::wait(cg::this_thread_block());
}

__global__ void divergence_copy_by_half_the_block(int *out, const int *in) {
    __shared__ int s[64];
    if (threadIdx.x < 32)
        cg::memcpy_async(cg::this_thread_block(), s, in, sizeof s);
    cg::wait(cg::this_thread_block());
}

__global__ void divergence_copy_by_half_a_tile(int *out, const int *in) {
    __shared__ int s[8][8];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    if (threadIdx.x >= 12)
        cg::memcpy_async(tile, s[threadIdx.x / 8], in, 32);
    cg::wait(cg::this_thread_block());
}

__global__ void divergence_copy_from_unequal_sources(int *out, const int *in) {
    __shared__ int s[64];
    cg::memcpy_async(cg::this_thread_block(), s, in + threadIdx.x / 32, sizeof s);
    cg::wait(cg::this_thread_block());
}

__global__ void proved_tile_reused_after_a_sync(int *out, const int *in, int n) {
    __shared__ int s[64];
    const auto block = cg::this_thread_block();
    for (int k = 0; k < n; k++) {
        cg::memcpy_async(block, s, in + k, sizeof s);
        cg::wait(block);
        out[threadIdx.x] ^= s[63 - threadIdx.x];
        __syncthreads();
    }
}

__global__ void proved_long_copy_of_any_length(int *out, const int *in, int n) {
    __shared__ int s[4096];
    const auto block = cg::this_thread_block();
    cg::memcpy_async(block, s, in, (n & 4095) * sizeof(int));
    cg::wait(block);
}

__global__ void race_tile_reused_without_a_sync(int *out, const int *in, int n) {
    __shared__ int s[64];
    const auto block = cg::this_thread_block();
    for (int k = 0; k < n; k++) {
        cg::memcpy_async(block, s, in + k, sizeof s);
        cg::wait(block);
        out[threadIdx.x] ^= s[63 - threadIdx.x];
    }
}

__global__ void race_read_of_a_guessed_share(int *out, const int *in) {
    __shared__ int s[64];
    auto pipe = cuda::make_pipeline();
    cuda::memcpy_async(cg::this_thread_block(), s, in, sizeof s, pipe);
    pipe.producer_commit();
    pipe.consumer_wait();
    __syncwarp();
    out[threadIdx.x] = s[63 - threadIdx.x];
}

__global__ void race_store_to_a_guessed_share_of_a_tile(int *out, const int *in) {
    __shared__ int s[8][8];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    if (threadIdx.x == 8)
        s[1][7] = -1;
    cg::memcpy_async(tile, s[threadIdx.x / 8], in, 32);
    cg::wait(tile);
}

__global__ void proved_tile_reads_what_it_copied(int *out, const int *in) {
    __shared__ int s[8][8];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    s[threadIdx.x / 8][threadIdx.x % 8] = -1;
    tile.sync();
    cg::memcpy_async(tile, s[threadIdx.x / 8], in, 32);
    cg::wait(tile);
    out[threadIdx.x] = s[threadIdx.x / 8][3];
}

__global__ void proved_double_buffer_of_the_block(int *out, const int *in, int n) {
    __shared__ int s[2][64];
    const auto block = cg::this_thread_block();
    cg::memcpy_async(block, s[0], in, 256);
    for (int k = 0; k < n; k++) {
        cg::memcpy_async(block, s[(k + 1) & 1], in + k, 256);
        cg::wait_prior<1>(block);
        out[threadIdx.x] ^= s[k & 1][threadIdx.x];
        __syncthreads();
    }
    cg::wait(block);
}
