/* The calling thread is the first worker, and each worker starts another whenever it has done some work. So a
 * small launch starts no thread. Workers take the blocks in ascending batches of about a millisecond. */
#include "checker/interpreter/parallel.h"

#include "checker/interpreter/claims.h"
#include "checker/interpreter/ordering.h"
#include "checker/interpreter/profile.h"
#include "checker/interpreter/results.h"
#include "support/diagnostics.h"
#include "support/threads.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_WORKERS = 256,
    STEPS_PER_HIRE = 30000,
    STEPS_PER_SHARE = 50000,
    STEPS_PER_BLOCK = 16, /* what starting and ending one costs */
    /* Limits on memory. The lines are those of all the running blocks together. */
    MOST_LINES = 1 << 23,
    MOST_DEFERRED = 1 << 21,
    MOST_OUTPUT = 64 << 20,
};
#define NO_TURN UINT64_MAX

typedef struct {
    const Expression *call;
    unsigned char *place;
    Word operand;
} DeferredAtomic;

typedef LIST_OF(uint64_t) TurnList;

typedef struct Worker {
    struct Crew *crew;
    pthread_t thread;
    Context *context;
    InterpreterOptions options;
    Machine *machine;
    uint64_t first_turn, end_turn; /* its share of the blocks; the crew's lock guards the first */
    uint64_t steps_since_hire;
    uint64_t counted_steps, examined_steps; /* of the running block, when each was last done */
    LIST_OF(DeferredAtomic) atomics;
    Map dropped_results; /* for result_is_dropped() */
    Text output;
    TurnList eventful; /* the blocks that left a trace in the machine */
} Worker;

typedef struct Crew {
    Machine *machine; /* the caller's */
    Context *context; /* for the ledger and the output */
    Ledger *ledger;
    uint64_t turn_count;
    unsigned most_workers;
    atomic_bool has_given_up;
    atomic_uint_least64_t turns_done;
    pthread_mutex_t lock;
    pthread_cond_t has_advanced;
    uint64_t next_turn;
    unsigned worker_count;
    Worker *workers;
    Text output; /* Only the worker with the earliest share adds to it. */
} Crew;

/* The same rule as OpenMP's, which the compiler's library does without. */
static unsigned cores_available(void)
{
    const char *wanted = getenv("OMP_NUM_THREADS");
    long count = wanted ? strtol(wanted, NULL, 10) : 0;
    cpu_set_t cores;
    if (count <= 0)
        count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                : sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > MOST_WORKERS ? MOST_WORKERS : (unsigned)count;
}

/* ---- What is done in the order of the blocks ---- */

void worker_give_up(Machine *machine)
{
    context_abandon(machine->context);
}

static bool has_earliest_share(const Worker *worker)
{
    const Crew *crew = worker->crew;
    for (unsigned index = 0; index < crew->worker_count; index++)
        if (crew->workers[index].first_turn < worker->first_turn)
            return false;
    return true;
}

static void pass_on_output(void *data)
{
    Worker *worker = data;
    text_append_bytes(worker->crew->context, &worker->crew->output, worker->output.bytes,
                      worker->output.length);
    worker->output.length = 0;
}

/* Waits until all earlier blocks are done, and carries out what the worker has logged. */
static void flush_logs(Worker *worker)
{
    Crew *crew = worker->crew;
    if (worker->atomics.count == 0 && worker->output.length == 0)
        return;
    pthread_mutex_lock(&crew->lock);
    while (!crew->has_given_up && !has_earliest_share(worker))
        pthread_cond_wait(&crew->has_advanced, &crew->lock);
    pthread_mutex_unlock(&crew->lock);
    if (crew->has_given_up || crew->output.length + worker->output.length > MOST_OUTPUT ||
        (worker->output.length && !context_guard(crew->context, pass_on_output, worker)))
        worker_give_up(worker->machine);
    const DeferredAtomic *atomic = worker->atomics.items;
    for (size_t left = worker->atomics.count; left > 0;) {
        const Expression *call = atomic->call;
        const AtomicUpdate update = memory_describe_update(call);
        for (; left > 0 && atomic->call == call; left--, atomic++)
            memory_update_place(&update, atomic->place, atomic->operand, 0);
    }
    worker->atomics.count = 0;
}

static void log_output(const char *text, size_t length, void *data)
{
    Worker *worker = data;
    text_append_bytes(worker->context, &worker->output, text, length);
    if (worker->output.length > MOST_OUTPUT / worker->crew->most_workers)
        flush_logs(worker);
}

void worker_admit(Machine *machine, Batch *batch, bool is_read_only)
{
    const Access *access = batch->access;
    /* A machine has its own numbers for regions, and only a shadow of whole buffers can follow a copy. */
    if ((access->kind != ACCESS_READ && (is_read_only || type_contains(access->type, TYPE_POINTER))) ||
        (machine->copier != COPIER_NONE && batch->object->shadow))
        worker_give_up(machine);
    const Expression *call = access->expression;
    batch->is_deferred =
        access->kind == ACCESS_ATOMIC && call->builtin != BUILTIN_ATOMIC_CAS &&
        call->memory.scope == MEMORY_SCOPE_DEVICE &&
        result_is_dropped(machine, &machine->worker->dropped_results, machine_site(machine, call));
}

void worker_defer(Machine *machine, const Batch *batch, Value operands)
{
    Worker *worker = machine->worker;
    const Object *object = batch->object;
    const Expression *call = batch->access->expression;
    FOR_THREADS (thread, batch->threads) {
        const uint64_t offset = batch_offset(batch, thread);
        /* Whether that is a fault depends on the blocks before. */
        if (object->unwritten && word_read(object->unwritten + offset, call->type->size))
            worker_give_up(machine);
        LIST_PUSH(worker->context, &worker->atomics,
                  (DeferredAtomic){call, object->bytes + offset, value_at(operands, thread)});
    }
    if (worker->atomics.count > MOST_DEFERRED - machine->everyone.count)
        flush_logs(worker);
}

/* ---- A worker ---- */

static void *perform_work(void *data);

/* The crew is locked. Where no thread can be had, the crew stays smaller. */
static void hire(Crew *crew)
{
    if (crew->worker_count == crew->most_workers || crew->next_turn == crew->turn_count || crew->has_given_up)
        return;
    Worker *worker = &crew->workers[crew->worker_count];
    *worker = (Worker){.crew = crew, .first_turn = NO_TURN};
    crew->worker_count += context_start_thread(&worker->thread, perform_work, worker);
}

/* `steps` are those of the running block so far. */
static void count_steps(Worker *worker, uint64_t steps)
{
    Crew *crew = worker->crew;
    if (crew->has_given_up)
        worker_give_up(worker->machine);
    worker->steps_since_hire += steps - worker->counted_steps;
    worker->counted_steps = steps;
    if (worker->steps_since_hire < STEPS_PER_HIRE)
        return;
    worker->steps_since_hire = 0;
    pthread_mutex_lock(&crew->lock);
    hire(crew);
    pthread_mutex_unlock(&crew->lock);
    if (worker == crew->workers)
        machine_show_progress(crew->machine, crew->turns_done);
}

void worker_poll(Machine *machine)
{
    Worker *worker = machine->worker;
    /* A block may be waiting in vain for what an earlier one has deferred, or a later one has overwritten. */
    if (machine->steps > 2 * worker->examined_steps) {
        worker->examined_steps = machine->steps;
        if (!claims_are_allowed(machine))
            worker_give_up(machine);
    }
    count_steps(worker, machine->steps);
}

/* Ends the worker's share, and gives it up to `wanted` more blocks. Returns false if there are none. */
static bool take_share(Worker *worker, uint64_t wanted)
{
    Crew *crew = worker->crew;
    pthread_mutex_lock(&crew->lock);
    const uint64_t left = crew->turn_count - crew->next_turn, fair = left / (2 * crew->most_workers) + 1;
    worker->first_turn = left ? crew->next_turn : NO_TURN;
    if (left)
        worker->end_turn = crew->next_turn += wanted < fair ? wanted : fair;
    pthread_cond_broadcast(&crew->has_advanced);
    pthread_mutex_unlock(&crew->lock);
    return left > 0;
}

/* It grows whenever a line has its first finding of a kind, even one that is silenced. */
static size_t finding_count(const Machine *machine)
{
    return machine->reported_lines.count + machine->excused_races.count + machine->ordering->has_assumed;
}

/* Returns what the block has cost. */
static uint64_t run_turn(Worker *worker, uint64_t turn)
{
    Machine *machine = worker->machine;
    const size_t before = finding_count(machine) + machine->lasting_changes;
    machine->turn = turn;
    worker->counted_steps = worker->examined_steps = 0;
    machine_run_block(machine);
    /* With masks or copies, which of several races is named depends on all the blocks before. */
    if (!claims_enter(machine) || (machine->has_raced && (machine->ordering->has_masks || machine->copies)))
        worker_give_up(machine);
    if (finding_count(machine) + machine->lasting_changes != before)
        LIST_PUSH(worker->context, &worker->eventful, turn);
    count_steps(worker, machine->steps + STEPS_PER_BLOCK);
    return machine->steps + STEPS_PER_BLOCK;
}

static void run_shares(void *data)
{
    Worker *worker = data;
    Crew *crew = worker->crew;
    const Machine *caller = crew->machine;
    sources_borrow(worker->context, caller->context);
    worker->options = *caller->options;
    worker->options.print = caller->options->print ? log_output : NULL;
    worker->options.data = worker;
    worker->machine = machine_create(worker->context, caller->module, caller->launch, &worker->options);
    worker->machine->worker = worker;
    claims_start(worker->machine, crew->ledger, MOST_LINES / crew->most_workers);
    for (uint64_t wanted = 1; take_share(worker, wanted);) {
        const uint64_t count = worker->end_turn - worker->first_turn;
        uint64_t steps = 0;
        for (uint64_t turn = worker->first_turn; turn < worker->end_turn; turn++)
            steps += run_turn(worker, turn);
        flush_logs(worker);
        crew->turns_done += count;
        /* Blocks that do nothing may be followed by some that do much. */
        wanted = count * STEPS_PER_SHARE / (steps + 1) + 1;
        wanted = wanted < 2 * count ? wanted : 2 * count;
    }
}

static void *perform_work(void *data)
{
    Worker *worker = data;
    Crew *crew = worker->crew;
    worker->context = context_create();
    if (worker->context && context_guard(worker->context, run_shares, worker))
        return NULL;
    /* The ledger restores only the bytes that it knows of. */
    if (worker->machine && worker->machine->claims)
        claims_enter(worker->machine);
    pthread_mutex_lock(&crew->lock);
    crew->has_given_up = true;
    pthread_cond_broadcast(&crew->has_advanced);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* ---- The outcome ---- */

static int compare_turns(const void *left, const void *right)
{
    const uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

/* A worker takes its blocks in ascending order. So the block in which the launch first has some finding, or
 * first changes the machine in some way, is the first such for its worker too. */
static void replay_findings(const Crew *crew)
{
    Machine *machine = crew->machine;
    TurnList turns = {0};
    for (unsigned index = 0; index < crew->worker_count; index++)
        for (size_t event = 0; event < crew->workers[index].eventful.count; event++)
            LIST_PUSH(machine->context, &turns, crew->workers[index].eventful.items[event]);
    if (turns.count > 0)
        qsort(turns.items, turns.count, sizeof *turns.items, compare_turns);
    InterpreterOptions *silent = NEW(machine->context, InterpreterOptions);
    *silent = (InterpreterOptions){.sanitize = machine->options->sanitize};
    const InterpreterOptions *options = machine->options;
    Profile *profile = machine->profile;
    machine->options = silent;
    machine->profile = NULL;
    ledger_swap(crew->ledger);
    for (size_t index = 0; index < turns.count; index++) {
        machine->turn = turns.items[index];
        machine_run_block(machine);
    }
    ledger_swap(crew->ledger);
    machine->options = options;
    machine->profile = profile;
}

static void gather_outcome(void *data)
{
    const Crew *crew = data;
    Machine *machine = crew->machine;
    const InterpreterOptions *options = machine->options;
    bool has_findings = false;
    for (unsigned index = 0; index < crew->worker_count; index++) {
        has_findings |= finding_count(crew->workers[index].machine) > 0;
        if (machine->profile)
            profile_add(machine, crew->workers[index].machine->profile);
    }
    if (has_findings)
        replay_findings(crew);
    if (crew->output.length)
        options->print(crew->output.bytes, crew->output.length, options->data);
    if (options->touch)
        ledger_report(crew->ledger, options);
    machine->turn = crew->turn_count;
    machine_show_progress(machine, crew->turn_count);
}

static void prepare_crew(void *data)
{
    Crew *crew = data;
    crew->ledger = ledger_create(crew->context);
    crew->workers = NEW_ARRAY(crew->context, Worker, crew->most_workers);
    crew->workers[0] = (Worker){.crew = crew, .first_turn = NO_TURN};
    crew->worker_count = 1;
}

/* Nobody hires once the first worker is done, since no blocks are left or the crew has given up. */
static bool run_crew(Crew *crew)
{
    perform_work(&crew->workers[0]);
    for (unsigned index = 1; index < crew->worker_count; index++)
        pthread_join(crew->workers[index].thread, NULL);
    if (crew->has_given_up)
        ledger_swap(crew->ledger);
    return !crew->has_given_up;
}

bool parallel_run(Machine *machine)
{
    const uint64_t turn_count = launch_turn_count(machine->launch);
    if (turn_count < 2 || machine->ordering->hand_offs || machine->options->shared_only ||
        machine->options->buffer_extents)
        return false;
    const unsigned cores = cores_available();
    Crew crew = {.machine = machine,
                 .context = cores > 1 ? context_create() : NULL,
                 .turn_count = turn_count,
                 .most_workers = cores < turn_count ? cores : (unsigned)turn_count,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .has_advanced = PTHREAD_COND_INITIALIZER};
    const bool is_done = crew.context && context_guard(crew.context, prepare_crew, &crew) && run_crew(&crew);
    const bool is_abandoned = is_done && !context_guard(machine->context, gather_outcome, &crew);
    for (unsigned index = 0; index < crew.worker_count; index++)
        context_destroy(crew.workers[index].context);
    context_destroy(crew.context);
    if (is_abandoned)
        context_abandon(machine->context);
    return is_done;
}
