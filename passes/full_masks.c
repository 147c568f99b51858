/* Finds the masks that name all 32 lanes by way of a variable, as in `const unsigned all = 0xffffffff`, and
 * writes them as the constant. The divergence check then judges them, and the back ends give them the code
 * for a whole warp.
 *
 * A private variable is known if it never changes, and starts with a known value: for a parameter, the same
 * one in every call. Callers are visited before their callees.
 */
#include "ir/build.h"
#include "ir/fold.h"
#include "ir/query.h"
#include "passes/lower/usage.h"
#include "passes/passes.h"

typedef struct {
    bool is_known;
    Scalar value;
} StartingValue;

typedef struct {
    Module *module;
    Map values; /* Variable -> StartingValue */
    UsageTable usage;
} MaskFinder;

static bool read_known(const Expression *leaf, Scalar *value, void *data)
{
    MaskFinder *finder = data;
    const Variable *variable = expression_variable(leaf);
    const StartingValue *start = variable ? map_get(&finder->values, variable) : NULL;
    if (!start || !start->is_known || usage_may_change(usage_of(&finder->usage, variable)))
        return false;
    *value = start->value;
    return true;
}

static StartingValue evaluate(MaskFinder *finder, const Expression *expression)
{
    StartingValue result = {0};
    result.is_known =
        fold_expression(expression, &(FoldLeaves){read_known, finder}, &result.value) == FOLD_OK;
    return result;
}

static void note_start(MaskFinder *finder, const Variable *variable, const Expression *value)
{
    if (!type_is_integer(variable->type))
        return;
    const StartingValue given = evaluate(finder, value);
    StartingValue *start = map_get(&finder->values, variable);
    if (!start) {
        start = NEW(finder->module->context, StartingValue);
        *start = given;
        map_put(finder->module->context, &finder->values, variable, start);
    }
    start->is_known &= given.is_known && given.value.bits == start->value.bits;
}

static void visit(Statement *statement, void *data)
{
    MaskFinder *finder = data;
    Expression *value = statement->value;
    if (!value)
        return;
    if (statement->kind == STATEMENT_DECLARE)
        note_start(finder, statement->variable, value);
    for (uint32_t index = 0; value->kind == EXPRESSION_CALL && index < value->operand_count; index++)
        note_start(finder, value->callee->parameters.items[index], value->operands[index]);
    if (!expression_has_effect(value, EFFECT_WARP) || !warp_has_mask(value))
        return;
    const StartingValue mask = evaluate(finder, warp_mask(value));
    if (mask.is_known && mask.value.bits == UINT32_MAX)
        *warp_mask(value) = *ir_full_mask(finder->module, warp_mask(value)->span);
}

void find_full_masks(Module *module)
{
    const FunctionList kernels = module_kernels(module);
    bool is_needed = false;
    for (size_t index = 0; index < kernels.count; index++)
        is_needed |=
            reachable_builtin(module->context, kernels.items[index], warp_mask_may_be_partial) != NULL;
    MaskFinder finder = {.module = module};
    for (size_t index = module->functions.count; is_needed && index-- > 0;) {
        const Function *function = module->functions.items[index];
        finder.usage = find_usage(module->context, function);
        visit_block(&function->body, &(Visitor){.statement = visit, .data = &finder});
    }
}
