/* The lattice of facts: creating them, wrapping them into a type, and joining them. */
#include "passes/uniformity/fact.h"

#include <string.h>

/* A range that reaches this magnitude counts as unbounded. A sum or a nonzero multiple of such a range
 * reaches it too, so it stays unbounded. */
#define UNBOUNDED ((Wide)1 << 70)
#define LARGEST_MODULUS ((Wide)1 << 62)

bool type_is_integral(const Type *type)
{
    return type->kind == TYPE_BOOL || type_is_integer(type);
}

Range type_range(const Type *type)
{
    return range_of_integer(type->kind == TYPE_BOOL ? 1 : 8 * type->size, type_is_signed(type));
}

/* The number of values that the type has. Arithmetic in the type is modulo this number. */
static Wide type_period(const Type *type)
{
    return type_range(type).high - type_range(type).low + 1;
}

Wide scalar_to_wide(const Type *type, Scalar scalar)
{
    return type_is_signed(type) ? (Wide)scalar.integer : (Wide)scalar.bits;
}

Fact fact_unknown(unsigned axes, const Cause *cause)
{
    return (Fact){.range = {-UNBOUNDED, UNBOUNDED},
                  .modulus = 1,
                  .base_axes = (uint8_t)axes,
                  .cause = cause,
                  .targets = UINT64_MAX};
}

Fact fact_constant(Wide value)
{
    Fact fact = {.range = {value, value}, .block_multiples = value == 0 ? AXIS_ALL : 0};
    fact_set_congruence(&fact, 0, value);
    return fact;
}

Fact fact_between(Wide low, Wide high)
{
    Fact fact = fact_unknown(0, NULL);
    fact_set_range(&fact, (Range){low, high});
    return fact;
}

Fact fact_unknown_from(const Fact *left, const Fact *right)
{
    return fact_unknown(fact_axes(left) | fact_axes(right), fact_axes(left) ? left->cause : right->cause);
}

void fact_set_range(Fact *fact, Range range)
{
    bool is_bounded = range.low > -UNBOUNDED && range.high < UNBOUNDED;
    fact->range = is_bounded ? range : (Range){-UNBOUNDED, UNBOUNDED};
}

void fact_set_congruence(Fact *fact, Wide modulus, Wide residue)
{
    bool is_large = modulus == 0 ? wide_max(residue, -residue) > LARGEST_MODULUS : modulus > LARGEST_MODULUS;
    if (is_large)
        modulus = wide_gcd(modulus, LARGEST_MODULUS);
    if (modulus != 0)
        residue -= wide_floor_divide(residue, modulus) * modulus;
    fact->modulus = (int64_t)modulus;
    fact->residue = (int64_t)residue;
}

bool fact_is_bounded(const Fact *fact)
{
    return fact->range.high < UNBOUNDED;
}

bool fact_is_constant(const Fact *fact)
{
    return fact->range.low == fact->range.high;
}

bool fact_fits(const Fact *fact, const Type *type)
{
    return range_within(fact->range, type_range(type));
}

unsigned fact_stride_axes(const Fact *fact)
{
    return (fact->strides[0] ? AXIS_X : 0) | (fact->strides[1] ? AXIS_Y : 0) |
           (fact->strides[2] ? AXIS_Z : 0);
}

unsigned fact_axes(const Fact *fact)
{
    return fact->base_axes | fact_stride_axes(fact);
}

bool fact_equal(const Fact *left, const Fact *right)
{
    return left->range.low == right->range.low && left->range.high == right->range.high &&
           memcmp(left->strides, right->strides, sizeof left->strides) == 0 &&
           left->modulus == right->modulus && left->residue == right->residue &&
           left->target == right->target && left->targets == right->targets &&
           left->base_axes == right->base_axes && left->block_multiples == right->block_multiples &&
           left->above_thread == right->above_thread && left->above_global == right->above_global &&
           left->symbol == right->symbol && left->symbol_axis == right->symbol_axis;
}

/* The range of what the strides along `axes` add to the base. */
static Range stride_terms(const Fact *fact, unsigned axes, ThreadExtents shape)
{
    Range sum = {0, 0};
    for (unsigned axis = 0; axis < 3; axis++)
        if (axes >> axis & 1 && fact->strides[axis])
            sum = range_add(sum, range_multiply((Range){0, shape.extents[axis] - 1},
                                                range_of_value(fact->strides[axis])));
    return sum;
}

bool fact_stays_in_window(const Fact *fact, unsigned axes, Wide window, ThreadExtents shape, Wide *least_term)
{
    Range terms = stride_terms(fact, axes, shape);
    Wide known = wide_gcd(fact->modulus, window);
    *least_term = terms.low;
    return wide_floor_divide(fact->residue + terms.low, known) ==
           wide_floor_divide(fact->residue + terms.high, known);
}

void fact_fold_strides(Fact *fact, unsigned axes)
{
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!(axes >> axis & 1) || fact->strides[axis] == 0)
            continue;
        fact_set_congruence(fact, wide_gcd(fact->modulus, fact->strides[axis]), fact->residue);
        fact->base_axes |= 1U << axis;
        fact->block_multiples = 0;
        fact->strides[axis] = 0;
    }
}

void fact_mark_varying(Fact *fact, unsigned axes, const Cause *cause)
{
    if (axes && !fact->base_axes)
        fact->cause = cause;
    fact->base_axes |= axes;
}

Fact fact_simplify(Fact fact, ThreadExtents shape)
{
    if (fact.modulus == 0) {
        Range reached = range_add(range_of_value(fact.residue), stride_terms(&fact, AXIS_ALL, shape));
        if (range_overlaps(fact.range, reached))
            fact_set_range(&fact, range_meet(fact.range, reached));
    }
    bool is_constant = fact_is_constant(&fact);
    if (is_constant) {
        if (fact_stride_axes(&fact))
            fact.block_multiples = 0;
        fact_set_congruence(&fact, 0, fact.range.low);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        if (is_constant || shape.extents[axis] == 1) {
            fact.strides[axis] = 0;
            fact.base_axes &= ~(1U << axis);
        }
    }
    return fact;
}

static void forget_symbols(Fact *fact)
{
    fact->block_multiples = fact->above_thread = fact->above_global = 0;
    fact->symbol = fact->symbol_axis = 0;
}

Fact fact_wrap(Fact fact, const Type *type, ThreadExtents shape)
{
    if (fact_fits(&fact, type))
        return fact;
    forget_symbols(&fact);
    Wide minimum = type_range(type).low, period = type_period(type);
    Wide shift = wide_floor_divide(fact.range.low - minimum, period) * period;
    if (fact.range.high - shift < minimum + period) {
        fact_set_range(&fact, range_subtract(fact.range, range_of_value(shift)));
        fact_set_congruence(&fact, fact.modulus, fact.residue - shift);
        return fact;
    }
    /* Values wrap only at multiples of half the period. If all threads stay between two such multiples, they
     * all wrap by the same amount and the strides still hold. */
    Wide least_term;
    if (!fact_stays_in_window(&fact, AXIS_ALL, period / 2, shape, &least_term))
        fact_fold_strides(&fact, AXIS_ALL);
    fact_set_congruence(&fact, wide_gcd(fact.modulus, period), fact.residue);
    fact_set_range(&fact, type_range(type));
    return fact;
}

bool fact_try_wrap(Fact *fact, const Type *type, ThreadExtents shape)
{
    Fact wrapped = fact_wrap(*fact, type, shape);
    if (fact_stride_axes(&wrapped) != fact_stride_axes(fact))
        return false;
    *fact = wrapped;
    return true;
}

bool fact_wraps_outside(const Fact *fact, const Fact *knowledge, const Type *type)
{
    Wide period = type_period(type);
    return knowledge->range.high - period < fact->range.low &&
           knowledge->range.low + period > fact->range.high;
}

Fact fact_join(const Fact *left, const Fact *right)
{
    unsigned unequal = 0;
    for (unsigned axis = 0; axis < 3; axis++)
        unequal |= (unsigned)(left->strides[axis] != right->strides[axis]) << axis;
    Fact joined = *left, other = *right;
    fact_fold_strides(&joined, unequal);
    fact_fold_strides(&other, unequal);

    if (!fact_axes(&joined) || (other.base_axes && !joined.base_axes))
        joined.cause = other.cause;
    joined.base_axes |= other.base_axes;
    fact_set_range(&joined, range_join(joined.range, other.range));
    Wide modulus = wide_gcd(wide_gcd(joined.modulus, other.modulus), (Wide)joined.residue - other.residue);
    if (joined.target != other.target) {
        /* Equal offsets into different variables must not be mistaken for one constant. */
        joined.target = NULL;
        fact_set_range(&joined, RANGE_UNBOUNDED);
        modulus = modulus ? modulus : LARGEST_MODULUS;
    }
    fact_set_congruence(&joined, modulus, joined.residue);
    joined.targets |= other.targets;
    joined.block_multiples &= other.block_multiples;
    joined.above_thread &= other.above_thread;
    joined.above_global &= other.above_global;
    if (joined.symbol != other.symbol || joined.symbol_axis != other.symbol_axis)
        joined.symbol = joined.symbol_axis = 0;
    return joined;
}

Fact fact_widen(const Fact *before, const Fact *after, const Type *type)
{
    Fact wider = fact_join(before, after);
    bool falls = wider.range.low < before->range.low;
    bool rises = wider.range.high > before->range.high;
    if (!falls && !rises)
        return wider;
    if (type_is_integral(type) && fact_fits(&wider, type)) {
        Wide floor = wider.range.low >= 0 ? 0 : type_range(type).low;
        fact_set_range(&wider, (Range){falls ? floor : wider.range.low,
                                       rises ? type_range(type).high : wider.range.high});
    } else {
        fact_set_range(&wider, RANGE_UNBOUNDED);
    }
    return wider;
}

bool fact_meet(Fact *fact, const Fact *knowledge)
{
    fact->range = range_meet(fact->range, knowledge->range);
    fact->above_thread |= knowledge->above_thread;
    fact->above_global |= knowledge->above_global;
    /* The congruence in `knowledge` describes the whole value, so it applies to the base only if there are no
     * strides. */
    if (!fact_stride_axes(fact) && fact->modulus != 0) {
        fact->block_multiples |= knowledge->block_multiples;
        if (knowledge->modulus % fact->modulus == 0)
            fact_set_congruence(fact, knowledge->modulus, knowledge->residue);
        else if (knowledge->residue == 0 && fact->residue == 0)
            fact_set_congruence(
                fact, fact->modulus / wide_gcd(fact->modulus, knowledge->modulus) * knowledge->modulus, 0);
    }
    return !range_is_empty(fact->range);
}
