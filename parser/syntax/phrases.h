/* Phrases that reach the grammar as one token. Each function starts at the run's next token, and returns the
 * symbol for what it has read. */
#ifndef KCC_PARSER_SYNTAX_PHRASES_H
#define KCC_PARSER_SYNTAX_PHRASES_H

#include "parser/syntax/reader.h"

int read_function_tail(Parser *parser, GRAMMAR_STYPE *value);
int read_captures(Parser *parser, GRAMMAR_STYPE *value);
int read_bases(Parser *parser, GRAMMAR_STYPE *value);
int read_delete(Parser *parser, GRAMMAR_STYPE *value);
int read_new(Parser *parser, GRAMMAR_STYPE *value);
int read_refused_operand(Parser *parser, GRAMMAR_STYPE *value);
/* These return 0, and read nothing, if the tokens are something else. */
int read_bindings(Parser *parser, GRAMMAR_STYPE *value);
int read_enum_base(Parser *parser, GRAMMAR_STYPE *value);
int read_pack_size(Parser *parser, GRAMMAR_STYPE *value);
int read_fold(Parser *parser, GRAMMAR_STYPE *value);
int read_trait(Parser *parser, GRAMMAR_STYPE *value);
Syntax *make_trait(Parser *parser, uint32_t name);

#endif
