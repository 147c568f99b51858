/* Depfiles. We read the host compiler's, and write our own, which names the headers of both halves. */
#include "hosts/cuda/nvcc/nvcc.h"

#include <string.h>

StringList read_dependencies(const Build *build, const char *path)
{
    Context *context = build->context;
    const Text rule = read_file(build, path);
    StringList files = {0};
    Text file = {0};
    const char *next = strchr(text_string(&rule), ':');
    for (next = next ? next + 1 : "";; next++) {
        const size_t backslashes = strspn(next, "\\");
        if (backslashes && next[backslashes] && strchr(" \t#:", next[backslashes])) {
            next += backslashes;
            text_repeat(context, &file, '\\',
                        *next == ' ' || *next == '\t' ? backslashes / 2 : backslashes - 1);
            text_append_bytes(context, &file, next, 1);
        } else if (!*next || strchr(" \n", *next) || starts_with(next, "\\\n")) {
            if (file.length)
                LIST_PUSH(context, &files, text_string(&file));
            if (!*next)
                return files;
            file = (Text){0};
        } else {
            next += starts_with(next, "$$");
            text_append_bytes(context, &file, next, 1);
        }
    }
}

static void append_path(const Build *build, Text *text, const char *path)
{
    /* make and ninja have no common way to escape these, and in make some would start a recipe. */
    if (strpbrk(path, "\n\r\t;|"))
        FAIL(build, FILE_ACCESS, "a depfile cannot name '%s': it holds a line break, a tab, ';' or '|'",
             path);
    size_t backslashes = 0;
    for (; *path; path++) {
        if (strchr(" #:", *path))
            text_repeat(build->context, text, '\\', backslashes + 1);
        backslashes = *path == '\\' ? backslashes + 1 : 0;
        text_repeat(build->context, text, *path, *path == '$' ? 2 : 1);
    }
}

void append_rule(const Build *build, Text *text, const char *target, const StringList *files)
{
    Context *context = build->context;
    /* As in C compilers, -MT is make's own text and is not escaped. */
    if (build->depfile_target)
        text_append(context, text, build->depfile_target);
    else
        append_path(build, text, target);
    text_append(context, text, ":");
    for (size_t i = 0; i < files->count; i++) {
        text_append(context, text, i ? " \\\n  " : " ");
        append_path(build, text, files->items[i]);
    }
    text_append(context, text, "\n");
    for (size_t i = 1; build->has_phony_targets && i < files->count; i++) {
        append_path(build, text, files->items[i]);
        text_append(context, text, ":\n");
    }
}
