/* Initialization of variables, parameters, results and temporaries. */
#ifndef KCC_PARSER_SEMA_INITIALIZATION_H
#define KCC_PARSER_SEMA_INITIALIZATION_H

#include "parser/sema/overloads.h"

/* initialization.c: C++17 [dcl.init]. Each gives a prvalue of the type, or NULL after an error. For a
 * reference that is an ADDRESS. An array of unknown size takes it from the initializer: see the result's
 * type. */
typedef enum { COPY_INITIALIZATION, DIRECT_INITIALIZATION } InitializationForm;
Node *initialize(Sema *sema, const SourceType *type, Node *source, InitializationForm form);
/* Initializes from a list in parentheses. */
Node *initialize_from(Sema *sema, const SourceType *type, const NodeList *arguments, Span span);
/* Initializes from the syntax that follows a declarator. */
Node *check_initializer(Sema *sema, const SourceType *type, const Syntax *initializer);
InitializationForm form_of(const Syntax *initializer);
Node *default_initialize(Sema *sema, const SourceType *type, Span span);
Node *value_initialize(Sema *sema, const SourceType *type, Span span);
Node *construct(Sema *sema, const SourceType *type, Instance *constructor, const NodeList *arguments,
                Span span);
/* Like initialize(), but also copies an array element by element, as a lambda or an implicit constructor
 * does. */
Node *copy_object(Sema *sema, const SourceType *type, Node *source, InitializationForm form);
/* C++17 [class.temporary]: the temporaries that a variable's references are bound to live as long as it does.
 */
void extend_lifetimes(Node *node);

/* lists.c: C++17 [dcl.init.list] */
Node *initialize_by_list(Sema *sema, const SourceType *type, Node *braces, InitializationForm form);
/* C++17 [over.match.list]. Sets `arguments` to the items, or to the list as a whole. */
OverloadChoice choose_list_constructor(Sema *sema, Record *record, Node *braces, NodeList *arguments);
/* Initializes from an item of a braced list, which may not narrow. */
Node *initialize_item(Sema *sema, const SourceType *type, Node *item, InitializationForm form);
bool takes_string(const SourceType *type, const Node *node);
Node *initialize_by_string(Sema *sema, const SourceType *type, const Node *string);

/* aggregates.c */
Node *initialize_aggregate(Sema *sema, const SourceType *type, const Node *braces);

#endif
