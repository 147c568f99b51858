/* Constructors for the nodes of the typed tree, and small questions about them. */
#include "parser/sema/sema.h"

Node *new_node(Sema *sema, NodeKind kind, const SourceType *type, Category category, Span span, size_t count,
               Node *const *operands)
{
    for (size_t index = 0; operands && index < count; index++)
        if (!operands[index])
            return NULL;
    Node *node = context_allocate(sema->context, 1, sizeof(Node) + count * sizeof(Node *));
    *node = (Node){.kind = kind,
                   .category = category,
                   .count = (uint32_t)count,
                   .span = span,
                   .type = type,
                   .operands = count ? (Node **)(node + 1) : NULL};
    for (size_t index = 0; operands && index < count; index++)
        node->operands[index] = operands[index];
    return node;
}

Node *wrap_node(Sema *sema, NodeKind kind, const SourceType *type, Category category, Node *operand)
{
    return operand ? new_node(sema, kind, type, category, operand->span, 1, &operand) : NULL;
}

Node *leaf_node(Sema *sema, NodeKind kind, const SourceType *type, Category category, Span span)
{
    return new_node(sema, kind, type, category, span, 0, NULL);
}

Node *constant_node(Sema *sema, const SourceType *type, Scalar value, Span span)
{
    Node *node = leaf_node(sema, NODE_CONSTANT, type, PRVALUE, span);
    node->value = value;
    return node;
}

Node *integer_node(Sema *sema, SourceKind kind, int64_t value, Span span)
{
    return constant_node(sema, basic_type(sema, kind), (Scalar){.integer = value}, span);
}

Node *opaque_node(Sema *sema, const SourceType *type, Category category, Expression *expression, Span span)
{
    Node *node = leaf_node(sema, NODE_OPAQUE, type, category, span);
    node->expression = expression;
    return node;
}

Category category_of(const SourceType *type)
{
    if (!is_reference(type))
        return PRVALUE;
    return type->kind == SOURCE_LVALUE_REFERENCE || type->element->kind == SOURCE_FUNCTION ? LVALUE : XVALUE;
}

Node *declval_node(Sema *sema, const SourceType *type, Span span)
{
    return opaque_node(sema, referent(type), category_of(type), NULL, span);
}

Node *repeat_node(Sema *sema, const SourceType *type, Node *each, Node *index, uint64_t first, uint64_t end)
{
    Span span = index->span;
    Node *operands[] = {each, index, integer_node(sema, SOURCE_LONG, (int64_t)first, span),
                        integer_node(sema, SOURCE_LONG, (int64_t)end, span), index};
    Node *node = new_node(sema, NODE_REPEAT, type, PRVALUE, span, COUNT_OF(operands), operands);
    if (node) {
        node->operands[4] = NULL;
        node->needs_place = true;
    }
    return node;
}

Node *no_op_cast(Sema *sema, Node *node, const SourceType *type, Category category)
{
    if (!node || (node->type == type && node->category == category))
        return node;
    Node *label = wrap_node(sema, NODE_NO_OP_CAST, type, category, node);
    label->needs_place = node->needs_place;
    return label;
}

const Symbol *bit_field_of(const Node *node)
{
    switch (node->kind) {
    case NODE_FIELD:
        return node->symbol->placement->is_bit_field ? node->symbol : NULL;
    case NODE_ASSIGN:
    case NODE_UPDATE:
    case NODE_NO_OP_CAST:
        return node->is_postfix ? NULL : bit_field_of(node->operands[0]);
    case NODE_COMMA:
        return bit_field_of(node->operands[node->count - 1]);
    case NODE_CONDITIONAL:
        if (node->category == PRVALUE)
            return NULL;
        return bit_field_of(node->operands[1]) ? bit_field_of(node->operands[1])
                                               : bit_field_of(node->operands[2]);
    default:
        return NULL;
    }
}

bool lacks_address(const Node *node)
{
    return node->kind == NODE_LANES || bit_field_of(node);
}
