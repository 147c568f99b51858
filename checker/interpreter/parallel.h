/* Runs a launch on every core, with just the outcome that running its blocks in order would have.
 *
 * Each worker has a machine of its own, and takes the blocks to be independent. The ledger shows whether they
 * were: whether no block touched a byte that another changed. If some were not, or one stops the launch, the
 * workers give up, the buffers are restored, and the caller runs the launch in order.
 *
 * Two things are shared and still do not make blocks depend on each other: printf, and atomics whose results
 * are dropped. A worker logs them, and they are carried out in the order of the blocks.
 *
 * A worker's findings are never shown. They only mark the blocks that had one first, which the caller's
 * machine then runs again from the restored buffers.
 */
#ifndef KCC_CHECKER_INTERPRETER_PARALLEL_H
#define KCC_CHECKER_INTERPRETER_PARALLEL_H

#include "checker/interpreter/memory.h"

/* Returns false, with nothing changed, if the launch must run in order. `machine` has run no block. */
bool parallel_run(Machine *machine);

/* The rest are for a machine that has a `worker`. */
_Noreturn void worker_give_up(Machine *machine);
/* For a block that has been running for a while. */
void worker_poll(Machine *machine);
/* Gives up if a worker cannot make this access to a buffer or a table. Sets the batch's `is_deferred`. */
void worker_admit(Machine *machine, Batch *batch, bool is_read_only);
void worker_defer(Machine *machine, const Batch *batch, Value operands);

#endif
