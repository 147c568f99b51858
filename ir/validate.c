/* The rules of ir.h as checks: one walk, with the variables in scope and the jumps that are allowed. */
#include "ir/validate.h"

#include "ir/print.h"
#include "ir/query.h"
#include "ir/validator.h"
#include "support/diagnostics.h"

_Noreturn void validator_refuse(const IrValidator *validator, const char *rule)
{
    diagnose_fatal(
        validator->context, DIAGNOSTIC_INTERNAL, validator->span, "invalid IR after %s: expected %s%s%s",
        validator->stage, rule, validator->expression ? " in " : "",
        validator->expression ? ir_expression_text(validator->context, validator->expression) : "");
}

#define REQUIRE(condition) ((condition) ? (void)0 : validator_refuse(validator, #condition))

/* Qualifiers never matter here, and spaces only once they are known. */
static bool same_type(const IrValidator *validator, const Type *left, const Type *right)
{
    if (left == right)
        return true;
    if (left->kind != right->kind || (left->kind != TYPE_POINTER && left->kind != TYPE_ARRAY) ||
        left->count != right->count)
        return false;
    return (!validator_has_form(validator, FORM_SPACES) || left->space == right->space) &&
           same_type(validator, left->element, right->element);
}

#define REQUIRE_SAME(left, right) \
    validator_require(validator, same_type(validator, left, right), #left " to be " #right)

static bool is_index(const Type *type)
{
    return type->kind >= TYPE_INT && type->kind <= TYPE_ULONG;
}

static bool is_arithmetic(const Type *type)
{
    return type_lane(type)->kind != TYPE_HALF &&
           (type->kind == TYPE_VECTOR || (type_is_scalar(type) && type->kind >= TYPE_INT));
}

static bool is_convertible(const IrValidator *validator, const Type *from, const Type *to)
{
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER)
        return !validator_has_form(validator, FORM_SPACES) || from->space == to->space;
    if (from->kind == TYPE_POINTER)
        return to->kind == TYPE_BOOL || to->kind == TYPE_ULONG;
    if (to->kind == TYPE_POINTER)
        return from->kind == TYPE_ULONG;
    return type_is_scalar(type_lane(from)) && type_is_scalar(type_lane(to)) &&
           type_lane_count(from) == type_lane_count(to);
}

static void validate_operation(const IrValidator *validator, const Expression *expression)
{
    const Operation operation = expression->operation;
    const Type *type = expression->operands[0]->type;
    REQUIRE((expression->kind == EXPRESSION_UNARY) == (operation <= OPERATION_NOT));
    REQUIRE_SAME(type, expression->operands[expression->operand_count - 1]->type);
    if (operation_is_comparison(operation)) {
        REQUIRE(expression->type->kind == TYPE_BOOL);
        REQUIRE((type_is_scalar(type) && type->kind != TYPE_HALF) || type->kind == TYPE_POINTER);
        return;
    }
    REQUIRE(expression->type == type);
    if (operation == OPERATION_NOT || operation >= OPERATION_AND) {
        REQUIRE(type->kind == TYPE_BOOL);
        return;
    }
    REQUIRE(is_arithmetic(type));
    if (operation == OPERATION_COMPLEMENT || operation >= OPERATION_REMAINDER)
        REQUIRE(type_is_integer(type_lane(type)));
}

static bool fits_letter(const IrValidator *validator, char letter, const Type *type, const Type *generic)
{
    const Type *lane = type_lane(type);
    const bool is_real = lane->kind == TYPE_FLOAT || lane->kind == TYPE_DOUBLE,
               is_generic = same_type(validator, type, generic);
    switch (letter) {
    case 'F':
        return is_generic && is_real;
    case 'I':
        return is_generic && type_is_integer(lane);
    case 'N':
        return is_generic && (is_real || type_is_integer(lane));
    case 'S':
        return is_generic && type == lane && is_arithmetic(type);
    case 'W':
        return is_generic &&
               (is_index(type) || (type->kind == TYPE_USHORT && validator->module->settings->is_unit));
    case 'P':
        return type->kind == TYPE_POINTER && type->element == generic;
    case 'e':
        return type == type_lane(generic);
    case 'n':
        return lane->kind == TYPE_INT && type_lane_count(type) == type_lane_count(generic);
    case 'v':
        return type->kind == TYPE_VOID;
    case 'b':
        return type->kind == TYPE_BOOL;
    case 'i':
        return type->kind == TYPE_INT;
    case 'u':
        return type->kind == TYPE_UINT;
    case 'l':
        return type->kind == TYPE_LONG;
    case 'T':
        return is_generic;
    default: /* a string, or an operand of printf */
        return type->kind == TYPE_POINTER || (letter == '.' && type == lane && is_arithmetic(type));
    }
}

static void validate_builtin(const IrValidator *validator, const Expression *expression)
{
    const char *signature = builtin_row(expression->builtin)->signature, *letter = signature + 2;
    const Type *generic =
        *letter == 'P' || !expression->operand_count ? expression->type : expression->operands[0]->type;
    validator_require(validator, fits_letter(validator, signature[0], expression->type, generic), signature);
    if (expression->lane_rule != LANES_WHOLE_WARP) {
        REQUIRE(expression_has_effect(expression, EFFECT_WARP));
        REQUIRE(!builtin_is_reduction(expression->builtin) ||
                (type_is_integer(generic) && generic->size == sizeof(uint32_t)));
    }
    REQUIRE(!warp_has_mask(expression) ||
            (expression->operand_count > 0 && warp_mask(expression)->type->kind == TYPE_UINT));
    for (size_t i = 0; i < expression->operand_count - warp_has_mask(expression); i++) {
        validator_require(validator,
                          *letter != ')' &&
                              fits_letter(validator, *letter, expression->operands[i]->type, generic),
                          signature);
        letter += *letter != '.';
    }
    validator_require(validator, *letter == ')' || *letter == '.', signature);
}

static void validate_composition(const IrValidator *validator, const Expression *expression)
{
    const Type *type = expression->type;
    const bool has_fields = type->kind == TYPE_STRUCT;
    REQUIRE(type->kind == TYPE_VECTOR || type_is_aggregate(type));
    REQUIRE(expression->operand_count <= (type->is_union ? 1
                                          : has_fields   ? type->fields.count
                                                         : type->count));
    for (size_t i = 0; i < expression->operand_count; i++) {
        const Type *part = type_part(type, composed_member(expression, i));
        REQUIRE_SAME(expression->operands[i]->type, part);
    }
}

static void validate_call(const IrValidator *validator, const Expression *call)
{
    const Function *callee = call->callee;
    validator_require(validator, map_get(&validator->functions, callee),
                      "the callee to be listed before its caller");
    REQUIRE(!callee->is_kernel && call->operand_count == callee->parameters.count);
    REQUIRE_SAME(call->type, callee->result);
    for (size_t i = 0; i < call->operand_count; i++)
        REQUIRE_SAME(call->operands[i]->type, callee->parameters.items[i]->type);
}

static void validate_typing(const IrValidator *validator, const Expression *expression)
{
    const Type *type = expression->type;
    const Type *first = expression->operand_count > 0 ? expression->operands[0]->type : type;
    const Type *second = expression->operand_count > 1 ? expression->operands[1]->type : type;
    switch (expression->kind) {
    case EXPRESSION_VARIABLE:
        validator_require(validator, map_get(&validator->in_scope, expression->variable),
                          "the variable to be in scope");
        REQUIRE_SAME(type, expression->variable->type);
        break;
    case EXPRESSION_DEREFERENCE:
        REQUIRE(first->kind == TYPE_POINTER && same_type(validator, type, first->element));
        REQUIRE(!expression->packing || expression->packing < type->align);
        break;
    case EXPRESSION_ELEMENT:
        REQUIRE((first->kind == TYPE_ARRAY || first->kind == TYPE_VECTOR) && is_index(second));
        REQUIRE_SAME(type, first->element);
        break;
    case EXPRESSION_MEMBER:
        REQUIRE(first->kind == TYPE_STRUCT && expression->member < first->fields.count);
        REQUIRE_SAME(type, first->fields.items[expression->member].type);
        break;
    case EXPRESSION_FIELD_BYTES: {
        REQUIRE(first->kind == TYPE_STRUCT && expression->member < first->fields.count);
        const Field *field = &first->fields.items[expression->member];
        REQUIRE(field_is_packed(field));
        REQUIRE(type->kind == TYPE_ARRAY && type->element->kind == TYPE_UCHAR &&
                type->size == field->type->size);
        break;
    }
    case EXPRESSION_CONSTANT:
        REQUIRE(type_is_scalar(type) || (type->kind == TYPE_POINTER && expression->constant.bits == 0));
        break;
    case EXPRESSION_STRING:
        break;
    case EXPRESSION_COORDINATE:
        REQUIRE(type->kind == TYPE_UINT && expression->axis < 3);
        break;
    case EXPRESSION_WIDE_COORDINATE:
        REQUIRE(type->kind == TYPE_ULONG && expression->axis < 3 &&
                expression->coordinate != COORDINATE_LANE);
        break;
    case EXPRESSION_BYTES:
        REQUIRE(expression->bytes);
        break;
    case EXPRESSION_POST_STEP:
        REQUIRE(expression->operation == OPERATION_ADD || expression->operation == OPERATION_SUBTRACT);
        REQUIRE(expression->operands[0]->kind == EXPRESSION_VARIABLE &&
                variable_is_private(expression->operands[0]->variable));
        REQUIRE(same_type(validator, type, first) && (is_index(type) || type->kind == TYPE_POINTER));
        break;
    case EXPRESSION_IMPLICIT_CONVERT:
        REQUIRE(is_index(type) && is_index(first));
        break;
    case EXPRESSION_COUNT:
        REQUIRE(type->kind == TYPE_UINT && variable_is_dynamic(expression->variable));
        break;
    case EXPRESSION_LOAD:
        REQUIRE_SAME(type, first);
        break;
    case EXPRESSION_ADDRESS:
        REQUIRE(type->kind == TYPE_POINTER && same_type(validator, type->element, first));
        REQUIRE(!validator_has_form(validator, FORM_SPACES) ||
                type->space == place_space(expression->operands[0]));
        break;
    case EXPRESSION_OFFSET:
        REQUIRE(type->kind == TYPE_POINTER && same_type(validator, type, first) && is_index(second));
        break;
    case EXPRESSION_DISTANCE:
        REQUIRE(type->kind == TYPE_LONG && first->kind == TYPE_POINTER &&
                same_type(validator, first, second));
        break;
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
        validate_operation(validator, expression);
        break;
    case EXPRESSION_SELECT:
        REQUIRE(first->kind == TYPE_BOOL && same_type(validator, type, second));
        REQUIRE_SAME(type, expression->operands[2]->type);
        break;
    case EXPRESSION_CONVERT:
        REQUIRE(is_convertible(validator, first, type));
        break;
    case EXPRESSION_BITCAST:
        REQUIRE(type->size == first->size && type_is_scalar(type_lane(type)) &&
                type_is_scalar(type_lane(first)));
        break;
    case EXPRESSION_SPLAT:
    case EXPRESSION_IMPLICIT_SPLAT:
        REQUIRE(type->kind == TYPE_VECTOR && type->element == first);
        break;
    case EXPRESSION_SWIZZLE:
        REQUIRE(first->kind == TYPE_VECTOR && type_lane(type) == first->element);
        for (unsigned i = 0; i < type_lane_count(type); i++)
            REQUIRE(expression->lanes[i] < first->count);
        break;
    case EXPRESSION_COMPOSE:
        validate_composition(validator, expression);
        break;
    case EXPRESSION_BUILTIN:
        validate_builtin(validator, expression);
        break;
    case EXPRESSION_CALL:
        validate_call(validator, expression);
        break;
    }
}

/* What may stand at a position in the tree. */
typedef enum { AS_PLACE, AS_VALUE, AS_VALUE_OR_ACTION } OperandRole;

static bool has_right_operand_count(const Expression *expression)
{
    static const uint8_t counts[EXPRESSION_BYTES + 1] = {
        [EXPRESSION_DEREFERENCE] = 1, [EXPRESSION_ELEMENT] = 2,        [EXPRESSION_MEMBER] = 1,
        [EXPRESSION_FIELD_BYTES] = 1, [EXPRESSION_LOAD] = 1,           [EXPRESSION_ADDRESS] = 1,
        [EXPRESSION_OFFSET] = 2,      [EXPRESSION_DISTANCE] = 2,       [EXPRESSION_UNARY] = 1,
        [EXPRESSION_BINARY] = 2,      [EXPRESSION_SELECT] = 3,         [EXPRESSION_CONVERT] = 1,
        [EXPRESSION_BITCAST] = 1,     [EXPRESSION_SPLAT] = 1,          [EXPRESSION_SWIZZLE] = 1,
        [EXPRESSION_POST_STEP] = 1,   [EXPRESSION_IMPLICIT_SPLAT] = 1, [EXPRESSION_IMPLICIT_CONVERT] = 1,
    };
    const ExpressionKind kind = expression->kind;
    return kind == EXPRESSION_COMPOSE || kind == EXPRESSION_BUILTIN || kind == EXPRESSION_CALL ||
           expression->operand_count == counts[kind];
}

static void validate_expression(IrValidator *validator, const Expression *expression,
                                const Expression *parent, OperandRole role)
{
    REQUIRE(expression && expression->type && has_right_operand_count(expression));
    const ExpressionKind kind = expression->kind;
    const bool takes_place = kind == EXPRESSION_LOAD || kind == EXPRESSION_ADDRESS ||
                             kind == EXPRESSION_POST_STEP || place_is_part(expression);
    for (size_t i = 0; i < expression->operand_count; i++)
        validate_expression(validator, expression->operands[i], expression,
                            i == 0 && takes_place ? AS_PLACE : AS_VALUE);
    validator->expression = expression;
    validator->span = expression->span;
    validator_require(validator, map_add(validator->context, &validator->nodes, expression),
                      "a node with one parent");
    REQUIRE(expression_is_place(expression) == (role == AS_PLACE));
    validator_require(validator,
                      !expression_is_action(expression) || role == AS_VALUE_OR_ACTION ||
                          validator_has_form(validator, FORM_NESTED_EFFECTS),
                      "an action to have a statement of its own");
    REQUIRE(!validator_has_form(validator, FORM_SPACES) || expression->type->kind != TYPE_POINTER ||
            expression->type->space != SPACE_UNKNOWN);
    validate_typing(validator, expression);
    validate_expression_form(validator, expression, parent);
    validator->expression = NULL;
}

static void set_in_scope(IrValidator *validator, const Variable *variable, bool is_in_scope)
{
    map_put(validator->context, &validator->in_scope, variable, is_in_scope ? variable : NULL);
}

static void declare(IrValidator *validator, const Variable *variable)
{
    validator_require(validator, map_add(validator->context, &validator->declared, variable),
                      "a variable to be declared once");
    set_in_scope(validator, variable, true);
}

static void validate_statement(IrValidator *validator, const Statement *statement);

static void validate_block(IrValidator *validator, const Block *block)
{
    for (size_t i = 0; i < block->count; i++)
        validate_statement(validator, block->items[i]);
    for (size_t i = 0; i < block->count; i++)
        if (block->items[i]->kind == STATEMENT_DECLARE)
            set_in_scope(validator, block->items[i]->variable, false);
}

static void validate_body(IrValidator *validator, const Block *block, bool can_break, bool can_continue,
                          bool can_return)
{
    const bool could_break = validator->can_break, could_continue = validator->can_continue,
               could_return = validator->can_return;
    validator->can_break = can_break;
    validator->can_continue = can_continue;
    validator->can_return = can_return;
    validate_block(validator, block);
    validator->can_break = could_break;
    validator->can_continue = could_continue;
    validator->can_return = could_return;
}

static bool may_hold_action(const Statement *statement)
{
    if (statement->kind == STATEMENT_STORE)
        return statement->target->kind == EXPRESSION_VARIABLE &&
               variable_is_private(statement->target->variable);
    return statement->kind == STATEMENT_DECLARE || statement->kind == STATEMENT_EVALUATE;
}

static void validate_statement(IrValidator *validator, const Statement *statement)
{
    const Expression *value = statement->value;
    validator->span = statement->span;
    validator_require(validator, map_add(validator->context, &validator->nodes, statement),
                      "a statement with one parent");
    if (statement->kind == STATEMENT_DECLARE)
        declare(validator, statement->variable);
    if (statement->kind == STATEMENT_STORE)
        validate_expression(validator, statement->target, NULL, AS_PLACE);
    if (value)
        validate_expression(validator, value, NULL,
                            may_hold_action(statement) ? AS_VALUE_OR_ACTION : AS_VALUE);
    validate_statement_form(validator, statement);
    if (validator_has_form(validator, FORM_NESTED_EFFECTS))
        validate_evaluation_order(validator, statement);
    switch (statement->kind) {
    case STATEMENT_DECLARE:
        REQUIRE(statement->variable->storage == STORAGE_LOCAL && !statement->variable->initializer);
        REQUIRE(!value || same_type(validator, value->type, statement->variable->type));
        break;
    case STATEMENT_STORE:
        REQUIRE(value && same_type(validator, value->type, statement->target->type));
        break;
    case STATEMENT_EVALUATE:
        REQUIRE(expression_is_action(value));
        break;
    case STATEMENT_BLOCK:
        validate_block(validator, &statement->body);
        break;
    case STATEMENT_IF:
        REQUIRE(value && value->type->kind == TYPE_BOOL);
        validate_block(validator, &statement->body);
        validate_block(validator, &statement->otherwise);
        break;
    case STATEMENT_LOOP:
        REQUIRE(!value || value->type->kind == TYPE_BOOL);
        validate_body(validator, &statement->body, true, true, validator->can_return);
        validate_body(validator, &statement->step, false, false, false);
        break;
    case STATEMENT_SWITCH:
        REQUIRE(value && type_is_integer(value->type));
        for (size_t i = 0; i < statement->cases.count; i++)
            validate_body(validator, &statement->cases.items[i].body, true, validator->can_continue,
                          validator->can_return);
        break;
    case STATEMENT_BREAK:
        REQUIRE(validator->can_break);
        break;
    case STATEMENT_CONTINUE:
        REQUIRE(validator->can_continue);
        break;
    case STATEMENT_RETURN:
        REQUIRE(validator->can_return);
        REQUIRE_SAME(value ? value->type : type_scalar(TYPE_VOID), validator->function->result);
        break;
    }
}

static void validate_function(IrValidator *validator, const Function *function)
{
    validator->function = function;
    validator->span = function->span;
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        if (parameter->storage == STORAGE_PARAMETER)
            declare(validator, parameter);
        else
            REQUIRE(function->is_kernel && variable_is_dynamic(parameter));
        set_in_scope(validator, parameter, true);
    }
    validate_body(validator, &function->body, false, false, true);
    for (size_t i = 0; i < function->parameters.count; i++)
        if (variable_is_private(function->parameters.items[i]))
            set_in_scope(validator, function->parameters.items[i], false);
    REQUIRE(map_add(validator->context, &validator->functions, function));
    validator->span = function->span;
    validate_function_form(validator, function);
}

static void validate_listed_variable(IrValidator *validator, const Variable *variable)
{
    validator->span = variable->span;
    REQUIRE(!variable_is_private(variable));
    if (variable->initializer) {
        validate_expression(validator, variable->initializer, NULL, AS_VALUE);
        REQUIRE_SAME(variable->initializer->type, variable->type);
    }
    declare(validator, variable);
    validate_variable_form(validator, variable);
}

void ir_validate(const Module *module, const char *stage)
{
    IrValidator validator = {.context = module->context, .module = module, .stage = stage};
    for (size_t i = 0; i < module->variables.count; i++)
        validate_listed_variable(&validator, module->variables.items[i]);
    for (size_t i = 0; i < module->functions.count; i++)
        validate_function(&validator, module->functions.items[i]);
}
