/* The definition of kcc_program: the results of one call of the library, and the context that owns them. */
#ifndef KCC_DRIVER_RESULTS_H
#define KCC_DRIVER_RESULTS_H

#include "runtime/format/image.h"
#include "support/render.h"

#include <kcc/hosting.h>

/* A result that was not made is left zeroed. */
struct kcc_program {
    Context *context;
    kcc_image image;
    Text text, metadata, diagnostics;
    const kcc_finding *findings;
    Text unit;
    StringList files;
    const kcc_kernel_info *kernels;
};

/* Returns NULL if there is no memory. */
kcc_program *program_create(void);
/* Renders the context's diagnostics, as text and as data. If memory has run out by then, it frees the program
 * and returns NULL. */
kcc_program *program_finish(kcc_program *program, DiagnosticFormat format);

#endif
