/* A launch in the interpreter, which tells the checker of each allocation before it uses it, and fills in the
 * bytes that it touched. Blocks that KCC_SAMPLE_BLOCKS leaves out run on the CPU, as foreign work. */
#include "hosts/cuda/runtime/checking/activity.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct {
    const Launch *launch;
    kcc_hosted_launch compiled;
    bool is_compiled;
    kcc_status status; /* of the compiled blocks */
    Watched *touched;  /* the allocation of the latest run of bytes */
} Run;

static Watched *reached;
static kcc_device *processor;

void activity_begin_launch(const Launch *launch, Stream *stream)
{
    char name[200];
    snprintf(name, sizeof name, "kernel '%.180s'", launch_kernel_info(launch)->name);
    activity_begin(name, stream, place_at(launch->file, launch->line));
    activity.is_kernel = true;
}

void launch_reaches(kcc_watch *watch, const char *name)
{
    if (!is_sanitizing())
        return;
    Watched *allocation = (Watched *)watch;
    checker_lock();
    watched_open(allocation, PROT_READ | PROT_WRITE);
    watched_flags(allocation);
    if (!allocation->is_reached) {
        allocation->is_reached = true;
        allocation->next_reached = reached;
        reached = allocation;
        allocation->parameter = checker_intern(name);
        watch->is_changed = false;
    } else if (allocation->parameter != checker_intern(name)) {
        allocation->parameter = NULL;
    }
    checker_unlock();
}

/* The runs come allocation by allocation. One that is in none lies in a kernel's constant table. */
static void note_touch(const void *start, size_t size, unsigned kind, void *data)
{
    Run *run = data;
    Watched *allocation = run->touched;
    if (!allocation || (uintptr_t)start - (uintptr_t)allocation->start >= allocation->size) {
        checker_lock();
        allocation = run->touched = watched_near(start);
        checker_unlock();
    }
    if (allocation) {
        const size_t offset = (size_t)((const char *)start - allocation->start);
        bytes_add(&allocation->touched[kind], offset, offset + size);
    }
}

static void remember_touches(Watched *allocation, unsigned kind)
{
    const Bytes bytes = allocation->touched[kind];
    if (bytes.end)
        activity_touches(allocation, (Access){.bytes = bytes,
                                              .kind = kind,
                                              .parameter = allocation->parameter,
                                              .is_idle = !allocation->watch.is_changed});
    allocation->touched[kind] = (Bytes){0};
}

static kcc_status prepare_compiled(Run *run)
{
    const Launch *launch = run->launch;
    if (kernel_bind(launch->kernel, KCC_UNIT_RUN, launch->values, launch->shared_bytes, &run->compiled) !=
        cudaSuccess)
        return KCC_ERROR_BUILD;
    checker_lock();
    if (is_sanitizing())
        activity_turn_foreign();
    checker_unlock();
    return processor ? KCC_OK : kcc_open_processor(&processor);
}

static bool run_unchecked(uint64_t first, uint64_t end, void *data)
{
    Run *run = data;
    if (!run->is_compiled)
        run->status = prepare_compiled(run);
    run->is_compiled = true;
    run->compiled.first_block = first;
    run->compiled.end_block = end;
    if (run->status == KCC_OK)
        run->status = kcc_launch_hosted(processor, &run->compiled);
    return run->status == KCC_OK;
}

kcc_status checking_launch(const Launch *launch, const kcc_hosted_launch *bound)
{
    static const cudaError_t errors[] = {[KCC_FAULT_ADDRESS] = cudaErrorIllegalAddress,
                                         [KCC_FAULT_ALIGNMENT] = cudaErrorMisalignedAddress,
                                         [KCC_FAULT_ASSERTION] = cudaErrorAssert};
    Run run = {.launch = launch, .compiled = *bound};
    kcc_supervision supervision = {.run_unchecked = run_unchecked, .touch = note_touch, .data = &run};
    kcc_hosted_launch checked = *bound;
    checked.supervision = &supervision;
    /* Binding the compiled kernel overwrites the arguments. */
    const size_t size = bound->argument_count * sizeof(kcc_argument);
    kcc_argument *arguments = memcpy(checker_require(malloc(size + 1)), bound->arguments, size);
    checked.arguments = arguments;
    if (!checked.file) {
        checker_lock();
        const SourceLine line = place_line(place_here(NULL));
        checker_unlock();
        checked.file = line.file;
        checked.line = line.number;
    }
    const kcc_status status = kcc_launch_hosted(cuda_context.device, &checked);
    free(arguments);

    checker_lock();
    activity.deed.may_signal = supervision.may_signal;
    for (; reached; reached = reached->next_reached) {
        reached->is_reached = false;
        /* What the kernel did not get to write would only give more findings for the same fault. */
        if (supervision.is_cut_short)
            watched_mark_written(reached, 0, reached->size);
        for (unsigned kind = 0; kind < KCC_TOUCH_KINDS; kind++)
            remember_touches(reached, kind);
    }
    checker_unlock();
    if (supervision.fault)
        context_note_fault(errors[supervision.fault]);
    return status == KCC_OK || status == KCC_ERROR_FINDING || status == KCC_ERROR_ASSERTION ? run.status
                                                                                            : status;
}
