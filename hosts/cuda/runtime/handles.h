/* The objects that a program holds by pointer. They are listed, so that a stale or wild handle is an error.
 */
#ifndef KCC_HOSTS_CUDA_RUNTIME_HANDLES_H
#define KCC_HOSTS_CUDA_RUNTIME_HANDLES_H

#include <stdbool.h>
#include <stddef.h>

/* One for each kind of object. It starts as zeros. */
typedef struct {
    void *tree;
} HandleSet;

/* Returns `size` bytes of zeros, or NULL if memory has run out. */
void *handle_create(HandleSet *set, size_t size);
bool handle_exists(const HandleSet *set, const void *handle);
void handle_destroy(HandleSet *set, void *handle);
/* NULL if the set is empty. */
void *handle_any(const HandleSet *set);

#endif
