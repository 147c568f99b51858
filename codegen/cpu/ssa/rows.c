/* Loops in which each thread walks along a row of its own.
 *
 * In `for (j = 0; j < n; j++) sum += a[row * n + j]` neighbouring threads are a row apart, so every load is
 * a gather. Four trips at once make it one access of four words for each thread, which is a transposition
 * (see adjacent.c). Such a copy of the loop runs first, and the loop itself makes the last few trips.
 *
 * Precondition of rows-in-fours: the loop holds no other loop, and has one LEAVE. It repeats while a counter
 * of 32 bits is less than a bound that was made before the loop, and each trip adds 1 to that counter. So if
 * the counter plus 3, taken as a long, is less than the bound, the next four tests would all pass.
 */
#include "codegen/cpu/ssa/copier.h"
#include "codegen/cpu/ssa/gangs.h"

enum { TRIPS_AT_ONCE = 4, LARGEST_BODY = 40, DEEPEST_ADDRESS = 8 };

/* The counter of `for (...; counter < bound; counter++)`, where all threads agree on both. */
static const SsaNode *counter_of(const SsaNode *loop)
{
    if (loop->opcode != OP_LOOP || loop->holds_barrier || loop->axes || !can_repeat_test(loop))
        return NULL;
    const SsaNode *leave = loop->leaves.items[0], *test = loop_test(leave);
    if (test == node_operand(leave, 0) || test->operation != OPERATION_LESS)
        return NULL;
    const SsaNode *counter = node_operand(test, 0), *bound = node_operand(test, 1);
    if (counter->opcode != OP_CARRIED || counter->parent != loop || counter->type->size != 4 ||
        !(node_is_leaf(bound) || bound->serial < loop->serial))
        return NULL;
    const SsaNode *next = node_operand(counter, 1);
    bool counts = node_is_binary(next, OPERATION_ADD) && node_operand(next, 0) == counter &&
                  node_equals(node_operand(next, 1), 1);
    return counts ? counter : NULL;
}

/* Whether the address grows by `bytes` with the counter, as far as sums and constant factors show. */
static bool advances(const SsaNode *node, const SsaNode *counter, int64_t bytes, unsigned depth)
{
    if (node == counter || depth == DEEPEST_ADDRESS)
        return node == counter && bytes == 1;
    if (node_is_binary(node, OPERATION_MULTIPLY))
        return node_equals(node_operand(node, 1), bytes) &&
               advances(node_operand(node, 0), counter, 1, depth + 1);
    bool passes = node->opcode == OP_CONVERT || node_is_binary(node, OPERATION_ADD);
    for (size_t index = 0; passes && index < node->operands.count; index++)
        if (advances(node_operand(node, index), counter, bytes, depth + 1))
            return true;
    return false;
}

static bool walks_rows(const SsaNode *loop)
{
    const SsaNode *counter = counter_of(loop);
    if (!counter)
        return false;
    NodeCounts counts = count_nodes(&loop->body);
    if (counts.loops || counts.stores || counts.actions || counts.nodes > LARGEST_BODY)
        return false;
    for (size_t index = 0; index < loop->body.count; index++) {
        const SsaNode *load = loop->body.items[index];
        if (load->opcode == OP_LOAD && scalars_worth_merging(load) == TRIPS_AT_ONCE &&
            advances(node_operand(load, 0), counter, (int64_t)load->type->size, 0))
            return true;
    }
    return false;
}

static void add_trip(Copier *copier, SsaNode *copy, const SsaNode *loop)
{
    SsaNodeList body = copy_nodes(copier, &loop->body);
    for (size_t index = 0; index < body.count; index++)
        if (body.items[index]->opcode != OP_LEAVE)
            LIST_PUSH(copier->program->context, &copy->body, body.items[index]);
}

static void pass_carried_values(Copier *copier, const SsaNode *loop)
{
    Context *context = copier->program->context;
    SsaNode **next = NEW_ARRAY(context, SsaNode *, loop->carried.count);
    for (size_t index = 0; index < loop->carried.count; index++)
        next[index] = latest_copy(copier, node_operand(loop->carried.items[index], 1));
    for (size_t index = 0; index < loop->carried.count; index++)
        map_put(context, &copier->copies, loop->carried.items[index], next[index]);
}

static SsaNode *copy_in_fours(ThreadProgram *program, SsaNode *loop)
{
    count_rewrite(program, REWRITE_ROWS_IN_FOURS);
    Copier copier = {program, {0}};
    SsaNode *copy = begin_copy(&copier, loop);
    const SsaNode *test = loop_test(loop->leaves.items[0]);
    const Type *wide = type_scalar(TYPE_LONG);
    SsaNode *last = node_with(program, OPERATION_ADD,
                              node_convert(program, latest_copy(&copier, node_operand(test, 0)), wide),
                              TRIPS_AT_ONCE - 1);
    SsaNode *is_past = node_binary(program, OPERATION_GREATER_EQUAL, last,
                                   node_convert(program, node_operand(test, 1), wide));
    LIST_PUSH(program->context, &copy->leaves, node_append(program, OP_LEAVE, NULL, 1, &is_past));
    for (unsigned trip = 0; trip < TRIPS_AT_ONCE; trip++) {
        if (trip)
            pass_carried_values(&copier, loop);
        add_trip(&copier, copy, loop);
    }
    end_copy(&copier, copy, loop);
    resume_after(program, copy, loop);
    return copy;
}

static void rewrite_sequence(ThreadProgram *program, SsaNodeList *nodes)
{
    SsaNodeList output = {0};
    for (size_t index = 0; index < nodes->count; index++) {
        SsaNode *node = nodes->items[index];
        program->span = node->span;
        if (walks_rows(node)) {
            LIST_PUSH(program->context, &output, copy_in_fours(program, node));
        } else if (node_is_compound(node)) {
            rewrite_sequence(program, &node->body);
            rewrite_sequence(program, &node->otherwise);
        }
        LIST_PUSH(program->context, &output, node);
    }
    *nodes = output;
}

void walk_rows_in_fours(ThreadProgram *program)
{
    rewrite_sequence(program, &program->body);
}
