/* A backlog is weeded only when it is full, and is then left at most half full, so an access costs a constant
 * time on average.
 *
 * Misses: a cell that a whole grid reads would need a stamp for each thread. So the backlog has a limit,
 * which the lanes of a warp never reach, and beyond it only a sample is kept.
 */
#include "checker/interpreter/backlog.h"

enum { FIRST_CAPACITY = 3, MOST_OWN = 56, MOST_FOREIGN = 7 };

_Static_assert(4 * (MOST_OWN + MOST_FOREIGN) <= UINT8_MAX, "a byte holds the number of any entry");

bool is_superseded(const Machine *machine, AccessStamp stamp, Successor successor)
{
    if (successor.is_only_for_block && successor.domain == DOMAIN_GLOBAL &&
        stamp < machine->ordering->block_start)
        return false;
    return ordering_precedes(machine, successor.domain, stamp, successor.thread);
}

static Backlog *with_capacity(Context *context, const Backlog *backlog, uint32_t capacity)
{
    Backlog *copy = context_allocate(context, 1, sizeof *copy + capacity * sizeof *copy->stamps);
    copy->capacity = capacity;
    if (backlog) {
        copy->count = backlog->count;
        memcpy(copy->stamps, backlog->stamps, backlog->count * sizeof *copy->stamps);
    }
    return copy;
}

Backlog *backlog_copy(Context *context, const Backlog *backlog)
{
    return with_capacity(context, backlog, backlog->capacity);
}

/* Keeps only the latest stamp of each thread, and of those the ones that the successor does not stand for. */
static void weed(const Machine *machine, Backlog *backlog, Successor successor)
{
    uint8_t latest[LIMIT_BLOCK_THREADS];
    const AccessStamp block_start = machine->ordering->block_start;
    AccessStamp *stamps = backlog->stamps;
    uint32_t own = 0, foreign = 0, kept = 0;
    for (uint32_t entry = 0; entry < backlog->count; entry++)
        latest[stamp_thread(stamps[entry])] = (uint8_t)entry;
    for (uint32_t entry = 0; entry < backlog->count; entry++)
        if (stamps[entry] > stamps[latest[stamp_thread(stamps[entry])]])
            latest[stamp_thread(stamps[entry])] = (uint8_t)entry;
    for (uint32_t entry = 0; entry < backlog->count; entry++) {
        const AccessStamp stamp = stamps[entry];
        const bool has_room = stamp < block_start ? foreign < MOST_FOREIGN
                                                  : own < MOST_OWN && latest[stamp_thread(stamp)] == entry;
        if (!has_room || is_superseded(machine, stamp, successor))
            continue;
        *(stamp < block_start ? &foreign : &own) += 1;
        stamps[kept++] = stamp;
    }
    backlog->count = kept;
}

void backlog_add(Machine *machine, Backlog **backlog, AccessStamp stamp, Successor successor)
{
    if (!*backlog) {
        *backlog = with_capacity(machine->context, NULL, FIRST_CAPACITY);
    } else if ((*backlog)->count == (*backlog)->capacity) {
        weed(machine, *backlog, successor);
        if ((*backlog)->count > (*backlog)->capacity / 2)
            *backlog = with_capacity(machine->context, *backlog, 2 * (*backlog)->capacity + 1);
    }
    (*backlog)->stamps[(*backlog)->count++] = stamp;
}
