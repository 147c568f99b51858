/* Template argument deduction, and what is built on it. */
#ifndef KCC_PARSER_SEMA_DEDUCTION_H
#define KCC_PARSER_SEMA_DEDUCTION_H

#include "parser/sema/templates.h"

/* deduction.c. None reports a mismatch, unless it says so. */
bool deduce_exactly(Sema *sema, Bindings *bindings, const SourceType *pattern, const SourceType *actual);
/* Skips the parts of the pattern whose parameters have all been given explicitly. */
bool deduce_unless_given(Sema *sema, Bindings *bindings, const SourceType *pattern, const SourceType *actual);
/* Reports the reason if deduction fails. An argument may be NULL, which deduces nothing. */
bool deduce_from_call(Sema *sema, Bindings *bindings, const NodeList *arguments, Span use);
/* Deduces from each parameter separately, and skips those whose types kcc does not know. */
bool deduce_where_possible(Sema *sema, Bindings *bindings, const NodeList *arguments);
bool deduce_from_conversion(Sema *sema, Bindings *bindings, const SourceType *target);
/* The type that the declarator gives, with its `auto` deduced from the value. NULL after an error. */
const SourceType *deduce_placeholder(Sema *sema, const Specifiers *specifiers, const Declarator *declarator,
                                     size_t skipped, const Syntax *syntax, Node *value);

/* ordering.c: partial ordering. Each is positive if the left is more specialized, and negative if the right
 * is. */
/* `count` arguments are compared. If it is SIZE_MAX, the whole types are. */
int order_functions(Sema *sema, Symbol *left, Symbol *right, size_t count);
int order_specializations(Sema *sema, Symbol *template, const Symbol *left, const Symbol *right);

/* guides.c: class template argument deduction. NULL after an error. */
/* The class template, if the specifiers name one without its arguments; else NULL. */
Symbol *deduced_template(Sema *sema, const Path *path);
const SourceType *deduce_class(Sema *sema, Symbol *template, const Syntax *initializer, Span span);
void declare_guide(Sema *sema, Symbol *guide);

#endif
