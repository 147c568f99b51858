/* The rules of forms.h as checks: a node that only some form allows stands where that form puts it, and what
 * a stage has removed stays removed. Each node has already passed the rules of ir.h. */
#include "ir/capabilities.h"
#include "ir/query.h"
#include "ir/validator.h"

/* Refuses the IR if the module has the form and `is_broken` holds, which is evaluated only then. */
#define FORBID(form, is_broken, rule) \
    validator_require(validator, !validator_has_form(validator, FORM_##form) || !(is_broken), rule)

#define REQUIRE_FORM(form)                                                   \
    validator_require(validator, validator_has_form(validator, FORM_##form), \
                      "the form " #form " for this node")

/* ---- Nodes that only some forms have ---- */

static bool is_splat_by_operator(const Expression *splat, const Expression *parent)
{
    return parent && parent->kind == EXPRESSION_BINARY &&
           (splat == parent->operands[1] ||
            (!expression_is_shift(parent) && parent->operands[1]->kind != EXPRESSION_IMPLICIT_SPLAT));
}

static bool is_needless_conversion(const Expression *convert, const Expression *parent)
{
    const Expression *value = convert->operands[0];
    if (value->kind == EXPRESSION_WIDE_COORDINATE)
        return convert->type->kind == TYPE_UINT;
    return parent && expression_is_shift(parent) && convert == parent->operands[1] &&
           value->kind == EXPRESSION_BINARY && value->operation == OPERATION_BIT_AND;
}

static void check_late_node(const IrValidator *validator, const Expression *expression,
                            const Expression *parent)
{
    switch (expression->kind) {
    case EXPRESSION_POST_STEP:
        REQUIRE_FORM(NESTED_EFFECTS);
        break;
    case EXPRESSION_FIELD_BYTES:
        REQUIRE_FORM(NO_PACKED_PLACES);
        break;
    case EXPRESSION_BYTES:
        REQUIRE_FORM(NO_PACKED_PLACES);
        validator_require(validator, !validator->function, "bytes only in a table");
        break;
    case EXPRESSION_IMPLICIT_SPLAT:
        REQUIRE_FORM(NATIVE_VECTORS);
        validator_require(validator, is_splat_by_operator(expression, parent),
                          "an implicit splat only beside a vector operand");
        break;
    case EXPRESSION_IMPLICIT_CONVERT:
        REQUIRE_FORM(NATIVE_ARITHMETIC);
        validator_require(validator, is_needless_conversion(expression, parent),
                          "an implicit conversion only of a masked shift count or a wide index");
        break;
    case EXPRESSION_WIDE_COORDINATE:
        REQUIRE_FORM(NATIVE_ARITHMETIC);
        validator_require(validator, validator->module->capabilities->has_wide_indices,
                          "a wide index only on a target that has them");
        break;
    default:
        break;
    }
}

/* ---- What stages remove from expressions ---- */

static bool is_unsupported_builtin(const Capabilities *target, const Expression *call)
{
    return expression_has_effect(call, EFFECT_PROMISE) ||
           (call->builtin == BUILTIN_PRINTF && !target->has_printf) ||
           (call->builtin == BUILTIN_ASSERT && !target->has_assert) ||
           (expression_has_effect(call, EFFECT_ATOMIC) && type_is_integer(call->type) &&
            call->type->size == sizeof(uint64_t) && !target->has_long_atomics);
}

static bool is_native_on_vectors(const Capabilities *target, const Expression *expression)
{
    return !is_struct_vector(target, expression->type) && target->can_spell(target, expression);
}

static void check_mask(const IrValidator *validator, const Expression *call)
{
    const Capabilities *target = validator->module->capabilities;
    if (target && target->has_warp_masks)
        FORBID(NATIVE_MASKS, call->lane_rule == LANES_PRESENT && !warp_asks_who_is_present(call),
               "a warp mask, where the target takes them");
    else
        FORBID(NATIVE_MASKS, warp_has_mask(call) || call->builtin == BUILTIN_WARP_MATCH, "no warp mask");
}

static void check_builtin(const IrValidator *validator, const Expression *call)
{
    const Capabilities *target = validator->module->capabilities;
    const Builtin builtin = call->builtin;
    FORBID(STRONG_MEMORY,
           expression_has_effect(call, EFFECT_COPY) || builtin == BUILTIN_ATOMIC_LOAD ||
               builtin == BUILTIN_DEFINED_IF ||
               (expression_has_effect(call, EFFECT_ATOMIC) && call->memory.order),
           "no asynchronous copy, atomic load, ordered atomic or undefined value");
    check_mask(validator, call);
    FORBID(SUPPORTED, is_unsupported_builtin(target, call), "no builtin that the target lacks");
    FORBID(NATIVE_WARPS, expression_has_effect(call, EFFECT_WARP) && !target->can_spell(target, call),
           "no warp operation that the target lacks");
    FORBID(NO_BLOCK_VOTES, expression_has_effect(call, EFFECT_BARRIER) && builtin != BUILTIN_BARRIER,
           "no barrier with a result");
    FORBID(NATIVE_VECTORS, builtin == BUILTIN_ASSUME_UNIFORM, "no assume_uniform");
    FORBID(NATIVE_ARITHMETIC, builtin == BUILTIN_CLAMP || builtin == BUILTIN_MIX || builtin == BUILTIN_DOT,
           "no clamp, mix or dot");
    FORBID(NATIVE_ARITHMETIC, type_is_integer(call->type) && call->type->kind < TYPE_INT,
           "no builtin narrower than int");
}

static void check_composition(const IrValidator *validator, const Expression *compose)
{
    const Type *type = compose->type;
    for (size_t i = 0; type_is_aggregate(type) && i < compose->operand_count; i++) {
        const Expression *part = compose->operands[i];
        const bool is_packed =
            type->kind == TYPE_STRUCT && field_is_packed(&type->fields.items[composed_member(compose, i)]);
        FORBID(NO_PACKED_PLACES, is_packed && part->kind != EXPRESSION_BYTES,
               "a packed field to be given as bytes");
        FORBID(NO_PACKED_PLACES, part->kind == EXPRESSION_BYTES && !is_packed && !part->type->is_union,
               "bytes only for a packed field or a union");
        FORBID(NATIVE_COPIES, type->is_union && !validator->module->capabilities->has_designators,
               "no initializer for a member of a union");
        FORBID(NO_PADDED_CONSTANTS,
               part->type->kind == TYPE_VECTOR && part->type->count == 3 && part->kind != EXPRESSION_CALL,
               "no vector of three lanes in an initializer");
    }
}

static bool is_unnamed_lane(const Expression *element)
{
    const Expression *whole = element->operands[0], *index = element->operands[1];
    return whole->type->kind == TYPE_VECTOR &&
           (index->kind != EXPRESSION_CONSTANT || index->constant.bits >= whole->type->count);
}

static void check_whole_copy(const IrValidator *validator, const Expression *place)
{
    FORBID(NATIVE_COPIES,
           place->type->kind == TYPE_ARRAY || needs_memberwise_copy(validator->module->capabilities, place),
           "no copy that the target cannot make whole");
}

static void check_coordinate(const IrValidator *validator, Coordinate coordinate)
{
    const Capabilities *target = validator->module->capabilities;
    FORBID(NO_COORDINATES, true, "no thread index but a parameter");
    FORBID(NATIVE_ARITHMETIC,
           (coordinate != COORDINATE_LANE && target->has_wide_indices) ||
               (coordinate == COORDINATE_GLOBAL && !target->has_global_index),
           "no thread index that the target lacks");
}

void validate_expression_form(const IrValidator *validator, const Expression *expression,
                              const Expression *parent)
{
    const Capabilities *target = validator->module->capabilities;
    const ExpressionKind kind = expression->kind;
    check_late_node(validator, expression, parent);
    /* A table that only dropped calls use is still listed, but is never printed. */
    FORBID(SUPPORTED,
           validator->function && !target->has_double && type_lane(expression->type)->kind == TYPE_DOUBLE,
           "no double");
    FORBID(NO_PACKED_PLACES, expression_is_place(expression) && place_packing(expression), "no packed place");
    FORBID(NATIVE_VECTORS,
           (kind == EXPRESSION_BUILTIN || kind == EXPRESSION_CONVERT) &&
               expression->type->kind == TYPE_VECTOR && !is_native_on_vectors(target, expression),
           "no vector operation that the target lacks");
    switch (kind) {
    case EXPRESSION_VARIABLE:
        FORBID(SHARED_IN_KERNELS,
               expression->variable->storage == STORAGE_SHARED &&
                   !(validator->function && validator->function->is_kernel),
               "no shared variable in a helper");
        break;
    case EXPRESSION_DEREFERENCE:
        validator_require(validator, !expression->packing || validator_has_form(validator, FORM_PACKING),
                          "no packing before it is inferred");
        break;
    case EXPRESSION_ELEMENT:
        FORBID(NATIVE_VECTORS, is_unnamed_lane(expression), "a lane to have a constant index in range");
        break;
    case EXPRESSION_COORDINATE:
        check_coordinate(validator, expression->coordinate);
        break;
    case EXPRESSION_COUNT:
        FORBID(NO_COUNTS, true, "no count");
        break;
    case EXPRESSION_LOAD:
        check_whole_copy(validator, expression->operands[0]);
        break;
    case EXPRESSION_COMPOSE:
        check_composition(validator, expression);
        break;
    case EXPRESSION_BUILTIN:
        check_builtin(validator, expression);
        break;
    default:
        break;
    }
}

/* ---- Statements ---- */

static bool has_code_after_jump(const Block *block)
{
    for (size_t i = 0; i + 1 < block->count; i++)
        if (block->items[i]->kind >= STATEMENT_BREAK)
            return true;
    return false;
}

static bool is_c_loop(const Statement *loop)
{
    for (size_t i = 0; i < loop->step.count; i++) {
        const Statement *step = loop->step.items[i];
        if (step->kind != STATEMENT_EVALUATE &&
            (step->kind != STATEMENT_STORE || step->target->type->kind == TYPE_ARRAY))
            return false;
    }
    return !loop->tests_last || (loop->value && loop->step.count == 0);
}

static bool is_const_and_private(const Variable *variable)
{
    return variable && variable_is_private(variable) && (variable->qualifiers & QUALIFIER_CONST);
}

void validate_statement_form(const IrValidator *validator, const Statement *statement)
{
    FORBID(C_CONTROL_FLOW, statement->kind == STATEMENT_LOOP && !is_c_loop(statement),
           "a loop that C can write");
    const Block *inner;
    for (size_t i = 0; (inner = statement_block((Statement *)statement, i)); i++)
        FORBID(C_CONTROL_FLOW, has_code_after_jump(inner), "no code after a jump");
    FORBID(INITIALIZED_CONSTANTS,
           is_const_and_private(statement_variable(statement)) && (statement->target || !statement->value),
           "a const variable to get its value from its declaration");
    if (statement->target)
        check_whole_copy(validator, statement->target);
}

/* ---- Functions and the module's variables ---- */

typedef struct {
    const IrValidator *validator;
    const Function *kernel;
} KernelCheck;

static void check_count_is_available(Expression *expression, void *data)
{
    const KernelCheck *check = data;
    if (expression->kind != EXPRESSION_COUNT || expression->variable->formula)
        return;
    const VariableList *parameters = &check->kernel->parameters;
    size_t i = 0;
    while (i < parameters->count && parameters->items[i]->subject != expression->variable)
        i++;
    validator_require(check->validator, i < parameters->count, "a formula or a parameter for each count");
}

static void check_counts(const IrValidator *validator, const Function *kernel)
{
    const FunctionList functions = reachable_functions(validator->context, kernel);
    for (size_t i = 0; i < functions.count; i++)
        visit_block(&functions.items[i]->body, &(Visitor){.expression = check_count_is_available,
                                                          .data = &(KernelCheck){validator, kernel}});
}

static void check_footprint(const IrValidator *validator, const Function *kernel)
{
    Map has_slot = {0};
    size_t dynamic_count = 0;
    for (size_t i = 0; i < kernel->footprint.slots.count; i++) {
        map_add(validator->context, &has_slot, kernel->footprint.slots.items[i].variable);
        dynamic_count += variable_is_dynamic(kernel->footprint.slots.items[i].variable);
    }
    FORBID(ONE_DYNAMIC_ARRAY, dynamic_count > 1, "at most one dynamic array");
    /* The arrays that became parts of the one area are still parameters, and COUNTs still name them. */
    const bool is_partitioned = validator_has_form(validator, FORM_ONE_DYNAMIC_ARRAY) && dynamic_count == 1;
    const VariableList reached = reachable_variables(validator->context, kernel);
    for (size_t i = 0; i < reached.count; i++) {
        const Variable *variable = reached.items[i];
        if (variable->storage == STORAGE_SHARED && !(is_partitioned && variable_is_dynamic(variable)))
            validator_require(validator, map_get(&has_slot, variable), "a slot for each shared variable");
    }
}

void validate_function_form(const IrValidator *validator, const Function *function)
{
    FORBID(C_CONTROL_FLOW, has_code_after_jump(&function->body), "no code after a jump");
    if (!function->is_kernel)
        return;
    if (validator_has_form(validator, FORM_FOOTPRINTS))
        check_footprint(validator, function);
    if (validator_has_form(validator, FORM_COUNTS_AVAILABLE) &&
        !validator_has_form(validator, FORM_NO_COUNTS))
        check_counts(validator, function);
    for (size_t i = 0; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        FORBID(NO_VALUE_PARAMETERS,
               parameter->storage == STORAGE_PARAMETER && parameter->type->kind != TYPE_POINTER &&
                   parameter->passing != PASSING_COORDINATE,
               "no value parameter");
    }
}

void validate_variable_form(const IrValidator *validator, const Variable *variable)
{
    FORBID(NO_HOST_VARIABLES, variable->storage == STORAGE_HOST, "no host variable");
    FORBID(INITIALIZED_CONSTANTS, variable->storage == STORAGE_CONSTANT && !variable->initializer,
           "a table to have an initializer");
}
