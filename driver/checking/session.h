/* The compiler's half of the `sanitize` and `profile` devices (runtime/format/checker.h).
 *
 * A session remembers the program's buffers and its findings. Each image is compiled again from the sources
 * that it carries, and each launch is interpreted in a context of its own, which takes its shadow memory away
 * with it.
 */
#ifndef KCC_DRIVER_CHECKING_SESSION_H
#define KCC_DRIVER_CHECKING_SESSION_H

#include "checker/host_buffers.h"
#include "driver/checking/log.h"
#include "ir/ir.h"
#include "runtime/format/checker.h"

typedef struct CheckSession {
    HostBuffers buffers;
    FindingLog log;
    uint64_t buffer_count, launch_count, step_limit;
} CheckSession;

typedef struct CheckedImage {
    kcc_program *program; /* whose context holds all this */
    const Module *module;
    FunctionList kernels;
    Text metadata;
    Map table_buffers; /* a constant Variable -> its HostBuffer */
    LIST_OF(HostBuffer *) tables;
} CheckedImage;

/* latest.c */
/* Makes the program, which may be NULL, the calling thread's results. Returns `status`, unless memory ran
 * out. */
kcc_status results_keep(kcc_program *program, kcc_status status);
const char *results_diagnostics(void);
/* Logs the diagnostics of `origin` and the profile, and keeps a copy as the results. */
kcc_status session_report(CheckSession *session, Context *origin, const Text *profile);

/* images.c */
kcc_status session_load(CheckSession *session, const kcc_image *image, CheckedImage **loaded,
                        ByteRange *metadata);
void session_unload(CheckSession *session, CheckedImage *loaded);

/* launching.c */
kcc_status session_launch(CheckSession *session, const CheckedLaunch *launch);

#endif
