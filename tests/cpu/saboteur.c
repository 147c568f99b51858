/* Stands in for the stage "outputs", and damages the program in the way that KCC_SABOTAGE names. That shows
 * that the validator and the evaluator notice, and blame the right stage. */
#include "codegen/cpu/ssa/program.h"

#include <stdlib.h>
#include <string.h>

static bool is_chosen(const char *sabotage)
{
    const char *chosen = getenv("KCC_SABOTAGE");
    return chosen && strcmp(chosen, sabotage) == 0;
}

static void damage_product(ThreadProgram *program, SsaNode *node)
{
    if (is_chosen("operation"))
        node->operation = OPERATION_ADD;
    if (is_chosen("range"))
        node->range = (Range){0, 1};
    if (is_chosen("axes"))
        node->axes = 0;
    if (is_chosen("wrapping"))
        node->never_wraps = true;
    if (is_chosen("type"))
        node->operands.items[1] = node_integer(program, TYPE_LONG, 1);
    if (is_chosen("order"))
        node->operands.items[1] = node;
}

static void damage(SsaNode *node, void *data)
{
    ThreadProgram *program = data;
    if (node_is_binary(node, OPERATION_MULTIPLY) && node->type->kind == TYPE_UINT)
        damage_product(program, node);
    if (node->opcode == OP_STORE && is_chosen("scope"))
        node->operands.items[1] = node_operand(node_operand(node, 1), 0);
    if (node->opcode == OP_STORE && is_chosen("address"))
        node->operands.items[0] = node_integer(program, TYPE_ULONG, 0);
}

void mark_outputs(ThreadProgram *program)
{
    nodes_visit(&program->body, damage, program);
}
