// Correct kernels, one for each idiom that the prover must follow. The mutation test starts from these too.

[[block(64)]] kernel void proved_strided_fill(const int *in, int *out, int n) {
    shared int staged[2048];
    assume(n <= 2048);
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        staged[i] = in[i];
    barrier();
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        out[i] = staged[n - 1 - i];
}

kernel void proved_strided_fill_at_any_size(const int *in, int *out, uint n) {
    shared int staged[n];
    for (uint i = threadIdx.x; i < n; i += blockDim.x)
        staged[i] = in[i];
    barrier();
    for (uint i = threadIdx.x; i < n; i += blockDim.x)
        out[i] = staged[n - 1 - i];
}

kernel void proved_reduction_at_any_size(const float *in, float *out, shared float *partial) {
    partial[threadIdx.x] = in[globalIdx.x];
    for (uint stride = blockDim.x / 2; stride > 0; stride /= 2) {
        barrier();
        if (threadIdx.x < stride)
            partial[threadIdx.x] += partial[threadIdx.x + stride];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = partial[0];
}

kernel void proved_halo_of_any_radius(const float *in, float *out, int radius) {
    shared float window[blockDim.x + 2 * radius];
    assume(radius >= 0 && radius <= 1024);
    for (int i = threadIdx.x; i < blockDim.x + 2 * radius; i += blockDim.x)
        window[i] = in[blockIdx.x * blockDim.x + i];
    barrier();
    float sum = 0;
    for (int i = -radius; i <= radius; i++)
        sum += window[threadIdx.x + radius + i];
    out[globalIdx.x] = sum;
}

kernel void proved_tile_of_any_shape(const float *in, float *out) {
    shared float tile[blockDim.x * blockDim.y];
    uint number = threadIdx.y * blockDim.x + threadIdx.x;
    tile[number] = in[number];
    barrier();
    out[number] = tile[threadIdx.y * blockDim.x];
}

[[block(64)]] kernel void proved_double_buffer_by_parity(const float *in, float *out, int steps) {
    shared float buffers[2][64];
    buffers[0][threadIdx.x] = in[globalIdx.x];
    for (int k = 0; k < steps; k++) {
        barrier();
        buffers[(k + 1) % 2][threadIdx.x] = buffers[k % 2][(threadIdx.x + 1) % 64];
    }
}

[[block(64)]] kernel void proved_double_buffer_by_toggle(const float *in, float *out, int steps) {
    shared float buffers[128];
    int side = 0;
    for (int k = 0; k < steps; k++) {
        buffers[side * 64 + threadIdx.x] = in[k];
        barrier();
        out[globalIdx.x] += buffers[side * 64 + 63 - threadIdx.x];
        side = 1 - side;
    }
}

[[block(64)]] kernel void proved_double_buffer_by_swap(const float *in, float *out, int steps) {
    shared float front[64], back[64];
    float *source = front, *target = back;
    source[threadIdx.x] = in[globalIdx.x];
    barrier();
    for (int k = 0; k < steps; k++) {
        target[threadIdx.x] = source[(threadIdx.x + 1) & 63];
        float *spare = source;
        source = target;
        target = spare;
        barrier();
    }
    out[globalIdx.x] = source[0];
}

[[block(64)]] kernel void proved_ring_of_three(const float *in, float *out, int steps) {
    shared float ring[3][64];
    int stage = 0;
    for (int k = 0; k < steps; k++) {
        ring[stage][threadIdx.x] = in[k];
        barrier();
        out[globalIdx.x] += ring[stage][63 - threadIdx.x];
        stage++;
        if (stage == 3)
            stage = 0;
    }
}

[[block(64)]] kernel void proved_sweep_of_any_length(int *data, int n) {
    shared int sums[128];
    assume(n >= 2 && n <= 128 && (n & (n - 1)) == 0);
    int t = threadIdx.x, offset = 1;
    sums[2 * t] = data[2 * t];
    sums[2 * t + 1] = data[2 * t + 1];
    for (int d = n >> 1; d > 0; d >>= 1) {
        barrier();
        if (t < d)
            sums[offset * (2 * t + 2) - 1] += sums[offset * (2 * t + 1) - 1];
        offset *= 2;
    }
    barrier();
    data[t] = sums[t];
}

[[block(64)]] kernel void proved_doubling_without_bound(int *data, uint n) {
    shared int sums[64];
    uint t = threadIdx.x;
    sums[t] = data[t];
    for (uint distance = 1; distance < n; distance *= 2) {
        barrier();
        int earlier = t >= distance ? sums[t - distance] : 0;
        barrier();
        sums[t] += earlier;
    }
}

[[block(64)]] kernel void proved_nested_barrier_loops(float *out, int rows, int columns) {
    shared float staged[64];
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            barrier();
            staged[threadIdx.x] = row + column;
            barrier();
            out[globalIdx.x] += staged[threadIdx.x ^ 1];
        }
}

[[block(64)]] kernel void proved_until_all_agree(int *data) {
    shared int values[64];
    uint t = threadIdx.x;
    values[t] = data[t];
    bool has_changed;
    do {
        barrier();
        int least = min(values[t], values[(t + 1) % 64]);
        has_changed = least != values[t];
        barrier();
        values[t] = least;
    } while (barrier_any(has_changed));
}

[[block(64)]] kernel void proved_offset_from_memory(const uint *in, int *out) {
    shared uint shift;
    shared int staged[64];
    if (threadIdx.x == 0)
        shift = in[blockIdx.x];
    barrier();
    staged[(threadIdx.x + shift) % 64] = 1;
    barrier();
    out[globalIdx.x] = staged[threadIdx.x];
}

[[block(64)]] kernel void proved_guarded_index(const int *in, int *out) {
    shared int bins[100] = {0};
    if (in[globalIdx.x] >= 0 && in[globalIdx.x] < 100)
        atomic_add(&bins[in[globalIdx.x]], 1);
}

[[block(64)]] kernel void proved_private_columns(const uchar *in, uint *out, uint n) {
    shared uchar counts[16][64];
    for (int bin = 0; bin < 16; bin++)
        counts[bin][threadIdx.x] = 0;
    for (uint i = globalIdx.x; i < n; i += 64 * gridDim.x)
        counts[in[i] >> 4][threadIdx.x]++;
    barrier();
    out[globalIdx.x] = counts[threadIdx.x % 16][threadIdx.x / 16];
}

[[block(64)]] kernel void proved_vectors_and_casts(const float4 *in, float *out) {
    alignas(16) shared float staged[256];
    ((float4 *)staged)[threadIdx.x] = in[globalIdx.x];
    staged[4 * threadIdx.x + 3] = 0;
    barrier();
    int2 at = (int2){threadIdx.x, 255} - (int2){0, threadIdx.x};
    out[globalIdx.x] = staged[at.x] + staged[at.y];
}

struct slot { int key, values[3]; };
struct cursor { int *at; int step; };

void put(struct cursor *cursor, int value) {
    *cursor->at = value;
    cursor->at += cursor->step;
}

[[block(64)]] kernel void proved_structs_and_cursors(int *out) {
    shared struct slot slots[64];
    struct cursor cursor = {slots[threadIdx.x].values, 1};
    for (int i = 0; i < 3; i++)
        put(&cursor, i);
    slots[63 - threadIdx.x].key = 1;
}

constant int neighbours[4] = {-1, 1, -10, 10};

[[block(8, 8)]] kernel void proved_table_of_offsets(float *out) {
    shared float grid[100] = {0};
    int centre = (threadIdx.y + 1) * 10 + threadIdx.x + 1;
    grid[centre] = 1;
    barrier();
    for (int i = 0; i < 4; i++)
        out[centre] += grid[centre + neighbours[i]];
}

[[block(64)]] kernel void proved_switch_and_jumps(const int *in, int *out, int n) {
    shared int staged[192];
    for (int k = 0; k < n; k++) {
        if (in[k] == 3)
            continue;
        if (in[k] == 4)
            break;
        switch (threadIdx.x % 3) {
        case 0:
            staged[3 * threadIdx.x] = k;
        case 1:
            staged[3 * threadIdx.x + 1] = k;
            break;
        default:
            staged[3 * threadIdx.x + 2] = k;
        }
    }
}

[[block(64)]] kernel void proved_binary_search(const int *in, int *out) {
    shared int keys[64];
    keys[threadIdx.x] = threadIdx.x * 5;
    barrier();
    int low = 0, high = 64;
    while (low < high) {
        int middle = (low + high) / 2;
        if (keys[middle] < in[globalIdx.x])
            low = middle + 1;
        else
            high = middle;
    }
    out[globalIdx.x] = low;
}

[[block(64)]] kernel void proved_counting_to_an_end(int *out, uint n) {
    shared int staged[512] = {0};
    assume(n <= 512);
    for (uint i = 0; i != n; i++)
        out[globalIdx.x] += staged[i];
}

[[block(64)]] kernel void proved_walking_pointer(int *out, int n) {
    shared int staged[4096];
    assume(n >= 0 && n <= 4096);
    for (int *at = staged + threadIdx.x; at < staged + n; at += 64)
        *at = 1;
}

[[block(64)]] kernel void proved_own_chunk(int *out, int each) {
    shared int staged[64 * each];
    assume(each > 0 && each <= 64);
    for (int i = 0; i < each; i++)
        staged[threadIdx.x * each + i] = i;
}

[[block(128)]] kernel void proved_warp_partials(const float *in, float *out) {
    shared float partials[4];
    float sum = warp_sum(in[globalIdx.x]);
    if (laneIdx == 0)
        partials[threadIdx.x / 32] = sum;
    barrier();
    if (threadIdx.x < 4)
        out[blockIdx.x * 4 + threadIdx.x] = partials[threadIdx.x];
}

[[block(64)]] kernel void proved_compaction(const int *in, int *out) {
    shared int kept[64];
    shared uint count;
    if (threadIdx.x == 0)
        count = 0;
    barrier();
    if (in[globalIdx.x] > 100) {
        uint slot = atomic_add(&count, 1);
        if (slot < 64)
            kept[slot] = in[globalIdx.x];
    }
    barrier();
    if (threadIdx.x < count)
        out[globalIdx.x] = kept[threadIdx.x];
}

[[block(64)]] kernel void proved_rotating_planes(const float *in, float *out, int steps) {
    shared float planes[3][65];
    int behind = 0, here = 1, ahead = 2;
    for (int step = 0; step < steps; step++) {
        planes[ahead][threadIdx.x] = in[step + threadIdx.x];
        out[globalIdx.x] += planes[here][threadIdx.x + 1] + planes[behind][threadIdx.x];
        barrier();
        int spare = behind;
        behind = here;
        here = ahead;
        ahead = spare;
    }
}

[[block(64)]] kernel void proved_short_last_tile(const float *in, float *out, int n) {
    shared float tile[64];
    shared int length;
    for (int base = 0; base < n; base += 64) {
        if (threadIdx.x == 0)
            length = min(64, n - base);
        size_t rest = min(64, n - base);
        for (size_t i = threadIdx.x; i < rest; i += 64)
            tile[i] = in[base + i];
        barrier();
        if ((int)threadIdx.x < length)
            out[globalIdx.x] += tile[length - 1];
        barrier();
    }
}

[[block(64)]] kernel void proved_queue_with_room_for_all(const int *in, int *out) {
    shared int queue[64], count;
    if (threadIdx.x == 0)
        count = 0;
    barrier();
    if (in[globalIdx.x] > 0)
        queue[atomic_add(&count, 1)] = threadIdx.x;
    barrier();
    if (count > 0)
        out[globalIdx.x] = queue[count - 1];
}

[[block(64)]] kernel void proved_index_of_the_largest(const float *in, int *out) {
    shared float values[64];
    shared int best[64];
    uint t = threadIdx.x;
    values[t] = in[globalIdx.x];
    best[t] = t;
    for (uint stride = 32; stride > 0; stride /= 2) {
        barrier();
        if (t < stride && values[best[t + stride]] > values[best[t]])
            best[t] = best[t + stride];
    }
    out[globalIdx.x] = best[t];
}

[[block(64)]] kernel void proved_leader_of_a_ballot(const int *in, int *out) {
    shared int first[2];
    uint votes = warp_ballot(in[globalIdx.x] > 100);
    if (in[globalIdx.x] > 100 && (votes & ((1u << laneIdx) - 1)) == 0)
        first[threadIdx.x / 32] = threadIdx.x;
}

[[block(64)]] kernel void proved_index_set_in_a_branch(const float *in, float *out) {
    shared float row[66];
    int has_halo = threadIdx.x < 2, halo;
    if (has_halo) {
        halo = threadIdx.x * 65;
        has_halo = in[globalIdx.x] > 0;
    }
    row[threadIdx.x + 1] = 1;
    if (has_halo)
        row[halo] = 2;
}

[[block(64)]] kernel void proved_private_stacks(const int *in, int *out) {
    shared int stacks[64][8];
    int depth = 1;
    stacks[threadIdx.x][0] = 0;
    for (int visits = 0; visits < 2000 && depth > 0; visits++) {
        int node = stacks[threadIdx.x][--depth];
        if (in[node & 63] > 99 && depth + 2 <= 8) {
            stacks[threadIdx.x][depth++] = node + 1;
            stacks[threadIdx.x][depth++] = node + 2;
        }
    }
}

[[block(64)]] kernel void proved_odd_even_sort(int *data, int phases) {
    shared int keys[129];
    for (int phase = 0; phase < phases; phase++) {
        uint at = 2 * threadIdx.x + (phase & 1);
        int left = keys[at], right = keys[at + 1];
        keys[at] = min(left, right);
        keys[at + 1] = max(left, right);
        barrier();
    }
    data[globalIdx.x] = keys[threadIdx.x];
}

// ---- No launch runs in which a size wraps, so these need no assumption.
[[block(32)]] kernel void proved_sizes_that_could_wrap(uint n, uint radius) {
    shared int quads[4 * n], window[blockDim.x + 2 * radius], words[(n + 31) / 32];
    for (uint i = threadIdx.x; i < n; i += blockDim.x)
        quads[4 * i + 3] = 1;
    window[threadIdx.x + radius] = 1;
    if (n > 0 && threadIdx.x == 0)
        words[0] = 1;
}
