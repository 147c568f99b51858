/* An estimate of how each value changes from one thread to the next along x, and from one block to the next.
 *
 * It affects only speed: the width of a gang, the order of loops, what to prefetch. So it assumes
 * what is usual, that a clamp leaves its operand alone and a remainder does not wrap. vector/linear.c finds
 * the true strides as the code is written.
 */
#include "codegen/cpu/ssa/program.h"

enum { LARGEST_STRIDE = 1 << 20 };

static bool is_number(int32_t stride)
{
    return stride != STRIDE_FAR && stride != STRIDE_IRREGULAR;
}

static int32_t bounded(int64_t stride)
{
    return stride > LARGEST_STRIDE || stride < -LARGEST_STRIDE ? STRIDE_FAR : (int32_t)stride;
}

static int32_t leaf_stride(const ThreadProgram *program, const SsaNode *leaf, StrideKind kind)
{
    if (leaf->opcode == OP_FRAME)
        return kind == ACROSS_THREADS ? sizeof(uint32_t) : 0;
    if (leaf->opcode != OP_COORDINATE || leaf->axis)
        return 0;
    if (leaf->coordinate == COORDINATE_GLOBAL && kind == ACROSS_BLOCKS)
        return program->kernel->block[0] ? (int32_t)program->kernel->block[0] : USUAL_ROW;
    return leaf->coordinate == COORDINATE_GLOBAL ||
           leaf->coordinate == (kind == ACROSS_THREADS ? COORDINATE_THREAD : COORDINATE_BLOCK);
}

static int32_t sum(int32_t left, int32_t right, int sign)
{
    if (left == STRIDE_IRREGULAR || right == STRIDE_IRREGULAR)
        return STRIDE_IRREGULAR;
    return is_number(left) && is_number(right) ? bounded(left + sign * right) : STRIDE_FAR;
}

static int32_t product(int32_t stride, const SsaNode *factor, bool is_shift)
{
    if (!stride || !is_number(stride))
        return stride;
    if (factor->opcode == OP_COORDINATE && factor->coordinate == COORDINATE_BLOCK_SIZE && !is_shift)
        return bounded((int64_t)stride * USUAL_ROW);
    int64_t constant;
    if (!node_is_integer(factor, &constant))
        return STRIDE_FAR;
    return bounded(stride * (is_shift ? (int64_t)1 << (constant & 31) : (int32_t)constant));
}

static int32_t binary_stride(const SsaNode *node, StrideKind kind)
{
    const SsaNode *left = node_operand(node, 0), *right = node_operand(node, 1);
    int32_t strides[] = {left->strides[kind], right->strides[kind]};
    switch (node->operation) {
    case OPERATION_ADD:
    case OPERATION_BIT_OR:
    case OPERATION_BIT_XOR:
    case OPERATION_BIT_AND:
    case OPERATION_SUBTRACT:
        return sum(strides[0], strides[1], node->operation == OPERATION_SUBTRACT ? -1 : 1);
    case OPERATION_MULTIPLY:
        if (!strides[0])
            return product(strides[1], left, false);
        return strides[1] ? STRIDE_IRREGULAR : product(strides[0], right, false);
    case OPERATION_SHIFT_LEFT:
        return strides[1] ? STRIDE_IRREGULAR : product(strides[0], right, true);
    case OPERATION_REMAINDER:
        return strides[1] ? STRIDE_IRREGULAR : strides[0];
    default:
        return !strides[1] && is_number(strides[0]) ? 0 : STRIDE_IRREGULAR;
    }
}

static int32_t stride_of(const SsaNode *node, StrideKind kind)
{
    int32_t widest = 0;
    for (size_t index = node->opcode == OP_SELECT; index < node->operands.count; index++)
        if (widest != STRIDE_IRREGULAR && node_operand(node, index)->strides[kind])
            widest = node_operand(node, index)->strides[kind];
    if (kind == ACROSS_THREADS && !(node->axes & AXIS_X))
        return 0;
    if (node->opcode == OP_BINARY)
        return binary_stride(node, kind);
    if (node->opcode == OP_CARRIED || node->opcode == OP_ACTION)
        return kind == ACROSS_THREADS ? STRIDE_IRREGULAR
               : node->operands.count ? node_operand(node, 0)->strides[kind]
                                      : 0;
    return widest && (!node_is_pure(node) || type_is_floating(node->type)) ? STRIDE_IRREGULAR : widest;
}

static void estimate_node(SsaNode *node, void *data)
{
    for (StrideKind kind = 0; kind < STRIDE_KINDS; kind++) {
        for (size_t index = 0; index < node->operands.count; index++)
            if (node_is_leaf(node_operand(node, index)))
                node_operand(node, index)->strides[kind] = leaf_stride(data, node_operand(node, index), kind);
        node->strides[kind] = stride_of(node, kind);
    }
}

void estimate_strides(ThreadProgram *program)
{
    nodes_visit(&program->body, estimate_node, program);
}
