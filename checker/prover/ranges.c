/* What each kind of term computes, on numbers and on ranges. The interval arithmetic is that of
 * support/range.h. A result that may wrap gets the full range of its width. */
#include "checker/prover/term.h"

static uint64_t mask_of_width(unsigned width)
{
    return UINT64_MAX >> (64 - width);
}

Range range_of_width(unsigned width)
{
    return range_of_integer(width, width > 1);
}

int64_t bits_normalize(uint64_t bits, unsigned width)
{
    return width == 1 ? (int64_t)(bits & 1) : (int64_t)(bits << (64 - width)) >> (64 - width);
}

static uint64_t divide_signed(int64_t left, int64_t right)
{
    if (right == 0)
        return left < 0 ? 1 : UINT64_MAX;
    return right == -1 ? -(uint64_t)left : (uint64_t)(left / right);
}

static inline uint64_t compute_bits(const Term *term, int64_t first, int64_t second, int64_t third)
{
    unsigned width = term->operands[0]->width;
    uint64_t left = (uint64_t)first & mask_of_width(width), right = (uint64_t)second & mask_of_width(width);
    switch (term->kind) {
    case TERM_ZERO_EXTEND:
        return left;
    case TERM_ADD:
        return left + right;
    case TERM_SUBTRACT:
        return left - right;
    case TERM_MULTIPLY:
        return left * right;
    case TERM_DIVIDE:
        return right ? left / right : UINT64_MAX;
    case TERM_DIVIDE_SIGNED:
        return divide_signed(first, second);
    case TERM_REMAINDER:
        return right ? left % right : left;
    case TERM_REMAINDER_SIGNED:
        return left - divide_signed(first, second) * right;
    case TERM_AND:
        return left & right;
    case TERM_OR:
        return left | right;
    case TERM_XOR:
        return left ^ right;
    case TERM_SHIFT_LEFT:
        return right < width ? left << right : 0;
    case TERM_SHIFT_RIGHT:
        return right < width ? left >> right : 0;
    case TERM_SHIFT_RIGHT_SIGNED:
        return (uint64_t)(first >> (right < width ? right : width - 1));
    case TERM_EQUAL:
        return left == right;
    case TERM_LESS:
        return left < right;
    case TERM_LESS_SIGNED:
        return first < second;
    case TERM_SELECT:
        return (uint64_t)(first ? second : third);
    default:
        return (uint64_t)first;
    }
}

int64_t term_compute(const Term *term, int64_t first, int64_t second, int64_t third)
{
    return bits_normalize(compute_bits(term, first, second, third), term->width);
}

void term_compute_column(const Term *term, int64_t *restrict results, const int64_t *first,
                         const int64_t *second, const int64_t *third, size_t count)
{
    for (size_t i = 0; i < count; i++)
        results[i] = bits_normalize(compute_bits(term, first[i], second[i], third[i]), term->width);
}

/* ---- Ranges ---- */

static Range fitted(Range exact, unsigned width)
{
    Range full = range_of_width(width);
    return range_within(exact, full) ? exact : full;
}

/* The same bits read as an unsigned number. */
static Range as_unsigned(Range range, unsigned width)
{
    return range.low >= 0 ? range : range_of_integer(width, false);
}

static Range remainder_range(Range dividend, Range divisor, bool is_signed, unsigned width)
{
    Range range = range_remainder(is_signed ? dividend : as_unsigned(dividend, width), divisor);
    /* This holds for any divisor, since in SMT-LIB the remainder by 0 is the dividend. */
    return dividend.low >= 0 ? range_meet(range, (Range){0, dividend.high}) : range;
}

/* A count above 63 gives the result that 63 does or, for a logical shift, 0. Both lie in this range. */
static Range right_shift_range(Range value, Range count)
{
    return range_shift_right(value, range_minimum(count, range_of_value(63)));
}

static Range unsigned_less_range(Range left, Range right)
{
    if (left.low >= 0 && right.low >= 0)
        return range_less(left, right);
    /* Read as unsigned, the negative numbers are the largest. */
    bool is_below = left.low >= 0 && right.high < 0, is_above = left.high < 0 && right.low >= 0;
    return (Range){is_below, !is_above && (right.low != 0 || right.high != 0)};
}

/* A selection that computes a minimum or a maximum has a narrower range than its two arms together. */
static Range selection_range(const Term *term)
{
    const Term *test = term->operands[0], *chosen = term->operands[1], *otherwise = term->operands[2];
    Range either = range_join(chosen->range, otherwise->range);
    if (test->kind != TERM_LESS && test->kind != TERM_LESS_SIGNED)
        return either;
    bool is_minimum = test->operands[0] == chosen && test->operands[1] == otherwise;
    bool is_maximum = test->operands[1] == chosen && test->operands[0] == otherwise;
    if (test->kind == TERM_LESS && either.low < 0) {
        if (is_minimum && (chosen->range.low >= 0 || otherwise->range.low >= 0))
            return (Range){0, chosen->range.low >= 0 ? chosen->range.high : otherwise->range.high};
        return either;
    }
    return is_minimum   ? range_minimum(chosen->range, otherwise->range)
           : is_maximum ? range_maximum(chosen->range, otherwise->range)
                        : either;
}

/* The range of the result before it wraps to the term's width. */
static Range exact_range(const Term *term)
{
    unsigned width = term->width;
    Range left = term->operands[0]->range, right = term->operands[1] ? term->operands[1]->range : left;
    switch (term->kind) {
    case TERM_APPLY:
        return term->function->range;
    case TERM_ZERO_EXTEND:
        return as_unsigned(left, term->operands[0]->width);
    case TERM_SIGN_EXTEND:
    case TERM_TRUNCATE:
        return left;
    case TERM_ADD:
        return range_add(left, right);
    case TERM_SUBTRACT:
        return range_subtract(left, right);
    case TERM_MULTIPLY:
        return range_multiply(left, right);
    case TERM_DIVIDE:
        return range_divide(as_unsigned(left, width), right);
    case TERM_DIVIDE_SIGNED:
        return range_divide(left, right);
    case TERM_REMAINDER:
    case TERM_REMAINDER_SIGNED:
        return remainder_range(left, right, term->kind == TERM_REMAINDER_SIGNED, width);
    case TERM_AND:
        return range_bit_and(left, right);
    case TERM_OR:
        return range_bit_or(left, right);
    case TERM_XOR:
        return range_bit_xor(left, right);
    case TERM_SHIFT_LEFT:
        return right.high < width - 1 ? range_shift_left(left, right) : RANGE_UNBOUNDED;
    case TERM_SHIFT_RIGHT:
        return right_shift_range(as_unsigned(left, width), right);
    case TERM_SHIFT_RIGHT_SIGNED:
        return right_shift_range(left, right);
    case TERM_EQUAL:
        return range_equal(left, right);
    case TERM_LESS:
        return unsigned_less_range(left, right);
    case TERM_LESS_SIGNED:
        return range_less(left, right);
    case TERM_SELECT:
        return selection_range(term);
    default:
        return RANGE_UNBOUNDED;
    }
}

static Wide low_zeros(const Term *term)
{
    Term *const *operands = term->operands;
    switch (term->kind) {
    case TERM_ZERO_EXTEND:
    case TERM_SIGN_EXTEND:
    case TERM_TRUNCATE:
    case TERM_SHIFT_LEFT:
        return operands[0]->zeros;
    case TERM_ADD:
    case TERM_SUBTRACT:
    case TERM_OR:
    case TERM_XOR:
        return wide_min(operands[0]->zeros, operands[1]->zeros);
    case TERM_AND:
        return wide_max(operands[0]->zeros, operands[1]->zeros);
    case TERM_MULTIPLY:
        return operands[0]->zeros + operands[1]->zeros;
    case TERM_SELECT:
        return wide_min(operands[1]->zeros, operands[2]->zeros);
    default:
        return 0;
    }
}

void term_bound(Term *term)
{
    term->range = fitted(exact_range(term), term->width);
    term->zeros = (uint8_t)wide_min(low_zeros(term), term->width);
}
