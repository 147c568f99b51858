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
    bool holds_document; /* Standard error gets JSON or SARIF only from log_close(). */
} FindingLog;

/* Reads the environment. A wrong setting is reported in `errors`, and abandons that context's work. */
void log_open(FindingLog *log, Context *errors);
/* Writes the diagnostics of `origin` that are new, and then `profile`. The last `aside_count` notes of a
 * diagnostic do not make it new. Returns false if memory ran out. */
bool log_add(FindingLog *log, Context *origin, size_t aside_count, const Text *profile);
/* Writes the document that was held back if there is one, and else the summary. It needs a guard. */
void log_close(FindingLog *log, const Text *summary);

#endif
