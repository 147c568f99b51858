/* Interval arithmetic, shared by the uniformity analysis, the prover and the CPU back end.
 *
 * The operations are on mathematical integers, so nothing wraps here. The result of each contains the value
 * of that operation for every choice of operands from the given ranges. The caller then decides what a result
 * outside its machine type means. The interpreter does not use this file, since it is the reference.
 *
 * The bounds of an operand must be below 2^126 in magnitude. Where an operation finds no bounds it returns
 * RANGE_UNBOUNDED, which the caller must replace before it does more arithmetic.
 */
#ifndef KCC_SUPPORT_RANGE_H
#define KCC_SUPPORT_RANGE_H

#include <stdbool.h>
#include <stdint.h>

/* Holds any value of a 64-bit type, signed or not, with room to compute. */
__extension__ typedef __int128 Wide;

/* The integers from `low` to `high`, both included. */
typedef struct {
    Wide low, high;
} Range;

#define WIDE_MAX ((((Wide)1 << 126) - 1) * 2 + 1)
#define RANGE_UNBOUNDED ((Range){-WIDE_MAX, WIDE_MAX})

static inline Wide wide_min(Wide left, Wide right)
{
    return left < right ? left : right;
}
static inline Wide wide_max(Wide left, Wide right)
{
    return left > right ? left : right;
}
/* The greatest common divisor, which is never negative. That of 0 and 0 is 0. */
Wide wide_gcd(Wide left, Wide right);
/* Divides by a positive number, rounding down. */
Wide wide_floor_divide(Wide dividend, Wide divisor);

/* ---- Ranges as sets ---- */

Range range_of_value(Wide value);
/* The values of an integer type of 1 to 64 bits. */
Range range_of_integer(unsigned bits, bool is_signed);
/* The number of values, or UINT64_MAX if there are more. */
uint64_t range_size(Range range);
bool range_is_empty(Range range);
bool range_contains(Range range, Wide value);
bool range_within(Range inner, Range outer);
bool range_overlaps(Range left, Range right);
/* The smallest range that contains both. */
Range range_join(Range left, Range right);
/* The intersection. No other operation can return an empty range. */
Range range_meet(Range left, Range right);

/* ---- Arithmetic ---- */

Range range_add(Range left, Range right);
Range range_subtract(Range left, Range right);
Range range_multiply(Range left, Range right);
/* As in C, the quotient rounds towards zero. Both are unbounded unless the divisor is surely positive. */
Range range_divide(Range dividend, Range divisor);
Range range_remainder(Range dividend, Range divisor);
Range range_minimum(Range left, Range right);
Range range_maximum(Range left, Range right);

/* ---- Bit operations, in two's complement ---- */

/* Unbounded if both operands may be negative. */
Range range_bit_and(Range left, Range right);
/* Unbounded if either operand may be negative. */
Range range_bit_or(Range left, Range right);
Range range_bit_xor(Range left, Range right);
/* Unbounded unless the count is surely from 0 to 63. A right shift rounds down. */
Range range_shift_left(Range value, Range count);
Range range_shift_right(Range value, Range count);

/* ---- Comparisons, whose results lie between 0 for false and 1 for true ---- */

Range range_less(Range left, Range right);
/* Never surely true, not even for two equal constants: the callers fold those. */
Range range_equal(Range left, Range right);
Range range_not(Range truth);

#endif
