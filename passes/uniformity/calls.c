/* Calls. A helper is analysed again for each call, with that call's arguments, unless a recent call had the
 * same ones. The analysis of its body assumes that the threads enter converged. The caller checks that
 * assumption, and needs to only if the helper reaches a barrier. */
#include "passes/uniformity/walk.h"

#include "ir/query.h"

enum { SUMMARIES_KEPT = 8 };

/* The outcome of one call. A helper that gets no pointer to private memory has no other effect on its
 * caller's state. */
typedef struct {
    const AbstractValue **arguments;
    const struct TableNode *coordinates;
    bool is_last;
    Ordering entry, exit;
    const AbstractValue *result; /* NULL if it never returns */
    const CallPath *barrier;
} CallSummary;

typedef struct {
    CallSummary recent[SUMMARIES_KEPT];
    size_t count;
} CallSummaries;

static const CallPath *prepend_call(KernelWalk *walk, const Expression *expression, const CallPath *next)
{
    CallPath *call = budget_allocate(&walk->budget, 1, sizeof *call);
    *call = (CallPath){expression, next};
    return call;
}

static FunctionWalk *frame_for(KernelWalk *walk, const Expression *call)
{
    FunctionWalk *frame = map_get(&walk->frame->callees, call);
    if (!frame) {
        frame = budget_allocate(&walk->budget, 1, sizeof *frame);
        *frame = (FunctionWalk){.caller = walk->frame,
                                .function = call->callee,
                                .calls = prepend_call(walk, call, walk->frame->calls)};
        map_put(walk->budget.context, &walk->frame->callees, call, frame);
    }
    return frame;
}

static bool may_reach_private_memory(const KernelWalk *walk, const Function *function)
{
    for (size_t index = 0; index < function->parameters.count; index++) {
        const Type *type = function->parameters.items[index]->type;
        if (type->kind == TYPE_POINTER ? type->space == SPACE_PRIVATE : type_contains(type, TYPE_POINTER))
            return true;
    }
    return walk->has_untracked_pointers;
}

static CallSummary run_call(KernelWalk *walk, const Expression *call, const AbstractValue **arguments)
{
    FlowState before = walk->state;
    const Function *callee = call->callee;
    for (uint32_t index = 0; index < call->operand_count; index++) {
        const Variable *parameter = callee->parameters.items[index];
        walk_define(walk, parameter, arguments[index], CAUSE_ARGUMENT, &call->operands[index]->span);
        walk_note_value(walk, parameter, arguments[index]);
    }
    FunctionWalk *frame = frame_for(walk, call);
    const bool is_last = walk->is_last;
    const AbstractValue *result = walk_body(walk, frame);
    CallSummary summary = {arguments,       before.coordinates.root, is_last,
                           before.ordering, walk->state.ordering,    walk->state.is_reachable ? result : NULL,
                           frame->barrier};
    if (summary.result && may_reach_private_memory(walk, callee))
        before.variables = walk->state.variables;
    walk->state = before;
    return summary;
}

static bool summary_applies(KernelWalk *walk, const CallSummary *summary, const AbstractValue **arguments,
                            uint32_t count)
{
    for (uint32_t index = 0; index < count; index++) {
        const AbstractValue *then = summary->arguments[index], *now = arguments[index];
        Fact collapsed = value_collapse(&walk->budget, now);
        /* The notes under an error must lead back to this call's argument. */
        if (!value_equal(then, now) ||
            (collapsed.base_axes && collapsed.cause != value_collapse(&walk->budget, then).cause))
            return false;
    }
    return summary->coordinates == walk->state.coordinates.root && summary->is_last == walk->is_last &&
           ordering_equal(summary->entry, walk->state.ordering);
}

static CallSummary reuse_or_run(KernelWalk *walk, const Expression *call, const AbstractValue **arguments)
{
    if (may_reach_private_memory(walk, call->callee))
        return run_call(walk, call, arguments);
    CallSummaries *summaries = map_get(&walk->summaries, call->callee);
    if (!summaries) {
        summaries = budget_allocate(&walk->budget, 1, sizeof *summaries);
        map_put(walk->budget.context, &walk->summaries, call->callee, summaries);
    }
    for (size_t index = 0; index < summaries->count && index < SUMMARIES_KEPT; index++)
        if (summary_applies(walk, &summaries->recent[index], arguments, call->operand_count))
            return summaries->recent[index];
    CallSummary summary = run_call(walk, call, arguments);
    summaries->recent[summaries->count++ % SUMMARIES_KEPT] = summary;
    return summary;
}

AbstractValue walk_call(KernelWalk *walk, const Expression *call)
{
    const AbstractValue **arguments = budget_allocate(&walk->budget, call->operand_count, sizeof *arguments);
    for (uint32_t index = 0; index < call->operand_count; index++)
        arguments[index] = value_allocate(&walk->budget, walk_evaluate(walk, call->operands[index]));
    CallSummary summary = reuse_or_run(walk, call, arguments);
    if (summary.barrier)
        walk_require_convergence(walk, call, summary.barrier);
    walk->state.ordering = summary.exit;
    walk->state.is_reachable = summary.result != NULL;
    return summary.result ? *summary.result : (AbstractValue){.fact = fact_unknown(0, NULL)};
}

void walk_require_convergence(KernelWalk *walk, const Expression *action, const CallPath *onward)
{
    FunctionWalk *frame = walk->frame;
    const CallPath *chain = prepend_call(walk, action, onward);
    if (!frame->barrier)
        frame->barrier = chain;
    const DivergedPath *diverged = walk->state.diverged;
    const Divergence divergence = {walk->kernel, frame->calls, chain, diverged ? diverged->cause : NULL};
    if (walk->uniformity->convergence->excuses_leaving)
        walk_call_without_others(walk, divergence);
    else if (diverged)
        walk_note_divergence(walk, frame->function, divergence);
}

void walk_kernel(KernelWalk *walk, FunctionWalk *frame)
{
    const VariableList *parameters = &walk->kernel->parameters;
    for (size_t index = 0; index < parameters->count; index++) {
        const Variable *parameter = parameters->items[index];
        if (!variable_is_private(parameter))
            continue;
        const Fact value = parameter->type->kind == TYPE_POINTER ? walk_common_address(walk, parameter)
                                                                 : fact_unknown(0, NULL);
        walk_define(walk, parameter, &(AbstractValue){.fact = value}, CAUSE_ARGUMENT, &parameter->span);
    }
    walk->is_last = walk->uniformity->convergence->excuses_leaving;
    walk_body(walk, frame);
}
