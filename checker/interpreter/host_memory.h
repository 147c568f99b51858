/* A host program's buffers as objects of one launch, and the pointers that pass between the two.
 *
 * The host, and later launches, know a pointer only by its real address. So a pointer into a buffer is stored
 * as that address, and one that is loaded or made from an integer is looked up again to get its bounds.
 */
#ifndef KCC_CHECKER_INTERPRETER_HOST_MEMORY_H
#define KCC_CHECKER_INTERPRETER_HOST_MEMORY_H

#include "checker/interpreter/memory.h"

/* Adds the buffers among the launch's arguments, as the objects of their parameters. */
void host_memory_start(Machine *machine, bool may_write_const);
/* What a pointer parameter holds. */
Word host_memory_argument(const Machine *machine, size_t parameter);

/* Gives bounds to the real addresses among `pointers`, in place. `source` is the load or cast that made them.
 */
void pointers_from_addresses(Machine *machine, const Expression *source, Value pointers, Threads threads);
/* Pointers as memory is to hold them, in scratch. One that lies outside its buffer would lose its bounds by
 * this, so it is left as it is unless the host can see the memory. */
Value pointers_to_addresses(Machine *machine, Value pointers, Threads threads);
/* Makes an address of each pointer that is left in a value which has just been stored in a host's buffer. */
void publish_pointers(const Machine *machine, const Type *type, unsigned char *bytes);

#endif
