/* What to say about a name that nothing declares: why it is missing, and what was probably meant. */
#include "parser/sema/lookup.h"

void note_unparsed_names(Sema *sema, const Problem *problem)
{
    for (uint32_t index = problem->skipped.first; index < problem->skipped.end; index++)
        if (problem->tokens[index].kind == TOKEN_IDENTIFIER)
            map_put(sema->context, &sema->unparsed_names, problem->tokens[index].text, problem);
}

static void offer_all(Suggestion *suggestion, const char *const *words)
{
    for (; *words; words++)
        suggestion_offer(suggestion, *words);
}

static const char *closest_name(Sema *sema, Name name, Expectation expected)
{
    static const char *const type_words[] = {"int",    "float",   "double", "unsigned", "char",  "short",
                                             "long",   "void",    "bool",   "uint",     "const", "struct",
                                             "static", "typedef", "return", NULL};
    static const char *const other_words[] = {"return", "while", "break", "continue",
                                              "sizeof", "true",  "false", NULL};
    Suggestion suggestion = {.word = name}, from_library = {.word = name};
    for (const Scope *scope = sema->frame.scope; scope; scope = scope->parent)
        for (const Symbol *symbol = scope->first_symbol; symbol; symbol = symbol->later)
            if (symbol->name != name && (symbol->kind == SYMBOL_TYPE) == (expected == EXPECTING_TYPE))
                suggestion_offer(&suggestion, symbol->name);
    offer_all(&suggestion, expected == EXPECTING_TYPE ? type_words : other_words);
    if (expected == EXPECTING_TYPE && sema->rules->has_shared_extensions)
        offer_all(&suggestion, (const char *[]){"kernel", "shared", "constant", "global", NULL});
    library_suggest(sema->library, &from_library);
    if (from_library.best && (library_type(sema->library, intern(sema, from_library.best)) != NULL) ==
                                 (expected == EXPECTING_TYPE))
        suggestion_offer(&suggestion, from_library.best);
    return suggestion.best && strcmp(suggestion.best, name) != 0 ? suggestion.best : NULL;
}

/* NO_SPAN if there is no such declaration. */
static Span later_declaration(Sema *sema, const Path *path)
{
    const Symbol *later = find_unqualified(sema, path->name, UINT32_MAX, SEEK_ANY).symbol;
    if (later)
        return later->span;
    for (size_t index = 0; sema->rules->is_strict && index < sema->file->declarations.count; index++) {
        const Declaration *declaration = sema->file->declarations.items[index];
        const Declarator *first = declaration->declarators.count ? declaration->declarators.items[0] : NULL;
        if (first && first->path && first->path->name == path->name)
            return first->span;
    }
    return NO_SPAN;
}

static void explain_undeclared(Sema *sema, const Path *path, Expectation expected)
{
    static const char *const phrases[] = {[EXPECTING_VALUE] = "use of undeclared name",
                                          [EXPECTING_FUNCTION] = "call of undeclared function",
                                          [EXPECTING_TYPE] = "unknown type name",
                                          [EXPECTING_SCOPE] = "unknown namespace"};
    const Symbol *tag =
        sema->is_cplusplus ? NULL : find_unqualified(sema, path->name, UINT32_MAX, SEEK_TAG).symbol;
    Span later = later_declaration(sema, path);
    const char *guess =
        tag                                   ? context_format(sema->context, "%s %s",
                                                               (const char *[]){"struct", "union", "enum"}[tag->tag->kind], path->name)
        : later.file || sema->errors.is_quiet ? NULL
                                              : closest_name(sema, path->name, expected);
    Diagnostic *error =
        report(sema, DIAGNOSTIC_UNDECLARED, path->span, "%s '%s'%s", phrases[expected], path->name,
               guess ? context_format(sema->context, "; did you mean '%s'?", guess) : "");
    if (guess && !path->qualifier)
        diagnostic_fix(error, path->span, guess);
    if (later.file)
        NOTE(sema, error, later, "it is declared here, after its use");
    const TokenList *missing = &sema->input->missing_headers;
    if (!guess && !later.file && missing->count)
        NOTE(sema, error, LIST_LAST(missing).span,
             "a header that was not found, such as this one, may declare it; -I adds a folder to search");
}

void report_undeclared(Sema *sema, const Path *path, Expectation expected)
{
    const char *refusal = library_refusal(sema->library, path->name);
    const Problem *cause = map_get(&sema->unparsed_names, path->name);
    const void *reporter = sema->frame.instance ? (void *)sema->frame.instance : (void *)sema;
    if (!sema->errors.is_quiet) {
        if (map_get(&sema->reported_names, path->name) == reporter) {
            count_error(sema);
            return;
        }
        map_put(sema->context, &sema->reported_names, path->name, reporter);
    }
    if (refusal)
        report(sema, DIAGNOSTIC_UNSUPPORTED, path->span, "%s", refusal);
    else if (cause)
        report_problem(sema, cause);
    else if (path->qualifier)
        report(sema, DIAGNOSTIC_UNSUPPORTED, path->span, "'%s::%s' is not supported", path->qualifier->name,
               path->name);
    else if (!strncmp(path->name, "__builtin_", strlen("__builtin_")))
        report(sema, DIAGNOSTIC_UNSUPPORTED, path->span, "'%s' is not supported", path->name);
    else
        explain_undeclared(sema, path, expected);
}

void report_no_member(Sema *sema, const Record *record, const Path *name)
{
    Suggestion suggestion = {.word = name->name};
    for (const Symbol *member = record->members->first_symbol; member && !sema->errors.is_quiet;
         member = member->later)
        suggestion_offer(&suggestion, member->name);
    Diagnostic *error =
        report(sema, DIAGNOSTIC_UNDECLARED, name->span, "'%s' has no member named '%s'%s",
               spell(sema, record->type), name->name,
               suggestion.best ? context_format(sema->context, "; did you mean '%s'?", suggestion.best) : "");
    if (suggestion.best)
        diagnostic_fix(error, name->span, suggestion.best);
}
