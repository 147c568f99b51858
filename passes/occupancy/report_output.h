/* `kcc report`: a kernel's shared memory and its occupancy, as text for people and as JSON. */
#ifndef KCC_PASSES_OCCUPANCY_REPORT_OUTPUT_H
#define KCC_PASSES_OCCUPANCY_REPORT_OUTPUT_H

#include "ir/ir.h"
#include "passes/occupancy/architectures.h"
#include "support/json.h"

#define UNKNOWN_COUNT (UINT32_MAX - 1)

/* One kernel, with its footprint, as it would be launched. */
typedef struct {
    const Function *kernel;
    const Architecture *architecture; /* NULL if no architecture was named. */
    uint32_t block[3];
    uint32_t registers;            /* Registers for each thread, or 0 if they are not known. */
    const uint32_t *shared_counts; /* for each slot: a dynamic array's first dimension, or UNKNOWN_COUNT */
    StringList assumptions;        /* each completes "assuming ..." */
} Report;

void report_print(Context *context, const Report *report, Text *output);
/* Returns a new reference, which the caller must release. */
json_t *report_json(Context *context, const Report *report);

#endif
