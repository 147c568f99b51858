/* The barriers of a block and of the grid.
 *
 * In a unit of a whole CUDA program, a block's barrier does not wait for threads that exit, as on NVIDIA's
 * GPUs since sm_70. Whether an absent thread is on its way out shows only later, so the block goes on and the
 * thread is remembered as a *leaver*. On a GPU, all that it still does comes before the barrier. That makes
 * no difference unless it reaches a barrier itself, or touches what others have touched since its last one;
 * and then the barrier that it missed has diverged.
 */
#ifndef KCC_CHECKER_INTERPRETER_BARRIERS_H
#define KCC_CHECKER_INTERPRETER_BARRIERS_H

#include "checker/interpreter/ordering.h"

typedef struct Leaver {
    const Site *barrier; /* the first that it missed, or NULL if it has missed none */
    const Statement *departure;
    uint32_t waiter;   /* a thread that reached that barrier */
    AccessStamp since; /* the time of its last barrier */
} Leaver;

/* Carries out a builtin with EFFECT_BARRIER. */
Value barriers_pass(Machine *machine, const Expression *call, Word *room, Threads threads);
/* Whether the `else` of the statement must run first, since its threads may exit while the others wait. */
bool barriers_wait_for_else(Machine *machine, const Statement *branch);
/* Reports that a leaver was not on its way out, since it has come to `site`. */
_Noreturn void finding_leaver(Machine *machine, uint32_t thread, const Site *site);

#endif
