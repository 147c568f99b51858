/* The `kcc` command: its words are read into a Command, one action runs, and only then is anything written.
 *
 * An action reports through the diagnostics, from which the exit status follows: 2 after a USAGE error, else
 * 1 after any error, else 3 if `is_undecided`. Its results wait in `standard_output` and `files`; the files
 * are written only if there was no error.
 */
#ifndef KCC_DRIVER_COMMAND_COMMAND_H
#define KCC_DRIVER_COMMAND_COMMAND_H

#include "driver/analyses.h"

typedef enum {
    ACTION_EMIT,
    ACTION_OBJECT,
    ACTION_PREPROCESS,
    ACTION_METADATA,
    ACTION_CHECK,
    ACTION_VERIFY,
    ACTION_REPORT,
    ACTION_RUN,
    ACTION_DEVICES,
    ACTION_HELP,
    ACTION_VERSION,
} Action;

typedef struct {
    const char *path;
    Text contents;
} OutputFile;

typedef struct {
    Context *context;
    Compilation compilation;
    Action action;
    StringList inputs;
    AnalysisOptions analysis;

    const char *output, *header, *diagnostics_file;
    struct {
        bool is_wanted, has_phony_targets;
        const char *path;
        StringList targets;
    } depfile;
    struct {
        uint32_t grid[3];
        const char *device;
        StringList prints;
        AssignmentList saves, expectations; /* each NAME:FILE */
        double tolerance;                   /* negative for each type's default */
        uint64_t timed_runs, step_limit;
        bool sanitize, profile;
    } run;

    Text standard_output;
    LIST_OF(OutputFile) files;
    bool is_undecided;
} Command;

/* Reports a usage error, and abandons the work. */
#define REFUSE(command, ...) diagnose_fatal((command)->context, DIAGNOSTIC_USAGE, NO_SPAN, __VA_ARGS__)

void read_command_line(Command *command, const char *const *words, size_t count);

/* The actions that take files run once for each, with the compilation's source already set. */
void command_emit(Command *command);
void command_check(Command *command);
void command_run(Command *command);
void command_devices(Command *command);
void command_help(Command *command);

/* Whether results on standard output are to be JSON: they follow --diagnostics=json or sarif. */
static inline bool command_wants_json(const Command *command)
{
    return command->compilation.diagnostic_format != FORMAT_TEXT;
}

/* ---- output.c ---- */

/* A NULL or "-" path means standard output. */
void command_add_output(Command *command, const char *path, const Text *contents);
/* Writes `standard_output` now, and empties it. Returns false after an error. */
bool command_flush(Command *command);
/* Whether the file is one of the command's inputs, under any name. */
bool command_reads(const Command *command, const char *path);
/* Writes all of `files`, or none. */
void command_write_files(Command *command);
/* Writes to standard error or to --diagnostics-file. `data` is the Command, so that context_guard() can call
 * it. */
void command_write_diagnostics(void *data);
/* Installs the handlers that print a message on an interrupt, and that turn a closed pipe, a file-size limit
 * and a library's failed allocation into errors. */
void command_handle_signals(void);
/* Safe in a signal handler. */
void command_say_out_of_memory(void);
/* Returns 0 or an errno value. Safe in a signal handler. */
int write_all(int descriptor, const char *bytes, size_t length);

/* ---- depfile.c ---- */

void command_add_depfile(Command *command, const char *output);
/* `path` with `extension` in place of its own. */
const char *replace_extension(Context *context, const char *path, const char *extension);

#endif
