/* A host program's buffers as objects of one launch, and the pointers that pass between the two.
 *
 * The host, and later launches, know a pointer only by its real address. So a pointer becomes an address when
 * it is stored in a buffer or its bits are looked at, and an address that is loaded or made from an integer
 * is looked up again to get its bounds. In private and shared memory a pointer stays as it is, and keeps the
 * bounds that it had.
 */
#ifndef KCC_CHECKER_INTERPRETER_HOST_MEMORY_H
#define KCC_CHECKER_INTERPRETER_HOST_MEMORY_H

#include "checker/interpreter/memory.h"

/* Adds the buffers among the launch's arguments, as the objects of their parameters. */
void host_memory_start(Machine *machine, bool may_write_const);
/* The object of a constant table, which lies at one address in every launch. */
Object *host_memory_add_table(Machine *machine, const Variable *table);
/* What a pointer parameter holds. */
Word host_memory_argument(const Machine *machine, size_t parameter);
/* Notes whether a store has changed a buffer. */
void host_memory_note_change(Machine *machine, const Batch *batch);

/* Carries out a builtin with EFFECT_HEAP. */
void host_memory_use_heap(Machine *machine, const Expression *call, Value result, Threads threads);

/* Gives bounds to the real addresses among `pointers`, in place. `source` is the load or cast that made them.
 */
void pointers_from_addresses(Machine *machine, const Expression *source, Value pointers, Threads threads);
/* For an access through an address that was near no buffer when it became a pointer, and has since been
 * moved. It stays as it is unless it now lies in one. */
Word pointer_from_moved_address(Machine *machine, const Access *access, Word address);
/* Gives each real address among `pointers` the bounds of its origin, where that is in a buffer. The result
 * may be in place. */
Value pointers_near_origins(const Machine *machine, Value pointers, Value origins, Threads threads);
/* A copy in scratch of a value that holds pointers, as a buffer is to hold it. */
Value value_with_addresses(Machine *machine, const Type *type, Value value, Threads threads);
/* For a word that may be a pointer or any other data. It is taken for a pointer only if it names one of this
 * launch's buffers and lies near it, which about one random word in a million million does. */
void replace_likely_pointer(const Machine *machine, unsigned char *bytes);

#endif
