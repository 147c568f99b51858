/* Function pointers that are chosen at run time, which only whole CUDA programs have. */
#ifndef KCC_PARSER_SEMA_FUNCTION_POINTERS_H
#define KCC_PARSER_SEMA_FUNCTION_POINTERS_H

#include "parser/sema/sema.h"

/* Whether the type is a pointer to a function, in a source where that may be a value. */
bool is_function_pointer(const Sema *sema, const SourceType *type);
/* If `value` converts one known function to such a pointer, the function; else `value` itself. */
Node *known_target(const Sema *sema, Node *value);
/* Whether a variable or a parameter of `owner` never changes, so that its type may name its target. */
bool keeps_its_target(const Symbol *variable, const Instance *owner);

/* The value of a pointer to the function. */
Expression *lower_function_pointer(Sema *sema, Instance *function, Span span);
Node *call_through_pointer(Sema *sema, Node *pointer, const NodeList *arguments, Span span);

/* Asks for the bodies that the calls through pointers may lead to. Returns whether any was new. */
bool need_pointer_targets(Linker *linker);
/* Once that has no more to add, writes those calls. */
void define_dispatchers(Linker *linker);

/* The device's variables whose initial values hold pointers to functions, with those values. */
VariableList find_function_tables(Sema *sema);

#endif
