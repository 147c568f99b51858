/* A suspended block keeps its thread, for the sake of its stack, as in cooperation.c. Such a thread is a
 * runner: it takes one new block after another. The first is the caller's, so a launch in which no block
 * waits starts no thread. Only one runs at a time, and it chooses the next itself. */
#include "checker/interpreter/waiting.h"

#include "checker/interpreter/cooperation.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/ordering.h"
#include "checker/interpreter/parallel.h"
#include "checker/interpreter/repetition.h"
#include "support/threads.h"

enum {
    /* The checks at which a block is found polling in vain, before the launch first suspends one. */
    FIRST_PATIENCE = 32,
    /* Both are more than a GPU holds at once. */
    MOST_RUNNERS = 8192,
    MOST_RESIDENT_THREADS = 1 << 19,
};

typedef struct Runner {
    Machine *machine;
    struct Runner *next; /* They form a ring. */
    pthread_t thread;
    sem_t may_run;
    uint64_t turn;
    bool is_suspended;
    /* Brent's search for a cycle among the states in which its block is suspended. It starts again when
     * `buffer_changes` grows. */
    uint64_t buffer_changes, suspensions, checksum;
    bool is_stuck;
} Runner;

typedef struct Waiting {
    Runner first, *running;
    uint64_t runner_count, next_turn, turn_count, ended_count;
    uint64_t buffer_changes, idle_steps; /* the steps that all blocks have waited since that last grew */
    bool has_failed;
} Waiting;

/* ---- Runners ---- */

static void switch_to(Machine *machine, Runner *runner)
{
    Waiting *waiting = machine->waiting;
    Runner *own = waiting->running;
    waiting->running = runner;
    cooperation_pause(machine, &runner->may_run, &own->may_run);
}

static void run_blocks(Machine *machine)
{
    Waiting *waiting = machine->waiting;
    while (waiting->next_turn < waiting->turn_count) {
        machine->turn = waiting->running->turn = waiting->next_turn++;
        waiting->running->suspensions = 0;
        waiting->running->is_stuck = false;
        machine_run_block(machine);
        machine_show_progress(machine, ++waiting->ended_count);
    }
}

static void run_blocks_in_new_room(void *data)
{
    machine_make_room_for_block(data);
    run_blocks(data);
}

static bool is_stuck(const Runner *runner)
{
    return runner->is_stuck && runner->buffer_changes == runner->machine->buffer_changes;
}

/* The next suspended runner that may be able to move. Failing that, the earliest block reports the deadlock.
 */
static Runner *next_suspended(Runner *running)
{
    Runner *stuck = NULL, *runner = running;
    do {
        runner = runner->next;
        if (runner->is_suspended && !is_stuck(runner))
            return runner;
        if (runner->is_suspended && (!stuck || runner->turn < stuck->turn))
            stuck = runner;
    } while (runner != running);
    return stuck;
}

static void *perform_runner(void *data)
{
    Runner *runner = data;
    Machine *machine = runner->machine;
    Waiting *waiting = machine->waiting;
    while (sem_wait(&runner->may_run) != 0)
        continue;
    if (!context_guard(machine->context, run_blocks_in_new_room, machine))
        waiting->has_failed = true;
    Runner *next = waiting->has_failed ? NULL : next_suspended(runner);
    waiting->running = next ? next : &waiting->first;
    sem_post(&waiting->running->may_run);
    return NULL;
}

/* Returns NULL if no more blocks can start. */
static Runner *add_runner(Machine *machine)
{
    Waiting *waiting = machine->waiting;
    const Launch *launch = machine->launch;
    /* The blocks that a sample leaves out may be the ones that it waits for. */
    if (waiting->next_turn == waiting->turn_count && launch->has_outgrown_sample) {
        *launch->has_outgrown_sample = true;
        waiting->turn_count = launch_grid_blocks(launch);
    }
    if (waiting->next_turn == waiting->turn_count || waiting->runner_count == MOST_RUNNERS ||
        waiting->runner_count * machine->everyone.count >= MOST_RESIDENT_THREADS)
        return NULL;
    Runner *runner = NEW(machine->context, Runner);
    *runner = (Runner){.machine = machine, .next = waiting->running->next};
    sem_init(&runner->may_run, 0, 0);
    if (!context_start_thread(&runner->thread, perform_runner, runner))
        context_out_of_memory(machine->context);
    waiting->runner_count++;
    return waiting->running->next = runner;
}

/* ---- Suspending a block ---- */

static void look_for_cycle(Runner *runner, const Statement *loop, uint32_t thread)
{
    const Machine *machine = runner->machine;
    if (runner->suspensions == 0 || runner->buffer_changes != machine->buffer_changes) {
        runner->buffer_changes = machine->buffer_changes;
        runner->suspensions = 1;
        runner->is_stuck = false;
        return;
    }
    const uint64_t checksum = block_state_checksum(machine, loop, thread), count = runner->suspensions++;
    runner->is_stuck |= count > 1 && checksum == runner->checksum;
    if ((count & (count - 1)) == 0)
        runner->checksum = checksum;
}

static void suspend(Machine *machine, const Statement *loop, uint32_t thread)
{
    Waiting *waiting = machine->waiting;
    Runner *own = waiting->running;
    look_for_cycle(own, loop, thread);
    own->is_suspended = true;
    Runner *next = add_runner(machine);
    next = next ? next : next_suspended(own);
    if (next != own) {
        const Machine saved = *machine;
        SuspendedOrder order;
        ordering_suspend_block(machine, &order);
        switch_to(machine, next);
        own->is_suspended = false;
        if (waiting->has_failed)
            context_abandon(machine->context);
        machine_restore_block(machine, &saved);
        ordering_resume_block(machine, &order);
    }
    own->is_suspended = false;
    if (is_stuck(own))
        finding_step_limit(machine, loop, thread);
}

void waiting_check(Machine *machine, const Statement *loop, uint32_t thread)
{
    Waiting *waiting = machine->waiting;
    const Polling last = machine->polling;
    const bool has_changed = last.buffer_changes != machine->buffer_changes;
    machine->polling = (Polling){.steps = machine->steps,
                                 .buffer_changes = machine->buffer_changes,
                                 .vain_checks = has_changed ? 0 : last.vain_checks + last.has_polled};
    if (!last.has_polled || !(waiting || machine->worker))
        return;
    /* That it repeats itself no longer shows that it will never end. */
    machine->probe = (Probe){0};
    if (machine->polling.vain_checks < (waiting && waiting->runner_count > 1 ? 1 : FIRST_PATIENCE))
        return;
    if (!waiting)
        worker_give_up(machine);
    /* Blocks that count as they wait would otherwise take the whole limit each. */
    if (waiting->buffer_changes != machine->buffer_changes)
        waiting->idle_steps = 0;
    waiting->buffer_changes = machine->buffer_changes;
    waiting->idle_steps += machine->steps - last.steps;
    if (waiting->idle_steps > machine->step_limit)
        finding_step_limit(machine, loop, thread);
    suspend(machine, loop, thread);
    machine->polling.buffer_changes = machine->buffer_changes;
}

bool waiting_has_run_out(const Machine *machine)
{
    return machine->waiting && machine->waiting->idle_steps > machine->step_limit;
}

/* ---- The caller's thread ---- */

static void run_first(void *data)
{
    Machine *machine = data;
    run_blocks(machine);
    Runner *next = next_suspended(&machine->waiting->first);
    if (next)
        switch_to(machine, next);
}

void waiting_run(void *data)
{
    Machine *machine = data;
    Waiting *waiting = machine->waiting = NEW(machine->context, Waiting);
    Runner *first = &waiting->first;
    *waiting = (Waiting){.first = {.machine = machine, .next = first},
                         .running = first,
                         .runner_count = 1,
                         .turn_count = launch_turn_count(machine->launch)};
    sem_init(&first->may_run, 0, 0);
    if (!context_guard(machine->context, run_first, machine))
        waiting->has_failed = true;
    for (Runner *runner = first->next; runner != first; runner = runner->next) {
        if (runner->is_suspended)
            switch_to(machine, runner);
        pthread_join(runner->thread, NULL);
    }
    machine->turn = waiting->ended_count;
    if (waiting->has_failed)
        context_abandon(machine->context);
}
