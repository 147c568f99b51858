/* Lowering of `&&`, `||` and `?:`. They stay expressions unless a part that may be skipped has effects; then
 * they become an `if` that sets a temporary. On vectors, everything is evaluated and the choice is made lane
 * by lane. */
#include "parser/irgen/irgen.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"

static Expression *lower_arm(Sema *sema, Block *block, const Node *arm, Want want, const Expression *place)
{
    Block *outer = redirect_statements(sema, block);
    bool was_conditional = sema->frame.is_conditional;
    sema->frame.is_conditional = true;
    Expression *result = NULL;
    if (place)
        lower_into(sema, arm, place);
    else if (want == WANT_EFFECT)
        lower_effect(sema, arm);
    else
        result = want == WANT_PLACE         ? take_address(sema, lower_place(sema, arm))
                 : arm->category == PRVALUE ? lower_value(sema, arm)
                                            : lower_load(sema, arm);
    sema->frame.is_conditional = was_conditional;
    redirect_statements(sema, outer);
    return result;
}

static void store_into(Sema *sema, Block *block, Variable *result, Expression *value)
{
    Block *outer = redirect_statements(sema, block);
    emit_assignment(sema, ir_place(sema->module, result, value->span), value, value->span);
    sema->frame.block = outer;
}

Expression *lower_logical(Sema *sema, const Node *node)
{
    Module *module = sema->module;
    Block effects = {0};
    Expression *first = lower_value(sema, node->operands[0]),
               *second = lower_arm(sema, &effects, node->operands[1], WANT_VALUE, NULL);
    if (!effects.count)
        return ir_binary(module, node->operation, first, second);
    Variable *result = ir_temporary(module, "holds", first->type, node->span);
    emit(sema, ir_declare(module, result, reclaim_temporary(sema, first)));
    Expression *undecided = ir_read(module, result, node->operands[0]->span);
    if (node->operation == OPERATION_OR)
        undecided = ir_unary(module, OPERATION_NOT, undecided);
    store_into(sema, &effects, result, second);
    emit(sema, ir_if(module, undecided))->body = effects;
    return ir_read(module, result, node->span);
}

/* Two pointers may lead into different spaces. */
static const Type *joint_type(Sema *sema, const Type *first, const Type *second, bool keeps_space)
{
    if (first->kind != TYPE_POINTER || second->kind != TYPE_POINTER)
        return first;
    return type_pointer(&sema->module->types, first->element,
                        keeps_space && first->space == second->space ? first->space : SPACE_UNKNOWN,
                        first->qualifiers | second->qualifiers);
}

Expression *lower_conditional(Sema *sema, const Node *node, Want want, const Expression *place)
{
    Module *module = sema->module;
    Block first = {0}, second = {0};
    Expression *condition = lower_value(sema, node->operands[0]), *result = NULL;
    Expression *chosen = lower_arm(sema, &first, node->operands[1], want, place),
               *otherwise = lower_arm(sema, &second, node->operands[2], want, place);
    if (chosen && !first.count && !second.count) {
        result = ir_select(module, condition, chosen, otherwise);
        result->type = joint_type(sema, chosen->type, otherwise->type, true);
    } else if (chosen) {
        Variable *variable = ir_temporary(module, "chosen",
                                          joint_type(sema, chosen->type, otherwise->type, false), node->span);
        emit(sema, ir_declare(module, variable, NULL));
        store_into(sema, &first, variable, chosen);
        store_into(sema, &second, variable, otherwise);
        result = ir_read(module, variable, node->span);
    }
    if (first.count || second.count) {
        Statement *choice = emit(sema, ir_if(module, condition));
        choice->body = first;
        choice->otherwise = second;
    }
    return want == WANT_PLACE ? ir_dereference(module, result) : result;
}

Expression *lower_mask(Sema *sema, const Node *node)
{
    Module *module = sema->module;
    Expression *values[2];
    lower_in_order(sema, node->operands, 2, values);
    const Type *type = lower_type(sema, node->type, node->span), *lane = values[0]->type->element;
    const Type *compared = type_scalar(node->operation >= OPERATION_AND ? TYPE_BOOL
                                       : lane->kind == TYPE_HALF        ? TYPE_FLOAT
                                       : lane->kind < TYPE_INT          ? TYPE_INT
                                                                        : lane->kind);
    Expression *left = make_simple(sema, values[0]), *right = make_simple(sema, values[1]);
    Expression *mask = ir_expression(module, EXPRESSION_COMPOSE, type, node->span, type->count, NULL);
    for (unsigned index = 0; index < mask->operand_count; index++) {
        Expression *holds = ir_binary(
            module, node->operation, ir_convert(module, ir_lane(module, copy(sema, left), index), compared),
            ir_convert(module, ir_lane(module, copy(sema, right), index), compared));
        mask->operands[index] = ir_select(module, holds, ir_integer(module, type->element, -1, node->span),
                                          ir_zero(module, type->element, node->span));
    }
    return mask;
}

Expression *lower_blend(Sema *sema, const Node *node)
{
    Module *module = sema->module;
    Expression *parts[3];
    lower_in_order(sema, node->operands, COUNT_OF(parts), parts);
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        parts[index] = make_simple(sema, parts[index]);
    const Type *type = parts[1]->type, *signed_lane = type_integer(parts[0]->type->element->size, true);
    const Type *compared = signed_lane->kind < TYPE_INT ? type_scalar(TYPE_INT) : signed_lane;
    Expression *result = ir_expression(module, EXPRESSION_COMPOSE, type, node->span, type->count, NULL);
    for (unsigned lane = 0; lane < type->count; lane++) {
        Expression *bits = ir_convert(
            module, ir_convert(module, ir_lane(module, copy(sema, parts[0]), lane), signed_lane), compared);
        Expression *holds =
            ir_binary(module, sema->rules->selects_by_sign ? OPERATION_LESS : OPERATION_NOT_EQUAL, bits,
                      ir_zero(module, compared, parts[0]->span));
        result->operands[lane] = ir_select(module, holds, ir_lane(module, copy(sema, parts[1]), lane),
                                           ir_lane(module, copy(sema, parts[2]), lane));
    }
    return result;
}
