/* Lanes that miss a call because they are on their way out of the kernel. CUDA does not wait for those.
 *
 * A lane is *leaving* if it never again works beside the callers, and makes no such call itself. So a call
 * among diverged lanes is not judged at once. It becomes an absence, which waits at the nearest point where
 * other lanes reconverge. If the callers meet them there and work follows, it is a divergence. Otherwise it
 * moves on to the next point that has lanes on their way to it.
 */
#include "passes/uniformity/walk.h"

typedef struct Absence {
    Divergence divergence;
    const DivergedPath *further; /* The other lanes that were absent, which reconverge further out. */
} Absence;

bool walk_only_exit_follows(const KernelWalk *walk, const Block *block, size_t next, bool block_is_last)
{
    while (next < block->count && block->items[next]->kind == STATEMENT_BLOCK &&
           block->items[next]->body.count == 0)
        next++;
    if (next == block->count)
        return block_is_last;
    const Statement *statement = block->items[next];
    if (statement->kind == STATEMENT_BREAK)
        return walk->frame->break_to->is_last;
    return statement->kind == STATEMENT_RETURN && walk->frame->return_to->is_last;
}

static void wait_for(KernelWalk *walk, Divergence divergence, const DivergedPath *paths)
{
    if (!paths)
        return;
    ReconvergencePoint *point = walk->frame->innermost;
    while (point->depth > paths->depth)
        point = point->outer;
    divergence.cause = paths->cause;
    const Absence *earlier = point->absence;
    Absence *absence = budget_allocate(&walk->budget, 1, sizeof *absence);
    *absence = (Absence){earlier ? earlier->divergence : divergence,
                         diverged_join(&walk->budget, earlier ? earlier->further : NULL, paths->next)};
    point->absence = absence;
}

void walk_report_absence(KernelWalk *walk, const Absence *absence)
{
    walk_note_divergence(walk, walk->frame->function, absence->divergence);
}

void walk_call_without_others(KernelWalk *walk, Divergence divergence)
{
    walk->state.called_at = walk->frame->called_at = ++walk->clock;
    if (walk->state.absence)
        walk_report_absence(walk, walk->state.absence);
    else
        wait_for(walk, divergence, walk->state.diverged);
}

void walk_settle_absence(KernelWalk *walk, const ReconvergencePoint *point, bool may_meet)
{
    const Absence *absence = point->absence;
    if (!absence)
        return;
    const bool has_callers = walk->state.is_reachable && walk->state.called_at > point->start;
    if (has_callers && may_meet && !point->is_last) {
        walk_report_absence(walk, absence);
        walk->state.absence = NULL;
        return;
    }
    if (!has_callers)
        walk->state.absence = absence;
    wait_for(walk, absence->divergence, diverged_join(&walk->budget, absence->further, point->missed));
}
