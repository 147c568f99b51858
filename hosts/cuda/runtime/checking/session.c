/* The start and the end of checking a program. */
#include "hosts/cuda/runtime/checking/activity.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static pid_t checked_process;

/* A program that dies still gets its document or its summary, unless it dies within the checker. If it dies
 * within malloc(), this may wait for ever, so an alarm ends it. */
static void end_early(int number)
{
    enum { MOST_SECONDS = 5 };
    signal(SIGALRM, SIG_DFL);
    alarm(MOST_SECONDS);
    if (checked_process == getpid() && !activity.is_kernel && !checker_is_locked_here())
        kcc_end_program();
    signal(number, SIG_DFL);
    raise(number);
}

static void watch_death(int number)
{
    struct sigaction earlier;
    if (sigaction(number, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
        sigaction(number, &(struct sigaction){.sa_handler = end_early}, NULL);
}

void checking_start(void)
{
    if (cuda_context.mode == MODE_RUN)
        return;
    checked_process = getpid();
    kcc_begin_program();
    if (!is_sanitizing())
        return;
    watch_death(SIGABRT);
    watch_death(SIGSEGV);
    faults_start();
}

/* The C library lets a handler call exit() again, and then goes on with the new status. */
static void end_checking(int status, void *unused)
{
    (void)unused;
    if (checked_process != getpid())
        return;
    checking_report_leaks();
    checked_process = 0;
    if (kcc_end_program() && (status & 0xff) == 0)
        exit(EXIT_FAILURE);
}

/* Handlers run in reverse order, so this one comes after the program's own, and after its destructors. */
__attribute__((constructor)) static void watch_exit(void)
{
    on_exit(end_checking, NULL);
}
