/* `?:`, C++17 [expr.cond]. With a vector as its condition, it chooses lane by lane. */
#include "parser/sema/access.h"
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/expressions.h"
#include "parser/sema/function_pointers.h"
#include "parser/sema/initialization.h"
#include "parser/sema/operators.h"
#include "parser/sema/overloads.h"

/* Brings two values to one type. Either is NULL if an error has been reported. */
static bool unify_values(Sema *sema, Node **left, Node **right)
{
    const SourceType *first = (*left)->type, *second = (*right)->type;
    if (first == second && (sema->is_cplusplus || !is_integer(first) || first->kind == SOURCE_BOOL))
        return true;
    if ((named_function(first) || named_function(second)) && !sema->module->settings->is_unit) {
        *left = REJECT(sema, UNSUPPORTED, (*left)->span, "a choice between functions is not supported");
        return true;
    }
    return first->kind == SOURCE_POINTER || second->kind == SOURCE_POINTER || first->kind == SOURCE_NULL ||
                   second->kind == SOURCE_NULL
               ? unify_pointers(sema, left, right)
               : convert_to_common_type(sema, left, right);
}

static Node *check_blend(Sema *sema, const Syntax *syntax, Node *mask, Node *chosen, Node *otherwise)
{
    if (!(chosen = to_value(sema, chosen)) || !(otherwise = to_value(sema, otherwise)))
        return NULL;
    if (!is_arithmetic(lane_of(chosen->type)) || !is_arithmetic(lane_of(otherwise->type)) ||
        !unify_values(sema, &chosen, &otherwise))
        return reject_operands(sema, syntax, chosen, otherwise);
    const SourceType *type =
        chosen->type->kind == SOURCE_VECTOR
            ? chosen->type
            : shaped_like(sema, type_after_promotion(sema, to_default_type(sema, chosen)->type), mask->type);
    if (!is_integer(mask->type->element) || type->count != mask->type->count)
        return REJECT(sema, TYPE, mask->span, "'%s' cannot choose between values of '%s'",
                      spell(sema, mask->type), spell(sema, chosen->type));
    return new_node(
        sema, NODE_BLEND, type, PRVALUE, syntax->span, 3,
        (Node *[]){mask, convert_number(sema, chosen, type), convert_number(sema, otherwise, type)});
}

static bool binds_directly(Sema *sema, Node *arm, const SourceType *reference)
{
    if (is_reference_related(sema, reference->element, arm->type))
        return is_reference_compatible(sema, reference->element, arm->type) &&
               arm->category == category_of(reference);
    OverloadChoice choice =
        is_class(arm->type) ? choose_user_conversion(sema, arm, reference, false) : (OverloadChoice){0};
    return choice.best && (category_of(choice.best->instance->result) == LVALUE) ==
                              (reference->kind == SOURCE_LVALUE_REFERENCE);
}

/* The type that one arm can be converted to so as to match the other, or NULL. */
static const SourceType *matching_type(Sema *sema, Node *arm, const Node *other)
{
    const SourceType *from = arm->type, *to = other->type;
    const SourceType *reference =
        other->category == PRVALUE
            ? NULL
            : reference_to(sema, to,
                           other->category == LVALUE ? SOURCE_LVALUE_REFERENCE : SOURCE_RVALUE_REFERENCE);
    if (reference && binds_directly(sema, arm, reference))
        return reference;
    if (!is_class(from) && !is_class(to))
        return NULL;
    if (is_class(from) && is_class(to) &&
        (is_reference_related(sema, to, from) || is_base_of(sema, from, to)))
        return is_reference_compatible(sema, to, from) ? to : NULL;
    to = is_class(to) ? to : decayed_type(sema, to);
    return implicit_conversion(sema, arm, to, true).rank != RANK_NONE ? to : NULL;
}

static Node *convert_arm(Sema *sema, Node *arm, const SourceType *type)
{
    if (!is_reference(type))
        return no_op_cast(sema, initialize(sema, type, arm, COPY_INITIALIZATION), type, PRVALUE);
    if (is_reference_related(sema, type->element, arm->type))
        return no_op_cast(sema, to_base(sema, materialize(sema, arm), type->element), type->element,
                          category_of(type));
    return dereference(sema, initialize(sema, type, arm, COPY_INITIALIZATION), arm->span);
}

/* Converts one arm to match the other. Returns false if that is ambiguous, because each converts to the
 * other. */
static bool match_arms(Sema *sema, Node **left, Node **right)
{
    const SourceType *first = (*left)->type, *second = (*right)->type;
    bool differ_in_qualifiers = (*left)->category == (*right)->category && (*left)->category != PRVALUE &&
                                first->bare == second->bare;
    if (first == second || (!is_class(first) && !is_class(second) && !differ_in_qualifiers))
        return true;
    const SourceType *forwards = matching_type(sema, *left, *right),
                     *backwards = matching_type(sema, *right, *left);
    /* With a bfloat16 in one arm and a built-in number in the other, both become numbers, as with a half. */
    if (forwards && backwards && is_class(first) != is_class(second) &&
        is_in_header(sema, (is_class(first) ? first : second)->record->symbol->span))
        return true;
    if (forwards && backwards)
        return false;
    *left = forwards ? convert_arm(sema, *left, forwards) : *left;
    *right = backwards ? convert_arm(sema, *right, backwards) : *right;
    return true;
}

static Node *choice_node(Sema *sema, const Syntax *syntax, Node *condition, Node *chosen, Node *otherwise,
                         const SourceType *type)
{
    Node *node = new_node(sema, NODE_CONDITIONAL, type, chosen->category, syntax->span, 3,
                          (Node *[]){condition, chosen, otherwise});
    node->needs_place = chosen->needs_place || otherwise->needs_place;
    return node;
}

/* In C++ a typedef's alignment and `restrict` are no part of a type. */
static Node *check_arm(Sema *sema, const Syntax *syntax)
{
    Node *arm = discard(sema, check_expression(sema, syntax));
    return arm && sema->is_cplusplus ? no_op_cast(sema, arm, canonical_type(sema, arm->type), arm->category)
                                     : arm;
}

Node *check_conditional(Sema *sema, const Syntax *syntax)
{
    Node *test = check_expression(sema, syntax->first), *chosen = check_arm(sema, syntax->second),
         *otherwise = check_arm(sema, syntax->third);
    if (test && is_typed(test) && test->type->kind == SOURCE_VECTOR)
        return check_blend(sema, syntax, to_value(sema, test), chosen, otherwise);
    Node *condition = to_condition(sema, test);
    if (!condition || !chosen || !otherwise)
        return NULL;
    if (chosen->type->kind == SOURCE_VOID || otherwise->type->kind == SOURCE_VOID)
        return sema->errors.is_substituting && chosen->type != otherwise->type
                   ? reject_operands(sema, syntax, chosen, otherwise)
                   : new_node(sema, NODE_CONDITIONAL, basic_type(sema, SOURCE_VOID), PRVALUE, syntax->span, 3,
                              (Node *[]){condition, chosen, otherwise});
    if (sema->is_cplusplus) {
        if (!match_arms(sema, &chosen, &otherwise))
            return reject_operands(sema, syntax, chosen, otherwise);
        if (!chosen || !otherwise)
            return NULL;
        if (chosen->category != PRVALUE && chosen->category == otherwise->category &&
            chosen->type == otherwise->type && chosen->type->kind != SOURCE_FUNCTION &&
            chosen->kind != NODE_LANES && otherwise->kind != NODE_LANES)
            return choice_node(sema, syntax, condition, chosen, otherwise, chosen->type);
        if (chosen->type->bare != otherwise->type->bare) {
            chosen = to_builtin(sema, chosen);
            otherwise = to_builtin(sema, otherwise);
        }
    }
    const SourceType *qualified =
        chosen && otherwise && is_class(chosen->type) && chosen->type == otherwise->type && sema->is_cplusplus
            ? chosen->type
            : NULL;
    if (!(chosen = to_value(sema, chosen)) || !(otherwise = to_value(sema, otherwise)))
        return NULL;
    if (!qualified && !unify_values(sema, &chosen, &otherwise))
        return reject_operands(sema, syntax, chosen, otherwise);
    return chosen && otherwise
               ? choice_node(sema, syntax, condition, chosen, otherwise, qualified ? qualified : chosen->type)
               : NULL;
}
