/* Running the threads of a block in turn, each as a fiber of the C library's <ucontext.h>.
 *
 * A thread runs until it must wait for others, and threads are resumed in the order of their numbers:
 *
 *     do {
 *         state = AT_BARRIER;
 *         do {
 *             for (each warp) {
 *                 resume(warp, state);
 *                 while (resume(warp, PAUSED furthest behind) ||
 *                        (no lane is SPINNING && resume(warp, AT_WARP_OPERATION)))
 *                     ;
 *             }
 *             state = SPINNING;
 *         } while (some thread is SPINNING);
 *     } while (some thread is AT_BARRIER);
 *
 * Old code counts on a warp running in lockstep through volatile accesses, and optimised code obliges. So a
 * thread pauses before each such access, and after each statement and each trip of a loop that holds one.
 * Since the lanes that are furthest behind go first, those that skip a branch wait for those that take it.
 *
 * That alone would starve the thread that a spin loop waits for, if it is further on or in another warp. So
 * a loop with an atomic or a volatile load, once it has made many trips, lets all others run after each trip.
 *
 * To a debugger, waiting is a call that returns later on the same stack. So `next` over a barrier stays in
 * its thread. The scheduler has no lines, and so `step` never enters it.
 */
#include "codegen/cpu/debug/debuggable.h"

#include "codegen/cpu/debug/fibers.h"
#include "ir/build.h"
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
    if (owner->zeroing)
        put_call(code, code->none, owner->zeroing, operands, FIRST_ARGUMENT_PARAMETER);
    put_call(code, code->none, owner->body, operands, count);
    put_call(code, code->none, owner->suspend,
             (LLVMValueRef[]){fiber, code_integer(code, code->i32, FIBER_FINISHED)}, 2);
    code->llvm->BuildRetVoid(code->builder);
    return code->function;
}

/* ---- What the worker runs ---- */

/* As an unsigned number, this is past every position. */
enum { NO_POSITION = -1 };

/* Both take (scheduler, first, end, state), and look at those of the threads that are in that state. */
typedef struct {
    LLVMValueRef earliest, resume;
} SchedulerFunctions;

static LLVMValueRef is_in_state(Code *code, LLVMValueRef fiber, LLVMValueRef state)
{
    return put_compare(code, LLVMIntEQ, load_field(code, code->i32, fiber, offsetof(Fiber, state)), state);
}

/* Returns the least of their positions, or NO_POSITION. */
static LLVMValueRef write_earliest(const KernelWriter *owner)
{
    Code *code = owner->code;
    begin_debuggable_function(owner, "earliest", code->i64,
                              (LLVMTypeRef[]){code->pointer, code->i64, code->i64, code->i32}, 4);
    LLVMValueRef least = put_variable(code, code->i64), none = code_integer(code, code->i64, NO_POSITION);
    put_store(code, none, least);
    CountedLoop thread = counter_open(code, "thread", parameter(code, 1));
    LLVMValueRef fiber = fiber_at(code, parameter(code, 0), thread.index);
    LLVMValueRef position = put_select(code, is_in_state(code, fiber, parameter(code, 3)),
                                       load_field(code, code->i64, fiber, offsetof(Fiber, position)), none);
    put_store(
        code,
        put_intrinsic(code, "llvm.umin", (LLVMValueRef[]){put_load(code, code->i64, least), position}, 2),
        least);
    counter_close(code, thread, wide(code, 1), parameter(code, 2));
    code->llvm->BuildRet(code->builder, put_load(code, code->i64, least));
    return code->function;
}

/* Runs each that is not past the position in a fifth parameter, until it waits again or finishes. Returns
 * whether there was any. */
static LLVMValueRef write_resume(const KernelWriter *owner)
{
    Code *code = owner->code;
    begin_debuggable_function(owner, "resume", code->i1,
                              (LLVMTypeRef[]){code->pointer, code->i64, code->i64, code->i32, code->i64}, 5);
    LLVMValueRef scheduler = parameter(code, 0), has_run = put_zeroed_variable(code, code->i1);
    store_field(code, frame_address_here(code), scheduler, offsetof(FiberScheduler, frame));
    CountedLoop thread = counter_open(code, "thread", parameter(code, 1));
    LLVMValueRef fiber = fiber_at(code, scheduler, thread.index);
    LLVMValueRef is_due = put_binary(
        code, LLVMAnd, is_in_state(code, fiber, parameter(code, 3)),
        put_compare(code, LLVMIntULE, load_field(code, code->i64, fiber, offsetof(Fiber, position)),
                    parameter(code, 4)));
    LLVMBasicBlockRef run = code_block(code, "run"), next = code_block(code, "next");
    put_branch(code,
               put_select(code, has_failed(code, scheduler), code_integer(code, code->i1, false), is_due),
               run, next);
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

static LLVMValueRef operands_of_warp(Code *code, LLVMValueRef thread)
{
    return element_at(code, parameter(code, RUN_SCRATCH), offsetof(FiberScheduler, warp_operands_written),
                      put_with(code, LLVMAnd, thread, -WARP_SIZE), sizeof(uint64_t));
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
    store_field(code, operands_of_warp(code, thread.index), fiber, offsetof(Fiber, warp_operands_written));
    store_field(code, wide(code, 0), fiber, offsetof(Fiber, position));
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
static void publish(Code *code, LLVMValueRef written, size_t published, uint64_t size)
{
    put_copy(code, put_pointer(code, parameter(code, RUN_SCRATCH), (int64_t)published), written, size);
    clear_bytes(code, written, size);
}

typedef struct {
    SchedulerFunctions functions;
    LLVMValueRef first, end;
} ThreadRange;

static LLVMValueRef state_constant(const Code *code, FiberState state)
{
    return code_integer(code, code->i32, state);
}

static LLVMValueRef earliest_position(Code *code, ThreadRange threads, FiberState state)
{
    return put_call(code, code->i64, threads.functions.earliest,
                    (LLVMValueRef[]){parameter(code, RUN_SCRATCH), threads.first, threads.end,
                                     state_constant(code, state)},
                    4);
}

static LLVMValueRef is_any_in_state(Code *code, ThreadRange threads, FiberState state)
{
    return put_compare_with(code, LLVMIntNE, earliest_position(code, threads, state), NO_POSITION);
}

static LLVMValueRef resume_threads(Code *code, ThreadRange threads, LLVMValueRef state,
                                   LLVMValueRef last_position)
{
    return put_call(
        code, code->i1, threads.functions.resume,
        (LLVMValueRef[]){parameter(code, RUN_SCRATCH), threads.first, threads.end, state, last_position}, 5);
}

/* The body of the `for` in this file's opening comment. */
static void run_warp(Code *code, ThreadRange warp, LLVMValueRef state)
{
    LLVMBasicBlockRef paused = code_block(code, "paused"), converged = code_block(code, "converged"),
                      exchange = code_block(code, "exchange"), waiting = code_block(code, "waiting");
    LLVMValueRef anywhere = code_integer(code, code->i64, NO_POSITION);
    resume_threads(code, warp, state, anywhere);
    put_jump(code, paused);
    code_move_to(code, paused);
    put_branch(code,
               resume_threads(code, warp, state_constant(code, FIBER_PAUSED),
                              earliest_position(code, warp, FIBER_PAUSED)),
               paused, converged);
    code_move_to(code, converged);
    put_branch(code, is_any_in_state(code, warp, FIBER_SPINNING), waiting, exchange);
    code_move_to(code, exchange);
    publish(code, operands_of_warp(code, warp.first), offsetof(FiberScheduler, warp_operands),
            sizeof(uint64_t[WARP_SIZE]));
    put_branch(code, resume_threads(code, warp, state_constant(code, FIBER_AT_WARP_OPERATION), anywhere),
               paused, waiting);
    code_move_to(code, waiting);
}

/* The outer loops of this file's opening comment. */
static void run_block(Code *code, SchedulerFunctions functions, LLVMValueRef threads)
{
    LLVMBasicBlockRef phase = code_block(code, "phase"), round = code_block(code, "round"),
                      running = code_block(code, "running"), settled = code_block(code, "settled"),
                      finished = code_block(code, "finished");
    LLVMValueRef scheduler = parameter(code, RUN_SCRATCH), state = put_variable(code, code->i32);
    const ThreadRange block = {functions, wide(code, 0), threads};
    put_jump(code, phase);
    code_move_to(code, phase);
    publish(code, put_pointer(code, scheduler, offsetof(FiberScheduler, votes_cast)),
            offsetof(FiberScheduler, votes_counted), sizeof(uint32_t));
    put_store(code, state_constant(code, FIBER_AT_BARRIER), state);
    put_jump(code, round);

    code_move_to(code, round);
    CountedLoop warp = counter_open(code, "warp", wide(code, 0));
    LLVMValueRef end = put_intrinsic(
        code, "llvm.umin", (LLVMValueRef[]){put_with(code, LLVMAdd, warp.index, WARP_SIZE), threads}, 2);
    run_warp(code, (ThreadRange){functions, warp.index, end}, put_load(code, code->i32, state));
    counter_close(code, warp, wide(code, WARP_SIZE), threads);
    put_store(code, state_constant(code, FIBER_SPINNING), state);
    put_branch(code, has_failed(code, scheduler), finished, running);

    code_move_to(code, running);
    put_branch(code, is_any_in_state(code, block, FIBER_SPINNING), round, settled);
    code_move_to(code, settled);
    put_branch(code, is_any_in_state(code, block, FIBER_AT_BARRIER), phase, finished);
    code_move_to(code, finished);
}

static LLVMValueRef write_run(const KernelWriter *owner)
{
    Code *code = owner->code;
    LLVMValueRef entry = write_thread(owner), earliest = write_earliest(owner), resume = write_resume(owner);
    LLVMTypeRef parameters[RUN_PARAMETERS] = {code->pointer, code->i64, code->i64, code->pointer,
                                              code->pointer};
    begin_debuggable_function(owner, "run", code->none, parameters, RUN_PARAMETERS);
    LLVMValueRef scheduler = parameter(code, RUN_SCRATCH);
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
    run_block(code, (SchedulerFunctions){earliest, resume}, threads);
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
    const uint64_t fixed = (sizeof(FiberScheduler) + stack_size(owner)) | KCC_CPU_WANTS_ONE_WORKER |
                           (owner->has_waiting_loop ? KCC_CPU_BLOCKS_MAY_WAIT : 0);
    code->llvm->BuildRet(code->builder,
                         put_with(code, LLVMAdd,
                                  put_with(code, LLVMMul, later_threads, (int64_t)stack_stride(owner)),
                                  (int64_t)fixed));
    return code->function;
}

/* Whether the statement belongs to the prologue that zero_shared_memory() adds to a kernel. */
static bool is_zeroing(const KernelWriter *owner, const Statement *statement)
{
    for (size_t index = 0; index < owner->reached.count; index++) {
        const Variable *variable = owner->reached.items[index];
        if (variable->is_zeroed && span_equal(statement->span, variable->span))
            return true;
    }
    return false;
}

/* The zeroing becomes a function with no lines. A debugger then first meets the kernel at the user's first
 * statement, with its shared memory cleared. */
static void write_kernel(KernelWriter *owner)
{
    Context *context = owner->code->context;
    Function *zeroing = ir_function(owner->module, "shared.zeroing", type_scalar(TYPE_VOID), NO_SPAN),
             *body = NEW(context, Function);
    *body = *owner->kernel;
    body->body = (Block){0};
    for (size_t index = 0; index < owner->kernel->body.count; index++) {
        Statement *statement = owner->kernel->body.items[index];
        const bool is_in_prologue = !body->body.count && is_zeroing(owner, statement);
        ir_append(owner->module, is_in_prologue ? &zeroing->body : &body->body, statement);
    }
    owner->zeroing = zeroing->body.count ? write_function(owner, zeroing) : NULL;
    owner->body = write_function(owner, body);
}

LLVMValueRef emit_debuggable_kernel(Code *code, Module *module, const Function *kernel,
                                    const Processor *processor, Text *dump)
{
    KernelWriter owner = {
        .code = code, .module = module, .kernel = kernel, .processor = processor, .dump = dump};
    owner.reached = reachable_variables(code->context, kernel);
    owner.suspend = write_suspend(&owner);
    const FunctionList functions = reachable_functions(code->context, kernel);
    for (size_t index = 0; index < functions.count; index++)
        if (functions.items[index] != kernel)
            write_function(&owner, functions.items[index]);
    write_kernel(&owner);
    LLVMValueRef members[] = {write_scratch_bytes(&owner), write_run(&owner)};
    return code->llvm->ConstStructInContext(code->llvm_context, members, COUNT_OF(members), false);
}
