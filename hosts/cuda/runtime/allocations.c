/* Allocations never overlap, so a search tree that takes overlapping ranges as equal finds any address. */
#include "hosts/cuda/runtime/allocations.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/heap.h"
#include "hosts/cuda/runtime/kernels.h"

MemoryUse memory_use;

static void *tree;

static int compare_ranges(const void *left, const void *right)
{
    const Allocation *first = left, *second = right;
    const uintptr_t one = (uintptr_t)first->start, other = (uintptr_t)second->start;
    if (one < other)
        return other - one < first->size ? 0 : -1;
    return one - other < second->size ? 0 : 1;
}

Allocation *allocation_overlapping(const void *start, size_t size)
{
    Allocation *const *node =
        tfind(&(Allocation){.start = (char *)start, .size = size}, &tree, compare_ranges);
    return node ? *node : NULL;
}

Allocation *allocation_at(const void *address)
{
    return allocation_overlapping(address, 1);
}

bool allocation_holds(const Allocation *allocation, const void *start, size_t size)
{
    const size_t offset = (uintptr_t)start - (uintptr_t)allocation->start;
    return offset <= allocation->size && size <= allocation->size - offset;
}

static cudaError_t obtain_bytes(Allocation *allocation, Stream *stream)
{
    const size_t size = allocation->is_borrowed ? 0 : allocation->size;
    REQUIRE(size <= heap_capacity() - memory_use.bytes, cudaErrorMemoryAllocation);
    if (cuda_context.mode != MODE_RUN)
        checking_allocate(allocation, stream);
    else if (size)
        allocation->start = heap_take(size);
    REQUIRE(allocation->start, cudaErrorMemoryAllocation);
    memory_use.bytes += size;
    memory_use.pooled_bytes += allocation->is_pooled ? size : 0;
    if (memory_use.most_pooled_bytes < memory_use.pooled_bytes)
        memory_use.most_pooled_bytes = memory_use.pooled_bytes;
    return cudaSuccess;
}

static void release_bytes(const Allocation *allocation, Stream *stream)
{
    const size_t size = allocation->is_borrowed ? 0 : allocation->size;
    if (cuda_context.mode != MODE_RUN)
        checking_release(allocation, stream);
    else if (size)
        heap_give_back(allocation->start, size);
    memory_use.bytes -= size;
    memory_use.pooled_bytes -= allocation->is_pooled ? size : 0;
}

cudaError_t allocation_create(Allocation *model, Stream *stream)
{
    TRY(obtain_bytes(model, stream));
    Allocation *allocation = malloc(sizeof *allocation);
    if (allocation)
        *allocation = *model;
    if (!allocation || !tsearch(allocation, &tree, compare_ranges)) {
        release_bytes(model, stream);
        free(allocation);
        return fail(cudaErrorMemoryAllocation);
    }
    return cudaSuccess;
}

void allocation_destroy(Allocation *allocation, Stream *stream)
{
    tdelete(allocation, &tree, compare_ranges);
    release_bytes(allocation, stream);
    free(allocation);
}

static void reset_between(uintptr_t low, uintptr_t high)
{
    Allocation *allocation;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    while (low < high && (allocation = allocation_overlapping((void *)low, high - low))) {
        const uintptr_t start = (uintptr_t)allocation->start;
        if (allocation->variable) {
            reset_between(low, start);
            low = start + allocation->size;
        } else {
            allocation_destroy(allocation, NULL);
        }
    }
}

void allocations_reset(void)
{
    reset_between(0, UINTPTR_MAX);
}

/* ---- Variables ---- */

static void *create_variable(Allocation model)
{
    const bool is_made = context_enter(model.variable, NULL, NEEDS_DEVICE) == cudaSuccess &&
                         allocation_create(&model, NULL) == cudaSuccess;
    context_leave();
    return is_made ? model.start : NULL;
}

void *allocate_variable(const char *name, const void *initial_bytes, size_t size)
{
    void *start =
        create_variable((Allocation){.size = size ? size : 1, .kind = MEMORY_DEVICE, .variable = name});
    /* New memory holds zeros, and a large array is best left untouched. */
    if (start && (initial_bytes || cuda_context.mode != MODE_RUN))
        reset_variable(start, initial_bytes, size);
    return start;
}

void adopt_managed_variable(const char *name, void *address, size_t size)
{
    create_variable(
        (Allocation){address, size ? size : 1, MEMORY_MANAGED, .variable = name, .is_borrowed = true});
}

void reset_variable(void *address, const void *initial_bytes, size_t size)
{
    checking_begin_reset(address, size);
    if (initial_bytes)
        memcpy(address, initial_bytes, size);
    else
        memset(address, 0, size);
    checking_end();
}
