/* progress.h says what is shown. */
#include "driver/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_SECONDS = 2, TERMINAL_SECONDS = 1, LOG_SECONDS = 30 };

void progress_start(Progress *progress, const char *kernel, uint64_t launch)
{
    if (!progress->due) {
        progress->is_terminal = isatty(STDERR_FILENO);
        progress->due = time(NULL) + LOG_SECONDS;
    }
    if (progress->is_terminal)
        progress->due = time(NULL) + FIRST_SECONDS;
    progress->kernel = kernel;
    progress->launch = launch;
}

void progress_show(Progress *progress, uint64_t blocks_done, uint64_t block_count)
{
    const time_t now = time(NULL);
    if (now < progress->due)
        return;
    char launch[40] = "";
    if (progress->launch)
        snprintf(launch, sizeof launch, "launch %" PRIu64 ", ", progress->launch);
    /* A line that wraps could not be written over, so the name is cut short. */
    fprintf(stderr, "%skcc: %skernel '%.*s': %" PRIu64 " of %" PRIu64 " blocks done%s",
            progress->is_terminal ? "\r" : "", launch, progress->is_terminal ? 20 : -1, progress->kernel,
            blocks_done, block_count, progress->is_terminal ? "\033[K" : "\n");
    progress->is_visible = progress->is_terminal;
    progress->due = now + (progress->is_terminal ? TERMINAL_SECONDS : LOG_SECONDS);
}

void progress_erase(Progress *progress)
{
    if (progress->is_visible)
        fputs("\r\033[K", stderr);
    progress->is_visible = false;
}
