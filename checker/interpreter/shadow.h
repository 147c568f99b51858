/* The race detector's memory: who has touched each piece of a shared variable or a buffer. */
#ifndef KCC_CHECKER_INTERPRETER_SHADOW_H
#define KCC_CHECKER_INTERPRETER_SHADOW_H

#include "checker/interpreter/ordering.h"

/* Starts looking for races in a shared variable or a buffer. */
void shadow_watch(Machine *machine, Object *object);
/* The same for objects that lie within one stretch of `size` bytes, each at its `shadow_offset`. Some may be
 * watched already. */
void shadow_watch_together(Machine *machine, Object *const *objects, size_t count, uint64_t size);
/* Reports the earlier accesses that the batch races with, and remembers the batch. */
void shadow_check(Machine *machine, const Batch *batch);

/* One thread's read or write within an asynchronous copy. */
typedef struct {
    const Object *object;
    uint64_t offset, size;
    Site *site;
    uint32_t thread;
    AccessKind kind;
} CopyAccess;

/* The access, which shadow_check() has seen, is no longer in flight, and counts as made now. */
void shadow_finish_copy(Machine *machine, const CopyAccess *access);
/* The stamp of the latest plain write to a byte, or 0. */
AccessStamp shadow_last_write(const Object *object, uint64_t offset);

#endif
