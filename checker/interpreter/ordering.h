/* Which accesses happen before which. Only synchronisation counts as order, never the order in which the
 * interpreter ran.
 *
 * A clock ticks at each new block, barrier, warp barrier, fence and atomic. An access is remembered as one
 * word, its stamp: the time, the site and the thread. A bare time is a stamp too, and is less than those of
 * its tick.
 */
#ifndef KCC_CHECKER_INTERPRETER_ORDERING_H
#define KCC_CHECKER_INTERPRETER_ORDERING_H

#include "checker/interpreter/memory.h"
#include "support/limits.h"

typedef uint64_t AccessStamp;

enum { THREAD_BITS = 10, SITE_BITS = 18, MOST_WARPS = LIMIT_BLOCK_THREADS / WARP_SIZE };
/* Stands for a thread where a group's copy, which is no thread's own, makes the access. */
enum { WHOLE_GROUP = LIMIT_BLOCK_THREADS };
#define TICK ((AccessStamp)1 << (THREAD_BITS + SITE_BITS))

/* Shared and global memory are ordered apart. */
typedef enum { DOMAIN_SHARED, DOMAIN_GLOBAL, DOMAIN_COUNT } Domain;

/* The times of an earlier block are harmless here, being older than `barrier`. */
typedef struct {
    AccessStamp barrier;
    AccessStamp warp_barriers[MOST_WARPS];   /* the last that all the warp's lanes took part in */
    AccessStamp narrow_barriers[MOST_WARPS]; /* the last that only some did */
    /* By thread and lane: the narrow barriers have ordered the lane's accesses up to then before the thread.
     */
    AccessStamp (*lanes)[WARP_SIZE];
} Barriers;

/* Blocks in a row that took equally many ticks, so that a time gives its block without a list of them all.
 * A block that goes on after others have run counts again. */
typedef struct {
    uint64_t first_turn;
    AccessStamp start, duration;
} BlockRun;

/* A block's last atomic update, and its last fence before that, or 0. */
typedef struct {
    AccessStamp atomic, fence;
} BlockSignal;

typedef struct MemoryOrder {
    AccessStamp now;
    AccessStamp block_start; /* when the block started, or was last resumed */
    AccessStamp own_start;   /* the same, but that a suspension does not count */
    AccessStamp phase_start; /* Everything before this is ordered before the block. It is at least 1. */
    uint64_t turn;           /* of the block that has run since `block_start` */
    Barriers barriers[DOMAIN_COUNT];
    LIST_OF(BlockRun) runs;
    struct HandOffs *hand_offs; /* NULL if the kernel can make none */
    bool has_masks, has_block_atomics, has_group_copies;
    bool has_suspended;
    bool has_assumed; /* whether the user has been told of a call with `is_assumed` */

    /* The latest of each, whatever it ordered. These serve only to explain a race. */
    AccessStamp last_barrier, last_fence, last_atomic, last_signal_read, last_signal_ignored;
    AccessStamp last_warp_barriers[LIMIT_BLOCK_THREADS];
    LIST_OF(BlockSignal) signals;
} MemoryOrder;

/* What is put aside for a block while others run. */
typedef struct {
    AccessStamp own_start;
    Barriers barriers[DOMAIN_COUNT];
    struct SuspendedHandOffs *hand_offs;
} SuspendedOrder;

static inline Domain domain_of(const Object *object)
{
    return object->space == SPACE_GLOBAL ? DOMAIN_GLOBAL : DOMAIN_SHARED;
}

static inline bool call_fences(const Expression *call, Domain domain)
{
    return call->memory.fenced & (domain == DOMAIN_GLOBAL ? FENCES_GLOBAL : FENCES_SHARED);
}

/* The stamp of the site's thread 0 at present. */
static inline AccessStamp stamp_now(const Machine *machine, const Site *site)
{
    return machine->ordering->now | ((AccessStamp)site->number << THREAD_BITS) % TICK;
}

static inline uint32_t stamp_thread(AccessStamp stamp)
{
    return stamp & ((1 << THREAD_BITS) - 1);
}

static inline Site *stamp_site(const Machine *machine, AccessStamp stamp)
{
    return machine->sites.items[stamp % TICK >> THREAD_BITS];
}

/* Its thread, or WHOLE_GROUP. */
static inline uint32_t stamp_owner(const Machine *machine, AccessStamp stamp)
{
    return stamp_site(machine, stamp)->copier == COPIER_GROUP ? WHOLE_GROUP : stamp_thread(stamp);
}

uint64_t stamp_block(const Machine *machine, AccessStamp stamp);

/* Whether the running block made it, since the last grid-wide barrier. */
static inline bool stamp_is_own(const Machine *machine, AccessStamp stamp)
{
    return stamp >= machine->ordering->block_start ||
           (stamp >= machine->ordering->own_start && stamp_block(machine, stamp) == machine->block_number);
}

void ordering_start(Machine *machine);
AccessStamp ordering_tick(Machine *machine);
void ordering_start_block(Machine *machine);
/* A suspension orders nothing, and forgets no order. */
void ordering_suspend_block(Machine *machine, SuspendedOrder *saved);
void ordering_resume_block(Machine *machine, const SuspendedOrder *saved);
void ordering_pass_barrier(Machine *machine, const Expression *call);
/* Comes once all the blocks have reached it. */
void ordering_pass_grid_barrier(Machine *machine);
/* `lanes` are those of one warp that take part. */
void ordering_pass_warp_barrier(Machine *machine, const Expression *call, Threads lanes);
void ordering_pass_fence(Machine *machine, const Expression *call, Threads threads);
/* Comes before the atomic's accesses are checked. */
void ordering_pass_atomic(Machine *machine, const Expression *call);

/* Whether the access happens before what `thread`, which may be WHOLE_GROUP, does next. */
bool ordering_precedes(const Machine *machine, Domain domain, AccessStamp stamp, uint32_t thread);

#endif
