/* Warp operations. In a region that has any, a gang is exactly one warp, so they are operations on a vector.
 * The lanes that take part are those of the gang's mask. An idle lane offers a value that changes no result.
 *
 * Precondition of constant-shuffle: each lane's source is a constant. One that is out of range, or that a
 * distance of 32 or more has wrapped into range, has been replaced by the lane itself.
 */
#include "codegen/cpu/vector/emitter.h"
#include "support/range.h"

static LLVMValueRef source_lanes(Emitter *emitter, Builtin builtin, LLVMValueRef operand)
{
    Code *code = emitter->code;
    LLVMValueRef own = lane_numbers(emitter), source = operand;
    if (builtin != BUILTIN_WARP_SHUFFLE)
        source = put_binary(code,
                            builtin == BUILTIN_WARP_SHUFFLE_UP     ? LLVMSub
                            : builtin == BUILTIN_WARP_SHUFFLE_DOWN ? LLVMAdd
                                                                   : LLVMXor,
                            own, operand);
    return put_select(
        code, put_compare_with(code, LLVMIntULT, put_binary(code, LLVMOr, source, operand), WARP_SIZE),
        source, own);
}

static LLVMValueRef shuffle(Emitter *emitter, const SsaNode *node, LLVMValueRef vector)
{
    Code *code = emitter->code;
    GangValue operand = gang_operand(emitter, node, 1);
    LLVMValueRef sources = source_lanes(emitter, node->builtin, vector_of(emitter, &operand));
    if (code->llvm->IsConstant(sources)) {
        count_rewrite(emitter->program, REWRITE_CONSTANT_SHUFFLE);
        return code->llvm->BuildShuffleVector(code->builder, vector, vector, sources, "");
    }
    LLVMValueRef pointers = code->llvm->BuildGEP2(code->builder, code_type(code, node->type),
                                                  spill(emitter, 0, vector), &sources, 1, "");
    return put_masked(code, code_type_of(code, vector), pointers, mask_bits(emitter, NULL), NULL);
}

static bool is_extremum(const SsaNode *node)
{
    return node->builtin == BUILTIN_WARP_MIN || node->builtin == BUILTIN_WARP_MAX;
}

/* Combining halves adds the same pairs as the other targets' shuffles do, so floating sums round alike. */
static LLVMValueRef reduce(Emitter *emitter, const SsaNode *node, LLVMValueRef vector)
{
    Code *code = emitter->code;
    const LLVMOpcode opcode = node->builtin == BUILTIN_WARP_OR    ? LLVMOr
                              : node->builtin == BUILTIN_WARP_XOR ? LLVMXor
                              : type_is_floating(node->type)      ? LLVMFAdd
                                                                  : LLVMAdd;
    SsaNode extremum = *node;
    extremum.builtin = node->builtin == BUILTIN_WARP_MIN ? BUILTIN_MIN : BUILTIN_MAX;
    for (unsigned lanes = WARP_SIZE / 2; lanes; lanes /= 2) {
        LLVMValueRef halves[] = {put_slice(code, vector, 0, lanes), put_slice(code, vector, lanes, lanes)};
        vector = is_extremum(node) ? put_builtin(emitter, &extremum, halves)
                                   : put_binary(code, opcode, halves[0], halves[1]);
    }
    return put_extract(code, vector, code_integer(code, code->i32, 0));
}

static LLVMValueRef idle_operand(Emitter *emitter, const SsaNode *node, LLVMTypeRef vector)
{
    Code *code = emitter->code;
    if (!is_extremum(node))
        return node->builtin == BUILTIN_WARP_ALL ? code_integer(code, vector, -1)
                                                 : code->llvm->ConstNull(vector);
    const Range range = range_of_integer(8 * node->type->size, type_is_signed(node->type));
    return code_integer(code, vector, (int64_t)(node->builtin == BUILTIN_WARP_MIN ? range.high : range.low));
}

LLVMValueRef put_warp_operation(Emitter *emitter, const SsaNode *node, LLVMValueRef vector)
{
    /* Only whole warps reduce floating numbers. */
    if (!builtin_is_reduction(node->builtin) || !type_is_floating(node->type))
        vector =
            where_active(emitter, vector, idle_operand(emitter, node, code_type_of(emitter->code, vector)));
    switch (node->builtin) {
    case BUILTIN_WARP_ANY:
        return mask_any(emitter, vector);
    case BUILTIN_WARP_ALL:
        return mask_not(emitter, mask_any(emitter, mask_not(emitter, vector)));
    case BUILTIN_WARP_BALLOT:
        return mask_word(emitter, vector);
    default:
        return (builtin_is_reduction(node->builtin) ? reduce : shuffle)(emitter, node, vector);
    }
}

GangValue emit_warp_operation(Emitter *emitter, const SsaNode *node)
{
    if (node->builtin == BUILTIN_WARP_BARRIER)
        return (GangValue){0};
    GangValue operand = gang_operand(emitter, node, 0);
    return value_from(emitter, node->type, put_warp_operation(emitter, node, vector_of(emitter, &operand)));
}
