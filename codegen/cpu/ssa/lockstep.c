/* Loops in which the whole block strides through a buffer.
 *
 * In `for (i = globalIdx.x; i < n; i += total)` a gang that ran all its trips at once would take one cache
 * line from each of many pages. So a barrier is put into a copy of the loop, and the block makes each trip
 * together, reading one run of memory. The copy stops when any thread would leave; the loop itself then
 * finishes from there.
 *
 * Precondition of lockstep: every thread of the block reaches the loop together, since all the control around
 * it holds a barrier already. The loop holds no barrier and no other loop. It has one LEAVE with no effect
 * before it, because the original loop restarts the trip in which the copy stops.
 */
#include "codegen/cpu/ssa/copier.h"
#include "codegen/cpu/ssa/gangs.h"

enum { MOST_CARRIED_WORDS = 4, LEAST_INCREMENT = 64, LEAST_BOUND = 1 << 13, LARGEST_BODY = 200 };

/* Whether the carried value is a distance that grows by about a block or more. */
static bool takes_long_steps(const SsaNode *carried)
{
    const SsaNode *next = node_operand(carried, 1);
    if (carried->axes || !node_is_binary(next, OPERATION_ADD) || node_operand(next, 0) != carried)
        return false;
    return node_operand(next, 1)->range.high >= LEAST_INCREMENT;
}

static bool has_short_bound(const SsaNode *leave)
{
    return node_operand(loop_test(leave), 1)->range.high < LEAST_BOUND;
}

static bool gains_from_lockstep(const SsaNode *loop)
{
    if (loop->opcode != OP_LOOP || !can_repeat_test(loop) || has_short_bound(loop->leaves.items[0]))
        return false;
    NodeCounts counts = count_nodes(&(SsaNodeList){(SsaNode **)&loop, 1, 1});
    bool strides = false;
    for (size_t index = 0; index < loop->carried.count; index++)
        strides |= takes_long_steps(loop->carried.items[index]);
    return strides && loop->axes & AXIS_X && counts.loops == 1 && counts.streams && !counts.shared_stores &&
           !counts.has_warp && counts.pressure <= MOST_CARRIED_WORDS && counts.nodes <= LARGEST_BODY &&
           !node_operand(loop_test(loop->leaves.items[0]), 1)->axes;
}

static SsaNode *copy_in_lockstep(ThreadProgram *program, SsaNode *loop)
{
    count_rewrite(program, REWRITE_LOCKSTEP);
    Copier copier = {program, {0}};
    SsaNode *copy = begin_copy(&copier, loop);
    SsaNodeList body = copy_nodes(&copier, &loop->body);
    for (size_t index = 0; index < body.count; index++) {
        SsaNode *node = body.items[index];
        if (node->opcode == OP_LEAVE) {
            node_append(program, OP_VOTE, NULL, 1, node->operands.items)->is_rare = true;
            SsaNode *votes = node_append(program, OP_BARRIER, type_scalar(TYPE_INT), 0, NULL);
            node->operands.items[0] = node_with(program, OPERATION_NOT_EQUAL, votes, 0);
            LIST_PUSH(program->context, &copy->leaves, node);
        }
        LIST_PUSH(program->context, &copy->body, node);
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
        if (node->holds_barrier && node_is_compound(node)) {
            rewrite_sequence(program, &node->body);
            rewrite_sequence(program, &node->otherwise);
        } else if (gains_from_lockstep(node)) {
            LIST_PUSH(program->context, &output, copy_in_lockstep(program, node));
        }
        LIST_PUSH(program->context, &output, node);
    }
    *nodes = output;
}

void run_strides_in_lockstep(ThreadProgram *program)
{
    rewrite_sequence(program, &program->body);
}
