/* The order that threads give each other through fences and atomics, within a block and between blocks. */
#ifndef KCC_CHECKER_INTERPRETER_HAND_OFFS_H
#define KCC_CHECKER_INTERPRETER_HAND_OFFS_H

#include "checker/interpreter/ordering.h"

/* All but the first are only for a machine whose ordering has `hand_offs`. */
struct HandOffs *hand_offs_create(const Machine *machine);
void hand_offs_start_block(Machine *machine);
void hand_offs_pass_barrier(Machine *machine, Domain domain);
void hand_offs_pass_warp_barrier(Machine *machine, Domain domain, Threads lanes);
void hand_offs_pass_fence(Machine *machine, const Expression *call, Threads threads);
/* One thread's part of an atomic, after the batch has been checked. A failed compare-and-swap has not
 * written. */
void hand_offs_pass_atomic(Machine *machine, const Batch *batch, uint32_t thread, bool has_written);

/* Whether the access has been handed to `thread`, which may be WHOLE_GROUP. */
bool hand_offs_have_acquired(const Machine *machine, Domain domain, AccessStamp stamp, uint32_t thread);
/* Whether it would have been, after one more fence. */
bool hand_offs_could_acquire(const Machine *machine, Domain domain, AccessStamp stamp, uint32_t thread);
/* Whether `thread` comes after an atomic that saw the update at `stamp`, on a flag through which something
 * was released. So the block that draws the last ticket may reset the counter with a plain store. */
bool hand_offs_have_observed(const Machine *machine, const Object *object, uint64_t offset, AccessStamp stamp,
                             uint32_t thread);

#endif
