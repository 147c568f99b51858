/* May the lanes of a warp be passing values to each other through memory, with nothing to order them?
 *
 * That is a race, but the lanes of a GPU's warp stay together through such code, so many programs count on
 * it, with `volatile` or without. A region that may do so runs a warp at a time, and gets a GPU's result. A
 * needless yes costs only the best width of gang.
 */
#include "codegen/cpu/ssa/gangs.h"

#include "ir/query.h"

enum { DEEPEST_COMPARISON = 10 };

typedef struct {
    Context *context;
    SsaNodeList loads, stores;
    /* In a block of several warps, a store that follows another lane's load would race on a GPU too. */
    bool may_be_one_warp;
    bool warps_span_rows, is_found;
} ExchangeSearch;

/* The shared array that an address is in, or NULL if it may be in any. The dynamic ones may overlap. */
static const Variable *array_of(const SsaNode *address)
{
    while (node_is_binary(address, OPERATION_ADD))
        address = node_operand(address, 0);
    return address->opcode == OP_ADDRESS && !variable_is_dynamic(address->variable) ? address->variable
                                                                                    : NULL;
}

/* A loop's carried value differs between trips, so it does not even equal itself. */
static bool is_same_value(const SsaNode *left, const SsaNode *right, unsigned depth)
{
    if (left->opcode != right->opcode || left->type != right->type || depth == DEEPEST_COMPARISON)
        return false;
    if (left->opcode == OP_COORDINATE)
        return left->coordinate == right->coordinate && left->axis == right->axis;
    if (left->opcode != OP_BINARY && left->opcode != OP_CONVERT)
        return node_same(left, right) && left->opcode != OP_CARRIED;
    for (size_t index = 0; index < left->operands.count; index++)
        if (!is_same_value(node_operand(left, index), node_operand(right, index), depth + 1))
            return false;
    return left->opcode == OP_CONVERT || left->operation == right->operation;
}

static bool differs_by_lane(const ExchangeSearch *search, const SsaNode *address)
{
    const int32_t stride = address->strides[ACROSS_THREADS];
    return stride && stride != STRIDE_IRREGULAR && (!search->warps_span_rows || address->axes & AXIS_Y);
}

static bool may_reach_other_lane(const ExchangeSearch *search, const SsaNode *left, const SsaNode *right)
{
    const SsaNode *first = node_operand(left, 0), *second = node_operand(right, 0);
    const Variable *array = array_of(first), *other = array_of(second);
    return left->space == right->space && (!array || !other || array == other) &&
           !(is_same_value(first, second, 0) && differs_by_lane(search, first));
}

/* The outermost loop of its region that a node is in, or NULL. */
static const SsaNode *outermost_loop(const SsaNode *node)
{
    const SsaNode *loop = NULL;
    for (; node->opcode != OP_REGION; node = node->parent)
        loop = node->opcode == OP_LOOP ? node : loop;
    return loop;
}

static void note_access(SsaNode *node, void *data)
{
    ExchangeSearch *search = data;
    const bool is_store = node->opcode == OP_STORE;
    if (search->is_found || (!is_store && node->opcode != OP_LOAD) ||
        !(node->space == SPACE_SHARED || (node->space == SPACE_GLOBAL && node->is_volatile)))
        return;
    const SsaNodeList *earlier = is_store ? &search->loads : &search->stores;
    const SsaNode *loop = outermost_loop(node);
    for (size_t index = 0; index < earlier->count && !search->is_found; index++)
        search->is_found = (!is_store || search->may_be_one_warp ||
                            (loop && loop == outermost_loop(earlier->items[index]))) &&
                           may_reach_other_lane(search, earlier->items[index], node);
    LIST_PUSH(search->context, is_store ? &search->stores : &search->loads, node);
}

bool lanes_may_exchange(const ThreadProgram *program, const SsaNode *region, const KnownBlockSize *shape)
{
    ExchangeSearch search = {.context = program->context,
                             .may_be_one_warp = shape->size[0] * shape->size[1] * shape->size[2] <= WARP_SIZE,
                             .warps_span_rows = shape->size[1] != 1 && shape->multiple[0] < WARP_SIZE};
    nodes_visit(&region->body, note_access, &search);
    return search.is_found;
}
