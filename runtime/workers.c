/* OpenMP's pool of threads is shared with the host program, so the two never fight over the cores. */
#include "runtime/workers.h"

#ifdef _OPENMP
#include <omp.h>

unsigned workers_available(void)
{
    int wanted = omp_get_max_threads(), limit = omp_get_thread_limit();
    return wanted < limit ? wanted : limit;
}

/* ThreadSanitizer cannot see libgomp's synchronization. If the program uses it, these calls describe that
 * synchronization to it. */
static void sanitizer_release(void *token) __attribute__((weakref("__tsan_release")));
static void sanitizer_acquire(void *token) __attribute__((weakref("__tsan_acquire")));

static void note_order(void (*annotation)(void *token), void *token)
{
    if (annotation)
        annotation(token);
}

__attribute__((no_sanitize("thread"))) void workers_run(unsigned count,
                                                        void (*work)(void *data, unsigned worker), void *data)
{
    char start, end;
    note_order(sanitizer_release, &start);
#pragma omp parallel num_threads(count)
    {
        note_order(sanitizer_acquire, &start);
        work(data, omp_get_thread_num());
        note_order(sanitizer_release, &end);
    }
    note_order(sanitizer_acquire, &end);
}

void workers_dismiss(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

#else

unsigned workers_available(void)
{
    return 1;
}

void workers_run(unsigned count, void (*work)(void *data, unsigned worker), void *data)
{
    (void)count;
    work(data, 0);
}

void workers_dismiss(void)
{
}

#endif
