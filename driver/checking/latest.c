/* What a thread's latest launch found. Like kcc_last_error(), it is kept for each thread, until it is taken
 * or replaced. */
#include "driver/checking/session.h"

#include "driver/results.h"

#include <pthread.h>

static pthread_key_t latest_results;
static bool has_key;

static void free_results(void *program)
{
    kcc_program_free(program);
}

static void create_key(void)
{
    has_key = pthread_key_create(&latest_results, free_results) == 0;
}

static kcc_program *peek_results(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    return has_key ? pthread_getspecific(latest_results) : NULL;
}

kcc_program *kcc_take_results(void)
{
    kcc_program *program = peek_results();
    if (program)
        pthread_setspecific(latest_results, NULL);
    return program;
}

const char *results_diagnostics(void)
{
    return kcc_program_diagnostics(peek_results());
}

kcc_status results_keep(kcc_program *program, kcc_status status)
{
    kcc_program_free(kcc_take_results());
    if (program && has_key && pthread_setspecific(latest_results, program) == 0)
        return status;
    kcc_program_free(program);
    return KCC_ERROR_MEMORY;
}

typedef struct {
    kcc_program *program;
    Context *origin;
    const Text *profile;
} ResultCopy;

static void copy_results(void *data)
{
    const ResultCopy *copy = data;
    const Diagnostics *findings = context_diagnostics(copy->origin);
    for (size_t i = 0; i < findings->list.count; i++)
        diagnostic_import(copy->program->context, copy->origin, findings->list.items[i]);
    if (copy->profile->length)
        text_append(copy->program->context, &copy->program->text, text_string(copy->profile));
}

kcc_status session_report(CheckSession *session, Context *origin, size_t aside_count, const Text *profile)
{
    const bool is_whole =
        log_add(&session->log, origin, aside_count, profile) && !context_diagnostics(origin)->out_of_memory;
    kcc_program *program = is_whole ? program_create() : NULL;
    if (program) {
        context_guard(program->context, copy_results, &(ResultCopy){program, origin, profile});
        program = program_finish(program, session->log.format);
    }
    const size_t errors = diagnostics_error_count(origin);
    /* A failed assert has the status that it has on other devices. */
    if (errors == 1 && diagnostics_hold(origin, DIAGNOSTIC_ASSERTION))
        return results_keep(program, KCC_ERROR_ASSERTION);
    return results_keep(program, errors ? KCC_ERROR_FINDING : KCC_OK);
}
