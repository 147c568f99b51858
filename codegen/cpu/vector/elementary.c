/* exp, log, sin and cos of float vectors, as inline code.
 *
 * A call of the vector library spills every register and ends the overlap between gangs, which costs more
 * than these four do themselves. Its expf also falls back on scalar code for the tiny results that fill a
 * softmax. Each routine reduces its operand to a short interval and takes a polynomial there. The
 * coefficients minimise the largest relative error on that interval; tests/cpu/accuracy.py tries every float.
 *
 * exp is right for every operand. log relies on one that is positive, normal and finite, and sin and cos on
 * one of at most 2^15 in size; they report other lanes as misses, which the caller must compute otherwise.
 */
#include "codegen/cpu/vector/emitter.h"

#include <math.h>
#include <string.h>

enum { FRACTION_BITS = 23, FRACTION = (1 << FRACTION_BITS) - 1 };
enum { BITS_OF_ONE = 0x3f800000, BITS_OF_ROOT_HALF = 0x3f3504f3, BITS_OF_INFINITY = 0x7f800000 };

/* Adding this rounds a float to an integer, which the low bits of the sum then hold. */
#define ROUNDER 0x1.8p23

static LLVMValueRef real_like(Code *code, LLVMValueRef model, double value)
{
    return code_real(code, code_type_of(code, model), value);
}

static LLVMValueRef bits_of(Code *code, LLVMValueRef real)
{
    return put_cast(code, LLVMBitCast, real, code->i32);
}

static LLVMValueRef real_of(Code *code, LLVMValueRef bits)
{
    return put_cast(code, LLVMBitCast, bits, code_type(code, type_scalar(TYPE_FLOAT)));
}

static LLVMValueRef multiply_add(Code *code, LLVMValueRef left, LLVMValueRef right, LLVMValueRef addend)
{
    return put_intrinsic(code, "llvm.fmuladd", (LLVMValueRef[]){left, right, addend}, 3);
}

static LLVMValueRef scale_add(Code *code, LLVMValueRef value, double factor, LLVMValueRef addend)
{
    return multiply_add(code, value, real_like(code, value, factor), addend);
}

/* The highest coefficient comes first. */
static LLVMValueRef polynomial(Code *code, LLVMValueRef variable, const double *coefficients, size_t count)
{
    LLVMValueRef sum = real_like(code, variable, coefficients[0]);
    for (size_t index = 1; index < count; index++)
        sum = multiply_add(code, sum, variable, real_like(code, variable, coefficients[index]));
    return sum;
}

/* 2^n * exp(rest). The power is applied in two halves, so that it can overflow and go subnormal. */
static LLVMValueRef exponential(Code *code, LLVMValueRef operand)
{
    static const double series[] = {0.0013821129, 0.008368677, 0.041668262, 0.16666521, 0.49999994, 1, 1};
    LLVMValueRef zero = real_like(code, operand, 0), most = real_like(code, operand, 89);
    /* Some processors are slow to underflow, so those lanes compute something else. */
    LLVMValueRef vanishes = put_compare_reals(code, LLVMRealOLT, operand, real_like(code, operand, -104));
    operand = put_select(code, put_compare_reals(code, LLVMRealOLT, most, operand), most, operand);
    operand = put_select(code, vanishes, zero, operand);
    LLVMValueRef rounder = real_like(code, operand, ROUNDER);
    LLVMValueRef rounded = scale_add(code, operand, M_LOG2E, rounder);
    LLVMValueRef power = put_binary(code, LLVMFSub, rounded, rounder);
    /* The first part of ln 2 is short enough for its product to be exact. */
    LLVMValueRef rest = scale_add(code, power, 0x1.bd0106p-13, scale_add(code, power, -0x1.63p-1, operand));
    LLVMValueRef result = polynomial(code, rest, series, COUNT_OF(series));

    LLVMValueRef exponent = put_with(code, LLVMShl, bits_of(code, rounded), FRACTION_BITS);
    LLVMValueRef half = put_with(code, LLVMAnd, put_with(code, LLVMAShr, exponent, 1), ~FRACTION);
    LLVMValueRef halves[] = {half, put_binary(code, LLVMSub, exponent, half)};
    for (size_t index = 0; index < COUNT_OF(halves); index++)
        result = put_binary(code, LLVMFMul, result,
                            real_of(code, put_with(code, LLVMAdd, halves[index], BITS_OF_ONE)));
    return put_select(code, vanishes, zero, result);
}

/* n * ln 2 + log(1 + rest), for a positive normal operand. */
static Approximation logarithm(Code *code, LLVMValueRef operand)
{
    static const double series[] = {0.08737508, -0.14307146, 0.14916533, -0.16570398,
                                    0.19962233, -0.25001773, 0.33333945, -0.4999999};
    LLVMValueRef bits = bits_of(code, operand), moved = put_with(code, LLVMSub, bits, BITS_OF_ROOT_HALF);
    LLVMValueRef power = put_cast(code, LLVMSIToFP, put_with(code, LLVMAShr, moved, FRACTION_BITS),
                                  code_type(code, type_scalar(TYPE_FLOAT)));
    LLVMValueRef near_one =
        real_of(code, put_with(code, LLVMAdd, put_with(code, LLVMAnd, moved, FRACTION), BITS_OF_ROOT_HALF));
    LLVMValueRef rest = put_binary(code, LLVMFSub, near_one, real_like(code, operand, 1));
    LLVMValueRef small = multiply_add(code, put_binary(code, LLVMFMul, rest, rest),
                                      polynomial(code, rest, series, COUNT_OF(series)), rest);
    LLVMValueRef above_subnormals = put_with(code, LLVMSub, bits, FRACTION + 1);
    return (Approximation){
        scale_add(code, power, M_LN2, small),
        put_compare_with(code, LLVMIntUGE, above_subnormals, BITS_OF_INFINITY - FRACTION - 1)};
}

/* Takes the sine of the distance to the function's nearest zero, and gives it the sign of the slope there. */
static Approximation sine_or_cosine(Code *code, LLVMValueRef operand, bool is_cosine)
{
    static const double series[] = {2.605424e-06, -0.00019809545, 0.008333067, -0.1666666};
    static const double parts_of_pi[] = {0x1.921fb6p+1, -0x1.777a5cp-24, -0x1.ee59dap-49};
    LLVMValueRef magnitude = put_intrinsic(code, "llvm.fabs", &operand, 1), rest = magnitude;
    LLVMValueRef rounder = real_like(code, operand, ROUNDER), half = real_like(code, operand, 0.5);
    LLVMValueRef rounded = is_cosine
                               ? put_binary(code, LLVMFAdd, scale_add(code, magnitude, M_1_PI, half), rounder)
                               : scale_add(code, magnitude, M_1_PI, rounder);
    LLVMValueRef half_turns = put_binary(code, LLVMFSub, rounded, rounder);
    LLVMValueRef sign = put_with(code, LLVMShl, bits_of(code, rounded), 31);
    if (is_cosine)
        half_turns = put_binary(code, LLVMFSub, half_turns, half);
    else
        sign = put_binary(code, LLVMXor, sign, put_with(code, LLVMAnd, bits_of(code, operand), INT32_MIN));
    for (size_t index = 0; index < COUNT_OF(parts_of_pi); index++)
        rest = put_intrinsic(
            code, "llvm.fma",
            (LLVMValueRef[]){half_turns, real_like(code, operand, -parts_of_pi[index]), rest}, 3);
    LLVMValueRef square = put_binary(code, LLVMFMul, rest, rest);
    LLVMValueRef bend =
        put_binary(code, LLVMFMul, polynomial(code, square, series, COUNT_OF(series)), square);
    LLVMValueRef result = bits_of(code, multiply_add(code, bend, rest, rest));
    return (Approximation){real_of(code, put_binary(code, LLVMXor, result, sign)),
                           put_compare_reals(code, LLVMRealUGT, magnitude, real_like(code, operand, 0x1p15))};
}

Approximation approximate(Emitter *emitter, const char *routine, LLVMValueRef operand)
{
    bool is_cosine = strcmp(routine, "cosf") == 0;
    if (strcmp(routine, "expf") == 0)
        return (Approximation){exponential(emitter->code, operand), NULL};
    if (strcmp(routine, "logf") == 0)
        return logarithm(emitter->code, operand);
    /* Their reduction needs a fused multiply-add. */
    if ((is_cosine || strcmp(routine, "sinf") == 0) && emitter->processor->level >= KCC_CPU_AVX2)
        return sine_or_cosine(emitter->code, operand, is_cosine);
    return (Approximation){0};
}
