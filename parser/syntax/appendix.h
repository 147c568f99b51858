/* The text that kcc-nvcc adds at the end of a unit. */
#ifndef KCC_PARSER_SYNTAX_APPENDIX_H
#define KCC_PARSER_SYNTAX_APPENDIX_H

#include "lexer/preprocess.h"

/* The source's tokens, and then those of the appendix. */
TokenList with_appendix(Context *context, const TokenList *source, const char *appendix);

#endif
