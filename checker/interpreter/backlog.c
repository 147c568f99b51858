/* A backlog is weeded only when it is full, and is then left at most half full, so an access costs a constant
 * time on average.
 *
 * Misses: a cell that a whole grid reads would need a stamp for each thread. So the backlog has a limit,
 * which the lanes of a warp never reach, and beyond it only a sample is kept.
 */
#include "checker/interpreter/backlog.h"

enum { FIRST_CAPACITY = 1, MOST_OWN = 64, MOST_FOREIGN = 7 };

/* The lanes whose accesses the successor does not stand for. */
static uint32_t unordered_lanes(const Machine *machine, WarpAccess access, Successor successor)
{
    const Barriers *barriers = &machine->ordering->barriers[successor.domain];
    const uint32_t warp = stamp_thread(access.stamp) / WARP_SIZE;
    if (stamp_is_own(machine, access.stamp)) {
        if (access.stamp < barriers->barrier ||
            (warp == successor.thread / WARP_SIZE && access.stamp < barriers->warp_barriers[warp]))
            return 0;
    } else if (successor.domain == DOMAIN_SHARED || access.stamp < machine->ordering->phase_start) {
        return 0;
    } else if (successor.is_only_for_block) {
        return access.lanes;
    }
    FOR_LANES (lane, access.lanes)
        if (ordering_precedes(machine, successor.domain, access.stamp | lane, successor.thread))
            access.lanes &= ~(1U << lane);
    return access.lanes;
}

static Backlog *with_capacity(Context *context, const Backlog *backlog, uint32_t capacity)
{
    Backlog *copy = context_allocate(context, 1, sizeof *copy + capacity * sizeof *copy->accesses);
    copy->capacity = capacity;
    if (backlog) {
        copy->count = backlog->count;
        memcpy(copy->accesses, backlog->accesses, backlog->count * sizeof *copy->accesses);
    }
    return copy;
}

Backlog *backlog_copy(Context *context, const Backlog *backlog)
{
    return with_capacity(context, backlog, backlog->capacity);
}

static void sort_newest_first(WarpAccess *accesses, uint32_t count)
{
    for (uint32_t next = 1; next < count; next++) {
        const WarpAccess access = accesses[next];
        uint32_t place = next;
        for (; place > 0 && accesses[place - 1].stamp < access.stamp; place--)
            accesses[place] = accesses[place - 1];
        accesses[place] = access;
    }
}

/* Keeps only the latest access of each thread, and of those the ones that the successor does not stand for.
 */
static void weed(const Machine *machine, Backlog *backlog, Successor successor)
{
    uint32_t seen[MOST_WARPS] = {0}, own = 0, foreign = 0;
    sort_newest_first(backlog->accesses, backlog->count);
    for (uint32_t entry = 0; entry < backlog->count; entry++) {
        WarpAccess access = backlog->accesses[entry];
        const bool is_own = stamp_is_own(machine, access.stamp);
        if (is_own ? own == MOST_OWN : foreign == MOST_FOREIGN)
            continue;
        if (is_own) {
            uint32_t *lanes = &seen[stamp_thread(access.stamp) / WARP_SIZE];
            access.lanes &= ~*lanes;
            *lanes |= access.lanes;
        }
        access.lanes = unordered_lanes(machine, access, successor);
        if (!access.lanes)
            continue;
        backlog->accesses[own + foreign] = access;
        *(is_own ? &own : &foreign) += 1;
    }
    backlog->count = own + foreign;
}

void backlog_add(Machine *machine, Backlog **backlog, WarpAccess access, Successor successor)
{
    Backlog *old = *backlog;
    if (old && old->accesses[old->count - 1].stamp == access.stamp) {
        old->accesses[old->count - 1].lanes |= access.lanes;
        return;
    }
    /* Nothing can have ordered the accesses of this very tick. */
    if (access.stamp < machine->ordering->now &&
        !(access.lanes = unordered_lanes(machine, access, successor)))
        return;
    if (!old) {
        *backlog = with_capacity(machine->context, NULL, FIRST_CAPACITY);
    } else if (old->count == old->capacity) {
        weed(machine, old, successor);
        if (old->count > old->capacity / 2)
            *backlog = with_capacity(machine->context, old, 2 * old->capacity + 1);
    }
    (*backlog)->accesses[(*backlog)->count++] = access;
}
