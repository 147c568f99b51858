/* Which loops may be waiting for another block?
 *
 * Hand-made grid barriers and chained scans count on several blocks being resident at once. Each trip of such
 * a loop tells the runtime, which starts more blocks if none is getting anywhere. A loop that is marked
 * needlessly only runs a little slower, so this asks less than the warning in passes/uniformity/spin_locks.c:
 * it is enough that the loop reads global memory in a way that sees other blocks' writes.
 */
#include "codegen/cpu/ssa/program.h"

enum { DEEPEST_INVARIANT = 8 };

typedef struct {
    const SsaNode *loop;
    bool polls, has_fence, has_fixed_load;
} LoopReads;

static bool is_invariant(const SsaNode *node, const SsaNode *loop, unsigned depth)
{
    const SsaNode *outer = node_is_leaf(node) ? NULL : node->parent;
    while (outer && outer != loop)
        outer = outer->parent;
    if (!outer)
        return true;
    if (depth == DEEPEST_INVARIANT || !(node_is_pure(node) || node->opcode == OP_LOAD))
        return false;
    for (size_t index = 0; index < node->operands.count; index++)
        if (!is_invariant(node_operand(node, index), loop, depth + 1))
            return false;
    return true;
}

/* A compare-and-swap that retries with a fresh value, or at another address, waits for no one. Nor does an
 * addition that draws work from a queue. */
static bool atomic_polls(const SsaNode *atomic, const SsaNode *loop)
{
    if (atomic->builtin != BUILTIN_ATOMIC_CAS && atomic->builtin != BUILTIN_ATOMIC_EXCHANGE)
        return atomic->builtin == BUILTIN_ATOMIC_LOAD || node_equals(node_operand(atomic, 1), 0);
    return is_invariant(node_operand(atomic, 0), loop, 0) && is_invariant(node_operand(atomic, 1), loop, 0);
}

static void note_read(SsaNode *node, void *data)
{
    LoopReads *reads = data;
    if (node->opcode == OP_LOAD && node->space == SPACE_GLOBAL) {
        reads->polls |= node->is_volatile;
        reads->has_fixed_load |= is_invariant(node_operand(node, 0), reads->loop, 0);
    } else if (node->opcode == OP_ACTION) {
        reads->has_fence |= node->builtin == BUILTIN_FENCE_DEVICE;
        reads->polls |= builtin_row(node->builtin)->effect == EFFECT_ATOMIC && node->space == SPACE_GLOBAL &&
                        node->is_used && atomic_polls(node, reads->loop);
    }
}

static void mark_loop(SsaNode *node, void *data)
{
    if (node->opcode != OP_LOOP)
        return;
    LoopReads reads = {.loop = node};
    nodes_visit(&node->body, note_read, &reads);
    node->may_wait = reads.polls || (reads.has_fence && reads.has_fixed_load);
    ((ThreadProgram *)data)->has_waiting_loop |= node->may_wait;
}

void mark_waiting_loops(ThreadProgram *program)
{
    nodes_visit(&program->body, mark_loop, program);
}
