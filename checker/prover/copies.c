/* Symbolic execution of the marks around asynchronous copies. The cells count a thread's batches and hold the
 * set of those in flight, so whether a copy is in flight at any moment follows from its batch's number.
 *
 * The set is indexed by age, which a pipeline's loop keeps small. Its highest bit stands for every older
 * batch too.
 */
#include "checker/prover/executor.h"
#include "ir/query.h"

enum { OLDEST_AGE = 30 };

/* The bit for the batch of this age. It is zero for one that shares the highest bit. */
static Term *own_bit(TermTable *terms, Term *age)
{
    return term_select(terms, term_with(terms, TERM_LESS, age, OLDEST_AGE),
                       term_binary(terms, TERM_SHIFT_LEFT, term_constant(terms, 32, 1), age),
                       term_constant(terms, 32, 0));
}

static Term *has_bit(TermTable *terms, Term *set, unsigned bit)
{
    return term_resize(terms, term_with(terms, TERM_SHIFT_RIGHT, set, bit), 1, false);
}

Term *batch_is_pending(TermTable *terms, const Moment *moment, Term *batch)
{
    Term *pending = moment->cells[CELL_PENDING], *any = terms->no;
    Term *age = term_binary(terms, TERM_SUBTRACT, moment->cells[CELL_BATCHES], batch);
    for (unsigned bit = 0; bit <= OLDEST_AGE; bit++) {
        Term *is_its_bit = bit < OLDEST_AGE ? term_with(terms, TERM_EQUAL, age, bit)
                                            : term_not(terms, term_with(terms, TERM_LESS, age, bit));
        any = term_or(terms, any, term_and(terms, is_its_bit, has_bit(terms, pending, bit)));
    }
    return any;
}

void note_crossing(Executor *executor)
{
    Term *const *cells = executor->state.cells;
    if (!executor->is_speculating && (cells[CELL_HAS_OPEN_COPY] != executor->terms->no ||
                                      !range_within(cells[CELL_PENDING]->range, range_of_value(0))))
        LIST_PUSH(executor->context, &executor->trace.crossings, symbolic_now(executor));
}

bool starts_group_copy(const Expression *call)
{
    return call->builtin == BUILTIN_GROUP_COPY_START;
}

static void start_copy(Executor *executor, const Expression *start)
{
    executor->copy = NEW(executor->context, AsynchronousCopy);
    *executor->copy = (AsynchronousCopy){
        .span = start->span,
        .is_by_group = starts_group_copy(start),
        .batch = term_with(executor->terms, TERM_ADD, executor->state.cells[CELL_BATCHES], 1)};
    /* The accesses of a copy whose end no thread reaches still need a moment. */
    executor->copy->end = symbolic_now(executor);
}

static void end_copy(Executor *executor, Span span)
{
    AsynchronousCopy *copy = executor->copy;
    Term **cells = executor->state.cells;
    if (!copy)
        symbolic_fail(executor, span, "the prover lost track of where this copy starts");
    copy->end = symbolic_now(executor);
    cells[CELL_HAS_OPEN_COPY] = executor->terms->yes;
    cells[CELL_GROUP_COPIES] =
        term_with(executor->terms, TERM_ADD, cells[CELL_GROUP_COPIES], copy->is_by_group);
    if (!executor->is_speculating)
        LIST_PUSH(executor->context, &executor->trace.copies, copy);
    executor->last_copy = copy;
    executor->copy = NULL;
}

/* A copy is numbered for a new batch when it starts, so one that joins an earlier batch is renumbered. That
 * is followed only for a group's copy that is committed at once and alone. */
static void renumber_open_copy(Executor *executor, Term *batch, Span span)
{
    AsynchronousCopy *copy = executor->last_copy;
    if (executor->is_speculating || executor->state.cells[CELL_HAS_OPEN_COPY] == executor->terms->no)
        return;
    if (!copy || !copy->is_by_group || copy->end.path != executor->state.path ||
        copy->end.cells[CELL_HAS_OPEN_COPY] != executor->terms->no)
        symbolic_fail(executor, span, "the prover lost track of which copies join this batch");
    copy->batch = batch;
}

static Term *commit(Executor *executor, Term *wanted, Span span)
{
    TermTable *terms = executor->terms;
    Term **cells = executor->state.cells, *pending = cells[CELL_PENDING];
    Term *is_new =
        map_get(&executor->batch_numbers, wanted) ? terms->no : term_with(terms, TERM_EQUAL, wanted, 0);
    Term *next = term_with(terms, TERM_ADD, cells[CELL_BATCHES], 1);
    Term *batch = term_select(terms, is_new, next, wanted);
    map_add(executor->context, &executor->batch_numbers, batch);
    if (is_new != terms->yes)
        renumber_open_copy(executor, batch, span);

    Term *oldest = term_constant(terms, 32, 1 << OLDEST_AGE);
    Term *aged =
        term_with(terms, TERM_MULTIPLY, term_with(terms, TERM_REMAINDER, pending, 1 << OLDEST_AGE), 2);
    aged = term_with(terms, TERM_ADD, aged, 1);
    aged = term_select(terms, term_binary(terms, TERM_LESS, pending, oldest), aged,
                       term_or(terms, aged, oldest));
    Term *age = term_binary(terms, TERM_SUBTRACT, cells[CELL_BATCHES], wanted);
    Term *joined = term_or(
        terms, pending,
        term_select(terms, term_with(terms, TERM_LESS, age, OLDEST_AGE), own_bit(terms, age), oldest));
    cells[CELL_PENDING] = term_select(terms, is_new, aged, joined);
    cells[CELL_BATCHES] =
        term_binary(terms, TERM_ADD, cells[CELL_BATCHES], term_resize(terms, is_new, 32, false));
    cells[CELL_HAS_OPEN_COPY] = terms->no;
    return batch;
}

/* `operand` is the number of a batch, or how many of the latest may stay in flight. */
static void wait_for(Executor *executor, Builtin wait, Term *operand)
{
    TermTable *terms = executor->terms;
    Term **cells = executor->state.cells;
    Term *kept =
        wait == BUILTIN_COPY_WAIT
            ? term_with(terms, TERM_XOR,
                        own_bit(terms, term_binary(terms, TERM_SUBTRACT, cells[CELL_BATCHES], operand)), -1)
            : term_with(terms, TERM_ADD, own_bit(terms, operand), -1);
    cells[CELL_PENDING] = term_and(terms, cells[CELL_PENDING], kept);
}

static void list_mark(Executor *executor, Collective description)
{
    Collective *mark = NEW(executor->context, Collective);
    *mark = description;
    if (symbolic_listed_now(executor, &mark->at))
        LIST_PUSH(executor->context, &executor->trace.operations, mark);
}

/* One thread's cells speak for a group's copy only if all the threads start, commit and wait alike. */
static void require_whole_block(Executor *executor, const Expression *call, Term *operand)
{
    list_mark(executor, (Collective){.call = call,
                                     .mask = term_constant(executor->terms, WARP_SIZE, -1),
                                     .operand = operand});
}

/* One operation says that all the group comes, and one more stands for each term that it may disagree on. */
static void require_whole_group(Executor *executor, const Expression *call, const SymbolicValue *arguments)
{
    TermTable *terms = executor->terms;
    Term *mask = arguments[call->operand_count - 1].parts[0];
    const bool is_by_lanes = !term_is_constant(mask) || mask->bits != 0;
    Collective mark = {.call = call,
                       .mask = is_by_lanes ? mask : term_constant(terms, WARP_SIZE, -1),
                       .operand = terms->no,
                       .is_by_lanes = is_by_lanes};
    list_mark(executor, mark);
    for (size_t index = 0; index < call->operand_count; index++) {
        for (size_t part = 0; part < arguments[index].count; part++) {
            mark.operand = arguments[index].parts[part];
            if (mark.operand->is_varying)
                list_mark(executor, mark);
        }
    }
}

static void require_equal_arguments(Executor *executor, const Expression *start)
{
    const ExpressionList *arguments = map_get(&executor->copy_arguments, start);
    for (size_t index = 0; index < arguments->count; index++) {
        const SymbolicValue value = evaluate_value(executor, arguments->items[index]);
        for (size_t part = 0; part < value.count; part++)
            if (value.parts[part]->is_varying)
                require_whole_block(executor, start, value.parts[part]);
    }
}

/* The ranks are rotated by an unknown amount for each batch, so any element may fall to any thread. */
static Term *choose_share(Executor *executor, Term *rank, Term *threads)
{
    TermTable *terms = executor->terms;
    Term *batch = term_resize(terms, executor->state.cells[CELL_BATCHES], 64, false);
    Term *turned = term_binary(terms, TERM_ADD, rank,
                               term_apply(terms, executor->rotation, batch, term_constant(terms, 64, 0)));
    return term_binary(terms, TERM_REMAINDER, turned, threads);
}

SymbolicValue execute_copy_mark(Executor *executor, const Expression *call, const SymbolicValue *arguments)
{
    if (call->builtin == BUILTIN_COPY_SHARE)
        return value_of_term(executor, choose_share(executor, arguments[0].parts[0], arguments[1].parts[0]));
    if (starts_group_copy(call))
        require_equal_arguments(executor, call);
    if (call->builtin == BUILTIN_COPY_IS_COLLECTIVE)
        require_whole_group(executor, call, arguments);
    if (builtin_describes_copy(call->builtin))
        return (SymbolicValue){0};
    if (executor->has_group_copies && (call->operand_count || starts_group_copy(call)))
        require_whole_block(executor, call,
                            call->operand_count ? arguments[0].parts[0] : executor->terms->no);
    if (call->builtin == BUILTIN_COPY_COMMIT)
        return value_of_term(executor, commit(executor, arguments[0].parts[0], call->span));
    if (call->operand_count)
        wait_for(executor, call->builtin, arguments[0].parts[0]);
    else if (call->builtin == BUILTIN_COPY_END)
        end_copy(executor, call->span);
    else
        start_copy(executor, call);
    return (SymbolicValue){0};
}
