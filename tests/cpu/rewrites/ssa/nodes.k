// Coordinates at their greatest values, in blocks that are known, unknown and one thread wide.
// launch: grid=(2, 2), block=(1, 3, 2), out=zeros(24, "u4")
// launch: grid=1, block=1024, out=zeros(1024, "u4")
// fires: fold-range
// needs: <<<size>>> && coordinate == COORDINATE_BLOCK_SIZE => true
// needs: <<<size == 1>>> && coordinate == COORDINATE_THREAD => true
// needs: <<<size == 1>>> && coordinate == COORDINATE_GLOBAL => true
// needs: blocks = <<<size>>> ? => true
// needs: {0, <<<(size ? size : LIMIT_BLOCK_THREADS) - 1>>>} => (size ? size : LIMIT_BLOCK_THREADS - 1) - 1
// needs: {1, <<<LIMIT_BLOCK_THREADS>>>} => LIMIT_BLOCK_THREADS - 1
// needs: <<<node->range.low == node->range.high>>> => node->range.low + 1 >= node->range.high
kernel void greatest_coordinates(uint *out)
{
    uint width = gridDim.x * blockDim.x, height = gridDim.y * blockDim.y;
    out[(globalIdx.z * height + globalIdx.y) * width + globalIdx.x] =
        (threadIdx.x < 1023) | (threadIdx.x < 1024) << 1 | (blockDim.x < 1024) << 2 |
        (blockIdx.x == gridDim.x - 1) << 3 | threadIdx.y << 4 | laneIdx << 8;
}

// Constants that are nearly identities, or are on the wrong side, or are floating.
// launch: grid=1, block=16, src=np.array([0, -0.0] * 8, "f4"), out=zeros(176, "i4")
// fires: fold-identity
// needs: <<<is_commutative(operation)>>>) return => true
// needs: <<<!node_is_integer(right, &value)>>> => right->opcode != OP_CONSTANT || (value = right->constant.real, 0)
// needs: (uint64_t)value); return <<<value == 0>>> => true
// needs: OPERATION_SHIFT_RIGHT: return <<<value == 0>>> => true
// needs: <<<value == 1>>> => true
// needs: <<<left->range.low >= 0>>> => true
// needs: <<<left->range.high < value>>> => left->range.high <= value
// needs: <<<left->opcode == OP_CONSTANT>>> && right->opcode == OP_CONSTANT => true
// needs: <<<right->opcode == OP_CONSTANT>>>) { => true
// needs: <<<operand->opcode == OP_NOT>>> => true
// needs: <<<scalar_normalize(type, value)>>> => value
kernel void near_identities(const float *src, int *out)
{
    int t = threadIdx.x & 15, zero = 0, one = 1;
    out[t] = (t + zero) * one / one - zero;
    out[16 + t] = (t + 2) * 3 - 1;
    out[32 + t] = zero - t;
    out[48 + t] = one << t;
    out[64 + t] = t % 15;
    out[80 + t] = t % 16;
    out[96 + t] = (t - 20) % 16;
    out[112 + t] = (ulong)(t - 20) % 0x7fffffffffffffff;
    out[128 + t] = !(t < 3) + 2 * !!(t < 9);
    out[144 + t] = as_int(src[t] * zero) / 2 + as_int(src[t] + zero) / 4;
    out[160 + t] = (~threadIdx.x + 1L >> 32) + (~(uchar2)t).x;
}

// The same for a floating zero, whose bits are those of the integer: -0.0 + 0.0 is 0.0.
// launch: grid=1, block=16, src=np.array([0, -0.0] * 8, "f4"), out=zeros(32, "f4")
// needs: <<<left->constant.bits == right->constant.bits>>> => left->constant.real == right->constant.real
kernel void signed_zeros(const float *src, float *out)
{
    int t = threadIdx.x;
    out[t] = src[t] + 0.0f;
    out[16 + t] = t & 1 ? 0.0f : -0.0f;
}

// Choices between values that are nearly the same: addresses in one array and in two, and leaves of other kinds.
// launch: grid=1, block=16, out=zeros(64, "i4"), n=5, m=6
// needs: <<<!left>>> || => false
// needs: <<<!right>>> || => false
// needs: <<<left->opcode != right->opcode>>> => false
// needs: <<<left->variable == right->variable>>> => true
// needs: <<<left->offset == right->offset>>> => true
// needs: return <<<left->opcode == OP_CONSTANT>>> && => true
// needs: <<<left->opcode == OP_ADDRESS || left->opcode == OP_ARGUMENTS>>> => true
// needs: <<<moved->index = address->index>>> => nothing
// needs: <<<address->offset + bytes>>> => bytes
// needs: <<<node_same(chosen, otherwise)>>> => true
// needs: <<<otherwise->opcode == OP_UNDEFINED>>> => true
// needs: <<<chosen->opcode == OP_UNDEFINED>>> => true
kernel void nearly_the_same(int *out, int n, int m)
{
    int t = threadIdx.x, first[3] = {1, 2, 3}, second[2] = {4, 5}, late, early;
    out[t] = (t & 1 ? &first[0] : &second[0])[1] + 10 * (t & 2 ? &first[0] : &first[0] + 1)[1];
    out[16 + t] = t & 1 ? n : m;
    out[32 + t] = (t & 1 ? 0 : t) + 100 * (t & 2 ? t : 0);
    if (t < n)
        early = t;
    else
        late = m;
    out[48 + t] = t < n ? early : late;
}

// Chains of conversions in which a step changes the value, and bit casts that must not convert.
// launch: grid=1, block=16, src=random(16, "i4", -2**31, 2**31), out=zeros(128, "i8")
// fires: skip-conversion
// needs: <<<node->opcode == OP_CONVERT>>> => true
// needs: <<<node->never_wraps>>> => true
// needs: if (<<<operand->opcode == OP_CONSTANT>>>) => true
// needs: <<<type->kind == TYPE_BOOL>>>) return node_with => false
// needs: (<<<type_is_integer(operand->type)>>> && => true
// needs: && <<<type_is_integer(type)>>>)) => true
// needs: <<<operand->opcode == OP_BITCAST>>> => true
kernel void chains_of_conversions(const int *src, long *out)
{
    int t = threadIdx.x, x = src[t];
    out[t] = (uint)x;
    out[16 + t] = (char)x;
    out[32 + t] = (ulong)(int)(short)x >> 40;
    out[48 + t] = (uchar)(long)x + (t + 1L);
    out[64 + t] = (long)(t + 1);
    out[80 + t] = (bool)(x & 256) + 2 * (bool)(t * 0.25f) + (float)(int)(t < 3);
    out[96 + t] = as_int((float)t);
    out[112 + t] = as_float(0x42000000 + (t << 18)) + as_int(as_float(t));
}

// A half is converted through a float, but a double must be rounded only once.
// launch: grid=1, block=16, src=1 + 2.0**-11 + iota(16, "f8") * 2.0**-40, halves=iota(48, "f2"), out=zeros(16, "f8")
// needs: <<<operand->type->kind == TYPE_HALF>>> => false
// needs: <<<type->kind != TYPE_FLOAT>>> => true
// needs: if (<<<type->kind == TYPE_HALF>>> && => false
// needs: <<<!type_is_floating(operand->type)>>> => operand->type->kind != TYPE_FLOAT
kernel void halves(const double *src, half *halves, double *out)
{
    int t = threadIdx.x;
    half2 pair = ((half2 *)halves)[t / 2];
    out[t] = convert_double2(pair).x + convert_int2(pair).y;
    halves[16 + t] = src[t];
    halves[32 + t] = convert_half2((int2){t * 1000 + 1, 0}).x;
}

// Promoted bytes and shorts of mixed signs, some of them changed on the way.
// launch: grid=1, block=16, src=random(32, "i1", -128, 128), out=zeros(144, "i4")
// fires: narrow-comparison narrow-extremum
// needs: <<<keeps_value(left)>>> => left->opcode == OP_CONVERT
// needs: <<<keeps_value(right)>>> => right->opcode == OP_CONVERT
// needs: <<<node_operand(left, 0)->type == node_operand(right, 0)->type>>> => true
// needs: if (<<<operation_is_comparison(operation)>>> && => true
// needs: if (<<<are_promoted_alike(operands[0], operands[1])>>>) => true
kernel void promoted_operands(const char *src, int *out)
{
    int t = threadIdx.x;
    char a = src[t], b = src[16 + t];
    uchar c = b;
    short wide = a * 3, other = b * 3;
    out[t] = (a < b) + 2 * (wide >= other);
    out[16 + t] = a < c;
    out[32 + t] = (uchar)wide < (uchar)other;
    out[48 + t] = a + b;
    out[64 + t] = min(a, b) + 1000 * max(c, (uchar)a);
    out[80 + t] = max(a, c);
    out[96 + t] = min(t < 3, t < 9) + 2 * ((a < 0) < (b < 0));
    char small = ((char2)b & (char)127).x;
    out[112 + t] = (uint)a < (uint)small;
    out[128 + t] = (uint)small < (uint)a;
}

// Extrema of ranges that touch or overlap by one, and of a ulong whose range only seems to end at INT64_MAX.
// launch: grid=1, block=16, src=random(16, "i8", -2**62, 2**62), out=zeros(112, "i8")
// fires: settle-extremum
// needs: <<<builtin == BUILTIN_MIN || builtin == BUILTIN_MAX>>> => true
// needs: <<<range_fits(left, type)>>> => true
// needs: <<<range_fits(right, type)>>> => true
// needs: (<<<left.high <= right.low>>> || => left.high - 1 <= right.low
// needs: <<<right.high <= left.low>>> => right.high - 1 <= left.low
kernel void touching_ranges(const long *src, long *out)
{
    int t = threadIdx.x & 15;
    ulong large = src[t], most = 0x7fffffffffffffff;
    out[t] = min(t, 15) + 100 * max(t, 15) + 10000 * clamp(t, 0, 20);
    out[16 + t] = min(t, 14);
    out[32 + t] = max(t, 1);
    out[48 + t] = min(large, most);
    out[64 + t] = min(most, large);
    out[80 + t] = abs(t - 20) + fmax(t, 2.0f);
}

// Choices of bools with a constant in each arm, which the flags of jumps also make.
// launch: grid=1, block=16, out=zeros(16, "i4")
// fires: select-as-logic
// needs: <<<chosen->type->kind == TYPE_BOOL>>> => true
// needs: <<<(chosen->opcode == OP_CONSTANT || otherwise->opcode == OP_CONSTANT)>>> => true
// needs: <<<node_equals(chosen, 1)>>> => chosen->opcode == OP_CONSTANT
// needs: <<<node_equals(otherwise, 0)>>> => otherwise->opcode == OP_CONSTANT
// needs: OPERATION_AND: return <<<value>>> ? => false
// needs: OPERATION_OR: return <<<value>>> ? => true
kernel void constant_arms(int *out)
{
    int t = threadIdx.x;
    bool a = t & 1, b = t & 2, c = t & 4, yes = true, no = false;
    out[t] = (a ? yes : b) | (a ? no : b) << 1 | (a ? b : yes) << 2 | (a ? b : no) << 3 | (a ? yes : no) << 4 |
             (a ? no : yes) << 5 | (a ? b : c) << 6 | (a ? 1 : t) << 12;
    switch (t) {
    case 1:
    case 2:
        out[t] += 1 << 20;
        if (a)
            return;
    case -1:
        out[t] += 2 << 20;
    }
}

// Choices that look like a minimum, but test equality, choose a third value, or meet NaN and -0.0.
// launch: grid=1, block=16, src=np.array([0, -0.0, np.nan, 1] * 4, "f4"), out=zeros(176, "i4"), n=7
// fires: select-as-extremum
// needs: <<<!type_is_integer(chosen->type)>>> => false
// needs: <<<condition->operation < OPERATION_LESS>>> => false
// needs: <<<node_same(left, chosen)>>> => true
// needs: <<<node_same(right, otherwise)>>> => true
// needs: <<<node_same(right, chosen)>>> => true
// needs: <<<node_same(left, otherwise)>>> => true
kernel void nearly_extrema(const float *src, int *out, int n)
{
    int t = threadIdx.x, other = t ^ 21;
    float a = src[t], b = src[t / 4];
    out[t] = (t < n ? t : n) + 100 * (t <= n ? n : t) + 10000 * (t > n ? t : n) + 1000000 * (t >= n ? n : t);
    out[16 + t] = t != n ? t : n;
    out[32 + t] = t < n ? other : n;
    out[48 + t] = t < n ? t : other;
    out[64 + t] = t < n ? other : t;
    out[80 + t] = t < n ? n : other;
    out[96 + t] = as_int(a < b ? a : b);
    out[112 + t] = isnan(a) ? t : n;
}

// Loops whose test cannot be made again: one stores before it, one has two exits, and two have no comparison.
// launch: grid=1, block=16, out=zeros(256, "i4"), n=40
// needs: <<<loop->leaves.count != 1>>> => false
// needs: <<<loop->body.items[index]->opcode > OP_COMPONENT>>> => false
// needs: <<<test->opcode == OP_BINARY>>> => true
kernel void unrepeatable_tests(int *out, int n)
{
    int t = threadIdx.x, i = t;
    do
        out[i] += 1;
    while ((i += 16) < n);
    for (i = t; i < n + 30; i += 16) {
        out[64 + i] += 1;
        if (i == 20 || i == 40)
            break;
    }
    bool goes_on = t < n;
    for (i = t; goes_on; i += 16) {
        out[160 + i] += 1;
        goes_on = i < n;
    }
    for (;;) {
        i = out[t];
        break;
    }
    out[240 + t] = i;
}
