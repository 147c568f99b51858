/* Interval arithmetic. Most of the operations are monotonic in each operand, so their extremes are found at
 * the ends of the operands' ranges. */
#include "support/range.h"

Wide wide_gcd(Wide left, Wide right)
{
    while (right != 0 && right != 1) {
        Wide remainder = left % right;
        left = right;
        right = remainder;
    }
    return right == 1 ? 1 : wide_max(left, -left);
}

Wide wide_floor_divide(Wide dividend, Wide divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

/* ---- Ranges as sets ---- */

Range range_of_value(Wide value)
{
    return (Range){value, value};
}

Range range_of_integer(unsigned bits, bool is_signed)
{
    const Wide high = ((Wide)1 << (bits - is_signed)) - 1;
    return (Range){is_signed ? -high - 1 : 0, high};
}

uint64_t range_size(Range range)
{
    return (uint64_t)wide_min(range.high - range.low + 1, UINT64_MAX);
}

bool range_is_empty(Range range)
{
    return range.low > range.high;
}

bool range_contains(Range range, Wide value)
{
    return range.low <= value && value <= range.high;
}

bool range_within(Range inner, Range outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

bool range_overlaps(Range left, Range right)
{
    return left.low <= right.high && right.low <= left.high;
}

Range range_join(Range left, Range right)
{
    return (Range){wide_min(left.low, right.low), wide_max(left.high, right.high)};
}

Range range_meet(Range left, Range right)
{
    return (Range){wide_max(left.low, right.low), wide_min(left.high, right.high)};
}

/* ---- Arithmetic ---- */

Range range_add(Range left, Range right)
{
    return (Range){left.low + right.low, left.high + right.high};
}

Range range_subtract(Range left, Range right)
{
    return (Range){left.low - right.high, left.high - right.low};
}

/* A negative factor swaps the ends. */
static Range scale(Range range, Wide factor)
{
    Wide first, last;
    if (__builtin_mul_overflow(range.low, factor, &first) ||
        __builtin_mul_overflow(range.high, factor, &last))
        return RANGE_UNBOUNDED;
    return (Range){wide_min(first, last), wide_max(first, last)};
}

Range range_multiply(Range left, Range right)
{
    return range_join(scale(left, right.low), scale(left, right.high));
}

Range range_divide(Range dividend, Range divisor)
{
    if (divisor.low <= 0)
        return RANGE_UNBOUNDED;
    return (Range){wide_min(dividend.low / divisor.low, dividend.low / divisor.high),
                   wide_max(dividend.high / divisor.low, dividend.high / divisor.high)};
}

Range range_remainder(Range dividend, Range divisor)
{
    if (divisor.low <= 0)
        return RANGE_UNBOUNDED;
    return (Range){dividend.low >= 0 ? 0 : 1 - divisor.high, divisor.high - 1};
}

Range range_minimum(Range left, Range right)
{
    return (Range){wide_min(left.low, right.low), wide_min(left.high, right.high)};
}

Range range_maximum(Range left, Range right)
{
    return (Range){wide_max(left.low, right.low), wide_max(left.high, right.high)};
}

/* ---- Bit operations ---- */

/* The result cannot exceed an operand that is not negative. */
Range range_bit_and(Range left, Range right)
{
    if (left.low < 0 && right.low < 0)
        return RANGE_UNBOUNDED;
    return (Range){0, wide_min(left.low >= 0 ? left.high : WIDE_MAX, right.low >= 0 ? right.high : WIDE_MAX)};
}

/* The result has no bit above the highest that an operand has. */
Range range_bit_xor(Range left, Range right)
{
    if (left.low < 0 || right.low < 0)
        return RANGE_UNBOUNDED;
    Wide ones = left.high | right.high;
    for (unsigned distance = 1; distance < 8 * sizeof ones; distance *= 2)
        ones |= ones >> distance;
    return (Range){0, ones};
}

/* The same holds here, and the result is at least as large as each operand. */
Range range_bit_or(Range left, Range right)
{
    Range result = range_bit_xor(left, right);
    if (result.low == 0)
        result.low = wide_max(left.low, right.low);
    return result;
}

static bool is_shift_count(Range count)
{
    return range_within(count, (Range){0, 63});
}

Range range_shift_left(Range value, Range count)
{
    if (!is_shift_count(count))
        return RANGE_UNBOUNDED;
    return range_multiply(value, (Range){(Wide)1 << count.low, (Wide)1 << count.high});
}

Range range_shift_right(Range value, Range count)
{
    if (!is_shift_count(count))
        return RANGE_UNBOUNDED;
    return (Range){wide_min(value.low >> count.low, value.low >> count.high),
                   wide_max(value.high >> count.low, value.high >> count.high)};
}

/* ---- Comparisons ---- */

Range range_less(Range left, Range right)
{
    return (Range){left.high < right.low, left.low < right.high};
}

Range range_equal(Range left, Range right)
{
    return (Range){0, range_overlaps(left, right)};
}

Range range_not(Range truth)
{
    return (Range){1 - truth.high, 1 - truth.low};
}
