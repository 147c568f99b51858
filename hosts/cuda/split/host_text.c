/* Reads the host's preprocessed text into tokens, and writes it out again with its edits. */
#include "hosts/cuda/split/host_text.h"

#include "lexer/scanner.h"

#include <stdlib.h>

/* Reads the rest of a directive, and returns the token after it. Only line markers matter here. */
static Token read_directive(Context *context, uint32_t file, Scanner *scanner)
{
    Token words[2] = {0}, token;
    for (size_t count = 0; !(token = scanner_next(scanner)).starts_line; count++)
        if (count < COUNT_OF(words))
            words[count] = token;
    Text path = {0};
    if (words[0].kind == TOKEN_NUMBER && words[1].kind == TOKEN_STRING &&
        literal_string(context, &words[1], &path))
        source_add_line_mark(context, file,
                             (LineMark){scanner_line_end(scanner), (uint32_t)strtoul(words[0].text, NULL, 10),
                                        text_string(&path)});
    return token;
}

static void match_brackets(HostText *host)
{
    LIST_OF(size_t) open = {0};
    for (size_t index = 0; index <= host->end; index++) {
        host->edits[index].partner = index;
        if (is_one_of(host, index, "( [ {")) {
            LIST_PUSH(host->context, &open, index);
        } else if (open.count && is_one_of(host, index, ") ] }")) {
            host->edits[index].partner = open.items[--open.count];
            host->edits[host->edits[index].partner].partner = index;
        }
    }
}

HostText host_text_read(Context *context, const char *path, const Text *text)
{
    HostText host = {.context = context, .text = text};
    const uint32_t file = source_add_file(context, path, text_string(text), text->length, NO_SPAN);
    Scanner *scanner = scanner_create(context, file, text_string(text), text->length, true);
    Token token;
    do {
        token = scanner_next(scanner);
        while (token.starts_line && token_is(&token, "#"))
            token = read_directive(context, file, scanner);
        LIST_PUSH(context, &host.tokens, token);
    } while (token.kind != TOKEN_END);
    host.end = host.tokens.count - 1;
    host.edits = NEW_ARRAY(context, TokenEdit, host.tokens.count);
    match_brackets(&host);
    return host;
}

/* Copies what lies between two tokens, less the pragmas that are for the device or for dropped code. */
static void write_gap(const HostText *host, const char *next, const char *end, bool is_dropped, Text *output)
{
    for (const char *pragma; (pragma = memmem(next, (size_t)(end - next), "#pragma ", strlen("#pragma ")));) {
        const char *line_end = pragma + strcspn(pragma, "\n");
        const bool is_kept = !is_dropped && !starts_with(pragma, "#pragma unroll") &&
                             !starts_with(pragma, "#pragma nv_") &&
                             !starts_with(pragma, "#pragma hd_warning_disable");
        text_append_bytes(host->context, output, next, (size_t)((is_kept ? line_end : pragma) - next));
        next = line_end;
    }
    text_append_bytes(host->context, output, next, (size_t)(end - next));
}

void host_text_write(const HostText *host, Text *output)
{
    const char *text = text_string(host->text), *next = text;
    for (size_t index = 0; index <= host->end; index++) {
        const Span span = host->tokens.items[index].span;
        const TokenEdit *edit = &host->edits[index];
        write_gap(host, next, text + span.offset, index && edit->is_dropped && edit[-1].is_dropped, output);
        next = text + span.offset + span.length;
        if (edit->before)
            text_append(host->context, output, edit->before);
        if (!edit->is_dropped)
            text_append_bytes(host->context, output, text + span.offset, span.length);
        for (const char *byte = text + span.offset; edit->is_dropped && byte < next; byte++)
            text_append(host->context, output, *byte == '\n' ? "\n" : " ");
        if (edit->after)
            text_append(host->context, output, edit->after);
    }
}

/* ---- Looking ---- */

const Token *token_at(const HostText *host, size_t index)
{
    return &host->tokens.items[index < host->end ? index : host->end];
}

bool is_one_of(const HostText *host, size_t index, const char *words)
{
    const char *text = token_at(host, index)->text;
    const size_t length = strlen(text);
    for (const char *word = words; length && (word = strstr(word, text)); word++)
        if ((word == words || word[-1] == ' ') && (word[length] == ' ' || !word[length]))
            return true;
    return false;
}

bool is_name(const HostText *host, size_t index)
{
    return token_at(host, index)->kind == TOKEN_IDENTIFIER;
}

size_t skip_group(const HostText *host, size_t index)
{
    if (index >= host->end)
        return host->end;
    return (host->edits[index].partner > index ? host->edits[index].partner : index) + 1;
}

size_t find_word(const HostText *host, Stretch stretch, const char *words)
{
    size_t index = stretch.first;
    while (index < stretch.end && index < host->end && !is_one_of(host, index, words))
        index = skip_group(host, index);
    return index < stretch.end ? index : stretch.end;
}

const char *spell_stretch(const HostText *host, Stretch stretch)
{
    Text text = {0};
    for (size_t index = stretch.first; index < stretch.end; index++)
        text_format(host->context, &text, "%s%s", index > stretch.first ? " " : "",
                    token_at(host, index)->text);
    return text_string(&text);
}

const char *place_arguments(const HostText *host, size_t index)
{
    const Position position = span_position(host->context, token_at(host, index)->span);
    Text text = {0};
    text_append_quoted(host->context, &text, position.path, strlen(position.path));
    text_format(host->context, &text, ", %u", position.line);
    return text_string(&text);
}

/* ---- Editing ---- */

void drop_tokens(HostText *host, Stretch stretch)
{
    for (size_t index = stretch.first; index < stretch.end; index++)
        host->edits[index].is_dropped = true;
}

void insert_before(HostText *host, size_t index, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = context_format_list(host->context, format, arguments),
               **slot = &host->edits[index].before;
    va_end(arguments);
    *slot = context_format(host->context, "%s%s", text, *slot ? *slot : "");
}

void insert_after(HostText *host, size_t index, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = context_format_list(host->context, format, arguments),
               **slot = &host->edits[index].after;
    va_end(arguments);
    *slot = context_format(host->context, "%s%s", *slot ? *slot : "", text);
}
