/* The prover's deadlines are in processor time, so that a busy computer gives the same verdicts. */
#include "checker/prover/prover.h"

#include <time.h>

double prover_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
