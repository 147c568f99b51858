/* Loops in which threads work in rounds, and pass their results on through volatile global memory.
 *
 * Graph algorithms retry each vertex until its neighbours are decided, and count on all threads getting on at
 * once. On the CPU the warps of a block take turns only at barriers, so each trip of such a loop is given
 * one. A loop qualifies if it both loads and stores volatile global memory, has no barrier, and does not
 * count its trips. One that only waits is left alone: those who leave it must be free to go on, and to do
 * what the others wait for.
 *
 * Needs:  address spaces.
 * Gives:  barriers that may diverge, for repair_barriers() to mend.
 */
#include "passes/uniformity/repair.h"

#include "ir/build.h"
#include "ir/query.h"

enum { LOADS = 1, STORES = 2, HAS_BARRIER = 4 };

typedef struct {
    Module *module;
    Map of_helpers; /* Function -> unsigned */
    unsigned found;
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
}

static unsigned habits_of(Habits *habits, Statement *statement)
{
    habits->found = 0;
    visit_statement(statement, &(Visitor){note_statement, note_expression, habits});
    return habits->found;
}

static bool works_in_rounds(Habits *habits, Statement *statement)
{
    const Expression *test = statement->value;
    return statement->kind == STATEMENT_LOOP && (statement->tests_last || !statement->step.count) &&
           !(test && test->kind == EXPRESSION_CONSTANT && !test->constant.bits) &&
           habits_of(habits, statement) == (LOADS | STORES);
}

/* Only the outermost of nested loops gets a barrier. It comes first, where no `continue` skips it. */
static void add_barriers(Habits *habits, const Block *block)
{
    for (size_t index = 0; index < block->count; index++) {
        Statement *statement = block->items[index];
        if (works_in_rounds(habits, statement)) {
            Block body = {0};
            ir_append(habits->module, &body, ir_barrier(habits->module, statement->span));
            ir_append_block(habits->module, &body, &statement->body);
            statement->body = body;
            continue;
        }
        const Block *inner;
        for (size_t part = 0; (inner = statement_block(statement, part)); part++)
            add_barriers(habits, inner);
    }
}

void separate_rounds(Module *module)
{
    Habits habits = {.module = module};
    for (size_t index = 0; module->settings->is_unit && index < module->functions.count; index++) {
        const Function *function = module->functions.items[index];
        add_barriers(&habits, &function->body);
        unsigned *found = NEW(module->context, unsigned);
        for (size_t item = 0; item < function->body.count; item++)
            *found |= habits_of(&habits, function->body.items[item]);
        map_put(module->context, &habits.of_helpers, function, found);
    }
}
