/* Reading attributes and pragmas. Each read_ function returns a symbol, or 0 if the grammar need not see what
 * was read. */
#ifndef KCC_PARSER_SYNTAX_ATTRIBUTES_H
#define KCC_PARSER_SYNTAX_ATTRIBUTES_H

#include "parser/syntax/reader.h"

bool starts_attribute(const Parser *parser, uint32_t index);
uint32_t skip_attributes(const Parser *parser, uint32_t index);
int read_attributes(Parser *parser, GRAMMAR_STYPE *value);
int read_pragma(Parser *parser, GRAMMAR_STYPE *value);
void find_packings(Parser *parser);
uint64_t packing_at(const Parser *parser, uint32_t index);
/* Handles a pragma that may stand anywhere. */
void note_pragma(Parser *parser, uint32_t first);

#endif
