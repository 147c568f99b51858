/* Running the grammar over a range of tokens. */
#ifndef KCC_PARSER_SYNTAX_FEED_H
#define KCC_PARSER_SYNTAX_FEED_H

#include "parser/syntax/reader.h"

/* feed.c */
bool run_grammar(Parser *parser, int start, ParseRun *run);
/* Never NULL: a BROKEN node if the range does not parse. */
Syntax *parse_range(Parser *parser, int start, TokenInterval range);
/* Parses each comma-separated part of the range, as a type or an expression, or an expansion of one. */
SyntaxList parse_list(Parser *parser, TokenInterval range);

/* grammar.y */
/* Whether the grammar could take this symbol next. */
bool accepts(const Parser *parser, int symbol);

#endif
