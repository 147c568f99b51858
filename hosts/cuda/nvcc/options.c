/* Reads nvcc's command line into a Build, by the table in options.def. */
#include "hosts/cuda/nvcc/nvcc.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTED_FILES = 16 };

typedef enum {
    FORM_FLAG,
    FORM_VALUE,       /* -name=VALUE or -name VALUE, as are all that follow */
    FORM_JOINED,      /* also -oVALUE */
    FORM_NUMBER,      /* also -t4 */
    FORM_LIST,        /* A,B */
    FORM_JOINED_LIST, /* also -IA,B */
    FORM_WORDS,       /* a list that nvcc would hand to a shell */
} Form;

typedef struct {
    Build *build;
    /* Options that nvcc does not have. The one that forwards them may come after them. */
    StringList unknown;
    bool forwards_to_compiler, forwards_to_linker;
    int depth;
} Reader;

typedef struct Option Option;

/* One use of an option, with one item of its value. */
typedef struct {
    const Option *option;
    const char *spelling, *value;
} Use;

struct Option {
    const char *long_name, *short_name;
    Form form;
    Goal goal;
    size_t flag, string, list; /* offsets in Build, or 0 */
    const char *choices, *text;
    void (*handle)(Reader *reader, const Use *use);
};

static void read_words(Reader *reader, const StringList *words);

static void add_input(Build *build, InputKind kind, const char *text)
{
    LIST_PUSH(build->context, &build->inputs, (Input){kind, text});
}

static void add_preprocessor_option(Build *build, const char *flag, const char *value)
{
    LIST_PUSH(build->context, &build->preprocessor_options, (PreprocessorOption){flag, value});
}

/* nvcc leaves the quotes around a path to the shell that it runs. */
static const char *without_quotes(Context *context, const char *path)
{
    const size_t length = strlen(path);
    const bool is_quoted = length > 2 && path[0] == '"' && path[length - 1] == '"';
    return is_quoted ? context_copy_text(context, path + 1, length - 2) : path;
}

/* ---- What the rows call ---- */

static void preprocess_with(Reader *reader, const Use *use)
{
    add_preprocessor_option(reader->build, use->option->text,
                            without_quotes(reader->build->context, use->value));
}

static void define_macro(Reader *reader, const Use *use)
{
    add_preprocessor_option(reader->build, "-D", use->option->text);
}

static void pass_to_host(Reader *reader, const Use *use)
{
    Build *build = reader->build;
    APPEND(build, &build->host_options,
           context_format(build->context, "%s%s", use->option->text, use->value));
}

static void warn_of_no_effect(Reader *reader, const Use *use)
{
    diagnose(reader->build->context, DIAGNOSTIC_IGNORED, NO_SPAN, "'%s' has no effect: %s", use->spelling,
             use->option->text);
}

static void refuse(Reader *reader, const Use *use)
{
    FAIL(reader->build, UNSUPPORTED, "'%s' is not supported: %s", use->spelling, use->option->text);
}

static void read_options_file(Reader *reader, const Use *use)
{
    Build *build = reader->build;
    if (++reader->depth > MOST_NESTED_FILES)
        FAIL(build, USAGE, "options files are nested too deeply; does '%s' name itself?", use->value);
    const Text text = read_file(build, use->value);
    const StringList words = split_as_shell(build->context, text_string(&text));
    read_words(reader, &words);
    reader->depth--;
}

static void add_linker_option(Reader *reader, const Use *use)
{
    add_input(reader->build, INPUT_LINKER_OPTION, "-Xlinker");
    add_input(reader->build, INPUT_LINKER_OPTION, use->value);
}

static void add_library_option(Reader *reader, const Use *use)
{
    Context *context = reader->build->context;
    add_input(reader->build, INPUT_LINKER_OPTION,
              context_format(context, "%s%s", use->option->text, without_quotes(context, use->value)));
}

static void forward_to_compiler(Reader *reader, const Use *use)
{
    (void)use;
    reader->forwards_to_compiler = true;
}

static void forward_to_linker(Reader *reader, const Use *use)
{
    (void)use;
    reader->forwards_to_linker = true;
}

static void write_depfile(Reader *reader, const Use *use)
{
    (void)use;
    reader->build->writes_depfile = true;
}

static void set_default_stream(Reader *reader, const Use *use)
{
    if (strcmp(use->value, "per-thread") == 0)
        add_preprocessor_option(reader->build, "-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM=1");
}

static void set_architecture(Reader *reader, const Use *use)
{
    add_architecture(reader->build, use->value);
}

static void set_code(Reader *reader, const Use *use)
{
    add_code_specification(reader->build, use->value);
}

static void set_contraction(Reader *reader, const Use *use)
{
    reader->build->forbids_contraction = strcmp(use->value, "false") == 0;
}

static void set_flushing(Reader *reader, const Use *use)
{
    if (strcmp(use->value, "true") == 0)
        diagnose(reader->build->context, DIAGNOSTIC_IGNORED, NO_SPAN,
                 "'-ftz=true' has no effect: subnormal numbers are kept");
}

static void disable_warnings(Reader *reader, const Use *use)
{
    (void)use;
    APPEND(reader->build, &reader->build->host_options, "-w");
    APPEND(reader->build, &reader->build->device_options, "-w");
    context_diagnostics(reader->build->context)->silence_warnings = true;
}

static void promote_warnings(Reader *reader, const Use *use)
{
    Build *build = reader->build;
    const StringList kinds = split_at_commas(build->context, use->value);
    for (size_t i = 0; i < kinds.count; i++) {
        const char *kind = kinds.items[i];
        const char *for_host = context_format(build->context, "-Werror=%s", kind);
        if (strcmp(kind, "all-warnings") == 0) {
            APPEND(build, &build->host_options, "-Werror");
            APPEND(build, &build->device_options, "-Werror");
        } else if (is_among(kind, "reorder|deprecated-declarations")) {
            APPEND(build, &build->host_options, for_host);
        } else if (is_among(kind, "default-stream-launch|missing-launch-bounds|ext-lambda-captures-this")) {
            diagnose(build->context, DIAGNOSTIC_IGNORED, NO_SPAN,
                     "'%s' has no effect: kcc has no such warning", for_host);
        } else if (strcmp(kind, "cross-execution-space-call") != 0) { /* Such a call is always an error. */
            APPEND(build, &reader->unknown, for_host);
        }
    }
}

/* ---- The table ---- */

#define MAKES(name) .goal = GOAL_##name
#define SETS(member) .flag = offsetof(Build, member)
#define STORES(member) .string = offsetof(Build, member)
#define COLLECTS(member) .list = offsetof(Build, member)
#define ONE_OF(values) .choices = (values)
#define CALLS(function) .handle = (function)
#define PREPROCESSES(flag) CALLS(preprocess_with), .text = (flag)
#define DEFINES(macro) CALLS(define_macro), .text = (macro)
#define FOR_HOST(prefix) CALLS(pass_to_host), .text = (prefix)
#define WARNS(why) CALLS(warn_of_no_effect), .text = (why)
#define REFUSES(why) CALLS(refuse), .text = (why)
#define HARMLESS CALLS(NULL)
#define NO_GPU_CODE "kcc-nvcc builds for the CPU, and makes no GPU code"
#define NO_SUCH_WARNING "kcc has no such warning"

static const Option options[] = {
#define OPTION(long, short, shape, ...) \
    {.long_name = long, .short_name = short, .form = FORM_##shape, __VA_ARGS__},
#include "hosts/cuda/nvcc/options.def"
#undef OPTION
};

static bool is_named(const char *name, const char *text, size_t length)
{
    return name && strlen(name) == length && strncmp(name, text, length) == 0;
}

/* The value is NULL if the word holds none. A whole name wins over a joined value, so -lib is no library. */
static Use find_option(Context *context, const char *word)
{
    const char *name = word + (word[1] == '-' ? 2 : 1);
    const size_t length = strcspn(name, "=");
    for (const Option *option = options; option < options + COUNT_OF(options); option++)
        if ((is_named(option->long_name, name, length) || is_named(option->short_name, name, length)) &&
            (option->form != FORM_FLAG || !name[length]))
            return (Use){option, context_copy_text(context, word, (size_t)(name - word) + length),
                         name[length] ? name + length + 1 : NULL};
    for (const Option *option = options; option < options + COUNT_OF(options); option++) {
        if (!option->short_name || !starts_with(word + 1, option->short_name))
            continue;
        const char *value = word + 1 + strlen(option->short_name);
        if (option->form == FORM_JOINED || option->form == FORM_JOINED_LIST ||
            (option->form == FORM_NUMBER && isdigit((unsigned char)*value)))
            return (Use){option, context_format(context, "-%s", option->short_name), value};
    }
    return (Use){0};
}

static StringList items_of(Context *context, const Use *use)
{
    StringList items = {0};
    if (use->option->form < FORM_LIST) {
        LIST_PUSH(context, &items, use->value);
        return items;
    }
    items = split_at_commas(context, use->value);
    if (use->option->form != FORM_WORDS)
        return items;
    Text line = {0};
    for (size_t i = 0; i < items.count; i++)
        text_format(context, &line, "%s ", items.items[i]);
    return split_as_shell(context, text_string(&line));
}

static void apply(Reader *reader, const Use *use)
{
    Build *build = reader->build;
    const Option *option = use->option;
    char *members = (char *)build;
    if (option->choices && !is_among(use->value, option->choices))
        FAIL(build, USAGE, "%s takes %s, not '%s'", use->spelling, option->choices, use->value);
    if (option->goal > build->goal)
        build->goal = option->goal;
    if (option->flag)
        *(bool *)(members + option->flag) = strcmp(use->value, "false") != 0;
    if (option->string)
        *(const char **)(members + option->string) = without_quotes(build->context, use->value);
    if (option->list)
        APPEND(build, (StringList *)(members + option->list), use->value);
    if (option->handle)
        option->handle(reader, use);
}

static void read_words(Reader *reader, const StringList *words)
{
    Build *build = reader->build;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (word[0] != '-' || !word[1]) {
            if (*word)
                add_input(build, INPUT_LINKED, word);
            continue;
        }
        Use use = find_option(build->context, word);
        /* A bare -Werror is the host compiler's. */
        const bool is_last = i + 1 == words->count;
        if (!use.option || (strcmp(word, "-Werror") == 0 && (is_last || words->items[i + 1][0] == '-'))) {
            APPEND(build, &reader->unknown, word);
            /* Its place among the libraries may matter, as that of -Wl,--whole-archive does. */
            if (starts_with(word, "-Wl,"))
                add_input(build, INPUT_LINKER_OPTION, word);
            continue;
        }
        if (!use.value && use.option->form != FORM_FLAG && is_last)
            FAIL(build, USAGE, "%s needs a value", word);
        if (!use.value)
            use.value = use.option->form == FORM_FLAG ? "" : words->items[++i];
        const StringList items = items_of(build->context, &use);
        for (size_t item = 0; item < items.count; item++)
            apply(reader, &(Use){use.option, use.spelling, items.items[item]});
    }
}

/* ---- After the last word ---- */

static void forward_unknown_options(const Reader *reader)
{
    Build *build = reader->build;
    for (size_t i = 0; i < reader->unknown.count; i++) {
        const char *word = reader->unknown.items[i];
        if (!reader->forwards_to_compiler && !reader->forwards_to_linker)
            FAIL(build, USAGE, "unknown option '%s'; -Xcompiler passes an option to the host compiler", word);
        if (starts_with(word, "-Wl,"))
            continue;
        if (reader->forwards_to_compiler)
            APPEND(build, &build->host_options, word);
        else
            add_input(build, INPUT_LINKER_OPTION, word);
    }
}

/* nvcc has the host compiler preprocess the device half too, so what -Xcompiler tells it holds for both. */
static void share_host_options(Reader *reader)
{
    Build *build = reader->build;
    static const char *const flags[] = {"-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-include"};
    const StringList words = build->host_options;
    build->host_options = (StringList){0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i], *flag = NULL;
        for (size_t f = 0; f < COUNT_OF(flags); f++)
            if (starts_with(word, flags[f]))
                flag = flags[f];
        if (flag && word[strlen(flag)])
            add_preprocessor_option(build, flag, word + strlen(flag));
        else if (flag && i + 1 < words.count)
            add_preprocessor_option(build, flag, words.items[++i]);
        else if (starts_with(word, "-std=") && strstr(word, "++"))
            build->standard = word + strlen("-std=");
        else if (is_among(word, "-MD|-MMD|-MP"))
            read_words(reader, &(StringList){.items = &words.items[i], .count = 1});
        else if (is_among(word, "-MF|-MT") && i + 1 < words.count)
            read_words(reader, &(StringList){.items = &words.items[i++], .count = 2});
        else
            APPEND(build, &build->host_options, word);
    }
}

static InputKind kind_of_file(const Build *build, const char *path)
{
    const char *extension = file_extension(path);
    if (strcmp(path, "-") == 0)
        FAIL(build, USAGE, "a source must be a file, not standard input");
    if (is_among(extension, ".o|.obj|.a|.lib|.so") || strstr(file_name(path), ".so."))
        return INPUT_LINKED;
    const char *language = build->language ? build->language : extension + (*extension == '.');
    if (strcmp(language, "cu") == 0)
        return INPUT_CUDA;
    if (is_among(language, "c|i"))
        return INPUT_C;
    if (is_among(language, "c++|cc|cpp|cxx|C|ii"))
        return INPUT_CPLUSPLUS;
    if (is_among(language, "ptx|cubin|fatbin"))
        FAIL(build, UNSUPPORTED, "'%s' is GPU code, which a CPU cannot run", path);
    FAIL(build, USAGE, "the language of '%s' is unknown; name it with -x c, -x c++ or -x cu", path);
}

static void read_variable(Reader *reader, const char *name)
{
    const char *value = getenv(name);
    const StringList words = split_as_shell(reader->build->context, value ? value : "");
    read_words(reader, &words);
}

void read_command_line(Build *build, const char *const *words)
{
    Reader reader = {.build = build};
    StringList list = {0};
    append_words(build->context, &list, words);
    build->host_compiler = getenv("NVCC_CCBIN");
    read_variable(&reader, "NVCC_PREPEND_FLAGS");
    read_words(&reader, &list);
    read_variable(&reader, "NVCC_APPEND_FLAGS");
    forward_unknown_options(&reader);
    share_host_options(&reader);
}

void classify_inputs(Build *build)
{
    for (size_t i = 0; i < build->inputs.count; i++) {
        Input *input = &build->inputs.items[i];
        if (input->kind == INPUT_LINKED)
            input->kind = kind_of_file(build, input->text);
    }
}
