/* Runs one launch's blocks on the CPU's cores. */
#ifndef KCC_RUNTIME_CPU_RUN_H
#define KCC_RUNTIME_CPU_RUN_H

#include "runtime/device.h"

/* The memory that one launch's workers need. It is kept for the next launch. */
typedef struct Workspace Workspace;

/* `*workspace` starts as NULL, and is replaced when too small. The caller frees the last one. */
kcc_status cpu_run(const kcc_cpu_kernel *code, const LaunchPlan *plan, uint64_t cache_bytes,
                   Workspace **workspace);

#endif
