/* Relocatable device code: what one unit declares, another may define. */
#ifndef KCC_PARSER_SEMA_LINKING_H
#define KCC_PARSER_SEMA_LINKING_H

#include "parser/sema/sema.h"

/* What all the units of one program share. Each has a Sema of its own, and all fill one module. */
struct Linker {
    const ParseOptions *options; /* Those of the first unit, which has the kernels. */
    LIST_OF(Sema *) units;       /* Those that have been read so far, in order. */
    void (*read_next_unit)(Linker *linker);
    Map definitions;              /* a Function that has no body -> the one that another unit gives it */
    bool has_sources_of_pointers; /* The code that may take a function's address has been asked for. */
};

/* Reads the unit if it is the next. NULL past the last. */
Sema *linker_unit(Linker *linker, size_t index);
/* Gives a value another unit's type for it. The statements that this needs are appended to `output`. */
Expression *reinterpret_value(Module *module, Expression *value, const Type *type, Block *output);

/* These two take what `sema` only declares. They return false if that is still to be treated as undefined. */
bool link_function(Sema *sema, const Instance *declared);
/* Sets the symbol's `variable`. */
bool link_variable(Sema *sema, Symbol *declared);
/* A linked variable has the defining unit's type. This gives it as the declaration has it. */
Expression *declared_view(Sema *sema, const Symbol *symbol, Expression *place);

/* Checks the bodies that are needed in all units, and sends each call to its function's definition. The first
 * unit's lists of functions and variables then hold those of the others too. */
void link_units(Linker *linker);

#endif
