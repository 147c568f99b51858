/* From typed trees to IR. Lowering a node appends its effects to the current block, and gives a pure
 * expression.
 *
 * Nothing here chooses a meaning: sema/ has. What is left is the order of evaluation, where objects lie, and
 * when they are destroyed. The few errors are about what the IR cannot hold, and after one the result is
 * still some expression.
 */
#ifndef KCC_PARSER_IRGEN_IRGEN_H
#define KCC_PARSER_IRGEN_IRGEN_H

#include "parser/sema/sema.h"

/* representation.c. A reference is held as a pointer. */
const Type *lower_type(Sema *sema, const SourceType *type, Span span);
/* Casts to a pointer to the IR's `type`, with these qualifiers. */
Expression *cast_pointer(Sema *sema, Expression *pointer, const Type *type, unsigned qualifiers);
/* Converts as an assignment does, where a pointer may gain qualifiers and an address space with no cast. */
Expression *fit_value(Sema *sema, Expression *value, const Type *type);

/* values.c */
Expression *lower_value(Sema *sema, const Node *node);
/* A value or a place, as the node's category says; NULL for void. */
Expression *lower_operand(Sema *sema, const Node *node);
/* Emits the side effects of a value that nothing uses. */
void drop_result(Sema *sema, Expression *result);
void lower_effect(Sema *sema, const Node *node);
/* For a node whose result is its last operand, lowers the operands before that one and returns it. */
const Node *lower_prelude(Sema *sema, const Node *node);

/* stores.c */
typedef enum { WANT_EFFECT, WANT_VALUE, WANT_PLACE } Want;
Expression *lower_assignment(Sema *sema, const Node *node, Want want);
void emit_assignment(Sema *sema, Expression *place, Expression *value, Span span);

/* choices.c. With a `place`, a prvalue is built there. */
Expression *lower_conditional(Sema *sema, const Node *node, Want want, const Expression *place);
Expression *lower_logical(Sema *sema, const Node *node);
Expression *lower_mask(Sema *sema, const Node *node);
Expression *lower_blend(Sema *sema, const Node *node);

/* invocations.c. `place` is a constructor's object, or where a result goes that is passed by address. */
Expression *lower_call(Sema *sema, const Node *node, const Expression *place);
Expression *emit_call(Sema *sema, Instance *instance, Expression **arguments, Span span);
Expression *lower_library_call(Sema *sema, const Node *node);
/* Returns false after an error. */
bool ask_library(Sema *sema, const Node *call, Expression *const *values, Expression **result);

/* inlining.c. Returns false if the function is called like any other. */
bool inline_call(Sema *sema, Instance *instance, Expression **arguments, Span span, Expression **result);

/* evaluate.c */
/* Runs the block and then the value at compile time. NULL, with the reason in `status`, if that cannot be
 * done within the steps that are left. */
Expression *evaluate(Sema *sema, const Block *block, const Expression *value, size_t *steps_left,
                     FoldStatus *status);

#endif
