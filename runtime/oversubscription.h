/* Chooses how many workers to use when other programs compete for the cores. A zeroed Oversubscription has
 * seen no stalls, and so allows them all. */
#ifndef KCC_RUNTIME_OVERSUBSCRIPTION_H
#define KCC_RUNTIME_OVERSUBSCRIPTION_H

#include <stdint.h>

/* Times are in nanoseconds. */
typedef struct {
    unsigned stalls;        /* The number of recent stalls. */
    unsigned reduced_team;  /* The number of workers to use until `retry_time`. */
    unsigned previous_team; /* The number of workers in the latest launch. */
    uint64_t retry_time, forget_time;
} Oversubscription;

/* The number of workers for a launch that starts `now`. */
unsigned oversubscription_team(const Oversubscription *oversubscription, unsigned available, uint64_t now);

/* Records a launch that ended `now` and took `elapsed` in all. `busy` is the time from the start of its first
 * block to the end of its last. */
void oversubscription_note(Oversubscription *oversubscription, unsigned team, uint64_t busy, uint64_t elapsed,
                           uint64_t now);

#endif
