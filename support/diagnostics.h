/* Diagnostics: collected as data while the stages run, and rendered afterwards by the driver.
 *
 * A stage reports and carries on. A repeat of the same message at the same place is dropped, so a helper that
 * is cloned or checked twice is reported once. Past LIMIT_ERRORS the work is abandoned.
 */
#ifndef KCC_SUPPORT_DIAGNOSTICS_H
#define KCC_SUPPORT_DIAGNOSTICS_H

#include "support/map.h"
#include "support/spans.h"

typedef enum {
#define DIAGNOSTIC(id, name, level, summary) DIAGNOSTIC_##id,
#include "support/diagnostics.def"
#undef DIAGNOSTIC
    DIAGNOSTIC_KIND_COUNT
} DiagnosticKind;

typedef enum { LEVEL_OFF, LEVEL_WARNING, LEVEL_ERROR } Level;

typedef struct {
    const char *name;
    Level level;
    const char *summary;
} DiagnosticRow;

typedef struct {
    Span span;
    const char *message;
} Note;

typedef LIST_OF(Note) NoteList;

typedef struct {
    DiagnosticKind kind;
    Level level;
    Span span;
    const char *message;
    NoteList notes;
    Span fix_span;
    const char *fix; /* replaces the text of fix_span; NULL when there is no fix */
} Diagnostic;

typedef struct Diagnostics {
    LIST_OF(Diagnostic *) list;
    Map seen;
    size_t error_count, warning_count; /* in the current file */
    bool out_of_memory;                /* a flag, since recording a diagnostic would allocate */
    bool silence_warnings, warnings_are_errors;
    signed char choices[DIAGNOSTIC_KIND_COUNT];    /* 1 after -WNAME, -1 after -Wno-NAME */
    signed char promotions[DIAGNOSTIC_KIND_COUNT]; /* 1 after -Werror=NAME, -1 after -Wno-error=NAME */
    /* Kinds of error that are temporarily reported as warnings. */
    bool tolerated[DIAGNOSTIC_KIND_COUNT];
} Diagnostics;

const DiagnosticRow *diagnostic_row(DiagnosticKind kind);

/* Reports at the kind's own level. Returns NULL if the report is dropped; the calls below accept that. */
Diagnostic *diagnose(Context *context, DiagnosticKind kind, Span span, const char *format, ...)
    PRINTF_LIKE(4);
/* Reports as a warning a kind that is otherwise an error, such as a divergence that has been repaired. */
Diagnostic *diagnose_warning(Context *context, DiagnosticKind kind, Span span, const char *format, ...)
    PRINTF_LIKE(4);
/* Reports an error and abandons the work: for LIMIT and INTERNAL, after which nothing useful can follow. */
_Noreturn void diagnose_fatal(Context *context, DiagnosticKind kind, Span span, const char *format, ...)
    PRINTF_LIKE(4);

/* A note with NO_SPAN is plain advice. */
void diagnostic_note(Context *context, Diagnostic *diagnostic, Span span, const char *format, ...)
    PRINTF_LIKE(4);
void diagnostic_fix(Diagnostic *diagnostic, Span span, const char *replacement);

/* Copies a diagnostic from another context, without its fix. The copy outlives that context. */
void diagnostic_import(Context *context, Context *origin, const Diagnostic *diagnostic);
/* Gives a new context the -W options of another. */
void diagnostics_inherit_options(Context *context, Context *origin);

bool diagnostic_is_enabled(Context *context, DiagnosticKind kind);
size_t diagnostics_error_count(Context *context);
/* Whether anything of this kind has been reported. */
bool diagnostics_hold(Context *context, DiagnosticKind kind);
/* Starts the counts again, so that one file's errors do not stop the next file's stages. */
void diagnostics_begin_file(Context *context);

/* The notes as they are shown: the macros that led to the span, outermost first, then its own. */
NoteList diagnostic_all_notes(Context *context, const Diagnostic *diagnostic);

#endif
