/* Occupancy: how many blocks of a kernel one multiprocessor holds at once, and what keeps it from more. */
#ifndef KCC_PASSES_OCCUPANCY_OCCUPANCY_H
#define KCC_PASSES_OCCUPANCY_OCCUPANCY_H

#include "passes/occupancy/architectures.h"

typedef enum {
    RESOURCE_SHARED,
    RESOURCE_REGISTERS,
    RESOURCE_THREADS,
    RESOURCE_BLOCKS,
    RESOURCE_COUNT
} Resource;

#define NO_LIMIT UINT32_MAX

/* What one block asks for. */
typedef struct {
    uint32_t threads;
    uint32_t registers; /* for each thread, or 0 if that is not known */
    uint64_t shared_bytes;
} Demand;

typedef struct {
    uint32_t limits[RESOURCE_COUNT]; /* the blocks that each resource alone allows, or NO_LIMIT */
    uint32_t blocks, warps;
    uint64_t allocated_bytes; /* for each block, with what is reserved and rounded up */
    uint32_t carve_out_bytes; /* The smallest share of the L1 cache that holds these blocks. */
    uint64_t bytes_to_shed;   /* The saving that would fit one more block, or 0 if none would. */
    uint64_t bytes_to_spare;  /* How much more a block may take before one fewer fits. */
} Occupancy;

/* Whether the vendor publishes enough figures to compute the occupancy. */
static inline bool architecture_has_occupancy(const Architecture *architecture)
{
    return architecture->shared_per_unit != 0;
}

Occupancy compute_occupancy(const Architecture *architecture, Demand demand);

#endif
