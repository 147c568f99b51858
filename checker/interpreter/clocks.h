/* Vector clocks over all the threads of a launch: for each thread, a time before which its accesses are known
 * to be done. NULL is the clock that knows nothing. */
#ifndef KCC_CHECKER_INTERPRETER_CLOCKS_H
#define KCC_CHECKER_INTERPRETER_CLOCKS_H

#include "support/context.h"

typedef struct Clock Clock;
typedef struct ClockPool ClockPool;

/* How many threads a time is set for. */
typedef enum { CLOCK_THREAD = 0, CLOCK_WARP = 2, CLOCK_BLOCK = 4 } ClockReach;

ClockPool *clock_pool_create(Context *context, uint64_t last_block);

/* Each of these changes only the clock that its holder passes, although clocks share their parts. */
void clock_raise(ClockPool *pool, Clock **clock, ClockReach reach, uint64_t block, uint32_t thread,
                 uint64_t time);
void clock_join(ClockPool *pool, Clock **clock, Clock *other);
/* The same, for a clock that may never be looked at. It must be settled before any other use. */
void clock_join_later(ClockPool *pool, Clock **clock, Clock *other);
Clock *clock_settle(ClockPool *pool, Clock **clock);
void clock_clear(ClockPool *pool, Clock **clock);

uint64_t clock_time(const ClockPool *pool, const Clock *clock, uint64_t block, uint32_t thread);

#endif
