/* Unset values: what a shuffle gives from a lane that takes no part, or from a variable that was never
 * written.
 *
 * Right code computes with such values and then drops them, as the upper lanes of a reduction do. So they are
 * followed through arithmetic and private memory, and reported only where they would matter: in a branch, an
 * address, a store that others can see, or a builtin with an effect.
 *
 * An unset value has a *mark*, which numbers the place that it came from. Marks are kept beside the flags for
 * unwritten bytes. While a statement is evaluated, `machine->marks` gathers for each thread the mark of any
 * unset value that it has read; the statement then stores those marks with its result, or reports them.
 */
#ifndef KCC_CHECKER_INTERPRETER_UNSET_H
#define KCC_CHECKER_INTERPRETER_UNSET_H

#include "checker/interpreter/machine.h"

/* A flag for a byte or a variable is WRITTEN, UNWRITTEN or a mark. */
enum { WRITTEN, UNWRITTEN, FIRST_MARK };

void unset_start(Machine *machine);
/* The mark for the values that this shuffle or load gives. */
Mark unset_mark(Machine *machine, const Expression *origin);
/* Takes in a flag that a thread has found on a private value. Returns false if reading it is a fault at once.
 */
bool unset_read(Machine *machine, const Expression *load, Mark flag, uint32_t thread);
/* Evaluates a value that is on its way to a shuffle, where other lanes may never look at it. */
Value unset_evaluate_offer(Machine *machine, const Expression *value, Threads threads);
/* Evaluates a value for a private variable or a parameter. If the kernel has shuffles, a plain copy may be on
 * its way to one. */
Value unset_evaluate_copy(Machine *machine, const Expression *value, Threads threads);

/* Moves the threads' gathered marks into a column in scratch. Gives NULL if no value has been unset yet. */
Mark *unset_take(Machine *machine, Threads threads);
/* Gathers the marks of a column again. It may be NULL. */
void unset_restore(Machine *machine, const Mark *marks, Threads threads);
void unset_report_gathered(Machine *machine, const Expression *use, const char *purpose, Threads threads);

/* Reports the gathered marks, and forgets them. `purpose` completes "uses an unset value". */
static inline void unset_forbid(Machine *machine, const Expression *use, const char *purpose, Threads threads)
{
    if (machine->marks)
        unset_report_gathered(machine, use, purpose, threads);
}

#endif
