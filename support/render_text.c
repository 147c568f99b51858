/* Diagnostics in clang's manner: a heading, the source line, a caret under the place, and any fix.
 *
 * Sources and paths are untrusted text on their way to a terminal, so control characters are escaped.
 */
#include "support/render.h"

#include "support/characters.h"

#include <string.h>

enum { WIDEST_LINE = 160, TAB_WIDTH = 4, MOST_INCLUDES = 8 };

typedef struct {
    Context *context;
    Text *output;
    bool colored;
} Renderer;

static void set_color(const Renderer *renderer, const char *code)
{
    if (renderer->colored)
        text_format(renderer->context, renderer->output, "\033[%sm", code);
}

static bool is_control(char byte)
{
    return (unsigned char)byte < ' ' || byte == '\x7f';
}

static void append_safely(const Renderer *renderer, const char *string)
{
    for (; *string; string++) {
        if (is_control(*string))
            text_format(renderer->context, renderer->output, "\\x%02x", (unsigned char)*string);
        else
            text_append_bytes(renderer->context, renderer->output, string, 1);
    }
}

/* The columns that bytes `from` to `to` of a line take on screen. */
static size_t screen_width(const char *line, size_t from, size_t to)
{
    size_t width = from < to ? character_count(line + from, to - from) : 0;
    for (size_t i = from; i < to; i++)
        width += line[i] == '\t' ? TAB_WIDTH - 1 : 0;
    return width;
}

static void append_margin(const Renderer *renderer, int digits, size_t indent)
{
    text_format(renderer->context, renderer->output, "%*s | ", digits, "");
    text_repeat(renderer->context, renderer->output, ' ', indent);
}

static void render_snippet(const Renderer *renderer, Span span, Span fix_span, const char *fix)
{
    Context *context = renderer->context;
    Text *output = renderer->output;
    const Position position = span_position(context, span);
    const char *line = position.line_text;

    /* A very long line is shown through a window around the caret. */
    size_t from = position.line_offset > WIDEST_LINE - 20 ? position.line_offset - WIDEST_LINE / 2 : 0;
    size_t to = position.line_length > from + WIDEST_LINE ? from + WIDEST_LINE : position.line_length;
    while (from > 0 && is_continuation_byte(line[from]))
        from--;
    while (to < position.line_length && is_continuation_byte(line[to]))
        to++;

    const char *number = context_format(context, "%5u", position.line), *ellipsis = from ? "..." : "";
    text_format(context, output, "%s | %s", number, ellipsis);
    for (const char *next = as_valid_utf8(context, line + from, to - from); *next; next++) {
        if (*next == '\t')
            text_repeat(context, output, ' ', TAB_WIDTH);
        else
            text_append_bytes(context, output, is_control(*next) ? "?" : next, 1);
    }
    text_append(context, output, to < position.line_length ? "...\n" : "\n");

    const size_t end = (size_t)position.line_offset + span_site(context, span).length;
    const size_t width = screen_width(line, position.line_offset, end < to ? end : to);
    append_margin(renderer, (int)strlen(number),
                  strlen(ellipsis) + screen_width(line, from, position.line_offset));
    set_color(renderer, "1;32");
    text_append(context, output, "^");
    text_repeat(context, output, '~', width ? width - 1 : 0);
    set_color(renderer, "0");
    text_append(context, output, "\n");

    const Position fixed = span_position(context, fix_span);
    if (fix && *fix && fixed.line_text == line && fixed.line_offset >= from && fixed.line_offset <= to) {
        append_margin(renderer, (int)strlen(number),
                      strlen(ellipsis) + screen_width(line, from, fixed.line_offset));
        set_color(renderer, "32");
        append_safely(renderer, fix);
        set_color(renderer, "0");
        text_append(context, output, "\n");
    }
}

static void render_heading(const Renderer *renderer, Span span, const char *label, const char *color,
                           const char *message)
{
    const Position position = span_position(renderer->context, span);
    set_color(renderer, "1");
    append_safely(renderer, position.path ? position.path : "kcc");
    if (position.path)
        text_format(renderer->context, renderer->output, ":%u:%u", position.line, position.column);
    text_append(renderer->context, renderer->output, ": ");
    set_color(renderer, color);
    text_format(renderer->context, renderer->output, "%s: ", label);
    set_color(renderer, "0");
    append_safely(renderer, as_valid_utf8(renderer->context, message, strlen(message)));
}

static void render_includes(const Renderer *renderer, Span span, int depth)
{
    Context *context = renderer->context;
    const uint32_t file = span_site(context, span).file;
    const Span directive = file ? source_file(context, file)->included_from : NO_SPAN;
    if (!directive.file || depth == MOST_INCLUDES)
        return;
    render_includes(renderer, directive, depth + 1);
    const Position position = span_position(context, directive);
    text_append(context, renderer->output, "In file included from ");
    append_safely(renderer, position.path);
    text_format(context, renderer->output, ":%u:\n", position.line);
}

static void render_diagnostic(const Renderer *renderer, const Diagnostic *diagnostic)
{
    Context *context = renderer->context;
    const bool is_error = diagnostic->level == LEVEL_ERROR;
    render_includes(renderer, diagnostic->span, 0);
    render_heading(renderer, diagnostic->span, is_error ? "error" : "warning", is_error ? "1;31" : "1;35",
                   diagnostic->message);
    text_format(context, renderer->output, " [%s]\n", diagnostic_row(diagnostic->kind)->name);
    Span shown = span_site(context, diagnostic->span);
    if (shown.file)
        render_snippet(renderer, shown, diagnostic->fix_span, diagnostic->fix);

    const NoteList notes = diagnostic_all_notes(context, diagnostic);
    for (size_t i = 0; i < notes.count; i++) {
        const Span site = span_site(context, notes.items[i].span);
        render_heading(renderer, site, "note", "1;36", notes.items[i].message);
        text_append(context, renderer->output, "\n");
        if (site.file && !span_equal(site, shown))
            render_snippet(renderer, site, NO_SPAN, NULL);
        shown = site;
    }
}

void render_diagnostics_text(Context *context, bool colored, Text *output)
{
    const Renderer renderer = {context, output, colored};
    const Diagnostics *diagnostics = context_diagnostics(context);
    for (size_t i = 0; i < diagnostics->list.count; i++)
        render_diagnostic(&renderer, diagnostics->list.items[i]);
}
