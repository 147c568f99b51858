/* A range has a table of pages, each made on first use, and a page has a few bits for each byte.
 *
 * A block sets its bits and then looks at the others', all sequentially consistent. So of two blocks that
 * conflict, at least one sees the other.
 */
#include "checker/interpreter/ledger.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { PAGE_LINES = 128, PAGE_BYTES = PAGE_LINES * LINE_BYTES };

typedef struct {
    _Atomic uint64_t touched[ACCESS_KIND_COUNT], exclusive;
} LedgerLine;

typedef struct LedgerPage {
    unsigned char *bytes, *unwritten;
    uint64_t size, flag_count;
    pthread_mutex_t lock; /* for `saved` */
    unsigned char *saved; /* the bytes and then the flags, or NULL */
    LedgerLine lines[PAGE_LINES];
} LedgerPage;

struct LedgerRange {
    LedgerRange *next; /* by address */
    unsigned char *bytes, *unwritten;
    uint64_t size, flag_count;
    _Atomic uint64_t first_page, end_page; /* All that have been made lie between these. */
    LedgerPage *_Atomic pages[];
};

struct Ledger {
    pthread_mutex_t lock;
    LedgerRange *ranges;
};

static uint64_t page_count(uint64_t size)
{
    return (size + PAGE_BYTES - 1) / PAGE_BYTES;
}

static void release_ledger(void *resource)
{
    Ledger *ledger = resource;
    for (LedgerRange *range = ledger->ranges, *next; range; range = next) {
        for (uint64_t index = range->first_page; index < range->end_page; index++) {
            LedgerPage *page = range->pages[index];
            if (page) {
                free(page->saved);
                free(page);
            }
        }
        next = range->next;
        free(range);
    }
}

Ledger *ledger_create(Context *context)
{
    Ledger *ledger = NEW(context, Ledger);
    *ledger = (Ledger){.lock = PTHREAD_MUTEX_INITIALIZER};
    context_defer(context, release_ledger, ledger);
    return ledger;
}

/* Returns NULL if there is no memory. */
static LedgerRange *create_range(const Machine *machine, const Object *object, LedgerRange *next)
{
    unsigned char *bytes = object->bytes - object->shadow_offset;
    const AddressRange *host =
        object->host_buffer ? host_range_holding(machine->launch->host_buffers, (uintptr_t)bytes) : NULL;
    const uint64_t size = host ? host->end - host->start : object->size;
    LedgerRange *range = calloc(1, sizeof *range + page_count(size) * sizeof *range->pages);
    if (!range)
        return NULL;
    *range = (LedgerRange){.next = next, .bytes = bytes, .size = size, .first_page = UINT64_MAX};
    if (host && host_buffer_flags(host->first)) {
        range->unwritten = host_buffer_flags(host->first);
        range->flag_count = host->first->size;
    }
    return range;
}

LedgerRange *ledger_range(Ledger *ledger, const Machine *machine, const Object *object)
{
    const uintptr_t start = (uintptr_t)(object->bytes - object->shadow_offset);
    pthread_mutex_lock(&ledger->lock);
    LedgerRange **link = &ledger->ranges;
    while (*link && (uintptr_t)(*link)->bytes < start)
        link = &(*link)->next;
    LedgerRange *range =
        *link && (uintptr_t)(*link)->bytes == start ? *link : create_range(machine, object, *link);
    if (range)
        *link = range;
    pthread_mutex_unlock(&ledger->lock);
    if (!range)
        context_out_of_memory(machine->context);
    return range;
}

/* How many of `total` bytes lie in the page that begins at `start`. */
static uint64_t part_in_page(uint64_t total, uint64_t start)
{
    return total <= start ? 0 : total - start < PAGE_BYTES ? total - start : PAGE_BYTES;
}

static void cover_page(LedgerRange *range, uint64_t index)
{
    uint64_t first = range->first_page, end = range->end_page;
    while (index < first && !atomic_compare_exchange_weak(&range->first_page, &first, index))
        continue;
    while (index >= end && !atomic_compare_exchange_weak(&range->end_page, &end, index + 1))
        continue;
}

LineClaim ledger_line(Context *context, LedgerRange *range, uint64_t offset)
{
    LedgerPage *_Atomic *place = &range->pages[offset / PAGE_BYTES];
    LedgerPage *page = *place;
    if (!page) {
        const uint64_t start = offset - offset % PAGE_BYTES;
        LedgerPage *fresh = calloc(1, sizeof *fresh);
        if (!fresh)
            context_out_of_memory(context);
        fresh->bytes = range->bytes + start;
        fresh->size = part_in_page(range->size, start);
        fresh->flag_count = part_in_page(range->flag_count, start);
        fresh->unwritten = fresh->flag_count ? range->unwritten + start : NULL;
        pthread_mutex_init(&fresh->lock, NULL);
        if (atomic_compare_exchange_strong(place, &page, fresh))
            page = fresh;
        else
            free(fresh);
        cover_page(range, offset / PAGE_BYTES);
    }
    const uint32_t index = offset % PAGE_BYTES / LINE_BYTES;
    __builtin_prefetch(&page->lines[index]);
    return (LineClaim){.page = page, .index = index};
}

void ledger_save(Context *context, LineClaim *claim)
{
    LedgerPage *page = claim->page;
    pthread_mutex_lock(&page->lock);
    if (!page->saved && (page->saved = malloc(page->size + page->flag_count))) {
        memcpy(page->saved, page->bytes, page->size);
        if (page->unwritten)
            memcpy(page->saved + page->size, page->unwritten, page->flag_count);
    }
    claim->is_saved = page->saved != NULL;
    pthread_mutex_unlock(&page->lock);
    if (!claim->is_saved)
        context_out_of_memory(context);
}

static uint64_t exclusive_bytes(const LineClaim *claim)
{
    return claim->exclusive | (claim->touched[ACCESS_READ] & claim->deferred);
}

/* The claim's other bytes may be shared with blocks that only read them too, or only defer atomics too. */
static uint64_t shared_conflicts(const LineClaim *claim, const LedgerLine *line)
{
    const uint64_t read = claim->touched[ACCESS_READ] & (line->exclusive | line->touched[ACCESS_ATOMIC]);
    const uint64_t deferred = claim->deferred & (line->exclusive | line->touched[ACCESS_READ]);
    return (read | deferred) & ~exclusive_bytes(claim);
}

static uint64_t exclusive_conflicts(const LineClaim *claim, const LedgerLine *line, uint64_t taken)
{
    return exclusive_bytes(claim) & (taken | line->touched[ACCESS_READ] | line->touched[ACCESS_ATOMIC]);
}

bool ledger_allows(const LineClaim *claim)
{
    const LedgerLine *line = &claim->page->lines[claim->index];
    return !exclusive_conflicts(claim, line, line->exclusive) && !shared_conflicts(claim, line);
}

bool ledger_enter(const LineClaim *claim)
{
    LedgerLine *line = &claim->page->lines[claim->index];
    const uint64_t exclusive = exclusive_bytes(claim);
    const bool is_alone =
        !exclusive || !exclusive_conflicts(claim, line, atomic_fetch_or(&line->exclusive, exclusive));
    /* A line that all the blocks read is changed only once, and so stays in every core's cache. */
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
        if (claim->touched[kind] & ~line->touched[kind])
            line->touched[kind] |= claim->touched[kind];
    return is_alone && !shared_conflicts(claim, line);
}

/* ---- After the blocks ---- */

static void swap_bytes(unsigned char *first, unsigned char *second, uint64_t chosen)
{
    unsigned char held[LINE_BYTES];
    if (chosen == UINT64_MAX) {
        memcpy(held, first, LINE_BYTES);
        memcpy(first, second, LINE_BYTES);
        memcpy(second, held, LINE_BYTES);
        return;
    }
    for (; chosen; chosen &= chosen - 1) {
        const unsigned byte = __builtin_ctzll(chosen);
        held[0] = first[byte];
        first[byte] = second[byte];
        second[byte] = held[0];
    }
}

/* The other bytes of the page are left alone, since other threads of the host may be using them. */
static void swap_page(const LedgerPage *page)
{
    for (uint64_t start = 0; start < page->size; start += LINE_BYTES) {
        const LedgerLine *line = &page->lines[start / LINE_BYTES];
        const uint64_t written = line->touched[ACCESS_WRITE] | line->touched[ACCESS_ATOMIC];
        swap_bytes(page->bytes + start, page->saved + start, written);
        if (start < page->flag_count)
            swap_bytes(page->unwritten + start, page->saved + page->size + start,
                       page->flag_count - start < LINE_BYTES
                           ? written & (((uint64_t)1 << (page->flag_count - start)) - 1)
                           : written);
    }
}

void ledger_swap(const Ledger *ledger)
{
    for (const LedgerRange *range = ledger->ranges; range; range = range->next) {
        for (uint64_t index = range->first_page; index < range->end_page; index++) {
            const LedgerPage *page = range->pages[index];
            if (page && page->saved)
                swap_page(page);
        }
    }
}

/* The bytes that have been seen to lie in a row, and are yet to be reported. */
typedef struct {
    const InterpreterOptions *options;
    AccessKind kind;
    const unsigned char *start, *end;
} TouchedRun;

static void end_run(const TouchedRun *run)
{
    if (run->start)
        run->options->touch(run->start, (uint64_t)(run->end - run->start), run->kind, run->options->data);
}

static void extend_run(TouchedRun *run, const unsigned char *line, uint64_t touched)
{
    while (touched) {
        /* Adding its lowest bit clears the lowest row of ones. */
        const uint64_t rest = touched & (touched + (touched & -touched));
        const unsigned char *start = line + __builtin_ctzll(touched);
        if (start != run->end) {
            end_run(run);
            run->start = start;
        }
        run->end = line + (LINE_BYTES - __builtin_clzll(touched ^ rest));
        touched = rest;
    }
}

void ledger_report(const Ledger *ledger, const InterpreterOptions *options)
{
    for (const LedgerRange *range = ledger->ranges; range; range = range->next) {
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
            TouchedRun run = {.options = options, .kind = kind};
            for (uint64_t index = range->first_page; index < range->end_page; index++) {
                const LedgerPage *page = range->pages[index];
                for (uint64_t start = 0; page && start < page->size; start += LINE_BYTES)
                    extend_run(&run, page->bytes + start, page->lines[start / LINE_BYTES].touched[kind]);
            }
            end_run(&run);
        }
    }
}
