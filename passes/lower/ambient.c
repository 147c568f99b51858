/* Threading a variable down through calls.
 *
 * Functions are taken callees first. One needs the ambient variables that it names and those that its
 * callees need. Each gets a stand-in, then one walk redirects the uses and lengthens the calls.
 */
#include "passes/lower/ambient.h"

#include <stdlib.h>

#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"

typedef struct {
    Module *module;
    const Ambient *ambient;
    Map needs_of; /* a helper -> its VariableList, if that is not empty */
    VariableList *needs;
    Map stand_ins; /* in the current function */
} Threading;

const Type *ambient_pointer_type(TypeTable *types, const Variable *variable)
{
    const Type *element = variable->type->kind == TYPE_ARRAY ? variable->type->element : variable->type;
    return type_pointer(types, element, variable_space(variable),
                        variable->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE));
}

static void need(Threading *threading, Variable *variable)
{
    if (map_add(threading->module->context, &threading->stand_ins, variable))
        LIST_PUSH(threading->module->context, threading->needs, variable);
}

static void note_needs(Expression *expression, void *data)
{
    Threading *threading = data;
    const Ambient *ambient = threading->ambient;
    if (expression->kind == EXPRESSION_VARIABLE) {
        Variable *variable = expression->variable;
        if (ambient->select ? ambient->select(variable) : map_get(ambient->variables, variable) != NULL)
            need(threading, variable);
    } else if (expression->kind == EXPRESSION_CALL) {
        const VariableList *needs = map_get(&threading->needs_of, expression->callee);
        for (size_t index = 0; needs && index < needs->count; index++)
            need(threading, needs->items[index]);
    }
}

static bool points_to(const Variable *stand_in, const Variable *variable)
{
    return variable_is_private(stand_in) && !variable_is_private(variable);
}

static Expression *argument_for(Threading *threading, const Variable *variable, Span span)
{
    Module *module = threading->module;
    Variable *stand_in = map_get(&threading->stand_ins, variable);
    if (variable_is_private(stand_in))
        return ir_read(module, stand_in, span);
    Expression *place = ir_place(module, stand_in, span);
    return stand_in->type->kind == TYPE_ARRAY ? ir_decay(module, place) : ir_address(module, place);
}

static void lengthen_call(Threading *threading, Expression *call)
{
    const VariableList *needs = map_get(&threading->needs_of, call->callee);
    if (!needs)
        return;
    Expression **operands =
        NEW_ARRAY(threading->module->context, Expression *, call->operand_count + needs->count);
    for (size_t index = 0; index < call->operand_count; index++)
        operands[index] = call->operands[index];
    for (size_t index = 0; index < needs->count; index++)
        operands[call->operand_count++] = argument_for(threading, needs->items[index], call->span);
    call->operands = operands;
}

static void redirect_variable(Threading *threading, Expression *place)
{
    Module *module = threading->module;
    Variable *stand_in = map_get(&threading->stand_ins, place->variable);
    if (!stand_in)
        return;
    if (!points_to(stand_in, place->variable)) {
        place->variable = stand_in;
        place->type = stand_in->type;
        return;
    }
    const Type *pointer = stand_in->type;
    const Type *whole = type_pointer(&module->types, place->type, pointer->space, pointer->qualifiers);
    *place = *ir_dereference(module, ir_convert(module, ir_read(module, stand_in, place->span), whole));
}

/* (*(T (*)[N])p)[i] is p[i]. */
static void index_through_pointer(Module *module, Expression *element)
{
    const Expression *array = element->operands[0];
    if (array->kind != EXPRESSION_DEREFERENCE || array->type->kind != TYPE_ARRAY ||
        array->operands[0]->kind != EXPRESSION_CONVERT)
        return;
    const Type *whole = array->operands[0]->type;
    Expression *first = array->operands[0]->operands[0];
    if (first->type != type_pointer(&module->types, element->type, whole->space, whole->qualifiers))
        return;
    replace_expression(element, ir_dereference(module, ir_offset(module, first, element->operands[1])));
    element->packing = array->packing;
}

/* &p[0], which is how an array decayed, is p. */
static void decay_to_pointer(Expression *address)
{
    const Expression *place = address->operands[0];
    if (place->kind != EXPRESSION_DEREFERENCE || place->operands[0]->kind != EXPRESSION_OFFSET)
        return;
    const Expression *offset = place->operands[0];
    if (offset->type == address->type && offset->operands[1]->kind == EXPRESSION_CONSTANT &&
        offset->operands[1]->constant.bits == 0)
        replace_expression(address, offset->operands[0]);
}

static void redirect(Expression *expression, void *data)
{
    Threading *threading = data;
    if (expression->kind == EXPRESSION_VARIABLE)
        redirect_variable(threading, expression);
    else if (expression->kind == EXPRESSION_ELEMENT)
        index_through_pointer(threading->module, expression);
    else if (expression->kind == EXPRESSION_ADDRESS)
        decay_to_pointer(expression);
    else if (expression->kind == EXPRESSION_CALL)
        lengthen_call(threading, expression);
}

static Variable *make_stand_in(Threading *threading, Function *function, Variable *variable, Block *prologue)
{
    const Ambient *ambient = threading->ambient;
    if (function->is_kernel)
        return ambient->provide ? ambient->provide(function, variable, prologue, ambient->data) : variable;
    Module *module = threading->module;
    const Type *type =
        variable_is_private(variable) ? variable->type : ambient_pointer_type(&module->types, variable);
    Variable *parameter = add_parameter(module, function, variable->name, type);
    parameter->is_temporary = variable->is_temporary;
    return parameter;
}

static int compare_serials(const void *left, const void *right)
{
    uint32_t first = (*(Variable *const *)left)->serial, second = (*(Variable *const *)right)->serial;
    return (first > second) - (first < second);
}

static void pass_into(Threading *threading, Function *function)
{
    Context *context = threading->module->context;
    VariableList *needs = threading->needs = NEW(context, VariableList);
    threading->stand_ins = (Map){0};
    visit_block(&function->body, &(Visitor){.expression = note_needs, .data = threading});
    if (needs->count == 0)
        return;
    qsort((void *)needs->items, needs->count, sizeof *needs->items, compare_serials);
    Block prologue = {0};
    for (size_t index = 0; index < needs->count; index++) {
        Variable *variable = needs->items[index];
        map_put(context, &threading->stand_ins, variable,
                make_stand_in(threading, function, variable, &prologue));
    }
    visit_block(&function->body, &(Visitor){.expression = redirect, .data = threading});
    prepend_block(threading->module, &function->body, prologue);
    map_put(context, &threading->needs_of, function, needs);
}

void pass_through_calls(Module *module, const Ambient *ambient)
{
    if (!ambient->select && ambient->variables->count == 0)
        return;
    Threading threading = {.module = module, .ambient = ambient};
    for (size_t index = 0; index < module->functions.count; index++)
        pass_into(&threading, module->functions.items[index]);
}

void pass_into_kernel(Module *module, Function *kernel, const Ambient *ambient)
{
    pass_into(&(Threading){.module = module, .ambient = ambient}, kernel);
}
