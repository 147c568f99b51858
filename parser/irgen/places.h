/* Lowering of glvalues to the IR's places, and access to bit-fields. */
#ifndef KCC_PARSER_IRGEN_PLACES_H
#define KCC_PARSER_IRGEN_PLACES_H

#include "parser/sema/sema.h"

/* places.c */
Expression *lower_place(Sema *sema, const Node *node);
Expression *lower_load(Sema *sema, const Node *object);
Expression *lower_this(Sema *sema, const Node *node);
Expression *symbol_place(Sema *sema, Symbol *symbol, Span span);
/* The place of a field or a base, but not of a bit-field. */
Expression *part_place(Sema *sema, Expression *object, const Symbol *part);
Expression *element_place(Sema *sema, Expression *array, uint64_t index);
Expression *take_address(Sema *sema, Expression *place);
Expression *follow_pointer(Sema *sema, Expression *pointer);
Expression *move_pointer(Sema *sema, Expression *pointer, int64_t bytes, const Type *element);
/* Makes the place cheap to copy, and keeps later stores from changing which object it names. */
Expression *pin_place(Sema *sema, Expression *place);

/* bit_fields.c. `object` is the place of the struct. */
Expression *load_bits(Sema *sema, Expression *object, const Symbol *field);
void store_bits(Sema *sema, Expression *object, const Symbol *field, Expression *value);

#endif
