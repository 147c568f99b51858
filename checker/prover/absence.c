/* How a second thread may miss a call that the first one makes.
 *
 * A path's conjunction only says when a thread may arrive, so its negation would not do. Instead the second
 * thread follows the first up to the point where they part: a branch that it takes the other way, in the same
 * iteration of every loop, or a loop that it leaves in an earlier iteration.
 */
#include "checker/prover/attempt.h"
#include "ir/query.h"

enum { MOST_BALLOTS = 4, MOST_LATER_BARRIERS = 8 };

typedef struct {
    Attempt *attempt;
    Executor *executor;
    TermTable *terms;
    const Collective *operation;
    Term *is_named;
    AbsenceList absences;
} AbsenceSearch;

bool attempt_allows(Attempt *attempt, Term *formula)
{
    if (map_get(&attempt->possible, formula))
        return true;
    return solver_check(attempt->executor.solver, formula, EFFORT_QUICK) != ANSWER_IMPOSSIBLE &&
           map_add(attempt->context, &attempt->possible, formula);
}

Term *second_is_named(const Executor *executor, const Collective *operation)
{
    TermTable *terms = executor->terms;
    if (operation->operand && !operation->is_by_lanes)
        return terms->yes;
    return term_and(terms, term_equals_mirror(terms, executor->warp),
                    mask_names(terms, operation->mask, term_mirror(terms, executor->lane)));
}

Term *in_same_iteration(TermTable *terms, const LoopRun *loop)
{
    Term *conjunction = terms->yes;
    for (; loop; loop = loop->outer)
        conjunction = term_and(terms, conjunction, term_equals_mirror(terms, loop->number));
    return conjunction;
}

/* A lane that has already parted from the first has no bit in the ballots that the first has taken since. */
static Term *is_in_no_ballot(const AbsenceSearch *search, Absence absence)
{
    TermTable *terms = search->terms;
    const Collective *operation = search->operation;
    const Trace *trace = &search->executor->trace;
    Term *conjunction = terms->yes, *lane = term_mirror(terms, search->executor->lane);
    for (size_t i = trace->ballots.count, used = 0; i-- > 0 && used < MOST_BALLOTS;) {
        const Collective *vote = trace->ballots.items[i];
        if (vote->at.position >= operation->at.position || vote->ballot->newest > operation->mask->newest ||
            !loop_is_within(operation->at.loop, vote->at.loop))
            continue;
        used++;
        if (absence.branch ? path_passes(vote->at.path, absence.branch)
                           : loop_is_within(vote->at.loop, absence.loop))
            conjunction =
                term_and(terms, conjunction, term_not(terms, mask_names(terms, vote->ballot, lane)));
    }
    return conjunction;
}

static void add_absence(AbsenceSearch *search, Absence absence)
{
    TermTable *terms = search->terms;
    absence.formula = term_and(terms, term_and(terms, absence.formula, is_in_no_ballot(search, absence)),
                               path_condition(search->executor, search->operation->at.path));
    if (absence.formula != terms->no)
        LIST_PUSH(terms->context, &search->absences, absence);
}

static Term *fails_at(const Executor *executor, const PathCondition *branch)
{
    return term_and(executor->terms, path_condition(executor, branch->parent),
                    term_not(executor->terms, branch->condition));
}

/* Of `loop` and those around it, the innermost that a branch on the way there lies in; or NULL. */
static const LoopRun *loop_of_branch(const LoopRun *loop, const PathCondition *branch)
{
    while (loop && loop->start && loop->start->depth >= branch->depth)
        loop = loop->outer;
    return loop;
}

static void consider_branch(AbsenceSearch *search, const PathCondition *branch)
{
    TermTable *terms = search->terms;
    const LoopRun *loop = loop_of_branch(search->operation->at.loop, branch);
    Term *parts = term_and(terms, term_and(terms, search->is_named, in_same_iteration(terms, loop)),
                           term_mirror(terms, fails_at(search->executor, branch)));
    /* This query leaves out the rest of the path, so the calls under one branch share its answer. */
    if (attempt_allows(search->attempt, term_and(terms, parts, branch->conjunction)))
        add_absence(search, (Absence){.branch = branch, .formula = parts});
}

static void consider_loop(AbsenceSearch *search, const LoopRun *loop)
{
    Executor *executor = search->executor;
    TermTable *terms = search->terms;
    Term *leaves = terms->no;
    for (const PathCondition *branch = loop->back_edge; branch != loop->start; branch = branch->parent)
        if (!branch->is_fact)
            leaves = term_or(terms, leaves, fails_at(executor, branch));
    leaves = term_and(terms, term_mirror(terms, leaves), in_same_iteration(terms, loop->outer));

    /* The second thread can leave first only if there is an iteration after which just the first goes on. */
    Term *is_named_then = search->operation->mask->newest < loop->first_serial
                              ? search->is_named
                              : term_equals_mirror(terms, executor->warp);
    Term *parts = term_and(terms, term_and(terms, leaves, term_equals_mirror(terms, loop->number)),
                           term_and(terms, is_named_then, path_condition(executor, loop->back_edge)));
    if (!attempt_allows(search->attempt, parts))
        return;
    Term *is_earlier = term_binary(terms, TERM_LESS, term_mirror(terms, loop->number), loop->number);
    add_absence(search,
                (Absence){.loop = loop,
                          .formula = term_and(terms, term_and(terms, leaves, is_earlier), search->is_named)});
}

AbsenceList find_absences(Attempt *attempt, const Collective *operation)
{
    Term *is_named = second_is_named(&attempt->executor, operation);
    AbsenceSearch search = {attempt, &attempt->executor, &attempt->terms, operation, is_named, {0}};
    for (const PathCondition *branch = operation->at.path; branch; branch = branch->parent) {
        symbolic_spend(search.executor, 1);
        if (!branch->is_fact && branch->condition->is_varying)
            consider_branch(&search, branch);
    }
    for (const LoopRun *loop = operation->at.loop; loop; loop = loop->outer)
        if (loop->is_ragged && loop->repeats)
            consider_loop(&search, loop);
    return search.absences;
}

/* ---- Lanes that exit instead of passing a warp barrier ---- */

EarlyExits find_early_exits(Attempt *attempt)
{
    const Executor *executor = &attempt->executor;
    EarlyExits exits = {0};
    Map known = {0};
    for (size_t i = 0; i < executor->trace.operations.count && attempt_is_open(attempt, PROPERTY_RACES);
         i++) {
        const Collective *barrier = executor->trace.operations.items[i];
        const Expression *call = barrier->call;
        if (call->builtin != BUILTIN_WARP_BARRIER || call->lane_rule == LANES_PRESENT ||
            !(call->memory.fenced & FENCES_SHARED))
            continue;
        LIST_PUSH(attempt->context, &exits.barriers, barrier);
        if (call->lane_rule != LANES_LIVING)
            continue;
        const AbsenceList absences = find_absences(attempt, barrier);
        for (size_t j = 0; j < absences.count; j++) {
            const Absence absence = absences.items[j];
            const void *key = absence.branch ? (const void *)absence.branch : absence.loop;
            if (map_get(&known, key) || !attempt_allows(attempt, absence.formula))
                continue;
            map_add(attempt->context, &known, key);
            LIST_PUSH(attempt->context, &exits.absences, absence);
        }
    }
    return exits;
}

/* The condition that a thread which is at `moment` does not go on to pass this later barrier with its
 * partner. For the store in `s[t] = 1; if (t < n) __syncwarp();` it is `t >= n`. If the barrier's guard uses
 * a value from a loop around the store, the condition is true, because more iterations may change that value.
 */
static Term *may_skip(Executor *executor, const Moment *moment, const Collective *barrier)
{
    TermTable *terms = executor->terms;
    Term *passes = term_and(terms, path_since(executor, barrier->at.path, NULL, false),
                            mask_names(terms, barrier->mask, executor->partner));
    for (const LoopRun *loop = moment->loop; loop != barrier->at.loop; loop = loop->outer)
        if (passes->newest >= loop->first_serial)
            return terms->yes;
    return term_not(terms, passes);
}

Term *exits_early(Attempt *attempt, const EarlyExits *exits, const Moment *moment)
{
    TermTable *terms = &attempt->terms;
    /* Outside a loop, a thread that has taken a branch like the others does not part from them there. */
    bool may_part = false;
    for (size_t i = 0; i < exits->absences.count && !may_part; i++) {
        const PathCondition *branch = exits->absences.items[i].branch;
        may_part = !branch || !path_passes(moment->path, branch) || loop_of_branch(moment->loop, branch);
    }
    Term *skips_all = may_part ? terms->yes : terms->no;
    for (size_t i = 0, used = 0;
         i < exits->barriers.count && skips_all != terms->no && used < MOST_LATER_BARRIERS; i++) {
        const Collective *barrier = exits->barriers.items[i];
        if (barrier->at.position > moment->position && loop_is_within(moment->loop, barrier->at.loop)) {
            skips_all = term_and(terms, skips_all, may_skip(&attempt->executor, moment, barrier));
            used++;
        }
    }
    return skips_all;
}
