/* The entry point of the analysis. It starts a walk of each kernel, and records what the walk finds. */
#include "passes/uniformity/walk.h"

#include "ir/query.h"

const Uniformity *survey_module(Module *module, BuiltinEffect effect)
{
    Uniformity *survey = NEW(module->context, Uniformity);
    survey->effect = effect;
    FunctionList kernels = module_kernels(module);
    for (size_t index = 0; index < kernels.count; index++) {
        const Function *kernel = kernels.items[index];
        if (!reachable_effect(module->context, kernel, effect))
            continue;
        Walk walk = {.workshop = {.context = module->context, .span = kernel->span},
                     .survey = survey,
                     .kernel = kernel,
                     .state = {.is_reachable = true}};
        walk_start_launch(&walk);
        walk_start_memory(&walk);
        walk_kernel(&walk);
    }
    return survey;
}

void walk_note_value(Walk *walk, const void *node, const AbstractValue *value)
{
    if (value_blur(&walk->workshop, value).base_axes)
        map_add(walk->workshop.context, &walk->survey->varying, node);
}

void walk_note_divergence(Walk *walk, const Function *function, Divergence divergence)
{
    Context *context = walk->workshop.context;
    Uniformity *survey = walk->survey;
    map_add(context, &survey->divergent_functions, function);
    const Cause *condition = divergence.cause;
    while (condition->kind != CAUSE_CONDITION)
        condition = condition->earlier;
    Divergence *kept = map_get(&survey->conditions, condition->statement);
    if (!kept) {
        kept = NEW(context, Divergence);
        *kept = divergence;
        map_put(context, &survey->conditions, condition->statement, kept);
        LIST_PUSH(context, &survey->divergences, kept);
        return;
    }
    /* A later trip of a loop can show that an earlier barrier is missed too. The error names the earliest. */
    Span found = span_site(context, divergence.inner->expression->span);
    Span named = span_site(context, kept->inner->expression->span);
    if (found.file == named.file && found.offset < named.offset)
        *kept = divergence;
}
