/* Races with asynchronous copies, which are in flight from their start to their wait.
 *
 * A copy that is in flight at some moment may have started in an earlier iteration, so it is *carried* there:
 * the symbols of the loops that it may have outlived are renamed, and the number of its batch relates the two
 * iterations. A thread's copy lingers: it is that thread's access again after each barrier that it is in
 * flight across, and races.c compares those with the other threads'. A group's copy is compared here with
 * every thread's.
 */
#include "checker/prover/attempt.h"

/* A copy is in flight first in the open batch, and then in a committed one. */
typedef enum { STAGE_OPEN, STAGE_COMMITTED, STAGE_COUNT } CopyStage;

typedef struct {
    Attempt *attempt;
    Executor *executor;
    TermTable *terms;
    Map renamings[2]; /* a LoopRun -> its TermRenaming, indexed by `is_by_group` */
} CopyChecker;

/* One copy, as seen from a moment at which it may be in flight. */
typedef struct {
    TermRenaming *renaming; /* NULL if it started in the same iteration of every loop. */
    Term *is_in_flight;
} CarriedCopy;

static Term *renamed(const CopyChecker *checker, CarriedCopy carried, Term *term)
{
    return carried.renaming ? term_rename(checker->terms, carried.renaming, term) : term;
}

static TermRenaming *renaming_for(CopyChecker *checker, const LoopRun *loop, bool is_by_group)
{
    TermRenaming *renaming = map_get(&checker->renamings[is_by_group], loop);
    if (!renaming) {
        renaming = NEW(checker->terms->context, TermRenaming);
        *renaming = (TermRenaming){.first_serial = loop->first_serial, .makes_varying = !is_by_group};
        map_put(checker->terms->context, &checker->renamings[is_by_group], loop, renaming);
    }
    return renaming;
}

static Term *group_has_started(const CopyChecker *checker, CarriedCopy carried, const AsynchronousCopy *copy,
                               const Moment *moment)
{
    return term_binary(checker->terms, TERM_LESS,
                       renamed(checker, carried, copy->end.cells[CELL_GROUP_COPIES]),
                       moment->cells[CELL_GROUP_COPIES]);
}

/* The number of the open batch does not tell a copy that has started from one that is yet to. A copy that
 * comes later in the loop has started only if it is that of an earlier iteration. */
static Term *thread_has_started(const CopyChecker *checker, CarriedCopy carried, const AsynchronousCopy *copy,
                                const Moment *moment)
{
    TermTable *terms = checker->terms;
    Term *any = copy->end.position < moment->position ? terms->yes : terms->no;
    for (const LoopRun *loop = copy->end.loop; loop; loop = loop->outer)
        if (loop_is_within(moment->loop, loop))
            any =
                term_or(terms, any,
                        term_binary(terms, TERM_LESS, renamed(checker, carried, loop->number), loop->number));
    return any;
}

static bool is_carried_by(const LoopRun *loop, CopyStage stage)
{
    return stage == STAGE_OPEN ? loop->carries_open_copies : loop->carries_copies;
}

static CarriedCopy carry(CopyChecker *checker, const AsynchronousCopy *copy, CopyStage stage,
                         const Moment *moment)
{
    TermTable *terms = checker->terms;
    const LoopRun *outermost = NULL;
    for (const LoopRun *loop = copy->end.loop; loop; loop = loop->outer)
        if (is_carried_by(loop, stage))
            outermost = loop;
    CarriedCopy carried = {outermost ? renaming_for(checker, outermost, copy->is_by_group) : NULL, terms->no};
    symbolic_spend(checker->executor, 1);
    if (copy->end.position > moment->position && !(outermost && loop_is_within(moment->loop, outermost)))
        return carried;
    for (const LoopRun *loop = moment->loop; !loop_is_within(copy->end.loop, loop); loop = loop->outer)
        if (!is_carried_by(loop, stage))
            return carried;

    Term *batch = renamed(checker, carried, copy->batch);
    if (stage == STAGE_OPEN)
        carried.is_in_flight =
            term_and(terms, moment->cells[CELL_HAS_OPEN_COPY],
                     term_binary(terms, TERM_EQUAL, batch,
                                 term_with(terms, TERM_ADD, moment->cells[CELL_BATCHES], 1)));
    else
        carried.is_in_flight = batch_is_pending(terms, moment, batch);
    if (copy->is_by_group)
        carried.is_in_flight =
            term_and(terms, carried.is_in_flight, group_has_started(checker, carried, copy, moment));
    else if (stage == STAGE_OPEN)
        carried.is_in_flight =
            term_and(terms, carried.is_in_flight, thread_has_started(checker, carried, copy, moment));
    return carried;
}

AccessList find_lingering_accesses(Attempt *attempt)
{
    CopyChecker checker = {.attempt = attempt, .executor = &attempt->executor, .terms = &attempt->terms};
    const Trace *trace = &attempt->executor.trace;
    AccessList lingering = {0};
    for (size_t i = 0;
         i < trace->crossings.count * trace->copy_accesses.count && attempt_is_open(attempt, PROPERTY_RACES);
         i++) {
        const Moment *crossing = &trace->crossings.items[i / trace->copy_accesses.count];
        const SharedAccess *start = &trace->copy_accesses.items[i % trace->copy_accesses.count];
        for (CopyStage stage = 0; stage < STAGE_COUNT && !start->copy->is_by_group; stage++) {
            const CarriedCopy carried = carry(&checker, start->copy, stage, crossing);
            if (carried.is_in_flight == checker.terms->no)
                continue;
            SharedAccess access = *start;
            Term *happens = renamed(&checker, carried, path_condition(checker.executor, start->at.path));
            access.at = *crossing;
            access.at.path = path_extend(checker.executor, crossing->path,
                                         term_and(checker.terms, happens, carried.is_in_flight), false);
            access.offset = renamed(&checker, carried, start->offset);
            access.subscripts_fit = renamed(&checker, carried, start->subscripts_fit);
            access.counters = NULL;
            LIST_PUSH(attempt->context, &lingering, access);
        }
    }
    return lingering;
}

/* ---- Conflicts ---- */

/* Whether the access of a copy is made, and overlaps `access`. For a group, a second thread makes it. */
static Term *collides(const CopyChecker *checker, const SharedAccess *access, const SharedAccess *start,
                      CarriedCopy carried)
{
    TermTable *terms = checker->terms;
    Term *offset = renamed(checker, carried, start->offset);
    Term *happens = renamed(checker, carried, access_is_made(checker->attempt, start));
    if (start->copy->is_by_group) {
        offset = term_mirror(terms, offset);
        happens = term_mirror(terms, happens);
    }
    return term_and(terms, happens, accesses_overlap(terms, access, access->offset, start, offset));
}

static Term *collides_in_flight(CopyChecker *checker, const SharedAccess *access, const SharedAccess *start)
{
    TermTable *terms = checker->terms;
    Term *any = terms->no;
    for (CopyStage stage = 0; stage < STAGE_COUNT; stage++) {
        CarriedCopy carried = carry(checker, start->copy, stage, &access->at);
        if (carried.is_in_flight == terms->no)
            continue;
        if (start->copy->is_by_group) {
            Term *ordinal = renamed(checker, carried, start->copy->end.cells[CELL_GROUP_COPIES]);
            carried.is_in_flight = term_and(terms, carried.is_in_flight, term_equals_mirror(terms, ordinal));
        }
        any = term_or(terms, any,
                      term_and(terms, carried.is_in_flight, collides(checker, access, start, carried)));
    }
    return any;
}

/* Only a barrier puts a thread's access before the start of a group's copy. */
static Term *collides_before_start(const CopyChecker *checker, const SharedAccess *access,
                                   const SharedAccess *start)
{
    TermTable *terms = checker->terms;
    Term *const *mine = access->at.cells, *const *theirs = start->at.cells;
    Term *is_later =
        term_binary(terms, TERM_LESS, term_mirror(terms, theirs[CELL_GROUP_COPIES]), mine[CELL_GROUP_COPIES]);
    Term *is_unordered = term_and(
        terms, term_not(terms, is_later),
        term_binary(terms, TERM_EQUAL, mine[CELL_INTERVAL], term_mirror(terms, theirs[CELL_INTERVAL])));
    return is_unordered == terms->no
               ? is_unordered
               : term_and(terms, is_unordered, collides(checker, access, start, (CarriedCopy){0}));
}

static void check_access(CopyChecker *checker, const SharedAccess *access, bool is_lingering)
{
    TermTable *terms = checker->terms;
    const AccessList *starts = &checker->executor->trace.copy_accesses;
    const bool is_by_group = access->copy && access->copy->is_by_group;
    PossibleFault suspect = {.property = PROPERTY_RACES, .first = access, .formula = terms->no};
    for (size_t i = 0; i < starts->count; i++) {
        const SharedAccess *start = &starts->items[i];
        if (start->object != access->object || !accesses_conflict(access, start))
            continue;
        Term *conflicts = is_lingering ? terms->no : collides_in_flight(checker, access, start);
        if (start->copy->is_by_group && !is_by_group)
            conflicts = term_or(terms, conflicts, collides_before_start(checker, access, start));
        if (conflicts == terms->no)
            continue;
        SharedAccess *partner = NEW(terms->context, SharedAccess);
        partner->span = start->span;
        LIST_PUSH(terms->context, &suspect.partners, (RacePartner){partner, conflicts});
        suspect.formula = term_or(terms, suspect.formula, conflicts);
    }
    if (suspect.formula == terms->no)
        return;
    suspect.formula = term_and(terms, suspect.formula, access_is_made(checker->attempt, access));
    decide_fault(checker->attempt, &suspect);
}

static void check_waited_for(CopyChecker *checker, const AsynchronousCopy *copy)
{
    TermTable *terms = checker->terms;
    const Moment *exit = &checker->executor->exit;
    Term *any = terms->no;
    for (CopyStage stage = 0; stage < STAGE_COUNT; stage++) {
        const CarriedCopy carried = carry(checker, copy, stage, exit);
        any = term_or(terms, any,
                      term_and(terms, carried.is_in_flight,
                               renamed(checker, carried, path_condition(checker->executor, copy->end.path))));
    }
    decide_fault(
        checker->attempt,
        &(PossibleFault){.property = PROPERTY_RACES,
                         .first = &(SharedAccess){.span = copy->span},
                         .formula = term_and(terms, any, path_condition(checker->executor, exit->path)),
                         .question = "this copy is waited for"});
}

void check_copies(Attempt *attempt, const AccessList *lingering)
{
    CopyChecker checker = {.attempt = attempt, .executor = &attempt->executor, .terms = &attempt->terms};
    const Trace *trace = &attempt->executor.trace;
    for (size_t i = 0; i < trace->accesses.count && attempt_is_open(attempt, PROPERTY_RACES); i++)
        check_access(&checker, &trace->accesses.items[i], false);
    for (size_t i = 0; i < lingering->count && attempt_is_open(attempt, PROPERTY_RACES); i++)
        check_access(&checker, &lingering->items[i], true);
    for (size_t i = 0; i < trace->copies.count && attempt->executor.exit.cells[0] &&
                       attempt_is_open(attempt, PROPERTY_RACES);
         i++)
        check_waited_for(&checker, trace->copies.items[i]);
}
