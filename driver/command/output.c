/* Writes output files so that a failure never leaves a partial one.
 *
 * Each file is first written under a temporary name beside its destination. They are renamed into place only
 * when all are complete, and an interrupt waits until they have been renamed or removed.
 */
#include "driver/command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* `interrupt_state` is one of these, or the number of a signal that has arrived. It is global because signals
 * belong to the process, and atomic because their handler may run on any thread. */
enum { NO_TEMPORARIES = 0, HAS_TEMPORARIES = -1 };
static atomic_int interrupt_state;

int write_all(int descriptor, const char *bytes, size_t length)
{
    while (length) {
        const ssize_t written = write(descriptor, bytes, length);
        if (written < 0 && errno != EINTR)
            return errno;
        bytes += written < 0 ? 0 : written;
        length -= written < 0 ? 0 : (size_t)written;
    }
    return 0;
}

static void end_by_interrupt(int number)
{
    static const char message[] = "kcc: interrupted\n";
    write_all(STDERR_FILENO, message, sizeof message - 1);
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

static void on_interrupt(int number)
{
    if (atomic_exchange(&interrupt_state, number) == NO_TEMPORARIES)
        end_by_interrupt(number);
}

static void hold_interrupts(void)
{
    /* If an interrupt came first, its handler is ending the process. */
    while (!atomic_compare_exchange_strong(&interrupt_state, &(int){NO_TEMPORARIES}, HAS_TEMPORARIES))
        pause();
}

static void release_interrupts(void)
{
    const int state = atomic_exchange(&interrupt_state, NO_TEMPORARIES);
    if (state != HAS_TEMPORARIES)
        end_by_interrupt(state);
}

void command_say_out_of_memory(void)
{
    static const char message[] = "kcc: error: out of memory [limit]\n";
    write_all(STDERR_FILENO, message, sizeof message - 1);
}

/* LLVM and Z3 abort when an allocation fails. Any other abort takes its course. */
static void on_abort(int number)
{
    (void)number;
    if (errno == ENOMEM) {
        command_say_out_of_memory();
        _exit(EXIT_FAILURE);
    }
}

void command_handle_signals(void)
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction inherited;
        if (sigaction(interrupts[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(interrupts[i], &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_NODEFER},
                      NULL);
    }
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = on_abort, .sa_flags = SA_RESETHAND}, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

void command_add_output(Command *command, const char *path, const Text *contents)
{
    if (!path || strcmp(path, "-") == 0)
        text_append_bytes(command->context, &command->standard_output, contents->bytes, contents->length);
    else
        LIST_PUSH(command->context, &command->files, (OutputFile){path, *contents});
}

bool command_flush(Command *command)
{
    /* A kernel's printf goes through stdio, and comes first. */
    int error = fflush(stdout) != 0 ? errno : ferror(stdout) ? EIO : 0;
    clearerr(stdout);
    if (!error)
        error = write_all(STDOUT_FILENO, command->standard_output.bytes, command->standard_output.length);
    command->standard_output = (Text){0};
    if (error)
        diagnose(command->context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN, "cannot write to standard output: %s",
                 strerror(error));
    return !error;
}

typedef struct {
    const OutputFile *file;
    const char *destination; /* with links followed, so that a link stays a link */
    char *temporary;         /* NULL for a device, a pipe or an open file, which is written in place */
    mode_t mode;
    bool was_opened;
} Delivery;

static bool is_among(const struct stat *file, const StringList *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        struct stat other;
        const int result =
            strcmp(paths->items[i], "-") == 0 ? fstat(STDIN_FILENO, &other) : stat(paths->items[i], &other);
        if (result == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino)
            return true;
    }
    return false;
}

bool command_reads(const Command *command, const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 &&
           (is_among(&file, &command->inputs) || is_among(&file, &command->compilation.dependencies) ||
            is_among(&file, &command->compilation.source.forced_includes) ||
            is_among(&file, &command->analysis.assignments.files_read));
}

static size_t directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static const char *resolve_directory(Context *context, const char *path)
{
    char buffer[PATH_MAX];
    if (!realpath(context_format(context, "%.*s.", (int)directory_length(path), path), buffer))
        return path;
    return context_format(context, "%s/%s", buffer, path + directory_length(path));
}

/* Whether the path is a link to an open descriptor, as /dev/stdout is. A rename would not reach that file. */
static bool names_descriptor(const char *resolved)
{
    return fnmatch("/proc/*/fd/*", resolved, FNM_PATHNAME) == 0;
}

/* The canonical form of a path whose last component need not exist yet. */
static const char *resolve(Context *context, const char *path)
{
    enum { MOST_LINKS = 40 };
    char buffer[PATH_MAX];
    for (int links = 0;; links++) {
        path = resolve_directory(context, path);
        const ssize_t length = readlink(path, buffer, sizeof buffer);
        if (length <= 0 || links == MOST_LINKS || names_descriptor(path))
            return path;
        path = context_format(context, "%.*s%.*s", buffer[0] == '/' ? 0 : (int)directory_length(path), path,
                              (int)length, buffer);
    }
}

static Delivery plan(const Command *command, const OutputFile *file)
{
    Context *context = command->context;
    const mode_t mask = umask(0);
    umask(mask);
    Delivery delivery = {.file = file, .destination = file->path, .mode = 0666 & ~mask};
    struct stat status;
    if (stat(file->path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return delivery;
        if (command_reads(command, file->path))
            diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                           "'%s' is an input, and will not be overwritten", file->path);
        delivery.mode = status.st_mode & 0777;
    }
    delivery.destination = resolve(context, file->path);
    if (names_descriptor(delivery.destination))
        return delivery;
    delivery.temporary = context_format(context, "%.*s.kcc-XXXXXX",
                                        (int)directory_length(delivery.destination), delivery.destination);
    return delivery;
}

static int write_contents(Delivery *delivery)
{
    const int descriptor =
        delivery->temporary ? mkstemp(delivery->temporary) : open(delivery->destination, O_WRONLY | O_APPEND);
    if (descriptor < 0)
        return errno;
    delivery->was_opened = true;
    /* Some file systems have no modes, and that is no reason to fail. */
    if (delivery->temporary)
        fchmod(descriptor, delivery->mode);
    const int error = write_all(descriptor, delivery->file->contents.bytes, delivery->file->contents.length);
    return close(descriptor) != 0 && !error ? errno : error;
}

/* Returns the delivery that failed, or NULL. */
static const Delivery *deliver(Delivery *deliveries, size_t count, int *error)
{
    const Delivery *failed = NULL;
    for (size_t i = 0; i < count && !failed; i++)
        if (!deliveries[i].temporary && (*error = write_contents(&deliveries[i])))
            failed = &deliveries[i];
    hold_interrupts();
    for (size_t i = 0; i < count && !failed; i++)
        if (deliveries[i].temporary && (*error = write_contents(&deliveries[i])))
            failed = &deliveries[i];
    const bool is_interrupted = interrupt_state != HAS_TEMPORARIES;
    for (Delivery *delivery = deliveries; delivery < deliveries + count; delivery++) {
        if (!delivery->temporary || !delivery->was_opened)
            continue;
        if (!failed && !is_interrupted && rename(delivery->temporary, delivery->destination) != 0) {
            *error = errno;
            failed = delivery;
        }
        if (failed || is_interrupted)
            unlink(delivery->temporary);
    }
    release_interrupts();
    return failed;
}

static void write_files(const Command *command, const OutputFile *files, size_t count)
{
    Context *context = command->context;
    Delivery *deliveries = NEW_ARRAY(context, Delivery, count);
    Map destinations = {0};
    if (command->diagnostics_file && files == command->files.items)
        map_add(context, &destinations, name_intern(context, resolve(context, command->diagnostics_file)));
    for (size_t i = 0; i < count; i++) {
        deliveries[i] = plan(command, &files[i]);
        if (deliveries[i].temporary &&
            !map_add(context, &destinations, name_intern(context, deliveries[i].destination)))
            diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "'%s' is named for two outputs",
                           files[i].path);
    }
    int error = 0;
    const Delivery *failed = deliver(deliveries, count, &error);
    if (failed)
        diagnose_fatal(context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN, "cannot write '%s': %s", failed->file->path,
                       strerror(error));
}

void command_write_files(Command *command)
{
    write_files(command, command->files.items, command->files.count);
}

static void write_diagnostics_file(void *data)
{
    Command *command = data;
    OutputFile file = {.path = command->diagnostics_file};
    render_diagnostics(command->context, command->compilation.diagnostic_format, false, &file.contents);
    if (strcmp(file.path, "-") != 0) {
        write_files(command, &file, 1);
        return;
    }
    command->standard_output = file.contents;
    if (!command_flush(command))
        context_abandon(command->context);
}

void command_write_diagnostics(void *data)
{
    Command *command = data;
    const bool colored = standard_error_is_colored();
    Text text = {0};
    if (!command->diagnostics_file)
        render_diagnostics(command->context, command->compilation.diagnostic_format, colored, &text);
    else if (!context_guard(command->context, write_diagnostics_file, command) || command_wants_json(command))
        render_diagnostics_text(command->context, colored, &text);
    write_all(STDERR_FILENO, text.bytes, text.length);
}
