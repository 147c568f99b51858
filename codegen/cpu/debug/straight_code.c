/* One statement without calls or jumps, for one thread.
 *
 * The statement becomes a small thread program of its own, with every variable in memory, and vector/ writes
 * that for a gang of one. So each operator and builtin has the same meaning as in optimised code. Only the
 * nodes that involve other threads are written here: they suspend the fiber.
 */
#include "codegen/cpu/debug/fibers.h"

#include "codegen/cpu/ssa/print.h"
#include "codegen/cpu/ssa/validate.h"
#include "ir/query.h"

/* Generous bounds on what LLVM spills when it does not optimise. */
enum { STACK_BYTES_FOR_NODE = 128, STACK_BYTES_FOR_WARP_OPERATION = 8192 };

static LLVMValueRef fiber_field(const FunctionWriter *writer, size_t offset)
{
    return put_pointer(writer->owner->code, writer->fiber, (int64_t)offset);
}

static LLVMValueRef scheduler_field(const FunctionWriter *writer, size_t offset)
{
    return put_pointer(writer->owner->code, writer->scheduler, (int64_t)offset);
}

static LLVMValueRef load_coordinate(const FunctionWriter *writer, Coordinate kind, unsigned axis)
{
    Code *code = writer->owner->code;
    return put_resize(code, put_load(code, code->i32, fiber_field(writer, coordinate_offset(kind, axis))),
                      code->i64, false);
}

void load_thread(FunctionWriter *writer)
{
    const KernelWriter *owner = writer->owner;
    Code *code = owner->code;
    writer->fiber = code->llvm->GetParam(code->function, FIBER_PARAMETER);
    writer->scheduler = put_load(code, code->pointer, fiber_field(writer, offsetof(Fiber, scheduler)));
    Emitter *emitter = &writer->emitter;
    *emitter = (Emitter){
        .code = code,
        .processor = owner->processor,
        .program = create_program(owner->module, owner->kernel),
        .shape = declared_block_shape(owner->kernel),
        .gang = {.lanes = 1},
        .launch = put_load(code, code->pointer, scheduler_field(writer, offsetof(FiberScheduler, launch))),
        .shared = put_load(code, code->i64, scheduler_field(writer, offsetof(FiberScheduler, shared))),
    };
    for (unsigned axis = 0; axis < 3; axis++) {
        emitter->block[axis] = load_coordinate(writer, COORDINATE_BLOCK, axis);
        emitter->gang.thread[axis] =
            value_wide(type_scalar(TYPE_UINT), load_coordinate(writer, COORDINATE_THREAD, axis));
    }
}

LLVMValueRef variable_pointer(FunctionWriter *writer, const Variable *variable)
{
    Code *code = writer->owner->code;
    Emitter *emitter = &writer->emitter;
    LLVMValueRef pointer = map_get(&emitter->stack_variables, variable);
    if (pointer)
        return pointer;
    LLVMBasicBlockRef here = code_move_to_entry(code);
    if (variable_is_private(variable)) {
        pointer = put_variable(code, code->llvm->ArrayType(code->i8, (unsigned)variable->type->size));
        code->llvm->SetAlignment(pointer, variable->align);
        map_put(code->context, &emitter->stack_variables, variable, pointer);
        writer->owner->stack_bytes += variable->type->size + 2 * (uint64_t)variable->align;
    } else {
        const SsaNode node = {.opcode = OP_ADDRESS, .type = type_scalar(TYPE_ULONG), .variable = variable};
        const GangValue address = gang_value(emitter, &node);
        pointer = put_pointer(code, scalar_of(emitter, &address), 0);
    }
    code_move_to(code, here);
    return pointer;
}

LLVMValueRef launched_pointer(FunctionWriter *writer, const Variable *parameter)
{
    Code *code = writer->owner->code;
    size_t index = 0;
    while (writer->owner->kernel->parameters.items[index] != parameter)
        index++;
    const size_t path[] = {offsetof(kcc_cpu_launch, arguments), index * sizeof(void *), 0};
    LLVMBasicBlockRef here = code_move_to_entry(code);
    LLVMValueRef pointer = writer->emitter.launch;
    for (size_t step = 0; step < COUNT_OF(path); step++)
        pointer = put_load(code, code->pointer, put_pointer(code, pointer, (int64_t)path[step]));
    code_move_to(code, here);
    return pointer;
}

/* ---- Waiting for other threads ---- */

void put_suspension(FunctionWriter *writer, FiberState state)
{
    Code *code = writer->owner->code;
    put_call(code, code->none, writer->owner->suspend,
             (LLVMValueRef[]){writer->fiber, code_integer(code, code->i32, state)}, 2);
    writer->owner->has_suspension_point |= state != FIBER_FINISHED;
}

void move_position(FunctionWriter *writer, int64_t distance)
{
    Code *code = writer->owner->code;
    LLVMValueRef position = fiber_field(writer, offsetof(Fiber, position));
    put_store(code, put_with(code, LLVMAdd, put_load(code, code->i64, position), distance), position);
}

void put_pause(FunctionWriter *writer)
{
    const int64_t number = (int64_t)writer->counts.pauses++;
    move_position(writer, number);
    put_suspension(writer, FIBER_PAUSED);
    move_position(writer, -number);
}

static LLVMValueRef scalar_operand(FunctionWriter *writer, const SsaNode *node)
{
    const GangValue operand = gang_operand(&writer->emitter, node, 0);
    return scalar_of(&writer->emitter, &operand);
}

static void cast_vote(FunctionWriter *writer, const SsaNode *node)
{
    Code *code = writer->owner->code;
    LLVMValueRef votes = scheduler_field(writer, offsetof(FiberScheduler, votes_cast));
    LLVMValueRef vote = put_resize(code, scalar_operand(writer, node), code->i32, false);
    put_store(code, put_binary(code, LLVMAdd, put_load(code, code->i32, votes), vote), votes);
}

static void wait_at_barrier(FunctionWriter *writer, const SsaNode *node)
{
    Code *code = writer->owner->code;
    put_suspension(writer, FIBER_AT_BARRIER);
    if (node->type->kind != TYPE_VOID)
        writer->emitter.values[node->serial] = value_uniform(
            &writer->emitter, node->type,
            put_load(code, code->i32, scheduler_field(writer, offsetof(FiberScheduler, votes_counted))));
}

/* Publishes this thread's operand and waits. Returns the vector of all the warp's operands. */
static LLVMValueRef exchange_operands(FunctionWriter *writer, const SsaNode *node)
{
    Code *code = writer->owner->code;
    const Type *type = node_operand(node, 0)->type;
    LLVMValueRef own = scalar_operand(writer, node);
    if (type->kind == TYPE_BOOL)
        own = put_resize(code, own, code->i8, false);
    LLVMValueRef lane = load_coordinate(writer, COORDINATE_LANE, 0),
                 written = put_load(code, code->pointer,
                                    fiber_field(writer, offsetof(Fiber, warp_operands_written)));
    put_store(code, own,
              code->llvm->BuildGEP2(code->builder, code_type_of(code, own), written, &lane, 1, ""));
    put_suspension(writer, FIBER_AT_WARP_OPERATION);
    LLVMValueRef all = put_load(code, code_vector(code, code_type_of(code, own), WARP_SIZE),
                                scheduler_field(writer, offsetof(FiberScheduler, warp_operands)));
    return type->kind == TYPE_BOOL ? put_compare_with(code, LLVMIntNE, all, 0) : all;
}

/* Every lane reaches each warp operation (see lower_warp_masks()), but a block's last warp may be short. */
static LLVMValueRef existing_lanes(FunctionWriter *writer)
{
    Code *code = writer->owner->code;
    LLVMValueRef number = code_integer(code, code->i64, 0), total = code_integer(code, code->i64, 1);
    for (unsigned axis = 0; axis < 3; axis++) {
        number =
            put_binary(code, LLVMAdd, number,
                       put_binary(code, LLVMMul, total, load_coordinate(writer, COORDINATE_THREAD, axis)));
        total = put_binary(code, LLVMMul, total, load_coordinate(writer, COORDINATE_BLOCK_SIZE, axis));
    }
    LLVMValueRef count = put_binary(code, LLVMSub, total, put_with(code, LLVMAnd, number, -WARP_SIZE));
    return mask_from_bits(&writer->emitter,
                          put_compare(code, LLVMIntULT, lane_numbers(&writer->emitter),
                                      put_splat(code, put_resize(code, count, code->i32, false), WARP_SIZE)));
}

/* Each thread does the operation for the whole warp, and keeps its own lane of the result. */
static void operate_on_warp(FunctionWriter *writer, const SsaNode *node)
{
    Code *code = writer->owner->code;
    Emitter *emitter = &writer->emitter;
    if (node->builtin == BUILTIN_WARP_BARRIER) {
        put_suspension(writer, FIBER_AT_WARP_OPERATION);
        return;
    }
    LLVMValueRef all = exchange_operands(writer, node);
    emitter->gang.lanes = WARP_SIZE;
    emitter->gang.mask = existing_lanes(writer);
    LLVMValueRef result =
        put_warp_operation(emitter, node, value_from(emitter, node_operand(node, 0)->type, all).vector);
    emitter->gang.lanes = 1;
    emitter->gang.mask = NULL;
    if (code_lanes(code, result))
        result = put_extract(code, result, load_coordinate(writer, COORDINATE_LANE, 0));
    emitter->values[node->serial] = value_uniform(emitter, node->type, result);
    writer->owner->stack_bytes += STACK_BYTES_FOR_WARP_OPERATION;
}

static bool is_private_address(const SsaNode *node)
{
    return node->opcode == OP_ADDRESS && variable_is_private(node->variable);
}

static void count_waits(SsaNode *node, void *data)
{
    WaitCounts *counts = data;
    const bool is_volatile = (node->opcode == OP_LOAD || node->opcode == OP_STORE) && node->is_volatile &&
                             !is_private_address(node_operand(node, 0));
    counts->pauses += is_volatile;
    counts->polls += (is_volatile && node->opcode == OP_LOAD) ||
                     (node->opcode == OP_ACTION && builtin_row(node->builtin)->effect == EFFECT_ATOMIC);
}

static void write_node(FunctionWriter *writer, SsaNode *node)
{
    /* A node may hold others, as the one for `a && b` does. */
    WaitCounts within = {0};
    nodes_visit(&(SsaNodeList){&node, 1, 1}, count_waits, &within);
    writer->counts.polls += within.polls;
    if (within.pauses)
        put_pause(writer);

    if (node->opcode == OP_VOTE) {
        cast_vote(writer, node);
    } else if (node->opcode == OP_BARRIER) {
        wait_at_barrier(writer, node);
    } else if (node->opcode == OP_ACTION && builtin_row(node->builtin)->effect == EFFECT_WARP) {
        operate_on_warp(writer, node);
    } else {
        emit_node(&writer->emitter, node);
    }
}

/* ---- Statements ---- */

static void allocate_operands(SsaNode *node, void *data)
{
    for (size_t index = 0; index < node->operands.count; index++) {
        const SsaNode *operand = node_operand(node, index);
        if (is_private_address(operand))
            variable_pointer(data, operand->variable);
    }
}

void write_straight_statement(FunctionWriter *writer, const Statement *statement)
{
    KernelWriter *owner = writer->owner;
    ThreadProgram *program = create_program(owner->module, owner->kernel);
    Translator translator = {.module = owner->module,
                             .program = program,
                             .temporaries = &writer->temporaries,
                             .keeps_all_in_memory = true,
                             .has_plain_stack = true};
    translate_statement(&translator, statement);
    remove_dead_nodes(program);
    if (program->settings->validates)
        validate_program(program, "translating one statement", false);
    if (owner->dump && program->body.count) {
        text_format(program->context, owner->dump, "%s, line %u\n", writer->function->name,
                    span_position(program->context, statement->span).line);
        print_program_body(program, owner->dump);
    }

    nodes_visit(&program->body, allocate_operands, writer);
    writer->emitter.program = program;
    writer->emitter.values = NEW_ARRAY(program->context, GangValue, program->node_count);
    for (size_t index = 0; index < program->body.count; index++)
        write_node(writer, program->body.items[index]);
    owner->stack_bytes += (uint64_t)program->node_count * STACK_BYTES_FOR_NODE;
}
