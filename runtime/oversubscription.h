/* How many workers to use on a machine where other programs want cores too. A zeroed Oversubscription knows
 * of none.
 */
#ifndef KCC_RUNTIME_OVERSUBSCRIPTION_H
#define KCC_RUNTIME_OVERSUBSCRIPTION_H

#include <stdint.h>

/* Times are in nanoseconds. */
typedef struct {
    unsigned stalls;        /* that have come close together */
    unsigned reduced_team;  /* which holds until `retry_time` */
    unsigned previous_team; /* of the latest launch */
    uint64_t retry_time, forget_time;
} Oversubscription;

unsigned oversubscription_team(const Oversubscription *oversubscription, unsigned available, uint64_t now);

/* Learns from a launch that ended `now`. It was `busy` from its first block's start to its last one's end. */
void oversubscription_note(Oversubscription *oversubscription, unsigned team, uint64_t busy, uint64_t elapsed,
                           uint64_t now);

#endif
