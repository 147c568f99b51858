/* What a declaration of one unit means in another. */
#ifndef KCC_PARSER_SEMA_COUNTERPARTS_H
#define KCC_PARSER_SEMA_COUNTERPARTS_H

#include "parser/sema/sema.h"

/* These take what belongs to some other unit, and search `unit`. They report nothing, and give NULL if it has
 * no such thing. */
const SourceType *counterpart_type(Sema *unit, const SourceType *type);
/* The definition, unless it is private to `unit`. */
Instance *counterpart_function(Sema *unit, const Instance *function);
Symbol *counterpart_variable(Sema *unit, const Symbol *variable);

/* Whether it is `static`, or lies in an unnamed namespace or a local class. */
bool has_internal_linkage(const Symbol *symbol);

#endif
