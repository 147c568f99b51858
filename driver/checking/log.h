/* The findings of a whole program, written where KCC_DIAGNOSTICS says, each once however many launches repeat
 * it.
 *
 * A JSON or SARIF file is rewritten at each new finding, so that it is one whole document even if the program
 * crashes.
 */
#ifndef KCC_DRIVER_CHECKING_LOG_H
#define KCC_DRIVER_CHECKING_LOG_H

#include "support/render.h"

#include <stdio.h>
#include <sys/types.h>

typedef struct {
    Context *context; /* Its diagnostics are those written so far. */
    DiagnosticFormat format;
    bool is_silent;   /* The program opened the device by name, and gets its findings only by asking. */
    FILE *file;       /* NULL for standard error */
    const char *path; /* of that file */
    pid_t process;    /* that opened it */
    Map seen;
} FindingLog;

/* Reads the environment. A wrong setting is reported in `errors`, and abandons that context's work. */
void log_open(FindingLog *log, Context *errors);
/* Writes the diagnostics of `origin` that are new, and then `profile`. Returns false if memory ran out. */
bool log_add(FindingLog *log, Context *origin, const Text *profile);

#endif
