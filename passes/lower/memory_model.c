/* The back ends know one memory model, which is at least as strong as any that a source can state: a barrier
 * or fence orders both spaces, an atomic is relaxed and holds across the device, and a copy is done at once.
 *
 * They ignore what a barrier leaves out and what scope an atomic has. This stage rewrites the rest: an
 * atomic's order becomes fences, an atomic load becomes a volatile one, and the marks around copies and
 * undefined values go.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/lower.h"

static void append_fence(Module *module, Block *output, const Expression *atomic)
{
    const Builtin fence =
        atomic->memory.scope == MEMORY_SCOPE_DEVICE ? BUILTIN_FENCE_DEVICE : BUILTIN_FENCE_BLOCK;
    ir_append(module, output,
              ir_evaluate(module, ir_builtin(module, fence, type_scalar(TYPE_VOID), atomic->span, 0, NULL)));
}

static Expression *volatile_load(Module *module, Expression *pointer)
{
    const Type *type = pointer->type;
    type = type_pointer(&module->types, type->element, type->space, type->qualifiers | QUALIFIER_VOLATILE);
    return ir_load(module, ir_dereference(module, ir_convert(module, pointer, type)));
}

static void strengthen(Statement *statement, Block *output, void *data)
{
    Module *module = data;
    Expression *action = statement->value;
    const unsigned order = expression_has_effect(action, EFFECT_ATOMIC) ? action->memory.order : 0;
    if (order & ORDER_RELEASE)
        append_fence(module, output, action);
    if (expression_is_builtin(action, BUILTIN_ATOMIC_LOAD))
        statement->value = volatile_load(module, action->operands[0]);
    else if (expression_has_effect(action, EFFECT_COPY))
        statement->value = action->type->kind == TYPE_VOID ? NULL : action->operands[0];
    /* A copy that joins an earlier batch would leave `event = event`. */
    const bool is_idle = statement->value != action &&
                         (statement->kind == STATEMENT_EVALUATE ||
                          expression_variable(statement->value) == statement_variable(statement));
    if (!is_idle)
        ir_append(module, output, statement);
    if (order & ORDER_ACQUIRE)
        append_fence(module, output, action);
    if (order)
        action->memory.order = 0;
}

static void define_value(Expression *expression, void *data)
{
    (void)data;
    if (expression_is_builtin(expression, BUILTIN_DEFINED_IF))
        *expression = *expression->operands[0];
}

void strengthen_memory_model(Module *module)
{
    visit_module(module, &(Visitor){.expression = define_value});
    for (size_t index = 0; index < module->functions.count; index++)
        rewrite_block(module, &module->functions.items[index]->body, strengthen, module);
}
