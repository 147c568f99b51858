/* Runs a launch on the CPU whose blocks may wait for each other. */
#ifndef KCC_RUNTIME_RESIDENT_BLOCKS_H
#define KCC_RUNTIME_RESIDENT_BLOCKS_H

#include "runtime/device.h"

/* Where the shared area and the scratch lie in the pages of one worker. */
typedef struct {
    size_t shared_offset, scratch_offset, bytes;
} WorkerLayout;

/* Fills in the launch's functions for failing and waiting. Sets `assertion` if one has failed. */
kcc_status resident_blocks_run(const kcc_cpu_kernel *code, const kcc_cpu_launch *launch, WorkerLayout layout,
                               unsigned workers, const char **assertion);

#endif
