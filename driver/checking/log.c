/* As in the command, standard error still gets the text when a file gets JSON or SARIF. */
#include "driver/checking/log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void write_text(FILE *file, const Text *text)
{
    /* What the program and its kernels have printed comes first. */
    if (text->length)
        fflush(stdout);
    fwrite(text_string(text), 1, text->length, file);
    fflush(file);
}

static bool has_document(const FindingLog *log)
{
    return log->file && log->format != FORMAT_TEXT;
}

static void write_document(const FindingLog *log, const Text *document)
{
    /* A pipe cannot be rewound, and gets one document after another. */
    if (fseek(log->file, 0, SEEK_SET) == 0 && ftruncate(fileno(log->file), 0) != 0)
        clearerr(log->file);
    write_text(log->file, document);
}

static DiagnosticFormat read_format(Context *errors, const char *setting)
{
    static const char *const names[] = {
        [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_SARIF] = "sarif"};
    const char *name = context_copy_text(errors, setting, strcspn(setting, ":"));
    for (DiagnosticFormat format = 0; format < COUNT_OF(names); format++)
        if (strcmp(name, names[format]) == 0)
            return format;
    diagnose_fatal(errors, DIAGNOSTIC_USAGE, NO_SPAN,
                   "KCC_DIAGNOSTICS takes text, json or sarif, perhaps with :FILE, not '%s'", setting);
}

void log_open(FindingLog *log, Context *errors)
{
    const char *device = getenv("KCC_DEVICE"), *setting = getenv("KCC_DIAGNOSTICS");
    if (!setting || !*setting) {
        log->is_silent = !device || (strcmp(device, "sanitize") != 0 && strcmp(device, "profile") != 0);
        return;
    }
    log->format = read_format(errors, setting);
    const char *colon = strchr(setting, ':');
    if (colon && !(log->file = fopen(colon + 1, "we")))
        diagnose_fatal(errors, DIAGNOSTIC_USAGE, NO_SPAN,
                       "cannot write '%s', which KCC_DIAGNOSTICS names: %s", colon + 1, strerror(errno));
    log->path = colon ? context_copy_string(log->context, colon + 1) : NULL;
    log->process = getpid();
    if (has_document(log)) {
        Text empty = {0};
        render_diagnostics(errors, log->format, false, &empty);
        write_document(log, &empty);
    }
}

static void append_place(Context *context, Text *key, Span span)
{
    const Position position = span_position(context, span);
    if (position.path)
        text_format(context, key, "\n%s:%u", position.path, position.line);
}

/* A finding is known by its kind and its lines, since its threads and elements change from launch to launch.
 */
static const char *finding_key(Context *context, const Diagnostic *finding, size_t aside_count)
{
    Text key = {0};
    text_format(context, &key, "%d %d %s", finding->kind, finding->level,
                finding->span.file ? "" : finding->message);
    append_place(context, &key, finding->span);
    for (size_t i = 0; i + aside_count < finding->notes.count; i++)
        append_place(context, &key, finding->notes.items[i].span);
    return text_string(&key);
}

typedef struct {
    FindingLog *log;
    Context *origin;
    Context *news; /* gets the findings that the log lacked */
    size_t aside_count;
    const Text *profile;
} LogUpdate;

/* Two processes cannot keep one document whole, so a forked child begins its own. */
static void leave_parents_document(FindingLog *log)
{
    FILE *own = fopen(context_format(log->context, "%s.%ld", log->path, (long)getpid()), "we");
    if (!own)
        return;
    fclose(log->file);
    log->file = own;
    log->process = getpid();
}

static void write_news(const LogUpdate *update)
{
    FindingLog *log = update->log;
    FILE *file = log->file && !has_document(log) ? log->file : stderr;
    Text text = {0};
    if (context_diagnostics(update->news)->list.count && !log->holds_document)
        render_diagnostics(update->news, log->file ? FORMAT_TEXT : log->format,
                           file == stderr && standard_error_is_colored(), &text);
    write_text(file, &text);
    write_text(file, update->profile);
    if (text.length && has_document(log)) {
        if (log->process != getpid())
            leave_parents_document(log);
        Text document = {0};
        render_diagnostics(log->context, log->format, false, &document);
        write_document(log, &document);
    }
}

static void update_log(void *data)
{
    const LogUpdate *update = data;
    FindingLog *log = update->log;
    const Diagnostics *findings = context_diagnostics(update->origin);
    for (size_t i = 0; i < findings->list.count; i++) {
        const Diagnostic *finding = findings->list.items[i];
        if (map_add(log->context, &log->seen,
                    name_intern(log->context, finding_key(update->origin, finding, update->aside_count)))) {
            diagnostic_import(log->context, update->origin, finding);
            diagnostic_import(update->news, update->origin, finding);
        }
    }
    write_news(update);
}

bool log_add(FindingLog *log, Context *origin, size_t aside_count, const Text *profile)
{
    if (log->is_silent)
        return true;
    LogUpdate update = {log, origin, context_create(), aside_count, profile};
    Context *const contexts[] = {log->context, origin, update.news};
    const bool is_done = update.news && contexts_guard(contexts, COUNT_OF(contexts), update_log, &update);
    context_destroy(update.news);
    return is_done;
}

void log_close(FindingLog *log, const Text *summary)
{
    Text document = {0};
    if (log->holds_document)
        render_diagnostics(log->context, log->format, false, &document);
    write_text(stderr, log->holds_document ? &document : summary);
}
