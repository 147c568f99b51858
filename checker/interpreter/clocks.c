/* A clock is a radix tree over the block, the warp and the lane. A node has a floor, which holds for all the
 * threads below it, so a barrier takes one node however large the block is.
 *
 * Nodes are shared and counted. A lock that passes through a grid thus costs one path from the root for each
 * block, and a join skips the subtrees that both sides share. Joins are also memoized, for the trees that
 * have grown alike but apart, as those of two counters do.
 */
#include "checker/interpreter/clocks.h"

#include "ir/ir.h"

#include <string.h>

enum { DIGIT_BITS = 3, FANOUT = 1 << DIGIT_BITS, MEMO_SIZE = 1 << 12, MOST_DEFERRED = 256 };

struct Clock {
    uint32_t holders;
    uint16_t level;    /* 1 for a leaf */
    uint16_t deferred; /* If not 0, this stands for the join of its first two children, so many joins deep. */
    uint64_t serial;   /* never used again, even by this node once it has changed */
    uint64_t floor;
    union {
        Clock *children[FANOUT];
        uint64_t times[FANOUT]; /* of a leaf */
    };
};

typedef struct {
    uint64_t older, newer; /* serials */
    Clock *result;
} JoinMemo;

struct ClockPool {
    Context *context;
    unsigned height;
    uint64_t serials;
    Clock *spare; /* linked by the first child */
    JoinMemo memos[MEMO_SIZE];
};

ClockPool *clock_pool_create(Context *context, uint64_t last_block)
{
    ClockPool *pool = NEW(context, ClockPool);
    pool->context = context;
    for (pool->height = CLOCK_BLOCK; last_block; last_block >>= DIGIT_BITS)
        pool->height++;
    return pool;
}

/* ---- Nodes ---- */

static Clock *new_node(ClockPool *pool, Clock contents)
{
    Clock *node = pool->spare;
    if (node)
        pool->spare = node->children[0];
    else
        node = NEW(pool->context, Clock);
    *node = contents;
    node->holders = 1;
    node->serial = ++pool->serials;
    return node;
}

static Clock *hold(Clock *node)
{
    if (node)
        node->holders++;
    return node;
}

static void drop(ClockPool *pool, Clock *node)
{
    if (!node || --node->holders > 0)
        return;
    for (unsigned digit = 0; node->level != 1 && digit < FANOUT; digit++)
        if (node->children[digit])
            drop(pool, node->children[digit]);
    node->children[0] = pool->spare;
    pool->spare = node;
}

static void replace(ClockPool *pool, Clock **clock, Clock *held)
{
    drop(pool, *clock);
    *clock = held;
}

void clock_clear(ClockPool *pool, Clock **clock)
{
    replace(pool, clock, NULL);
}

static unsigned digit_at(unsigned level, uint64_t block, uint32_t thread)
{
    if (level > CLOCK_BLOCK)
        return (block >> (level - CLOCK_BLOCK - 1) * DIGIT_BITS) % FANOUT;
    if (level > CLOCK_WARP)
        return (thread / WARP_SIZE >> (level - CLOCK_WARP - 1) * DIGIT_BITS) % FANOUT;
    return (thread % WARP_SIZE >> (level - 1) * DIGIT_BITS) % FANOUT;
}

static uint64_t later_of(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

uint64_t clock_time(const ClockPool *pool, const Clock *clock, uint64_t block, uint32_t thread)
{
    uint64_t time = 0;
    for (unsigned level = pool->height; clock; level--) {
        const unsigned digit = digit_at(level, block, thread);
        time = later_of(time, clock->floor);
        if (level == 1)
            return later_of(time, clock->times[digit]);
        clock = clock->children[digit];
    }
    return time;
}

/* Makes `*link` a node that nobody else holds, and so may be changed. */
static Clock *unshare(ClockPool *pool, Clock **link, unsigned level)
{
    Clock *node = *link;
    if (node && node->holders == 1) {
        node->serial = ++pool->serials;
        return node;
    }
    for (unsigned digit = 0; node && level > 1 && digit < FANOUT; digit++)
        hold(node->children[digit]);
    replace(pool, link, new_node(pool, node ? *node : (Clock){.level = (uint16_t)level}));
    return *link;
}

void clock_raise(ClockPool *pool, Clock **clock, ClockReach reach, uint64_t block, uint32_t thread,
                 uint64_t time)
{
    for (unsigned level = pool->height;; level--) {
        Clock *node = unshare(pool, clock, level);
        const unsigned digit = digit_at(level, block, thread);
        if (level == reach || level == 1) {
            uint64_t *entry = level == reach ? &node->floor : &node->times[digit];
            *entry = later_of(*entry, time);
            return;
        }
        clock = &node->children[digit];
    }
}

/* ---- Joins ---- */

static bool has_contents(const Clock *node, const Clock *contents)
{
    return node->floor == contents->floor && memcmp(node->times, contents->times, sizeof node->times) == 0;
}

static Clock *joined(ClockPool *pool, Clock *left, Clock *right);

/* Gives back one of the two if it can, and the older if they are equal, so that equal trees come to be one.
 */
static Clock *joined_anew(ClockPool *pool, Clock *older, Clock *newer)
{
    Clock contents = {.level = older->level, .floor = later_of(older->floor, newer->floor)};
    for (unsigned digit = 0; digit < FANOUT; digit++) {
        Clock *const *first = &older->children[digit], *const *second = &newer->children[digit];
        if (contents.level == 1)
            contents.times[digit] = later_of(older->times[digit], newer->times[digit]);
        else if (*first || *second)
            contents.children[digit] = joined(pool, *first, *second);
    }
    Clock *same = has_contents(older, &contents) ? older : has_contents(newer, &contents) ? newer : NULL;
    if (!same)
        return new_node(pool, contents);
    for (unsigned digit = 0; contents.level > 1 && digit < FANOUT; digit++)
        drop(pool, contents.children[digit]);
    return hold(same);
}

static Clock *joined(ClockPool *pool, Clock *left, Clock *right)
{
    if (!left || !right || left == right)
        return hold(left ? left : right);
    Clock *older = left->serial < right->serial ? left : right, *newer = older == left ? right : left;
    JoinMemo *memo = &pool->memos[(older->serial * 2654435761U + newer->serial) % MEMO_SIZE];
    if (memo->older == older->serial && memo->newer == newer->serial)
        return hold(memo->result);
    Clock *result = joined_anew(pool, older, newer);
    drop(pool, memo->result);
    *memo = (JoinMemo){older->serial, newer->serial, hold(result)};
    return result;
}

void clock_join(ClockPool *pool, Clock **clock, Clock *other)
{
    if (other && other != *clock)
        replace(pool, clock, joined(pool, *clock, other));
}

void clock_join_later(ClockPool *pool, Clock **clock, Clock *other)
{
    Clock *own = *clock;
    if (!other || other == own || (own && own->deferred && own->children[1] == other))
        return;
    if (!own) {
        *clock = hold(other);
        return;
    }
    const uint16_t depth = (uint16_t)(later_of(own->deferred, other->deferred) + 1);
    *clock = new_node(pool, (Clock){.deferred = depth, .children = {own, hold(other)}});
    if (depth > MOST_DEFERRED)
        clock_settle(pool, clock);
}

/* A deferred join keeps its result as its only child, for its other holders. */
Clock *clock_settle(ClockPool *pool, Clock **clock)
{
    Clock *node = *clock;
    if (!node || !node->deferred)
        return node;
    clock_settle(pool, &node->children[0]);
    clock_join(pool, &node->children[0], clock_settle(pool, &node->children[1]));
    clock_clear(pool, &node->children[1]);
    replace(pool, clock, hold(node->children[0]));
    return *clock;
}
