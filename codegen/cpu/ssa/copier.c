/* Copies of loops, for the rewrites that put a faster or a smaller one in front of the original.
 *
 * The body must hold no loop, since an inner loop's LEAVEs and next values would still be the original's.
 */
#include "codegen/cpu/ssa/copier.h"

SsaNode *latest_copy(const Copier *copier, SsaNode *node)
{
    SsaNode *copy = map_get(&copier->copies, node);
    return copy ? copy : node;
}

SsaNodeList copy_nodes(Copier *copier, const SsaNodeList *nodes)
{
    SsaNodeList copies = {0};
    for (size_t index = 0; index < nodes->count; index++) {
        SsaNode *node = nodes->items[index], *copy = node_copy(copier->program, node, node->operands.items);
        for (size_t operand = 0; operand < copy->operands.count; operand++)
            copy->operands.items[operand] = latest_copy(copier, node_operand(node, operand));
        if (node->opcode == OP_IF) {
            copy->body = copy_nodes(copier, &node->body);
            copy->otherwise = copy_nodes(copier, &node->otherwise);
            copy->results = copy_nodes(copier, &node->results);
        }
        map_put(copier->program->context, &copier->copies, node, copy);
        LIST_PUSH(copier->program->context, &copies, copy);
    }
    return copies;
}

SsaNode *begin_copy(Copier *copier, const SsaNode *loop)
{
    SsaNode *copy = node_create(copier->program, OP_LOOP, NULL, 0, NULL);
    copy->carried = copy_nodes(copier, &loop->carried);
    copier->program->sequence = &copy->body;
    return copy;
}

void end_copy(const Copier *copier, const SsaNode *copy, const SsaNode *loop)
{
    for (size_t index = 0; index < loop->carried.count; index++)
        copy->carried.items[index]->operands.items[1] =
            latest_copy(copier, node_operand(loop->carried.items[index], 1));
}

void resume_after(ThreadProgram *program, SsaNode *copy, SsaNode *loop)
{
    for (size_t index = 0; index < loop->carried.count; index++) {
        SsaNode *own = copy->carried.items[index],
                *result = node_create(program, OP_RESULT, own->type, 1, &own);
        loop->carried.items[index]->operands.items[0] = result;
        LIST_PUSH(program->context, &copy->results, result);
    }
    loop->is_rare = true;
}
