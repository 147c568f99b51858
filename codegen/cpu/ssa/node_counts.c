/* Counting the nodes of a sequence by kind, for the heuristics and rewrites that depend on them.
 *
 * Most counts are estimates, which affect only speed. Rewrites rely on `stores`, `actions`, `has_warp` and
 * `has_shared` to miss nothing at any depth, and on `loops` to miss only a rare loop, whose copy it counts.
 */
#include "codegen/cpu/ssa/gangs.h"

#include <stdlib.h>

enum { ARITHMETIC_FOR_A_GATHER = 3 };

static void count_work(SsaNode *node, void *data);

static void count_loop(NodeCounts *counts, const SsaNode *loop)
{
    unsigned words = 0;
    for (size_t index = 0; index < loop->carried.count; index++)
        if (loop->carried.items[index]->axes)
            words += loop->carried.items[index]->type->size == 8 ? 2 : 1;
    counts->pressure = words > counts->pressure ? words : counts->pressure;
    const SsaNode *test = loop->leaves.count ? loop_test(loop->leaves.items[0]) : loop;
    counts->has_long_loop |= test->opcode != OP_BINARY || node_operand(test, 1)->opcode != OP_CONSTANT;
    counts->loops++;
    NodeCounts body = {0};
    nodes_visit(&loop->body, count_work, &body);
    bool mostly_gathers =
        body.gathers >= 2 && !body.calls && body.arithmetic <= ARITHMETIC_FOR_A_GATHER * body.gathers;
    if (loop->axes & AXIS_X) {
        counts->has_divergent_loop = true;
        counts->has_scalar_loop |= body.has_swap || mostly_gathers;
    } else {
        counts->has_scalar_loop |=
            mostly_gathers && body.stores && body.far_accesses == body.loads + body.stores;
    }
}

static void count_access(NodeCounts *counts, const SsaNode *access)
{
    bool is_store = access->opcode == OP_STORE, is_shared = access->space == SPACE_SHARED;
    bool is_buffer = !is_shared && access->space != SPACE_PRIVATE;
    int32_t stride = node_operand(access, 0)->strides[ACROSS_THREADS];
    bool is_irregular = stride == STRIDE_IRREGULAR,
         is_far = !is_irregular && (stride >= CACHE_LINE || stride <= -CACHE_LINE);
    counts->loads += !is_store;
    counts->actions += !is_store && access->is_volatile; /* no thread may skip it */
    counts->stores += is_store;
    counts->shared_stores += is_store && is_shared;
    counts->streams += is_buffer && stride && !is_far && !is_irregular;
    counts->indirect_loads += is_buffer && is_irregular && !is_store;
    counts->far_accesses += is_buffer && is_far;
    uint64_t size = (is_store ? node_operand(access, 1) : access)->type->size;
    counts->gathers += is_far || is_irregular;
    counts->scatters += is_store && stride && (is_irregular || (uint64_t)abs(stride) != size * access->count);
    counts->has_volatile |= access->is_volatile && is_shared;
    counts->has_shared |= is_shared;
    counts->has_output |= is_store && access->output;
    counts->has_narrow_access |= stride && size < 4;
}

static bool needs_guard(const SsaNode *node)
{
    if (node->opcode != OP_BINARY || !type_is_integer(node->type) ||
        node_operand(node, 0)->strides[ACROSS_THREADS] == STRIDE_IRREGULAR)
        return false;
    int64_t right;
    bool is_division = node->operation == OPERATION_DIVIDE || node->operation == OPERATION_REMAINDER;
    if (node_is_integer(node_operand(node, 1), &right))
        return is_division && right > 0 && right & (right - 1) && right < 4 * WIDEST_GANG;
    return node->operation >= OPERATION_BIT_AND && node->operation <= OPERATION_BIT_XOR;
}

static void count_work(SsaNode *node, void *data)
{
    NodeCounts *counts = data;
    counts->nodes++;
    counts->arithmetic += node_is_pure(node) && node->axes && node->type->kind != TYPE_ULONG;
    counts->guarded_operations += node->axes & AXIS_X && needs_guard(node);
    counts->calls += node->opcode == OP_BUILTIN && node->builtin >= BUILTIN_FDIM &&
                     node->builtin <= BUILTIN_FAST_POW && node->axes;
    counts->actions += node->opcode == OP_ACTION || node->opcode == OP_VOTE;
    if (node->opcode == OP_LOAD || node->opcode == OP_STORE)
        count_access(counts, node);
    if (node->opcode == OP_ACTION) {
        counts->has_swap |= node->builtin == BUILTIN_ATOMIC_CAS || node->builtin == BUILTIN_ATOMIC_EXCHANGE;
        counts->has_warp |= builtin_row(node->builtin)->effect == EFFECT_WARP;
        counts->has_shared |= node->space == SPACE_SHARED;
    }
}

static void count_node(SsaNode *node, void *data)
{
    if (node->opcode == OP_LOOP && !node->is_rare)
        count_loop(data, node);
    count_work(node, data);
}

NodeCounts count_nodes(const SsaNodeList *nodes)
{
    NodeCounts counts = {0};
    nodes_visit(nodes, count_node, &counts);
    return counts;
}
