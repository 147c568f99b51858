// Four, eight and sixteen words for each thread, in a row, far apart and through indices.
// launch: grid=1, block=16, src=iota(512, "i4"), picks=random(16, "i4", 0, 32), fours=zeros(64, "i4"),
//     eights=zeros(640, "i4"), sixteens=zeros(256, "i4")
// fires: load-quads store-quads
kernel void groups_of_four_words(const int *src, const int *picks, int4 *fours, int8 *eights, int16 *sixteens)
{
    int t = threadIdx.x;
    fours[15 - t] = ((const int4 *)src)[t].wzxy;
    eights[5 * t] = ((const int8 *)src)[2 * t] + t;
    sixteens[t] = ((const int16 *)src)[picks[t]];
}

// Two words, three words and four longs are no quads, and the last of each ends its buffer.
// launch: grid=1, block=16, pairs=iota(32, "i4"), triples=iota(64, "i4"), longs=iota(64, "i8"),
//     picks=iota(16, "i4")[::-1].copy(), out=zeros(16, "i8")
// needs: <<<access->count % QUAD == 0>>> => true
kernel void groups_that_are_no_quads(const int2 *pairs, const int *triples, const long4 *longs, const int *picks,
                                     long *out)
{
    int pick = picks[threadIdx.x];
    int2 pair = pairs[pick];
    int3 triple = ((const int3 *)triples)[pick];
    long4 four = longs[pick];
    out[threadIdx.x] = pair.x * pair.y + triple.x * triple.z + four.x * four.w;
}

// The second four of eight longs is 32 bytes on, not 16.
// launch: grid=1, block=16, src=iota(128, "i8"), picks=random(16, "i4", 0, 16), out=zeros(128, "i8")
// needs: <<<access->type->size * QUAD == QUAD_BYTES>>> => true
kernel void eight_longs(const long8 *src, const int *picks, long8 *out)
{
    out[threadIdx.x] = src[picks[threadIdx.x]];
}

// A block of two threads has too few lanes to transpose.
// launch: grid=1, block=2, src=iota(8, "i4"), picks=iota(2, "i4")[::-1].copy(), out=zeros(8, "i4")
// needs: <<<emitter->gang.lanes >= QUAD>>> => true
kernel void two_lanes(const int4 *src, const int *picks, int4 *out)
{
    out[threadIdx.x] = src[picks[threadIdx.x]];
}

// A volatile load must stay one.
// launch: grid=1, block=16, src=iota(64, "i4"), out=zeros(16, "i4")
// spares: load-quads
// needs: <<<!access->is_volatile>>> => true
kernel void volatile_quads(const volatile int4 *src, int *out)
{
    int4 quad = src[threadIdx.x];
    out[threadIdx.x] = quad.x + 3 * quad.w;
}
