/* KCC_SAMPLE_BLOCKS: which blocks of a launch are interpreted, so that the host may run the rest compiled. */
#ifndef KCC_DRIVER_CHECKING_SAMPLING_H
#define KCC_DRIVER_CHECKING_SAMPLING_H

#include "checker/launch_description.h"

/* Zeroed, it takes every block. */
typedef struct {
    uint64_t blocks; /* the most to take from one launch, or 0 */
    Map kernels;     /* a Function -> its KernelHabits */
    uint64_t checked_launches, offered_blocks, checked_blocks;
} Sampling;

typedef struct {
    /* It may wait for a lower block, or see what one hands over. */
    bool may_wait;
    bool uses_heap;
    /* It has fences or volatile stores, by which it may tell the host that data is ready. */
    bool may_signal;
    bool loads_atomically;
    Map launch_counts; /* the line of a launch, plus 1 -> a uint64_t */
} KernelHabits;

/* A launch is taken in this order: the `chosen` blocks are interpreted, the others below `unchecked_end` run
 * compiled, and one that is left above those is interpreted. */
typedef struct {
    uint64_t *chosen; /* NULL if they are all the blocks, or none. The caller frees it. */
    uint64_t chosen_count, unchecked_end;
} Sample;

KernelHabits *kernel_habits(Context *context, Sampling *sampling, const Function *kernel);
/* `line` is that of the launch in the host's source. */
Sample sampling_choose(Context *context, Sampling *sampling, const Launch *launch, uint32_t line);

#endif
