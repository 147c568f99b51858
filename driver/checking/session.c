/* Starts a session, and follows what the host does with its buffers. */
#include "driver/checking/session.h"

#include "driver/options.h"
#include "driver/results.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    CheckSession *session;
    Context *errors;
} SessionStart;

static void read_environment(void *data)
{
    const SessionStart *start = data;
    const char *steps = getenv("KCC_MAX_STEPS");
    if (steps && *steps)
        start->session->step_limit = option_number(start->errors, "KCC_MAX_STEPS", steps, 1, INT64_MAX);
    const char *blocks = getenv("KCC_SAMPLE_BLOCKS");
    if (blocks && *blocks)
        start->session->sampling.blocks =
            option_number(start->errors, "KCC_SAMPLE_BLOCKS", blocks, 2, INT32_MAX);
    log_open(&start->session->log, start->errors);
}

static kcc_status start_session(CheckSession **started)
{
    CheckSession *session = calloc(1, sizeof *session);
    Context *context = context_create();
    kcc_program *errors = program_create();
    const bool has_memory = session && context && errors;
    if (has_memory) {
        session->buffers.context = session->log.context = context;
        Context *const contexts[] = {errors->context, context};
        if (contexts_guard(contexts, COUNT_OF(contexts), read_environment,
                           &(SessionStart){session, errors->context})) {
            kcc_program_free(errors);
            *started = session;
            return KCC_OK;
        }
    }
    context_destroy(context);
    free(session);
    return results_keep(errors ? program_finish(errors, FORMAT_TEXT) : NULL,
                        has_memory ? KCC_ERROR_ARGUMENT : KCC_ERROR_MEMORY);
}

/* ---- Buffers ---- */

typedef struct {
    HostBuffers *table;
    void *memory;
    size_t size;
    bool tracks_writes;
    kcc_watch *watch;
    HostBuffer *buffer;
} NewBuffer;

static void make_buffer(void *data)
{
    NewBuffer *wanted = data;
    wanted->buffer = wanted->memory
                         ? host_buffer_borrow(wanted->table, wanted->memory, wanted->size, wanted->watch)
                         : host_buffer_allocate(wanted->table, wanted->size, wanted->tracks_writes);
}

static HostBuffer *add_buffer(CheckSession *session, void **memory, size_t size, bool tracks_writes,
                              kcc_watch *watch)
{
    NewBuffer wanted = {&session->buffers, *memory, size, tracks_writes, watch, NULL};
    if (!context_guard(session->buffers.context, make_buffer, &wanted) || !wanted.buffer)
        return NULL;
    wanted.buffer->number = ++session->buffer_count;
    *memory = wanted.buffer->bytes;
    return wanted.buffer;
}

typedef struct {
    Context *context;
    const HostBuffer *buffer;
    BufferUse use;
} Misuse;

static void diagnose_misuse(void *data)
{
    static const char *const verbs[] = {
        [BUFFER_USE_READ] = "reads", [BUFFER_USE_WRITE] = "writes", [BUFFER_USE_FREE] = "frees"};
    const Misuse *misuse = data;
    Diagnostic *finding =
        misuse->buffer->is_freed
            ? diagnose(misuse->context, DIAGNOSTIC_USE_AFTER_FREE, NO_SPAN,
                       "the host %s a buffer that it has already freed", verbs[misuse->use])
            : diagnose_warning(misuse->context, DIAGNOSTIC_UNINITIALIZED_READ, NO_SPAN,
                               "the host reads from a buffer only bytes that nothing has written");
    diagnostic_note(misuse->context, finding, NO_SPAN,
                    "it is buffer %" PRIu64 ", of size %" PRIu64
                    "; buffers are numbered in the order that the program made them",
                    misuse->buffer->number, misuse->buffer->size);
}

static kcc_status use_buffer(CheckSession *session, HostBuffer *buffer, BufferUse use, size_t offset,
                             size_t size)
{
    /* Copying out a buffer that is only partly filled is usual, and harmless. */
    const bool reads_nothing =
        use == BUFFER_USE_READ && buffer->unwritten && !memchr(buffer->unwritten + offset, false, size);
    if (buffer->is_freed || reads_nothing) {
        Misuse misuse = {context_create(), buffer, use};
        if (!misuse.context)
            return KCC_ERROR_MEMORY;
        context_guard(misuse.context, diagnose_misuse, &misuse);
        const kcc_status status = session_report(session, misuse.context, 0, &(Text){0});
        context_destroy(misuse.context);
        return status;
    }
    if (use == BUFFER_USE_FREE)
        host_buffer_free(&session->buffers, buffer);
    else if (use == BUFFER_USE_WRITE && buffer->unwritten)
        memset(buffer->unwritten + offset, false, size);
    return KCC_OK;
}

const Checker *kcc_internal_checker(void)
{
    static const Checker checker = {
        .version = CHECKER_VERSION,
        .start = start_session,
        .add_buffer = add_buffer,
        .use_buffer = use_buffer,
        .load = session_load,
        .unload = session_unload,
        .launch = session_launch,
        .diagnostics = results_diagnostics,
        .begin_program = program_begin,
        .report = program_report,
        .end_program = program_end,
    };
    return &checker;
}
