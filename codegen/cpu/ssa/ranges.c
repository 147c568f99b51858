/* Interval arithmetic on new nodes. Its main use is to show that index arithmetic cannot wrap, which saves a
 * test at run time; it also decides comparisons such as `threadIdx.x < 256` in a block of 256.
 *
 * A range depends only on the operands' ranges, never on a branch or on the absence of signed overflow, so it
 * still holds if the node is moved. A floating value has the whole range of int64_t, and so has a ulong that
 * may pass INT64_MAX; the ends of that range say nothing about how such a ulong is ordered.
 */
#include "codegen/cpu/ssa/program.h"

#include "ir/query.h"

__extension__ typedef __int128 Wide;

Range range_of_type(const Type *type)
{
    if (type->kind == TYPE_BOOL)
        return (Range){0, 1};
    if (!type_is_integer(type) || type->size == 8)
        return (Range){INT64_MIN, INT64_MAX};
    int64_t values = (int64_t)1 << (8 * type->size);
    return type_is_signed(type) ? (Range){-values / 2, values / 2 - 1} : (Range){0, values - 1};
}

bool range_fits(Range range, const Type *type)
{
    Range limits = range_of_type(type);
    return range.low >= (type->kind == TYPE_ULONG ? 0 : limits.low) && range.high <= limits.high;
}

static Wide least(Wide left, Wide right)
{
    return left < right ? left : right;
}

static Wide greatest(Wide left, Wide right)
{
    return left > right ? left : right;
}

static void set_range(SsaNode *node, Wide low, Wide high)
{
    Range range = {(int64_t)low, (int64_t)high};
    node->never_wraps = low >= INT64_MIN && high <= INT64_MAX && range_fits(range, node->type);
    if (node->never_wraps)
        node->range = range;
}

static void set_product(SsaNode *node, Range left, Wide low, Wide high)
{
    Wide corners[] = {left.low * low, left.low * high, left.high * low, left.high * high};
    set_range(node, least(least(corners[0], corners[1]), least(corners[2], corners[3])),
              greatest(greatest(corners[0], corners[1]), greatest(corners[2], corners[3])));
}

static void infer_comparison(SsaNode *node, Range left, Range right)
{
    bool is_below = left.high < right.low;
    bool is_above = left.low > right.high;
    bool is_at_most = left.high <= right.low, is_at_least = left.low >= right.high;
    const bool verdicts[][2] = {
        [OPERATION_EQUAL] = {false, is_below || is_above},
        [OPERATION_NOT_EQUAL] = {is_below || is_above, false},
        [OPERATION_LESS] = {is_below, is_at_least},
        [OPERATION_LESS_EQUAL] = {is_at_most, is_above},
        [OPERATION_GREATER] = {is_above, is_at_most},
        [OPERATION_GREATER_EQUAL] = {is_at_least, is_below},
    };
    set_range(node, verdicts[node->operation][0], !verdicts[node->operation][1]);
}

/* The operations that bound their result whatever the left operand is. */
static bool infer_bounded(SsaNode *node, Range left, Range right)
{
    if (node->operation == OPERATION_BIT_AND && (left.low >= 0 || right.low >= 0))
        set_range(node, 0,
                  least(left.low >= 0 ? left.high : INT64_MAX, right.low >= 0 ? right.high : INT64_MAX));
    else if (node->operation == OPERATION_REMAINDER && right.low > 0)
        set_range(node, left.low >= 0 || !type_is_signed(node->type) ? 0 : 1 - right.high, right.high - 1);
    return node->never_wraps;
}

static void infer_binary(SsaNode *node)
{
    const Type *type = node_operand(node, 0)->type;
    Range left = node_operand(node, 0)->range, right = node_operand(node, 1)->range;
    if (infer_bounded(node, left, right) || !range_fits(left, type) || !range_fits(right, type))
        return;
    bool is_shift_in_range = right.low >= 0 && right.high < (int64_t)(8 * type->size) - 1;
    bool is_natural = left.low >= 0 && right.low >= 0;
    Operation operation = node->operation;
    if (operation_is_comparison(operation)) {
        infer_comparison(node, left, right);
    } else if (operation == OPERATION_ADD) {
        set_range(node, (Wide)left.low + right.low, (Wide)left.high + right.high);
    } else if (operation == OPERATION_SUBTRACT) {
        set_range(node, (Wide)left.low - right.high, (Wide)left.high - right.low);
    } else if (operation == OPERATION_MULTIPLY) {
        set_product(node, left, right.low, right.high);
    } else if (operation == OPERATION_SHIFT_LEFT && is_shift_in_range) {
        set_product(node, left, (Wide)1 << right.low, (Wide)1 << right.high);
    } else if (operation == OPERATION_SHIFT_RIGHT && left.low >= 0) {
        set_range(node, 0, is_shift_in_range ? left.high >> right.low : left.high);
    } else if (operation == OPERATION_DIVIDE && is_natural && right.low > 0) {
        set_range(node, left.low / right.high, left.high / right.low);
    } else if ((operation == OPERATION_BIT_OR || operation == OPERATION_BIT_XOR) && is_natural) {
        set_range(node, 0, (Wide)left.high + right.high);
    }
}

static void infer_extremum(SsaNode *node)
{
    Range left = node_operand(node, 0)->range, right = node_operand(node, 1)->range;
    Wide (*pick)(Wide, Wide) = node->builtin == BUILTIN_MIN ? least : greatest;
    if (range_fits(left, node->type) && range_fits(right, node->type))
        set_range(node, pick(left.low, right.low), pick(left.high, right.high));
}

void infer_range(SsaNode *node)
{
    if (type_is_floating(node->type))
        return;
    SsaNode *const *operands = node->operands.items;
    switch (node->opcode) {
    case OP_CONSTANT:
        set_range(node, node->constant.integer, node->constant.integer);
        break;
    case OP_NOT:
        set_range(node, 1 - operands[0]->range.high, 1 - operands[0]->range.low);
        break;
    case OP_BINARY:
        infer_binary(node);
        break;
    case OP_CONVERT:
        if (!type_is_floating(operands[0]->type) && range_fits(operands[0]->range, operands[0]->type))
            set_range(node, operands[0]->range.low, operands[0]->range.high);
        break;
    case OP_SELECT:
        set_range(node, least(operands[1]->range.low, operands[2]->range.low),
                  greatest(operands[1]->range.high, operands[2]->range.high));
        break;
    case OP_BUILTIN:
        if (node->builtin == BUILTIN_MIN || node->builtin == BUILTIN_MAX)
            infer_extremum(node);
        break;
    default:
        break;
    }
}
