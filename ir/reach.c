/* What a function reaches through the call graph. Each function is walked once, however often it is called.
 */
#include "ir/query.h"

#include <stdlib.h>

typedef struct {
    Context *context;
    Map seen;
    FunctionList functions;
    VariableList variables;
    ExpressionList builtins;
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
    else if (expression->kind == EXPRESSION_BUILTIN && expression_is_action(expression))
        LIST_PUSH(reach->context, &reach->builtins, expression);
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

ExpressionList reachable_builtins(Context *context, const Function *root)
{
    Reach reach = {.context = context};
    reach_function(&reach, root);
    return reach.builtins;
}

const Expression *reachable_effect(Context *context, const Function *root, BuiltinEffect effect)
{
    const ExpressionList calls = reachable_builtins(context, root);
    for (size_t index = 0; index < calls.count; index++)
        if (expression_has_effect(calls.items[index], effect))
            return calls.items[index];
    return NULL;
}

const Expression *reachable_builtin(Context *context, const Function *root,
                                    bool (*is_wanted)(const Expression *call))
{
    const ExpressionList calls = reachable_builtins(context, root);
    for (size_t index = 0; index < calls.count; index++)
        if (is_wanted(calls.items[index]))
            return calls.items[index];
    return NULL;
}

bool reaches_handoff(Context *context, const Function *root)
{
    const ExpressionList calls = reachable_builtins(context, root);
    bool has_order = false, has_atomic = false;
    for (size_t index = 0; index < calls.count; index++) {
        has_order |= calls.items[index]->memory.order != 0;
        has_atomic |= expression_has_effect(calls.items[index], EFFECT_ATOMIC);
    }
    return has_order && has_atomic;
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
