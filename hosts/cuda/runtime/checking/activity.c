/* Work opens each allocation that it declares, and all are closed again when it ends.
 *
 * Foreign work, such as Thrust's or a compiled kernel's, runs on threads that the checker does not know, and
 * declares nothing. So while it runs, a fault on any thread is taken to be its own, and opens the allocation.
 * That also shows which allocations it writes, though not which bytes. */
#include "hosts/cuda/runtime/checking/activity.h"

#include <stdlib.h>
#include <sys/mman.h>

Activity activity;

void activity_begin(const char *name, Stream *stream, Place *place)
{
    if (activity.depth++) {
        activity.has_opened_more = true;
        return;
    }
    activity = (Activity){.deed = {.name = checker_intern(name)}, .depth = 1};
    if (stream) {
        activity.deed.place = place ? place : place_here(NULL);
        activity.deed.moment = order_enqueue(stream, &activity.before);
    }
}

void activity_turn_foreign(void)
{
    /* Memory that is already open would be written with no fault. */
    if (!activity.is_foreign) {
        watched_close_all();
        faults_seize();
    }
    activity.is_foreign = true;
}

void activity_end(void)
{
    if (--activity.depth)
        return;
    if (activity.is_foreign && activity.has_opened_more)
        watched_write_open();
    if (activity.is_foreign)
        faults_give_back();
    free(activity.before);
    activity = (Activity){0};
    watched_close_all();
}

void activity_touches(Watched *allocation, Access access)
{
    access.deed = activity.deed;
    if (activity.before && !allocation->is_freed)
        history_add(allocation, access, activity.before);
    else
        free(access.bytes.words);
}

bool activity_takes_fault(Watched *allocation, size_t offset, bool writes)
{
    if (!activity.is_foreign)
        return false;
    /* A finding cannot be logged while a kernel runs. */
    if (!activity.is_kernel && allocation->is_freed)
        watched_note(finding_make("use-after-free", false, activity.deed.place, NULL,
                                  "%s %s %s that has been freed", activity.deed.name,
                                  writes ? "writes" : "reads", watched_noun(allocation)),
                     allocation);
    else if (!activity.is_kernel && offset < allocation->size)
        history_check(allocation,
                      &(Access){.deed = activity.deed,
                                .bytes = {.start = offset, .end = offset + 1},
                                .kind = writes ? KCC_TOUCH_WRITES : 0},
                      activity.before);
    if (writes)
        watched_mark_written(allocation, 0, allocation->size);
    const bool needs_write_fault = !activity.is_kernel || allocation->is_blank || allocation->watch.unwritten;
    const bool stays_read_only = allocation->kind == MEMORY_DEVICE && !writes && needs_write_fault &&
                                 !(allocation->protection & PROT_WRITE);
    watched_open(allocation, stays_read_only ? PROT_READ : PROT_READ | PROT_WRITE);
    return true;
}

void checking_begin_library(Stream *stream)
{
    if (!is_sanitizing())
        return;
    checker_lock();
    activity_begin(cuda_context.call_name, stream, NULL);
    activity_turn_foreign();
    checker_unlock();
}

void checking_end(void)
{
    if (!is_sanitizing())
        return;
    checker_lock();
    activity_end();
    checker_unlock();
}
