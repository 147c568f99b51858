/* The sizes of dynamic shared arrays in one launch. A formula is packed as for the metadata and given to the
 * runtime's evaluator, so that the checkers accept exactly the launches that a device does. */
#include "checker/launch_description.h"

#include "ir/query.h"
#include "passes/metadata/pack_formula.h"
#include "runtime/format/size_formula.h"
#include "support/diagnostics.h"
#include "support/limits.h"

#include <inttypes.h>

/* Returns NULL, or what is wrong with the formula's value. */
static const char *evaluate_formula(Context *context, const Launch *launch, const Expression *formula,
                                    uint64_t *value)
{
    const VariableList *parameters = &launch->kernel->parameters;
    const void **values = NEW_ARRAY(context, const void *, parameters->count);
    for (size_t i = 0; i < parameters->count; i++)
        values[i] = launch->arguments[i].bytes;
    const Text code = formula_pack(context, formula, parameters).code;
    return formula_evaluate((ByteRange){(const unsigned char *)code.bytes, code.length}, launch->block,
                            values, value);
}

static bool resolve_count(Context *context, const Launch *launch, const Variable *array, uint32_t *count)
{
    uint64_t value = *count;
    if (array->formula) {
        const char *fault = evaluate_formula(context, launch, array->formula, &value);
        if (fault) {
            diagnose(context, DIAGNOSTIC_SHARED_LIMIT, array->formula->span,
                     "the size of '%s' %s with these arguments", array->name, fault);
            return false;
        }
    } else if (*count == LAUNCH_DEFAULT_COUNT) {
        value = (uint64_t)launch->block[0] * launch->block[1] * launch->block[2];
    }
    if (value > LIMIT_TYPE_BYTES / array->type->element->size) {
        diagnose(context, DIAGNOSTIC_SHARED_LIMIT, array->span,
                 "this launch asks for %" PRIu64 " elements of '%s'", value, array->name);
        return false;
    }
    *count = (uint32_t)value;
    return true;
}

bool launch_resolve_counts(Context *context, Launch *launch)
{
    const Footprint *footprint = &launch->kernel->footprint;
    for (size_t i = 0; i < footprint->slots.count; i++) {
        const Variable *variable = footprint->slots.items[i].variable;
        if (variable_is_dynamic(variable) &&
            !resolve_count(context, launch, variable, &launch->shared_counts[i]))
            return false;
    }
    return true;
}

uint64_t launch_grid_blocks(const Launch *launch)
{
    const uint32_t *grid = launch->grid;
    uint64_t count;
    return __builtin_mul_overflow((uint64_t)grid[0] * grid[1], grid[2], &count) ? UINT64_MAX : count;
}

uint64_t launch_turn_count(const Launch *launch)
{
    return launch->chosen_blocks ? launch->chosen_count : launch_grid_blocks(launch);
}
