/* Two accesses to one byte race if one of them writes, they are not atomic to each other, and neither happens
 * before the other (ordering.h).
 *
 * Each cell of memory has a history for each sort of access. Where only blocks and whole warps synchronise,
 * two stamps are enough for it: the latest, and the earlier one that is hardest to be ordered after. That is
 * one from another block; failing that, one from another warp since the last barrier; failing that, the
 * latest from another thread. Whoever is ordered after both is ordered after all that were forgotten. With
 * masks, hand-offs or suspended blocks that no longer holds, so a stamp that drops out of the two goes to the
 * cell's backlog, unless it precedes the new one.
 *
 * An access of an asynchronous copy is checked when it starts, counted while it is in flight, and remembered
 * when it is waited for.
 *
 * A cell starts as large as the object's elements, and all its cells are split when a smaller access comes.
 *
 * A worker's cells for a buffer stand for the lines that its block has claimed (claims.h).
 */
#include "checker/interpreter/shadow.h"

#include "checker/interpreter/backlog.h"
#include "checker/interpreter/barriers.h"
#include "checker/interpreter/claims.h"
#include "checker/interpreter/copies.h"
#include "checker/interpreter/hand_offs.h"
#include "checker/interpreter/races.h"

#include <sys/mman.h>

enum { LARGEST_CELL = 16, LEAST_LARGE_BYTES = 1 << 20 };

/* The number of a history: a set of these, with at most one of the last three. */
enum {
    HISTORY_READS = 0,
    HISTORY_WRITES = 1,
    HISTORY_ATOMIC = 2,
    HISTORY_BLOCK_ATOMIC = 4,
    HISTORY_GROUP_COPY = 6,
    HISTORY_COUNT = 8,
};
typedef unsigned History;

typedef struct {
    AccessStamp latest, earlier;
} ShadowCell;

/* How many accesses of copies are in flight, by whether they write. */
typedef struct {
    uint32_t counts[2];
} InFlight;

/* Each array is by cell, and is made on first use. */
typedef struct Shadow {
    uint64_t size;
    unsigned cell_shift;
    unsigned histories; /* a bit for each that has cells */
    ShadowCell *cells[HISTORY_COUNT];
    Backlog **backlogs[HISTORY_COUNT];
    AccessStamp last_use[HISTORY_COUNT];
    InFlight *in_flight;
    uint64_t flight_count;
    uint64_t used_start, used_end; /* All that splitting the cells must keep lies between these. */
} Shadow;

/* ---- Histories ---- */

static History sort_of(History history)
{
    return history & ~(History)HISTORY_WRITES;
}

static History history_of(const Site *site, AccessKind kind, Domain domain)
{
    const History writes = kind == ACCESS_READ ? HISTORY_READS : HISTORY_WRITES;
    const Expression *call = site->expression;
    if (site->copier == COPIER_GROUP)
        return writes | HISTORY_GROUP_COPY;
    if (expression_is_guess(call))
        return HISTORY_ATOMIC;
    if (call->kind != EXPRESSION_BUILTIN || call->memory.scope == MEMORY_SCOPE_THREAD)
        return writes;
    const bool is_narrow = call->memory.scope == MEMORY_SCOPE_BLOCK && domain == DOMAIN_GLOBAL;
    return writes | (is_narrow ? HISTORY_BLOCK_ATOMIC : HISTORY_ATOMIC);
}

static bool is_atomic(History history)
{
    return sort_of(history) == HISTORY_ATOMIC || sort_of(history) == HISTORY_BLOCK_ATOMIC;
}

typedef enum { CONFLICT_NONE, CONFLICT_BETWEEN_BLOCKS, CONFLICT_ALWAYS } Conflict;

static Conflict conflict_of(History earlier, History later)
{
    if (!((earlier | later) & HISTORY_WRITES) ||
        (sort_of(earlier) == HISTORY_ATOMIC && sort_of(later) == HISTORY_ATOMIC))
        return CONFLICT_NONE;
    return (is_atomic(earlier) && is_atomic(later)) || sort_of(earlier) == HISTORY_GROUP_COPY
               ? CONFLICT_BETWEEN_BLOCKS
               : CONFLICT_ALWAYS;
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

typedef struct {
    void *start;
    size_t size;
} Mapping;

static void release_mapping(void *resource)
{
    const Mapping *mapping = resource;
    munmap(mapping->start, mapping->size);
}

/* A small launch over a large buffer must pay only for the pages that it touches. calloc() clears them all,
 * where it uses freed memory again. */
static void *allocate_cells(Context *context, uint64_t count, size_t size)
{
    enum { LEAST_MAPPED_BYTES = 512 << 10 };
    if (count * size < LEAST_MAPPED_BYTES)
        return context_allocate(context, count, size);
    Mapping *mapping = NEW(context, Mapping);
    mapping->size = count * size;
    mapping->start =
        mmap(NULL, mapping->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping->start == MAP_FAILED)
        context_out_of_memory(context);
    context_defer(context, release_mapping, mapping);
    return mapping->start;
}

/* Makes the shadow larger, or its cells smaller. */
static void reshape(Context *context, Shadow *shadow, uint64_t size, unsigned cell_shift)
{
    const Shadow old = *shadow;
    shadow->size = size;
    shadow->cell_shift = cell_shift;
    const uint64_t count = cell_count(shadow, cell_shift);
    const uint64_t first = old.used_start >> cell_shift, end = old.used_end >> cell_shift;
    const unsigned shift = old.cell_shift - cell_shift;
    for (History history = 0; history < HISTORY_COUNT; history++) {
        if (!old.cells[history])
            continue;
        shadow->cells[history] = allocate_cells(context, count, sizeof(ShadowCell));
        if (old.backlogs[history])
            shadow->backlogs[history] = allocate_cells(context, count, sizeof(Backlog *));
        for (uint64_t index = first; index < end; index++) {
            /* Pages that are never written cost no memory. */
            if (!old.cells[history][index >> shift].latest)
                continue;
            shadow->cells[history][index] = old.cells[history][index >> shift];
            if (old.backlogs[history] && old.backlogs[history][index >> shift])
                shadow->backlogs[history][index] =
                    backlog_copy(context, old.backlogs[history][index >> shift]);
        }
    }
    shadow->in_flight = old.flight_count ? allocate_cells(context, count, sizeof(InFlight)) : NULL;
    for (uint64_t index = first; old.flight_count && index < end; index++)
        shadow->in_flight[index] = old.in_flight[index >> shift];
}

static ShadowCell *cells_of(Machine *machine, Shadow *shadow, History history)
{
    if (!shadow->cells[history])
        shadow->cells[history] =
            allocate_cells(machine->context, cell_count(shadow, shadow->cell_shift), sizeof(ShadowCell));
    shadow->histories |= 1U << history;
    shadow->last_use[history] = machine->ordering->now;
    return shadow->cells[history];
}

AccessStamp shadow_last_write(const Object *object, uint64_t offset)
{
    const Shadow *shadow = object->shadow;
    if (!shadow || !shadow->cells[HISTORY_WRITES])
        return 0;
    return shadow->cells[HISTORY_WRITES][(offset + object->shadow_offset) >> shadow->cell_shift].latest;
}

/* What the loops below need, copied to where the compiler can see that their stores leave it alone. */
typedef struct {
    AccessStamp barrier;
    AccessStamp foreign_start,
        foreign_count; /* the unordered stamps of other blocks; shared memory has none */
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
    return stamp - view.foreign_start < view.foreign_count;
}

static inline bool is_same_warp(AccessStamp stamp, uint32_t thread)
{
    return (stamp_thread(stamp) ^ thread) < WARP_SIZE;
}

/* These quick tests heed only the barriers of the block and of whole warps. */
static inline bool is_behind_barrier(ShadowView view, AccessStamp stamp, uint32_t thread)
{
    if (stamp < view.barrier)
        return !is_foreign(view, stamp);
    return is_same_warp(stamp, thread) && stamp < view.warp_barriers[thread / WARP_SIZE];
}

static inline bool may_be_unordered(ShadowView view, AccessStamp stamp, uint32_t thread)
{
    if (stamp < view.barrier)
        return is_foreign(view, stamp);
    return stamp_thread(stamp) != thread && !is_behind_barrier(view, stamp, thread);
}

static ShadowView view_of(const Machine *machine, const Object *object)
{
    const MemoryOrder *ordering = machine->ordering;
    const Barriers *barriers = &ordering->barriers[domain_of(object)];
    /* What the block did before a suspension looks foreign, and check_stamp() takes a closer look. */
    const bool is_resumed = object->space == SPACE_GLOBAL && barriers->barrier < ordering->block_start;
    return (ShadowView){
        .barrier = is_resumed ? ordering->block_start : barriers->barrier,
        .foreign_start = ordering->phase_start,
        .foreign_count = object->space == SPACE_GLOBAL ? ordering->block_start - ordering->phase_start : 0,
        .warp_barriers = barriers->warp_barriers,
        .cell_shift = object->shadow->cell_shift,
    };
}

/* ---- Checking ---- */

/* A batch that is being checked against one history. */
typedef struct {
    Machine *machine;
    const Batch *batch;
    Site *site;
    History history;
    const CopyAccess
        *shared_access; /* If set, the check is for another thread that may have made this one. */
    bool is_between_blocks;
} Check;

static Race race_at(const Check *check, uint32_t thread, uint64_t index)
{
    const Object *object = check->batch->object;
    const unsigned cell_shift = object->shadow->cell_shift;
    return (Race){
        .object = object,
        .offset = (index << cell_shift) - object->shadow_offset,
        .size = (uint64_t)1 << cell_shift,
        .later = {check->site, check->batch->access->kind, check->machine->block_number, thread},
    };
}

/* Reports a race with the stamp if there is one, and returns whether it is an error. */
static bool check_stamp(const Check *check, uint32_t thread, uint64_t index, AccessStamp stamp)
{
    Machine *machine = check->machine;
    const Batch *batch = check->batch;
    const Domain domain = domain_of(batch->object);
    const uint32_t owner = check->site->copier == COPIER_GROUP ? WHOLE_GROUP : thread;
    if (ordering_precedes(machine, domain, stamp, owner) ||
        (check->is_between_blocks && stamp_is_own(machine, stamp)))
        return false;
    Site *site = stamp_site(machine, stamp);
    const AccessKind kind = !(check->history & HISTORY_WRITES)             ? ACCESS_READ
                            : site->expression->kind == EXPRESSION_BUILTIN ? ACCESS_ATOMIC
                                                                           : ACCESS_WRITE;
    Race race = race_at(check, thread, index);
    const bool has_hand_offs = machine->ordering->hand_offs;
    if (has_hand_offs && kind == ACCESS_ATOMIC && batch->access->kind == ACCESS_WRITE &&
        hand_offs_allow_reset(machine, race.object, race.offset, stamp, owner))
        return false;
    race.earlier = (Racer){site, kind, stamp_block(machine, stamp), stamp_thread(stamp)};
    race.stamp = stamp;
    if (has_hand_offs && hand_offs_could_acquire(machine, domain, stamp, owner))
        race.excuse = EXCUSE_ONLY_ACQUIRE;
    else if (kind == ACCESS_WRITE && batch->is_new &&
             !batch->is_new[check->shared_access ? check->shared_access->thread : thread])
        race.excuse = EXCUSE_SAME_VALUE;
    else if (race_is_over_first_guess(machine, &race))
        race.excuse = EXCUSE_FIRST_GUESS;
    finding_race(machine, &race);
    return race.excuse == EXCUSE_NONE;
}

static inline void check_cell(const Check *check, ShadowView view, uint32_t thread, uint64_t index,
                              ShadowCell cell)
{
    if (may_be_unordered(view, cell.latest, thread))
        check_stamp(check, thread, index, cell.latest);
    if (may_be_unordered(view, cell.earlier, thread))
        check_stamp(check, thread, index, cell.earlier);
}

static void check_against(const Check *check, ShadowView view)
{
    const ShadowCell *cells = check->batch->object->shadow->cells[check->history];
    for (uint64_t part = 0; part < view.cells_each; part++) {
        FOR_THREADS (thread, view.threads) {
            const uint64_t index = first_cell(view, thread) + part;
            check_cell(check, view, thread, index, cells[index]);
        }
    }
}

static inline bool is_in_error(const Check *check, ShadowView view, uint32_t thread, uint64_t index,
                               AccessStamp stamp)
{
    const bool is_suspect = check->site->copier == COPIER_GROUP
                                ? stamp >= view.barrier || is_foreign(view, stamp)
                                : may_be_unordered(view, stamp, thread);
    return is_suspect && check_stamp(check, thread, index, stamp);
}

/* The same as check_cell(), but it also knows of backlogs and of a group's copy. One error is enough to spare
 * the cost of the backlog. */
static void check_cell_fully(const Check *check, ShadowView view, uint32_t thread, uint64_t index)
{
    const Shadow *shadow = check->batch->object->shadow;
    const ShadowCell cell = shadow->cells[check->history][index];
    const Backlog *backlog =
        shadow->backlogs[check->history] ? shadow->backlogs[check->history][index] : NULL;
    bool has_error = is_in_error(check, view, thread, index, cell.latest);
    has_error |= is_in_error(check, view, thread, index, cell.earlier);
    for (uint32_t entry = 0; backlog && !has_error && entry < backlog->count; entry++) {
        const WarpAccess access = backlog->accesses[entry];
        if (check->site->copier != COPIER_GROUP && is_behind_barrier(view, access.stamp, thread))
            continue;
        FOR_LANES (lane, access.lanes)
            has_error = has_error || is_in_error(check, view, thread, index, access.stamp | lane);
    }
}

static void check_history(const Check *check, ShadowView view)
{
    if (check->is_between_blocks)
        view.barrier = UINT64_MAX;
    if (!check->batch->object->shadow->backlogs[check->history] && check->site->copier != COPIER_GROUP) {
        check_against(check, view);
        return;
    }
    for (uint64_t part = 0; part < view.cells_each; part++)
        FOR_THREADS (thread, view.threads)
            check_cell_fully(check, view, thread, first_cell(view, thread) + part);
}

/* ---- Remembering ---- */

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
static void remember_writes(const Check *check, ShadowCell *cells, ShadowView view, AccessStamp stamp)
{
    for (uint64_t part = 0; part < view.cells_each; part++) {
        FOR_THREADS (thread, view.threads) {
            const uint64_t index = first_cell(view, thread) + part;
            check_cell(check, view, thread, index, cells[index]);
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

static inline bool needs_every_stamp(const MemoryOrder *ordering)
{
    return ordering->hand_offs || ordering->has_suspended;
}

/* Otherwise nobody is ordered after another block, or after two warps at once. */
static inline bool is_conclusive(ShadowView view, ShadowCell cell)
{
    return cell.earlier >= view.barrier ? !is_same_warp(cell.earlier, stamp_thread(cell.latest))
                                        : is_foreign(view, cell.earlier);
}

/* `dropped` is put out of the cell by `stamp`. */
static void add_to_backlog(Machine *machine, const Object *object, History history, uint64_t index,
                           WarpAccess dropped, AccessStamp stamp)
{
    Shadow *shadow = object->shadow;
    /* An atomic that precedes one of this block still races with the block's other atomics. */
    const Successor successor = {domain_of(object), stamp_owner(machine, stamp),
                                 is_atomic(history) && machine->ordering->has_block_atomics};
    Backlog ***backlogs = &shadow->backlogs[history], *first = NULL;
    backlog_add(machine, *backlogs ? &(*backlogs)[index] : &first, dropped, successor);
    if (first) {
        *backlogs =
            allocate_cells(machine->context, cell_count(shadow, shadow->cell_shift), sizeof(Backlog *));
        (*backlogs)[index] = first;
    }
}

/* `others` are lanes of the stamp's warp that make the same access, and that the cell itself can do without.
 */
__attribute__((always_inline)) static inline void remember_fully(Machine *machine, const Object *object,
                                                                 History history, ShadowView view,
                                                                 uint64_t index, AccessStamp stamp,
                                                                 uint32_t others)
{
    ShadowCell *cell = &object->shadow->cells[history][index];
    const ShadowCell old = *cell;
    *cell = with_stamp(view, old, stamp);
    const AccessStamp dropped = cell->earlier == old.latest ? old.earlier : old.latest;
    const bool is_needed = may_be_unordered(view, dropped, stamp_thread(stamp));
    if (!(is_needed || others) || !(needs_every_stamp(machine->ordering) ||
                                    (machine->ordering->has_masks && !is_conclusive(view, *cell))))
        return;
    if (is_needed)
        add_to_backlog(machine, object, history, index,
                       (WarpAccess){dropped - dropped % WARP_SIZE, 1U << dropped % WARP_SIZE}, stamp);
    if (others)
        add_to_backlog(machine, object, history, index, (WarpAccess){stamp - stamp % WARP_SIZE, others},
                       stamp);
}

static void remember_writes_fully(const Check *check, ShadowView view, AccessStamp stamp)
{
    const Object *object = check->batch->object;
    for (uint64_t part = 0; part < view.cells_each; part++) {
        FOR_THREADS (thread, view.threads) {
            const uint64_t index = first_cell(view, thread) + part;
            if (object->shadow->backlogs[HISTORY_WRITES])
                check_cell_fully(check, view, thread, index);
            else
                check_cell(check, view, thread, index, object->shadow->cells[HISTORY_WRITES][index]);
            remember_fully(check->machine, object, HISTORY_WRITES, view, index, stamp | thread, 0);
        }
    }
}

/* Of neighbouring lanes that reach one cell, only the first and the last go into the cell itself. */
static void remember_others_fully(const Check *check, ShadowView view, AccessStamp stamp)
{
    const uint16_t *ids = view.threads.ids;
    for (uint64_t part = 0; part < view.cells_each; part++) {
        for (uint32_t next = 0; next < view.threads.count;) {
            const uint32_t first = ids[next++];
            const Word address = value_at(view.addresses, first);
            const uint64_t index = first_cell(view, first) + part;
            remember_fully(check->machine, check->batch->object, check->history, view, index, stamp | first,
                           0);
            uint32_t lanes = 0;
            for (; next < view.threads.count && value_at(view.addresses, ids[next]) == address &&
                   is_same_warp(first, ids[next]);
                 next++)
                lanes |= 1U << ids[next] % WARP_SIZE;
            if (lanes)
                remember_fully(check->machine, check->batch->object, check->history, view, index,
                               stamp | ids[next - 1], lanes & ~(1U << ids[next - 1] % WARP_SIZE));
        }
    }
}

static void remember(const Check *check, ShadowView view)
{
    Machine *machine = check->machine;
    const AccessStamp stamp = stamp_now(machine, check->site);
    ShadowCell *cells = cells_of(machine, check->batch->object->shadow, check->history);
    const bool is_write = check->history == HISTORY_WRITES;
    if (needs_every_stamp(machine->ordering) || machine->ordering->has_masks)
        (is_write ? remember_writes_fully : remember_others_fully)(check, view, stamp);
    else if (is_write)
        remember_writes(check, cells, view, stamp);
    else
        remember_others(cells, view, stamp);
}

/* ---- Copies in flight ---- */

/* Puts one thread's access in flight, for itself and for the others that may have made it. */
static void start_flight(const Check *check, ShadowView view, uint32_t thread)
{
    const Batch *batch = check->batch;
    Shadow *shadow = batch->object->shadow;
    const CopyAccess access = {
        batch->object, batch_offset(batch, thread), batch->access->type->size, check->site,
        thread,        batch->access->kind};
    const History own = history_of(check->site, access.kind, domain_of(batch->object));
    const uint64_t first = first_cell(view, thread);
    uint32_t makers[3] = {thread};
    const unsigned count = 1 + copies_other_makers(check->machine, &access, makers + 1);
    Check stand_in = *check;
    stand_in.shared_access = &access;
    for (unsigned maker = 0; maker < count; maker++) {
        for (uint64_t index = first; index < first + view.cells_each; index++) {
            shadow->in_flight[index].counts[access.kind != ACCESS_READ]++;
            for (unsigned histories = maker ? shadow->histories : 0; histories; histories &= histories - 1) {
                stand_in.history = __builtin_ctz(histories);
                if (conflict_of(stand_in.history, own) == CONFLICT_ALWAYS)
                    check_cell_fully(&stand_in, view, makers[maker], index);
            }
        }
        CopyAccess flight = access;
        flight.thread = makers[maker];
        copies_add(check->machine, &flight);
        shadow->flight_count++;
    }
}

/* Checks the batch against the copies in flight, and adds it to them if it is part of one. */
static void meet_copies(const Check *check, ShadowView view)
{
    Machine *machine = check->machine;
    const Batch *batch = check->batch;
    Shadow *shadow = batch->object->shadow;
    const bool writes = batch->access->kind != ACCESS_READ, is_copy = check->site->copier != COPIER_NONE;
    bool has_reported = false;
    if (!shadow->in_flight)
        shadow->in_flight =
            allocate_cells(machine->context, cell_count(shadow, view.cell_shift), sizeof(InFlight));
    FOR_THREADS (thread, batch->threads) {
        const uint64_t first = first_cell(view, thread);
        for (uint64_t index = first; index < first + view.cells_each; index++) {
            const uint32_t *counts = shadow->in_flight[index].counts;
            if (!has_reported && (counts[true] || (writes && counts[false]))) {
                Race race = race_at(check, thread, index);
                if (is_copy && writes && !counts[false] && !batch->is_new[thread])
                    race.excuse = EXCUSE_SAME_VALUE;
                copies_report_race(machine, &race);
                has_reported = race.excuse == EXCUSE_NONE;
            }
        }
        if (is_copy)
            start_flight(check, view, thread);
    }
}

void shadow_finish_copy(Machine *machine, const CopyAccess *access)
{
    const Object *object = access->object;
    Shadow *shadow = object->shadow;
    const ShadowView view = view_of(machine, object);
    const History history = history_of(access->site, access->kind, domain_of(object));
    const uint64_t first = (access->offset + object->shadow_offset) >> view.cell_shift;
    cells_of(machine, shadow, history);
    for (uint64_t index = first; index < first + (access->size >> view.cell_shift); index++) {
        shadow->in_flight[index].counts[access->kind != ACCESS_READ]--;
        remember_fully(machine, object, history, view, index,
                       stamp_now(machine, access->site) | access->thread, 0);
    }
    shadow->flight_count--;
}

/* ---- One batch ---- */

/* Whether another thread of the block made the access, since its last barrier with this leaver. */
static bool is_by_neighbour(const Machine *machine, AccessStamp stamp, uint32_t thread)
{
    return stamp >= machine->leavers[thread].since && stamp_thread(stamp) != thread &&
           stamp_is_own(machine, stamp);
}

/* Whoever else has touched a cell since some barrier, one of its two stamps shows it. */
static void check_leavers(const Check *check, ShadowView view, History own)
{
    Machine *machine = check->machine;
    const ShadowCell *cells = check->batch->object->shadow->cells[check->history];
    if (conflict_of(check->history, own) != CONFLICT_ALWAYS)
        return;
    FOR_THREADS (thread, check->batch->threads) {
        const Leaver *leaver = &machine->leavers[thread];
        for (uint64_t part = 0; leaver->barrier && part < view.cells_each; part++) {
            const ShadowCell cell = cells[first_cell(view, thread) + part];
            if (is_by_neighbour(machine, cell.latest, thread) ||
                is_by_neighbour(machine, cell.earlier, thread))
                finding_leaver(machine, thread, check->site);
        }
    }
}

/* Checks and remembers `size` bytes of each access, which lie at its address minus `base` in the shadow. */
static void check_piece(Machine *machine, const Batch *batch, Value addresses, Word base, uint64_t size)
{
    const Object *object = batch->object;
    const MemoryOrder *ordering = machine->ordering;
    const Shadow *shadow = object->shadow;
    ShadowView view = view_of(machine, object);
    view.cells_each = size >> shadow->cell_shift;
    view.threads = batch->threads;
    view.addresses = addresses;
    view.base = base;
    /* Where all read one address, whatever races with any of them races with the first or the last, as long
     * as two stamps are enough. */
    const uint16_t ends[] = {batch->threads.ids[0], batch->threads.ids[batch->threads.count - 1]};
    if (batch->access->kind == ACCESS_READ && batch->addresses.spread == UNIFORM &&
        !needs_every_stamp(ordering) && (!ordering->has_masks || !is_same_warp(ends[0], ends[1])))
        view.threads = (Threads){ends, 2};

    Check check = {machine, batch, machine_site(machine, batch->access->expression), 0, NULL, false};
    check.site->copier = machine->copier;
    const History own = history_of(check.site, batch->access->kind, domain_of(object));
    const bool is_copy = machine->copier != COPIER_NONE;
    for (unsigned histories = shadow->histories; histories; histories &= histories - 1) {
        check.history = __builtin_ctz(histories);
        if (machine->has_leavers)
            check_leavers(&check, view, own);
        if ((object->space != SPACE_GLOBAL || machine->worker) &&
            shadow->last_use[check.history] < view.barrier)
            continue;
        const Conflict conflict = conflict_of(check.history, own);
        check.is_between_blocks = conflict == CONFLICT_BETWEEN_BLOCKS;
        if (conflict != CONFLICT_NONE && (is_copy || own != HISTORY_WRITES || check.history != own))
            check_history(&check, view);
    }
    check.is_between_blocks = false;
    if (is_copy || shadow->flight_count)
        meet_copies(&check, view);
    check.history = own;
    if (!is_copy)
        remember(&check, view);
}

/* This spares a small launch the splitting of all the cells of a large buffer. */
static void note_use(Shadow *shadow, const Batch *batch)
{
    uint64_t start = shadow->used_end ? shadow->used_start : UINT64_MAX, last = 0;
    FOR_THREADS (thread, batch->threads) {
        const uint64_t offset = batch_offset(batch, thread) + batch->object->shadow_offset;
        start = offset < start ? offset : start;
        last = offset > last ? offset : last;
    }
    shadow->used_start = start;
    if (last + batch->access->type->size > shadow->used_end)
        shadow->used_end = last + batch->access->type->size;
}

void shadow_check(Machine *machine, const Batch *batch)
{
    const Object *object = batch->object;
    Shadow *shadow = object->shadow;
    const bool is_claimed = machine->worker && object->space != SPACE_SHARED;
    const uint64_t size = batch->access->type->size,
                   extent = is_claimed ? claims_extent(machine) : shadow->size;
    const unsigned cell_shift = __builtin_ctzll(batch->address_bits | object->shadow_offset | size |
                                                (uint64_t)1 << shadow->cell_shift);
    machine->lasting_changes += cell_shift < shadow->cell_shift;
    if (cell_shift < shadow->cell_shift || extent != shadow->size)
        reshape(machine->context, shadow, extent, cell_shift);
    if (!is_claimed && extent > LEAST_LARGE_BYTES && cell_shift > 0)
        note_use(shadow, batch);
    else
        shadow->used_end = extent;
    if (!is_claimed) {
        check_piece(machine, batch, batch->addresses, batch->base - object->shadow_offset, size);
        return;
    }
    const uint64_t piece = claims_piece_size(batch);
    for (uint64_t start = 0; start < size; start += piece)
        check_piece(machine, batch, piece == size ? batch->places : claims_places(machine, batch, start), 0,
                    piece);
}
