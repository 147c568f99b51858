/* Each allocation is a mapping of its own: a margin, the bytes, another margin, and the flags. The margins
 * cost only addresses, and make sure that a pointer just outside one buffer is never inside the next. */
#include "checker/host_buffers.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The neighbours of borrowed memory are the host's own variables, so little of its surroundings can be
 * claimed. */
enum { ALLOCATED_MARGIN = 64 << 10, BORROWED_MARGIN = 128 };

static size_t mapping_size(const HostBuffer *buffer)
{
    return 2 * (ALLOCATED_MARGIN + buffer->size);
}

HostBuffer *host_buffer_borrow(HostBuffers *table, void *bytes, uint64_t size)
{
    HostBuffer *buffer = NEW(table->context, HostBuffer);
    *buffer = (HostBuffer){.bytes = bytes,
                           .size = size,
                           .number = ++table->made_count,
                           .live_index = table->live.count,
                           .is_borrowed = true};
    LIST_PUSH(table->context, &table->live, buffer);
    table->ranges.count = 0;
    return buffer;
}

HostBuffer *host_buffer_allocate(HostBuffers *table, uint64_t size, bool tracks_writes)
{
    unsigned char *mapping = size > SIZE_MAX / 4
                                 ? MAP_FAILED
                                 : mmap(NULL, mapping_size(&(HostBuffer){.size = size}),
                                        PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    HostBuffer *buffer = host_buffer_borrow(table, mapping + ALLOCATED_MARGIN, size);
    buffer->is_borrowed = false;
    if (tracks_writes)
        buffer->unwritten = memset(buffer->bytes + size + ALLOCATED_MARGIN, true, size);
    return buffer;
}

void host_buffer_free(HostBuffers *table, HostBuffer *buffer)
{
    HostBuffer *last = table->live.items[--table->live.count];
    table->live.items[last->live_index = buffer->live_index] = last;
    table->ranges.count = 0;
    buffer->is_freed = true;
    buffer->unwritten = NULL;
    /* Mapping nothing over it returns its memory to the system, and keeps its addresses from being used
     * again. */
    if (!buffer->is_borrowed)
        (void)mmap(buffer->bytes - ALLOCATED_MARGIN, mapping_size(buffer), PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);

    const HostBuffer **oldest = &table->freed[table->freed_count++ % REMEMBERED_FREES];
    if (*oldest && !(*oldest)->is_borrowed)
        munmap((*oldest)->bytes - ALLOCATED_MARGIN, mapping_size(*oldest));
    *oldest = buffer;
}

/* ---- From an address to its buffer ---- */

static int compare_ranges(const void *left, const void *right)
{
    const AddressRange *first = left, *second = right;
    if (first->start != second->start)
        return first->start < second->start ? -1 : 1;
    if (first->end != second->end)
        return first->end > second->end ? -1 : 1;
    return first->first->number < second->first->number ? -1 : 1;
}

static void sort_ranges(HostBuffers *table)
{
    for (size_t i = 0; i < table->live.count; i++) {
        const HostBuffer *buffer = table->live.items[i];
        const uintptr_t start = (uintptr_t)buffer->bytes;
        LIST_PUSH(table->context, &table->ranges, (AddressRange){start, start + buffer->size, buffer});
    }
    AddressRange *ranges = table->ranges.items, *joined = ranges;
    qsort(ranges, table->ranges.count, sizeof *ranges, compare_ranges);
    for (const AddressRange *next = ranges + 1; next < ranges + table->ranges.count; next++) {
        if (next->start >= joined->end)
            *++joined = *next;
        else if (next->end > joined->end)
            joined->end = next->end;
    }
    table->ranges.count = (size_t)(joined + 1 - ranges);
}

static int compare_address(const void *key, const void *element)
{
    const uintptr_t address = *(const uintptr_t *)key;
    const AddressRange *range = element;
    return address < range->start ? -1 : address >= range->end;
}

const AddressRange *host_range_holding(HostBuffers *table, uintptr_t address)
{
    if (!table->live.count)
        return NULL;
    if (!table->ranges.count)
        sort_ranges(table);
    return bsearch(&address, table->ranges.items, table->ranges.count, sizeof(AddressRange), compare_address);
}

typedef struct {
    uintptr_t address;
    const HostBuffer *best;
    uint64_t best_distance;
} NearestBuffer;

static void offer_buffer(NearestBuffer *nearest, const HostBuffer *buffer)
{
    const uintptr_t start = (uintptr_t)buffer->bytes, end = start + buffer->size, address = nearest->address;
    const uint64_t distance = address < start ? start - address : address >= end ? address - end + 1 : 0;
    if (distance < nearest->best_distance &&
        distance <= (buffer->is_borrowed ? BORROWED_MARGIN : ALLOCATED_MARGIN))
        *nearest = (NearestBuffer){address, buffer, distance};
}

const HostBuffer *host_buffer_near(HostBuffers *table, uintptr_t address)
{
    NearestBuffer nearest = {address, NULL, UINT64_MAX};
    for (size_t i = 0; i < table->live.count; i++)
        offer_buffer(&nearest, table->live.items[i]);
    for (uint64_t age = 1; age <= table->freed_count && age <= REMEMBERED_FREES; age++)
        offer_buffer(&nearest, table->freed[(table->freed_count - age) % REMEMBERED_FREES]);
    return nearest.best;
}
