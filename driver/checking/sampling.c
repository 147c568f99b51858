/* Blocks are taken in pairs of neighbours, since those are the likeliest to race, and the pairs are spread
 * evenly from the first block to the last. That would strand a block that waits for the one before it. So a
 * kernel that may wait has its first blocks taken instead, and its last when all the others have run.
 *
 * A line that launches one kernel again and again has its first few launches checked, and then ever fewer. */
#include "driver/checking/sampling.h"

#include "ir/query.h"

#include <stdlib.h>

enum { EARLY_LAUNCHES = 4 };

static void note_used_atomic(Statement *statement, void *data)
{
    KernelHabits *habits = data;
    habits->may_wait |=
        statement->kind != STATEMENT_EVALUATE && expression_has_effect(statement->value, EFFECT_ATOMIC);
}

static bool is_volatile_in_global_memory(const Expression *place)
{
    return place_qualifiers(place) & QUALIFIER_VOLATILE && place_space(place) != SPACE_SHARED &&
           place_space(place) != SPACE_PRIVATE;
}

static void note_statement(Statement *statement, void *data)
{
    KernelHabits *habits = data;
    if (statement->kind == STATEMENT_LOOP)
        visit_statement(statement, &(Visitor){.statement = note_used_atomic, .data = habits});
    habits->may_signal |= statement->target && is_volatile_in_global_memory(statement->target);
}

static void note_expression(Expression *expression, void *data)
{
    KernelHabits *habits = data;
    const bool has_order = expression->kind == EXPRESSION_BUILTIN && expression->memory.order;
    habits->may_signal |= has_order;
    habits->uses_heap |= expression_has_effect(expression, EFFECT_HEAP);
    habits->loads_atomically |=
        expression_is_builtin(expression, BUILTIN_ATOMIC_LOAD) || expression_is_guess(expression);
    habits->may_wait |= has_order || (expression->kind == EXPRESSION_LOAD &&
                                      is_volatile_in_global_memory(expression->operands[0]));
}

KernelHabits *kernel_habits(Context *context, Sampling *sampling, const Function *kernel)
{
    KernelHabits *habits = map_get(&sampling->kernels, kernel);
    if (habits)
        return habits;
    habits = NEW(context, KernelHabits);
    const FunctionList functions = reachable_functions(context, kernel);
    for (size_t i = 0; i < functions.count; i++)
        visit_block(&functions.items[i]->body, &(Visitor){note_statement, note_expression, habits});
    map_put(context, &sampling->kernels, kernel, habits);
    return habits;
}

static bool takes_launch(Context *context, KernelHabits *habits, uint32_t line)
{
    const void *key = (const void *)((uintptr_t)line + 1); /* NOLINT(performance-no-int-to-ptr) */
    uint64_t *count = map_get(&habits->launch_counts, key);
    if (!count)
        map_put(context, &habits->launch_counts, key, count = NEW(context, uint64_t));
    ++*count;
    return *count <= EARLY_LAUNCHES || (*count & (*count - 1)) == 0;
}

/* The block with this turn among `count`, which are at least 2 and fewer than `total`. */
static uint64_t spread_block(uint64_t turn, uint64_t count, uint64_t total)
{
    const uint64_t gaps = count / 2, skipped = total - count;
    /* The first block is alone, so that there is a gap even among two. */
    const uint64_t gaps_before = (turn + 1) / 2;
    return turn + skipped / gaps * gaps_before + skipped % gaps * gaps_before / gaps;
}

static Sample choose_blocks(Context *context, uint64_t most, KernelHabits *habits, const Launch *launch,
                            uint32_t line)
{
    const uint64_t total = launch_grid_blocks(launch);
    /* Compiled blocks have another heap. */
    most = habits->uses_heap ? 0 : most;
    if (most && !takes_launch(context, habits, line))
        return (Sample){.unchecked_end = total};
    if (!most || total <= most || launch->is_cooperative)
        return (Sample){.chosen_count = total, .unchecked_end = total};
    const Sample sample = {malloc(most * sizeof(uint64_t)), most - habits->may_wait,
                           total - habits->may_wait};
    if (!sample.chosen)
        context_out_of_memory(context);
    for (uint64_t turn = 0; turn < sample.chosen_count; turn++)
        sample.chosen[turn] = habits->may_wait ? turn : spread_block(turn, most, total);
    return sample;
}

Sample sampling_choose(Context *context, Sampling *sampling, const Launch *launch, uint32_t line)
{
    const uint64_t total = launch_grid_blocks(launch);
    const Sample sample = choose_blocks(context, sampling->blocks,
                                        kernel_habits(context, sampling, launch->kernel), launch, line);
    sampling->checked_launches += sample.chosen_count > 0;
    sampling->offered_blocks += total;
    sampling->checked_blocks += sample.chosen_count + total - sample.unchecked_end;
    return sample;
}
