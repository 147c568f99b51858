/* A profile as a table for people, and as JSON. */
#include "checker/interpreter/profile.h"

#include "ir/query.h"
#include "support/characters.h"
#include "support/json.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const struct {
    const char *key;
    const char *headings[2]; /* NULL for a counter that has no column */
    bool is_optional;        /* its column is left out when it would be empty */
} counters[COUNTER_TOTAL] = {
    [COUNTER_GLOBAL_LOADS] = {"global_loads", {"global", "loads"}, false},
    [COUNTER_GLOBAL_STORES] = {"global_stores", {"global", "stores"}, false},
    [COUNTER_GLOBAL_ATOMICS] = {"global_atomics", {"global", "atomics"}, true},
    [COUNTER_SECTORS] = {"sectors", {"", "coalesced"}, false},
    [COUNTER_LEAST_SECTORS] = {"ideal_sectors", {NULL, NULL}, false},
    [COUNTER_SHARED_LOADS] = {"shared_loads", {"shared", "loads"}, false},
    [COUNTER_SHARED_STORES] = {"shared_stores", {"shared", "stores"}, false},
    [COUNTER_SHARED_ATOMICS] = {"shared_atomics", {"shared", "atomics"}, true},
    [COUNTER_BANK_CONFLICTS] = {"bank_conflicts", {"bank", "conflicts"}, false},
    [COUNTER_BARRIERS] = {"barriers", {"", "barriers"}, false},
};

/* ---- Text ---- */

enum { LABEL_WIDTH = 9, SOURCE_WIDTH = 60 };

typedef struct {
    Context *context;
    Text *output;
    int widths[COUNTER_TOTAL]; /* 0 for a column that is left out */
} Table;

static const char *cell_text(Context *context, const uint64_t *values, Counter counter, uint64_t divisor)
{
    uint64_t value = values[counter];
    if (value == 0)
        return "-";
    if (counter == COUNTER_SECTORS)
        return context_format(context, "%" PRIu64 "%%", 100 * values[COUNTER_LEAST_SECTORS] / value);
    if (value % divisor != 0)
        return context_format(context, "%.1f", (double)value / (double)divisor);
    return context_format(context, "%" PRIu64, value / divisor);
}

static void print_headings(const Table *table, size_t row)
{
    text_format(table->context, table->output, "%*s", LABEL_WIDTH, row ? "line" : "");
    for (Counter counter = 0; counter < COUNTER_TOTAL; counter++)
        if (table->widths[counter] && (row || counter != COUNTER_BARRIERS))
            text_format(table->context, table->output, "  %*s", table->widths[counter],
                        counters[counter].headings[row]);
    text_append(table->context, table->output, "\n");
}

static void print_source(const Table *table, const Position *position)
{
    const char *text = as_valid_utf8(table->context, position->line_text, position->line_length);
    const char *end = text + strlen(text);
    while (text < end && isspace((unsigned char)*text))
        text++;
    const char *cut = end - text > SOURCE_WIDTH ? text + SOURCE_WIDTH : end;
    while (cut < end && (*cut & 0xC0) == 0x80) /* finish a UTF-8 character */
        cut++;
    text_append(table->context, table->output, "  ");
    for (; text < cut; text++)
        text_append_bytes(table->context, table->output, iscntrl((unsigned char)*text) ? " " : text, 1);
    text_append(table->context, table->output, cut < end ? "..." : "");
}

static void print_row(const Table *table, const char *label, const uint64_t *values, uint64_t divisor,
                      const Position *source)
{
    text_format(table->context, table->output, "%*s", LABEL_WIDTH, label);
    for (Counter counter = 0; counter < COUNTER_TOTAL; counter++)
        if (table->widths[counter])
            text_format(table->context, table->output, "  %*s", table->widths[counter],
                        cell_text(table->context, values, counter, divisor));
    if (source)
        print_source(table, source);
    text_append(table->context, table->output, "\n");
}

void profile_print(Context *context, const Profile *profile, Text *output)
{
    Table table = {context, output, {0}};
    for (Counter counter = 0; counter < COUNTER_TOTAL; counter++) {
        if (!counters[counter].headings[0] ||
            (counters[counter].is_optional && profile->totals[counter] == 0))
            continue;
        const char *texts[] = {counters[counter].headings[0], counters[counter].headings[1],
                               cell_text(context, profile->totals, counter, 1),
                               cell_text(context, profile->totals, counter, profile->block_count)};
        for (size_t index = 0; index < COUNT_OF(texts); index++)
            if ((int)strlen(texts[index]) > table.widths[counter])
                table.widths[counter] = (int)strlen(texts[index]);
    }
    text_format(context, output, "profile of %s: ", profile->kernel->name);
    if (profile->launch_count > 1)
        text_format(context, output, "%" PRIu64 " launches, ", profile->launch_count);
    text_format(context, output, "%" PRIu64 " block%s of %s%u thread%s\n", profile->block_count,
                profile->block_count == 1 ? "" : "s", profile->has_smaller_blocks ? "up to " : "",
                profile->thread_count, profile->thread_count == 1 ? "" : "s");
    print_headings(&table, 0);
    print_headings(&table, 1);
    const char *path = span_position(context, profile->kernel->span).path;
    for (size_t index = 0; index < profile->lines.count; index++) {
        const ProfiledLine *line = profile->lines.items[index];
        if (strcmp(line->position.path, path) != 0) {
            path = line->position.path;
            text_format(context, output, "%s:\n", path);
        }
        print_row(&table, context_format(context, "%u", line->position.line), line->counters, 1,
                  &line->position);
    }
    print_row(&table, "total", profile->totals, 1, NULL);
    print_row(&table, "per block", profile->totals, profile->block_count, NULL);
}

/* ---- JSON ---- */

static json_t *add_counters(json_t *object, const uint64_t *values)
{
    for (Counter counter = 0; counter < COUNTER_TOTAL; counter++)
        json_object_set_new(object, counters[counter].key, json_integer((json_int_t)values[counter]));
    return object;
}

static json_t *array_json(Context *context, const ProfiledArray *array)
{
    const Padding *best = array->best;
    json_t *padding = !best ? json_null()
                            : json_pack("{sI sI sI ss}", "every_bytes", (json_int_t)best->period, "add_bytes",
                                        (json_int_t)best->gap, "bank_conflicts", (json_int_t)best->conflicts,
                                        "advice", profile_padding_advice(context, array));
    return json_pack("{ss sI so}", "name", variable_public_name(context, array->object->variable),
                     "bank_conflicts", (json_int_t)array->conflicts, "padding", padding);
}

json_t *profile_json(Context *context, const Profile *profile)
{
    json_t *lines = json_array(), *arrays = json_array();
    for (size_t index = 0; index < profile->lines.count; index++) {
        const ProfiledLine *line = profile->lines.items[index];
        json_t *place = json_pack("{so? sI}", "file", json_from_text(context, line->position.path), "line",
                                  (json_int_t)line->position.line);
        json_array_append_new(lines, add_counters(place, line->counters));
    }
    for (size_t index = 0; index < profile->arrays.count; index++)
        json_array_append_new(arrays, array_json(context, profile->arrays.items[index]));
    json_t *object =
        json_pack("{ss sI sI so so so}", "kernel", profile->kernel->name, "blocks",
                  (json_int_t)profile->block_count, "threads_per_block", (json_int_t)profile->thread_count,
                  "total", add_counters(json_object(), profile->totals), "lines", lines, "arrays", arrays);
    if (profile->launch_count)
        json_object_set_new(object, "launches", json_integer((json_int_t)profile->launch_count));
    return object;
}
