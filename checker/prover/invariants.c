/* Invariants for the variables that have no closed form, by the Houdini algorithm: guess many candidates, and
 * remove each that fails on entry or that an iteration can break, until the rest are inductive together.
 *
 * The guesses compare each variable with zero, its first value, the other variables and the loop's constant
 * limits. They also order the two sides of each comparison that the loop makes.
 */
#include "checker/prover/induction.h"

enum { MOST_GUESSES = 96, MOST_ORDERED_VARIABLES = 6, LARGEST_SIDE = 64 };

typedef struct {
    Executor *executor;
    const InductionSummary *summary;
    /* It is strict, so it fails on a term that depends on more than the cells. */
    TermSubstitution own_symbols;
    Map seen;
    TermList guesses, limits; /* `limits` are the constants that the loop compares with. */
} Guesser;

static void guess(Guesser *guesser, Term *claim)
{
    Context *context = guesser->executor->context;
    if (claim->newest >= guesser->summary->first_serial && guesser->guesses.count < MOST_GUESSES &&
        map_add(context, &guesser->seen, claim))
        LIST_PUSH(context, &guesser->guesses, claim);
}

static void guess_order(Guesser *guesser, TermKind less, Term *left, Term *right)
{
    TermTable *terms = guesser->executor->terms;
    guess(guesser, term_not(terms, term_binary(terms, less, left, right)));
    guess(guesser, term_not(terms, term_binary(terms, less, right, left)));
}

static void guess_from_comparison(Guesser *guesser, Term *term)
{
    TermTable *terms = guesser->executor->terms;
    guess(guesser, term);
    for (size_t i = 0; i < 2; i++)
        if (term_is_constant(term->operands[i]) && map_add(terms->context, &guesser->seen, term->operands[i]))
            LIST_PUSH(terms->context, &guesser->limits, term->operands[i]);
    guess_order(guesser, TERM_LESS_SIGNED, term->operands[0], term->operands[1]);
    if (term->kind != TERM_LESS_SIGNED)
        guess_order(guesser, TERM_LESS, term->operands[0], term->operands[1]);
}

static void search_for_comparisons(Guesser *guesser, Term *term, Map *visited)
{
    TermTable *terms = guesser->executor->terms;
    if (term->newest < guesser->summary->first_serial || term_is_unknown(term) ||
        !map_add(terms->context, visited, term))
        return;
    if (term->kind >= TERM_EQUAL && term->kind <= TERM_LESS_SIGNED && term->size <= 2 * LARGEST_SIDE &&
        term->operands[0]->width > 1 && term_substitute(terms, &guesser->own_symbols, term))
        guess_from_comparison(guesser, term);
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        search_for_comparisons(guesser, term->operands[i], visited);
}

static TermList make_guesses(Executor *executor, const InductionSummary *summary)
{
    TermTable *terms = executor->terms;
    Guesser guesser = {.executor = executor,
                       .summary = summary,
                       .own_symbols = {.first_serial = summary->first_serial, .is_strict = true}};
    TermList integers = {0};
    Map visited = {0};
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        Term *symbol = summary->recurrences.items[i].symbol;
        map_put(executor->context, &guesser.own_symbols.replacements, symbol, symbol);
    }
    for (const PathCondition *path = summary->back_edge; path != summary->entry; path = path->parent)
        search_for_comparisons(&guesser, path->condition, &visited);
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        const Recurrence *recurrence = &summary->recurrences.items[i];
        const Type *type = executor->owners.items[recurrence->cell].type;
        Term *symbol = recurrence->symbol;
        if (!type_is_integer(type) && type->kind != TYPE_POINTER)
            continue;
        TermKind less = type_is_integer(type) && !type_is_signed(type) ? TERM_LESS : TERM_LESS_SIGNED;
        search_for_comparisons(&guesser, recurrence->next, &visited);
        guess_order(&guesser, less, symbol, executor->state.cells[recurrence->cell]);
        guess(&guesser, term_not(terms, term_with(terms, TERM_LESS_SIGNED, symbol, 0)));
        if (recurrence->rule == RULE_UNKNOWN)
            guess(&guesser, term_with(terms, TERM_EQUAL,
                                      term_and(terms, symbol, term_with(terms, TERM_ADD, symbol, -1)), 0));
        for (size_t limit = 0; limit < guesser.limits.count && recurrence->rule != RULE_ADDING; limit++)
            if (guesser.limits.items[limit]->width == symbol->width)
                guess(&guesser,
                      term_not(terms, term_binary(terms, less, guesser.limits.items[limit], symbol)));
        for (size_t other = 0; other < integers.count && other < MOST_ORDERED_VARIABLES; other++)
            if (integers.items[other]->width == symbol->width)
                guess_order(&guesser, less, symbol, integers.items[other]);
        LIST_PUSH(executor->context, &integers, symbol);
    }
    return guesser.guesses;
}

static Term *conjoin(Executor *executor, const TermList *guesses, TermSubstitution *substitution)
{
    Term *all = executor->terms->yes;
    for (size_t i = 0; i < guesses->count; i++)
        all = term_and(executor->terms, all,
                       substitution ? term_substitute(executor->terms, substitution, guesses->items[i])
                                    : guesses->items[i]);
    return all;
}

/* Keeps the guesses that hold at the end of `path`, where the variables have the values of `substitution`. */
static void remove_failing(Executor *executor, TermList *guesses, const PathCondition *path,
                           TermSubstitution *substitution, bool is_step)
{
    TermTable *terms = executor->terms;
    while (guesses->count) {
        Term *premise = term_and(terms, path_condition(executor, path),
                                 is_step ? conjoin(executor, guesses, NULL) : terms->yes);
        SolverAnswer answer =
            solver_check(executor->solver,
                         term_and(terms, premise, term_not(terms, conjoin(executor, guesses, substitution))),
                         EFFORT_QUICK);
        if (answer == ANSWER_IMPOSSIBLE)
            return;
        size_t kept = 0;
        for (size_t i = 0; i < guesses->count && answer == ANSWER_POSSIBLE; i++)
            if (solver_value(executor->solver, term_substitute(terms, substitution, guesses->items[i])))
                guesses->items[kept++] = guesses->items[i];
        guesses->count = kept < guesses->count ? kept : 0;
    }
}

Term *find_invariant(Executor *executor, const InductionSummary *summary)
{
    TermSubstitution first = {.first_serial = summary->first_serial}, next = first;
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        const Recurrence *recurrence = &summary->recurrences.items[i];
        map_put(executor->context, &first.replacements, recurrence->symbol,
                executor->state.cells[recurrence->cell]);
        map_put(executor->context, &next.replacements, recurrence->symbol, recurrence->next);
    }
    TermList guesses = make_guesses(executor, summary);
    remove_failing(executor, &guesses, summary->entry, &first, false);
    remove_failing(executor, &guesses, summary->back_edge, &next, true);
    return conjoin(executor, &guesses, NULL);
}
