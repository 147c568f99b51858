/* Vector operations that a target lacks.
 *
 * Each becomes a helper that does the scalar operation in every lane, so lower_arithmetic() need only know
 * about scalars. Where the vector is a struct, the helper for an operator is an overload, and its uses stay
 * as they are. Lanes that C cannot name, or that a store would not keep apart, are reached through a pointer.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"
#include "support/text.h"

typedef struct {
    Module *module;
    const Capabilities *target;
    Helpers helpers;
} Vectors;

/* ---- One lane's work ---- */

/* Narrow lanes are computed in int. Products and left shifts use uint, in which they cannot overflow. */
static Expression *lane_operator(Module *module, const Expression *model, Expression **operands)
{
    const Type *lane = model->type->element, *wide = lane;
    if (lane->kind < TYPE_INT)
        wide = type_scalar(model->operation == OPERATION_MULTIPLY || model->operation == OPERATION_SHIFT_LEFT
                               ? TYPE_UINT
                               : TYPE_INT);
    Expression *left = ir_convert(module, operands[0], wide);
    if (model->kind == EXPRESSION_UNARY)
        return ir_convert(module, ir_unary(module, model->operation, left), lane);
    Expression *right = ir_convert(module, operands[1], wide);
    if (expression_is_shift(model) && wide != lane)
        right = ir_binary(module, OPERATION_BIT_AND, right,
                          ir_integer(module, wide, (int64_t)lane->size * 8 - 1, NO_SPAN));
    return ir_convert(module, ir_binary(module, model->operation, left, right), lane);
}

static Expression *lane_value(Module *module, const Expression *model, const Function *helper, unsigned lane)
{
    Expression *operands[3] = {0};
    unsigned source = model->kind == EXPRESSION_SWIZZLE ? model->lanes[lane] : lane;
    for (size_t index = 0; index < model->operand_count; index++)
        operands[index] = ir_lane(module, value_of(module, helper->parameters.items[index]), source);
    const Type *type = type_lane(model->type);
    switch (model->kind) {
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
        return lane_operator(module, model, operands);
    case EXPRESSION_BUILTIN:
        if (model->builtin == BUILTIN_DOT)
            return ir_binary(module, OPERATION_MULTIPLY, operands[0], operands[1]);
        return ir_builtin(module, model->builtin, type, NO_SPAN, model->operand_count, operands);
    default:
        return ir_convert(module, operands[0], type);
    }
}

static Expression *all_lanes(Module *module, const Expression *model, const Function *helper)
{
    if (expression_is_builtin(model, BUILTIN_DOT)) {
        Expression *sum = lane_value(module, model, helper, 0);
        for (unsigned lane = 1; lane < model->operands[0]->type->count; lane++)
            sum = ir_binary(module, OPERATION_ADD, sum, lane_value(module, model, helper, lane));
        return sum;
    }
    Expression *vector =
        ir_expression(module, EXPRESSION_COMPOSE, model->type, NO_SPAN, model->type->count, NULL);
    for (unsigned lane = 0; lane < vector->operand_count; lane++)
        vector->operands[lane] = lane_value(module, model, helper, lane);
    return vector;
}

/* ---- Helpers ---- */

static const char *helper_name(Context *context, const Expression *model)
{
    const char *result = type_spelling(context, model->type);
    const char *operand = type_spelling(context, model->operands[0]->type);
    switch (model->kind) {
    case EXPRESSION_BUILTIN: {
        const char *name = builtin_row(model->builtin)->name;
        return context_format(context, "%s_%s", name ? name : "multiply_high", operand);
    }
    case EXPRESSION_CONVERT:
        return context_format(context, "%s_from_%s", result, operand);
    case EXPRESSION_SPLAT:
        return context_format(context, "splat_%s", result);
    case EXPRESSION_SWIZZLE: {
        const char *letters = model->operands[0]->type->count <= 4 ? "xyzw" : "0123456789abcdef";
        Text name = {0};
        text_format(context, &name, "%s_", operand);
        for (unsigned lane = 0; lane < model->type->count; lane++)
            text_append_bytes(context, &name, &letters[model->lanes[lane]], 1);
        return text_string(&name);
    }
    default:
        return context_format(context, "operator%s", operation_spelling(model->operation));
    }
}

static Function *lanewise_helper(Vectors *vectors, const Expression *model)
{
    Module *module = vectors->module;
    const char *name = helper_name(module->context, model);
    Text key = {0};
    text_append(module->context, &key, name);
    for (size_t index = 0; index < model->operand_count; index++)
        text_append(module->context, &key,
                    without_implicit_splat(model->operands[index])->type->kind == TYPE_VECTOR ? "v" : "s");
    Function *helper = helper_find(&vectors->helpers, model->type, text_string(&key), name, model->type);
    if (helper->body.count)
        return helper;
    for (size_t index = 0; index < model->operand_count; index++)
        add_parameter(module, helper, (char[]){(char)('a' + index), '\0'},
                      without_implicit_splat(model->operands[index])->type);
    add_return(module, &helper->body, all_lanes(module, model, helper));
    helper_finish(&vectors->helpers, helper);
    return helper;
}

static void outline(Vectors *vectors, Expression *expression)
{
    *expression = *ir_call(vectors->module, lanewise_helper(vectors, expression), expression->span,
                           expression->operands);
}

/* ---- Operations ---- */

static void lower_operator(Vectors *vectors, Expression *expression)
{
    Expression **operands = expression->operands;
    if (expression->kind == EXPRESSION_BINARY) {
        if (operands[1]->kind == EXPRESSION_SPLAT)
            operands[1]->kind = EXPRESSION_IMPLICIT_SPLAT;
        else if (operands[0]->kind == EXPRESSION_SPLAT && !expression_is_shift(expression))
            operands[0]->kind = EXPRESSION_IMPLICIT_SPLAT;
    }
    if (is_struct_vector(vectors->target, expression->type))
        lanewise_helper(vectors, expression)->is_operator = true;
}

static void lower_operation(Expression *expression, void *data)
{
    Vectors *vectors = data;
    const Capabilities *target = vectors->target;
    if (expression_is_builtin(expression, BUILTIN_ASSUME_UNIFORM)) {
        *expression = *expression->operands[0];
    } else if (expression_is_builtin(expression, BUILTIN_DOT)) {
        /* The targets' own dot products promise no order of addition. */
        if (expression->operands[0]->type->kind == TYPE_VECTOR)
            outline(vectors, expression);
    } else if (expression->type->kind != TYPE_VECTOR) {
        return;
    } else if (expression->kind == EXPRESSION_UNARY || expression->kind == EXPRESSION_BINARY) {
        lower_operator(vectors, expression);
    } else if (expression->kind == EXPRESSION_BUILTIN || expression->kind == EXPRESSION_CONVERT) {
        if (is_struct_vector(vectors->target, expression->type) || !target->can_spell(target, expression))
            outline(vectors, expression);
    }
}

/* ---- Lanes ---- */

static bool is_cheap(const Expression *value)
{
    return value->kind == EXPRESSION_CONSTANT ||
           (expression_variable(value) && !(expression_variable(value)->qualifiers & QUALIFIER_VOLATILE));
}

/* A splat or swizzle of a struct vector becomes a list of lanes if its operand is cheap to repeat, and a call
 * otherwise. */
static void lower_rearrangement(Vectors *vectors, Expression *expression)
{
    Module *module = vectors->module;
    const Expression *source = expression->operands[0];
    if (!is_struct_vector(vectors->target, expression->type) &&
        !is_struct_vector(vectors->target, source->type))
        return;
    if (!is_cheap(source)) {
        outline(vectors, expression);
        return;
    }
    Expression *vector = ir_expression(module, EXPRESSION_COMPOSE, expression->type, expression->span,
                                       expression->type->count, NULL);
    for (unsigned lane = 0; lane < vector->operand_count; lane++)
        vector->operands[lane] =
            ir_lane(module, ir_copy_expression(module, source, NULL),
                    expression->kind == EXPRESSION_SWIZZLE ? expression->lanes[lane] : 0);
    *expression = *vector;
}

static bool is_lane(const Expression *place)
{
    return place->kind == EXPRESSION_ELEMENT && place->operands[0]->type->kind == TYPE_VECTOR;
}

static void reach_by_pointer(Module *module, Expression *lane)
{
    Expression *first = address_as(module, lane->operands[0], lane->type);
    replace_expression(lane, ir_dereference(module, ir_offset(module, first, lane->operands[1])));
}

static void lower_lanes(Expression *expression, void *data)
{
    Vectors *vectors = data;
    if (is_lane(expression)) {
        const Expression *index = expression->operands[1];
        if (index->kind != EXPRESSION_CONSTANT ||
            index->constant.bits >= expression->operands[0]->type->count)
            reach_by_pointer(vectors->module, expression);
    } else if (expression->kind == EXPRESSION_ADDRESS && is_lane(expression->operands[0])) {
        if (!is_struct_vector(vectors->target, expression->operands[0]->operands[0]->type))
            reach_by_pointer(vectors->module, expression->operands[0]);
    } else if (expression->type->kind == TYPE_VECTOR &&
               (expression->kind == EXPRESSION_SPLAT || expression->kind == EXPRESSION_SWIZZLE)) {
        lower_rearrangement(vectors, expression);
    }
}

/* A store to one lane of a native vector may rewrite them all, and undo what another thread stored beside it.
 */
static void lower_lane_store(Statement *statement, void *data)
{
    Vectors *vectors = data;
    Expression *target = statement->target;
    if (target && is_lane(target) && place_space(target) != SPACE_PRIVATE &&
        !is_struct_vector(vectors->target, target->operands[0]->type))
        reach_by_pointer(vectors->module, target);
}

void lower_vectors(Module *module)
{
    Vectors vectors = {module, module->capabilities, {.module = module}};
    visit_module(module, &(Visitor){.expression = lower_operation, .data = &vectors});
    Visitor lanes = {lower_lane_store, lower_lanes, &vectors};
    visit_module(module, &lanes);
    for (size_t index = 0; index < module->variables.count; index++)
        if (module->variables.items[index]->initializer)
            visit_expression(module->variables.items[index]->initializer, &lanes);
    helpers_publish(&vectors.helpers);
}
