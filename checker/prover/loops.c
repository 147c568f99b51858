/* Symbolic execution of loops.
 *
 * A loop that provably ends within a few iterations is unrolled. Any other is summarised: it is first run
 * speculatively, to learn what an iteration does to the cells (induction.c), and then run for one iteration
 * whose number is a symbol.
 *
 * Without a barrier, two threads may be in any two iterations, so the number is varying. With one, a barrier
 * interval starts either before the loop or at a barrier of some iteration k, on which all threads agree. So
 * the loop is run in three passes: from its entry up to the first barrier; through iteration k, listing
 * nothing before its first barrier; and then across the back edge, up to the next barrier.
 */
#include "checker/prover/induction.h"
#include "ir/query.h"

enum { WORK_PER_UNROLLED_ITERATION = 1 << 14, MOST_WIDENINGS = 8, DEEPEST_SUMMARY = 10 };

typedef struct {
    Executor *executor;
    const Statement *statement;
    size_t cell_count;
    const Variable *counter; /* The variable whose value a witness shows, or NULL. */
    InductionSummary summary;
    StateList exits;
} RunningLoop;

static void test_condition(RunningLoop *loop)
{
    Executor *executor = loop->executor;
    if (!loop->statement->value || !executor->state.is_live)
        return;
    Term *goes_on = evaluate_scalar(executor, loop->statement->value);
    SymbolicState leaving = state_split(executor, term_not(executor->terms, goes_on));
    if (leaving.is_live)
        LIST_PUSH(executor->context, &loop->exits, leaving);
}

static void run_iteration(RunningLoop *loop)
{
    Executor *executor = loop->executor;
    if (!executor->state.is_live)
        return;
    StateList continues = {0}, *outer_breaks = executor->breaks, *outer_continues = executor->continues;
    const LoopCounter *outer_counters = executor->counters;
    const Block *outer_step = executor->step;
    executor->step = &loop->statement->step;
    executor->breaks = &loop->exits;
    executor->continues = &continues;
    if (loop->counter) {
        LoopCounter *counter = NEW(executor->context, LoopCounter);
        *counter = (LoopCounter){outer_counters, loop->counter,
                                 executor->state.cells[symbolic_object(executor, loop->counter)->first_cell]};
        executor->counters = counter;
    }
    symbolic_spend(executor, 1);
    if (!loop->statement->tests_last)
        test_condition(loop);
    execute_block(executor, &loop->statement->body);
    LIST_PUSH(executor->context, &continues, executor->state);
    executor->state = state_merge_all(executor, &continues, loop->cell_count);
    execute_block(executor, &loop->statement->step);
    if (loop->statement->tests_last)
        test_condition(loop);
    executor->breaks = outer_breaks;
    executor->continues = outer_continues;
    executor->counters = outer_counters;
    executor->step = outer_step;
}

/* How many states have returned or stopped at a barrier, rather than left a loop through its exit. */
static size_t escape_count(const Executor *executor)
{
    return executor->returns->count + (executor->stops ? executor->stops->count : 0);
}

/* ---- Unrolling ---- */

static bool unroll(RunningLoop *loop)
{
    Executor *executor = loop->executor;
    Map *failures = &executor->summarized_loops[executor->is_speculating];
    if (map_get(failures, loop->statement))
        return false;
    SymbolicState entry = state_copy(executor, &executor->state);
    const Trace trace = executor->trace;
    size_t returns = executor->returns->count, stops = escape_count(executor) - returns;
    uint64_t most_work =
        executor->work + (uint64_t)executor->strategy->unroll_limit * WORK_PER_UNROLLED_ITERATION;
    for (unsigned iteration = 0; executor->state.is_live && iteration <= executor->strategy->unroll_limit &&
                                 executor->work < most_work;
         iteration++)
        run_iteration(loop);
    if (!executor->state.is_live)
        return true;

    map_add(executor->context, failures, loop->statement);
    executor->state = entry;
    executor->trace = trace;
    executor->returns->count = returns;
    if (executor->stops)
        executor->stops->count = stops;
    loop->exits.count = 0;
    return false;
}

/* ---- The speculative run ---- */

typedef struct {
    RunningLoop *loop;
    const SymbolicState *entry;
    bool *is_changed; /* It has one entry for each cell. */
} SpeculativeRun;

static void note_changed(SpeculativeRun *speculation, size_t cell)
{
    Executor *executor = speculation->loop->executor;
    const Term *start = speculation->entry->cells[cell];
    const CellOwner *owner = &executor->owners.items[cell];
    if (speculation->is_changed[cell])
        return;
    speculation->is_changed[cell] = true;
    /* Nearly every floating sum varies, so assume that it does and save a speculative run. */
    LIST_PUSH(executor->context, &speculation->loop->summary.recurrences,
              (Recurrence){.cell = cell,
                           .is_varying = start->is_varying || type_is_floating(owner->type),
                           .range = owner->is_object ? start->range : range_of_width(start->width)});
}

static const SymbolicObject *live_scalar(const RunningLoop *loop, const Statement *store)
{
    const Executor *executor = loop->executor;
    if (store->kind != STATEMENT_STORE || store->target->kind != EXPRESSION_VARIABLE ||
        !type_is_scalar(store->target->type))
        return NULL;
    const SymbolicObject *object = map_get(&executor->objects_by_variable, store->target->variable);
    return object && object->layout && object->first_cell < loop->cell_count &&
                   executor->owners.items[object->first_cell].variable == object->variable
               ? object
               : NULL;
}

static void note_plain_store(Statement *statement, void *data)
{
    SpeculativeRun *speculation = data;
    const SymbolicObject *object = live_scalar(speculation->loop, statement);
    if (object)
        note_changed(speculation, object->first_cell);
}

/* Compares the end of an iteration with what was assumed at its start, and weakens the assumptions that
 * failed. Returns whether all of them held. */
static bool confirm_guesses(SpeculativeRun *speculation, unsigned attempt)
{
    Executor *executor = speculation->loop->executor;
    InductionSummary *summary = &speculation->loop->summary;
    size_t known = summary->recurrences.count;
    for (size_t cell = CELL_WARP_BARRIERS; cell < speculation->loop->cell_count; cell++)
        if (executor->state.cells[cell] != speculation->entry->cells[cell])
            note_changed(speculation, cell);
    bool stands = summary->recurrences.count == known;
    for (size_t i = 0; i < summary->recurrences.count; i++) {
        Recurrence *recurrence = &summary->recurrences.items[i];
        recurrence->next = executor->state.cells[recurrence->cell];
        if (recurrence->next->is_varying && !recurrence->is_varying) {
            recurrence->is_varying = true;
            stands = false;
        }
        if (!range_within(recurrence->next->range, recurrence->range)) {
            recurrence->range = attempt < MOST_WIDENINGS
                                    ? range_join(recurrence->range, recurrence->next->range)
                                    : range_of_width(recurrence->next->width);
            stands = false;
        }
    }
    return stands;
}

/* Runs an iteration from a state in which the changing cells are fresh symbols, and repeats that until no
 * other cell changes. */
static void run_speculatively(RunningLoop *loop)
{
    Executor *executor = loop->executor;
    InductionSummary *summary = &loop->summary;
    const Executor before = *executor;
    SpeculativeRun speculation = {loop, &before.state, NEW_ARRAY(executor->context, bool, loop->cell_count)};
    const Visitor visitor = {.statement = note_plain_store, .data = &speculation};
    visit_block(&loop->statement->body, &visitor);
    visit_block(&loop->statement->step, &visitor);

    StateList returns = {0};
    executor->returns = &returns;
    executor->stops = NULL;
    executor->is_speculating = true;
    executor->iteration = term_constant(executor->terms, 64, 0);
    for (unsigned attempt = 0;; attempt++) {
        executor->state = state_copy(executor, &before.state);
        summary->first_serial = executor->terms->count + 1;
        for (size_t i = 0; i < summary->recurrences.count; i++) {
            Recurrence *recurrence = &summary->recurrences.items[i];
            Term **cell = &executor->state.cells[recurrence->cell];
            *cell = recurrence->symbol =
                term_symbol(executor->terms, (*cell)->width, recurrence->range, recurrence->is_varying);
        }
        run_iteration(loop);
        if (!executor->state.is_live || confirm_guesses(&speculation, attempt))
            break;
    }
    summary->entry = before.state.path;
    summary->back_edge = executor->state.path;
    summary->repeats = executor->state.is_live;
    summary->first_store = before.store_count;
    summary->has_barrier = executor->interval_count != before.interval_count;
    summary->touches_shared_memory = executor->shared_access_count != before.shared_access_count;
    executor->state = before.state;
    executor->returns = before.returns;
    executor->stops = before.stops;
    executor->is_speculating = before.is_speculating;
    executor->iteration = before.iteration;
    loop->exits.count = 0;
}

/* ---- Summaries ---- */

/* Advances the current state to an iteration whose number is a symbol. */
static LoopRun *open_run(RunningLoop *loop, bool is_varying)
{
    Executor *executor = loop->executor;
    const InductionSummary *summary = &loop->summary;
    LoopRun *run = NEW(executor->context, LoopRun);
    run->outer = executor->loop;
    run->first_serial = executor->terms->count + 1;
    run->first_store = executor->store_count;
    run->is_ragged =
        is_varying && path_since(executor, summary->back_edge, summary->entry, false)->is_varying;
    run->number = induction_advance(executor, summary, is_varying);
    run->iteration = executor->iteration;
    run->start = executor->state.path;
    run->carries_open_copies = executor->state.cells[CELL_HAS_OPEN_COPY] != executor->terms->no;
    run->carries_copies = run->carries_open_copies ||
                          !range_within(executor->state.cells[CELL_PENDING]->range, range_of_value(0));
    executor->loop = run;
    return run;
}

/* All threads leave in the same iteration, so after the loop its number is uniform. */
static void leave_together(Executor *executor, SymbolicState *state, const PathCondition *entry,
                           Term *iterations)
{
    TermSubstitution substitution = {.first_serial = iterations->serial};
    Term *last_iteration = symbolic_uniform(executor, 64, iterations->range);
    map_put(executor->context, &substitution.replacements, iterations, last_iteration);
    symbolic_note_iteration(executor, last_iteration, false);
    for (size_t i = 0; i < state->cell_count; i++)
        state->cells[i] = term_substitute(executor->terms, &substitution, state->cells[i]);
    const PathCondition *path = state->path;
    state->path = entry;
    for (; path != entry; path = path->parent)
        state_require(executor, state, term_substitute(executor->terms, &substitution, path->condition),
                      path->is_fact);
}

/* Runs any number of iterations in which no barrier is passed. */
static void run_barrier_free_iterations(RunningLoop *loop)
{
    Executor *executor = loop->executor;
    const PathCondition *entry = executor->state.path;
    Term *outer_iteration = executor->iteration;
    size_t first_exit = loop->exits.count;
    LoopRun *run = open_run(loop, true);
    run_iteration(loop);
    run->repeats = executor->state.is_live;
    run->back_edge = executor->state.path;
    /* This stands for the statements of the later iterations. */
    if (run->repeats)
        note_sequel(executor, NULL);
    executor->state.is_live = false;
    executor->iteration = outer_iteration;
    executor->loop = run->outer;
    if (term_is_constant(run->number) || run->is_ragged)
        return;
    StateList exits = {loop->exits.items + first_exit, loop->exits.count - first_exit, 0};
    SymbolicState leaving = state_merge_all(executor, &exits, loop->cell_count);
    loop->exits.count = first_exit;
    if (leaving.is_live) {
        leave_together(executor, &leaving, entry, run->number);
        LIST_PUSH(executor->context, &loop->exits, leaving);
    }
}

static void run_up_to_barrier(RunningLoop *loop, StateList *stops)
{
    Executor *executor = loop->executor;
    StateList *outer_stops = executor->stops;
    executor->stops = stops;
    run_iteration(loop);
    if (executor->state.is_live &&
        (executor->is_speculating || path_is_feasible(executor, executor->state.path, executor->terms->yes)))
        run_barrier_free_iterations(loop);
    executor->state.is_live = false;
    executor->stops = outer_stops;
}

static void require_barrier_passed(Executor *executor, SymbolicState *state)
{
    if (state->is_live)
        state_require(executor, state,
                      term_not(executor->terms, term_with(executor->terms, TERM_EQUAL,
                                                          state->cells[CELL_INTERVAL], INTERVAL_UNLISTED)),
                      false);
}

static void run_iterations_with_barriers(RunningLoop *loop)
{
    Executor *executor = loop->executor;
    SymbolicState entry = state_copy(executor, &executor->state);
    StateList stops = {0};
    run_up_to_barrier(loop, &stops);
    SymbolicState arrived = state_merge_all(executor, &stops, FIRST_VARIABLE_CELL);
    if (!arrived.is_live)
        return;

    Term *outer_iteration = executor->iteration;
    executor->state = state_copy(executor, &entry);
    executor->state.path = arrived.path;
    executor->state.cells[CELL_INTERVAL] = term_constant(executor->terms, 32, INTERVAL_UNLISTED);
    const LoopRun *run = open_run(loop, false);
    size_t first_exit = loop->exits.count;
    run_iteration(loop);
    for (size_t i = first_exit; i < loop->exits.count; i++)
        require_barrier_passed(executor, &loop->exits.items[i]);
    require_barrier_passed(executor, &executor->state);
    state_require(executor, &executor->state,
                  induction_limits(executor, &loop->summary, entry.cells,
                                   term_with(executor->terms, TERM_ADD, run->number, 1)),
                  true);
    stops.count = 0;
    run_up_to_barrier(loop, &stops);
    executor->iteration = outer_iteration;
    executor->loop = run->outer;
}

static void summarize(RunningLoop *loop)
{
    Executor *executor = loop->executor;
    /* Each loop is run speculatively and then for real, which doubles the work at every level of nesting. No
     * other strategy would do better. */
    executor->has_summaries = ++executor->summary_depth <= DEEPEST_SUMMARY;
    if (!executor->has_summaries)
        symbolic_fail(executor, loop->statement->span, "its loops nest too deeply for the prover");
    run_speculatively(loop);
    if (loop->summary.repeats)
        induction_solve(executor, &loop->summary);
    if (!loop->summary.repeats)
        run_iteration(loop);
    else if (!loop->summary.has_barrier)
        run_barrier_free_iterations(loop);
    else if (executor->stops)
        run_up_to_barrier(loop, executor->stops);
    else
        run_iterations_with_barriers(loop);
    executor->summary_depth--;
}

static const Variable *find_counter(const RunningLoop *loop)
{
    const Block *block = loop->statement->step.count ? &loop->statement->step : &loop->statement->body;
    for (size_t i = block->count; i-- > 0;) {
        const SymbolicObject *object = live_scalar(loop, block->items[i]);
        if (object && type_is_integer(object->variable->type) && !object->variable->is_temporary)
            return object->variable;
    }
    return NULL;
}

void execute_loop(Executor *executor, const Statement *statement)
{
    RunningLoop loop = {
        .executor = executor, .statement = statement, .cell_count = executor->state.cell_count};
    loop.counter = find_counter(&loop);
    const PathCondition *entry = executor->state.path;
    size_t escapes = escape_count(executor);
    if (!unroll(&loop))
        summarize(&loop);
    executor->state = state_merge_all(executor, &loop.exits, loop.cell_count);
    /* If every thread leaves the loop normally, the conditions collected in it exclude no thread, so they are
     * facts. */
    if (executor->state.is_live && escape_count(executor) == escapes)
        executor->state.path =
            path_extend(executor, entry, path_since(executor, executor->state.path, entry, true), true);
}
