/* A growing run of bytes in the arena. A zeroed Text is empty; it may hold binary data. */
#ifndef KCC_SUPPORT_TEXT_H
#define KCC_SUPPORT_TEXT_H

#include "support/context.h"

typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

void text_append(Context *context, Text *text, const char *string);
void text_append_bytes(Context *context, Text *text, const void *bytes, size_t length);
void text_repeat(Context *context, Text *text, char character, size_t count);
void text_format(Context *context, Text *text, const char *format, ...) PRINTF_LIKE(3);

/* Appends a C string literal, with its quotes, that means exactly these bytes in C, C++ and OpenCL. */
void text_append_quoted(Context *context, Text *text, const char *bytes, size_t length);

/* Whether a byte of UTF-8 is any but the first of its character. */
static inline bool is_continuation_byte(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

bool starts_with(const char *text, const char *prefix);

/* Always terminated, and never NULL. */
const char *text_string(const Text *text);

/* Reads a whole file, or standard input for "-". Returns 0 or an errno value; EFBIG past `limit` bytes. */
int text_read_file(Context *context, Text *text, const char *path, size_t limit);

#endif
