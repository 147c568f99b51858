typedef union {
    int whole;
    uint word;
    float real;
    short halves[2];
} Overlay;

// Variables are read at a type or a width that they were not written at, in slots where that is possible.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(96, "i4")
// fires: split-aggregate
// needs: <<<!type->is_union>>> => true
// needs: <<<node_bitcast(program, slot_read(translator, slot), scalar)>>> => slot_read(translator, slot)
// needs: <<<slot->type->size == scalar->size>>> => true
// needs: <<<(slot->type->kind == TYPE_BOOL) == (scalar->kind == TYPE_BOOL)>>> => true
// needs: <<<address->opcode != OP_ADDRESS>>> => false
// needs: <<<slot->offset == address->offset>>> => slot->offset / 4 == address->offset / 4
// needs: <<<node_bitcast(program, value->items[index], slot->type)>>> => value->items[index]
kernel void variables_read_as_other_types(const int *src, int *out)
{
    int me = threadIdx.x, value = src[me], whole = value * 70001;
    Overlay overlay = {.whole = 1}, split = {.word = whole};
    split.halves[1] = 3;
    if (value > 0)
        overlay.real = value;
    out[me] = overlay.word + (overlay.real > 2), out[16 + me] = split.whole;
    *(short *)&whole = 7;
    out[32 + me] = whole;
    bool truth = false;
    *(uchar *)&truth = value & 1;
    out[48 + me] = truth ? 5 : 6;
    uchar bytes[] = {value, 2, 3, 4};
    out[64 + me] = bytes[0] + 10 * bytes[1] + 100 * bytes[3];
    int picked[] = {value, 8, 9};
    out[80 + me] = picked[me % 3];
}

// Narrow scalars share words of the frame, and wide ones span two.
// launch: grid=1, block=(7, 3), src=random(21, "i4"), out=zeros(21, "i8")
// needs: <<<node_with(program, OPERATION_BIT_AND, offset, -WORD)>>>, NULL) => offset
// needs: start = <<<node_with(program, OPERATION_BIT_AND, offset, -WORD)>>> => offset
// needs: <<<node_with(program, OPERATION_BIT_XOR, field, -1)>>> => node_integer(program, TYPE_UINT, -1)
// needs: <<<change_representation(program, value, bits_of(value->type))>>> => value
// needs: return <<<has_bool>>> ? => false
kernel void narrow_and_wide_scalars_in_the_frame(const int *src, long *out)
{
    int me = threadIdx.y * 7 + threadIdx.x, value = src[me];
    char bytes[7] = {1, 2, 3, 4, 5, 6, 7};
    half halves[3] = {0.5f, 1.5f, 2.5f};
    bool truths[5] = {true, false, true};
    double reals[2] = {0.25, -1e15};
    bytes[me % 7] = value;
    halves[me % 3] = value;
    truths[me % 5] = value < 0;
    reals[me % 2] += value;
    long sum = reals[me / 2 % 2] + halves[me / 3 % 3] * 2;
    for (int i = 0; i < 5; i++)
        sum = sum * 3 + bytes[(me + i) % 7] + 7 * truths[(value + 100 + i) % 5];
    out[me] = sum;
}

// Indices of shared and private memory wrap below zero or past 2^31, but only in threads that do not use them.
// launch: grid=1, block=32, out=zeros(96, "i4"), shift=5
// fires: near-index
kernel void indices_that_wrap_in_idle_threads(int *out, uint shift)
{
    shared int tile[32];
    uint me = threadIdx.x;
    int own[4] = {1, 2, 3, 4};
    tile[me] = me * me;
    barrier();
    if (me >= shift)
        out[me] = tile[me - shift];
    if (me - shift < 4)
        out[32 + me] = own[me - shift];
    if (me % 2 == 0)
        out[64 + me] = (tile + 31)[(int)(me << 31) - (int)me];
}

// An index that is already wide has another use, where it is not small. A buffer's index may be anything.
// launch: grid=1, block=16, out=zeros(32, "u8"), shift=5
// spares: near-index
// needs: <<<wide->serial > index->serial>>> => true
// needs: (<<<space == SPACE_SHARED || space == SPACE_PRIVATE>>>) => true
kernel void wide_index_with_another_use(ulong *out, uint shift)
{
    shared ulong tile[16];
    size_t me = threadIdx.x, wide = threadIdx.x - shift;
    tile[me] = me;
    barrier();
    out[threadIdx.x] = wide < 16 ? tile[wide] : 0;
    out[16 + me] = wide;
}

constant uint patterns[6] = {0x7f800001, 0xffa00123, 0x80000000, 1, 0x7d01fc00, 0x80ff};

// A table is read at other types, among them signalling NaNs, beside a shared array that is no table.
// launch: grid=1, block=1, out=zeros(8, "u4")
// fires: fold-table
// needs: <<<value.real == value.real>>> => true
// needs: <<<address->variable->storage == STORAGE_CONSTANT>>> => true
// needs: return <<<address->opcode == OP_ADDRESS>>> => true
kernel void table_read_as_other_types(uint *out)
{
    shared uint other[2];
    other[1] = out[7] + 9;
    *(float4 *)out = (float4){((const float *)patterns)[0], ((const float *)patterns)[1],
                              ((const float *)patterns)[2], ((const float *)patterns)[3]};
    ((half *)out)[8] = ((const half *)patterns)[8];
    out[5] = ((const char *)patterns)[21];
    out[6] = other[1];
}

// Loads that never run start before a table, or run over its end.
// launch: grid=1, block=4, out=zeros(4, "u4"), never=0
// spares: fold-table
// needs: <<<address->offset < address->variable->type->size>>> => true
// needs: <<<address->offset + bytes <= address->variable->type->size>>> => true
kernel void loads_beside_a_table(uint *out, int never)
{
    const uint *table = patterns;
    int before = -1, last = 4;
    uint4 tail = never ? *(const uint4 *)(table + last) : (uint4)table[threadIdx.x];
    out[threadIdx.x] = never ? table[before] : tail.w;
}

typedef struct {
    char red, green, blue, alpha;
} Pixel;

typedef struct {
    char first, second, third, fourth, fifth, sixth;
} Six;

// Bytes move as words from odd addresses. Six bytes, bools and sixteen doubles must not move as words.
// launch: grid=1, block=19, src=random(200, "i1"), out=zeros(400, "i1"), wide=iota(16, "f8"), flag=True
// fires: move-as-words
// needs: <<<scalar->size * count % WORD>>> => false
// needs: <<<scalar->size >= WORD>>> => false
// needs: <<<scalar->kind == TYPE_BOOL>>>) return (Components) => false
// needs: if (<<<scalar->kind == TYPE_BOOL>>>) return bits_of => false
kernel void words_at_odd_addresses(const char *src, char *out, double *wide, bool flag)
{
    shared char staged[80];
    int me = threadIdx.x;
    Pixel pixel = ((const Pixel *)(src + 1))[me];
    pixel.green = pixel.alpha / 2;
    if (me != 4)
        ((Pixel *)(staged + 3))[me] = pixel;
    barrier();
    if (me != 14)
        *(Pixel *)(out + 2 + 5 * me) = ((Pixel *)(staged + 3))[18 - me];
    ((Pixel *)(out + 101))[me * 7 % 19] = *(const Pixel *)(src + me * me % 50);
    ((Six *)(out + 200))[me] = ((const Six *)src)[me];
    ((bool *)out)[350 + me] = flag && !((bool *)out)[370 + me] && me % 3;
    if (me == 0)
        *(double16 *)wide += 1.0;
}

// Only some lanes of a word are ever set, and the word passes through a branch.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(16, "i4")
// fires: move-as-words
kernel void word_that_is_partly_undefined(const int *src, int *out)
{
    shared Pixel pixels[16];
    int me = threadIdx.x;
    Pixel pixel;
    pixel.blue = me;
    if (src[me] > 0)
        pixel.blue = src[15 - me];
    pixels[me] = pixel;
    barrier();
    out[me] = pixels[15 - me].blue;
}

// A volatile load must not be made by threads that skip it.
// launch: grid=1, block=4, src=iota(4, "i4"), out=zeros(4, "i4")
// spares: repeat-load
// needs: <<<place_qualifiers(expression) & QUALIFIER_VOLATILE>>> => false
kernel void volatile_load_in_an_arm(const volatile int *src, int *out)
{
    out[threadIdx.x] = src[threadIdx.x] > 1 ? src[threadIdx.x] : 7;
}
