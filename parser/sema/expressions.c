/* Expressions: the dispatch on their kind, and lists of them. */
#include "parser/sema/expressions.h"
#include "parser/sema/access.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/conversions.h"
#include "parser/sema/lookup.h"
#include "parser/sema/operators.h"
#include "parser/sema/packs.h"
#include "parser/sema/statements.h"

const Syntax *without_parentheses(const Syntax *syntax)
{
    while (syntax->kind == SYNTAX_PARENTHESES)
        syntax = syntax->first;
    return syntax;
}

bool is_truth_as_int(const Sema *sema, const Syntax *syntax, const SourceType *type)
{
    SyntaxKind kind = without_parentheses(syntax)->kind;
    return !sema->is_cplusplus && type && type->kind == SOURCE_BOOL &&
           (kind == SYNTAX_BINARY || kind == SYNTAX_UNARY || kind == SYNTAX_CONDITIONAL);
}

bool check_list(Sema *sema, const SyntaxList *list, NodeList *nodes)
{
    bool is_valid = true;
    *nodes = (NodeList){NEW_ARRAY(sema->context, Node *, list->count), 0, list->count};
    for (size_t index = 0; index < list->count; index++) {
        const Syntax *item = list->items[index];
        if (item->kind != SYNTAX_EXPANSION) {
            LIST_PUSH(sema->context, nodes, check_expression(sema, item));
            continue;
        }
        Expander expander = expand_syntax(sema, item->first);
        while (next_element(sema, &expander))
            LIST_PUSH(sema->context, nodes, check_expression(sema, item->first));
        is_valid &= !expander.has_failed;
    }
    for (size_t index = 0; index < nodes->count; index++)
        is_valid &= nodes->items[index] != NULL;
    return is_valid;
}

Node *discard(Sema *sema, Node *node)
{
    return node && !is_typed(node) ? to_value(sema, node) : node;
}

Node *sequence_node(Sema *sema, Node *first, Node *second)
{
    second = discard(sema, second);
    Node *node = second ? new_node(sema, NODE_COMMA, second->type, second->category, second->span, 2,
                                   (Node *[]){discard(sema, first), second})
                        : NULL;
    if (node)
        node->needs_place = second->needs_place;
    return node;
}

/* A long comma expression stays one flat node, unless a class might overload the comma. */
static Node *check_comma(Sema *sema, const Syntax *syntax)
{
    NodeList items;
    if (!check_list(sema, &syntax->list, &items))
        return NULL;
    bool is_plain = true;
    for (size_t index = 0; index < items.count; index++) {
        const Node *item = items.items[index] = discard(sema, items.items[index]);
        is_plain &=
            !item || !sema->is_cplusplus || (!is_class(item->type) && item->type->kind != SOURCE_ENUM);
    }
    Node *last = LIST_LAST(&items), *result = items.items[0];
    if (is_plain || items.count > LIMIT_TREE_DEPTH)
        return last ? new_node(sema, NODE_COMMA, last->type, last->category, syntax->span, items.count,
                               items.items)
                    : NULL;
    for (size_t index = 1; index < items.count; index++)
        result = apply_operator(sema, syntax, result, items.items[index]);
    return result;
}

static Node *check_braces(Sema *sema, const Syntax *syntax)
{
    NodeList items;
    return check_list(sema, &syntax->list, &items)
               ? new_node(sema, NODE_BRACES, NULL, PRVALUE, syntax->span, items.count, items.items)
               : NULL;
}

static Node *check_designated(Sema *sema, const Syntax *syntax)
{
    Node *node = wrap_node(sema, NODE_DESIGNATED, NULL, PRVALUE, check_expression(sema, syntax->first));
    if (node)
        node->syntax = syntax;
    return node;
}

static Node *check_operator(Sema *sema, const Syntax *syntax)
{
    Node *left = check_expression(sema, syntax->first),
         *right = syntax->second ? check_expression(sema, syntax->second) : NULL;
    sema->frame.position = syntax->position;
    return apply_operator(sema, syntax, left, right);
}

static Node *check_other(Sema *sema, const Syntax *syntax)
{
    switch (syntax->kind) {
    case SYNTAX_NAME:
        return check_name(sema, syntax->path);
    case SYNTAX_PARENTHESES:
        return check_expression(sema, syntax->first);
    case SYNTAX_CONSTRUCTION:
        return check_construction(sema, syntax->first, syntax->second, syntax->span);
    case SYNTAX_THIS: {
        Symbol *self = find_unqualified(sema, sema->names.self, 0, SEEK_ANY).symbol;
        return self ? use_variable(sema, self, syntax->span)
                    : REJECT(sema, TYPE, syntax->span, "there is no object here: this is not a method");
    }
    case SYNTAX_LAUNCH:
        return REJECT(sema, UNSUPPORTED, syntax->span, "launching a kernel from a kernel is not supported");
    case SYNTAX_BROKEN:
        report_problem(sema, syntax->problem);
        return NULL;
    default:
        return REJECT(sema, TYPE, syntax->span, "expected a value here");
    }
}

Node *check_expression(Sema *sema, const Syntax *syntax)
{
    static Node *(*const checks[SYNTAX_RETURN + 1])(Sema *, const Syntax *) = {
        [SYNTAX_NUMBER] = check_literal,
        [SYNTAX_CHARACTER] = check_literal,
        [SYNTAX_STRING] = check_literal,
        [SYNTAX_BOOLEAN] = check_literal,
        [SYNTAX_NULL] = check_literal,
        [SYNTAX_INDEX] = check_operator,
        [SYNTAX_POSTFIX] = check_operator,
        [SYNTAX_PREFIX] = check_operator,
        [SYNTAX_ADDRESS] = check_address,
        [SYNTAX_DEREFERENCE] = check_operator,
        [SYNTAX_UNARY] = check_operator,
        [SYNTAX_BINARY] = check_operator,
        [SYNTAX_ASSIGN] = check_operator,
        [SYNTAX_UPDATE] = check_operator,
        [SYNTAX_CALL] = check_call,
        [SYNTAX_MEMBER] = check_member,
        [SYNTAX_ARROW] = check_member,
        [SYNTAX_SIZEOF] = check_size_operator,
        [SYNTAX_ALIGNOF] = check_size_operator,
        [SYNTAX_LANE_COUNT] = check_size_operator,
        [SYNTAX_OFFSETOF] = check_offsetof,
        [SYNTAX_PACK_SIZE] = check_pack_size,
        [SYNTAX_FOLD] = check_fold,
        [SYNTAX_TRAIT] = check_trait,
        [SYNTAX_NEW] = check_new,
        [SYNTAX_CAST] = check_cast,
        [SYNTAX_CONDITIONAL] = check_conditional,
        [SYNTAX_COMMA] = check_comma,
        [SYNTAX_BRACES] = check_braces,
        [SYNTAX_DESIGNATED] = check_designated,
        [SYNTAX_STATEMENTS] = check_statement_expression,
        [SYNTAX_LAMBDA] = check_lambda,
    };
    /* Templates and default arguments are checked once for each use, which can multiply without end. */
    if (++sema->expression_count > LIMIT_TOKENS)
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, user_span(sema, syntax->span),
                       "there is too much code once templates are expanded: the limit is %d operations",
                       LIMIT_TOKENS);
    sema->frame.position = syntax->position;
    if (!is_in_header(sema, syntax->span))
        sema->frame.user_span = syntax->span;
    descend(sema, syntax->span);
    Node *node = (checks[syntax->kind] ? checks[syntax->kind] : check_other)(sema, syntax);
    ascend(sema);
    if (node && syntax->kind != SYNTAX_PARENTHESES)
        node->span = syntax->span;
    return node;
}

Node *check_unevaluated(Sema *sema, const Syntax *syntax)
{
    bool was_unevaluated = sema->frame.is_unevaluated;
    sema->frame.is_unevaluated = true;
    Node *node = check_expression(sema, syntax);
    sema->frame.is_unevaluated = was_unevaluated;
    return node;
}
