/* Pure nodes. Each tries for a linear form first; failing that, it is one scalar instruction if its operands
 * are uniform and one vector instruction if not. No instruction may trap or give poison, whatever idle lanes
 * hold.
 *
 * Precondition of divide-as-reals: the operands have at most 32 bits. They are converted as signed numbers
 * exactly when the ranges of both fit an int.
 *
 * Precondition of divide-unsigned: the ranges show that neither operand is negative.
 */
#include "codegen/cpu/vector/emitter.h"

#include "ir/query.h"

enum { MOST_OPERANDS = 3 };

static const struct {
    LLVMOpcode on_unsigned, on_signed, on_reals;
} opcodes[] = {
    [OPERATION_ADD] = {LLVMAdd, LLVMAdd, LLVMFAdd},
    [OPERATION_SUBTRACT] = {LLVMSub, LLVMSub, LLVMFSub},
    [OPERATION_MULTIPLY] = {LLVMMul, LLVMMul, LLVMFMul},
    [OPERATION_DIVIDE] = {LLVMUDiv, LLVMSDiv, LLVMFDiv},
    [OPERATION_REMAINDER] = {LLVMURem, LLVMSRem, LLVMFRem},
    [OPERATION_BIT_AND] = {LLVMAnd, LLVMAnd, LLVMAnd},
    [OPERATION_BIT_OR] = {LLVMOr, LLVMOr, LLVMOr},
    [OPERATION_BIT_XOR] = {LLVMXor, LLVMXor, LLVMXor},
    [OPERATION_SHIFT_LEFT] = {LLVMShl, LLVMShl, LLVMShl},
    [OPERATION_SHIFT_RIGHT] = {LLVMLShr, LLVMAShr, LLVMAShr},
    [OPERATION_AND] = {LLVMAnd, LLVMAnd, LLVMAnd},
    [OPERATION_OR] = {LLVMOr, LLVMOr, LLVMOr},
};

static const struct {
    LLVMIntPredicate on_unsigned, on_signed;
    LLVMRealPredicate on_reals;
} predicates[] = {
    [OPERATION_EQUAL] = {LLVMIntEQ, LLVMIntEQ, LLVMRealOEQ},
    [OPERATION_NOT_EQUAL] = {LLVMIntNE, LLVMIntNE, LLVMRealUNE},
    [OPERATION_LESS] = {LLVMIntULT, LLVMIntSLT, LLVMRealOLT},
    [OPERATION_LESS_EQUAL] = {LLVMIntULE, LLVMIntSLE, LLVMRealOLE},
    [OPERATION_GREATER] = {LLVMIntUGT, LLVMIntSGT, LLVMRealOGT},
    [OPERATION_GREATER_EQUAL] = {LLVMIntUGE, LLVMIntSGE, LLVMRealOGE},
};

static bool has_natural_operands(const SsaNode *node)
{
    return node_operand(node, 0)->range.low >= 0 && node_operand(node, 1)->range.low >= 0;
}

/* Vector units cannot divide integers, but dividing two 32-bit ones as doubles truncates to the right result.
 */
static LLVMValueRef divide_as_reals(Code *code, const SsaNode *node, LLVMValueRef left, LLVMValueRef right)
{
    bool is_signed = range_fits(node_operand(node, 0)->range, type_scalar(TYPE_INT)) &&
                     range_fits(node_operand(node, 1)->range, type_scalar(TYPE_INT));
    LLVMTypeRef real = code_type(code, type_scalar(TYPE_DOUBLE));
    LLVMValueRef reals[] = {left, right};
    for (size_t index = 0; index < COUNT_OF(reals); index++)
        reals[index] = put_cast(code, is_signed ? LLVMSIToFP : LLVMUIToFP,
                                put_resize(code, reals[index], code->i32, type_is_signed(node->type)), real);
    LLVMValueRef quotient = put_cast(code, is_signed ? LLVMFPToSI : LLVMFPToUI,
                                     put_binary(code, LLVMFDiv, reals[0], reals[1]), code->i32);
    quotient = put_resize(code, code->llvm->BuildFreeze(code->builder, quotient, ""),
                          code_type(code, node->type), false);
    if (node->operation == OPERATION_DIVIDE)
        return quotient;
    return put_binary(code, LLVMSub, left, put_binary(code, LLVMMul, quotient, right));
}

static LLVMValueRef divide(Emitter *emitter, const SsaNode *node, LLVMValueRef left, LLVMValueRef right)
{
    Code *code = emitter->code;
    bool is_signed = type_is_signed(node->type) && !has_natural_operands(node);
    if (is_signed != type_is_signed(node->type))
        count_rewrite(emitter->program, REWRITE_DIVIDE_UNSIGNED);
    LLVMOpcode opcode = is_signed ? opcodes[node->operation].on_signed : opcodes[node->operation].on_unsigned;
    const SsaNode *divisor = node_operand(node, 1);
    if (divisor->opcode == OP_CONSTANT && !node_equals(divisor, 0) && !node_equals(divisor, -1))
        return put_binary(code, opcode, left, right);

    /* A division that would trap may give any value, but a later region may recompute the node as a scalar or
     * as a vector, and both must agree. */
    LLVMValueRef would_trap = put_compare_with(code, LLVMIntEQ, right, 0);
    if (is_signed) {
        LLVMValueRef is_least = put_compare_with(code, LLVMIntEQ, left, range_of_type(node->type).low);
        would_trap =
            put_binary(code, LLVMOr, would_trap,
                       put_binary(code, LLVMAnd, is_least, put_compare_with(code, LLVMIntEQ, right, -1)));
    }
    right = put_select(code, would_trap, code_integer(code, code_type_of(code, right), 1), right);
    if (!code_lanes(code, left) || node->type->size > 4)
        return put_binary(code, opcode, left, right);
    count_rewrite(emitter->program, REWRITE_DIVIDE_AS_REALS);
    return divide_as_reals(code, node, left, right);
}

static LLVMValueRef binary(Emitter *emitter, const SsaNode *node, LLVMValueRef left, LLVMValueRef right)
{
    Code *code = emitter->code;
    const Type *type = node_operand(node, 0)->type;
    Operation operation = node->operation;
    if (operation_is_comparison(operation) && type_is_floating(type))
        return put_compare_reals(code, predicates[operation].on_reals, left, right);
    if (operation_is_comparison(operation))
        return put_compare(
            code, type_is_signed(type) ? predicates[operation].on_signed : predicates[operation].on_unsigned,
            left, right);
    if (type_is_floating(type))
        return put_binary(code, opcodes[operation].on_reals, left, right);
    if (operation == OPERATION_DIVIDE || operation == OPERATION_REMAINDER)
        return divide(emitter, node, left, right);
    if (operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT)
        right = put_with(code, LLVMAnd, right, 8 * (int64_t)type->size - 1);
    return put_binary(code,
                      type_is_signed(type) ? opcodes[operation].on_signed : opcodes[operation].on_unsigned,
                      left, right);
}

static LLVMValueRef instruction(Emitter *emitter, const SsaNode *node, LLVMValueRef *operands)
{
    Code *code = emitter->code;
    switch (node->opcode) {
    case OP_NEGATE:
        return code->llvm->BuildFNeg(code->builder, operands[0], "");
    case OP_NOT:
        return put_with(code, LLVMXor, operands[0], -1);
    case OP_BINARY:
        return binary(emitter, node, operands[0], operands[1]);
    case OP_MULTIPLY_ADD:
        return put_intrinsic(code, "llvm.fmuladd", operands, 3);
    case OP_CONVERT:
        return put_conversion(emitter, node, operands[0]);
    case OP_BITCAST:
        return put_cast(code, LLVMBitCast, operands[0], code_type(code, node->type));
    case OP_SELECT:
        return put_select(code, operands[0], operands[1], operands[2]);
    default:
        return put_builtin(emitter, node, operands);
    }
}

/* Logic works on masks as they are. Everything else sees a bool's vector with i1 lanes. */
static bool is_logic(const SsaNode *node)
{
    return node->opcode == OP_NOT || node_is_binary(node, OPERATION_AND) ||
           node_is_binary(node, OPERATION_OR);
}

static GangValue compute(Emitter *emitter, const SsaNode *node, const GangValue *values)
{
    bool is_uniform = true;
    for (size_t index = 0; index < node->operands.count; index++)
        is_uniform &= value_is_uniform(&values[index]);
    LLVMValueRef operands[MOST_OPERANDS] = {0};
    for (size_t index = 0; index < node->operands.count; index++) {
        bool is_scalar = is_uniform || (node->opcode == OP_SELECT && !index && value_is_uniform(&values[0]));
        operands[index] = is_scalar ? scalar_of(emitter, &values[index]) : vector_of(emitter, &values[index]);
        if (!is_scalar && values[index].type->kind == TYPE_BOOL && !is_logic(node))
            operands[index] = mask_bits(emitter, operands[index]);
    }
    LLVMValueRef result = instruction(emitter, node, operands);
    return !is_uniform && is_logic(node) ? (GangValue){.type = node->type, .vector = result}
                                         : value_from(emitter, node->type, result);
}

static LLVMValueRef scalar_test(Emitter *emitter, const GangValue *value, bool truth)
{
    if (value_is_uniform(value))
        return truth ? value->base : put_with(emitter->code, LLVMXor, value->base, -1);
    return truth ? value->all : value->none;
}

static void combine_scalar_tests(Emitter *emitter, const SsaNode *node, const GangValue *values,
                                 GangValue *result)
{
    if (node->opcode == OP_NOT) {
        result->all = values[0].none;
        result->none = values[0].all;
        return;
    }
    bool needs_both = node->operation == OPERATION_AND;
    LLVMValueRef left = scalar_test(emitter, &values[0], needs_both),
                 right = scalar_test(emitter, &values[1], needs_both);
    *(needs_both ? &result->all : &result->none) =
        left && right ? put_binary(emitter->code, LLVMAnd, left, right) : NULL;
    left = scalar_test(emitter, &values[0], !needs_both);
    right = scalar_test(emitter, &values[1], !needs_both);
    *(needs_both ? &result->none : &result->all) =
        left && right ? put_binary(emitter->code, LLVMOr, left, right) : NULL;
}

static GangValue find_form(Emitter *emitter, const SsaNode *node, const GangValue *values)
{
    if (!type_is_integer(node->type))
        return (GangValue){0};
    if (node->opcode == OP_BINARY)
        return linear_binary(emitter, node, values[0], values[1]);
    if (node->opcode == OP_CONVERT && value_is_linear(&values[0]))
        return linear_convert(emitter, node, values[0]);
    if (node->opcode == OP_SELECT)
        return linear_select(emitter, values[0], values[1], values[2]);
    if (node->opcode != OP_BUILTIN || (node->builtin != BUILTIN_MIN && node->builtin != BUILTIN_MAX) ||
        (value_is_uniform(&values[0]) && value_is_uniform(&values[1])))
        return (GangValue){0};
    /* A tie goes to the operand that has the steps. */
    bool is_first = !value_is_uniform(&values[0]), is_least = node->builtin == BUILTIN_MIN;
    GangValue condition = {.type = type_scalar(TYPE_BOOL)};
    linear_compare(emitter, node, is_first == is_least ? OPERATION_LESS_EQUAL : OPERATION_GREATER_EQUAL,
                   &condition);
    condition.none = NULL;
    return linear_select(emitter, condition, values[!is_first], values[is_first]);
}

GangValue emit_pure(Emitter *emitter, const SsaNode *node)
{
    GangValue values[MOST_OPERANDS] = {0};
    for (size_t index = 0; index < node->operands.count; index++)
        values[index] = gang_operand(emitter, node, index);
    GangValue form = find_form(emitter, node, values);
    if (form.base && !form.guard)
        return form;

    GangValue result = compute(emitter, node, values);
    if (value_is_uniform(&result))
        return result;
    if (form.base) {
        form.vector = result.vector;
        return form;
    }
    if (is_logic(node))
        combine_scalar_tests(emitter, node, values, &result);
    else if (node->opcode == OP_BINARY && operation_is_comparison(node->operation))
        linear_compare(emitter, node, node->operation, &result);
    return result;
}
