/* Failures: the caller gets a status, and the message is kept for kcc_last_error(). */
#ifndef KCC_RUNTIME_ERROR_H
#define KCC_RUNTIME_ERROR_H

#include <kcc/runtime.h>

/* Sets the message. This and the next three return `status`. */
kcc_status runtime_fail(kcc_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The first adds a prefix to the current message, and the second a suffix. */
kcc_status runtime_fail_within(kcc_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
kcc_status runtime_fail_further(kcc_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets a message of any length. It is truncated only if memory runs out. */
kcc_status runtime_fail_at_length(kcc_status status, const char *text);

static inline kcc_status runtime_out_of_memory(void)
{
    runtime_fail(KCC_ERROR_MEMORY, "out of host memory");
    return KCC_ERROR_MEMORY;
}

/* Returns from the enclosing function if the call fails. */
#define TRY(call)                   \
    do {                            \
        kcc_status tried_ = (call); \
        if (tried_ != KCC_OK)       \
            return tried_;          \
    } while (0)

/* Returns an error from the enclosing public function if the argument is NULL. */
#define REQUIRE(pointer)                                                                     \
    do {                                                                                     \
        if (!(pointer))                                                                      \
            return runtime_fail(KCC_ERROR_ARGUMENT, "%s: '%s' is NULL", __func__, #pointer); \
    } while (0)

#endif
