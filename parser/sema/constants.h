/* Constant expressions, and the values of typed trees at compile time. */
#ifndef KCC_PARSER_SEMA_CONSTANTS_H
#define KCC_PARSER_SEMA_CONSTANTS_H

#include "parser/sema/sema.h"

/* The value as a CONSTANT, or as a COMPOSE or SPLAT of constants. If it is not constant, returns NULL after
 * an error that mentions `purpose`, or silently if `purpose` is NULL. */
Expression *to_constant(Sema *sema, Node *value, const char *purpose);
bool integer_constant(Sema *sema, Node *node, const char *purpose, int64_t *value);
bool check_integer_constant(Sema *sema, const Syntax *syntax, const char *purpose, int64_t *value);
bool check_constant_condition(Sema *sema, const Syntax *syntax, const char *purpose, bool *holds);
/* Whether the scalar depends on something that is known only when the kernel runs. */
bool varies(Sema *sema, Node *value);
/* Whether the number is made of literals alone, and its value then. */
bool fold_literal(Sema *sema, const Node *node, Scalar *value);
/* Lowers the value without running it. The statements that it needs go to `effects`. */
Expression *lower_aside(Sema *sema, const Node *node, Block *effects);
/* Folds IR, in which const variables with constant initializers may be read. */
FoldStatus fold(Sema *sema, const Expression *expression, Scalar *value);
void report_fold_fault(Sema *sema, FoldStatus status, Span span);
void check_static_assert(Sema *sema, const Declaration *declaration);

#endif
