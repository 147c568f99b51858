/* Sets a compilation up: its defaults, its source and the dialect that the source's name implies. */
#include "driver/compilation.h"

#include "support/limits.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

void compilation_start(Compilation *compilation, Context *context)
{
    *compilation = (Compilation){.context = context, .settings = {.target = TARGET_LLVM, .optimization = 3}};
}

static Dialect dialect_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    if (extension && strcasecmp(extension, ".cl") == 0)
        return DIALECT_OPENCL;
    if (extension && (strcasecmp(extension, ".cu") == 0 || strcasecmp(extension, ".cuh") == 0))
        return DIALECT_CUDA;
    return DIALECT_K;
}

bool compilation_set_source(Compilation *compilation, const char *path, const char *text, size_t length)
{
    Context *context = compilation->context;
    /* The text is read here and once, since several targets may need it and a pipe cannot be read again. */
    Text contents = {0};
    int error = text && length > LIMIT_FILE_BYTES ? EFBIG : 0;
    if (!text)
        error = text_read_file(context, &contents, path, LIMIT_FILE_BYTES);
    else if (!error)
        text_append_bytes(context, &contents, text, length);
    if (error == EFBIG)
        diagnose(context, DIAGNOSTIC_LIMIT, NO_SPAN, "'%s' passes the limit of %d MiB for a file", path,
                 LIMIT_FILE_BYTES >> 20);
    else if (error)
        diagnose(context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN, "cannot read '%s': %s", path, strerror(error));

    compilation->source.path = strcmp(path, "-") == 0 ? "<stdin>" : context_copy_string(context, path);
    if (!compilation->source.files)
        compilation->source.files = NEW(context, FileSet);
    compilation->source.text = text_string(&contents);
    compilation->source.length = contents.length;
    if (!compilation->has_dialect)
        compilation->parse.dialect = dialect_of(path);
    return !error;
}

Module *compile_module_to_sanitize(Compilation *compilation, Target target)
{
    bool *is_tolerated = &context_diagnostics(compilation->context)->tolerated[DIAGNOSTIC_BARRIER_DIVERGENCE];
    *is_tolerated = true;
    Module *module = compile_module(compilation, target);
    *is_tolerated = false;
    return module;
}
