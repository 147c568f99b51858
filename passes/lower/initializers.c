/* C++ and OpenCL C want a constant to get its value where it is declared.
 *
 * In the IR a const variable may get its value from later stores, for instance where a lowering has copied an
 * array element by element. Such a variable loses its `const`. A constant with no value at all becomes zero.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/lower.h"

/* A vector that the target writes as a struct has no splat. */
static Expression *zero_of(Module *module, const Type *type)
{
    return is_struct_vector(module->capabilities, type)
               ? ir_expression(module, EXPRESSION_COMPOSE, type, NO_SPAN, 0, NULL)
               : ir_zero(module, type, NO_SPAN);
}

static void drop_const_if_stored(Statement *statement, void *data)
{
    (void)data;
    Variable *variable = statement->target ? place_variable(statement->target) : NULL;
    if (variable && variable_is_private(variable))
        variable->qualifiers &= ~(unsigned)QUALIFIER_CONST;
}

static void zero_if_const(Statement *statement, void *module)
{
    const Variable *variable = statement->variable;
    if (variable && !statement->value && (variable->qualifiers & QUALIFIER_CONST))
        statement->value = zero_of(module, variable->type);
}

void initialize_constants(Module *module)
{
    for (size_t index = 0; index < module->variables.count; index++) {
        Variable *table = module->variables.items[index];
        if (table->storage == STORAGE_CONSTANT && !table->initializer)
            table->initializer = zero_of(module, table->type);
    }
    visit_module(module, &(Visitor){.statement = drop_const_if_stored});
    visit_module(module, &(Visitor){.statement = zero_if_const, .data = module});
}
