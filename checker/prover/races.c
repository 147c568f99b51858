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
} AccessGroup;

typedef struct {
    Attempt *attempt;
    Executor *executor;
    TermTable *terms;
    LIST_OF(AccessGroup *) groups;
    Map groups_by_key, members;
    Map barriers; /* an interval's term -> the TermList of the constants that it may be */
    Term *ticket_laws;
    EarlyExits exits;
    Map exits_after; /* an access -> what exits_early() gives for it */
} RaceChecker;

static void collect_barriers(RaceChecker *checker, Term *interval, TermList *barriers)
{
    if (interval->stamp == checker->terms->stamp)
        return;
    interval->stamp = checker->terms->stamp;
    if (interval->kind == TERM_SELECT) {
        collect_barriers(checker, interval->operands[1], barriers);
        collect_barriers(checker, interval->operands[2], barriers);
    } else if (!term_is_constant(interval)) {
        symbolic_fail(checker->executor, checker->executor->kernel->span,
                      "too many of its barriers are conditional");
    } else if (interval->bits != INTERVAL_UNLISTED) {
        LIST_PUSH(checker->executor->context, barriers, interval);
    }
}

static const TermList *barriers_before(RaceChecker *checker, Term *interval)
{
    TermList *barriers = map_get(&checker->barriers, interval);
    if (!barriers) {
        barriers = NEW(checker->executor->context, TermList);
        checker->terms->stamp++;
        collect_barriers(checker, interval, barriers);
        map_put(checker->executor->context, &checker->barriers, interval, barriers);
    }
    return barriers;
}

static void join_group(RaceChecker *checker, const SharedAccess *access, Term *interval)
{
    Context *context = checker->executor->context;
    TermTable *terms = checker->terms;
    Term *key = term_opaque(terms, 64, access->object->number, interval, NULL);
    AccessGroup *group = map_get(&checker->groups_by_key, key);
    if (!group) {
        group = NEW(context, AccessGroup);
        group->interval = interval;
        map_put(context, &checker->groups_by_key, key, group);
        LIST_PUSH(context, &checker->groups, group);
    }
    Term *exits = exits_early(checker->attempt, &checker->exits, &access->at);
    map_put(context, &checker->exits_after, access, exits);
    /* Unrolling often repeats an access exactly, so duplicates are dropped. */
    Term *when = term_opaque(
        terms, 64, access->ticket ? -(int64_t)access->ticket->serial : 2 * access->kind + access->is_atomic,
        path_condition(checker->executor, access->at.path),
        term_opaque(terms, 64, 0, access->at.cells[CELL_WARP_BARRIERS], exits));
    Term *where =
        term_opaque(terms, 64, (int64_t)access->size, access->offset,
                    term_opaque(terms, 64, 0, access->at.cells[CELL_INTERVAL], access->subscripts_fit));
    if (!map_add(context, &checker->members, term_opaque(terms, 64, key->serial, when, where)))
        return;
    group->has_write |= access->kind != ACCESS_READ;
    LIST_PUSH(context, &group->accesses, access);
    symbolic_spend(checker->executor, 1);
}

/* ---- Formulas ---- */

Term *access_is_made(Attempt *attempt, const SharedAccess *access)
{
    TermTable *terms = &attempt->terms;
    /* An access with a subscript out of bounds is an overrun, and is reported as one rather than as a
     * race. */
    Term *condition = term_and(terms, access_condition(attempt, access), access->subscripts_fit);
    if (access->object->is_sized_by_host)
        condition =
            term_and(terms, condition, term_with(terms, TERM_LESS, access->offset, LARGEST_SHARED_BYTES));
    return condition;
}

static Term *happens(const RaceChecker *checker, const AccessGroup *group, const SharedAccess *access)
{
    TermTable *terms = checker->terms;
    return term_and(terms, access_is_made(checker->attempt, access),
                    term_binary(terms, TERM_EQUAL, access->at.cells[CELL_INTERVAL], group->interval));
}

Term *accesses_overlap(TermTable *terms, const SharedAccess *first, Term *left, const SharedAccess *second,
                       Term *right)
{
    unsigned zeros = left->zeros < right->zeros ? left->zeros : right->zeros;
    uint64_t larger = first->size > second->size ? first->size : second->size;
    if (zeros >= 32 || larger <= UINT64_C(1) << zeros)
        return term_binary(terms, TERM_EQUAL, left, right);
    return term_in_range(terms, term_binary(terms, TERM_SUBTRACT, left, right),
                         (Range){1 - (int64_t)first->size, (int64_t)second->size - 1});
}

/* Two lanes pass the warp barriers that name both together, and each counts them. So if their counts differ
 * at two accesses, such a barrier lies between them, unless the lane with the lower count has exited instead.
 */
static Term *is_ordered(const RaceChecker *checker, const SharedAccess *first, const SharedAccess *second)
{
    TermTable *terms = checker->terms;
    Term *mine = first->at.cells[CELL_WARP_BARRIERS],
         *theirs = term_mirror(terms, second->at.cells[CELL_WARP_BARRIERS]);
    Term *is_unordered = term_binary(terms, TERM_EQUAL, mine, theirs);
    if (is_unordered != terms->yes && checker->exits.absences.count) {
        Term *first_exits = term_and(terms, map_get(&checker->exits_after, first),
                                     term_binary(terms, TERM_LESS, mine, theirs));
        Term *second_exits = term_and(terms, term_mirror(terms, map_get(&checker->exits_after, second)),
                                      term_binary(terms, TERM_LESS, theirs, mine));
        is_unordered = term_or(terms, is_unordered, term_or(terms, first_exits, second_exits));
    }
    return term_and(terms, term_not(terms, is_unordered), term_equals_mirror(terms, checker->executor->warp));
}

static Term *are_partners(const RaceChecker *checker)
{
    TermTable *terms = checker->terms;
    const Executor *executor = checker->executor;
    if (!executor->has_partial_order)
        return terms->yes;
    return term_and(terms,
                    term_binary(terms, TERM_EQUAL, executor->partner, term_mirror(terms, executor->lane)),
                    term_binary(terms, TERM_EQUAL, executor->lane, term_mirror(terms, executor->partner)));
}

static Term *threads_differ(const RaceChecker *checker)
{
    TermTable *terms = checker->terms;
    Term *same = terms->yes;
    for (unsigned axis = 0; axis < 3; axis++)
        same = term_and(terms, same, term_equals_mirror(terms, checker->executor->thread[axis]));
    return term_not(terms, same);
}

/* ---- Tickets ---- */

static bool only_counts_up(const AccessGroup *group)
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
static void add_ticket_laws(RaceChecker *checker, const AccessGroup *group)
{
    TermTable *terms = checker->terms;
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
        Term *both_happen = term_and(terms, happens(checker, group, mine),
                                     term_mirror(terms, happens(checker, group, theirs)));
        Term *same_counter = term_binary(terms, TERM_EQUAL, mine->offset, term_mirror(terms, theirs->offset));
        Term *broken =
            term_and(terms, term_and(terms, clash, both_add), term_and(terms, both_happen, same_counter));
        checker->ticket_laws = term_and(terms, checker->ticket_laws, term_not(terms, broken));
    }
}

/* ---- Groups ---- */

/* Each pair of accesses is checked once, as part of the query for one that writes. */
static void check_writer(RaceChecker *checker, const AccessGroup *group, size_t index,
                         const Coverage *const *coverages, const bool *is_clear)
{
    TermTable *terms = checker->terms;
    const SharedAccess *first = group->accesses.items[index];
    PossibleFault suspect = {.property = PROPERTY_RACES, .first = first};
    Term *any = terms->no;
    for (size_t i = 0; i < group->accesses.count; i++) {
        const SharedAccess *second = group->accesses.items[i];
        bool is_covered = coverages[index] && coverages[i] && (is_clear[index] || is_clear[i]);
        if (is_covered || !accesses_conflict(first, second) || (second->kind != ACCESS_READ && i < index))
            continue;
        Term *conflicts = term_and(
            terms, accesses_overlap(terms, first, first->offset, second, term_mirror(terms, second->offset)),
            term_not(terms, is_ordered(checker, first, second)));
        if (conflicts == terms->no)
            continue;
        RacePartner partner = {
            second, term_and(terms, conflicts, term_mirror(terms, happens(checker, group, second)))};
        LIST_PUSH(terms->context, &suspect.partners, partner);
        any = term_or(terms, any, partner.formula);
    }
    symbolic_spend(checker->executor, group->accesses.count / 4);
    suspect.formula =
        term_and(terms, term_and(terms, any, happens(checker, group, first)),
                 term_and(terms, term_and(terms, threads_differ(checker), are_partners(checker)),
                          any == terms->no ? any : checker->ticket_laws));
    decide_fault(checker->attempt, &suspect);
}

static void check_group(RaceChecker *checker, const AccessGroup *group)
{
    Attempt *attempt = checker->attempt;
    size_t count = group->accesses.count;
    const Coverage **coverages = NEW_ARRAY(attempt->context, const Coverage *, count);
    bool *is_clear = NEW_ARRAY(attempt->context, bool, count);
    for (size_t i = 0; i < count; i++)
        coverages[i] = coverage_of(&attempt->finder, group->accesses.items[i]);
    coverage_compare(&attempt->finder, group->accesses.items, coverages, count, is_clear);
    for (size_t i = 0; i < count && attempt_is_open(attempt, PROPERTY_RACES); i++)
        if (group->accesses.items[i]->kind != ACCESS_READ)
            check_writer(checker, group, i, coverages, is_clear);
}

/* The copies of a group are no thread's accesses, and are left to check_copies(). */
static void sort_into_groups(RaceChecker *checker, const AccessList *accesses)
{
    for (size_t i = 0; i < accesses->count && attempt_is_open(checker->attempt, PROPERTY_RACES); i++) {
        const SharedAccess *access = &accesses->items[i];
        if (!access->object) {
            decide_fault(checker->attempt,
                         &(PossibleFault){.property = PROPERTY_RACES,
                                          .first = access,
                                          .formula = path_condition(checker->executor, access->at.path)});
        } else if (!access->copy || !access->copy->is_by_group) {
            const TermList *barriers = barriers_before(checker, access->at.cells[CELL_INTERVAL]);
            for (size_t barrier = 0; barrier < barriers->count; barrier++)
                join_group(checker, access, barriers->items[barrier]);
        }
    }
}

void check_races(Attempt *attempt)
{
    Executor *executor = &attempt->executor;
    RaceChecker checker = {.attempt = attempt,
                           .executor = executor,
                           .terms = executor->terms,
                           .ticket_laws = executor->terms->yes,
                           .exits = find_early_exits(attempt)};
    const AccessList lingering = find_lingering_accesses(attempt);
    sort_into_groups(&checker, &executor->trace.accesses);
    sort_into_groups(&checker, &lingering);
    for (size_t i = 0; i < checker.groups.count && checker.ticket_laws->size < LARGEST_LAWS; i++)
        if (only_counts_up(checker.groups.items[i]))
            add_ticket_laws(&checker, checker.groups.items[i]);
    for (size_t i = 0; i < checker.groups.count && attempt_is_open(attempt, PROPERTY_RACES); i++)
        if (checker.groups.items[i]->has_write)
            check_group(&checker, checker.groups.items[i]);
    check_copies(attempt, &lingering);
}
