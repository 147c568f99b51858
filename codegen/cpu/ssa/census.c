/* Counting what a stretch of nodes holds, for the choices that depend on it.
 *
 * Most counts are forecasts, which steer only speed. Rewrites rely on `stores`, `actions`, `has_warp` and
 * `has_shared` to miss nothing at any depth, and on `loops` to miss only a rare loop, whose copy it counts.
 */
#include "codegen/cpu/ssa/gangs.h"

#include <stdlib.h>

enum { ARITHMETIC_FOR_A_GATHER = 3 };

static void count_work(SsaNode *node, void *data);

static void count_loop(Census *census, const SsaNode *loop)
{
    unsigned words = 0;
    for (size_t index = 0; index < loop->carried.count; index++)
        if (loop->carried.items[index]->axes)
            words += loop->carried.items[index]->type->size == 8 ? 2 : 1;
    census->pressure = words > census->pressure ? words : census->pressure;
    const SsaNode *test = loop->leaves.count ? loop_test(loop->leaves.items[0]) : loop;
    census->has_long_loop |= test->opcode != OP_BINARY || node_operand(test, 1)->opcode != OP_CONSTANT;
    census->loops++;
    Census body = {0};
    nodes_visit(&loop->body, count_work, &body);
    bool mostly_gathers =
        body.gathers >= 2 && !body.calls && body.arithmetic <= ARITHMETIC_FOR_A_GATHER * body.gathers;
    if (loop->axes & AXIS_X) {
        census->has_divergent_loop = true;
        census->has_scalar_loop |= body.has_swap || mostly_gathers;
    } else {
        census->has_scalar_loop |=
            mostly_gathers && body.stores && body.far_accesses == body.loads + body.stores;
    }
}

static void count_access(Census *census, const SsaNode *access)
{
    bool is_store = access->opcode == OP_STORE, is_shared = access->space == SPACE_SHARED;
    bool is_buffer = !is_shared && access->space != SPACE_PRIVATE;
    int32_t stride = node_operand(access, 0)->strides[ACROSS_THREADS];
    bool is_irregular = stride == STRIDE_IRREGULAR,
         is_far = !is_irregular && (stride >= CACHE_LINE || stride <= -CACHE_LINE);
    census->loads += !is_store;
    census->actions += !is_store && access->is_volatile; /* no thread may skip it */
    census->stores += is_store;
    census->shared_stores += is_store && is_shared;
    census->streams += is_buffer && stride && !is_far && !is_irregular;
    census->indirect_loads += is_buffer && is_irregular && !is_store;
    census->far_accesses += is_buffer && is_far;
    uint64_t size = (is_store ? node_operand(access, 1) : access)->type->size;
    census->gathers += is_far || is_irregular;
    census->scatters += is_store && stride && (is_irregular || (uint64_t)abs(stride) != size * access->count);
    census->has_volatile |= access->is_volatile && is_shared;
    census->has_shared |= is_shared;
    census->has_output |= is_store && access->output;
    census->has_narrow_access |= stride && size < 4;
}

static bool is_guess(const SsaNode *node)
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
    Census *census = data;
    census->nodes++;
    census->arithmetic += node_is_pure(node) && node->axes && node->type->kind != TYPE_ULONG;
    census->guesses += node->axes & AXIS_X && is_guess(node);
    census->calls += node->opcode == OP_BUILTIN && node->builtin >= BUILTIN_FDIM &&
                     node->builtin <= BUILTIN_FAST_POW && node->axes;
    census->actions += node->opcode == OP_ACTION || node->opcode == OP_VOTE;
    if (node->opcode == OP_LOAD || node->opcode == OP_STORE)
        count_access(census, node);
    if (node->opcode == OP_ACTION) {
        census->has_swap |= node->builtin == BUILTIN_ATOMIC_CAS || node->builtin == BUILTIN_ATOMIC_EXCHANGE;
        census->has_warp |= builtin_row(node->builtin)->effect == EFFECT_WARP;
        census->has_shared |= node->space == SPACE_SHARED;
    }
}

static void count_node(SsaNode *node, void *data)
{
    if (node->opcode == OP_LOOP && !node->is_rare)
        count_loop(data, node);
    count_work(node, data);
}

Census take_census(const SsaNodeList *nodes)
{
    Census census = {0};
    nodes_visit(nodes, count_node, &census);
    return census;
}
