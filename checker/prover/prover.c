/* The prover's strategy. A first attempt unrolls only short loops. If that leaves doubts, a second guesses
 * invariants, and a third unrolls long loops too. If the question gives no block size, a fault that shows
 * only at some sizes does not refute the kernel, which may never have been meant for them. */
#include "checker/prover/attempt.h"
#include "ir/query.h"

#include <string.h>

static const Strategy strategies[] = {{16, false, 1}, {16, true, MOST_REPLAYS}, {1100, false, MOST_REPLAYS}};

/* Common block sizes for kernels that use the thread index along one, two and three axes. */
static const uint32_t usual_blocks[3][8][3] = {
    {{256, 1, 1}, {128, 1, 1}, {64, 1, 1}, {32, 1, 1}, {512, 1, 1}, {1024, 1, 1}, {16, 1, 1}},
    {{16, 16, 1}, {32, 8, 1}, {32, 32, 1}, {8, 8, 1}},
    {{8, 8, 8}, {4, 4, 4}},
};

/* What the attempts have found, in the caller's context. */
typedef struct {
    Context *context;
    Verdict verdict;
    LIST_OF(Doubt) doubts;
    uint32_t refuted_block[3];
    bool has_summaries, has_failed, assumes[ASSUMPTION_COUNT];
} AttemptResults;

/* ---- One attempt ---- */

static void doubt_everything(Attempt *attempt, Span span, const char *reason, const char *advice)
{
    const char *message = context_format(attempt->context, "cannot verify kernel '%s': %s",
                                         attempt->executor.kernel->name, reason);
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        if (attempt->is_wanted[property] && !attempt->is_checked[property])
            add_doubt(attempt, (Doubt){property, span, NO_SPAN, message, advice});
}

/* Whether some launch satisfies all the assumptions, in both its first thread and its last. Contradictory
 * assumptions would prove anything. */
static bool facts_are_possible(Executor *executor)
{
    TermTable *terms = executor->terms;
    Term *all = terms->yes;
    for (size_t i = 0; i < executor->facts.count; i++)
        all = term_and(terms, all, executor->facts.items[i]);
    all = term_and(terms, all, term_mirror(terms, all));
    for (unsigned axis = 0; axis < 3 && executor->has_varying_promises; axis++) {
        Term *last = term_with(terms, TERM_ADD, executor->block_size[axis], -1);
        all = term_and(terms, all, term_with(terms, TERM_EQUAL, executor->thread[axis], 0));
        all = term_and(terms, all,
                       term_binary(terms, TERM_EQUAL, term_mirror(terms, executor->thread[axis]), last));
    }
    return solver_value(executor->solver, all) ||
           solver_check(executor->solver, all, EFFORT_QUICK) != ANSWER_IMPOSSIBLE;
}

static void state_assumptions(Attempt *attempt)
{
    Context *context = attempt->context;
    Executor *executor = &attempt->executor;
    bool is_used[3];
    kernel_axes(context, executor->kernel, is_used);
    for (unsigned axis = 1; axis < 3 && !attempt->question->launch.block[0]; axis++)
        if (!is_used[axis])
            LIST_PUSH(context, &attempt->assumptions,
                      context_format(context, "blockDim.%c is 1", "xyz"[axis]));
    if (executor->has_promises)
        LIST_PUSH(context, &attempt->assumptions, "every assume() and assume_uniform() holds");
    state_needed_counts(attempt);
    note_assumptions(executor);
}

static void execute_kernel(Attempt *attempt)
{
    Executor *executor = &attempt->executor;
    *executor = (Executor){.context = attempt->context,
                           .terms = &attempt->terms,
                           .finder = &attempt->finder,
                           .kernel = attempt->question->launch.kernel,
                           .strategy = executor->strategy,
                           .lists_every_source = executor->lists_every_source,
                           .unreliable_shuffles = &attempt->unreliable_shuffles};
    terms_open(&attempt->terms, attempt->context);
    executor->solver = solver_open(&attempt->terms, &executor->facts, attempt->deadline);
    attempt->finder = (CoverageFinder){.executor = executor};
    symbolic_run(executor, &attempt->question->launch);
}

static void check_kernel(void *data)
{
    Attempt *attempt = data;
    Executor *executor = &attempt->executor;
    executor->lists_every_source =
        check_relies_on_shuffles(attempt->context, attempt->question->launch.kernel);
    do
        execute_kernel(attempt);
    while (find_unreliable_shuffles(attempt));
    check_masks(attempt);
    if (!facts_are_possible(executor)) {
        doubt_everything(attempt, executor->kernel->span, "no launch can keep all its assumptions", NULL);
        return;
    }
    attempt->is_checked[PROPERTY_DIVERGENCE] = true;
    state_assumptions(attempt);
    check_races(attempt);
    attempt->is_checked[PROPERTY_RACES] = true;
    check_bounds(attempt);
}

static void explain_failure(void *data)
{
    Attempt *attempt = data;
    doubt_everything(attempt, attempt->executor.failure_span, attempt->executor.failure, NULL);
}

static const char *keep_text(Context *context, const char *text)
{
    return text ? context_copy_string(context, text) : NULL;
}

typedef struct {
    AttemptResults *results;
    const Attempt *attempt;
    bool is_first;
} ResultTransfer;

/* Copies an attempt's results to the caller's context. The first attempt's doubts are kept until a later one
 * decides their property. */
static void keep_results(void *data)
{
    const ResultTransfer *transfer = data;
    const Attempt *attempt = transfer->attempt;
    AttemptResults *results = transfer->results;
    Context *context = results->context;
    const Diagnostics *errors = context_diagnostics(attempt->context);
    if (errors->out_of_memory)
        context_out_of_memory(context);
    results->has_failed = errors->list.count > 0;
    if (results->has_failed)
        diagnose(context, errors->list.items[0]->kind, NO_SPAN, "%s", errors->list.items[0]->message);
    results->has_summaries = attempt->executor.has_summaries;
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        if (attempt->is_wanted[property])
            results->verdict.outcomes[property] = attempt->outcomes[property];
    if (attempt->refuted_block[0])
        memcpy(results->refuted_block, attempt->refuted_block, sizeof attempt->refuted_block);
    for (size_t i = 0; i < attempt->doubts.count && transfer->is_first; i++) {
        Doubt doubt = attempt->doubts.items[i];
        doubt.message = keep_text(context, doubt.message);
        doubt.advice = keep_text(context, doubt.advice);
        LIST_PUSH(context, &results->doubts, doubt);
    }
    /* What an attempt has proved rests on what that attempt assumed. */
    bool has_proved = false;
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        has_proved |= attempt->is_wanted[property] && attempt->outcomes[property] == OUTCOME_PROVED;
    if (!has_proved)
        return;
    for (Assumption assumption = 0; assumption < ASSUMPTION_COUNT; assumption++)
        results->assumes[assumption] |= attempt->executor.assumes[assumption];
    results->verdict.assumptions.count = 0;
    for (size_t i = 0; i < attempt->assumptions.count; i++)
        LIST_PUSH(context, &results->verdict.assumptions, keep_text(context, attempt->assumptions.items[i]));
    describe_assumptions(context, results->assumes, &results->verdict.assumptions);
}

static void make_attempt(AttemptResults *results, const Question *question, size_t level, double deadline)
{
    Attempt attempt = {.context = context_create(), .question = question, .deadline = deadline};
    if (!attempt.context)
        context_out_of_memory(results->context);
    attempt.executor.strategy = &strategies[level];
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        attempt.is_wanted[property] = results->verdict.outcomes[property] == OUTCOME_UNDECIDED;
    if (!context_guard(attempt.context, check_kernel, &attempt) && attempt.executor.failure)
        context_guard(attempt.context, explain_failure, &attempt);
    bool is_kept =
        context_guard(results->context, keep_results, &(ResultTransfer){results, &attempt, level == 0});
    context_destroy(attempt.context);
    if (!is_kept)
        context_abandon(results->context);
}

/* ---- The attempts together ---- */

/* A property that the kernel has no means to break starts out as proved. */
static Verdict open_verdict(Context *context, const Function *kernel)
{
    const bool has_memory = kernel->footprint.slots.count > 0;
    const bool may_diverge = reachable_builtin(context, kernel, is_left_unchecked) ||
                             (has_memory && reachable_builtin(context, kernel, warp_has_mask)) ||
                             check_relies_on_shuffles(context, kernel);
    return (Verdict){.outcomes = {[PROPERTY_RACES] = has_memory ? OUTCOME_UNDECIDED : OUTCOME_PROVED,
                                  [PROPERTY_BOUNDS] = has_memory ? OUTCOME_UNDECIDED : OUTCOME_PROVED,
                                  [PROPERTY_DIVERGENCE] = may_diverge ? OUTCOME_UNDECIDED : OUTCOME_PROVED}};
}

static AttemptResults investigate(Context *context, const Question *question, size_t levels, double deadline)
{
    AttemptResults results = {.context = context, .verdict = open_verdict(context, question->launch.kernel)};
    for (size_t level = 0; level < levels; level++) {
        double spared = level + 1 < levels ? (deadline - prover_clock()) / 3 : 0;
        make_attempt(&results, question, level, deadline - spared);
        bool has_doubts = false;
        for (Property property = 0; property < PROPERTY_COUNT; property++)
            has_doubts |= results.verdict.outcomes[property] == OUTCOME_UNDECIDED;
        if (!has_doubts || !results.has_summaries || results.has_failed)
            break;
    }
    return results;
}

/* A block size at which the kernel is proved, or NULL. Only the likeliest gets more than one attempt. */
static const uint32_t *find_good_block(Context *context, const Question *question, double deadline)
{
    bool is_used[3];
    kernel_axes(context, question->launch.kernel, is_used);
    Question fixed = {.launch = question->launch};
    size_t levels = COUNT_OF(strategies) - 1;
    uint32_t most = question->launch.kernel->maximum_threads;
    for (const uint32_t(*block)[3] = usual_blocks[is_used[2] ? 2 : is_used[1]];
         **block && prover_clock() < deadline; block++) {
        if (most && (*block)[0] * (*block)[1] * (*block)[2] > most)
            continue;
        memcpy(fixed.launch.block, *block, sizeof *block);
        AttemptResults results =
            investigate(context, &fixed, levels, deadline - (deadline - prover_clock()) / 2);
        levels = 1;
        if (verdict_outcome(&results.verdict) == OUTCOME_PROVED)
            return *block;
    }
    return NULL;
}

static void ask_for_block(AttemptResults *results, const Function *kernel, const uint32_t *good)
{
    Context *context = results->context;
    const uint32_t *bad = results->refuted_block;
    Diagnostic *diagnostic =
        diagnose(context, DIAGNOSTIC_UNDECIDED, kernel->span,
                 "kernel '%s' is not proved for every block size: give --block, or declare [[block(...)]]",
                 kernel->name);
    diagnostic_note(context, diagnostic, NO_SPAN, "it is proved with --block=%u,%u,%u", good[0], good[1],
                    good[2]);
    if (bad[0])
        diagnostic_note(context, diagnostic, NO_SPAN, "it is refuted with --block=%u,%u,%u", bad[0], bad[1],
                        bad[2]);
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        if (results->verdict.outcomes[property] == OUTCOME_REFUTED)
            results->verdict.outcomes[property] = OUTCOME_UNDECIDED;
}

static void report_doubts(const AttemptResults *results, const Question *question)
{
    Context *context = results->context;
    for (size_t i = 0; i < results->doubts.count; i++) {
        const Doubt *doubt = &results->doubts.items[i];
        if (results->verdict.outcomes[doubt->property] != OUTCOME_UNDECIDED)
            continue;
        Span span = doubt->span.file ? doubt->span : question->launch.kernel->span;
        Diagnostic *diagnostic = diagnose(context, DIAGNOSTIC_UNDECIDED, span, "%s", doubt->message);
        if (doubt->other.file && !span_equal(doubt->other, span))
            diagnostic_note(context, diagnostic, doubt->other,
                            "another thread may make this access at the same time");
        if (doubt->advice)
            diagnostic_note(context, diagnostic, NO_SPAN, "%s", doubt->advice);
        if (!question->launch.block[0])
            diagnostic_note(context, diagnostic, NO_SPAN, "no block size is known; --block may help");
    }
}

bool prove(Context *context, const Question *question, Verdict *verdict)
{
    const Function *kernel = question->launch.kernel;
    bool is_open = !question->launch.block[0];
    *verdict = open_verdict(context, kernel);
    if (verdict_outcome(verdict) == OUTCOME_PROVED) {
        const bool assumes[ASSUMPTION_COUNT] = {
            [ASSUMED_WHOLE_ROWS] = is_open && reachable_builtin(context, kernel, warp_has_mask),
            [ASSUMED_NO_GLOBAL_RACE] = check_relies_on_global_values(context, kernel)};
        describe_assumptions(context, assumes, &verdict->assumptions);
        return true;
    }
    double deadline = prover_clock() + question->seconds;
    AttemptResults results = investigate(context, question, COUNT_OF(strategies),
                                         is_open ? deadline - question->seconds / 3 : deadline);
    if (results.has_failed)
        return false;
    const uint32_t *good = is_open && verdict_outcome(&results.verdict) != OUTCOME_PROVED
                               ? find_good_block(context, question, deadline)
                               : NULL;
    if (good)
        ask_for_block(&results, kernel, good);
    else
        report_doubts(&results, question);
    *verdict = results.verdict;
    return true;
}
