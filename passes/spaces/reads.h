/* The questions that pointer_values.c asks before it replaces a pointer by the value that it points to. */
#ifndef KCC_PASSES_SPACES_READS_H
#define KCC_PASSES_SPACES_READS_H

#include "ir/query.h"

typedef struct FunctionUses FunctionUses;

typedef struct {
    Context *context;
    Map found; /* function -> FunctionUses */
} UseCache;

/* How a function uses its variables. The result is cached, so call forget_uses() after changing the
 * function. */
const FunctionUses *find_uses(UseCache *reads, const Function *function);
void forget_uses(UseCache *reads, const Function *function);

/* Whether the variable that statement `index` of `block` declares is a pointer chosen at run time, and could
 * instead be assigned the value that it points to. */
bool can_hold_value(const FunctionUses *uses, const Block *block, size_t index);
/* Whether argument `index` could as well be loaded at the call. `uses` is the caller's. */
bool can_pass_value(const FunctionUses *uses, const Expression *call, uint32_t index);

/* Whether the type is a pointer to a complete type, with no qualifier but `const`. */
bool is_plain_pointer(const Type *type);
/* Strips the conversions that only add or drop `const`, or forget the space. */
Expression *bare_pointer(Expression *pointer);
/* The bare pointer that a LOAD goes through, or NULL. */
Expression *loaded_pointer(const Expression *expression);

#endif
