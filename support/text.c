/* Text always keeps one spare zero byte past its end, so it can be read as a string at any time. */
#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Returns where the next `extra` bytes go. */
static char *reserve(Context *context, Text *text, size_t extra)
{
    if (text->length + extra >= text->capacity) {
        const size_t capacity = 2 * text->length + extra + 64;
        char *bytes = NEW_ARRAY(context, char, capacity);
        if (text->length)
            memcpy(bytes, text->bytes, text->length);
        text->bytes = bytes;
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

static void advance(Text *text, size_t length)
{
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_append_bytes(Context *context, Text *text, const void *bytes, size_t length)
{
    char *end = reserve(context, text, length);
    if (length)
        memcpy(end, bytes, length);
    advance(text, length);
}

void text_append(Context *context, Text *text, const char *string)
{
    text_append_bytes(context, text, string, strlen(string));
}

void text_repeat(Context *context, Text *text, char character, size_t count)
{
    memset(reserve(context, text, count), character, count);
    advance(text, count);
}

void text_format(Context *context, Text *text, const char *format, ...)
{
    char brief[256];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(brief, sizeof brief, format, arguments);
    va_end(arguments);
    if (length >= 0 && (size_t)length < sizeof brief) {
        text_append_bytes(context, text, brief, (size_t)length);
        return;
    }
    va_start(arguments, format);
    const char *whole = context_format_list(context, format, arguments);
    va_end(arguments);
    text_append(context, text, whole);
}

void text_append_quoted(Context *context, Text *text, const char *bytes, size_t length)
{
    text_append(context, text, "\"");
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        const bool could_start_trigraph = byte == '?' && i > 0 && bytes[i - 1] == '?';
        if (byte == '"' || byte == '\\' || could_start_trigraph)
            text_format(context, text, "\\%c", byte);
        else if (byte == '\n')
            text_append(context, text, "\\n");
        else if (byte == '\t')
            text_append(context, text, "\\t");
        else if (byte < ' ' || byte > '~')
            text_format(context, text, "\\%03o", byte);
        else
            text_append_bytes(context, text, &byte, 1);
    }
    text_append(context, text, "\"");
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

typedef struct {
    Context *context;
    Text *text;
    int descriptor;
    size_t limit;
    int error;
} Reading;

static void read_to_end(void *data)
{
    Reading *reading = data;
    Text *text = reading->text;
    struct stat status;
    if (fstat(reading->descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        if ((uint64_t)status.st_size > reading->limit) {
            reading->error = EFBIG;
            return;
        }
        reserve(reading->context, text, (size_t)status.st_size);
    }
    for (size_t total = 0; total <= reading->limit;) {
        char *end = reserve(reading->context, text, 1);
        const ssize_t count = read(reading->descriptor, end, text->capacity - text->length - 1);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0) {
            reading->error = count < 0 ? errno : 0;
            return;
        }
        advance(text, (size_t)count);
        total += (size_t)count;
    }
    reading->error = EFBIG;
}

int text_read_file(Context *context, Text *text, const char *path, size_t limit)
{
    const bool is_standard_input = strcmp(path, "-") == 0;
    Reading reading = {context, text, is_standard_input ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
                       limit, 0};
    if (reading.descriptor < 0)
        return errno;
    const bool finished = context_guard(context, read_to_end, &reading);
    if (!is_standard_input)
        close(reading.descriptor);
    if (!finished)
        context_abandon(context);
    return reading.error;
}
