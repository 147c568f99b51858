/* From objects to a program or a library. */
#include "hosts/cuda/nvcc/nvcc.h"
#include "hosts/cuda/split/split.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *library_folder_option(const Build *build)
{
    return context_format(build->context, "-L%s", toolkit_path(build, "lib64"));
}

const char *library_options(const Build *build)
{
    return quote_for_shell(build->context, library_folder_option(build));
}

static void append_inputs(const Build *build, StringList *command)
{
    for (size_t i = 0; i < build->inputs.count; i++)
        APPEND(build, command, redirect_library(build, build->inputs.items[i].text));
}

/* The archive that -lNAME means, if it lies in one of the user's folders. Otherwise NULL. */
static const char *find_archive(const Build *build, const char *name)
{
    for (size_t i = 0; i < build->inputs.count; i++) {
        const char *option = build->inputs.items[i].text;
        if (!starts_with(option, "-L"))
            continue;
        const char *path = *name == ':' ? context_format(build->context, "%s/%s", option + 2, name + 1)
                                        : context_format(build->context, "%s/lib%s.a", option + 2, name);
        if (access(with_extension(build->context, path, ".so"), F_OK) == 0)
            return NULL;
        if (access(path, R_OK) == 0)
            return path;
    }
    return NULL;
}

static StringList needed_members(const Build *build)
{
    Text objects = {0}, archives = {0};
    for (size_t i = 0; !build->is_dry_run && i < build->inputs.count; i++) {
        const Input *input = &build->inputs.items[i];
        const char *path = input->kind == INPUT_LINKED      ? redirect_library(build, input->text)
                           : starts_with(input->text, "-l") ? find_archive(build, input->text + 2)
                                                            : NULL;
        if (!path || !is_among(file_extension(path), ".o|.a") || access(path, R_OK) != 0)
            continue;
        const Text file = read_file(build, path);
        text_append_bytes(build->context, strcmp(file_extension(path), ".a") == 0 ? &archives : &objects,
                          text_string(&file), file.length);
    }
    return find_needed_members(build->context, &objects, &archives);
}

/* Our folder comes before any that the user names, so that it wins over a real toolkit. */
static StringList linker_command(const Build *build)
{
    const StringList host = host_command(build);
    StringList command = {0};
    APPEND(build, &command, host.items[0], library_folder_option(build));
    append_list(build->context, &command, &build->host_options);
    return command;
}

void link_program(const Build *build, const char *output)
{
    StringList command = linker_command(build);
    if (build->is_partial_link) {
        APPEND(build, &command, "-r", "-nostdlib", "-o", output);
        append_inputs(build, &command);
        run_tool(build, &command);
        return;
    }
    if (build->is_shared)
        APPEND(build, &command, "-shared");
    /* Most linkers record the whole path of our libraries, but gold records only their names. */
    APPEND(build, &command, "-Xlinker", "-rpath", "-Xlinker", toolkit_path(build, "lib64"));
    const StringList members = needed_members(build);
    for (size_t i = 0; i < members.count; i++)
        APPEND(build, &command, "-u", members.items[i]);
    /* As with nvcc, the order of the libraries does not matter. */
    APPEND(build, &command, "-o", output, "-Wl,--start-group");
    append_inputs(build, &command);
    const char *runtime = build->runtime ? build->runtime : "static";
    if (strcmp(runtime, "none") != 0)
        APPEND(build, &command, strcmp(runtime, "shared") == 0 ? "-lcudart" : "-lcudart_static");
    /* The host compiler may be gcc, which does not link these by itself. */
    if (!strstr(file_name(command.items[0]), "++"))
        APPEND(build, &command, "-lstdc++", "-lm");
    APPEND(build, &command, "-lrt", "-lpthread", "-ldl", "-Wl,--end-group");
    run_tool(build, &command);
    if (build->is_dry_run || is_special_file(output))
        return;
    const Text program = read_file(build, output);
    if (!check_linked_program(build->context, &program))
        context_abandon(build->context);
}

/* Only the linker knows which members of a library a program takes. The runtime's have no device code. */
static bool may_be_library(const Input *input)
{
    if (input->kind == INPUT_LINKED)
        return strcmp(file_extension(input->text), ".o") != 0;
    return starts_with(input->text, "-l") &&
           !is_among(input->text + 2, "cudadevrt|cudart|cudart_static|rt|pthread|dl|m");
}

/* Device code is linked when a kernel is launched, so this object only asks for the members of archives that
 * hold it. */
void link_device_code(const Build *build, const char *output)
{
    const StringList members = needed_members(build);
    Text text = {0};
    for (size_t i = 0; i < members.count; i++)
        text_format(build->context, &text,
                    "extern char %s; __attribute__((used)) static char *member_%zu = &%s;\n",
                    members.items[i], i, members.items[i]);
    const char *source = members.count ? temporary_file(build, output, ".cpp") : "/dev/null";
    if (members.count)
        write_file(build, source, &text);
    StringList command = host_command(build);
    APPEND(build, &command, "-w", "-fno-lto", "-fPIC", "-c", "-x", "c++", source, "-o", output);
    run_tool(build, &command);
    if (build->is_dry_run)
        return;
    /* The final link may well be the host compiler's, which would not notice a missing device function. */
    Text objects = {0};
    for (size_t i = 0; i < build->inputs.count; i++) {
        const Input *input = &build->inputs.items[i];
        if (may_be_library(input))
            return;
        const Text object = input->kind == INPUT_LINKED ? read_file(build, input->text) : (Text){0};
        text_append_bytes(build->context, &objects, text_string(&object), object.length);
    }
    if (!check_linked_program(build->context, &objects))
        context_abandon(build->context);
}

void make_archive(const Build *build, const char *output)
{
    StringList command = {0};
    APPEND(build, &command, build->archiver ? build->archiver : "ar", "qcs");
    append_list(build->context, &command, &build->archiver_options);
    APPEND(build, &command, output);
    for (size_t i = 0; i < build->inputs.count; i++)
        if (build->inputs.items[i].kind != INPUT_LINKER_OPTION)
            APPEND(build, &command, build->inputs.items[i].text);
    /* Or the members of an earlier archive would stay. */
    if (!build->is_dry_run && !is_special_file(output))
        remove(output);
    run_tool(build, &command);
}
