/* The memory behind allocations. It is apart from malloc()'s, and holds none of its own bookkeeping, so a
 * kernel that strays a little past a buffer does as little harm as it does on a GPU. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_HEAP_H
#define KCC_HOSTS_CUDA_RUNTIME_HEAP_H

#include <stddef.h>

enum { HEAP_ALIGNMENT = 512 };

/* How much the allocations may add up to: most of the memory that this process may use. */
size_t heap_capacity(void);

/* `size` is from 1 to the capacity. The bytes are zeros, as a GPU's usually are. Returns NULL if the system
 * refuses. */
void *heap_take(size_t size);
void heap_give_back(void *start, size_t size);

#endif
