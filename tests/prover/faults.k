// Faults that people really hit, each beside its mended twin. A kernel's name starts with its verdict.

// ---- The next tile overwrites one that is still being read.
[[block(64)]] kernel void race_next_tile(const float *in, float *out, int tiles) {
    shared float tile[64];
    float sum = 0;
    for (int k = 0; k < tiles; k++) {
        tile[threadIdx.x] = in[k * 64 + threadIdx.x];
        barrier();
        sum += tile[63 - threadIdx.x];
    }
    out[globalIdx.x] = sum;
}

[[block(64)]] kernel void proved_next_tile(const float *in, float *out, int tiles) {
    shared float tile[64];
    float sum = 0;
    for (int k = 0; k < tiles; k++) {
        tile[threadIdx.x] = in[k * 64 + threadIdx.x];
        barrier();
        sum += tile[63 - threadIdx.x];
        barrier();
    }
    out[globalIdx.x] = sum;
}

// ---- Plain stores clear bins while other threads add atomically.
[[block(64)]] kernel void race_clearing_bins(const uchar *in, uint *out) {
    shared uint bins[64];
    bins[threadIdx.x] = 0;
    atomic_add(&bins[in[globalIdx.x] & 63], 1);
    barrier();
    out[globalIdx.x] = bins[threadIdx.x];
}

[[block(64)]] kernel void proved_clearing_bins(const uchar *in, uint *out) {
    shared uint bins[64];
    bins[threadIdx.x] = 0;
    barrier();
    atomic_add(&bins[in[globalIdx.x] & 63], 1);
    barrier();
    out[globalIdx.x] = bins[threadIdx.x];
}

// ---- Two helpers in a row reuse scratch.
float block_sum(float *scratch, float value) {
    scratch[threadIdx.x] = value;
    barrier();
    for (uint stride = 32; stride > 0; stride >>= 1) {
        if (threadIdx.x < stride)
            scratch[threadIdx.x] += scratch[threadIdx.x + stride];
        barrier();
    }
    return scratch[0];
}

[[block(64)]] kernel void race_reused_scratch(const float *in, float *out) {
    shared float scratch[64];
    float first = block_sum(scratch, in[globalIdx.x]);
    out[globalIdx.x] = block_sum(scratch, in[globalIdx.x] - first);
}

[[block(64)]] kernel void proved_reused_scratch(const float *in, float *out) {
    shared float scratch[64];
    float first = block_sum(scratch, in[globalIdx.x]);
    barrier();
    out[globalIdx.x] = block_sum(scratch, in[globalIdx.x] - first);
}

// ---- The barrier is left out because the group fits one warp.
[[block(32)]] kernel void race_lockstep(const int *in, int *out) {
    shared int sums[32];
    sums[threadIdx.x] = in[globalIdx.x];
    for (uint stride = 16; stride > 0; stride /= 2)
        if (threadIdx.x < stride)
            sums[threadIdx.x] += sums[threadIdx.x + stride];
    out[globalIdx.x] = sums[threadIdx.x];
}

[[block(64)]] kernel void proved_warp_barriers(const int *in, int *out) {
    shared int sums[64];
    sums[threadIdx.x] = in[globalIdx.x];
    for (uint stride = 16; stride > 0; stride /= 2) {
        warp_barrier();
        if (laneIdx < stride)
            sums[threadIdx.x] += sums[threadIdx.x + stride];
    }
    out[globalIdx.x] = sums[threadIdx.x];
}

[[block(64)]] kernel void race_across_warps(const int *in, int *out) {
    shared int staged[64];
    staged[threadIdx.x] = in[globalIdx.x];
    warp_barrier();
    out[globalIdx.x] = staged[threadIdx.x ^ 32];
}

// ---- An index mask allows more bins than the array has.
[[block(64)]] kernel void overrun_wide_mask(const uint *in) {
    shared uint bins[64] = {0};
    atomic_add(&bins[in[globalIdx.x] & 127], 1);
}

[[block(64)]] kernel void proved_narrow_mask(const uint *in) {
    shared uint bins[64] = {0};
    atomic_add(&bins[in[globalIdx.x] & 63], 1);
}

// ---- Faults that need one argument, one block or one value.
[[block(64)]] kernel void race_at_one_argument(int *out, int mode) {
    shared int staged[64];
    staged[threadIdx.x] = threadIdx.x;
    if (mode != 1234)
        barrier();
    out[globalIdx.x] = staged[63 - threadIdx.x];
}

[[block(64)]] kernel void overrun_in_one_block(int *out) {
    shared int staged[64];
    staged[threadIdx.x + (blockIdx.x == 5)] = 1;
}

[[block(64)]] kernel void overrun_at_one_value(const int *in) {
    shared int staged[64];
    if (in[threadIdx.x] == 777)
        staged[threadIdx.x + 1] = 1;
}

[[block(64)]] kernel void race_at_a_floating_argument(int *out, float weight) {
    shared int flag;
    if (weight == 0)
        flag = threadIdx.x;
}

[[block(64)]] kernel void race_in_a_late_round(int *out, int rounds) {
    shared int staged[64];
    for (int k = 0; k < rounds; k++) {
        staged[threadIdx.x] = k;
        if (k != 100)
            barrier();
        out[globalIdx.x] += staged[63 - threadIdx.x];
        barrier();
    }
}

[[block(64)]] kernel void race_of_equal_values(int *out) {
    shared int flag;
    flag = 1;
    barrier();
    out[globalIdx.x] = flag;
}

[[block(64)]] kernel void race_after_no_rounds(int *out, int rounds) {
    shared int staged[64];
    staged[threadIdx.x] = 1;
    for (int k = 0; k < rounds; k++)
        barrier();
    out[globalIdx.x] = staged[63 - threadIdx.x];
}

[[block(8, 8)]] kernel void race_between_rows(int *out) {
    shared int row[8];
    row[threadIdx.x] = threadIdx.y;
}

[[block(64)]] kernel void race_of_unlike_sizes(float *out) {
    alignas(16) shared float staged[256];
    ((float4 *)staged)[threadIdx.x] = (float4){1, 2, 3, 4};
    out[globalIdx.x] = staged[(4 * threadIdx.x + 7) % 256];
}

[[block(8)]] kernel void overrun_of_a_row(int *out) {
    shared int tile[8][8];
    tile[0][threadIdx.x + 1] = 1;
}

[[block(8)]] kernel void overrun_of_a_row_by_an_atomic(int *out) {
    shared int bins[8][8] = {0};
    atomic_add(&bins[0][threadIdx.x + 1], 1);
}

struct halves { int front[8], back[8]; };

[[block(8)]] kernel void overrun_of_a_member(int *out) {
    shared struct halves both;
    int *front = both.front;
    front[threadIdx.x + 1] = 1;
}

[[block(64)]] kernel void overrun_below_zero(int *out) {
    shared int staged[];
    staged[threadIdx.x - 1] = 1;
}

[[block(64)]] kernel void overrun_of_a_formula(int *out, int radius) {
    shared int window[blockDim.x + radius];
    assume(radius >= 0 && radius < 100);
    window[threadIdx.x + 2 * radius] = 1;
}

[[block(64)]] kernel void overrun_by_wrapping(int *out, uint step) {
    shared int staged[64];
    assume(step >= 64);
    for (int i = threadIdx.x; i < 64; i += step)
        out[globalIdx.x] += staged[i];
}

kernel void race_at_every_size(int *out) {
    shared int staged[blockDim.x];
    staged[threadIdx.x] = threadIdx.x;
    out[globalIdx.x] = staged[0];
}

// ---- What is true, but needs more than the prover is told.
kernel void undecided_block_size(int *out) {
    shared int staged[256];
    staged[threadIdx.x] = 1;
}

[[block(64)]] kernel void undecided_permutation(int *out) {
    shared int order[64], staged[64];
    order[threadIdx.x] = 63 - threadIdx.x;
    barrier();
    staged[order[threadIdx.x]] = 1;
}

[[block(64)]] kernel void undecided_contradiction(int *out, int n) {
    shared int flag;
    assume(n > 5);
    assume(n < 3);
    flag = threadIdx.x;
}

[[block(64)]] kernel void undecided_promise_that_some_threads_break(int *out) {
    shared int staged[32];
    assume(threadIdx.x < 32);
    staged[threadIdx.x] = 1;
}

// ---- No count that the host could give is enough.
[[block(64)]] kernel void overrun_below_zero_through_a_cast(int *out) {
    shared float4 raw[];
    ((float *)raw)[threadIdx.x - 1] = 1;
}

[[block(1024)]] kernel void overrun_by_the_global_index(int *out) {
    shared float4 staged[];
    staged[globalIdx.x] = 1;
}

// ---- What is known of an array's contents must hold for every element, and for every thread's additions.
[[block(64)]] kernel void undecided_index_never_stored(int *out) {
    shared int order[64], staged[64];
    if (threadIdx.x != 9)
        order[threadIdx.x] = 0;
    barrier();
    out[globalIdx.x] = staged[order[threadIdx.x]];
}

[[block(64)]] kernel void undecided_counter_cleared_in_some_launches(int *out, int clears) {
    shared int queue[64], count;
    if (clears && threadIdx.x == 0)
        count = 0;
    barrier();
    out[globalIdx.x] = queue[atomic_add(&count, 1)];
}

[[block(64)]] kernel void overrun_of_a_queue(const int *in, int n) {
    shared int queue[100], count = {0};
    for (int half = 0; half < 2; half++)
        if (half * 64 + threadIdx.x < n)
            queue[atomic_add(&count, 1)] = 1;
}

[[block(64)]] kernel void overrun_of_a_queue_never_emptied(int rounds) {
    shared int queue[64], count = {0};
    for (int round = 0; round < rounds; round++) {
        queue[atomic_add(&count, 1)] = 1;
        barrier();
    }
}

// ---- A variable returns after two rounds, but depends on one that does not.
[[block(64)]] kernel void overrun_after_a_false_cycle(int rounds) {
    shared int staged[2][64];
    int side = 0, seen = 0;
    for (int round = 0; round < rounds; round++) {
        staged[side][threadIdx.x] = 1;
        side = seen == 21 ? 2 : 1 - side;
        seen = seen * 4 + 1;
    }
}

[[block(64)]] kernel void overrun_at_a_negative_input(const float *in) {
    shared int bins[64] = {0};
    int bin = in[globalIdx.x] * 64;
    if (bin < 64)
        atomic_add(&bins[bin], 1);
}

// ---- These sizes wrap twice, which a launch accepts.
[[block(32)]] kernel void overrun_size_with_a_negative_term(int change) {
    shared int staged[blockDim.x + change];
    staged[threadIdx.x] = 1;
}

[[block(32)]] kernel void overrun_size_with_a_negative_constant(uint n) {
    shared int staged[n + -1];
    if (n > 0 && threadIdx.x == 0)
        staged[n - 1] = 1;
}
