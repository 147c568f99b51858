/* Finding the distance of a butterfly.
 *
 * Sorting networks, FFTs and tree scans pair each element with one at a distance that doubles or halves from
 * barrier to barrier. While the distance is at least a gang, addresses stay linear. Below that they are a
 * different shuffle for each distance, so a region that has one is also written for each small value of it.
 *
 * Precondition of butterfly: the distance is an integer, and a uniform import of the region, so it can be
 * tested before the loop over gangs. Each copy runs only where that test has found its value, so a wrong
 * guess at which node is a distance costs only time.
 */
#include "codegen/cpu/ssa/gangs.h"

enum { DEEPEST_INDEX = 10, LONGEST_REGION = 200 };

static bool is_shift(const SsaNode *node)
{
    return node_is_binary(node, OPERATION_SHIFT_LEFT) || node_is_binary(node, OPERATION_SHIFT_RIGHT);
}

/* Looks through `2 * distance`, `distance - 1` and similar expressions. */
static Butterfly distance_behind(const SsaNode *node, bool is_exponent)
{
    while (node->opcode == OP_CONVERT ||
           (node->opcode == OP_BINARY && node_operand(node, 1)->opcode == OP_CONSTANT))
        node = node_operand(node, 0);
    if (node_is_binary(node, OPERATION_SHIFT_LEFT) && node_equals(node_operand(node, 0), 1)) {
        Butterfly exponent = distance_behind(node_operand(node, 1), true);
        if (exponent.distance)
            return exponent;
    }
    bool changes = node->opcode == OP_RESTORE || (is_shift(node) && !node_is_leaf(node_operand(node, 1)));
    return (Butterfly){changes && type_is_integer(node->type) ? node : NULL, is_exponent};
}

static Butterfly search_index(const SsaNode *node, unsigned depth)
{
    Butterfly found = {0};
    if (!node_is_pure(node) || !(node->axes & AXIS_X) || depth == DEEPEST_INDEX)
        return found;
    bool mixes = node->opcode == OP_BINARY && node->operation >= OPERATION_MULTIPLY &&
                 node->operation <= OPERATION_SHIFT_RIGHT;
    for (size_t index = 0; index < node->operands.count && !found.distance; index++) {
        const SsaNode *operand = node_operand(node, index);
        found = mixes && !operand->axes ? distance_behind(operand, is_shift(node) && index == 1)
                                        : search_index(operand, depth + 1);
    }
    return found;
}

static void search_access(SsaNode *node, void *data)
{
    Butterfly *found = data;
    if (!found->distance && (node->opcode == OP_LOAD || node->opcode == OP_STORE) &&
        node->space == SPACE_SHARED)
        *found = search_index(node_operand(node, 0), 0);
}

static bool is_in_loop(const SsaNode *node)
{
    return node->parent && (node->parent->opcode == OP_LOOP || is_in_loop(node->parent));
}

Butterfly find_butterfly(const SsaNode *region, const NodeCounts *counts)
{
    Butterfly found = {0};
    if (is_in_loop(region) && counts->nodes <= LONGEST_REGION)
        nodes_visit(&region->body, search_access, &found);
    return found.distance && is_known_before_gangs(found.distance, region) ? found : (Butterfly){0};
}
