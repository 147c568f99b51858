/* Accesses that one thread makes side by side become one.
 *
 * `p[i].x` and `p[i].y`, or `a[4 * i]` to `a[4 * i + 3]`, each leave gaps between neighbouring threads, so
 * each alone is a gather or a scatter. Together they are a few whole vectors and a shuffle. Loads move up to
 * the first of their group, and stores down to the last.
 *
 * A group is up to four accesses in one sequence, each of one scalar of the same type, and none volatile.
 * Their addresses are 0, 1, 2 and 3 scalars past the first one's, for all values of the leaves. That is shown
 * by walking two addresses side by side: a constant difference passes through sums, constant factors and
 * conversions that cannot wrap, and any other operation must have equal operands. Two places in shared memory
 * are less than 2^31 apart, so there it is enough to know the difference modulo 2^32.
 *
 * Precondition of merge-loads: the loads form a group. Between them there is no control, action or barrier,
 * and no store or volatile load of the same memory. All buffers and tables count as one memory.
 *
 * Precondition of merge-stores: the stores form a group. Between them there is no control, action or barrier,
 * and no other access of the same memory.
 */
#include "codegen/cpu/ssa/program.h"

enum { DEEPEST_ADDRESS = 12, LOOKAHEAD = 120, QUAD = 4 };

static bool find_distance(const SsaNode *from, const SsaNode *to, bool is_near, unsigned depth,
                          uint64_t *distance);

/* Whether a constant difference between operands survives this node, which it does unless the node wraps.
 * Arithmetic on ints cannot wrap, since signed overflow is undefined. */
static bool passes_distance(const SsaNode *node, bool is_near)
{
    return node->never_wraps || node->type->size >= (is_near ? 4 : 8) ||
           (node->type->kind == TYPE_INT && node->opcode != OP_CONVERT);
}

static const SsaNode *without_constant(const SsaNode *node, bool is_near, uint64_t *constant)
{
    for (int64_t term; node_is_binary(node, OPERATION_ADD) && node_is_integer(node_operand(node, 1), &term) &&
                       passes_distance(node, is_near);
         node = node_operand(node, 0))
        *constant += (uint64_t)term;
    *constant += node->opcode == OP_ADDRESS ? node->offset : 0;
    return node;
}

static bool are_same_leaves(const SsaNode *left, const SsaNode *right)
{
    if (left->opcode == OP_ADDRESS) /* their offsets have been counted */
        return left->variable == right->variable;
    if (left->opcode == OP_COORDINATE)
        return left->coordinate == right->coordinate && left->axis == right->axis;
    return node_same(left, right);
}

static bool find_operand_distance(const SsaNode *from, const SsaNode *to, bool is_near, unsigned depth,
                                  uint64_t *distance)
{
    uint64_t parts[2] = {0};
    int64_t factor = 0;
    bool is_scaling = node_is_binary(from, OPERATION_MULTIPLY) &&
                      node_is_integer(node_operand(from, 1), &factor) &&
                      node_equals(node_operand(to, 1), factor);
    bool is_linear = is_scaling || from->opcode == OP_CONVERT || from->operation == OPERATION_ADD;
    is_near = is_near && is_linear;
    for (size_t index = 0; index < from->operands.count; index++)
        if (!find_distance(node_operand(from, index), node_operand(to, index), is_near, depth + 1,
                           &parts[index]))
            return false;
    if (!parts[0] && !parts[1])
        return true;
    if (!passes_distance(from, is_near) || !passes_distance(to, is_near))
        return false;
    *distance += is_scaling ? parts[0] * (uint64_t)factor : parts[0] + parts[1];
    return is_linear;
}

/* Adds `to` - `from` to `distance`, if that is a constant. With `is_near`, only modulo 2^32. */
static bool find_distance(const SsaNode *from, const SsaNode *to, bool is_near, unsigned depth,
                          uint64_t *distance)
{
    uint64_t before = 0;
    from = without_constant(from, is_near, &before);
    to = without_constant(to, is_near, distance);
    *distance -= before;
    if (from == to)
        return true;
    if (from->opcode != to->opcode || from->type != to->type || !type_is_integer(from->type) ||
        depth == DEEPEST_ADDRESS)
        return false;
    if (node_is_leaf(from))
        return are_same_leaves(from, to);
    return (from->opcode == OP_CONVERT || node_is_binary(from, to->operation)) &&
           find_operand_distance(from, to, is_near, depth, distance);
}

static const Type *accessed_type(const SsaNode *access)
{
    return access->opcode == OP_STORE ? node_operand(access, 1)->type : access->type;
}

unsigned scalars_worth_merging(const SsaNode *node)
{
    if ((node->opcode != OP_LOAD && node->opcode != OP_STORE) || node->count != 1 || node->is_volatile ||
        node->space == SPACE_PRIVATE)
        return 0;
    int64_t stride = node_operand(node, 0)->strides[ACROSS_THREADS],
            size = (int64_t)accessed_type(node)->size;
    if (stride > size && stride <= QUAD * size && stride % size == 0)
        return (unsigned)(stride / size);
    return size == 4 && (stride > QUAD * size || stride < -QUAD * size) ? QUAD : 0;
}

static bool stands_in_the_way(const SsaNode *node, const SsaNode *first)
{
    if (node->opcode == OP_LOAD || node->opcode == OP_STORE) {
        bool may_overlap =
            (node->space == SPACE_SHARED) == (first->space == SPACE_SHARED) && node->space != SPACE_PRIVATE;
        return may_overlap && (node->opcode == OP_STORE || first->opcode == OP_STORE || node->is_volatile);
    }
    return node->opcode > OP_COMPONENT;
}

/* Finds the accesses of the scalars that follow the one at `start`. Returns the latest in the program, or
 * NULL. */
static SsaNode *find_group(const SsaNodeList *nodes, size_t start, unsigned count, SsaNode **group)
{
    SsaNode *first = group[0] = nodes->items[start];
    uint64_t size = accessed_type(first)->size;
    unsigned found = 1;
    for (size_t index = start + 1; index < nodes->count && index < start + LOOKAHEAD; index++) {
        SsaNode *node = nodes->items[index];
        uint64_t distance = 0;
        if (node->opcode == first->opcode && scalars_worth_merging(node) &&
            accessed_type(node) == accessed_type(first) &&
            find_distance(node_operand(first, 0), node_operand(node, 0), first->space == SPACE_SHARED, 0,
                          &distance) &&
            distance % size == 0 && distance / size < count && !group[distance / size]) {
            group[distance / size] = node;
            if (++found == count)
                return node;
        } else if (stands_in_the_way(node, first)) {
            break;
        }
    }
    return NULL;
}

static void merge_loads(const ThreadProgram *program, SsaNode **group, unsigned count)
{
    count_rewrite(program, REWRITE_MERGE_LOADS);
    group[0]->count = count;
    for (unsigned index = 1; index < count; index++) {
        group[index]->opcode = OP_COMPONENT;
        group[index]->operands.items[0] = group[0];
        group[index]->index = index;
    }
}

static void remove_node(SsaNodeList *nodes, const SsaNode *node)
{
    size_t kept = 0;
    for (size_t index = 0; index < nodes->count; index++)
        if (nodes->items[index] != node)
            nodes->items[kept++] = nodes->items[index];
    nodes->count = kept;
}

/* `last` stores the whole group, and the other stores are taken out of the sequence. */
static void merge_stores(ThreadProgram *program, SsaNodeList *nodes, SsaNode **group, unsigned count,
                         SsaNode *last)
{
    count_rewrite(program, REWRITE_MERGE_STORES);
    SsaNodeList operands = {0};
    LIST_PUSH(program->context, &operands, node_operand(group[0], 0));
    for (unsigned index = 0; index < count; index++) {
        LIST_PUSH(program->context, &operands, node_operand(group[index], 1));
        if (group[index] != last)
            remove_node(nodes, group[index]);
    }
    last->operands = operands;
    last->count = count;
}

static void merge_sequence(ThreadProgram *program, SsaNodeList *nodes)
{
    for (size_t index = 0; index < nodes->count;) {
        SsaNode *node = nodes->items[index], *group[QUAD] = {0};
        if (node_is_compound(node)) {
            merge_sequence(program, &node->body);
            merge_sequence(program, &node->otherwise);
        }
        unsigned count = scalars_worth_merging(node);
        SsaNode *last = count ? find_group(nodes, index, count, group) : NULL;
        if (last && node->opcode == OP_LOAD)
            merge_loads(program, group, count);
        else if (last)
            merge_stores(program, nodes, group, count, last);
        /* If the node was taken out, the next one has moved into its place. */
        index += nodes->items[index] == node;
    }
}

void merge_adjacent_accesses(ThreadProgram *program)
{
    merge_sequence(program, &program->body);
}
