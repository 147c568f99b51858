/* The range of each new node, by the interval arithmetic of support/range.h. Its main use is to show that
 * index arithmetic cannot wrap, which saves a test at run time; it also decides comparisons such as
 * `threadIdx.x < 256` in a block of 256.
 *
 * A range depends only on the operands' ranges, never on a branch or on the absence of signed overflow, so it
 * still holds if the node is moved. A floating value has the whole range of int64_t, and so has a ulong that
 * may pass INT64_MAX; the ends of that range say nothing about how such a ulong is ordered.
 */
#include "codegen/cpu/ssa/program.h"

#include "ir/query.h"

Range range_of_type(const Type *type)
{
    if (type->kind == TYPE_BOOL)
        return (Range){0, 1};
    if (!type_is_integer(type) || type->size == 8)
        return (Range){INT64_MIN, INT64_MAX};
    return range_of_integer(8 * type->size, type_is_signed(type));
}

bool range_fits(Range range, const Type *type)
{
    return range_within(range, type->kind == TYPE_ULONG ? (Range){0, INT64_MAX} : range_of_type(type));
}

/* A result that may leave the type wraps, so the node keeps the whole range of the type. */
static void set_range(SsaNode *node, Range exact)
{
    node->never_wraps = range_fits(exact, node->type);
    if (node->never_wraps)
        node->range = exact;
}

static Range comparison_range(Operation operation, Range left, Range right)
{
    switch (operation) {
    case OPERATION_EQUAL:
        return range_equal(left, right);
    case OPERATION_NOT_EQUAL:
        return range_not(range_equal(left, right));
    case OPERATION_LESS:
        return range_less(left, right);
    case OPERATION_LESS_EQUAL:
        return range_not(range_less(right, left));
    case OPERATION_GREATER:
        return range_less(right, left);
    default:
        return range_not(range_less(left, right));
    }
}

static Range binary_range(Operation operation, const Type *type, Range left, Range right)
{
    /* These two bound their result even if an operand is a ulong that may pass INT64_MAX. */
    if (operation == OPERATION_BIT_AND)
        return range_bit_and(left, right);
    if (operation == OPERATION_REMAINDER)
        return range_remainder(type_is_signed(type) ? left : range_of_integer(64, false), right);
    if (!range_fits(left, type) || !range_fits(right, type))
        return RANGE_UNBOUNDED;
    if (operation_is_comparison(operation))
        return comparison_range(operation, left, right);

    const bool is_shift_in_range = right.low >= 0 && right.high < (int64_t)(8 * type->size) - 1;
    switch (operation) {
    case OPERATION_ADD:
        return range_add(left, right);
    case OPERATION_SUBTRACT:
        return range_subtract(left, right);
    case OPERATION_MULTIPLY:
        return range_multiply(left, right);
    case OPERATION_DIVIDE:
        return left.low >= 0 ? range_divide(left, right) : RANGE_UNBOUNDED;
    case OPERATION_SHIFT_LEFT:
        return is_shift_in_range ? range_shift_left(left, right) : RANGE_UNBOUNDED;
    case OPERATION_SHIFT_RIGHT:
        if (left.low < 0)
            return RANGE_UNBOUNDED;
        return (Range){0, is_shift_in_range ? range_shift_right(left, right).high : left.high};
    case OPERATION_BIT_OR:
    case OPERATION_BIT_XOR:
        /* Neither exceeds the sum of two numbers that are not negative. */
        return left.low >= 0 && right.low >= 0 ? (Range){0, range_add(left, right).high} : RANGE_UNBOUNDED;
    default:
        return RANGE_UNBOUNDED;
    }
}

static void infer_extremum(SsaNode *node)
{
    Range left = node_operand(node, 0)->range, right = node_operand(node, 1)->range;
    if (range_fits(left, node->type) && range_fits(right, node->type))
        set_range(node,
                  node->builtin == BUILTIN_MIN ? range_minimum(left, right) : range_maximum(left, right));
}

void infer_range(SsaNode *node)
{
    if (type_is_floating(node->type))
        return;
    SsaNode *const *operands = node->operands.items;
    switch (node->opcode) {
    case OP_CONSTANT:
        set_range(node, range_of_value(node->constant.integer));
        break;
    case OP_NOT:
        set_range(node, range_not(operands[0]->range));
        break;
    case OP_BINARY:
        set_range(node,
                  binary_range(node->operation, operands[0]->type, operands[0]->range, operands[1]->range));
        break;
    case OP_CONVERT:
        if (!type_is_floating(operands[0]->type) && range_fits(operands[0]->range, operands[0]->type))
            set_range(node, operands[0]->range);
        break;
    case OP_SELECT:
        set_range(node, range_join(operands[1]->range, operands[2]->range));
        break;
    case OP_BUILTIN:
        if (node->builtin == BUILTIN_MIN || node->builtin == BUILTIN_MAX)
            infer_extremum(node);
        break;
    default:
        break;
    }
}
