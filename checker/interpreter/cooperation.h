/* Cooperative launches, whose blocks wait for each other at grid-wide barriers. */
#ifndef KCC_CHECKER_INTERPRETER_COOPERATION_H
#define KCC_CHECKER_INTERPRETER_COOPERATION_H

#include "checker/interpreter/machine.h"

#include <semaphore.h>

/* Runs each block in turn up to its next grid-wide barrier, again and again, until all have ended. It takes
 * the Machine as context_guard() passes it. */
void cooperation_run(void *data);
/* Returns when every block has reached a grid-wide barrier, and it is this one's turn again. */
void cooperation_wait(Machine *machine, const Expression *barrier);
/* Lets another thread have the machine by posting `given`, and returns once `awaited` is posted. */
void cooperation_pause(const Machine *machine, sem_t *given, sem_t *awaited);

#endif
