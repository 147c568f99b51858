/* No later stage has a stack, so a recursive function gets one of its own. Its body, and those of the
 * functions in its cycle, are cut into basic blocks wherever they call each other, and run as
 *
 *     for (;;) switch (state) { ... }
 *
 * Each variable that outlives a basic block becomes an array, with an element for each depth of call. A
 * statement that holds no such call and no jump out of itself stays whole. Going too deep fails an assertion.
 *
 * Threads that are in different states no longer pass a barrier together, so a cycle must hold none.
 */
#include "parser/irgen/recursion.h"

#include "ir/build.h"
#include "ir/query.h"

#include <string.h>

/* CUDA gives a thread 1 KiB of stack, unless the program asks for more. */
enum { STACK_BYTES = 32 << 10, FEWEST_FRAMES = 16, MOST_FRAMES = 512 };

typedef struct {
    const Function *copy;
    Variable *result;
    size_t entry;
} CycleMember;

typedef struct {
    Module *module;
    Span span;
    Map members; /* a function of the cycle -> CycleMember */
    Map stacks;  /* a variable -> its array */
    uint64_t frames;
    Variable *state, *depth, *resume;
    Block declarations;
    LIST_OF(Block) states;
    size_t current;
    const CycleMember *member;
    size_t break_state, continue_state;
} StateMachine;

static void flatten_block(StateMachine *machine, const Block *block);

static bool is_cyclic_call(const StateMachine *machine, const Expression *value)
{
    return value && value->kind == EXPRESSION_CALL && map_get(&machine->members, value->callee);
}

static bool must_be_cut(const StateMachine *machine, Statement *statement, bool may_break, bool may_continue)
{
    if (statement->kind == STATEMENT_RETURN || is_cyclic_call(machine, statement->value) ||
        (statement->kind == STATEMENT_BREAK && !may_break) ||
        (statement->kind == STATEMENT_CONTINUE && !may_continue))
        return true;
    may_continue |= statement->kind == STATEMENT_LOOP;
    may_break |= statement->kind == STATEMENT_LOOP || statement->kind == STATEMENT_SWITCH;
    const Block *block;
    for (size_t part = 0; (block = statement_block(statement, part)); part++)
        for (size_t index = 0; index < block->count; index++)
            if (must_be_cut(machine, block->items[index], may_break, may_continue))
                return true;
    return false;
}

/* ---- Variables ---- */

static Expression *number(const StateMachine *machine, size_t value)
{
    return ir_integer(machine->module, type_scalar(TYPE_INT), (int64_t)value, machine->span);
}

static Variable *declare(StateMachine *machine, Variable *variable, Expression *value)
{
    ir_append(machine->module, &machine->declarations, ir_declare(machine->module, variable, value));
    return variable;
}

/* How many elements apart a variable's frames lie, so that each is as aligned as the source asked. */
static uint64_t frame_stride(const Variable *variable)
{
    uint64_t stride = 1;
    while (stride * variable->type->size % variable->align != 0)
        stride *= 2;
    return stride;
}

static Variable *add_stack(StateMachine *machine, const Variable *variable)
{
    const Type *type =
        type_array(&machine->module->types, variable->type, machine->frames * frame_stride(variable));
    Variable *stack = ir_variable(machine->module, variable->name, type, STORAGE_LOCAL, variable->span);
    stack->is_temporary = variable->is_temporary;
    stack->qualifiers = variable->qualifiers & QUALIFIER_VOLATILE;
    stack->align = variable->align;
    map_put(machine->module->context, &machine->stacks, variable, stack);
    return declare(machine, stack, NULL);
}

static Expression *moved_depth(const StateMachine *machine, Operation operation)
{
    return ir_binary(machine->module, operation, ir_read(machine->module, machine->depth, machine->span),
                     number(machine, 1));
}

static Expression *in_frame(const StateMachine *machine, Variable *stack, Span span)
{
    const uint64_t stride = stack->type->count / machine->frames;
    Expression *index = ir_read(machine->module, machine->depth, span);
    if (stride > 1)
        index = ir_binary(machine->module, OPERATION_MULTIPLY, index, number(machine, stride));
    return ir_element(machine->module, ir_place(machine->module, stack, span), index);
}

static void move_to_frame(Expression *expression, void *data)
{
    const StateMachine *machine = data;
    Variable *stack =
        expression->kind == EXPRESSION_VARIABLE ? map_get(&machine->stacks, expression->variable) : NULL;
    if (stack)
        *expression = *in_frame(machine, stack, expression->span);
}

/* An action's value can be stored only straight into a variable. */
static void spill_stored_action(Statement *statement, Block *output, void *data)
{
    const StateMachine *machine = data;
    if (statement->target && statement->target->kind != EXPRESSION_VARIABLE &&
        expression_is_action(statement->value))
        statement->value = ir_spill(machine->module, output, "result", statement->value);
    ir_append(machine->module, output, statement);
}

/* ---- States ---- */

static size_t new_state(StateMachine *machine)
{
    LIST_PUSH(machine->module->context, &machine->states, (Block){0});
    return machine->states.count - 1;
}

static void add(StateMachine *machine, Statement *statement)
{
    ir_append(machine->module, &machine->states.items[machine->current], statement);
}

/* Ends the current state, and goes on writing in `following`. */
static void go_to(StateMachine *machine, Expression *target, size_t following)
{
    add(machine, ir_assign(machine->module, machine->state, target));
    machine->current = following;
}

static void branch(StateMachine *machine, Expression *condition, size_t chosen, size_t otherwise)
{
    Expression *target = number(machine, chosen);
    go_to(machine,
          condition ? ir_select(machine->module, condition, target, number(machine, otherwise)) : target,
          chosen);
}

static void push_frame(StateMachine *machine, const CycleMember *callee, Expression *const *arguments)
{
    Module *module = machine->module;
    const size_t after = new_state(machine);
    const VariableList *parameters = &callee->copy->parameters;
    for (size_t index = 0; index <= parameters->count; index++) {
        const bool is_resume = index == parameters->count;
        Variable *stack = is_resume ? machine->resume : map_get(&machine->stacks, parameters->items[index]);
        Expression *place =
            ir_element(module, ir_place(module, stack, machine->span), moved_depth(machine, OPERATION_ADD));
        add(machine, ir_store(module, place, is_resume ? number(machine, after) : arguments[index]));
    }
    add(machine, ir_assign(module, machine->depth, moved_depth(machine, OPERATION_ADD)));
    go_to(machine, number(machine, callee->entry), after);
}

static void pop_frame(StateMachine *machine, Expression *value)
{
    Module *module = machine->module;
    if (value)
        add(machine, ir_assign(module, machine->member->result, value));
    add(machine, ir_assign(module, machine->state,
                           ir_load(module, in_frame(machine, machine->resume, machine->span))));
    add(machine, ir_assign(module, machine->depth, moved_depth(machine, OPERATION_SUBTRACT)));
    machine->current = new_state(machine);
}

/* Returns the call's result, or NULL. */
static Expression *flatten_call(StateMachine *machine, const Expression *call)
{
    Module *module = machine->module;
    const CycleMember *callee = map_get(&machine->members, call->callee);
    const char *text = context_format(module->context, "'%s' is at most %u calls deep", call->callee->name,
                                      (unsigned)machine->frames);
    Expression *operands[] = {ir_binary(module, OPERATION_LESS, moved_depth(machine, OPERATION_ADD),
                                        number(machine, machine->frames)),
                              ir_string(module, text, strlen(text), call->span)};
    add(machine, ir_evaluate(module, ir_builtin(module, BUILTIN_ASSERT, type_scalar(TYPE_VOID), call->span,
                                                COUNT_OF(operands), operands)));
    push_frame(machine, callee, call->operands);
    return callee->result ? ir_read(module, callee->result, call->span) : NULL;
}

static void flatten_if(StateMachine *machine, const Statement *statement)
{
    const size_t body = new_state(machine), otherwise = new_state(machine), after = new_state(machine);
    branch(machine, statement->value, body, statement->otherwise.count ? otherwise : after);
    flatten_block(machine, &statement->body);
    go_to(machine, number(machine, after), otherwise);
    flatten_block(machine, &statement->otherwise);
    go_to(machine, number(machine, after), after);
}

static void flatten_loop(StateMachine *machine, const Statement *loop)
{
    const size_t test = new_state(machine), body = new_state(machine), step = new_state(machine),
                 after = new_state(machine), outer_break = machine->break_state,
                 outer_continue = machine->continue_state;
    machine->break_state = after;
    machine->continue_state = step;
    go_to(machine, number(machine, loop->tests_last ? body : test), test);
    branch(machine, loop->value, body, after);
    flatten_block(machine, &loop->body);
    go_to(machine, number(machine, step), step);
    flatten_block(machine, &loop->step);
    go_to(machine, number(machine, test), after);
    machine->break_state = outer_break;
    machine->continue_state = outer_continue;
}

static void flatten_switch(StateMachine *machine, Statement *statement)
{
    Module *module = machine->module;
    const size_t first = machine->states.count, count = statement->cases.count,
                 outer_break = machine->break_state;
    for (size_t index = 0; index <= count; index++)
        machine->break_state = new_state(machine);
    add(machine, ir_assign(module, machine->state, number(machine, first + count)));
    add(machine, statement);
    machine->current = first;
    for (size_t index = 0; index < count; index++) {
        Block *body = &statement->cases.items[index].body;
        flatten_block(machine, body);
        go_to(machine, number(machine, first + index + 1), first + index + 1);
        *body = (Block){0};
        ir_append(module, body, ir_assign(module, machine->state, number(machine, first + index)));
        ir_append(module, body, ir_statement(module, STATEMENT_BREAK, statement->span));
    }
    machine->break_state = outer_break;
}

static void flatten_statement(StateMachine *machine, Statement *statement)
{
    const Visitor to_frames = {.expression = move_to_frame, .data = machine};
    machine->span = statement->span;
    if (statement->kind == STATEMENT_DECLARE) {
        add_stack(machine, statement->variable);
        if (!statement->value)
            return;
        statement = ir_assign(machine->module, statement->variable, statement->value);
    }
    if (!must_be_cut(machine, statement, false, false)) {
        visit_statement(statement, &to_frames);
        add(machine, statement);
        return;
    }
    visit_expression(statement->target, &to_frames);
    visit_expression(statement->value, &to_frames);
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        flatten_block(machine, &statement->body);
        break;
    case STATEMENT_IF:
        flatten_if(machine, statement);
        break;
    case STATEMENT_LOOP:
        flatten_loop(machine, statement);
        break;
    case STATEMENT_SWITCH:
        flatten_switch(machine, statement);
        break;
    case STATEMENT_BREAK:
        go_to(machine, number(machine, machine->break_state), new_state(machine));
        break;
    case STATEMENT_CONTINUE:
        go_to(machine, number(machine, machine->continue_state), new_state(machine));
        break;
    case STATEMENT_RETURN:
        pop_frame(machine, statement->value);
        break;
    default:
        statement->value = flatten_call(machine, statement->value);
        if (statement->target)
            add(machine, statement);
    }
}

static void flatten_block(StateMachine *machine, const Block *block)
{
    for (size_t index = 0; index < block->count; index++)
        flatten_statement(machine, block->items[index]);
}

/* ---- The whole cycle ---- */

static void add_declared_bytes(Statement *statement, void *data)
{
    if (statement->variable)
        *(uint64_t *)data += statement->variable->type->size * frame_stride(statement->variable);
}

static uint64_t count_frames(const FunctionList *cycle)
{
    uint64_t bytes = sizeof(int32_t);
    for (size_t index = 0; index < cycle->count; index++) {
        const Function *function = cycle->items[index];
        for (size_t parameter = 0; parameter < function->parameters.count; parameter++)
            bytes += function->parameters.items[parameter]->type->size;
        visit_block(&function->body, &(Visitor){.statement = add_declared_bytes, .data = &bytes});
    }
    const uint64_t frames = STACK_BYTES / bytes;
    return bytes > STACK_BYTES      ? 0
           : frames < FEWEST_FRAMES ? FEWEST_FRAMES
           : frames < MOST_FRAMES   ? frames
                                    : MOST_FRAMES;
}

static void add_member(StateMachine *machine, const Function *function)
{
    Module *module = machine->module;
    CycleMember *member = NEW(module->context, CycleMember);
    *member = (CycleMember){.copy = ir_copy_function(module, function), .entry = new_state(machine)};
    if (function->result->kind != TYPE_VOID)
        member->result =
            declare(machine, ir_temporary(module, "result", function->result, machine->span), NULL);
    for (size_t index = 0; index < function->parameters.count; index++)
        add_stack(machine, member->copy->parameters.items[index]);
    map_put(module->context, &machine->members, function, member);
}

static Statement *loop_over_states(StateMachine *machine)
{
    Module *module = machine->module;
    Statement *loop = ir_statement(module, STATEMENT_LOOP, machine->span),
              *choice = ir_statement(module, STATEMENT_SWITCH, machine->span);
    choice->value = ir_read(module, machine->state, machine->span);
    for (size_t index = 0; index < machine->states.count; index++) {
        Case state = {.body = machine->states.items[index], .span = machine->span};
        LIST_PUSH(module->context, &state.labels, (Scalar){.bits = index});
        rewrite_block(module, &state.body, spill_stored_action, machine);
        ir_append(module, &state.body, ir_statement(module, STATEMENT_BREAK, machine->span));
        LIST_PUSH(module->context, &choice->cases, state);
    }
    ir_append(module, &loop->body, choice);
    return loop;
}

static Block body_without_recursion(Module *module, const FunctionList *cycle, const Function *function)
{
    const Span span = function->span;
    const Type *integer = type_scalar(TYPE_INT);
    StateMachine machine = {.module = module, .span = span, .frames = count_frames(cycle)};
    machine.current = new_state(&machine);
    machine.state = declare(&machine, ir_temporary(module, "state", integer, span), number(&machine, 0));
    machine.depth = declare(&machine, ir_temporary(module, "depth", integer, span),
                            ir_integer(module, integer, -1, span));
    machine.resume = add_stack(&machine, ir_temporary(module, "resume", integer, span));
    for (size_t index = 0; index < cycle->count; index++)
        add_member(&machine, cycle->items[index]);

    const CycleMember *outermost = map_get(&machine.members, function);
    Expression **arguments = NEW_ARRAY(module->context, Expression *, function->parameters.count);
    for (size_t index = 0; index < function->parameters.count; index++)
        arguments[index] = ir_read(module, function->parameters.items[index], span);
    push_frame(&machine, outermost, arguments);
    Statement *exit = ir_statement(module, STATEMENT_RETURN, span);
    exit->value = outermost->result ? ir_read(module, outermost->result, span) : NULL;
    add(&machine, exit);

    for (size_t index = 0; index < cycle->count; index++) {
        machine.member = map_get(&machine.members, cycle->items[index]);
        machine.current = machine.member->entry;
        flatten_block(&machine, &machine.member->copy->body);
        pop_frame(&machine, NULL);
    }
    machine.span = span;
    ir_append(module, &machine.declarations, loop_over_states(&machine));
    return machine.declarations;
}

typedef struct {
    const Function *callee;
    bool is_called;
} CallSearch;

static void note_call(Expression *expression, void *data)
{
    CallSearch *search = data;
    search->is_called |= expression->kind == EXPRESSION_CALL && expression->callee == search->callee;
}

static bool leads_to(Context *context, const Function *caller, const Function *callee)
{
    CallSearch search = {callee, false};
    const FunctionList reached = reachable_functions(context, caller);
    for (size_t index = 0; index < reached.count; index++)
        visit_block(&reached.items[index]->body, &(Visitor){.expression = note_call, .data = &search});
    return search.is_called;
}

void remove_recursion(Module *module, const Function *function)
{
    Context *context = module->context;
    const FunctionList reached = reachable_functions(context, function);
    FunctionList cycle = {0};
    for (size_t index = 0; index < reached.count; index++)
        if (leads_to(context, reached.items[index], function))
            LIST_PUSH(context, &cycle, reached.items[index]);
    if (!count_frames(&cycle) || reachable_effect(context, function, EFFECT_BARRIER) ||
        reachable_effect(context, function, EFFECT_WARP))
        return;
    Block *bodies = NEW_ARRAY(context, Block, cycle.count);
    for (size_t index = 0; index < cycle.count; index++)
        bodies[index] = body_without_recursion(module, &cycle, cycle.items[index]);
    for (size_t index = 0; index < cycle.count; index++)
        cycle.items[index]->body = bodies[index];
}
