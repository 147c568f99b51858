/* What can be told about a declaration from its tokens alone, without the grammar. */
#ifndef KCC_PARSER_SYNTAX_SPLIT_H
#define KCC_PARSER_SYNTAX_SPLIT_H

#include "parser/syntax/reader.h"

/* The declared name and the specifier words, as far as tokens alone can tell. */
void guess_declaration(Parser *parser, TokenInterval range, Declaration *declaration);
/* The end of the function's body that starts with the `{` or `:` at `first`; 0 if it has none. */
uint32_t find_body_end(const Parser *parser, uint32_t first, uint32_t end);
/* Whether the parameters at `opener` are bare names, with their declarations after the bracket. */
bool starts_old_definition(Parser *parser, uint32_t opener);

#endif
