/* Loops in which threads work in rounds, and pass their results on through volatile global memory.
 *
 * Graph algorithms retry each vertex until its neighbours are decided, and count on all threads getting on at
 * once. On the CPU the warps of a block take turns only at barriers, so each trip of such a loop is given
 * one. A loop qualifies if it both loads and stores volatile global memory, has no barrier, and does not
 * count its trips.
 *
 * Code that may also take a lock, or wait in a loop that stores nothing, is left alone. A warp that spun
 * there would never reach the barrier at which the awaited one had stopped.
 *
 * Needs:  address spaces.
 * Gives:  barriers that may diverge, for repair_barriers() to mend.
 */
#include "passes/uniformity/repair.h"

#include "ir/build.h"
#include "ir/query.h"

enum { LOADS = 1, STORES = 2, HAS_BARRIER = 4 };

typedef struct {
    Context *context;
    Map of_helpers; /* Function -> unsigned */
    unsigned found;
    LIST_OF(Statement *) loops; /* those that qualify */
    bool may_spin;
} Habits;

static bool is_volatile_global(const Expression *place)
{
    return place_qualifiers(place) & QUALIFIER_VOLATILE && place_space(place) == SPACE_GLOBAL;
}

static void note_statement(Statement *statement, void *data)
{
    if (statement->kind == STATEMENT_STORE && is_volatile_global(statement->target))
        ((Habits *)data)->found |= STORES;
}

static void note_expression(Expression *expression, void *data)
{
    Habits *habits = data;
    if (expression->kind == EXPRESSION_CALL)
        habits->found |= *(const unsigned *)map_get(&habits->of_helpers, expression->callee);
    else if (expression->kind == EXPRESSION_LOAD && is_volatile_global(expression->operands[0]))
        habits->found |= LOADS;
    else if (expression_has_effect(expression, EFFECT_BARRIER))
        habits->found |= HAS_BARRIER;
    habits->may_spin |= expression_is_builtin(expression, BUILTIN_ATOMIC_CAS) ||
                        expression_is_builtin(expression, BUILTIN_ATOMIC_EXCHANGE);
}

static unsigned habits_of(Habits *habits, Statement *statement)
{
    habits->found = 0;
    visit_statement(statement, &(Visitor){note_statement, note_expression, habits});
    return habits->found;
}

static bool is_open_ended_loop(const Statement *statement)
{
    const Expression *test = statement->value;
    return statement->kind == STATEMENT_LOOP && (statement->tests_last || !statement->step.count) &&
           !(test && test->kind == EXPRESSION_CONSTANT && !test->constant.bits);
}

/* Of nested loops, it lists only the outermost. */
static void find_loops(Habits *habits, Statement *statement)
{
    const unsigned found = is_open_ended_loop(statement) ? habits_of(habits, statement) : 0;
    habits->may_spin |= found == LOADS;
    if (found == (LOADS | STORES)) {
        LIST_PUSH(habits->context, &habits->loops, statement);
        return;
    }
    const Block *block;
    for (size_t part = 0; (block = statement_block(statement, part)); part++)
        for (size_t index = 0; index < block->count; index++)
            find_loops(habits, block->items[index]);
}

static void search_function(Habits *habits, const Function *function)
{
    unsigned *found = NEW(habits->context, unsigned);
    for (size_t index = 0; index < function->body.count; index++) {
        find_loops(habits, function->body.items[index]);
        *found |= habits_of(habits, function->body.items[index]);
    }
    map_put(habits->context, &habits->of_helpers, function, found);
}

void separate_rounds(Module *module)
{
    Habits habits = {.context = module->context};
    for (size_t index = 0; module->settings->is_unit && index < module->functions.count; index++)
        search_function(&habits, module->functions.items[index]);
    for (size_t index = 0; !habits.may_spin && index < habits.loops.count; index++) {
        /* The barrier comes first, where no `continue` skips it. */
        Statement *loop = habits.loops.items[index];
        Block body = {0};
        ir_append(module, &body, ir_barrier(module, loop->span));
        ir_append_block(module, &body, &loop->body);
        loop->body = body;
    }
}
