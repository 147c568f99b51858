/* The context and its arena: a chain of zeroed chunks, handed out front to back and freed together. */
#include "support/context.h"

#include "support/diagnostics.h"
#include "support/threads.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer every allocation gets a chunk of its own, so that an overrun is seen, and stack
 * frames are several times as large. */
#if defined(__SANITIZE_ADDRESS__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED __has_feature(address_sanitizer)
#else
#define IS_SANITIZED 0
#endif

enum { ALIGNMENT = 16, CHUNK_BYTES = 64 << 10, STACK_BYTES = (IS_SANITIZED ? 256 : 64) << 20 };

typedef struct Chunk {
    struct Chunk *previous;
    _Alignas(ALIGNMENT) char bytes[];
} Chunk;

typedef struct Deferred {
    struct Deferred *previous;
    void (*release)(void *resource);
    void *resource;
} Deferred;

struct Context {
    Chunk *chunks;
    char *free_bytes;
    size_t free_count;
    Deferred *deferred;
    jmp_buf *escape;
    Names names;
    Sources sources;
    Diagnostics diagnostics;
};

Context *context_create(void)
{
    return calloc(1, sizeof(Context));
}

void context_destroy(Context *context)
{
    if (!context)
        return;
    while (context->deferred) {
        Deferred *deferred = context->deferred;
        context->deferred = deferred->previous;
        deferred->release(deferred->resource);
        free(deferred);
    }
    while (context->chunks) {
        Chunk *chunk = context->chunks;
        context->chunks = chunk->previous;
        free(chunk);
    }
    free(context);
}

bool contexts_guard(Context *const *contexts, size_t count, void (*work)(void *data), void *data)
{
    jmp_buf escape;
    jmp_buf *outer[MOST_GUARDED_CONTEXTS];
    for (size_t i = 0; i < count; i++) {
        outer[i] = contexts[i]->escape;
        contexts[i]->escape = &escape;
    }
    volatile bool is_done = false;
    if (!setjmp(escape)) {
        work(data);
        is_done = true;
    }
    for (size_t i = 0; i < count; i++)
        contexts[i]->escape = outer[i];
    return is_done;
}

bool context_guard(Context *context, void (*work)(void *data), void *data)
{
    return contexts_guard(&context, 1, work, data);
}

typedef struct {
    Context *context;
    void (*work)(void *data);
    void *data;
} Task;

static void *perform(void *argument)
{
    const Task *task = argument;
    context_guard(task->context, task->work, task->data);
    return NULL;
}

bool context_start_thread(pthread_t *thread, void *(*work)(void *data), void *data)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool has_started = pthread_create(thread, &attributes, work, data) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

/* Starting a thread is the portable way to get a large stack. Only the pages that it touches take memory. */
void context_run(Context *context, void (*work)(void *data), void *data)
{
    Task task = {context, work, data};
    pthread_t thread;
    if (context_start_thread(&thread, perform, &task))
        pthread_join(thread, NULL);
    else
        context->diagnostics.out_of_memory = true;
}

void context_abandon(Context *context)
{
    longjmp(*context->escape, 1);
}

void context_out_of_memory(Context *context)
{
    context->diagnostics.out_of_memory = true;
    context->diagnostics.error_count++;
    context_abandon(context);
}

void context_defer(Context *context, void (*release)(void *resource), void *resource)
{
    Deferred *deferred = malloc(sizeof *deferred);
    if (!deferred) {
        release(resource);
        context_out_of_memory(context);
    }
    *deferred = (Deferred){context->deferred, release, resource};
    context->deferred = deferred;
}

static char *add_chunk(Context *context, size_t size)
{
    Chunk *chunk = calloc(1, sizeof(Chunk) + size);
    if (!chunk)
        context_out_of_memory(context);
    chunk->previous = context->chunks;
    context->chunks = chunk;
    return chunk->bytes;
}

void *context_allocate(Context *context, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4)
        context_out_of_memory(context);
    if (IS_SANITIZED || bytes > CHUNK_BYTES / 4)
        return add_chunk(context, bytes);
    bytes = bytes ? (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : ALIGNMENT;
    if (bytes > context->free_count) {
        context->free_bytes = add_chunk(context, CHUNK_BYTES);
        context->free_count = CHUNK_BYTES;
    }
    void *memory = context->free_bytes;
    context->free_bytes += bytes;
    context->free_count -= bytes;
    return memory;
}

char *context_copy_text(Context *context, const char *text, size_t length)
{
    char *copy = NEW_ARRAY(context, char, length + 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *context_copy_string(Context *context, const char *string)
{
    return context_copy_text(context, string, strlen(string));
}

char *context_format_list(Context *context, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(brief, sizeof brief, format, again);
    va_end(again);
    if (length < 0)
        context_out_of_memory(context);
    if ((size_t)length < sizeof brief)
        return context_copy_text(context, brief, (size_t)length);
    char *text = NEW_ARRAY(context, char, (size_t)length + 1);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *context_format(Context *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = context_format_list(context, format, arguments);
    va_end(arguments);
    return text;
}

Names *context_names(Context *context)
{
    return &context->names;
}

Sources *context_sources(Context *context)
{
    return &context->sources;
}

Diagnostics *context_diagnostics(Context *context)
{
    return &context->diagnostics;
}
