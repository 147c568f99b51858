/* Destructors, and the full expressions at whose ends they run. */
#ifndef KCC_PARSER_IRGEN_CLEANUPS_H
#define KCC_PARSER_IRGEN_CLEANUPS_H

#include "parser/sema/sema.h"

struct Cleanup {
    const Cleanup *outer;
    const Expression *place;
    const SourceType *type;
    Variable *is_alive; /* A flag for an object that may not have been constructed, or NULL. */
};
/* Adds to the list, if the object has a destructor to run. Returns the new entry, or NULL. */
Cleanup *schedule_cleanup(Sema *sema, const Cleanup **list, const Expression *place, const SourceType *type);
/* Destroys the objects from `inner` up to, but not including, `outer`. */
void emit_cleanups(Sema *sema, const Cleanup *inner, const Cleanup *outer);
/* Ends the lives of the variables that were declared since `outer`. */
void leave_cleanups(Sema *sema, const Cleanup *outer);
void emit_destruction(Sema *sema, const Expression *place, const SourceType *type);

/* Each lowers one full expression. */
Expression *emit_value(Sema *sema, const Node *node);
/* These three accept NULL. */
void emit_effect(Sema *sema, const Node *node);
void emit_into(Sema *sema, const Node *node, const Expression *place);
void emit_into_part(Sema *sema, const Node *node, const Expression *object, const Symbol *part);

#endif
