/* The preprocessor's state, and what its files ask of each other.
 *
 * Tokens are pulled through three layers: the stack of open files, whose directives are handled on the way
 * (directive.c, include.c); the stack of macro bodies being rescanned; and expansion itself (expand.c).
 * All work is charged to one budget, LIMIT_TOKENS, which bounds the time and memory of any input.
 */
#ifndef KCC_LEXER_PREPROCESSOR_H
#define KCC_LEXER_PREPROCESSOR_H

#include "lexer/scanner.h"
#include "support/diagnostics.h"

/* Work on this many bytes of text counts as one token, so that long tokens cannot evade LIMIT_TOKENS. */
enum { BYTES_PER_TOKEN = 16 };

typedef struct {
    const Token *items;
    size_t count;
} TokenRange;

typedef enum {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_FILE, /* this one and those below are computed */
    MACRO_LINE,
    MACRO_COUNTER,
    MACRO_HAS_INCLUDE,
} MacroKind;

typedef enum {
    PIECE_TOKEN,
    PIECE_PARAMETER, /* the parameter whose number is `index` */
    PIECE_OPTION,    /* __VA_OPT__, whose contents are the pieces that follow, up to `index` */
    PIECE_PASTE,
} PieceKind;

typedef struct {
    Token token;
    PieceKind kind;
    bool is_stringized;
    size_t index;
} Piece;

typedef struct {
    Token name;
    MacroKind kind;
    size_t parameter_count; /* the variable arguments count as one */
    bool is_variadic;
    bool is_predefined;
    bool is_unread; /* predefined and not yet used: the span of its name covers its whole line */
    bool is_active; /* being rescanned, so that its name is left alone */
    LIST_OF(Piece) body;
    TokenRange definition; /* all that follows the name, to compare with a second definition */
} Macro;

typedef struct {
    TokenRange written, expanded;
    bool is_expanded;
} MacroArgument;

/* Tokens that are read before any more of the file. */
typedef struct {
    TokenRange rest;
    Macro *macro;     /* The macro whose body this is, or NULL. */
    bool is_isolated; /* Whether reading stops at the frame's end. */
} ExpansionFrame;

typedef struct {
    Span span;
    bool was_taken, has_else;
} Conditional;

/* One file on disk, under whichever paths it is reached. */
typedef struct {
    bool is_once;
    Name guard; /* the macro of an #ifndef around all of it, or NULL */
} Header;

typedef struct {
    Scanner *scanner;
    Token next;
    const char *path;
    Header *header;
    uint32_t first_offset; /* The offset of the file's first token. */
    Name guard;            /* The macro that may turn out to be the include guard, or NULL. */
    LIST_OF(Conditional) conditionals;
} OpenFile;

typedef struct {
    Context *context;
    const PreprocessOptions *options;
    Preprocessed result;
    Map macros;        /* name -> Macro */
    Map pushed_macros; /* name -> what #pragma push_macro saved */
    Map headers;       /* FoundFile -> Header */
    LIST_OF(OpenFile *) inputs;
    LIST_OF(ExpansionFrame) frames;
    size_t tokens_spent, bytes_spent;
    unsigned counter;
    bool is_in_condition;
    /* Whether the macro name just expanded started a line or followed a space. The next token inherits
     * both. */
    bool pending_line_start, pending_space;
} Preprocessor;

/* preprocess.c */
void preprocessor_spend(Preprocessor *preprocessor, size_t tokens, Span span);

/* include.c */
OpenFile *open_text(Preprocessor *preprocessor, const char *path, const char *text, size_t length, Span from);
void open_main_file(Preprocessor *preprocessor);
void open_forced_include(Preprocessor *preprocessor, const char *name);
void include_header(Preprocessor *preprocessor, const Token *directive, TokenRange line);
bool header_exists(Preprocessor *preprocessor, const Token *keyword, TokenRange operand);

/* directive.c */
/* The next token of the open files, or TOKEN_END at the end of each. Returns false if it handled a directive
 * instead, which may have pushed a frame. */
bool read_file_token(Preprocessor *preprocessor, Token *token);
void close_input(Preprocessor *preprocessor);
void handle_pragma(Preprocessor *preprocessor, const Token *directive, TokenRange line);

/* condition.c */
bool evaluate_condition(Preprocessor *preprocessor, const Token *directive, TokenRange line);

/* define.c */
void predefine_macros(Preprocessor *preprocessor);
void read_predefined_macro(Context *context, Macro *macro);
/* The line starts with the macro's name. */
void define_macro(Preprocessor *preprocessor, TokenRange line);

/* expand.c */
void push_frame(Preprocessor *preprocessor, ExpansionFrame frame, Span span);
Token next_expanded_token(Preprocessor *preprocessor);
/* Expands the tokens as if nothing followed them. */
TokenRange expand_range(Preprocessor *preprocessor, TokenRange tokens);

/* substitute.c */
TokenRange substitute_body(Preprocessor *preprocessor, const Macro *macro, MacroArgument *arguments,
                           Span use);

/* tokens.c */
/* The tokens' text, with one space wherever the source had any. */
const char *spell_tokens(Context *context, TokenRange tokens);
/* The tokens of a text that is in no file, all at `span`, with no TOKEN_END. */
TokenRange scan_fragment(Preprocessor *preprocessor, const char *text, Span span);

static inline TokenRange range_of(const TokenList *list)
{
    return (TokenRange){list->items, list->count};
}

static inline TokenRange range_after(TokenRange range, size_t skipped)
{
    return skipped < range.count ? (TokenRange){range.items + skipped, range.count - skipped}
                                 : (TokenRange){0};
}

static inline bool range_has(TokenRange range, size_t index, const char *text)
{
    return index < range.count && token_is(&range.items[index], text);
}

#endif
