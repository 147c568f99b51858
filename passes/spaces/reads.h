/* What values.c asks before it lets a value stand for a pointer to it. */
#ifndef KCC_PASSES_SPACES_READS_H
#define KCC_PASSES_SPACES_READS_H

#include "ir/query.h"

typedef struct Uses Uses;

typedef struct {
    Context *context;
    Map found; /* function -> Uses */
} Reads;

/* How a function uses its variables. It is kept until it is forgotten, which must follow any change to its
 * function. */
const Uses *find_uses(Reads *reads, const Function *function);
void forget_uses(Reads *reads, const Function *function);

/* Whether the variable that statement `index` of `block` declares is a chosen pointer, and could as well be
 * given what it points to each time that it is set. */
bool can_hold_value(const Uses *uses, const Block *block, size_t index);
/* Whether argument `index` could as well be loaded at the call. `uses` is the caller's. */
bool can_pass_value(const Uses *uses, const Expression *call, uint32_t index);

/* Whether it points to something that can be loaded, and has no qualifier but `const`. */
bool is_plain_pointer(const Type *type);
/* Without the conversions that only add or drop `const`, or forget the space. */
Expression *bare_pointer(Expression *pointer);
/* The bare pointer that a LOAD goes through, or NULL. */
Expression *loaded_pointer(const Expression *expression);

#endif
