/* Time, and the order that barriers give. A barrier of a block or of a whole warp is one time, which all that
 * came before is compared with. Barriers of some lanes need a vector clock for each thread, over its warp. */
#include "checker/interpreter/ordering.h"

#include "checker/interpreter/findings.h"
#include "checker/interpreter/hand_offs.h"

_Static_assert(LIMIT_BLOCK_THREADS <= 1 << THREAD_BITS, "a stamp holds any thread");
_Static_assert(LIMIT_INLINED_NODES / 2 <= 1 << SITE_BITS,
               "a stamp holds any access, which is two nodes or more");

static void note_builtin(MemoryOrder *ordering, const Expression *call)
{
    ordering->has_masks |= call->builtin == BUILTIN_WARP_BARRIER && call->lane_rule != LANES_WHOLE_WARP;
    ordering->has_group_copies |= call->builtin == BUILTIN_GROUP_COPY_START;
    ordering->has_block_atomics |=
        builtin_row(call->builtin)->effect == EFFECT_ATOMIC && call->memory.scope == MEMORY_SCOPE_BLOCK;
}

void ordering_start(Machine *machine)
{
    MemoryOrder *ordering = machine->ordering = NEW(machine->context, MemoryOrder);
    ordering->phase_start = 1;
    if (!machine->options->sanitize)
        return;
    const ExpressionList calls = reachable_builtins(machine->context, machine->launch->kernel);
    for (size_t index = 0; index < calls.count; index++)
        note_builtin(ordering, calls.items[index]);
    if (reaches_handoff(machine->context, machine->launch->kernel))
        ordering->hand_offs = hand_offs_create(machine);
}

/* ---- Time ---- */

AccessStamp ordering_tick(Machine *machine)
{
    machine->ordering->now += TICK;
    if (machine->ordering->now == 0)
        finding_clock_exhausted(machine);
    return machine->ordering->now;
}

/* Ticks, and returns the stamp of the call. */
static AccessStamp pass(Machine *machine, const Expression *call)
{
    ordering_tick(machine);
    return stamp_now(machine, machine_site(machine, call));
}

/* Notes that the time from now on is the running block's. */
static AccessStamp start_turn(Machine *machine)
{
    MemoryOrder *ordering = machine->ordering;
    const AccessStamp start = ordering_tick(machine), duration = start - ordering->block_start;
    const BlockRun *last = ordering->runs.count ? &LIST_LAST(&ordering->runs) : NULL;
    const bool continues_run =
        last && last->duration == duration &&
        last->first_turn + (ordering->block_start - last->start) / duration == ordering->turn;
    if (ordering->block_start && !continues_run)
        LIST_PUSH(machine->context, &ordering->runs,
                  (BlockRun){ordering->turn, ordering->block_start, duration});
    ordering->turn = machine->turn;
    return ordering->block_start = start;
}

void ordering_start_block(Machine *machine)
{
    MemoryOrder *ordering = machine->ordering;
    const AccessStamp start = ordering->own_start = start_turn(machine);
    /* A worker leaves the other blocks to the ledger. */
    if (machine->worker)
        ordering->phase_start = start;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        ordering->barriers[domain].barrier = start;
    if (ordering->hand_offs)
        hand_offs_start_block(machine);
}

void ordering_suspend_block(Machine *machine, SuspendedOrder *saved)
{
    MemoryOrder *ordering = machine->ordering;
    ordering->has_suspended = true;
    saved->own_start = ordering->own_start;
    memcpy(saved->barriers, ordering->barriers, sizeof saved->barriers);
    memset(ordering->barriers, 0, sizeof ordering->barriers);
    saved->hand_offs = ordering->hand_offs ? hand_offs_suspend_block(machine) : NULL;
}

void ordering_resume_block(Machine *machine, const SuspendedOrder *saved)
{
    MemoryOrder *ordering = machine->ordering;
    start_turn(machine);
    ordering->own_start = saved->own_start;
    memcpy(ordering->barriers, saved->barriers, sizeof ordering->barriers);
    if (ordering->hand_offs)
        hand_offs_resume_block(machine, saved->hand_offs);
}

uint64_t stamp_block(const Machine *machine, AccessStamp stamp)
{
    const MemoryOrder *ordering = machine->ordering;
    if (stamp >= ordering->block_start)
        return machine->block_number;
    size_t low = 0, high = ordering->runs.count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(ordering->runs.items[middle].start <= stamp ? &low : &high) = middle;
    }
    const BlockRun *run = &ordering->runs.items[low];
    const uint64_t turn = run->first_turn + (stamp - run->start) / run->duration;
    return launch_block_at(machine->launch, turn);
}

/* ---- Synchronisation ---- */

void ordering_pass_barrier(Machine *machine, const Expression *call)
{
    MemoryOrder *ordering = machine->ordering;
    ordering->last_barrier = pass(machine, call);
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        if (!call_fences(call, domain))
            continue;
        ordering->barriers[domain].barrier = ordering->now;
        if (ordering->hand_offs)
            hand_offs_pass_barrier(machine, domain);
    }
}

void ordering_pass_grid_barrier(Machine *machine)
{
    machine->ordering->phase_start = ordering_tick(machine);
}

static void join_lanes(Machine *machine, Barriers *barriers, Threads lanes)
{
    const AccessStamp now = machine->ordering->now;
    AccessStamp known[WARP_SIZE] = {0};
    if (!barriers->lanes)
        barriers->lanes = context_allocate(machine->context, machine->everyone.count, sizeof known);
    FOR_THREADS (thread, lanes) {
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            known[lane] =
                barriers->lanes[thread][lane] > known[lane] ? barriers->lanes[thread][lane] : known[lane];
        known[thread % WARP_SIZE] = now;
    }
    FOR_THREADS (thread, lanes)
        memcpy(barriers->lanes[thread], known, sizeof known);
    barriers->narrow_barriers[lanes.ids[0] / WARP_SIZE] = now;
}

void ordering_pass_warp_barrier(Machine *machine, const Expression *call, Threads lanes)
{
    MemoryOrder *ordering = machine->ordering;
    const AccessStamp stamp = pass(machine, call);
    const uint32_t warp = lanes.ids[0] / WARP_SIZE;
    const bool is_whole =
        lanes.count == WARP_SIZE || warp * WARP_SIZE + lanes.count == machine->everyone.count;
    FOR_THREADS (thread, lanes)
        ordering->last_warp_barriers[thread] = stamp;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        if (!call_fences(call, domain))
            continue;
        if (is_whole)
            ordering->barriers[domain].warp_barriers[warp] = ordering->now;
        else
            join_lanes(machine, &ordering->barriers[domain], lanes);
        if (ordering->hand_offs)
            hand_offs_pass_warp_barrier(machine, domain, lanes);
    }
}

void ordering_pass_fence(Machine *machine, const Expression *call, Threads threads)
{
    machine->ordering->last_fence = pass(machine, call);
    if (machine->ordering->hand_offs)
        hand_offs_pass_fence(machine, call, threads);
}

void ordering_pass_atomic(Machine *machine, const Expression *call)
{
    MemoryOrder *ordering = machine->ordering;
    ordering->last_atomic = pass(machine, call);
    if (call->builtin == BUILTIN_ATOMIC_LOAD)
        return;
    const BlockSignal signal = {ordering->last_atomic, ordering->last_fence};
    if (ordering->signals.count > 0 && LIST_LAST(&ordering->signals).atomic >= ordering->block_start)
        LIST_LAST(&ordering->signals) = signal;
    else
        LIST_PUSH(machine->context, &ordering->signals, signal);
}

bool ordering_precedes(const Machine *machine, Domain domain, AccessStamp stamp, uint32_t thread)
{
    const MemoryOrder *ordering = machine->ordering;
    const Barriers *barriers = &ordering->barriers[domain];
    if (stamp_is_own(machine, stamp)) {
        const uint32_t owner = stamp_owner(machine, stamp);
        if (stamp < barriers->barrier || owner == thread || owner == WHOLE_GROUP)
            return true;
        if (owner / WARP_SIZE == thread / WARP_SIZE &&
            (stamp < barriers->warp_barriers[thread / WARP_SIZE] ||
             (barriers->lanes && stamp < barriers->lanes[thread][owner % WARP_SIZE])))
            return true;
    } else if (domain == DOMAIN_SHARED || stamp < ordering->phase_start) {
        return true; /* It was another block's own memory, or a grid-wide barrier has passed. */
    }
    return ordering->hand_offs && hand_offs_have_acquired(machine, domain, stamp, thread);
}
