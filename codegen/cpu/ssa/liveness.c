/* Dead-node elimination. A node is live if it has an effect, if a live node reads it, or if it contains or
 * controls a live node. The same walk sets each node's `parent` and `holds_barrier`.
 *
 * Precondition of drop-carried: the next value of the CARRIED node is that node itself.
 */
#include "codegen/cpu/ssa/program.h"

typedef struct {
    ThreadProgram *program;
    SsaNodeList pending;
} LivenessMarker;

static void mark(LivenessMarker *marker, SsaNode *node)
{
    if (!node || node->is_live || node_is_leaf(node))
        return;
    node->is_live = true;
    LIST_PUSH(marker->program->context, &marker->pending, node);
}

/* Returns whether the nodes hold a barrier. */
static bool reset_and_mark_effects(LivenessMarker *marker, const SsaNodeList *nodes, SsaNode *parent)
{
    bool holds_barrier = false;
    for (size_t index = 0; index < nodes->count; index++) {
        SsaNode *node = nodes->items[index];
        node->parent = parent;
        node->is_live = node->is_used = false;
        node->holds_barrier = node->opcode == OP_BARRIER;
        if (node->opcode >= OP_STORE || (node->opcode == OP_LOAD && node->is_volatile))
            mark(marker, node);
        if (node_is_compound(node)) {
            const SsaNodeList *parts[] = {&node->imports, &node->carried, &node->body, &node->otherwise,
                                          &node->results};
            for (size_t part = 0; part < COUNT_OF(parts); part++)
                node->holds_barrier |= reset_and_mark_effects(marker, parts[part], node);
            for (size_t leave = 0; leave < node->leaves.count; leave++)
                node->leaves.items[leave]->holds_barrier = node->holds_barrier;
        }
        holds_barrier |= node->holds_barrier;
    }
    return holds_barrier;
}

/* A loop carries every value that it might change. If it never does, the first value can be used instead. */
static SsaNode *look_through(const ThreadProgram *program, SsaNode *node)
{
    while (node->opcode == OP_CARRIED && node_operand(node, 1) == node) {
        count_rewrite(program, REWRITE_DROP_CARRIED);
        node = node_operand(node, 0);
    }
    return node;
}

static void mark_needs(LivenessMarker *marker, SsaNode *node)
{
    mark(marker, node->parent);
    for (size_t index = 0; index < node->operands.count; index++) {
        SsaNode *operand = node->operands.items[index] =
            look_through(marker->program, node_operand(node, index));
        operand->is_used = true;
        mark(marker, operand);
    }
    for (size_t index = 0; node->opcode == OP_LOOP && index < node->leaves.count; index++)
        mark(marker, node->leaves.items[index]);
}

static void sweep(SsaNodeList *nodes)
{
    size_t kept = 0;
    for (size_t index = 0; index < nodes->count; index++) {
        SsaNode *node = nodes->items[index];
        if (!node->is_live)
            continue;
        nodes->items[kept++] = node;
        if (node_is_compound(node)) {
            sweep(&node->imports);
            sweep(&node->carried);
            sweep(&node->body);
            sweep(&node->otherwise);
            sweep(&node->results);
        }
    }
    nodes->count = kept;
}

void remove_dead_nodes(ThreadProgram *program)
{
    LivenessMarker marker = {program, {0}};
    program->has_barrier = reset_and_mark_effects(&marker, &program->body, NULL);
    while (marker.pending.count)
        mark_needs(&marker, marker.pending.items[--marker.pending.count]);
    sweep(&program->body);
}
