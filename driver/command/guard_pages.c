/* Guard regions for buffers, and a crash handler that only writes a report made ready beforehand. */
#include "driver/command/guard_pages.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { GUARD_BYTES = 16 << 20, BUFFER_ALIGNMENT = 128, HUGE_PAGE_BYTES = 2 << 20, PATTERN = 0xa5 };
enum { STAGGER_BYTES = 4096 + 5 * BUFFER_ALIGNMENT, STAGGER_STEPS = 16 };

static void release_buffer(void *resource)
{
    const GuardedBuffer *buffer = resource;
    munmap(buffer->reservation, buffer->reserved_bytes);
}

const GuardedBuffer *guard_buffer(Context *context, size_t size, size_t number)
{
    const size_t page = size >= HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : (size_t)sysconf(_SC_PAGESIZE);
    GuardedBuffer *buffer = NEW(context, GuardedBuffer);
    buffer->size = size;
    /* Large buffers of one size would start at one offset in their huge pages, and fight over cache sets. */
    const size_t stagger = page == HUGE_PAGE_BYTES ? number % STAGGER_STEPS * STAGGER_BYTES : 0;
    buffer->page_bytes = align_up(size + stagger, page);
    buffer->reserved_bytes = buffer->page_bytes + page + 2 * (size_t)GUARD_BYTES;
    buffer->reservation = mmap(NULL, buffer->reserved_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer->reservation == MAP_FAILED)
        context_out_of_memory(context);
    context_defer(context, release_buffer, buffer);
    buffer->pages = buffer->reservation + GUARD_BYTES + (-(uintptr_t)buffer->reservation & (page - 1));
    if (mprotect(buffer->pages, buffer->page_bytes, PROT_READ | PROT_WRITE) != 0)
        context_out_of_memory(context);
    if (page == HUGE_PAGE_BYTES)
        madvise(buffer->pages, buffer->page_bytes, MADV_HUGEPAGE);
    /* Most overruns go past the end, so that is the side which touches the guard. */
    const size_t before = buffer->page_bytes - align_up(size, BUFFER_ALIGNMENT) - stagger;
    buffer->bytes = buffer->pages + before;
    memset(buffer->pages, PATTERN, before);
    memset(buffer->bytes + size, PATTERN, buffer->page_bytes - before - size);
    return buffer;
}

static bool holds_pattern(const unsigned char *bytes, const unsigned char *end)
{
    while (bytes < end && *bytes == PATTERN)
        bytes++;
    return bytes == end;
}

bool guard_is_intact(const GuardedBuffer *buffer)
{
    return holds_pattern(buffer->pages, buffer->bytes) &&
           holds_pattern(buffer->bytes + buffer->size, buffer->pages + buffer->page_bytes);
}

void suggest_sanitizer(Context *context, Diagnostic *diagnostic)
{
    diagnostic_note(context, diagnostic, NO_SPAN,
                    "run it again with --sanitize to find the line and the thread");
}

/* A signal handler has no argument to carry these. */
static Text crash_report, crash_echo;
static const char *crash_report_path;

static void on_crash(int number)
{
    static atomic_flag is_reported = ATOMIC_FLAG_INIT;
    (void)number;
    /* Several workers may fault at once. The first one ends the process. */
    while (atomic_flag_test_and_set(&is_reported))
        pause();
    /* What the kernel has printed may be the only clue. It was the kernel that faulted, not stdio. */
    fflush(stdout);
    const int file = crash_report_path ? open(crash_report_path, O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1;
    write_all(file < 0 ? STDERR_FILENO : file, crash_report.bytes, crash_report.length);
    if (file >= 0)
        write_all(STDERR_FILENO, crash_echo.bytes, crash_echo.length);
    _exit(EXIT_FAILURE);
}

static void handle_crashes(void (*handler)(int))
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = handler}, NULL);
}

static void stop_catching(void *unused)
{
    (void)unused;
    handle_crashes(SIG_DFL);
}

void catch_kernel_crashes(Command *command, const Function *kernel)
{
    Context *context = command->context;
    Diagnostics *diagnostics = context_diagnostics(context);
    suggest_sanitizer(context,
                      diagnose(context, DIAGNOSTIC_LAUNCH, kernel->span,
                               "kernel '%s' crashed, most likely by an access out of bounds", kernel->name));
    render_diagnostics(command->context, command->compilation.diagnostic_format, false, &crash_report);
    if (command_wants_json(command))
        render_diagnostics_text(context, false, &crash_echo);
    /* The report is only for the handler to print, so remove it from the diagnostics again. */
    diagnostics->list.count--;
    diagnostics->error_count--;
    const char *path = command->diagnostics_file;
    crash_report_path = path && strcmp(path, "-") != 0 && !command_reads(command, path) ? path : NULL;
    context_defer(context, stop_catching, NULL);
    handle_crashes(on_crash);
}
