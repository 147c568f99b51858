/* The host's preprocessed text, as tokens that can be dropped or have text put beside them.
 *
 * All else is copied as it is, line markers included, so the host compiler's errors keep the user's lines.
 * Tokens are named by their index. No function goes past the TOKEN_END that ends the list.
 */
#ifndef KCC_HOSTS_CUDA_SPLIT_HOST_TEXT_H
#define KCC_HOSTS_CUDA_SPLIT_HOST_TEXT_H

#include "lexer/preprocess.h"

typedef struct {
    size_t first, end;
} Stretch;

typedef struct {
    const char *before, *after;
    size_t partner; /* The bracket that matches this one, or else the token itself. */
    bool is_dropped;
} TokenEdit;

typedef struct {
    Context *context;
    const Text *text;
    TokenList tokens;
    TokenEdit *edits;
    size_t end; /* The index of TOKEN_END. */
} HostText;

HostText host_text_read(Context *context, const char *path, const Text *text);
void host_text_write(const HostText *host, Text *output);

/* ---- Looking ---- */

/* An index out of range, such as the one before 0, gives TOKEN_END. */
const Token *token_at(const HostText *host, size_t index);
/* Whether the token is one of the words, which are separated by spaces. */
bool is_one_of(const HostText *host, size_t index, const char *words);
bool is_name(const HostText *host, size_t index);
/* The first of the words in the stretch, outside brackets, or else the stretch's end. */
size_t find_word(const HostText *host, Stretch stretch, const char *words);
/* Steps over a token, or over an opening bracket with all that it encloses. */
size_t skip_group(const HostText *host, size_t index);
/* The tokens on one line. */
const char *spell_stretch(const HostText *host, Stretch stretch);
/* The token's file and line, as two arguments of a C call. */
const char *place_arguments(const HostText *host, size_t index);

/* ---- Editing ---- */

void drop_tokens(HostText *host, Stretch stretch);
/* Later text goes further from the token. */
void insert_before(HostText *host, size_t index, const char *format, ...) PRINTF_LIKE(3);
void insert_after(HostText *host, size_t index, const char *format, ...) PRINTF_LIKE(3);

#endif
