// Every comparison at the very end of a range, where one step further would decide it.
// launch: grid=1, block=16, out=zeros(16, "i4")
// needs: in support/range.c: {<<<left.high < right.low>>>, => left.high <= right.low
// needs: in support/range.c: <<<left.low < right.high>>> => left.low + 1 < right.high
// needs: in support/range.c: <<<left.low <= right.high>>> => left.low < right.high
// needs: in support/range.c: <<<right.low <= left.high>>> => right.low < left.high
// needs: in support/range.c: <<<1 - truth.low>>> => 0
kernel void ends_of_a_range(int *out)
{
    int t = threadIdx.x & 15;
    out[t] = (t < 15) | (t <= 14) << 1 | (t > 0) << 2 | (t >= 1) << 3 | (t == 15) << 4 | (t != 0) << 5 |
             (t < 16) << 6 | (t <= 15) << 7 | (t > 15) << 8 | (t >= 0) << 9 | (t == 16) << 10 | !(t < 3) << 11;
}

// Results that leave their type, at either end, and 64-bit ones whose bounds need more than 64 bits.
// launch: grid=1, block=16, src=random(16, "i8", -2**62, 2**62), out=zeros(128, "i8")
// needs: <<<type->kind == TYPE_ULONG>>> => false
// needs: in support/range.c: <<<inner.low >= outer.low>>> => true
// needs: in support/range.c: <<<inner.high <= outer.high>>> => true
// needs: <<<range_fits(exact, node->type)>>> => true
// needs: if (<<<node->never_wraps>>>) => true
kernel void leaving_the_type(const long *src, long *out)
{
    uint t = threadIdx.x & 15;
    out[t] = t - 1 < 15;
    out[16 + t] = t + 0xfffffff8 < 8;
    out[32 + t] = (ulong)t - 1 < 15;
    out[48 + t] = (char)(t * 16) < 0;
    out[64 + t] = (ulong)t * 0x4000000000000000 > 5;
    out[80 + t] = (long)t - 15 << 62 < -5;
    out[96 + t] = src[t] - 1 < 0;
    out[112 + t] = src[t] + 1 < 0;
}

// Each corner of a product is its least or greatest value for some signs of the factors.
// launch: grid=1, block=16, out=zeros(16, "i4")
// needs: in support/range.c: <<<scale(left, right.low)>>> => scale(left, right.high)
// needs: in support/range.c: <<<scale(left, right.high)>>> => scale(left, right.low)
// needs: in support/range.c: <<<wide_min(first, last)>>> => first
// needs: in support/range.c: <<<wide_max(first, last)>>> => last
// needs: in support/range.c: <<<left.low - right.high>>> => left.low - right.low
// needs: in support/range.c: <<<left.high - right.low>>> => left.high - right.high
kernel void corners(int *out)
{
    int t = threadIdx.x & 15, a = t & 3, b = t >> 2;
    out[t] = (a * b == 9) | (-a * b == -9) << 1 | (a * -b == -9) << 2 | (-a * -b == 9) << 3 | (a - b == 3) << 4 |
             (a - b == -3) << 5;
}

// Masks, remainders, quotients and bit sums of values that may be negative or zero.
// launch: grid=1, block=16, out=zeros(176, "i4")
// needs: in support/range.c: right.low < 0) return <<<RANGE_UNBOUNDED>>>; return (Range){0, wide_min => (Range){0, INT64_MAX}
// needs: in support/range.c: <<<left.low >= 0>>> ? => true
// needs: in support/range.c: <<<right.low >= 0>>> ? => true
// needs: in support/range.c: range_remainder(Range dividend, Range divisor) { if (<<<divisor.low <= 0>>>) => false
// needs: in support/range.c: <<<dividend.low >= 0>>> => true
// needs: <<<type_is_signed(type)>>> ? => false
// needs: in support/range.c: range_divide(Range dividend, Range divisor) { if (<<<divisor.low <= 0>>>) => false
// needs: in support/range.c: <<<dividend.low / divisor.high>>> => dividend.low / divisor.low
// needs: in support/range.c: <<<dividend.high / divisor.low>>> => dividend.high / divisor.high
// needs: <<<left.low >= 0>>> && => true
// needs: && <<<right.low >= 0>>> => true
// needs: <<<range_add(left, right).high>>> => wide_max(left.high, right.high)
kernel void signs_of_operands(int *out)
{
    int t = threadIdx.x & 15, mixed = t - 8, negative = -1 - t;
    out[t] = ((long)mixed & negative) < 0;
    out[16 + t] = (negative & t + 16) > 7;
    out[32 + t] = (t + 16 & negative) > 7;
    out[48 + t] = 100 % negative > 1;
    out[64 + t] = mixed % 5 < 0;
    out[80 + t] = (mixed | 1) < 0;
    out[96 + t] = (t ^ mixed) < 0;
    out[112 + t] = (t - 100) / (t + 1) < -50;
    out[128 + t] = t ? 100 / t : 0;
    out[144 + t] = ((t & 8) | (t & 4)) > 8;
    out[160 + t] = 100 / (t + 1) == 50;
}

// Shift counts that wrap, from above and from below, and a negative value shifted right.
// launch: grid=1, block=16, out=zeros(80, "i8")
// needs: <<<is_shift_in_range ? range_shift_right(left, right).high : left.high>>> =>
//     right.high < 31 ? left.high >> (right.low & 63) : left.high
// needs: <<<right.high < (int64_t)(8 * type->size) - 1>>> => true
// needs: <<<is_shift_in_range ? range_shift_left(left, right) : RANGE_UNBOUNDED>>> =>
//     range_multiply(left, (Range){(Wide)1 << right.low, (Wide)1 << right.high})
// needs: {0, <<<is_shift_in_range>>> ? => true
// needs: <<<left.low < 0>>> => false
kernel void wrapping_shift_counts(long *out)
{
    int t = threadIdx.x & 15;
    out[t] = 1000 >> (t + 24) > 0;
    out[16 + t] = 1000 >> (t - 1) > 0;
    out[32 + t] = (t - 8) >> 1 < 0;
    out[48 + t] = (long)(t & 1) - 1 << (t + 60) == -2;
    out[64 + t] = 1L << (t & 1 ? t : 128) > 2;
}

// A ulong past INT64_MAX looks negative in a range, and must not be ordered, divided or converted as if it were.
// launch: grid=1, block=16, src=random(16, "i8", -2**62, 2**62), out=zeros(112, "i8")
// needs: <<<!range_fits(left, type)>>> => false
// needs: <<<!range_fits(right, type)>>> => false
// needs: <<<range_fits(left, node->type)>>> => true
// needs: <<<range_fits(right, node->type)>>> => true
// needs: <<<range_fits(operands[0]->range, operands[0]->type)>>> => true
kernel void large_ulongs(const long *src, long *out)
{
    ulong t = threadIdx.x, large = src[t], most = 0x7fffffffffffffff;
    out[t] = large <= most;
    out[16 + t] = most >= large;
    out[32 + t] = (long)max(large, t) < 0;
    out[48 + t] = (long)max(t, large) < 0;
    out[64 + t] = (double)(long)large < 0;
    out[80 + t] = large % 10 + (large & 12) + (large >> 62);
}

// Conversions through floating types lose digits; a choice has the values of both arms; few builtins are extrema.
// launch: grid=1, block=16, src=iota(16, "f4") / 4, out=zeros(96, "i8")
// needs: if (<<<type_is_floating(node->type)>>>) => false
// needs: <<<!type_is_floating(operands[0]->type)>>> => true
// needs: in support/range.c: <<<wide_min(left.low, right.low)>>>, wide_max => left.low
// needs: in support/range.c: wide_min(left.low, right.low), <<<wide_max(left.high, right.high)>>> => left.high
// needs: <<<node->builtin == BUILTIN_MIN || node->builtin == BUILTIN_MAX>>> => true
// needs: <<<node->builtin == BUILTIN_MIN>>> ? => true
kernel void other_kinds(const float *src, long *out)
{
    int t = threadIdx.x & 15;
    out[t] = (long)(float)(t + 16777216);
    out[16 + t] = (double)(long)src[t] * 4;
    out[32 + t] = (t & 1 ? 5 : t) == 2;
    out[48 + t] = (t & 1 ? 5 : t) == 8;
    out[64 + t] = clz(t) > 28;
    out[80 + t] = max(t, 7) > 9;
}
