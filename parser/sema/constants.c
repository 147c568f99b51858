/* Constant expressions. A typed tree is lowered into a scratch block, which is folded or, failing that,
 * evaluated. Beyond what C allows, a constant may read const variables and tables whose initializers are
 * constant. */
#include "parser/sema/constants.h"
#include "parser/irgen/cleanups.h"
#include "parser/irgen/irgen.h"
#include "parser/sema/conversions.h"
#include "parser/sema/expressions.h"

/* The part of a constant initializer that corresponds to this place. `*is_zero` means that the initializer
 * omits it. */
static const Expression *known_part(Sema *sema, const Expression *place, bool *is_zero)
{
    if (place->kind == EXPRESSION_VARIABLE)
        return place->variable->storage == STORAGE_CONSTANT ? place->variable->initializer
                                                            : map_get(&sema->known_values, place->variable);
    Scalar index = {.bits = place->member};
    if (place->kind == EXPRESSION_DEREFERENCE)
        return NULL;
    const Type *type = place->operands[0]->type;
    const Expression *whole = known_part(sema, place->operands[0], is_zero);
    if (!whole || type->is_union ||
        (place->kind == EXPRESSION_ELEMENT &&
         (fold(sema, place->operands[1], &index) != FOLD_OK || index.bits >= type->count)))
        return NULL;
    if (whole->kind == EXPRESSION_SPLAT)
        return whole->operands[0];
    if (whole->kind != EXPRESSION_COMPOSE)
        return NULL;
    *is_zero |= index.bits >= whole->operand_count;
    return *is_zero ? whole : whole->operands[index.bits];
}

static bool look_up(const Expression *leaf, Scalar *value, void *data)
{
    bool is_zero = false;
    const Expression *known =
        leaf->kind == EXPRESSION_LOAD ? known_part(data, leaf->operands[0], &is_zero) : NULL;
    if (!known)
        return false;
    if (is_zero)
        *value = (Scalar){0};
    return is_zero || fold_expression(known, NULL, value) == FOLD_OK;
}

FoldStatus fold(Sema *sema, const Expression *expression, Scalar *value)
{
    return fold_expression(expression, &(FoldLeaves){look_up, sema}, value);
}

Expression *lower_aside(Sema *sema, const Node *node, Block *effects)
{
    Frame outer = sema->frame;
    sema->frame.block = effects;
    sema->frame.is_unevaluated = true;
    Expression *value = emit_value(sema, node);
    sema->frame = outer;
    return value;
}

bool fold_literal(Sema *sema, const Node *node, Scalar *value)
{
    if (node->kind == NODE_CONSTANT) {
        *value = node->value;
        return true;
    }
    Block effects = {0};
    Errors errors = begin_tentative(sema);
    const Expression *lowered = lower_aside(sema, node, &effects);
    return end_tentative(sema, errors) && !effects.count && fold_expression(lowered, NULL, value) == FOLD_OK;
}

/* Folds the parts in place, which keeps how each was written. Returns the first that is not constant, or
 * NULL. */
static const Expression *fold_parts(Sema *sema, Expression **slot, FoldStatus *status)
{
    Expression *value = *slot, *folded = NULL;
    Scalar scalar;
    if (value->kind == EXPRESSION_CONSTANT)
        return NULL;
    if (value->kind == EXPRESSION_COMPOSE || value->kind == EXPRESSION_SPLAT) {
        const Expression *culprit = NULL;
        for (size_t index = 0; index < value->operand_count && !culprit; index++)
            culprit = fold_parts(sema, &value->operands[index], status);
        return culprit;
    }
    if ((*status = fold(sema, value, &scalar)) == FOLD_OK)
        folded = ir_constant(sema->module, value->type, scalar, value->span);
    else if (*status == FOLD_NOT_CONSTANT)
        folded = evaluate(sema, &(Block){0}, value, &sema->evaluation_steps, status);
    *slot = folded ? folded : value;
    return folded ? NULL : value;
}

/* The IR defines every shift, but in C++ a shift by the width or more is not a constant expression. */
static bool shifts_too_far(Sema *sema, const Expression *expression)
{
    Scalar value;
    bool is_binary = expression->kind == EXPRESSION_BINARY;
    bool is_logical = is_binary && expression->operation >= OPERATION_AND;
    bool chooses = is_logical || expression->kind == EXPRESSION_SELECT;
    for (size_t index = 0; index < (chooses ? 1 : expression->operand_count); index++)
        if (shifts_too_far(sema, expression->operands[index]))
            return true;
    if (chooses)
        return fold(sema, expression->operands[0], &value) == FOLD_OK &&
               (!is_logical || (value.bits != 0) == (expression->operation == OPERATION_AND)) &&
               shifts_too_far(sema, expression->operands[is_logical || value.bits ? 1 : 2]);
    return is_binary &&
           (expression->operation == OPERATION_SHIFT_LEFT ||
            expression->operation == OPERATION_SHIFT_RIGHT) &&
           fold(sema, expression->operands[1], &value) == FOLD_OK &&
           value.bits >= 8 * (uint64_t)expression->type->size;
}

static Expression *try_constant(Sema *sema, const Node *node, FoldStatus *status, Span *span)
{
    Block effects = {0};
    size_t errors = sema->errors.count;
    Expression *value = lower_aside(sema, node, &effects);
    *status = FOLD_OK;
    *span = node->span;
    if (sema->errors.count != errors)
        return NULL;
    if (sema->errors.is_substituting && shifts_too_far(sema, value)) {
        *status = FOLD_OUT_OF_RANGE;
        return NULL;
    }
    if (effects.count)
        return evaluate(sema, &effects, value, &sema->evaluation_steps, status);
    const Expression *culprit = fold_parts(sema, &value, status);
    *span = culprit ? culprit->span : *span;
    return culprit ? NULL : value;
}

Expression *to_constant(Sema *sema, Node *value, const char *purpose)
{
    if (!value)
        return NULL;
    FoldStatus status;
    Span span;
    Errors errors = purpose ? sema->errors : begin_tentative(sema);
    Expression *constant = try_constant(sema, value, &status, &span);
    if (!purpose)
        end_tentative(sema, errors);
    else if (!constant && status == FOLD_NOT_CONSTANT && !sema->evaluation_steps)
        report(sema, DIAGNOSTIC_LIMIT, span, "the constants of this file take too long to compute");
    else if (!constant && status == FOLD_NOT_CONSTANT)
        report(sema, DIAGNOSTIC_CONSTANT, span, "%s must be a constant expression", purpose);
    else if (!constant && status != FOLD_OK)
        report_fold_fault(sema, status, span);
    return constant;
}

bool varies(Sema *sema, Node *value)
{
    FoldStatus status = FOLD_OK;
    Errors errors = begin_tentative(sema);
    bool is_constant = (value = to_value(sema, value)) && try_constant(sema, value, &status, &(Span){0});
    return end_tentative(sema, errors) && !is_constant && status == FOLD_NOT_CONSTANT;
}

void report_fold_fault(Sema *sema, FoldStatus status, Span span)
{
    report(sema, DIAGNOSTIC_CONSTANT, span, "%s in a constant expression",
           status == FOLD_DIVISION_BY_ZERO ? "division by zero"
           : status == FOLD_OVERFLOW       ? "signed overflow"
                                           : "a value is out of range for its integer type");
}

bool integer_constant(Sema *sema, Node *node, const char *purpose, int64_t *value)
{
    if (sema->errors.is_substituting && node && is_typed(node) && node->category == LVALUE &&
        !is_class(node->type) && node->type->qualifiers & QUALIFIER_VOLATILE) {
        report(sema, DIAGNOSTIC_CONSTANT, node->span, "%s cannot be volatile", purpose);
        return false;
    }
    if (!(node = to_value(sema, to_builtin(sema, node))))
        return false;
    if (!is_integer(node->type) && node->type->kind != SOURCE_ENUM) {
        report(sema, DIAGNOSTIC_TYPE, node->span, "%s must be an integer, not '%s'", purpose,
               spell(sema, node->type));
        return false;
    }
    const Expression *constant = node->kind == NODE_CONSTANT ? NULL : to_constant(sema, node, purpose);
    if (constant || node->kind == NODE_CONSTANT)
        *value = constant ? constant->constant.integer : node->value.integer;
    return constant || node->kind == NODE_CONSTANT;
}

bool check_integer_constant(Sema *sema, const Syntax *syntax, const char *purpose, int64_t *value)
{
    return integer_constant(sema, check_unevaluated(sema, syntax), purpose, value);
}

bool check_constant_condition(Sema *sema, const Syntax *syntax, const char *purpose, bool *holds)
{
    int64_t value = 0;
    bool is_known =
        integer_constant(sema, to_condition(sema, check_unevaluated(sema, syntax)), purpose, &value);
    *holds = value;
    return is_known;
}

void check_static_assert(Sema *sema, const Declaration *declaration)
{
    const SyntaxList *arguments = &declaration->body->list;
    const Syntax *condition = arguments->items[0];
    /* Outside functions, an assertion in C++ may be about the host's types. */
    bool is_optional = sema->is_cplusplus && sema->frame.scope->kind != SCOPE_BLOCK, holds;
    Errors errors = is_optional ? begin_tentative(sema) : sema->errors;
    bool is_known = check_constant_condition(sema, condition, "a static assertion", &holds);
    if (is_optional)
        end_tentative(sema, errors);
    if (!is_known || holds)
        return;
    const Node *message = arguments->count > 1 ? check_unevaluated(sema, arguments->items[1]) : NULL;
    const Expression *string = message && message->kind == NODE_STRING ? message->expression : NULL;
    if (string && is_in_header(sema, condition->span)) {
        report(sema, DIAGNOSTIC_UNSUPPORTED, condition->span, "%s", string->string);
        return;
    }
    Text text = {0};
    if (string)
        text_append_quoted(sema->context, &text, string->string, string->string_length);
    else
        text_append(sema->context, &text, span_excerpt(sema->context, condition->span));
    report(sema, DIAGNOSTIC_STATIC_ASSERT, condition->span, "static assertion failed: %s",
           text_string(&text));
}
