/* Work runs at once, in the order of the calls, but is remembered until the host has waited for it. Two
 * pieces race if neither is ordered before the other, they touch one byte, and one of them writes, unless
 * both are atomic. An access is forgotten early when a later one that is ordered after it covers it, since
 * whatever races with the first then races with the second. */
#include "hosts/cuda/runtime/checking/history.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_ACCESSES = 512, LEAST_HISTORY_BYTES = 1 << 20, NAME_BYTES = 256 };

static Watched *busy;

/* ---- Races ---- */

static const char *verb_of(const Access *access)
{
    static const char *const verbs[KCC_TOUCH_KINDS] = {"reads", "writes", "atomically reads",
                                                       "atomically updates"};
    return access->is_claim ? "allocates or frees" : verbs[access->kind];
}

static const char *doer_name(const Deed *deed, char room[NAME_BYTES])
{
    if (deed->moment.stream)
        snprintf(room, NAME_BYTES, "%.200s in stream %u", deed->name, deed->moment.stream);
    else
        snprintf(room, NAME_BYTES, "%.200s in the default stream", deed->name);
    return room;
}

static void note_access(Finding *finding, const Watched *allocation, const Access *access)
{
    if (access->parameter)
        finding_note(finding, access->deed.place, "%s %s it here, through '%s'", access->deed.name,
                     verb_of(access), access->parameter);
    else
        finding_note(finding, access->deed.place, "%s %s it here", access->deed.name, verb_of(access));
    watched_note(finding, allocation);
}

static void report_race(const Watched *allocation, const Access *later, const Access *earlier, size_t byte)
{
    const bool is_idle =
        later->is_idle && later->kind == KCC_TOUCH_WRITES && earlier->kind == KCC_TOUCH_WRITES;
    const bool is_announced = order_is_announced(earlier->deed.moment);
    char later_name[NAME_BYTES], earlier_name[NAME_BYTES], through[NAME_BYTES] = "";
    if (later->parameter)
        snprintf(through, sizeof through, " through '%.200s'", later->parameter);
    Finding *finding = finding_make(
        "race", is_idle || is_announced, later->deed.place, earlier->deed.place,
        "%s %s byte %zu of %s%s while %s %s it", doer_name(&later->deed, later_name), verb_of(later), byte,
        watched_noun(allocation), through, doer_name(&earlier->deed, earlier_name), verb_of(earlier));
    note_access(finding, allocation, earlier);
    finding_note(finding, NULL, "%s",
                 is_idle ? "both write the same values, but no event or synchronisation orders them"
                 : is_announced
                     ? "no event or synchronisation orders them, unless the host waited for a host function"
                     : "no event or synchronisation orders them");
}

static bool conflicts(unsigned one, unsigned other)
{
    return (one | other) & KCC_TOUCH_WRITES && !(one & other & KCC_TOUCH_IS_ATOMIC);
}

void history_check(const Watched *allocation, const Access *access, const Clock *before)
{
    for (const Access *earlier = allocation->history; earlier; earlier = earlier->next) {
        if (!conflicts(access->kind, earlier->kind) || order_is_within(earlier->deed.moment, before))
            continue;
        const size_t byte = bytes_first_common(&access->bytes, &earlier->bytes);
        if (byte != NO_BYTE)
            report_race(allocation, access, earlier, byte);
    }
}

/* ---- Remembering and forgetting ---- */

static void drop_access(Access **link)
{
    Access *access = *link;
    *link = access->next;
    free(access->bytes.words);
    free(access);
}

void history_add(Watched *allocation, Access access, const Clock *before)
{
    history_check(allocation, &access, before);
    size_t count = 0, kept_bytes = 0;
    for (Access **link = &allocation->history; *link;) {
        const Access *earlier = *link;
        const bool is_covered = (access.kind == KCC_TOUCH_WRITES || access.kind == earlier->kind) &&
                                order_is_within(earlier->deed.moment, before) &&
                                bytes_cover(&access.bytes, &earlier->bytes);
        if (is_covered || count == MOST_ACCESSES || kept_bytes > LEAST_HISTORY_BYTES + 2 * allocation->size) {
            drop_access(link);
            continue;
        }
        count++;
        kept_bytes += earlier->bytes.word_count * sizeof(uint64_t);
        link = &(*link)->next;
    }
    access.next = allocation->history;
    allocation->history = checker_require(malloc(sizeof access));
    *allocation->history = access;
    if (!allocation->is_busy) {
        allocation->is_busy = true;
        allocation->next_busy = busy;
        busy = allocation;
    }
}

void history_forget_finished(void)
{
    for (Watched **entry = &busy; *entry;) {
        Watched *allocation = *entry;
        for (Access **link = &allocation->history; *link;)
            if (order_is_finished((*link)->deed.moment))
                drop_access(link);
            else
                link = &(*link)->next;
        if (allocation->protection == PROTECTION_BY_PAGE)
            history_guard(allocation);
        allocation->is_busy = allocation->history != NULL;
        if (allocation->is_busy)
            entry = &allocation->next_busy;
        else
            *entry = allocation->next_busy;
    }
}

void history_clear(Watched *allocation)
{
    while (allocation->history)
        drop_access(&allocation->history);
}

/* ---- The host's accesses to pinned and managed memory ----
 * Only a page that one access covers is protected. Any touch of it is then a race, so a right program never
 * meets the protection, not even in a system call, which would fail. */

static bool excludes_host(const Access *access)
{
    return !(access->kind & KCC_TOUCH_IS_ATOMIC) && !access->deed.may_signal &&
           !order_is_announced(access->deed.moment) && !order_is_finished(access->deed.moment);
}

static bool covers_page(const Watched *allocation, const Access *access, size_t start)
{
    const size_t end = allocation->size - start < PAGE_BYTES ? allocation->size : start + PAGE_BYTES;
    return bytes_cover(&access->bytes, &(Bytes){.start = start, .end = end});
}

static void guard_pages(Watched *allocation, const Access *access, int protection)
{
    const size_t end = access->bytes.end;
    for (size_t first = access->bytes.start / PAGE_BYTES * PAGE_BYTES, past; first < end;
         first = past + PAGE_BYTES) {
        for (past = first; past < end && covers_page(allocation, access, past);)
            past += PAGE_BYTES;
        if (past > first && mprotect(allocation->start + first, past - first, protection) == 0)
            allocation->protection = PROTECTION_BY_PAGE;
    }
}

void history_guard(Watched *allocation)
{
    if (!allocation->mapping)
        return;
    watched_protect(allocation, PROT_READ | PROT_WRITE);
    for (unsigned kind = 0; kind <= KCC_TOUCH_WRITES; kind++)
        for (const Access *access = allocation->history; access; access = access->next)
            if (access->kind == kind && excludes_host(access))
                guard_pages(allocation, access, kind == KCC_TOUCH_WRITES ? PROT_NONE : PROT_READ);
}

void history_check_host(const Watched *allocation, size_t offset, bool writes, Place *place)
{
    const Access *access = allocation->history;
    while (access && !(excludes_host(access) && (writes || access->kind == KCC_TOUCH_WRITES) &&
                       bytes_cover(&access->bytes, &(Bytes){.start = offset, .end = offset + 1})))
        access = access->next;
    if (!access)
        return;
    char name[NAME_BYTES];
    Finding *finding =
        finding_make("race", false, place, access->deed.place, "the host %s byte %zu of %s while %s %s it",
                     writes ? "writes" : "reads", offset, watched_noun(allocation),
                     doer_name(&access->deed, name), verb_of(access));
    note_access(finding, allocation, access);
    finding_note(finding, NULL, "the host has not waited for that stream");
}
