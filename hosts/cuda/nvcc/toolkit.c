/* Our toolkit, and keeping NVIDIA's out of the build.
 *
 * The tree is shaped like NVIDIA's, and this command is its bin/nvcc, so it works wherever it is moved. A
 * machine may have the real toolkit too, even on the compiler's own search paths. Its headers would declare
 * calls and layouts that our libraries do not have, so none may be read.
 */
#include "hosts/cuda/nvcc/nvcc.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *parent_of(Context *context, const char *path)
{
    const char *name = file_name(path);
    return name == path ? "." : context_copy_text(context, path, (size_t)(name - path) - 1);
}

static bool holds(const Build *build, const char *folder, const char *name)
{
    return access(context_format(build->context, "%s/%s", folder, name), F_OK) == 0;
}

void find_toolkit(Build *build)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        FAIL(build, FILE_ACCESS, "cannot find this command's own file: %s", strerror(errno));
    build->toolkit = parent_of(build->context, parent_of(build->context, path));
    if (!holds(build, build->toolkit, "include/kcc_registration.h"))
        FAIL(build, FILE_ACCESS, "'%s' has no headers beside it; make a link to kcc-nvcc, not a copy", path);
}

const char *toolkit_path(const Build *build, const char *name)
{
    return context_format(build->context, "%s/%s", build->toolkit, name);
}

bool is_toolkit_include_folder(const Build *build, const char *folder)
{
    return holds(build, folder, "cuda_runtime.h") && holds(build, folder, "driver_types.h");
}

bool is_foreign_include_folder(const Build *build, const char *folder)
{
    if (strcmp(file_name(folder), "cccl") == 0)
        folder = parent_of(build->context, folder);
    return is_toolkit_include_folder(build, folder) && !holds(build, folder, "kcc_registration.h");
}

void clean_search_variables(Build *build)
{
    static const char *const names[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *rest = getenv(names[i]) ? context_copy_string(build->context, getenv(names[i])) : NULL;
        Text kept = {0};
        bool has_foreign = false;
        for (const char *folder; (folder = strsep(&rest, ":"));) {
            if (is_foreign_include_folder(build, folder)) {
                has_foreign = true;
                LIST_PUSH(build->context, &build->preprocessor_options,
                          (PreprocessorOption){"-idirafter", folder});
            } else {
                text_format(build->context, &kept, ":%s", folder);
            }
        }
        if (has_foreign)
            setenv(names[i], text_string(&kept) + (kept.length > 0), true);
    }
}

/* A folder such as /usr/include may hold the toolkit's headers among many others. */
static bool is_signed_by_nvidia(const char *path)
{
    char head[2048] = "";
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    const size_t length = fread(head, 1, sizeof head - 1, file);
    fclose(file);
    return memmem(head, length, "NVIDIA Corp", 11) || memmem(head, length, "NVIDIA CORP", 11);
}

/* The toolkit's include folder that the header lies below, or NULL. */
static const char *foreign_folder(const Build *build, const char *header)
{
    /* Debian puts its own Thrust, which needs <nv/target>, and OpenGL in the same folder as its toolkit. */
    static const char *const independent[] = {"thrust", "nv", "cub", "GL", "EGL", "CL", "vulkan"};
    const char *child = header;
    for (; strchr(child + 1, '/'); child = parent_of(build->context, child)) {
        const char *folder = parent_of(build->context, child);
        if (!is_toolkit_include_folder(build, folder))
            continue;
        for (size_t i = 0; i < COUNT_OF(independent); i++)
            if (strcmp(file_name(child), independent[i]) == 0)
                return NULL;
        return holds(build, folder, "kcc_registration.h") ? NULL : folder;
    }
    return NULL;
}

void refuse_foreign_headers(const Build *build, const char *source, const StringList *headers)
{
    for (size_t i = 1; i < headers->count; i++) {
        const char *header = headers->items[i];
        const char *folder = is_signed_by_nvidia(header) ? foreign_folder(build, header) : NULL;
        if (folder)
            FAIL(build, UNSUPPORTED, "'%s' includes <%s>, which kcc lacks; the one in %s is NVIDIA's", source,
                 header + strlen(folder) + 1, folder);
    }
}

const char *redirect_library(const Build *build, const char *path)
{
    Context *context = build->context;
    const char *name = file_name(path), *folder = parent_of(context, path);
    const bool is_of_toolkit = holds(build, folder, "libcudart.so") ||
                               holds(build, folder, "../libcudart.so") || access(folder, F_OK) != 0;
    if (!is_of_toolkit || !starts_with(name, "lib"))
        return path;
    const int length = (int)strcspn(name, ".");
    static const char *const extensions[] = {"so", "a"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        const char *ours = context_format(context, "lib64/%.*s.%s", length, name, extensions[i]);
        if (holds(build, build->toolkit, ours))
            return toolkit_path(build, ours);
    }
    return path;
}
