/* barriers.h describes the rules. */
#include "checker/interpreter/barriers.h"

#include "checker/interpreter/cooperation.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/profile.h"

void finding_leaver(Machine *machine, uint32_t thread, const Site *site)
{
    const Leaver *leaver = &machine->leavers[thread];
    Diagnostic *diagnostic =
        report_absent_thread(machine, leaver->barrier, leaver->waiter, thread, leaver->departure);
    diagnostic_note(machine->context, diagnostic, site->span, "%s does not just exit: it %s",
                    thread_name(machine, thread),
                    expression_has_effect(site->expression, EFFECT_BARRIER)
                        ? "goes on to wait here"
                        : "goes on to this access, which conflicts with another thread's");
    machine_stop(machine);
}

static void note_leavers(Machine *machine, const Site *site, Threads present)
{
    if (!machine->leavers)
        machine->leavers = NEW_ARRAY(machine->context, Leaver, machine->everyone.count);
    if (!machine->has_leavers)
        memset(machine->leavers, 0, machine->everyone.count * sizeof(Leaver));
    machine->has_leavers = true;
    uint32_t next = 0;
    FOR_THREADS (thread, machine->everyone) {
        Leaver *leaver = &machine->leavers[thread];
        const bool is_present = next < present.count && present.ids[next] == thread;
        next += is_present;
        if (is_present && leaver->barrier)
            finding_leaver(machine, thread, site);
        if (!is_present && !leaver->barrier)
            *leaver = (Leaver){site, machine_departure(machine, thread), present.ids[0],
                               machine->ordering->barriers[DOMAIN_GLOBAL].barrier};
    }
}

Value barriers_pass(Machine *machine, const Expression *call, Word *room, Threads threads)
{
    const bool is_for_grid = call->builtin == BUILTIN_GRID_BARRIER;
    const bool is_partial = threads.count < machine->everyone.count;
    Word votes = 0;
    if (call->operand_count > 0)
        votes = threads_where(&machine->scratch, threads,
                              machine_evaluate(machine, call->operands[0], threads), true)
                    .count;
    if (is_partial && (is_for_grid || !machine->module->settings->is_unit))
        finding_divergence(machine, call, threads.ids[0], threads_first_absent(threads));
    if (is_partial || machine->has_leavers)
        note_leavers(machine, machine_site(machine, call), threads);
    if (machine->profile)
        profile_count_barrier(machine, call);
    if (is_for_grid)
        cooperation_wait(machine, call);
    else
        ordering_pass_barrier(machine, call);
    return value_for_all(room, call->builtin == BUILTIN_BARRIER_COUNT ? votes
                               : call->builtin == BUILTIN_BARRIER_ANY ? votes > 0
                                                                      : votes == threads.count);
}

typedef struct {
    Context *context;
    bool is_found;
} BarrierSearch;

static void look_for_barrier(Expression *expression, void *data)
{
    BarrierSearch *search = data;
    search->is_found = search->is_found || expression_has_effect(expression, EFFECT_BARRIER) ||
                       (expression->kind == EXPRESSION_CALL &&
                        reachable_effect(search->context, expression->callee, EFFECT_BARRIER));
}

static bool reaches_barrier(Context *context, const Block *block)
{
    BarrierSearch search = {context, false};
    visit_block(block, &(Visitor){.expression = look_for_barrier, .data = &search});
    return search.is_found;
}

bool barriers_wait_for_else(Machine *machine, const Statement *branch)
{
    if (!machine->module->settings->is_unit)
        return false;
    const Block *first = map_get(&machine->first_arms, branch);
    if (!first) {
        const bool waits = reaches_barrier(machine->context, &branch->body) &&
                           !reaches_barrier(machine->context, &branch->otherwise);
        first = waits ? &branch->otherwise : &branch->body;
        map_put(machine->context, &machine->first_arms, branch, first);
    }
    return first == &branch->otherwise;
}
