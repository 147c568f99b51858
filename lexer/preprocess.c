/* The preprocessor's outer loop: the predefined macros, the options, the forced includes and the main file
 * are read in that order, as one stream of tokens. */
#include "lexer/preprocessor.h"
#include "support/limits.h"

void preprocessor_spend(Preprocessor *preprocessor, size_t tokens, Span span)
{
    preprocessor->tokens_spent += tokens;
    if (preprocessor->tokens_spent > LIMIT_TOKENS)
        diagnose_fatal(preprocessor->context, DIAGNOSTIC_LIMIT, span_site(preprocessor->context, span),
                       "the source and its macro expansions pass the limit of %d tokens", LIMIT_TOKENS);
}

/* _Pragma("text") is handled only here, once its tokens can no longer be an argument of a macro. */
static void handle_pragma_operator(Preprocessor *preprocessor, const Token *keyword)
{
    Context *context = preprocessor->context;
    Token open = next_expanded_token(preprocessor);
    Token string = token_is(&open, "(") ? next_expanded_token(preprocessor) : (Token){0};
    Token close = string.kind == TOKEN_STRING ? next_expanded_token(preprocessor) : open;
    if (string.kind != TOKEN_STRING || !token_is(&close, ")")) {
        diagnose(context, DIAGNOSTIC_PREPROCESSOR, keyword->span, "_Pragma takes one string in brackets");
        return;
    }
    Text text = {0};
    for (const char *next = strchr(string.text, '"') + 1; next[1] != '\0'; next++) {
        if (next[0] == '\\' && (next[1] == '"' || next[1] == '\\') && next[2] != '\0')
            next++;
        text_append_bytes(context, &text, next, 1);
    }
    handle_pragma(preprocessor, keyword, scan_fragment(preprocessor, text_string(&text), string.span));
}

/* Reads until no file is open. Returns the last file's TOKEN_END. */
static Token read_inputs(Preprocessor *preprocessor)
{
    Name pragma_operator = name_intern(preprocessor->context, "_Pragma");
    Token token = {0};
    while (preprocessor->inputs.count > 0) {
        token = next_expanded_token(preprocessor);
        if (token.kind == TOKEN_END)
            close_input(preprocessor);
        else if (token.text == pragma_operator && !token.is_unexpandable)
            handle_pragma_operator(preprocessor, &token);
        else
            LIST_PUSH(preprocessor->context, &preprocessor->result.tokens, token);
    }
    return token;
}

/* Each option is a file of its own, so that a backslash or an open comment cannot reach into the next. */
static void read_macro_option(Preprocessor *preprocessor, const MacroOption *option)
{
    Context *context = preprocessor->context;
    const char *equals = strchr(option->text, '=');
    char *line = NULL;
    if (!option->is_definition)
        line = context_format(context, "#undef %s", option->text);
    else if (equals)
        line = context_format(context, "#define %.*s %s", (int)(equals - option->text), option->text,
                              equals + 1);
    else
        line = context_format(context, "#define %s 1", option->text);
    for (char *next = line; (next = strpbrk(next, "\r\n"));)
        *next = ' ';
    open_text(preprocessor, "<command line>", line, strlen(line), NO_SPAN);
    read_inputs(preprocessor);
}

Preprocessed preprocess(Context *context, const PreprocessOptions *options)
{
    Preprocessor preprocessor = {.context = context, .options = options};
    /* The main file is opened first so that it heads the list of dependencies, but it is read last. */
    open_main_file(&preprocessor);
    OpenFile *main_input = preprocessor.inputs.items[--preprocessor.inputs.count];

    predefine_macros(&preprocessor);
    for (size_t index = 0; index < options->macros.count; index++)
        read_macro_option(&preprocessor, &options->macros.items[index]);
    for (size_t index = 0; index < options->forced_includes.count; index++) {
        open_forced_include(&preprocessor, options->forced_includes.items[index]);
        read_inputs(&preprocessor);
    }

    LIST_PUSH(context, &preprocessor.inputs, main_input);
    LIST_PUSH(context, &preprocessor.result.tokens, read_inputs(&preprocessor));
    preprocessor.result.defines_ndebug = map_get(&preprocessor.macros, name_intern(context, "NDEBUG"));
    return preprocessor.result;
}
