/* Stores that fill a buffer once, and so could bypass the cache.
 *
 * An ordinary store first reads its line from memory. One that writes the whole line need not, which saves a
 * third of a copy's traffic. This only marks candidates: the runtime says at each launch which buffers are
 * never read and too large to stay in the cache.
 *
 * Any plain store may bypass the cache, so a wrong guess at its buffer costs only time. The parameter's
 * number must be below 64, because it selects a bit of the launch's mask.
 */
#include "codegen/cpu/ssa/program.h"

enum { DEEPEST_ADDRESS = 10, MOST_PARAMETERS = 64 };

static const SsaNode *buffer_of(const SsaNode *address)
{
    while (node_is_binary(address, OPERATION_ADD) || address->opcode == OP_CONVERT ||
           address->opcode == OP_CARRIED)
        address = node_operand(address, 0);
    return address->opcode == OP_ARGUMENT && address->index < MOST_PARAMETERS ? address : NULL;
}

static bool changes_in(const SsaNode *node, const SsaNode *loop, unsigned depth)
{
    if (node->opcode == OP_CARRIED)
        return node->parent == loop;
    for (size_t index = 0; node_is_pure(node) && depth < DEEPEST_ADDRESS && index < node->operands.count;
         index++)
        if (changes_in(node_operand(node, index), loop, depth + 1))
            return true;
    return false;
}

static void mark_store(SsaNode *store, void *data)
{
    (void)data;
    if (store->opcode != OP_STORE || store->space != SPACE_GLOBAL || store->is_volatile)
        return;
    const SsaNode *address = node_operand(store, 0);
    if (address->strides[ACROSS_THREADS] != (int64_t)(store->count * node_operand(store, 1)->type->size))
        return;
    for (const SsaNode *outer = store->parent; outer; outer = outer->parent)
        if (outer->opcode == OP_LOOP && !changes_in(address, outer, 0))
            return;
    store->output = buffer_of(address);
}

void mark_outputs(ThreadProgram *program)
{
    nodes_visit(&program->body, mark_store, NULL);
}
