/* A set is a search tree of addresses. */
#include "hosts/cuda/runtime/handles.h"

#include <search.h>
#include <stdint.h>
#include <stdlib.h>

static int compare_addresses(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

void *handle_create(HandleSet *set, size_t size)
{
    void *handle = calloc(1, size);
    if (handle && !tsearch(handle, &set->tree, compare_addresses)) {
        free(handle);
        return NULL;
    }
    return handle;
}

bool handle_exists(const HandleSet *set, const void *handle)
{
    return tfind(handle, &set->tree, compare_addresses) != NULL;
}

void handle_destroy(HandleSet *set, void *handle)
{
    tdelete(handle, &set->tree, compare_addresses);
    free(handle);
}

void *handle_any(const HandleSet *set)
{
    return set->tree ? *(void *const *)set->tree : NULL;
}
