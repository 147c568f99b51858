/* Blocks of an ordinary launch that wait for each other, by polling global memory in a loop.
 *
 * A block that keeps polling while nothing changes is suspended, and another is started or resumed. Any such
 * schedule is legal, so a wrong guess costs only time. The launch is endless only if no block can move.
 */
#ifndef KCC_CHECKER_INTERPRETER_WAITING_H
#define KCC_CHECKER_INTERPRETER_WAITING_H

#include "checker/interpreter/machine.h"

/* Runs the blocks in order, but for those that wait. It takes the Machine as context_guard() passes it. */
void waiting_run(void *data);
/* For each check of a whole program's steps. It lets other blocks run if this one seems to wait for them. */
void waiting_check(Machine *machine, const Statement *loop, uint32_t thread);
/* Whether the blocks have together waited for more steps than one may take, with nothing changing. */
bool waiting_has_run_out(const Machine *machine);

#endif
