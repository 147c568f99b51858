/* The buffers of a host program that is being checked, remembered from one launch to the next.
 *
 * They lie at real addresses, since the host may keep pointers to them in structs and in other buffers. This
 * table leads from such an address back to its buffer, even for a while after the buffer was freed.
 */
#ifndef KCC_CHECKER_HOST_BUFFERS_H
#define KCC_CHECKER_HOST_BUFFERS_H

#include "support/context.h"

#include <kcc/hosting.h>

typedef struct HostBuffer HostBuffer;

/* The addresses of a live buffer, joined with those of any that overlap it, as borrowed ones may. */
typedef struct {
    uintptr_t start, end;
    const HostBuffer *first; /* the one that begins at `start`; the largest, if several do */
} AddressRange;

struct HostBuffer {
    unsigned char *bytes;
    uint64_t size;
    unsigned char *unwritten; /* a flag for each byte, or NULL if all count as written */
    uint64_t number; /* from 1, in the order that the program made them; 0 for a kernel's constant table */
    bool is_borrowed, is_freed;
    bool is_from_kernel; /* A kernel's malloc() made it, so it has no number. */
    size_t margin;       /* how far outside it a pointer is still taken to be meant for it */
    kcc_watch *watch;    /* NULL unless the host follows what launches do with it, and keeps its flags */
    AddressRange range;  /* meaningful while it is the first of a range */
    HostBuffer *last_in_range; /* likewise */
    HostBuffer *next_in_range;
};

/* Its `unwritten`, or that of its watch. */
static inline unsigned char *host_buffer_flags(const HostBuffer *buffer)
{
    return buffer->watch ? buffer->watch->unwritten : buffer->unwritten;
}

enum { REMEMBERED_FREES = 4096 };

/* A zeroed table with its context set is empty. */
typedef struct {
    Context *context;
    void *ranges; /* a tree of tsearch() */
    size_t widest_margin;
    uint64_t freed_count;
    const HostBuffer *freed[REMEMBERED_FREES]; /* a ring, whose addresses are not yet used again */
} HostBuffers;

/* Returns NULL if there is no memory. The HostBuffer itself lives as long as the context. */
HostBuffer *host_buffer_allocate(HostBuffers *table, uint64_t size, bool tracks_writes);
/* With no watch, the host can write this memory unseen, so all of it counts as written. */
HostBuffer *host_buffer_borrow(HostBuffers *table, void *bytes, uint64_t size, kcc_watch *watch);
void host_buffer_free(HostBuffers *table, HostBuffer *buffer);

/* The live range that holds the address, or NULL. The result lasts until the table changes. */
const AddressRange *host_range_holding(const HostBuffers *table, uintptr_t address);
/* For an address that no live range holds: the freed buffer that held it, else a buffer that it only just
 * misses, else NULL. */
const HostBuffer *host_buffer_near(const HostBuffers *table, uintptr_t address);

#endif
