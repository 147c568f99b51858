/* The lexer's interface: source text in, preprocessed tokens out.
 *
 * Tokens are those of C's preprocessor, so keywords are still identifiers and numbers are still text.
 */
#ifndef KCC_LEXER_PREPROCESS_H
#define KCC_LEXER_PREPROCESS_H

#include "lexer/files.h"
#include "support/spans.h"
#include "support/text.h"

#include <string.h>

typedef enum {
    TOKEN_END,
    TOKEN_IDENTIFIER,
    TOKEN_NUMBER,
    TOKEN_CHARACTER, /* The text includes the quotes and any prefix, as a string's does. */
    TOKEN_STRING,
    TOKEN_PUNCTUATOR, /* digraphs come in their plain spelling; `::` is one token; `<<<` and `[[` are two */
    TOKEN_OTHER,      /* a stray character or unclosed quote: an error only if the parser needs it */
    /* A #pragma or _Pragma other than `once`: its tokens follow, up to TOKEN_PRAGMA_END. Macros are expanded
     * after the first word, unless that is OPENCL or STDC. */
    TOKEN_PRAGMA,
    TOKEN_PRAGMA_END,
} TokenKind;

typedef struct {
    Name text;
    Span span;
    TokenKind kind;
    bool starts_line, follows_space;
    bool is_unexpandable; /* a macro's name met inside its own expansion */
} Token;

typedef LIST_OF(Token) TokenList;

static inline bool token_is(const Token *token, const char *text)
{
    return strcmp(token->text, text) == 0;
}

/* Whether the token is the first `__host__` or `__device__` after a lambda's captures. The two halves of a
 * CUDA file both number their extended lambdas by this rule. */
bool starts_extended_lambda(const Token *tokens, size_t index);

typedef struct {
    bool is_definition; /* -D, else -U */
    const char *text;   /* NAME, NAME=VALUE or NAME(a)=VALUE */
} MacroOption;

typedef enum {
    HEADER_REQUIRED,
    HEADER_OPTIONAL, /* skipped if it is not found */
    HEADER_BUILT_IN, /* Also optional, and not looked for along -I, which may hold another compiler's copy. */
} HeaderNeed;

typedef struct {
    const char *path;
    const char *text; /* the file's bytes, in any encoding that kcc reads */
    size_t length;
    FileSet *files;         /* where every other file is looked for */
    const char *predefined; /* macros, one to a line, each as it would follow `#define ` */
    LIST_OF(MacroOption) macros;
    StringList include_directories, forced_includes;
    /* NULL if every header is required. */
    HeaderNeed (*header_need)(const char *name, bool is_angled, const void *data);
    const void *header_data;
    bool is_cplusplus; /* raw strings, digit separators, and `and`, `or` and `not` in #if */
} PreprocessOptions;

typedef struct {
    TokenList tokens;        /* ends with TOKEN_END */
    StringList dependencies; /* each file read, once, the main one first */
    /* The name of each optional header that was not found, for a note under an undeclared identifier. */
    TokenList missing_headers;
    bool defines_ndebug; /* Whether NDEBUG is defined at the end of the source. */
} Preprocessed;

Preprocessed preprocess(Context *context, const PreprocessOptions *options);

/* The tokens of an option's text, such as --assume, with no macro expanded. Ends with TOKEN_END. */
TokenList tokenize_text(Context *context, const char *label, const char *text);

/* Appends the tokens of `part`, with no macro expanded and no TOKEN_END. `text` is the whole file's. */
void tokenize_part(Context *context, const char *text, Span part, TokenList *tokens);

/* For -E. */
void print_tokens(Context *context, const TokenList *tokens, Text *output);

/* Reports a TOKEN_OTHER, naming the character and what was likely meant. */
void diagnose_stray_token(Context *context, const Token *token);

/* The meaning of literals, which #if and the parser share. Each reports its own errors and returns false. */
typedef struct {
    bool is_floating, is_decimal, is_hexadecimal;
    bool has_unsigned_suffix, has_float_suffix, has_half_suffix;
    unsigned long_suffixes;
    uint64_t integer;
    double real; /* rounded once, to float if it has that suffix */
} NumberLiteral;

bool literal_number(Context *context, const Token *token, NumberLiteral *number);
/* The type is left to the caller, who finds any prefix at the start of the token. */
bool literal_character(Context *context, const Token *token, int64_t *value);
/* Appends the string's bytes, without a terminator. */
bool literal_string(Context *context, const Token *token, Text *bytes);

#endif
