/* Nothing is allocated while a descriptor of iconv is open, so abandoned work cannot leak one. */
#include "support/characters.h"

#include <iconv.h>
#include <string.h>

#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

enum { LAST_CHARACTER = 0x10FFFF };

static bool open_converter(iconv_t *converter, const char *to, const char *from)
{
    *converter = iconv_open(to, from);
    return (intptr_t)*converter != -1;
}

bool text_append_converted(Context *context, Text *text, const char *encoding, size_t unit_bytes,
                           const char *bytes, size_t length)
{
    /* A unit of one or two bytes gives at most three bytes of UTF-8, and a unit of four at most four. */
    size_t room = (length / unit_bytes + 1) * 4;
    char *const converted = NEW_ARRAY(context, char, room);
    char *input = (char *)bytes, *output = converted;
    iconv_t converter;
    if (!open_converter(&converter, "UTF-8", encoding))
        return false;
    while (length && iconv(converter, &input, &length, &output, &room) == (size_t)-1) {
        const size_t skipped = length < unit_bytes ? length : unit_bytes;
        input += skipped;
        length -= skipped;
        output = stpcpy(output, REPLACEMENT_CHARACTER);
        room -= strlen(REPLACEMENT_CHARACTER);
    }
    iconv_close(converter);
    text_append_bytes(context, text, converted, (size_t)(output - converted));
    return true;
}

void text_append_character(Context *context, Text *text, uint32_t code)
{
    const wchar_t wide = (wchar_t)code;
    /* WCHAR_T is built into the C library, so only a lack of memory can make it fail. */
    if (!text_append_converted(context, text, "WCHAR_T", sizeof wide, (const char *)&wide, sizeof wide))
        context_out_of_memory(context);
}

size_t character_read(const char *bytes, size_t length, uint32_t *code)
{
    *code = (unsigned char)bytes[0];
    iconv_t converter;
    if (*code < 0x80 || !open_converter(&converter, "WCHAR_T", "UTF-8"))
        return 1;
    enum { LONGEST_SEQUENCE = 4 };
    wchar_t wide = 0;
    char *input = (char *)bytes, *output = (char *)&wide;
    size_t left = length < LONGEST_SEQUENCE ? length : LONGEST_SEQUENCE, room = sizeof wide;
    iconv(converter, &input, &left, &output, &room);
    iconv_close(converter);
    if (room || wide > LAST_CHARACTER)
        return 1;
    *code = (uint32_t)wide;
    return (size_t)(input - bytes);
}

size_t character_count(const char *bytes, size_t length)
{
    size_t count = 0;
    uint32_t code;
    for (size_t index = 0; index < length; count++)
        index += character_read(bytes + index, length - index, &code);
    return count;
}

const char *as_valid_utf8(Context *context, const char *bytes, size_t length)
{
    Text text = {0};
    for (size_t index = 0, size; index < length; index += size) {
        uint32_t code;
        size = character_read(bytes + index, length - index, &code);
        if (size > 1 || code < 0x80)
            text_append_bytes(context, &text, bytes + index, size);
        else if (!text_append_converted(context, &text, "CP1252", 1, bytes + index, 1))
            text_append(context, &text, REPLACEMENT_CHARACTER);
    }
    return text_string(&text);
}
