/* What calls back into the runtime: printf, assert, the heap, the clock, and waiting for other blocks.
 *
 * The first two act only for active lanes. They rely on the front end to have promoted each argument of
 * printf to an integer, a float, a double or a string, and to have given assert a bool and the text of its
 * condition.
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

static LLVMValueRef text_constant(Code *code, const char *text)
{
    return code_bytes(code, text, strlen(text), 1);
}

static LLVMValueRef report_lane(Emitter *emitter, LLVMValueRef *thread, const void *data)
{
    static const char format[] = "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n";
    Code *code = emitter->code;
    const SsaNode *node = data;
    const Position position = span_position(code->context, node->span);
    const LLVMValueRef items[] = {text_constant(code, position.path ? position.path : ""),
                                  code_integer(code, code->i64, position.line),
                                  text_constant(code, emitter->program->kernel->source_name),
                                  emitter->block[0],
                                  emitter->block[1],
                                  emitter->block[2],
                                  put_resize(code, thread[0], code->i64, false),
                                  put_resize(code, thread[1], code->i64, false),
                                  put_resize(code, thread[2], code->i64, false),
                                  text_constant(code, node_operand(node, 1)->string->string)};
    LLVMValueRef values = put_variable(code, code->llvm->ArrayType(code->i64, COUNT_OF(items)));
    for (size_t index = 0; index < COUNT_OF(items); index++)
        put_store(code, items[index], put_pointer(code, values, (int64_t)(index * sizeof(uint64_t))));
    return put_call(code, code->none,
                    launch_field(emitter, offsetof(kcc_cpu_launch, print_error), code->pointer),
                    (LLVMValueRef[]){emitter->launch, text_constant(code, format), values}, 3);
}

/* Prints what a GPU prints for each of the lanes. */
static void report_failures(Emitter *emitter, const SsaNode *node, LLVMValueRef lanes)
{
    LLVMValueRef thread[3], outer = emitter->gang.mask;
    for (unsigned axis = 0; axis < 3; axis++)
        thread[axis] = contents_of(emitter, &emitter->gang.thread[axis]);
    emitter->gang.mask = lanes;
    for_each_lane(emitter, &(LaneWork){report_lane, node, NULL, false}, thread, COUNT_OF(thread));
    emitter->gang.mask = outer;
}

void emit_assertion(Emitter *emitter, const SsaNode *node)
{
    Code *code = emitter->code;
    GangValue condition = gang_operand(emitter, node, 0);
    LLVMValueRef failing = mask_active(emitter, mask_not(emitter, vector_of(emitter, &condition)));
    LLVMValueRef fails = mask_any(emitter, failing);
    LLVMBasicBlockRef holds = code_block(code, "holds"), failure = code_block(code, "failure");
    put_likely_branch(code, mask_not(emitter, fails), holds, failure);

    code_move_to(code, failure);
    if (emitter->program->settings->is_unit)
        report_failures(emitter, node, failing);
    Position position = span_position(code->context, node->span);
    const char *message = context_format(code->context, "%s:%u: %s", position.path ? position.path : "",
                                         position.line, node_operand(node, 1)->string->string);
    put_call(code, code->none, launch_field(emitter, offsetof(kcc_cpu_launch, fail), code->pointer),
             (LLVMValueRef[]){emitter->launch, text_constant(code, message)}, 2);
    put_jump(code, emitter->exit);
    code_move_to(code, holds);
}

/* Calls the launch's function at `offset`, and leaves the kernel if that says that another block has failed.
 */
static void wait_in_runtime(Emitter *emitter, size_t offset)
{
    Code *code = emitter->code;
    LLVMValueRef goes_on =
        put_call(code, code->i32, launch_field(emitter, offset, code->pointer), &emitter->launch, 1);
    LLVMBasicBlockRef resumed = code_block(code, "resumed");
    put_likely_branch(code, put_compare_with(code, LLVMIntNE, goes_on, 0), resumed, emitter->exit);
    code_move_to(code, resumed);
}

void emit_pause(Emitter *emitter)
{
    wait_in_runtime(emitter, offsetof(kcc_cpu_launch, pause));
}

void emit_grid_barrier(Emitter *emitter, const SsaNode *node)
{
    Code *code = emitter->code;
    GangValue is_first = gang_operand(emitter, node, 0);
    LLVMBasicBlockRef wait = code_block(code, "wait"), after = code_block(code, "after");
    put_branch(code, mask_any(emitter, mask_active(emitter, vector_of(emitter, &is_first))), wait, after);
    code_move_to(code, wait);
    wait_in_runtime(emitter, offsetof(kcc_cpu_launch, wait_for_grid));
    put_jump(code, after);
    code_move_to(code, after);
}

GangValue emit_query(Emitter *emitter, const SsaNode *node)
{
    Code *code = emitter->code;
    LLVMValueRef answer =
        node->builtin == BUILTIN_CLOCK
            ? put_call(code, code->i64, launch_field(emitter, offsetof(kcc_cpu_launch, clock), code->pointer),
                       NULL, 0)
            : put_compare_with(code, LLVMIntNE,
                               launch_field(emitter, offsetof(kcc_cpu_launch, is_cooperative), code->i32), 0);
    return value_uniform(emitter, node->type, answer);
}

static LLVMValueRef call_heap(Emitter *emitter, LLVMValueRef *scalars, const void *data)
{
    Code *code = emitter->code;
    const SsaNode *node = data;
    const char *name = builtin_row(node->builtin)->spellings[TARGET_LLVM];
    if (node->builtin == BUILTIN_RELEASE)
        return put_external_call(code, code->none, name, (LLVMValueRef[]){put_pointer(code, scalars[0], 0)},
                                 1, 1);
    return put_cast(code, LLVMPtrToInt, put_external_call(code, code->pointer, name, scalars, 1, 1),
                    code->i64);
}

GangValue emit_heap_call(Emitter *emitter, const SsaNode *node)
{
    GangValue operand = gang_operand(emitter, node, 0);
    const LaneWork work = {call_heap, node, node->builtin == BUILTIN_ALLOCATE ? emitter->code->i64 : NULL,
                           false};
    LLVMValueRef addresses =
        for_each_lane(emitter, &work, (LLVMValueRef[]){contents_of(emitter, &operand)}, 1);
    return (GangValue){.type = node->type, .vector = addresses};
}
