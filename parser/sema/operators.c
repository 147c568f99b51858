/* Which operator is meant, C++17 [over.match.oper]: a method, a function, or the built-in one. The built-in
 * candidates of [over.built] are not all listed, but only those that an operand's conversions lead to. */
#include "parser/sema/operators.h"
#include "parser/sema/access.h"
#include "parser/sema/access_control.h"
#include "parser/sema/calls.h"
#include "parser/sema/classes.h"
#include "parser/sema/expressions.h"
#include "parser/sema/initialization.h"
#include "parser/sema/lookup.h"
#include "parser/sema/overloads.h"

Syntax *implied_operator(Sema *sema, SyntaxKind kind, Operation operation, Span span)
{
    Syntax *syntax = NEW(sema->context, Syntax);
    *syntax = (Syntax){.kind = kind, .span = span, .operation = operation};
    return syntax;
}

const char *operator_sign(const Syntax *syntax)
{
    static const char *const signs[SYNTAX_RETURN + 1] = {
        [SYNTAX_INDEX] = "[]", [SYNTAX_ADDRESS] = "&", [SYNTAX_DEREFERENCE] = "*",
        [SYNTAX_ASSIGN] = "=", [SYNTAX_COMMA] = ",",   [SYNTAX_CONDITIONAL] = "?:"};
    static const char *const updates[] = {"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="};
    if (syntax->kind == SYNTAX_PREFIX || syntax->kind == SYNTAX_POSTFIX)
        return syntax->operation == OPERATION_ADD ? "++" : "--";
    return signs[syntax->kind]             ? signs[syntax->kind]
           : syntax->kind == SYNTAX_UPDATE ? updates[syntax->operation - OPERATION_ADD]
                                           : operation_spelling(syntax->operation);
}

static bool is_binary(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_BINARY || syntax->kind == SYNTAX_INDEX || syntax->kind == SYNTAX_ASSIGN ||
           syntax->kind == SYNTAX_UPDATE || syntax->kind == SYNTAX_COMMA;
}

static bool modifies_left(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_ASSIGN || syntax->kind == SYNTAX_UPDATE || syntax->kind == SYNTAX_PREFIX ||
           syntax->kind == SYNTAX_POSTFIX;
}

static Node *apply_builtin(Sema *sema, const Syntax *syntax, Node *left, Node *right)
{
    if (!left || (is_binary(syntax) && !right))
        return NULL;
    switch (syntax->kind) {
    case SYNTAX_INDEX:
        return builtin_index(sema, syntax, left, right);
    case SYNTAX_ADDRESS:
        return builtin_address(sema, syntax, left);
    case SYNTAX_DEREFERENCE:
        return dereference(sema, left, syntax->span);
    case SYNTAX_COMMA:
        return sequence_node(sema, left, right);
    case SYNTAX_UNARY:
        return builtin_unary(sema, syntax, left);
    case SYNTAX_BINARY:
        return builtin_binary(sema, syntax, left, right);
    default:
        return builtin_assignment(sema, syntax, left, right);
    }
}

static bool is_record(const Node *node)
{
    return node && is_typed(node) && node->type->kind == SOURCE_RECORD;
}

static bool is_user_type(const Node *node)
{
    return node && is_typed(node) && (is_class(node->type) || node->type->kind == SOURCE_ENUM);
}

/* ---- The built-in candidates ---- */

static SourceTypeList operand_types(Sema *sema, const Node *operand)
{
    SourceTypeList types = {0};
    if (is_record(operand))
        return converted_types(sema, operand);
    if (!operand || is_typed(operand))
        LIST_PUSH(sema->context, &types, operand ? decayed_type(sema, operand->type) : NULL);
    return types;
}

/* The type of the built-in operator's parameter, for an operand of `type` beside one of `other`. */
static const SourceType *parameter_for(Sema *sema, const Syntax *syntax, const SourceType *type,
                                       const SourceType *other)
{
    bool compares = syntax->kind == SYNTAX_BINARY && operation_is_comparison(syntax->operation);
    if (!type || type->kind == SOURCE_HALF || (compares && type == other && type->kind == SOURCE_ENUM))
        return type;
    if (other && other->kind == SOURCE_POINTER && (is_integral(type) || type->kind == SOURCE_NULL))
        return compares ? other : basic_type(sema, SOURCE_LONG);
    return type_after_promotion(sema, type);
}

static bool is_valid_builtin(Sema *sema, const Syntax *syntax, const SourceType *const *types, Span span)
{
    Errors errors = begin_substitution(sema);
    apply_builtin(sema, syntax, declval_node(sema, types[0], span),
                  types[1] ? declval_node(sema, types[1], span) : NULL);
    return end_tentative(sema, errors);
}

static void add_builtin(Sema *sema, Candidates *candidates, Node *const *operands, const SourceType *first,
                        const SourceType *second, bool is_contextual)
{
    Candidate candidate = {.builtin = {first, second},
                           .conversions = NEW_ARRAY(sema->context, Conversion, 2)};
    candidate.conversions[1].is_ignored = true;
    for (size_t index = 0; index < 2 && operands[index]; index++) {
        const SourceType *type = candidate.builtin[index];
        Conversion *conversion = &candidate.conversions[index];
        *conversion = implicit_conversion(sema, operands[index], type, true);
        /* [conv]: the operands of `!`, `&&` and `||` may use an explicit conversion function. */
        if (conversion->rank == RANK_NONE && is_contextual && is_record(operands[index]) &&
            choose_user_conversion(sema, operands[index], type, true).best)
            *conversion = (Conversion){.rank = RANK_USER, .standard = RANK_EXACT, .from = type, .to = type};
        if (conversion->rank == RANK_NONE)
            return;
    }
    LIST_PUSH(sema->context, &candidates->viable, candidate);
}

static bool wants_bools(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_BINARY ? syntax->operation >= OPERATION_AND
                                         : syntax->kind == SYNTAX_UNARY && syntax->operation == OPERATION_NOT;
}

static bool is_one_pointer(const SourceTypeList *types)
{
    return types->count == 1 && types->items[0] && types->items[0]->kind == SOURCE_POINTER;
}

static void add_builtins(Sema *sema, Candidates *candidates, const Syntax *syntax, Node *const *operands)
{
    if (wants_bools(syntax)) {
        add_builtin(sema, candidates, operands, basic_type(sema, SOURCE_BOOL), basic_type(sema, SOURCE_BOOL),
                    true);
        return;
    }
    SourceTypeList firsts = operand_types(sema, operands[0]), seconds = operand_types(sema, operands[1]);
    /* A conversion template names no type, but may give that of the pointer it is compared with. */
    if (syntax->kind == SYNTAX_BINARY && operation_is_comparison(syntax->operation)) {
        if (is_record(operands[0]) && !firsts.count && is_one_pointer(&seconds))
            firsts = seconds;
        else if (is_record(operands[1]) && !seconds.count && is_one_pointer(&firsts))
            seconds = firsts;
    }
    for (size_t index = 0; index < firsts.count * seconds.count; index++) {
        const SourceType *first = firsts.items[index / seconds.count],
                         *second = seconds.items[index % seconds.count];
        const SourceType *types[] = {parameter_for(sema, syntax, first, second),
                                     parameter_for(sema, syntax, second, first)};
        if (modifies_left(syntax))
            types[0] = reference_to(sema, is_record(operands[0]) ? first : operands[0]->type,
                                    SOURCE_LVALUE_REFERENCE);
        if (first->kind != SOURCE_VOID && is_valid_builtin(sema, syntax, types, operands[0]->span))
            add_builtin(sema, candidates, operands, types[0], types[1], false);
    }
}

static Node *apply_chosen_builtin(Sema *sema, const Syntax *syntax, const Candidate *chosen, Node **operands)
{
    for (size_t index = 0; index < 2 && !wants_bools(syntax); index++) {
        const SourceType *type = chosen->builtin[index];
        if (!is_record(operands[index]))
            continue;
        operands[index] = initialize(sema, type, operands[index], COPY_INITIALIZATION);
        operands[index] =
            is_reference(type) ? dereference(sema, operands[index], syntax->span) : operands[index];
    }
    return apply_builtin(sema, syntax, operands[0], operands[1]);
}

/* ---- The user's ---- */

/* If no operand is a class, only a function that takes an enum operand without conversion is a candidate. */
static bool takes_an_enum(const Candidate *candidate, Node *const *operands)
{
    for (size_t index = 0; index < 2 && index < candidate->instance->parameters.count; index++)
        if (is_user_type(operands[index]) &&
            referent(candidate->instance->type->list->items[index])->bare == operands[index]->type->bare)
            return true;
    return false;
}

static void add_functions(Sema *sema, Candidates *candidates, const Syntax *syntax, Name name,
                          Node *const *operands, const Call *call)
{
    SymbolList functions = find_unqualified(sema, name, 0, SEEK_NON_MEMBER).functions;
    add_associated_functions(sema, name, &(NodeList){(Node **)operands, 1 + (operands[1] != NULL), 0},
                             syntax->first || syntax->list.count ? syntax : NULL, &functions);
    size_t first = candidates->viable.count, kept = first;
    add_candidates(sema, candidates, &functions, call);
    bool has_class = (is_user_type(operands[0]) && is_class(operands[0]->type)) ||
                     (is_user_type(operands[1]) && is_class(operands[1]->type));
    for (size_t index = first; index < candidates->viable.count; index++)
        if (has_class || takes_an_enum(&candidates->viable.items[index], operands))
            candidates->viable.items[kept++] = candidates->viable.items[index];
    candidates->viable.count = kept;
}

static Node *call_operator(Sema *sema, const Syntax *syntax, Instance *function, const Call *call)
{
    if (!function)
        return NULL;
    NodeList arguments = {0};
    if (!function->object)
        LIST_PUSH(sema->context, &arguments, call->object);
    else if (!check_access(sema, function->symbol, call->object->type->record, call->span))
        return NULL;
    if (call->arguments.count)
        LIST_PUSH(sema->context, &arguments, call->arguments.items[0]);
    Node *node =
             call_instance(sema, function, function->object ? call->object : NULL, &arguments, call->span),
         *inner = node;
    while (inner && (inner->kind == NODE_DEREFERENCE || inner->kind == NODE_NO_OP_CAST))
        inner = inner->operands[0];
    if (inner && (inner->kind == NODE_CALL || inner->kind == NODE_ASSIGN))
        inner->is_right_first = syntax->kind == SYNTAX_ASSIGN || syntax->kind == SYNTAX_UPDATE;
    return node;
}

static bool is_plain_assignment(Sema *sema, const Syntax *syntax, const Node *left, const Node *right)
{
    return syntax->kind == SYNTAX_ASSIGN &&
           (!is_class(left->type) ||
            (left->type->record->is_plain && is_typed(right) &&
             is_reference_related(sema, left->type, right->type) && !sema->errors.is_substituting));
}

Node *apply_operator(Sema *sema, const Syntax *syntax, Node *left, Node *right)
{
    if (!sema->is_cplusplus || !left || (is_binary(syntax) && !right) ||
        (!is_user_type(left) && !is_user_type(right)) || !is_typed(left))
        return apply_builtin(sema, syntax, left, right);
    Record *record = left->type->record;
    if (record && !complete_record(sema, record) && record->failure)
        return NULL;
    if (is_plain_assignment(sema, syntax, left, right))
        return apply_builtin(sema, syntax, left, right);
    Name name = intern(sema, context_format(sema->context, "operator%s", operator_sign(syntax)));
    Node *operands[] = {left, right},
         *second = syntax->kind == SYNTAX_POSTFIX ? integer_node(sema, SOURCE_INT, 0, syntax->span) : right;
    LookupResult methods =
        record ? find_member(sema, record, name, syntax->span, SEEK_ANY) : (LookupResult){0};
    if (methods.has_failed)
        return NULL;
    Call call = {.span = syntax->span,
                 .object = left,
                 .arguments = {&second, second != NULL, 0},
                 .owner = methods.owner,
                 .is_operator = true};
    Candidates candidates = {0};
    add_candidates(sema, &candidates, &methods.functions, &call);
    if (syntax->kind != SYNTAX_ASSIGN && syntax->kind != SYNTAX_INDEX)
        add_functions(sema, &candidates, syntax, name, operands, &call);
    if (syntax->kind != SYNTAX_ASSIGN && syntax->kind != SYNTAX_ADDRESS && syntax->kind != SYNTAX_COMMA &&
        (candidates.viable.count || is_record(left) || is_record(right)))
        add_builtins(sema, &candidates, syntax, operands);
    OverloadChoice choice = choose_best(sema, &candidates);
    /* Where nvcc's headers have more overloads than kcc's, the built-in operator stands for them. */
    if (choice.rival && !sema->errors.is_substituting && !choice.best->instance != !choice.rival->instance &&
        is_in_header(sema, (choice.best->instance ? choice.best : choice.rival)->instance->symbol->span))
        choice = (OverloadChoice){.best = choice.best->instance ? choice.rival : choice.best};
    if (choice.best && !choice.rival && !choice.best->instance)
        return apply_chosen_builtin(sema, syntax, choice.best, operands);
    if (!choice.best && candidates.broken) {
        report_problem(sema, candidates.broken->declaration->problem);
        return NULL;
    }
    if (!choice.best &&
        (!methods.functions.count || syntax->kind == SYNTAX_ADDRESS || syntax->kind == SYNTAX_COMMA ||
         wants_bools(syntax) ||
         (syntax->kind == SYNTAX_ASSIGN && record->is_plain && !sema->errors.is_substituting)))
        return apply_builtin(sema, syntax, left, right);
    return call_operator(sema, syntax, require_choice(sema, choice, &methods.functions, &call), &call);
}
