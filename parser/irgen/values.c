/* Lowering of prvalues, and of expressions whose value is dropped. */
#include "parser/irgen/cleanups.h"
#include "parser/irgen/irgen.h"
#include "parser/irgen/objects.h"
#include "parser/irgen/places.h"
#include "parser/irgen/sequence.h"
#include "parser/sema/classes.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/warnings.h"

static Expression *lower_constant(Sema *sema, const Node *node, const Type *type)
{
    Expression *constant = ir_constant(sema->module, type, node->value, node->span);
    constant->enumerator = node->enumerator;
    constant->is_hexadecimal = node->is_hexadecimal;
    return constant;
}

static Expression *lower_conversion(Sema *sema, const Node *node, const Type *type)
{
    Module *module = sema->module;
    Expression *value = lower_value(sema, node->operands[0]);
    const Type *from = value->type;
    if (is_function_pointer(sema, node->type) && named_function(node->operands[0]->type))
        return lower_function_pointer(sema, named_function(node->operands[0]->type), node->span);
    if (type_is_aggregate(from) || type_is_aggregate(type))
        return ir_zero(module, type, node->span);
    /* A kernel's pointer parameter is in global memory without saying so. */
    if (from->kind == TYPE_POINTER && from->space && type->space && from->space != type->space)
        report(sema, DIAGNOSTIC_ADDRESS_SPACE, node->span,
               "cannot convert '%s' to '%s': a pointer cannot change its address space",
               type_spelling(sema->context, from), type_spelling(sema->context, type));
    if (from->kind == TYPE_POINTER && type->kind == TYPE_POINTER)
        return node->is_explicit
                   ? ir_convert(module, value,
                                type_pointer(&module->types, type->element,
                                             type->space ? type->space : from->space, type->qualifiers))
                   : fit_value(sema, value, type);
    if ((from->kind == TYPE_POINTER || type->kind == TYPE_POINTER) && type->kind != TYPE_BOOL)
        value = ir_convert(module, value, type_scalar(TYPE_ULONG));
    else if (!node->is_explicit && type_is_scalar(from))
        warn_of_constant_conversion(sema, value, type_lane(type));
    return ir_convert(module, value, type);
}

static void lower_pair(Sema *sema, const Node *node, Expression **values)
{
    size_t first = node->is_right_first;
    values[first] = lower_value(sema, node->operands[first]);
    values[!first] = lower_after(sema, &values[first], node->operands[!first]);
}

/* To go backwards, the index is negated in a signed type that holds it. */
static Expression *lower_offset(Sema *sema, const Node *node)
{
    Module *module = sema->module;
    Expression *values[2];
    lower_pair(sema, node, values);
    Expression *index = values[1];
    if (node->operation == OPERATION_SUBTRACT) {
        index = type_is_signed(index->type) ? index : ir_convert(module, index, type_scalar(TYPE_LONG));
        index = index->kind == EXPRESSION_CONSTANT
                    ? ir_constant(module, index->type, (Scalar){.bits = -index->constant.bits}, index->span)
                    : ir_unary(module, OPERATION_NEGATE, index);
    }
    return ir_offset(module, values[0], index);
}

static Expression *lower_binary(Sema *sema, const Node *node, const Type *type)
{
    Expression *values[2];
    lower_pair(sema, node, values);
    if (node->kind == NODE_DISTANCE)
        return ir_expression(sema->module, EXPRESSION_DISTANCE, type, node->span, 2, values);
    Expression *result = ir_binary(sema->module, node->operation, values[0], values[1]);
    result->span = node->span;
    warn_of_binary(sema, node->syntax, result);
    return result;
}

static Expression *lower_unary(Sema *sema, const Node *node)
{
    Expression *operand = lower_value(sema, node->operands[0]);
    Scalar negated;
    if (node->operation == OPERATION_NEGATE && operand->kind == EXPRESSION_CONSTANT &&
        !operand->is_hexadecimal && (type_is_floating(operand->type) || type_is_signed(operand->type)) &&
        fold_unary(node->operation, operand->type, operand->constant, &negated) == FOLD_OK)
        return ir_constant(sema->module, operand->type, negated, node->span);
    return node->operation == OPERATION_ADD ? operand : ir_unary(sema->module, node->operation, operand);
}

static Expression *lower_vector(Sema *sema, const Node *node, const Type *type)
{
    Expression **parts = NEW_ARRAY(sema->context, Expression *, node->count), *lanes[MAXIMUM_LANES];
    size_t count = 0;
    lower_in_order(sema, node->operands, node->count, parts);
    for (size_t index = 0; index < node->count; index++) {
        bool is_vector = parts[index]->type->kind == TYPE_VECTOR;
        Expression *part = is_vector ? make_simple(sema, parts[index]) : parts[index];
        for (unsigned lane = 0; lane < type_lane_count(part->type); lane++)
            lanes[count++] = is_vector ? ir_lane(sema->module, copy(sema, part), lane) : part;
    }
    return ir_expression(sema->module, EXPRESSION_COMPOSE, type, node->span, count, lanes);
}

/* A null pointer stays null. */
static Expression *lower_base_pointer(Sema *sema, const Node *node, const Type *type)
{
    Module *module = sema->module;
    const Node *operand = node->operands[0];
    int64_t offset = (int64_t)(node->symbol->placement->offset / 8) * (node->is_explicit ? -1 : 1);
    Expression *pointer = lower_value(sema, operand);
    if (!offset || operand->kind == NODE_ADDRESS || operand->kind == NODE_VARIABLE)
        return move_pointer(sema, pointer, offset, type->element);
    pointer = make_simple(sema, pointer);
    Expression *moved = move_pointer(sema, copy(sema, pointer), offset, type->element);
    return ir_select(module, ir_convert(module, pointer, type_scalar(TYPE_BOOL)), moved,
                     ir_zero(module, moved->type, node->span));
}

static Expression *lower_new(Sema *sema, const Node *node)
{
    Expression *pointer = spill_value(sema, "address", lower_value(sema, node->operands[0]));
    lower_into(sema, node->operands[1], follow_pointer(sema, copy(sema, pointer)));
    return copy(sema, pointer);
}

const Node *lower_prelude(Sema *sema, const Node *node)
{
    if (node->kind == NODE_STATEMENTS) {
        ir_append_block(sema->module, sema->frame.block, node->block);
    } else if (node->kind == NODE_SAVE) {
        size_t count = node->count / 2;
        Node **saved = NEW_ARRAY(sema->context, Node *, count);
        Expression **values = NEW_ARRAY(sema->context, Expression *, count);
        for (size_t index = 0; index < count; index++)
            saved[index] = node->operands[2 * index];
        lower_in_order(sema, saved, count, values);
        for (size_t index = 0; index < count; index++)
            node->operands[2 * index + 1]->expression = values[index];
    } else {
        for (size_t index = 0; index + 1 < node->count; index++)
            lower_effect(sema, node->operands[index]);
    }
    return node->operands[node->count - 1];
}

static Expression *lower_by_kind(Sema *sema, const Node *node, const Type *type)
{
    Module *module = sema->module;
    switch (node->kind) {
    case NODE_CONSTANT:
        return lower_constant(sema, node, type);
    case NODE_OPAQUE:
        return node->expression
                   ? copy(sema, node->expression)
                   : ir_read(module, ir_temporary(module, "unknown", type, node->span), node->span);
    case NODE_VARIABLE:
        return lower_this(sema, node);
    case NODE_LOAD:
        return lower_load(sema, node->operands[0]);
    case NODE_DECAY:
        return take_address(sema, element_place(sema, lower_place(sema, node->operands[0]), 0));
    case NODE_ADDRESS:
        return fit_value(sema, take_address(sema, lower_place(sema, node->operands[0])), type);
    case NODE_CONVERT:
        return lower_conversion(sema, node, type);
    case NODE_OFFSET:
        return lower_offset(sema, node);
    case NODE_DISTANCE:
    case NODE_BINARY:
        return lower_binary(sema, node, type);
    case NODE_UNARY:
        return lower_unary(sema, node);
    case NODE_LOGICAL:
        return lower_logical(sema, node);
    case NODE_MASK:
        return lower_mask(sema, node);
    case NODE_BLEND:
        return lower_blend(sema, node);
    case NODE_CONDITIONAL:
        return lower_conditional(sema, node, WANT_VALUE, NULL);
    case NODE_VECTOR:
        return lower_vector(sema, node, type);
    case NODE_LANES:
        return lower_load(sema, node);
    case NODE_ASSIGN:
    case NODE_UPDATE:
        return lower_assignment(sema, node, WANT_VALUE);
    case NODE_CALL:
        return lower_call(sema, node, NULL);
    case NODE_LIBRARY:
        return lower_library_call(sema, node);
    case NODE_BASE_POINTER:
        return lower_base_pointer(sema, node, type);
    case NODE_NEW:
        return lower_new(sema, node);
    case NODE_AGGREGATE:
        return lower_aggregate(sema, node);
    case NODE_NO_OP_CAST:
    case NODE_COMMA:
    case NODE_STATEMENTS:
    case NODE_SAVE:
        return lower_value(sema, lower_prelude(sema, node));
    default:
        return ir_zero(module, type, node->span);
    }
}

Expression *lower_value(Sema *sema, const Node *node)
{
    size_t errors = sema->errors.count;
    const Type *type = lower_type(sema, node->type, node->span);
    Expression *value = NULL;
    descend(sema, node->span);
    if (sema->errors.count == errors && node->kind != NODE_NOTHING && needs_place(sema, node))
        value = ir_load(sema->module, build_temporary(sema, node));
    else if (sema->errors.count == errors)
        value = lower_by_kind(sema, node, type);
    ascend(sema);
    if (!value || sema->errors.count != errors)
        return ir_zero(sema->module, type, node->span);
    if (node->kind != NODE_NO_OP_CAST && (node->kind != NODE_CONVERT || node->is_explicit))
        value->span = node->span;
    return value;
}

Expression *lower_operand(Sema *sema, const Node *node)
{
    if (node->type->kind != SOURCE_VOID)
        return node->category == PRVALUE ? lower_value(sema, node) : lower_place(sema, node);
    lower_effect(sema, node);
    return NULL;
}

void drop_result(Sema *sema, Expression *result)
{
    result = result ? reclaim_temporary(sema, result) : NULL;
    if (expression_is_action(result))
        emit(sema, ir_evaluate(sema->module, result));
}

static void lower_repetition(Sema *sema, const Node *node)
{
    Block *outer = redirect_statements(sema, &emit_index_loop(sema, node->operands[2]->value.bits,
                                                              node->operands[3]->value.bits,
                                                              &node->operands[1]->expression, node->span)
                                                  ->body);
    emit_effect(sema, node->operands[0]);
    redirect_statements(sema, outer);
}

void lower_effect(Sema *sema, const Node *node)
{
    descend(sema, node->span);
    bool makes_object =
        node->category == PRVALUE &&
        (node->kind == NODE_CONSTRUCT || (node->type->kind != SOURCE_VOID &&
                                          (needs_place(sema, node) || needs_destruction(sema, node->type))));
    switch (makes_object ? NODE_TEMPORARY : node->kind) {
    case NODE_TEMPORARY:
        lower_temporary(sema, makes_object ? node : node->operands[0], false);
        break;
    case NODE_ASSIGN:
    case NODE_UPDATE:
        lower_assignment(sema, node, WANT_EFFECT);
        break;
    case NODE_CONDITIONAL:
        lower_conditional(sema, node, WANT_EFFECT, NULL);
        break;
    case NODE_CALL:
        drop_result(sema, lower_call(sema, node, NULL));
        break;
    case NODE_LIBRARY:
        drop_result(sema, lower_library_call(sema, node));
        break;
    case NODE_DESTROY:
        emit_destruction(sema, pin_place(sema, lower_place(sema, node->operands[0])),
                         node->operands[0]->type);
        break;
    case NODE_REPEAT:
        lower_repetition(sema, node);
        break;
    case NODE_CONVERT:
    case NODE_NO_OP_CAST:
    case NODE_COMMA:
    case NODE_STATEMENTS:
    case NODE_LOAD:
    case NODE_FIELD:
    case NODE_LANES:
    case NODE_DEREFERENCE:
        lower_effect(sema, lower_prelude(sema, node));
        break;
    case NODE_VARIABLE:
        /* A lambda captures the variable even if its value is dropped, and a copy constructor makes that
         * observable. */
        if (node->symbol->is_automatic && !has_word(node->symbol, WORD_CONSTEXPR) &&
            is_passed_indirectly(sema, node->type))
            symbol_place(sema, node->symbol, node->span);
        break;
    default:
        if (node->count)
            lower_operand(sema, node);
    }
    ascend(sema);
}
