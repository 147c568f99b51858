/* The order that threads give each other through fences and atomics, within a block and between blocks. */
#ifndef KCC_CHECKER_INTERPRETER_HAND_OFFS_H
#define KCC_CHECKER_INTERPRETER_HAND_OFFS_H

#include "checker/interpreter/ordering.h"

/* All but the first are only for a machine whose ordering has `hand_offs`. */
struct HandOffs *hand_offs_create(const Machine *machine);
void hand_offs_start_block(Machine *machine);
struct SuspendedHandOffs *hand_offs_suspend_block(Machine *machine);
void hand_offs_resume_block(Machine *machine, struct SuspendedHandOffs *saved);
void hand_offs_pass_barrier(Machine *machine, Domain domain);
void hand_offs_pass_warp_barrier(Machine *machine, Domain domain, Threads lanes);
void hand_offs_pass_fence(Machine *machine, const Expression *call, Threads threads);
/* For a batch that has been checked and carried out. A compare-and-swap has written only where `found` equals
 * `expected`. */
void hand_offs_pass_atomic(Machine *machine, const Batch *batch, Value found, Value expected);

/* Whether the access has been handed to `thread`, which may be WHOLE_GROUP. */
bool hand_offs_have_acquired(const Machine *machine, Domain domain, AccessStamp stamp, uint32_t thread);
/* Whether it would have been, after one more fence. */
bool hand_offs_could_acquire(const Machine *machine, Domain domain, AccessStamp stamp, uint32_t thread);
/* Whether to waive the race between the atomic update at `stamp` and a plain store by `thread`, so that the
 * block which draws the last ticket may reset the counter. The thread must come after an atomic that saw the
 * update and whose result is used, and the address must have carried a release whose scope holds both. */
bool hand_offs_allow_reset(const Machine *machine, const Object *object, uint64_t offset, AccessStamp stamp,
                           uint32_t thread);

#endif
