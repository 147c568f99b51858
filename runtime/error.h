/* Failures: a status goes back to the caller, and its message waits for kcc_last_error(). */
#ifndef KCC_RUNTIME_ERROR_H
#define KCC_RUNTIME_ERROR_H

#include <kcc/runtime.h>

/* Each returns `status`. */
kcc_status runtime_fail(kcc_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Adds to the start, or to the end, of the message. */
kcc_status runtime_fail_within(kcc_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
kcc_status runtime_fail_further(kcc_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Keeps the whole of a text of any length, or as much as fits if memory is short. */
kcc_status runtime_fail_at_length(kcc_status status, const char *text);

static inline kcc_status runtime_out_of_memory(void)
{
    runtime_fail(KCC_ERROR_MEMORY, "out of host memory");
    return KCC_ERROR_MEMORY;
}

/* Passes a failure on. */
#define TRY(call)                   \
    do {                            \
        kcc_status tried_ = (call); \
        if (tried_ != KCC_OK)       \
            return tried_;          \
    } while (0)

/* Refuses a null argument of the public function that it stands in. */
#define REQUIRE(pointer)                                                                     \
    do {                                                                                     \
        if (!(pointer))                                                                      \
            return runtime_fail(KCC_ERROR_ARGUMENT, "%s: '%s' is NULL", __func__, #pointer); \
    } while (0)

#endif
