/* A kernel or a helper as an ordinary function, with real branches, loops and calls.
 *
 * A debugger puts a line's breakpoint on the line's lowest address in each scope. So blocks are laid out in
 * the order of the source, and the jumps between them belong to no line.
 */
#include "codegen/cpu/debug/fibers.h"

#include "ir/build.h"
#include "ir/query.h"

/* For the saved registers and the values that the entry block loads. */
enum { STACK_BYTES_FOR_FUNCTION = 1024, STACK_BYTES_FOR_ARGUMENT = 64 };
/* A loop that polls memory is taken to be waiting for another thread once it has made this many trips. */
enum { TRIPS_BEFORE_SPINNING = 256 };

static void write_statements(FunctionWriter *writer, const Block *block);

/* Continues in `block`, which moves to the end of the function. */
static void begin_block(const FunctionWriter *writer, LLVMBasicBlockRef block)
{
    Code *code = writer->owner->code;
    code->llvm->MoveBasicBlockAfter(block, code->llvm->GetLastBasicBlock(code->function));
    code_move_to(code, block);
}

static void jump_and_begin(FunctionWriter *writer, LLVMBasicBlockRef target, LLVMBasicBlockRef next)
{
    set_line(writer, NO_SPAN);
    put_jump(writer->owner->code, target);
    begin_block(writer, next);
}

/* LLVM drops a jump to the next block, which could leave a line with no instruction to stop at. */
static void put_anchor(FunctionWriter *writer)
{
    Code *code = writer->owner->code;
    put_store(code, code_integer(code, code->i8, 0), writer->anchor);
}

/* ---- Values and calls ---- */

static void initialize(FunctionWriter *writer, Variable *variable, Expression *value)
{
    write_straight_statement(
        writer,
        &(Statement){.kind = STATEMENT_DECLARE, .span = value->span, .variable = variable, .value = value});
}

/* Returns a pointer to a new temporary that holds the value. */
static LLVMValueRef store_in_temporary(FunctionWriter *writer, Expression *value)
{
    Variable *temporary = ir_temporary(writer->owner->module, "value", value->type, value->span);
    initialize(writer, temporary, value);
    return variable_pointer(writer, temporary);
}

/* A bool takes a byte. */
static LLVMTypeRef type_in_memory(const Code *code, const Type *type)
{
    return type->kind == TYPE_BOOL ? code->i8 : code_type(code, type);
}

static LLVMValueRef evaluate(FunctionWriter *writer, Expression *value)
{
    Code *code = writer->owner->code;
    return put_load(code, type_in_memory(code, value->type), store_in_temporary(writer, value));
}

static void branch_on(FunctionWriter *writer, Expression *condition, LLVMBasicBlockRef taken,
                      LLVMBasicBlockRef otherwise)
{
    Code *code = writer->owner->code;
    put_branch(code, put_compare_with(code, LLVMIntNE, evaluate(writer, condition), 0), taken, otherwise);
}

static LLVMTypeRef returned_type(const Code *code, const Function *function)
{
    return is_returned_in_register(function->result) ? type_in_memory(code, function->result) : code->none;
}

static void write_call(FunctionWriter *writer, const Statement *statement)
{
    KernelWriter *owner = writer->owner;
    Code *code = owner->code;
    const Expression *call = statement->value;
    const unsigned count = FIRST_ARGUMENT_PARAMETER + call->operand_count;
    Variable *result =
        call->type->kind == TYPE_VOID ? NULL : ir_temporary(owner->module, "result", call->type, call->span);
    LLVMValueRef *operands = NEW_ARRAY(code->context, LLVMValueRef, count);
    operands[FIBER_PARAMETER] = writer->fiber;
    operands[RESULT_PARAMETER] =
        result ? variable_pointer(writer, result) : code->llvm->ConstNull(code->pointer);
    for (uint32_t index = 0; index < call->operand_count; index++)
        operands[FIRST_ARGUMENT_PARAMETER + index] = store_in_temporary(writer, call->operands[index]);
    const WrittenFunction *callee = map_get(&owner->functions, call->callee);
    if (callee->counts.pauses)
        move_position(writer, (int64_t)writer->counts.pauses);
    put_call(code, returned_type(code, call->callee), callee->value, operands, count);
    if (callee->counts.pauses)
        move_position(writer, -(int64_t)writer->counts.pauses);
    writer->counts.pauses += callee->counts.pauses;
    writer->counts.polls += callee->counts.polls;
    if (statement->kind == STATEMENT_EVALUATE) {
        /* The return address must belong to this line too, for `finish` and `next`. */
        put_anchor(writer);
        return;
    }
    Statement rest = *statement;
    rest.value = ir_read(owner->module, result, call->span);
    write_straight_statement(writer, &rest);
}

static void put_return(FunctionWriter *writer)
{
    Code *code = writer->owner->code;
    LLVMTypeRef type = returned_type(code, writer->function);
    if (type == code->none)
        code->llvm->BuildRetVoid(code->builder);
    else
        code->llvm->BuildRet(code->builder, put_load(code, type, variable_pointer(writer, writer->result)));
}

/* ---- Control ---- */

static void write_scope(FunctionWriter *writer, const Block *block, Span span)
{
    DebugScope *outer = writer->scope;
    open_scope(writer, span);
    write_statements(writer, block);
    writer->scope = outer;
}

static void write_if(FunctionWriter *writer, const Statement *statement)
{
    Code *code = writer->owner->code;
    LLVMBasicBlockRef taken = code_block(code, "then"), otherwise = code_block(code, "else"),
                      after = code_block(code, "after");
    branch_on(writer, statement->value, taken, otherwise);
    begin_block(writer, taken);
    write_scope(writer, &statement->body, statement->span);
    jump_and_begin(writer, after, otherwise);
    write_scope(writer, &statement->otherwise, statement->span);
    jump_and_begin(writer, after, after);
}

static void write_loop_test(FunctionWriter *writer, const Statement *loop, LLVMBasicBlockRef after)
{
    if (!loop->value)
        return;
    LLVMBasicBlockRef stay = code_block(writer->owner->code, "stay");
    set_line(writer, loop->tests_last ? loop->value->span : loop->span);
    branch_on(writer, loop->value, stay, after);
    begin_block(writer, stay);
}

/* `before` is what the function held before the loop, and `trips` points to the loop's count of its trips. */
static void wait_between_trips(FunctionWriter *writer, WaitCounts before, LLVMValueRef trips)
{
    Code *code = writer->owner->code;
    set_line(writer, NO_SPAN);
    /* A lane that began its next trip at once would seem to be behind those that are still in this one. */
    if (writer->counts.pauses != before.pauses)
        put_pause(writer);
    if (writer->counts.polls == before.polls)
        return;
    LLVMBasicBlockRef spinning = code_block(code, "spinning"), again = code_block(code, "again");
    LLVMValueRef made = put_with(code, LLVMAdd, put_load(code, code->i64, trips), 1);
    put_store(code, made, trips);
    put_branch(code, put_compare_with(code, LLVMIntUGE, made, TRIPS_BEFORE_SPINNING), spinning, again);
    begin_block(writer, spinning);
    if (writer->owner->module->settings->is_unit) {
        writer->owner->has_waiting_loop = true;
        emit_pause(&writer->emitter);
    }
    put_suspension(writer, FIBER_SPINNING);
    jump_and_begin(writer, again, again);
}

static void write_loop(FunctionWriter *writer, const Statement *loop)
{
    Code *code = writer->owner->code;
    const WaitCounts before = writer->counts;
    LLVMValueRef trips = put_variable(code, code->i64);
    writer->owner->stack_bytes += sizeof(uint64_t);
    set_line(writer, NO_SPAN);
    put_store(code, code_integer(code, code->i64, 0), trips);

    LLVMBasicBlockRef top = code_block(code, "loop"), step = code_block(code, "step"),
                      after = code_block(code, "after");
    LLVMBasicBlockRef outer_break = writer->break_target, outer_continue = writer->continue_target;
    writer->break_target = after;
    writer->continue_target = step;
    jump_and_begin(writer, top, top);
    if (!loop->tests_last)
        write_loop_test(writer, loop, after);
    write_scope(writer, &loop->body, loop->span);
    jump_and_begin(writer, step, step);
    write_scope(writer, &loop->step, loop->span);
    if (loop->tests_last)
        write_loop_test(writer, loop, after);
    wait_between_trips(writer, before, trips);
    jump_and_begin(writer, top, after);
    writer->break_target = outer_break;
    writer->continue_target = outer_continue;
}

static void write_switch(FunctionWriter *writer, const Statement *statement)
{
    Code *code = writer->owner->code;
    const size_t count = statement->cases.count;
    LLVMBasicBlockRef *blocks = NEW_ARRAY(code->context, LLVMBasicBlockRef, count + 1);
    LLVMBasicBlockRef unmatched = blocks[count] = code_block(code, "after"), outer = writer->break_target;
    for (size_t index = 0; index < count; index++) {
        blocks[index] = code_block(code, "case");
        unmatched = statement->cases.items[index].is_default ? blocks[index] : unmatched;
    }
    LLVMValueRef selector = evaluate(writer, statement->value);
    LLVMValueRef choice = code->llvm->BuildSwitch(code->builder, selector, unmatched, (unsigned)count);
    writer->break_target = blocks[count];
    begin_block(writer, blocks[0]);
    for (size_t index = 0; index < count; index++) {
        const Case *option = &statement->cases.items[index];
        for (size_t label = 0; label < option->labels.count; label++)
            code->llvm->AddCase(
                choice, code_integer(code, code_type_of(code, selector), option->labels.items[label].integer),
                blocks[index]);
        write_scope(writer, &option->body, option->span);
        jump_and_begin(writer, blocks[index + 1], blocks[index + 1]);
    }
    writer->break_target = outer;
}

static void write_jump(FunctionWriter *writer, const Statement *statement)
{
    Code *code = writer->owner->code;
    put_anchor(writer);
    if (statement->value)
        initialize(writer, writer->result, statement->value);
    if (statement->kind == STATEMENT_RETURN)
        put_return(writer);
    else
        put_jump(code, statement->kind == STATEMENT_BREAK ? writer->break_target : writer->continue_target);
    begin_block(writer, code_block(code, "unreachable"));
}

/* A pass that puts statements under a flag gives the test the span of the first of them. A thread that skips
 * them must not seem to be on that line. */
static bool is_added_guard(const Statement *statement)
{
    return statement->kind == STATEMENT_IF && statement->body.count &&
           expression_variable(statement->value) &&
           span_equal(statement->span, statement->body.items[0]->span);
}

/* The flag of a `goto` or of a repaired barrier is declared well before the line that it comes from. */
static bool is_added_flag(const Statement *statement)
{
    return statement->kind == STATEMENT_DECLARE && !statement->variable->source_name && statement->value &&
           statement->value->kind == EXPRESSION_CONSTANT && statement->value->type->kind == TYPE_BOOL;
}

static void write_statement(FunctionWriter *writer, const Statement *statement)
{
    describe_declarations(writer, statement);
    set_line(writer, is_added_guard(statement) || is_added_flag(statement) ? NO_SPAN : statement->span);
    switch (statement->kind) {
    case STATEMENT_DECLARE:
    case STATEMENT_STORE:
    case STATEMENT_EVALUATE:
        if (statement->value && statement->value->kind == EXPRESSION_CALL)
            write_call(writer, statement);
        else
            write_straight_statement(writer, statement);
        break;
    case STATEMENT_BLOCK:
        write_scope(writer, &statement->body, statement->span);
        break;
    case STATEMENT_IF:
        write_if(writer, statement);
        break;
    case STATEMENT_LOOP:
        write_loop(writer, statement);
        break;
    case STATEMENT_SWITCH:
        write_switch(writer, statement);
        break;
    case STATEMENT_BREAK:
    case STATEMENT_CONTINUE:
    case STATEMENT_RETURN:
        write_jump(writer, statement);
        break;
    }
}

static void write_statements(FunctionWriter *writer, const Block *block)
{
    for (size_t index = 0; index < block->count; index++) {
        const uint64_t pauses = writer->counts.pauses;
        write_statement(writer, block->items[index]);
        /* The warp reconverges, so that even a plain load sees what the statement stored. */
        if (writer->counts.pauses != pauses)
            put_pause(writer);
    }
}

/* ---- Functions ---- */

static void receive_arguments(FunctionWriter *writer)
{
    KernelWriter *owner = writer->owner;
    Code *code = owner->code;
    const Function *function = writer->function;
    writer->result = ir_temporary(owner->module, "result", function->result, function->span);
    map_put(code->context, &writer->emitter.stack_variables, writer->result,
            code->llvm->GetParam(code->function, RESULT_PARAMETER));
    for (size_t index = 0; index < function->parameters.count; index++) {
        const Variable *parameter = function->parameters.items[index];
        if (variable_is_private(parameter))
            put_copy(code, variable_pointer(writer, parameter),
                     code->llvm->GetParam(code->function, FIRST_ARGUMENT_PARAMETER + (unsigned)index),
                     parameter->type->size);
        owner->stack_bytes += STACK_BYTES_FOR_ARGUMENT;
    }
}

/* Whether the first statement that has code runs exactly once in a call. */
static bool starts_with_plain_statement(const Block *block)
{
    for (size_t index = 0; index < block->count; index++) {
        const Statement *statement = block->items[index];
        if (statement->kind == STATEMENT_BLOCK)
            return starts_with_plain_statement(&statement->body);
        if ((statement->kind != STATEMENT_DECLARE || statement->value) && !is_added_flag(statement))
            return statement->kind != STATEMENT_LOOP &&
                   !expression_has_effect(statement->value, EFFECT_PROMISE);
    }
    return false;
}

/* A failed assert has been reported. No thread runs after it. */
static void write_failure(FunctionWriter *writer)
{
    Code *code = writer->owner->code;
    begin_block(writer, writer->emitter.exit);
    put_store(code, code_integer(code, code->i32, true),
              put_pointer(code, writer->scheduler, offsetof(FiberScheduler, has_failed)));
    put_suspension(writer, FIBER_FINISHED);
    put_return(writer);
}

LLVMValueRef write_function(KernelWriter *owner, const Function *function)
{
    Code *code = owner->code;
    FunctionWriter writer = {.owner = owner, .function = function};
    const unsigned count = FIRST_ARGUMENT_PARAMETER + (unsigned)function->parameters.count;
    LLVMTypeRef *parameters = NEW_ARRAY(code->context, LLVMTypeRef, count);
    for (unsigned index = 0; index < count; index++)
        parameters[index] = code->pointer;
    WrittenFunction *written = NEW(code->context, WrittenFunction);
    written->value =
        begin_debuggable_function(owner, function->name, returned_type(code, function), parameters, count);
    map_put(code->context, &owner->functions, function, written);
    owner->stack_bytes += STACK_BYTES_FOR_FUNCTION;

    load_thread(&writer);
    receive_arguments(&writer);
    writer.anchor = put_variable(code, code->i8);
    writer.emitter.exit = code_block(code, "failed");
    LLVMBasicBlockRef body = code_block(code, "body");
    jump_and_begin(&writer, body, body);
    describe_function(&writer);

    /* `break FUNCTION` stops at the first instruction that has a line, which must not be in a loop. */
    if (!starts_with_plain_statement(&function->body)) {
        set_line(&writer, function->span);
        put_anchor(&writer);
    }
    write_statements(&writer, &function->body);
    describe_surroundings(&writer);
    set_line(&writer, NO_SPAN);
    put_return(&writer);
    write_failure(&writer);
    written->counts = writer.counts;
    return written->value;
}
