/* The GPU architectures that --arch can name, with the figures that their makers publish. */
#ifndef KCC_PASSES_OCCUPANCY_ARCHITECTURES_H
#define KCC_PASSES_OCCUPANCY_ARCHITECTURES_H

#include "support/context.h"

typedef enum { VENDOR_NVIDIA, VENDOR_AMD, VENDOR_APPLE } Vendor;

/* A *unit* is what blocks share: a multiprocessor, a compute unit or a work-group processor. A figure that
 * is not published is 0. */
typedef struct {
    const char *name;
    Vendor vendor;
    uint32_t shared_per_block; /* bytes, static and dynamic together */
    uint32_t threads_per_block;
    uint32_t warp_size;

    uint32_t shared_per_unit;
    uint32_t shared_reserved; /* what the system adds to each block */
    uint32_t shared_granule;
    /* The possible sizes of shared memory in KiB, ascending to shared_per_unit; NULL if the size is fixed. */
    const uint16_t *carve_outs;
    uint32_t warps_per_unit;
    uint32_t blocks_per_unit;

    /* A unit's register file has this many parts. A warp takes all its registers from one. */
    uint32_t partitions;
    uint32_t registers_per_partition; /* It is counted for one lane. */
    uint32_t register_granule;
    uint32_t registers_per_thread;
    uint32_t registers_per_block; /* 0 where a block may take the whole unit's */
} Architecture;

/* Returns NULL for an unknown name. A feature suffix, as in sm_90a, is accepted. */
const Architecture *architecture_find(const char *name);
/* All the names, with commas between them. */
const char *architecture_names(Context *context);
/* The most static shared memory that a kernel may declare. */
uint32_t architecture_static_limit(const Architecture *architecture);

#endif
