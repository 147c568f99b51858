/* The builtins with effects: barriers, atomics, fences, copies, queries, printf, assertions and assumptions.
 */
#include "checker/interpreter/barriers.h"
#include "checker/interpreter/copies.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/host_memory.h"
#include "checker/interpreter/races.h"

/* Each block has a clock of its own, so that runs can be repeated. It goes faster the more it is read, up to
 * a millisecond each time, so that a loop which waits for it soon ends. */
static Word read_clock(Machine *machine)
{
    enum { LEAST_NANOSECONDS = 100, MOST_NANOSECONDS = 1000000 };
    const uint64_t step = LEAST_NANOSECONDS + machine->clock / 16;
    return machine->clock += step < MOST_NANOSECONDS ? step : MOST_NANOSECONDS;
}

static Value update_atomically(Machine *machine, const Expression *call, Threads threads)
{
    /* `atomic_add(&a[i][j], 1)` accesses its place as `a[i][j] += 1` does. */
    const Expression *pointer = call->operands[0];
    Access access = {call->builtin == BUILTIN_ATOMIC_LOAD ? ACCESS_READ : ACCESS_ATOMIC, call, call->type,
                     pointer->kind == EXPRESSION_ADDRESS
                         ? machine_locate(machine, pointer->operands[0], threads)
                         : machine_evaluate(machine, pointer, threads),
                     0};
    Value first =
        call->operand_count > 1 ? machine_evaluate(machine, call->operands[1], threads) : access.addresses;
    Value second = call->operand_count > 2 ? machine_evaluate(machine, call->operands[2], threads) : first;
    ordering_pass_atomic(machine, call);
    return memory_update(machine, &access, first, second, threads);
}

static void check_condition(Machine *machine, const Expression *call, Threads threads)
{
    Threads failing = threads_where(&machine->scratch, threads,
                                    machine_evaluate(machine, call->operands[0], threads), false);
    if (failing.count == 0)
        return;
    finding_false_condition(machine, call, failing.ids[0]);
    if (call->builtin == BUILTIN_ASSERT)
        machine_stop(machine);
}

Value machine_act(Machine *machine, const Expression *call, Threads threads)
{
    Value result = {scratch_take(&machine->scratch, sizeof(Word)), VARYING, false};
    machine_spend(machine, 1, threads);
    if (call->memory.is_assumed && machine->options->sanitize)
        finding_assumed_order(machine, call);
    switch (builtin_row(call->builtin)->effect) {
    case EFFECT_ATOMIC:
        return update_atomically(machine, call, threads);
    case EFFECT_BARRIER:
        return barriers_pass(machine, call, result.words, threads);
    case EFFECT_WARP:
        machine_act_as_warps(machine, call, result, threads);
        break;
    case EFFECT_FENCE:
        machine->polling.has_polled = true;
        ordering_pass_fence(machine, call, threads);
        break;
    case EFFECT_QUERY:
        return value_for_all(result.words, call->builtin == BUILTIN_CLOCK ? read_clock(machine)
                                                                          : machine->launch->is_cooperative);
    case EFFECT_HEAP:
        host_memory_use_heap(machine, call, result, threads);
        break;
    case EFFECT_COPY:
        copies_act(machine, call, result, threads);
        break;
    default:
        if (call->builtin == BUILTIN_PRINTF)
            machine_print(machine, call, threads);
        else if (call->builtin == BUILTIN_ASSERT || machine->options->sanitize)
            check_condition(machine, call, threads);
    }
    return result;
}
