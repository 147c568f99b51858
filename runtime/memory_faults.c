/* Compiled kernels hold no locks and own no memory, so a signal handler may jump out of one. A signal that
 * arises anywhere else goes to whatever handled it before. */
#include "runtime/memory_faults.h"

#include <kcc/hosting.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>

const char memory_fault_message[] = "it accessed an illegal address";

static _Thread_local sigjmp_buf *volatile way_out;
static struct sigaction before_segv, before_bus;

static void handle_fault(int number, siginfo_t *info, void *context)
{
    const bool was_sent = info->si_code <= 0;
    if (!was_sent && way_out)
        siglongjmp(*way_out, 1);
    const struct sigaction *before = number == SIGSEGV ? &before_segv : &before_bus;
    if (before->sa_handler == SIG_DFL || before->sa_handler == SIG_IGN || before->sa_flags & SA_RESETHAND) {
        /* On return the instruction faults again, under the old action. */
        sigaction(number, before, NULL);
        if (was_sent)
            raise(number);
    } else if (before->sa_flags & SA_SIGINFO) {
        before->sa_sigaction(number, info, context);
    } else {
        before->sa_handler(number);
    }
}

/* With SA_NODEFER the signal mask does not change, so sigsetjmp() needs no system call to save it. */
static void install_handler(void)
{
    const struct sigaction action = {.sa_sigaction = handle_fault,
                                     .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &before_segv);
    sigaction(SIGBUS, &action, &before_bus);
}

static void run_catching_faults(const kcc_cpu_kernel *code, const kcc_cpu_launch *launch, uint64_t first,
                                uint64_t end, void *shared, void *scratch)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    sigjmp_buf here;
    if (sigsetjmp(here, 0) == 0) {
        way_out = &here;
        code->run(launch, first, end, shared, scratch);
        way_out = NULL;
    } else {
        way_out = NULL;
        launch->fail(launch, memory_fault_message);
    }
}

void run_kernel_code(const kcc_cpu_kernel *code, const kcc_cpu_launch *launch, uint64_t first, uint64_t end,
                     void *shared, void *scratch)
{
    if (launch->request->catches_faults)
        run_catching_faults(code, launch, first, end, shared, scratch);
    else
        code->run(launch, first, end, shared, scratch);
}

void *faults_suspend(void)
{
    void *suspended = way_out;
    way_out = NULL;
    return suspended;
}

void faults_resume(void *suspended)
{
    way_out = suspended;
}
