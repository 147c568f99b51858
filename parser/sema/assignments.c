/* The built-in `=`, compound assignments, `++` and `--`. */
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/operators.h"

static const Symbol *root_variable(const Node *node)
{
    while (node->kind != NODE_VARIABLE && node->count && node->kind != NODE_CALL && node->operands[0])
        node = node->operands[0];
    return node->kind == NODE_VARIABLE && node->symbol->declaration ? node->symbol : NULL;
}

static bool is_assignable(Sema *sema, const Node *target)
{
    const SourceType *type = target->type;
    bool is_value = !is_typed(target) || type->kind == SOURCE_FUNCTION ||
                    (target->category != LVALUE && !(is_class(type) && sema->is_cplusplus) &&
                     (target->category == PRVALUE || !sema->is_cplusplus || sema->errors.is_substituting));
    if (!is_value && type->kind != SOURCE_ARRAY && type->space != SPACE_CONSTANT && !is_const(type))
        return true;
    const char *text = span_excerpt(sema->context, target->span);
    if (is_value) {
        report(sema, DIAGNOSTIC_TYPE, target->span, "cannot assign to '%s', which %s", text,
               target->kind == NODE_LANES && target->operands[0]->category == LVALUE
                   ? "names a lane twice"
                   : "is a value, not a variable");
    } else if (type->kind == SOURCE_ARRAY) {
        report(sema, DIAGNOSTIC_TYPE, target->span, "cannot assign to the whole array '%s'", text);
    } else {
        const Symbol *variable = root_variable(target);
        bool is_table = type->space == SPACE_CONSTANT ||
                        (variable && target->kind != NODE_DEREFERENCE && variable->variable &&
                         variable->variable->storage == STORAGE_CONSTANT);
        Diagnostic *error = report(sema, DIAGNOSTIC_TYPE, target->span, "cannot assign to '%s', which is %s",
                                   text, is_table ? "in constant memory" : "const");
        if (variable)
            NOTE(sema, error, variable->span, "'%s' is declared here", variable->name);
    }
    return false;
}

static Node *assignment_node(Sema *sema, NodeKind kind, const Syntax *syntax, size_t count,
                             Node *const *operands)
{
    bool is_postfix = syntax->kind == SYNTAX_POSTFIX, is_value = is_postfix || !sema->is_cplusplus;
    Node *node = new_node(sema, kind, is_value ? operands[0]->type->bare : operands[0]->type,
                          is_value ? PRVALUE : LVALUE, syntax->span, count, operands);
    if (node) {
        node->is_postfix = is_postfix;
        node->is_right_first = sema->is_cplusplus;
    }
    return node;
}

static Node *check_update(Sema *sema, const Syntax *syntax, Node *target, Node *amount)
{
    const SourceType *type = target->type->bare;
    bool steps = syntax->kind != SYNTAX_UPDATE;
    if (sema->is_cplusplus && ((steps && type->kind == SOURCE_BOOL) || type->kind == SOURCE_ENUM) &&
        sema->errors.is_substituting)
        return REJECT(sema, TYPE, syntax->span, "'%s' cannot take '%s'", operator_sign(syntax),
                      spell(sema, type));
    if (!(amount = steps ? integer_node(sema, SOURCE_INT, 1, syntax->span) : operand_value(sema, amount)))
        return NULL;
    if (amount->type->kind == SOURCE_FLEXIBLE && amount->kind != NODE_CONSTANT)
        amount = convert_number(sema, amount,
                                lane_of(type)->kind == SOURCE_DOUBLE ? lane_of(type)
                                                                     : basic_type(sema, SOURCE_FLOAT));
    if (amount->kind == NODE_LOAD && bit_field_of(amount->operands[0]))
        amount = promote(sema, amount);
    Node *old = opaque_node(sema, type, PRVALUE, NULL, target->span),
         *given = opaque_node(sema, amount->type, PRVALUE, NULL, amount->span);
    Node *value = builtin_binary(
        sema, syntax, bit_field_of(target) ? convert_number(sema, old, promotion_of(sema, target)) : old,
        amount->kind == NODE_CONSTANT ? amount : given);
    if (value && value->type->kind == SOURCE_VECTOR && lane_of(type)->kind == SOURCE_HALF &&
        type->count == value->type->count)
        value = convert_number(sema, value, type);
    return assignment_node(
        sema, NODE_UPDATE, syntax, 5,
        (Node *[]){target, amount, initialize(sema, type, value, COPY_INITIALIZATION), old, given});
}

Node *builtin_assignment(Sema *sema, const Syntax *syntax, Node *target, Node *source)
{
    if (!is_assignable(sema, target) || !require_complete(sema, target->type, target->span))
        return NULL;
    target = is_class(target->type) ? materialize(sema, target) : target;
    if (syntax->kind != SYNTAX_ASSIGN)
        return check_update(sema, syntax, target, source);
    return assignment_node(
        sema, NODE_ASSIGN, syntax, 2,
        (Node *[]){target, initialize(sema, target->type->bare, source, COPY_INITIALIZATION)});
}
