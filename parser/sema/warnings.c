/* Warnings about valid code that seldom means what it says. None of them changes the IR. */
#include <math.h>

#include "parser/sema/expressions.h"
#include "parser/sema/warnings.h"

static bool is_unsigned(const Type *type)
{
    return type->kind == TYPE_UINT || type->kind == TYPE_ULONG;
}

static bool is_zero(const Expression *expression)
{
    return expression->kind == EXPRESSION_CONSTANT && !expression->constant.bits;
}

static void note_coordinate(Expression *expression, void *data)
{
    if (expression->kind == EXPRESSION_COORDINATE)
        *(const Expression **)data = expression;
}

static const Expression *find_coordinate(Expression *expression)
{
    const Expression *found = NULL;
    visit_expression(expression, &(Visitor){.expression = note_coordinate, .data = (void *)&found});
    return found;
}

/* Whether this is an unsigned difference, or an unsigned sum with a term that was signed. Its author probably
 * expects that it can be negative. */
static bool may_wrap(const Expression *expression)
{
    if (!is_unsigned(expression->type))
        return false;
    if (expression->kind == EXPRESSION_CONVERT)
        return type_is_signed(expression->operands[0]->type);
    if (expression->kind != EXPRESSION_BINARY || expression->operation > OPERATION_SUBTRACT)
        return false;
    return expression->operation == OPERATION_SUBTRACT || may_wrap(expression->operands[0]) ||
           may_wrap(expression->operands[1]);
}

static void warn_of_wrapping(Sema *sema, Expression *value, const char *consequence)
{
    if (value->kind != EXPRESSION_BINARY || !may_wrap(value))
        return;
    const Expression *coordinate = find_coordinate(value);
    Diagnostic *warning = report(sema, DIAGNOSTIC_UNSIGNED_INDEX, value->span,
                                 "'%s' is unsigned, so it wraps instead of going below zero, and %s",
                                 span_excerpt(sema->context, value->span), consequence);
    if (coordinate)
        NOTE(sema, warning, NO_SPAN, "'%s' is a uint; cast it to int first",
             coordinate_name(coordinate->coordinate));
}

static bool is_comparison(const Syntax *syntax)
{
    return syntax->kind == SYNTAX_BINARY && operation_is_comparison(syntax->operation);
}

static void warn_of_comparison(Sema *sema, const Syntax *syntax, const Expression *result)
{
    Operation operation = result->operation;
    Expression *left = result->operands[0], *right = result->operands[1];
    if (is_zero(right) && (operation == OPERATION_LESS || operation == OPERATION_GREATER_EQUAL))
        warn_of_wrapping(sema, left,
                         operation == OPERATION_LESS ? "this test never holds" : "this test always holds");
    if (is_zero(left) && (operation == OPERATION_GREATER || operation == OPERATION_LESS_EQUAL))
        warn_of_wrapping(sema, right,
                         operation == OPERATION_GREATER ? "this test never holds" : "this test always holds");
    if (operation >= OPERATION_LESS && is_comparison(syntax->first) &&
        syntax->first->operation >= OPERATION_LESS)
        report(sema, DIAGNOSTIC_SUSPICIOUS, syntax->token->span,
               "comparisons do not chain as in mathematics; join two with '&&'");
}

void warn_of_binary(Sema *sema, const Syntax *syntax, const Expression *result)
{
    Operation operation = result->operation;
    const Expression *right = result->operands[1];
    Scalar ignored;
    if (!syntax->first)
        return;
    if (operation_is_comparison(operation))
        warn_of_comparison(sema, syntax, result);
    /* In a template or a macro, such a constant is often in an arm that is never taken. */
    const Instance *instance = sema->frame.instance;
    if (!instance || instance->arguments || syntax->span.expansion || sema->frame.is_unevaluated ||
        !type_is_integer(right->type))
        return;
    if ((operation == OPERATION_DIVIDE || operation == OPERATION_REMAINDER) && is_zero(right) &&
        fold_expression(result, NULL, &ignored) == FOLD_NOT_CONSTANT)
        report(sema, DIAGNOSTIC_SUSPICIOUS, syntax->token->span, "division by zero");
    if ((operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT) &&
        right->kind == EXPRESSION_CONSTANT && right->constant.bits >= 8 * right->type->size)
        report(sema, DIAGNOSTIC_SUSPICIOUS, syntax->token->span,
               "this shift count wraps, because '%s' has %u bits", type_spelling(sema->context, right->type),
               8 * (unsigned)right->type->size);
    if (operation >= OPERATION_BIT_AND && operation <= OPERATION_BIT_XOR && syntax->kind == SYNTAX_BINARY &&
        is_comparison(syntax->second) && !is_comparison(without_parentheses(syntax->first)) &&
        syntax->first->kind != SYNTAX_BINARY && result->operands[0]->kind != EXPRESSION_CONVERT)
        report(sema, DIAGNOSTIC_SUSPICIOUS, syntax->token->span,
               "'%s' binds less tightly than '%s'; add parentheses", syntax->token->text,
               syntax->second->token->text);
}

void warn_of_library_call(Sema *sema, const Expression *result)
{
    if (expression_is_builtin(result, BUILTIN_CLAMP) && find_coordinate(result->operands[0]))
        warn_of_wrapping(sema, result->operands[0], "the upper bound is chosen");
    for (size_t index = 0; expression_is_builtin(result, BUILTIN_MAX) && index < 2; index++)
        if (is_zero(result->operands[1 - index]) ||
            (find_coordinate(result->operands[index]) &&
             result->operands[index]->operation == OPERATION_SUBTRACT))
            warn_of_wrapping(sema, result->operands[index], "'max' chooses that huge value");
}

void warn_of_constant_conversion(Sema *sema, const Expression *value, const Type *type)
{
    Scalar converted;
    if (value->kind != EXPRESSION_CONSTANT || !type_is_integer(type) || !sema->rules->is_strict)
        return;
    FoldStatus status = fold_conversion(value->type, type, value->constant, &converted);
    if (type_is_floating(value->type)) {
        if (status == FOLD_OK && trunc(value->constant.real) != value->constant.real)
            report(sema, DIAGNOSTIC_CONVERSION, value->span, "converting to '%s' changes %g to %lld",
                   type_spelling(sema->context, type), value->constant.real, (long long)converted.integer);
        return;
    }
    /* A constant that fits the other signedness is usually a bit pattern. */
    const Type *twin = type_integer(type->size, !type_is_signed(type));
    if (converted.bits != value->constant.bits &&
        scalar_normalize(twin, value->constant).bits != value->constant.bits)
        report(sema, DIAGNOSTIC_CONVERSION, value->span, "converting to '%s' changes %lld to %lld",
               type_spelling(sema->context, type), (long long)value->constant.integer,
               (long long)converted.integer);
}

void warn_of_index(Sema *sema, const Type *array, const Expression *index)
{
    const Instance *instance = sema->frame.instance;
    if (index->kind != EXPRESSION_CONSTANT || !array->count || index->constant.bits < array->count ||
        sema->frame.is_unevaluated || (instance && instance->arguments) || index->span.expansion)
        return;
    report(sema, DIAGNOSTIC_SUSPICIOUS, index->span, "index %lld is outside '%s'",
           (long long)index->constant.integer, type_spelling(sema->context, array));
}

void warn_of_condition(Sema *sema, const Syntax *condition)
{
    if (condition->kind != SYNTAX_ASSIGN)
        return;
    Diagnostic *warning = report(sema, DIAGNOSTIC_SUSPICIOUS, condition->token->span,
                                 "this condition assigns; use '==' to compare, or add parentheses");
    diagnostic_fix(warning, condition->token->span, "==");
}

void warn_of_unused(Sema *sema, const Syntax *syntax)
{
    bool is_pure = (syntax->kind == SYNTAX_BINARY && syntax->operation < OPERATION_AND) ||
                   syntax->kind == SYNTAX_NAME || syntax->kind == SYNTAX_INDEX ||
                   syntax->kind == SYNTAX_MEMBER;
    if (is_pure && !syntax->span.expansion && sema->rules->is_strict)
        report(sema, DIAGNOSTIC_SUSPICIOUS, syntax->span, "this value is not used%s",
               syntax->kind == SYNTAX_BINARY && syntax->operation == OPERATION_EQUAL ? "; use '=' to assign"
                                                                                     : "");
}

/* ---- Can control reach the end of a function? ---- */

enum { REACHES_END = 1, BREAKS = 2, CONTINUES = 4 };

static unsigned block_exits(const Block *block);

static bool is_constant(const Expression *condition, bool truth)
{
    Scalar value;
    return fold_expression(condition, NULL, &value) == FOLD_OK && (value.bits != 0) == truth;
}

static unsigned switch_exits(const Statement *selection)
{
    unsigned exits = 0, last = REACHES_END;
    bool has_default = false;
    for (size_t index = 0; index < selection->cases.count; index++) {
        last = block_exits(&selection->cases.items[index].body);
        exits |= last;
        has_default |= selection->cases.items[index].is_default;
    }
    return (exits & CONTINUES) | (!has_default || (exits & BREAKS) || (last & REACHES_END) ? REACHES_END : 0);
}

static unsigned statement_exits(const Statement *statement)
{
    unsigned body = block_exits(&statement->body);
    switch (statement->kind) {
    case STATEMENT_RETURN:
        return 0;
    case STATEMENT_BREAK:
        return BREAKS;
    case STATEMENT_CONTINUE:
        return CONTINUES;
    case STATEMENT_BLOCK:
        return body;
    case STATEMENT_IF:
        return (is_constant(statement->value, false) ? 0 : body) |
               (is_constant(statement->value, true) ? 0 : block_exits(&statement->otherwise));
    case STATEMENT_LOOP: {
        bool test_can_fail =
            statement->value && !is_constant(statement->value, true) && (!statement->tests_last || body);
        return test_can_fail || (body & BREAKS) ? REACHES_END : 0;
    }
    case STATEMENT_SWITCH:
        return switch_exits(statement);
    default:
        return expression_is_builtin(statement->value, BUILTIN_ASSERT) &&
                       is_constant(statement->value->operands[0], false)
                   ? 0
                   : REACHES_END;
    }
}

static unsigned block_exits(const Block *block)
{
    unsigned exits = REACHES_END;
    for (size_t index = 0; index < block->count && (exits & REACHES_END); index++)
        exits = (exits & ~(unsigned)REACHES_END) | statement_exits(block->items[index]);
    return exits;
}

void warn_of_missing_return(Sema *sema, const Function *function, Span end)
{
    if (function->result->kind != TYPE_VOID && (block_exits(&function->body) & REACHES_END))
        report(sema, DIAGNOSTIC_MISSING_RETURN, end, "'%s' can end without returning a value",
               function->name);
}
