/* The entry point of the analysis. It starts a walk of each kernel, and records what the walk finds. */
#include "passes/uniformity/walk.h"

#include "ir/query.h"

static bool is_barrier(const Expression *call)
{
    return expression_has_effect(call, EFFECT_BARRIER);
}

const Convergence barrier_convergence = {.applies = is_barrier, .group = AMONG_BLOCK};

void analyze_kernel_uniformity(Context *context, const Function *kernel, Uniformity *uniformity)
{
    if (!reachable_builtin(context, kernel, uniformity->convergence->applies))
        return;
    KernelWalk walk = {.budget = {.context = context, .span = kernel->span},
                       .uniformity = uniformity,
                       .kernel = kernel,
                       .state = {.is_reachable = true}};
    walk_start_launch(&walk);
    walk_start_memory(&walk);
    walk_start_common_memory(&walk);
    /* A later walk only adds to the results of an earlier one. */
    FunctionWalk frame = {.function = kernel};
    const FlowState start = walk.state;
    do {
        walk.state = start;
        walk.budget.work = 0;
        walk.summaries = (Map){0};
        walk_kernel(&walk, &frame);
    } while (walk_must_repeat(&walk));
}

const Uniformity *analyze_uniformity(Module *module, const Convergence *convergence)
{
    Uniformity *uniformity = NEW(module->context, Uniformity);
    uniformity->convergence = convergence;
    FunctionList kernels = module_kernels(module);
    for (size_t index = 0; index < kernels.count; index++)
        analyze_kernel_uniformity(module->context, kernels.items[index], uniformity);
    return uniformity;
}

void walk_note_value(KernelWalk *walk, const void *node, const AbstractValue *value)
{
    if (value_collapse(&walk->budget, value).base_axes)
        map_add(walk->budget.context, &walk->uniformity->varying, node);
}

void walk_note_divergence(KernelWalk *walk, const Function *function, Divergence divergence)
{
    Context *context = walk->budget.context;
    Uniformity *uniformity = walk->uniformity;
    map_add(context, &uniformity->divergent_functions, function);
    const Cause *condition = divergence.cause;
    while (condition->kind != CAUSE_CONDITION)
        condition = condition->earlier;
    Divergence *kept = map_get(&uniformity->conditions, condition->statement);
    if (!kept) {
        kept = NEW(context, Divergence);
        *kept = divergence;
        map_put(context, &uniformity->conditions, condition->statement, kept);
        LIST_PUSH(context, &uniformity->divergences, kept);
        return;
    }
    /* A later trip of a loop can show that an earlier barrier is missed too. The error names the earliest. */
    Span found = span_site(context, divergence.inner->expression->span);
    Span named = span_site(context, kept->inner->expression->span);
    if (found.file == named.file && found.offset < named.offset)
        *kept = divergence;
}
