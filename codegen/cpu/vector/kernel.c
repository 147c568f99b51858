/* The two functions of a kcc_cpu_kernel.
 *
 * Gangs are shaped to the block. A kernel that declares none is written for a few kinds of block, the last of
 * which fits any block, and picks one for each call.
 *
 * The code relies on the runtime for a block of the declared size, a grid with no empty axis, and shared and
 * scratch memory that no other worker uses. A worker's range of blocks may be empty, and may start or end in
 * the middle of a row.
 */
#include "codegen/cpu/vector/kernel.h"

#include "codegen/cpu/vector/emitter.h"

#include <string.h>

static const KnownBlockSize common_shapes[] = {{.multiple = {32, 1, 1}}, {.multiple = {8, 4, 1}}};

void set_processor_attributes(Code *code, const Processor *processor)
{
    const char *width = context_format(code->context, "%u", 32 * processor->registers.lanes);
    code_set_attribute(code, code->function, "target-cpu", processor->name);
    code_set_attribute(code, code->function, "target-features", processor->features);
    code_set_attribute(code, code->function, "prefer-vector-width", width);
    code_set_attribute(code, code->function, "min-legal-vector-width", width);
}

static void begin_run(Emitter *emitter, const char *suffix)
{
    Code *code = emitter->code;
    const Processor *processor = emitter->processor;
    LLVMTypeRef parameters[RUN_PARAMETERS] = {code->pointer, code->i64, code->i64, code->pointer,
                                              code->pointer};
    const char *name =
        context_format(code->context, "kcc.%s.%s%s", emitter->program->kernel->name, processor->name, suffix);
    LLVMValueRef function = code_begin_function(code, name, code->none, parameters, RUN_PARAMETERS);
    set_processor_attributes(code, processor);
    /* Where each lane has a pointer of its own, it is written as an index from the null pointer. Without
     * this, LLVM would assume that such an access aliases nothing. */
    code_set_attribute(code, function, "null_pointer_is_valid", NULL);
    emitter->launch = code->llvm->GetParam(function, RUN_LAUNCH);
}

/* Blocks go row by row, so that only a row's first one needs a division. */
static void emit_blocks(Emitter *emitter)
{
    Code *code = emitter->code;
    LLVMValueRef first = code->llvm->GetParam(code->function, RUN_FIRST),
                 end = code->llvm->GetParam(code->function, RUN_END);
    LLVMBasicBlockRef work = code_block(code, "work");
    put_branch(code, put_compare(code, LLVMIntULT, first, end), work, emitter->exit);
    code_move_to(code, work);
    LLVMValueRef width = grid_size(emitter, 0), height = grid_size(emitter, 1);

    CountedLoop row = counter_open(code, "row", first);
    LLVMValueRef start = put_binary(code, LLVMURem, row.index, width),
                 rest = put_binary(code, LLVMUDiv, row.index, width);
    emitter->block[1] = put_binary(code, LLVMURem, rest, height);
    emitter->block[2] = put_binary(code, LLVMUDiv, rest, height);
    LLVMValueRef length = put_intrinsic(
        code, "llvm.umin",
        (LLVMValueRef[]){put_binary(code, LLVMSub, width, start), put_binary(code, LLVMSub, end, row.index)},
        2);
    emitter->row_start = start;
    emitter->row_end = put_binary(code, LLVMAdd, start, length);
    emit_row_of_blocks(emitter);
    counter_close(code, row, length, end);
    put_jump(code, emitter->exit);
}

static LLVMValueRef emit_run(Emitter emitter, KnownBlockSize shape, const char *suffix)
{
    Code *code = emitter.code;
    emitter.shape = shape;
    emitter.values = NEW_ARRAY(code->context, GangValue, emitter.program->node_count);
    emitter.uniform_cells = NEW_ARRAY(code->context, LLVMValueRef, emitter.program->cell_count);
    begin_run(&emitter, suffix);
    /* LLVM would otherwise spill vectors across cache lines. */
    code_align_stack(code, CACHE_LINE);
    debug_begin_function(code, emitter.program->kernel);
    emitter.shared =
        put_cast(code, LLVMPtrToInt, code->llvm->GetParam(code->function, RUN_SHARED), code->i64);
    emitter.scratch =
        put_cast(code, LLVMPtrToInt, code->llvm->GetParam(code->function, RUN_SCRATCH), code->i64);
    emitter.votes = put_zeroed_variable(code, code->i64);
    emitter.exit = code_block(code, "exit");
    emit_blocks(&emitter);
    code_move_to(code, emitter.exit);
    if (emitter.has_bypassed_cache)
        put_overloaded(code, "llvm.x86.sse.sfence", NULL, 0, NULL, 0);
    code->llvm->BuildRetVoid(code->builder);
    return code->function;
}

static LLVMValueRef emit_choice_of_runs(Emitter emitter)
{
    Code *code = emitter.code;
    LLVMValueRef runs[COUNT_OF(common_shapes)];
    bool is_quick = emitter.program->settings->optimization >= 2 &&
                    (!IS_X86 || emitter.processor->level > KCC_CPU_BASELINE);
    for (size_t index = 0; is_quick && index < COUNT_OF(common_shapes); index++) {
        const uint32_t *multiple = common_shapes[index].multiple;
        runs[index] = emit_run(emitter, common_shapes[index],
                               context_format(code->context, ".%ux%u", multiple[0], multiple[1]));
        emitter.warns = false;
    }
    LLVMValueRef chosen = emit_run(emitter, (KnownBlockSize){.multiple = {1, 1, 1}}, ".any");
    if (!is_quick)
        return chosen;

    begin_run(&emitter, "");
    for (size_t index = COUNT_OF(common_shapes); index-- > 0;) {
        const uint32_t *multiple = common_shapes[index].multiple;
        LLVMValueRef excess =
            put_binary(code, LLVMOr, put_with(code, LLVMAnd, block_size(&emitter, 0), multiple[0] - 1),
                       put_with(code, LLVMAnd, block_size(&emitter, 1), multiple[1] - 1));
        chosen = put_select(code, put_compare_with(code, LLVMIntEQ, excess, 0), runs[index], chosen);
    }
    LLVMValueRef operands[RUN_PARAMETERS];
    for (unsigned index = 0; index < RUN_PARAMETERS; index++)
        operands[index] = code->llvm->GetParam(code->function, index);
    put_call(code, code->none, chosen, operands, RUN_PARAMETERS);
    code->llvm->BuildRetVoid(code->builder);
    return code->function;
}

static LLVMValueRef emit_scratch_bytes(Code *code, const ThreadProgram *program, const Processor *processor)
{
    code_begin_function(code, context_format(code->context, "kcc.%s.scratch_bytes", program->kernel->name),
                        code->i64, &code->pointer, 1);
    set_processor_attributes(code, processor);
    const uint64_t bytes = program->frame_bytes * frame_spread(program) + 2 * MARGIN,
                   hints = program->has_waiting_loop ? KCC_CPU_BLOCKS_MAY_WAIT : 0;
    code->llvm->BuildRet(code->builder, code_integer(code, code->i64, (int64_t)(bytes | hints)));
    return code->function;
}

KnownBlockSize declared_block_shape(const Function *kernel)
{
    KnownBlockSize shape;
    memcpy(shape.size, kernel->block, sizeof shape.size);
    for (unsigned axis = 0; axis < 3; axis++)
        shape.multiple[axis] = shape.size[axis] ? shape.size[axis] & -shape.size[axis] : 1;
    return shape;
}

LLVMValueRef emit_kernel(Code *code, const ThreadProgram *program, const Processor *processor, bool warns)
{
    Emitter emitter = {.code = code, .processor = processor, .program = program, .warns = warns};
    const KnownBlockSize shape = declared_block_shape(program->kernel);
    LLVMValueRef run = shape.size[0] ? emit_run(emitter, shape, "") : emit_choice_of_runs(emitter);
    LLVMValueRef scratch_bytes = emit_scratch_bytes(code, program, processor);
    return code->llvm->ConstStructInContext(code->llvm_context, (LLVMValueRef[]){scratch_bytes, run}, 2,
                                            false);
}
