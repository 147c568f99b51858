/* Running the threads of a block in turn, each as a fiber of the C library's <ucontext.h>.
 *
 * A thread runs until it must wait for others, and threads are resumed in the order of their numbers:
 *
 *     do {
 *         for (each warp) {
 *             resume(warp, AT_BARRIER);
 *             while (resume(warp, PAUSED) || resume(warp, AT_WARP_OPERATION))
 *                 ;
 *         }
 *     } while (some thread was at a barrier);
 *
 * To a debugger, waiting is a call that returns later on the same stack. So `next` over a barrier stays in
 * its thread. The scheduler has no lines, and so `step` never enters it.
 */
#include "codegen/cpu/debug/debuggable.h"

#include "codegen/cpu/debug/fibers.h"
#include "ir/query.h"

/* For printf, the maths library, signal handlers and the debugger's own calls. */
enum { STACK_RESERVE = 128 << 10, STACK_ALIGNMENT = 4096 };

LLVMValueRef begin_debuggable_function(const KernelWriter *owner, const char *name, LLVMTypeRef result,
                                       LLVMTypeRef *parameters, unsigned count)
{
    Code *code = owner->code;
    code_begin_function(code, context_format(code->context, "kcc.%s.%s", owner->kernel->name, name), result,
                        parameters, count);
    set_processor_attributes(code, owner->processor);
    code_set_attribute(code, code->function, "frame-pointer", "all");
    code_set_attribute(code, code->function, "null_pointer_is_valid", NULL);
    return code->function;
}

static LLVMValueRef parameter(const Code *code, unsigned index)
{
    return code->llvm->GetParam(code->function, index);
}

static LLVMValueRef wide(const Code *code, uint64_t value)
{
    return code_integer(code, code->i64, (int64_t)value);
}

static LLVMValueRef load_field(Code *code, LLVMTypeRef type, LLVMValueRef record, size_t offset)
{
    return put_load(code, type, put_pointer(code, record, (int64_t)offset));
}

static void store_field(Code *code, LLVMValueRef value, LLVMValueRef record, size_t offset)
{
    put_store(code, value, put_pointer(code, record, (int64_t)offset));
}

/* The address `offset + index * stride` bytes past `base`. */
static LLVMValueRef element_at(Code *code, LLVMValueRef base, uint64_t offset, LLVMValueRef index,
                               uint64_t stride)
{
    LLVMValueRef bytes =
        put_with(code, LLVMAdd, put_with(code, LLVMMul, index, (int64_t)stride), (int64_t)offset);
    return code->llvm->BuildGEP2(code->builder, code->i8, base, &bytes, 1, "");
}

static LLVMValueRef fiber_at(Code *code, LLVMValueRef scheduler, LLVMValueRef number)
{
    return element_at(code, scheduler, offsetof(FiberScheduler, fibers), number, sizeof(Fiber));
}

/* Both records begin with their context. */
static void switch_context(Code *code, LLVMValueRef from, LLVMValueRef to)
{
    put_external_call(code, code->i32, "swapcontext", (LLVMValueRef[]){from, to}, 2, 2);
}

static LLVMValueRef frame_address_here(Code *code)
{
    return put_overloaded(code, "llvm.frameaddress", &code->pointer, 1,
                          (LLVMValueRef[]){code_integer(code, code->i32, 0)}, 1);
}

static LLVMValueRef has_failed(Code *code, LLVMValueRef scheduler)
{
    return put_compare_with(code, LLVMIntNE,
                            load_field(code, code->i32, scheduler, offsetof(FiberScheduler, has_failed)), 0);
}

/* ---- What a fiber runs ---- */

static LLVMValueRef write_suspend(const KernelWriter *owner)
{
    Code *code = owner->code;
    begin_debuggable_function(owner, "suspend", code->none, (LLVMTypeRef[]){code->pointer, code->i32}, 2);
    LLVMValueRef fiber = parameter(code, 0);
    store_field(code, parameter(code, 1), fiber, offsetof(Fiber, state));
    switch_context(code, fiber, load_field(code, code->pointer, fiber, offsetof(Fiber, scheduler)));
    code->llvm->BuildRetVoid(code->builder);
    return code->function;
}

static LLVMValueRef write_thread(const KernelWriter *owner)
{
    Code *code = owner->code;
    begin_debuggable_function(owner, "thread", code->none, &code->pointer, 1);
    LLVMValueRef fiber = parameter(code, 0),
                 scheduler = load_field(code, code->pointer, fiber, offsetof(Fiber, scheduler));
    /* This function never returns, so it can take the saved frame pointer and return address of the function
     * that started it. A backtrace then goes on into the host program. */
    if (IS_X86)
        put_copy(code, frame_address_here(code),
                 load_field(code, code->pointer, scheduler, offsetof(FiberScheduler, frame)),
                 2 * sizeof(void *));

    LLVMValueRef launch = load_field(code, code->pointer, scheduler, offsetof(FiberScheduler, launch));
    LLVMValueRef arguments = load_field(code, code->pointer, launch, offsetof(kcc_cpu_launch, arguments));
    const VariableList *parameters = &owner->kernel->parameters;
    const unsigned count = FIRST_ARGUMENT_PARAMETER + (unsigned)parameters->count;
    LLVMValueRef *operands = NEW_ARRAY(code->context, LLVMValueRef, count);
    operands[FIBER_PARAMETER] = fiber;
    operands[RESULT_PARAMETER] = code->llvm->ConstNull(code->pointer);
    for (size_t index = 0; index < parameters->count; index++)
        operands[FIRST_ARGUMENT_PARAMETER + index] =
            variable_is_private(parameters->items[index])
                ? load_field(code, code->pointer, arguments, index * sizeof(void *))
                : code->llvm->ConstNull(code->pointer);
    put_call(code, code->none, map_get(&owner->functions, owner->kernel), operands, count);
    put_call(code, code->none, owner->suspend,
             (LLVMValueRef[]){fiber, code_integer(code, code->i32, FIBER_FINISHED)}, 2);
    code->llvm->BuildRetVoid(code->builder);
    return code->function;
}

/* ---- What the worker runs ---- */

/* bool resume(scheduler, first, end, state) runs each of those threads that is in that state, until it waits
 * again or finishes. It returns whether there was any. */
static LLVMValueRef write_resume(const KernelWriter *owner)
{
    Code *code = owner->code;
    begin_debuggable_function(owner, "resume", code->i1,
                              (LLVMTypeRef[]){code->pointer, code->i64, code->i64, code->i32}, 4);
    LLVMValueRef scheduler = parameter(code, 0), has_run = put_zeroed_variable(code, code->i1);
    store_field(code, frame_address_here(code), scheduler, offsetof(FiberScheduler, frame));
    CountedLoop thread = counter_open(code, "thread", parameter(code, 1));
    LLVMValueRef fiber = fiber_at(code, scheduler, thread.index);
    LLVMValueRef is_elsewhere = put_compare(
        code, LLVMIntNE, load_field(code, code->i32, fiber, offsetof(Fiber, state)), parameter(code, 3));
    LLVMBasicBlockRef run = code_block(code, "run"), next = code_block(code, "next");
    put_branch(code, put_binary(code, LLVMOr, is_elsewhere, has_failed(code, scheduler)), next, run);
    code_move_to(code, run);
    switch_context(code, scheduler, fiber);
    put_store(code, code_integer(code, code->i1, true), has_run);
    put_jump(code, next);
    code_move_to(code, next);
    counter_close(code, thread, wide(code, 1), parameter(code, 2));
    code->llvm->BuildRet(code->builder, put_load(code, code->i1, has_run));
    return code->function;
}

static LLVMValueRef launch_size(Code *code, LLVMValueRef launch, size_t member, unsigned axis)
{
    return put_resize(code, load_field(code, code->i32, launch, member + axis * sizeof(uint32_t)), code->i64,
                      false);
}

static LLVMValueRef threads_in_block(Code *code, LLVMValueRef launch)
{
    LLVMValueRef total = wide(code, 1);
    for (unsigned axis = 0; axis < 3; axis++)
        total = put_binary(code, LLVMMul, total,
                           launch_size(code, launch, offsetof(kcc_cpu_launch, block), axis));
    return total;
}

static uint64_t stack_size(const KernelWriter *owner)
{
    return align_up(owner->stack_bytes + STACK_RESERVE, STACK_ALIGNMENT);
}

/* Threads that never wait can all use one stack. */
static uint64_t stack_stride(const KernelWriter *owner)
{
    return owner->has_suspension_point ? stack_size(owner) : 0;
}

static void set_coordinates(Code *code, LLVMValueRef fiber, LLVMValueRef block, LLVMValueRef thread)
{
    LLVMValueRef launch = parameter(code, RUN_LAUNCH), lane = put_with(code, LLVMAnd, thread, WARP_SIZE - 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        LLVMValueRef threads = launch_size(code, launch, offsetof(kcc_cpu_launch, block), axis),
                     blocks = launch_size(code, launch, offsetof(kcc_cpu_launch, grid), axis);
        LLVMValueRef in_block = put_binary(code, LLVMURem, thread, threads),
                     in_grid = put_binary(code, LLVMURem, block, blocks);
        const LLVMValueRef values[COORDINATE_KINDS] = {
            [COORDINATE_THREAD] = in_block,
            [COORDINATE_BLOCK] = in_grid,
            [COORDINATE_BLOCK_SIZE] = threads,
            [COORDINATE_GRID_SIZE] = blocks,
            [COORDINATE_GLOBAL] =
                put_binary(code, LLVMAdd, put_binary(code, LLVMMul, in_grid, threads), in_block),
            [COORDINATE_LANE] = lane,
        };
        for (Coordinate kind = 0; kind <= COORDINATE_LANE; kind++)
            store_field(code, put_resize(code, values[kind], code->i32, false), fiber,
                        coordinate_offset(kind, axis));
        thread = put_binary(code, LLVMUDiv, thread, threads);
        block = put_binary(code, LLVMUDiv, block, blocks);
    }
}

static void create_fibers(const KernelWriter *owner, LLVMValueRef entry, LLVMValueRef block,
                          LLVMValueRef threads)
{
    Code *code = owner->code;
    LLVMValueRef scheduler = parameter(code, RUN_SCRATCH);
    CountedLoop thread = counter_open(code, "thread", wide(code, 0));
    LLVMValueRef fiber = fiber_at(code, scheduler, thread.index);
    store_field(code, scheduler, fiber, offsetof(Fiber, scheduler));
    store_field(code, code_integer(code, code->i32, FIBER_AT_BARRIER), fiber, offsetof(Fiber, state));
    set_coordinates(code, fiber, block, thread.index);

    put_external_call(code, code->i32, "getcontext", &fiber, 1, 1);
    store_field(code, element_at(code, scheduler, sizeof(FiberScheduler), thread.index, stack_stride(owner)),
                fiber, offsetof(Fiber, context.uc_stack.ss_sp));
    store_field(code, wide(code, stack_size(owner)), fiber, offsetof(Fiber, context.uc_stack.ss_size));
    store_field(code, code->llvm->ConstNull(code->pointer), fiber, offsetof(Fiber, context.uc_link));
    /* On 64-bit machines glibc passes a pointer among these arguments whole. */
    put_external_call(code, code->none, "makecontext",
                      (LLVMValueRef[]){fiber, entry, code_integer(code, code->i32, 1), fiber}, 4, 3);
    counter_close(code, thread, wide(code, 1), threads);
}

static void clear_bytes(Code *code, LLVMValueRef address, uint64_t size)
{
    put_external_call(code, code->pointer, "memset",
                      (LLVMValueRef[]){address, code_integer(code, code->i32, 0), wide(code, size)}, 3, 3);
}

/* Makes what the threads wrote before they waited into what they read next. */
static void publish(Code *code, size_t written, size_t published, uint64_t size)
{
    LLVMValueRef scheduler = parameter(code, RUN_SCRATCH),
                 source = put_pointer(code, scheduler, (int64_t)written);
    put_copy(code, put_pointer(code, scheduler, (int64_t)published), source, size);
    clear_bytes(code, source, size);
}

static LLVMValueRef resume_warp(Code *code, LLVMValueRef resume, LLVMValueRef first, LLVMValueRef threads,
                                FiberState state)
{
    LLVMValueRef end = put_intrinsic(code, "llvm.umin",
                                     (LLVMValueRef[]){put_with(code, LLVMAdd, first, WARP_SIZE), threads}, 2);
    return put_call(
        code, code->i1, resume,
        (LLVMValueRef[]){parameter(code, RUN_SCRATCH), first, end, code_integer(code, code->i32, state)}, 4);
}

/* The loops of this file's opening comment. */
static void run_block(Code *code, LLVMValueRef resume, LLVMValueRef threads, LLVMValueRef has_run)
{
    LLVMBasicBlockRef phase = code_block(code, "phase"), paused = code_block(code, "paused"),
                      exchange = code_block(code, "exchange"), waiting = code_block(code, "waiting"),
                      finished = code_block(code, "finished");
    put_jump(code, phase);
    code_move_to(code, phase);
    publish(code, offsetof(FiberScheduler, votes_cast), offsetof(FiberScheduler, votes_counted),
            sizeof(uint32_t));
    put_store(code, code_integer(code, code->i1, false), has_run);

    CountedLoop warp = counter_open(code, "warp", wide(code, 0));
    LLVMValueRef had_thread = resume_warp(code, resume, warp.index, threads, FIBER_AT_BARRIER);
    put_store(code, put_binary(code, LLVMOr, put_load(code, code->i1, has_run), had_thread), has_run);
    put_jump(code, paused);
    code_move_to(code, paused);
    put_branch(code, resume_warp(code, resume, warp.index, threads, FIBER_PAUSED), paused, exchange);
    code_move_to(code, exchange);
    publish(code, offsetof(FiberScheduler, warp_operands_written), offsetof(FiberScheduler, warp_operands),
            sizeof(uint64_t[WARP_SIZE]));
    put_branch(code, resume_warp(code, resume, warp.index, threads, FIBER_AT_WARP_OPERATION), paused,
               waiting);
    code_move_to(code, waiting);
    counter_close(code, warp, wide(code, WARP_SIZE), threads);

    put_branch(code, put_load(code, code->i1, has_run), phase, finished);
    code_move_to(code, finished);
}

static LLVMValueRef write_run(const KernelWriter *owner)
{
    Code *code = owner->code;
    LLVMValueRef entry = write_thread(owner), resume = write_resume(owner);
    LLVMTypeRef parameters[RUN_PARAMETERS] = {code->pointer, code->i64, code->i64, code->pointer,
                                              code->pointer};
    begin_debuggable_function(owner, "run", code->none, parameters, RUN_PARAMETERS);
    LLVMValueRef scheduler = parameter(code, RUN_SCRATCH), has_run = put_variable(code, code->i1);
    clear_bytes(code, scheduler, offsetof(FiberScheduler, fibers));
    store_field(code, parameter(code, RUN_LAUNCH), scheduler, offsetof(FiberScheduler, launch));
    store_field(code, parameter(code, RUN_SHARED), scheduler, offsetof(FiberScheduler, shared));
    LLVMValueRef threads = threads_in_block(code, parameter(code, RUN_LAUNCH));

    CountedLoop block = counter_open(code, "block", parameter(code, RUN_FIRST));
    LLVMBasicBlockRef work = code_block(code, "work"), exit = code_block(code, "exit");
    LLVMValueRef is_past_end = put_compare(code, LLVMIntUGE, block.index, parameter(code, RUN_END));
    put_branch(code, put_binary(code, LLVMOr, is_past_end, has_failed(code, scheduler)), exit, work);
    code_move_to(code, work);
    create_fibers(owner, entry, block.index, threads);
    run_block(code, resume, threads, has_run);
    put_incoming(code, block.index, put_with(code, LLVMAdd, block.index, 1), code_here(code));
    put_jump(code, block.top);
    code_move_to(code, exit);
    code->llvm->BuildRetVoid(code->builder);
    return code->function;
}

static LLVMValueRef write_scratch_bytes(const KernelWriter *owner)
{
    Code *code = owner->code;
    begin_debuggable_function(owner, "scratch_bytes", code->i64, &code->pointer, 1);
    LLVMValueRef later_threads = put_with(code, LLVMSub, threads_in_block(code, parameter(code, 0)), 1);
    const uint64_t fixed = (sizeof(FiberScheduler) + stack_size(owner)) | KCC_CPU_WANTS_ONE_WORKER;
    code->llvm->BuildRet(code->builder,
                         put_with(code, LLVMAdd,
                                  put_with(code, LLVMMul, later_threads, (int64_t)stack_stride(owner)),
                                  (int64_t)fixed));
    return code->function;
}

LLVMValueRef emit_debuggable_kernel(Code *code, Module *module, const Function *kernel,
                                    const Processor *processor)
{
    KernelWriter owner = {.code = code, .module = module, .kernel = kernel, .processor = processor};
    owner.suspend = write_suspend(&owner);
    const FunctionList functions = reachable_functions(code->context, kernel);
    for (size_t index = 0; index < functions.count; index++)
        write_function(&owner, functions.items[index]);
    LLVMValueRef members[] = {write_scratch_bytes(&owner), write_run(&owner)};
    return code->llvm->ConstStructInContext(code->llvm_context, members, COUNT_OF(members), false);
}
