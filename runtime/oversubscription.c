/* OpenMP waits for every worker, even one with nothing to do. If two of them must share a core, that takes a
 * time slice, which can be a hundred times the launch. So when launches keep stalling, the team shrinks until
 * they stop. The full team is tried again after a pause that doubles with each stall.
 */
#include "runtime/oversubscription.h"

#include <stdbool.h>

enum { SHORTEST_STALL_NANOSECONDS = 700000, LONGEST_STALL_NANOSECONDS = 20000000, MOST_DOUBLINGS = 6 };

unsigned oversubscription_team(const Oversubscription *oversubscription, unsigned available, uint64_t now)
{
    return now < oversubscription->retry_time && oversubscription->reduced_team < available
               ? oversubscription->reduced_team
               : available;
}

void oversubscription_note(Oversubscription *oversubscription, unsigned team, uint64_t busy, uint64_t elapsed,
                           uint64_t now)
{
    /* A team that has grown also waited for its new threads to start, which is not a stall. */
    bool has_grown = team > oversubscription->previous_team;
    oversubscription->previous_team = team;
    uint64_t stall = elapsed - busy;
    if (has_grown || stall < SHORTEST_STALL_NANOSECONDS || stall < busy / 2)
        return;

    if (now - elapsed > oversubscription->forget_time)
        oversubscription->stalls = 0;
    oversubscription->stalls += oversubscription->stalls < MOST_DOUBLINGS;
    uint64_t pause = (stall < LONGEST_STALL_NANOSECONDS ? stall : LONGEST_STALL_NANOSECONDS)
                     << oversubscription->stalls;
    oversubscription->forget_time = now + 2 * pause;
    /* A single stall is put down to chance. */
    if (oversubscription->stalls > 1) {
        oversubscription->reduced_team = team > 1 ? team * 3 / 4 : 1;
        oversubscription->retry_time = now + pause;
    }
}
