/* Memory that is freed wrongly, or never. */
#include "hosts/cuda/runtime/checking/watched.h"

#include <stdlib.h>
#include <string.h>

void checking_refuse_free(const void *pointer)
{
    if (!is_sanitizing())
        return;
    checker_lock();
    const Watched *allocation = watched_near(pointer);
    Place *place = place_here(NULL);
    const char *call = cuda_context.call_name;
    Finding *finding;
    if (!allocation)
        finding = finding_make("address-space", false, place, NULL,
                               "%s is given a pointer that CUDA did not allocate or register", call);
    else if (allocation->is_freed)
        finding = finding_make("use-after-free", false, place, NULL,
                               "%s is given %s that has already been freed", call, watched_noun(allocation));
    else if (pointer != allocation->start)
        finding = finding_make("out-of-bounds", false, place, NULL,
                               "%s is given a pointer to byte %td of %s, and not to its start", call,
                               (const char *)pointer - allocation->start, watched_noun(allocation));
    else
        finding = finding_make("address-space", false, place, NULL, "%s cannot free %s", call,
                               allocation->variable ? "a variable" : watched_noun(allocation));
    if (allocation)
        watched_note(finding, allocation);
    checker_unlock();
}

/* The allocations that one line has leaked. */
typedef struct Leak {
    struct Leak *next;
    const Watched *first;
    SourceLine line;
    size_t count, bytes;
} Leak;

static int compare_lines(SourceLine one, SourceLine other)
{
    const int order = strcmp(one.file ? one.file : "", other.file ? other.file : "");
    return order ? order : (one.number > other.number) - (one.number < other.number);
}

static void gather_leak(Watched *allocation, void *leaks)
{
    if (allocation->is_freed || allocation->variable || !allocation->mapping)
        return;
    const SourceLine line = place_line(allocation->made);
    Leak **link = (Leak **)leaks;
    while (*link && compare_lines((*link)->line, line) < 0)
        link = &(*link)->next;
    if (!*link || compare_lines((*link)->line, line) > 0) {
        Leak *leak = checker_require(malloc(sizeof *leak));
        *leak = (Leak){*link, allocation, line, 0, 0};
        *link = leak;
    }
    (*link)->count++;
    (*link)->bytes += allocation->size;
}

void checking_report_leaks(void)
{
    /* After a fault, nothing can be freed. */
    if (!is_sanitizing() || context_fault())
        return;
    checker_lock();
    Leak *leaks = NULL;
    watched_visit(gather_leak, (void *)&leaks);
    for (Leak *leak = leaks, *next; leak; leak = next) {
        next = leak->next;
        finding_make("leak", true, leak->first->made, NULL,
                     "%zu allocation%s of %s made here %s never freed: %zu byte%s", leak->count,
                     leak->count == 1 ? "" : "s", watched_noun(leak->first), leak->count == 1 ? "is" : "are",
                     leak->bytes, leak->bytes == 1 ? "" : "s");
        free(leak);
    }
    checker_unlock();
}
