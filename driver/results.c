/* The results of a call of the library, and the functions that read them. */
#include "driver/results.h"

#include <stdlib.h>

kcc_program *program_create(void)
{
    kcc_program *program = calloc(1, sizeof *program);
    if (program && !(program->context = context_create())) {
        free(program);
        return NULL;
    }
    return program;
}

static kcc_finding *make_finding(Context *context, DiagnosticKind kind, const char *severity, Note note)
{
    const Position position = span_position(context, note.span);
    kcc_finding *finding = NEW(context, kcc_finding);
    *finding = (kcc_finding){.name = diagnostic_row(kind)->name,
                             .severity = severity,
                             .message = note.message,
                             .file = position.path,
                             .line = position.line,
                             .column = position.column};
    return finding;
}

static kcc_finding *finding_of(Context *context, const Diagnostic *diagnostic)
{
    kcc_finding *finding =
        make_finding(context, diagnostic->kind, diagnostic->level == LEVEL_ERROR ? "error" : "warning",
                     (Note){diagnostic->span, diagnostic->message});
    const NoteList notes = diagnostic_all_notes(context, diagnostic);
    for (size_t i = notes.count; i-- > 0;) {
        kcc_finding *note = make_finding(context, diagnostic->kind, "note", notes.items[i]);
        note->next = finding->notes;
        finding->notes = note;
    }
    return finding;
}

typedef struct {
    kcc_program *program;
    DiagnosticFormat format;
} Rendering;

static void render(void *data)
{
    const Rendering *rendering = data;
    kcc_program *program = rendering->program;
    render_diagnostics(program->context, rendering->format, false, &program->diagnostics);
    const Diagnostics *diagnostics = context_diagnostics(program->context);
    for (size_t i = diagnostics->list.count; i-- > 0;) {
        kcc_finding *finding = finding_of(program->context, diagnostics->list.items[i]);
        finding->next = program->findings;
        program->findings = finding;
    }
}

kcc_program *program_finish(kcc_program *program, DiagnosticFormat format)
{
    context_guard(program->context, render, &(Rendering){program, format});
    if (!context_diagnostics(program->context)->out_of_memory)
        return program;
    kcc_program_free(program);
    return NULL;
}

const kcc_image *kcc_program_image(const kcc_program *program)
{
    return program && program->image.version ? &program->image : NULL;
}

const char *kcc_program_text(const kcc_program *program)
{
    return program ? program->text.bytes : NULL;
}

const char *kcc_program_metadata(const kcc_program *program)
{
    return program ? program->metadata.bytes : NULL;
}

const char *kcc_program_diagnostics(const kcc_program *program)
{
    return program ? text_string(&program->diagnostics) : "kcc: error: out of memory [limit]\n";
}

const kcc_finding *kcc_program_findings(const kcc_program *program)
{
    return program ? program->findings : NULL;
}

void kcc_program_free(kcc_program *program)
{
    if (program)
        context_destroy(program->context);
    free(program);
}
