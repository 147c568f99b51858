/* Closed forms for a loop's variables, so that the user need write no invariant.
 *
 * A counter that adds, doubles, halves or cycles has an exact value in iteration k, wrapping included. For
 * any other variable only a range is known, and whether threads in the same iteration agree on it. Reaching
 * iteration k also implies that the loop's condition held in the iteration before.
 */
#include "checker/prover/induction.h"

enum {
    SMALL_STEP = 1 << 16,
    LARGEST_STUDIED_TERM = 400,
    RANGE_ATTEMPTS = 4,
    MOST_SHIFTS = 64,
    MOST_SPLIT_STEPS = 12,
    LONGEST_CYCLE = 8
};

static TermSubstitution new_substitution(const InductionSummary *summary, bool is_strict)
{
    return (TermSubstitution){.first_serial = summary->first_serial, .is_strict = is_strict};
}

static Term *with_symbol_in(Executor *executor, const InductionSummary *summary, Term *term,
                            const Term *symbol, Range range)
{
    TermSubstitution substitution = new_substitution(summary, false);
    map_put(executor->context, &substitution.replacements, symbol,
            term_symbol(executor->terms, symbol->width, range, true));
    symbolic_spend(executor, term->size);
    return term_substitute(executor->terms, &substitution, term);
}

/* ---- Sums ---- */

/* Returns `term` - `symbol` if `term` is a sum that contains `symbol` in every arm of its selections, or else
 * NULL. */
static Term *difference(TermTable *terms, Term *term, const Term *symbol, unsigned *budget)
{
    if (term == symbol)
        return term_constant(terms, term->width, 0);
    if (!*budget || term->newest < symbol->serial)
        return NULL;
    --*budget;
    Term *const *operands = term->operands;
    if (term->kind == TERM_SELECT) {
        Term *chosen = difference(terms, operands[1], symbol, budget);
        Term *otherwise = chosen ? difference(terms, operands[2], symbol, budget) : NULL;
        return otherwise ? term_select(terms, operands[0], chosen, otherwise) : NULL;
    }
    if (term->kind != TERM_ADD && term->kind != TERM_SUBTRACT)
        return NULL;
    Term *rest = difference(terms, operands[0], symbol, budget);
    if (rest)
        return term_binary(terms, term->kind, rest, operands[1]);
    rest = term->kind == TERM_ADD ? difference(terms, operands[1], symbol, budget) : NULL;
    return rest ? term_binary(terms, TERM_ADD, operands[0], rest) : NULL;
}

/* Whether every iteration that starts with the variable in `range` ends the loop. */
static bool ends_within(Executor *executor, const InductionSummary *summary, const Term *symbol, Range range)
{
    for (const PathCondition *path = summary->back_edge; path != summary->entry; path = path->parent)
        if (path->condition->size < LARGEST_STUDIED_TERM && path->condition->newest >= symbol->serial &&
            with_symbol_in(executor, summary, path->condition, symbol, range) == executor->terms->no)
            return true;
    return false;
}

/* Finds by binary search a limit that the loop's condition puts on a monotonic counter. */
static bool find_limit(Executor *executor, const InductionSummary *summary, Recurrence *counter, Range start,
                       Range possible)
{
    Range step = counter->step->range;
    bool rises = step.low >= 0;
    if ((!rises && step.high > 0) || !range_within(start, possible) || step.low < -possible.high)
        return false;
    /* The search runs between `going`, the counter's first value, and `ending`, the furthest value that it
     * can reach without a risk of wrapping. */
    int64_t ending = rises ? possible.high - step.high + (step.high > 0) : possible.low - step.low - 1;
    int64_t going = rises ? start.low : start.high;
#define ENDS_FROM(value)                            \
    ends_within(executor, summary, counter->symbol, \
                rises ? (Range){value, possible.high} : (Range){possible.low, value})
    if (!ENDS_FROM(ending))
        return false;
    while (rises ? going < ending : going > ending) {
        int64_t middle = rises ? going + (int64_t)((range_size((Range){going, ending}) - 1) / 2)
                               : going - (int64_t)((range_size((Range){ending, going}) - 1) / 2);
        if (ENDS_FROM(middle))
            ending = middle;
        else
            going = middle + (rises ? 1 : -1);
    }
#undef ENDS_FROM
    int64_t last = rises ? ending + (step.high - (step.high > 0)) : ending + (step.low + 1);
    counter->range = range_join(start, range_of_value(last));
    return true;
}

static Term *widen(TermTable *terms, Term *term, bool is_signed)
{
    return term_resize(terms, term, 64, is_signed);
}

static bool solver_excludes_wrapping(Executor *executor, const InductionSummary *summary,
                                     const Recurrence *counter, Range range)
{
    TermTable *terms = executor->terms;
    if (executor->is_speculating || !summary->touches_shared_memory)
        return false;
    Term *sum = term_binary(terms, TERM_ADD, widen(terms, counter->symbol, counter->is_signed),
                            widen(terms, counter->step, true));
    return !path_is_feasible(executor, summary->back_edge, term_not(terms, term_in_range(terms, sum, range)));
}

static void study_wrapping(Executor *executor, const InductionSummary *summary, Recurrence *counter,
                           Range start)
{
    const Type *type = executor->owners.items[counter->cell].type;
    unsigned width = counter->symbol->width;
    bool has_sign = type_is_signed(type) || type->kind == TYPE_POINTER;
    Range full = range_of_width(width), step = counter->step->range;
    counter->is_signed = counter->never_wraps = true;
    if (find_limit(executor, summary, counter, start, has_sign ? full : (Range){0, full.high}))
        return;
    counter->is_signed = has_sign;
    counter->never_wraps = false;
    if (width != 32)
        return;
    Range range = has_sign ? full : (Range){0, UINT32_MAX};
    if (has_sign && range_within(step, (Range){-SMALL_STEP, SMALL_STEP}))
        executor->assumes[ASSUMED_NO_OVERFLOW] = true;
    else if (!solver_excludes_wrapping(executor, summary, counter, range))
        return;
    counter->never_wraps = true;
    if (step.low >= 0 && start.low > range.low)
        range.low = start.low;
    if (step.high <= 0 && (has_sign || start.low >= 0))
        range.high = start.high;
    counter->range = range;
}

static bool solve_sum(Executor *executor, const InductionSummary *summary, Recurrence *recurrence,
                      Range start)
{
    unsigned budget = LARGEST_STUDIED_TERM;
    Term *step = difference(executor->terms, recurrence->next, recurrence->symbol, &budget);
    if (!step || step->width == 1)
        return false;
    TermSubstitution nothing = new_substitution(summary, true);
    bool is_invariant = term_substitute(executor->terms, &nothing, step) != NULL;
    recurrence->step = step;
    if (step->range.low || step->range.high)
        study_wrapping(executor, summary, recurrence, start);
    if (is_invariant || recurrence->never_wraps)
        recurrence->rule = is_invariant ? RULE_ADDING : RULE_BOUNDED_STEP;
    return recurrence->rule != RULE_UNKNOWN;
}

/* ---- The other rules ---- */

static bool solve_shift(Recurrence *recurrence)
{
    const Term *next = recurrence->next, *amount = next->operands[1];
    if (next->operands[0] != recurrence->symbol || !amount || !term_is_constant(amount) || amount->bits <= 0)
        return false;
    recurrence->shift = next->kind == TERM_MULTIPLY ? TERM_SHIFT_LEFT : next->kind;
    if (next->kind == TERM_SHIFT_RIGHT || next->kind == TERM_SHIFT_RIGHT_SIGNED)
        recurrence->distance = (unsigned)amount->bits;
    else if ((next->kind == TERM_MULTIPLY || next->kind == TERM_DIVIDE_SIGNED) &&
             !(amount->bits & (amount->bits - 1)))
        recurrence->distance = amount->zeros;
    if (!recurrence->distance || next->width < 32)
        return false;
    recurrence->rule = RULE_SHIFTING;
    return true;
}

/* For each recurrence that cycles, or that may yet, its value in the current state; NULL for the others. */
static Term **values_of(Executor *executor, const InductionSummary *summary, bool with_unsolved)
{
    Term **values = NEW_ARRAY(executor->context, Term *, summary->recurrences.count);
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        const Recurrence *recurrence = &summary->recurrences.items[i];
        if (recurrence->rule == RULE_CYCLING ||
            (with_unsolved && recurrence->rule == RULE_UNKNOWN && recurrence->next->size <= MOST_SHIFTS))
            values[i] = executor->state.cells[recurrence->cell];
    }
    return values;
}

/* Advances the values by one iteration. A value that depends on any other changing cell becomes NULL. */
static void advance_values(Executor *executor, const InductionSummary *summary, Term **values)
{
    TermSubstitution substitution = new_substitution(summary, true);
    for (size_t i = 0; i < summary->recurrences.count; i++)
        if (values[i])
            map_put(executor->context, &substitution.replacements, summary->recurrences.items[i].symbol,
                    values[i]);
    for (size_t i = 0; i < summary->recurrences.count; i++)
        if (values[i])
            values[i] = term_substitute(executor->terms, &substitution, summary->recurrences.items[i].next);
    symbolic_spend(executor, summary->recurrences.count);
}

/* Finds the largest set of cells that depend only on each other, and that `period` iterations restore. */
static void solve_cycles(Executor *executor, InductionSummary *summary, unsigned period)
{
    size_t count = summary->recurrences.count;
    Term **starts = values_of(executor, summary, true),
         **values = NEW_ARRAY(executor->context, Term *, count);
    for (bool has_shrunk = true; has_shrunk;) {
        for (size_t i = 0; i < count; i++)
            values[i] = starts[i];
        for (unsigned iteration = 0; iteration < period; iteration++)
            advance_values(executor, summary, values);
        has_shrunk = false;
        for (size_t i = 0; i < count; i++)
            if (values[i] != starts[i]) {
                starts[i] = NULL;
                has_shrunk = true;
            }
    }
    for (size_t i = 0; i < count; i++)
        if (starts[i] && summary->recurrences.items[i].rule == RULE_UNKNOWN) {
            summary->recurrences.items[i].rule = RULE_CYCLING;
            summary->recurrences.items[i].period = period;
        }
}

/* The smallest range that contains the first value and that an iteration preserves. If a few attempts do not
 * find it, returns a wider one. */
static Range stable_range(Executor *executor, const InductionSummary *summary, const Recurrence *recurrence,
                          Range start)
{
    Range loose = range_join(start, recurrence->next->range), range = start;
    for (int attempt = 0; attempt < RANGE_ATTEMPTS && recurrence->next->size < LARGEST_STUDIED_TERM;
         attempt++) {
        Range after = with_symbol_in(executor, summary, recurrence->next, recurrence->symbol, range)->range;
        if (range_within(after, range))
            return range;
        range = range_join(range, after);
    }
    return loose;
}

void induction_solve(Executor *executor, InductionSummary *summary)
{
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        Recurrence *recurrence = &summary->recurrences.items[i];
        Range start = executor->state.cells[recurrence->cell]->range;
        if (!solve_sum(executor, summary, recurrence, start) && !solve_shift(recurrence))
            recurrence->range = stable_range(executor, summary, recurrence, start);
    }
    for (unsigned period = 2; period <= LONGEST_CYCLE; period++)
        solve_cycles(executor, summary, period);
    if (executor->has_copies)
        study_pipeline(executor, summary);
    bool is_worth_guessing = executor->strategy->guesses_invariants && !executor->is_speculating;
    summary->invariant = is_worth_guessing ? find_invariant(executor, summary) : executor->terms->yes;
}

/* ---- Iteration k ---- */

static Term *wide_sum(TermTable *terms, const Recurrence *counter, Term *start, Term *iterations)
{
    Term *step = widen(terms, counter->step, true),
         *gain = term_binary(terms, TERM_MULTIPLY, iterations, step);
    /* The executor's own counters take one of a few steps, and a product with each of those is linear. */
    if (counter->cell < FIRST_VARIABLE_CELL && range_size(step->range) <= MOST_SPLIT_STEPS) {
        gain = term_with(terms, TERM_MULTIPLY, iterations, step->range.low);
        for (int64_t value = step->range.low; value++ < step->range.high;)
            gain = term_select(terms, term_with(terms, TERM_EQUAL, step, value),
                               term_with(terms, TERM_MULTIPLY, iterations, value), gain);
    }
    return term_binary(terms, TERM_ADD, widen(terms, start, counter->is_signed), gain);
}

/* The clamp changes nothing in an iteration that is reached, but gives what is built on the sum a narrow
 * range. */
static Term *clamped(TermTable *terms, const Recurrence *counter, Term *sum)
{
    if (!counter->never_wraps)
        return sum;
    Term *low = term_constant(terms, 64, counter->range.low),
         *high = term_constant(terms, 64, counter->range.high);
    sum = term_select(terms, term_binary(terms, TERM_LESS_SIGNED, sum, low), low, sum);
    return term_select(terms, term_binary(terms, TERM_LESS_SIGNED, high, sum), high, sum);
}

static Term *shifted(TermTable *terms, const Recurrence *counter, Term *start, Term *iterations)
{
    Term *most = term_constant(terms, 64, MOST_SHIFTS);
    Term *count = term_select(terms, term_binary(terms, TERM_LESS, iterations, most), iterations, most);
    Term *distance =
        term_with(terms, TERM_MULTIPLY, term_resize(terms, count, start->width, false), counter->distance);
    if (counter->shift != TERM_DIVIDE_SIGNED)
        return term_binary(terms, counter->shift, start, distance);
    Term *zero = term_constant(terms, start->width, 0);
    Term *magnitude =
        term_binary(terms, TERM_SHIFT_RIGHT, term_binary(terms, TERM_SUBTRACT, zero, start), distance);
    return term_select(terms, term_binary(terms, TERM_LESS_SIGNED, start, zero),
                       term_binary(terms, TERM_SUBTRACT, zero, magnitude),
                       term_binary(terms, TERM_SHIFT_RIGHT, start, distance));
}

static Term *cycled(Executor *executor, const InductionSummary *summary, const Recurrence *recurrence,
                    Term *iterations)
{
    TermTable *terms = executor->terms;
    Term **values = values_of(executor, summary, false),
         **value = &values[recurrence - summary->recurrences.items];
    Term *result = *value, *phase = term_with(terms, TERM_REMAINDER, iterations, recurrence->period);
    for (unsigned iteration = 1; iteration < recurrence->period; iteration++) {
        advance_values(executor, summary, values);
        result = term_select(terms, term_with(terms, TERM_EQUAL, phase, iteration), *value, result);
    }
    return result;
}

Term *induction_exact_value(Executor *executor, const InductionSummary *summary, const Recurrence *recurrence,
                            Term *iterations)
{
    TermTable *terms = executor->terms;
    Term *start = executor->state.cells[recurrence->cell];
    switch (recurrence->rule) {
    case RULE_ADDING:
        return term_resize(terms, clamped(terms, recurrence, wide_sum(terms, recurrence, start, iterations)),
                           start->width, false);
    case RULE_SHIFTING:
        return shifted(terms, recurrence, start, iterations);
    case RULE_CYCLING:
        return cycled(executor, summary, recurrence, iterations);
    default:
        return NULL;
    }
}

Term *induction_continues_after(Executor *executor, const InductionSummary *summary, Term *iteration)
{
    TermSubstitution substitution = new_substitution(summary, true);
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        const Recurrence *recurrence = &summary->recurrences.items[i];
        Term *value = induction_exact_value(executor, summary, recurrence, iteration);
        if (value)
            map_put(executor->context, &substitution.replacements, recurrence->symbol, value);
    }
    Term *conjunction = executor->terms->yes;
    for (const PathCondition *path = summary->back_edge; path != summary->entry; path = path->parent) {
        Term *condition = path->condition->size < LARGEST_STUDIED_TERM
                              ? term_substitute(executor->terms, &substitution, path->condition)
                              : NULL;
        if (condition)
            conjunction = term_and(executor->terms, conjunction, condition);
    }
    symbolic_spend(executor, summary->recurrences.count);
    return conjunction;
}

static int64_t most_iterations(const InductionSummary *summary)
{
    uint64_t most = MOST_ITERATIONS;
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        const Recurrence *counter = &summary->recurrences.items[i];
        if (!counter->never_wraps || range_contains(counter->step->range, 0))
            continue;
        Range step = counter->step->range;
        uint64_t iterations =
            (range_size(counter->range) - 1) / (step.low > 0 ? (uint64_t)step.low : -(uint64_t)step.high);
        most = iterations < most ? iterations : most;
    }
    return (int64_t)most;
}

/* A shifted counter soon stops changing, so the condition of the previous iteration says too little. This
 * collects the condition of each early iteration, and returns a bound on the number of iterations. */
static int64_t study_early_iterations(Executor *executor, const InductionSummary *summary, int64_t most,
                                      TermList *conditions)
{
    int64_t shifts = 1;
    for (size_t i = 0; i < summary->recurrences.count; i++)
        if (summary->recurrences.items[i].rule == RULE_SHIFTING &&
            summary->recurrences.items[i].symbol->width >= shifts)
            shifts = summary->recurrences.items[i].symbol->width + 1;
    for (int64_t iteration = 0; iteration < shifts && iteration < most; iteration++) {
        Term *continues =
            induction_continues_after(executor, summary, term_constant(executor->terms, 64, iteration));
        if (continues == executor->terms->no)
            return iteration;
        LIST_PUSH(executor->context, conditions, continues);
    }
    return most;
}

Term *induction_inexact_value(Executor *executor, const Recurrence *recurrence)
{
    unsigned width = recurrence->symbol->width;
    Range range =
        range_within(recurrence->range, range_of_width(width)) ? recurrence->range : range_of_width(width);
    return recurrence->is_varying ? term_symbol(executor->terms, width, range, true)
                                  : symbolic_uniform(executor, width, range);
}

static Term *bounded_step_facts(Executor *executor, const Recurrence *counter, Term *value, Term *iterations)
{
    TermTable *terms = executor->terms;
    Term *start = executor->state.cells[counter->cell];
    Range step = counter->step->range;
    if (value->width > 32 || !range_within(step, (Range){-SMALL_STEP, SMALL_STEP}))
        return terms->yes;
    Term *gain = term_binary(terms, TERM_SUBTRACT, widen(terms, value, counter->is_signed),
                             widen(terms, start, counter->is_signed));
    Term *too_little =
        term_binary(terms, TERM_LESS_SIGNED, gain, term_with(terms, TERM_MULTIPLY, iterations, step.low));
    Term *too_much =
        term_binary(terms, TERM_LESS_SIGNED, term_with(terms, TERM_MULTIPLY, iterations, step.high), gain);
    return term_not(terms, term_or(terms, too_little, too_much));
}

Term *induction_limits(Executor *executor, const InductionSummary *summary, Term *const *starts,
                       Term *iterations)
{
    TermTable *terms = executor->terms;
    Term *conjunction = terms->yes;
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        const Recurrence *counter = &summary->recurrences.items[i];
        if (counter->rule == RULE_ADDING && counter->never_wraps)
            conjunction =
                term_and(terms, conjunction,
                         term_in_range(terms, wide_sum(terms, counter, starts[counter->cell], iterations),
                                       counter->range));
    }
    return conjunction;
}

Term *induction_advance(Executor *executor, const InductionSummary *summary, bool is_varying)
{
    TermTable *terms = executor->terms;
    SymbolicState *state = &executor->state;
    TermList early = {0};
    int64_t most = study_early_iterations(executor, summary, most_iterations(summary), &early);
    Term *iterations = term_symbol(terms, 64, (Range){0, most}, is_varying);
    symbolic_note_iteration(executor, iterations, !is_varying);
    Term *is_first = term_with(terms, TERM_EQUAL, iterations, 0);
    executor->iteration = term_apply(terms, term_unknown(terms, 64, false), executor->iteration, iterations);

    for (size_t iteration = 0; iteration < early.count; iteration++)
        state_require(executor, state,
                      term_or(terms, term_with(terms, TERM_LESS, iterations, (int64_t)iteration + 1),
                              early.items[iteration]),
                      true);
    if ((int64_t)early.count < most)
        state_require(
            executor, state,
            term_or(terms, is_first,
                    induction_continues_after(executor, summary, term_with(terms, TERM_ADD, iterations, -1))),
            true);

    Term **values = executor->has_copies ? pipeline_values(executor, summary, iterations)
                                         : NEW_ARRAY(executor->context, Term *, summary->recurrences.count);
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        const Recurrence *recurrence = &summary->recurrences.items[i];
        if (!values[i])
            values[i] = induction_exact_value(executor, summary, recurrence, iterations);
        if (!values[i])
            values[i] = induction_inexact_value(executor, recurrence);
        if (recurrence->rule == RULE_BOUNDED_STEP)
            state_require(executor, state, bounded_step_facts(executor, recurrence, values[i], iterations),
                          true);
    }
    state_require(executor, state, induction_limits(executor, summary, state->cells, iterations), true);
    TermSubstitution now = new_substitution(summary, false);
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        state->cells[summary->recurrences.items[i].cell] = values[i];
        map_put(executor->context, &now.replacements, summary->recurrences.items[i].symbol, values[i]);
    }
    state_require(executor, state, term_substitute(terms, &now, summary->invariant), true);
    for (size_t i = 0; i < executor->objects.count; i++)
        if (executor->objects.items[i]->last_store > summary->first_store)
            object_forget(executor, executor->objects.items[i]);
    return iterations;
}
