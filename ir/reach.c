/* What a function reaches through the call graph. Each function is walked once, however often it is called.
 */
#include "ir/query.h"

#include <stdlib.h>

typedef struct {
    Context *context;
    Map seen;
    FunctionList functions;
    VariableList variables;
    BuiltinEffect effect;
    const Expression *first_with_effect;
} Reach;

static void reach_function(Reach *reach, const Function *function);

static void reach_variable(Reach *reach, Variable *variable)
{
    if (!variable_is_private(variable) && map_add(reach->context, &reach->seen, variable))
        LIST_PUSH(reach->context, &reach->variables, variable);
}

static void reach_expression(Expression *expression, void *data)
{
    Reach *reach = data;
    if (expression->kind == EXPRESSION_CALL)
        reach_function(reach, expression->callee);
    else if (expression->kind == EXPRESSION_VARIABLE || expression->kind == EXPRESSION_COUNT)
        reach_variable(reach, expression->variable);
    else if (!reach->first_with_effect && expression_has_effect(expression, reach->effect))
        reach->first_with_effect = expression;
}

static void reach_function(Reach *reach, const Function *function)
{
    if (!map_add(reach->context, &reach->seen, function))
        return;
    for (size_t i = 0; i < function->parameters.count; i++)
        reach_variable(reach, function->parameters.items[i]);
    visit_block(&function->body, &(Visitor){.expression = reach_expression, .data = reach});
    LIST_PUSH(reach->context, &reach->functions, (Function *)function);
}

FunctionList reachable_functions(Context *context, const Function *root)
{
    Reach reach = {.context = context};
    reach_function(&reach, root);
    return reach.functions;
}

static int compare_serials(const void *left, const void *right)
{
    const Variable *first = *(Variable *const *)left, *second = *(Variable *const *)right;
    return (first->serial > second->serial) - (first->serial < second->serial);
}

void sort_by_creation(VariableList *variables)
{
    if (variables->count)
        qsort((void *)variables->items, variables->count, sizeof(Variable *), compare_serials);
}

VariableList reachable_variables(Context *context, const Function *root)
{
    Reach reach = {.context = context};
    reach_function(&reach, root);
    sort_by_creation(&reach.variables);
    return reach.variables;
}

const Expression *reachable_effect(Context *context, const Function *root, BuiltinEffect effect)
{
    Reach reach = {.context = context, .effect = effect};
    reach_function(&reach, root);
    return reach.first_with_effect;
}

bool reaches_handoff(Context *context, const Function *root)
{
    return reachable_effect(context, root, EFFECT_FENCE) && reachable_effect(context, root, EFFECT_ATOMIC);
}

FunctionList module_kernels(const Module *module)
{
    FunctionList kernels = {0};
    for (size_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->is_kernel)
            LIST_PUSH(module->context, &kernels, module->functions.items[i]);
    return kernels;
}

void module_collect_functions(Module *module)
{
    Reach reach = {.context = module->context};
    const FunctionList kernels = module_kernels(module);
    for (size_t i = 0; i < kernels.count; i++)
        reach_function(&reach, kernels.items[i]);
    module->functions = reach.functions;
}
