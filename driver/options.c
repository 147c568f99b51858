/* Reads options in the forms that C compilers have made familiar, and applies the compilation's own. */
#include "driver/options.h"

#include "passes/occupancy/architectures.h"
#include "support/limits.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    TARGET,
    DIALECT,
    DEFINE,
    UNDEFINE,
    INCLUDE_DIRECTORY,
    FORCED_INCLUDE,
    OPTIMIZE,
    LINE_INFORMATION,
    POSITION_INDEPENDENT,
    NO_WARNINGS,
    WARNING,
    BLOCK,
    ASSUME,
    KERNEL,
    DEFAULT_DEVICE,
    ARCHITECTURE,
    MAX_SHARED,
    REPAIR_BARRIERS,
    DOUBLE_TYPE,
    CONTRACTION,
    CPU,
    DIAGNOSTICS,
};

static const Option options[] = {
    {"-target", FORM_EQUALS, TARGET, 0},
    {"--target", FORM_EQUALS, TARGET, 0},
    {"-x", FORM_JOINED, DIALECT, 0},
    {"-D", FORM_JOINED, DEFINE, 0},
    {"-U", FORM_JOINED, UNDEFINE, 0},
    {"-I", FORM_JOINED, INCLUDE_DIRECTORY, 0},
    {"-include", FORM_EQUALS, FORCED_INCLUDE, 0},
    {"-O", FORM_SUFFIX, OPTIMIZE, 0},
    {"-g", FORM_FLAG, LINE_INFORMATION, 0},
    {"-fPIC", FORM_FLAG, POSITION_INDEPENDENT, 0},
    {"-w", FORM_FLAG, NO_WARNINGS, 0},
    {"-W", FORM_SUFFIX, WARNING, 0},
    {"--block", FORM_EQUALS, BLOCK, 0},
    {"--assume", FORM_EQUALS, ASSUME, 0},
    {"--kernel", FORM_EQUALS, KERNEL, 0},
    {"--default-device", FORM_FLAG, DEFAULT_DEVICE, 0},
    {"-default-device", FORM_FLAG, DEFAULT_DEVICE, 0},
    {"--arch", FORM_EQUALS, ARCHITECTURE, 0},
    {"--max-shared", FORM_EQUALS, MAX_SHARED, 0},
    {"-frepair-barriers", FORM_FLAG, REPAIR_BARRIERS, 0},
    {"-fdouble", FORM_EQUALS, DOUBLE_TYPE, 0},
    {"-ffp-contract", FORM_EQUALS, CONTRACTION, 0},
    {"-mcpu", FORM_EQUALS, CPU, 0},
    {"--diagnostics", FORM_EQUALS, DIAGNOSTICS, 0},
};

/* What follows the option's name in `word`, or NULL if the word is not this option. */
static const char *match(const Option *option, const char *word)
{
    const size_t length = strlen(option->name);
    if (strncmp(word, option->name, length) != 0)
        return NULL;
    const char *rest = word + length;
    const bool fits = !*rest || option->form == FORM_JOINED || option->form == FORM_SUFFIX ||
                      (option->form != FORM_FLAG && *rest == '=');
    return fits ? rest : NULL;
}

const Option *option_take(OptionReader *reader, const Option *table, size_t count, const char **value)
{
    for (const Option *option = table; option < table + count; option++) {
        const char *rest = match(option, reader->words[reader->next]);
        if (!rest)
            continue;
        reader->next++;
        const bool needs_value = option->form == FORM_JOINED || option->form == FORM_EQUALS;
        if (*rest && (option->form == FORM_EQUALS || option->form == FORM_OPTIONAL))
            rest++;
        else if (!*rest && needs_value && reader->next < reader->count)
            rest = reader->words[reader->next++];
        if (!*rest && needs_value)
            diagnose_fatal(reader->context, DIAGNOSTIC_USAGE, NO_SPAN, "%s needs a value", option->name);
        *value = context_copy_string(reader->context, rest);
        return option;
    }
    return NULL;
}

static const char *did_you_mean(Context *context, const char *prefix, const Suggestion *suggestion)
{
    return suggestion->best ? context_format(context, "; did you mean '%s%s'?", prefix, suggestion->best)
                            : "";
}

void option_refuse(const OptionReader *reader, const Option *more, size_t count)
{
    const char *word = reader->words[reader->next];
    Suggestion suggestion = {.word = context_copy_text(reader->context, word, strcspn(word, "="))};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        suggestion_offer(&suggestion, options[i].name);
    for (size_t i = 0; i < count; i++)
        suggestion_offer(&suggestion, more[i].name);
    diagnose_fatal(reader->context, DIAGNOSTIC_USAGE, NO_SPAN, "unknown option '%s'%s", word,
                   did_you_mean(reader->context, "", &suggestion));
}

/* Returns the end of a decimal number within the bounds, or NULL. */
static const char *read_number(const char *text, uint64_t least, uint64_t most, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && !errno && *number >= least && *number <= most ? end : NULL;
}

uint64_t option_number(Context *context, const char *option, const char *value, uint64_t least, uint64_t most)
{
    uint64_t number;
    const char *end = read_number(value, least, most, &number);
    if (!end || *end)
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least,
                       most, value);
    return number;
}

double option_real(Context *context, const char *option, const char *value, double least)
{
    char *end;
    const double number = strtod(value, &end);
    if (*end || !(number >= least && number <= 1e9))
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "%s takes a number from %g to 1e9, not '%s'",
                       option, least, value);
    return number;
}

void option_dimensions(Context *context, const char *option, const char *value, uint64_t most,
                       uint32_t dimensions[3])
{
    dimensions[0] = dimensions[1] = dimensions[2] = 1;
    const char *text = value;
    for (int axis = 0; axis < 3; axis++) {
        uint64_t number;
        text = read_number(text, 1, most, &number);
        dimensions[axis] = (uint32_t)number;
        if (text && !*text)
            return;
        if (!text || *text != ',')
            break;
        text++;
    }
    diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                   "%s takes X[,Y[,Z]], each from 1 to %" PRIu64 ", not '%s'", option, most, value);
}

const char *dimensions_text(Context *context, const uint32_t sizes[3])
{
    if (sizes[2] > 1)
        return context_format(context, "%u,%u,%u", sizes[0], sizes[1], sizes[2]);
    return sizes[1] > 1 ? context_format(context, "%u,%u", sizes[0], sizes[1])
                        : context_format(context, "%u", sizes[0]);
}

/* The position of `value` among `choices`, which are written "a|b|c". */
static unsigned choose(Context *context, const Option *option, const char *value, const char *choices)
{
    unsigned index = 0;
    for (const char *choice = choices; *choice; index++) {
        const size_t length = strcspn(choice, "|");
        if (strlen(value) == length && strncmp(value, choice, length) == 0)
            return index;
        choice += length + (choice[length] == '|');
    }
    diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "%s takes %s, not '%s'", option->name, choices, value);
}

static bool skip_prefix(const char **text, const char *prefix)
{
    const bool matches = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += matches ? strlen(prefix) : 0;
    return matches;
}

static void apply_warning_option(Context *context, const char *value)
{
    Diagnostics *diagnostics = context_diagnostics(context);
    const char *name = value;
    const signed char sign = skip_prefix(&name, "no-") ? -1 : 1;
    if (strcmp(name, "error") == 0) {
        diagnostics->warnings_are_errors = sign > 0;
        return;
    }
    /* Every warning that these would turn on is on already. */
    if (strcmp(name, "all") == 0 || strcmp(name, "extra") == 0)
        return;
    const bool is_promotion = skip_prefix(&name, "error=");
    Suggestion suggestion = {.word = name};
    for (int kind = 0; kind < DIAGNOSTIC_KIND_COUNT; kind++) {
        suggestion_offer(&suggestion, diagnostic_row((DiagnosticKind)kind)->name);
        if (strcmp(name, diagnostic_row((DiagnosticKind)kind)->name) != 0)
            continue;
        if (is_promotion)
            diagnostics->promotions[kind] = sign;
        if (!is_promotion || sign > 0)
            diagnostics->choices[kind] = sign;
        return;
    }
    const char *prefix = context_format(context, "-W%.*s", (int)(name - value), value);
    diagnose(context, DIAGNOSTIC_IGNORED, NO_SPAN, "no warning is named '%s'%s", name,
             did_you_mean(context, prefix, &suggestion));
}

static void add_block(Compilation *compilation, const char *value)
{
    BlockOption block = {.text = value, .kernels_before = compilation->parse.kernels.count};
    option_dimensions(compilation->context, "--block", value, LIMIT_BLOCK_THREADS, block.size);
    const uint32_t threads = block.size[0] * block.size[1] * block.size[2];
    if (threads > LIMIT_BLOCK_THREADS)
        diagnose_fatal(compilation->context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "--block=%s has %u threads, but a block holds at most %d", value, threads,
                       LIMIT_BLOCK_THREADS);
    LIST_PUSH(compilation->context, &compilation->parse.blocks, block);
}

static void apply(Compilation *compilation, const Option *option, const char *value)
{
    Context *context = compilation->context;
    Settings *settings = &compilation->settings;
    switch (option->id) {
    case TARGET:
        settings->target = (Target)choose(context, option, value, "llvm|cuda|opencl|metal");
        compilation->has_target = true;
        break;
    case DIALECT:
        compilation->parse.dialect = (Dialect)choose(context, option, value, "k|opencl|cuda");
        compilation->has_dialect = true;
        break;
    case DEFINE:
    case UNDEFINE:
        LIST_PUSH(context, &compilation->source.macros, (MacroOption){option->id == DEFINE, value});
        break;
    case INCLUDE_DIRECTORY:
        LIST_PUSH(context, &compilation->source.include_directories, value);
        break;
    case FORCED_INCLUDE:
        LIST_PUSH(context, &compilation->source.forced_includes, value);
        break;
    case OPTIMIZE:
        settings->optimization = *value ? choose(context, option, value, "0|1|2|3") : 3;
        break;
    case LINE_INFORMATION:
        settings->line_information = true;
        break;
    case POSITION_INDEPENDENT: /* objects always are */
        break;
    case NO_WARNINGS:
        context_diagnostics(context)->silence_warnings = true;
        break;
    case WARNING:
        apply_warning_option(context, value);
        break;
    case BLOCK:
        add_block(compilation, value);
        break;
    case ASSUME:
        LIST_PUSH(context, &compilation->parse.assumptions, value);
        break;
    case KERNEL:
        LIST_PUSH(context, &compilation->parse.kernels, value);
        break;
    case DEFAULT_DEVICE:
        compilation->parse.is_device_default = true;
        break;
    case ARCHITECTURE:
        if (!architecture_find(value))
            diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "unknown architecture '%s'; --arch takes %s",
                           value, architecture_names(context));
        settings->architecture = value;
        break;
    case MAX_SHARED:
        settings->max_shared = option_number(context, option->name, value, 0, UINT32_MAX);
        settings->has_max_shared = true;
        break;
    case REPAIR_BARRIERS:
        settings->repair_barriers = true;
        break;
    case DOUBLE_TYPE:
        settings->double_as_float = choose(context, option, value, "double|float") == 1;
        break;
    case CONTRACTION:
        settings->no_contraction = choose(context, option, value, "off|on|fast") == 0;
        break;
    case CPU:
        settings->cpu = value;
        break;
    case DIAGNOSTICS:
        compilation->diagnostic_format = (DiagnosticFormat)choose(context, option, value, "text|json|sarif");
        break;
    }
}

bool option_take_for_compilation(OptionReader *reader, Compilation *compilation)
{
    const char *value;
    size_t word = reader->next;
    const Option *option = option_take(reader, options, COUNT_OF(options), &value);
    if (!option)
        return false;
    apply(compilation, option, value);
    for (; word < reader->next; word++)
        LIST_PUSH(reader->context, &compilation->words, (OptionWord){reader->words[word], option->name});
    return true;
}

void options_apply(Compilation *compilation, const StringList *words)
{
    for (OptionReader reader = {compilation->context, words->items, words->count, 0};
         reader.next < reader.count;)
        if (!option_take_for_compilation(&reader, compilation))
            option_refuse(&reader, NULL, 0);
}
