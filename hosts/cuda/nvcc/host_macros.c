/* The macros that the host compiler starts with, for its processor and from the options that -Xcompiler gives
 * it. nvcc preprocesses both halves with that compiler, so a program may choose its types by them. */
#include "hosts/cuda/nvcc/nvcc.h"

#include <string.h>

/* These describe a compiler's own language and types, so kcc answers for itself. */
static bool describes_compiler(const char *name)
{
    static const char *const prefixes[] = {
        "__cp",   "__STDC",    "__GNU",    "__GXX",    "__GCC",   "__clang",  "__CLANG",
        "__llvm", "__FLT",     "__DBL",    "__LDBL",   "__BFLT",  "__DEC",    "__INT",
        "__UINT", "__SIZEOF_", "__ATOMIC", "__OPENCL", "__FLOAT", "__ORDER_", "__BYTE_"};
    static const char *const parts[] = {"_TYPE__", "_MAX__", "_MIN__", "_WIDTH__", "_FMT"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(name, prefixes[i]))
            return true;
    for (size_t i = 0; starts_with(name, "__") && i < COUNT_OF(parts); i++)
        if (strstr(name, parts[i]))
            return true;
    return false;
}

/* `text` follows `#define ` or `#undef `. */
static void add_macro(const Build *build, const char *text, bool is_definition, StringList *options)
{
    const char *name = context_format(build->context, "%.*s", (int)strcspn(text, "( "), text);
    if (describes_compiler(name))
        return;
    APPEND(build, options, "-U", name);
    const size_t head = strcspn(text, " ");
    if (is_definition)
        APPEND(build, options, "-D", context_format(build->context, "%.*s=%s", (int)head, text, text + head));
}

StringList host_macro_options(const Build *build, const char *source)
{
    StringList command = host_command(build), options = {0};
    if (build->is_dry_run)
        return options;
    const char *output = temporary_file(build, source, ".macros");
    APPEND(build, &command, "-w", "-E", "-dD", "-MD", "-MF", temporary_file(build, source, ".d"), "-x", "c++",
           "/dev/null", "-o", output);
    run_tool(build, &command);
    const Text text = read_file(build, output);
    /* A header that an option includes has a line marker with its path, and not one such as "<built-in>". */
    bool is_in_header = false;
    for (const char *next = text_string(&text); *next; next += *next == '\n') {
        const char *line = context_format(build->context, "%.*s", (int)strcspn(next, "\n"), next);
        next += strlen(line);
        if (starts_with(line, "# "))
            is_in_header = !strstr(line, " \"<");
        else if (!is_in_header && (starts_with(line, "#define ") || starts_with(line, "#undef ")))
            add_macro(build, strchr(line, ' ') + 1, line[1] == 'd', &options);
    }
    return options;
}
