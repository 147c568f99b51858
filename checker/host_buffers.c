/* An allocation is a margin, the bytes, another margin, and the flags. The margins make sure that a pointer
 * just outside one buffer is never inside the next. A large allocation is a mapping of its own, whose margins
 * cost only addresses. Small ones come from malloc(), since a process may have only so many mappings.
 */
#include "checker/host_buffers.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The neighbours of borrowed memory are the host's own variables, so little of its surroundings can be
 * claimed. */
enum {
    LARGE_BYTES = 16 << 10,
    LARGE_MARGIN = 64 << 10,
    SMALL_MARGIN = 1024,
    SMALL_ALIGNMENT = 256,
    BORROWED_MARGIN = 128
};

static size_t allocation_size(const HostBuffer *buffer)
{
    return 2 * (buffer->margin + buffer->size);
}

/* ---- The tree of ranges ---- */

/* Ranges that overlap compare equal. */
static int compare_ranges(const void *left, const void *right)
{
    const AddressRange *first = left, *second = right;
    return first->end <= second->start ? -1 : first->start >= second->end;
}

static AddressRange *find_overlap(const HostBuffers *table, uintptr_t start, uintptr_t end)
{
    AddressRange *const *found = tfind(&(AddressRange){start, end, NULL}, &table->ranges, compare_ranges);
    return found ? *found : NULL;
}

/* Takes a range out of the tree, and returns the list of its buffers. */
static HostBuffer *take_range(HostBuffers *table, AddressRange *range)
{
    tdelete(range, &table->ranges, compare_ranges);
    return (HostBuffer *)((char *)range - offsetof(HostBuffer, range));
}

/* Joins two lists of buffers whose ranges overlap. The first buffer of the result describes the whole. */
static HostBuffer *join_ranges(HostBuffer *one, HostBuffer *other)
{
    const bool is_one_first =
        one->bytes != other->bytes ? one->range.start < other->range.start : one->size > other->size;
    HostBuffer *first = is_one_first ? one : other, *second = is_one_first ? other : one;
    if (second->range.end > first->range.end)
        first->range.end = second->range.end;
    first->last_in_range->next_in_range = second;
    first->last_in_range = second->last_in_range;
    return first;
}

/* Returns false if there is no memory. */
static bool insert_buffer(HostBuffers *table, HostBuffer *buffer)
{
    buffer->range = (AddressRange){(uintptr_t)buffer->bytes, (uintptr_t)buffer->bytes + buffer->size, buffer};
    buffer->next_in_range = NULL;
    if (buffer->margin > table->widest_margin)
        table->widest_margin = buffer->margin;
    buffer->last_in_range = buffer;
    for (AddressRange *other; (other = find_overlap(table, buffer->range.start, buffer->range.end));)
        buffer = join_ranges(buffer, take_range(table, other));
    return tsearch(&buffer->range, &table->ranges, compare_ranges) != NULL;
}

static void remove_buffer(HostBuffers *table, const HostBuffer *buffer)
{
    AddressRange *range = find_overlap(table, (uintptr_t)buffer->bytes, (uintptr_t)buffer->bytes + 1);
    for (HostBuffer *member = range ? take_range(table, range) : NULL, *next; member; member = next) {
        next = member->next_in_range;
        if (member != buffer)
            insert_buffer(table, member);
    }
}

/* ---- Making and freeing ---- */

HostBuffer *host_buffer_borrow(HostBuffers *table, void *bytes, uint64_t size, kcc_watch *watch)
{
    HostBuffer *buffer = NEW(table->context, HostBuffer);
    *buffer = (HostBuffer){.bytes = bytes,
                           .size = size,
                           .is_borrowed = true,
                           .margin = watch ? watch->margin : BORROWED_MARGIN,
                           .watch = watch};
    return insert_buffer(table, buffer) ? buffer : NULL;
}

static void release_memory(const HostBuffer *buffer)
{
    if (buffer->size < LARGE_BYTES)
        free(buffer->bytes - SMALL_MARGIN);
    else
        munmap(buffer->bytes - LARGE_MARGIN, allocation_size(buffer));
}

HostBuffer *host_buffer_allocate(HostBuffers *table, uint64_t size, bool tracks_writes)
{
    HostBuffer *buffer = NEW(table->context, HostBuffer);
    buffer->size = size;
    buffer->margin = size < LARGE_BYTES ? SMALL_MARGIN : LARGE_MARGIN;
    void *memory = MAP_FAILED;
    if (size >= LARGE_BYTES && size < SIZE_MAX / 4)
        memory =
            mmap(NULL, allocation_size(buffer), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    else if (size < LARGE_BYTES && posix_memalign(&memory, SMALL_ALIGNMENT, allocation_size(buffer)) == 0)
        memset(memory, 0, allocation_size(buffer));
    if (memory == MAP_FAILED)
        return NULL;
    buffer->bytes = (unsigned char *)memory + buffer->margin;
    if (tracks_writes)
        buffer->unwritten = memset(buffer->bytes + size + buffer->margin, true, size);
    if (insert_buffer(table, buffer))
        return buffer;
    release_memory(buffer);
    return NULL;
}

/* Returns the memory to the system, and keeps its addresses from being used again. An inaccessible mapping is
 * better than an emptied one, which still counts against the memory that the system has promised, but it can
 * fail. */
static void keep_only_addresses(void *mapping, size_t size)
{
    if (mmap(mapping, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
        madvise(mapping, size, MADV_DONTNEED);
}

void host_buffer_free(HostBuffers *table, HostBuffer *buffer)
{
    remove_buffer(table, buffer);
    buffer->is_freed = true;
    buffer->unwritten = NULL;
    buffer->watch = NULL;
    if (!buffer->is_borrowed && buffer->size >= LARGE_BYTES)
        keep_only_addresses(buffer->bytes - LARGE_MARGIN, allocation_size(buffer));

    const HostBuffer **oldest = &table->freed[table->freed_count++ % REMEMBERED_FREES];
    if (*oldest && !(*oldest)->is_borrowed)
        release_memory(*oldest);
    *oldest = buffer;
}

/* ---- From an address to its buffer ---- */

const AddressRange *host_range_holding(const HostBuffers *table, uintptr_t address)
{
    return find_overlap(table, address, address + 1);
}

typedef struct {
    uintptr_t address;
    const HostBuffer *best;
    uint64_t best_distance;
} NearestBuffer;

static void offer_buffer(NearestBuffer *nearest, const HostBuffer *buffer, uintptr_t end)
{
    const uintptr_t start = (uintptr_t)buffer->bytes, address = nearest->address;
    const uint64_t distance = address < start ? start - address : address >= end ? address - end + 1 : 0;
    if (distance < nearest->best_distance && distance <= buffer->margin)
        *nearest = (NearestBuffer){address, buffer, distance};
}

const HostBuffer *host_buffer_near(const HostBuffers *table, uintptr_t address)
{
    NearestBuffer nearest = {address, NULL, UINT64_MAX};
    for (uintptr_t reach = 1; !nearest.best && reach / 2 < table->widest_margin && reach <= address;
         reach *= 2) {
        const AddressRange *const sides[] = {find_overlap(table, address - reach, address),
                                             find_overlap(table, address, address + reach + 1)};
        for (size_t i = 0; i < COUNT_OF(sides); i++)
            if (sides[i])
                offer_buffer(&nearest, sides[i]->first, sides[i]->end);
    }
    for (uint64_t age = 1; age <= table->freed_count && age <= REMEMBERED_FREES; age++) {
        const HostBuffer *buffer = table->freed[(table->freed_count - age) % REMEMBERED_FREES];
        offer_buffer(&nearest, buffer, (uintptr_t)buffer->bytes + buffer->size);
    }
    return nearest.best;
}
