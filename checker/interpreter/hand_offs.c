/* Releases and acquires, followed with vector clocks.
 *
 * A releasing fence notes all that happens before it. An atomic write adds that to the clock of its address,
 * the flag, where it stays until a plain store ends the release sequence. An atomic that reads the flag takes
 * the clock along, and an acquiring fence makes it count. An atomic with an order is its own fence, for that
 * flag alone. Each clock is kept once for each domain, and for each scope that it may be passed on within.
 *
 * A barrier pools all three of its threads' clocks. So the fence and the atomic may be those of different
 * threads with a barrier between them, which is more than the languages promise, and is how kernels are
 * written.
 *
 * An atomic whose result is never used could as well have come before the release, so it takes no clock
 * along.
 */
#include "checker/interpreter/hand_offs.h"

#include "checker/interpreter/clocks.h"
#include "checker/interpreter/results.h"
#include "checker/interpreter/shadow.h"

/* The scopes that hold more than one thread, widest first. */
#define SCOPE_COUNT MEMORY_SCOPE_THREAD

/* A release changes clocks thread by thread. It is charged for that, or else threads that spin on an exchange
 * would take minutes to reach the step limit. */
enum { RELEASE_STEPS = 24 };

/* What happens before some point of a thread. Most fences are followed by no atomic of their own thread, so
 * this is cheaper to make than the clock that it stands for. */
typedef struct {
    AccessStamp time; /* 0 if there is none */
    AccessStamp barrier, warp_barrier;
    Clock *rest;
} Snapshot;

/* The clocks of one thread, or those that all the threads of the block have. */
typedef struct {
    Clock *acquired;
    Clock *read[SCOPE_COUNT]; /* from flags, and not yet acquired; these may need settling */
    Clock *fenced[SCOPE_COUNT];
    Snapshot last_fence[SCOPE_COUNT]; /* not yet part of `fenced` */
} Knowledge;

typedef struct {
    AccessStamp last_atomic;
    AccessStamp last_observer; /* the last atomic whose result is used */
    AccessStamp last_store;    /* the last plain store that is known to have ended its release sequence */
    bool has_reached_device;   /* whether anything has ever been released through it to other blocks */
    Clock *released[DOMAIN_COUNT][SCOPE_COUNT];
} Flag;

/* What a block has released through a flag to its own threads. */
typedef struct {
    Flag *flag;
    AccessStamp last_store;
    Clock *released[DOMAIN_COUNT];
} OwnRelease;

typedef struct SuspendedHandOffs {
    Knowledge *threads[DOMAIN_COUNT], block[DOMAIN_COUNT];
    bool has_news[DOMAIN_COUNT];
    LIST_OF(OwnRelease) releases;
} SuspendedHandOffs;

typedef struct HandOffs {
    ClockPool *pool;
    Domain first_domain; /* Shared memory is left out if there is none. */
    Knowledge *threads[DOMAIN_COUNT], block[DOMAIN_COUNT];
    bool has_news[DOMAIN_COUNT];         /* whether any of `threads` is not empty */
    Map results;                         /* for result_is_used() */
    Map flags;                           /* by their bytes */
    LIST_OF(Flag *) touched;             /* those that the running block has used */
    LIST_OF(SuspendedHandOffs *) spares; /* Their clocks are empty. */
} HandOffs;

HandOffs *hand_offs_create(const Machine *machine)
{
    HandOffs *hand_offs = NEW(machine->context, HandOffs);
    hand_offs->pool = clock_pool_create(machine->context, launch_grid_blocks(machine->launch) - 1);
    hand_offs->first_domain = machine->launch->kernel->footprint.slots.count ? DOMAIN_SHARED : DOMAIN_GLOBAL;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        hand_offs->threads[domain] = NEW_ARRAY(machine->context, Knowledge, machine->everyone.count);
    return hand_offs;
}

/* Nothing is gained by passing shared memory's order to another block. */
static MemoryScope widest_scope(Domain domain, MemoryScope scope)
{
    return domain == DOMAIN_SHARED && scope == MEMORY_SCOPE_DEVICE ? MEMORY_SCOPE_BLOCK : scope;
}

/* ---- What a thread knows ---- */

static void clear_snapshot(ClockPool *pool, Snapshot *snapshot)
{
    if (snapshot->rest)
        clock_clear(pool, &snapshot->rest);
    snapshot->time = 0;
}

static bool has_clocks(const Knowledge *knowledge)
{
    bool has_any = knowledge->acquired;
    for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++)
        has_any |= knowledge->read[scope] || knowledge->fenced[scope];
    return has_any;
}

static void clear_knowledge(ClockPool *pool, Knowledge *knowledge)
{
    for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++)
        clear_snapshot(pool, &knowledge->last_fence[scope]);
    if (!has_clocks(knowledge))
        return;
    clock_clear(pool, &knowledge->acquired);
    for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++) {
        clock_clear(pool, &knowledge->read[scope]);
        clock_clear(pool, &knowledge->fenced[scope]);
    }
}

static void add_knowledge(ClockPool *pool, Knowledge *knowledge, const Knowledge *other)
{
    clock_join(pool, &knowledge->acquired, other->acquired);
    for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++) {
        clock_join_later(pool, &knowledge->read[scope], other->read[scope]);
        clock_join(pool, &knowledge->fenced[scope], other->fenced[scope]);
    }
}

static Snapshot take_snapshot(const Machine *machine, Domain domain, uint32_t thread)
{
    const MemoryOrder *ordering = machine->ordering;
    const HandOffs *hand_offs = ordering->hand_offs;
    const Barriers *barriers = &ordering->barriers[domain];
    const uint32_t warp = thread / WARP_SIZE;
    Snapshot snapshot = {ordering->now, barriers->barrier, barriers->warp_barriers[warp], NULL};
    clock_join(hand_offs->pool, &snapshot.rest, hand_offs->block[domain].acquired);
    clock_join(hand_offs->pool, &snapshot.rest, hand_offs->threads[domain][thread].acquired);
    for (uint32_t lane = 0; barriers->narrow_barriers[warp] > barriers->barrier && lane < WARP_SIZE; lane++)
        if (barriers->lanes[thread][lane] > barriers->barrier)
            clock_raise(hand_offs->pool, &snapshot.rest, CLOCK_THREAD, machine->block_number,
                        warp * WARP_SIZE + lane, barriers->lanes[thread][lane]);
    return snapshot;
}

/* Adds the snapshot to the clock, and clears it. The clock is known to hold all of the block up to `floor`.
 */
static void spend_snapshot(const Machine *machine, Clock **clock, Snapshot *snapshot, uint32_t thread,
                           AccessStamp floor)
{
    ClockPool *pool = machine->ordering->hand_offs->pool;
    const uint64_t block = machine->block_number;
    clock_join(pool, clock, snapshot->rest);
    if (snapshot->time > floor) {
        clock_raise(pool, clock, CLOCK_THREAD, block, thread, snapshot->time);
        if (snapshot->barrier > machine->ordering->own_start)
            clock_raise(pool, clock, CLOCK_BLOCK, block, thread, snapshot->barrier);
        if (snapshot->warp_barrier > snapshot->barrier)
            clock_raise(pool, clock, CLOCK_WARP, block, thread, snapshot->warp_barrier);
        if (machine->ordering->has_group_copies)
            clock_raise(pool, clock, CLOCK_THREAD, block, WHOLE_GROUP, snapshot->time);
    }
    clear_snapshot(pool, snapshot);
}

/* The thread's knowledge, with its last fences made part of `fenced`. */
static Knowledge *knowledge_of(const Machine *machine, Domain domain, uint32_t thread)
{
    Knowledge *own = &machine->ordering->hand_offs->threads[domain][thread];
    for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++)
        if (own->last_fence[scope].time)
            spend_snapshot(machine, &own->fenced[scope], &own->last_fence[scope], thread, 0);
    return own;
}

/* ---- Barriers and fences ---- */

void hand_offs_start_block(Machine *machine)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        for (uint32_t thread = 0; hand_offs->has_news[domain] && thread < machine->everyone.count; thread++)
            clear_knowledge(hand_offs->pool, &hand_offs->threads[domain][thread]);
        hand_offs->has_news[domain] = false;
        clear_knowledge(hand_offs->pool, &hand_offs->block[domain]);
        for (size_t index = 0; index < hand_offs->touched.count; index++)
            clock_clear(hand_offs->pool,
                        &hand_offs->touched.items[index]->released[domain][MEMORY_SCOPE_BLOCK]);
    }
    hand_offs->touched.count = 0;
}

static void swap_knowledge(HandOffs *hand_offs, SuspendedHandOffs *saved)
{
    const SuspendedHandOffs old = *saved;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
        saved->threads[domain] = hand_offs->threads[domain];
        saved->block[domain] = hand_offs->block[domain];
        saved->has_news[domain] = hand_offs->has_news[domain];
        hand_offs->threads[domain] = old.threads[domain];
        hand_offs->block[domain] = old.block[domain];
        hand_offs->has_news[domain] = old.has_news[domain];
    }
}

SuspendedHandOffs *hand_offs_suspend_block(Machine *machine)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    SuspendedHandOffs *saved = hand_offs->spares.count ? hand_offs->spares.items[--hand_offs->spares.count]
                                                       : NEW(machine->context, SuspendedHandOffs);
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        if (!saved->threads[domain])
            saved->threads[domain] = NEW_ARRAY(machine->context, Knowledge, machine->everyone.count);
    swap_knowledge(hand_offs, saved);
    for (size_t index = 0; index < hand_offs->touched.count; index++) {
        Flag *flag = hand_offs->touched.items[index];
        OwnRelease release = {.flag = flag, .last_store = flag->last_store};
        for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
            release.released[domain] = flag->released[domain][MEMORY_SCOPE_BLOCK];
            flag->released[domain][MEMORY_SCOPE_BLOCK] = NULL;
        }
        if (release.released[DOMAIN_SHARED] || release.released[DOMAIN_GLOBAL])
            LIST_PUSH(machine->context, &saved->releases, release);
    }
    hand_offs->touched.count = 0;
    return saved;
}

void hand_offs_resume_block(Machine *machine, SuspendedHandOffs *saved)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    hand_offs_start_block(machine);
    swap_knowledge(hand_offs, saved);
    for (size_t index = 0; index < saved->releases.count; index++) {
        OwnRelease *release = &saved->releases.items[index];
        for (Domain domain = 0; domain < DOMAIN_COUNT; domain++) {
            if (release->last_store == release->flag->last_store)
                clock_join(hand_offs->pool, &release->flag->released[domain][MEMORY_SCOPE_BLOCK],
                           release->released[domain]);
            clock_clear(hand_offs->pool, &release->released[domain]);
        }
        LIST_PUSH(machine->context, &hand_offs->touched, release->flag);
    }
    saved->releases.count = 0;
    LIST_PUSH(machine->context, &hand_offs->spares, saved);
}

/* Where every thread has fenced, one time for the whole block stands for most of those fences. */
static void pool_fences(Machine *machine, Domain domain, MemoryScope scope)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    Knowledge *threads = hand_offs->threads[domain];
    Clock **fenced = &hand_offs->block[domain].fenced[scope];
    AccessStamp floor = UINT64_MAX;
    FOR_THREADS (thread, machine->everyone)
        floor =
            threads[thread].last_fence[scope].time < floor ? threads[thread].last_fence[scope].time : floor;
    if (floor)
        clock_raise(hand_offs->pool, fenced, CLOCK_BLOCK, machine->block_number, 0, floor);
    FOR_THREADS (thread, machine->everyone)
        if (threads[thread].last_fence[scope].time)
            spend_snapshot(machine, fenced, &threads[thread].last_fence[scope], thread, floor);
}

void hand_offs_pass_barrier(Machine *machine, Domain domain)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    if (!hand_offs->has_news[domain])
        return;
    hand_offs->has_news[domain] = false;
    for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++)
        pool_fences(machine, domain, scope);
    FOR_THREADS (thread, machine->everyone) {
        Knowledge *own = &hand_offs->threads[domain][thread];
        if (!has_clocks(own))
            continue;
        add_knowledge(hand_offs->pool, &hand_offs->block[domain], own);
        clear_knowledge(hand_offs->pool, own);
    }
}

void hand_offs_pass_warp_barrier(Machine *machine, Domain domain, Threads lanes)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    if (!hand_offs->has_news[domain])
        return;
    Knowledge pooled = {0};
    FOR_THREADS (thread, lanes)
        add_knowledge(hand_offs->pool, &pooled, knowledge_of(machine, domain, thread));
    FOR_THREADS (thread, lanes) {
        clear_knowledge(hand_offs->pool, &hand_offs->threads[domain][thread]);
        add_knowledge(hand_offs->pool, &hand_offs->threads[domain][thread], &pooled);
    }
    clear_knowledge(hand_offs->pool, &pooled);
}

static void acquire_by_fence(HandOffs *hand_offs, Domain domain, MemoryScope widest, uint32_t thread)
{
    ClockPool *pool = hand_offs->pool;
    Knowledge *own = &hand_offs->threads[domain][thread];
    for (MemoryScope scope = widest; scope < SCOPE_COUNT; scope++) {
        if (!own->read[scope] && !hand_offs->block[domain].read[scope])
            continue;
        clock_join(pool, &own->acquired, clock_settle(pool, &hand_offs->block[domain].read[scope]));
        clock_join(pool, &own->acquired, clock_settle(pool, &own->read[scope]));
        clock_clear(pool, &own->read[scope]);
    }
}

void hand_offs_pass_fence(Machine *machine, const Expression *call, Threads threads)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    for (Domain domain = hand_offs->first_domain; domain < DOMAIN_COUNT; domain++) {
        if (!call_fences(call, domain))
            continue;
        const MemoryScope scope = widest_scope(
            domain, call->builtin == BUILTIN_FENCE_DEVICE ? MEMORY_SCOPE_DEVICE : MEMORY_SCOPE_BLOCK);
        hand_offs->has_news[domain] = true;
        FOR_THREADS (thread, threads) {
            Snapshot *last = &hand_offs->threads[domain][thread].last_fence[scope];
            if (call->memory.order & ORDER_ACQUIRE)
                acquire_by_fence(hand_offs, domain, scope, thread);
            if (call->memory.order & ORDER_RELEASE) {
                clear_snapshot(hand_offs->pool, last);
                *last = take_snapshot(machine, domain, thread);
            }
        }
    }
}

/* ---- Atomics ---- */

/* The flag at the thread's address, or NULL if nothing has been released through it. */
static Flag *find_flag(Machine *machine, const Batch *batch, uint32_t thread)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    const uint64_t offset = batch_offset(batch, thread);
    Flag *flag = map_get(&hand_offs->flags, batch->object->bytes + offset);
    if (!flag)
        return NULL;
    if (flag->last_atomic < machine->ordering->block_start)
        LIST_PUSH(machine->context, &hand_offs->touched, flag);
    const AccessStamp store = shadow_last_write(batch->object, offset);
    if (store < flag->last_atomic / TICK * TICK)
        return flag;
    flag->last_store = store;
    for (Domain domain = 0; domain < DOMAIN_COUNT; domain++)
        for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++)
            clock_clear(hand_offs->pool, &flag->released[domain][scope]);
    return flag;
}

static void read_flag(Machine *machine, const Flag *flag, const Expression *call, MemoryScope widest,
                      uint32_t thread)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    for (Domain domain = hand_offs->first_domain; domain < DOMAIN_COUNT; domain++) {
        Knowledge *own = &hand_offs->threads[domain][thread];
        for (MemoryScope scope = widest; scope < SCOPE_COUNT; scope++) {
            Clock *released = flag->released[domain][scope];
            if (!released)
                continue;
            hand_offs->has_news[domain] = true;
            machine->ordering->last_signal_read = machine->ordering->last_atomic;
            if (call->memory.order & ORDER_ACQUIRE && call_fences(call, domain))
                clock_join(hand_offs->pool, &own->acquired, released);
            else
                clock_join_later(hand_offs->pool, &own->read[scope], released);
        }
    }
}

/* An atomic that ignores what it reads still reads no older write than the thread has seen. So it acquires
 * that much, as in `while (!flag.load(relaxed)) {} flag.load(acquire);`. */
static void reread_flag(Machine *machine, const Flag *flag, const Expression *call, MemoryScope widest,
                        uint32_t thread)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    machine->ordering->last_signal_ignored = machine->ordering->last_atomic;
    for (Domain domain = hand_offs->first_domain; domain < DOMAIN_COUNT; domain++) {
        if (!flag->last_observer || !(call->memory.order & ORDER_ACQUIRE) || !call_fences(call, domain))
            continue;
        hand_offs->has_news[domain] = true;
        acquire_by_fence(hand_offs, domain, widest, thread);
    }
}

/* Adds what the thread's write releases to the flag, and returns whether that is anything. */
static bool write_flag(Machine *machine, Flag *flag, const Expression *call, MemoryScope widest,
                       uint32_t thread)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    bool has_released = false;
    for (Domain domain = hand_offs->first_domain; domain < DOMAIN_COUNT; domain++) {
        const Knowledge *own = knowledge_of(machine, domain, thread);
        Clock *released = NULL;
        if (call->memory.order & ORDER_RELEASE && call_fences(call, domain)) {
            Snapshot snapshot = take_snapshot(machine, domain, thread);
            spend_snapshot(machine, &released, &snapshot, thread, 0);
        }
        /* What goes to the whole device goes to the block too. */
        for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++) {
            clock_join(hand_offs->pool, &released, own->fenced[scope]);
            clock_join(hand_offs->pool, &released, hand_offs->block[domain].fenced[scope]);
            if (scope >= widest_scope(domain, widest))
                clock_join(hand_offs->pool, &flag->released[domain][scope], released);
        }
        has_released |= released != NULL;
        machine->steps += released ? RELEASE_STEPS : 0;
        clock_clear(hand_offs->pool, &released);
    }
    return has_released;
}

static void use_flag(Machine *machine, const Batch *batch, uint32_t thread, bool is_used, bool has_written)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    const Expression *call = batch->access->expression;
    const MemoryScope widest = widest_scope(domain_of(batch->object), call->memory.scope);
    Flag *flag = find_flag(machine, batch, thread), fresh = {0};
    if (flag)
        (is_used ? read_flag : reread_flag)(machine, flag, call, widest, thread);
    /* An atomic that is itself a release is among what it releases. */
    if (has_written && call->memory.order & ORDER_RELEASE)
        ordering_tick(machine);
    if (has_written && write_flag(machine, flag ? flag : &fresh, call, widest, thread) && !flag) {
        flag = NEW(machine->context, Flag);
        *flag = fresh;
        map_put(machine->context, &hand_offs->flags, batch->object->bytes + batch_offset(batch, thread),
                flag);
        LIST_PUSH(machine->context, &hand_offs->touched, flag);
    }
    if (!flag)
        return;
    flag->last_atomic = machine->ordering->last_atomic | thread;
    flag->last_observer = is_used ? flag->last_atomic : flag->last_observer;
    flag->has_reached_device |= flag->released[DOMAIN_GLOBAL][MEMORY_SCOPE_DEVICE] != NULL;
}

void hand_offs_pass_atomic(Machine *machine, const Batch *batch, Value found, Value expected)
{
    const Expression *call = batch->access->expression;
    if (call->memory.scope == MEMORY_SCOPE_THREAD || batch->object->space == SPACE_PRIVATE)
        return;
    const bool is_used =
        result_is_used(machine, &machine->ordering->hand_offs->results, machine_site(machine, call));
    FOR_THREADS (thread, batch->threads)
        use_flag(machine, batch, thread, is_used,
                 call->builtin == BUILTIN_ATOMIC_CAS ? value_at(found, thread) == value_at(expected, thread)
                                                     : call->builtin != BUILTIN_ATOMIC_LOAD);
}

/* ---- Questions ---- */

static bool covers(const Machine *machine, const Clock *clock, AccessStamp stamp)
{
    return clock && stamp < clock_time(machine->ordering->hand_offs->pool, clock, stamp_block(machine, stamp),
                                       stamp_owner(machine, stamp));
}

bool hand_offs_have_acquired(const Machine *machine, Domain domain, AccessStamp stamp, uint32_t thread)
{
    const HandOffs *hand_offs = machine->ordering->hand_offs;
    return covers(machine, hand_offs->block[domain].acquired, stamp) ||
           (thread != WHOLE_GROUP && covers(machine, hand_offs->threads[domain][thread].acquired, stamp));
}

bool hand_offs_could_acquire(const Machine *machine, Domain domain, AccessStamp stamp, uint32_t thread)
{
    HandOffs *hand_offs = machine->ordering->hand_offs;
    for (MemoryScope scope = 0; scope < SCOPE_COUNT; scope++)
        if (covers(machine, clock_settle(hand_offs->pool, &hand_offs->block[domain].read[scope]), stamp) ||
            (thread != WHOLE_GROUP &&
             covers(machine, clock_settle(hand_offs->pool, &hand_offs->threads[domain][thread].read[scope]),
                    stamp)))
            return true;
    return false;
}

bool hand_offs_allow_reset(const Machine *machine, const Object *object, uint64_t offset, AccessStamp stamp,
                           uint32_t thread)
{
    const uint64_t size = stamp_site(machine, stamp)->expression->type->size;
    const Flag *flag = map_get(&machine->ordering->hand_offs->flags,
                               object->bytes + offset - (object->origin + offset) % size);
    return flag && stamp <= flag->last_observer &&
           (stamp_is_own(machine, stamp) || flag->has_reached_device) &&
           ordering_precedes(machine, domain_of(object), flag->last_observer, thread);
}
