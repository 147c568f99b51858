/* -MD: the files that an output was made from, in the subset of make's syntax that ninja reads too. */
#include "driver/command/command.h"

#include <string.h>

const char *replace_extension(Context *context, const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    const size_t length = dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path);
    return context_format(context, "%.*s%s", (int)length, path, extension);
}

static void append_path(Context *context, Text *text, const char *path)
{
    /* make and ninja have no common way to escape these characters, and in make some would start a recipe. */
    if (strpbrk(path, "\n\r\t;|=") || path[strlen(path) - 1] == '\\')
        diagnose(context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN,
                 "a depfile cannot name '%s': it holds a line break, a tab, ';', '|', '=' or a final '\\'",
                 path);
    size_t backslashes = 0;
    for (; *path; path++) {
        if (strchr(" #:", *path))
            text_repeat(context, text, '\\', backslashes + 1);
        else if (*path == '$')
            text_append(context, text, "$");
        backslashes = *path == '\\' ? backslashes + 1 : 0;
        text_append_bytes(context, text, path, 1);
    }
}

void command_add_depfile(Command *command, const char *output)
{
    Context *context = command->context;
    const StringList *targets = &command->depfile.targets, *dependencies = &command->compilation.dependencies;
    if (!command->depfile.is_wanted)
        return;
    if ((!output || strcmp(output, "-") == 0) && (!command->depfile.path || !targets->count))
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "-MD needs -o, or else both -MF and -MT");

    Text text = {0};
    if (!targets->count)
        append_path(context, &text, output);
    /* As in C compilers, -MT is make's own text and is not escaped. */
    for (size_t i = 0; i < targets->count; i++)
        text_format(context, &text, "%s%s", i ? " " : "", targets->items[i]);
    text_append(context, &text, ":");
    for (size_t i = 0; i < dependencies->count; i++) {
        text_append(context, &text, i ? " \\\n  " : " ");
        append_path(context, &text, dependencies->items[i]);
    }
    text_append(context, &text, "\n");
    for (size_t i = 0; command->depfile.has_phony_targets && i < dependencies->count; i++) {
        if (strcmp(dependencies->items[i], command->compilation.source.path) != 0) {
            append_path(context, &text, dependencies->items[i]);
            text_append(context, &text, ":\n");
        }
    }
    command_add_output(
        command, command->depfile.path ? command->depfile.path : replace_extension(context, output, ".d"),
        &text);
}
