/* Each thread has a queue of its accesses in flight, each with the number of the batch that it was committed
 * to. A group's copy lies in the queues of the threads that carried it out, so all must start it and all must
 * wait. */
#include "checker/interpreter/copies.h"

#include "checker/group_copies.h"

enum { UNCOMMITTED = 0 };

typedef struct {
    CopyAccess access;
    uint32_t batch;
    AccessStamp start;
} Flight;

/* A CUDA copy by the threads from `first` to `last`, or by some that lie between them. */
typedef struct {
    Word target, source, bytes;
    uint32_t first, last;
} CollectiveCopy;

typedef struct {
    LIST_OF(Flight) flights;
    CollectiveCopy collective; /* The latest, until the next commit. */
    uint32_t batch_count;
    AccessStamp last_wait;
} CopyQueue;

typedef struct Copies {
    Map arguments; /* by GROUP_COPY_START: an ExpressionList */
    Map searched;  /* by site: how often it has met an access in flight */
    uint64_t block_number;
    CopyQueue queues[];
} Copies;

/* ---- Starting ---- */

static void create_copies(Machine *machine)
{
    machine->copies =
        context_allocate(machine->context, 1, sizeof(Copies) + machine->everyone.count * sizeof(CopyQueue));
    machine->copies->arguments = find_group_copy_arguments(machine->context, machine->launch->kernel);
    LIST_PUSH(machine->context, &machine->all_copies, machine->copies);
}

static void start_group_copy(Machine *machine, const Expression *call, Threads threads)
{
    if (threads.count < machine->everyone.count)
        finding_partial_group_copy(machine, call, threads.ids[0], threads_first_absent(threads));
    const ExpressionList *arguments = map_get(&machine->copies->arguments, call);
    for (size_t index = 0; index < arguments->count; index++) {
        const Value value = machine_evaluate(machine, arguments->items[index], threads);
        FOR_THREADS (thread, threads)
            if (!copy_arguments_agree(machine, arguments->items[index], value, thread, 0))
                finding_unequal_group_copy(machine, call, thread, 0);
    }
    machine->copier = COPIER_GROUP;
}

static void note_collective(Machine *machine, const Expression *call, Threads threads)
{
    enum { TARGET, SOURCE, BYTES, MASK, OPERAND_COUNT };
    Value values[OPERAND_COUNT];
    for (unsigned index = 0; index < OPERAND_COUNT; index++)
        values[index] = machine_evaluate(machine, call->operands[index], threads);
    FOR_THREADS (thread, threads) {
        const uint32_t mask = (uint32_t)value_at(values[MASK], thread), warp = thread - thread % WARP_SIZE;
        const uint32_t last = mask ? warp + WARP_SIZE - 1 - (uint32_t)__builtin_clz(mask) : UINT32_MAX;
        machine->copies->queues[thread].collective =
            (CollectiveCopy){.target = value_at(values[TARGET], thread),
                             .source = value_at(values[SOURCE], thread),
                             .bytes = value_at(values[BYTES], thread),
                             .first = mask ? warp + (uint32_t)__builtin_ctz(mask) : 0,
                             .last = last < machine->everyone.count ? last : machine->everyone.count - 1};
    }
}

unsigned copies_other_makers(const Machine *machine, const CopyAccess *access, uint32_t others[2])
{
    const CollectiveCopy *copy = &machine->copies->queues[access->thread].collective;
    const Word start = access->kind == ACCESS_READ ? copy->source : copy->target;
    if (access->offset - pointer_offset(start) >= copy->bytes ||
        pointer_region(machine, start)->object != access->object)
        return 0;
    unsigned count = 0;
    if (copy->first != access->thread)
        others[count++] = copy->first;
    if (copy->last != access->thread)
        others[count++] = copy->last;
    return count;
}

void copies_add(Machine *machine, const CopyAccess *access)
{
    machine->copies->block_number = machine->block_number;
    LIST_PUSH(machine->context, &machine->copies->queues[access->thread].flights,
              (Flight){*access, UNCOMMITTED, machine->ordering->now});
}

/* ---- Committing and waiting ---- */

static uint32_t commit(CopyQueue *queue, uint32_t wanted)
{
    const uint32_t batch = wanted != UNCOMMITTED ? wanted : ++queue->batch_count;
    for (size_t index = queue->flights.count;
         index > 0 && queue->flights.items[index - 1].batch == UNCOMMITTED; index--)
        queue->flights.items[index - 1].batch = batch;
    queue->collective.bytes = 0;
    return batch;
}

/* Finishes the batches from `first` to `last`, and returns whether a group's copy was among them. */
static bool finish_batches(Machine *machine, CopyQueue *queue, uint32_t first, uint32_t last)
{
    size_t kept = 0;
    bool has_group_copy = false;
    for (size_t index = 0; index < queue->flights.count; index++) {
        const Flight *flight = &queue->flights.items[index];
        if (flight->batch < first || flight->batch > last) {
            queue->flights.items[kept++] = *flight;
            continue;
        }
        has_group_copy |= flight->access.site->copier == COPIER_GROUP;
        shadow_finish_copy(machine, &flight->access);
    }
    queue->flights.count = kept;
    return has_group_copy;
}

static void wait_for_copies(Machine *machine, const Expression *call, Threads threads)
{
    const Value operand = machine_evaluate(machine, call->operands[0], threads);
    ordering_tick(machine);
    const AccessStamp stamp = stamp_now(machine, machine_site(machine, call));
    bool has_group_copy = false;
    FOR_THREADS (thread, threads) {
        CopyQueue *queue = &machine->copies->queues[thread];
        const uint32_t number = (uint32_t)value_at(operand, thread);
        queue->last_wait = stamp;
        if (call->builtin == BUILTIN_COPY_WAIT && number != UNCOMMITTED)
            has_group_copy |= finish_batches(machine, queue, number, number);
        else if (call->builtin == BUILTIN_COPY_WAIT_PRIOR && number < queue->batch_count)
            has_group_copy |= finish_batches(machine, queue, 1, queue->batch_count - number);
    }
    if (has_group_copy && threads.count < machine->everyone.count)
        finding_partial_group_copy(machine, call, threads.ids[0], threads_first_absent(threads));
}

void copies_act(Machine *machine, const Expression *call, Value result, Threads threads)
{
    if (!machine->copies)
        create_copies(machine);
    if (call->builtin == BUILTIN_COPY_COMMIT) {
        const Value wanted = machine_evaluate(machine, call->operands[0], threads);
        FOR_THREADS (thread, threads)
            result.words[thread] =
                commit(&machine->copies->queues[thread], (uint32_t)value_at(wanted, thread));
    } else if (call->builtin == BUILTIN_COPY_WAIT || call->builtin == BUILTIN_COPY_WAIT_PRIOR) {
        wait_for_copies(machine, call, threads);
    } else if (call->builtin == BUILTIN_GROUP_COPY_START) {
        start_group_copy(machine, call, threads);
    } else if (builtin_describes_copy(call->builtin)) {
        copy_arguments_check(machine, call, threads);
        if (call->builtin == BUILTIN_COPY_IS_COLLECTIVE)
            note_collective(machine, call, threads);
    } else if (call->builtin == BUILTIN_COPY_SHARE) {
        const Value rank = machine_evaluate(machine, call->operands[0], threads);
        FOR_THREADS (thread, threads)
            result.words[thread] = value_at(rank, thread);
    } else {
        machine->copier = call->builtin == BUILTIN_THREAD_COPY_START ? COPIER_THREAD : COPIER_NONE;
    }
}

/* ---- Findings ---- */

static Racer racer_of(const Copies *copies, const Flight *flight)
{
    return (Racer){flight->access.site, flight->access.kind, copies->block_number, flight->access.thread};
}

static RaceAdvice why_in_flight(const Machine *machine, const CopyQueue *queue, const Flight *flight)
{
    const AccessStamp wait = queue->last_wait;
    RaceAdvice advice = {.general = "a copy is in flight until it is waited for, whatever barriers pass"};
    if (wait / TICK > flight->start / TICK) {
        advice.site = stamp_site(machine, wait);
        advice.at_site = flight->batch == UNCOMMITTED
                             ? "this wait leaves the copy in flight, as no commit came before it"
                             : "this wait leaves the copy in flight, as it is for other batches";
    }
    return advice;
}

static bool is_met_by(const CopyAccess *access, const Race *race)
{
    const uint64_t cell = race->offset + race->object->shadow_offset;
    return access->object->shadow == race->object->shadow &&
           cell - (access->offset + access->object->shadow_offset) < access->size &&
           (access->kind != ACCESS_READ || race->later.kind != ACCESS_READ);
}

/* The search is long, and mostly finds a pair of lines that has been reported. So a site that keeps meeting
 * copies searches ever more seldom. */
static bool is_worth_searching(Machine *machine, const Race *race)
{
    enum { ALWAYS_SEARCHED = 64 };
    Map *searched = &machine->all_copies.items[0]->searched;
    uint64_t *counts = map_get(searched, race->later.site);
    if (!counts) {
        counts = NEW_ARRAY(machine->context, uint64_t, 2);
        map_put(machine->context, searched, race->later.site, counts);
    }
    const uint64_t count = ++counts[race->excuse == EXCUSE_NONE];
    return count <= ALWAYS_SEARCHED || (count & (count - 1)) == 0;
}

static void report_flights(Machine *machine, const Copies *copies, Race *race)
{
    FOR_THREADS (thread, machine->everyone) {
        const CopyQueue *queue = &copies->queues[thread];
        for (size_t index = 0; index < queue->flights.count; index++) {
            if (!is_met_by(&queue->flights.items[index].access, race))
                continue;
            race->earlier = racer_of(copies, &queue->flights.items[index]);
            race->advice = why_in_flight(machine, queue, &queue->flights.items[index]);
            finding_race(machine, race);
        }
    }
}

void copies_report_race(Machine *machine, Race *race)
{
    if (!is_worth_searching(machine, race))
        return;
    for (size_t index = 0; index < machine->all_copies.count; index++)
        report_flights(machine, machine->all_copies.items[index], race);
}

void copies_end_block(Machine *machine)
{
    /* A copy is better known by its target. Its source comes second, in case only that is watched. */
    for (int writes = true; writes >= false; writes--) {
        FOR_THREADS (thread, machine->everyone) {
            const CopyQueue *queue = &machine->copies->queues[thread];
            for (size_t index = 0; index < queue->flights.count; index++) {
                const Flight *flight = &queue->flights.items[index];
                const CopyAccess *access = &flight->access;
                if ((access->kind != ACCESS_READ) == writes)
                    finding_unfinished_copy(machine,
                                            &(Race){.object = access->object,
                                                    .offset = access->offset,
                                                    .size = access->size,
                                                    .earlier = racer_of(machine->copies, flight),
                                                    .advice = why_in_flight(machine, queue, flight)});
            }
        }
    }
    FOR_THREADS (thread, machine->everyone) {
        finish_batches(machine, &machine->copies->queues[thread], UNCOMMITTED, UINT32_MAX);
        machine->copies->queues[thread].batch_count = 0;
        machine->copies->queues[thread].collective.bytes = 0;
    }
}
