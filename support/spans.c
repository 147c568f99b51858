/* Spans hold only offsets. Lines and columns are worked out here, when something is reported. */
#include "support/spans.h"

#include "support/characters.h"

#include <ctype.h>
#include <string.h>

uint32_t source_add_file(Context *context, const char *path, const char *text, size_t length,
                         Span included_from)
{
    SourceFile *file = NEW(context, SourceFile);
    *file =
        (SourceFile){.path = path, .text = text, .length = (uint32_t)length, .included_from = included_from};
    LIST_PUSH(context, &context_sources(context)->files, file);
    return (uint32_t)context_sources(context)->files.count;
}

uint32_t source_add_expansion(Context *context, Name macro, Span use)
{
    LIST_PUSH(context, &context_sources(context)->expansions, (Expansion){macro, use});
    return (uint32_t)context_sources(context)->expansions.count;
}

static SourceFile *file_at(Context *context, uint32_t file)
{
    return context_sources(context)->files.items[file - 1];
}

void source_add_line_mark(Context *context, uint32_t file, LineMark mark)
{
    LIST_PUSH(context, &file_at(context, file)->line_marks, mark);
}

const SourceFile *source_file(Context *context, uint32_t file)
{
    return file_at(context, file);
}

const Expansion *source_expansion(Context *context, uint32_t expansion)
{
    return &context_sources(context)->expansions.items[expansion - 1];
}

void sources_borrow(Context *context, Context *lender)
{
    const Sources *lent = context_sources(lender);
    Sources *sources = context_sources(context);
    sources->expansions = lent->expansions;
    /* Each file is copied, because its table of lines is filled in on first use. */
    for (size_t i = 0; i < lent->files.count; i++)
        *LIST_PUSH(context, &sources->files, NEW(context, SourceFile)) = *lent->files.items[i];
}

static uint32_t import_file(Context *context, Context *origin, const SourceFile *file)
{
    const Span included_from = span_import(context, origin, file->included_from);
    const Sources *sources = context_sources(context);
    for (uint32_t number = 1; number <= sources->files.count; number++) {
        const SourceFile *known = file_at(context, number);
        if (strcmp(known->path, file->path) == 0 && strcmp(known->text, file->text) == 0 &&
            span_equal(known->included_from, included_from))
            return number;
    }
    const uint32_t number =
        source_add_file(context, context_copy_string(context, file->path),
                        context_copy_string(context, file->text), file->length, included_from);
    for (size_t i = 0; i < file->line_marks.count; i++) {
        LineMark mark = file->line_marks.items[i];
        mark.path = context_copy_string(context, mark.path);
        source_add_line_mark(context, number, mark);
    }
    return number;
}

Span span_import(Context *context, Context *origin, Span span)
{
    if (span.file)
        span.file = import_file(context, origin, file_at(origin, span.file));
    if (span.expansion) {
        const Expansion *expansion = source_expansion(origin, span.expansion);
        span.expansion = source_add_expansion(context, name_intern(context, expansion->macro),
                                              span_import(context, origin, expansion->use));
    }
    return span;
}

Span span_site(Context *context, Span span)
{
    while (span.expansion)
        span = source_expansion(context, span.expansion)->use;
    return span;
}

Span span_join(Context *context, Span first, Span last)
{
    if (!first.file)
        return last;
    if (first.expansion != last.expansion) {
        first = span_site(context, first);
        last = span_site(context, last);
    }
    if (first.file == last.file && last.offset + last.length > first.offset + first.length)
        first.length = last.offset + last.length - first.offset;
    return first;
}

Span span_end(Span span)
{
    return (Span){span.file, span.offset + span.length, 0, span.expansion};
}

bool span_equal(Span left, Span right)
{
    return memcmp(&left, &right, sizeof left) == 0;
}

static void index_lines(Context *context, SourceFile *file)
{
    LIST_PUSH(context, &file->line_starts, 0);
    for (uint32_t i = 0; i < file->length; i++)
        if (file->text[i] == '\n')
            LIST_PUSH(context, &file->line_starts, i + 1);
}

/* Counts the items at or before `offset`. Each item starts with its offset, and they are sorted by it. */
static size_t count_up_to(const void *items, size_t count, size_t item_size, uint32_t offset)
{
    size_t low = 0;
    while (low < count) {
        const size_t middle = (low + count) / 2;
        if (*(const uint32_t *)((const char *)items + middle * item_size) <= offset)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static uint32_t physical_line(const SourceFile *file, uint32_t offset)
{
    return (uint32_t)count_up_to(file->line_starts.items, file->line_starts.count, sizeof(uint32_t), offset);
}

Position span_position(Context *context, Span span)
{
    /* Counting characters along a huge line at every call would take quadratic time. */
    enum { LONGEST_COUNTED_LINE = 4096 };
    span = span_site(context, span);
    if (!span.file)
        return (Position){0};
    SourceFile *file = file_at(context, span.file);
    if (!file->line_starts.count)
        index_lines(context, file);
    const uint32_t offset = span.offset < file->length ? span.offset : file->length;
    const uint32_t line = physical_line(file, offset), start = file->line_starts.items[line - 1];
    const uint32_t end = line < file->line_starts.count ? file->line_starts.items[line] - 1 : file->length;
    Position position = {file->path,         line,        offset - start + 1,
                         file->text + start, end - start, offset - start};
    const uint32_t counted =
        position.line_offset < LONGEST_COUNTED_LINE ? position.line_offset : LONGEST_COUNTED_LINE;
    position.column -= counted - (uint32_t)character_count(position.line_text, counted);

    const size_t marks =
        count_up_to(file->line_marks.items, file->line_marks.count, sizeof(LineMark), offset);
    if (marks) {
        const LineMark *mark = &file->line_marks.items[marks - 1];
        position.line = mark->line + line - physical_line(file, mark->offset);
        position.path = mark->path ? mark->path : file->path;
    }
    return position;
}

const char *span_excerpt(Context *context, Span span)
{
    enum { LONGEST_EXCERPT = 60 };
    span = span_site(context, span);
    if (!span.file)
        return "";
    const SourceFile *file = file_at(context, span.file);
    Text excerpt = {0};
    for (uint32_t i = span.offset; i < span.offset + span.length && i < file->length; i++) {
        const char byte = file->text[i];
        if (excerpt.length >= LONGEST_EXCERPT && !is_continuation_byte(byte)) {
            text_append(context, &excerpt, "...");
            break;
        }
        if (!isspace((unsigned char)byte))
            text_append_bytes(context, &excerpt, &byte, 1);
        else if (excerpt.length && excerpt.bytes[excerpt.length - 1] != ' ')
            text_append(context, &excerpt, " ");
    }
    return text_string(&excerpt);
}
