/* Evaluates size formulas with checked arithmetic.
 *
 * The kernel computes the same formula in C's wrapping arithmetic, and the two must agree. So values are kept
 * exact, and must fit their type wherever wrapping would show: at a division, a right shift, a comparison,
 * a widening and the end. That accepts `blockDim.x + offset` with a negative offset, which wraps twice, and
 * refuses `4 * n` when it wraps to something small.
 */
#include "runtime/format/size_formula.h"

/* Well past any formula that the compiler accepts, and little enough for any thread's stack. */
enum { DEEPEST = 2048 };

__extension__ typedef __int128 Exact;

/* `fault` propagates like a NaN, so a fault in an operand that `?:`, `&&` or `||` skips does no harm. */
typedef struct {
    Exact exact;
    unsigned type;
    const char *fault;
} SizeValue;

typedef struct {
    ByteRange rest;
    const uint32_t *block;
    const void *const *values;  /* set when evaluating */
    const KernelRecord *kernel; /* set when only validating */
    bool is_malformed;
} Evaluation;

static const char overflows[] = "overflows";

static unsigned width_of(unsigned type)
{
    return (type & ~FORMULA_IS_SIGNED) * 8;
}

static Exact wrap(Exact exact, unsigned type)
{
    Exact modulus = (Exact)1 << width_of(type);
    exact &= modulus - 1;
    return (type & FORMULA_IS_SIGNED) && exact >= modulus / 2 ? exact - modulus : exact;
}

static SizeValue fitted(SizeValue value)
{
    if (!value.fault && wrap(value.exact, value.type) != value.exact)
        value.fault = overflows;
    return value;
}

static uint64_t little_endian(const unsigned char *bytes, unsigned size)
{
    uint64_t value = 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static uint64_t take(Evaluation *evaluation, unsigned size)
{
    ByteRange rest = evaluation->rest;
    if (size > rest.size) {
        evaluation->is_malformed = true;
        return 0;
    }
    evaluation->rest = (ByteRange){rest.bytes + size, rest.size - size};
    return little_endian(rest.bytes, size);
}

static Exact evaluate_leaf(Evaluation *evaluation, FormulaStep step, unsigned type)
{
    uint64_t operand = take(evaluation, formula_leaf_bytes(step));
    if (step == FORMULA_CONSTANT)
        return (int64_t)operand;
    if (step == FORMULA_BLOCK_SIZE && operand < 3)
        return evaluation->block[operand];

    const KernelRecord *kernel = evaluation->kernel;
    unsigned size = width_of(type) / 8;
    if (!kernel)
        return wrap(little_endian(evaluation->values[operand], size), type);
    evaluation->is_malformed |= step != FORMULA_PARAMETER || operand >= kernel->parameter_count ||
                                kernel->parameters[operand].kind != PARAMETER_VALUE ||
                                kernel->parameters[operand].bytes != size;
    return 0;
}

static SizeValue evaluate_unary(FormulaStep step, unsigned type, SizeValue operand)
{
    bool only_wraps = step == FORMULA_NEGATE || step == FORMULA_COMPLEMENT ||
                      (step == FORMULA_CONVERT && width_of(type) <= width_of(operand.type));
    SizeValue result = only_wraps ? operand : fitted(operand);
    result.type = type;
    if (step == FORMULA_COMPLEMENT)
        result.exact = wrap(~operand.exact, type);
    else if (step == FORMULA_NOT)
        result.exact = !operand.exact;
    else if (step == FORMULA_NEGATE || (step == FORMULA_ABS && operand.exact < 0))
        result.fault = __builtin_sub_overflow(0, operand.exact, &result.exact) ? overflows : result.fault;
    return result;
}

/* The steps that commute with wrapping. Returns false if even an exact value overflows. */
static bool apply_wrapping(FormulaStep step, unsigned width, Exact left, Exact right, Exact *result)
{
    switch (step) {
    case FORMULA_ADD:
        return !__builtin_add_overflow(left, right, result);
    case FORMULA_SUBTRACT:
        return !__builtin_sub_overflow(left, right, result);
    case FORMULA_MULTIPLY:
        return !__builtin_mul_overflow(left, right, result);
    case FORMULA_SHIFT_LEFT:
        return !__builtin_mul_overflow(left, (Exact)1 << (right & (width - 1)), result);
    default:
        *result = step == FORMULA_BIT_AND  ? left & right
                  : step == FORMULA_BIT_OR ? left | right
                                           : left ^ right;
        return true;
    }
}

static Exact apply_to_fitted(FormulaStep step, unsigned width, Exact left, Exact right)
{
    switch (step) {
    case FORMULA_SHIFT_RIGHT:
        return left >> (right & (width - 1));
    case FORMULA_DIVIDE:
        return left / right;
    case FORMULA_REMAINDER:
        return left % right;
    case FORMULA_MIN:
        return left < right ? left : right;
    case FORMULA_MAX:
        return left > right ? left : right;
    case FORMULA_EQUAL:
        return left == right;
    case FORMULA_NOT_EQUAL:
        return left != right;
    case FORMULA_LESS:
        return left < right;
    case FORMULA_LESS_EQUAL:
        return left <= right;
    case FORMULA_GREATER:
        return left > right;
    default:
        return left >= right;
    }
}

static SizeValue evaluate_binary(FormulaStep step, unsigned type, SizeValue left, SizeValue right)
{
    if (step == FORMULA_AND || step == FORMULA_OR)
        return left.fault || (left.exact != 0) == (step == FORMULA_OR) ? left : right;

    bool only_wraps = step <= FORMULA_SHIFT_LEFT;
    if (!only_wraps) {
        left = fitted(left);
        right = fitted(right);
    }
    SizeValue result = {.type = type, .fault = left.fault ? left.fault : right.fault};
    if (result.fault)
        return result;
    if (only_wraps)
        result.fault =
            apply_wrapping(step, width_of(type), left.exact, right.exact, &result.exact) ? NULL : overflows;
    else if ((step == FORMULA_DIVIDE || step == FORMULA_REMAINDER) && right.exact == 0)
        result.fault = "divides by zero";
    else
        result.exact = apply_to_fitted(step, width_of(type), left.exact, right.exact);
    return result;
}

static SizeValue evaluate(Evaluation *evaluation, unsigned depth)
{
    unsigned step = take(evaluation, 1), type = take(evaluation, 1), width = width_of(type);
    if (step >= FORMULA_STEP_END || depth > DEEPEST ||
        (width != 8 && width != 16 && width != 32 && width != 64))
        evaluation->is_malformed = true;
    if (evaluation->is_malformed)
        return (SizeValue){.type = 1};
    if (step < FORMULA_CONVERT)
        return (SizeValue){.exact = evaluate_leaf(evaluation, step, type), .type = type};

    SizeValue first = evaluate(evaluation, depth + 1);
    if (step < FORMULA_ADD)
        return evaluate_unary(step, type, first);
    SizeValue second = evaluate(evaluation, depth + 1);
    if (step < FORMULA_SELECT)
        return evaluate_binary(step, type, first, second);
    SizeValue third = evaluate(evaluation, depth + 1);
    return first.fault ? first : first.exact ? second : third;
}

bool formula_is_valid(const KernelRecord *kernel, ByteRange formula)
{
    Evaluation evaluation = {.kernel = kernel, .rest = formula, .block = (const uint32_t[]){1, 1, 1}};
    evaluate(&evaluation, 0);
    return !evaluation.is_malformed && evaluation.rest.size == 0;
}

const char *formula_evaluate(ByteRange formula, const uint32_t block[3], const void *const *values,
                             uint64_t *result)
{
    Evaluation evaluation = {.rest = formula, .block = block, .values = values};
    SizeValue value = evaluate(&evaluation, 0);
    *result = (uint64_t)value.exact;
    return !value.fault && value.exact < 0 ? "is negative" : fitted(value).fault;
}
