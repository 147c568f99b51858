/* Scalar arithmetic in the targets' own terms.
 *
 * Where a target's operator or function means something other than the IR's, or exists only for wider types,
 * the difference is written out. So are the few constant forms that vendors' compilers warn of.
 */
#include "ir/build.h"
#include "ir/fold.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"
#include "passes/lower/usage.h"

typedef struct {
    Module *module;
    const Capabilities *target;
    Helpers *helpers;
    UsageTable usage; /* in the current function */
} Arithmetic;

static bool read_fixed_local(const Expression *leaf, Scalar *value, void *data)
{
    (void)data;
    const Variable *variable = expression_variable(leaf);
    if (!variable || !variable->known_value)
        return false;
    *value = variable->known_value->constant;
    return true;
}

bool is_known_constant(const Expression *value, Scalar *result)
{
    return type_is_integer(value->type) &&
           fold_expression(value, &(FoldLeaves){read_fixed_local, NULL}, result) == FOLD_OK;
}

/* Gives a `known_value` to a local that only ever holds one integer. */
static void note_fixed_local(Statement *statement, void *data)
{
    Arithmetic *arithmetic = data;
    Variable *variable = statement->variable;
    Scalar value;
    if (variable && statement->value && is_known_constant(statement->value, &value) &&
        !usage_may_change(usage_of(&arithmetic->usage, variable)))
        variable->known_value = ir_constant(arithmetic->module, variable->type, value, variable->span);
}

static bool is_constant_below(const Expression *value, uint64_t limit)
{
    Scalar constant;
    return is_known_constant(value, &constant) && constant.bits < limit;
}

bool is_known_below(const Expression *value, uint64_t limit)
{
    if (value->kind == EXPRESSION_COORDINATE)
        return value->coordinate == COORDINATE_LANE && WARP_SIZE <= limit;
    if (value->kind == EXPRESSION_CONVERT)
        return type_is_integer(value->operands[0]->type) && limit <= INT8_MAX &&
               is_known_below(value->operands[0], limit);
    if (value->kind == EXPRESSION_BINARY && value->operation == OPERATION_BIT_AND)
        return is_constant_below(value->operands[0], limit) || is_constant_below(value->operands[1], limit);
    if (value->kind == EXPRESSION_BINARY && value->operation == OPERATION_REMAINDER)
        return !type_is_signed(value->type) && is_constant_below(value->operands[1], limit + 1) &&
               !is_constant_below(value->operands[1], 1);
    return is_constant_below(value, limit);
}

/* ---- Operators ---- */

static void wrap_shift_count(const Arithmetic *arithmetic, Expression *shift)
{
    Module *module = arithmetic->module;
    Expression *count = without_implicit_splat(shift->operands[1]);
    uint64_t width = type_lane(shift->type)->size * 8;
    if (count->kind == EXPRESSION_CONSTANT) {
        if (count->constant.bits >= width)
            *count =
                *ir_integer(module, count->type, (int64_t)(count->constant.bits & (width - 1)), count->span);
    } else if (!arithmetic->target->has_wrapping_shifts && shift->type->kind != TYPE_VECTOR &&
               !is_known_below(count, width)) {
        /* The mask keeps only bits that a change of sign or width leaves alone. */
        if (count->kind == EXPRESSION_CONVERT && count->operands[0]->type->kind >= TYPE_INT &&
            type_is_integer(count->operands[0]->type))
            count = count->operands[0];
        count = ir_binary(module, OPERATION_BIT_AND, count,
                          ir_integer(module, count->type, (int64_t)width - 1, count->span));
        shift->operands[1] = count->type == shift->type ? count
                                                        : ir_expression(module, EXPRESSION_IMPLICIT_CONVERT,
                                                                        shift->type, count->span, 1, &count);
    }
}

static bool is_integer_zero(const Expression *value)
{
    return is_constant_below(value, 1);
}

static void note_action(Expression *expression, void *data)
{
    *(bool *)data |= expression_is_action(expression) || expression->kind == EXPRESSION_POST_STEP;
}

/* Folds a test of whether an unsigned value is below zero, which vendors' compilers warn of. */
static void decide_sign_test(Module *module, Expression *comparison, Expression *value, Expression *zero,
                             bool result)
{
    const Type *type = value->type;
    if (value->kind == EXPRESSION_CONVERT && type_is_signed(type) &&
        value->operands[0]->type->size < type->size)
        type = value->operands[0]->type;
    if (!type_is_integer(type) || type_is_signed(type) || !is_integer_zero(zero))
        return;
    bool has_action = false;
    visit_expression(value, &(Visitor){.expression = note_action, .data = &has_action});
    if (!has_action)
        *comparison = *ir_bool(module, result, comparison->span);
}

static bool is_bool_constant(const Expression *value, bool truth)
{
    return value->kind == EXPRESSION_CONSTANT && (value->constant.bits != 0) == truth;
}

static void lower_binary(const Arithmetic *arithmetic, Expression *binary)
{
    Module *module = arithmetic->module;
    Expression *left = binary->operands[0], *right = without_implicit_splat(binary->operands[1]);
    switch (binary->operation) {
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        wrap_shift_count(arithmetic, binary);
        break;
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        /* Dividing by zero may give any value in the IR, whereas C would take it to be unreachable. */
        if (is_integer_zero(right))
            *right = *ir_integer(module, right->type, 1, right->span);
        break;
    case OPERATION_LESS:
    case OPERATION_GREATER_EQUAL:
        decide_sign_test(module, binary, left, right, binary->operation == OPERATION_GREATER_EQUAL);
        break;
    case OPERATION_GREATER:
    case OPERATION_LESS_EQUAL:
        decide_sign_test(module, binary, right, left, binary->operation == OPERATION_LESS_EQUAL);
        break;
    case OPERATION_AND:
    case OPERATION_OR:
        if (is_bool_constant(left, binary->operation == OPERATION_AND))
            *binary = *right;
        else if (is_bool_constant(right, binary->operation == OPERATION_AND))
            *binary = *left;
        break;
    default:
        break;
    }
}

/* ---- Builtins ---- */

static Expression *call_of_two(Module *module, Builtin builtin, Expression *first, Expression *second)
{
    return ir_builtin(module, builtin, first->type, first->span, 2, (Expression *[]){first, second});
}

/* Computes in 32 bits an integer builtin on a narrower type. */
static Expression *widened(Module *module, Expression *call)
{
    const Type *narrow = call->type, *wide = type_integer(sizeof(int32_t), type_is_signed(narrow));
    bool counts_bits = call->builtin == BUILTIN_POPCOUNT || call->builtin == BUILTIN_CLZ;
    if (counts_bits) {
        wide = type_scalar(TYPE_UINT);
        call->operands[0] = ir_convert(module, call->operands[0], type_integer(narrow->size, false));
    }
    for (size_t index = 0; index < call->operand_count; index++)
        call->operands[index] = ir_convert(module, call->operands[index], wide);
    int64_t bits = (int64_t)narrow->size * 8;
    if (call->builtin == BUILTIN_MULTIPLY_HIGH) {
        Expression *product = ir_binary(module, OPERATION_MULTIPLY, call->operands[0], call->operands[1]);
        return ir_binary(module, OPERATION_SHIFT_RIGHT, product, ir_integer(module, wide, bits, call->span));
    }
    Expression *result =
        ir_builtin(module, call->builtin, wide, call->span, call->operand_count, call->operands);
    if (call->builtin == BUILTIN_CLZ)
        return ir_binary(module, OPERATION_SUBTRACT, result, ir_integer(module, wide, 32 - bits, call->span));
    return result;
}

/* The mix() of OpenCL and of Metal is undefined for a fraction outside [0, 1]. */
static Function *mix_helper(Helpers *helpers, const Type *type)
{
    Module *module = helpers->module;
    Function *helper =
        helper_find(helpers, type, "mix", type->kind == TYPE_FLOAT ? "mix_float" : "mix_double", type);
    if (helper->body.count)
        return helper;
    Variable *from = add_parameter(module, helper, "from", type),
             *to = add_parameter(module, helper, "to", type);
    Expression *way = ir_binary(module, OPERATION_SUBTRACT, value_of(module, to), value_of(module, from));
    way = ir_binary(module, OPERATION_MULTIPLY, way,
                    value_of(module, add_parameter(module, helper, "fraction", type)));
    add_return(module, &helper->body, ir_binary(module, OPERATION_ADD, value_of(module, from), way));
    helper_finish(helpers, helper);
    return helper;
}

static void lower_builtin(const Arithmetic *arithmetic, Expression *call)
{
    Module *module = arithmetic->module;
    Expression **operands = call->operands;
    const Type *lane = type_lane(call->type);
    if (expression_has_effect(call, EFFECT_ATOMIC)) {
        /* CUDA's atomics take no volatile pointer, and no target needs one. */
        const Type *plain = type_pointer(&module->types, call->type, operands[0]->type->space, 0);
        while (operands[0]->kind == EXPRESSION_CONVERT &&
               operands[0]->operands[0]->type->kind == TYPE_POINTER)
            operands[0] = operands[0]->operands[0];
        if (operands[0]->kind == EXPRESSION_OFFSET)
            operands[0] = ir_address(module, ir_dereference(module, operands[0]));
        operands[0] = ir_convert(module, operands[0], plain);
    } else if (call->builtin == BUILTIN_ABS && type_is_integer(lane) && !type_is_signed(lane)) {
        *call = *operands[0];
    } else if (call->builtin == BUILTIN_DOT) {
        replace_expression(call, ir_binary(module, OPERATION_MULTIPLY, operands[0], operands[1]));
    } else if (call->builtin == BUILTIN_MIX) {
        *call = *ir_call(module, mix_helper(arithmetic->helpers, call->type), call->span, operands);
    } else if (call->builtin == BUILTIN_CLAMP) {
        Expression *raised = call_of_two(module, BUILTIN_MAX, operands[0], operands[1]);
        lower_builtin(arithmetic, raised);
        replace_expression(call, call_of_two(module, BUILTIN_MIN, raised, operands[2]));
        lower_builtin(arithmetic, call);
    } else if (type_is_integer(call->type) && call->type->kind < TYPE_INT) {
        const Type *narrow = call->type;
        replace_expression(call, ir_convert(module, widened(module, call), narrow));
    }
}

/* ---- Conversions and indices ---- */

static Expression *conversion(Module *module, Expression *value, const Type *type)
{
    return value->type == type ? value
                               : ir_expression(module, EXPRESSION_CONVERT, type, value->span, 1, &value);
}

static void lower_conversion(Module *module, Expression *convert)
{
    Expression *value = convert->operands[0];
    const Type *single = type_scalar(TYPE_FLOAT);
    /* Going by way of float is exact: it holds every half, and every integer within the range of half. */
    if ((value->type->kind == TYPE_HALF && convert->type != single) ||
        (convert->type->kind == TYPE_HALF && !type_is_floating(value->type)))
        convert->operands[0] = conversion(module, value, single);
    else if (is_narrowed_index(value) && type_is_integer(convert->type))
        replace_expression(convert, conversion(module, value->operands[0], convert->type));
}

static void lower_coordinate(const Arithmetic *arithmetic, Expression *index)
{
    Module *module = arithmetic->module;
    if (index->coordinate == COORDINATE_GLOBAL && !arithmetic->target->has_global_index) {
        Expression *start = ir_binary(module, OPERATION_MULTIPLY,
                                      ir_coordinate(module, COORDINATE_BLOCK, index->axis, index->span),
                                      ir_coordinate(module, COORDINATE_BLOCK_SIZE, index->axis, index->span));
        *index = *ir_binary(module, OPERATION_ADD, start,
                            ir_coordinate(module, COORDINATE_THREAD, index->axis, index->span));
    } else if (index->coordinate != COORDINATE_LANE && arithmetic->target->has_wide_indices) {
        Expression *wide = ir_coordinate(module, index->coordinate, index->axis, index->span);
        wide->kind = EXPRESSION_WIDE_COORDINATE;
        wide->type = type_scalar(TYPE_ULONG);
        *index = *conversion(module, wide, index->type);
    }
}

static void lower_expression(Expression *expression, void *data)
{
    const Arithmetic *arithmetic = data;
    switch (expression->kind) {
    case EXPRESSION_BINARY:
        lower_binary(arithmetic, expression);
        break;
    case EXPRESSION_BUILTIN:
        lower_builtin(arithmetic, expression);
        break;
    case EXPRESSION_CONVERT:
        lower_conversion(arithmetic->module, expression);
        break;
    case EXPRESSION_BITCAST:
        if (type_is_integer(expression->type) && type_is_integer(expression->operands[0]->type))
            expression->kind = EXPRESSION_CONVERT;
        break;
    case EXPRESSION_COORDINATE:
        lower_coordinate(arithmetic, expression);
        break;
    default:
        break;
    }
}

void lower_arithmetic(Module *module)
{
    Helpers helpers = {.module = module};
    for (size_t index = 0; index < module->functions.count; index++) {
        const Function *function = module->functions.items[index];
        Arithmetic arithmetic = {module, module->capabilities, &helpers,
                                 find_usage(module->context, function)};
        visit_block(&function->body, &(Visitor){note_fixed_local, lower_expression, &arithmetic});
    }
    helpers_publish(&helpers);
}
