/* Expressions that select a part of an object, or go through a pointer. Each accepts NULL for a node, and
 * then gives NULL. */
#ifndef KCC_PARSER_SEMA_ACCESS_H
#define KCC_PARSER_SEMA_ACCESS_H

#include "parser/sema/sema.h"

/* access.c */
Node *check_member(Sema *sema, const Syntax *syntax);
/* The object before the `.` or `->`. */
Node *check_object(Sema *sema, const Syntax *member);
Node *select_member(Sema *sema, Node *object, const Path *name, Span span);
/* Selects a field of the object, of one of its bases, or of an anonymous member. */
Node *select_field(Sema *sema, Node *object, Symbol *field);
/* Selects a base or field of the object's own class. A field that is a reference is not followed. */
Node *select_part(Sema *sema, Node *object, Symbol *part);
Node *select_element(Sema *sema, Node *array, Node *index);
Node *check_address(Sema *sema, const Syntax *syntax);
Node *address_of(Sema *sema, Node *object);
Node *dereference(Sema *sema, Node *pointer, Span span);
Node *offset_pointer(Sema *sema, Node *pointer, Node *index, Operation operation);

/* lanes.c */
Node *select_lanes(Sema *sema, Node *vector, const Path *name);
/* Builds a vector. A part that is itself a vector contributes all its lanes. */
Node *compose_vector(Sema *sema, const SourceType *type, const NodeList *parts, Span span, bool may_be_short);

#endif
