/* Source files, and the spans that point into them.
 *
 * A span says where text was spelled. Text that came out of a macro's body also names that expansion,
 * which in turn has the span of the macro's use, so a diagnostic can retrace the way to the user's line.
 */
#ifndef KCC_SUPPORT_SPANS_H
#define KCC_SUPPORT_SPANS_H

#include "support/list.h"
#include "support/names.h"

typedef struct {
    uint32_t file;   /* from source_add_file(); 0 for no place at all */
    uint32_t offset; /* in bytes */
    uint32_t length;
    uint32_t expansion; /* from source_add_expansion(); 0 outside macros */
} Span;

#define NO_SPAN ((Span){0, 0, 0, 0})

typedef struct {
    uint32_t offset; /* the start of the first line that the mark governs */
    uint32_t line;
    const char *path;
} LineMark;

typedef struct {
    const char *path;
    const char *text; /* UTF-8 but for stray bytes, terminated, with \n line ends */
    uint32_t length;
    Span included_from;
    LIST_OF(uint32_t) line_starts; /* filled on first use */
    LIST_OF(LineMark) line_marks;
} SourceFile;

typedef struct {
    Name macro;
    Span use;
} Expansion;

typedef struct Sources {
    LIST_OF(SourceFile *) files;
    LIST_OF(Expansion) expansions;
} Sources;

typedef struct {
    const char *path;      /* NULL for NO_SPAN */
    uint32_t line, column; /* from 1; columns count characters */
    const char *line_text; /* the whole physical line, not terminated */
    uint32_t line_length;
    uint32_t line_offset; /* of the span's start within line_text, in bytes */
} Position;

/* The text must live as long as the context. */
uint32_t source_add_file(Context *context, const char *path, const char *text, size_t length,
                         Span included_from);
uint32_t source_add_expansion(Context *context, Name macro, Span use);
/* Records a #line directive. Marks come in the order of the file. */
void source_add_line_mark(Context *context, uint32_t file, LineMark mark);
const SourceFile *source_file(Context *context, uint32_t file);
const Expansion *source_expansion(Context *context, uint32_t expansion);

/* Makes the spans of `lender` valid in a new context, for as long as the lender lives. */
void sources_borrow(Context *context, Context *lender);

/* Translates a span of `origin` into one of `context`, which gets its own copy of the files and expansions
 * that the span refers to. */
Span span_import(Context *context, Context *origin, Span span);

/* The place in the user's own text: the span itself, or the outermost macro use that produced it. */
Span span_site(Context *context, Span span);
/* The span from the start of `first` to the end of `last`, as far as one file's text can show it. */
Span span_join(Context *context, Span first, Span last);
/* The empty span just past the end. */
Span span_end(Span span);
bool span_equal(Span left, Span right);
/* The line and column of span_site(). */
Position span_position(Context *context, Span span);
/* The text at the span's site, on one line and shortened if long, for quoting in a message. */
const char *span_excerpt(Context *context, Span span);

#endif
