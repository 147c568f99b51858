/* Symbolic execution of statements, calls and builtins with effects. A jump moves the current state to a
 * list, which is merged at the jump's target. */
#include "checker/prover/executor.h"
#include "ir/query.h"

static void jump(Executor *executor, StateList *destination)
{
    if (executor->state.is_live)
        LIST_PUSH(executor->context, destination, executor->state);
    executor->state.is_live = false;
}

static void execute_if(Executor *executor, const Statement *statement)
{
    SymbolicState taken = state_split(executor, evaluate_scalar(executor, statement->value)),
                  skipped = executor->state;
    executor->state = taken;
    execute_block(executor, &statement->body);
    taken = executor->state;
    executor->state = skipped;
    execute_block(executor, &statement->otherwise);
    executor->state = state_merge(executor, taken, executor->state);
}

static void execute_switch(Executor *executor, const Statement *statement)
{
    TermTable *terms = executor->terms;
    Term *selector = evaluate_scalar(executor, statement->value);
    size_t outer_cells = executor->state.cell_count;
    SymbolicState *entries = NEW_ARRAY(executor->context, SymbolicState, statement->cases.count);
    for (size_t i = 0; i < statement->cases.count; i++) {
        const Case *arm = &statement->cases.items[i];
        Term *matches = terms->no;
        for (size_t label = 0; label < arm->labels.count; label++)
            matches = term_or(terms, matches,
                              term_with(terms, TERM_EQUAL, selector, arm->labels.items[label].integer));
        entries[i] = state_split(executor, matches);
    }
    SymbolicState unmatched = executor->state;
    StateList exits = {0}, *outer_breaks = executor->breaks;
    executor->breaks = &exits;
    executor->state.is_live = false;
    for (size_t i = 0; i < statement->cases.count; i++) {
        executor->state = state_merge(executor, executor->state, entries[i]);
        if (statement->cases.items[i].is_default) {
            executor->state = state_merge(executor, executor->state, unmatched);
            unmatched.is_live = false;
        }
        execute_block(executor, &statement->cases.items[i].body);
    }
    jump(executor, &exits);
    LIST_PUSH(executor->context, &exits, unmatched);
    executor->breaks = outer_breaks;
    executor->state = state_merge_all(executor, &exits, outer_cells);
}

static void execute_statement(Executor *executor, const Statement *statement)
{
    SymbolicValue value = {0};
    bool takes_value = statement->kind <= STATEMENT_EVALUATE || statement->kind == STATEMENT_RETURN;
    if (takes_value && statement->value)
        value = evaluate_value(executor, statement->value);
    if (!executor->state.is_live)
        return;
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        declare_variable(executor, statement->variable, statement->value ? &value : NULL);
        break;
    case STATEMENT_STORE:
        store_value(executor, evaluate_place(executor, statement->target, true), statement->target->type,
                    value, statement->target->span);
        break;
    case STATEMENT_EVALUATE:
        break;
    case STATEMENT_BLOCK:
        execute_block(executor, &statement->body);
        break;
    case STATEMENT_IF:
        execute_if(executor, statement);
        break;
    case STATEMENT_LOOP:
        execute_loop(executor, statement);
        break;
    case STATEMENT_SWITCH:
        execute_switch(executor, statement);
        break;
    case STATEMENT_BREAK:
        jump(executor, executor->breaks);
        break;
    case STATEMENT_CONTINUE:
        jump(executor, executor->continues);
        break;
    case STATEMENT_RETURN:
        executor->state.result = value;
        jump(executor, executor->returns);
        break;
    }
}

void execute_block(Executor *executor, const Block *block)
{
    size_t outer_cells = executor->state.cell_count;
    AsynchronousCopy *outer_copy = executor->copy;
    for (size_t i = 0; i < block->count && executor->state.is_live; i++) {
        /* A lane that only jumps, or steps a loop's counter, may still be leaving. */
        const StatementKind kind = block->items[i]->kind;
        if (kind < STATEMENT_BREAK && kind != STATEMENT_BLOCK && block != executor->step)
            note_sequel(executor, NULL);
        execute_statement(executor, block->items[i]);
    }
    executor->copy = outer_copy;
    executor->state.cell_count = outer_cells;
}

void bind_parameters(Executor *executor, const Function *function, const SymbolicValue *arguments)
{
    for (size_t i = 0; i < function->parameters.count; i++)
        if (variable_is_private(function->parameters.items[i]))
            declare_variable(executor, function->parameters.items[i], &arguments[i]);
}

SymbolicValue execute_body(Executor *executor, const Function *function, size_t outer_cells)
{
    StateList returns = {0}, *outer_returns = executor->returns;
    executor->returns = &returns;
    execute_block(executor, &function->body);
    executor->state.result = value_unknown(executor, function->result, true);
    jump(executor, &returns);
    executor->returns = outer_returns;

    executor->state = state_merge_all(executor, &returns, outer_cells);
    SymbolicValue result = executor->state.result;
    executor->state.result = (SymbolicValue){0};
    return result;
}

/* A barrier that does not fence shared memory starts no interval, and a loop that has only such counts as
 * having none. */
static SymbolicValue pass_barrier(Executor *executor, const Expression *barrier)
{
    if (barrier->memory.fenced & FENCES_SHARED) {
        executor->interval_count++;
        if (executor->stops) {
            jump(executor, executor->stops);
            return (SymbolicValue){0};
        }
        executor->state.cells[CELL_INTERVAL] = term_constant(executor->terms, 32, executor->interval_count);
        note_crossing(executor);
    }
    if (barrier->type->kind == TYPE_VOID)
        return (SymbolicValue){0};
    Range range = {0, barrier->builtin == BUILTIN_BARRIER_COUNT ? executor->thread_total->range.high : 1};
    return value_of_term(executor, symbolic_uniform(executor, type_width(barrier->type), range));
}

static SymbolicValue execute_atomic(Executor *executor, const Expression *action)
{
    /* `atomic_add(&a[i][j], 1)` accesses its place as `a[i][j] += 1` does. */
    const Expression *pointer = action->operands[0];
    SymbolicAddress address = pointer->kind == EXPRESSION_ADDRESS
                                  ? evaluate_place(executor, pointer->operands[0], true)
                                  : evaluate_pointer(executor, pointer);
    Term *operand = NULL;
    for (uint32_t i = 1; i < action->operand_count; i++)
        operand = evaluate_scalar(executor, action->operands[i]);
    bool adds = action->builtin == BUILTIN_ATOMIC_ADD && type_is_integer(action->type);
    return access_atomically(executor, address, action, adds ? operand : NULL);
}

SymbolicValue execute_action(Executor *executor, const Expression *action)
{
    if (expression_has_effect(action, EFFECT_ATOMIC))
        return execute_atomic(executor, action);
    SymbolicValue *arguments = NEW_ARRAY(executor->context, SymbolicValue, action->operand_count + 1);
    for (uint32_t i = 0; i < action->operand_count; i++)
        arguments[i] = evaluate_value(executor, action->operands[i]);
    if (!executor->state.is_live)
        return (SymbolicValue){0};
    if (action->kind == EXPRESSION_CALL) {
        size_t outer_cells = executor->state.cell_count;
        bind_parameters(executor, action->callee, arguments);
        return execute_body(executor, action->callee, outer_cells);
    }
    if (expression_has_effect(action, EFFECT_BARRIER))
        return pass_barrier(executor, action);
    if (expression_has_effect(action, EFFECT_COPY))
        return execute_copy_mark(executor, action, arguments);
    if (expression_has_effect(action, EFFECT_WARP))
        return execute_warp_operation(executor, action, arguments);
    if (action->builtin == BUILTIN_ASSUME)
        symbolic_assume(executor, arguments[0].parts[0]);
    return value_unknown(executor, action->type, true);
}
