/* Which loops may be waiting for another block?
 *
 * Hand-made grid barriers and chained scans count on several blocks being resident at once. Each trip of such
 * a loop tells the runtime, which starts more blocks if none is getting anywhere. A loop that is marked
 * needlessly only runs slower, so this asks less than the warning in passes/uniformity/spin_locks.c:
 * it is enough that the loop does not just count, and reads global memory in a way that sees other blocks'
 * writes.
 */
#include "codegen/cpu/ssa/program.h"

#include "ir/query.h"

enum { DEEPEST_INVARIANT = 8 };

typedef struct {
    const SsaNode *loop;
    bool polls, has_fence, has_fixed_load;
} LoopReads;

static bool is_outside(const SsaNode *node, const SsaNode *loop)
{
    const SsaNode *outer = node_is_leaf(node) ? NULL : node->parent;
    while (outer && outer != loop)
        outer = outer->parent;
    return !outer;
}

static bool is_invariant(const SsaNode *node, const SsaNode *loop, unsigned depth)
{
    if (is_outside(node, loop))
        return true;
    if (depth == DEEPEST_INVARIANT || !(node_is_pure(node) || node->opcode == OP_LOAD))
        return false;
    for (size_t index = 0; index < node->operands.count; index++)
        if (!is_invariant(node_operand(node, index), loop, depth + 1))
            return false;
    return true;
}

/* A compare-and-swap that retries with a fresh value, or at another address, waits for no one. Nor does an
 * addition that draws work from a queue. A repeated minimum, maximum, AND or OR only reads. */
static bool atomic_polls(const SsaNode *atomic, const SsaNode *loop)
{
    const Builtin kind = atomic->builtin;
    const bool replaces = kind == BUILTIN_ATOMIC_CAS || kind == BUILTIN_ATOMIC_EXCHANGE;
    if (kind == BUILTIN_ATOMIC_LOAD || (!replaces && node_equals(node_operand(atomic, 1), 0)))
        return true;
    const bool is_idempotent = replaces || kind == BUILTIN_ATOMIC_MIN || kind == BUILTIN_ATOMIC_MAX ||
                               kind == BUILTIN_ATOMIC_AND || kind == BUILTIN_ATOMIC_OR;
    return is_idempotent && is_invariant(node_operand(atomic, 0), loop, 0) &&
           is_invariant(node_operand(atomic, 1), loop, 0);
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

static bool is_arithmetic_on_invariants(const SsaNode *node, const SsaNode *loop, unsigned depth)
{
    bool holds = node_is_pure(node) && depth < DEEPEST_INVARIANT;
    for (size_t index = 0; holds && index < node->operands.count; index++)
        holds = is_arithmetic_on_invariants(node_operand(node, index), loop, depth + 1);
    return holds || is_outside(node, loop);
}

static bool is_counter(const SsaNode *node, const SsaNode *loop)
{
    while (node->opcode == OP_CONVERT)
        node = node_operand(node, 0);
    if (node->opcode != OP_CARRIED || node->parent != loop)
        return false;
    const SsaNode *next = node_operand(node, 1);
    return next->opcode == OP_BINARY && node_operand(next, 0) == node &&
           is_arithmetic_on_invariants(node_operand(next, 1), loop, 0);
}

/* Such a loop ends by itself, whatever it reads. */
static bool only_counts(const SsaNode *loop)
{
    const SsaNode *test = loop->leaves.count == 1 ? loop_test(loop->leaves.items[0]) : loop;
    return test->opcode == OP_BINARY && operation_is_comparison(test->operation) &&
           (is_counter(node_operand(test, 0), loop) || is_counter(node_operand(test, 1), loop));
}

static void mark_loop(SsaNode *node, void *data)
{
    if (node->opcode != OP_LOOP || only_counts(node))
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
