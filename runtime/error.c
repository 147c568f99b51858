/* Each thread has one fixed buffer, so that reporting a failure cannot itself fail. Only diagnostics, which
 * may be whole documents, are kept on the heap as well. */
#include "runtime/error.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[4096];
static _Thread_local bool is_long;
static pthread_key_t long_message;
static bool has_key;

static void write_at(size_t offset, const char *format, va_list arguments)
{
    is_long = false;
    vsnprintf(message + offset, sizeof message - offset, format, arguments);
}

const char *kcc_last_error(void)
{
    return is_long ? pthread_getspecific(long_message) : message;
}

kcc_status runtime_fail(kcc_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_at(0, format, arguments);
    va_end(arguments);
    return status;
}

static void create_key(void)
{
    has_key = pthread_key_create(&long_message, free) == 0;
}

kcc_status runtime_fail_at_length(kcc_status status, const char *text)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    runtime_fail(status, "%s", text);
    if (has_key) {
        char *earlier = pthread_getspecific(long_message), *copy = strdup(text);
        is_long = copy && pthread_setspecific(long_message, copy) == 0;
        free(is_long ? earlier : copy);
    }
    return status;
}

kcc_status runtime_fail_further(kcc_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_at(strlen(message), format, arguments);
    va_end(arguments);
    return status;
}

kcc_status runtime_fail_within(kcc_status status, const char *format, ...)
{
    char cause[sizeof message];
    memcpy(cause, message, sizeof cause);
    va_list arguments;
    va_start(arguments, format);
    write_at(0, format, arguments);
    va_end(arguments);
    return runtime_fail_further(status, ": %s", cause);
}
