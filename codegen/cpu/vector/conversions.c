/* Conversions between scalar types. A half is held as its 16 bits; where the processor cannot convert one,
 * integer arithmetic does, since the library routines that LLVM would call differ between systems.
 *
 * Precondition of convert-as-int: the operand's range fits an int.
 */
#include "codegen/cpu/vector/emitter.h"

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    DROPPED_BITS = 13, /* of a float's fraction */
    FLOAT_INFINITY = 0x7f800000,
    FLOAT_ONE_HALF = 0x3f000000,
    FLOAT_PAST_HALVES = 0x47800000,       /* 65536 */
    FLOAT_LEAST_NORMAL_HALF = 0x38800000, /* 2^-14 */
    EXPONENT_DIFFERENCE = (127 - 15) << 23,
};

static LLVMTypeRef float_type(const Code *code)
{
    return code_type(code, type_scalar(TYPE_FLOAT));
}

static LLVMValueRef same_shape(Code *code, LLVMValueRef shape, int64_t integer)
{
    return code_integer(code, code_type_of(code, shape), integer);
}

static LLVMValueRef widen_half(Emitter *emitter, LLVMValueRef half)
{
    Code *code = emitter->code;
    if (emitter->processor->level >= KCC_CPU_AVX2)
        return put_cast(code, LLVMFPExt,
                        put_cast(code, LLVMBitCast, half, code->llvm->HalfTypeInContext(code->llvm_context)),
                        float_type(code));
    LLVMValueRef bits = put_resize(code, half, code->i32, false),
                 magnitude = put_with(code, LLVMAnd, bits, HALF_SIGN - 1);
    LLVMValueRef moved = put_with(code, LLVMShl, magnitude, DROPPED_BITS);
    LLVMValueRef real = put_cast(code, LLVMBitCast, moved, float_type(code));
    real = put_binary(code, LLVMFMul, real, code_real(code, code_type_of(code, real), 0x1p112));
    LLVMValueRef result = put_select(code, put_compare_with(code, LLVMIntSGE, magnitude, HALF_INFINITY),
                                     put_with(code, LLVMOr, moved, FLOAT_INFINITY),
                                     put_cast(code, LLVMBitCast, real, code->i32));
    LLVMValueRef sign = put_with(code, LLVMShl, put_with(code, LLVMAnd, bits, HALF_SIGN), 16);
    return put_cast(code, LLVMBitCast, put_binary(code, LLVMOr, result, sign), float_type(code));
}

static LLVMValueRef narrow_to_half(Emitter *emitter, LLVMValueRef real)
{
    Code *code = emitter->code;
    LLVMTypeRef half = code_type(code, type_scalar(TYPE_HALF));
    if (emitter->processor->level >= KCC_CPU_AVX2)
        return put_cast(code, LLVMBitCast,
                        put_cast(code, LLVMFPTrunc, real, code->llvm->HalfTypeInContext(code->llvm_context)),
                        half);
    LLVMValueRef bits = put_cast(code, LLVMBitCast, real, code->i32),
                 magnitude = put_with(code, LLVMAnd, bits, INT32_MAX);

    LLVMValueRef is_odd = put_with(code, LLVMAnd, put_with(code, LLVMLShr, magnitude, DROPPED_BITS), 1);
    LLVMValueRef rounded = put_with(code, LLVMAdd, put_binary(code, LLVMAdd, magnitude, is_odd),
                                    (1 << (DROPPED_BITS - 1)) - 1 - EXPONENT_DIFFERENCE);
    /* Adding one half shifts a subnormal result to the bottom of the fraction, and rounds it. */
    LLVMValueRef shifted =
        put_binary(code, LLVMFAdd, put_cast(code, LLVMBitCast, magnitude, float_type(code)),
                   code_real(code, code_type_of(code, real), 0.5));
    LLVMValueRef result =
        put_select(code, put_compare_with(code, LLVMIntSLT, magnitude, FLOAT_LEAST_NORMAL_HALF),
                   put_with(code, LLVMSub, put_cast(code, LLVMBitCast, shifted, code->i32), FLOAT_ONE_HALF),
                   put_with(code, LLVMLShr, rounded, DROPPED_BITS));
    LLVMValueRef special =
        put_select(code, put_compare_with(code, LLVMIntSGT, magnitude, FLOAT_INFINITY),
                   same_shape(code, bits, HALF_NAN), same_shape(code, bits, HALF_INFINITY));
    result =
        put_select(code, put_compare_with(code, LLVMIntSGE, magnitude, FLOAT_PAST_HALVES), special, result);
    LLVMValueRef sign = put_with(code, LLVMAnd, put_with(code, LLVMLShr, bits, 16), HALF_SIGN);
    return put_resize(code, put_binary(code, LLVMOr, result, sign), half, false);
}

/* An inexact result gets an odd last bit, so that rounding it again is as good as rounding once. */
static LLVMValueRef round_to_odd_float(Code *code, LLVMValueRef real)
{
    LLVMValueRef nearest = put_cast(code, LLVMFPTrunc, real, float_type(code));
    LLVMValueRef back = put_cast(code, LLVMFPExt, nearest, code_type(code, type_scalar(TYPE_DOUBLE)));
    LLVMValueRef went_up = put_compare_reals(code, LLVMRealOGT, put_intrinsic(code, "llvm.fabs", &back, 1),
                                             put_intrinsic(code, "llvm.fabs", &real, 1));
    LLVMValueRef is_inexact = put_compare_reals(code, LLVMRealONE, back, real);
    LLVMValueRef bits = put_binary(code, LLVMSub, put_cast(code, LLVMBitCast, nearest, code->i32),
                                   put_resize(code, went_up, code->i32, false));
    return put_cast(code, LLVMBitCast,
                    put_binary(code, LLVMOr, bits, put_resize(code, is_inexact, code->i32, false)),
                    float_type(code));
}

LLVMValueRef put_conversion(Emitter *emitter, const SsaNode *node, LLVMValueRef operand)
{
    Code *code = emitter->code;
    const Type *from = node_operand(node, 0)->type, *to = node->type;
    LLVMTypeRef result = code_type(code, to);
    if (from->kind == TYPE_HALF)
        return widen_half(emitter, operand);
    if (to->kind == TYPE_HALF)
        return narrow_to_half(emitter,
                              from->kind == TYPE_DOUBLE ? round_to_odd_float(code, operand) : operand);
    if (type_is_floating(from) && type_is_floating(to))
        return put_cast(code, from->size < to->size ? LLVMFPExt : LLVMFPTrunc, operand, result);
    if (type_is_floating(from)) {
        LLVMValueRef integer = put_cast(code, type_is_signed(to) || to->size < 4 ? LLVMFPToSI : LLVMFPToUI,
                                        operand, to->size < 4 ? code->i32 : result);
        return put_resize(code, code->llvm->BuildFreeze(code->builder, integer, ""), result, false);
    }
    if (!type_is_floating(to))
        return put_resize(code, operand, result, type_is_signed(from));
    if (range_fits(node_operand(node, 0)->range, type_scalar(TYPE_INT))) {
        count_rewrite(emitter->program, REWRITE_CONVERT_AS_INT);
        return put_cast(code, LLVMSIToFP, put_resize(code, operand, code->i32, type_is_signed(from)), result);
    }
    return put_cast(code, type_is_signed(from) ? LLVMSIToFP : LLVMUIToFP, operand, result);
}
