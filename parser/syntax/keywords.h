/* The first pass over the tokens, and questions about the token at an index. */
#ifndef KCC_PARSER_SYNTAX_KEYWORDS_H
#define KCC_PARSER_SYNTAX_KEYWORDS_H

#include "parser/syntax/reader.h"

void load_tokens(Parser *parser, const TokenList *tokens);
/* The keyword of this dialect that is spelled most like `word`, or NULL if none is close. */
const char *closest_keyword(const Parser *parser, const char *word);
bool is_cplusplus_keyword(const char *word);
bool spells(const Parser *parser, uint32_t index, const char *text);
unsigned word_at(const Parser *parser, uint32_t index);
/* The token after this one, or after the whole bracket that this one opens. */
uint32_t skip_token(const Parser *parser, uint32_t index);
Span range_span(const Parser *parser, TokenInterval range);

#endif
