/* The services that every part of the analysis uses: errors, frames and depth. */
#include "parser/sema/sema.h"

static void record_failure(Sema *sema, DiagnosticKind kind, Span span, const char *message)
{
    Errors *errors = &sema->errors;
    bool is_hard =
        errors->is_quiet && !errors->hard && (kind == DIAGNOSTIC_UNSUPPORTED || kind == DIAGNOSTIC_LIMIT);
    errors->count++;
    if (errors->first && !is_hard)
        return;
    Failure *failure = NEW(sema->context, Failure);
    *failure = (Failure){kind, span, errors->is_quiet ? message : NULL};
    errors->first = errors->first ? errors->first : failure;
    errors->hard = is_hard ? failure : errors->hard;
}

Diagnostic *report(Sema *sema, DiagnosticKind kind, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = context_format_list(sema->context, format, arguments);
    va_end(arguments);
    bool is_error = diagnostic_row(kind)->level == LEVEL_ERROR;
    if (!is_error && is_in_header(sema, span))
        return NULL;
    span = user_span(sema, span);
    if (is_error)
        record_failure(sema, kind, span, message);
    if (sema->errors.is_quiet)
        return NULL;
    Diagnostic *diagnostic = diagnose(sema->context, kind, span, "%s", message);
    const Instance *instance = sema->frame.instance;
    if (is_error && instance && instance->arguments && instance->first_use.file &&
        !is_in_header(sema, instance->symbol->span))
        NOTE(sema, diagnostic, instance->first_use, "in the instance of '%s' that is needed here",
             instance->symbol->name);
    return diagnostic;
}

void count_error(Sema *sema)
{
    record_failure(sema, DIAGNOSTIC_TYPE, NO_SPAN, NULL);
}

void report_problem(Sema *sema, const Problem *problem)
{
    if (problem->stray && !sema->errors.is_quiet) {
        diagnose_stray_token(sema->context, problem->stray);
        count_error(sema);
        return;
    }
    Diagnostic *error = problem->stray ? report(sema, DIAGNOSTIC_ENCODING, problem->stray->span,
                                                "this character has no meaning here")
                                       : report(sema, problem->kind, problem->span, "%s", problem->message);
    if (problem->fix)
        diagnostic_fix(error, problem->span, problem->fix);
    if (problem->note.message)
        NOTE(sema, error, problem->note.span, "%s", problem->note.message);
    if (sema->errors.is_quiet && !sema->errors.hard)
        sema->errors.hard = sema->errors.first;
}

bool repeat_failure(Sema *sema, const Failure *failure)
{
    if (!failure)
        return true;
    if (failure->message)
        report(sema, failure->kind, failure->span, "%s", failure->message);
    else
        count_error(sema);
    if (sema->errors.is_quiet && !sema->errors.hard)
        sema->errors.hard = failure;
    return false;
}

Errors begin_tentative(Sema *sema)
{
    Errors outer = sema->errors;
    sema->errors = (Errors){.is_quiet = true, .is_substituting = outer.is_substituting};
    return outer;
}

bool end_tentative(Sema *sema, Errors outer)
{
    bool succeeded = !sema->errors.count;
    sema->errors = outer;
    return succeeded;
}

Errors begin_substitution(Sema *sema)
{
    Errors outer = begin_tentative(sema);
    sema->errors.is_substituting = true;
    return outer;
}

bool end_substitution(Sema *sema, Errors outer)
{
    const Failure *hard = sema->errors.hard;
    bool succeeded = end_tentative(sema, outer);
    repeat_failure(sema, hard);
    return succeeded;
}

SuspendedAnalysis begin_definition(Sema *sema, Scope *scope, Span span)
{
    /* Resolving a definition takes more stack than checking an expression, so it counts for more depth. */
    sema->depth += 7;
    descend(sema, span);
    SuspendedAnalysis outer = {enter_frame(sema, scope), sema->errors};
    sema->errors = (Errors){.is_quiet = outer.errors.is_quiet};
    return outer;
}

const Failure *end_definition(Sema *sema, const SuspendedAnalysis *outer)
{
    const Failure *failure = sema->errors.hard ? sema->errors.hard : sema->errors.first;
    sema->depth -= 8;
    sema->frame = outer->frame;
    sema->errors = outer->errors;
    return failure;
}

Frame enter_frame(Sema *sema, Scope *scope)
{
    Frame outer = sema->frame;
    Block *scratch = NEW(sema->context, Block);
    sema->frame = (Frame){.scope = scope,
                          .position = UINT32_MAX,
                          .user_span = outer.user_span,
                          .block = scratch,
                          .root = scratch};
    return outer;
}

/* One tree is at most LIMIT_TREE_DEPTH deep, but checking it may lead into the trees of other declarations.
 */
void descend(Sema *sema, Span span)
{
    if (++sema->depth > 3 * LIMIT_TREE_DEPTH)
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, user_span(sema, span),
                       "this is nested too deeply in declarations that depend on each other");
}

void ascend(Sema *sema)
{
    sema->depth--;
}

Name intern(const Sema *sema, const char *text)
{
    return name_intern(sema->context, text);
}

bool is_in_header(const Sema *sema, Span span)
{
    return span.file && span.file >= sema->headers.first_file && span.file <= sema->headers.last_file;
}

Span user_span(const Sema *sema, Span span)
{
    return is_in_header(sema, span) && sema->frame.user_span.file ? sema->frame.user_span : span;
}

bool resolves_at_once(const Sema *sema)
{
    return sema->rules->is_strict || sema->frame.scope->kind == SCOPE_BLOCK;
}
