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
#include "driver/checking/sampling.h"
#include "driver/progress.h"
#include "ir/ir.h"
#include "runtime/format/checker.h"

typedef struct CheckSession {
    HostBuffers buffers;
    FindingLog log;
    Progress progress;
    uint64_t buffer_count, launch_count, step_limit;
    /* These serve only a whole program (<kcc/hosting.h>). */
    bool is_whole_program;
    Sampling sampling;
    LIST_OF(struct KernelProfile *) profiles;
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
kcc_status session_report(CheckSession *session, Context *origin, size_t aside_count, const Text *profile);

/* images.c */
kcc_status session_load(CheckSession *session, const kcc_image *image, CheckedImage **loaded,
                        ByteRange *metadata);
void session_unload(CheckSession *session, CheckedImage *loaded);

/* launching.c */
kcc_status session_launch(CheckSession *session, const CheckedLaunch *launch);

/* whole_program.c */
void program_begin(CheckSession *session);
void program_report(CheckSession *session, const kcc_host_finding *finding);
bool program_end(CheckSession *session);
/* The text of a line of the host's source, which is blank if the file cannot be read. */
Span host_line_span(Context *context, const char *path, uint32_t line);
/* Adds the profile of a launch, or of a further part of one, to its kernel's. It allocates in the session. */
struct Profile;
void program_add_profile(CheckSession *session, const Module *module, const Function *kernel,
                         const struct Profile *profile, bool is_new_launch);

#endif
