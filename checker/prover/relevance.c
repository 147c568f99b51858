/* Drops irrelevant facts from the condition of an access.
 *
 * A path holds what is known about every loop that the thread has been through, and much of that is costly to
 * solve. An access keeps a fact about a loop only if the fact shares a symbol, other than those of the
 * launch, with the address or the conditions. Leaving out a fact is sound, since it only makes more seem
 * possible.
 */
#include "checker/prover/attempt.h"

enum { MOST_SIFTED_CONDITIONS = 256 };

static void gather_symbols(Executor *executor, Term *term, TermList *symbols)
{
    if (term->newest < executor->first_run_serial || term->stamp == executor->terms->stamp)
        return;
    term->stamp = executor->terms->stamp;
    if (term->kind == TERM_SYMBOL)
        LIST_PUSH(executor->context, symbols, term);
    if (term->kind == TERM_APPLY)
        gather_symbols(executor, term->function, symbols);
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        gather_symbols(executor, term->operands[i], symbols);
}

static const TermList *symbols_of(Attempt *attempt, Term *term)
{
    TermList *symbols = map_get(&attempt->symbols, term);
    if (!symbols) {
        symbols = NEW(attempt->context, TermList);
        attempt->terms.stamp++;
        gather_symbols(&attempt->executor, term, symbols);
        map_put(attempt->context, &attempt->symbols, term, symbols);
    }
    return symbols;
}

static void want_symbols(Attempt *attempt, Map *wanted, Term *term)
{
    const TermList *symbols = symbols_of(attempt, term);
    for (size_t i = 0; i < symbols->count; i++)
        map_add(attempt->context, wanted, symbols->items[i]);
    symbolic_spend(&attempt->executor, symbols->count / 8);
}

static bool is_relevant(Attempt *attempt, const Map *wanted, Term *fact)
{
    const TermList *symbols = symbols_of(attempt, fact);
    bool is_about_loop = false;
    for (size_t i = 0; i < symbols->count; i++) {
        /* The iteration number of a loop with a barrier relates this access to those of other threads. */
        if (map_get(wanted, symbols->items[i]) ||
            map_get(&attempt->executor.barrier_iterations, symbols->items[i]))
            return true;
        is_about_loop |= map_get(&attempt->executor.barrier_free_iterations, symbols->items[i]) != NULL;
    }
    return !is_about_loop;
}

Term *access_condition(Attempt *attempt, const SharedAccess *access)
{
    Executor *executor = &attempt->executor;
    Term *condition = map_get(&attempt->conditions, access);
    if (condition)
        return condition;
    if (!executor->has_summaries || !access->at.path || access->at.path->depth > MOST_SIFTED_CONDITIONS)
        return path_condition(executor, access->at.path);

    Map wanted = {0};
    want_symbols(attempt, &wanted, access->offset);
    if (access->subscripts_fit)
        want_symbols(attempt, &wanted, access->subscripts_fit);
    for (size_t cell = 0; cell < FIRST_VARIABLE_CELL; cell++)
        want_symbols(attempt, &wanted, access->at.cells[cell]);
    Term *kept[MOST_SIFTED_CONDITIONS] = {0};
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const PathCondition *path = access->at.path; path; path = path->parent) {
            if (kept[path->depth - 1] || (path->is_fact && !is_relevant(attempt, &wanted, path->condition)))
                continue;
            kept[path->depth - 1] = path->condition;
            want_symbols(attempt, &wanted, path->condition);
            has_grown = true;
        }
    }
    condition = executor->terms->yes;
    for (size_t i = 0; i < access->at.path->depth; i++)
        condition = kept[i] ? term_and(executor->terms, condition, kept[i]) : condition;
    map_put(attempt->context, &attempt->conditions, access, condition);
    return condition;
}
