/* The race detector: what orders the threads, and who last touched each piece of memory. */
#ifndef KCC_CHECKER_INTERPRETER_SHADOW_H
#define KCC_CHECKER_INTERPRETER_SHADOW_H

#include "checker/interpreter/memory.h"

struct Ordering *ordering_create(Context *context);
void ordering_start_block(Machine *machine);
void ordering_pass_barrier(Machine *machine);
void ordering_pass_warp_barrier(Machine *machine, Threads threads);
void ordering_pass_fence(Machine *machine, bool holds_across_blocks, Threads threads);

/* Starts looking for races in a shared variable or a buffer. */
void shadow_watch(Machine *machine, Object *object);
/* The same for objects that lie within one stretch of `size` bytes, each at its `shadow_offset`. Some may be
 * watched already. */
void shadow_watch_together(Machine *machine, Object *const *objects, size_t count, uint64_t size);
/* Reports the earlier accesses that the batch races with, and remembers the batch. */
void shadow_check(Machine *machine, const Batch *batch);

#endif
