/* Access control. A violation is an error only during template substitution, where SFINAE can detect it. */
#ifndef KCC_PARSER_SEMA_ACCESS_CONTROL_H
#define KCC_PARSER_SEMA_ACCESS_CONTROL_H

#include "parser/sema/sema.h"

bool check_access(Sema *sema, const Symbol *member, Record *naming, Span span);
/* The further check on a protected member that is accessed through an object. */
bool check_object_access(Sema *sema, const Symbol *member, Record *naming, Record *object, Span span);
bool check_base_access(Sema *sema, Record *derived, Record *base, Span span);

#endif
