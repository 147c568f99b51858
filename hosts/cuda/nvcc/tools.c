/* Runs the host compiler and the archiver. No shell comes between, so every word arrives as it is. */
#include "hosts/cuda/nvcc/nvcc.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* Global, for the signal handler. */
static _Atomic pid_t running_tool;

StringList host_command(const Build *build)
{
    const char *compiler = build->host_compiler && *build->host_compiler ? build->host_compiler : "g++";
    struct stat status;
    if (stat(compiler, &status) == 0 && S_ISDIR(status.st_mode))
        compiler = context_format(build->context, "%s/g++", compiler);
    StringList command = {0};
    /* The sanitizer names the host's lines. A later -g of the user's asks for more. */
    APPEND(build, &command, compiler, "-g1");
    append_list(build->context, &command, &build->host_options);
    return command;
}

void print_step(const Build *build, const char *step)
{
    if (build->is_verbose || build->is_dry_run)
        fprintf(stderr, "#$ %s\n", step);
}

void print_command(const Build *build, const StringList *command)
{
    Text line = {0};
    for (size_t i = 0; i < command->count; i++)
        text_format(build->context, &line, "%s%s", i ? " " : "",
                    quote_for_shell(build->context, command->items[i]));
    print_step(build, text_string(&line));
}

void run_tool(const Build *build, StringList *command)
{
    print_command(build, command);
    if (build->is_dry_run)
        return;
    LIST_PUSH(build->context, command, NULL);
    const char *name = command->items[0];
    pid_t child = 0;
    const int error = posix_spawnp(&child, name, NULL, NULL, (char *const *)command->items, environ);
    if (error)
        FAIL(build, FILE_ACCESS, "cannot run '%s': %s", name, strerror(error));
    running_tool = child;
    int status = 0;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            FAIL(build, FILE_ACCESS, "cannot wait for '%s': %s", name, strerror(errno));
    running_tool = 0;
    if (WIFSIGNALED(status))
        FAIL(build, FILE_ACCESS, "'%s' was ended by a signal: %s", name, strsignal(WTERMSIG(status)));
    if (WEXITSTATUS(status) != 0)
        context_abandon(build->context);
}

/* Waits too, or the tool might write its output after we have removed it. */
void stop_tool(int signal_number)
{
    const pid_t child = running_tool;
    if (child && kill(child, signal_number) == 0)
        waitpid(child, NULL, 0);
}
