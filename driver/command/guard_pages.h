/* Guards around a kernel that runs inside the command's own process, so that its faults become diagnostics.
 *
 * Each buffer lies between stretches of unmapped memory, and the few spare bytes beside it hold a pattern.
 * This catches only some overruns: --sanitize is what checks every access.
 */
#ifndef KCC_DRIVER_COMMAND_GUARD_PAGES_H
#define KCC_DRIVER_COMMAND_GUARD_PAGES_H

#include "driver/command/command.h"

typedef struct {
    unsigned char *bytes; /* the buffer itself */
    size_t size;
    unsigned char *pages, *reservation;
    size_t page_bytes, reserved_bytes;
} GuardedBuffer;

/* The buffer lives as long as the context. `number` differs for each buffer of a launch, and staggers their
 * addresses. */
const GuardedBuffer *guard_buffer(Context *context, size_t size, size_t number);
bool guard_is_intact(const GuardedBuffer *buffer);

/* From now on a crash is reported as a fault of this kernel, and the process exits with status 1. */
void catch_kernel_crashes(Command *command, const Function *kernel);
void suggest_sanitizer(Context *context, Diagnostic *diagnostic);

#endif
