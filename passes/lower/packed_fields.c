/* Packed fields, as bytes.
 *
 * A target's compiler trusts a pointer to be aligned as its type is, and may merge neighbouring accesses on
 * that trust, even of single bytes. So no place in a packed field is left for it to see. Its address is
 * worked out in bytes, and a helper copies those to or from an aligned variable.
 */
#include "ir/build.h"
#include "ir/query.h"
#include "passes/lower/helpers.h"
#include "passes/lower/lower.h"
#include "support/diagnostics.h"
#include "support/limits.h"

typedef struct {
    Module *module;
    Helpers helpers;
} PackedFields;

/* ---- Loads and stores ---- */

/* The bytes of a MEMBER that is a packed field. */
static Expression *field_bytes(Module *module, const Expression *field)
{
    const Type *type = type_array(&module->types, type_scalar(TYPE_UCHAR), field->type->size);
    Expression *bytes = ir_expression(module, EXPRESSION_FIELD_BYTES, type, field->span, 1, field->operands);
    bytes->member = field->member;
    return bytes;
}

/* The address of a variable or of a packed place, as a pointer to uchar. */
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
        return address_as(module, field_bytes(module, place), byte);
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

static Function *find_copy_helper(PackedFields *packed, const Type *pointer, const Type *type, bool is_store)
{
    Module *module = packed->module;
    const char *verb = is_store ? "store_packed" : "load_packed";
    const char *key = context_format(module->context, "%s %d %u", verb, pointer->space, pointer->qualifiers);
    Function *helper = helper_find(&packed->helpers, type, key, helper_name_for(module->context, verb, type),
                                   is_store ? type_scalar(TYPE_VOID) : type);
    if (helper->parameters.count > 0)
        return helper;
    Variable *bytes = add_parameter(module, helper, "bytes", pointer);
    Variable *value = is_store ? add_parameter(module, helper, "value", type)
                               : add_local(module, &helper->body, "value", type, NULL);
    add_byte_copy(module, &helper->body, bytes, value, is_store);
    if (!is_store)
        add_return(module, &helper->body, value_of(module, value));
    helper_finish(&packed->helpers, helper);
    return helper;
}

/* A helper cannot return an array, so an array is loaded element by element. */
static Expression *load(PackedFields *packed, Expression *place)
{
    Module *module = packed->module;
    const Type *type = place->type;
    if (type->kind != TYPE_ARRAY) {
        Expression *bytes = byte_address(module, place);
        return ir_call(module, find_copy_helper(packed, bytes->type, type, false), place->span, &bytes);
    }
    Expression *list = ir_expression(module, EXPRESSION_COMPOSE, type, place->span, type->count, NULL);
    for (uint32_t index = 0; index < list->operand_count; index++)
        list->operands[index] = load(packed, ir_element(module, ir_copy_expression(module, place, NULL),
                                                        uint_constant(module, index)));
    return list;
}

static void add_store(PackedFields *packed, Block *block, Expression *place, Expression *value)
{
    Module *module = packed->module;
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
    Function *helper = find_copy_helper(packed, bytes->type, place->type, true);
    ir_append(module, block,
              ir_evaluate(module, ir_call(module, helper, place->span, (Expression *[]){bytes, value})));
}

/* ---- Initializers ---- */

/* Fills the helper that builds a packed struct. It takes the fields as one unpacked struct, since an array
 * could not be a parameter of its own. */
static void fill_packer(PackedFields *packed, Function *helper, const Expression *compose)
{
    Module *module = packed->module;
    const Type *type = compose->type;
    Type *unpacked = type_open_struct(
        &module->types, name_intern(module->context, helper_name_for(module->context, "unpacked", type)),
        false, NO_SPAN);
    for (uint32_t index = 0; index < compose->operand_count; index++) {
        const Field *field = &type->fields.items[composed_member(compose, index)];
        if (!type_add_field(&module->types, unpacked, field->name, field->type, 0, NO_SPAN))
            diagnose_fatal(module->context, DIAGNOSTIC_LIMIT, compose->span,
                           "this struct is too large: the limit is %d bytes", LIMIT_TYPE_BYTES);
    }
    type_close_struct(unpacked, 0);
    Variable *fields = add_parameter(module, helper, "fields", unpacked);
    Variable *result = add_local(module, &helper->body, "result", type, ir_zero(module, type, NO_SPAN));
    for (uint32_t index = 0; index < compose->operand_count; index++)
        add_store(packed, &helper->body,
                  ir_member(module, ir_place(module, result, NO_SPAN), composed_member(compose, index)),
                  ir_load(module, ir_member(module, ir_place(module, fields, NO_SPAN), index)));
    add_return(module, &helper->body, value_of(module, result));
    helper_finish(&packed->helpers, helper);
}

static Expression *pack(PackedFields *packed, const Expression *compose)
{
    Module *module = packed->module;
    const char *key =
        context_format(module->context, "pack %u", composed_member(compose, compose->operand_count));
    Function *helper = helper_find(&packed->helpers, compose->type, key,
                                   helper_name_for(module->context, "pack", compose->type), compose->type);
    if (helper->parameters.count == 0)
        fill_packer(packed, helper, compose);
    Expression *fields = ir_expression(module, EXPRESSION_COMPOSE, helper->parameters.items[0]->type,
                                       compose->span, compose->operand_count, compose->operands);
    return ir_call(module, helper, compose->span, &fields);
}

static bool composes_packed_struct(const Expression *expression)
{
    return expression->kind == EXPRESSION_COMPOSE && expression->type->is_packed &&
           expression->operand_count > 0;
}

static void lower_table_entry(Expression *entry, void *module)
{
    for (uint32_t index = 0; composes_packed_struct(entry) && index < entry->operand_count; index++)
        if (field_is_packed(&entry->type->fields.items[composed_member(entry, index)]))
            entry->operands[index] = ir_bytes(module, entry->operands[index]);
}

/* ---- The walk ---- */

static void lower_value(Expression *value, void *data)
{
    PackedFields *packed = data;
    Module *module = packed->module;
    if (composes_packed_struct(value))
        replace_expression(value, pack(packed, value));
    else if (value->kind == EXPRESSION_LOAD && place_packing(value->operands[0]))
        replace_expression(value, load(packed, value->operands[0]));
    else if (value->kind == EXPRESSION_ADDRESS && place_packing(value->operands[0]))
        replace_expression(value, typed_address(module, value->operands[0], value->type));
}

static void lower_statement(Statement *statement, Block *output, void *data)
{
    PackedFields *packed = data;
    if (statement->target && place_packing(statement->target))
        add_store(packed, output, statement->target, statement->value);
    else
        ir_append(packed->module, output, statement);
}

void lower_packed_fields(Module *module)
{
    if (!module->types.has_packed_struct)
        return;
    PackedFields packed = {.module = module, .helpers = {.module = module}};
    for (size_t index = 0; index < module->variables.count; index++)
        visit_expression(module->variables.items[index]->initializer,
                         &(Visitor){.expression = lower_table_entry, .data = module});
    visit_module(module, &(Visitor){.expression = lower_value, .data = &packed});
    for (size_t index = 0; index < module->functions.count; index++)
        rewrite_block(module, &module->functions.items[index]->body, lower_statement, &packed);
    helpers_publish(&packed.helpers);
}
