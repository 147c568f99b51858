/* Lowering of glvalues to the IR's places, and reading from them. */
#include "parser/irgen/places.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/classes.h"
#include "parser/sema/linking.h"
#include "parser/sema/variables.h"
#include "parser/sema/warnings.h"

Expression *take_address(Sema *sema, Expression *place)
{
    if (place->kind == EXPRESSION_DEREFERENCE)
        return place->operands[0];
    const Variable *variable = place_variable(place);
    if (variable)
        map_add(sema->context, &sema->addressed, variable);
    const Type *pointer = type_pointer(&sema->module->types, place->type, place_space(place),
                                       place_qualifiers(place) & QUALIFIERS_CV);
    return ir_expression(sema->module, EXPRESSION_ADDRESS, pointer, place->span, 1, &place);
}

/* The array, if the pointer is the address of a whole variable's first element. */
static Expression *decayed_variable(const Expression *pointer)
{
    const Expression *element = pointer->kind == EXPRESSION_ADDRESS ? pointer->operands[0] : NULL;
    if (!element || element->kind != EXPRESSION_ELEMENT ||
        element->operands[0]->kind != EXPRESSION_VARIABLE || element->operands[0]->type->kind != TYPE_ARRAY ||
        element->operands[1]->kind != EXPRESSION_CONSTANT || element->operands[1]->constant.bits)
        return NULL;
    return element->operands[0];
}

Expression *follow_pointer(Sema *sema, Expression *pointer)
{
    Expression *array = pointer->kind == EXPRESSION_OFFSET ? decayed_variable(pointer->operands[0]) : NULL;
    return array                                 ? ir_element(sema->module, array, pointer->operands[1])
           : pointer->kind == EXPRESSION_ADDRESS ? pointer->operands[0]
                                                 : ir_dereference(sema->module, pointer);
}

Expression *move_pointer(Sema *sema, Expression *pointer, int64_t bytes, const Type *element)
{
    unsigned qualifiers = pointer->type->qualifiers;
    if (bytes)
        pointer = ir_offset(sema->module, cast_pointer(sema, pointer, type_scalar(TYPE_UCHAR), qualifiers),
                            ir_integer(sema->module, type_scalar(TYPE_INT), bytes, pointer->span));
    return cast_pointer(sema, pointer, element, qualifiers);
}

Expression *element_place(Sema *sema, Expression *array, uint64_t index)
{
    return ir_element(sema->module, array,
                      ir_integer(sema->module, type_scalar(TYPE_INT), (int64_t)index, array->span));
}

Expression *part_place(Sema *sema, Expression *object, const Symbol *part)
{
    const FieldLayout *placement = part->placement;
    if (placement->has_no_field)
        return ir_dereference(sema->module,
                              move_pointer(sema, take_address(sema, object), (int64_t)placement->offset / 8,
                                           lower_type(sema, part->type, part->span)));
    return object->type->kind == TYPE_VECTOR ? element_place(sema, object, placement->index)
                                             : ir_member(sema->module, object, placement->index);
}

Expression *pin_place(Sema *sema, Expression *place)
{
    for (size_t index = 0; index < place->operand_count; index++) {
        Expression *part = place->operands[index];
        if (expression_is_place(part) || part->kind == EXPRESSION_OFFSET || part->kind == EXPRESSION_ADDRESS)
            pin_place(sema, part);
        else if (part->kind != EXPRESSION_CONSTANT && part->kind != EXPRESSION_COORDINATE &&
                 !(expression_variable(part) && expression_variable(part)->is_temporary))
            place->operands[index] = spill_value(sema, "value", part);
    }
    return place;
}

/* An undefined place of this type, for a scratch block or after an error. */
static Expression *unknown_place(Sema *sema, const SourceType *type, Span span)
{
    return ir_place(sema->module, ir_temporary(sema->module, "unknown", lower_type(sema, type, span), span),
                    span);
}

static Expression *place_of_value(Sema *sema, Expression *value)
{
    return spill_value(sema, "value", value)->operands[0];
}

/* ---- Variables ---- */

static bool is_foreign(const Sema *sema, const Symbol *symbol)
{
    return symbol->is_automatic && symbol->owner != sema->frame.instance && !sema->frame.is_unevaluated;
}

static const Expression *known_constant(const Sema *sema, const Symbol *symbol)
{
    const Expression *known = symbol->variable ? map_get(&sema->known_values, symbol->variable) : NULL;
    return known && known->kind == EXPRESSION_CONSTANT ? known : NULL;
}

/* The closure's field, which for a reference holds the address; NULL if the variable is not captured. */
static Expression *captured_field(Sema *sema, Symbol *symbol, bool is_only_read, Span span,
                                  const Symbol **field)
{
    const Instance *user = sema->frame.instance;
    *field = user && user->object && user->object->closure
                 ? capture_variable(sema, user->object, symbol, is_only_read, span)
                 : NULL;
    return *field ? part_place(sema, ir_dereference(sema->module, ir_read(sema->module, user->self, span)),
                               *field)
                  : NULL;
}

/* Reading a constant is not an odr-use of the variable, so it needs no capture. */
static Expression *foreign_place(Sema *sema, Symbol *symbol, bool is_only_read, Span span)
{
    const Symbol *field;
    Expression *place = captured_field(sema, symbol, is_only_read, span, &field);
    if (place)
        return is_reference(field->type) ? ir_dereference(sema->module, ir_load(sema->module, place)) : place;
    const Expression *known = symbol->variable && !is_reference(symbol->type)
                                  ? map_get(&sema->known_values, symbol->variable)
                                  : NULL;
    Expression *constant =
        known ? evaluate(sema, &(Block){0}, known, &sema->evaluation_steps, &(FoldStatus){0}) : NULL;
    if (constant)
        return place_of_value(sema, constant);
    report(sema, DIAGNOSTIC_UNDECLARED, span, "'%s' belongs to the function around this one", symbol->name);
    return unknown_place(sema, referent(symbol->type), span);
}

Expression *symbol_place(Sema *sema, Symbol *symbol, Span span)
{
    if (is_foreign(sema, symbol))
        return foreign_place(sema, symbol, false, span);
    Variable *variable = symbol->is_automatic ? symbol->variable : static_variable(sema, symbol, span);
    if (!variable && symbol->node && !symbol->is_automatic && !symbol->value_failure)
        return is_reference(symbol->type) ? follow_pointer(sema, lower_value(sema, symbol->node))
                                          : place_of_value(sema, lower_value(sema, symbol->node));
    if (!variable)
        return unknown_place(sema, referent(symbol->type), span);
    Expression *place = declared_view(sema, symbol, ir_place(sema->module, variable, span));
    return (is_reference(symbol->type) && !named_function(symbol->type)) || symbol->is_indirect
               ? ir_dereference(sema->module, ir_load(sema->module, place))
               : place;
}

Expression *lower_this(Sema *sema, const Node *node)
{
    Symbol *self = node->symbol;
    if (!is_foreign(sema, self))
        return self->node
                   ? lower_value(sema, self->node)
                   : ir_load(sema->module, self->variable ? ir_place(sema->module, self->variable, node->span)
                                                          : unknown_place(sema, node->type, node->span));
    Expression *place = foreign_place(sema, self, false, node->span);
    return place->type->kind == TYPE_POINTER ? ir_load(sema->module, place) : take_address(sema, place);
}

/* ---- Places ---- */

Expression *string_elements(Sema *sema, const Type *array, const Expression *string)
{
    Expression *elements =
        ir_expression(sema->module, EXPRESSION_COMPOSE, array, string->span, string->string_length, NULL);
    for (size_t index = 0; index < string->string_length; index++)
        elements->operands[index] =
            ir_integer(sema->module, array->element, string->string[index], string->span);
    return elements;
}

/* The IR has strings only for printing. Any other use reads a table. */
static Expression *string_place(Sema *sema, const Node *node)
{
    Variable *table = map_get(&sema->string_tables, node->expression);
    if (!table) {
        table = ir_variable(sema->module, "text", lower_type(sema, node->type, node->span), STORAGE_CONSTANT,
                            node->span);
        table->qualifiers = QUALIFIER_CONST;
        table->initializer = string_elements(sema, table->type, node->expression);
        LIST_PUSH(sema->context, &sema->variables, table);
        map_put(sema->context, &sema->string_tables, node->expression, table);
    }
    return ir_place(sema->module, table, node->span);
}

static Expression *lower_element(Sema *sema, const Node *node)
{
    Expression *array = lower_place(sema, node->operands[0]),
               *index = lower_after(sema, &array, node->operands[1]);
    if (!node->is_explicit)
        warn_of_index(sema, array->type, index);
    return ir_element(sema->module, array, index);
}

static Expression *place_by_kind(Sema *sema, const Node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
        return symbol_place(sema, node->symbol, node->span);
    case NODE_STRING:
        return string_place(sema, node);
    case NODE_OPAQUE:
        return node->expression ? copy(sema, node->expression) : NULL;
    case NODE_FIELD:
        return part_place(sema, lower_place(sema, node->operands[0]), node->symbol);
    case NODE_ELEMENT:
        return lower_element(sema, node);
    case NODE_DEREFERENCE: {
        Expression *pointer = lower_value(sema, node->operands[0]);
        return pointer->type->kind == TYPE_POINTER ? follow_pointer(sema, pointer) : NULL;
    }
    case NODE_TEMPORARY:
        return lower_temporary(sema, node->operands[0], node->is_extended);
    case NODE_ASSIGN:
    case NODE_UPDATE:
        return lower_assignment(sema, node, WANT_PLACE);
    case NODE_CONDITIONAL:
        return lower_conditional(sema, node, WANT_PLACE, NULL);
    case NODE_NO_OP_CAST:
    case NODE_COMMA:
        return lower_place(sema, lower_prelude(sema, node));
    default:
        return NULL;
    }
}

/* The IR's places take their qualifiers from the root, so a volatile field is reached through a pointer. */
Expression *lower_place(Sema *sema, const Node *node)
{
    if (lacks_address(node))
        report(sema, DIAGNOSTIC_UNSUPPORTED, node->span,
               "a choice between bit-fields is supported only for its value");
    descend(sema, node->span);
    Expression *place = lacks_address(node) ? NULL : place_by_kind(sema, node);
    ascend(sema);
    if (!place)
        return unknown_place(sema, node->type, node->span);
    /* A pointer to such an array has been refused. */
    if (is_unsized(node->type) && !place->type)
        return unknown_place(sema, array_type(sema, node->type->element, 1), node->span);
    if (node->kind != NODE_NO_OP_CAST)
        place->span = node->span;
    if ((node->type->qualifiers & QUALIFIER_VOLATILE) && !(place_qualifiers(place) & QUALIFIER_VOLATILE) &&
        place_space(place) != SPACE_PRIVATE && !is_unsized(node->type))
        place = ir_dereference(sema->module, cast_pointer(sema, take_address(sema, place), place->type,
                                                          place_qualifiers(place) | QUALIFIER_VOLATILE));
    return place;
}

/* ---- Reading ---- */

static Expression *load_variable(Sema *sema, const Node *node)
{
    Symbol *symbol = node->symbol;
    if (is_foreign(sema, symbol))
        return known_constant(sema, symbol)
                   ? copy(sema, known_constant(sema, symbol))
                   : ir_load(sema->module, foreign_place(sema, symbol, true, node->span));
    if (!symbol->is_automatic && !static_variable(sema, symbol, node->span) && symbol->node &&
        !symbol->value_failure && !is_reference(symbol->type))
        return lower_value(sema, symbol->node);
    Expression *place = lower_place(sema, node);
    const Variable *table = place->kind == EXPRESSION_VARIABLE && place->variable->storage == STORAGE_CONSTANT
                                ? place->variable
                                : NULL;
    return table && table->initializer->kind == EXPRESSION_CONSTANT ? copy(sema, table->initializer)
                                                                    : ir_load(sema->module, place);
}

static Expression *load_lanes(Sema *sema, const Node *node)
{
    const Node *vector = node->operands[0];
    Expression *source = vector->category == PRVALUE ? lower_value(sema, vector) : lower_load(sema, vector);
    if (node->type->kind != SOURCE_VECTOR)
        return ir_lane(sema->module, source, node->lanes[0]);
    Expression *swizzle = ir_expression(sema->module, EXPRESSION_SWIZZLE,
                                        lower_type(sema, node->type, node->span), node->span, 1, &source);
    memcpy(swizzle->lanes, node->lanes, sizeof swizzle->lanes);
    return swizzle;
}

/* A scalar is picked out of a vector or a struct that has just been composed, with no object made. */
static Expression *load_field(Sema *sema, const Node *node)
{
    const FieldLayout *placement = node->symbol->placement;
    const Node *object = node->operands[0],
               *value = object->kind == NODE_TEMPORARY ? object->operands[0] : NULL;
    if (placement->is_bit_field)
        return load_bits(sema, lower_place(sema, object), node->symbol);
    if (!value || needs_place(sema, value) || needs_destruction(sema, value->type) ||
        placement->has_no_field || value->type->record->is_union)
        return ir_load(sema->module, lower_place(sema, node));
    Expression *whole = lower_value(sema, value);
    if (whole->type->kind == TYPE_VECTOR)
        return ir_lane(sema->module, whole, placement->index);
    if (whole->kind == EXPRESSION_COMPOSE && placement->index < whole->operand_count)
        return whole->operands[placement->index];
    return ir_load(
        sema->module,
        part_place(sema, whole->kind == EXPRESSION_LOAD ? whole->operands[0] : place_of_value(sema, whole),
                   node->symbol));
}

Expression *lower_load(Sema *sema, const Node *object)
{
    const Record *record = object->type->record;
    if ((record && record->is_empty && sema->is_cplusplus) || named_function(object->type)) {
        lower_effect(sema, object);
        return ir_zero(sema->module, lower_type(sema, object->type, object->span), object->span);
    }
    switch (object->kind) {
    case NODE_VARIABLE:
        return load_variable(sema, object);
    case NODE_FIELD:
        return load_field(sema, object);
    case NODE_LANES:
        return load_lanes(sema, object);
    case NODE_ASSIGN:
    case NODE_UPDATE:
        return lower_assignment(sema, object, WANT_VALUE);
    case NODE_CONDITIONAL:
        return lower_conditional(sema, object, WANT_VALUE, NULL);
    case NODE_TEMPORARY:
        if (!needs_destruction(sema, object->type))
            return lower_value(sema, object->operands[0]);
        break;
    case NODE_NO_OP_CAST:
    case NODE_COMMA:
        if (!(object->type->qualifiers & QUALIFIER_VOLATILE) || lacks_address(object))
            return lower_load(sema, lower_prelude(sema, object));
        break;
    default:
        break;
    }
    return ir_load(sema->module, lower_place(sema, object));
}
