/* Each allocation is a mapping of its own, with margins. That of device memory cannot be touched except while
 * some work has opened it, so a stray access of the host faults (faults.c). A freed one keeps its addresses
 * for a while, so that a pointer to it is still known for what it is. */
#include "hosts/cuda/runtime/checking/watched.h"

#include "hosts/cuda/runtime/checking/activity.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    LEAST_MARGIN = 64 << 10,
    ADOPTED_MARGIN = 128, /* Its neighbours are the host's own variables. */
    MOST_OPEN_APART = 4096,
    HUGE_BYTES = 4 << 20,
    REMEMBERED_FREES = 4096, /* as many as the engine remembers */
};

static void *allocations; /* a tree of tsearch() */
static Watched *disturbed, *freed[REMEMBERED_FREES];
static size_t disturbed_count, freed_count;

/* ---- The table ---- */

static uintptr_t lowest_address(const Watched *allocation)
{
    return (uintptr_t)(allocation->mapping ? allocation->mapping : allocation->start);
}

static uintptr_t address_past(const Watched *allocation)
{
    return lowest_address(allocation) + (allocation->mapping ? allocation->mapping_size : allocation->size);
}

/* Those that overlap compare equal. */
static int compare_allocations(const void *left, const void *right)
{
    return address_past(left) <= lowest_address(right) ? -1 : lowest_address(left) >= address_past(right);
}

Watched *watched_near(const void *address)
{
    const Watched key = {.start = (char *)address, .size = 1};
    Watched *const *found = (Watched *const *)tfind(&key, &allocations, compare_allocations);
    return found ? *found : NULL;
}

typedef struct {
    void (*visit)(Watched *allocation, void *data);
    void *data;
} Visit;

static void visit_node(const void *node, VISIT time, void *data)
{
    const Visit *visit = data;
    if (time == postorder || time == leaf)
        visit->visit(*(Watched *const *)node, visit->data);
}

void watched_visit(void (*visit)(Watched *allocation, void *data), void *data)
{
    twalk_r(allocations, visit_node, &(Visit){visit, data});
}

/* ---- Protection ---- */

void watched_protect(Watched *allocation, int protection)
{
    if (allocation->mapping && allocation->protection != protection &&
        mprotect(allocation->mapping, allocation->mapping_size, protection) != 0)
        checker_require(NULL);
    allocation->protection = protection;
}

static void open_allocation(Watched *allocation, int protection)
{
    watched_protect(allocation, protection);
    if (allocation->is_disturbed)
        return;
    allocation->is_disturbed = true;
    allocation->next_disturbed = disturbed;
    disturbed = allocation;
    disturbed_count++;
}

static void open_fully(Watched *allocation, void *unused)
{
    (void)unused;
    open_allocation(allocation, PROT_READ | PROT_WRITE);
}

/* A process may have only so many mappings, and neighbours count as one while they have the same protection.
 * So when many allocations are open, all are opened, and later closed, in the order of their addresses. */
void watched_open(Watched *allocation, int protection)
{
    if (disturbed_count == MOST_OPEN_APART && !allocation->is_disturbed) {
        watched_visit(open_fully, NULL);
        activity.has_opened_more = true;
    } else {
        open_allocation(allocation, protection);
    }
}

static void close_allocation(Watched *allocation, void *unused)
{
    (void)unused;
    if (!allocation->is_disturbed)
        return;
    allocation->is_disturbed = false;
    if (allocation->kind == MEMORY_DEVICE || allocation->is_freed)
        watched_protect(allocation, PROT_NONE);
    else
        history_guard(allocation);
}

void watched_close_all(void)
{
    if (disturbed_count > MOST_OPEN_APART)
        watched_visit(close_allocation, NULL);
    for (; disturbed; disturbed = disturbed->next_disturbed)
        close_allocation(disturbed, NULL);
    disturbed_count = 0;
}

void watched_write_open(void)
{
    for (Watched *allocation = disturbed; allocation; allocation = allocation->next_disturbed)
        if (allocation->protection & PROT_WRITE)
            watched_mark_written(allocation, 0, allocation->size);
}

/* ---- Unwritten bytes ----
 * The flags exist only once the memory has been used while some of it was unwritten. */

unsigned char *watched_flags(Watched *allocation)
{
    if (allocation->is_blank)
        allocation->watch.unwritten =
            memset(checker_require(malloc(allocation->size)), true, allocation->size);
    allocation->is_blank = false;
    return allocation->watch.unwritten;
}

void watched_mark_written(Watched *allocation, size_t offset, size_t size)
{
    if (size == allocation->size && !allocation->is_reached) {
        free(allocation->watch.unwritten);
        allocation->watch.unwritten = NULL;
        allocation->is_blank = false;
    } else if (watched_flags(allocation)) {
        memset(allocation->watch.unwritten + offset, false, size);
    }
}

/* ---- Making and freeing ---- */

static char *map_pages(char *address, size_t size, int protection)
{
    void *mapping = mmap(address, size, protection,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

static bool map_allocation(Watched *allocation)
{
    const bool is_hidden = allocation->kind == MEMORY_DEVICE && is_sanitizing();
    /* A program that works on one chunk at a time may pass `chunk - offset`. */
    const size_t size = (allocation->size + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES,
                 margin = size < LEAST_MARGIN ? LEAST_MARGIN : size;
    allocation->watch.margin = margin;
    allocation->mapping_size = size + 2 * margin;
    allocation->protection = is_hidden ? PROT_NONE : PROT_READ | PROT_WRITE;
    allocation->is_blank = is_hidden && !allocation->variable;
    allocation->mapping = map_pages(NULL, allocation->mapping_size, allocation->protection);
    if (!allocation->mapping)
        return false;
    /* Changing the protection then costs far less. */
    if (size >= HUGE_BYTES)
        madvise(allocation->mapping, allocation->mapping_size, MADV_HUGEPAGE);
    allocation->start = allocation->mapping + margin;
    return true;
}

/* Allocating or freeing in a stream counts as writing all of the memory there. */
static void claim_in_stream(Watched *allocation, Stream *stream)
{
    if (!stream || !is_sanitizing())
        return;
    activity_begin(cuda_context.call_name, stream, NULL);
    activity_touches(
        allocation, (Access){.bytes = {.end = allocation->size}, .kind = KCC_TOUCH_WRITES, .is_claim = true});
    activity_end();
}

void checking_allocate(Allocation *model, Stream *stream)
{
    Watched *allocation = checker_require(malloc(sizeof *allocation));
    *allocation = (Watched){.watch = {.margin = ADOPTED_MARGIN, .reach = launch_reaches},
                            .kind = model->kind,
                            .start = model->start,
                            .size = model->size,
                            .variable = model->variable,
                            .protection = PROT_READ | PROT_WRITE};
    if (!model->is_borrowed && !map_allocation(allocation)) {
        free(allocation);
        return;
    }
    model->start = allocation->start;
    kcc_wrap_watched(cuda_context.device, allocation->start, allocation->size, &allocation->watch,
                     &allocation->buffer);
    checker_require(allocation->buffer);
    checker_lock();
    allocation->variable = checker_intern(model->variable);
    allocation->made = model->variable || !is_sanitizing() ? NULL : place_here(NULL);
    checker_require(tsearch(allocation, &allocations, compare_allocations));
    claim_in_stream(allocation, stream);
    checker_unlock();
}

/* The record itself is kept, since lists may still hold it. */
static void forget_allocation(Watched *allocation)
{
    tdelete(allocation, &allocations, compare_allocations);
    if (allocation->mapping)
        munmap(allocation->mapping, allocation->mapping_size);
    allocation->mapping = NULL;
}

static void retire_allocation(Watched *allocation)
{
    allocation->is_freed = true;
    allocation->freed = is_sanitizing() ? place_here(NULL) : NULL;
    watched_mark_written(allocation, 0, allocation->size);
    history_clear(allocation);
    if (!allocation->mapping) {
        forget_allocation(allocation);
        return;
    }
    checker_require(map_pages(allocation->mapping, allocation->mapping_size, PROT_NONE));
    allocation->protection = PROT_NONE;
    Watched **oldest = &freed[freed_count++ % REMEMBERED_FREES];
    if (*oldest)
        forget_allocation(*oldest);
    *oldest = allocation;
}

void checking_release(const Allocation *released, Stream *stream)
{
    checker_lock();
    Watched *allocation = watched_near(released->start);
    claim_in_stream(allocation, stream);
    retire_allocation(allocation);
    checker_unlock();
    kcc_free(allocation->buffer);
}

/* ---- Findings ---- */

const char *watched_noun(const Watched *allocation)
{
    static const char *const nouns[] = {[MEMORY_DEVICE] = "device memory",
                                        [MEMORY_MANAGED] = "managed memory",
                                        [MEMORY_PINNED] = "pinned memory",
                                        [MEMORY_REGISTERED] = "registered memory"};
    return nouns[allocation->kind];
}

void watched_note(Finding *finding, const Watched *allocation)
{
    if (allocation->variable)
        finding_note(finding, NULL, "it is the variable '%s', which has %zu bytes", allocation->variable,
                     allocation->size);
    else
        finding_note(finding, allocation->made, "its %zu bytes were %s here", allocation->size,
                     allocation->kind == MEMORY_REGISTERED ? "registered" : "allocated");
    if (allocation->is_freed)
        finding_note(finding, allocation->freed, "it was freed here");
}
