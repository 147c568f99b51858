/* printf and assert, which call back into the runtime.
 *
 * Both act only for active lanes. They rely on the front end to have promoted each argument of printf to an
 * integer, a float, a double or a string, and to have given assert a bool and the text of its condition.
 */
#include "codegen/cpu/vector/emitter.h"

#include <string.h>

static LLVMValueRef print_lane(Emitter *emitter, LLVMValueRef *scalars, const void *data)
{
    Code *code = emitter->code;
    const SsaNode *node = data;
    LLVMValueRef values =
        put_variable(code, code->llvm->ArrayType(code->i64, (unsigned)node->operands.count));
    for (size_t index = 1; index < node->operands.count; index++) {
        const Type *type = node_operand(node, index)->type;
        LLVMValueRef value =
            type_is_floating(type)
                ? put_cast(code, LLVMFPExt, scalars[index], code_type(code, type_scalar(TYPE_DOUBLE)))
                : put_resize(code, scalars[index], code->i64, type_is_signed(type));
        put_store(code, value, put_pointer(code, values, (int64_t)((index - 1) * sizeof(uint64_t))));
    }
    return put_call(code, code->none, launch_field(emitter, offsetof(kcc_cpu_launch, print), code->pointer),
                    (LLVMValueRef[]){emitter->launch, put_pointer(code, scalars[0], 0), values}, 3);
}

void emit_print(Emitter *emitter, const SsaNode *node)
{
    LLVMValueRef *operands = NEW_ARRAY(emitter->code->context, LLVMValueRef, node->operands.count);
    for (size_t index = 0; index < node->operands.count; index++) {
        GangValue operand = gang_operand(emitter, node, index);
        operands[index] = contents_of(emitter, &operand);
    }
    for_each_lane(emitter, &(LaneWork){print_lane, node, NULL, false}, operands, node->operands.count);
}

void emit_assertion(Emitter *emitter, const SsaNode *node)
{
    Code *code = emitter->code;
    GangValue condition = gang_operand(emitter, node, 0);
    LLVMValueRef fails =
        mask_any(emitter, mask_active(emitter, mask_not(emitter, vector_of(emitter, &condition))));
    LLVMBasicBlockRef holds = code_block(code, "holds"), failure = code_block(code, "failure");
    put_likely_branch(code, mask_not(emitter, fails), holds, failure);

    code_move_to(code, failure);
    Position position = span_position(code->context, node->span);
    const char *message = context_format(code->context, "%s:%u: %s", position.path ? position.path : "",
                                         position.line, node_operand(node, 1)->string->string);
    put_call(code, code->none, launch_field(emitter, offsetof(kcc_cpu_launch, fail), code->pointer),
             (LLVMValueRef[]){emitter->launch, code_bytes(code, message, strlen(message), 1)}, 2);
    put_jump(code, emitter->exit);
    code_move_to(code, holds);
}
