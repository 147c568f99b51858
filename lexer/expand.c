/* Macro expansion (C99 6.10.3.4).
 *
 * A macro's body, with its arguments put in, is pushed as a frame and read again. The macro is active until
 * that frame is popped, and a name that is read while its macro is active is marked, never to be expanded.
 * Arguments and the lines of directives are expanded in isolated frames, which reading cannot run past.
 */
#include "lexer/preprocessor.h"
#include "support/limits.h"

void push_frame(Preprocessor *preprocessor, ExpansionFrame frame, Span span)
{
    Context *context = preprocessor->context;
    if (preprocessor->frames.count >= LIMIT_NESTING)
        diagnose_fatal(context, DIAGNOSTIC_LIMIT, span_site(context, span),
                       "macros are nested more than %d deep", LIMIT_NESTING);
    if (frame.macro)
        frame.macro->is_active = true;
    LIST_PUSH(context, &preprocessor->frames, frame);
}

/* Pops the frames that are used up. Returns the one to read from, or NULL if that is the file. */
static ExpansionFrame *current_frame(Preprocessor *preprocessor)
{
    for (; preprocessor->frames.count > 0; preprocessor->frames.count--) {
        ExpansionFrame *frame = &LIST_LAST(&preprocessor->frames);
        if (frame->rest.count > 0 || frame->is_isolated)
            return frame;
        if (frame->macro)
            frame->macro->is_active = false;
    }
    return NULL;
}

static Token next_token(Preprocessor *preprocessor)
{
    Token token;
    ExpansionFrame *frame = NULL;
    while (!(frame = current_frame(preprocessor)))
        if (read_file_token(preprocessor, &token))
            return token;
    if (frame->rest.count == 0)
        return (Token){.text = "", .kind = TOKEN_END};

    token = frame->rest.items[0];
    frame->rest = range_after(frame->rest, 1);
    const Macro *macro = token.kind == TOKEN_IDENTIFIER ? map_get(&preprocessor->macros, token.text) : NULL;
    token.is_unexpandable |= macro && macro->is_active;
    return token;
}

static bool accept_open_bracket(Preprocessor *preprocessor)
{
    const ExpansionFrame *frame = current_frame(preprocessor);
    bool is_next =
        frame ? range_has(frame->rest, 0, "(") : token_is(&LIST_LAST(&preprocessor->inputs)->next, "(");
    if (is_next)
        next_token(preprocessor);
    return is_next;
}

/* Reads up to the bracket that closes the one after `name`, and gives that bracket's span. */
static TokenRange read_bracketed(Preprocessor *preprocessor, const Token *name, Span *close)
{
    TokenList tokens = {0};
    for (size_t depth = 1;;) {
        Token token = next_token(preprocessor);
        if (token.kind == TOKEN_END)
            diagnose_fatal(preprocessor->context, DIAGNOSTIC_PREPROCESSOR, name->span,
                           "the arguments of '%s' have no closing ')'", name->text);
        depth += token_is(&token, "(");
        depth -= token_is(&token, ")");
        if (depth == 0) {
            *close = token.span;
            return range_of(&tokens);
        }
        preprocessor_spend(preprocessor, 1, name->span);
        token.starts_line = false;
        LIST_PUSH(preprocessor->context, &tokens, token);
    }
}

/* Returns NULL after reporting a wrong number of arguments. */
static MacroArgument *split_arguments(Preprocessor *preprocessor, const Macro *macro, TokenRange tokens,
                                      Span use)
{
    Context *context = preprocessor->context;
    size_t wanted = macro->parameter_count, given = 0, depth = 0, start = 0;
    preprocessor_spend(preprocessor, wanted, use);
    MacroArgument *arguments = NEW_ARRAY(context, MacroArgument, wanted);
    for (size_t index = 0; index <= tokens.count && tokens.count + wanted > 0; index++) {
        depth += range_has(tokens, index, "(");
        depth -= range_has(tokens, index, ")");
        bool takes_the_rest = macro->is_variadic && given + 1 == wanted;
        if (index < tokens.count && (depth > 0 || takes_the_rest || !range_has(tokens, index, ",")))
            continue;
        if (given < wanted && index > start)
            arguments[given].written = (TokenRange){tokens.items + start, index - start};
        given++;
        start = index + 1;
    }
    size_t required = wanted - macro->is_variadic;
    if (given >= required && given <= wanted)
        return arguments;
    Diagnostic *error = diagnose(
        context, DIAGNOSTIC_PREPROCESSOR, use, "the macro '%s' takes %s%zu argument%s, not %zu",
        macro->name.text, macro->is_variadic ? "at least " : "", required, required == 1 ? "" : "s", given);
    diagnostic_note(context, error, macro->name.span, "it is defined here");
    return NULL;
}

/* Pushes the macro's body. Returns false if the name is to stay as it is. */
static bool expand_macro(Preprocessor *preprocessor, Macro *macro, const Token *name)
{
    Span use = name->span;
    MacroArgument *arguments = NULL;
    if (macro->is_unread)
        read_predefined_macro(preprocessor->context, macro);
    if (macro->kind == MACRO_FUNCTION) {
        if (!accept_open_bracket(preprocessor))
            return false;
        Span close;
        TokenRange tokens = read_bracketed(preprocessor, name, &close);
        if (close.expansion == use.expansion)
            use = span_join(preprocessor->context, use, close);
        arguments = split_arguments(preprocessor, macro, tokens, use);
        if (!arguments)
            return false;
    }
    TokenRange body = substitute_body(preprocessor, macro, arguments, use);
    push_frame(preprocessor, (ExpansionFrame){.rest = body, .macro = macro}, use);
    preprocessor->pending_line_start = name->starts_line;
    preprocessor->pending_space = name->follows_space;
    return true;
}

static Token replaced(Preprocessor *preprocessor, Token token, TokenKind kind, const char *text)
{
    token.kind = kind;
    token.text = name_intern(preprocessor->context, text);
    return token;
}

static Token read_defined(Preprocessor *preprocessor, Token keyword)
{
    bool is_bracketed = accept_open_bracket(preprocessor);
    Token name = next_token(preprocessor);
    Token close = is_bracketed ? next_token(preprocessor) : name;
    if (name.kind != TOKEN_IDENTIFIER || (is_bracketed && !token_is(&close, ")")))
        diagnose(preprocessor->context, DIAGNOSTIC_PREPROCESSOR, keyword.span,
                 "'defined' takes the name of one macro");
    return replaced(preprocessor, keyword, TOKEN_NUMBER,
                    map_get(&preprocessor->macros, name.text) ? "1" : "0");
}

static Token compute_macro(Preprocessor *preprocessor, MacroKind kind, Token name)
{
    Context *context = preprocessor->context;
    if (kind == MACRO_COUNTER)
        return replaced(preprocessor, name, TOKEN_NUMBER,
                        context_format(context, "%u", preprocessor->counter++));
    if (kind == MACRO_HAS_INCLUDE) {
        if (!preprocessor->is_in_condition || !accept_open_bracket(preprocessor))
            return name;
        Span close;
        bool exists = header_exists(preprocessor, &name, read_bracketed(preprocessor, &name, &close));
        return replaced(preprocessor, name, TOKEN_NUMBER, exists ? "1" : "0");
    }
    Position position = span_position(context, name.span);
    size_t path_length = strlen(position.path);
    preprocessor_spend(preprocessor, (position.line_length + path_length) / BYTES_PER_TOKEN, name.span);
    if (kind == MACRO_LINE)
        return replaced(preprocessor, name, TOKEN_NUMBER, context_format(context, "%u", position.line));
    Text quoted = {0};
    text_append_quoted(context, &quoted, position.path, path_length);
    return replaced(preprocessor, name, TOKEN_STRING, text_string(&quoted));
}

Token next_expanded_token(Preprocessor *preprocessor)
{
    for (;;) {
        Token token = next_token(preprocessor);
        token.starts_line |= preprocessor->pending_line_start;
        token.follows_space |= preprocessor->pending_space;
        preprocessor->pending_line_start = preprocessor->pending_space = false;
        if (token.kind != TOKEN_IDENTIFIER || token.is_unexpandable)
            return token;
        if (preprocessor->is_in_condition && token_is(&token, "defined"))
            return read_defined(preprocessor, token);
        Macro *macro = map_get(&preprocessor->macros, token.text);
        if (macro && macro->kind > MACRO_FUNCTION)
            return compute_macro(preprocessor, macro->kind, token);
        if (!macro || !expand_macro(preprocessor, macro, &token))
            return token;
    }
}

TokenRange expand_range(Preprocessor *preprocessor, TokenRange tokens)
{
    if (tokens.count == 0)
        return tokens;
    push_frame(preprocessor, (ExpansionFrame){.rest = tokens, .is_isolated = true}, tokens.items[0].span);
    TokenList expanded = {NEW_ARRAY(preprocessor->context, Token, tokens.count), 0, tokens.count};
    for (Token token; (token = next_expanded_token(preprocessor)).kind != TOKEN_END;)
        LIST_PUSH(preprocessor->context, &expanded, token);
    preprocessor->frames.count--;
    return range_of(&expanded);
}
