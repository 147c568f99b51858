/* A place is a stack of return addresses. Its line is that of the innermost frame, inlined or not, that
 * belongs to the user: not to kcc's libraries or headers, nor to the system's. binutils' addr2line reads the
 * line tables, which kcc-nvcc always has the host compiler write. */
#include "hosts/cuda/runtime/checking/places.h"

#include "hosts/cuda/runtime/checking/findings.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <search.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Thrust's calls nest deeply. */
enum { MOST_FRAMES = 48 };

struct Place {
    SourceLine line;
    bool is_looked_up;
    size_t frame_count;
    char *frames[]; /* Each lies within its instruction. */
};

static void *places; /* a tree of tsearch() */

static int compare_places(const void *left, const void *right)
{
    const Place *one = left, *other = right;
    if (one->frame_count != other->frame_count)
        return one->frame_count < other->frame_count ? -1 : 1;
    if (one->frame_count)
        return memcmp((const void *)one->frames, (const void *)other->frames,
                      one->frame_count * sizeof(char *));
    if (one->line.number != other->line.number)
        return one->line.number < other->line.number ? -1 : 1;
    return strcmp(one->line.file, other->line.file);
}

static Place *intern_place(SourceLine line, char *const *frames, size_t count)
{
    Place *place = checker_require(malloc(sizeof *place + count * sizeof *frames));
    *place = (Place){line, count == 0, count};
    if (count)
        memcpy((void *)place->frames, (const void *)frames, count * sizeof *frames);
    Place *known = *(Place **)checker_require(tsearch(place, &places, compare_places));
    if (known != place)
        free(place);
    return known;
}

Place *place_here(const void *fault)
{
    char *frames[MOST_FRAMES];
    const int count = backtrace((void **)frames, MOST_FRAMES);
    for (int index = 0; index < count; index++)
        frames[index] -= frames[index] != fault;
    return count > 0 ? intern_place((SourceLine){0}, frames, (size_t)count) : NULL;
}

Place *place_at(const char *file, uint32_t line)
{
    return file ? intern_place((SourceLine){checker_intern(file), line}, NULL, 0) : place_here(NULL);
}

/* ---- From an address to a line ---- */

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool belongs_to_system(const char *path)
{
    return starts_with(path, "/usr/include/") || starts_with(path, "/usr/lib") ||
           starts_with(path, "/lib/") || starts_with(path, "/lib64/");
}

static bool is_toolkit_header(const char *path)
{
    char beside[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(beside, sizeof beside, "%.*s/kcc_registration.h", (int)(slash - path), path);
        if (access(beside, F_OK) == 0)
            return true;
    }
    return false;
}

/* A path below the current folder is made relative to it, as services that read SARIF want. */
static const char *short_path(const char *path)
{
    char folder[PATH_MAX];
    const size_t length = getcwd(folder, sizeof folder) ? strlen(folder) : 0;
    return checker_intern(length && starts_with(path, folder) && path[length] == '/' ? path + length + 1
                                                                                     : path);
}

/* `text` is "FILE:LINE", perhaps with a remark after it. */
static SourceLine read_line(char *text)
{
    char *colon = strrchr(text, ':'), resolved[PATH_MAX];
    const uint32_t number = colon ? (uint32_t)strtoul(colon + 1, NULL, 10) : 0;
    if (!number)
        return (SourceLine){0};
    *colon = '\0';
    const char *path = realpath(text, resolved) ? resolved : text;
    return belongs_to_system(path) || is_toolkit_header(path) ? (SourceLine){0}
                                                              : (SourceLine){short_path(path), number};
}

/* `arguments` are addr2line's. */
static SourceLine first_user_line(char *const *arguments)
{
    SourceLine line = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return line;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    const bool has_child = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    FILE *answers = checker_require(fdopen(ends[0], "r"));
    for (char text[PATH_MAX + 64]; fgets(text, sizeof text, answers);)
        line = line.file ? line : read_line(text);
    fclose(answers);
    if (has_child)
        waitpid(child, NULL, 0);
    return line;
}

static const struct link_map *module_holding(const void *address)
{
    Dl_info symbol;
    struct link_map *module;
    return dladdr1(address, &symbol, (void **)&module, RTLD_DL_LINKMAP) ? module : NULL;
}

/* The frames are all in the module. */
static SourceLine look_up_frames(const struct link_map *module, char *const *frames, size_t count)
{
    if (!module || belongs_to_system(module->l_name) || strstr(module->l_name, "libkcc-"))
        return (SourceLine){0};
    char program[32], addresses[MOST_FRAMES][20];
    snprintf(program, sizeof program, "/proc/%ld/exe", (long)getpid());
    char *arguments[MOST_FRAMES + 5] = {(char *)"addr2line", (char *)"-i", (char *)"-e",
                                        *module->l_name ? module->l_name : program};
    for (size_t index = 0; index < count; index++) {
        snprintf(addresses[index], sizeof addresses[index], "%" PRIxPTR,
                 (uintptr_t)frames[index] - module->l_addr);
        arguments[4 + index] = addresses[index];
    }
    return first_user_line(arguments);
}

SourceLine place_line(Place *place)
{
    if (!place)
        return (SourceLine){0};
    for (size_t first = 0, end = 0; !place->is_looked_up && !place->line.file && first < place->frame_count;
         first = end) {
        const struct link_map *module = module_holding(place->frames[first]);
        while (end < place->frame_count && module_holding(place->frames[end]) == module)
            end++;
        place->line = look_up_frames(module, place->frames + first, end - first);
    }
    place->is_looked_up = true;
    return place->line;
}
