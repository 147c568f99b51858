/* Reading qualified names and their angle brackets. Nothing at or after `end` is read. */
#ifndef KCC_PARSER_SYNTAX_PATHS_H
#define KCC_PARSER_SYNTAX_PATHS_H

#include "parser/syntax/reader.h"

bool starts_name(const Parser *parser, uint32_t index);
NameExtent scan_name(Parser *parser, uint32_t index, uint32_t end, NameUse use);
/* Bounds the recursion of looking ahead. The caller lowers `scan_depth` again. */
void begin_scan(Parser *parser, uint32_t index);
/* Reads the name that comes next in the run. */
const Path *read_path(Parser *parser, NameUse use);
Path *make_path(Parser *parser, Name name, uint32_t index);
/* These two are for the paths that read_path() gives. */
Meaning meaning_of(const Path *path);
const NameExtent *extent_of(const Path *path);
/* The function name that `operator` and the punctuator after it make, or NULL for a conversion. */
Name scan_operator_name(const Parser *parser, uint32_t keyword, uint32_t *after);
/* Steps over a whole name, a bracket or a token. */
uint32_t skip_operand(Parser *parser, uint32_t index, uint32_t end);
/* The index of the `>` or `>>` that closes the `<` at `opener`, or 0. */
uint32_t find_closing_angle(Parser *parser, uint32_t opener, uint32_t end);
/* The first comma outside brackets of every kind, or the range's end. */
uint32_t find_comma(Parser *parser, TokenInterval range);
/* These two read the list in angle brackets that comes next in the run, and give NULL if it is not closed. */
Syntax *read_cast_type(Parser *parser);
DeclarationList *read_template_parameters(Parser *parser);

#endif
