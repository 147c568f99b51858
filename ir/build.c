/* Constructors for IR nodes. Only ir_convert() and ir_lane() simplify, since they would otherwise leave
 * needless casts in every emitted line. */
#include "ir/build.h"

#include "ir/fold.h"
#include "ir/query.h"
#include "support/range.h"

#include <math.h>

Module *ir_module(Context *context, const Settings *settings, const char *path)
{
    Module *module = NEW(context, Module);
    *module = (Module){.context = context, .settings = settings, .path = path, .types = {.context = context}};
    return module;
}

Function *ir_function(Module *module, const char *name, const Type *result, Span span)
{
    Function *function = NEW(module->context, Function);
    function->name = function->entry = name_intern(module->context, name);
    function->result = result;
    function->span = span;
    return function;
}

Variable *ir_variable(Module *module, const char *name, const Type *type, Storage storage, Span span)
{
    Variable *variable = NEW(module->context, Variable);
    *variable = (Variable){.name = name_intern(module->context, name),
                           .span = span,
                           .type = type,
                           .storage = storage,
                           .align = type->align,
                           .serial = module->variable_count++,
                           .metal_binding = NO_BINDING};
    return variable;
}

Variable *ir_temporary(Module *module, const char *hint, const Type *type, Span span)
{
    Variable *variable = ir_variable(module, hint, type, STORAGE_LOCAL, span);
    variable->is_temporary = true;
    return variable;
}

Expression *ir_expression(Module *module, ExpressionKind kind, const Type *type, Span span,
                          size_t operand_count, Expression *const *operands)
{
    Expression *expression =
        context_allocate(module->context, 1, sizeof(Expression) + operand_count * sizeof(Expression *));
    expression->kind = kind;
    expression->type = type;
    expression->span = span;
    expression->operand_count = (uint32_t)operand_count;
    expression->operands = (Expression **)(expression + 1);
    for (size_t i = 0; operands && i < operand_count; i++)
        expression->operands[i] = operands[i];
    return expression;
}

static Expression *of_one(Module *module, ExpressionKind kind, const Type *type, Expression *operand)
{
    return ir_expression(module, kind, type, operand->span, 1, &operand);
}

static Expression *of_two(Module *module, ExpressionKind kind, const Type *type, Expression *first,
                          Expression *second)
{
    return ir_expression(module, kind, type, first->span, 2, (Expression *[]){first, second});
}

Expression *ir_place(Module *module, Variable *variable, Span span)
{
    Expression *place = ir_expression(module, EXPRESSION_VARIABLE, variable->type, span, 0, NULL);
    place->variable = variable;
    return place;
}

Expression *ir_dereference(Module *module, Expression *pointer)
{
    return of_one(module, EXPRESSION_DEREFERENCE, pointer->type->element, pointer);
}

Expression *ir_element(Module *module, Expression *place, Expression *index)
{
    return of_two(module, EXPRESSION_ELEMENT, place->type->element, place, index);
}

Expression *ir_member(Module *module, Expression *place, uint32_t member)
{
    Expression *field = of_one(module, EXPRESSION_MEMBER, place->type->fields.items[member].type, place);
    field->member = member;
    return field;
}

Expression *ir_constant(Module *module, const Type *type, Scalar value, Span span)
{
    if (type->kind == TYPE_VECTOR)
        return of_one(module, EXPRESSION_SPLAT, type, ir_constant(module, type->element, value, span));
    Expression *constant = ir_expression(module, EXPRESSION_CONSTANT, type, span, 0, NULL);
    constant->constant = scalar_normalize(type, value);
    return constant;
}

static Expression *converted_constant(Module *module, TypeKind kind, Scalar value, const Type *type,
                                      Span span)
{
    fold_conversion(type_scalar(kind), type_lane(type), value, &value);
    return ir_constant(module, type, value, span);
}

Expression *ir_integer(Module *module, const Type *type, int64_t value, Span span)
{
    return converted_constant(module, TYPE_LONG, (Scalar){.integer = value}, type, span);
}

Expression *ir_real(Module *module, const Type *type, double value, Span span)
{
    return converted_constant(module, TYPE_DOUBLE, (Scalar){.real = value}, type, span);
}

Expression *ir_bool(Module *module, bool value, Span span)
{
    return ir_integer(module, type_scalar(TYPE_BOOL), value, span);
}

Expression *ir_zero(Module *module, const Type *type, Span span)
{
    if (type_is_aggregate(type))
        return ir_expression(module, EXPRESSION_COMPOSE, type, span, 0, NULL);
    return ir_constant(module, type, (Scalar){0}, span);
}

Expression *ir_string(Module *module, const char *bytes, size_t length, Span span)
{
    const Type *type = type_pointer(&module->types, type_scalar(TYPE_CHAR), SPACE_CONSTANT, QUALIFIER_CONST);
    Expression *string = ir_expression(module, EXPRESSION_STRING, type, span, 0, NULL);
    string->string = context_copy_text(module->context, bytes, length);
    string->string_length = length;
    return string;
}

Expression *ir_bytes(Module *module, const Expression *constant)
{
    unsigned char *bytes = NEW_ARRAY(module->context, unsigned char, constant->type->size);
    fold_initializer(constant, bytes);
    Expression *result = ir_expression(module, EXPRESSION_BYTES, constant->type, constant->span, 0, NULL);
    result->bytes = bytes;
    return result;
}

Expression *ir_coordinate(Module *module, Coordinate coordinate, unsigned axis, Span span)
{
    Expression *expression =
        ir_expression(module, EXPRESSION_COORDINATE, type_scalar(TYPE_UINT), span, 0, NULL);
    expression->coordinate = coordinate;
    expression->axis = axis;
    return expression;
}

Expression *ir_count(Module *module, Variable *array, Span span)
{
    Expression *count = ir_expression(module, EXPRESSION_COUNT, type_scalar(TYPE_UINT), span, 0, NULL);
    count->variable = array;
    return count;
}

Expression *ir_load(Module *module, Expression *place)
{
    return ir_load_for(module, LOAD_FOR_VALUE, place);
}

Expression *ir_load_for(Module *module, LoadPurpose purpose, Expression *place)
{
    Expression *load = of_one(module, EXPRESSION_LOAD, place->type, place);
    load->purpose = purpose;
    return load;
}

Expression *ir_read(Module *module, Variable *variable, Span span)
{
    return ir_load(module, ir_place(module, variable, span));
}

Expression *ir_address(Module *module, Expression *place)
{
    const Type *type = type_pointer(&module->types, place->type, place_space(place), place_qualifiers(place));
    return of_one(module, EXPRESSION_ADDRESS, type, place);
}

Expression *ir_decay(Module *module, Expression *array)
{
    return ir_address(module, ir_element(module, array, ir_zero(module, type_scalar(TYPE_INT), array->span)));
}

Expression *ir_offset(Module *module, Expression *pointer, Expression *index)
{
    return of_two(module, EXPRESSION_OFFSET, pointer->type, pointer, index);
}

Expression *ir_unary(Module *module, Operation operation, Expression *operand)
{
    Expression *expression = of_one(module, EXPRESSION_UNARY, operand->type, operand);
    expression->operation = operation;
    return expression;
}

Expression *ir_binary(Module *module, Operation operation, Expression *left, Expression *right)
{
    const Type *type = operation_is_comparison(operation) ? type_scalar(TYPE_BOOL) : left->type;
    Expression *expression = of_two(module, EXPRESSION_BINARY, type, left, right);
    expression->operation = operation;
    return expression;
}

Expression *ir_select(Module *module, Expression *condition, Expression *chosen, Expression *otherwise)
{
    return ir_expression(module, EXPRESSION_SELECT, chosen->type, condition->span, 3,
                         (Expression *[]){condition, chosen, otherwise});
}

/* Whether converting straight from `first` to `last` gives the same as going through `middle`. */
static bool can_skip_conversion(const Type *first, const Type *middle, const Type *last)
{
    const bool is_whole = type_is_integer(first) || first->kind == TYPE_BOOL;
    if (is_whole && type_is_integer(middle) && middle->size > first->size)
        return last->kind == TYPE_BOOL || (type_is_integer(last) && last->size <= middle->size);
    return type_is_floating(first) && type_is_floating(middle) && middle->size > first->size && last == first;
}

Expression *ir_convert(Module *module, Expression *value, const Type *type)
{
    if (value->type == type)
        return value;
    if (type->kind == TYPE_VECTOR && value->type->kind != TYPE_VECTOR)
        return of_one(module, EXPRESSION_SPLAT, type, ir_convert(module, value, type->element));
    if (value->kind == EXPRESSION_CONVERT &&
        can_skip_conversion(value->operands[0]->type, value->type, type)) {
        Expression *direct = ir_convert(module, value->operands[0], type);
        direct->span = value->span;
        return direct;
    }
    if (value->kind == EXPRESSION_CONSTANT && (type->kind != TYPE_POINTER || value->constant.bits == 0)) {
        Scalar result;
        if (fold_conversion(value->type, type, value->constant, &result) == FOLD_OK) {
            Expression *constant = ir_constant(module, type, result, value->span);
            constant->is_hexadecimal = value->is_hexadecimal && type_is_integer(type);
            if (type_is_integer(type) && result.bits == value->constant.bits)
                constant->enumerator = value->enumerator;
            return constant;
        }
    }
    return of_one(module, EXPRESSION_CONVERT, type, value);
}

Expression *ir_bitcast(Module *module, Expression *value, const Type *type)
{
    return value->type == type ? value : of_one(module, EXPRESSION_BITCAST, type, value);
}

Expression *ir_lane(Module *module, Expression *value, unsigned lane)
{
    if (value->type->kind != TYPE_VECTOR)
        return value;
    switch (value->kind) {
    case EXPRESSION_LOAD:
        return ir_load(module, ir_element(module, value->operands[0],
                                          ir_integer(module, type_scalar(TYPE_INT), lane, value->span)));
    case EXPRESSION_SPLAT:
        return value->operands[0];
    case EXPRESSION_SWIZZLE:
        return ir_lane(module, value->operands[0], value->lanes[lane]);
    case EXPRESSION_COMPOSE:
        return lane < value->operand_count ? value->operands[lane]
                                           : ir_zero(module, value->type->element, value->span);
    default: {
        Expression *swizzle = of_one(module, EXPRESSION_SWIZZLE, value->type->element, value);
        swizzle->lanes[0] = (uint8_t)lane;
        return swizzle;
    }
    }
}

Expression *ir_builtin(Module *module, Builtin builtin, const Type *type, Span span, size_t operand_count,
                       Expression *const *operands)
{
    Expression *expression = ir_expression(module, EXPRESSION_BUILTIN, type, span, operand_count, operands);
    expression->builtin = builtin;
    expression->memory = (MemorySemantics){
        .fenced = FENCES_BOTH, .order = builtin_row(builtin)->effect == EFFECT_FENCE ? ORDER_BOTH : 0};
    return expression;
}

Expression *ir_for_lanes(Module *module, Expression *call, LaneRule rule, Expression *mask)
{
    call->lane_rule = rule;
    if (!warp_has_mask(call))
        return call;
    Expression **operands = NEW_ARRAY(module->context, Expression *, call->operand_count + 1);
    for (uint32_t index = 0; index < call->operand_count; index++)
        operands[index] = call->operands[index];
    operands[call->operand_count++] = mask ? mask : ir_full_mask(module, call->span);
    call->operands = operands;
    return call;
}

Expression *ir_reduction_identity(Module *module, Builtin builtin, const Type *type, Span span)
{
    if (builtin != BUILTIN_WARP_MIN && builtin != BUILTIN_WARP_MAX)
        return ir_zero(module, type, span);
    if (type_is_floating(type))
        return ir_real(module, type, builtin == BUILTIN_WARP_MIN ? INFINITY : -INFINITY, span);
    const Range range = range_of_integer(8 * type->size, type_is_signed(type));
    return ir_integer(module, type, (int64_t)(builtin == BUILTIN_WARP_MIN ? range.high : range.low), span);
}

Expression *ir_full_mask(Module *module, Span span)
{
    Expression *mask = ir_integer(module, type_scalar(TYPE_UINT), UINT32_MAX, span);
    mask->is_hexadecimal = true;
    return mask;
}

Expression *ir_call(Module *module, Function *callee, Span span, Expression *const *arguments)
{
    Expression *call =
        ir_expression(module, EXPRESSION_CALL, callee->result, span, callee->parameters.count, arguments);
    call->callee = callee;
    return call;
}

/* The declared block size along an axis, or 0 if it is known only at launch. */
static uint32_t declared_size(const Function *kernel, unsigned axis)
{
    return kernel ? kernel->block[axis] : 0;
}

static Expression *block_size(Module *module, const Function *kernel, unsigned axis, Span span)
{
    if (declared_size(kernel, axis))
        return ir_integer(module, type_scalar(TYPE_UINT), declared_size(kernel, axis), span);
    return ir_coordinate(module, COORDINATE_BLOCK_SIZE, axis, span);
}

Expression *ir_thread_number(Module *module, const Function *kernel, Span span)
{
    Expression *number = NULL;
    for (unsigned axis = 3; axis-- > 0;) {
        if (declared_size(kernel, axis) == 1 && (axis > 0 || number))
            continue;
        Expression *index = ir_coordinate(module, COORDINATE_THREAD, axis, span);
        if (number)
            index = ir_binary(
                module, OPERATION_ADD,
                ir_binary(module, OPERATION_MULTIPLY, number, block_size(module, kernel, axis, span)), index);
        number = index;
    }
    return number;
}

Expression *ir_thread_total(Module *module, const Function *kernel, Span span)
{
    if (declared_size(kernel, 0))
        return ir_integer(module, type_scalar(TYPE_UINT), kernel_thread_count(kernel), span);
    Expression *total = block_size(module, kernel, 0, span);
    for (unsigned axis = 1; axis < 3; axis++)
        total = ir_binary(module, OPERATION_MULTIPLY, total, block_size(module, kernel, axis, span));
    return total;
}

Statement *ir_statement(Module *module, StatementKind kind, Span span)
{
    Statement *statement = NEW(module->context, Statement);
    statement->kind = kind;
    statement->span = span;
    return statement;
}

static Statement *with_value(Module *module, StatementKind kind, Span span, Expression *value)
{
    Statement *statement = ir_statement(module, kind, span);
    statement->value = value;
    return statement;
}

Statement *ir_declare(Module *module, Variable *variable, Expression *value)
{
    Statement *statement = with_value(module, STATEMENT_DECLARE, variable->span, value);
    statement->variable = variable;
    return statement;
}

Statement *ir_store(Module *module, Expression *target, Expression *value)
{
    Statement *statement = with_value(module, STATEMENT_STORE, target->span, value);
    statement->target = target;
    return statement;
}

Statement *ir_assign(Module *module, Variable *variable, Expression *value)
{
    return ir_store(module, ir_place(module, variable, value->span), value);
}

Statement *ir_evaluate(Module *module, Expression *action)
{
    return with_value(module, STATEMENT_EVALUATE, action->span, action);
}

Statement *ir_barrier(Module *module, Span span)
{
    return ir_evaluate(module, ir_builtin(module, BUILTIN_BARRIER, type_scalar(TYPE_VOID), span, 0, NULL));
}

Statement *ir_if(Module *module, Expression *condition)
{
    return with_value(module, STATEMENT_IF, condition->span, condition);
}

Statement *ir_append(Module *module, Block *block, Statement *statement)
{
    LIST_PUSH(module->context, block, statement);
    return statement;
}

void ir_append_block(Module *module, Block *block, const Block *more)
{
    for (size_t i = 0; i < more->count; i++)
        ir_append(module, block, more->items[i]);
}

Expression *ir_spill(Module *module, Block *block, const char *hint, Expression *value)
{
    Variable *temporary = ir_temporary(module, hint, value->type, value->span);
    ir_append(module, block, ir_declare(module, temporary, value));
    return ir_read(module, temporary, value->span);
}
