/* The divergence check: every thread of a block must reach each barrier, and every lane of a warp each warp
 * operation that names them all. Other masks are left to the sanitizer and the prover. The notes under a
 * finding trace it from the barrier back to the index that makes the threads differ.
 *
 * Needs:  address spaces.
 * Gives:  an error for each condition that makes threads miss one; under -frepair-barriers a warning, and
 *         repaired code.
 * Misses: nothing in a kernel that meets the conditions of uniformity.h, except that without a declared
 *         block, each row of threads is taken to be a whole number of warps.
 */
#include "passes/passes.h"

#include "ir/print.h"
#include "ir/query.h"
#include "passes/uniformity/repair.h"
#include "support/diagnostics.h"

enum { MOST_STEPS_SHOWN = 10 };

typedef struct {
    Context *context;
    Diagnostic *diagnostic;
    const char *threads; /* "threads" or "lanes" */
} Explanation;

/* Skips the temporaries that the front end made, which mean nothing to the user. */
static const Cause *visible(const Cause *cause)
{
    while (cause && (cause->kind == CAUSE_ASSIGNMENT || cause->kind == CAUSE_ARGUMENT) &&
           cause->variable->is_temporary)
        cause = cause->earlier;
    return cause;
}

static const char *describe_source(const Explanation *explanation, const Expression *source)
{
    const char *text = span_excerpt(explanation->context, source->span);
    if (source->kind == EXPRESSION_LOAD || expression_is_builtin(source, BUILTIN_ATOMIC_LOAD)) {
        return context_format(explanation->context,
                              "%s'%s', which may change between one thread's read and the next",
                              expression_is_volatile_load(source) ? "the volatile " : "", text);
    }
    if (source->kind == EXPRESSION_BUILTIN && builtin_row(source->builtin)->name)
        return context_format(explanation->context, "the result of %s(), which differs between %s",
                              builtin_row(source->builtin)->name, explanation->threads);
    return context_format(explanation->context, "'%s', which differs between %s",
                          *text ? text : ir_expression_text(explanation->context, source),
                          explanation->threads);
}

/* Names the value that a cause is about. */
static const char *describe(const Explanation *explanation, const Cause *cause)
{
    if (cause && cause->kind == CAUSE_SOURCE)
        return describe_source(explanation, cause->expression);
    if (!cause || !cause->variable || cause->variable->is_temporary)
        return context_format(explanation->context, "a value that differs between %s", explanation->threads);
    return context_format(explanation->context, "'%s'", cause->variable->name);
}

static const char *describe_jump(const Explanation *explanation, const Statement *jump)
{
    const char *action = jump->kind == STATEMENT_RETURN     ? "return"
                         : jump->kind == STATEMENT_CONTINUE ? "skip the rest of the loop's body"
                                                            : "break out";
    return context_format(explanation->context, "some %s %s here", explanation->threads, action);
}

static const char *describe_step(const Explanation *explanation, const Cause *cause)
{
    Context *context = explanation->context;
    if (cause->kind == CAUSE_JUMP)
        return describe_jump(explanation, cause->statement);
    if (cause->kind == CAUSE_CONDITION) {
        StatementKind kind = cause->statement->kind;
        const char *subject = kind == STATEMENT_LOOP     ? "this loop's bound"
                              : kind == STATEMENT_SWITCH ? "this switch"
                                                         : "this condition";
        return context_format(context, "%s depends on %s", subject,
                              describe(explanation, visible(cause->earlier)));
    }
    const char *subject = describe(explanation, cause);
    if (cause->kind == CAUSE_NO_FIXED_POINT)
        return context_format(context, "%s changes in this loop in ways too long to follow", subject);
    if (cause->kind == CAUSE_MERGE && !cause->variable)
        return context_format(context, "only some %s return this value", explanation->threads);
    if (cause->kind == CAUSE_MERGE && cause->variable->is_temporary)
        return context_format(context, "only some %s evaluate this", explanation->threads);
    if (cause->kind == CAUSE_MERGE)
        return context_format(context, "%s is set here by some %s and not, or less often, by others", subject,
                              explanation->threads);
    return context_format(context, "%s%s depends on %s",
                          cause->kind == CAUSE_ARGUMENT ? "the argument for " : "", subject,
                          describe(explanation, visible(cause->earlier)));
}

/* `i += 256` says nothing new about `i`. */
static bool repeats_variable(const Cause *cause)
{
    const Cause *earlier = visible(cause->earlier);
    return cause->kind == CAUSE_ASSIGNMENT && earlier && earlier->kind != CAUSE_SOURCE &&
           earlier->variable == cause->variable;
}

/* The source of divergence gets no note of its own, since the step before it names it. Of a long chain, only
 * the first steps and the last are shown. */
static void note_causes(const Explanation *explanation, const Cause *cause)
{
    for (unsigned shown = 0; cause && cause->kind != CAUSE_SOURCE; cause = visible(cause->earlier)) {
        const Cause *earlier = visible(cause->earlier);
        bool is_last = !earlier || earlier->kind == CAUSE_SOURCE;
        if (!repeats_variable(cause) && (shown++ < MOST_STEPS_SHOWN || is_last))
            diagnostic_note(explanation->context, explanation->diagnostic, cause->span, "%s",
                            describe_step(explanation, cause));
    }
}

static void note_call(const Explanation *explanation, const Expression *call)
{
    diagnostic_note(explanation->context, explanation->diagnostic, call->span, "in '%s', called here",
                    call->callee->name);
}

static void note_inner_calls(const Explanation *explanation, const CallPath *calls)
{
    if (calls->next) {
        note_inner_calls(explanation, calls->next);
        note_call(explanation, calls->expression);
    }
}

static void suggest_fixes(const Explanation *explanation, const Divergence *divergence,
                          const Expression *call)
{
    const bool is_warp = expression_has_effect(call, EFFECT_WARP);
    if (call->lane_rule == LANES_LIVING)
        diagnostic_note(
            explanation->context, explanation->diagnostic, NO_SPAN,
            "its mask names all 32 lanes; name only those that get here, as __ballot_sync() of the "
            "condition does before the branch");
    diagnostic_note(explanation->context, explanation->diagnostic, NO_SPAN,
                    "move the %s to where all %s pass, or let -frepair-barriers do that",
                    is_warp ? "call" : "barrier", explanation->threads);
    diagnostic_note(
        explanation->context, explanation->diagnostic, NO_SPAN,
        "if they do all agree, wrap the condition in assume_uniform(), or state what settles it with %s",
        divergence->kernel->block[0] ? "assume() or --assume" : "[[block]], --block or assume()");
}

static const Expression *missed_call(const Divergence *divergence)
{
    const CallPath *last = divergence->inner;
    while (last->next)
        last = last->next;
    return last->expression;
}

static void report(Context *context, const Divergence *divergence, bool is_repaired)
{
    const Expression *barrier = missed_call(divergence);
    bool is_warp = expression_has_effect(barrier, EFFECT_WARP);
    const char *message = is_warp ? "not every lane of a warp reaches this warp operation"
                                  : "not every thread reaches this barrier";
    Explanation explanation = {context, NULL, is_warp ? "lanes" : "threads"};
    explanation.diagnostic =
        is_repaired ? diagnose_warning(context, DIAGNOSTIC_BARRIER_DIVERGENCE, barrier->span,
                                       "%s; repaired so that all do", message)
                    : diagnose(context, DIAGNOSTIC_BARRIER_DIVERGENCE, barrier->span, "%s", message);
    note_inner_calls(&explanation, divergence->inner);
    for (const CallPath *call = divergence->outer; call; call = call->next)
        note_call(&explanation, call->expression);
    note_causes(&explanation, divergence->cause);
    if (!is_repaired)
        suggest_fixes(&explanation, divergence, barrier);
}

static bool needs_whole_warp(const Expression *call)
{
    return expression_has_effect(call, EFFECT_WARP) && call->lane_rule == LANES_WHOLE_WARP;
}

static bool has_whole_warps(Context *context, Function *kernel)
{
    uint32_t threads = kernel_thread_count(kernel);
    const Expression *operation = reachable_builtin(context, kernel, needs_whole_warp);
    kernel->needs_whole_warps = operation != NULL;
    if (operation && threads % WARP_SIZE)
        diagnose(context, DIAGNOSTIC_BLOCK_SIZE, operation->span,
                 "a warp operation needs blocks of a multiple of %d threads, but kernel '%s' has %u",
                 WARP_SIZE, kernel->name, threads);
    return !operation || threads % WARP_SIZE == 0;
}

static const Convergence whole_warp = {needs_whole_warp, AMONG_USUAL_WARP, LANES_WHOLE_WARP,
                                       .excuses_leaving = false};
static const Convergence full_mask = {warp_mask_is_full, AMONG_USUAL_WARP, LANES_LIVING,
                                      .excuses_leaving = true};
static const Convergence *const questions[] = {&barrier_convergence, &whole_warp, &full_mask};

const Expression *find_dependent_call(Context *context, const Function *kernel, const Map *suspects)
{
    for (size_t question = 0; question < COUNT_OF(questions) && suspects->count; question++) {
        Uniformity uniformity = {.convergence = questions[question], .suspects = suspects};
        analyze_kernel_uniformity(context, kernel, &uniformity);
        if (uniformity.divergences.count)
            return missed_call(uniformity.divergences.items[0]);
    }
    return NULL;
}

void check_barriers(Module *module)
{
    FunctionList kernels = module_kernels(module);
    bool can_check = true;
    for (size_t index = 0; index < kernels.count; index++)
        can_check &= has_whole_warps(module->context, kernels.items[index]);
    if (!can_check)
        return;

    const bool repairs = module->settings->repair_barriers;
    for (size_t question = 0; question < COUNT_OF(questions); question++) {
        Convergence convergence = *questions[question];
        /* The repair brings leaving lanes to the call too, so that a shuffle from one gives 0. */
        convergence.excuses_leaving &= !repairs;
        const Uniformity *uniformity = analyze_uniformity(module, &convergence);
        for (size_t index = 0; index < uniformity->divergences.count; index++)
            report(module->context, uniformity->divergences.items[index], repairs);
        if (repairs)
            repair_divergences(module, uniformity);
    }
    /* Any other mask may name a lane that exited, and that the repair now keeps waiting at a barrier. */
    static const Convergence any_mask = {warp_has_mask, AMONG_USUAL_WARP, LANES_LIVING, false};
    if (repairs)
        repair_divergences(module, analyze_uniformity(module, &any_mask));
}
