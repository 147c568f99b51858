// A form with a guard shows only in an address or in a branch, so these kernels index `src` or test the value.

// ---- Sums and products ----

// Each sum has one term that wraps, that is not aligned, or that has a guard.
// launch: grid=1, block=16, src=iota(64, "i4"), out=zeros(80, "i8"), n=3, big=2**32 - 1
// needs: sum.zeros = <<<lesser(left.zeros, right.zeros)>>> => left.zeros
// needs: lesser(<<<left.zeros>>>, right.zeros) => 64
// needs: <<<sum.is_exact &= right.is_exact>>> => nothing
// needs: <<<add_guard(emitter, &sum, right.guard)>>> => nothing
// needs: is_zero(emitter, left) && <<<!subtracts>>> => true
kernel void terms_of_a_sum(const int *src, long *out, int n, uint big)
{
    int t = threadIdx.x;
    out[t] = (t + n) & 15;
    out[16 + t] = t + (int)big;
    out[32 + t] = src[t + min(t, n)];
    out[48 + t] = n - t;
    out[64 + t] = (n + t) & 15;
}

// Each product has one factor that wraps, that is odd only by its bias, or that has a guard.
// launch: grid=1, block=16, src=iota(64, "i4"), out=zeros(80, "i8"), n=3, big=2**32 - 1
// needs: linear_first(emitter, &value), by), <<<zeros_of_first(&value)>>> => value.zeros
// needs: product.zeros += <<<zeros_of_first(&factor)>>> => factor.zeros
// needs: <<<product.is_exact &= factor.is_exact>>> => nothing
// needs: <<<add_guard(emitter, &product, factor.guard)>>> => nothing
// needs: <<<operation == OPERATION_MULTIPLY && value_has_steps(&right)>>> => false
// needs: !value_is_uniform(&right) && <<<!value_has_steps(&left)>>> => true
// needs: commutes && <<<!value_is_uniform(&right)>>> => true
kernel void factors(const int *src, long *out, int n, uint big)
{
    int t = threadIdx.x, odd = n * 16 + 1;
    out[t] = (odd * n + t) & 15;
    out[16 + t] = (n * odd + t) & 15;
    out[32 + t] = t * (int)big;
    out[48 + t] = src[t * (t < n ? 1 : 2)];
    out[64 + t] = t * (t + 1);
}

// Neither factor has steps and both have guards, so swapping them would never end.
// launch: grid=1, block=16, src=iota(64, "i4"), out=zeros(16, "i4"), n=16, m=5
// needs: <<<(value_is_uniform(&left) || value_has_steps(&right))>>> => true
// needs: <<<value->guard ? put_binary(emitter->code, LLVMAnd, value->guard, guard) : guard>>> => guard
// needs: if (<<<guard>>> && guard != value->guard => true
kernel void two_guards(const int *src, int *out, int n, int m)
{
    int t = threadIdx.x;
    out[t] = src[(t < m ? 1 : 2) * (t < n ? 3 : 4) + t];
}

// The operands of `-`, `/` and `<<` cannot change places, and a loaded operand has no form.
// launch: grid=1, block=16, src=random(16, "i4"), out=zeros(80, "i4"), n=100
// needs: if (<<<commutes>>> && => true
// needs: if (<<<!value_is_uniform(&right)>>> || => false
// needs: if (<<<!value_is_linear(&left)>>> || => false
// needs: <<<!value_is_linear(&right)>>> || => false
// needs: <<<!value_is_linear(&sides[index])>>> => false
kernel void operands_in_order(const int *src, int *out, int n)
{
    int t = threadIdx.x;
    out[t] = n - t;
    out[16 + t] = n << t;
    out[32 + t] = src[t] + n;
    out[48 + t] = n + src[t];
    out[64 + t] = src[t] < t;
}

// An unsigned sum, a left shift and the narrow lanes of a signed vector all wrap by right.
// launch: grid=1, block=16, out=zeros(64, "i8"), big=2**32 - 8, n=2**30, small=100, count=33
// needs: <<<result.is_exact &= node->never_wraps || type_is_signed(node->type)>>> => nothing
// needs: <<<product.is_exact &= node->never_wraps>>> => nothing
// needs: || <<<node->type->size < 4>>> => false
// needs: <<<8 * (int64_t)node->type->size - 1>>> => 63
kernel void wrapping_by_right(long *out, uint big, int n, char small, int count)
{
    int t = threadIdx.x;
    out[t] = big + threadIdx.x;
    out[16 + t] = (n + t) << 1;
    char2 pair = (char2)small;
    out[32 + t] = (pair + pair).x;
    out[48 + t] = t << count;
}

// ---- Wrapping ----

// Each value passes an end of its type in the middle of the gang.
// launch: grid=1, block=16, out=zeros(64, "i4"), high=2**32 - 6, low=5, middle=2**31 - 3
// fires: exact-by-guard
// needs: <<<add_guard(emitter, &value, put_compare_with(code, LLVMIntSLE, extreme(emitter, &value, true),
//     limits.high))>>> => nothing
// needs: if (<<<!rises>>>) => false
// needs: rises = <<<small_steps(emitter, &value, 0, steps)>>> => small_steps(emitter, &value, -SMALL, steps)
// needs: return <<<linear_exact(emitter, value)>>>; => value
// needs: GangValue all = {.guard = <<<difference.guard>>>} => NULL
// needs: none = <<<all>>>; => (GangValue){0}
kernel void wraps_within_the_gang(int *out, uint high, uint low, uint middle)
{
    uint t = threadIdx.x;
    if (high + t > 100)
        out[t] = 1;
    if (low - t < 100)
        out[16 + t] = 1;
    if ((int)(middle + t) > 0)
        out[32 + t] = 1;
    if (high + t >= 100)
        out[48 + t] = 1;
}

// A multiple of 16 has room for 0 to 15, but not for one more or any less; and it may have wrapped itself.
// launch: grid=1, block=16, out=zeros(64, "u8"), last=2**28 - 1, first=0, past=2**28 + 1
// fires: exact-by-alignment
// needs: rises && <<<reach >> lesser(value.zeros, 31) == 0>>> => true
// needs: if (<<<rises>>> && reach => true
// needs: && <<<value.bias >= 0>>> => true
// needs: reach = <<<value.bias>>>; => 0
// needs: <<<value.base = wrap(emitter, value.base, value.type, is_signed)>>> => nothing
// needs: <<<node->type->size > operand.type->size>>> => false
kernel void aligned_at_the_ends_of_uint(ulong *out, uint last, uint first, uint past)
{
    uint t = threadIdx.x;
    out[t] = last * 16 + t + 1;
    out[16 + t] = first * 16 + t - 1;
    out[32 + t] = past * 16 + t;
    out[48 + t] = first * 16 - t;
}

// A large bias moves into the base, which is then no longer aligned; so does any bias of a uniform value.
// launch: grid=1, block=16, out=zeros(48, "u8"), n=0x0e000000 - 1, big=2**32 - 1
// needs: set_first(&value, linear_first(emitter, &value), <<<zeros_of_first(&value)>>>) => value.zeros
// needs: value.type, is_signed), <<<zeros_of_first(&value)>>>) => value.zeros
// needs: <<<wrap(emitter, linear_first(emitter, &value), value.type, is_signed)>>> => linear_first(emitter, &value)
// needs: return <<<lesser(value->zeros, trailing_zeros(value->bias))>>> => value->zeros
kernel void bias_moves_into_the_base(ulong *out, uint n, uint big)
{
    uint t = threadIdx.x;
    out[t] = n * 16 + 0x20000008 + t;
    out[16 + t] = ((ulong)(n * 16 + 3) + t) & 15;
    out[32 + t] = big + big;
}

// Two steps of 2^63 are zero in a uint, and cancel if they are added up in 64 bits.
// launch: grid=1, block=16, src=iota(16, "u1"), out=zeros(16, "u1"), big=2**31, two=2
// needs: <<<set_step(emitter, &value, bit, wrap(emitter, value.steps[bit], value.type, true))>>> => nothing
kernel void steps_that_wrap_to_zero(const uchar *src, uchar *out, uint big, uint two)
{
    uint t = threadIdx.x;
    out[t] = src[((t & 1) + (t >> 1 & 1)) * big * big * two + 3];
}

// A conversion keeps a form exact only if it was exact and the value fits.
// launch: grid=1, block=16, src=iota(64, "i4"), out=zeros(48, "i8"), big=2**31 + 1, wide=2**32 + 5, n=2
// needs: value.is_exact = <<<(value.is_exact || operand.type->size == 8)>>> => true
// needs: operand.type->size == 8) && <<<node->never_wraps>>> => true
// needs: <<<node->type->size < 4>>> && !value_is_uniform(&value) => false
kernel void conversions_that_keep_the_bits(const int *src, long *out, uint big, long wide, int n)
{
    uint t = threadIdx.x;
    out[t] = src[(int)min(big + big + t, 40u) + n];
    out[16 + t] = (int)(wide + t);
    out[32 + t] = (uchar)(n * 1024 + (t % 2 + t / 2 % 2 + t / 4 % 2) * 100);
}

// An index of shared memory is small, but its parts need not be: they wrap, or a large step leads to it.
// launch: grid=1, block=16, out=zeros(96, "i4"), minus=2**32 - 3, half=2**31, above=2**31 - 4, n=456
// fires: widen-near
// needs: is_near ? reduce_parts(emitter, value, <<<true>>>) => type_is_signed(value.type)
// needs: if (<<<bias > -SMALL>>> => true
// needs: && <<<bias < SMALL>>> => true
// needs: <<<value.bias = bias>>> => nothing
// needs: <<<operand.type->size == 4>>> && => true
// needs: !value.is_exact && <<<small_steps(emitter, &value, -SMALL, (int64_t[MOST_GANG_BITS]){0})>>> => true
kernel void small_index_from_large_parts(int *out, uint minus, uint half, uint above, int n)
{
    shared int tile[256];
    uint t = threadIdx.x;
    for (int i = t; i < 256; i += 16)
        tile[i] = i;
    barrier();
    if (t >= 3)
        out[t] = tile[minus + t];
    out[16 + t] = tile[half + t + 0x80000000];
    out[32 + t] = (tile + 16)[(int)(above + t + 0x7fffffff)];
    out[48 + t] = tile[(uchar)n];
    if (t & 4)
        out[64 + t] = tile[half + (t >> 2 & 1) * half + t];
    out[80 + t] = tile[t + 0xffffffff + n / 8];
}

// A value that is no index of shared or private memory may lie past 2^31.
// launch: grid=1, block=16, out=zeros(16, "u8"), big=2**31
// spares: widen-near
// needs: bool is_near = <<<node->is_near>>> => true
kernel void large_value_is_widened(ulong *out, uint big)
{
    out[threadIdx.x] = big + threadIdx.x;
}

// ---- Division and bits ----

// Each dividend passes a multiple of the divisor within the gang, though something about it is aligned.
// launch: grid=1, block=16, src=iota(256, "i4"), out=zeros(96, "i4"), n=1, d=20, count=3
// fires: linear-quotient linear-remainder
// needs: if (<<<reach && (value.bias & (alignment - 1)) + reach >= alignment>>>) => false
// needs: <<<(value.bias & (alignment - 1))>>> + reach => 0
// needs: 1 << <<<lesser(value.zeros, shift)>>> => shift
// needs: 1 << lesser(value.zeros, <<<shift>>>) => 62
// needs: is_power && <<<zeros >= shift>>> => true
// needs: <<<set_first(&quotient, put_binary(code, LLVMAShr, linear_first(emitter, &left), count), 0)>>> => nothing
kernel void multiple_within_the_gang(const int *src, int *out, int n, int d, int count)
{
    int t = threadIdx.x;
    out[t] = src[(n * 16 + t + 1) / 16];
    out[16 + t] = src[(n * 8 + t) % 16];
    out[32 + t] = src[(n * 16 + t) % d];
    out[48 + t] = src[(n * 16 + t) % 24];
    out[64 + t] = src[(n * 16 + t) >> count];
    out[80 + t] = src[(n * 64 + t) >> (count + 2)];
}

// A quotient or a remainder is less aligned than its dividend, and the mask after it relies on what is left.
// launch: grid=1, block=16, out=zeros(80, "u4"), src=iota(16, "u4"), n=5, count=5
// needs: quotient, <<<is_power>>> && zeros > shift => true
// needs: is_power && <<<zeros > shift>>> => true
// needs: ? <<<zeros - shift>>> : 0 => zeros
// needs: else if (<<<is_power>>> && => true
// needs: is_power ? zeros : <<<lesser(zeros, shift)>>> => zeros
// needs: linear_first(emitter, &left), count), <<<0>>>) => quotient.zeros
kernel void alignment_after_division(uint *out, const uint *src, uint n, uint count)
{
    uint t = threadIdx.x, aligned = n * 64 + t / 8;
    out[t] = src[(aligned / 7 + t) % 16];
    out[16 + t] = src[((n + t / 8) / 4 + t) % 16];
    out[32 + t] = src[(aligned / 32 + t) % 16];
    out[48 + t] = src[(aligned % 7 + t % 4) % 8];
    out[64 + t] = src[((aligned >> count) + t) % 16];
}

// C rounds a negative quotient up, but a form's is rounded down; and a negative step borrows from lane 0's.
// launch: grid=1, block=16, src=iota(128, "i4"), out=zeros(32, "i4"), n=-2
// needs: <<<(type_is_signed(node->type) && node_operand(node, 0)->range.low < 0)>>> => false
// needs: <<<steps[bit] < least>>> => false
// needs: !value.base || <<<!small_steps(emitter, &value, 0, steps)>>>
//     => !small_steps(emitter, &value, -SMALL, steps)
kernel void negative_operands(const int *src, int *out, int n)
{
    int t = threadIdx.x;
    out[t] = src[64 + (n * 16 + t) / 16];
    out[16 + t] = src[(33 - t) / 16];
}

// The sum overflows in idle thread 0, whose dividend is then negative though the range says that none is.
// launch: grid=1, block=16, src=iota(128, "i4"), out=zeros(16, "i4"), n=-2**31
// needs: if (<<<!is_power>>> || => false
kernel void negative_only_in_an_idle_lane(const int *src, int *out, int n)
{
    int t = threadIdx.x;
    if (t >= 2)
        out[t] = src[((long)(t - 2 + n) + 0x80000000) % 100];
}

// The divisor is zero, has wrapped or is negative.
// launch: grid=1, block=16, src=iota(64, "u4"), out=zeros(64, "u4"), zero=0, big=2**31 + 10
// needs: <<<put_select(code, is_positive, divisor, wide(emitter, 1))>>> => divisor
// needs: <<<right = linear_exact(emitter, right)>>> => nothing
// needs: && <<<holds>>>)) => true
// needs: <<<add_guard(emitter, &left, is_positive)>>> => nothing
// needs: if (<<<!value_has_steps(&value)>>>) => false
kernel void odd_divisors(const uint *src, uint *out, uint zero, uint big)
{
    uint t = threadIdx.x;
    out[t] = src[t / zero * zero + t];
    out[16 + t] = src[(t + 30) / (big + big)];
    out[32 + t] = src[20 + ((int)t + 32) / -16];
    out[48 + t] = src[(t + 30) / (~zero + 21)];
}

// A hash overflows, and then it is shifted and divided.
// launch: grid=1, block=16, src=iota(256, "i4"), out=zeros(32, "i4"), seed=123456789
// overflows: programs in use do this, and expect the product to wrap
// needs: <<<value.is_exact &= node->never_wraps || node_is_leaf(node)>>> => nothing
// needs: <<<left = dividend(emitter, left, node_operand(node, 0))>>>; int64_t constant; if => nothing
kernel void overflowing_hash(const int *src, int *out, int seed)
{
    int t = threadIdx.x, hash = (seed * 1103515245 + t / 16) * 16 + t;
    out[t] = hash >> 24;
    out[16 + t] = src[128 + hash % 100];
}

// A step that is known only at run time cannot be split or masked, and a huge one of 64 bits has no quotient.
// launch: grid=1, block=16, out=zeros(96, "i8"), n=3, count=2
// needs: <<<!linear_step(emitter, value, bit, &steps[bit])>>> => (linear_step(emitter, value, bit, &steps[bit]), false)
// needs: if (<<<!small_steps(emitter, &left, 0, steps)>>>) => (memset(steps, 0, sizeof steps), false)
// needs: if (<<<!left.base>>>) => false
// needs: if (<<<!value.base>>> || => false
// needs: if (<<<quotient.base>>>) => true
// needs: if (<<<!sides[index].base>>>) => false
kernel void steps_that_are_not_constant(long *out, int n, int count)
{
    int t = threadIdx.x;
    out[t] = (t * n) & 7;
    out[16 + t] = (t * n) ^ 4;
    out[32 + t] = (long)t * n / 3;
    out[48 + t] = (long)t * n >> count;
    out[64 + t] = (long)t * n < 20;
}

// Only a constant that is one less than a power of two, in the bits of its type, takes a remainder.
// launch: grid=1, block=16, out=zeros(80, "i8"), n=3, big=2**28 + 1
// needs: return <<<integer > 0>>> => true
// needs: && <<<!(integer & (integer - 1))>>> => true
// needs: <<<!value_is_integer(emitter, &right, &mask)>>>
//     => !value_is_integer(emitter, &right, &mask) && (mask = right.bias, false)
// needs: || <<<!right.is_exact>>> => false
kernel void masks_of_low_bits(long *out, int n, uint big)
{
    int t = threadIdx.x;
    out[t] = (n + t) & -1;
    out[16 + t] = t & 21;
    out[32 + t] = t & n;
    uint ones = ((threadIdx.x * 16 & 15) + 0x80000000) * 4 - 1;
    out[48 + t] = (big * 16 + t) & ones;
    out[64 + t] = ((long)t + n) & 0x7fffffffffffffff;
}

// Each left operand has steps that share a bit or have two, or has one of their bits set in lane 0.
// launch: grid=1, block=16, src=iota(256, "i4"), out=zeros(64, "i4"), n=3
// fires: linear-bits
// needs: step & (<<<used>>> | => 0
// needs: used | <<<(step - 1)>>> => 0
// needs: if (<<<used >> lesser(left.zeros, 63)>>> || => false
// needs: || <<<(used & left.bias)>>> => false
kernel void carries_between_bits(const int *src, int *out, int n)
{
    int t = threadIdx.x;
    out[t] = (t % 2 + t / 8) ^ 2;
    out[16 + t] = (t % 2 * 3 + t / 8 * 4) ^ 1;
    out[32 + t] = src[(t + n) ^ 1];
    out[48 + t] = src[(t + 1) ^ 1];
}

// The right operand touches the steps, has wrapped, or spoils the alignment; and so does the left one.
// launch: grid=1, block=16, src=iota(256, "i4"), out=zeros(80, "i8"), n=3, big=2**31 + 1
// needs: if (<<<!is_constant && used >> lesser(operation == OPERATION_BIT_AND ? 0 : zeros_of_first(&right), 63)>>>)
//     => false
// needs: <<<operation == OPERATION_BIT_AND>>> ? 0 : => false
// needs: ? 0 : <<<zeros_of_first(&right)>>> => right.zeros
// needs: lesser(zeros_of_first(&left), <<<zeros_of_first(&right)>>>) => 64
// needs: lesser(<<<zeros_of_first(&left)>>>, zeros_of_first(&right)) => 64
// needs: <<<result.is_exact &= right.is_exact>>> => nothing
kernel void other_operand_of_a_bit_operation(const int *src, long *out, int n, uint big)
{
    int t = threadIdx.x;
    out[t] = src[t ^ (n * 16 + 1)];
    out[16 + t] = src[t & (n * 16)];
    out[32 + t] = src[(((t & 8) * 2 | n) + t) & 15];
    out[48 + t] = src[((((t & 8) * 2 + 3) | 32) + t) & 15];
    out[64 + t] = threadIdx.x | (big * 16);
}

// ---- Comparisons and choices ----

// Only thread 0 makes the product, but its form has steps of up to 2^63 for the other lanes.
// launch: grid=1, block=16, src=iota(32, "i4"), out=zeros(48, "i4"), a=2**30, b=2**30
// fires: linear-comparison
// needs: <<<bound_steps(emitter, &difference)>>> => nothing
kernel void overflow_in_lanes_that_do_not_use_it(const int *src, int *out, int a, int b)
{
    int t = threadIdx.x;
    if (t == 0 && t * a * b < 5)
        out[t] = 1;
    else
        out[16 + t] = 2;
    if (t == 0)
        out[32] = src[t * a * b < 5 ? t : t + 16];
}

// The difference of two 64-bit sides overflows, and a ulong past 2^63 is not negative.
// launch: grid=1, block=16, out=zeros(64, "i4"), n=2**31 - 1, huge=2**64 - 100, least=-2**31
// needs: if (<<<!is_moderate>>>) => false
// needs: <<<node->range.low > -MODERATE>>> => true
// needs: <<<node->range.high < MODERATE>>> => true
kernel void sides_of_64_bits(int *out, uint n, ulong huge, int least)
{
    long t = threadIdx.x, far = (long)(n & 0x7fffffff) * 0xf0000000;
    if (huge + t < 5)
        out[t] = 1;
    if (far + t < least * 0x20000000L)
        out[16 + t] = 1;
    if (-far + t > least * -0x20000000L)
        out[32 + t] = 1;
}

// Lane 0 is small, but a step of nearly 2^63 makes the odd lanes huge.
// launch: grid=1, block=16, out=zeros(16, "u8"), n=5
// needs: if (<<<!small_steps(emitter, &value, -SMALL, (int64_t[MOST_GANG_BITS]){0})>>>) => false
// needs: <<<steps[bit] > SMALL>>> => false
kernel void huge_steps_on_both_sides(ulong *out, ulong n)
{
    long t = threadIdx.x, high = (t & 1) * 0x7fffffffffffffff;
    if ((long)((ulong)high + n) > high)
        out[t] = 1;
}

// The arms differ in their steps, their alignment, their guards or their exactness, or one has no form.
// launch: grid=1, block=16, src=iota(256, "i4"), out=zeros(112, "i8"), no=0, n=3, big=2**32 - 1
// fires: linear-select
// needs: <<<left->steps[bit] != right->steps[bit]>>> => false
// needs: return <<<value_is_linear(left)>>> => true
// needs: && <<<value_is_linear(right)>>> => true
// needs: lesser(zeros_of_first(&chosen), <<<zeros_of_first(&otherwise)>>>) => 64
// needs: lesser(<<<zeros_of_first(&chosen)>>>, zeros_of_first(&otherwise)) => 64
// needs: <<<result.is_exact &= otherwise.is_exact>>> => nothing
// needs: <<<add_guard(emitter, &result, otherwise.guard)>>> => nothing
// needs: if (<<<!guard>>> || => false
kernel void arms_of_a_uniform_choice(const int *src, long *out, int no, int n, uint big)
{
    int t = threadIdx.x, loaded = src[t];
    out[t] = no ? t : 2 * t;
    out[16 + t] = (no ? loaded : n) + (no ? n : loaded);
    out[32 + t] = (no ? t : t + n) & 15;
    out[48 + t] = (n ? t + n : t) & 15;
    out[64 + t] = no ? n : (int)big;
    out[80 + t] = src[no ? t : min(t, n)];
}

// The lanes of one gang choose different arms, by an index or by data.
// launch: grid=1, block=16, src=iota(64, "i4"), out=zeros(80, "i4"), n=5
// fires: linear-select linear-clamp
// needs: <<<add_guard(emitter, &result, put_binary(code, LLVMOr, condition.all, condition.none))>>> => nothing
// needs: <<<(condition.all && condition.none)>>> => true
// needs: <<<add_guard(emitter, &result, guard)>>> => nothing
// needs: guard = <<<expects_chosen ? condition.all : condition.none>>> => condition.all
kernel void lanes_choose_differently(const int *src, int *out, int n)
{
    int t = threadIdx.x;
    out[t] = src[t < n ? t : t + 16];
    out[16 + t] = src[src[t] < n ? t : t + 16];
    out[32 + t] = src[clamp(t - 2, 0, n)];
    out[48 + t] = src[t < n + 20 ? 7 : t];
}
