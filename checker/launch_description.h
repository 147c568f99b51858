/* One concrete launch of a kernel: what a host program asks for, or what `kcc run` builds from its arguments,
 * or the prover from a witness. */
#ifndef KCC_CHECKER_LAUNCH_DESCRIPTION_H
#define KCC_CHECKER_LAUNCH_DESCRIPTION_H

#include "checker/host_buffers.h"
#include "ir/ir.h"

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC, ACCESS_KIND_COUNT } AccessKind;

typedef struct {
    unsigned char *bytes; /* a value, or a buffer's contents; NULL for a shared parameter */
    uint64_t size;
    const HostBuffer
        *host_buffer;  /* stands in for both where the launch has `host_buffers`; NULL if it is empty */
    uintptr_t address; /* of a pointer that such a host gives without its buffer */
} Argument;

typedef struct Launch {
    const Function *kernel;
    uint32_t grid[3], block[3];
    Argument *arguments;     /* one for each parameter */
    uint32_t *shared_counts; /* for each slot of the footprint: a dynamic array's first dimension */
    HostBuffers
        *host_buffers; /* all that the launch may reach through pointers, or NULL if there is no host */
    const Map
        *table_buffers; /* a constant Variable -> the HostBuffer that holds it in every launch of the host */
    uint64_t number;    /* counts the launches of the host */
    /* If not NULL, only these blocks run. They are linear indices, x first, in ascending order. */
    const uint64_t *chosen_blocks;
    uint64_t chosen_count;
    /* If not NULL, the chosen blocks are the first ones. Should they wait, all the rest run too, and this is
     * set. */
    bool *has_outgrown_sample;
    bool is_cooperative; /* Its blocks may wait for each other at a grid-wide barrier. */
    kcc_fault
        *fault; /* NULL unless the host is a CUDA program, which is told what would have stopped a GPU. */
} Launch;

/* The blocks in the grid, or UINT64_MAX if there are more. */
uint64_t launch_grid_blocks(const Launch *launch);
/* The blocks that run, each of which has a turn, counted from 0. */
uint64_t launch_turn_count(const Launch *launch);

static inline uint64_t launch_block_at(const Launch *launch, uint64_t turn)
{
    return launch->chosen_blocks && turn < launch->chosen_count ? launch->chosen_blocks[turn] : turn;
}

/* Completes `shared_counts`: evaluates the formulas, and gives one element a thread to each other dynamic
 * array whose count is LAUNCH_DEFAULT_COUNT. Returns false after reporting a count that makes no sense. */
#define LAUNCH_DEFAULT_COUNT UINT32_MAX
bool launch_resolve_counts(Context *context, Launch *launch);

#endif
