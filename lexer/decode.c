/* Decoding. A file in UTF-16 or UTF-32 is converted to UTF-8. Any other file keeps its bytes, whether they
 * are UTF-8 or not, so that a literal means the bytes that were written in it. */
#include "lexer/decode.h"

#include "support/characters.h"
#include "support/diagnostics.h"

#include <string.h>

#define UTF8_MARK "\xEF\xBB\xBF"

/* An encoding is known by the file's first code unit: a byte-order mark or, for UTF-16, a character with one
 * zero byte. `?` matches any byte but zero. */
static const struct {
    const char *start, *name;
    size_t unit_bytes;
} wide_encodings[] = {
    {"\xFF\xFE\0\0", "UTF-32LE", 4}, {"\0\0\xFE\xFF", "UTF-32BE", 4}, {"\xFF\xFE", "UTF-16LE", 2},
    {"\xFE\xFF", "UTF-16BE", 2},     {"?\0", "UTF-16LE", 2},          {"\0?", "UTF-16BE", 2},
};

static bool starts_like(const char *bytes, const char *pattern, size_t length)
{
    for (size_t index = 0; index < length; index++)
        if (pattern[index] == '?' ? bytes[index] == '\0' : bytes[index] != pattern[index])
            return false;
    return true;
}

static Text narrow_text(Context *context, const char *bytes, size_t length)
{
    Text text = {0};
    for (size_t index = 0; index < COUNT_OF(wide_encodings); index++) {
        const char *name = wide_encodings[index].name;
        const size_t unit_bytes = wide_encodings[index].unit_bytes;
        if (length < unit_bytes || !starts_like(bytes, wide_encodings[index].start, unit_bytes))
            continue;
        if (!text_append_converted(context, &text, name, unit_bytes, bytes, length))
            diagnose_fatal(context, DIAGNOSTIC_ENCODING, NO_SPAN,
                           "a source file is in %s, which this system's iconv cannot convert", name);
        return text;
    }
    text_append_bytes(context, &text, bytes, length);
    return text;
}

Text decode_source(Context *context, const char *bytes, size_t length)
{
    Text text = narrow_text(context, bytes, length);
    const char *next = text.bytes, *const end = next + text.length;
    while (strncmp(next, UTF8_MARK, strlen(UTF8_MARK)) == 0)
        next += strlen(UTF8_MARK);
    for (text.length = 0; next < end; next++)
        if (next[0] != '\r' || next[1] != '\n')
            text.bytes[text.length++] = *next == '\r' ? '\n' : *next;
    text.bytes[text.length] = '\0';
    return text;
}
