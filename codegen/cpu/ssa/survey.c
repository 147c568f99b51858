/* A look at a loop before it is translated: what it may change, and whether to unroll it.
 *
 * Unrolling is for the constants that it exposes. They keep a private array in registers and turn a warp
 * shuffle into a fixed permutation, so such loops get a large budget; other loops are unrolled only if tiny.
 *
 * What a survey says of changes, jumps and barriers must leave nothing out. It skips a loop's own test, which
 * has no effects. Weights, indices and counts of trips are estimates, and decide only speed.
 */
#include "codegen/cpu/ssa/translator.h"

#include "ir/fold.h"
#include "ir/query.h"
#include "support/limits.h"

enum {
    MOST_TRIPS = 64,
    MOST_FILLING_TRIPS = 4, /* of a loop in which the block fills a tile */
    PLAIN_BUDGET = 240,     /* in IR nodes, after unrolling */
    REWARDING_BUDGET = 12000,
    NESTED_LOOP_FACTOR = 4,
    PROGRAM_BUDGET = 200000, /* no loop is unrolled in a program of more nodes */
};

typedef struct {
    Translator *translator;
    LoopSurvey *survey;
    Map seen; /* variables that are listed as changed, or are declared inside */
} Surveyor;

static const LoopSurvey *survey_blocks(Translator *translator, const void *key, const Block *body,
                                       const Block *step);

static void note_change(Surveyor *surveyor, Variable *variable)
{
    Context *context = surveyor->translator->program->context;
    if (variable && variable_is_private(variable) && map_add(context, &surveyor->seen, variable))
        LIST_PUSH(context, &surveyor->survey->changed, variable);
}

static void note_index(Expression *expression, void *data)
{
    Surveyor *surveyor = data;
    if (expression->kind == EXPRESSION_VARIABLE)
        map_add(surveyor->translator->program->context, &surveyor->survey->indices, expression->variable);
}

static void survey_call(Surveyor *surveyor, Expression *call)
{
    LoopSurvey *survey = surveyor->survey;
    const LoopSurvey *callee =
        survey_blocks(surveyor->translator, call->callee, &call->callee->body, &(Block){0});
    survey->weight += callee->weight;
    survey->has_barrier |= callee->has_barrier;
    survey->has_warp |= callee->has_warp;
    survey->stores_through_pointer |= callee->stores_through_pointer;
    for (uint32_t index = 0; index < call->operand_count; index++)
        if (map_get(&callee->indices, call->callee->parameters.items[index]))
            visit_expression(call->operands[index], &(Visitor){NULL, note_index, surveyor});
}

static void survey_expression(Expression *expression, void *data)
{
    Surveyor *surveyor = data;
    LoopSurvey *survey = surveyor->survey;
    survey->weight++;
    survey->has_barrier |= expression_has_effect(expression, EFFECT_BARRIER);
    survey->has_warp |= expression_has_effect(expression, EFFECT_WARP);
    if (expression->kind == EXPRESSION_CALL)
        survey_call(surveyor, expression);
    else if (expression->kind == EXPRESSION_ADDRESS)
        note_change(surveyor, place_variable(expression->operands[0]));
    else if ((expression->kind == EXPRESSION_ELEMENT && place_space(expression) == SPACE_PRIVATE) ||
             (expression->kind == EXPRESSION_OFFSET && expression->type->space == SPACE_PRIVATE))
        visit_expression(expression->operands[1], &(Visitor){NULL, note_index, surveyor});
}

static void survey_block(Surveyor *surveyor, const Block *block, bool is_in_loop, bool is_in_switch);

static void survey_statement(Surveyor *surveyor, Statement *statement, bool is_in_loop, bool is_in_switch)
{
    LoopSurvey *survey = surveyor->survey;
    Visitor visitor = {NULL, survey_expression, surveyor};
    uint64_t weight = survey->weight;
    if (statement->variable)
        map_add(surveyor->translator->program->context, &surveyor->seen, statement->variable);
    if (statement->value)
        visit_expression(statement->value, &visitor);
    if (statement->target) {
        visit_expression(statement->target, &visitor);
        note_change(surveyor, place_variable(statement->target));
        survey->stores_through_pointer |=
            !place_variable(statement->target) && place_space(statement->target) == SPACE_PRIVATE;
    }
    survey->has_return |= statement->kind == STATEMENT_RETURN;
    survey->has_break |= statement->kind == STATEMENT_BREAK && !is_in_loop && !is_in_switch;
    survey->has_continue |= statement->kind == STATEMENT_CONTINUE && !is_in_loop;

    const Block *block;
    for (size_t index = 0; (block = statement_block(statement, index)); index++)
        survey_block(surveyor, block, is_in_loop || statement->kind == STATEMENT_LOOP,
                     is_in_switch || statement->kind == STATEMENT_SWITCH);
    if (statement->kind == STATEMENT_LOOP && survey->weight < PROGRAM_BUDGET)
        survey->weight += (survey->weight - weight) * (NESTED_LOOP_FACTOR - 1);
}

/* What feeds an index is as good as one. */
static void note_index_sources(Surveyor *surveyor, const Statement *statement)
{
    if (statement->variable && statement->value && type_is_integer(statement->variable->type) &&
        map_get(&surveyor->survey->indices, statement->variable))
        visit_expression(statement->value, &(Visitor){NULL, note_index, surveyor});
}

static void survey_block(Surveyor *surveyor, const Block *block, bool is_in_loop, bool is_in_switch)
{
    for (size_t index = 0; index < block->count; index++)
        survey_statement(surveyor, block->items[index], is_in_loop, is_in_switch);
    for (size_t index = block->count; index-- > 0;)
        note_index_sources(surveyor, block->items[index]);
}

static const LoopSurvey *survey_blocks(Translator *translator, const void *key, const Block *body,
                                       const Block *step)
{
    LoopSurvey *survey = map_get(&translator->surveys, key);
    if (survey)
        return survey;
    Surveyor surveyor = {translator, NEW(translator->program->context, LoopSurvey), {0}};
    survey_block(&surveyor, body, false, false);
    survey_block(&surveyor, step, false, false);
    map_put(translator->program->context, &translator->surveys, key, surveyor.survey);
    return surveyor.survey;
}

const LoopSurvey *survey_loop(Translator *translator, const Statement *loop)
{
    return survey_blocks(translator, loop, &loop->body, &loop->step);
}

/* ---- Counting trips ---- */

typedef struct {
    Translator *translator;
    const LoopSurvey *body;
    const Variable *counter;
    Scalar value;
} Rehearsal;

/* What a scalar variable holds now, or NULL. */
static const SsaNode *contents(Translator *translator, const Variable *variable)
{
    const SlotList *slots = variable_slots(translator, variable);
    return slots->count == 1 && type_is_scalar(variable->type) ? slots->items[0]->value : NULL;
}

static bool is_constant(const SsaNode *node)
{
    return node && node->opcode == OP_CONSTANT;
}

/* The same, if the body leaves the variable alone. */
static const SsaNode *steady_contents(const Rehearsal *rehearsal, const Variable *variable)
{
    if (!variable || map_get(&rehearsal->translator->is_addressed, variable))
        return NULL;
    for (size_t index = 0; index < rehearsal->body->changed.count; index++)
        if (rehearsal->body->changed.items[index] == variable)
            return NULL;
    return contents(rehearsal->translator, variable);
}

static bool look_up(const Expression *leaf, Scalar *value, void *data)
{
    const Rehearsal *rehearsal = data;
    if (leaf->kind == EXPRESSION_COORDINATE) {
        value->bits = rehearsal->translator->program->kernel->block[leaf->axis];
        return leaf->coordinate == COORDINATE_BLOCK_SIZE && value->bits;
    }
    const Variable *variable = expression_variable(leaf);
    const SsaNode *node = steady_contents(rehearsal, variable);
    *value = is_constant(node) && variable != rehearsal->counter ? node->constant : rehearsal->value;
    return is_constant(node) || variable == rehearsal->counter;
}

/* Of the thread whose counter starts lowest. */
static bool count_trips(Translator *translator, const Statement *loop, const Variable *counter,
                        unsigned *trips)
{
    Rehearsal rehearsal = {
        translator, survey_blocks(translator, &loop->body, &loop->body, &(Block){0}), counter, {0}};
    FoldLeaves leaves = {look_up, &rehearsal};
    const SsaNode *first = steady_contents(&rehearsal, counter);
    if (!is_constant(first) && !(first && first->range.low >= 0 && first->range.high < LIMIT_BLOCK_THREADS))
        return false;
    rehearsal.value = is_constant(first) ? first->constant : (Scalar){.integer = first->range.low};
    for (*trips = 0; *trips <= MOST_TRIPS; ++*trips) {
        Scalar goes_on, next;
        if (fold_expression(loop->value, &leaves, &goes_on) != FOLD_OK)
            return false;
        if (!goes_on.bits)
            return true;
        if (fold_expression(loop->step.items[0]->value, &leaves, &next) != FOLD_OK)
            return false;
        rehearsal.value = next;
    }
    return false;
}

/* Whether the loop changes a constant that indexes private memory. */
static bool steps_an_index(Translator *translator, const LoopSurvey *survey)
{
    for (size_t index = 0; index < survey->changed.count; index++) {
        const Variable *variable = survey->changed.items[index];
        if (map_get(&survey->indices, variable) && is_constant(contents(translator, variable)))
            return true;
    }
    return false;
}

bool plan_unrolling(Translator *translator, const Statement *loop, unsigned *trips)
{
    Scalar goes_on;
    *trips = 1;
    if (loop->tests_last)
        return loop->value && fold_expression(loop->value, NULL, &goes_on) == FOLD_OK && !goes_on.bits;

    const LoopSurvey *survey = survey_loop(translator, loop);
    const Statement *step = loop->step.count == 1 ? loop->step.items[0] : NULL;
    if (!translator->program->settings->optimization || translator->program->node_count > PROGRAM_BUDGET ||
        survey->has_break || survey->has_return || !loop->value || !step || step->kind != STATEMENT_STORE ||
        step->target->kind != EXPRESSION_VARIABLE ||
        !count_trips(translator, loop, step->target->variable, trips))
        return false;
    if (*trips <= 1)
        return true;
    if (!is_constant(contents(translator, step->target->variable)))
        return !survey->has_barrier && *trips <= MOST_FILLING_TRIPS &&
               *trips * survey->weight <= 2 * PLAIN_BUDGET;
    if (steps_an_index(translator, survey) || (survey->has_warp && !survey->has_barrier))
        return translator->copies * *trips * survey->weight <= REWARDING_BUDGET;
    return !survey->has_barrier && loop->unroll != 1 && *trips * survey->weight <= PLAIN_BUDGET;
}
