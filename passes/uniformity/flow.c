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

enum { PATIENT_TRIPS = 40 }; /* After this many trips, all that a loop writes is taken to vary. */

typedef struct Landing {
    struct Landing *outer;
    unsigned depth;
    Stamp start;
    PersistentTable entry; /* The variables at the start of the construct. */
    FlowState arrived;
    /* The threads that jumped past this point while others were on their way to it. */
    const Departure *missed;
} Landing;

static void walk_block(Walk *walk, const Block *block);

/* ---- Reconvergence points ---- */

static void open_landing(Walk *walk, Landing *landing)
{
    Landing *outer = walk->frame->innermost;
    *landing = (Landing){.outer = outer,
                         .depth = outer ? outer->depth + 1 : 0,
                         .start = walk->clock,
                         .entry = walk->state.variables};
    walk->frame->innermost = landing;
}

static void arrive(Walk *walk, Landing *landing, const FlowState *state)
{
    landing->arrived = state_join(&walk->workshop, &landing->arrived, state);
}

/* Merges the diverged paths that end at `depth` or deeper. The result's `next` lists the others. */
static Departure departures_from(const Departure *list, unsigned depth)
{
    Departure sum = {depth, 0, list ? list->cause : NULL, list};
    for (; sum.next && sum.next->depth >= depth; sum.next = sum.next->next)
        sum.axes |= sum.next->axes;
    return sum;
}

typedef struct {
    Walk *walk;
    Stamp since;
    Departure ended;
} Meeting;

static void taint_variable(uint32_t key, const AbstractValue *before, const AbstractValue *after, void *data)
{
    (void)before;
    const Meeting *meeting = data;
    Walk *walk = meeting->walk;
    Cause merge = {
        .kind = CAUSE_MERGE, .earlier = meeting->ended.cause, .variable = walk->variables.items[key]};
    table_put(&walk->workshop, &walk->state.variables, key,
              value_taint(&walk->workshop, after, meeting->since, meeting->ended.axes, merge));
}

/* Reconverges the threads that diverged since the point was opened: what they wrote meanwhile now varies. */
static Departure meet(Walk *walk, const Landing *landing)
{
    Meeting meeting = {walk, landing->start, departures_from(walk->state.departures, landing->depth)};
    if (walk->state.is_reachable && meeting.ended.axes)
        table_compare(&walk->workshop, landing->entry, walk->state.variables, taint_variable, &meeting);
    return meeting.ended;
}

/* Joins the current state with those that have arrived. Returns the diverged paths that end here, merged. */
static Departure close_landing(Walk *walk, Landing *landing)
{
    walk->state = state_join(&walk->workshop, &landing->arrived, &walk->state);
    Departure ended = meet(walk, landing);
    walk->state.departures = departures_join(&walk->workshop, ended.next, landing->missed);
    walk->frame->innermost = landing->outer;
    return ended;
}

static void jump(Walk *walk, const Statement *statement, Landing *target)
{
    unsigned axes = departures_from(walk->state.departures, target->depth + 1).axes;
    Landing *landing = walk->frame->innermost;
    for (const Departure *other = walk->state.departures; other && other->depth > target->depth;
         other = other->next) {
        while (landing->depth > other->depth)
            landing = landing->outer;
        Cause cause = {
            .kind = CAUSE_JUMP, .span = statement->span, .earlier = other->cause, .statement = statement};
        Departure departure = {target->depth, axes, cause_keep(&walk->workshop, cause), NULL};
        landing->missed = departures_add(&walk->workshop, landing->missed, departure);
    }
    arrive(walk, target, &walk->state);
    walk->state = (FlowState){0};
}

/* The diverged paths after `statement` has branched on `condition`. A new one ends at the innermost point. */
static const Departure *part_ways(Walk *walk, const Statement *statement, const Fact *condition)
{
    if (!fact_axes(condition))
        return walk->state.departures;
    walk_note_value(walk, statement, &(AbstractValue){.fact = *condition});
    Cause cause = {.kind = CAUSE_CONDITION,
                   .span = statement->value->span,
                   .earlier = condition->cause,
                   .statement = statement};
    Departure departure = {walk->frame->innermost->depth, fact_axes(condition),
                           cause_keep(&walk->workshop, cause), NULL};
    return departures_add(&walk->workshop, walk->state.departures, departure);
}

/* Continues in the state where the statement's condition holds, and returns the state where it fails. */
static FlowState test(Walk *walk, const Statement *statement)
{
    FlowState holds, fails;
    Fact condition = walk_branch(walk, statement->value, &holds, &fails);
    holds.departures = fails.departures = part_ways(walk, statement, &condition);
    walk->state = holds;
    return fails;
}

/* ---- Branches ---- */

static void walk_if(Walk *walk, const Statement *statement)
{
    Landing end;
    open_landing(walk, &end);
    FlowState otherwise = test(walk, statement);
    walk_block(walk, &statement->body);
    arrive(walk, &end, &walk->state);
    walk->state = otherwise;
    walk_block(walk, &statement->otherwise);
    close_landing(walk, &end);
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

static void walk_switch(Walk *walk, const Statement *statement)
{
    const Type *type = statement->value->type;
    Fact selector = fact_settle(walk_evaluate(walk, statement->value).fact, type, walk->state.shape);
    Wide unmatched = selector.range.high - selector.range.low + 1;
    bool has_default = false;
    for (size_t index = 0; index < statement->cases.count; index++) {
        unmatched -= count_matches(&statement->cases.items[index], type, &selector);
        has_default |= statement->cases.items[index].is_default;
    }

    Landing end, *outer_break = walk->frame->break_to;
    open_landing(walk, &end);
    walk->frame->break_to = &end;
    FlowState entry = walk->state;
    entry.departures = part_ways(walk, statement, &selector);
    walk->state = (FlowState){0};
    for (size_t index = 0; index < statement->cases.count; index++) {
        const Case *choice = &statement->cases.items[index];
        if (count_matches(choice, type, &selector) > 0 || (choice->is_default && unmatched > 0)) {
            walk->state = state_join(&walk->workshop, &walk->state, &entry);
            if (fact_axes(&selector))
                meet(walk, &end);
        }
        walk_block(walk, &choice->body);
    }
    if (!has_default && unmatched > 0)
        arrive(walk, &end, &entry);
    walk->frame->break_to = outer_break;
    close_landing(walk, &end);
}

/* ---- Loops ---- */

/* The last trip that was walked. */
typedef struct {
    Stamp start;
    PersistentTable entry;
    FlowState head, back;
} LoopMemory;

typedef struct {
    Walk *walk;
    const LoopMemory *memory;
    const Statement *loop;
    bool gives_up, is_stable;
} Iteration;

static Trip remembered_trip(const LoopMemory *memory, uint32_t key, const AbstractValue *back)
{
    return (Trip){table_get(memory->head.variables, key), back, memory->start};
}

static void carry_variable(uint32_t key, const AbstractValue *before, const AbstractValue *back, void *data)
{
    (void)before;
    const Iteration *iteration = data;
    Walk *walk = iteration->walk;
    const Variable *variable = walk->variables.items[key];
    const AbstractValue *entry = table_get(walk->state.variables, key);
    Trip trip = remembered_trip(iteration->memory, key, back);
    if (!entry || !trip.head)
        return;
    if (iteration->gives_up) {
        Cause cause = {.kind = CAUSE_UNSETTLED, .span = iteration->loop->span, .variable = variable};
        trip.back =
            value_keep(&walk->workshop,
                       (AbstractValue){.fact = fact_unknown(AXIS_ALL, cause_keep(&walk->workshop, cause)),
                                       .stamp = walk->clock,
                                       .written = &iteration->loop->span});
    }
    table_put(&walk->workshop, &walk->state.variables, key,
              value_carry(&walk->workshop, variable->type, entry, trip, walk->clock));
}

static void check_variable(uint32_t key, const AbstractValue *head, const AbstractValue *back, void *data)
{
    (void)head;
    Iteration *iteration = data;
    iteration->is_stable =
        iteration->is_stable &&
        value_is_stable(&iteration->walk->workshop, remembered_trip(iteration->memory, key, back));
}

static void leave_unless_condition(Walk *walk, const Statement *loop, Landing *end)
{
    if (loop->value && walk->state.is_reachable) {
        FlowState leaving = test(walk, loop);
        arrive(walk, end, &leaving);
    }
}

static void walk_trip(Walk *walk, const Statement *loop, Landing *end)
{
    if (!loop->tests_last)
        leave_unless_condition(walk, loop, end);
    Landing step;
    open_landing(walk, &step);
    walk->frame->continue_to = &step;
    walk_block(walk, &loop->body);
    close_landing(walk, &step);
    walk_block(walk, &loop->step);
    if (loop->tests_last)
        leave_unless_condition(walk, loop, end);
}

/* Walks one trip from a head state that includes the previous trip. Returns whether it includes this one
 * too. */
static bool iterate(Iteration *iteration, LoopMemory *memory, Landing *end)
{
    Walk *walk = iteration->walk;
    PersistentTable entry = walk->state.variables;
    Stamp start = walk->clock++;
    if (memory->back.is_reachable) {
        table_compare(&walk->workshop, memory->entry, memory->back.variables, carry_variable, iteration);
        walk->state.departures =
            departures_join(&walk->workshop, walk->state.departures, memory->back.departures);
    }
    *memory = (LoopMemory){.start = start, .entry = entry, .head = walk->state};
    end->arrived = (FlowState){0};
    walk_trip(walk, iteration->loop, end);
    memory->back = walk->state;
    if (!memory->back.is_reachable)
        return true;
    const Departure *departures = memory->head.departures;
    iteration->is_stable =
        departures_join(&walk->workshop, departures, memory->back.departures) == departures;
    table_compare(&walk->workshop, memory->head.variables, memory->back.variables, check_variable, iteration);
    return iteration->is_stable;
}

static void walk_loop(Walk *walk, const Statement *loop)
{
    FunctionWalk *frame = walk->frame;
    LoopMemory *memory = map_get(&frame->loops, loop);
    if (!memory) {
        memory = workshop_allocate(&walk->workshop, 1, sizeof *memory);
        map_put(walk->workshop.context, &frame->loops, loop, memory);
    }
    Landing end, *outer_break = frame->break_to, *outer_continue = frame->continue_to;
    open_landing(walk, &end);
    frame->break_to = &end;
    FlowState entry = walk->state;
    Iteration iteration = {.walk = walk, .memory = memory, .loop = loop};
    for (unsigned trips = 0; !iterate(&iteration, memory, &end); trips++) {
        iteration.gives_up = trips >= PATIENT_TRIPS;
        walk->state = entry;
    }
    frame->break_to = outer_break;
    frame->continue_to = outer_continue;
    walk->state = (FlowState){0};
    close_landing(walk, &end);
}

/* ---- Statements ---- */

/* Memory that was never written is taken to be uniform. */
static AbstractValue evaluate_if_any(Walk *walk, const Expression *expression)
{
    return expression ? walk_evaluate(walk, expression) : (AbstractValue){.fact = fact_unknown(0, NULL)};
}

static void walk_assignment(Walk *walk, const Statement *statement)
{
    AbstractValue value = evaluate_if_any(walk, statement->value);
    if (!walk->state.is_reachable)
        return;
    walk_note_value(walk, statement, &value);
    if (statement->variable) {
        walk_define(walk, statement->variable, &value, CAUSE_ASSIGNMENT, &statement->variable->span);
    } else if (statement->target) {
        Fact address = walk_locate(walk, statement->target);
        if (place_space(statement->target) == SPACE_PRIVATE)
            walk_store(walk, &address, statement->target->type, &value, &statement->target->span);
    }
}

static void walk_return(Walk *walk, const Statement *statement)
{
    FunctionWalk *frame = walk->frame;
    if (statement->value) {
        AbstractValue returned = walk_evaluate(walk, statement->value);
        returned.stamp = ++walk->clock;
        returned.written = &statement->span;
        const AbstractValue *result = value_keep(&walk->workshop, returned);
        frame->result = frame->result ? value_join(&walk->workshop, frame->result, result) : result;
    }
    jump(walk, statement, frame->return_to);
}

static void walk_statement(Walk *walk, const Statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_BLOCK:
        walk_block(walk, &statement->body);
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

static void walk_block(Walk *walk, const Block *block)
{
    for (size_t index = 0; index < block->count && walk->state.is_reachable; index++)
        walk_statement(walk, block->items[index]);
}

const AbstractValue *walk_body(Walk *walk, FunctionWalk *frame)
{
    Landing end;
    walk->frame = frame;
    walk->state.departures = NULL;
    frame->result = NULL;
    frame->barrier = NULL;
    open_landing(walk, &end);
    frame->return_to = &end;
    walk_block(walk, &frame->function->body);
    const AbstractValue *result = frame->result;
    if (walk->state.is_reachable || !result) {
        const AbstractValue *anything =
            value_keep(&walk->workshop, (AbstractValue){.fact = fact_unknown(0, NULL)});
        result = result ? value_join(&walk->workshop, result, anything) : anything;
    }
    Departure ended = close_landing(walk, &end);
    walk->frame = frame->caller;
    Cause merge = {.kind = CAUSE_MERGE, .earlier = ended.cause};
    return value_taint(&walk->workshop, result, end.start, ended.axes, merge);
}
