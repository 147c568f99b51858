/* Reading and writing files, so that neither a failure nor an interrupt leaves a temporary file behind, or an
 * output that make would take for a good one. */
#include "hosts/cuda/nvcc/nvcc.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Doomed {
    const struct Doomed *next;
    const char *path;
} Doomed;

/* These are global because signals belong to the process, and atomic because their handler reads them. The
 * newest is first, so a folder comes after its files. */
static const Doomed *_Atomic temporaries, *_Atomic unfinished_outputs;

static void doom(const Build *build, const Doomed *_Atomic *list, const char *path)
{
    Doomed *entry = NEW(build->context, Doomed);
    *entry = (Doomed){*list, path};
    *list = entry;
}

static void remove_known_files(void)
{
    for (const Doomed *file = atomic_exchange(&unfinished_outputs, NULL); file; file = file->next)
        unlink(file->path);
    for (const Doomed *file = atomic_exchange(&temporaries, NULL); file; file = file->next)
        if (unlink(file->path) != 0)
            rmdir(file->path);
}

static void on_interrupt(int number)
{
    stop_tool(number);
    remove_known_files();
    raise(number);
}

void remove_files_on_interrupt(void)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction inherited;
        if (sigaction(interrupts[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(interrupts[i],
                      &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND}, NULL);
    }
}

/* NULL until the first temporary file is asked for. */
static const char *existing_folder(void)
{
    const Doomed *oldest = temporaries;
    while (oldest && oldest->next)
        oldest = oldest->next;
    return oldest ? oldest->path : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

/* The host compiler may have put files of its own beside ours, as --coverage does. */
void remove_files(void)
{
    const char *folder = existing_folder();
    if (folder)
        nftw(folder, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    remove_known_files();
}

static const char *temporary_folder(const Build *build)
{
    if (existing_folder())
        return existing_folder();
    const char *parent = getenv("TMPDIR");
    char *folder = context_format(build->context, "%s/kcc-nvcc-XXXXXX", parent && *parent ? parent : "/tmp");
    if (!mkdtemp(folder))
        FAIL(build, FILE_ACCESS, "cannot make the folder '%s': %s", folder, strerror(errno));
    doom(build, &temporaries, folder);
    return folder;
}

/* Two sources in different folders may have one name. */
static const char *unused_path(const Build *build, const char *stem, const char *extension)
{
    const char *path = context_format(build->context, "%s%s", stem, extension);
    for (unsigned number = 2; access(path, F_OK) == 0; number++)
        path = context_format(build->context, "%s-%u%s", stem, number, extension);
    return path;
}

const char *temporary_file(const Build *build, const char *source, const char *extension)
{
    const char *stem = context_format(build->context, "%s/%s", temporary_folder(build), file_name(source));
    const char *path = unused_path(build, stem, extension);
    doom(build, &temporaries, path);
    return path;
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool is_special_file(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || starts_with(path, "/dev/std") || starts_with(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

void begin_output(const Build *build, const char *path)
{
    if (!path || is_special_file(path))
        return;
    for (size_t i = 0; i < build->inputs.count; i++)
        if (build->inputs.items[i].kind != INPUT_LINKER_OPTION &&
            is_same_file(path, build->inputs.items[i].text))
            FAIL(build, USAGE, "'%s' is an input, and will not be overwritten", path);
    if (!build->is_dry_run)
        doom(build, &unfinished_outputs, path);
}

void finish_output(const char *path)
{
    const Doomed *newest = unfinished_outputs;
    if (newest && newest->path == path)
        unfinished_outputs = newest->next;
}

Text read_file(const Build *build, const char *path)
{
    Text text = {0};
    const int error = text_read_file(build->context, &text, path, SIZE_MAX / 2);
    if (error)
        FAIL(build, FILE_ACCESS, "cannot read '%s': %s", path, strerror(error));
    return text;
}

void write_file(const Build *build, const char *path, const Text *contents)
{
    const bool is_printed = !path || strcmp(path, "-") == 0;
    FILE *file = is_printed ? stdout : fopen(path, "w");
    bool is_written = file && fwrite(text_string(contents), 1, contents->length, file) == contents->length;
    if (file && (is_printed ? fflush(file) : fclose(file)) != 0)
        is_written = false;
    if (!is_written)
        FAIL(build, FILE_ACCESS, "cannot write '%s': %s", path ? path : "-", strerror(errno));
}

const char *output_path(const Build *build, const char *name)
{
    const char *path = build->output ? build->output : name;
    if (build->output_folder && path[0] != '/')
        return context_format(build->context, "%s/%s", build->output_folder, path);
    return path[0] == '-' && path[1] ? context_format(build->context, "./%s", path) : path;
}
