/* Control flow: where threads diverge, and where they reconverge.
 *
 * Each construct has a reconvergence point at its end. A varying condition adds a diverged path to the state,
 * which says that other threads are on their way to that point. When some threads jump past a point that
 * others will reach, the jump becomes a diverged path for those others. The threads are converged exactly
 * when the state has no diverged path. Where a path ends, whatever was written since it began is varying.
 *
 * A loop is walked until the state at its head is a fixed point. Each loop resumes from its last trip, so
 * that the work for nested loops does not grow as the product of their trip counts.
 */
#include "passes/uniformity/walk.h"

#include "ir/query.h"

enum { MOST_TRIPS = 40 }; /* After this many trips, all that a loop writes is taken to vary. */

static void walk_block(KernelWalk *walk, const Block *block, bool is_last);

/* ---- Reconvergence points ---- */

static void open_point(KernelWalk *walk, ReconvergencePoint *point, bool is_last)
{
    ReconvergencePoint *outer = walk->frame->innermost;
    *point = (ReconvergencePoint){.outer = outer,
                                  .depth = outer ? outer->depth + 1 : 0,
                                  .start = walk->clock,
                                  .entry = walk->state.variables,
                                  .is_last = is_last};
    walk->frame->innermost = point;
}

static void arrive(KernelWalk *walk, ReconvergencePoint *point, const FlowState *state)
{
    point->arrived = state_join(&walk->budget, &point->arrived, state);
}

/* Merges the diverged paths that end at `depth` or deeper. The result's `next` lists the others. */
static DivergedPath diverged_from(const DivergedPath *list, unsigned depth)
{
    DivergedPath sum = {depth, 0, list ? list->cause : NULL, list};
    for (; sum.next && sum.next->depth >= depth; sum.next = sum.next->next)
        sum.axes |= sum.next->axes;
    return sum;
}

typedef struct {
    KernelWalk *walk;
    Timestamp since;
    DivergedPath ended;
} Reconvergence;

static void taint_variable(uint32_t key, const AbstractValue *before, const AbstractValue *after, void *data)
{
    (void)before;
    const Reconvergence *reconvergence = data;
    KernelWalk *walk = reconvergence->walk;
    Cause merge = {
        .kind = CAUSE_MERGE, .earlier = reconvergence->ended.cause, .variable = walk->variables.items[key]};
    table_put(&walk->budget, &walk->state.variables, key,
              value_taint(&walk->budget, after, reconvergence->since, reconvergence->ended.axes, merge));
}

/* Reconverges the threads that diverged since the point was opened: what they wrote meanwhile now varies. */
static DivergedPath reconverge(KernelWalk *walk, const ReconvergencePoint *point)
{
    Reconvergence reconvergence = {walk, point->start, diverged_from(walk->state.diverged, point->depth)};
    if (walk->state.is_reachable && reconvergence.ended.axes)
        table_compare(&walk->budget, point->entry, walk->state.variables, taint_variable, &reconvergence);
    return reconvergence.ended;
}

/* Joins the current state with those that have arrived. Returns the diverged paths that end here, merged. */
static DivergedPath close_point(KernelWalk *walk, ReconvergencePoint *point, bool may_meet)
{
    walk->state = state_join(&walk->budget, &point->arrived, &walk->state);
    DivergedPath ended = reconverge(walk, point);
    walk->state.diverged = diverged_join(&walk->budget, ended.next, point->missed);
    walk_settle_absence(walk, point, may_meet);
    walk->frame->innermost = point->outer;
    return ended;
}

static void jump(KernelWalk *walk, const Statement *statement, ReconvergencePoint *target)
{
    unsigned axes = diverged_from(walk->state.diverged, target->depth + 1).axes;
    ReconvergencePoint *point = walk->frame->innermost;
    for (const DivergedPath *other = walk->state.diverged; other && other->depth > target->depth;
         other = other->next) {
        while (point->depth > other->depth)
            point = point->outer;
        Cause cause = {
            .kind = CAUSE_JUMP, .span = statement->span, .earlier = other->cause, .statement = statement};
        DivergedPath path = {target->depth, axes, cause_allocate(&walk->budget, cause), NULL};
        point->missed = diverged_add(&walk->budget, point->missed, path);
    }
    arrive(walk, target, &walk->state);
    walk->state = (FlowState){0};
}

/* The diverged paths after `statement` has branched on `condition`. A new one ends at the innermost point. */
static const DivergedPath *diverge(KernelWalk *walk, const Statement *statement, const Fact *condition)
{
    if (!fact_axes(condition))
        return walk->state.diverged;
    walk_note_value(walk, statement, &(AbstractValue){.fact = *condition});
    Cause cause = {.kind = CAUSE_CONDITION,
                   .span = statement->value->span,
                   .earlier = condition->cause,
                   .statement = statement};
    DivergedPath path = {walk->frame->innermost->depth, fact_axes(condition),
                         cause_allocate(&walk->budget, cause), NULL};
    return diverged_add(&walk->budget, walk->state.diverged, path);
}

/* Continues in the state where the statement's condition holds, and returns the state where it fails. */
static FlowState branch_on_condition(KernelWalk *walk, const Statement *statement)
{
    FlowState holds, fails;
    Fact condition = walk_branch(walk, statement->value, &holds, &fails);
    holds.diverged = fails.diverged = diverge(walk, statement, &condition);
    walk->state = holds;
    return fails;
}

/* ---- Branches ---- */

static void walk_if(KernelWalk *walk, const Statement *statement)
{
    ReconvergencePoint end;
    open_point(walk, &end, walk->is_last);
    FlowState otherwise = branch_on_condition(walk, statement);
    walk_block(walk, &statement->body, end.is_last);
    arrive(walk, &end, &walk->state);
    walk->state = otherwise;
    if (end.absence)
        walk->state.absence = end.absence;
    walk_block(walk, &statement->otherwise, end.is_last);
    close_point(walk, &end, end.arrived.is_reachable && walk->state.is_reachable);
}

/* How many of a case's labels the selector can equal. */
static Wide count_matches(const Case *choice, const Type *type, const Fact *selector)
{
    Wide count = 0;
    for (size_t index = 0; index < choice->labels.count; index++) {
        Wide label = scalar_to_wide(type, choice->labels.items[index]);
        count += range_contains(selector->range, label);
    }
    return count;
}

static void walk_switch(KernelWalk *walk, const Statement *statement)
{
    const Type *type = statement->value->type;
    Fact selector = fact_wrap(walk_evaluate(walk, statement->value).fact, type, walk->state.shape);
    Wide unmatched = selector.range.high - selector.range.low + 1;
    bool has_default = false;
    for (size_t index = 0; index < statement->cases.count; index++) {
        unmatched -= count_matches(&statement->cases.items[index], type, &selector);
        has_default |= statement->cases.items[index].is_default;
    }

    ReconvergencePoint end, *outer_break = walk->frame->break_to;
    open_point(walk, &end, walk->is_last);
    walk->frame->break_to = &end;
    FlowState entry = walk->state;
    entry.diverged = diverge(walk, statement, &selector);
    walk->state = (FlowState){0};
    for (size_t index = 0; index < statement->cases.count; index++) {
        const Case *choice = &statement->cases.items[index];
        if (count_matches(choice, type, &selector) > 0 || (choice->is_default && unmatched > 0)) {
            if (end.absence && fact_axes(&selector)) {
                /* Callers that fall through meet the threads that enter here. */
                if (walk->state.is_reachable && walk->state.called_at > end.start)
                    walk_report_absence(walk, end.absence);
                entry.absence = end.absence;
            }
            walk->state = state_join(&walk->budget, &walk->state, &entry);
            if (fact_axes(&selector))
                reconverge(walk, &end);
        }
        walk_block(walk, &choice->body, end.is_last && index + 1 == statement->cases.count);
    }
    if (!has_default && unmatched > 0)
        arrive(walk, &end, &entry);
    walk->frame->break_to = outer_break;
    close_point(walk, &end, true);
}

/* ---- Loops ---- */

/* The last trip that was walked. */
typedef struct {
    Timestamp start;
    PersistentTable entry;
    FlowState head, back;
} LastTrip;

typedef struct {
    KernelWalk *walk;
    const LastTrip *last;
    const Statement *loop;
    bool gives_up, is_stable;
} FixedPointSearch;

static TripValues remembered_trip(const LastTrip *last, uint32_t key, const AbstractValue *back)
{
    return (TripValues){table_get(last->head.variables, key), back, last->start};
}

static void carry_variable(uint32_t key, const AbstractValue *before, const AbstractValue *back, void *data)
{
    (void)before;
    const FixedPointSearch *search = data;
    KernelWalk *walk = search->walk;
    const Variable *variable = walk->variables.items[key];
    const AbstractValue *entry = table_get(walk->state.variables, key);
    TripValues trip = remembered_trip(search->last, key, back);
    if (!entry || !trip.head)
        return;
    if (search->gives_up) {
        Cause cause = {.kind = CAUSE_NO_FIXED_POINT, .span = search->loop->span, .variable = variable};
        trip.back = value_allocate(
            &walk->budget,
            (AbstractValue){.fact = fact_unknown(AXIS_ALL, cause_allocate(&walk->budget, cause)),
                            .stamp = walk->clock,
                            .written = &search->loop->span});
    }
    table_put(&walk->budget, &walk->state.variables, key,
              value_at_loop_head(&walk->budget, variable->type, entry, trip, walk->clock));
}

static void check_variable(uint32_t key, const AbstractValue *head, const AbstractValue *back, void *data)
{
    (void)head;
    FixedPointSearch *search = data;
    search->is_stable =
        search->is_stable && value_is_stable(&search->walk->budget, remembered_trip(search->last, key, back));
}

static void leave_unless_condition(KernelWalk *walk, const Statement *loop, ReconvergencePoint *end)
{
    if (loop->value && walk->state.is_reachable) {
        FlowState leaving = branch_on_condition(walk, loop);
        arrive(walk, end, &leaving);
    }
}

static void walk_trip(KernelWalk *walk, const Statement *loop, ReconvergencePoint *end)
{
    if (!loop->tests_last)
        leave_unless_condition(walk, loop, end);
    const bool runs_once =
        loop->value && loop->value->kind == EXPRESSION_CONSTANT && !loop->value->constant.bits;
    ReconvergencePoint step;
    open_point(walk, &step, runs_once && loop->step.count == 0 && end->is_last);
    walk->frame->continue_to = &step;
    walk_block(walk, &loop->body, step.is_last);
    close_point(walk, &step, true);
    walk_block(walk, &loop->step, false);
    if (loop->tests_last)
        leave_unless_condition(walk, loop, end);
}

/* Walks one trip from a head state that includes the previous trip. Returns whether it includes this one
 * too. */
static bool iterate(FixedPointSearch *search, LastTrip *last, ReconvergencePoint *end)
{
    KernelWalk *walk = search->walk;
    PersistentTable entry = walk->state.variables;
    Timestamp start = walk->clock++;
    if (last->back.is_reachable) {
        table_compare(&walk->budget, last->entry, last->back.variables, carry_variable, search);
        walk->state.diverged = diverged_join(&walk->budget, walk->state.diverged, last->back.diverged);
        walk->state.ordering = ordering_join(walk->state.ordering, last->back.ordering);
        if (last->back.absence)
            walk->state.absence = last->back.absence;
    }
    *last = (LastTrip){.start = start, .entry = entry, .head = walk->state};
    end->arrived = (FlowState){0};
    walk_trip(walk, search->loop, end);
    last->back = walk->state;
    if (!last->back.is_reachable)
        return true;
    const DivergedPath *diverged = last->head.diverged;
    search->is_stable =
        diverged_join(&walk->budget, diverged, last->back.diverged) == diverged &&
        (last->head.absence || !last->back.absence) &&
        ordering_equal(last->head.ordering, ordering_join(last->head.ordering, last->back.ordering));
    table_compare(&walk->budget, last->head.variables, last->back.variables, check_variable, search);
    return search->is_stable;
}

static void walk_loop(KernelWalk *walk, const Statement *loop)
{
    FunctionWalk *frame = walk->frame;
    LastTrip *last = map_get(&frame->loops, loop);
    if (!last) {
        last = budget_allocate(&walk->budget, 1, sizeof *last);
        map_put(walk->budget.context, &frame->loops, loop, last);
    }
    ReconvergencePoint end, *outer_break = frame->break_to, *outer_continue = frame->continue_to;
    open_point(walk, &end, walk->is_last);
    frame->break_to = &end;
    FlowState entry = walk->state;
    FixedPointSearch search = {.walk = walk, .last = last, .loop = loop};
    for (unsigned trips = 0; !iterate(&search, last, &end); trips++) {
        search.gives_up = trips >= MOST_TRIPS;
        walk->state = entry;
    }
    frame->break_to = outer_break;
    frame->continue_to = outer_continue;
    walk->state = (FlowState){0};
    /* Those who leave may have made their calls in an earlier trip. */
    if (frame->called_at > end.start)
        end.arrived.called_at = frame->called_at;
    close_point(walk, &end, true);
}

/* ---- Statements ---- */

/* Memory that was never written is taken to be uniform. */
static AbstractValue evaluate_if_any(KernelWalk *walk, const Expression *expression)
{
    return expression ? walk_evaluate(walk, expression) : (AbstractValue){.fact = fact_unknown(0, NULL)};
}

static void walk_assignment(KernelWalk *walk, const Statement *statement)
{
    AbstractValue value = evaluate_if_any(walk, statement->value);
    if (!walk->state.is_reachable)
        return;
    walk_note_value(walk, statement, &value);
    if (statement->kind != STATEMENT_EVALUATE && expression_has_effect(statement->value, EFFECT_ATOMIC))
        walk_acquire(walk);
    if (statement->variable) {
        walk_define(walk, statement->variable, &value, CAUSE_ASSIGNMENT, &statement->variable->span);
    } else if (statement->target) {
        Fact address = walk_locate(walk, statement->target);
        const AddressSpace space = place_space(statement->target);
        if (space == SPACE_PRIVATE)
            walk_store(walk, &address, statement->target->type, &value, &statement->target->span);
        else
            walk_common_store(walk, statement->target, &address, space, statement->target->type);
    }
}

static void walk_return(KernelWalk *walk, const Statement *statement)
{
    FunctionWalk *frame = walk->frame;
    if (statement->value) {
        AbstractValue returned = walk_evaluate(walk, statement->value);
        returned.stamp = ++walk->clock;
        returned.written = &statement->span;
        const AbstractValue *result = value_allocate(&walk->budget, returned);
        frame->result = frame->result ? value_join(&walk->budget, frame->result, result) : result;
    }
    jump(walk, statement, frame->return_to);
}

static void walk_statement(KernelWalk *walk, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        walk_block(walk, &statement->body, walk->is_last);
        break;
    case STATEMENT_IF:
        walk_if(walk, statement);
        break;
    case STATEMENT_LOOP:
        walk_loop(walk, statement);
        break;
    case STATEMENT_SWITCH:
        walk_switch(walk, statement);
        break;
    case STATEMENT_BREAK:
        jump(walk, statement, walk->frame->break_to);
        break;
    case STATEMENT_CONTINUE:
        jump(walk, statement, walk->frame->continue_to);
        break;
    case STATEMENT_RETURN:
        walk_return(walk, statement);
        break;
    default:
        walk_assignment(walk, statement);
    }
}

static void walk_block(KernelWalk *walk, const Block *block, bool is_last)
{
    for (size_t index = 0; index < block->count && walk->state.is_reachable; index++) {
        walk->is_last = walk_only_exit_follows(walk, block, index + 1, is_last);
        walk_statement(walk, block->items[index]);
    }
}

const AbstractValue *walk_body(KernelWalk *walk, FunctionWalk *frame)
{
    ReconvergencePoint end;
    walk->frame = frame;
    walk->state.diverged = NULL;
    walk->state.absence = NULL;
    frame->result = NULL;
    frame->barrier = NULL;
    open_point(walk, &end, walk->is_last);
    frame->return_to = &end;
    walk_block(walk, &frame->function->body, end.is_last);
    const AbstractValue *result = frame->result;
    if (walk->state.is_reachable || !result) {
        const AbstractValue *anything =
            value_allocate(&walk->budget, (AbstractValue){.fact = fact_unknown(0, NULL)});
        result = result ? value_join(&walk->budget, result, anything) : anything;
    }
    DivergedPath ended = close_point(walk, &end, true);
    walk->frame = frame->caller;
    Cause merge = {.kind = CAUSE_MERGE, .earlier = ended.cause};
    return value_taint(&walk->budget, result, end.start, ended.axes, merge);
}
