/* States of the symbolic thread: how they split at a branch and merge again. */
#include "checker/prover/executor.h"

#include <string.h>

enum { MOST_WORK = 40 << 20, MOST_TERMS = 3 << 20, WORK_BETWEEN_CLOCKS = 1 << 14 };

void symbolic_fail(Executor *executor, Span span, const char *reason)
{
    executor->failure = reason;
    executor->failure_span = span;
    context_abandon(executor->context);
}

void symbolic_spend(Executor *executor, uint64_t work)
{
    uint64_t before = executor->work;
    executor->work += work;
    if (before / WORK_BETWEEN_CLOCKS == executor->work / WORK_BETWEEN_CLOCKS)
        return;
    if (solver_is_late(executor->solver))
        symbolic_fail(executor, executor->kernel->span, "the time ran out");
    if (executor->work > MOST_WORK || executor->terms->count > MOST_TERMS)
        symbolic_fail(executor, executor->kernel->span, "the kernel is too large for the prover");
}

/* ---- Paths ---- */

static uint32_t path_depth(const PathCondition *path)
{
    return path ? path->depth : 0;
}

Term *path_condition(const Executor *executor, const PathCondition *path)
{
    return path ? path->conjunction : executor->terms->yes;
}

const PathCondition *path_extend(Executor *executor, const PathCondition *path, Term *condition, bool is_fact)
{
    if (condition == executor->terms->yes)
        return path;
    if (condition->kind == TERM_AND && condition->size < MOST_CELLS)
        return path_extend(executor, path_extend(executor, path, condition->operands[0], is_fact),
                           condition->operands[1], is_fact);
    PathCondition *longer = NEW(executor->context, PathCondition);
    *longer =
        (PathCondition){path, condition, term_and(executor->terms, path_condition(executor, path), condition),
                        path_depth(path) + 1, is_fact};
    return longer;
}

Term *path_since(Executor *executor, const PathCondition *path, const PathCondition *base, bool with_facts)
{
    Term *conjunction = executor->terms->yes;
    symbolic_spend(executor, path_depth(path) - path_depth(base));
    for (; path != base; path = path->parent)
        if (with_facts || !path->is_fact)
            conjunction = term_and(executor->terms, conjunction, path->condition);
    return conjunction;
}

static const PathCondition *common_ancestor(const PathCondition *left, const PathCondition *right)
{
    while (left != right) {
        if (path_depth(left) > path_depth(right))
            left = left->parent;
        else
            right = right->parent;
    }
    return left;
}

bool path_passes(const PathCondition *path, const PathCondition *ancestor)
{
    while (path_depth(path) > path_depth(ancestor))
        path = path->parent;
    return path == ancestor;
}

bool path_is_feasible(Executor *executor, const PathCondition *path, Term *condition)
{
    condition = term_and(executor->terms, condition, path_condition(executor, path));
    return solver_check(executor->solver, condition, EFFORT_QUICK) != ANSWER_IMPOSSIBLE;
}

/* ---- States ---- */

void state_require(Executor *executor, SymbolicState *state, Term *condition, bool is_fact)
{
    if (condition == executor->terms->no)
        state->is_live = false;
    else
        state->path = path_extend(executor, state->path, condition, is_fact);
}

static Term **copy_cells(Executor *executor, const SymbolicState *state, size_t capacity)
{
    symbolic_spend(executor, capacity);
    Term **cells = NEW_ARRAY(executor->context, Term *, capacity);
    if (state->cell_count)
        memcpy((void *)cells, (const void *)state->cells, state->cell_count * sizeof(Term *));
    return cells;
}

SymbolicState state_copy(Executor *executor, const SymbolicState *state)
{
    SymbolicState copy = *state;
    copy.capacity = state->cell_count;
    copy.cells = copy_cells(executor, state, copy.capacity);
    return copy;
}

void state_push_cell(Executor *executor, Term *value, CellOwner owner)
{
    SymbolicState *state = &executor->state;
    if (state->cell_count == state->capacity) {
        state->capacity += state->capacity / 2 + 8;
        state->cells = copy_cells(executor, state, state->capacity);
    }
    executor->owners.count = state->cell_count;
    LIST_PUSH(executor->context, &executor->owners, owner);
    state->cells[state->cell_count++] = value;
}

/* Whether it follows syntactically that `condition` equals `wanted`, given that `known` equals `truth`. */
static bool follows(const Term *known, bool truth, const Term *condition, bool wanted)
{
    if (known == condition)
        return truth == wanted;
    if (term_negated(known))
        return follows(term_negated(known), !truth, condition, wanted);
    return known->kind == (truth ? TERM_AND : TERM_OR) && known->size < MOST_CELLS &&
           (follows(known->operands[0], truth, condition, wanted) ||
            follows(known->operands[1], truth, condition, wanted));
}

Term *path_decide(const Executor *executor, Term *condition)
{
    const Term *negated = term_negated(condition), *plain = negated ? negated : condition;
    const PathCondition *path = executor->state.path;
    for (unsigned looked = 0; path && looked < MOST_CELLS; path = path->parent, looked++) {
        if (follows(path->condition, true, plain, !negated))
            return executor->terms->yes;
        if (follows(path->condition, true, plain, negated != NULL))
            return executor->terms->no;
    }
    return condition;
}

SymbolicState state_split(Executor *executor, Term *condition)
{
    SymbolicState *rest = &executor->state, part = *rest;
    condition = path_decide(executor, condition);
    if (!rest->is_live || condition == executor->terms->no)
        return (SymbolicState){0};
    if (condition == executor->terms->yes) {
        rest->is_live = false;
        return part;
    }
    part = state_copy(executor, rest);
    state_require(executor, &part, condition, false);
    state_require(executor, rest, term_not(executor->terms, condition), false);
    return part;
}

SymbolicState state_merge(Executor *executor, SymbolicState first, SymbolicState second)
{
    if (!first.is_live || !second.is_live)
        return first.is_live ? first : second;
    TermTable *terms = executor->terms;
    const PathCondition *base = common_ancestor(first.path, second.path);
    Term *first_known = path_since(executor, first.path, base, true);
    Term *second_known = path_since(executor, second.path, base, true);
    Term *is_first = path_since(executor, first.path, base, false);
    Term *is_second = path_since(executor, second.path, base, false);

    SymbolicState merged = first;
    Term *is_either = term_or(terms, is_first, is_second);
    merged.path = path_extend(executor, base, is_either, false);
    if (first_known != is_first || second_known != is_second)
        merged.path = path_extend(executor, merged.path, term_or(terms, first_known, second_known), true);
    merged.cell_count = first.cell_count < second.cell_count ? first.cell_count : second.cell_count;
    for (size_t i = 0; i < merged.cell_count; i++)
        merged.cells[i] = term_select(terms, is_first, first.cells[i], second.cells[i]);
    merged.result = value_select(executor, is_first, first.result, second.result);
    return merged;
}

/* Merges from the last state to the first, so that the two arms of each branch are merged with each other and
 * their conditions cancel. */
SymbolicState state_merge_all(Executor *executor, const StateList *states, size_t cell_count)
{
    SymbolicState merged = {0};
    for (size_t i = states->count; i-- > 0;) {
        SymbolicState next = states->items[i];
        next.cell_count = cell_count;
        merged = state_merge(executor, next, merged);
    }
    return merged;
}

Term *symbolic_uniform(Executor *executor, unsigned width, Range range)
{
    Term *symbol = term_symbol(executor->terms, width, range, false);
    if (!executor->iteration->is_varying)
        return symbol;
    return term_apply(executor->terms, symbol, executor->iteration, term_constant(executor->terms, 64, 0));
}

void symbolic_note_iteration(Executor *executor, Term *iteration, bool has_barrier)
{
    if (executor->is_speculating)
        return;
    map_add(executor->context,
            has_barrier ? &executor->barrier_iterations : &executor->barrier_free_iterations,
            iteration->kind == TERM_APPLY ? iteration->function : iteration);
    LIST_PUSH(executor->context, &executor->iteration_numbers, iteration);
}

/* ---- Moments ---- */

Moment symbolic_now(Executor *executor)
{
    Moment now = {.path = executor->state.path, .loop = executor->loop, .position = ++executor->position};
    memcpy((void *)now.cells, (const void *)executor->state.cells, sizeof now.cells);
    return now;
}

bool symbolic_listed_now(Executor *executor, Moment *now)
{
    TermTable *terms = executor->terms;
    Term *interval = executor->state.cells[CELL_INTERVAL];
    if (executor->is_speculating || interval->range.high == INTERVAL_UNLISTED)
        return false;
    *now = symbolic_now(executor);
    now->path =
        path_extend(executor, now->path,
                    term_not(terms, term_with(terms, TERM_EQUAL, interval, INTERVAL_UNLISTED)), false);
    return true;
}

bool loop_is_within(const LoopRun *inner, const LoopRun *outer)
{
    while (inner && inner != outer)
        inner = inner->outer;
    return inner == outer;
}

/* ---- assume() ---- */

/* This function and the next return whether any range has changed. */
static bool narrow(Term *term, Range range)
{
    if (term->kind == TERM_SIGN_EXTEND ||
        (term->kind == TERM_ZERO_EXTEND && term->operands[0]->range.low >= 0))
        term = term->operands[0];
    if (term->kind != TERM_SYMBOL || range_is_empty(range_meet(term->range, range)) ||
        range_within(term->range, range))
        return false;
    term->range = range_meet(term->range, range);
    return true;
}

/* Narrows the symbols of a comparison that holds. */
static bool learn_ranges(Term *condition)
{
    Term *negated = term_negated(condition);
    const Term *test = negated ? negated : condition;
    if (test->kind == TERM_EQUAL && !negated) {
        bool has_changed = narrow(test->operands[0], test->operands[1]->range);
        return narrow(test->operands[1], test->operands[0]->range) || has_changed;
    }
    if (test->kind != TERM_LESS && test->kind != TERM_LESS_SIGNED)
        return false;
    Term *lesser = test->operands[negated != NULL], *greater = test->operands[negated == NULL];
    bool is_signed = test->kind == TERM_LESS_SIGNED;
    if ((!is_signed && greater->range.low < 0) || greater->range.high == INT64_MIN ||
        lesser->range.low == INT64_MAX)
        return false;
    bool has_changed = narrow(lesser, (Range){is_signed ? INT64_MIN : 0, greater->range.high - !negated});
    return narrow(greater, (Range){lesser->range.low + !negated, INT64_MAX}) || has_changed;
}

void symbolic_assume(Executor *executor, Term *condition)
{
    executor->has_promises = true;
    if (executor->state.path || executor->summary_depth) {
        state_require(executor, &executor->state, condition, true);
        return;
    }
    executor->has_varying_promises |= condition->is_varying;
    const PathCondition *conjuncts = path_extend(executor, NULL, condition, true);
    bool has_changed = false;
    for (int pass = 0; pass < 2; pass++)
        for (const PathCondition *conjunct = conjuncts; conjunct; conjunct = conjunct->parent)
            has_changed |= learn_ranges(conjunct->condition);
    LIST_PUSH(executor->context, &executor->facts, condition);
    if (has_changed) {
        symbolic_spend(executor, executor->terms->count);
        terms_tighten(executor->terms);
    }
}
