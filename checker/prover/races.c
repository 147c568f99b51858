/* Races: two threads access one byte in the same barrier interval, and the accesses are neither both reads
 * nor both atomic.
 *
 * Accesses are grouped by variable and by the barrier that they may follow. Within a group, comparing
 * coverages clears most of them. Each remaining write becomes one query: can it conflict with any access of
 * the group in a second thread?
 */
#include "checker/prover/attempt.h"

enum { LARGEST_INCREMENT = 1 << 8, MOST_TICKETS = 8, LARGEST_LAWS = 20000 };

typedef struct {
    Term *interval;
    bool has_write;
    LIST_OF(const SharedAccess *) accesses;
} Group;

typedef struct {
    Attempt *attempt;
    Executor *executor;
    Terms *terms;
    LIST_OF(Group *) groups;
    Map groups_by_key, members;
    Map barriers; /* an interval's term -> the TermList of the constants that it may be */
    Term *ticket_laws;
} Sorter;

static void collect_barriers(Sorter *sorter, Term *interval, TermList *barriers)
{
    if (interval->stamp == sorter->terms->stamp)
        return;
    interval->stamp = sorter->terms->stamp;
    if (interval->kind == TERM_SELECT) {
        collect_barriers(sorter, interval->operands[1], barriers);
        collect_barriers(sorter, interval->operands[2], barriers);
    } else if (!term_is_constant(interval)) {
        symbolic_fail(sorter->executor, sorter->executor->kernel->span,
                      "too many of its barriers are conditional");
    } else if (interval->bits != INTERVAL_UNLISTED) {
        LIST_PUSH(sorter->executor->context, barriers, interval);
    }
}

static const TermList *barriers_before(Sorter *sorter, Term *interval)
{
    TermList *barriers = map_get(&sorter->barriers, interval);
    if (!barriers) {
        barriers = NEW(sorter->executor->context, TermList);
        sorter->terms->stamp++;
        collect_barriers(sorter, interval, barriers);
        map_put(sorter->executor->context, &sorter->barriers, interval, barriers);
    }
    return barriers;
}

static void join_group(Sorter *sorter, const SharedAccess *access, Term *interval)
{
    Context *context = sorter->executor->context;
    Terms *terms = sorter->terms;
    Term *key = term_opaque(terms, 64, access->object->number, interval, NULL);
    Group *group = map_get(&sorter->groups_by_key, key);
    if (!group) {
        group = NEW(context, Group);
        group->interval = interval;
        map_put(context, &sorter->groups_by_key, key, group);
        LIST_PUSH(context, &sorter->groups, group);
    }
    /* Unrolling often repeats an access exactly, so duplicates are dropped. */
    Term *when = term_opaque(terms, 64, access->ticket ? -(int64_t)access->ticket->serial : access->kind,
                             path_condition(sorter->executor, access->path), access->warp_barriers);
    Term *where = term_opaque(terms, 64, (int64_t)access->size, access->offset,
                              term_opaque(terms, 64, 0, access->interval, access->keeps_to_rows));
    if (!map_add(context, &sorter->members, term_opaque(terms, 64, key->serial, when, where)))
        return;
    group->has_write |= access->kind != ACCESS_READ;
    LIST_PUSH(context, &group->accesses, access);
    symbolic_spend(sorter->executor, 1);
}

/* ---- Formulas ---- */

static Term *happens(const Sorter *sorter, const Group *group, const SharedAccess *access)
{
    Terms *terms = sorter->terms;
    Term *condition = term_and(terms, access_condition(sorter->attempt, access),
                               term_binary(terms, TERM_EQUAL, access->interval, group->interval));
    /* An access with a subscript out of bounds is an overrun, and is reported as one rather than as a
     * race. */
    condition = term_and(terms, condition, access->keeps_to_rows);
    if (access->object->is_sized_by_host)
        condition =
            term_and(terms, condition, term_with(terms, TERM_LESS, access->offset, LARGEST_SHARED_BYTES));
    return condition;
}

static Term *overlap(Terms *terms, const SharedAccess *first, const SharedAccess *second)
{
    Term *left = first->offset, *right = term_mirror(terms, second->offset);
    unsigned zeros = left->zeros < right->zeros ? left->zeros : right->zeros;
    uint64_t larger = first->size > second->size ? first->size : second->size;
    if (zeros >= 32 || larger <= UINT64_C(1) << zeros)
        return term_binary(terms, TERM_EQUAL, left, right);
    return term_in_range(terms, term_binary(terms, TERM_SUBTRACT, left, right),
                         (Range){1 - (int64_t)first->size, (int64_t)second->size - 1});
}

static Term *agrees_with_mirror(Terms *terms, Term *term)
{
    return term_binary(terms, TERM_EQUAL, term, term_mirror(terms, term));
}

/* All the threads of a warp pass each of its warp barriers. So if their counts differ at two accesses, a warp
 * barrier lies between them. */
static Term *is_ordered(const Sorter *sorter, const SharedAccess *first, const SharedAccess *second)
{
    Terms *terms = sorter->terms;
    Term *same_count =
        term_binary(terms, TERM_EQUAL, first->warp_barriers, term_mirror(terms, second->warp_barriers));
    Term *warp = term_with(terms, TERM_DIVIDE, sorter->executor->thread_number, WARP_SIZE);
    return term_and(terms, term_not(terms, same_count), agrees_with_mirror(terms, warp));
}

static Term *threads_differ(const Sorter *sorter)
{
    Terms *terms = sorter->terms;
    Term *same = terms->yes;
    for (unsigned axis = 0; axis < 3; axis++)
        same = term_and(terms, same, agrees_with_mirror(terms, sorter->executor->thread[axis]));
    return term_not(terms, same);
}

/* ---- Tickets ---- */

static bool only_counts_up(const Group *group)
{
    for (size_t i = 0; i < group->accesses.count; i++) {
        const SharedAccess *access = group->accesses.items[i];
        if (access->kind != ACCESS_READ &&
            (!access->increment || access->size != group->accesses.items[0]->size ||
             !range_within(access->increment->range, (Range){0, LARGEST_INCREMENT})))
            return false;
    }
    return group->accesses.count <= MOST_TICKETS;
}

/* If a counter only increases, the ranges that two threads reserve by atomic additions do not overlap. */
static void add_ticket_laws(Sorter *sorter, const Group *group)
{
    Terms *terms = sorter->terms;
    size_t count = group->accesses.count;
    for (size_t pair = 0; pair < count * count; pair++) {
        const SharedAccess *mine = group->accesses.items[pair / count],
                           *theirs = group->accesses.items[pair % count];
        if (!mine->increment || !theirs->increment)
            continue;
        Term *ticket = term_mirror(terms, theirs->ticket);
        Term *clash =
            term_or(terms,
                    term_binary(terms, TERM_LESS, term_binary(terms, TERM_SUBTRACT, ticket, mine->ticket),
                                mine->increment),
                    term_binary(terms, TERM_LESS, term_binary(terms, TERM_SUBTRACT, mine->ticket, ticket),
                                term_mirror(terms, theirs->increment)));
        Term *both_add =
            term_not(terms, term_or(terms, term_with(terms, TERM_EQUAL, mine->increment, 0),
                                    term_mirror(terms, term_with(terms, TERM_EQUAL, theirs->increment, 0))));
        Term *both_happen =
            term_and(terms, happens(sorter, group, mine), term_mirror(terms, happens(sorter, group, theirs)));
        Term *same_counter = term_binary(terms, TERM_EQUAL, mine->offset, term_mirror(terms, theirs->offset));
        Term *broken =
            term_and(terms, term_and(terms, clash, both_add), term_and(terms, both_happen, same_counter));
        sorter->ticket_laws = term_and(terms, sorter->ticket_laws, term_not(terms, broken));
    }
}

/* ---- Groups ---- */

/* Each pair of accesses is checked once, as part of the query for one that writes. */
static void check_writer(Sorter *sorter, const Group *group, size_t index, const Coverage *const *coverages,
                         const bool *is_clear)
{
    Terms *terms = sorter->terms;
    const SharedAccess *first = group->accesses.items[index];
    Suspicion suspicion = {.property = PROPERTY_RACES, .first = first};
    Term *any = terms->no;
    for (size_t i = 0; i < group->accesses.count; i++) {
        const SharedAccess *second = group->accesses.items[i];
        bool is_covered = coverages[index] && coverages[i] && (is_clear[index] || is_clear[i]);
        if (is_covered || !access_kinds_conflict(first->kind, second->kind) ||
            (second->kind != ACCESS_READ && i < index))
            continue;
        Term *meets = term_and(terms, overlap(terms, first, second),
                               term_not(terms, is_ordered(sorter, first, second)));
        if (meets == terms->no)
            continue;
        Rival rival = {second, term_and(terms, meets, term_mirror(terms, happens(sorter, group, second)))};
        LIST_PUSH(terms->context, &suspicion.rivals, rival);
        any = term_or(terms, any, rival.formula);
    }
    symbolic_spend(sorter->executor, group->accesses.count / 4);
    suspicion.formula =
        term_and(terms, term_and(terms, any, happens(sorter, group, first)),
                 term_and(terms, threads_differ(sorter), any == terms->no ? any : sorter->ticket_laws));
    settle_suspicion(sorter->attempt, &suspicion);
}

static void check_group(Sorter *sorter, const Group *group)
{
    Attempt *attempt = sorter->attempt;
    size_t count = group->accesses.count;
    const Coverage **coverages = NEW_ARRAY(attempt->context, const Coverage *, count);
    bool *is_clear = NEW_ARRAY(attempt->context, bool, count);
    for (size_t i = 0; i < count; i++)
        coverages[i] = coverage_of(&attempt->surveyor, group->accesses.items[i]);
    coverage_compare(&attempt->surveyor, group->accesses.items, coverages, count, is_clear);
    for (size_t i = 0; i < count && attempt_is_open(attempt, PROPERTY_RACES); i++)
        if (group->accesses.items[i]->kind != ACCESS_READ)
            check_writer(sorter, group, i, coverages, is_clear);
}

void check_races(Attempt *attempt)
{
    Executor *executor = &attempt->executor;
    Sorter sorter = {.attempt = attempt,
                     .executor = executor,
                     .terms = executor->terms,
                     .ticket_laws = executor->terms->yes};
    for (size_t i = 0; i < executor->accesses.count && attempt_is_open(attempt, PROPERTY_RACES); i++) {
        const SharedAccess *access = &executor->accesses.items[i];
        if (!access->object) {
            settle_suspicion(attempt, &(Suspicion){.property = PROPERTY_RACES,
                                                   .first = access,
                                                   .formula = path_condition(executor, access->path)});
            continue;
        }
        const TermList *barriers = barriers_before(&sorter, access->interval);
        for (size_t barrier = 0; barrier < barriers->count; barrier++)
            join_group(&sorter, access, barriers->items[barrier]);
    }
    for (size_t i = 0; i < sorter.groups.count && sorter.ticket_laws->size < LARGEST_LAWS; i++)
        if (only_counts_up(sorter.groups.items[i]))
            add_ticket_laws(&sorter, sorter.groups.items[i]);
    for (size_t i = 0; i < sorter.groups.count && attempt_is_open(attempt, PROPERTY_RACES); i++)
        if (sorter.groups.items[i]->has_write)
            check_group(&sorter, sorter.groups.items[i]);
}
