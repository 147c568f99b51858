/* A waiting block is in the middle of a walk of the tree, so each block has a thread, for the sake of its
 * stack. Only one of them runs at a time, and they take turns with the one machine. */
#include "checker/interpreter/cooperation.h"

#include "checker/interpreter/findings.h"
#include "checker/interpreter/ordering.h"
#include "support/threads.h"

typedef struct {
    Machine *machine;
    pthread_t thread;
    sem_t may_run;
    const Site *barrier; /* where it waits, or NULL if it has ended */
} ResidentBlock;

typedef struct Cooperation {
    ResidentBlock *blocks;
    uint64_t started_count;
    sem_t has_paused;
    bool has_failed;
} Cooperation;

typedef struct {
    sem_t *given, *awaited;
} Handover;

static void hand_over(void *data)
{
    const Handover *handover = data;
    if (handover->given)
        sem_post(handover->given);
    while (sem_wait(handover->awaited) != 0)
        continue;
}

/* The context has one innermost guard, which each thread must find to be its own again when it resumes.
 * Leaving a guard of its own sees to that. */
void cooperation_pause(const Machine *machine, sem_t *given, sem_t *awaited)
{
    context_guard(machine->context, hand_over, &(Handover){given, awaited});
}

/* ---- A block's thread ---- */

static void run_resident_block(void *data)
{
    Machine *machine = data;
    if (machine->turn > 0)
        machine_make_room_for_block(machine);
    machine_run_block(machine);
}

static void *perform_block(void *data)
{
    ResidentBlock *block = data;
    Machine *machine = block->machine;
    hand_over(&(Handover){NULL, &block->may_run});
    if (!context_guard(machine->context, run_resident_block, machine))
        machine->cooperation->has_failed = true;
    block->barrier = NULL;
    sem_post(&machine->cooperation->has_paused);
    return NULL;
}

void cooperation_wait(Machine *machine, const Expression *barrier)
{
    Cooperation *cooperation = machine->cooperation;
    ResidentBlock *block = &cooperation->blocks[machine->turn];
    block->barrier = machine_site(machine, barrier);
    const Machine own = *machine;
    cooperation_pause(machine, &cooperation->has_paused, &block->may_run);
    if (cooperation->has_failed)
        context_abandon(machine->context);
    machine_restore_block(machine, &own);
    machine->buffer_changes++; /* A block that only waits for the others does not repeat itself. */
    ordering_start_block(machine);
}

/* ---- The caller's thread ---- */

static void resume(Machine *machine, ResidentBlock *block)
{
    cooperation_pause(machine, &block->may_run, &machine->cooperation->has_paused);
}

static void start_block(Machine *machine, ResidentBlock *block, uint64_t turn)
{
    machine->turn = turn;
    block->machine = machine;
    sem_init(&block->may_run, 0, 0);
    if (!context_start_thread(&block->thread, perform_block, block))
        context_out_of_memory(machine->context);
    machine->cooperation->started_count++;
}

static void run_phases(void *data)
{
    Machine *machine = data;
    const Cooperation *cooperation = machine->cooperation;
    ResidentBlock *blocks = cooperation->blocks;
    do {
        for (uint64_t turn = 0; turn < launch_turn_count(machine->launch); turn++) {
            if (turn == cooperation->started_count)
                start_block(machine, &blocks[turn], turn);
            resume(machine, &blocks[turn]);
            if (cooperation->has_failed)
                context_abandon(machine->context);
            if (blocks[0].barrier && !blocks[turn].barrier)
                finding_absent_block(machine, blocks[0].barrier, 0, turn);
            if (blocks[turn].barrier && !blocks[0].barrier)
                finding_absent_block(machine, blocks[turn].barrier, turn, 0);
            machine_show_progress(machine, turn + 1);
        }
        ordering_pass_grid_barrier(machine);
    } while (blocks[0].barrier);
    machine->turn = launch_turn_count(machine->launch);
}

void cooperation_run(void *data)
{
    Machine *machine = data;
    Cooperation *cooperation = machine->cooperation = NEW(machine->context, Cooperation);
    cooperation->blocks = NEW_ARRAY(machine->context, ResidentBlock, launch_turn_count(machine->launch));
    sem_init(&cooperation->has_paused, 0, 0);
    cooperation->has_failed = !context_guard(machine->context, run_phases, machine);
    for (uint64_t turn = 0; turn < cooperation->started_count; turn++) {
        if (cooperation->blocks[turn].barrier)
            resume(machine, &cooperation->blocks[turn]);
        pthread_join(cooperation->blocks[turn].thread, NULL);
    }
    if (cooperation->has_failed)
        context_abandon(machine->context);
}
