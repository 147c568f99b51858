/* Packed fields, as bytes.
 *
 * A target's compiler trusts a pointer to be aligned as its type is, and may merge neighbouring accesses on
 * that trust, even of single bytes. So no place in a packed field is left for it to see. Its address is
 * worked out in bytes, and a helper copies those to or from an aligned variable.
 */
#include "ir/build.h"
#include "ir/fold.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"
#include "support/diagnostics.h"
#include "support/limits.h"

typedef struct {
    Module *module;
    Helpers helpers;
} Lowering;

/* ---- Loads and stores ---- */

static Expression *byte_address(Module *module, Expression *place)
{
    const Type *byte = type_scalar(TYPE_UCHAR), *wide = type_scalar(TYPE_LONG);
    if (place->kind == EXPRESSION_VARIABLE)
        return address_as(module, place, byte);
    Expression *whole = place->operands[0];
    if (place->kind == EXPRESSION_DEREFERENCE)
        return ir_convert(module, whole,
                          type_pointer(&module->types, byte, whole->type->space, whole->type->qualifiers));
    if (!place_packing(whole))
        return address_as(module, place, byte);
    Expression *distance;
    if (place->kind == EXPRESSION_MEMBER)
        distance = uint_constant(module, whole->type->fields.items[place->member].offset);
    else if (place->operands[1]->kind == EXPRESSION_CONSTANT)
        distance = ir_integer(module, wide, (int64_t)(place->operands[1]->constant.bits * place->type->size),
                              NO_SPAN);
    else
        distance = ir_binary(module, OPERATION_MULTIPLY, ir_convert(module, place->operands[1], wide),
                             ir_integer(module, wide, (int64_t)place->type->size, NO_SPAN));
    return ir_offset(module, byte_address(module, whole), distance);
}

/* A field is declared as bytes, so `&field` alone would have the wrong type. */
static Expression *typed_address(Module *module, Expression *place, const Type *pointer)
{
    if (place->kind != EXPRESSION_MEMBER)
        return ir_convert(module, byte_address(module, place), pointer);
    Expression *whole = place->operands[0],
               *distance = uint_constant(module, whole->type->fields.items[place->member].offset);
    Expression *start = place_packing(whole) ? byte_address(module, whole)
                                             : address_as(module, whole, type_scalar(TYPE_UCHAR));
    return ir_convert(module, ir_offset(module, start, distance), pointer);
}

/* Appends a copy between the private `value` and the bytes that the variable `bytes` points at. */
static void add_byte_copy(Module *module, Block *block, Variable *bytes, Variable *value, bool is_store)
{
    Variable *index;
    Block *body = add_counted_loop(module, block, "index", value->type->size, &index);
    index->is_temporary = true;
    Expression *sides[] = {value_of(module, bytes), byte_address(module, ir_place(module, value, NO_SPAN))};
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        sides[side] = ir_dereference(module, ir_offset(module, sides[side], value_of(module, index)));
    ir_append(module, body, ir_store(module, sides[!is_store], ir_load(module, sides[is_store])));
}

static const char *helper_name(Context *context, const char *verb, const Type *type)
{
    const char *noun = type->kind == TYPE_VECTOR    ? type_spelling(context, type)
                       : type->kind == TYPE_POINTER ? "pointer"
                                                    : type->name;
    return context_format(context, "%s_%s", verb, noun ? noun : "struct");
}

static Function *find_mover(Lowering *lowering, const Type *pointer, const Type *type, bool is_store)
{
    Module *module = lowering->module;
    const char *verb = is_store ? "store_packed" : "load_packed";
    const char *key = context_format(module->context, "%s %d %u", verb, pointer->space, pointer->qualifiers);
    Function *helper = helper_find(&lowering->helpers, type, key, helper_name(module->context, verb, type),
                                   is_store ? type_scalar(TYPE_VOID) : type);
    if (helper->parameters.count > 0)
        return helper;
    Variable *bytes = add_parameter(module, helper, "bytes", pointer);
    Variable *value = is_store ? add_parameter(module, helper, "value", type)
                               : add_local(module, &helper->body, "value", type, NULL);
    add_byte_copy(module, &helper->body, bytes, value, is_store);
    if (!is_store)
        add_return(module, &helper->body, value_of(module, value));
    helper_finish(&lowering->helpers, helper);
    return helper;
}

/* A helper can neither return an array nor take one. */
static Expression *load(Lowering *lowering, Expression *place)
{
    Module *module = lowering->module;
    const Type *type = place->type;
    if (type->kind != TYPE_ARRAY) {
        Expression *bytes = byte_address(module, place);
        return ir_call(module, find_mover(lowering, bytes->type, type, false), place->span, &bytes);
    }
    Expression *list = ir_expression(module, EXPRESSION_COMPOSE, type, place->span, type->count, NULL);
    for (uint32_t index = 0; index < list->operand_count; index++)
        list->operands[index] = load(lowering, ir_element(module, ir_copy_expression(module, place, NULL),
                                                          uint_constant(module, index)));
    return list;
}

static void add_store(Lowering *lowering, Block *block, Expression *place, Expression *value)
{
    Module *module = lowering->module;
    if (!place_packing(place)) {
        ir_append(module, block, ir_store(module, place, value));
        return;
    }
    /* A constant that is initialised field by field must be writable through its address. */
    if (place_variable(place))
        place_variable(place)->qualifiers &= ~(unsigned)QUALIFIER_CONST;
    Expression *bytes = byte_address(module, place);
    if (place->type->kind == TYPE_ARRAY) {
        Variable *elements = expression_variable(ir_spill(module, block, "elements", value));
        add_byte_copy(module, block, expression_variable(ir_spill(module, block, "bytes", bytes)), elements,
                      true);
        return;
    }
    Function *helper = find_mover(lowering, bytes->type, place->type, true);
    ir_append(module, block,
              ir_evaluate(module, ir_call(module, helper, place->span, (Expression *[]){bytes, value})));
}

/* ---- Initializers ---- */

/* The field that an operand of a struct's or union's COMPOSE is for. */
static uint32_t member_for(const Expression *compose, uint32_t operand)
{
    return compose->type->is_union ? compose->member : operand;
}

/* The helper takes the operands as one struct without packing, which can hold arrays too. */
static void fill_packer(Lowering *lowering, Function *helper, const Expression *compose)
{
    Module *module = lowering->module;
    const Type *type = compose->type;
    Type *unpacked = type_open_struct(
        &module->types, name_intern(module->context, helper_name(module->context, "unpacked", type)), false,
        NO_SPAN);
    for (uint32_t index = 0; index < compose->operand_count; index++) {
        const Field *field = &type->fields.items[member_for(compose, index)];
        if (!type_add_field(&module->types, unpacked, field->name, field->type, 0, NO_SPAN))
            diagnose_fatal(module->context, DIAGNOSTIC_LIMIT, compose->span,
                           "this struct is too large: the limit is %d bytes", LIMIT_TYPE_BYTES);
    }
    type_close_struct(unpacked, 0);
    Variable *fields = add_parameter(module, helper, "fields", unpacked);
    Variable *result = add_local(module, &helper->body, "result", type, ir_zero(module, type, NO_SPAN));
    for (uint32_t index = 0; index < compose->operand_count; index++)
        add_store(lowering, &helper->body,
                  ir_member(module, ir_place(module, result, NO_SPAN), member_for(compose, index)),
                  ir_load(module, ir_member(module, ir_place(module, fields, NO_SPAN), index)));
    add_return(module, &helper->body, value_of(module, result));
    helper_finish(&lowering->helpers, helper);
}

static Expression *pack(Lowering *lowering, const Expression *compose)
{
    Module *module = lowering->module;
    const char *key = context_format(module->context, "pack %u", member_for(compose, compose->operand_count));
    Function *helper = helper_find(&lowering->helpers, compose->type, key,
                                   helper_name(module->context, "pack", compose->type), compose->type);
    if (helper->parameters.count == 0)
        fill_packer(lowering, helper, compose);
    Expression *fields = ir_expression(module, EXPRESSION_COMPOSE, helper->parameters.items[0]->type,
                                       compose->span, compose->operand_count, compose->operands);
    return ir_call(module, helper, compose->span, &fields);
}

static Expression *list_bytes(Module *module, const Expression *constant)
{
    const Type *type = type_array(&module->types, type_scalar(TYPE_UCHAR), constant->type->size);
    unsigned char *bytes = NEW_ARRAY(module->context, unsigned char, type->size);
    fold_initializer(constant, bytes);
    Expression *list = ir_expression(module, EXPRESSION_COMPOSE, type, constant->span, type->size, NULL);
    for (size_t index = 0; index < type->size; index++)
        list->operands[index] = ir_integer(module, type->element, bytes[index], constant->span);
    return list;
}

static bool composes_packed_struct(const Expression *expression)
{
    return expression->kind == EXPRESSION_COMPOSE && expression->type->is_packed &&
           expression->operand_count > 0;
}

static void lower_table_entry(Expression *entry, void *module)
{
    for (uint32_t index = 0; composes_packed_struct(entry) && index < entry->operand_count; index++)
        if (field_is_packed(&entry->type->fields.items[member_for(entry, index)]))
            entry->operands[index] = list_bytes(module, entry->operands[index]);
}

/* ---- The walk ---- */

static void lower_value(Expression *value, void *data)
{
    Lowering *lowering = data;
    Module *module = lowering->module;
    if (composes_packed_struct(value))
        replace_expression(value, pack(lowering, value));
    else if (value->kind == EXPRESSION_LOAD && place_packing(value->operands[0]))
        replace_expression(value, load(lowering, value->operands[0]));
    else if (value->kind == EXPRESSION_ADDRESS && place_packing(value->operands[0]))
        replace_expression(value, typed_address(module, value->operands[0], value->type));
}

static void lower_statement(Statement *statement, Block *output, void *data)
{
    Lowering *lowering = data;
    if (statement->target && place_packing(statement->target))
        add_store(lowering, output, statement->target, statement->value);
    else
        ir_append(lowering->module, output, statement);
}

void lower_packed_fields(Module *module)
{
    if (!module->types.has_packed_struct)
        return;
    Lowering lowering = {.module = module, .helpers = {.module = module}};
    for (size_t index = 0; index < module->variables.count; index++)
        visit_expression(module->variables.items[index]->initializer,
                         &(Visitor){.expression = lower_table_entry, .data = module});
    visit_module(module, &(Visitor){.expression = lower_value, .data = &lowering});
    for (size_t index = 0; index < module->functions.count; index++)
        rewrite_block(module, &module->functions.items[index]->body, lower_statement, &lowering);
    helpers_publish(&lowering.helpers);
}
