/* What the parts of the validator share. validate.c walks the module and checks the rules of ir.h. It hands
 * each node that has passed to validate_forms.c, and each statement to validate_order.c. */
#ifndef KCC_IR_VALIDATOR_H
#define KCC_IR_VALIDATOR_H

#include "ir/ir.h"

typedef struct {
    Context *context;
    const Module *module;
    const char *stage;
    const Function *function; /* NULL within a table's initializer */
    Map nodes, declared, in_scope, functions;
    Map reads_memory, writes_memory; /* the helpers that access shared or global memory */
    const Expression *expression;    /* the one being checked, for the message */
    Span span;
    bool can_break, can_continue, can_return;
} IrValidator;

/* Reports that `rule` was expected to hold. */
_Noreturn void validator_refuse(const IrValidator *validator, const char *rule);

static inline void validator_require(const IrValidator *validator, bool holds, const char *rule)
{
    if (!holds)
        validator_refuse(validator, rule);
}

static inline bool validator_has_form(const IrValidator *validator, IrForm form)
{
    return validator->module->form & form;
}

/* ---- validate_forms.c ---- */

/* `parent` is NULL for the root of an expression tree. */
void validate_expression_form(const IrValidator *validator, const Expression *expression,
                              const Expression *parent);
void validate_statement_form(const IrValidator *validator, const Statement *statement);
void validate_function_form(const IrValidator *validator, const Function *function);
/* For a variable that the module lists. */
void validate_variable_form(const IrValidator *validator, const Variable *variable);

/* ---- validate_order.c ---- */

/* Checks the statement's own expressions, and notes what they access as an effect of the current function. */
void validate_evaluation_order(IrValidator *validator, const Statement *statement);

#endif
