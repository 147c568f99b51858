/* #include: finding headers and opening them. Only regular files can be included: a device or a pipe might
 * never end. */
#include "lexer/decode.h"
#include "lexer/preprocessor.h"
#include "support/characters.h"
#include "support/limits.h"

#include <errno.h>

/* Each #include counts as at least INCLUDE_BYTES, so the total bounds the number of files as well as their
 * size. */
enum { TOTAL_BYTES = 4 * LIMIT_FILE_BYTES, INCLUDE_BYTES = 4096 };

typedef struct {
    const char *name;
    bool is_angled;
    Span span;
    HeaderNeed need;
} HeaderName;

static void spend_bytes(Preprocessor *preprocessor, size_t bytes, Span span)
{
    preprocessor->bytes_spent += bytes;
    if (preprocessor->bytes_spent > TOTAL_BYTES)
        diagnose_fatal(preprocessor->context, DIAGNOSTIC_LIMIT, span,
                       "the included files pass the limit of %d MiB in all", TOTAL_BYTES >> 20);
}

OpenFile *open_text(Preprocessor *preprocessor, const char *path, const char *text, size_t length, Span from)
{
    Context *context = preprocessor->context;
    if (length > LIMIT_FILE_BYTES)
        diagnose_fatal(context, DIAGNOSTIC_LIMIT, from, "'%s' passes the limit of %d MiB for a source file",
                       path, LIMIT_FILE_BYTES >> 20);
    spend_bytes(preprocessor, length, from);
    Text decoded = decode_source(context, text, length);
    text = text_string(&decoded);
    length = strlen(text);
    uint32_t file = source_add_file(context, path, text, length, from);
    if (length < decoded.length)
        diagnose_fatal(context, DIAGNOSTIC_ENCODING, (Span){.file = file, .offset = (uint32_t)length},
                       "this is not a text file: it holds a NUL character");

    OpenFile *input = NEW(context, OpenFile);
    input->scanner = scanner_create(context, file, text, length, preprocessor->options->is_cplusplus);
    input->next = scanner_next(input->scanner);
    input->first_offset = input->next.span.offset;
    input->path = path;
    input->header = NEW(context, Header);
    LIST_PUSH(context, &preprocessor->inputs, input);
    return input;
}

static OpenFile *open_file(Preprocessor *preprocessor, const char *path, FoundFile *file, Span from)
{
    const int error = files_read(preprocessor->context, file, path);
    if (error != 0 && error != EFBIG)
        diagnose_fatal(preprocessor->context, DIAGNOSTIC_FILE_ACCESS, from, "cannot read '%s': %s", path,
                       strerror(error));
    return open_text(preprocessor, path, text_string(&file->bytes), error ? SIZE_MAX : file->bytes.length,
                     from);
}

static FoundFile *file_at(Preprocessor *preprocessor, const char *path)
{
    return files_find(preprocessor->context, preprocessor->options->files, path);
}

static Header *header_of(Preprocessor *preprocessor, const char *path, const FoundFile *file)
{
    Context *context = preprocessor->context;
    Header *header = map_get(&preprocessor->headers, file);
    if (!header) {
        header = NEW(context, Header);
        map_put(context, &preprocessor->headers, file, header);
        LIST_PUSH(context, &preprocessor->result.dependencies, path);
    }
    return header;
}

void open_main_file(Preprocessor *preprocessor)
{
    const PreprocessOptions *options = preprocessor->options;
    OpenFile *input = open_text(preprocessor, options->path, options->text, options->length, NO_SPAN);
    const FoundFile *file = file_at(preprocessor, options->path);
    if (file)
        input->header = header_of(preprocessor, options->path, file);
}

/* The path of `name` in the folder that the first `length` bytes of `directory` give, if a file is there. */
static const char *look_in(Preprocessor *preprocessor, const char *directory, size_t length, const char *name)
{
    const char *separator = length > 0 && directory[length - 1] != '/' ? "/" : "";
    const char *path =
        context_format(preprocessor->context, "%.*s%s%s", (int)length, directory, separator, name);
    if (strcmp(path, "-") == 0)
        path = "./-";
    return file_at(preprocessor, path) ? path : NULL;
}

/* A quoted name is looked for beside the file that names it, and then, like an angled one, along -I. */
static const char *find_header(Preprocessor *preprocessor, const HeaderName *header)
{
    spend_bytes(preprocessor, INCLUDE_BYTES + strlen(header->name), header->span);
    if (header->name[0] == '/')
        return look_in(preprocessor, "", 0, header->name);

    const char *path = NULL;
    if (!header->is_angled) {
        const char *includer = preprocessor->inputs.count > 0 ? LIST_LAST(&preprocessor->inputs)->path : "";
        const char *slash = strrchr(includer, '/');
        path = look_in(preprocessor, includer, slash ? (size_t)(slash + 1 - includer) : 0, header->name);
    }
    const StringList *directories = &preprocessor->options->include_directories;
    for (size_t index = 0; !path && header->need != HEADER_BUILT_IN && index < directories->count; index++)
        path =
            look_in(preprocessor, directories->items[index], strlen(directories->items[index]), header->name);
    return path;
}

/* Returns false if there is no such file. */
static bool open_header(Preprocessor *preprocessor, const HeaderName *name)
{
    Context *context = preprocessor->context;
    const char *path = find_header(preprocessor, name);
    if (!path)
        return false;
    FoundFile *file = file_at(preprocessor, path);
    if (!file->is_regular)
        diagnose_fatal(context, DIAGNOSTIC_FILE_ACCESS, name->span,
                       "cannot include '%s': it is not a regular file", path);
    Header *header = header_of(preprocessor, path, file);
    if (header->is_once || (header->guard && map_get(&preprocessor->macros, header->guard)))
        return true;
    if (preprocessor->inputs.count > LIMIT_INCLUDE_DEPTH)
        diagnose_fatal(context, DIAGNOSTIC_LIMIT, name->span,
                       "#include is nested more than %d deep; does '%s' include itself?", LIMIT_INCLUDE_DEPTH,
                       path);
    open_file(preprocessor, path, file, name->span)->header = header;
    return true;
}

/* Nothing useful can follow: every name that the header declares would be another error. */
static _Noreturn void refuse_missing_header(Preprocessor *preprocessor, const HeaderName *header)
{
    Context *context = preprocessor->context;
    Diagnostic *error =
        diagnose(context, DIAGNOSTIC_FILE_ACCESS, header->span, "cannot find the file '%s'", header->name);
    if (header->is_angled && find_header(preprocessor, &(HeaderName){.name = header->name}))
        diagnostic_fix(error, header->span, context_format(context, "\"%s\"", header->name));
    else
        diagnostic_note(context, error, NO_SPAN, "name its folder with -I");
    context_abandon(context);
}

void open_forced_include(Preprocessor *preprocessor, const char *name)
{
    const PreprocessOptions *options = preprocessor->options;
    HeaderName header = {.name = name};
    if (open_header(preprocessor, &header))
        return;
    if (!options->header_need || options->header_need(name, false, options->header_data) == HEADER_REQUIRED)
        refuse_missing_header(preprocessor, &header);
}

/* Files are named in UTF-8, whatever the encoding of the source that includes them. */
static bool read_header_name(Preprocessor *preprocessor, const Token *keyword, TokenRange tokens,
                             HeaderName *header)
{
    Context *context = preprocessor->context;
    if (tokens.count > 0 && tokens.items[0].kind == TOKEN_IDENTIFIER)
        tokens = expand_range(preprocessor, tokens);
    if (tokens.count > 0 && tokens.items[0].kind == TOKEN_STRING && tokens.items[0].text[0] == '"') {
        Name quoted = tokens.items[0].text;
        *header = (HeaderName){as_valid_utf8(context, quoted + 1, strlen(quoted) - 2), false,
                               tokens.items[0].span, HEADER_REQUIRED};
        return true;
    }
    for (size_t close = 2; range_has(tokens, 0, "<") && close < tokens.count; close++) {
        if (range_has(tokens, close, ">")) {
            const char *name = spell_tokens(context, (TokenRange){tokens.items + 1, close - 1});
            *header = (HeaderName){as_valid_utf8(context, name, strlen(name)), true,
                                   span_join(context, tokens.items[0].span, tokens.items[close].span),
                                   HEADER_REQUIRED};
            return true;
        }
    }
    if (tokens.count > 0 && tokens.items[0].kind == TOKEN_OTHER)
        diagnose_stray_token(context, &tokens.items[0]);
    else
        diagnose(context, DIAGNOSTIC_PREPROCESSOR, keyword->span, "expected \"file\" or <file> after '%s'",
                 keyword->text);
    return false;
}

void include_header(Preprocessor *preprocessor, const Token *directive, TokenRange line)
{
    Context *context = preprocessor->context;
    HeaderName header;
    if (!read_header_name(preprocessor, directive, line, &header))
        context_abandon(context);
    const PreprocessOptions *options = preprocessor->options;
    if (options->header_need)
        header.need = options->header_need(header.name, header.is_angled, options->header_data);
    if (open_header(preprocessor, &header))
        return;
    if (header.need == HEADER_REQUIRED)
        refuse_missing_header(preprocessor, &header);
    LIST_PUSH(context, &preprocessor->result.missing_headers,
              (Token){.text = name_intern(context, header.name), .span = header.span, .kind = TOKEN_STRING});
}

bool header_exists(Preprocessor *preprocessor, const Token *keyword, TokenRange operand)
{
    HeaderName header;
    return read_header_name(preprocessor, keyword, operand, &header) && find_header(preprocessor, &header);
}
