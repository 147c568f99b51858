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
    for (size_t i = 0; i < block->count && executor->state.is_live; i++)
        execute_statement(executor, block->items[i]);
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

static SymbolicValue pass_barrier(Executor *executor, const Expression *barrier)
{
    executor->interval_count++;
    if (executor->stops) {
        jump(executor, executor->stops);
        return (SymbolicValue){0};
    }
    executor->state.cells[CELL_INTERVAL] = term_constant(executor->terms, 32, executor->interval_count);
    if (barrier->type->kind == TYPE_VOID)
        return (SymbolicValue){0};
    Range range = {0, barrier->builtin == BUILTIN_BARRIER_COUNT ? executor->thread_total->range.high : 1};
    return value_of_term(executor, symbolic_uniform(executor, type_width(barrier->type), range));
}

/* A value that the threads of a warp share, at this point of this iteration. */
static Term *same_across_warp(Executor *executor, unsigned width, Range range)
{
    TermTable *terms = executor->terms;
    Term *warp = term_with(terms, TERM_DIVIDE, executor->thread_number, WARP_SIZE);
    Term *function = term_symbol(terms, width, range, false);
    return term_is_constant(function)
               ? function
               : term_apply(terms, function, executor->iteration, term_resize(terms, warp, 64, false));
}

/* A ballot is an unknown value, except that each thread knows its own bit. */
static Term *cast_ballot(Executor *executor, Term *vote)
{
    TermTable *terms = executor->terms;
    Term *ballot = same_across_warp(executor, WARP_SIZE, range_of_width(WARP_SIZE));
    Term *lane = term_with(terms, TERM_REMAINDER, executor->thread_number, WARP_SIZE);
    Term *own_bit = term_resize(terms, term_binary(terms, TERM_SHIFT_RIGHT, ballot, lane), 1, false);
    state_require(executor, &executor->state, term_binary(terms, TERM_EQUAL, own_bit, vote), true);
    return ballot;
}

static SymbolicValue execute_warp_operation(Executor *executor, const Expression *action,
                                            const SymbolicValue *arguments)
{
    Builtin builtin = action->builtin;
    Term **warp_barriers = &executor->state.cells[CELL_WARP_BARRIERS];
    if (builtin == BUILTIN_WARP_BARRIER)
        *warp_barriers = term_with(executor->terms, TERM_ADD, *warp_barriers, 1);
    if (!type_is_integer(action->type) || builtin == BUILTIN_WARP_SUM)
        return value_unknown(executor, action->type, true);
    Term *own = arguments[0].parts[0];
    if (builtin == BUILTIN_WARP_BALLOT)
        return value_of_term(executor, cast_ballot(executor, own));
    /* The rest return the operand of some lane. */
    const Term *lane = builtin == BUILTIN_WARP_SHUFFLE ? arguments[1].parts[0] : NULL;
    bool is_same_lane = lane ? !lane->is_varying && range_within(lane->range, (Range){0, WARP_SIZE - 1})
                             : builtin > BUILTIN_WARP_SHUFFLE_XOR;
    return value_of_term(executor, is_same_lane ? same_across_warp(executor, own->width, own->range)
                                                : term_symbol(executor->terms, own->width, own->range, true));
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
    return store_atomically(executor, address, action->type, adds ? operand : NULL, action->span);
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

    if (expression_has_effect(action, EFFECT_WARP))
        return execute_warp_operation(executor, action, arguments);
    if (action->builtin == BUILTIN_ASSUME)
        symbolic_assume(executor, arguments[0].parts[0]);
    return value_unknown(executor, action->type, true);
}
