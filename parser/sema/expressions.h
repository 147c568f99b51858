/* From the syntax of an expression to its typed tree. Each function accepts NULL for a node, and then gives
 * NULL. */
#ifndef KCC_PARSER_SEMA_EXPRESSIONS_H
#define KCC_PARSER_SEMA_EXPRESSIONS_H

#include "parser/sema/sema.h"

/* expressions.c */
Node *check_expression(Sema *sema, const Syntax *syntax);
Node *check_unevaluated(Sema *sema, const Syntax *syntax);
/* Checks each expression of the list, with packs expanded. Returns false after an error. */
bool check_list(Sema *sema, const SyntaxList *list, NodeList *nodes);
/* `first`, and then `second`, which gives the result. */
Node *sequence_node(Sema *sema, Node *first, Node *second);
/* The object before a static member is still evaluated, and a lambda captures it. */
Node *after_object(Sema *sema, Node *object, Node *member);
/* Prepares an expression whose value is dropped. */
Node *discard(Sema *sema, Node *node);
const Syntax *without_parentheses(const Syntax *syntax);
/* Whether C gives this expression the type int where kcc has a bool. */
bool is_truth_as_int(const Sema *sema, const Syntax *syntax, const SourceType *type);

/* literals.c */
Node *check_literal(Sema *sema, const Syntax *syntax);
Node *string_node(Sema *sema, const char *bytes, size_t length, Span span);

/* names.c */
Node *check_name(Sema *sema, const Path *path);
Node *use_found(Sema *sema, const LookupResult *found, Node *object, Span span);
Node *use_variable(Sema *sema, Symbol *symbol, Span span);
/* `*this`, or NULL, with no error, where there is none. */
Node *current_object(Sema *sema, Span span);
Node *function_node(Sema *sema, Instance *instance, Span span);
/* The function that `type` identifies, or a pointer to it, after the side effects of `node`. */
Node *known_function(Sema *sema, Node *node, const SourceType *type);

/* casts.c */
Node *check_cast(Sema *sema, const Syntax *syntax);
Node *check_construction(Sema *sema, const Syntax *written, const Syntax *initializer, Span span);
Node *check_new(Sema *sema, const Syntax *syntax);

/* size_operators.c */
Node *check_size_operator(Sema *sema, const Syntax *syntax);
Node *check_offsetof(Sema *sema, const Syntax *syntax);

#endif
