/* Induction variables that start differently in each thread.
 *
 * In `for (i = threadIdx.x; ...; i += 256)` the loop need only carry the distance from the first value. That
 * is uniform, and `i` becomes plain arithmetic on a thread index, which keeps its stride and needs no cell.
 *
 * Precondition of carry-distance: the next value is the carried one plus or minus some terms, by way of
 * integer types that are at least as wide, so the two agree modulo the carried type's size. The distance is
 * unsigned and wraps, unless every step is an int's own, which may not overflow.
 */
#include "codegen/cpu/ssa/program.h"

enum { LONGEST_INCREMENT = 8 };

typedef struct {
    const SsaNode *terms[LONGEST_INCREMENT];
    unsigned term_count;
    bool may_wrap;
} Increment;

/* Whether `node` is `carried` plus or minus terms that neighbouring threads share. */
static bool find_increment(const SsaNode *node, const SsaNode *carried, Increment *increment)
{
    for (unsigned depth = 0; node != carried; depth++) {
        if (depth == LONGEST_INCREMENT || !type_is_integer(node->type) ||
            node->type->size < carried->type->size)
            return false;
        bool is_sum = node_is_binary(node, OPERATION_ADD);
        if (node->opcode == OP_CONVERT) {
            increment->may_wrap = true;
        } else if (is_sum || node_is_binary(node, OPERATION_SUBTRACT)) {
            increment->terms[increment->term_count++] = node;
            if (node_operand(node, 1)->axes & carried->axes) {
                if (!is_sum || node_operand(node, 0)->axes & carried->axes)
                    return false;
                node = node_operand(node, 1);
                continue;
            }
        } else {
            return false;
        }
        node = node_operand(node, 0);
    }
    return true;
}

/* Returns the node that the loop carries instead. `carried` itself is redefined at the end of `prelude`. */
static SsaNode *carry_distance(ThreadProgram *program, SsaNode *carried, const Increment *increment,
                               SsaNodeList *prelude)
{
    count_rewrite(program, REWRITE_CARRY_DISTANCE);
    /* The distance between two ints need not fit one. A long holds it without wrapping. */
    bool is_widened = carried->type->kind == TYPE_INT && !increment->may_wrap;
    const Type *type = is_widened ? type_scalar(TYPE_LONG) : type_integer(carried->type->size, false);
    SsaNode *zero = node_integer(program, type->kind, 0);
    SsaNode *distance = node_create(program, OP_CARRIED, type, 2, (SsaNode *[]){zero, zero}),
            *next = distance;
    program->sequence = &carried->parent->body;
    for (unsigned index = 0; index < increment->term_count; index++) {
        const SsaNode *term = increment->terms[index];
        SsaNode *amount = node_operand(term, node_operand(term, 1)->axes & carried->axes ? 0 : 1);
        next = node_binary(program, term->operation, next, node_convert(program, amount, type));
    }
    distance->operands.items[1] = next;

    program->sequence = prelude;
    SsaNode *sum =
        node_binary(program, OPERATION_ADD, node_convert(program, node_operand(carried, 0), type), distance);
    carried->opcode = OP_CONVERT;
    carried->operands.items[0] = sum;
    carried->operands.count = 1;
    carried->never_wraps = is_widened || type == carried->type;
    LIST_PUSH(program->context, prelude, carried);
    return distance;
}

static void separate_loop(SsaNode *loop, void *data)
{
    ThreadProgram *program = data;
    if (loop->opcode != OP_LOOP)
        return;
    SsaNodeList body = {0};
    for (size_t index = 0; index < loop->carried.count; index++) {
        SsaNode *carried = loop->carried.items[index];
        Increment increment = {0};
        program->span = carried->span;
        if (carried->type->size >= 4 && node_operand(carried, 0)->axes &&
            find_increment(node_operand(carried, 1), carried, &increment))
            loop->carried.items[index] = carry_distance(program, carried, &increment, &body);
    }
    for (size_t index = 0; index < loop->body.count; index++)
        LIST_PUSH(program->context, &body, loop->body.items[index]);
    loop->body = body;
}

void separate_inductions(ThreadProgram *program)
{
    nodes_visit(&program->body, separate_loop, program);
}
