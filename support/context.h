/* The context: all the state of one compilation.
 *
 * Memory comes from an arena that is freed with the context, so no stage frees anything and no stage
 * tests for a failed allocation. When memory runs out or a limit is passed, the work is abandoned:
 * control returns to the innermost context_guard(), with the reason among the diagnostics.
 */
#ifndef KCC_SUPPORT_CONTEXT_H
#define KCC_SUPPORT_CONTEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct Context Context;

/* Returns NULL when there is no memory. */
Context *context_create(void);
void context_destroy(Context *context);

/* Runs `work`. Returns false if it was abandoned. Whatever allocates must run under a guard. */
bool context_guard(Context *context, void (*work)(void *data), void *data);
enum { MOST_GUARDED_CONTEXTS = 3 };
/* The same for work that allocates in several contexts, any of which may abandon it. */
bool contexts_guard(Context *const *contexts, size_t count, void (*work)(void *data), void *data);
/* The outermost guard. It gives the work a stack that holds the deepest tree within the limits, however small
 * the caller's own may be. */
void context_run(Context *context, void (*work)(void *data), void *data);

/* Leaves the guarded work at once. The caller has reported why. */
_Noreturn void context_abandon(Context *context);
_Noreturn void context_out_of_memory(Context *context);

/* Ties a foreign resource to the context, so that abandoned work leaks nothing. Last in, first out. */
void context_defer(Context *context, void (*release)(void *resource), void *resource);

/* Zeroed, aligned to 16, and never NULL. */
void *context_allocate(Context *context, size_t count, size_t size) __attribute__((returns_nonnull));
#define NEW(context, T) ((T *)context_allocate(context, 1, sizeof(T)))
#define NEW_ARRAY(context, T, count) ((T *)context_allocate(context, count, sizeof(T)))

char *context_copy_text(Context *context, const char *text, size_t length);
char *context_copy_string(Context *context, const char *string);
char *context_format(Context *context, const char *format, ...) PRINTF_LIKE(2);
char *context_format_list(Context *context, const char *format, va_list arguments);

/* Access to the context's members, for the files of support/ that own them. */
struct Names *context_names(Context *context);
struct Sources *context_sources(Context *context);
struct Diagnostics *context_diagnostics(Context *context);

#endif
