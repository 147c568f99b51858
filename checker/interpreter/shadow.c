/* Two accesses to one byte race if they come from different threads, are not both reads or both atomic, and
 * nothing orders them. Only synchronisation counts as order, never the order in which the interpreter ran.
 *
 * A clock ticks at each new block, barrier, warp barrier and fence. An access is remembered as one word, its
 * stamp: the time, the site and the thread. For each cell of memory and each kind of access two stamps are
 * enough: the latest, and the earlier one that is hardest to be ordered after. That is one from another
 * block; failing that, one from another warp since the last barrier; failing that, the latest from another
 * thread. Whoever is ordered after both is ordered after all that were forgotten.
 *
 * A cell starts as large as the object's elements, and all its cells are split when a smaller access comes.
 *
 * Misses: a hand-off by fence and atomic is believed without matching the atomics' addresses or values.
 */
#include "checker/interpreter/shadow.h"

#include "checker/interpreter/findings.h"
#include "checker/interpreter/races.h"
#include "support/limits.h"

typedef uint64_t AccessStamp;

enum { THREAD_BITS = 10, SITE_BITS = 18, LARGEST_CELL = 16 };
#define TICK ((AccessStamp)1 << (THREAD_BITS + SITE_BITS))
_Static_assert(LIMIT_BLOCK_THREADS <= 1 << THREAD_BITS, "a stamp holds any thread");
_Static_assert(LIMIT_INLINED_NODES / 2 <= 1 << SITE_BITS,
               "a stamp holds any access, which is two nodes or more");

typedef struct {
    AccessStamp latest, earlier;
} ShadowCell;

typedef struct Shadow {
    uint64_t size;
    unsigned cell_shift;
    ShadowCell *cells[ACCESS_KIND_COUNT]; /* each made on first use */
    AccessStamp last_use[ACCESS_KIND_COUNT];
} Shadow;

/* Blocks in a row that took equally many ticks, so that a time gives its block without a list of them all. */
typedef struct {
    uint64_t first_block;
    AccessStamp start, duration;
} BlockRun;

/* A thread's part in hand-offs. The times of an earlier block are harmless, being older than all others. */
typedef struct {
    AccessStamp block_fence, device_fence;
    AccessStamp released; /* the last fence that an atomic has followed */
    AccessStamp acquired; /* the last atomic */
} HandOff;

typedef struct Ordering {
    AccessStamp now, block_start, barrier;
    AccessStamp warp_barriers[LIMIT_BLOCK_THREADS / WARP_SIZE];
    LIST_OF(BlockRun) runs;

    bool has_fences;
    HandOff hand_offs[LIMIT_BLOCK_THREADS];
    AccessStamp first_acquired; /* the running block's first atomic on global memory, or 0 */
    LIST_OF(AccessStamp)
    released; /* by block: the last device fence that an atomic on global memory has followed */
} Ordering;

/* ---- Time ---- */

Ordering *ordering_create(Context *context)
{
    return NEW(context, Ordering);
}

static AccessStamp tick(Machine *machine)
{
    machine->ordering->now += TICK;
    if (machine->ordering->now == 0)
        finding_clock_exhausted(machine);
    return machine->ordering->now;
}

void ordering_start_block(Machine *machine)
{
    Ordering *ordering = machine->ordering;
    AccessStamp start = tick(machine), duration = start - ordering->block_start;
    if (machine->block_number > 0 &&
        (ordering->runs.count == 0 || LIST_LAST(&ordering->runs).duration != duration))
        LIST_PUSH(machine->context, &ordering->runs,
                  (BlockRun){machine->block_number - 1, ordering->block_start, duration});
    ordering->block_start = ordering->barrier = start;
    ordering->first_acquired = 0;
}

void ordering_pass_barrier(Machine *machine)
{
    machine->ordering->barrier = tick(machine);
}

void ordering_pass_warp_barrier(Machine *machine, Threads threads)
{
    AccessStamp now = tick(machine);
    FOR_THREADS (thread, threads)
        machine->ordering->warp_barriers[thread / WARP_SIZE] = now;
}

static uint64_t stamp_block(const Machine *machine, AccessStamp stamp)
{
    const Ordering *ordering = machine->ordering;
    if (stamp >= ordering->block_start)
        return machine->block_number;
    size_t low = 0, high = ordering->runs.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(ordering->runs.items[middle].start <= stamp ? &low : &high) = middle;
    }
    const BlockRun *run = &ordering->runs.items[low];
    return run->first_block + (stamp - run->start) / run->duration;
}

static inline uint32_t stamp_thread(AccessStamp stamp)
{
    return stamp & ((1 << THREAD_BITS) - 1);
}

/* ---- Hand-offs: one thread fences and then does an atomic; another does an atomic after that ---- */

void ordering_pass_fence(Machine *machine, bool holds_across_blocks, Threads threads)
{
    AccessStamp now = tick(machine);
    machine->ordering->has_fences = true;
    FOR_THREADS (thread, threads) {
        machine->ordering->hand_offs[thread].block_fence = now;
        if (holds_across_blocks)
            machine->ordering->hand_offs[thread].device_fence = now;
    }
}

static void pass_atomic(Machine *machine, const Batch *batch)
{
    Ordering *ordering = machine->ordering;
    AccessStamp device_fence = 0;
    FOR_THREADS (thread, batch->threads) {
        HandOff *hand_off = &ordering->hand_offs[thread];
        hand_off->released = hand_off->block_fence;
        hand_off->acquired = ordering->now;
        if (hand_off->device_fence > device_fence)
            device_fence = hand_off->device_fence;
    }
    if (batch->object->space != SPACE_GLOBAL)
        return;
    if (!ordering->first_acquired)
        ordering->first_acquired = ordering->now;
    while (ordering->released.count <= machine->block_number)
        LIST_PUSH(machine->context, &ordering->released, 0);
    if (device_fence > LIST_LAST(&ordering->released))
        LIST_LAST(&ordering->released) = device_fence;
}

static bool was_handed_off(const Machine *machine, AccessStamp stamp, uint32_t thread)
{
    const Ordering *ordering = machine->ordering;
    AccessStamp acquired = ordering->hand_offs[thread].acquired;
    if (stamp >= ordering->block_start)
        return stamp < ordering->hand_offs[stamp_thread(stamp)].released && stamp < acquired;
    uint64_t block = stamp_block(machine, stamp);
    return block < ordering->released.count && stamp < ordering->released.items[block] &&
           ordering->first_acquired &&
           (acquired >= ordering->first_acquired || ordering->first_acquired < ordering->barrier);
}

/* ---- Cells ---- */

void shadow_watch_together(Machine *machine, Object *const *objects, size_t count, uint64_t size)
{
    Shadow *shadow = objects[0]->shadow;
    if (!shadow) {
        shadow = NEW(machine->context, Shadow);
        shadow->size = size;
        shadow->cell_shift = __builtin_ctzll(type_innermost(objects[0]->type)->size | LARGEST_CELL);
    }
    for (size_t i = 0; i < count; i++)
        objects[i]->shadow = shadow;
}

void shadow_watch(Machine *machine, Object *object)
{
    shadow_watch_together(machine, &object, 1, object->size);
}

static uint64_t cell_count(const Shadow *shadow, unsigned cell_shift)
{
    return (shadow->size >> cell_shift) + 1;
}

static void split_cells(Context *context, Shadow *shadow, unsigned cell_shift)
{
    uint64_t count = cell_count(shadow, cell_shift);
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        const ShadowCell *old = shadow->cells[kind];
        if (!old)
            continue;
        shadow->cells[kind] = NEW_ARRAY(context, ShadowCell, count);
        for (uint64_t index = 0; index < count; index++)
            /* Pages that are never written cost no memory. */
            if (old[index >> (shadow->cell_shift - cell_shift)].latest)
                shadow->cells[kind][index] = old[index >> (shadow->cell_shift - cell_shift)];
    }
    shadow->cell_shift = cell_shift;
}

/* What the loops below need, copied to where the compiler can see that their stores leave it alone. */
typedef struct {
    AccessStamp barrier;
    AccessStamp foreign_limit; /* stamps from 1 up to this come from other blocks; shared memory has none */
    const AccessStamp *warp_barriers;
    unsigned cell_shift;
    uint64_t cells_each;
    Threads threads;
    Value addresses;
    Word base;
} ShadowView;

static inline uint64_t first_cell(ShadowView view, uint32_t thread)
{
    return (value_at(view.addresses, thread) - view.base) >> view.cell_shift;
}

static inline bool is_foreign(ShadowView view, AccessStamp stamp)
{
    return stamp - 1 < view.foreign_limit;
}

static inline bool is_same_warp(AccessStamp stamp, uint32_t thread)
{
    return (stamp_thread(stamp) ^ thread) < WARP_SIZE;
}

static inline bool is_unordered(ShadowView view, AccessStamp stamp, uint32_t thread)
{
    if (stamp < view.barrier)
        return is_foreign(view, stamp);
    return stamp_thread(stamp) != thread &&
           !(is_same_warp(stamp, thread) && stamp < view.warp_barriers[thread / WARP_SIZE]);
}

static void report_race(Machine *machine, const Batch *batch, Site *site, uint32_t thread, uint64_t cell,
                        AccessKind kind, AccessStamp stamp)
{
    if (machine->ordering->has_fences && was_handed_off(machine, stamp, thread))
        return;
    unsigned cell_shift = batch->object->shadow->cell_shift;
    Race race = {
        .object = batch->object,
        .offset = (cell << cell_shift) - batch->object->shadow_offset,
        .size = (uint64_t)1 << cell_shift,
        .later = {site, batch->access->kind, machine->block_number, thread},
        .earlier = {machine->sites.items[stamp % TICK >> THREAD_BITS], kind, stamp_block(machine, stamp),
                    stamp_thread(stamp)},
        .is_harmless = kind == ACCESS_WRITE && batch->is_new && !batch->is_new[thread],
    };
    finding_race(machine, &race);
}

static inline void check_cell(Machine *machine, const Batch *batch, Site *site, ShadowView view,
                              uint32_t thread, uint64_t index, AccessKind kind, ShadowCell cell)
{
    if (is_unordered(view, cell.latest, thread))
        report_race(machine, batch, site, thread, index, kind, cell.latest);
    if (is_unordered(view, cell.earlier, thread))
        report_race(machine, batch, site, thread, index, kind, cell.earlier);
}

static void check_against(Machine *machine, const Batch *batch, Site *site, ShadowView view, AccessKind kind)
{
    const ShadowCell *cells = batch->object->shadow->cells[kind];
    for (uint64_t part = 0; part < view.cells_each; part++) {
        FOR_THREADS (thread, view.threads) {
            uint64_t index = first_cell(view, thread) + part;
            check_cell(machine, batch, site, view, thread, index, kind, cells[index]);
        }
    }
}

static inline ShadowCell with_stamp(ShadowView view, ShadowCell cell, AccessStamp stamp)
{
    uint32_t thread = stamp_thread(stamp);
    bool keeps_earlier =
        cell.earlier >= view.barrier ? !is_same_warp(cell.earlier, thread) : is_foreign(view, cell.earlier);
    bool is_displaced =
        is_foreign(view, cell.latest) || (!keeps_earlier && stamp_thread(cell.latest) != thread);
    return (ShadowCell){stamp, is_displaced ? cell.latest : cell.earlier};
}

/* Writes race with each other, within one batch too, so they are checked as they are remembered. */
static void remember_writes(Machine *machine, const Batch *batch, Site *site, ShadowView view,
                            AccessStamp stamp)
{
    ShadowCell *cells = batch->object->shadow->cells[ACCESS_WRITE];
    for (uint64_t part = 0; part < view.cells_each; part++) {
        FOR_THREADS (thread, view.threads) {
            uint64_t index = first_cell(view, thread) + part;
            check_cell(machine, batch, site, view, thread, index, ACCESS_WRITE, cells[index]);
            cells[index] = with_stamp(view, cells[index], stamp | thread);
        }
    }
}

/* The hottest loop. It is kept apart so that it holds no call, and all that it needs stays in registers. */
__attribute__((noinline)) static void remember_others(ShadowCell *cells, ShadowView view, AccessStamp stamp)
{
    for (uint64_t part = 0; part < view.cells_each; part++) {
        FOR_THREADS (thread, view.threads) {
            ShadowCell *cell = &cells[first_cell(view, thread) + part];
            /* Nobody is ordered after two warps at once, so a third stamp would add nothing. */
            if (cell->earlier < view.barrier || is_same_warp(cell->earlier, stamp_thread(cell->latest)))
                *cell = with_stamp(view, *cell, stamp | thread);
        }
    }
}

void shadow_check(Machine *machine, const Batch *batch)
{
    const Object *object = batch->object;
    const Ordering *ordering = machine->ordering;
    Shadow *shadow = object->shadow;
    AccessKind own_kind = batch->access->kind;
    uint64_t size = batch->access->type->size;
    unsigned cell_shift = __builtin_ctzll(batch->address_bits | object->shadow_offset | size |
                                          (uint64_t)1 << shadow->cell_shift);
    if (cell_shift < shadow->cell_shift)
        split_cells(machine->context, shadow, cell_shift);
    if (!shadow->cells[own_kind])
        shadow->cells[own_kind] = NEW_ARRAY(machine->context, ShadowCell, cell_count(shadow, cell_shift));

    ShadowView view = {
        .barrier = ordering->barrier,
        .foreign_limit = object->space == SPACE_GLOBAL ? ordering->block_start - 1 : 0,
        .warp_barriers = ordering->warp_barriers,
        .cell_shift = cell_shift,
        .cells_each = size >> cell_shift,
        .threads = batch->threads,
        .addresses = batch->addresses,
        .base = batch->base - object->shadow_offset,
    };
    /* Where all read one address, whatever races with any of them races with the first or the last. */
    uint16_t ends[] = {batch->threads.ids[0], batch->threads.ids[batch->threads.count - 1]};
    if (own_kind == ACCESS_READ && batch->addresses.spread == UNIFORM)
        view.threads = (Threads){ends, 2};

    Site *site = machine_site(machine, batch->access->expression);
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        bool may_race = object->space == SPACE_GLOBAL || shadow->last_use[kind] >= ordering->barrier;
        if (kind != own_kind && shadow->cells[kind] && may_race)
            check_against(machine, batch, site, view, kind);
    }
    AccessStamp stamp = ordering->now | ((AccessStamp)site->number << THREAD_BITS) % TICK;
    if (own_kind == ACCESS_WRITE)
        remember_writes(machine, batch, site, view, stamp);
    else
        remember_others(shadow->cells[own_kind], view, stamp);
    shadow->last_use[own_kind] = ordering->now;
    if (own_kind == ACCESS_ATOMIC && ordering->has_fences)
        pass_atomic(machine, batch);
}
