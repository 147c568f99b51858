/* Fewer casts on a target whose thread indices are 64 bits wide.
 *
 * The IR computes with them as uint, so lower_arithmetic() casts each one, and nobody would write that. The
 * cast can go in a sum or product that is assigned to 32 bits, since the low bits are the same either way. It
 * can go in a comparison too, since every index fits in a uint.
 */
#include "ir/query.h"
#include "passes/lower/lower.h"

static void omit_cast(Expression *value)
{
    if (is_narrowed_index(value))
        value->kind = EXPRESSION_IMPLICIT_CONVERT;
}

static void omit_casts_in_sum(Expression *value)
{
    omit_cast(value);
    if (value->kind == EXPRESSION_BINARY && value->operation <= OPERATION_MULTIPLY) {
        omit_casts_in_sum(value->operands[0]);
        omit_casts_in_sum(value->operands[1]);
    }
}

static void omit_in_assignment(Statement *statement, void *data)
{
    (void)data;
    Expression *value = statement->value;
    if (!value || (!statement->variable && !statement->target))
        return;
    if (value->kind == EXPRESSION_CONVERT && value->type->kind == TYPE_INT)
        value = value->operands[0];
    if (value->type->kind == TYPE_UINT)
        omit_casts_in_sum(value);
}

/* The printer may leave out a conversion of the other side, and C would then extend that side to 64 bits. */
static void omit_in_comparison(Expression *comparison, void *data)
{
    (void)data;
    if (comparison->kind != EXPRESSION_BINARY || !operation_is_comparison(comparison->operation))
        return;
    for (size_t side = 0; side < 2; side++)
        if (comparison->operands[!side]->kind != EXPRESSION_CONVERT)
            omit_cast(comparison->operands[side]);
}

void omit_index_casts(Module *module)
{
    visit_module(module, &(Visitor){omit_in_assignment, omit_in_comparison, NULL});
}
