/* The origin of an integer: the pointer that it was computed from, as in `(int *)((size_t)rows + pitch * y)`.
 *
 * In a host program's launch such an integer is a real address, and would take its bounds from whatever
 * buffer lies there. So origins are followed through sums, masks and a function's own variables, and an
 * overrun into another buffer is still seen.
 *
 * Misses: an integer that passes through memory, a call or a shuffle. It is looked up by its address.
 */
#ifndef KCC_CHECKER_INTERPRETER_ORIGINS_H
#define KCC_CHECKER_INTERPRETER_ORIGINS_H

#include "checker/interpreter/machine.h"

/* For each thread a pointer into the origin's region, or a word that is in no region. */
Value origins_of(Machine *machine, const Expression *integer, Threads threads);
/* Gives the variable the origins of `value`, or none for NULL. The variables that `value` reads must not have
 * changed yet. */
void origins_assign(Machine *machine, const Variable *variable, const Expression *value, Threads threads);

#endif
