/* Describing syntax errors, and going on after them. */
#ifndef KCC_PARSER_SYNTAX_RECOVER_H
#define KCC_PARSER_SYNTAX_RECOVER_H

#include "parser/syntax/reader.h"

Problem *describe_error(Parser *parser, const ParseRun *run);
/* As parse_range(), but repairs the tokens after each error and parses them again. */
Syntax *parse_with_repairs(Parser *parser, int start, TokenInterval range);
/* Records a problem at the token `at`, because of which the range is skipped. */
Problem *make_problem(Parser *parser, DiagnosticKind kind, uint32_t at, TokenInterval skipped,
                      const char *message);
Declaration *broken_declaration(Parser *parser, const Problem *problem);

#endif
