/* Integer arithmetic on linear forms, which is what finds whole-vector accesses behind index arithmetic.
 *
 * Sums and uniform multiples of linear forms are linear. Other operations keep the form only if the gang does
 * not straddle some edge: the end of a type's range, a multiple of a divisor, the bound of a clamp. Where
 * ranges and alignment cannot show that, a scalar test becomes the result's guard. Most gangs pass it.
 *
 * A form agrees with its value in the bits of its type. An exact one agrees in all 64, but only in the lanes
 * that use the value: in the others a signed result may have overflowed. A sum or a product of exact forms is
 * exact if it is signed or the ranges show that it cannot wrap; a left shift only in the second case. A
 * result inherits the guards of its operands. Types of fewer than 32 bits have no steps.
 *
 * Precondition of exact-by-alignment: the bias and the steps are small constants, none is negative, and their
 * sum fits in the low bits of the base that are known to be zero.
 *
 * Precondition of exact-by-guard: with each part cut to 32 bits, the least and the greatest lane are in the
 * type's range. The guard tests that.
 *
 * Precondition of widen-near: the operand has 32 bits and small constant steps, and matters only while it is
 * small. Its base, read as an int, is then small too.
 *
 * Precondition of linear-quotient: the divisor is uniform and positive, the steps are small constants and not
 * negative, and the remainders of lane 0 and of the steps add up to less than the divisor. The dividend is
 * exact and less than about 2^61 in size. For `/`, no lane that uses it is negative, and neither is lane 0
 * unless the divisor is a constant power of two.
 *
 * Precondition of linear-remainder: for `%`, the same as for `/`. For `&`, the mask is an exact constant that
 * is one less than a power of two, and only the conditions on steps and remainders apply.
 *
 * Precondition of linear-bits: the other operand is uniform, and each step is a different single bit that is
 * clear in lane 0. An operand that is not constant leaves those bits as they are.
 *
 * Precondition of linear-comparison: both sides are exact and less than about 2^61 in size, and no step of
 * their difference passes 2^56, so that its least and greatest lanes can be computed without overflow.
 *
 * Precondition of linear-select: both arms have the same steps, and all lanes choose the same arm.
 *
 * Precondition of linear-clamp: all lanes choose the arm whose form is kept. The guard tests that.
 */
#include "codegen/cpu/vector/emitter.h"

#include "ir/query.h"

/* A sum of a few numbers below SMALL fits in 32 bits, and below the other two, in 64. */
#define SMALL ((int64_t)1 << 24)
#define LARGE ((int64_t)1 << 56)
#define MODERATE ((int64_t)1 << 61)

static const GangValue NO_FORM;

static unsigned lesser(unsigned left, unsigned right)
{
    return left < right ? left : right;
}

static unsigned trailing_zeros(int64_t integer)
{
    return integer ? (unsigned)__builtin_ctzll((uint64_t)integer) : 64;
}

static unsigned zeros_of_first(const GangValue *value)
{
    return lesser(value->zeros, trailing_zeros(value->bias));
}

static bool is_zero(const Emitter *emitter, LLVMValueRef term)
{
    int64_t integer;
    return !term || (code_is_integer(emitter->code, term, &integer) && !integer);
}

static LLVMValueRef wide(const Emitter *emitter, int64_t integer)
{
    return code_integer(emitter->code, emitter->code->i64, integer);
}

static void set_step(const Emitter *emitter, GangValue *value, unsigned bit, LLVMValueRef step)
{
    value->steps[bit] = is_zero(emitter, step) ? NULL : step;
}

static void add_guard(Emitter *emitter, GangValue *value, LLVMValueRef guard)
{
    int64_t holds;
    if (guard && guard != value->guard && !(code_is_integer(emitter->code, guard, &holds) && holds))
        value->guard = value->guard ? put_binary(emitter->code, LLVMAnd, value->guard, guard) : guard;
}

/* Returns the linear form without its vector, as the starting point for a result. */
static GangValue form_of(GangValue value)
{
    value.vector = NULL;
    value.is_undefined = false;
    return value;
}

static void set_first(GangValue *value, LLVMValueRef first, unsigned zeros)
{
    value->base = first;
    value->bias = 0;
    value->zeros = zeros;
}

LLVMValueRef linear_first(Emitter *emitter, const GangValue *value)
{
    return put_with(emitter->code, LLVMAdd, value->base, value->bias);
}

bool linear_step(const Emitter *emitter, const GangValue *value, unsigned bit, int64_t *step)
{
    *step = 0;
    return !value->steps[bit] || code_is_integer(emitter->code, value->steps[bit], step);
}

/* Whether the steps are small constants, and none is below `least`. */
static bool small_steps(const Emitter *emitter, const GangValue *value, int64_t least, int64_t *steps)
{
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++)
        if (!linear_step(emitter, value, bit, &steps[bit]) || steps[bit] < least || steps[bit] > SMALL)
            return false;
    return true;
}

/* The least or the greatest lane. */
static LLVMValueRef extreme(Emitter *emitter, const GangValue *value, bool is_greatest)
{
    Code *code = emitter->code;
    LLVMValueRef reach = wide(emitter, value->bias);
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++) {
        LLVMValueRef step = value->steps[bit];
        if (step)
            reach = put_binary(
                code, LLVMAdd, reach,
                put_select(code, put_compare_with(code, is_greatest ? LLVMIntSGT : LLVMIntSLT, step, 0), step,
                           wide(emitter, 0)));
    }
    return put_binary(code, LLVMAdd, value->base, reach);
}

/* ---- Sums and products ---- */

static LLVMValueRef add_terms(Emitter *emitter, LLVMValueRef left, LLVMValueRef right, bool subtracts)
{
    if (is_zero(emitter, right))
        return left;
    if (is_zero(emitter, left) && !subtracts)
        return right;
    return put_binary(emitter->code, subtracts ? LLVMSub : LLVMAdd, left ? left : wide(emitter, 0), right);
}

GangValue linear_add(Emitter *emitter, GangValue left, GangValue right, bool subtracts)
{
    GangValue sum = form_of(left);
    sum.base = add_terms(emitter, left.base, right.base, subtracts);
    sum.bias = (int64_t)((uint64_t)left.bias + (subtracts ? -(uint64_t)right.bias : (uint64_t)right.bias));
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++)
        set_step(emitter, &sum, bit, add_terms(emitter, left.steps[bit], right.steps[bit], subtracts));
    sum.zeros = lesser(left.zeros, right.zeros);
    sum.is_exact &= right.is_exact;
    add_guard(emitter, &sum, right.guard);
    return sum;
}

GangValue linear_multiply(Emitter *emitter, GangValue value, GangValue factor)
{
    Code *code = emitter->code;
    GangValue product = form_of(value);
    LLVMValueRef by = linear_first(emitter, &factor);
    int64_t constant;
    if (code_is_integer(code, by, &constant)) {
        product.base = put_with(code, LLVMMul, value.base, constant);
        product.bias = (int64_t)((uint64_t)value.bias * (uint64_t)constant);
    } else {
        set_first(&product, put_binary(code, LLVMMul, linear_first(emitter, &value), by),
                  zeros_of_first(&value));
    }
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++)
        if (value.steps[bit])
            set_step(emitter, &product, bit, put_binary(code, LLVMMul, by, value.steps[bit]));
    product.zeros += zeros_of_first(&factor);
    product.is_exact &= factor.is_exact;
    add_guard(emitter, &product, factor.guard);
    return product;
}

/* ---- Wrapping ---- */

static LLVMValueRef wrap(Emitter *emitter, LLVMValueRef term, const Type *type, bool is_signed)
{
    Code *code = emitter->code;
    return put_resize(code, put_resize(code, term, code_type(code, type), false), code->i64, is_signed);
}

/* Brings each part of a 32-bit form into the type's range. The sum is right if it is in that range too. */
static GangValue reduce_parts(Emitter *emitter, GangValue value, bool is_signed)
{
    int64_t bias = (int32_t)value.bias;
    if (bias > -SMALL && bias < SMALL)
        value.bias = bias;
    else
        set_first(&value, linear_first(emitter, &value), zeros_of_first(&value));
    value.base = wrap(emitter, value.base, value.type, is_signed);
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++)
        if (value.steps[bit])
            set_step(emitter, &value, bit, wrap(emitter, value.steps[bit], value.type, true));
    value.is_exact = true;
    return value;
}

GangValue linear_exact(Emitter *emitter, GangValue value)
{
    Code *code = emitter->code;
    if (value.is_exact || value.type->size == 8)
        return value;
    bool is_signed = type_is_signed(value.type);
    if (!value_has_steps(&value)) {
        set_first(&value, wrap(emitter, linear_first(emitter, &value), value.type, is_signed),
                  zeros_of_first(&value));
        value.is_exact = true;
        return value;
    }
    value = reduce_parts(emitter, value, is_signed);
    int64_t steps[MOST_GANG_BITS], reach = value.bias;
    bool rises = small_steps(emitter, &value, 0, steps) && value.bias >= 0;
    for (unsigned bit = 0; rises && bit < MOST_GANG_BITS; bit++)
        reach += steps[bit];
    if (rises && reach >> lesser(value.zeros, 31) == 0) {
        count_rewrite(emitter->program, REWRITE_EXACT_BY_ALIGNMENT);
        return value;
    }
    count_rewrite(emitter->program, REWRITE_EXACT_BY_GUARD);
    Range limits = range_of_type(value.type);
    add_guard(emitter, &value,
              put_compare_with(code, LLVMIntSLE, extreme(emitter, &value, true), limits.high));
    if (!rises)
        add_guard(emitter, &value,
                  put_compare_with(code, LLVMIntSGE, extreme(emitter, &value, false), limits.low));
    return value;
}

/* An exact form whose lanes can be compared and divided as 64-bit signed numbers. */
static GangValue comparable(Emitter *emitter, GangValue value, const SsaNode *node)
{
    bool is_moderate = node->range.low > -MODERATE && node->range.high < MODERATE;
    if (value.type->size < 8)
        return linear_exact(emitter, value);
    if (!small_steps(emitter, &value, -SMALL, (int64_t[MOST_GANG_BITS]){0}))
        return NO_FORM;
    if (!is_moderate)
        add_guard(emitter, &value,
                  put_compare_with(emitter->code, LLVMIntULT, extreme(emitter, &value, false), MODERATE));
    return value;
}

GangValue linear_convert(Emitter *emitter, const SsaNode *node, GangValue operand)
{
    GangValue value = form_of(operand);
    if (node->type->size < 4 && !value_is_uniform(&value))
        return NO_FORM;
    if (node->type->size > operand.type->size) {
        bool is_near = node->is_near && operand.type->size == 4 && !value.is_exact &&
                       small_steps(emitter, &value, -SMALL, (int64_t[MOST_GANG_BITS]){0});
        if (is_near)
            count_rewrite(emitter->program, REWRITE_WIDEN_NEAR);
        value = is_near ? reduce_parts(emitter, value, true) : linear_exact(emitter, value);
    }
    value.is_exact = (value.is_exact || operand.type->size == 8) && node->never_wraps;
    value.type = node->type;
    return value;
}

/* ---- Division and bits ---- */

static bool is_power_of_two(int64_t integer)
{
    return integer > 0 && !(integer & (integer - 1));
}

/* The quotient or remainder, rounded down, of a form by `divisor`, which is positive. Each step splits into a
 * quotient and a remainder of its own, which is right while the remainders add up to less than the divisor.
 * For a power of two that is not constant, only the steps and the guard are right.
 */
static GangValue split(Emitter *emitter, GangValue value, LLVMValueRef divisor, bool is_power,
                       bool wants_quotient)
{
    Code *code = emitter->code;
    int64_t steps[MOST_GANG_BITS], constant = INT64_MAX, reach = 0;
    /* A divisor that is not constant counts as one that is odd and greater than any step. */
    code_is_integer(code, divisor, &constant);
    if (!value.base || !small_steps(emitter, &value, 0, steps))
        return NO_FORM;
    GangValue result = form_of(value);
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++) {
        reach += steps[bit] % constant;
        set_step(emitter, &result, bit,
                 wide(emitter, wants_quotient ? steps[bit] / constant : steps[bit] % constant));
    }
    /* The guard could never hold. This also refuses 2^63, which is negative here. */
    if (reach >= constant)
        return NO_FORM;

    count_rewrite(emitter->program, wants_quotient ? REWRITE_LINEAR_QUOTIENT : REWRITE_LINEAR_REMAINDER);
    LLVMValueRef first = linear_first(emitter, &value), remainder, quotient;
    unsigned shift = trailing_zeros(constant);
    if (is_power) {
        remainder = put_binary(code, LLVMAnd, first, put_with(code, LLVMSub, divisor, 1));
        quotient = put_with(code, LLVMAShr, first, shift);
    } else {
        quotient = put_binary(code, LLVMUDiv, first, divisor);
        remainder = put_binary(code, LLVMSub, first, put_binary(code, LLVMMul, quotient, divisor));
    }
    int64_t alignment = (int64_t)1 << lesser(value.zeros, shift);
    if (reach && (value.bias & (alignment - 1)) + reach >= alignment)
        add_guard(emitter, &result,
                  put_compare(code, LLVMIntULT, put_with(code, LLVMAdd, remainder, reach), divisor));
    unsigned zeros = zeros_of_first(&value);
    if (wants_quotient)
        set_first(&result, quotient, is_power && zeros > shift ? zeros - shift : 0);
    else if (is_power && zeros >= shift)
        set_first(&result, wide(emitter, 0), 64);
    else
        set_first(&result, remainder, is_power ? zeros : lesser(zeros, shift));
    result.is_exact = true;
    return result;
}

/* Signed overflow is undefined, but hash functions overflow anyway and then divide or shift. So a dividend is
 * exact only if its range shows that. */
static GangValue dividend(Emitter *emitter, GangValue value, const SsaNode *node)
{
    value.is_exact &= node->never_wraps || node_is_leaf(node);
    return comparable(emitter, value, node);
}

static GangValue divide(Emitter *emitter, const SsaNode *node, GangValue left, GangValue right)
{
    Code *code = emitter->code;
    left = dividend(emitter, left, node_operand(node, 0));
    if (!left.base)
        return NO_FORM;
    right = linear_exact(emitter, right);
    LLVMValueRef divisor = linear_first(emitter, &right),
                 is_positive = put_compare_with(code, LLVMIntSGT, divisor, 0);
    int64_t constant;
    bool is_power = code_is_integer(code, divisor, &constant) && is_power_of_two(constant);
    add_guard(emitter, &left, is_positive);
    if (!is_power || (type_is_signed(node->type) && node_operand(node, 0)->range.low < 0))
        add_guard(emitter, &left, put_compare_with(code, LLVMIntSGE, linear_first(emitter, &left), 0));
    return split(emitter, left, put_select(code, is_positive, divisor, wide(emitter, 1)), is_power,
                 node->operation == OPERATION_DIVIDE);
}

/* Where each step is a bit of its own that lane 0 has clear, a bit operation treats the steps one by one. A
 * mask that is not constant is expected to leave them alone. */
static GangValue combine_bits(Emitter *emitter, Operation operation, GangValue left, GangValue right)
{
    Code *code = emitter->code;
    int64_t steps[MOST_GANG_BITS], used = 0, mask = operation == OPERATION_BIT_AND ? -1 : 0;
    if (!small_steps(emitter, &left, 0, steps))
        return NO_FORM;
    bool is_constant = value_is_integer(emitter, &right, &mask);
    GangValue result = form_of(left);
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++) {
        int64_t step = steps[bit];
        if (step & (used | (step - 1)))
            return NO_FORM;
        used |= step;
        step = operation == OPERATION_BIT_AND  ? step & mask
               : operation == OPERATION_BIT_OR ? step & ~mask
               : step & mask                   ? -step
                                               : step;
        set_step(emitter, &result, bit, wide(emitter, step));
    }
    count_rewrite(emitter->program, REWRITE_LINEAR_BITS);
    LLVMValueRef first = linear_first(emitter, &left), other = linear_first(emitter, &right);
    if (used >> lesser(left.zeros, 63) || (used & left.bias))
        add_guard(emitter, &result,
                  put_compare_with(code, LLVMIntEQ, put_with(code, LLVMAnd, first, used), 0));
    if (!is_constant && used >> lesser(operation == OPERATION_BIT_AND ? 0 : zeros_of_first(&right), 63))
        add_guard(emitter, &result,
                  put_compare_with(code, LLVMIntEQ, put_with(code, LLVMAnd, other, used), used & mask));
    LLVMOpcode opcode = operation == OPERATION_BIT_AND  ? LLVMAnd
                        : operation == OPERATION_BIT_OR ? LLVMOr
                                                        : LLVMXor;
    set_first(&result, put_binary(code, opcode, first, other),
              lesser(zeros_of_first(&left), zeros_of_first(&right)));
    result.is_exact &= right.is_exact;
    return result;
}

static GangValue mask_bits_of(Emitter *emitter, GangValue left, GangValue right)
{
    int64_t mask;
    if (!value_is_integer(emitter, &right, &mask) || !right.is_exact || mask >= MODERATE ||
        !is_power_of_two(mask + 1))
        return combine_bits(emitter, OPERATION_BIT_AND, left, right);
    return split(emitter, left, wide(emitter, mask + 1), true, false);
}

static GangValue shift(Emitter *emitter, const SsaNode *node, GangValue left, GangValue right)
{
    Code *code = emitter->code;
    LLVMValueRef count =
        put_with(code, LLVMAnd, linear_first(emitter, &right), 8 * (int64_t)node->type->size - 1);
    GangValue power =
        value_uniform(emitter, type_scalar(TYPE_ULONG), put_binary(code, LLVMShl, wide(emitter, 1), count));
    if (node->operation == OPERATION_SHIFT_LEFT) {
        GangValue product = linear_multiply(emitter, left, power);
        product.is_exact &= node->never_wraps;
        return product;
    }
    left = dividend(emitter, left, node_operand(node, 0));
    int64_t constant;
    if (value_is_integer(emitter, &power, &constant))
        return split(emitter, left, wide(emitter, constant), true, true);
    GangValue quotient = split(emitter, left, power.base, true, true);
    if (quotient.base)
        set_first(&quotient, put_binary(code, LLVMAShr, linear_first(emitter, &left), count), 0);
    return quotient;
}

GangValue linear_binary(Emitter *emitter, const SsaNode *node, GangValue left, GangValue right)
{
    Operation operation = node->operation;
    bool is_arithmetic = operation >= OPERATION_ADD && operation <= OPERATION_MULTIPLY;
    if (!value_is_linear(&left) || !value_is_linear(&right) || node->type->size < 4)
        return NO_FORM;
    bool commutes =
        operation == OPERATION_MULTIPLY || (operation >= OPERATION_BIT_AND && operation <= OPERATION_BIT_XOR);
    if (commutes && !value_is_uniform(&right) && !value_has_steps(&left) &&
        (value_is_uniform(&left) || value_has_steps(&right)))
        return linear_binary(emitter, node, right, left);
    if (is_arithmetic) {
        if (operation == OPERATION_MULTIPLY && value_has_steps(&right))
            return NO_FORM;
        GangValue result = operation == OPERATION_MULTIPLY
                               ? linear_multiply(emitter, left, right)
                               : linear_add(emitter, left, right, operation == OPERATION_SUBTRACT);
        result.is_exact &= node->never_wraps || type_is_signed(node->type);
        return result;
    }
    if (!value_is_uniform(&right) || (value_is_uniform(&left) && operation != OPERATION_SHIFT_LEFT))
        return NO_FORM;
    switch (operation) {
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        return divide(emitter, node, left, right);
    case OPERATION_BIT_AND:
        return mask_bits_of(emitter, left, right);
    case OPERATION_BIT_OR:
    case OPERATION_BIT_XOR:
        return combine_bits(emitter, operation, left, right);
    default:
        return shift(emitter, node, left, right);
    }
}

/* ---- Comparisons and choices ---- */

/* A signed value may overflow in lanes that do not use it, and then its steps can be too large to add up. */
static void bound_steps(Emitter *emitter, GangValue *value)
{
    Code *code = emitter->code;
    LLVMValueRef sizes = wide(emitter, 0);
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++)
        if (value->steps[bit])
            sizes = put_binary(code, LLVMOr, put_with(code, LLVMAdd, value->steps[bit], LARGE), sizes);
    add_guard(emitter, value, put_compare_with(code, LLVMIntULT, sizes, 2 * LARGE));
}

void linear_compare(Emitter *emitter, const SsaNode *node, Operation operation, GangValue *result)
{
    Code *code = emitter->code;
    GangValue sides[2];
    for (size_t index = 0; index < 2; index++) {
        sides[index] = gang_operand(emitter, node, index);
        if (!value_is_linear(&sides[index]))
            return;
        sides[index] = comparable(emitter, sides[index], node_operand(node, index));
        if (!sides[index].base)
            return;
    }
    count_rewrite(emitter->program, REWRITE_LINEAR_COMPARISON);
    bool is_reversed = operation == OPERATION_GREATER || operation == OPERATION_LESS_EQUAL;
    GangValue difference = linear_add(emitter, sides[is_reversed], sides[!is_reversed], true);
    bound_steps(emitter, &difference);
    LLVMValueRef least = extreme(emitter, &difference, false), greatest = extreme(emitter, &difference, true);
    GangValue all = {.guard = difference.guard}, none = all;
    if (operation == OPERATION_EQUAL || operation == OPERATION_NOT_EQUAL) {
        add_guard(emitter, &none,
                  put_binary(code, LLVMOr, put_compare_with(code, LLVMIntSGT, least, 0),
                             put_compare_with(code, LLVMIntSLT, greatest, 0)));
        add_guard(emitter, &all,
                  put_compare_with(code, LLVMIntEQ, put_binary(code, LLVMOr, least, greatest), 0));
        all.guard = value_has_steps(&difference) ? code_integer(code, code->i1, 0) : all.guard;
    } else {
        add_guard(emitter, &all, put_compare_with(code, LLVMIntSLT, greatest, 0));
        add_guard(emitter, &none, put_compare_with(code, LLVMIntSGE, least, 0));
    }
    bool is_negated = operation == OPERATION_NOT_EQUAL || operation == OPERATION_GREATER_EQUAL ||
                      operation == OPERATION_LESS_EQUAL;
    LLVMValueRef certain = code_integer(code, code->i1, 1);
    *(is_negated ? &result->none : &result->all) = all.guard ? all.guard : certain;
    *(is_negated ? &result->all : &result->none) = none.guard ? none.guard : certain;
}

static bool have_same_steps(const GangValue *left, const GangValue *right)
{
    for (unsigned bit = 0; bit < MOST_GANG_BITS; bit++)
        if (left->steps[bit] != right->steps[bit])
            return false;
    return value_is_linear(left) && value_is_linear(right);
}

GangValue linear_select(Emitter *emitter, GangValue condition, GangValue chosen, GangValue otherwise)
{
    Code *code = emitter->code;
    bool is_uniform = value_is_uniform(&condition);
    if (have_same_steps(&chosen, &otherwise) && (is_uniform || (condition.all && condition.none))) {
        count_rewrite(emitter->program, REWRITE_LINEAR_SELECT);
        GangValue result = form_of(chosen);
        set_first(&result,
                  put_select(code, is_uniform ? condition.base : condition.all,
                             linear_first(emitter, &chosen), linear_first(emitter, &otherwise)),
                  lesser(zeros_of_first(&chosen), zeros_of_first(&otherwise)));
        result.is_exact &= otherwise.is_exact;
        add_guard(emitter, &result, otherwise.guard);
        if (!is_uniform)
            add_guard(emitter, &result, put_binary(code, LLVMOr, condition.all, condition.none));
        return result;
    }
    /* A clamp is expected to leave its operand alone. */
    bool expects_chosen = value_is_linear(&chosen) && !value_is_uniform(&chosen);
    GangValue result = form_of(expects_chosen ? chosen : otherwise);
    LLVMValueRef guard = expects_chosen ? condition.all : condition.none;
    if (!guard || !value_is_linear(&result) || value_is_uniform(&result))
        return NO_FORM;
    count_rewrite(emitter->program, REWRITE_LINEAR_CLAMP);
    add_guard(emitter, &result, guard);
    return result;
}
