/* How far an interpreted launch has come, on standard error.
 *
 * A terminal gets one line that is written over, once a launch has taken a second or two. Anything else, such
 * as the log of a CI job, gets a line every half minute, however many launches that time is spread over.
 */
#ifndef KCC_DRIVER_PROGRESS_H
#define KCC_DRIVER_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* It starts as zeros, and serves all the launches of a program. */
typedef struct {
    const char *kernel;
    uint64_t launch; /* its number in the program, or 0 if there is no other */
    time_t due;
    bool is_terminal, is_visible;
} Progress;

void progress_start(Progress *progress, const char *kernel, uint64_t launch);
void progress_show(Progress *progress, uint64_t blocks_done, uint64_t block_count);
/* Comes before any other output. */
void progress_erase(Progress *progress);

#endif
