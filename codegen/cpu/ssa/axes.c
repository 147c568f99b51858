/* Along which axes of the block can a value differ?
 *
 * A value with no axes needs one cell for the whole block, and one with none of a gang's axes is a scalar in
 * that gang. Inside a branch or a loop the answer holds among the threads that are in it.
 *
 * This relies on two things. The kernel has no race, so threads that load from one address get one value,
 * unless the load is volatile or the kernel has the fence and the atomic that a lock is made of. And
 * repair_barriers() has left only uniform control around a barrier, so such control makes no value vary.
 */
#include "codegen/cpu/ssa/program.h"

/* Each round propagates axes through one more carried value. After this many, all are assumed to vary. */
enum { MOST_ROUNDS = 16 };

typedef struct {
    unsigned round;
    bool has_changed;
    bool has_handoffs;
} AxisPropagation;

static unsigned leaf_axes(const SsaNode *node)
{
    if (node->opcode != OP_COORDINATE)
        return node->opcode == OP_FRAME ? AXIS_ALL : 0;
    return node->coordinate == COORDINATE_THREAD || node->coordinate == COORDINATE_GLOBAL ? 1U << node->axis
                                                                                          : 0;
}

static void propagate(SsaNode *node, void *data)
{
    AxisPropagation *progress = data;
    unsigned axes = node->axes;
    for (size_t index = 0; index < node->operands.count; index++) {
        SsaNode *operand = node_operand(node, index);
        if (node_is_leaf(operand))
            operand->axes = leaf_axes(operand);
        axes |= operand->axes;
    }
    for (size_t index = 0; node->opcode == OP_LOOP && index < node->leaves.count; index++)
        axes |= node->leaves.items[index]->axes;
    if (node->opcode == OP_MERGE || node->opcode == OP_RESULT)
        axes |= node->parent->axes;
    if (node->opcode == OP_ACTION ||
        (node->opcode == OP_LOAD && (node->is_volatile || progress->has_handoffs)) ||
        (node->opcode == OP_CARRIED && progress->round >= MOST_ROUNDS))
        axes = AXIS_ALL;
    if (node->holds_barrier)
        axes = 0;
    progress->has_changed |= axes != node->axes;
    node->axes = axes;
}

static void forget_axes(SsaNode *node, void *data)
{
    (void)data;
    node->axes = 0;
}

void infer_axes(ThreadProgram *program)
{
    nodes_visit(&program->body, forget_axes, NULL);
    for (AxisPropagation progress = {0, true, program->has_handoffs}; progress.has_changed;
         progress.round++) {
        progress.has_changed = false;
        nodes_visit(&program->body, propagate, &progress);
    }
}
