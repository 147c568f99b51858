/* Operators, both overloaded and built in. */
#ifndef KCC_PARSER_SEMA_OPERATORS_H
#define KCC_PARSER_SEMA_OPERATORS_H

#include "parser/sema/sema.h"

/* operators.c. `syntax` says which operator is meant, and its operands are ignored. An overloaded operator
 * may be chosen. */
Node *apply_operator(Sema *sema, const Syntax *syntax, Node *left, Node *right);
/* Makes the syntax of an operator that the language implies, such as `*`, `++` and `!=` in a range-based
 * `for`. */
Syntax *implied_operator(Sema *sema, SyntaxKind kind, Operation operation, Span span);

/* arithmetic.c, assignments.c and access.c: the built-in operators */
Node *builtin_unary(Sema *sema, const Syntax *syntax, Node *operand);
Node *builtin_binary(Sema *sema, const Syntax *syntax, Node *left, Node *right);
Node *builtin_assignment(Sema *sema, const Syntax *syntax, Node *target, Node *source);
Node *builtin_index(Sema *sema, const Syntax *syntax, Node *base, Node *index);
Node *builtin_address(Sema *sema, const Syntax *syntax, Node *operand);
/* Converts to a prvalue, but leaves a class as it is for the caller to refuse. */
Node *operand_value(Sema *sema, Node *operand);
/* Applies the usual arithmetic conversions. Returns false if the values have no common type. */
bool convert_to_common_type(Sema *sema, Node **left, Node **right);
/* Likewise for pointers and null pointer constants. */
bool unify_pointers(Sema *sema, Node **left, Node **right);
Node *reject_operands(Sema *sema, const Syntax *syntax, const Node *left, const Node *right);
const char *operator_sign(const Syntax *syntax);

/* conditional.c */
Node *check_conditional(Sema *sema, const Syntax *syntax);

#endif
