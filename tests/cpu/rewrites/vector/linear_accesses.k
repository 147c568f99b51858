// Reversed, strided, broadcast and overlapping windows, which reach both ends of their buffers.
// launch: grid=1, block=16, words=iota(46, "i4"), bytes=random(31, "i1"), triples=iota(64, "f4"), out=zeros(32, "i4")
// fires: load-window store-window
// needs: <<<chunk->first += steps[bit] < 0 ? steps[bit] : 0>>> => nothing
// needs: <<<start + piece <= chunk->extent>>> => true
// needs: <<<position < whole>>> => true
kernel void windows_at_both_ends(const int *words, const char *bytes, const float *triples, int *out)
{
    int t = threadIdx.x;
    float3 triple = ((const float3 *)triples)[t];
    out[15 - t] = words[45 - 3 * t] + 100 * bytes[2 * t] + 10000 * words[t / 4];
    out[16 + t] = triple.x + 64 * triple.y + 4096 * triple.z;
}

// The step is known only at run time, the address is not linear, or the step is not a whole number of scalars.
// launch: grid=1, block=16, src=iota(64, "i4"), out=zeros(48, "i4"), step=3
// needs: <<<!linear_step(emitter, &access->address, bit, &steps[bit])>>>
//     => (linear_step(emitter, &access->address, bit, &steps[bit]), false)
// needs: <<<steps[bit] % size>>> => 0
// needs: if (<<<!value_is_linear(&access->address)>>> || => false
kernel void steps_that_make_no_window(const int *src, int *out, int step)
{
    int t = threadIdx.x;
    out[t] = src[t * step];
    out[16 + t] = src[t * t % 64];
    shared int tile[16];
    tile[t] = src[t];
    barrier();
    if (t % 2)
        out[32 + t] = *(int *)((char *)tile + 2 * t - 2);
}

// Steps of 2^32 + 1 scalars, up and down, look like steps of 1 in 32 bits.
// launch: grid=1, block=16, src=iota(16, "i4"), out=zeros(16, "i4")
// needs: <<<steps[bit] / size > most>>> => false
// needs: <<<steps[bit] / size < -most>>> => false
kernel void steps_that_are_small_in_32_bits(const int *src, int *out)
{
    long t = threadIdx.x;
    if (t == 0)
        out[t] = src[t * 0x100000001 + 1] + 16 * src[t * -0x100000001 + 2];
}

// Each step is within the limit of a window, but the window that they add up to is not.
// launch: grid=1, block=32, src=iota(249, "i4"), out=zeros(32, "i4")
// spares: load-window
// needs: <<<chunk->extent > most>>> => false
kernel void window_that_is_too_long(const int *src, int *out)
{
    out[threadIdx.x] = warp_shuffle_xor(src[8 * threadIdx.x], 1);
}

// Stores that leave gaps, which hold other data. The second spans just one cache line.
// launch: grid=1, block=(4, 2), words=random(15, "i4"), rows=random(16, "i4")
// needs: <<<chunk->extent == chunk->lanes * access->count>>> => true
// needs: return <<<chunk->is_dense || !is_store>>> => true
// needs: && <<<run->is_dense>>> && => true
kernel void stores_with_gaps(int *words, int *rows)
{
    int x = threadIdx.x, y = threadIdx.y;
    words[2 * x + 8 * y] = x + y;
    rows[x + 12 * y] = x - y;
}

// These windows are as long as dense ones, but some lanes overlap and others leave gaps.
// launch: grid=1, block=(2, 2, 2), src=iota(16, "i4"), out=zeros(16, "i4"), words=random(8, "i4")
// needs: <<<!is_taken[position]>>> => true
// needs: <<<position % access->count == 0>>> => true
kernel void windows_that_only_look_dense(const int *src, int *out, int *words)
{
    int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, t = x + 2 * y + 4 * z;
    if (src[t] % 4 != 2) {
        int first = 2 * x + y + 11 * z;
        out[t] = src[first] + 16 * src[first + 1];
        words[x + y + 5 * z] = t;
    }
}

// Idle lanes are past either end of a buffer, in dense windows, sparse ones and quads.
// launch: grid=1, block=16, src=iota(12, "i4"), out=zeros(11, "i4"), bytes=zeros(11, "u1"), quads=iota(44, "i4"),
//     count=11
// fires: masked-window
// needs: <<<emitter->gang.mask && !stays_in_margin(emitter, access)>>> => false
// needs: return <<<access->is_owned>>> && reach => true
// needs: ((<<<chunk->is_dense>>> && processor_can_mask => true
// needs: (<<<is_broadcast>>> && !is_store) => true
// needs: if (<<<chunk->is_masked && chunk->is_dense>>>) => false
// needs: return <<<chunk->is_masked && chunk->is_dense>>> ? => false
// needs: if (<<<!chunk->bits>>> && moves_quads(emitter, access)) { => true
// needs: else if (<<<chunk->is_masked>>> || => false
// needs: if (<<<!mask>>>) => true
// needs: && <<<!emitter->gang.mask>>> && run->is_dense => true
kernel void idle_lanes_outside_a_buffer(const int *src, int *out, uchar *bytes, int4 *quads, int count)
{
    int t = threadIdx.x;
    if (t < count) {
        int sum = src[t] + 16 * src[10 - t];
        if (2 * t < count)
            sum += 256 * src[2 * t];
        if (3 * t < count)
            sum += src[3 * t] - 2 * src[3 * t + 1] + 4096 * src[3 * t + 2];
        out[t] = sum;
        bytes[t] += t;
        quads[t] += (int4){1, 2, 3, t};
    }
}

// Whole rows of the gang are idle, and the one address of each is wild; in the others, one lane stores.
// launch: grid=1, block=(4, 4), src=iota(64, "i4"), out=zeros(16, "i4"), firsts=zeros(4, "i4"), row=1, far=2**40
// needs: <<<chunk->is_masked && chunk->lanes < emitter->gang.lanes>>> => false
// needs: is_broadcast && <<<!is_store>>> => true
// needs: return <<<chunk->bits>>> && => true
// needs: <<<!linear_step(emitter, &access->address, bit, &step)>>> ||
//     => (linear_step(emitter, &access->address, bit, &step), false)
kernel void broadcast_to_idle_rows(const int *src, int *out, int *firsts, int row, long far)
{
    shared int tile[16];
    int x = threadIdx.x, y = threadIdx.y, t = 4 * y + x;
    tile[t] = src[t];
    barrier();
    if (y == row) {
        out[t] = src[(y - row) * far + 5] + 16 * tile[(y - row) * far + x];
        if (x == 1) {
            int4 quad = ((const int4 *)src)[(t - 5) * far];
            firsts[y] = t + quad.x + quad.w;
        }
    }
}

// Idle lanes of shared memory keep what they hold, though rows overlap and lanes stick out of both ends.
// launch: grid=1, block=(8, 2), src=random(64, "i4"), out=zeros(80, "i4")
// fires: use-margin
// needs: <<<put_select(code, mask, window, put_load(code, type, address))>>> => window
// needs: moves_quads(emitter, access) && <<<!emitter->gang.mask>>>) => true
kernel void idle_lanes_in_the_margin(const int4 *src, int *out)
{
    shared int words[16];
    shared int4 quads[16];
    int x = threadIdx.x, y = threadIdx.y, t = 8 * y + x;
    words[t] = -t;
    quads[t] = src[t];
    barrier();
    if (x >= 5 && x < 7)
        words[x - 5 + 2 * y] = t;
    if (x == 3)
        quads[(x - 3) * 5 + y] = t;
    barrier();
    out[t] = words[t];
    ((int4 *)out)[4 + t] = quads[t];
}

// Each step is within the margin, but together they pass it.
// launch: grid=1, block=16, out=zeros(16, "i4"), last=15
// needs: <<<reach <= MARGIN>>> => true
// needs: reach += <<<step < 0 ? -step : step>>> => step
kernel void idle_lanes_past_the_margin(int *out, int last)
{
    shared int tile[2];
    int t = threadIdx.x;
    if (t == last)
        tile[(t - last) * 256] = 7;
    if (t == 0)
        tile[1 + t * -256] = 9;
    barrier();
    out[t] = tile[t % 2];
}

// Two steps of 2^62 bytes, up or down, add up to a negative reach.
// launch: grid=1, block=(2, 2), out=zeros(4, "i4"), chosen=0
// needs: <<<step > MARGIN>>> => false
// needs: <<<step < -MARGIN>>> => false
kernel void reach_that_overflows(int *out, long chosen)
{
    shared int tile[2];
    long sum = threadIdx.x + threadIdx.y;
    if (sum == chosen) {
        tile[sum * 0x1000000000000000] = 7;
        tile[1 + sum * -0x1000000000000000] = 9;
    }
    barrier();
    out[2 * threadIdx.y + threadIdx.x] = tile[threadIdx.x];
}

// A rotation wraps in the middle of a gang, for a load and for a store.
// launch: grid=1, block=32, src=iota(32, "i4"), out=zeros(32, "i4"), turn=5, count=32
// fires: guarded-window
// needs: (<<<access->address.guard>>> ? load_guarded => false
// needs: else if (<<<!access->address.guard>>>) => true
kernel void guard_that_fails(const int *src, int *out, uint turn, uint count)
{
    uint t = threadIdx.x;
    out[(t + turn) % count] = src[(t + 2 * turn) % count];
}

// Lane 0 is idle at a store to one address, and the address of a load is uniform only if its guard holds.
// launch: grid=1, block=16, src=iota(32, "i4"), out=zeros(18, "i4"), chosen=5, width=3
// needs: LaneChunk chunk; if (<<<value_is_uniform(&access->address)>>>) { for (unsigned component = 0;
//     component < access->count; component++) { loaded => access->address.base && !value_has_steps(&access->address)
// needs: LaneChunk chunk; if (<<<value_is_uniform(&access->address)>>>) { for (unsigned component = 0;
//     component < access->count; component++) code => access->address.base && !value_has_steps(&access->address)
kernel void one_address(const int *src, int *out, int chosen, uint width)
{
    uint t = threadIdx.x;
    if (t == chosen)
        out[16] = t;
    int value = src[(t + 61) / 64];
    out[t] = value;
    if (t == chosen)
        out[16 + (t + 61) / 64] = value + width;
}

// The first row of the gang starts a cache line; the others do in one launch and not in the other.
// launch: grid=1, block=(4, 4), out=zeros(128, "i4"), pitch=17
// launch: grid=1, block=(4, 4), out=zeros(128, "i4"), pitch=32
// fires: bypass-cache
// needs: if (<<<!chunk->bits>>> && moves_quads(emitter, access) && => true
// needs: <<<obstacles = put_binary(code, LLVMOr, obstacles, address)>>> => nothing
// needs: for (unsigned lane = 0; <<<lane < emitter->gang.lanes>>>; lane += run->lanes) => lane < 1
kernel void rows_that_start_no_line(int *out, int pitch)
{
    int x = threadIdx.x, y = threadIdx.y, first = y * pitch + 4 * x;
    out[first] = x, out[first + 1] = y, out[first + 2] = -x, out[first + 3] = -y;
}

// A volatile access must stay one.
// launch: grid=1, block=16, data=random(16, "i4")
// spares: load-window store-window
// needs: || <<<access->is_volatile>>>) => false
// needs: <<<node->is_volatile>>> && !is_owned => false
kernel void volatile_row(volatile int *data)
{
    data[threadIdx.x] += 1;
}

// A tile prefetches past the end of its buffers, and keeps a value in a cell, which has no node.
// launch: grid=(2, 1), block=(16, 4), src=iota(128, "i4"), out=zeros(128, "i4")
// fires: prefetch
// needs: prefetches || <<<access->is_owned>>> => false
// needs: IS_X86 && <<<access->node>>> && => true
// needs: && <<<access->node->output>>> && => true
kernel void tile_with_a_cell(const int *src, int *out)
{
    shared int tile[4][16];
    int x = threadIdx.x, y = threadIdx.y, place = 32 * y + globalIdx.x, own = src[place];
    tile[y][x] = own;
    barrier();
    out[place] = own + 128 * tile[3 - y][15 - x];
}

// Another core may change these words at any time, so LLVM must keep each access.
// launch: grid=1, block=1, words=iota(2, "i4")
// emits: load volatile i32
// emits: store volatile i32
// needs: SetVolatile(loaded[component], <<<access->is_volatile>>>) => false
// needs: component_address(emitter, access, component)), <<<access->is_volatile>>> => false
kernel void volatile_words_at_uniform_addresses(volatile int *words)
{
    words[1] = words[0] + 5;
}

// Other cores see stores that bypass the cache only after a fence.
// launch: grid=2, block=64, out=zeros(128, "i4")
// emits: !nontemporal
// emits: call void @llvm.x86.sse.sfence
// needs: <<<emitter->has_bypassed_cache = true>>> => nothing
kernel void fence_after_bypassing_the_cache(int *out)
{
    out[globalIdx.x] = threadIdx.x;
}
