/* Lowering of `=`, the compound assignments, `++` and `--`. The target's address is computed first, then the
 * right operand, and then the target is read and written. C++ puts the right operand first. */
#include "parser/irgen/irgen.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"

/* For a bit-field or for lanes, the place is that of the struct or the vector around them. */
typedef struct {
    const Node *node;
    Expression *place;
} Destination;

static bool is_private_variable(const Expression *place)
{
    return place->kind == EXPRESSION_VARIABLE && variable_is_private(place->variable);
}

/* C++ allows some writes to a const object, such as to a mutable field. They go through a cast. */
void emit_assignment(Sema *sema, Expression *place, Expression *value, Span span)
{
    const Variable *variable = place_variable(place);
    if (place_space(place) == SPACE_CONSTANT ||
        (variable && variable->storage == STORAGE_HOST && (variable->qualifiers & QUALIFIER_CONST))) {
        Diagnostic *error = report(sema, DIAGNOSTIC_TYPE, place->span, "cannot assign to '%s', which is %s",
                                   span_excerpt(sema->context, place->span),
                                   place_space(place) == SPACE_CONSTANT ? "in constant memory" : "const");
        if (variable)
            NOTE(sema, error, variable->span, "'%s' is declared here", variable->name);
        return;
    }
    if (place_qualifiers(place) & QUALIFIER_CONST)
        place =
            ir_dereference(sema->module, cast_pointer(sema, take_address(sema, place), place->type,
                                                      place_qualifiers(place) & ~(unsigned)QUALIFIER_CONST));
    if (is_private_variable(place) && place->variable->storage == STORAGE_PARAMETER)
        map_add(sema->context, &sema->assigned, place->variable);
    value = fit_value(sema, value, place->type);
    emit(sema,
         ir_store(sema->module, place, is_private_variable(place) ? reclaim_temporary(sema, value) : value))
        ->span = span;
}

static Destination assign(Sema *sema, const Node *node, Want want, Expression **result);

static Destination lower_target(Sema *sema, const Node *node)
{
    if (!lacks_address(node) || node->kind == NODE_CONDITIONAL)
        return (Destination){node, lower_place(sema, node)};
    if (node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE)
        return assign(sema, node, WANT_PLACE, &(Expression *){0});
    return node->kind == NODE_FIELD || node->kind == NODE_LANES
               ? (Destination){node, lower_place(sema, node->operands[0])}
               : lower_target(sema, lower_prelude(sema, node));
}

static bool is_bits(Destination target)
{
    return target.node->kind == NODE_FIELD && lacks_address(target.node);
}

static Expression *load_target(Sema *sema, Destination target)
{
    Expression *place = copy(sema, target.place);
    if (is_bits(target))
        return load_bits(sema, place, target.node->symbol);
    if (target.node->kind != NODE_LANES)
        return ir_load(sema->module, place);
    Node vector = *target.node->operands[0], lanes = *target.node, *operand = &vector;
    vector = (Node){.kind = NODE_OPAQUE,
                    .category = LVALUE,
                    .span = vector.span,
                    .type = vector.type,
                    .expression = place};
    lanes.operands = &operand;
    return lower_load(sema, &lanes);
}

/* The missing lane of a three-lane `.hi` or `.odd` repeats the first, and is not stored. */
static void store_lanes(Sema *sema, Destination target, Expression *value, Span span)
{
    Expression *vector = target.place;
    if (vector->kind != EXPRESSION_VARIABLE)
        pin_place(sema, vector);
    bool is_own = expression_variable(value) &&
                  (!place_variable(vector) || place_variable(vector) == expression_variable(value));
    value = is_own ? spill_value(sema, "value", value) : make_simple(sema, value);
    const uint8_t *lanes = target.node->lanes;
    for (unsigned index = 0; index < target.node->type->count; index++)
        if (!index || lanes[index] != lanes[0])
            emit_assignment(sema, element_place(sema, copy(sema, vector), lanes[index]),
                            ir_lane(sema->module, copy(sema, value), index), span);
}

/* Copies the fields that lie in the first `size` bytes. */
static void store_data(Sema *sema, const Expression *place, const Expression *source, uint64_t size,
                       Span span)
{
    for (uint32_t index = 0; index < place->type->fields.count; index++) {
        const Field *field = &place->type->fields.items[index];
        Expression *to = ir_member(sema->module, copy(sema, place), index),
                   *from = ir_member(sema->module, copy(sema, source), index);
        if (field->offset + field->type->size <= size)
            emit_assignment(sema, to, ir_load(sema->module, from), span);
        else if (field->type->kind == TYPE_STRUCT && field->offset < size)
            store_data(sema, to, from, size - field->offset, span);
    }
}

bool has_reusable_tail_padding(const SourceType *type)
{
    const Record *record = type->record;
    return record && !record->is_union && record->data_size < record->lowered->size;
}

void store_without_padding(Sema *sema, Expression *place, Expression *value, const Record *record, Span span)
{
    pin_place(sema, place);
    store_data(sema, place, spill_value(sema, "value", reclaim_temporary(sema, value))->operands[0],
               record->data_size, span);
}

/* An object that may be a base class may share its tail padding with the derived class. */
static bool may_share_padding(const Node *target)
{
    bool is_complete = target->kind == NODE_ELEMENT ||
                       (target->kind == NODE_FIELD && !target->symbol->placement->is_base) ||
                       (target->kind == NODE_VARIABLE && !is_reference(target->symbol->type));
    return has_reusable_tail_padding(target->type) && !is_complete;
}

static void store_target(Sema *sema, Destination target, Expression *value, Span span)
{
    const Record *record = target.node->type->record;
    if (is_bits(target))
        store_bits(sema, target.place, target.node->symbol, value);
    else if (target.node->kind == NODE_LANES)
        store_lanes(sema, target, value, span);
    else if (record && record->is_empty && sema->is_cplusplus)
        return;
    else if (record && may_share_padding(target.node))
        store_without_padding(sema, target.place, value, record, span);
    else
        emit_assignment(sema, copy(sema, target.place), value, span);
}

/* In C++ an object on the right is bound to a reference, and is read only after the left has been evaluated.
 */
static bool may_change_object(const Node *node)
{
    if (!node)
        return false;
    bool may_change =
        node->kind == NODE_CALL || node->kind == NODE_STATEMENTS ||
        ((node->kind == NODE_ASSIGN || node->kind == NODE_UPDATE) &&
         (node->operands[0]->kind != NODE_VARIABLE || !is_arithmetic(node->operands[0]->symbol->type)));
    for (size_t index = 0; index < node->count && !may_change; index++)
        may_change = may_change_object(node->operands[index]);
    return may_change;
}

static Destination lower_sides(Sema *sema, const Node *node, Expression **source)
{
    const Node *right = node->operands[1];
    if (!node->is_right_first) {
        Destination target = lower_target(sema, node->operands[0]);
        *source = lower_after(sema, &target.place, right);
        return target;
    }
    bool reads_late =
        right->kind == NODE_LOAD && is_class(right->type) && !right->type->record->is_empty &&
        ((right->operands[0]->kind != NODE_CONDITIONAL && right->operands[0]->kind != NODE_ASSIGN) ||
         may_change_object(node->operands[0])) &&
        right->operands[0]->kind != NODE_TEMPORARY && right->operands[0]->kind != NODE_LANES;
    *source = lower_operand(sema, reads_late ? right->operands[0] : right);
    Block effects = {0}, *outer = redirect_statements(sema, &effects);
    Destination target = lower_target(sema, node->operands[0]);
    redirect_statements(sema, outer);
    append_effects(sema, &(Sequence){.items = &source, .count = 1}, &effects);
    *source = reads_late ? ir_load(sema->module, *source) : *source;
    return target;
}

static Destination assign(Sema *sema, const Node *node, Want want, Expression **result)
{
    Expression *value;
    Destination target = lower_sides(sema, node, &value);
    bool is_variable = is_private_variable(target.place) && target.node->kind != NODE_LANES;
    bool reads_back = want == WANT_VALUE && !node->is_postfix && (is_variable || is_bits(target));
    if (want == WANT_PLACE || reads_back)
        pin_place(sema, target.place);
    if (node->kind == NODE_UPDATE) {
        Expression *old = load_target(sema, target);
        if (node->is_postfix && want != WANT_EFFECT) {
            const char *hint = target.place->kind == EXPRESSION_VARIABLE
                                   ? context_format(sema->context, "old_%s", target.place->variable->name)
                                   : "old";
            *result = spill_value(sema, hint, old);
            old = is_variable ? old : *result;
        }
        node->operands[3]->expression = old;
        node->operands[4]->expression = value;
        value = lower_value(sema, node->operands[2]);
    }
    if (want == WANT_VALUE && !node->is_postfix && !reads_back) {
        value = value->kind == EXPRESSION_CONSTANT
                    ? value
                    : spill_value(sema, "value", reclaim_temporary(sema, value));
        *result = copy(sema, value);
    }
    store_target(sema, target, value, node->span);
    *result = reads_back           ? load_target(sema, target)
              : want == WANT_PLACE ? copy(sema, target.place)
                                   : *result;
    return target;
}

Expression *lower_assignment(Sema *sema, const Node *node, Want want)
{
    Expression *result = NULL;
    assign(sema, node, want, &result);
    return result;
}
