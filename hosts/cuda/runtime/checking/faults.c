/* The host's accesses to protected memory. Each is reported, and the allocation is then opened so that the
 * program can go on, until the next piece of work has ended. Any other fault goes to the handler that was
 * there before. */
#include "hosts/cuda/runtime/checking/activity.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>

static struct sigaction earlier_handler, displaced_handler;

typedef struct {
    const char *address;
    const void *instruction;
    bool writes;
} Fault;

static Fault read_fault(const siginfo_t *signal, const ucontext_t *machine)
{
#if defined __x86_64__
    enum { PAGE_FAULT_WRITES = 2 };
    const greg_t *registers = machine->uc_mcontext.gregs;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return (Fault){signal->si_addr, (const void *)registers[REG_RIP], registers[REG_ERR] & PAGE_FAULT_WRITES};
#else
    (void)machine;
    return (Fault){signal->si_addr, NULL, true};
#endif
}

static void report_access(const Watched *allocation, Fault fault)
{
    const char *verb = fault.writes ? "writes" : "reads";
    const ptrdiff_t offset = fault.address - allocation->start;
    Place *place = place_here(fault.instruction);
    if (allocation->is_freed)
        watched_note(finding_make("use-after-free", false, place, NULL,
                                  "the host %s byte %td of %s that has been freed", verb, offset,
                                  watched_noun(allocation)),
                     allocation);
    else if (allocation->kind == MEMORY_DEVICE)
        watched_note(finding_make("host-access", false, place, NULL, "the host %s byte %td of device memory",
                                  verb, offset),
                     allocation);
    else
        history_check_host(allocation, (size_t)offset, fault.writes, place);
}

static bool handle_fault(Fault fault)
{
    checker_lock();
    Watched *allocation = watched_near(fault.address);
    /* Protection is no obstacle to anything but running the memory as code. */
    const bool is_ours = allocation && allocation->mapping && fault.address != fault.instruction;
    if (is_ours &&
        !activity_takes_fault(allocation, (size_t)(fault.address - allocation->start), fault.writes)) {
        report_access(allocation, fault);
        /* The fault has been reported, and what the host writes need not cause another. */
        watched_mark_written(allocation, 0, allocation->size);
        watched_open(allocation, PROT_READ | PROT_WRITE);
    }
    checker_unlock();
    return is_ours;
}

static void on_fault(int number, siginfo_t *signal, void *machine)
{
    const int saved_errno = errno;
    const bool is_handled = signal->si_code == SEGV_ACCERR && !checker_is_locked_here() &&
                            handle_fault(read_fault(signal, machine));
    errno = saved_errno;
    if (is_handled)
        return;
    if (earlier_handler.sa_flags & SA_SIGINFO) {
        earlier_handler.sa_sigaction(number, signal, machine);
    } else if (earlier_handler.sa_handler != SIG_DFL && earlier_handler.sa_handler != SIG_IGN) {
        earlier_handler.sa_handler(number);
    } else {
        sigaction(number, &earlier_handler, NULL);
        raise(number);
    }
}

static const struct sigaction own_handler = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};

void faults_start(void)
{
    sigaction(SIGSEGV, &own_handler, &earlier_handler);
}

/* The signal stays unblocked, which matters only if another process sends it. */
void faults_seize(void)
{
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGSEGV);
    pthread_sigmask(SIG_UNBLOCK, &wanted, NULL);
    sigaction(SIGSEGV, &own_handler, &displaced_handler);
}

void faults_give_back(void)
{
    if (displaced_handler.sa_sigaction != on_fault)
        sigaction(SIGSEGV, &displaced_handler, NULL);
}
