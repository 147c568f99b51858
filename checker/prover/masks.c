/* Masks: each caller must be in its own mask, and each lane that the mask names must come to the same call,
 * in the same iteration, with the same mask. Under LANES_LIVING a lane may stay away if it is leaving. A
 * group's copy is judged likewise, with the whole block for its mask.
 *
 * The compiler's divergence check has passed the calls of whole warps and those with a constant full mask.
 * Without a declared block it takes each row of threads to be whole warps, so where no proof is found without
 * that assumption, the verdict states it.
 */
#include "checker/prover/attempt.h"
#include "ir/query.h"
#include "passes/uniformity/uniformity.h"

enum { MOST_SEQUELS = 32 };

bool is_left_unchecked(const Expression *call)
{
    return starts_group_copy(call) || call->builtin == BUILTIN_COPY_IS_COLLECTIVE ||
           call->lane_rule == LANES_NAMED || (call->lane_rule == LANES_LIVING && !warp_mask_is_full(call));
}

/* ---- The shape of the block ---- */

static Term *rows_are_whole(const Executor *executor)
{
    TermTable *terms = executor->terms;
    const bool is_one_row = executor->thread_total == executor->block_size[0];
    if (executor->assumes[ASSUMED_WHOLE_ROWS] || (executor->kernel->needs_whole_warps && is_one_row))
        return terms->yes;
    return term_with(terms, TERM_EQUAL, term_with(terms, TERM_REMAINDER, executor->block_size[0], WARP_SIZE),
                     0);
}

static void assume_whole_rows(Executor *executor)
{
    LIST_PUSH(executor->context, &executor->facts, rows_are_whole(executor));
    executor->assumes[ASSUMED_WHOLE_ROWS] = true;
}

/* Whether a fault of the operation is impossible, if need be by assuming whole rows for a full mask. */
static bool rule_out(Attempt *attempt, const Collective *operation, Term *fault)
{
    Term *are_whole = rows_are_whole(&attempt->executor);
    if (!attempt_allows(attempt, fault))
        return true;
    if (term_is_constant(are_whole) || operation->operand ||
        !range_within(operation->mask->range, range_of_value(-1)) ||
        attempt_allows(attempt, term_and(&attempt->terms, fault, are_whole)))
        return false;
    assume_whole_rows(&attempt->executor);
    return true;
}

/* ---- Shuffles ---- */

static Term *source_is_absent(Attempt *attempt, const Collective *shuffle)
{
    const Executor *executor = &attempt->executor;
    TermTable *terms = executor->terms;
    Term *thread = term_binary(terms, TERM_ADD, term_with(terms, TERM_MULTIPLY, executor->warp, WARP_SIZE),
                               shuffle->source);
    Term *is_named = term_and(terms, term_binary(terms, TERM_LESS, thread, executor->thread_total),
                              mask_names(terms, shuffle->mask, shuffle->source));
    Term *is_absent = term_and(terms, path_condition(executor, shuffle->at.path), term_not(terms, is_named));
    Term *is_source = term_binary(terms, TERM_EQUAL, shuffle->source, term_mirror(terms, executor->lane));
    const AbsenceList absences = find_absences(attempt, shuffle);
    for (size_t i = 0; i < absences.count; i++)
        is_absent = term_or(terms, is_absent, term_and(terms, absences.items[i].formula, is_source));
    return is_absent;
}

bool find_unreliable_shuffles(Attempt *attempt)
{
    const Trace *trace = &attempt->executor.trace;
    const size_t known = attempt->unreliable_shuffles.count;
    for (size_t i = 0; i < trace->operations.count; i++) {
        const Collective *shuffle = trace->operations.items[i];
        if (shuffle->source && shuffle->call->lane_rule != LANES_WHOLE_WARP &&
            !map_get(&attempt->unreliable_shuffles, shuffle->call) &&
            !rule_out(attempt, shuffle, source_is_absent(attempt, shuffle)))
            map_add(attempt->context, &attempt->unreliable_shuffles, shuffle->call);
    }
    return attempt->unreliable_shuffles.count > known;
}

/* The compiler's check takes a shuffle of a uniform value to be uniform, which is true only if every lane's
 * source takes part. */
static void check_uses_of_shuffles(Attempt *attempt)
{
    if (!attempt->executor.lists_every_source || !attempt_is_open(attempt, PROPERTY_DIVERGENCE))
        return;
    const Expression *call =
        find_dependent_call(attempt->context, attempt->executor.kernel, &attempt->unreliable_shuffles);
    if (call)
        add_doubt(attempt,
                  (Doubt){PROPERTY_DIVERGENCE, call->span, NO_SPAN,
                          "cannot tell whether the threads make this call together: that depends on a "
                          "shuffle which may read from a lane that takes no part",
                          "branch on the value itself, or shuffle only from lanes that make the call"});
}

/* ---- Faults ---- */

/* Whether the second thread runs the sequel together with the first or, if it is a call, names the first in
 * it. */
static Term *meets_at(Executor *executor, const Collective *missed, const Sequel *sequel)
{
    TermTable *terms = executor->terms;
    Term *arrives = path_since(executor, sequel->at.path, NULL, false), *meets = term_mirror(terms, arrives);
    if (sequel->operation)
        return term_and(terms, meets,
                        mask_names(terms, term_mirror(terms, sequel->operation->mask), executor->lane));
    /* In a loop, the first thread's symbols stand for the iteration of the call, which need not be its last.
     */
    return missed->at.loop ? meets : term_and(terms, meets, arrives);
}

/* The condition that a thread which misses the call is not leaving, so that its absence is a fault. In
 *
 *     if (lane < 16) v = __shfl_sync(mask, v, 0); out[t] = v;
 *
 * lane 16 stays, because it makes the store together with the callers. Without the store it would be leaving.
 * With `only_unchecked`, the compiler's check has seen to all but the calls that it could not judge. */
static Term *stays(Executor *executor, const Collective *missed, Absence absence, bool only_unchecked)
{
    TermTable *terms = executor->terms;
    Term *any = missed->call->lane_rule == LANES_LIVING ? terms->no : terms->yes;
    for (size_t i = 0, used = 0; i < executor->trace.sequels.count && any != terms->yes; i++) {
        const Sequel *sequel = &executor->trace.sequels.items[i];
        if (sequel->at.position < missed->at.position ||
            (only_unchecked && !(sequel->operation && is_left_unchecked(sequel->operation->call))) ||
            (absence.branch ? path_passes(sequel->at.path, absence.branch)
                            : loop_is_within(sequel->at.loop, absence.loop)))
            continue;
        any = used++ < MOST_SEQUELS ? term_or(terms, any, meets_at(executor, missed, sequel)) : terms->yes;
    }
    symbolic_spend(executor, executor->trace.sequels.count / 4);
    return any;
}

static Term *mask_is_wrong(Attempt *attempt, const Collective *operation, bool only_unchecked)
{
    Executor *executor = &attempt->executor;
    TermTable *terms = executor->terms;
    Term *mask = operation->mask, *is_named = second_is_named(executor, operation);
    Term *agreed = operation->operand ? operation->operand : mask;
    Term *arrives = path_condition(executor, operation->at.path);
    Term *both_arrive =
        term_and(terms, term_mirror(terms, arrives), in_same_iteration(terms, operation->at.loop));
    Term *differs = term_not(terms, term_equals_mirror(terms, agreed));
    Term *fault = term_and(terms, arrives,
                           term_or(terms, term_not(terms, mask_names(terms, mask, executor->lane)),
                                   term_and(terms, term_and(terms, is_named, differs), both_arrive)));
    const AbsenceList absences = find_absences(attempt, operation);
    for (size_t i = 0; i < absences.count; i++)
        fault = term_or(terms, fault,
                        term_and(terms, absences.items[i].formula,
                                 stays(executor, operation, absences.items[i], only_unchecked)));
    return fault;
}

static void judge(Attempt *attempt, const Collective *operation, Term *fault)
{
    if (!rule_out(attempt, operation, fault))
        decide_fault(attempt,
                     &(PossibleFault){.property = PROPERTY_DIVERGENCE,
                                      .first = &(SharedAccess){.span = operation->call->span},
                                      .formula = fault,
                                      .question = operation->operand
                                                      ? "the whole group makes this call alike"
                                                      : "exactly the lanes in this call's mask make it"});
}

/* The compiler's word holds for a declared block, and for whole rows. */
static bool is_vouched_for(Attempt *attempt, const Collective *operation)
{
    Executor *executor = &attempt->executor;
    Term *are_whole = executor->kernel->block[0] ? executor->terms->yes : rows_are_whole(executor);
    if (operation->operand || is_left_unchecked(operation->call) || are_whole == executor->terms->no)
        return false;
    if (are_whole != executor->terms->yes &&
        attempt_allows(attempt, mask_is_wrong(attempt, operation, false)))
        assume_whole_rows(executor);
    return true;
}

void check_masks(Attempt *attempt)
{
    const Trace *trace = &attempt->executor.trace;
    const bool has_unchecked =
        reachable_builtin(attempt->context, attempt->executor.kernel, is_left_unchecked);
    for (size_t i = 0; i < trace->operations.count; i++) {
        const Collective *operation = trace->operations.items[i];
        if (operation->call->lane_rule == LANES_PRESENT)
            continue;
        const bool is_vouched = is_vouched_for(attempt, operation);
        if (attempt_is_open(attempt, PROPERTY_DIVERGENCE) &&
            (operation->operand || warp_has_mask(operation->call)) && (has_unchecked || !is_vouched))
            judge(attempt, operation, mask_is_wrong(attempt, operation, is_vouched));
    }
    check_uses_of_shuffles(attempt);
}
