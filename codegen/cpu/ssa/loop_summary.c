/* Summarising a loop before it is translated: what it may change, and whether to unroll it.
 *
 * Loops are unrolled for the constants that this exposes. They keep a private array in registers and turn a
 * warp shuffle into a fixed permutation, so such loops get a large budget; other loops are unrolled only if
 * tiny.
 *
 * A summary must list every change, jump and barrier. It skips a loop's own test, which
 * has no effects. Weights, indices and counts of trips are estimates, and decide only speed.
 */
#include "codegen/cpu/ssa/translator.h"

#include "ir/fold.h"
#include "ir/query.h"
#include "support/limits.h"

enum {
    MOST_TRIPS = 64,
    MOST_FILLING_TRIPS = 4, /* for a loop in which the block fills a tile */
    PLAIN_BUDGET = 240,     /* in IR nodes, after unrolling */
    PROFITABLE_BUDGET = 12000,
    NESTED_LOOP_FACTOR = 4,
    PROGRAM_BUDGET = 200000, /* no loop is unrolled in a program of more nodes */
};

typedef struct {
    Translator *translator;
    LoopSummary *summary;
    Map seen; /* variables that are listed as changed, or are declared inside */
} LoopScanner;

static const LoopSummary *summarize_blocks(Translator *translator, const void *key, const Block *body,
                                           const Block *step);

static void note_change(LoopScanner *scanner, Variable *variable)
{
    Context *context = scanner->translator->program->context;
    if (variable && variable_is_private(variable) && map_add(context, &scanner->seen, variable))
        LIST_PUSH(context, &scanner->summary->changed, variable);
}

static void note_index(Expression *expression, void *data)
{
    LoopScanner *scanner = data;
    if (expression->kind == EXPRESSION_VARIABLE)
        map_add(scanner->translator->program->context, &scanner->summary->indices, expression->variable);
}

static void scan_call(LoopScanner *scanner, Expression *call)
{
    LoopSummary *summary = scanner->summary;
    const LoopSummary *callee =
        summarize_blocks(scanner->translator, call->callee, &call->callee->body, &(Block){0});
    summary->weight += callee->weight;
    summary->has_barrier |= callee->has_barrier;
    summary->has_warp |= callee->has_warp;
    summary->stores_through_pointer |= callee->stores_through_pointer;
    for (uint32_t index = 0; index < call->operand_count; index++)
        if (map_get(&callee->indices, call->callee->parameters.items[index]))
            visit_expression(call->operands[index], &(Visitor){NULL, note_index, scanner});
}

static void scan_expression(Expression *expression, void *data)
{
    LoopScanner *scanner = data;
    LoopSummary *summary = scanner->summary;
    summary->weight++;
    summary->has_barrier |= expression_has_effect(expression, EFFECT_BARRIER);
    summary->has_warp |= expression_has_effect(expression, EFFECT_WARP);
    if (expression->kind == EXPRESSION_CALL)
        scan_call(scanner, expression);
    else if (expression->kind == EXPRESSION_ADDRESS)
        note_change(scanner, place_variable(expression->operands[0]));
    else if ((expression->kind == EXPRESSION_ELEMENT && place_space(expression) == SPACE_PRIVATE) ||
             (expression->kind == EXPRESSION_OFFSET && expression->type->space == SPACE_PRIVATE))
        visit_expression(expression->operands[1], &(Visitor){NULL, note_index, scanner});
}

static void scan_block(LoopScanner *scanner, const Block *block, bool is_in_loop, bool is_in_switch);

static void scan_statement(LoopScanner *scanner, Statement *statement, bool is_in_loop, bool is_in_switch)
{
    LoopSummary *summary = scanner->summary;
    Visitor visitor = {NULL, scan_expression, scanner};
    uint64_t weight = summary->weight;
    if (statement->variable)
        map_add(scanner->translator->program->context, &scanner->seen, statement->variable);
    if (statement->value)
        visit_expression(statement->value, &visitor);
    if (statement->target) {
        visit_expression(statement->target, &visitor);
        note_change(scanner, place_variable(statement->target));
        summary->stores_through_pointer |=
            !place_variable(statement->target) && place_space(statement->target) == SPACE_PRIVATE;
    }
    summary->has_return |= statement->kind == STATEMENT_RETURN;
    summary->has_break |= statement->kind == STATEMENT_BREAK && !is_in_loop && !is_in_switch;
    summary->has_continue |= statement->kind == STATEMENT_CONTINUE && !is_in_loop;

    const Block *block;
    for (size_t index = 0; (block = statement_block(statement, index)); index++)
        scan_block(scanner, block, is_in_loop || statement->kind == STATEMENT_LOOP,
                   is_in_switch || statement->kind == STATEMENT_SWITCH);
    if (statement->kind == STATEMENT_LOOP && summary->weight < PROGRAM_BUDGET)
        summary->weight += (summary->weight - weight) * (NESTED_LOOP_FACTOR - 1);
}

/* A variable that an index is computed from counts as an index too. */
static void note_index_sources(LoopScanner *scanner, const Statement *statement)
{
    if (statement->variable && statement->value && type_is_integer(statement->variable->type) &&
        map_get(&scanner->summary->indices, statement->variable))
        visit_expression(statement->value, &(Visitor){NULL, note_index, scanner});
}

static void scan_block(LoopScanner *scanner, const Block *block, bool is_in_loop, bool is_in_switch)
{
    for (size_t index = 0; index < block->count; index++)
        scan_statement(scanner, block->items[index], is_in_loop, is_in_switch);
    for (size_t index = block->count; index-- > 0;)
        note_index_sources(scanner, block->items[index]);
}

static const LoopSummary *summarize_blocks(Translator *translator, const void *key, const Block *body,
                                           const Block *step)
{
    LoopSummary *summary = map_get(&translator->summaries, key);
    if (summary)
        return summary;
    LoopScanner scanner = {translator, NEW(translator->program->context, LoopSummary), {0}};
    scan_block(&scanner, body, false, false);
    scan_block(&scanner, step, false, false);
    map_put(translator->program->context, &translator->summaries, key, scanner.summary);
    return scanner.summary;
}

const LoopSummary *summarize_loop(Translator *translator, const Statement *loop)
{
    return summarize_blocks(translator, loop, &loop->body, &loop->step);
}

/* ---- Counting trips ---- */

typedef struct {
    Translator *translator;
    const LoopSummary *body;
    const Variable *counter;
    Scalar value;
} TripCounter;

/* What a scalar variable holds now, or NULL. */
static const SsaNode *contents(Translator *translator, const Variable *variable)
{
    const ScalarSlotList *slots = variable_slots(translator, variable);
    return slots->count == 1 && type_is_scalar(variable->type) ? slots->items[0]->value : NULL;
}

static bool is_constant(const SsaNode *node)
{
    return node && node->opcode == OP_CONSTANT;
}

/* As contents(), but NULL if the loop's body may change the variable. */
static const SsaNode *invariant_contents(const TripCounter *trip_counter, const Variable *variable)
{
    if (!variable || map_get(&trip_counter->translator->is_addressed, variable))
        return NULL;
    for (size_t index = 0; index < trip_counter->body->changed.count; index++)
        if (trip_counter->body->changed.items[index] == variable)
            return NULL;
    return contents(trip_counter->translator, variable);
}

static bool look_up(const Expression *leaf, Scalar *value, void *data)
{
    const TripCounter *trip_counter = data;
    if (leaf->kind == EXPRESSION_COORDINATE) {
        value->bits = trip_counter->translator->program->kernel->block[leaf->axis];
        return leaf->coordinate == COORDINATE_BLOCK_SIZE && value->bits;
    }
    const Variable *variable = expression_variable(leaf);
    const SsaNode *node = invariant_contents(trip_counter, variable);
    *value = is_constant(node) && variable != trip_counter->counter ? node->constant : trip_counter->value;
    return is_constant(node) || variable == trip_counter->counter;
}

/* Counts the trips of the thread whose counter starts lowest, by folding the loop's test and step. */
static bool count_trips(Translator *translator, const Statement *loop, const Variable *counter,
                        unsigned *trips)
{
    TripCounter trip_counter = {
        translator, summarize_blocks(translator, &loop->body, &loop->body, &(Block){0}), counter, {0}};
    FoldLeaves leaves = {look_up, &trip_counter};
    const SsaNode *first = invariant_contents(&trip_counter, counter);
    if (!is_constant(first) && !(first && first->range.low >= 0 && first->range.high < LIMIT_BLOCK_THREADS))
        return false;
    trip_counter.value = is_constant(first) ? first->constant : (Scalar){.integer = first->range.low};
    for (*trips = 0; *trips <= MOST_TRIPS; ++*trips) {
        Scalar goes_on, next;
        if (fold_expression(loop->value, &leaves, &goes_on) != FOLD_OK)
            return false;
        if (!goes_on.bits)
            return true;
        if (fold_expression(loop->step.items[0]->value, &leaves, &next) != FOLD_OK)
            return false;
        trip_counter.value = next;
    }
    return false;
}

/* Whether the loop changes a constant that indexes private memory. */
static bool steps_an_index(Translator *translator, const LoopSummary *summary)
{
    for (size_t index = 0; index < summary->changed.count; index++) {
        const Variable *variable = summary->changed.items[index];
        if (map_get(&summary->indices, variable) && is_constant(contents(translator, variable)))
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

    const LoopSummary *summary = summarize_loop(translator, loop);
    const Statement *step = loop->step.count == 1 ? loop->step.items[0] : NULL;
    if (!translator->program->settings->optimization || translator->program->node_count > PROGRAM_BUDGET ||
        summary->has_break || summary->has_return || !loop->value || !step || step->kind != STATEMENT_STORE ||
        step->target->kind != EXPRESSION_VARIABLE ||
        !count_trips(translator, loop, step->target->variable, trips))
        return false;
    if (*trips <= 1)
        return true;
    if (!is_constant(contents(translator, step->target->variable)))
        return !summary->has_barrier && *trips <= MOST_FILLING_TRIPS &&
               *trips * summary->weight <= 2 * PLAIN_BUDGET;
    if (steps_an_index(translator, summary) || (summary->has_warp && !summary->has_barrier))
        return translator->copies * *trips * summary->weight <= PROFITABLE_BUDGET;
    return !summary->has_barrier && loop->unroll != 1 && *trips * summary->weight <= PLAIN_BUDGET;
}
