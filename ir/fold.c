/* Arithmetic on constants. Integers are computed in 64 bits and cut to size; the host never traps. */
#include "ir/fold.h"

#include "ir/query.h"

#include <math.h>
#include <string.h>

uint16_t half_from_double(double value)
{
    const uint16_t sign = signbit(value) ? 0x8000 : 0;
    const double magnitude = fabs(value);
    if (isnan(value))
        return sign | 0x7e00;
    if (magnitude >= 65520.0)
        return sign | 0x7c00;
    /* The leading bit of the rounded significand carries into the exponent field, where it belongs. */
    const int exponent = magnitude < 0x1p-14 ? -14 : ilogb(magnitude);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (int)nearbyint(ldexp(magnitude, 10 - exponent))));
}

float half_to_float(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float magnitude = fraction ? NAN : INFINITY;
    if (exponent < 31)
        magnitude = exponent ? ldexpf((float)(fraction + 1024), exponent - 25) : ldexpf((float)fraction, -24);
    return bits & 0x8000 ? -magnitude : magnitude;
}

Scalar scalar_normalize(const Type *type, Scalar value)
{
    if (type->kind == TYPE_BOOL) {
        value.bits = value.bits != 0;
    } else if (type->kind == TYPE_HALF) {
        value.real = half_to_float(half_from_double(value.real));
    } else if (type->kind == TYPE_FLOAT) {
        value.real = (float)value.real;
    } else if (type_is_integer(type)) {
        const unsigned spare = 64 - 8 * (unsigned)type->size;
        value.bits <<= spare;
        value.bits = type_is_signed(type) ? (uint64_t)(value.integer >> spare) : value.bits >> spare;
    }
    return value;
}

Scalar scalar_load(const Type *type, const void *bytes)
{
    Scalar value = {0};
    memcpy(&value, bytes, type->size);
    if (type->kind == TYPE_HALF)
        return (Scalar){.real = half_to_float((uint16_t)value.bits)};
    if (type->kind == TYPE_FLOAT) {
        float single;
        memcpy(&single, bytes, sizeof single);
        return (Scalar){.real = single};
    }
    return scalar_normalize(type, value);
}

void scalar_store(const Type *type, Scalar value, void *bytes)
{
    if (type->kind == TYPE_FLOAT) {
        memcpy(bytes, &(float){(float)value.real}, sizeof(float));
        return;
    }
    if (type->kind == TYPE_HALF)
        value.bits = half_from_double(value.real);
    memcpy(bytes, &value, type->size);
}

static Scalar truth(bool value)
{
    return (Scalar){.bits = value};
}

static int64_t smallest(const Type *type)
{
    return INT64_MIN >> (64 - 8 * type->size);
}

FoldStatus fold_unary(Operation operation, const Type *type, Scalar operand, Scalar *result)
{
    if (operation == OPERATION_NOT)
        *result = truth(!operand.bits);
    else if (type_is_floating(type))
        result->real = -operand.real;
    else
        *result = scalar_normalize(
            type, (Scalar){.bits = operation == OPERATION_NEGATE ? -operand.bits : ~operand.bits});
    return operation == OPERATION_NEGATE && type_is_signed(type) && operand.integer == smallest(type)
               ? FOLD_OVERFLOW
               : FOLD_OK;
}

static bool is_less(const Type *type, Scalar left, Scalar right)
{
    return type_is_floating(type) ? left.real < right.real
           : type_is_signed(type) ? left.integer < right.integer
                                  : left.bits < right.bits;
}

static bool compare(Operation operation, const Type *type, Scalar left, Scalar right)
{
    const bool equal = type_is_floating(type) ? left.real == right.real : left.bits == right.bits;
    switch (operation) {
    case OPERATION_EQUAL:
        return equal;
    case OPERATION_NOT_EQUAL:
        return !equal;
    case OPERATION_LESS:
        return is_less(type, left, right);
    case OPERATION_LESS_EQUAL:
        return equal || is_less(type, left, right);
    case OPERATION_GREATER:
        return is_less(type, right, left);
    default:
        return equal || is_less(type, right, left);
    }
}

/* A double has more than twice a float's digits, so rounding twice gives the float result. */
static double real_arithmetic(Operation operation, double left, double right)
{
    switch (operation) {
    case OPERATION_ADD:
        return left + right;
    case OPERATION_SUBTRACT:
        return left - right;
    case OPERATION_MULTIPLY:
        return left * right;
    default:
        return left / right;
    }
}

static FoldStatus divide(bool wants_quotient, const Type *type, Scalar left, Scalar right, Scalar *result)
{
    result->bits = 0;
    if (right.bits == 0)
        return FOLD_DIVISION_BY_ZERO;
    if (!type_is_signed(type)) {
        result->bits = wants_quotient ? left.bits / right.bits : left.bits % right.bits;
    } else if (left.integer == smallest(type) && right.integer == -1) {
        result->integer = wants_quotient ? left.integer : 0;
        return FOLD_OVERFLOW;
    } else {
        result->integer = wants_quotient ? left.integer / right.integer : left.integer % right.integer;
    }
    return FOLD_OK;
}

static FoldStatus integer_arithmetic(Operation operation, const Type *type, Scalar left, Scalar right,
                                     Scalar *result)
{
    const unsigned count = right.bits & (8 * type->size - 1);
    Scalar wide = {0};
    bool overflows = false;
    switch (operation) {
    case OPERATION_ADD:
        overflows = __builtin_add_overflow(left.integer, right.integer, &wide.integer);
        break;
    case OPERATION_SUBTRACT:
        overflows = __builtin_sub_overflow(left.integer, right.integer, &wide.integer);
        break;
    case OPERATION_MULTIPLY:
        overflows = __builtin_mul_overflow(left.integer, right.integer, &wide.integer);
        break;
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        return divide(operation == OPERATION_DIVIDE, type, left, right, result);
    case OPERATION_SHIFT_LEFT:
        wide = scalar_normalize(type, (Scalar){.bits = left.bits << count});
        break;
    case OPERATION_SHIFT_RIGHT:
        wide.bits = type_is_signed(type) ? (uint64_t)(left.integer >> count) : left.bits >> count;
        break;
    case OPERATION_BIT_AND:
    case OPERATION_AND:
        wide.bits = left.bits & right.bits;
        break;
    case OPERATION_BIT_XOR:
        wide.bits = left.bits ^ right.bits;
        break;
    default:
        wide.bits = left.bits | right.bits;
        break;
    }
    *result = scalar_normalize(type, wide);
    return type_is_signed(type) && (overflows || result->bits != wide.bits) ? FOLD_OVERFLOW : FOLD_OK;
}

FoldStatus fold_binary(Operation operation, const Type *type, Scalar left, Scalar right, Scalar *result)
{
    if (operation_is_comparison(operation))
        *result = truth(compare(operation, type, left, right));
    else if (type_is_floating(type))
        *result = scalar_normalize(type, (Scalar){.real = real_arithmetic(operation, left.real, right.real)});
    else
        return integer_arithmetic(operation, type, left, right, result);
    return FOLD_OK;
}

static FoldStatus truncate_real(const Type *type, double value, Scalar *result)
{
    const bool is_signed = type_is_signed(type);
    const double bound = ldexp(1.0, 8 * (int)type->size - is_signed), whole = trunc(value);
    result->bits = 0;
    if (!(whole < bound && whole >= (is_signed ? -bound : 0.0)))
        return FOLD_OUT_OF_RANGE;
    result->bits = is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole;
    return FOLD_OK;
}

FoldStatus fold_conversion(const Type *from, const Type *to, Scalar value, Scalar *result)
{
    if (type_is_floating(from) && to->kind == TYPE_BOOL)
        value = truth(value.real != 0.0);
    else if (type_is_floating(from) && !type_is_floating(to))
        return truncate_real(to, value.real, result);
    else if (!type_is_floating(from) && to->kind == TYPE_FLOAT) /* through double it would round twice */
        value.real = type_is_signed(from) ? (float)value.integer : (float)value.bits;
    else if (!type_is_floating(from) && type_is_floating(to))
        value.real = type_is_signed(from) ? (double)value.integer : (double)value.bits;
    *result = scalar_normalize(to, value);
    return FOLD_OK;
}

static Scalar extreme(bool wants_minimum, const Type *type, Scalar left, Scalar right)
{
    if (type_is_floating(type) && isnan(left.real))
        return right;
    return (wants_minimum ? is_less(type, right, left) : is_less(type, left, right)) ? right : left;
}

static FoldStatus fold_builtin(Builtin builtin, const Type *type, const Scalar *operands, Scalar *result)
{
    switch (builtin) {
    case BUILTIN_MIN:
    case BUILTIN_MAX:
        *result = extreme(builtin == BUILTIN_MIN, type, operands[0], operands[1]);
        return FOLD_OK;
    case BUILTIN_CLAMP:
        *result = extreme(true, type, extreme(false, type, operands[0], operands[1]), operands[2]);
        return FOLD_OK;
    case BUILTIN_ABS:
        *result = operands[0];
        if (type_is_floating(type) ? signbit(result->real) : is_less(type, *result, (Scalar){0}))
            fold_unary(OPERATION_NEGATE, type, *result, result);
        return FOLD_OK;
    default:
        return FOLD_NOT_CONSTANT;
    }
}

static FoldStatus fold_node(const Expression *expression, const Scalar *operands, Scalar *result)
{
    const Type *type = expression->operands[0]->type;
    switch (expression->kind) {
    case EXPRESSION_UNARY:
        return fold_unary(expression->operation, type, operands[0], result);
    case EXPRESSION_BINARY:
        return fold_binary(expression->operation, type, operands[0], operands[1], result);
    case EXPRESSION_CONVERT:
    case EXPRESSION_IMPLICIT_CONVERT:
        return fold_conversion(type, expression->type, operands[0], result);
    case EXPRESSION_BITCAST: {
        unsigned char bytes[sizeof(Scalar)];
        scalar_store(type, operands[0], bytes);
        *result = scalar_load(expression->type, bytes);
        /* A NaN's payload does not survive being held as a double. */
        const bool has_nan = (type_is_floating(type) && isnan(operands[0].real)) ||
                             (type_is_floating(expression->type) && isnan(result->real));
        return has_nan ? FOLD_NOT_CONSTANT : FOLD_OK;
    }
    case EXPRESSION_BUILTIN:
        return fold_builtin(expression->builtin, type, operands, result);
    default:
        return FOLD_NOT_CONSTANT;
    }
}

/* The operand that gives the value once the first is known, or NULL if all of them are needed. */
static const Expression *deciding_operand(const Expression *expression, Scalar first)
{
    if (expression->kind == EXPRESSION_SELECT)
        return expression->operands[first.bits ? 1 : 2];
    if (expression->kind == EXPRESSION_BINARY && expression->operation >= OPERATION_AND)
        return expression->operands[(first.bits != 0) == (expression->operation == OPERATION_AND)];
    return NULL;
}

FoldStatus fold_expression(const Expression *expression, const FoldLeaves *leaves, Scalar *result)
{
    Scalar operands[3] = {{0}};
    if (!type_is_scalar(expression->type) || expression->operand_count > COUNT_OF(operands))
        return FOLD_NOT_CONSTANT;
    if (expression->kind == EXPRESSION_CONSTANT) {
        *result = expression->constant;
        return FOLD_OK;
    }
    if (expression->kind == EXPRESSION_LOAD || expression->kind == EXPRESSION_COORDINATE ||
        expression->kind == EXPRESSION_COUNT)
        return leaves && leaves->lookup(expression, result, leaves->data) ? FOLD_OK : FOLD_NOT_CONSTANT;
    if (expression->operand_count == 0 || expression_is_place(expression))
        return FOLD_NOT_CONSTANT;

    FoldStatus earlier = FOLD_OK;
    const Expression *decider = NULL;
    for (size_t i = 0; i < expression->operand_count && !decider; i++) {
        const FoldStatus status = fold_expression(expression->operands[i], leaves, &operands[i]);
        if (status == FOLD_NOT_CONSTANT)
            return status;
        earlier = earlier ? earlier : status;
        decider = deciding_operand(expression, operands[0]);
    }
    if (decider == expression->operands[0]) {
        *result = operands[0];
        return earlier;
    }
    const FoldStatus status =
        decider ? fold_expression(decider, leaves, result) : fold_node(expression, operands, result);
    return status == FOLD_NOT_CONSTANT || !earlier ? status : earlier;
}

void fold_initializer(const Expression *initializer, unsigned char *bytes)
{
    const Type *type = initializer->type;
    Scalar value;
    if (initializer->kind == EXPRESSION_BYTES) {
        memcpy(bytes, initializer->bytes, type->size);
    } else if (initializer->kind == EXPRESSION_SPLAT) {
        for (size_t i = 0; i < type->count; i++)
            fold_initializer(initializer->operands[0], bytes + i * type->element->size);
    } else if (initializer->kind == EXPRESSION_COMPOSE) {
        for (size_t i = 0; i < initializer->operand_count; i++) {
            const uint64_t offset = type->kind == TYPE_STRUCT
                                        ? type->fields.items[composed_member(initializer, i)].offset
                                        : i * type->element->size;
            fold_initializer(initializer->operands[i], bytes + offset);
        }
    } else if (fold_expression(initializer, NULL, &value) != FOLD_NOT_CONSTANT) {
        scalar_store(type, value, bytes);
    }
}
