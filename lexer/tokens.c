/* Between tokens and text: scanning small texts, printing tokens, and naming stray characters. */
#include "lexer/decode.h"
#include "lexer/preprocessor.h"
#include "support/characters.h"

TokenList tokenize_text(Context *context, const char *label, const char *text)
{
    Text decoded = decode_source(context, text, strlen(text));
    text = text_string(&decoded);
    size_t length = strlen(text);
    Scanner *scanner =
        scanner_create(context, source_add_file(context, label, text, length, NO_SPAN), text, length, false);
    TokenList tokens = {0};
    do
        LIST_PUSH(context, &tokens, scanner_next(scanner));
    while (LIST_LAST(&tokens).kind != TOKEN_END);
    return tokens;
}

void tokenize_part(Context *context, const char *text, Span part, TokenList *tokens)
{
    Scanner *scanner = scanner_create(context, part.file, text + part.offset, part.length, false);
    for (Token token; (token = scanner_next(scanner)).kind != TOKEN_END;) {
        token.span.offset += part.offset;
        LIST_PUSH(context, tokens, token);
    }
}

TokenRange scan_fragment(Preprocessor *preprocessor, const char *text, Span span)
{
    enum { SCANNER_COST = 8 }; /* a scanner takes about as much memory as this many tokens */
    Context *context = preprocessor->context;
    size_t length = strlen(text);
    preprocessor_spend(preprocessor, SCANNER_COST + length / BYTES_PER_TOKEN, span);
    Scanner *scanner = scanner_create(context, 0, text, length, preprocessor->options->is_cplusplus);
    TokenList tokens = {NEW(context, Token), 0, 1};
    for (Token token; (token = scanner_next(scanner)).kind != TOKEN_END;) {
        preprocessor_spend(preprocessor, 1, span);
        token.span = span;
        token.starts_line = false;
        LIST_PUSH(context, &tokens, token);
    }
    return range_of(&tokens);
}

const char *spell_tokens(Context *context, TokenRange tokens)
{
    Text text = {0};
    for (size_t index = 0; index < tokens.count; index++) {
        if (index > 0 && tokens.items[index].follows_space)
            text_append(context, &text, " ");
        text_append(context, &text, tokens.items[index].text);
    }
    return text_string(&text);
}

/* Whether two tokens might be read as something else if nothing stood between them. */
static bool might_merge(const Token *left, const Token *right)
{
    if (left->span.file == right->span.file && left->span.expansion == right->span.expansion &&
        left->span.offset + left->span.length == right->span.offset)
        return false;
    if (left->kind != TOKEN_PUNCTUATOR && right->kind != TOKEN_PUNCTUATOR)
        return true;
    if (left->kind == TOKEN_PUNCTUATOR && right->kind == TOKEN_PUNCTUATOR)
        return !strpbrk(left->text, "()[]{},;") && !strpbrk(right->text, "()[]{},;");
    return left->kind == TOKEN_NUMBER ? strchr(".+-", right->text[0]) != NULL
                                      : right->kind == TOKEN_NUMBER && token_is(left, ".");
}

/* Repeats the blanks that stand before the token in its source line. */
static void print_indentation(Context *context, const Token *token, Text *output)
{
    Span site = span_site(context, token->span);
    if (site.file == 0)
        return;
    enum { DEEPEST = 200 };
    const char *start = source_file(context, site.file)->text + site.offset;
    size_t count = 0;
    while (count < site.offset && count < DEEPEST && strchr(" \t", *(start - count - 1)))
        count++;
    text_append_bytes(context, output, start - count, count);
}

void print_tokens(Context *context, const TokenList *tokens, Text *output)
{
    const Token *previous = NULL;
    for (const Token *token = tokens->items; token->kind != TOKEN_END; previous = token++) {
        if (!previous || token->starts_line || token->kind == TOKEN_PRAGMA ||
            previous->kind == TOKEN_PRAGMA_END) {
            text_append(context, output, previous ? "\n" : "");
            if (token->kind != TOKEN_PRAGMA)
                print_indentation(context, token, output);
        } else if (token->kind != TOKEN_PRAGMA_END &&
                   (token->follows_space || might_merge(previous, token))) {
            text_append(context, output, " ");
        }
        text_append(context, output, token->text);
    }
    text_append(context, output, previous ? "\n" : "");
}

/* What word processors and web pages put in place of ASCII. */
static const struct {
    uint32_t code;
    const char *name, *meant;
} lookalikes[] = {
    {0x00AD, "soft hyphen", ""},
    {0x00B4, "acute accent", "'"},
    {0x00D7, "multiplication sign", "*"},
    {0x00F7, "division sign", "/"},
    {0x037E, "Greek question mark", ";"},
    {0x2010, "Unicode hyphen", "-"},
    {0x2011, "non-breaking hyphen", "-"},
    {0x2012, "figure dash", "-"},
    {0x2013, "en dash", "-"},
    {0x2014, "em dash", "-"},
    {0x2018, "left curly single quote", "'"},
    {0x2019, "right curly single quote", "'"},
    {0x201C, "left curly double quote", "\""},
    {0x201D, "right curly double quote", "\""},
    {0x201E, "low curly double quote", "\""},
    {0x2026, "ellipsis", "..."},
    {0x2212, "Unicode minus sign", "-"},
    {0x2217, "asterisk operator", "*"},
    {0x2260, "not-equal sign", "!="},
    {0x2264, "less-or-equal sign", "<="},
    {0x2265, "greater-or-equal sign", ">="},
    {0xFF08, "full-width left bracket", "("},
    {0xFF09, "full-width right bracket", ")"},
    {0xFF0C, "full-width comma", ","},
    {0xFF1B, "full-width semicolon", ";"},
};

static void diagnose_character(Context *context, const Token *token)
{
    const char *character = as_valid_utf8(context, token->text, strlen(token->text));
    uint32_t code;
    character_read(character, strlen(character), &code);
    for (size_t index = 0; index < COUNT_OF(lookalikes); index++) {
        if (lookalikes[index].code == code) {
            Diagnostic *error = diagnose(context, DIAGNOSTIC_ENCODING, token->span,
                                         "the %s '%s' (U+%04X) has no meaning in code",
                                         lookalikes[index].name, character, code);
            diagnostic_fix(error, token->span, lookalikes[index].meant);
            return;
        }
    }
    if (code > ' ' && code < 0x7F)
        diagnose(context, DIAGNOSTIC_SYNTAX, token->span, "stray '%s' in the code", token->text);
    else
        diagnose(context, DIAGNOSTIC_ENCODING, token->span,
                 "the character U+%04X may stand only in a comment or a string", code);
}

void diagnose_stray_token(Context *context, const Token *token)
{
    const char *quote = strpbrk(token->text, "\"'");
    if (quote)
        diagnose(context, DIAGNOSTIC_SYNTAX, token->span, "this %s has no closing %c",
                 *quote == '"' ? "string" : "character constant", *quote);
    else if (strcmp(token->text, "/*") == 0)
        diagnose(context, DIAGNOSTIC_SYNTAX, token->span, "this comment is never closed");
    else
        diagnose_character(context, token);
}

bool starts_extended_lambda(const Token *tokens, size_t index)
{
    if (index < 2 || !token_is(&tokens[index - 1], "]") ||
        (!token_is(&tokens[index], "__device__") && !token_is(&tokens[index], "__host__")))
        return false;
    size_t opener = index - 1;
    for (size_t depth = 1; depth && opener; depth += token_is(&tokens[opener], "]"))
        depth -= token_is(&tokens[--opener], "[");
    /* `[[` opens an attribute, and a `[` after a name the size of an array. */
    const Token *before = &tokens[opener - (opener > 0)];
    return !token_is(&tokens[opener + 1], "[") &&
           (before->kind != TOKEN_IDENTIFIER || token_is(before, "return"));
}
