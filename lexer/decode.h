/* From a file's bytes, however an editor saved them, to text with \n line ends: UTF-8, perhaps with stray
 * bytes. */
#ifndef KCC_LEXER_DECODE_H
#define KCC_LEXER_DECODE_H

#include "support/text.h"

Text decode_source(Context *context, const char *bytes, size_t length);

#endif
