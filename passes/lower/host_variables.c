/* Variables that the host fills, such as CUDA's __constant__ and __device__.
 *
 * Only CUDA can write to a variable by name, so on every target such a variable becomes a buffer: a trailing
 * parameter of each kernel that reaches it, handed down to the helpers that use it.
 */
#include "passes/lower/helpers.h"
#include "passes/lower/lifting.h"
#include "passes/passes.h"

static bool is_host_variable(const Variable *variable)
{
    return variable->storage == STORAGE_HOST;
}

static Variable *provide_buffer(Function *kernel, Variable *variable, Block *prologue, void *data)
{
    (void)prologue;
    Module *module = data;
    Variable *buffer =
        add_parameter(module, kernel, variable->name, lifted_pointer_type(&module->types, variable));
    buffer->span = variable->span;
    buffer->implicit = IMPLICIT_HOST_VARIABLE;
    buffer->subject = variable;
    /* No other buffer overlaps this one, and `restrict` lets a vendor's compiler cache its loads. */
    if (variable->qualifiers & QUALIFIER_CONST)
        buffer->qualifiers = QUALIFIER_RESTRICT;
    return buffer;
}

void pass_host_variables(Module *module)
{
    VariableList *variables = &module->variables;
    size_t kept = 0;
    for (size_t index = 0; index < variables->count; index++)
        if (!is_host_variable(variables->items[index]))
            variables->items[kept++] = variables->items[index];
    if (kept == variables->count)
        return;
    variables->count = kept;
    lift_variables(module,
                   &(LiftedVariables){.select = is_host_variable, .provide = provide_buffer, .data = module});
}
