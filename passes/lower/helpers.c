/* Helpers that lowerings write. Their nodes have no span, since they stand for no line of the user's. */
#include "passes/lower/helpers.h"

#include "ir/build.h"
#include "ir/query.h"

Function *helper_find(Helpers *helpers, const void *owner, const char *key, const char *name,
                      const Type *result)
{
    Context *context = helpers->module->context;
    Map *by_key = map_get(&helpers->known, owner);
    if (!by_key) {
        by_key = NEW(context, Map);
        map_put(context, &helpers->known, owner, by_key);
    }
    Name interned = name_intern(context, key);
    Function *helper = map_get(by_key, interned);
    if (!helper) {
        helper = ir_function(helpers->module, name, result, NO_SPAN);
        map_put(context, by_key, interned, helper);
    }
    return helper;
}

void helper_finish(Helpers *helpers, Function *helper)
{
    LIST_PUSH(helpers->module->context, &helpers->made, helper);
}

void helpers_publish(Helpers *helpers)
{
    Module *module = helpers->module;
    if (helpers->made.count == 0)
        return;
    for (size_t index = 0; index < module->functions.count; index++)
        LIST_PUSH(module->context, &helpers->made, module->functions.items[index]);
    module->functions = helpers->made;
}

Variable *add_parameter(Module *module, Function *function, const char *name, const Type *type)
{
    Variable *parameter = ir_variable(module, name, type, STORAGE_PARAMETER, function->span);
    LIST_PUSH(module->context, &function->parameters, parameter);
    return parameter;
}

Variable *add_local(Module *module, Block *block, const char *name, const Type *type, Expression *value)
{
    Variable *variable = ir_variable(module, name, type, STORAGE_LOCAL, NO_SPAN);
    ir_append(module, block, ir_declare(module, variable, value));
    return variable;
}

void add_return(Module *module, Block *block, Expression *value)
{
    ir_append(module, block, ir_statement(module, STATEMENT_RETURN, NO_SPAN))->value = value;
}

Block *add_counted_loop(Module *module, Block *block, const char *name, uint64_t count, Variable **counter)
{
    Statement *scope = ir_append(module, block, ir_statement(module, STATEMENT_BLOCK, NO_SPAN));
    *counter = add_local(module, &scope->body, name, type_scalar(TYPE_UINT), uint_constant(module, 0));
    Statement *loop = ir_append(module, &scope->body, ir_statement(module, STATEMENT_LOOP, NO_SPAN));
    loop->value = ir_binary(module, OPERATION_LESS, value_of(module, *counter), uint_constant(module, count));
    Expression *next = ir_binary(module, OPERATION_ADD, value_of(module, *counter), uint_constant(module, 1));
    ir_append(module, &loop->step, ir_assign(module, *counter, next));
    return &loop->body;
}

void prepend_block(Module *module, Block *block, Block front)
{
    if (front.count == 0)
        return;
    ir_append_block(module, &front, block);
    *block = front;
}

Expression *value_of(Module *module, Variable *variable)
{
    return ir_read(module, variable, NO_SPAN);
}

Expression *uint_constant(Module *module, uint64_t value)
{
    return ir_integer(module, type_scalar(TYPE_UINT), (int64_t)value, NO_SPAN);
}

Expression *address_as(Module *module, Expression *place, const Type *element)
{
    Expression *address = ir_address(module, place);
    const Type *from = address->type;
    return ir_convert(module, address, type_pointer(&module->types, element, from->space, from->qualifiers));
}

const char *helper_name_for(Context *context, const char *verb, const Type *type)
{
    const char *noun = type->kind == TYPE_VECTOR    ? type_spelling(context, type)
                       : type->kind == TYPE_POINTER ? "pointer"
                                                    : type->name;
    return context_format(context, "%s_%s", verb, noun ? noun : "struct");
}

void replace_expression(Expression *expression, const Expression *replacement)
{
    Span span = expression->span;
    *expression = *replacement;
    expression->span = span;
}

Expression *reduction_step(Module *module, Builtin reduction, Expression *left, Expression *right)
{
    const Type *type = left->type;
    if (reduction == BUILTIN_WARP_OR || reduction == BUILTIN_WARP_XOR)
        return ir_binary(module, reduction == BUILTIN_WARP_OR ? OPERATION_BIT_OR : OPERATION_BIT_XOR, left,
                         right);
    if (reduction != BUILTIN_WARP_SUM)
        return ir_builtin(module, reduction == BUILTIN_WARP_MIN ? BUILTIN_MIN : BUILTIN_MAX, type, NO_SPAN, 2,
                          (Expression *[]){left, right});
    return ir_binary(module, OPERATION_ADD, left, right);
}

const char *warp_operation_name(Builtin builtin)
{
    return builtin == BUILTIN_WARP_OR      ? "warp_or"
           : builtin == BUILTIN_WARP_XOR   ? "warp_xor"
           : builtin == BUILTIN_WARP_MATCH ? "warp_match"
                                           : builtin_row(builtin)->name;
}
