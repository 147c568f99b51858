/* The parts of CUDA's and C++'s headers that are classes and templates: the files of include/. */
#ifndef KCC_PARSER_LIBRARY_HEADERS_H
#define KCC_PARSER_LIBRARY_HEADERS_H

#include "lexer/preprocess.h"

typedef struct {
    LIST_OF(TokenList) texts; /* in the order in which to parse them; each ends with TOKEN_END */
    /* The files of all their spans, and of no other span. With no texts, the range is empty. */
    uint32_t first_file, last_file;
} Headers;

/* The declarations that a CUDA source may need, judged by the names that it mentions. */
Headers library_headers(Context *context, const TokenList *source);

#endif
