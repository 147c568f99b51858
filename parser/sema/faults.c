/* In .k, a division by zero or an out-of-range conversion is an error where all its operands are constants,
 * unless a constant condition rules it out. */
#include "parser/sema/constants.h"
#include "parser/sema/warnings.h"

static void find_in_expression(Sema *sema, const Expression *expression)
{
    if (!expression)
        return;
    Scalar value;
    bool is_logical = expression->kind == EXPRESSION_BINARY && expression->operation >= OPERATION_AND;
    bool is_decided = (is_logical || expression->kind == EXPRESSION_SELECT) &&
                      fold(sema, expression->operands[0], &value) == FOLD_OK;
    size_t live = !is_decided  ? 0
                  : is_logical ? (value.bits != 0) == (expression->operation == OPERATION_AND)
                  : value.bits ? 1
                               : 2;
    size_t failures = sema->errors.count;
    for (size_t index = 0; index < expression->operand_count; index++)
        if (!is_decided || index == live)
            find_in_expression(sema, expression->operands[index]);

    bool may_fault =
        expression->kind == EXPRESSION_CONVERT
            ? type_is_floating(expression->operands[0]->type)
            : expression->kind == EXPRESSION_BINARY &&
                  (expression->operation == OPERATION_DIVIDE || expression->operation == OPERATION_REMAINDER);
    FoldStatus status =
        may_fault && sema->errors.count == failures ? fold_expression(expression, NULL, &value) : FOLD_OK;
    if (status == FOLD_DIVISION_BY_ZERO || status == FOLD_OUT_OF_RANGE)
        report_fold_fault(sema, status, expression->span);
}

void find_constant_faults(Sema *sema, const Block *block)
{
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        find_in_expression(sema, statement->target);
        find_in_expression(sema, statement->value);
        Scalar holds;
        bool is_decided = statement->kind == STATEMENT_IF && fold(sema, statement->value, &holds) == FOLD_OK;
        const Block *inner;
        for (size_t part = 0; (inner = statement_block(statement, part)); part++)
            if (!is_decided || (inner == &statement->body) == (holds.bits != 0))
                find_constant_faults(sema, inner);
    }
}
