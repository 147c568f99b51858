/* Name lookup, and the errors when it finds nothing. */
#ifndef KCC_PARSER_SEMA_LOOKUP_H
#define KCC_PARSER_SEMA_LOOKUP_H

#include "parser/sema/sema.h"

/* lookup.c */
typedef enum { SEEK_ANY, SEEK_TYPE, SEEK_SCOPE, SEEK_TAG, SEEK_NON_MEMBER } LookupKind;
/* A `position` of 0 means that of the expression being checked. */
LookupResult find_unqualified(Sema *sema, Name name, TokenOrder position, LookupKind lookup_kind);
LookupResult find_member(Sema *sema, Record *record, Name name, Span span, LookupKind lookup_kind);
/* Ignores the template arguments of the last part. If nothing is found and nothing has failed, the library
 * may have the name. */
LookupResult find_name(Sema *sema, const Path *path, LookupKind lookup_kind);
/* Like find_name(), but also instantiates a class, alias or variable template with those arguments. */
LookupResult find_path(Sema *sema, const Path *path, LookupKind lookup_kind);
LookupResult apply_arguments(Sema *sema, LookupResult found, const Path *path);
/* A class or a namespace of the standard library, or NULL. */
Symbol *find_standard(Sema *sema, const char *name);
void add_directive(Sema *sema, const Path *path);
/* Adds the functions of this name that are declared in the namespace itself. */
void add_namespace_functions(Sema *sema, const Scope *space, Name name, TokenOrder position,
                             SymbolList *functions);

/* associated.c: argument-dependent lookup. `call` is the text that the arguments stand in, or NULL. */
void add_associated_functions(Sema *sema, Name name, const NodeList *arguments, const Syntax *call,
                              SymbolList *functions);

/* undeclared.c */
typedef enum { EXPECTING_VALUE, EXPECTING_FUNCTION, EXPECTING_TYPE, EXPECTING_SCOPE } Expectation;
void report_undeclared(Sema *sema, const Path *path, Expectation expected);
void report_no_member(Sema *sema, const Record *record, const Path *name);
/* Text that did not parse may have declared any name in it. */
void note_unparsed_names(Sema *sema, const Problem *problem);

#endif
