// Only thread 5's index is in the array; lane 0's is more than 2^35 elements away.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(16, "i4"), far=2**33
// fires: narrow-indices hardware-gather
// needs: if (<<<is_widened && node->is_near && emitter->gang.mask>>>) => false
// needs: <<<emitter->gang.mask>>> ? mask_bits(emitter, put_slice( => false
kernel void long_index_that_is_far_in_idle_lanes(const int *src, int *out, long far)
{
    shared int tile[16];
    long t = threadIdx.x;
    tile[t] = src[t];
    barrier();
    if (t == 5)
        out[t] = tile[(t - 5) * far + 3] + src[(t - 5) * far];
}

// Terms with small ranges have huge scales, of either sign, which a uniform term takes back.
// launch: grid=1, block=16, src=random(16, "u2", 0, 16), out=zeros(32, "i4"), far=2**33
// needs: <<<bytes > -SMALL_TERM>>> => true
// needs: <<<bytes < SMALL_TERM>>> => true
kernel void small_terms_with_huge_scales(const ushort *src, int *out, ulong far)
{
    shared int tile[16];
    uint t = threadIdx.x;
    tile[t] = t + 1;
    barrier();
    ulong page = src[t] & 1, place = src[t] & 15;
    if (page) {
        out[t] = tile[page * 0x200000000 + place + -far];
        out[16 + t] = tile[page * -0x200000000 + place + far];
    }
}

// Indices of a buffer that need all 32 bits of a uint, more than 32 bits once scaled or summed, or 64 bits.
// launch: grid=1, block=16, src=random(64, "i4"), words=iota(16, "u4") + 0xfffffff0, out=zeros(96, "i4"),
//     longs=iota(16, "u8") + 2**40, back=2**64 - 0xfffffff0, further=2**64 - 2**40
// needs: <<<is_small(node, scale)>>> => true
// needs: is_widened = <<<!value_is_uniform(&value)>>> => true
// needs: <<<terms->count == 1>>> => true
// needs: <<<terms->values[0].type->size <= 4>>> => true
// needs: <<<terms->scales[0] == scatter.scale>>> => true
// needs: if (<<<is_sole_word && !is_near && terms->values[0].type->kind == TYPE_UINT>>>) => false
// needs: <<<is_sole_word>>> && !is_near => true
// needs: <<<terms->values[0].type->kind == TYPE_UINT>>> => true
// needs: <<<type_is_signed(value->type)>>> => true
kernel void indices_past_the_range_of_int(const int *src, const uint *words, int *out, const ulong *longs, ulong back,
                                          ulong further)
{
    int t = threadIdx.x;
    ulong word = words[t], other = words[15 - t];
    out[t] = src[word + back];
    out[16 + t] = src[word * 3 + back * 3];
    out[32 + t] = src[word + other + back * 2];
    out[48 + t] = src[longs[t] + further];
    out[64 + t] = (src + 16)[(int)words[t]];
    out[80 + t] = src[(word & 15) + words[0] + back];
}

// Terms that are converted from a float or a bool, a product of two varying values, and a guarded long.
// launch: grid=1, block=16, src=iota(400, "i4"), reals=random(16, "f4", 0, 16), out=zeros(48, "i4"), turn=20
// needs: <<<type_is_integer(node_operand(node, 0)->type)>>> => true
// needs: <<<!value.guard>>> && value.type->size == 8 => true
// needs: <<<value_is_linear(&value)>>> && !value.guard => true
kernel void terms_that_are_not_plain_integers(const int *src, const float *reals, int *out, ulong turn)
{
    ulong t = threadIdx.x, whole = reals[t];
    out[t] = src[whole + (reals[t] > 7)];
    out[16 + t] = src[whole * t];
    out[32 + t] = src[whole + (t + turn) % 23];
}

// A linear uint wraps within the gang, and so does its sum with a gathered one; a uniform int is negative.
// launch: grid=1, block=16, src=iota(64, "i4"), picks=random(16, "u4", 0, 16), out=zeros(32, "i4"), start=2**32 - 3,
//     shift=-9
// needs: <<<value.type->size == 8>>> => true
// needs: <<<scales |= (uint64_t)terms->scales[index]>>> => nothing
kernel void terms_that_wrap(const int *src, const uint *picks, int *out, uint start, int shift)
{
    uint t = threadIdx.x, wrapped = start + t;
    if (t >= 3) {
        out[t] = (src + wrapped)[picks[t]];
        out[16 + t] = (src + 9 + shift)[wrapped + picks[t]];
    }
}

// The address is a sum of more terms than there is room for.
// launch: grid=1, block=8, src=iota(1025, "i4"), picks=random(8, "u8", 0, 2), out=zeros(8, "i4")
// needs: <<<depth < DEEPEST_SUM>>> => true
kernel void sum_of_a_thousand_terms(const int *src, const ulong *picks, int *out)
{
    ulong sum = picks[threadIdx.x];
    for (int round = 0; round < 10; round++)
        sum += sum;
    out[threadIdx.x] = src[sum];
}

// Bytes and shorts are gathered from the very end of a buffer, of shared memory and of a table.
// launch: grid=1, block=16, bytes=random(16, "i1"), picks=iota(16, "i4")[::-1].copy(), out=zeros(16, "i4")
// fires: gather-words
// needs: has_hardware && <<<access->is_owned>>> => true
kernel void narrow_gathers_at_the_end(const char *bytes, const int *picks, int *out)
{
    shared short tile[16];
    int t = threadIdx.x, pick = picks[t];
    tile[t] = t * -1001;
    barrier();
    if (pick != 7)
        out[t] = bytes[pick] + tile[pick];
}

// Idle lanes, lane 0 among them, have wild indices and values of their own; later code needs the mask again.
// launch: grid=1, block=16, picks=np.where(iota(16, "i4") % 3, iota(16, "i4"), 2**30).astype("i4"),
//     quads=random(64, "i4"), words=zeros(16, "i4"), pairs=zeros(32, "i4"), marks=zeros(16, "i4"), mark=7
// fires: repeat-active-lane hardware-scatter load-quads
// needs: <<<fill_idle_lanes(emitter, access->scatter.indices)>>> => access->scatter.indices
// needs: <<<operands[index] = fill_idle_lanes(emitter, operands[index])>>> => nothing
// needs: <<<index <= access->count>>> => index < access->count
// needs: <<<!code_lanes(emitter->code, vector)>>> => false
// needs: <<<emitter->gang.mask = mask>>>; => nothing
// needs: <<<access->count == 1>>> => true
// needs: uint64_t scales = <<<8>>> => 16
kernel void wild_indices_in_idle_lanes(const int *picks, const int4 *quads, int *words, int2 *pairs, int *marks,
                                       int mark)
{
    int t = threadIdx.x, pick = picks[t];
    if (pick < 16) {
        int4 quad = quads[pick];
        words[pick] = quad.y + quad.w;
        pairs[pick] = (int2){mark, t};
        marks[t] = 1;
    }
}

// Each volatile access must be made once, by itself.
// launch: grid=1, block=16, picks=iota(16, "i4")[::-1].copy(), data=random(16, "i4")
// spares: hardware-gather hardware-scatter repeat-active-lane
// needs: KCC_CPU_AVX2 && <<<!access->is_volatile>>> => true
// needs: access->count == 1 && <<<!access->is_volatile>>> => true
// needs: MOST_UNROLLED_LANES && <<<!access->is_volatile>>> => true
kernel void volatile_through_indices(const int *picks, volatile int *data)
{
    int pick = picks[threadIdx.x];
    if (pick % 3)
        data[pick] += 1;
}

// Another core may change these words at any time, so LLVM must keep each access.
// launch: grid=1, block=16, words=iota(64, "i4")
// emits: load volatile i32
// emits: store volatile i32
// needs: SetVolatile(load, <<<lane->access->is_volatile>>>) => false
// needs: address), <<<lane->access->is_volatile>>> => false
kernel void volatile_words_in_each_lane(volatile int *words)
{
    words[32 + threadIdx.x] = words[threadIdx.x] + 5;
}
