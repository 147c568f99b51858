/* Long lines are broken as a person would: after the loosest operator among the fewest brackets, with the
 * rest aligned under the open bracket. It works on the printed text, where every binary operator stands
 * between spaces. */
#include <limits.h>
#include <string.h>

#include "codegen/source/printer.h"

enum {
    SHORTEST_PIECE = 24,
    DEEPEST_ALIGNMENT = LINE_WIDTH / 2,
    TRACKED_BRACKETS = 16,
    LONGEST_SIGN = 3,
    NO_BREAK = INT_MAX
};

typedef struct {
    const char *next, *end;
    size_t column, depth;
    int cost;                         /* of the latest break in this line, or 0 */
    size_t margins[TRACKED_BRACKETS]; /* for each depth, where a continuation starts */
} LineCursor;

/* Steps over one character, or one string. */
static void advance(LineCursor *cursor)
{
    const char *start = cursor->next++;
    if (*start == '"') {
        while (cursor->next < cursor->end && *cursor->next != '"')
            cursor->next += *cursor->next == '\\' ? 2 : 1;
        cursor->next = cursor->next < cursor->end ? cursor->next + 1 : cursor->end;
    }
    cursor->column += (size_t)(cursor->next - start);
    if (strchr(")]}", *start) && cursor->depth > 0) {
        cursor->depth--;
    } else if (strchr("([{", *start) && ++cursor->depth < TRACKED_BRACKETS) {
        cursor->margins[cursor->depth] = cursor->column <= DEEPEST_ALIGNMENT
                                             ? cursor->column
                                             : cursor->margins[cursor->depth - 1] + INDENT_WIDTH;
    }
}

/* The cost of a break at the cursor, which must be at least LONGEST_SIGN characters into the text. */
static int break_cost(const LineCursor *cursor)
{
    static const char *const loosest_first[][4] = {
        {";"},
        {","},
        {" :"},
        {" ?"},
        {" ||"},
        {" &&"},
        {" |"},
        {" ^"},
        {" &"},
        {" ==", " !="},
        {" <", " >", " <=", " >="},
        {" <<", " >>"},
        {" +", " -"},
        {" *", " /", " %"},
        {" =", " +=", " -="},
    };
    for (size_t rank = 0; *cursor->next == ' ' && rank < COUNT_OF(loosest_first); rank++) {
        for (size_t index = 0; index < COUNT_OF(loosest_first[rank]) && loosest_first[rank][index]; index++) {
            const char *sign = loosest_first[rank][index];
            if (memcmp(cursor->next - strlen(sign), sign, strlen(sign)) == 0)
                return (int)(cursor->depth * COUNT_OF(loosest_first) + rank);
        }
    }
    return NO_BREAK;
}

/* The cursor at the cheapest break that fits, else at the first one, else at the line's end. If the cursor is
 * within a list item that has already been broken, the break is after that item, so that the next one starts
 * a line. */
static LineCursor find_break(LineCursor cursor)
{
    bool fits = cursor.column + (size_t)(cursor.end - cursor.next) <= LINE_WIDTH;
    size_t earliest = cursor.column + strspn(cursor.next, " ") + SHORTEST_PIECE;
    LineCursor best = cursor;
    best.cost = NO_BREAK;
    for (; cursor.next < cursor.end && (cursor.column <= LINE_WIDTH || best.cost == NO_BREAK);
         advance(&cursor)) {
        int cost = cursor.column >= LONGEST_SIGN ? break_cost(&cursor) : NO_BREAK;
        if (cost < cursor.cost && strchr(",;", cursor.next[-1])) {
            cursor.cost = cost;
            return cursor;
        }
        if (!fits && cursor.column >= earliest && cost != NO_BREAK && cost <= best.cost) {
            best = cursor;
            best.cost = cost;
        }
    }
    return best.cost == NO_BREAK ? cursor : best;
}

static void put_wrapped_line(SourcePrinter *printer, const char *line, const char *end)
{
    size_t indent = strspn(line, " ");
    LineCursor cursor = {.next = line, .end = end, .margins = {indent + INDENT_WIDTH}};
    for (;;) {
        const char *piece = cursor.next;
        cursor = find_break(cursor);
        text_append_bytes(printer->context, printer->output, piece, (size_t)(cursor.next - piece));
        if (cursor.next == end)
            return;
        cursor.next++;
        cursor.column = cursor.margins[cursor.depth < TRACKED_BRACKETS ? cursor.depth : TRACKED_BRACKETS - 1];
        put(printer, "\n");
        text_repeat(printer->context, printer->output, ' ', cursor.column);
    }
}

void put_wrapped(SourcePrinter *printer, const char *text)
{
    while (*text != '\0') {
        const char *end = text + strcspn(text, "\n");
        put_wrapped_line(printer, text, end);
        text = end + (*end == '\n');
        put(printer, *end == '\n' ? "\n" : "");
    }
}
