/* Making nodes. Constants and identities are folded at once, because translation depends on them: they decide
 * which branches exist, how often a loop is unrolled and whether a private array can stay in registers.
 *
 * Precondition of fold-range: the node is pure, and its range holds one value.
 *
 * Precondition of fold-identity: the right operand is an integer or bool constant. A floating one will not
 * do, since -0.0 + 0.0 is not -0.0. `x % c` is x only if the range of x lies within 0 to c - 1.
 *
 * Precondition of skip-conversion: the inner conversion is from an integer or bool to an integer, and never
 * wraps.
 *
 * Precondition of narrow-comparison: both operands are such conversions, from one and the same type.
 *
 * Precondition of narrow-extremum: the same as for narrow-comparison.
 *
 * Precondition of settle-extremum: the operands' ranges share at most an end, and neither operand is a ulong
 * that may pass INT64_MAX.
 *
 * Precondition of select-as-logic: the arms are bools, and one is a constant.
 *
 * Precondition of select-as-extremum: the condition is <, <=, > or >= between the two arms themselves, and
 * they are integers. A floating minimum treats NaN and -0.0 differently from a choice.
 */
#include "codegen/cpu/ssa/program.h"

#include "ir/fold.h"
#include "ir/query.h"
#include "support/limits.h"

SsaNode *node_create(ThreadProgram *program, Opcode opcode, const Type *type, size_t count,
                     SsaNode *const *operands)
{
    SsaNode *node = NEW(program->context, SsaNode);
    node->opcode = opcode;
    node->serial = program->node_count++;
    node->type = type ? type : type_scalar(TYPE_VOID);
    node->span = program->span;
    node->range = range_of_type(node->type);
    if (count)
        node->operands = (SsaNodeList){NEW_ARRAY(program->context, SsaNode *, count), count, count};
    for (size_t index = 0; index < count; index++)
        node->operands.items[index] = operands[index];
    return node;
}

SsaNode *node_append(ThreadProgram *program, Opcode opcode, const Type *type, size_t count,
                     SsaNode *const *operands)
{
    SsaNode *node = node_create(program, opcode, type, count, operands);
    LIST_PUSH(program->context, program->sequence, node);
    return node;
}

SsaNode *node_copy(ThreadProgram *program, const SsaNode *node, SsaNode *const *operands)
{
    SsaNode *copy = node_create(program, node->opcode, node->type, node->operands.count, operands);
    SsaNode blank = *copy;
    *copy = *node;
    copy->serial = blank.serial;
    copy->operands = blank.operands;
    return copy;
}

SsaNode *node_constant(ThreadProgram *program, const Type *type, Scalar value)
{
    SsaNode *node = node_create(program, OP_CONSTANT, type, 0, NULL);
    node->constant = scalar_normalize(type, value);
    infer_range(node);
    return node;
}

SsaNode *node_integer(ThreadProgram *program, TypeKind kind, int64_t value)
{
    const Type *type = type_scalar(kind);
    return node_constant(
        program, type, type_is_floating(type) ? (Scalar){.real = (double)value} : (Scalar){.integer = value});
}

static SsaNode *lane_in_warp(ThreadProgram *program)
{
    SsaNode *number = node_coordinate(program, COORDINATE_THREAD, 2);
    for (unsigned axis = 2; axis-- > 0;) {
        number = node_binary(program, OPERATION_MULTIPLY, number,
                             node_coordinate(program, COORDINATE_BLOCK_SIZE, axis));
        number =
            node_binary(program, OPERATION_ADD, number, node_coordinate(program, COORDINATE_THREAD, axis));
    }
    return node_with(program, OPERATION_BIT_AND, number, WARP_SIZE - 1);
}

SsaNode *node_coordinate(ThreadProgram *program, Coordinate coordinate, unsigned axis)
{
    if (coordinate == COORDINATE_LANE)
        return lane_in_warp(program);
    int64_t size = program->kernel->block[axis], threads = (int64_t)INT32_MAX + 1;
    if (size && coordinate == COORDINATE_BLOCK_SIZE)
        return node_integer(program, TYPE_UINT, size);
    if (size == 1 && coordinate == COORDINATE_THREAD)
        return node_integer(program, TYPE_UINT, 0);
    if (size == 1 && coordinate == COORDINATE_GLOBAL)
        coordinate = COORDINATE_BLOCK;

    int64_t blocks = size ? threads / size : threads;
    const Range ranges[] = {
        [COORDINATE_THREAD] = {0, (size ? size : LIMIT_BLOCK_THREADS) - 1},
        [COORDINATE_BLOCK] = {0, blocks - 1},
        [COORDINATE_BLOCK_SIZE] = {1, LIMIT_BLOCK_THREADS},
        [COORDINATE_GRID_SIZE] = {1, blocks},
        [COORDINATE_GLOBAL] = {0, threads - 1},
    };
    SsaNode *node = node_create(program, OP_COORDINATE, type_scalar(TYPE_UINT), 0, NULL);
    node->coordinate = coordinate;
    node->axis = axis;
    node->range = ranges[coordinate];
    return node;
}

bool node_same(const SsaNode *left, const SsaNode *right)
{
    if (left == right)
        return true;
    if (!left || !right || left->opcode != right->opcode || left->type != right->type)
        return false;
    if (left->opcode == OP_ADDRESS)
        return left->variable == right->variable && left->offset == right->offset;
    return left->opcode == OP_CONSTANT && left->constant.bits == right->constant.bits;
}

/* Appends a pure node, unless its range leaves it only one value. */
static SsaNode *finish(ThreadProgram *program, SsaNode *node)
{
    infer_range(node);
    if (node->range.low == node->range.high) {
        count_rewrite(program, REWRITE_FOLD_RANGE);
        return node_integer(program, node->type->kind, node->range.low);
    }
    LIST_PUSH(program->context, program->sequence, node);
    return node;
}

SsaNode *node_not(ThreadProgram *program, SsaNode *operand)
{
    if (operand->opcode == OP_NOT)
        return node_operand(operand, 0);
    return finish(program, node_create(program, OP_NOT, operand->type, 1, &operand));
}

static bool is_commutative(Operation operation)
{
    return operation == OPERATION_ADD || operation == OPERATION_MULTIPLY || operation >= OPERATION_AND ||
           (operation >= OPERATION_BIT_AND && operation <= OPERATION_BIT_XOR);
}

static SsaNode *displace(ThreadProgram *program, const SsaNode *address, uint64_t bytes)
{
    SsaNode *moved = node_create(program, address->opcode, address->type, 0, NULL);
    moved->variable = address->variable;
    moved->index = address->index;
    moved->offset = address->offset + bytes;
    return moved;
}

/* Simplifies an integer or bool operation with a constant on the right. Returns NULL if it cannot. */
static SsaNode *fold_identity(ThreadProgram *program, Operation operation, SsaNode *left, SsaNode *right)
{
    int64_t value;
    if (!node_is_integer(right, &value))
        return NULL;
    switch (operation) {
    case OPERATION_ADD:
        if (left->opcode == OP_ADDRESS || left->opcode == OP_ARGUMENTS)
            return displace(program, left, (uint64_t)value);
        return value == 0 ? left : NULL;
    case OPERATION_SUBTRACT:
    case OPERATION_BIT_OR:
    case OPERATION_BIT_XOR:
    case OPERATION_SHIFT_LEFT:
    case OPERATION_SHIFT_RIGHT:
        return value == 0 ? left : NULL;
    case OPERATION_MULTIPLY:
    case OPERATION_DIVIDE:
        return value == 1 ? left : NULL;
    case OPERATION_REMAINDER:
        return left->range.low >= 0 && left->range.high < value ? left : NULL;
    case OPERATION_AND:
        return value ? left : right;
    case OPERATION_OR:
        return value ? right : left;
    default:
        return NULL;
    }
}

/* Whether a conversion between integers keeps the value, so that the next one can start from its operand. */
static bool keeps_value(const SsaNode *node)
{
    return node->opcode == OP_CONVERT && node->never_wraps;
}

/* Bytes and shorts that C has promoted can be compared in their own type, which fits more in a register. */
static bool are_promoted_alike(const SsaNode *left, const SsaNode *right)
{
    return keeps_value(left) && keeps_value(right) &&
           node_operand(left, 0)->type == node_operand(right, 0)->type &&
           type_is_integer(node_operand(left, 0)->type) && node_operand(left, 0)->type->size < 4;
}

SsaNode *node_binary(ThreadProgram *program, Operation operation, SsaNode *left, SsaNode *right)
{
    if (operation_is_comparison(operation) && are_promoted_alike(left, right)) {
        count_rewrite(program, REWRITE_NARROW_COMPARISON);
        return node_binary(program, operation, node_operand(left, 0), node_operand(right, 0));
    }
    const Type *type = operation_is_comparison(operation) ? type_scalar(TYPE_BOOL) : left->type;
    if (left->opcode == OP_CONSTANT && right->opcode == OP_CONSTANT) {
        Scalar result = {0};
        fold_binary(operation, left->type, left->constant, right->constant, &result);
        return node_constant(program, type, result);
    }
    if (left->opcode == OP_CONSTANT && is_commutative(operation))
        return node_binary(program, operation, right, left);
    SsaNode *simpler = fold_identity(program, operation, left, right);
    if (simpler) {
        count_rewrite(program, REWRITE_FOLD_IDENTITY);
        return simpler;
    }
    SsaNode *node = node_create(program, OP_BINARY, type, 2, (SsaNode *[]){left, right});
    node->operation = operation;
    return finish(program, node);
}

SsaNode *node_with(ThreadProgram *program, Operation operation, SsaNode *left, int64_t right)
{
    return node_binary(program, operation, left, node_integer(program, left->type->kind, right));
}

SsaNode *node_convert(ThreadProgram *program, SsaNode *operand, const Type *type)
{
    if (operand->type == type)
        return operand;
    if (operand->opcode == OP_CONSTANT) {
        Scalar result = {0};
        fold_conversion(operand->type, type, operand->constant, &result);
        return node_constant(program, type, result);
    }
    if (keeps_value(operand)) {
        count_rewrite(program, REWRITE_SKIP_CONVERSION);
        return node_convert(program, node_operand(operand, 0), type);
    }
    if (operand->type->kind == TYPE_HALF && type->kind != TYPE_FLOAT)
        return node_convert(program, node_convert(program, operand, type_scalar(TYPE_FLOAT)), type);
    if (type->kind == TYPE_HALF && !type_is_floating(operand->type))
        return node_convert(program, node_convert(program, operand, type_scalar(TYPE_FLOAT)), type);
    if (type->kind == TYPE_BOOL)
        return node_with(program, OPERATION_NOT_EQUAL, operand, 0);
    return finish(program, node_create(program, OP_CONVERT, type, 1, &operand));
}

SsaNode *node_bitcast(ThreadProgram *program, SsaNode *operand, const Type *type)
{
    if (operand->type == type || (type_is_integer(operand->type) && type_is_integer(type)))
        return node_convert(program, operand, type);
    if (operand->opcode == OP_BITCAST)
        return node_bitcast(program, node_operand(operand, 0), type);
    return node_append(program, OP_BITCAST, type, 1, &operand);
}

/* Turns a choice such as `a < b ? a : b` into a minimum or a maximum, which needs no mask. Returns NULL for
 * any other choice. */
static SsaNode *as_extremum(ThreadProgram *program, const SsaNode *condition, SsaNode *chosen,
                            SsaNode *otherwise)
{
    if (!type_is_integer(chosen->type) || condition->opcode != OP_BINARY ||
        condition->operation < OPERATION_LESS)
        return NULL;
    const SsaNode *left = node_operand(condition, 0), *right = node_operand(condition, 1);
    bool chooses_left = node_same(left, chosen) && node_same(right, otherwise);
    if (!chooses_left && !(node_same(right, chosen) && node_same(left, otherwise)))
        return NULL;
    count_rewrite(program, REWRITE_SELECT_AS_EXTREMUM);
    bool is_least = chooses_left == (condition->operation <= OPERATION_LESS_EQUAL);
    return node_builtin(program, is_least ? BUILTIN_MIN : BUILTIN_MAX, chosen->type, 2,
                        (SsaNode *[]){chosen, otherwise});
}

SsaNode *node_select(ThreadProgram *program, SsaNode *condition, SsaNode *chosen, SsaNode *otherwise)
{
    if (condition->opcode == OP_CONSTANT)
        return node_equals(condition, 1) ? chosen : otherwise;
    if (node_same(chosen, otherwise) || otherwise->opcode == OP_UNDEFINED)
        return chosen;
    if (chosen->opcode == OP_UNDEFINED)
        return otherwise;
    if (chosen->type->kind == TYPE_BOOL &&
        (chosen->opcode == OP_CONSTANT || otherwise->opcode == OP_CONSTANT)) {
        count_rewrite(program, REWRITE_SELECT_AS_LOGIC);
        if (node_equals(chosen, 1))
            return node_binary(program, OPERATION_OR, condition, otherwise);
        if (node_equals(otherwise, 0))
            return node_binary(program, OPERATION_AND, condition, chosen);
        return node_select(program, node_not(program, condition), otherwise, chosen);
    }
    SsaNode *extremum = as_extremum(program, condition, chosen, otherwise);
    if (extremum)
        return extremum;
    return finish(program, node_create(program, OP_SELECT, chosen->type, 3,
                                       (SsaNode *[]){condition, chosen, otherwise}));
}

SsaNode *node_builtin(ThreadProgram *program, Builtin builtin, const Type *type, size_t count,
                      SsaNode *const *operands)
{
    if (builtin == BUILTIN_MIN || builtin == BUILTIN_MAX) {
        Range left = operands[0]->range, right = operands[1]->range;
        bool is_ordered = range_fits(left, type) && range_fits(right, type);
        if (is_ordered && (left.high <= right.low || right.high <= left.low)) {
            count_rewrite(program, REWRITE_SETTLE_EXTREMUM);
            return operands[(left.high <= right.low) == (builtin == BUILTIN_MAX)];
        }
        if (are_promoted_alike(operands[0], operands[1])) {
            count_rewrite(program, REWRITE_NARROW_EXTREMUM);
            SsaNode *narrow[] = {node_operand(operands[0], 0), node_operand(operands[1], 0)};
            return node_convert(program, node_builtin(program, builtin, narrow[0]->type, 2, narrow), type);
        }
    }
    SsaNode *node = node_create(program, OP_BUILTIN, type, count, operands);
    node->builtin = builtin;
    return finish(program, node);
}

void nodes_visit(const SsaNodeList *nodes, void (*visit)(SsaNode *node, void *data), void *data)
{
    for (size_t index = 0; index < nodes->count; index++) {
        SsaNode *node = nodes->items[index];
        visit(node, data);
        if (!node_is_compound(node))
            continue;
        const SsaNodeList *parts[] = {&node->imports, &node->carried, &node->body, &node->otherwise,
                                      &node->results};
        for (size_t part = 0; part < COUNT_OF(parts); part++)
            nodes_visit(parts[part], visit, data);
    }
}

const SsaNode *loop_test(const SsaNode *leave)
{
    const SsaNode *test = node_operand(leave, 0);
    return test->opcode == OP_NOT ? node_operand(test, 0) : test;
}

bool can_repeat_test(const SsaNode *loop)
{
    if (loop->leaves.count != 1)
        return false;
    for (size_t index = 0; loop->body.items[index]->opcode != OP_LEAVE; index++)
        if (loop->body.items[index]->opcode > OP_COMPONENT)
            return false;
    const SsaNode *test = loop_test(loop->leaves.items[0]);
    return test->opcode == OP_BINARY && type_is_integer(node_operand(test, 0)->type);
}
