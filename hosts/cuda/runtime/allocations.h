/* The table of all the memory that the runtime knows. Its functions need the context's lock. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_ALLOCATIONS_H
#define KCC_HOSTS_CUDA_RUNTIME_ALLOCATIONS_H

#include "hosts/cuda/runtime/streams.h"

typedef enum {
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_PINNED,
    MEMORY_REGISTERED,
} MemoryKind;

typedef struct {
    char *start;
    size_t size;
    MemoryKind kind;
    unsigned flags;       /* of pinned or registered memory */
    const char *variable; /* the name of the variable that lies here, or NULL */
    bool is_borrowed;     /* The program owns the bytes. */
    bool is_pooled;
} Allocation;

/* Every allocation starts and ends in these two. The first fills in `start`, unless the memory is borrowed.
 * `stream` is NULL unless the call is ordered in one. */
cudaError_t allocation_create(Allocation *model, Stream *stream);
void allocation_destroy(Allocation *allocation, Stream *stream);

/* One that overlaps these bytes, or NULL. */
Allocation *allocation_overlapping(const void *start, size_t size);
/* The one that holds this byte, or NULL. */
Allocation *allocation_at(const void *address);
bool allocation_holds(const Allocation *allocation, const void *start, size_t size);

/* Destroys all but the variables. */
void allocations_reset(void);

typedef struct {
    size_t bytes, pooled_bytes, most_pooled_bytes;
} MemoryUse;

extern MemoryUse memory_use;

#endif
