/* Runs a launch's blocks: on every core, in order, or barrier by barrier. machine.h describes the method. */
#include "checker/interpreter/claims.h"
#include "checker/interpreter/cooperation.h"
#include "checker/interpreter/copies.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/parallel.h"
#include "checker/interpreter/profile.h"
#include "checker/interpreter/races.h"
#include "checker/interpreter/repetition.h"
#include "checker/interpreter/waiting.h"

enum { STEPS_BETWEEN_CHECKS = 20000, LINES_BETWEEN_ENTRIES = 1024 };

Site *machine_site(Machine *machine, const Expression *expression)
{
    Site *site = map_get(&machine->chain->sites, expression);
    if (site)
        return site;
    site = NEW(machine->context, Site);
    *site = (Site){.chain = machine->chain,
                   .expression = expression,
                   .span = expression->span,
                   .number = machine->sites.count};
    /* What kcc's own library does is put down to the user's call. */
    for (const CallChain *chain = machine->chain; !site->span.file && chain->call; chain = chain->caller)
        site->span = chain->call->span;
    LIST_PUSH(machine->context, &machine->sites, site);
    map_put(machine->context, &machine->chain->sites, expression, site);
    return site;
}

void machine_stop(Machine *machine)
{
    machine->has_stopped = true;
    context_abandon(machine->context);
}

void machine_show_progress(const Machine *machine, uint64_t blocks_done)
{
    const InterpreterOptions *options = machine->options;
    const uint64_t count = launch_turn_count(machine->launch);
    if (options->progress)
        options->progress(blocks_done < count ? blocks_done : count, count, options->data);
}

/* ---- One block ---- */

static void plan_next_check(Machine *machine)
{
    const uint64_t next = machine->steps + STEPS_BETWEEN_CHECKS;
    machine->steps_at_next_check = next < machine->step_limit ? next : machine->step_limit;
}

void machine_check_steps(Machine *machine, const Statement *loop, uint32_t thread)
{
    if (machine->launch->fault)
        waiting_check(machine, loop, thread);
    /* A whole program's limit is so far off that the findings would seem never to come. */
    if (machine->steps > machine->step_limit ||
        (machine->launch->fault &&
         (machine->overruns > MOST_OVERRUNS || block_repeats_itself(machine, loop, thread))))
        finding_step_limit(machine, loop, thread);
    if (machine->worker)
        worker_poll(machine);
    else
        machine_show_progress(machine, machine->turn);
    plan_next_check(machine);
}

void machine_run_block(Machine *machine)
{
    const Function *kernel = machine->launch->kernel;
    const uint32_t *grid = machine->launch->grid;
    machine->block_number = launch_block_at(machine->launch, machine->turn);
    machine->block_index[0] = machine->block_number % grid[0];
    machine->block_index[1] = machine->block_number / grid[0] % grid[1];
    machine->block_index[2] = machine->block_number / grid[0] / grid[1];
    machine->steps = machine->clock = machine->overruns = 0;
    machine->probe = (Probe){0};
    machine->polling = (Polling){.buffer_changes = machine->buffer_changes};
    plan_next_check(machine);
    machine->has_absences = machine->has_leavers = false;
    ordering_start_block(machine);
    for (size_t index = 0; index < kernel->footprint.slots.count; index++) {
        const Object *shared =
            machine->bindings[kernel->footprint.slots.items[index].variable->serial].object;
        memset(shared->bytes, 0, shared->size);
        if (shared->unwritten)
            memset(shared->unwritten, true, shared->size);
    }
    for (size_t index = 0; index < kernel->parameters.count; index++)
        if (machine->arguments[index].words)
            machine_declare(machine, kernel->parameters.items[index], &machine->arguments[index],
                            machine->everyone);
    machine_run_body(machine, kernel, machine->everyone);
    if (machine->copies)
        copies_end_block(machine);
    machine->scratch.used = 0;
}

/* ---- All the blocks ---- */

static bool is_grid_barrier(const Expression *call)
{
    return call->builtin == BUILTIN_GRID_BARRIER;
}

static void run_on_one_core(Machine *machine, void (*run)(void *machine))
{
    Context *context = machine->context;
    Ledger *ledger = machine->options->touch ? ledger_create(context) : NULL;
    if (ledger)
        claims_start(machine, ledger, LINES_BETWEEN_ENTRIES);
    if (!context_guard(context, run, machine) && !machine->has_stopped)
        context_abandon(context);
    if (ledger) {
        claims_enter(machine);
        ledger_report(ledger, machine->options);
    }
}

const Profile *interpret(const Module *module, const Launch *launch, const InterpreterOptions *options)
{
    Context *context = module->context;
    Machine *machine = machine_create(context, module, launch, options);
    if (launch->is_cooperative && reachable_builtin(context, launch->kernel, is_grid_barrier))
        run_on_one_core(machine, cooperation_run);
    else if (!parallel_run(machine))
        run_on_one_core(machine, waiting_run);
    finding_excused_races(machine);
    if (machine->profile)
        profile_finish(context, machine->profile, machine->turn + machine->has_stopped);
    return machine->profile;
}
