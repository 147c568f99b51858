/* The built-in arithmetic, comparisons and logic, on scalars, vectors and pointers. */
#include "parser/sema/access.h"
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/conversions.h"
#include "parser/sema/expressions.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/operators.h"

static bool is_number(const SourceType *type)
{
    return is_arithmetic(lane_of(type)) || is_integral(type);
}

static bool is_whole(const SourceType *type)
{
    return is_integral(lane_of(type));
}

static bool is_flexible(const Node *node)
{
    return node->type->kind == SOURCE_FLEXIBLE;
}

/* The type that a value has as an operand of arithmetic. */
static const SourceType *working_type(Sema *sema, const Node *value)
{
    const SourceType *type = value->type;
    if (type->kind != SOURCE_VECTOR)
        return is_flexible(value) ? basic_type(sema, SOURCE_FLOAT) : promotion_of(sema, value);
    return type->element->kind == SOURCE_HALF ? shaped_like(sema, basic_type(sema, SOURCE_FLOAT), type)
                                              : type->bare;
}

/* The usual arithmetic conversions, C99 6.3.1.8. The kinds are in order of rank, so the result is the greater
 * of the two. */
static const SourceType *common_type(Sema *sema, const Node *left, const Node *right)
{
    const SourceType *first = working_type(sema, left), *second = working_type(sema, right);
    if (first->kind == SOURCE_VECTOR || second->kind == SOURCE_VECTOR) {
        const SourceType *vector = first->kind == SOURCE_VECTOR ? first : second,
                         *other = vector == first ? second : first;
        return (other->kind == SOURCE_VECTOR ? other == vector : is_whole(other) || !is_whole(vector))
                   ? vector
                   : NULL;
    }
    const SourceType *greater = first->kind > second->kind ? first : second,
                     *lesser = greater == first ? second : first;
    return greater->kind == SOURCE_LONG_LONG && lesser->kind == SOURCE_UNSIGNED_LONG
               ? basic_type(sema, SOURCE_UNSIGNED_LONG_LONG)
               : greater;
}

static bool is_literal_like(Sema *sema, const Node *node)
{
    return (is_flexible(node) || is_integer(node->type)) && fold_literal(sema, node, &(Scalar){0});
}

bool convert_to_common_type(Sema *sema, Node **left, Node **right)
{
    if (!is_number((*left)->type) || !is_number((*right)->type))
        return false;
    bool stays_flexible = (is_flexible(*left) || is_flexible(*right)) && is_literal_like(sema, *left) &&
                          is_literal_like(sema, *right);
    const SourceType *type =
        stays_flexible ? basic_type(sema, SOURCE_FLEXIBLE) : common_type(sema, *left, *right);
    if (type) {
        *left = convert_number(sema, *left, type);
        *right = convert_number(sema, *right, type);
    }
    return type;
}

Node *reject_operands(Sema *sema, const Syntax *syntax, const Node *left, const Node *right)
{
    Diagnostic *error = report(sema, DIAGNOSTIC_TYPE, syntax->token ? syntax->token->span : syntax->span,
                               "'%s' cannot take '%s' and '%s'", operator_sign(syntax),
                               spell(sema, left->type->bare), spell(sema, right->type->bare));
    if (syntax->operation == OPERATION_REMAINDER && is_number(left->type) && is_number(right->type))
        NOTE(sema, error, NO_SPAN, "fmod() gives a floating remainder");
    return NULL;
}

static Node *binary_node(Sema *sema, NodeKind kind, const SourceType *type, const Syntax *syntax, Node *left,
                         Node *right)
{
    Node *node = new_node(sema, kind, type, PRVALUE, syntax->span, 2, (Node *[]){left, right});
    if (node) {
        node->operation = syntax->operation;
        node->syntax = syntax;
    }
    return node;
}

static Node *mask_node(Sema *sema, const Syntax *syntax, Node *left, Node *right)
{
    const Type *lane = type_integer(type_scalar(scalar_kind(sema, left->type->element->kind))->size, true);
    return binary_node(sema, NODE_MASK, shaped_like(sema, raise_type(sema, lane), left->type), syntax, left,
                       right);
}

/* In a dialect that has arithmetic on halves, each operation rounds its result to a half. */
static const SourceType *half_result(const Sema *sema, const SourceType *left, const SourceType *right)
{
    const SourceType *half =
                         lane_of(left)->kind == SOURCE_HALF && right->kind != SOURCE_VECTOR ? left : right,
                     *other = half == left ? right : left;
    return sema->rules->rounds_half && lane_of(half)->kind == SOURCE_HALF &&
                   (other == half || is_whole(other) || half->kind == SOURCE_VECTOR)
               ? half
               : NULL;
}

/* ---- Pointers ---- */

/* C++17 [expr]: the cv-combined type of two similar types. */
static const SourceType *combine(Sema *sema, const SourceType *left, const SourceType *right)
{
    const SourceType *bare = left->kind == SOURCE_POINTER && right->kind == SOURCE_POINTER
                                 ? pointer_to(sema, combine(sema, left->element, right->element))
                                 : left->bare;
    bool differs_inside =
        left->kind == SOURCE_POINTER && sema->is_cplusplus && (bare != left->bare || bare != right->bare);
    return with_qualifiers(sema, bare,
                           left->qualifiers | right->qualifiers | (differs_inside ? QUALIFIER_CONST : 0),
                           left->space == right->space ? left->space : SPACE_UNKNOWN);
}

bool unify_pointers(Sema *sema, Node **left, Node **right)
{
    const SourceType *first = (*left)->type, *second = (*right)->type, *type = NULL;
    bool is_first_null = is_null_constant(sema, *left), is_second_null = is_null_constant(sema, *right);
    if (is_function_pointer(sema, first) || is_function_pointer(sema, second)) {
        type = forget_functions(sema, is_function_pointer(sema, first) ? first : second);
    } else if (is_first_null || is_second_null) {
        type = is_second_null && (!is_first_null || !is_integer(first)) ? first : second;
    } else if (first->kind == SOURCE_POINTER && second->kind == SOURCE_POINTER) {
        bool follows_second =
            second->element->kind == SOURCE_VOID || is_base_of(sema, second->element, first->element);
        type = pointer_to(sema, follows_second ? combine(sema, second->element, first->element)
                                               : combine(sema, first->element, second->element));
    }
    if (!type || (type->kind != SOURCE_POINTER && type->kind != SOURCE_NULL))
        return false;
    *left = convert_standard(sema, *left, type);
    *right = *left ? convert_standard(sema, *right, type) : NULL;
    return true;
}

static Node *apply_to_pointers(Sema *sema, const Syntax *syntax, Node *left, Node *right)
{
    Operation operation = syntax->operation;
    const Instance *first = named_function(left->type), *second = named_function(right->type);
    if ((first || second) && (operation == OPERATION_EQUAL || operation == OPERATION_NOT_EQUAL) &&
        (first || is_null_constant(sema, left)) && (second || is_null_constant(sema, right)))
        return sequence_node(
            sema, left,
            sequence_node(sema, right,
                          integer_node(sema, SOURCE_BOOL, (first == second) == (operation == OPERATION_EQUAL),
                                       syntax->span)));
    /* A null pointer constant can be compared with a pointer for equality, but not for order. */
    if (sema->errors.is_substituting && operation != OPERATION_EQUAL && operation != OPERATION_NOT_EQUAL &&
        operation_is_comparison(operation) &&
        (left->type->kind != SOURCE_POINTER || right->type->kind != SOURCE_POINTER))
        return reject_operands(sema, syntax, left, right);
    if (operation_is_comparison(operation))
        return unify_pointers(sema, &left, &right)
                   ? binary_node(sema, NODE_BINARY, basic_type(sema, SOURCE_BOOL), syntax, left, right)
                   : reject_operands(sema, syntax, left, right);
    if ((operation == OPERATION_ADD || operation == OPERATION_SUBTRACT) &&
        left->type->kind == SOURCE_POINTER && is_integral(right->type))
        return offset_pointer(sema, left, right, operation);
    if (operation == OPERATION_ADD && is_integral(left->type) && right->type->kind == SOURCE_POINTER) {
        Node *sum = offset_pointer(sema, right, left, operation);
        if (sum)
            sum->is_right_first = true;
        return sum;
    }
    if (operation != OPERATION_SUBTRACT || left->type->kind != SOURCE_POINTER ||
        !are_similar(sema, left->type, right->type))
        return reject_operands(sema, syntax, left, right);
    return require_complete(sema, left->type->element, left->span)
               ? binary_node(sema, NODE_DISTANCE, basic_type(sema, SOURCE_LONG), syntax, left, right)
               : NULL;
}

/* ---- Numbers ---- */

/* In CUDA only half2 has vector operators. kcc gives the other vectors those of .k, except during template
 * substitution, where that could change which overload is chosen. */
static bool lacks_operators(const Sema *sema, const SourceType *type)
{
    return sema->errors.is_substituting && is_class(type) && lane_of(type)->kind != SOURCE_HALF;
}

Node *operand_value(Sema *sema, Node *operand)
{
    return is_typed(operand) && operand->type->kind == SOURCE_RECORD ? operand : to_value(sema, operand);
}

static Node *apply_logical(Sema *sema, const Syntax *syntax, Node *left, Node *right)
{
    if (!is_typed(left) || !is_typed(right) || sema->errors.is_substituting ||
        (left->type->kind != SOURCE_VECTOR && right->type->kind != SOURCE_VECTOR)) {
        left = to_condition(sema, left);
        return binary_node(sema, NODE_LOGICAL, basic_type(sema, SOURCE_BOOL), syntax, left,
                           to_condition(sema, right));
    }
    if (!(left = to_value(sema, left)) || !(right = to_value(sema, right)))
        return NULL;
    return convert_to_common_type(sema, &left, &right) ? mask_node(sema, syntax, left, right)
                                                       : reject_operands(sema, syntax, left, right);
}

Node *builtin_binary(Sema *sema, const Syntax *syntax, Node *left, Node *right)
{
    Operation operation = syntax->operation;
    if (operation >= OPERATION_AND)
        return apply_logical(sema, syntax, left, right);
    left = operand_value(sema, left);
    right = operand_value(sema, right);
    if (!left || !right)
        return NULL;
    const SourceType *first = left->type, *second = right->type;
    bool compares = operation_is_comparison(operation),
         shifts = operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT;
    if (first->kind == SOURCE_POINTER || second->kind == SOURCE_POINTER || first->kind == SOURCE_NULL ||
        second->kind == SOURCE_NULL)
        return apply_to_pointers(sema, syntax, left, right);
    if (compares && first->kind == SOURCE_ENUM && first == second) {
        left = convert_number(sema, left, first->symbol->underlying);
        right = convert_number(sema, right, first->symbol->underlying);
    }
    bool needs_integers = operation >= OPERATION_REMAINDER && operation <= OPERATION_SHIFT_RIGHT;
    if ((needs_integers && (!is_whole(first) || !is_whole(second))) || lacks_operators(sema, first) ||
        lacks_operators(sema, second))
        return reject_operands(sema, syntax, left, right);
    const SourceType *half = half_result(sema, first, second);
    if (shifts &&
        (second->kind != SOURCE_VECTOR || (first->kind == SOURCE_VECTOR && first->count == second->count))) {
        left = promote(sema, left);
        right = convert_number(sema, right, left->type);
    } else if (!convert_to_common_type(sema, &left, &right)) {
        return reject_operands(sema, syntax, left, right);
    }
    if (compares && left->type->kind == SOURCE_VECTOR) {
        Node *mask = mask_node(sema, syntax, left, right);
        return half ? convert_number(sema, mask, shaped_like(sema, basic_type(sema, SOURCE_SHORT), half))
                    : mask;
    }
    Node *result = binary_node(sema, NODE_BINARY, compares ? basic_type(sema, SOURCE_BOOL) : left->type,
                               syntax, left, right);
    Scalar folded;
    if (is_flexible(left) && fold_literal(sema, result, &folded))
        result = constant_node(sema, result->type, folded, syntax->span);
    return half && !compares ? convert_number(sema, result, half) : result;
}

static Node *unary_node(Sema *sema, Operation operation, Node *operand)
{
    Node *node = operand ? wrap_node(sema, NODE_UNARY, operand->type, PRVALUE, operand) : NULL;
    if (node)
        node->operation = operation;
    return node;
}

Node *builtin_unary(Sema *sema, const Syntax *syntax, Node *operand)
{
    Operation operation = syntax->operation;
    if (operation == OPERATION_NOT &&
        (!is_typed(operand) || operand->type->kind != SOURCE_VECTOR || sema->errors.is_substituting))
        return unary_node(sema, operation, to_condition(sema, operand));
    Node *value = operand_value(sema, operand);
    if (!value || (operation == OPERATION_ADD && value->type->kind == SOURCE_POINTER))
        return value;
    const SourceType *type = value->type;
    if (operation == OPERATION_NOT)
        return mask_node(sema, implied_operator(sema, SYNTAX_BINARY, OPERATION_EQUAL, syntax->span), value,
                         leaf_node(sema, NODE_ZERO, type, PRVALUE, value->span));
    if (operation == OPERATION_ADD && is_class(type) && type->record->closure)
        return REJECT(sema, UNSUPPORTED, syntax->span,
                      "turning a lambda into a function pointer is not supported");
    if (!(operation == OPERATION_COMPLEMENT ? is_whole(type) : is_number(type)) ||
        lacks_operators(sema, type))
        return REJECT(sema, TYPE, syntax->span, "'%s' cannot take '%s'", operation_spelling(operation),
                      spell(sema, type->bare));
    if (is_flexible(value) && value->kind == NODE_CONSTANT)
        return constant_node(
            sema, type, (Scalar){.real = operation == OPERATION_ADD ? value->value.real : -value->value.real},
            syntax->span);
    Node *result = unary_node(sema, operation, convert_number(sema, value, working_type(sema, value)));
    return half_result(sema, type, type) ? convert_number(sema, result, type) : result;
}
