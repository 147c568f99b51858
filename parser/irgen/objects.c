/* Objects and their initialization. A prvalue that is plain data is computed and then stored. One that runs
 * code with the object's address, or that the IR has no value for, is constructed in place. */
#include "parser/irgen/objects.h"
#include "parser/irgen/cleanups.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/classes.h"

bool needs_place(Sema *sema, const Node *node)
{
    if (node->kind == NODE_NOTHING)
        return true;
    if (node->category != PRVALUE || (node->type->kind != SOURCE_ARRAY && !is_class(node->type)))
        return false;
    if (node->kind == NODE_NO_OP_CAST || node->kind == NODE_COMMA || node->kind == NODE_SAVE ||
        node->kind == NODE_STATEMENTS)
        return node->needs_place || needs_place(sema, node->operands[node->count - 1]);
    if (node->kind == NODE_CONDITIONAL)
        return node->needs_place || needs_place(sema, node->operands[1]) ||
               needs_place(sema, node->operands[2]);
    if (node->kind == NODE_CALL)
        return is_passed_indirectly(sema, node->type);
    for (size_t index = 0; node->kind == NODE_AGGREGATE && index < node->count; index++)
        if (node->operands[index] && needs_place(sema, node->operands[index]))
            return true;
    return node->needs_place ||
           (node->kind == NODE_AGGREGATE && is_class(node->type) && node->type->record->is_irregular);
}

static bool may_read_object(const Node *node)
{
    if (!node || node->kind == NODE_CONSTANT || node->kind == NODE_ZERO)
        return false;
    if (node->kind == NODE_VARIABLE)
        return !is_arithmetic(node->symbol->type);
    for (size_t index = 0; index < node->count; index++)
        if (may_read_object(node->operands[index]))
            return true;
    return !node->count || node->kind == NODE_CALL || node->kind == NODE_STATEMENTS;
}

Node *build_in_order(Node *node)
{
    if (!node || node->category != PRVALUE)
        return node;
    if (node->kind == NODE_AGGREGATE)
        node->needs_place |= may_read_object(node);
    else if (node->kind != NODE_NO_OP_CAST && node->kind != NODE_COMMA && node->kind != NODE_CONDITIONAL &&
             node->kind != NODE_REPEAT && node->kind != NODE_IN_PLACE && node->kind != NODE_SAVE)
        return node;
    for (size_t index = 0; index < node->count; index++)
        build_in_order(node->operands[index]);
    return node;
}

static const Symbol *part_at(const Node *aggregate, size_t index)
{
    const Record *record = aggregate->type->record;
    return !record ? NULL : record->is_union ? aggregate->symbol : record->parts.items[index];
}

Expression *lower_aggregate(Sema *sema, const Node *node)
{
    const Type *type = lower_type(sema, node->type, node->span);
    Expression **values = NEW_ARRAY(sema->context, Expression *, node->count);
    lower_in_order(sema, node->operands, node->count, values);
    ExpressionList fields = {0};
    uint32_t member = 0;
    for (size_t index = 0; index < node->count; index++) {
        const Symbol *part = part_at(node, index);
        if (!values[index] || (part && part->placement->has_no_field))
            continue;
        size_t position = part ? part->placement->index : index;
        member = type->is_union ? (uint32_t)position : 0;
        while (!type->is_union && fields.count < position)
            LIST_PUSH(sema->context, &fields,
                      ir_zero(sema->module, type_part(type, fields.count), node->span));
        LIST_PUSH(sema->context, &fields, fit_value(sema, values[index], type_part(type, position)));
    }
    Expression *whole =
        ir_expression(sema->module, EXPRESSION_COMPOSE, type, node->span, fields.count, fields.items);
    whole->member = member;
    return whole;
}

static void store_zero(Sema *sema, const Expression *place, const SourceType *type, Span span)
{
    if (!is_class(type) || !type->record->is_empty)
        emit_assignment(sema, copy(sema, place), ir_zero(sema->module, place->type, span), span);
}

void lower_into_part(Sema *sema, const Node *node, const Expression *object, const Symbol *part)
{
    /* No constructor sets the byte of an empty member, yet a copy of the whole reads it. */
    if (is_class(part->type) && part->type->record->is_empty && !part->placement->is_base &&
        !part->placement->has_no_field && needs_place(sema, node)) {
        Expression *member = part_place(sema, copy(sema, object), part);
        emit_assignment(sema, member, ir_zero(sema->module, member->type, node->span), node->span);
    }
    if (node->kind == NODE_NOTHING)
        return;
    if (part->placement->is_bit_field)
        store_bits(sema, copy(sema, object), part, lower_value(sema, node));
    else if (part->placement->has_no_field && is_class(part->type) && part->type->record->is_empty &&
             !needs_place(sema, node))
        drop_result(sema, lower_value(sema, node));
    else
        lower_into(sema, node, part_place(sema, copy(sema, object), part));
}

/* What is left out is zero, and so is the rest of each bit-field's unit. */
static void build_aggregate(Sema *sema, const Node *node, const Expression *place)
{
    const Record *record = node->type->record;
    bool has_gaps = node->count < (record ? record->parts.count : node->type->count) ||
                    (record && record->has_bit_fields);
    for (size_t index = 0; index < node->count; index++)
        has_gaps |= !node->operands[index];
    if (has_gaps)
        store_zero(sema, place, node->type, node->span);
    for (size_t index = 0; index < node->count; index++) {
        if (node->operands[index] && node->is_constructor && !part_at(node, index)->placement->is_base)
            emit_into_part(sema, node->operands[index], place, part_at(node, index));
        else if (node->operands[index] && record)
            lower_into_part(sema, node->operands[index], place, part_at(node, index));
        else if (node->operands[index])
            lower_into(sema, node->operands[index], element_place(sema, copy(sema, place), index));
    }
}

Statement *emit_index_loop(Sema *sema, uint64_t first, uint64_t end, Expression **index, Span span)
{
    Module *module = sema->module;
    const Type *type = type_scalar(TYPE_INT);
    Variable *counter = ir_temporary(module, "index", type, span);
    Block *scope = &emit(sema, ir_statement(module, STATEMENT_BLOCK, span))->body;
    ir_append(module, scope, ir_declare(module, counter, ir_integer(module, type, (int64_t)first, span)));
    Statement *loop = ir_append(module, scope, ir_statement(module, STATEMENT_LOOP, span));
    loop->value = ir_binary(module, OPERATION_LESS, ir_read(module, counter, span),
                            ir_integer(module, type, (int64_t)end, span));
    ir_append(module, &loop->step,
              ir_assign(module, counter,
                        ir_binary(module, OPERATION_ADD, ir_read(module, counter, span),
                                  ir_integer(module, type, 1, span))));
    *index = ir_read(module, counter, span);
    return loop;
}

static void build_elements(Sema *sema, const Node *node, const Expression *place)
{
    Expression **index = &node->operands[1]->expression;
    if (node->operands[4])
        lower_into(sema, node->operands[4], place);
    Block *outer =
        redirect_statements(sema, &emit_index_loop(sema, node->operands[2]->value.bits,
                                                   node->operands[3]->value.bits, index, node->span)
                                       ->body);
    emit_into(sema, node->operands[0], ir_element(sema->module, copy(sema, place), copy(sema, *index)));
    redirect_statements(sema, outer);
}

void lower_into(Sema *sema, const Node *node, const Expression *place)
{
    descend(sema, node->span);
    switch (needs_place(sema, node) ? node->kind : NODE_OPAQUE) {
    case NODE_NOTHING:
        break;
    case NODE_CONSTRUCT:
    case NODE_CALL:
        if (node->is_zeroed)
            store_zero(sema, place, node->type, node->span);
        lower_call(sema, node, place);
        break;
    case NODE_AGGREGATE:
        build_aggregate(sema, node, place);
        break;
    case NODE_REPEAT:
        build_elements(sema, node, place);
        break;
    case NODE_IN_PLACE:
        node->operands[1]->expression = copy(sema, place);
        lower_into(sema, node->operands[0], place);
        break;
    case NODE_CONDITIONAL:
        lower_conditional(sema, node, WANT_EFFECT, place);
        break;
    case NODE_NO_OP_CAST:
    case NODE_COMMA:
    case NODE_STATEMENTS:
    case NODE_SAVE:
        lower_into(sema, lower_prelude(sema, node), place);
        break;
    default:
        /* The one byte of an empty base overlaps its neighbour, so it must not be written. */
        if (place->kind == EXPRESSION_DEREFERENCE && is_class(node->type) && node->type->record->is_empty)
            drop_result(sema, lower_value(sema, node));
        else if ((place->kind == EXPRESSION_DEREFERENCE || place->kind == EXPRESSION_MEMBER) &&
                 has_reusable_tail_padding(node->type))
            store_without_padding(sema, copy(sema, place), lower_value(sema, node), node->type->record,
                                  node->span);
        else
            emit_assignment(sema, copy(sema, place), lower_value(sema, node), node->span);
    }
    ascend(sema);
}

/* A store to a bit-field reads its neighbours, so they must not be unset. */
void declare_storage(Sema *sema, Block *block, Variable *variable, const SourceType *type)
{
    const Record *record = innermost(type)->record;
    Expression *value = record && (record->has_bit_fields || (record->is_empty && is_class(type)))
                            ? ir_zero(sema->module, variable->type, variable->span)
                            : NULL;
    variable->qualifiers &= ~(unsigned)QUALIFIER_CONST;
    ir_append(sema->module, block, ir_declare(sema->module, variable, value));
    if (value && record->is_empty)
        map_put(sema->context, &sema->known_values, variable, value);
}

void hoist_declaration(Sema *sema, Statement *declaration, Block *outer)
{
    Module *module = sema->module;
    Variable *variable = declaration->variable;
    variable->qualifiers &= ~(unsigned)QUALIFIER_CONST;
    ir_append(module, outer, ir_declare(module, variable, NULL));
    *declaration = declaration->value ? *ir_assign(module, variable, declaration->value)
                                      : *ir_statement(module, STATEMENT_BLOCK, declaration->span);
}

static Expression *build_in(Sema *sema, Block *block, const Node *value)
{
    Variable *variable = ir_variable(sema->module, is_class(value->type) ? "object" : "value",
                                     lower_type(sema, value->type, value->span), STORAGE_LOCAL, value->span);
    declare_storage(sema, block, variable, value->type);
    lower_into(sema, value, ir_place(sema->module, variable, value->span));
    return ir_place(sema->module, variable, value->span);
}

Expression *build_temporary(Sema *sema, const Node *value)
{
    return build_in(sema, sema->frame.block, value);
}

/* A temporary in an arm of a conditional is declared outside it, with a flag if it must be destroyed. */
Expression *lower_temporary(Sema *sema, const Node *value, bool is_extended)
{
    Module *module = sema->module;
    bool is_conditional = sema->frame.is_conditional;
    Expression *place;
    if (is_conditional || needs_place(sema, value)) {
        place = build_in(sema, is_conditional ? sema->frame.root : sema->frame.block, value);
    } else {
        Expression *bits = reclaim_temporary(sema, lower_value(sema, value));
        Variable *variable = ir_variable(
            module, "value",
            bits->type->kind == TYPE_POINTER ? lower_type(sema, value->type, value->span) : bits->type,
            STORAGE_LOCAL, value->span);
        emit(sema, ir_declare(module, variable, bits));
        if (is_class(value->type) && value->type->record->is_empty)
            map_put(sema->context, &sema->known_values, variable, bits);
        place = ir_place(module, variable, value->span);
    }
    Cleanup *cleanup = schedule_cleanup(sema, is_extended ? &sema->frame.cleanups : &sema->frame.temporaries,
                                        copy(sema, place), value->type);
    if (cleanup && is_conditional) {
        cleanup->is_alive =
            ir_variable(module, "is_alive", type_scalar(TYPE_BOOL), STORAGE_LOCAL, value->span);
        ir_append(module, sema->frame.root,
                  ir_declare(module, cleanup->is_alive, ir_bool(module, false, value->span)));
        emit(sema, ir_assign(module, cleanup->is_alive, ir_bool(module, true, value->span)));
    }
    return place;
}
