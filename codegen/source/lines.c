/* Lines, indentation, brackets and #line. */
#include <string.h>

#include "codegen/source/printer.h"

void put(SourcePrinter *printer, const char *text)
{
    text_append(printer->context, printer->output, text);
}

void put_format(SourcePrinter *printer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = context_format_list(printer->context, format, arguments);
    va_end(arguments);
    put(printer, text);
}

void new_line(SourcePrinter *printer)
{
    put(printer, "\n");
    printer->line++;
    text_repeat(printer->context, printer->output, ' ', (size_t)printer->depth * INDENT_WIDTH);
}

void start_line(SourcePrinter *printer, Span span)
{
    if (printer->module->settings->line_information && span.file) {
        Position position = span_position(printer->context, span);
        if (position.path != printer->path || position.line != printer->line + 1)
            put_format(printer, "\n#line %u", position.line ? position.line : 1);
        if (position.path != printer->path) {
            put(printer, " ");
            text_append_quoted(printer->context, printer->output, position.path, strlen(position.path));
        }
        printer->path = position.path;
        printer->line = position.line - 1;
    }
    new_line(printer);
}

bool open_bracket(SourcePrinter *printer, Precedence own, Precedence needed)
{
    if (own < needed)
        put(printer, "(");
    return own < needed;
}

void close_bracket(SourcePrinter *printer, bool is_open)
{
    if (is_open)
        put(printer, ")");
}

void write_once(SourcePrinter *printer, Text *section, const char *text)
{
    if (map_add(printer->context, &printer->written, name_intern(printer->context, text)))
        text_append(printer->context, section, text);
}
