/* Characters and their encodings, by way of iconv.
 *
 * Source text is UTF-8 in which stray bytes may remain, such as those of a file saved as Latin-1. They keep
 * their values. Only where text must be Unicode is each taken as one character of Windows-1252.
 */
#ifndef KCC_SUPPORT_CHARACTERS_H
#define KCC_SUPPORT_CHARACTERS_H

#include "support/text.h"

/* Appends the bytes as UTF-8, with U+FFFD for each ill-formed or truncated code unit. Returns false if iconv
 * does not have the encoding. */
bool text_append_converted(Context *context, Text *text, const char *encoding, size_t unit_bytes,
                           const char *bytes, size_t length);
/* Appends a Unicode scalar value as UTF-8. */
void text_append_character(Context *context, Text *text, uint32_t code);

/* Reads the first character of at least one byte, and returns its length. A stray byte gives its own value.
 */
size_t character_read(const char *bytes, size_t length, uint32_t *code);
size_t character_count(const char *bytes, size_t length);

/* A copy that is valid UTF-8. */
const char *as_valid_utf8(Context *context, const char *bytes, size_t length);

#endif
