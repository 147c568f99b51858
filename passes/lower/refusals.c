/* What a target cannot do at all. Each is reported at the user's line, with a note on what to do instead. */
#include "ir/query.h"
#include "passes/lower/lower.h"
#include "support/diagnostics.h"

typedef struct {
    Module *module;
    const Capabilities *target;
    bool has_reported_double; /* `double` is reported only once in each function */
} Refusals;

static void check_for_double(Refusals *refusals, const Type *type, Span span)
{
    if (refusals->target->has_double || refusals->has_reported_double)
        return;
    while (type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY)
        type = type->element;
    if (!type_contains(type, TYPE_DOUBLE))
        return;
    Context *context = refusals->module->context;
    refusals->has_reported_double = true;
    Diagnostic *error =
        diagnose(context, DIAGNOSTIC_UNSUPPORTED, span, "%s has no 'double'", refusals->target->name);
    diagnostic_note(context, error, NO_SPAN,
                    "use 'float', or pass -fdouble=float to compute such values as 'float'");
}

static void check_expression(Expression *expression, void *data)
{
    Refusals *refusals = data;
    check_for_double(refusals, expression->type, expression->span);
    if (refusals->target->has_long_atomics || !expression_has_effect(expression, EFFECT_ATOMIC) ||
        !type_is_integer(expression->type) || expression->type->size < sizeof(uint64_t))
        return;
    Context *context = refusals->module->context;
    Diagnostic *error = diagnose(context, DIAGNOSTIC_UNSUPPORTED, expression->span,
                                 "%s has no 64-bit atomics", refusals->target->name);
    diagnostic_note(context, error, NO_SPAN,
                    "use 'int' or 'uint', or keep the two halves in separate counters");
}

static void check_statement(Statement *statement, void *data)
{
    if (statement->variable && !statement->variable->is_temporary)
        check_for_double(data, statement->variable->type, statement->variable->span);
}

static void check_for_pointers(Refusals *refusals, const Variable *parameter)
{
    const Type *type = parameter->type->kind == TYPE_POINTER ? parameter->type->element : parameter->type;
    const Capabilities *target = refusals->target;
    bool is_buffer_of_structs = type != parameter->type && type_innermost(type)->kind == TYPE_STRUCT;
    if ((is_buffer_of_structs ? target->has_pointers_in_buffers : target->has_pointers_in_arguments) ||
        !type_contains(type, TYPE_POINTER))
        return;
    Context *context = refusals->module->context;
    Diagnostic *error =
        diagnose(context, DIAGNOSTIC_UNSUPPORTED, parameter->span,
                 "%s cannot pass a kernel the pointers inside '%s'", refusals->target->name, parameter->name);
    diagnostic_note(context, error, NO_SPAN,
                    "make each pointer a parameter of its own, or store offsets into one buffer");
}

static void drop_call(Statement *statement, Block *output, void *data)
{
    Refusals *refusals = data;
    Context *context = refusals->module->context;
    const Expression *call = statement->value;
    if (expression_has_effect(call, EFFECT_PROMISE))
        return;
    if ((expression_is_builtin(call, BUILTIN_PRINTF) && !refusals->target->has_printf) ||
        (expression_is_builtin(call, BUILTIN_ASSERT) && !refusals->target->has_assert))
        diagnose(context, DIAGNOSTIC_DROPPED_CALL, call->span, "%s has no '%s', so this call is dropped",
                 refusals->target->name, builtin_row(call->builtin)->name);
    else
        LIST_PUSH(context, output, statement);
}

static void check_function(Refusals *refusals, Function *function)
{
    refusals->has_reported_double = false;
    rewrite_block(refusals->module, &function->body, drop_call, refusals);
    for (size_t index = 0; index < function->parameters.count; index++) {
        const Variable *parameter = function->parameters.items[index];
        check_for_double(refusals, parameter->type, parameter->span);
        if (function->is_kernel && parameter->storage != STORAGE_SHARED)
            check_for_pointers(refusals, parameter);
    }
    check_for_double(refusals, function->result, function->span);
    visit_block(&function->body, &(Visitor){check_statement, check_expression, refusals});
}

void refuse_unsupported(Module *module)
{
    Refusals refusals = {.module = module, .target = module->capabilities};
    for (size_t index = 0; index < module->functions.count; index++)
        check_function(&refusals, module->functions.items[index]);
}

static void check_kernel_arguments(Context *context, const Function *kernel, const Capabilities *target)
{
    size_t used = 0;
    for (size_t index = 0; index < kernel->parameters.count; index++) {
        const Variable *parameter = kernel->parameters.items[index];
        if (parameter->storage == STORAGE_SHARED || used++ != target->buffer_slots)
            continue;
        Diagnostic *error = diagnose(context, DIAGNOSTIC_UNSUPPORTED, parameter->span,
                                     "%s has %u buffer slots, and none is left for '%s'", target->name,
                                     target->buffer_slots, parameter->name);
        diagnostic_note(context, error, NO_SPAN,
                        "each scalar takes a slot too: gather the scalars in one struct");
    }
}

void check_argument_count(Module *module)
{
    const Capabilities *target = module->capabilities;
    for (size_t index = 0; target->buffer_slots && index < module->functions.count; index++)
        if (module->functions.items[index]->is_kernel)
            check_kernel_arguments(module->context, module->functions.items[index], target);
}
