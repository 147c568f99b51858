/* Directives (C99 6.10). A line that starts with # is read whole and dispatched through one table.
 *
 * A conditional group that is not taken is skipped here, so the rest of the preprocessor never sees it.
 */
#include "lexer/preprocessor.h"

#include <stdlib.h>

typedef enum { ROLE_PLAIN, ROLE_OPENS, ROLE_CONTINUES, ROLE_CLOSES } DirectiveRole;

typedef struct {
    const char *name;
    DirectiveRole role;
    /* A directive that starts a conditional group has `test`. Any other has `handle`. */
    void (*handle)(Preprocessor *preprocessor, const Token *directive, TokenRange line);
    bool (*test)(Preprocessor *preprocessor, const Token *directive, TokenRange line);
} DirectiveRow;

/* ---- Reading lines ---- */

static Token take_token(Preprocessor *preprocessor, OpenFile *input)
{
    Token token = input->next;
    if (token.kind == TOKEN_END)
        return token;
    if (token.kind == TOKEN_OTHER && token_is(&token, "/*"))
        diagnose_fatal(preprocessor->context, DIAGNOSTIC_SYNTAX, token.span, "this comment is never closed");
    preprocessor_spend(preprocessor, 1, token.span);
    input->next = scanner_next(input->scanner);
    return token;
}

static TokenRange take_line(Preprocessor *preprocessor, OpenFile *input)
{
    TokenList line = {0};
    while (!input->next.starts_line)
        LIST_PUSH(preprocessor->context, &line, take_token(preprocessor, input));
    return range_of(&line);
}

static bool starts_directive(const Token *token)
{
    return token->starts_line && token_is(token, "#");
}

static void warn_of_extra_text(Preprocessor *preprocessor, const Token *directive, TokenRange extra)
{
    if (extra.count > 0)
        diagnose(preprocessor->context, DIAGNOSTIC_IGNORED, extra.items[0].span,
                 "extra text at the end of #%s is ignored", directive->text);
}

static bool starts_with_macro_name(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    if (line.count > 0 && line.items[0].kind == TOKEN_IDENTIFIER && !range_has(line, 0, "defined"))
        return true;
    diagnose(preprocessor->context, DIAGNOSTIC_PREPROCESSOR,
             line.count > 0 ? line.items[0].span : directive->span, "#%s needs the name of a macro",
             directive->text);
    return false;
}

/* ---- Plain directives ---- */

static void handle_define(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    if (starts_with_macro_name(preprocessor, directive, line))
        define_macro(preprocessor, line);
}

static void handle_undef(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    if (!starts_with_macro_name(preprocessor, directive, line))
        return;
    warn_of_extra_text(preprocessor, directive, range_after(line, 1));
    map_put(preprocessor->context, &preprocessor->macros, line.items[0].text, NULL);
}

static void handle_message(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    DiagnosticKind kind =
        token_is(directive, "error") ? DIAGNOSTIC_PREPROCESSOR : DIAGNOSTIC_WARNING_DIRECTIVE;
    diagnose(preprocessor->context, kind, directive->span, "#%s%s%s", directive->text,
             line.count > 0 ? " " : "", spell_tokens(preprocessor->context, line));
}

static void handle_line(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    Context *context = preprocessor->context;
    line = expand_range(preprocessor, line);
    const char *digits = line.count > 0 ? line.items[0].text : "none";
    unsigned long number = strtoul(digits, NULL, 10);
    if (digits[strspn(digits, "0123456789")] != '\0' || number > INT32_MAX ||
        (line.count > 1 && line.items[1].kind != TOKEN_STRING)) {
        diagnose(context, DIAGNOSTIC_PREPROCESSOR, directive->span,
                 "#line takes a line number up to 2147483647, and perhaps a file name in quotes");
        return;
    }
    const OpenFile *input = LIST_LAST(&preprocessor->inputs);
    Text path = {0};
    LineMark mark = {.offset = scanner_line_end(input->scanner), .line = (uint32_t)number};
    mark.path = line.count > 1 && literal_string(context, &line.items[1], &path)
                    ? text_string(&path)
                    : span_position(context, directive->span).path;
    if (mark.offset > directive->span.offset)
        source_add_line_mark(context, directive->span.file, mark);
}

static void ignore_directive(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    (void)line;
    diagnose(preprocessor->context, DIAGNOSTIC_IGNORED, directive->span, "#%s is ignored", directive->text);
}

/* ---- Pragmas ---- */

typedef struct SavedMacro {
    const Macro *macro;
    const struct SavedMacro *below;
} SavedMacro;

/* #pragma push_macro("NAME") and pop_macro("NAME"). */
static void save_or_restore_macro(Preprocessor *preprocessor, TokenRange line)
{
    Context *context = preprocessor->context;
    Text text = {0};
    if (line.count != 4 || line.items[2].kind != TOKEN_STRING ||
        !literal_string(context, &line.items[2], &text)) {
        diagnose(context, DIAGNOSTIC_PREPROCESSOR, line.items[0].span, "expected %s(\"NAME\")",
                 line.items[0].text);
        return;
    }
    Name name = name_intern(context, text_string(&text));
    const SavedMacro *top = map_get(&preprocessor->pushed_macros, name);
    if (range_has(line, 0, "push_macro")) {
        SavedMacro *saved = NEW(context, SavedMacro);
        *saved = (SavedMacro){map_get(&preprocessor->macros, name), top};
        map_put(context, &preprocessor->pushed_macros, name, saved);
    } else if (top) {
        map_put(context, &preprocessor->macros, name, top->macro);
        map_put(context, &preprocessor->pushed_macros, name, top->below);
    }
}

/* The pragma goes back into the stream, so that it keeps its place even within a macro's arguments. */
static void pass_pragma_on(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    Context *context = preprocessor->context;
    TokenRange operands = range_after(line, 1);
    if (!range_has(line, 0, "OPENCL") && !range_has(line, 0, "STDC"))
        operands = expand_range(preprocessor, operands);

    TokenList tokens = {0};
    LIST_PUSH(
        context, &tokens,
        (Token){.text = name_intern(context, "#pragma"), .span = directive->span, .kind = TOKEN_PRAGMA});
    LIST_PUSH(context, &tokens, line.items[0]);
    for (size_t index = 0; index < operands.count; index++)
        LIST_PUSH(context, &tokens, operands.items[index]);
    LIST_PUSH(context, &tokens,
              (Token){.text = name_intern(context, ""),
                      .span = span_end(line.items[line.count - 1].span),
                      .kind = TOKEN_PRAGMA_END});
    for (size_t index = 0; index < tokens.count; index++) {
        tokens.items[index].is_unexpandable = true;
        tokens.items[index].starts_line = index == 0;
    }
    push_frame(preprocessor, (ExpansionFrame){.rest = range_of(&tokens)}, directive->span);
}

void handle_pragma(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    if (range_has(line, 0, "once"))
        LIST_LAST(&preprocessor->inputs)->header->is_once = true;
    else if (range_has(line, 0, "push_macro") || range_has(line, 0, "pop_macro"))
        save_or_restore_macro(preprocessor, line);
    else if (line.count > 0)
        pass_pragma_on(preprocessor, directive, line);
}

/* ---- The table ---- */

static bool test_defined(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    if (!starts_with_macro_name(preprocessor, directive, line))
        return false;
    warn_of_extra_text(preprocessor, directive, range_after(line, 1));
    return map_get(&preprocessor->macros, line.items[0].text) != NULL;
}

static bool test_undefined(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    return !test_defined(preprocessor, directive, line);
}

static bool test_else(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    warn_of_extra_text(preprocessor, directive, line);
    return true;
}

static const DirectiveRow directive_rows[] = {
    {"define", ROLE_PLAIN, .handle = handle_define},   {"undef", ROLE_PLAIN, .handle = handle_undef},
    {"include", ROLE_PLAIN, .handle = include_header}, {"pragma", ROLE_PLAIN, .handle = handle_pragma},
    {"line", ROLE_PLAIN, .handle = handle_line},       {"error", ROLE_PLAIN, .handle = handle_message},
    {"warning", ROLE_PLAIN, .handle = handle_message}, {"ident", ROLE_PLAIN, .handle = ignore_directive},
    {"if", ROLE_OPENS, .test = evaluate_condition},    {"ifdef", ROLE_OPENS, .test = test_defined},
    {"ifndef", ROLE_OPENS, .test = test_undefined},    {"elif", ROLE_CONTINUES, .test = evaluate_condition},
    {"elifdef", ROLE_CONTINUES, .test = test_defined}, {"elifndef", ROLE_CONTINUES, .test = test_undefined},
    {"else", ROLE_CONTINUES, .test = test_else},       {"endif", ROLE_CLOSES, .handle = warn_of_extra_text},
};

static const DirectiveRow *find_directive(TokenRange line)
{
    for (size_t index = 0; index < COUNT_OF(directive_rows); index++)
        if (range_has(line, 0, directive_rows[index].name))
            return &directive_rows[index];
    return NULL;
}

/* ---- Conditionals ---- */

/* Returns the line of the #elif, #else or #endif that ends the group, or an empty one at the file's end. */
static TokenRange skip_group(Preprocessor *preprocessor, OpenFile *input)
{
    size_t depth = 0;
    while (input->next.kind != TOKEN_END) {
        Token token = take_token(preprocessor, input);
        if (!starts_directive(&token))
            continue;
        TokenRange line = take_line(preprocessor, input);
        const DirectiveRow *row = find_directive(line);
        DirectiveRole role = row ? row->role : ROLE_PLAIN;
        if (depth == 0 && (role == ROLE_CONTINUES || role == ROLE_CLOSES))
            return line;
        depth += role == ROLE_OPENS;
        depth -= role == ROLE_CLOSES;
    }
    return (TokenRange){0};
}

/* Returns whether the text after the directive is live. */
static bool handle_conditional(Preprocessor *preprocessor, OpenFile *input, const DirectiveRow *row,
                               TokenRange line)
{
    Context *context = preprocessor->context;
    const Token *directive = &line.items[0];
    if (row->role == ROLE_OPENS) {
        LIST_PUSH(context, &input->conditionals, (Conditional){.span = directive->span});
    } else if (input->conditionals.count == 0) {
        diagnose(context, DIAGNOSTIC_PREPROCESSOR, directive->span, "#%s has no #if", row->name);
        return true;
    } else if (input->conditionals.count == 1 &&
               (row->role != ROLE_CLOSES || input->next.kind != TOKEN_END)) {
        input->guard = NULL;
    }
    if (row->role == ROLE_CLOSES) {
        row->handle(preprocessor, directive, range_after(line, 1));
        input->conditionals.count--;
        return true;
    }

    Conditional *conditional = &LIST_LAST(&input->conditionals);
    if (conditional->has_else) {
        Diagnostic *error =
            diagnose(context, DIAGNOSTIC_PREPROCESSOR, directive->span, "#%s comes after #else", row->name);
        diagnostic_note(context, error, conditional->span, "the conditional starts here");
    }
    conditional->has_else |= row->test == test_else;
    if (conditional->was_taken)
        return false;
    conditional->was_taken = row->test(preprocessor, directive, range_after(line, 1));
    return conditional->was_taken;
}

static void refuse_directive(Preprocessor *preprocessor, const Token *directive)
{
    Suggestion suggestion = {.word = directive->text};
    for (size_t index = 0; index < COUNT_OF(directive_rows); index++)
        suggestion_offer(&suggestion, directive_rows[index].name);
    Diagnostic *error = diagnose(preprocessor->context, DIAGNOSTIC_PREPROCESSOR, directive->span,
                                 "unknown directive '#%s'", directive->text);
    if (suggestion.best)
        diagnostic_fix(error, directive->span, suggestion.best);
}

static void handle_directive(Preprocessor *preprocessor, OpenFile *input, const Token *hash)
{
    TokenRange line = take_line(preprocessor, input);
    if (line.count == 0)
        return;
    if (hash->span.offset == input->first_offset && range_has(line, 0, "ifndef") && line.count == 2)
        input->guard = line.items[1].text;

    const DirectiveRow *row = find_directive(line);
    if (line.items[0].kind == TOKEN_NUMBER) /* the line markers that other preprocessors write */
        handle_line(preprocessor, &line.items[0], line);
    else if (!row)
        refuse_directive(preprocessor, &line.items[0]);
    else if (row->role == ROLE_PLAIN)
        row->handle(preprocessor, &line.items[0], range_after(line, 1));
    else
        while (row && !handle_conditional(preprocessor, input, row, line)) {
            line = skip_group(preprocessor, input);
            row = find_directive(line);
        }
}

bool read_file_token(Preprocessor *preprocessor, Token *token)
{
    OpenFile *input = LIST_LAST(&preprocessor->inputs);
    *token = take_token(preprocessor, input);
    if (!starts_directive(token))
        return true;
    handle_directive(preprocessor, input, token);
    return false;
}

void close_input(Preprocessor *preprocessor)
{
    const OpenFile *input = preprocessor->inputs.items[--preprocessor->inputs.count];
    if (input->conditionals.count > 0)
        diagnose_fatal(preprocessor->context, DIAGNOSTIC_PREPROCESSOR, LIST_LAST(&input->conditionals).span,
                       "this conditional has no #endif");
    input->header->guard = input->guard;
}
