/* Lookahead that tells declarations from expressions. Each skip_ function returns the index after the
 * construct that it names, or 0 if none starts at `index`. */
#ifndef KCC_PARSER_SYNTAX_AMBIGUITY_H
#define KCC_PARSER_SYNTAX_AMBIGUITY_H

#include "parser/syntax/reader.h"

bool stands_for_type(Parser *parser, uint32_t index, const NameExtent *name, uint32_t end);
/* With USE_TYPE, any name serves as the type. */
uint32_t skip_specifiers(Parser *parser, uint32_t index, uint32_t end, NameUse use);
uint32_t skip_pointers(Parser *parser, uint32_t index, uint32_t end);
uint32_t skip_type(Parser *parser, uint32_t index, uint32_t end, NameUse use);
/* Skips one qualifier, exception specification or attribute after a function's parameters. */
uint32_t skip_function_word(const Parser *parser, uint32_t index);
/* These two classify a `(` in a declarator: the first before the declared name, the second after it. */
bool groups_declarator(Parser *parser, uint32_t opener);
bool holds_parameters(Parser *parser, uint32_t opener);
/* Whether the type from `first` up to the run's next token starts an expression, at a place where a
 * declaration could start too. */
bool starts_construction(Parser *parser, uint32_t first);
/* Whether a `...` with no name after it declares a pack. */
bool makes_pack(Parser *parser, uint32_t ellipsis);

#endif
