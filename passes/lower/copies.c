/* Copies of aggregates that a target cannot make whole.
 *
 * C cannot assign an array. In C++ a struct is copied by a member function, which a volatile struct cannot
 * call, nor, in some compilers, one in another address space; those copies go through helpers that move one
 * member at a time. And C++17 can initialise only a union's first member, so a helper sets any other,
 * and a table gives the union's bytes.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"

typedef struct {
    Module *module;
    Helpers helpers;
} Copies;

static void add_copy(Copies *copies, Block *block, Expression *target, Expression *source);

static bool is_copied_as_bytes(const Type *type)
{
    return type->is_union || type->is_packed;
}

static size_t part_count(const Type *type)
{
    return type->kind == TYPE_STRUCT ? type->fields.count : type->count;
}

static Expression *part_of(Module *module, const Expression *place, uint32_t index)
{
    Expression *whole = ir_copy_expression(module, place, NULL);
    if (place->type->kind == TYPE_STRUCT)
        return ir_member(module, whole, index);
    return ir_element(module, whole, uint_constant(module, index));
}

static void add_memberwise_copy(Copies *copies, Block *block, Expression *target, Expression *source)
{
    Module *module = copies->module;
    const Type *type = target->type;
    if (is_copied_as_bytes(type)) {
        const Type *bytes = type_array(&module->types, type_scalar(TYPE_UCHAR), type->size);
        add_copy(copies, block, ir_dereference(module, address_as(module, target, bytes)),
                 ir_dereference(module, address_as(module, source, bytes)));
        return;
    }
    for (uint32_t index = 0; index < part_count(type); index++)
        add_copy(copies, block, part_of(module, target, index), part_of(module, source, index));
}

static const Type *source_pointer(Module *module, const Expression *place)
{
    return type_pointer(&module->types, place->type, place_space(place),
                        place_qualifiers(place) | QUALIFIER_CONST);
}

static Expression *add_pointee(Module *module, Function *helper, const char *name, const Type *pointer)
{
    return ir_dereference(module, value_of(module, add_parameter(module, helper, name, pointer)));
}

static Expression *load(Copies *copies, Expression *place);

static void fill_load(Copies *copies, Function *helper, Expression *source)
{
    Module *module = copies->module;
    const Type *type = source->type;
    if (is_copied_as_bytes(type) || type_contains(type, TYPE_ARRAY)) {
        Variable *value = add_local(module, &helper->body, "value", type, NULL);
        add_memberwise_copy(copies, &helper->body, ir_place(module, value, NO_SPAN), source);
        add_return(module, &helper->body, value_of(module, value));
        return;
    }
    Expression *parts = ir_expression(module, EXPRESSION_COMPOSE, type, NO_SPAN, part_count(type), NULL);
    for (uint32_t index = 0; index < parts->operand_count; index++)
        parts->operands[index] = load(copies, part_of(module, source, index));
    add_return(module, &helper->body, parts);
}

static Expression *load(Copies *copies, Expression *place)
{
    Module *module = copies->module;
    if (!needs_memberwise_copy(copies->module->capabilities, place))
        return ir_load(module, place);
    const Type *pointer = source_pointer(module, place);
    const char *name = helper_name_for(module->context, "load", place->type);
    Function *helper = helper_find(&copies->helpers, pointer, "load", name, place->type);
    if (helper->parameters.count == 0) {
        fill_load(copies, helper, add_pointee(module, helper, "source", pointer));
        helper_finish(&copies->helpers, helper);
    }
    return ir_call(module, helper, place->span, (Expression *[]){ir_address(module, place)});
}

/* A value that lies in memory is passed by its address. */
static Statement *store(Copies *copies, Expression *place, Expression *value)
{
    Module *module = copies->module;
    if (!needs_memberwise_copy(copies->module->capabilities, place))
        return ir_store(module, place,
                        value->kind == EXPRESSION_LOAD ? load(copies, value->operands[0]) : value);
    const Type *source = value->kind == EXPRESSION_LOAD ? source_pointer(module, value->operands[0]) : NULL;
    Expression *arguments[] = {ir_address(module, place),
                               source ? ir_address(module, value->operands[0]) : value};
    const char *key =
        source ? context_format(module->context, "%d %u", source->space, source->qualifiers) : "store";
    const char *name = helper_name_for(module->context, source ? "copy" : "store", place->type);
    Function *helper = helper_find(&copies->helpers, arguments[0]->type, key, name, type_scalar(TYPE_VOID));
    if (helper->parameters.count == 0) {
        Expression *to = add_pointee(module, helper, "target", arguments[0]->type);
        Expression *from =
            source ? add_pointee(module, helper, "source", source)
                   : ir_place(module, add_parameter(module, helper, "value", place->type), NO_SPAN);
        add_memberwise_copy(copies, &helper->body, to, from);
        helper_finish(&copies->helpers, helper);
    }
    return ir_evaluate(module, ir_call(module, helper, place->span, arguments));
}

static void add_copy(Copies *copies, Block *block, Expression *target, Expression *source)
{
    Module *module = copies->module;
    if (target->type->kind != TYPE_ARRAY) {
        ir_append(module, block, store(copies, target, ir_load(module, source)));
        return;
    }
    Variable *index;
    Block *body = add_counted_loop(module, block, "index", target->type->count, &index);
    index->is_temporary = true;
    add_copy(copies, body, ir_element(module, target, value_of(module, index)),
             ir_element(module, source, value_of(module, index)));
}

/* ---- Values ---- */

static void lower_value(Expression *value, void *data);

/* An array that is loaded as a part of an initializer becomes a list of its elements. */
static void list_elements(Copies *copies, Expression *array)
{
    Module *module = copies->module;
    Expression *list =
        ir_expression(module, EXPRESSION_COMPOSE, array->type, array->span, array->type->count, NULL);
    for (uint32_t index = 0; index < list->operand_count; index++)
        lower_value(list->operands[index] = ir_load(module, part_of(module, array->operands[0], index)),
                    copies);
    lower_value(list, copies);
    *array = *list;
}

/* Arrays cannot be arguments, so each of their elements gets a parameter of its own. */
static void set_from_parameters(Module *module, Function *helper, Expression *place, Expression *value,
                                ExpressionList *arguments)
{
    if (value->type->kind == TYPE_ARRAY) {
        for (uint32_t index = 0; index < value->operand_count; index++)
            set_from_parameters(module, helper, part_of(module, place, index), value->operands[index],
                                arguments);
        return;
    }
    ir_append(module, &helper->body,
              ir_store(module, place, value_of(module, add_parameter(module, helper, "value", value->type))));
    LIST_PUSH(module->context, arguments, value);
}

static void make_union(Copies *copies, Expression *compose)
{
    Module *module = copies->module;
    const Type *type = compose->type;
    const char *name =
        context_format(module->context, "union_with_%s", type->fields.items[compose->member].name);
    bool is_reusable = compose->operands[0]->type->kind != TYPE_ARRAY;
    Function *helper =
        helper_find(&copies->helpers, is_reusable ? (const void *)type : compose, name, name, type);
    ExpressionList arguments = {0};
    if (helper->body.count == 0) {
        Variable *result = add_local(module, &helper->body, "result", type, ir_zero(module, type, NO_SPAN));
        Expression *member = ir_member(module, ir_place(module, result, NO_SPAN), compose->member);
        set_from_parameters(module, helper, member, compose->operands[0], &arguments);
        add_return(module, &helper->body, value_of(module, result));
        helper_finish(&copies->helpers, helper);
    }
    *compose = *ir_call(module, helper, compose->span, is_reusable ? compose->operands : arguments.items);
}

static void lower_value(Expression *value, void *data)
{
    Copies *copies = data;
    if (value->kind == EXPRESSION_LOAD &&
        needs_memberwise_copy(copies->module->capabilities, value->operands[0]))
        *value = *load(copies, value->operands[0]);
    if (value->kind != EXPRESSION_COMPOSE)
        return;
    for (size_t index = 0; index < value->operand_count; index++)
        if (value->operands[index]->type->kind == TYPE_ARRAY &&
            value->operands[index]->kind == EXPRESSION_LOAD)
            list_elements(copies, value->operands[index]);
    if (value->type->is_union && value->operand_count > 0 && !copies->module->capabilities->has_designators)
        make_union(copies, value);
}

static void lower_union_in_table(Expression *entry, void *module)
{
    if (entry->kind == EXPRESSION_COMPOSE && entry->type->is_union && entry->operand_count > 0)
        *entry = *ir_bytes(module, entry);
}

/* ---- Statements ---- */

static void lower_array_store(Copies *copies, Block *output, Expression *target, Expression *value)
{
    Module *module = copies->module;
    if (value->kind != EXPRESSION_LOAD)
        value = ir_spill(module, output, "elements", value);
    add_copy(copies, output, target, value->operands[0]);
}

static void lower_statement(Statement *statement, Block *output, void *data)
{
    Copies *copies = data;
    Module *module = copies->module;
    Expression *target = statement->target, *value = statement->value;
    if (target && target->type->kind == TYPE_ARRAY) {
        lower_array_store(copies, output, target, value);
    } else if (target && needs_memberwise_copy(copies->module->capabilities, target)) {
        ir_append(module, output, store(copies, target, value));
    } else if (statement->variable && value && value->type->kind == TYPE_ARRAY &&
               value->kind == EXPRESSION_LOAD) {
        statement->value = NULL;
        ir_append(module, output, statement);
        lower_array_store(copies, output, ir_place(module, statement->variable, statement->span), value);
    } else {
        ir_append(module, output, statement);
    }
}

void lower_copies(Module *module)
{
    Copies copies = {.module = module, .helpers = {.module = module}};
    for (size_t index = 0; !module->capabilities->has_designators && index < module->variables.count; index++)
        visit_expression(module->variables.items[index]->initializer,
                         &(Visitor){.expression = lower_union_in_table, .data = module});
    for (size_t index = 0; index < module->functions.count; index++)
        rewrite_block(module, &module->functions.items[index]->body, lower_statement, &copies);
    visit_module(module, &(Visitor){.expression = lower_value, .data = &copies});
    helpers_publish(&copies.helpers);
}
