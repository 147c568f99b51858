/* Lambda lifting.
 *
 * Functions are taken callees first. A function needs the lifted variables that it names and those that its
 * callees need. Each of them gets a substitute, and then one walk redirects the uses and adds the arguments.
 */
#include "passes/lower/lifting.h"

#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"

typedef struct {
    Module *module;
    const LiftedVariables *lifted;
    Map needs_of; /* a helper -> its VariableList, if that is not empty */
    VariableList *needs;
    Map substitutes; /* a lifted variable -> its substitute in the current function */
} Lifter;

const Type *lifted_pointer_type(TypeTable *types, const Variable *variable)
{
    const Type *element = variable->type->kind == TYPE_ARRAY ? variable->type->element : variable->type;
    return type_pointer(types, element, variable_space(variable),
                        variable->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE));
}

static void need(Lifter *lifter, Variable *variable)
{
    if (map_add(lifter->module->context, &lifter->substitutes, variable))
        LIST_PUSH(lifter->module->context, lifter->needs, variable);
}

static void note_needs(Expression *expression, void *data)
{
    Lifter *lifter = data;
    const LiftedVariables *lifted = lifter->lifted;
    if (expression->kind == EXPRESSION_VARIABLE) {
        Variable *variable = expression->variable;
        if (lifted->select ? lifted->select(variable) : map_get(lifted->variables, variable) != NULL)
            need(lifter, variable);
    } else if (expression->kind == EXPRESSION_CALL) {
        const VariableList *needs = map_get(&lifter->needs_of, expression->callee);
        for (size_t index = 0; needs && index < needs->count; index++)
            need(lifter, needs->items[index]);
    }
}

static bool points_to(const Variable *substitute, const Variable *variable)
{
    return variable_is_private(substitute) && !variable_is_private(variable);
}

static Expression *argument_for(Lifter *lifter, const Variable *variable, Span span)
{
    Module *module = lifter->module;
    Variable *substitute = map_get(&lifter->substitutes, variable);
    if (variable_is_private(substitute))
        return ir_read(module, substitute, span);
    Expression *place = ir_place(module, substitute, span);
    return substitute->type->kind == TYPE_ARRAY ? ir_decay(module, place) : ir_address(module, place);
}

static void add_arguments(Lifter *lifter, Expression *call)
{
    const VariableList *needs = map_get(&lifter->needs_of, call->callee);
    if (!needs)
        return;
    Expression **operands =
        NEW_ARRAY(lifter->module->context, Expression *, call->operand_count + needs->count);
    for (size_t index = 0; index < call->operand_count; index++)
        operands[index] = call->operands[index];
    for (size_t index = 0; index < needs->count; index++)
        operands[call->operand_count++] = argument_for(lifter, needs->items[index], call->span);
    call->operands = operands;
}

static void redirect_variable(Lifter *lifter, Expression *place)
{
    Module *module = lifter->module;
    Variable *substitute = map_get(&lifter->substitutes, place->variable);
    if (!substitute)
        return;
    if (!points_to(substitute, place->variable)) {
        place->variable = substitute;
        place->type = substitute->type;
        return;
    }
    const Type *pointer = substitute->type;
    const Type *whole = type_pointer(&module->types, place->type, pointer->space, pointer->qualifiers);
    *place = *ir_dereference(module, ir_convert(module, ir_read(module, substitute, place->span), whole));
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
    Lifter *lifter = data;
    if (expression->kind == EXPRESSION_VARIABLE)
        redirect_variable(lifter, expression);
    else if (expression->kind == EXPRESSION_ELEMENT)
        index_through_pointer(lifter->module, expression);
    else if (expression->kind == EXPRESSION_ADDRESS)
        decay_to_pointer(expression);
    else if (expression->kind == EXPRESSION_CALL)
        add_arguments(lifter, expression);
}

static Variable *make_substitute(Lifter *lifter, Function *function, Variable *variable, Block *prologue)
{
    const LiftedVariables *lifted = lifter->lifted;
    if (function->is_kernel)
        return lifted->provide ? lifted->provide(function, variable, prologue, lifted->data) : variable;
    Module *module = lifter->module;
    const Type *type =
        variable_is_private(variable) ? variable->type : lifted_pointer_type(&module->types, variable);
    Variable *parameter = add_parameter(module, function, variable->name, type);
    parameter->is_temporary = variable->is_temporary;
    return parameter;
}

static void lift_in_function(Lifter *lifter, Function *function)
{
    Context *context = lifter->module->context;
    VariableList *needs = lifter->needs = NEW(context, VariableList);
    lifter->substitutes = (Map){0};
    visit_block(&function->body, &(Visitor){.expression = note_needs, .data = lifter});
    if (needs->count == 0)
        return;
    sort_by_creation(needs);
    Block prologue = {0};
    for (size_t index = 0; index < needs->count; index++) {
        Variable *variable = needs->items[index];
        map_put(context, &lifter->substitutes, variable,
                make_substitute(lifter, function, variable, &prologue));
    }
    visit_block(&function->body, &(Visitor){.expression = redirect, .data = lifter});
    prepend_block(lifter->module, &function->body, prologue);
    map_put(context, &lifter->needs_of, function, needs);
}

void lift_variables(Module *module, const LiftedVariables *lifted)
{
    if (!lifted->select && lifted->variables->count == 0)
        return;
    Lifter lifter = {.module = module, .lifted = lifted};
    for (size_t index = 0; index < module->functions.count; index++)
        lift_in_function(&lifter, module->functions.items[index]);
}

void lift_variables_in_kernel(Module *module, Function *kernel, const LiftedVariables *lifted)
{
    lift_in_function(&(Lifter){.module = module, .lifted = lifted}, kernel);
}
