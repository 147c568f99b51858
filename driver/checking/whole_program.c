/* What a session does for a whole CUDA program: it logs the faults that the CUDA runtime finds in the host's
 * code, and at the end it gives each kernel's profile and a summary. */
#include "driver/checking/session.h"

#include "checker/interpreter/interpreter.h"
#include "support/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct KernelProfile {
    const Module *module;
    const Function *kernel;
    Profile *sum;
} KernelProfile;

void program_begin(CheckSession *session)
{
    session->is_whole_program = true;
    session->log.holds_document = session->log.format != FORMAT_TEXT && !session->log.file;
}

/* ---- The host's findings ---- */

Span host_line_span(Context *context, const char *path, uint32_t line)
{
    enum { LARGEST_SOURCE = 64 << 20 };
    if (!path || !line)
        return NO_SPAN;
    Text text = {0};
    /* A kernel's own files are at hand wherever the program runs. */
    const Sources *sources = context_sources(context);
    for (size_t i = 0; i < sources->files.count && !text.length; i++)
        if (strcmp(sources->files.items[i]->path, path) == 0)
            text_append(context, &text, sources->files.items[i]->text);
    if (!text.length && strcmp(path, "-") != 0 && text_read_file(context, &text, path, LARGEST_SOURCE) != 0)
        text = (Text){0};
    size_t start = 0;
    for (uint32_t passed = 1; passed < line; start++) {
        if (start == text.length)
            text_append(context, &text, "\n");
        passed += text.bytes[start] == '\n';
    }
    const char *bytes = text_string(&text);
    start += strspn(bytes + start, " \t");
    size_t length = strcspn(bytes + start, "\n");
    while (length && isspace((unsigned char)bytes[start + length - 1]))
        length--;
    return (Span){source_add_file(context, path, bytes, text.length, NO_SPAN), (uint32_t)start,
                  (uint32_t)length, 0};
}

typedef struct {
    Context *context;
    const kcc_host_finding *finding;
} HostReport;

static void diagnose_host_finding(void *data)
{
    const HostReport *report = data;
    Context *context = report->context;
    const kcc_host_finding *finding = report->finding;
    DiagnosticKind kind = 0;
    while (strcmp(diagnostic_row(kind)->name, finding->name) != 0)
        kind++;
    Diagnostic *diagnostic = NULL;
    for (size_t i = 0; i < finding->remark_count; i++) {
        const kcc_remark *remark = &finding->remarks[i];
        const Span span = host_line_span(context, remark->file, remark->line);
        if (i == 0)
            diagnostic = (finding->is_warning ? diagnose_warning : diagnose)(context, kind, span, "%s",
                                                                             remark->message);
        else
            diagnostic_note(context, diagnostic, span, "%s", remark->message);
    }
}

void program_report(CheckSession *session, const kcc_host_finding *finding)
{
    HostReport report = {context_create(), finding};
    if (report.context && context_guard(report.context, diagnose_host_finding, &report))
        log_add(&session->log, report.context, finding->aside_count, &(Text){0});
    context_destroy(report.context);
}

/* ---- Profiles ---- */

void program_add_profile(CheckSession *session, const Module *module, const Function *kernel,
                         const Profile *profile, bool is_new_launch)
{
    Context *context = session->log.context;
    size_t index = 0;
    while (index < session->profiles.count && session->profiles.items[index]->kernel != kernel)
        index++;
    if (index == session->profiles.count)
        *LIST_PUSH(context, &session->profiles, NEW(context, KernelProfile)) =
            (KernelProfile){module, kernel, NULL};
    profile_accumulate(context, &session->profiles.items[index]->sum, profile, is_new_launch);
}

typedef struct {
    CheckSession *session;
    const KernelProfile *profile;
    Context *context;
    Text text;
} ProfileReport;

static void render_profile(void *data)
{
    ProfileReport *report = data;
    Context *context = report->context;
    sources_borrow(context, report->profile->module->context);
    diagnostics_inherit_options(context, report->profile->module->context);
    Profile *sum = report->profile->sum;
    profile_finish_sum(context, sum);
    if (report->session->log.format == FORMAT_TEXT)
        profile_print(context, sum, &report->text);
    else
        json_append_text(context, json_keep(context, profile_json(context, sum)), &report->text);
}

static void log_profile(CheckSession *session, const KernelProfile *profile)
{
    ProfileReport report = {session, profile, context_create(), {0}};
    if (report.context && context_guard(report.context, render_profile, &report))
        log_add(&session->log, report.context, 0, &report.text);
    context_destroy(report.context);
}

/* ---- The end ---- */

static const char *plural(uint64_t count, const char *ending)
{
    return count == 1 ? "" : ending;
}

static void write_summary(void *data)
{
    CheckSession *session = data;
    Context *context = session->log.context;
    const Diagnostics *findings = context_diagnostics(context);
    const Sampling *sampling = &session->sampling;
    Text summary = {0};
    text_format(context, &summary, "kcc: %zu error%s and %zu warning%s in %" PRIu64 " launch%s",
                findings->error_count, plural(findings->error_count, "s"), findings->warning_count,
                plural(findings->warning_count, "s"), session->launch_count,
                plural(session->launch_count, "es"));
    if (sampling->checked_blocks < sampling->offered_blocks)
        text_format(context, &summary,
                    "; KCC_SAMPLE_BLOCKS checked a sample of %" PRIu64 " of the %" PRIu64
                    " blocks, in %" PRIu64 " launch%s, and ran the rest compiled",
                    sampling->checked_blocks, sampling->offered_blocks, sampling->checked_launches,
                    plural(sampling->checked_launches, "es"));
    text_append(context, &summary, "\n");
    log_close(&session->log, &summary);
}

bool program_end(CheckSession *session)
{
    for (size_t i = 0; i < session->profiles.count; i++)
        log_profile(session, session->profiles.items[i]);
    context_guard(session->log.context, write_summary, session);
    return diagnostics_error_count(session->log.context) > 0;
}
