/* The builtins with effects: barriers, warp operations, atomics, fences, printf, assertions and
 * assumptions. */
#include "checker/interpreter/arithmetic.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/profile.h"
#include "checker/interpreter/shadow.h"

/* Reports divergence unless, in each group of `size` consecutive threads, all are active or none is. */
static void require_whole_groups(Machine *machine, const Expression *call, Threads threads, uint32_t size)
{
    for (uint32_t start = 0; start < threads.count; start += size) {
        uint32_t first = threads.ids[start] / size * size, present = 0;
        if (start + size <= threads.count && threads.ids[start + size - 1] == first + size - 1)
            continue;
        while (start + present < threads.count && threads.ids[start + present] == first + present)
            present++;
        finding_divergence(machine, call, threads.ids[start], first + present);
    }
}

static void pass_barrier(Machine *machine, const Expression *call, Value *result, Threads threads)
{
    Word votes = 0;
    if (call->operand_count > 0)
        votes = threads_where(&machine->scratch, threads,
                              machine_evaluate(machine, call->operands[0], threads), true)
                    .count;
    require_whole_groups(machine, call, threads, machine->everyone.count);
    ordering_pass_barrier(machine);
    if (machine->profile)
        profile_count_barrier(machine, call);
    *result = value_for_all(result->words, call->builtin == BUILTIN_BARRIER_COUNT ? votes
                                           : call->builtin == BUILTIN_BARRIER_ANY ? votes > 0
                                                                                  : votes == threads.count);
}

/* ---- Warps ---- */

static void shuffle(Builtin builtin, Value values, Value selectors, Word *result, Threads threads)
{
    FOR_THREADS (thread, threads) {
        Word lane = thread % WARP_SIZE, selector = value_at(selectors, thread);
        Word source = builtin == BUILTIN_WARP_SHUFFLE        ? selector
                      : builtin == BUILTIN_WARP_SHUFFLE_UP   ? lane - selector
                      : builtin == BUILTIN_WARP_SHUFFLE_DOWN ? lane + selector
                                                             : lane ^ selector;
        result[thread] = value_at(values, source < WARP_SIZE ? thread - lane + source : thread);
    }
}

static void vote(Builtin builtin, Value conditions, Word *result, Threads threads)
{
    for (uint32_t start = 0; start < threads.count; start += WARP_SIZE) {
        uint32_t first = threads.ids[start], ballot = 0;
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            ballot |= (uint32_t)value_at(conditions, first + lane) << lane;
        for (uint32_t lane = 0; lane < WARP_SIZE; lane++)
            result[first + lane] = builtin == BUILTIN_WARP_BALLOT ? ballot
                                   : builtin == BUILTIN_WARP_ANY  ? ballot != 0
                                                                  : ballot == UINT32_MAX;
    }
}

static void reduce(Machine *machine, const Expression *call, Value values, Value result, Threads threads)
{
    Value operands[] = {values, {scratch_take(&machine->scratch, sizeof(Word)), VARYING, false}};
    for (Word distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
        shuffle(BUILTIN_WARP_SHUFFLE_XOR, operands[0], (Value){&distance, UNIFORM, false}, operands[1].words,
                threads);
        if (call->builtin == BUILTIN_WARP_SUM)
            column_binary(OPERATION_ADD, call->type, operands[0], operands[1], result.words, threads);
        else
            column_builtin(call->builtin == BUILTIN_WARP_MIN ? BUILTIN_MIN : BUILTIN_MAX, call->type,
                           operands, result.words, threads);
        operands[0] = result;
        machine_spend(machine, 2, threads);
    }
}

static void act_as_warps(Machine *machine, const Expression *call, Value result, Threads threads)
{
    require_whole_groups(machine, call, threads, WARP_SIZE);
    if (call->builtin == BUILTIN_WARP_BARRIER) {
        ordering_pass_warp_barrier(machine, threads);
        return;
    }
    Value values = machine_evaluate(machine, call->operands[0], threads);
    if (call->operand_count == 2)
        shuffle(call->builtin, values, machine_evaluate(machine, call->operands[1], threads), result.words,
                threads);
    else if (call->operands[0]->type->kind == TYPE_BOOL)
        vote(call->builtin, values, result.words, threads);
    else
        reduce(machine, call, values, result, threads);
}

/* ---- The rest ---- */

static Value update_atomically(Machine *machine, const Expression *call, Threads threads)
{
    /* `atomic_add(&a[i][j], 1)` accesses its place as `a[i][j] += 1` does. */
    const Expression *pointer = call->operands[0];
    Access access = {ACCESS_ATOMIC, call, call->type,
                     pointer->kind == EXPRESSION_ADDRESS
                         ? machine_locate(machine, pointer->operands[0], threads)
                         : machine_evaluate(machine, pointer, threads),
                     0};
    Value first = machine_evaluate(machine, call->operands[1], threads);
    Value second = call->operand_count > 2 ? machine_evaluate(machine, call->operands[2], threads) : first;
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
    switch (builtin_row(call->builtin)->effect) {
    case EFFECT_ATOMIC:
        return update_atomically(machine, call, threads);
    case EFFECT_BARRIER:
        pass_barrier(machine, call, &result, threads);
        break;
    case EFFECT_WARP:
        act_as_warps(machine, call, result, threads);
        break;
    case EFFECT_FENCE:
        ordering_pass_fence(machine, call->builtin == BUILTIN_FENCE_DEVICE, threads);
        break;
    default:
        if (call->builtin == BUILTIN_PRINTF)
            machine_print(machine, call, threads);
        else if (call->builtin == BUILTIN_ASSERT || machine->options->sanitize)
            check_condition(machine, call, threads);
    }
    return result;
}
