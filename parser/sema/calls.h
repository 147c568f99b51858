/* Calls of the user's functions and of the library's. */
#ifndef KCC_PARSER_SEMA_CALLS_H
#define KCC_PARSER_SEMA_CALLS_H

#include "parser/sema/sema.h"

/* calls.c */
Node *check_call(Sema *sema, const Syntax *syntax);
Node *check_named_call(Sema *sema, const Syntax *call, const Path *path, const SyntaxList *list);
/* Calls what a name, a member or any other expression gives. */
Node *call_node(Sema *sema, Node *callee, const NodeList *arguments, Span span);
/* Calls a function that is found by argument-dependent lookup alone. */
Node *call_associated(Sema *sema, const char *name, const SourceType *template_arguments, Node *argument);
/* `object` is NULL for a constructor, and for a function that needs none. */
Node *call_instance(Sema *sema, Instance *instance, Node *object, const NodeList *arguments, Span span);

/* library_calls.c */
bool sees_library(Sema *sema, const LookupResult *found, const Path *path);
Node *call_library(Sema *sema, const Path *path, const NodeList *arguments, Span span);
/* A function of this type that calls the library's; NULL, and no error, if that cannot be done. */
Instance *wrap_library_function(Sema *sema, const Path *path, const SourceType *type);
void emit_library_wrapper(Sema *sema, const Instance *wrapper);

#endif
