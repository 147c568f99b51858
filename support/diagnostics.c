/* Collects diagnostics: decides each one's level, drops repeats, and limits their number. */
#include "support/diagnostics.h"

#include "support/limits.h"

#include <string.h>

static const DiagnosticRow rows[] = {
#define DIAGNOSTIC(id, name, level, summary) {name, LEVEL_##level, summary},
#include "support/diagnostics.def"
#undef DIAGNOSTIC
};

const DiagnosticRow *diagnostic_row(DiagnosticKind kind)
{
    return &rows[kind];
}

/* Applies the -W options to a diagnostic that is reported at `level`. */
static Level effective_level(const Diagnostics *diagnostics, DiagnosticKind kind, Level level)
{
    if (level == LEVEL_ERROR && !diagnostics->tolerated[kind])
        return LEVEL_ERROR;
    const signed char choice = diagnostics->choices[kind], promotion = diagnostics->promotions[kind];
    if (diagnostics->silence_warnings || choice < 0 || (level == LEVEL_OFF && !choice))
        return LEVEL_OFF;
    return promotion > 0 || (diagnostics->warnings_are_errors && !promotion) ? LEVEL_ERROR : LEVEL_WARNING;
}

static Diagnostic *record(Context *context, DiagnosticKind kind, Level level, Span span, const char *message)
{
    Diagnostics *diagnostics = context_diagnostics(context);
    Diagnostic *diagnostic = NEW(context, Diagnostic);
    *diagnostic = (Diagnostic){.kind = kind, .level = level, .span = span, .message = message};
    LIST_PUSH(context, &diagnostics->list, diagnostic);
    diagnostics->error_count += level == LEVEL_ERROR;
    diagnostics->warning_count += level == LEVEL_WARNING;
    return diagnostic;
}

static bool is_new(Context *context, Span span, const char *message)
{
    const Position position = span_position(context, span);
    const char *key = context_format(context, "%s:%u:%u:%s", position.path ? position.path : "",
                                     position.line, position.column, message);
    return map_add(context, &context_diagnostics(context)->seen, name_intern(context, key));
}

static Diagnostic *report(Context *context, DiagnosticKind kind, Level level, Span span, const char *format,
                          va_list arguments)
{
    const Diagnostics *diagnostics = context_diagnostics(context);
    level = effective_level(diagnostics, kind, level);
    if (level == LEVEL_OFF || (level == LEVEL_WARNING && diagnostics->warning_count >= LIMIT_WARNINGS))
        return NULL;
    const char *message = context_format_list(context, format, arguments);
    if (!is_new(context, span, message))
        return NULL;
    if (level == LEVEL_ERROR && diagnostics->error_count >= LIMIT_ERRORS)
        diagnose_fatal(context, DIAGNOSTIC_LIMIT, NO_SPAN, "stopping after %d errors", LIMIT_ERRORS);
    return record(context, kind, level, span, message);
}

Diagnostic *diagnose(Context *context, DiagnosticKind kind, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report(context, kind, rows[kind].level, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostic *diagnose_warning(Context *context, DiagnosticKind kind, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = report(context, kind, LEVEL_WARNING, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

void diagnose_fatal(Context *context, DiagnosticKind kind, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = context_format_list(context, format, arguments);
    va_end(arguments);
    record(context, kind, LEVEL_ERROR, span, message);
    context_abandon(context);
}

void diagnostic_note(Context *context, Diagnostic *diagnostic, Span span, const char *format, ...)
{
    if (!diagnostic)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = context_format_list(context, format, arguments);
    va_end(arguments);
    LIST_PUSH(context, &diagnostic->notes, (Note){span, message});
}

void diagnostic_fix(Diagnostic *diagnostic, Span span, const char *replacement)
{
    /* Text that came from a macro cannot be mended at the place of its use. */
    if (diagnostic && span.file && !span.expansion) {
        diagnostic->fix_span = span;
        diagnostic->fix = replacement;
    }
}

void diagnostic_import(Context *context, Context *origin, const Diagnostic *diagnostic)
{
    Diagnostic *copy =
        record(context, diagnostic->kind, diagnostic->level, span_import(context, origin, diagnostic->span),
               context_copy_string(context, diagnostic->message));
    for (size_t i = 0; i < diagnostic->notes.count; i++)
        diagnostic_note(context, copy, span_import(context, origin, diagnostic->notes.items[i].span), "%s",
                        diagnostic->notes.items[i].message);
}

void diagnostics_inherit_options(Context *context, Context *origin)
{
    Diagnostics *diagnostics = context_diagnostics(context);
    const Diagnostics *model = context_diagnostics(origin);
    diagnostics->silence_warnings = model->silence_warnings;
    diagnostics->warnings_are_errors = model->warnings_are_errors;
    memcpy(diagnostics->choices, model->choices, sizeof model->choices);
    memcpy(diagnostics->promotions, model->promotions, sizeof model->promotions);
}

bool diagnostic_is_enabled(Context *context, DiagnosticKind kind)
{
    return effective_level(context_diagnostics(context), kind, rows[kind].level) != LEVEL_OFF;
}

size_t diagnostics_error_count(Context *context)
{
    return context_diagnostics(context)->error_count;
}

bool diagnostics_hold(Context *context, DiagnosticKind kind)
{
    const Diagnostics *diagnostics = context_diagnostics(context);
    for (size_t i = 0; i < diagnostics->list.count; i++)
        if (diagnostics->list.items[i]->kind == kind)
            return true;
    return false;
}

void diagnostics_begin_file(Context *context)
{
    Diagnostics *diagnostics = context_diagnostics(context);
    diagnostics->error_count = diagnostics->warning_count = 0;
    diagnostics->seen = (Map){0};
}

/* Predefined macros and -D are spelled in text that the user never sees. */
static bool is_predefined(const SourceFile *file)
{
    return file->path[0] == '<' && strcmp(file->path, "<stdin>") != 0;
}

NoteList diagnostic_all_notes(Context *context, const Diagnostic *diagnostic)
{
    enum { MOST_MACROS = 6 };
    NoteList macros = {0}, notes = {0};
    for (Span span = diagnostic->span; span.expansion;) {
        const Expansion *expansion = source_expansion(context, span.expansion);
        span.expansion = 0;
        if (span.file && !is_predefined(source_file(context, span.file)))
            LIST_PUSH(context, &macros, (Note){span, expansion->macro});
        span = expansion->use;
    }
    for (size_t i = macros.count; i-- > 0;) {
        const Note *macro = &macros.items[i];
        if (i < MOST_MACROS / 2 || macros.count - i <= MOST_MACROS / 2)
            LIST_PUSH(
                context, &notes,
                (Note){macro->span, context_format(context, "expanded from macro '%s'", macro->message)});
    }
    for (size_t i = 0; i < diagnostic->notes.count; i++)
        LIST_PUSH(context, &notes, diagnostic->notes.items[i]);
    return notes;
}
