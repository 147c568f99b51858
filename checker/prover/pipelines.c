/* What the loop of a software pipeline needs beyond closed forms.
 *
 * An event that one iteration leaves for a later one has no closed form, but follows from running the last
 * few iterations. A count of batches skips its step only in the last iteration, which has nothing left to
 * fetch. And the set of batches in flight stays within the pipeline's depth. The solver confirms the last
 * two.
 */
#include "checker/prover/induction.h"

enum { REPLAYED_ITERATIONS = 3, LARGEST_REPLAYED_TERM = 4000, DEEPEST_PIPELINE = 8 };

static TermSubstitution substitution_of(Executor *executor, const InductionSummary *summary,
                                        Term *const *values, bool is_strict)
{
    TermSubstitution substitution = {.first_serial = summary->first_serial, .is_strict = is_strict};
    for (size_t i = 0; i < summary->recurrences.count; i++)
        map_put(executor->context, &substitution.replacements, summary->recurrences.items[i].symbol,
                values[i]);
    symbolic_spend(executor, summary->recurrences.count);
    return substitution;
}

/* The values in the iteration that is `age` before one that is reached. */
static Term **values_in(Executor *executor, const InductionSummary *summary, Term *iteration, unsigned age)
{
    TermTable *terms = executor->terms;
    Term **values = NEW_ARRAY(executor->context, Term *, summary->recurrences.count);
    TermSubstitution before = {0};
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        const Recurrence *recurrence = &summary->recurrences.items[i];
        Term *start = executor->state.cells[recurrence->cell];
        values[i] = induction_exact_value(executor, summary, recurrence, iteration);
        if (recurrence->is_steady && age > 0)
            values[i] = term_binary(terms, TERM_ADD, start,
                                    term_with(terms, TERM_MULTIPLY,
                                              term_resize(terms, iteration, start->width, false),
                                              recurrence->step->range.high));
        if (!values[i] && age < REPLAYED_ITERATIONS && recurrence->next->size < LARGEST_REPLAYED_TERM &&
            !type_is_floating(executor->owners.items[recurrence->cell].type)) {
            if (!before.is_strict)
                before = substitution_of(
                    executor, summary,
                    values_in(executor, summary, term_with(terms, TERM_ADD, iteration, -1), age + 1), true);
            Term *next = term_substitute(terms, &before, recurrence->next);
            values[i] =
                next ? term_select(terms, term_with(terms, TERM_EQUAL, iteration, 0), start, next) : NULL;
        }
        if (!values[i])
            values[i] = induction_inexact_value(executor, recurrence);
        /* The oldest replayed iteration does not know its events, so it seems to leave more in flight than it
         * can. */
        if (recurrence->cell == CELL_PENDING && recurrence->range.low >= 0)
            values[i] = term_with(terms, TERM_AND, values[i],
                                  UINT32_MAX >> __builtin_clz((uint32_t)recurrence->range.high | 1));
    }
    return values;
}

Term **pipeline_values(Executor *executor, const InductionSummary *summary, Term *iterations)
{
    return values_in(executor, summary, iterations, 0);
}

/* Any iteration that another follows. */
typedef struct {
    Term *number, *is_followed;
    Term **values;
} MiddleIteration;

static MiddleIteration any_iteration(Executor *executor, const InductionSummary *summary)
{
    TermTable *terms = executor->terms;
    Term *number = term_symbol(terms, 64, (Range){0, MOST_ITERATIONS}, true);
    Term *is_reached =
        term_or(terms, term_with(terms, TERM_EQUAL, number, 0),
                induction_continues_after(executor, summary, term_with(terms, TERM_ADD, number, -1)));
    Term *is_in_range =
        induction_limits(executor, summary, executor->state.cells, term_with(terms, TERM_ADD, number, 1));
    return (MiddleIteration){number,
                             term_and(terms, term_and(terms, is_reached, is_in_range),
                                      induction_continues_after(executor, summary, number)),
                             values_in(executor, summary, number, 1)};
}

/* Whether `condition`, on the speculative run's symbols, can hold in the iteration. */
static bool can_hold(Executor *executor, const InductionSummary *summary, MiddleIteration iteration,
                     Term *condition)
{
    TermSubstitution now = substitution_of(executor, summary, iteration.values, false);
    Term *premise =
        term_and(executor->terms, path_condition(executor, summary->entry), iteration.is_followed);
    condition = term_and(executor->terms, premise, term_substitute(executor->terms, &now, condition));
    return solver_check(executor->solver, condition, EFFORT_FULL) != ANSWER_IMPOSSIBLE;
}

static bool is_steady(Executor *executor, const InductionSummary *summary, const Recurrence *counter)
{
    TermTable *terms = executor->terms;
    MiddleIteration iteration = any_iteration(executor, summary);
    iteration.is_followed = term_and(
        terms, iteration.is_followed,
        induction_continues_after(executor, summary, term_with(terms, TERM_ADD, iteration.number, 1)));
    return !can_hold(executor, summary, iteration,
                     term_not(terms, term_with(terms, TERM_EQUAL, counter->step, counter->step->range.high)));
}

static void bound_pending_batches(Executor *executor, const InductionSummary *summary, Recurrence *pending)
{
    TermTable *terms = executor->terms;
    const Range start = executor->state.cells[pending->cell]->range;
    const MiddleIteration iteration = any_iteration(executor, summary);
    for (unsigned depth = 0; depth <= DEEPEST_PIPELINE; depth++) {
        const Range range = {0, (1 << depth) - 1};
        if (range_within(pending->range, range))
            return;
        iteration.values[pending - summary->recurrences.items] = term_symbol(terms, 32, range, true);
        if (range_within(start, range) &&
            !can_hold(executor, summary, iteration,
                      term_not(terms, term_in_range(terms, pending->next, range)))) {
            pending->range = range;
            pending->rule = RULE_UNKNOWN;
            return;
        }
    }
}

void study_pipeline(Executor *executor, InductionSummary *summary)
{
    Recurrence *pending = NULL;
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        Recurrence *recurrence = &summary->recurrences.items[i];
        const bool counts_copies = recurrence->cell == CELL_BATCHES || recurrence->cell == CELL_GROUP_COPIES;
        if (counts_copies && recurrence->step && recurrence->rule != RULE_ADDING)
            recurrence->is_steady = is_steady(executor, summary, recurrence);
        if (recurrence->cell == CELL_PENDING && recurrence->rule != RULE_CYCLING)
            pending = recurrence;
    }
    if (pending)
        bound_pending_batches(executor, summary, pending);
}
