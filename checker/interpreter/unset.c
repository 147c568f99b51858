/* The marks of unset values. unset.h describes the method. */
#include "checker/interpreter/unset.h"

#include "checker/interpreter/findings.h"

Mark unset_mark(Machine *machine, const Expression *origin)
{
    Site *site = machine_site(machine, origin);
    if (!machine->marks)
        machine->marks = NEW_ARRAY(machine->context, Mark, machine->everyone.count);
    /* The last mark is shared by all the places for which there is no other. */
    if (!site->mark && FIRST_MARK + machine->unset_origins.count < UINT8_MAX) {
        site->mark = (Mark)(FIRST_MARK + machine->unset_origins.count);
        LIST_PUSH(machine->context, &machine->unset_origins, site);
    }
    return site->mark ? site->mark : UINT8_MAX;
}

bool unset_read(Machine *machine, const Expression *load, Mark flag, uint32_t thread)
{
    if (flag == UNWRITTEN && !machine->is_offering)
        return false;
    const Mark mark = flag == UNWRITTEN ? unset_mark(machine, load) : flag;
    machine->marks[thread] = mark;
    return true;
}

Value unset_evaluate_offer(Machine *machine, const Expression *value, Threads threads)
{
    machine->is_offering = true;
    const Value result = machine_evaluate_copy(machine, value, threads);
    machine->is_offering = false;
    return result;
}

static bool is_shuffle(const Expression *call)
{
    return builtin_is_shuffle(call->builtin);
}

void unset_start(Machine *machine)
{
    machine->has_shuffles = machine->options->sanitize &&
                            reachable_builtin(machine->context, machine->launch->kernel, is_shuffle);
}

static bool only_copies(const Expression *value)
{
    if (value->kind != EXPRESSION_CONVERT && value->kind != EXPRESSION_BITCAST &&
        value->kind != EXPRESSION_COMPOSE)
        return value->kind == EXPRESSION_LOAD;
    return value->operand_count == 1 && only_copies(value->operands[0]);
}

Value unset_evaluate_copy(Machine *machine, const Expression *value, Threads threads)
{
    return machine->has_shuffles && only_copies(value) ? unset_evaluate_offer(machine, value, threads)
                                                       : machine_evaluate_copy(machine, value, threads);
}

Mark *unset_take(Machine *machine, Threads threads)
{
    if (!machine->marks)
        return NULL;
    Mark *marks = scratch_take(&machine->scratch, sizeof *marks);
    FOR_THREADS (thread, threads) {
        marks[thread] = machine->marks[thread];
        machine->marks[thread] = WRITTEN;
    }
    return marks;
}

void unset_restore(Machine *machine, const Mark *marks, Threads threads)
{
    if (marks)
        FOR_THREADS (thread, threads)
            if (marks[thread])
                machine->marks[thread] = marks[thread];
}

void unset_report_gathered(Machine *machine, const Expression *use, const char *purpose, Threads threads)
{
    FOR_THREADS (thread, threads) {
        const Mark mark = machine->marks[thread];
        if (mark)
            finding_unset_value(machine, use, purpose,
                                mark == UINT8_MAX ? NULL : machine->unset_origins.items[mark - FIRST_MARK],
                                thread);
        machine->marks[thread] = WRITTEN;
    }
}
