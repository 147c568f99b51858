/* Interval arithmetic against brute force. A range that leaves out a possible value makes the prover accept a
 * wrong kernel, or the CPU back end drop a test that was needed. */
#include "tests/unit/unit.h"

#include "support/range.h"

#define BIT(index) ((Wide)1 << (index))

enum { SMALL = 6, MOST_SAMPLES = 2 * SMALL + 1 };

typedef enum {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    MINIMUM,
    MAXIMUM,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    LESS,
    EQUAL,
    RULE_COUNT
} RangeRule;

static const struct {
    const char *name;
    Range (*bound)(Range, Range);
    bool is_tight; /* Both ends of a bounded result are reached. */
} rules[] = {
    [ADD] = {"add", range_add, true},
    [SUBTRACT] = {"subtract", range_subtract, true},
    [MULTIPLY] = {"multiply", range_multiply, true},
    [DIVIDE] = {"divide", range_divide, true},
    [REMAINDER] = {"remainder", range_remainder, false},
    [MINIMUM] = {"minimum", range_minimum, true},
    [MAXIMUM] = {"maximum", range_maximum, true},
    [BIT_AND] = {"and", range_bit_and, false},
    [BIT_OR] = {"or", range_bit_or, false},
    [BIT_XOR] = {"xor", range_bit_xor, false},
    [SHIFT_LEFT] = {"shift left", range_shift_left, true},
    [SHIFT_RIGHT] = {"shift right", range_shift_right, true},
    [LESS] = {"less", range_less, true},
    [EQUAL] = {"equal", range_equal, false},
};

/* Returns false if the result is undefined or too large, in which case no bounds may be claimed. */
static bool compute(RangeRule rule, Wide left, Wide right, Wide *result)
{
    const bool can_divide = right != 0, can_shift = right >= 0 && right < 126;
    switch (rule) {
    case MULTIPLY:
        return !__builtin_mul_overflow(left, right, result);
    case SHIFT_LEFT:
        return can_shift && !__builtin_mul_overflow(left, BIT(right), result);
    case SHIFT_RIGHT:
        *result = can_shift ? left >> right : 0;
        return can_shift;
    case DIVIDE:
    case REMAINDER:
        *result = !can_divide ? 0 : rule == DIVIDE ? left / right : left % right;
        return can_divide;
    default:
        *result = (const Wide[RULE_COUNT]){[ADD] = left + right,
                                           [SUBTRACT] = left - right,
                                           [MINIMUM] = left < right ? left : right,
                                           [MAXIMUM] = left > right ? left : right,
                                           [BIT_AND] = left & right,
                                           [BIT_OR] = left | right,
                                           [BIT_XOR] = left ^ right,
                                           [LESS] = left < right,
                                           [EQUAL] = left == right}[rule];
        return true;
    }
}

/* Takes every value of a small range. Of a large one, takes those at its ends, in its middle and near 0. */
static size_t sample(Range range, Wide samples[MOST_SAMPLES])
{
    size_t count = 0;
    if (range.high - range.low < MOST_SAMPLES) {
        for (Wide value = range.low; value <= range.high; value++)
            samples[count++] = value;
        return count;
    }
    const Wide candidates[] = {
        range.low, range.low + 1, (range.low + range.high) / 2, range.high - 1, range.high, -1, 0, 1};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (range.low <= candidates[i] && candidates[i] <= range.high)
            samples[count++] = candidates[i];
    return count;
}

static bool are_same(Range left, Range right)
{
    return left.low == right.low && left.high == right.high;
}

static void check_rule(RangeRule rule, Range left, Range right)
{
    const Range claimed = rules[rule].bound(left, right);
    if (are_same(claimed, RANGE_UNBOUNDED))
        return;
    Wide lefts[MOST_SAMPLES], rights[MOST_SAMPLES];
    const size_t left_count = sample(left, lefts), right_count = sample(right, rights);
    bool is_sound = true, reaches_low = false, reaches_high = false;
    for (size_t i = 0; i < left_count; i++) {
        for (size_t j = 0; j < right_count; j++) {
            Wide value = 0;
            is_sound &=
                compute(rule, lefts[i], rights[j], &value) && claimed.low <= value && value <= claimed.high;
            reaches_low |= value == claimed.low;
            reaches_high |= value == claimed.high;
        }
    }
    if (!is_sound || (rules[rule].is_tight && !(reaches_low && reaches_high)))
        ck_abort_msg("%s of %.0Lf..%.0Lf and %.0Lf..%.0Lf is %s", rules[rule].name, (long double)left.low,
                     (long double)left.high, (long double)right.low, (long double)right.high,
                     is_sound ? "too wide" : "too narrow");
}

/* Tries every pair of ranges whose ends are among `ends`, which are in ascending order. */
static void check_rules(const Wide *ends, size_t count)
{
    for (RangeRule rule = 0; rule < RULE_COUNT; rule++)
        for (size_t left = 0; left < count * count; left++)
            for (size_t right = 0; right < count * count; right++)
                if (left / count <= left % count && right / count <= right % count)
                    check_rule(rule, (Range){ends[left / count], ends[left % count]},
                               (Range){ends[right / count], ends[right % count]});
}

START_TEST(every_operation_contains_its_results_on_small_ranges)
{
    Wide ends[MOST_SAMPLES];
    check_rules(ends, sample((Range){-SMALL, SMALL}, ends));
}
END_TEST

START_TEST(every_operation_contains_its_results_at_the_ends_of_32_bits)
{
    const Wide ends[] = {-BIT(31) - 1, -BIT(31),    -1,      0,           1,      31,
                         32,           BIT(31) - 1, BIT(31), BIT(32) - 1, BIT(32)};
    check_rules(ends, COUNT_OF(ends));
}
END_TEST

START_TEST(every_operation_contains_its_results_at_the_ends_of_64_bits_and_beyond)
{
    const Wide ends[] = {1 - BIT(126), -BIT(70),    -BIT(63), -1,          0,       1,           63,
                         64,           BIT(63) - 1, BIT(63),  BIT(64) - 1, BIT(70), BIT(126) - 1};
    check_rules(ends, COUNT_OF(ends));
}
END_TEST

/* An unbounded result is always sound, so the tests above would accept it anywhere. */
START_TEST(ordinary_operands_get_bounds)
{
    static const Range expected[] = {
        [ADD] = {7, 12},      [SUBTRACT] = {2, 7}, [MULTIPLY] = {10, 27},   [DIVIDE] = {1, 4},
        [REMAINDER] = {0, 2}, [MINIMUM] = {2, 3},  [MAXIMUM] = {5, 9},      [BIT_AND] = {0, 3},
        [BIT_OR] = {5, 15},   [BIT_XOR] = {0, 15}, [SHIFT_LEFT] = {20, 72}, [SHIFT_RIGHT] = {0, 2},
        [LESS] = {0, 0},      [EQUAL] = {0, 0}};
    for (RangeRule rule = 0; rule < RULE_COUNT; rule++)
        ck_assert_msg(are_same(rules[rule].bound((Range){5, 9}, (Range){2, 3}), expected[rule]), "%s",
                      rules[rule].name);
    const Range longs = range_of_integer(64, true);
    ck_assert(are_same(range_multiply(longs, longs), (Range){BIT(63) - BIT(126), BIT(126)}));
    ck_assert(are_same(range_bit_and(longs, (Range){3, 7}), (Range){0, 7}));
    ck_assert(are_same(range_not((Range){0, 0}), (Range){1, 1}));
    ck_assert(are_same(range_not((Range){1, 1}), (Range){0, 0}));
    ck_assert(are_same(range_not((Range){0, 1}), (Range){0, 1}));
}
END_TEST

/* One bit for each of the values from -3 to 3. */
static unsigned members(Range range)
{
    unsigned bits = 0;
    for (int value = -3; value <= 3; value++)
        bits |= (unsigned)range_contains(range, value) << (value + 3);
    return bits;
}

START_TEST(set_operations_agree_with_sets_of_bits)
{
    for (int ends = 0; ends < 7 * 7 * 7 * 7; ends++) {
        const Range left = {ends % 7 - 3, ends / 7 % 7 - 3}, right = {ends / 49 % 7 - 3, ends / 343 - 3};
        const unsigned one = members(left), other = members(right), either = one | other;
        ck_assert(range_is_empty(left) == !one);
        if (!one || !other)
            continue;
        ck_assert(range_size(left) == (uint64_t)__builtin_popcount(one));
        ck_assert(range_within(left, right) == !(one & ~other));
        ck_assert(range_overlaps(left, right) == ((one & other) != 0));
        ck_assert(members(range_meet(left, right)) == (one & other));
        ck_assert(are_same(range_join(left, right),
                           (Range){__builtin_ctz(either) - 3, 31 - __builtin_clz(either) - 3}));
    }
}
END_TEST

START_TEST(integer_types_have_their_limits)
{
    ck_assert(are_same(range_of_integer(1, false), (Range){0, 1}));
    ck_assert(are_same(range_of_integer(8, true), (Range){INT8_MIN, INT8_MAX}));
    ck_assert(are_same(range_of_integer(32, true), (Range){INT32_MIN, INT32_MAX}));
    ck_assert(are_same(range_of_integer(32, false), (Range){0, UINT32_MAX}));
    ck_assert(are_same(range_of_integer(64, true), (Range){INT64_MIN, INT64_MAX}));
    ck_assert(are_same(range_of_integer(64, false), (Range){0, UINT64_MAX}));
    ck_assert(range_size(range_of_value(INT64_MIN)) == 1);
    ck_assert(range_size(range_of_integer(32, true)) == UINT64_C(1) << 32);
    ck_assert(range_size(range_of_integer(64, true)) == UINT64_MAX);
}
END_TEST

START_TEST(floor_division_and_common_divisors_meet_their_definitions)
{
    for (int left = -12; left <= 12; left++) {
        for (int right = -12; right <= 12; right++) {
            int divisor = left || right ? 12 : 0;
            while (divisor && (left % divisor || right % divisor))
                divisor--;
            ck_assert(wide_gcd(left, right) == divisor);
            if (right > 0)
                ck_assert(
                    range_contains((Range){0, right - 1}, left - wide_floor_divide(left, right) * right));
        }
    }
}
END_TEST

UNIT_TESTS("range", every_operation_contains_its_results_on_small_ranges,
           every_operation_contains_its_results_at_the_ends_of_32_bits,
           every_operation_contains_its_results_at_the_ends_of_64_bits_and_beyond,
           ordinary_operands_get_bounds, set_operations_agree_with_sets_of_bits,
           integer_types_have_their_limits, floor_division_and_common_divisors_meet_their_definitions)
