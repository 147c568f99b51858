/* The transfer function of each operation on facts.
 *
 * One idea gives most of the precision. If the base is a multiple of 256 and the strides add less than
 * 256, all threads lie in one *window* between two multiples of 256. They then agree on the quotient by 256
 * and on any comparison with a multiple of it. That shows the uniformity of `globalIdx.x / 256`, and the trip
 * count of `for (i = threadIdx.x; i < 1024; i += 256)`. A block size that is not a constant also serves as a
 * window, which is tracked symbolically.
 */
#include "passes/uniformity/fact.h"

#include "ir/fold.h"

#define LARGEST_STRIDE ((Wide)1 << 40)

static bool are_symbols(const Fact *left, const Fact *right, AffineSymbol one, AffineSymbol other)
{
    return left->symbol_axis == right->symbol_axis && ((left->symbol == one && right->symbol == other) ||
                                                       (left->symbol == other && right->symbol == one));
}

/* Sets a stride, or folds it into the base if it is too large to be useful. The caller must have set the
 * congruence already. */
static void set_stride(Fact *fact, unsigned axis, Wide stride)
{
    if (wide_max(stride, -stride) <= LARGEST_STRIDE) {
        fact->strides[axis] = (int64_t)stride;
        return;
    }
    fact_set_congruence(fact, wide_gcd(fact->modulus, stride), fact->residue);
    fact->base_axes |= 1U << axis;
    fact->block_multiples = 0;
}

/* An unknown result whose base varies as the operands' bases do. The caller fills in the strides. */
static Fact combine_bases(const Fact *left, const Fact *right)
{
    bool blames_left = left->base_axes || (fact_axes(left) && !right->base_axes);
    return fact_unknown(left->base_axes | right->base_axes, blames_left ? left->cause : right->cause);
}

Fact fact_add(const Fact *left, const Fact *right)
{
    Fact sum = combine_bases(left, right);
    fact_set_range(&sum, range_add(left->range, right->range));
    fact_set_congruence(&sum, wide_gcd(left->modulus, right->modulus), (Wide)left->residue + right->residue);
    sum.block_multiples = left->block_multiples & right->block_multiples;
    for (unsigned axis = 0; axis < 3; axis++)
        set_stride(&sum, axis, (Wide)left->strides[axis] + right->strides[axis]);
    if (are_symbols(left, right, SYMBOL_ORIGIN, SYMBOL_THREAD)) {
        sum.symbol = SYMBOL_GLOBAL;
        sum.symbol_axis = left->symbol_axis;
        sum.range.high = wide_min(sum.range.high, MAXIMUM_GLOBAL_SIZE - 1);
    }
    return sum;
}

static bool is_small_constant(const Fact *fact)
{
    return fact->modulus == 0 && !fact_axes(fact);
}

Fact fact_multiply(const Fact *left, const Fact *right)
{
    Fact scaled = is_small_constant(left) ? *right : *left, factor = is_small_constant(left) ? *left : *right;
    if (!is_small_constant(&factor)) {
        fact_fold_strides(&scaled, AXIS_ALL);
        fact_fold_strides(&factor, AXIS_ALL);
    }
    Fact product = combine_bases(&scaled, &factor);
    fact_set_range(&product, range_multiply(left->range, right->range));
    Wide cross = wide_gcd((Wide)scaled.modulus * factor.residue, (Wide)factor.modulus * scaled.residue);
    fact_set_congruence(&product, wide_gcd((Wide)scaled.modulus * factor.modulus, cross),
                        (Wide)scaled.residue * factor.residue);
    product.block_multiples = scaled.block_multiples | factor.block_multiples;
    for (unsigned axis = 0; axis < 3; axis++)
        set_stride(&product, axis, (Wide)scaled.strides[axis] * factor.residue);

    if (are_symbols(left, right, SYMBOL_BLOCK, SYMBOL_BLOCK_SIZE)) {
        product.symbol = SYMBOL_ORIGIN;
        product.symbol_axis = left->symbol_axis;
        product.range.high = wide_min(product.range.high, MAXIMUM_GLOBAL_SIZE - 1);
    } else if (are_symbols(left, right, SYMBOL_GRID_SIZE, SYMBOL_BLOCK_SIZE)) {
        product.above_thread = product.above_global = 1U << left->symbol_axis;
        product.range.high = wide_min(product.range.high, MAXIMUM_GLOBAL_SIZE);
    }
    return product;
}

static Fact scale(const Fact *fact, Wide factor)
{
    Fact constant = fact_constant(factor);
    return fact_multiply(fact, &constant);
}

static Fact subtract(const Fact *left, const Fact *right)
{
    Fact negated = scale(right, -1);
    return fact_add(left, &negated);
}

Wide fact_factor(Fact fact)
{
    fact_fold_strides(&fact, AXIS_ALL);
    return wide_gcd(fact.modulus, fact.residue);
}

/* ---- Division ---- */

/* Divides by a positive constant, rounding down. Strides that are multiples of it are divided too. The others
 * vanish if the threads stay within one window, and are folded into the base if not. */
static Fact floor_divide(Fact dividend, Wide divisor, ThreadExtents shape)
{
    unsigned rest = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        rest |= (unsigned)(dividend.strides[axis] % divisor != 0) << axis;
    Wide least_term;
    if (!fact_stays_in_window(&dividend, rest, divisor, shape, &least_term)) {
        fact_fold_strides(&dividend, rest);
        least_term = 0;
    }
    Fact quotient = fact_unknown(dividend.base_axes, dividend.cause);
    for (unsigned axis = 0; axis < 3; axis++)
        quotient.strides[axis] = rest >> axis & 1 ? 0 : (int64_t)(dividend.strides[axis] / divisor);
    if (fact_is_bounded(&dividend))
        fact_set_range(&quotient, (Range){wide_floor_divide(dividend.range.low, divisor),
                                          wide_floor_divide(dividend.range.high, divisor)});
    if (dividend.modulus % divisor == 0)
        fact_set_congruence(&quotient, dividend.modulus / divisor,
                            wide_floor_divide(dividend.residue + least_term, divisor));
    return fact_simplify(quotient, shape);
}

static Fact remainder_of(const Fact *dividend, const Fact *divisor, const Fact *quotient)
{
    Fact whole = fact_multiply(quotient, divisor);
    Fact remainder = subtract(dividend, &whole);
    fact_set_range(&remainder, range_meet(remainder.range, (Range){0, divisor->range.high - 1}));
    return remainder;
}

/* Whether the value is the thread index along one of `axes`, plus a multiple of the block size along it. */
static bool stays_in_block(const Fact *fact, unsigned axes)
{
    for (unsigned axis = 0; axis < 3; axis++)
        if (fact_stride_axes(fact) == 1U << axis && fact->strides[axis] == 1)
            return (fact->block_multiples & axes) >> axis & 1;
    return false;
}

/* The axes along which threads may lie between different multiples of `window`. */
static unsigned window_axes(const Fact *fact, Wide window, unsigned block_multiples, ThreadExtents shape)
{
    if (stays_in_block(fact, block_multiples))
        return fact->base_axes;
    if (window == 0)
        return fact_axes(fact);
    Fact quotient = floor_divide(*fact, window, shape);
    return fact_axes(&quotient);
}

/* The dividend is not negative, and the divisor is positive. */
static Fact divide_naturals(const Fact *dividend, Fact divisor, ThreadExtents shape)
{
    if (fact_is_constant(&divisor))
        return floor_divide(*dividend, divisor.range.low, shape);
    fact_fold_strides(&divisor, AXIS_ALL);
    Fact quotient = fact_unknown_from(dividend, &divisor);
    quotient.base_axes =
        window_axes(dividend, fact_factor(divisor), divisor.block_multiples, shape) | divisor.base_axes;
    fact_set_range(&quotient, range_divide(dividend->range, divisor.range));
    return fact_simplify(quotient, shape);
}

static Fact divide(Operation operation, const Fact *dividend, const Fact *divisor, ThreadExtents shape)
{
    if (divisor->range.low > 0 && dividend->range.low >= 0) {
        Fact quotient = divide_naturals(dividend, *divisor, shape);
        return operation == OPERATION_DIVIDE ? quotient : remainder_of(dividend, divisor, &quotient);
    }
    Fact result = fact_unknown_from(dividend, divisor);
    fact_set_range(&result, operation == OPERATION_DIVIDE
                                ? range_divide(range_join(dividend->range, range_of_value(0)), divisor->range)
                                : range_remainder(dividend->range, divisor->range));
    return result;
}

/* ---- Bits ---- */

static Fact shift(Operation operation, const Type *type, Fact value, const Fact *count, ThreadExtents shape)
{
    bool is_left = operation == OPERATION_SHIFT_LEFT;
    if (!is_left)
        value = fact_wrap(value, type, shape);
    if (fact_is_constant(count)) {
        Wide power = (Wide)1 << ((uint64_t)count->range.low & (8 * type->size - 1));
        return is_left ? scale(&value, power) : floor_divide(value, power, shape);
    }
    Fact result = fact_unknown_from(&value, count);
    if (is_left)
        fact_set_congruence(&result, wide_gcd(fact_factor(value), (Wide)1 << (8 * type->size)), 0);
    else
        fact_set_range(&result, range_join(value.range, range_of_value(0)));
    return result;
}

/* A mask reads only the low bits, so the value need not be wrapped first. */
static Fact apply_mask(const Fact *value, Wide mask, ThreadExtents shape)
{
    if (mask >= 0 && (mask & (mask + 1)) == 0) {
        Fact divisor = fact_constant(mask + 1), quotient = floor_divide(*value, mask + 1, shape);
        return remainder_of(value, &divisor, &quotient);
    }
    Wide lowest_bit = mask & -mask;
    Fact quotient = floor_divide(*value, lowest_bit, shape);
    if (fact_is_constant(&quotient))
        return fact_constant(quotient.range.low * lowest_bit & mask);
    if (mask == -lowest_bit)
        return scale(&quotient, lowest_bit);
    Fact result = fact_unknown(fact_axes(&quotient), value->cause);
    fact_set_congruence(&result, lowest_bit, 0);
    if (mask > 0)
        fact_set_range(&result, range_bit_and(value->range, range_of_value(mask)));
    return result;
}

static bool has_room_below(const Fact *upper, const Fact *lower)
{
    Wide factor = fact_factor(*upper);
    return lower->range.low >= 0 && lower->range.high < (factor & -factor);
}

static Fact combine_bits(Operation operation, const Type *type, Fact left, Fact right, ThreadExtents shape)
{
    if (operation == OPERATION_BIT_AND && (fact_is_constant(&left) || fact_is_constant(&right))) {
        bool mask_is_left = fact_is_constant(&left);
        Fact mask = fact_wrap(mask_is_left ? left : right, type_integer(type->size, true), shape);
        return apply_mask(mask_is_left ? &right : &left, mask.range.low, shape);
    }
    if (operation != OPERATION_BIT_AND && (has_room_below(&left, &right) || has_room_below(&right, &left)))
        return fact_add(&left, &right);
    left = fact_wrap(left, type, shape);
    right = fact_wrap(right, type, shape);
    Fact result = fact_unknown_from(&left, &right);
    /* The bounds of an XOR hold for an OR too. */
    fact_set_range(&result, operation == OPERATION_BIT_AND ? range_bit_and(left.range, right.range)
                                                           : range_bit_xor(left.range, right.range));
    return result;
}

/* ---- Comparisons ---- */

Fact fact_truth(unsigned axes, const Cause *cause)
{
    Fact truth = fact_between(0, 1);
    fact_mark_varying(&truth, axes, cause);
    return truth;
}

static Fact negate_truth(Fact truth)
{
    return fact_is_constant(&truth) ? fact_constant(!truth.range.low) : truth;
}

static Fact compare_less(const Fact *left, const Fact *right, ThreadExtents shape)
{
    unsigned axis = 1U << left->symbol_axis;
    if ((left->symbol == SYMBOL_THREAD && right->above_thread & axis) ||
        (left->symbol == SYMBOL_GLOBAL && right->above_global & axis))
        return fact_constant(true);
    Fact difference = fact_simplify(subtract(left, right), shape);
    Range less = range_less(difference.range, range_of_value(0));
    if (less.low == less.high)
        return fact_constant(less.low);
    return fact_truth(window_axes(&difference, difference.modulus, AXIS_ALL, shape), difference.cause);
}

static Fact compare_equal(const Type *type, const Fact *left, const Fact *right, ThreadExtents shape)
{
    Fact difference = fact_simplify(subtract(left, right), shape);
    if (type->kind != TYPE_POINTER) {
        const Type *bits = type_integer(type->size, true);
        Fact wrapped = fact_wrap(difference, bits, shape);
        fact_fold_strides(&wrapped, AXIS_ALL);
        if (fact_is_constant(&wrapped) || !range_contains(wrapped.range, 0) || wrapped.residue != 0)
            return fact_constant(wrapped.range.low == 0 && wrapped.range.high == 0);
    }
    return fact_truth(fact_axes(&difference), difference.cause);
}

/* An `int` bound may be known to be a multiple of the block size only as a `uint`, or the reverse, and
 * wrapping it would lose that. Where the two readings differ, the bound is negative or huge, so all threads
 * get the same result from comparing it with a small index that is not negative. To judge uniformity it is
 * therefore enough to consider the values that both readings share. */
static bool trim_bound(Fact *bound, Fact index, const Type *type, ThreadExtents shape)
{
    Wide half = (Wide)1 << (8 * type->size - 1);
    Range shared = {0, half - 1}, either = {-half, 2 * half - 1};
    index = fact_wrap(index, type, shape);
    if (fact_fits(bound, type) || fact_axes(bound) || !range_within(bound->range, either) ||
        !range_overlaps(bound->range, shared) || !range_within(index.range, shared))
        return false;
    fact_set_range(bound, range_meet(bound->range, shared));
    return true;
}

static Fact compare(Operation operation, const Type *type, Fact left, Fact right, ThreadExtents shape)
{
    if (type_is_floating(type)) {
        Fact mixed = fact_unknown_from(&left, &right);
        return fact_truth(mixed.base_axes, mixed.cause);
    }
    if (operation == OPERATION_NOT_EQUAL)
        return negate_truth(compare_equal(type, &left, &right, shape));
    if (operation == OPERATION_EQUAL || type->kind == TYPE_POINTER)
        return compare_equal(type, &left, &right, shape);
    bool is_trimmed = trim_bound(&left, right, type, shape) || trim_bound(&right, left, type, shape);
    left = fact_wrap(left, type, shape);
    right = fact_wrap(right, type, shape);
    bool is_mirrored = operation == OPERATION_GREATER || operation == OPERATION_LESS_EQUAL;
    Fact less = is_mirrored ? compare_less(&right, &left, shape) : compare_less(&left, &right, shape);
    if (is_trimmed)
        return fact_truth(less.base_axes, less.cause);
    return operation == OPERATION_LESS || operation == OPERATION_GREATER ? less : negate_truth(less);
}

/* ---- Whole operations ---- */

static Fact ring_operation(Operation operation, const Type *type, Fact left, Fact right, ThreadExtents shape)
{
    bool cannot_wrap =
        type_is_signed(type) && fact_try_wrap(&left, type, shape) && fact_try_wrap(&right, type, shape);
    Fact result = operation == OPERATION_ADD        ? fact_add(&left, &right)
                  : operation == OPERATION_SUBTRACT ? subtract(&left, &right)
                                                    : fact_multiply(&left, &right);
    if (cannot_wrap && range_overlaps(result.range, type_range(type)))
        fact_set_range(&result, range_meet(result.range, type_range(type)));
    return result;
}

static Fact integer_operation(Operation operation, const Type *type, Fact left, Fact right,
                              ThreadExtents shape)
{
    switch (operation) {
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        left = fact_wrap(left, type, shape);
        right = fact_wrap(right, type, shape);
        return divide(operation, &left, &right, shape);
    case OPERATION_BIT_AND:
    case OPERATION_BIT_OR:
    case OPERATION_BIT_XOR:
        return combine_bits(operation, type, left, right, shape);
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        return shift(operation, type, left, &right, shape);
    default:
        return ring_operation(operation, type, left, right, shape);
    }
}

Fact fact_binary(Operation operation, const Type *type, Fact left, Fact right, ThreadExtents shape)
{
    if (operation >= OPERATION_EQUAL)
        return compare(operation, type, left, right, shape);
    if (!type_is_integer(type))
        return fact_unknown_from(&left, &right);
    if (operation > OPERATION_MULTIPLY && fact_is_constant(&left) && fact_is_constant(&right)) {
        Scalar result;
        if (fold_binary(operation, type, scalar_normalize(type, (Scalar){.bits = (uint64_t)left.range.low}),
                        scalar_normalize(type, (Scalar){.bits = (uint64_t)right.range.low}),
                        &result) == FOLD_OK)
            return fact_constant(scalar_to_wide(type, result));
    }
    return fact_simplify(integer_operation(operation, type, left, right, shape), shape);
}

Fact fact_convert(Fact fact, const Type *from, const Type *to, ThreadExtents shape)
{
    if (to->kind == TYPE_BOOL && from->kind != TYPE_BOOL)
        return compare(OPERATION_NOT_EQUAL, from, fact, fact_constant(0), shape);
    if (type_is_integral(from) && type_is_integral(to))
        return to->size > from->size || from->kind == TYPE_BOOL ? fact_wrap(fact, from, shape) : fact;
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER)
        return fact;
    return fact_unknown_from(&fact, &fact);
}

Fact fact_extremum(bool is_maximum, const Type *type, Fact left, Fact right, ThreadExtents shape)
{
    if (!type_is_integer(type))
        return fact_unknown_from(&left, &right);
    left = fact_wrap(left, type, shape);
    right = fact_wrap(right, type, shape);
    if (left.range.high <= right.range.low || right.range.high <= left.range.low)
        return (left.range.high <= right.range.low) == is_maximum ? right : left;
    Fact less = compare_less(&left, &right, shape);
    Fact result = fact_join(&left, &right);
    fact_mark_varying(&result, less.base_axes, less.cause);
    result.range =
        is_maximum ? range_maximum(left.range, right.range) : range_minimum(left.range, right.range);
    return fact_simplify(result, shape);
}
