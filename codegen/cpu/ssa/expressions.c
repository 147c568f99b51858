/* Expressions become nodes, one for each lane of a vector. Builtins that are plain arithmetic are spelled out
 * here, so that later stages see fewer kinds. The operands of `?:`, `&&` and `||` that may be skipped go into
 * the arms of a branch, since they may load from an address that the condition rules out.
 *
 * Precondition of fuse-multiply-add: contraction is allowed, and an operand of a floating sum or difference
 * is a product from the same expression. A product that was assigned to a variable has been rounded.
 */
#include "codegen/cpu/ssa/translator.h"

#include "ir/query.h"

static Components single(SsaNode *node)
{
    return (Components){1, {node}};
}

SsaNode *translate_scalar(Translator *translator, const Expression *expression)
{
    return translate_expression(translator, expression).items[0];
}

Components reinterpret(ThreadProgram *program, const Components *value, const Type *scalar, unsigned count)
{
    uint64_t from = value->items[0]->type->size, to = scalar->size;
    const Type *from_bits = type_integer(from, false), *to_bits = type_integer(to, false);
    const Type *work = type_integer(from == 8 || to == 8 ? 8 : 4, false);
    Components result = {.count = count};
    for (unsigned index = 0; index < count; index++) {
        if (from == to && index < value->count) {
            result.items[index] = node_bitcast(program, value->items[index], scalar);
            continue;
        }
        SsaNode *bits = node_integer(program, work->kind, 0);
        uint64_t start = index * to;
        for (uint64_t source = start / from; source < value->count && source * from < start + to; source++) {
            SsaNode *part =
                node_convert(program, node_bitcast(program, value->items[source], from_bits), work);
            int64_t shift = 8 * ((int64_t)(source * from) - (int64_t)start);
            part = shift < 0 ? node_with(program, OPERATION_SHIFT_RIGHT, part, -shift)
                             : node_with(program, OPERATION_SHIFT_LEFT, part, shift);
            bits = node_binary(program, OPERATION_BIT_OR, bits, part);
        }
        result.items[index] = node_bitcast(program, node_convert(program, bits, to_bits), scalar);
    }
    return result;
}

static SsaNode *negate(ThreadProgram *program, SsaNode *operand)
{
    if (!type_is_floating(operand->type))
        return node_binary(program, OPERATION_SUBTRACT, node_integer(program, operand->type->kind, 0),
                           operand);
    if (operand->opcode == OP_CONSTANT)
        return node_constant(program, operand->type, (Scalar){.real = -operand->constant.real});
    return node_append(program, OP_NEGATE, operand->type, 1, &operand);
}

static SsaNode *unary(ThreadProgram *program, Operation operation, SsaNode *operand)
{
    if (operation == OPERATION_NOT)
        return node_not(program, operand);
    return operation == OPERATION_NEGATE ? negate(program, operand)
                                         : node_with(program, OPERATION_BIT_XOR, operand, -1);
}

/* Whether the node is a product of the expression whose first node has the serial `since`. */
static bool is_fresh_product(const ThreadProgram *program, const SsaNode *node, uint32_t since)
{
    return !program->settings->no_contraction && type_is_floating(node->type) && node->serial >= since &&
           node_is_binary(node, OPERATION_MULTIPLY);
}

static SsaNode *binary(ThreadProgram *program, Operation operation, SsaNode *left, SsaNode *right,
                       uint32_t since)
{
    bool is_sum = operation == OPERATION_ADD, fuses_right = is_fresh_product(program, right, since);
    if ((!is_sum && operation != OPERATION_SUBTRACT) ||
        (!fuses_right && !is_fresh_product(program, left, since)))
        return node_binary(program, operation, left, right);
    count_rewrite(program, REWRITE_FUSE_MULTIPLY_ADD);
    const SsaNode *product = fuses_right ? right : left;
    SsaNode *operands[] = {node_operand(product, 0), node_operand(product, 1), fuses_right ? left : right};
    if (!is_sum)
        operands[fuses_right ? 0 : 2] = negate(program, operands[fuses_right ? 0 : 2]);
    return node_append(program, OP_MULTIPLY_ADD, left->type, 3, operands);
}

/* `condition ? chosen : otherwise`, where a NULL arm stands for the condition's own value. */
static Components choose(Translator *translator, const Expression *condition, const Expression *chosen,
                         const Expression *otherwise)
{
    const Type *type = (chosen ? chosen : otherwise)->type;
    Components value = {.count = type_lane_count(type)};
    ScalarSlot *slots[MAXIMUM_LANES] = {0};
    for (unsigned lane = 0; lane < value.count; lane++)
        slots[lane] = slot_create(translator, scalar_type_of(type), NULL);

    OpenBranch branch;
    SsaNode *test = translate_scalar(translator, condition);
    for (int is_chosen = 1; is_chosen >= 0; is_chosen--) {
        if (!(is_chosen ? branch_open(translator, &branch, test) : branch_otherwise(translator, &branch)))
            continue;
        const Expression *arm = is_chosen ? chosen : otherwise;
        value = arm ? translate_expression(translator, arm)
                    : single(node_integer(translator->program, TYPE_BOOL, is_chosen));
        for (unsigned lane = 0; lane < value.count; lane++)
            slot_write(translator, slots[lane], value.items[lane]);
    }
    branch_close(translator, &branch);
    for (unsigned lane = 0; lane < value.count; lane++) {
        value.items[lane] = slot_read(translator, slots[lane]);
        slot_write(translator, slots[lane], NULL);
    }
    return value;
}

static SsaNode *pure_builtin(ThreadProgram *program, Builtin builtin, const Type *type, size_t count,
                             SsaNode **operands)
{
    uint32_t since = program->node_count;
    switch (builtin) {
    case BUILTIN_ASSUME_UNIFORM:
        return operands[0];
    case BUILTIN_CLAMP:
        operands[1] = node_builtin(program, BUILTIN_MAX, type, 2, operands);
        return node_builtin(program, BUILTIN_MIN, type, 2, operands + 1);
    case BUILTIN_MIX: {
        SsaNode *distance = node_binary(program, OPERATION_SUBTRACT, operands[1], operands[0]);
        return binary(program, OPERATION_ADD, operands[0],
                      node_binary(program, OPERATION_MULTIPLY, distance, operands[2]), since);
    }
    case BUILTIN_FAST_DIVIDE: { /* the reciprocal is often the same for many threads or trips */
        SsaNode *one = node_constant(program, type, (Scalar){.real = 1});
        return node_binary(program, OPERATION_MULTIPLY, operands[0],
                           node_binary(program, OPERATION_DIVIDE, one, operands[1]));
    }
    default:
        return node_builtin(program, builtin, type, count, operands);
    }
}

static SsaNode *dot_product(ThreadProgram *program, const Components *left, const Components *right)
{
    SsaNode *sum = node_binary(program, OPERATION_MULTIPLY, left->items[0], right->items[0]);
    for (unsigned lane = 1; lane < left->count; lane++) {
        uint32_t since = program->node_count;
        sum = binary(program, OPERATION_ADD, sum,
                     node_binary(program, OPERATION_MULTIPLY, left->items[lane], right->items[lane]), since);
    }
    return sum;
}

static SsaNode *barrier(Translator *translator, const Expression *call)
{
    ThreadProgram *program = translator->program;
    if (call->operand_count) {
        SsaNode *vote = translate_scalar(translator, call->operands[0]);
        if (call->builtin == BUILTIN_BARRIER_ALL)
            vote = node_not(program, vote);
        node_append(program, OP_VOTE, NULL, 1, &vote);
    }
    SsaNode *votes =
        node_append(program, OP_BARRIER, call->operand_count ? type_scalar(TYPE_INT) : NULL, 0, NULL);
    if (call->builtin == BUILTIN_BARRIER_ANY || call->builtin == BUILTIN_BARRIER_ALL)
        return node_with(
            program, call->builtin == BUILTIN_BARRIER_ANY ? OPERATION_NOT_EQUAL : OPERATION_EQUAL, votes, 0);
    return votes;
}

/* Between two barriers of the block, its first thread waits for the other blocks. */
static SsaNode *grid_barrier(ThreadProgram *program)
{
    SsaNode *indices = node_coordinate(program, COORDINATE_THREAD, 0);
    node_append(program, OP_BARRIER, NULL, 0, NULL);
    for (unsigned axis = 1; axis < 3; axis++)
        indices = node_binary(program, OPERATION_BIT_OR, indices,
                              node_coordinate(program, COORDINATE_THREAD, axis));
    SsaNode *is_first = node_with(program, OPERATION_EQUAL, indices, 0);
    node_append(program, OP_ACTION, NULL, 1, &is_first)->builtin = BUILTIN_GRID_BARRIER;
    return node_append(program, OP_BARRIER, NULL, 0, NULL);
}

static SsaNode *action(Translator *translator, const Expression *call)
{
    ThreadProgram *program = translator->program;
    BuiltinEffect effect = builtin_row(call->builtin)->effect;
    if (call->builtin == BUILTIN_GRID_BARRIER)
        return grid_barrier(program);
    if (effect == EFFECT_BARRIER)
        return barrier(translator, call);
    if (effect == EFFECT_PROMISE || call->builtin == BUILTIN_FENCE_BLOCK)
        return NULL;
    SsaNode **operands = NEW_ARRAY(program->context, SsaNode *, call->operand_count + 1);
    for (uint32_t index = 0; index < call->operand_count; index++)
        operands[index] = translate_scalar(translator, call->operands[index]);
    program->span = call->span;
    SsaNode *node =
        node_append(program, OP_ACTION, scalar_type_of(call->type), call->operand_count, operands);
    node->builtin = call->builtin;
    if (effect == EFFECT_ATOMIC)
        node->space = call->operands[0]->type->space;
    return node;
}

/* Translates the kinds of expression that work lane by lane on the values of all their operands. */
static Components lane_by_lane(Translator *translator, const Expression *expression)
{
    ThreadProgram *program = translator->program;
    uint32_t since = program->node_count;
    Components *operands = NEW_ARRAY(program->context, Components, expression->operand_count);
    for (uint32_t index = 0; index < expression->operand_count; index++)
        operands[index] = translate_expression(translator, expression->operands[index]);
    program->span = expression->span;
    if (expression_is_builtin(expression, BUILTIN_DOT))
        return single(dot_product(program, &operands[0], &operands[1]));

    const Type *scalar = scalar_type_of(expression->type);
    Components value = {.count = type_lane_count(expression->type)};
    if (expression->kind == EXPRESSION_BITCAST)
        return reinterpret(program, &operands[0], scalar, value.count);
    for (unsigned lane = 0; lane < value.count; lane++) {
        SsaNode *nodes[3] = {operands[0].items[lane]}, **result = &value.items[lane];
        for (uint32_t index = 1; index < expression->operand_count && index < COUNT_OF(nodes); index++)
            nodes[index] = operands[index].items[lane];
        if (expression->kind == EXPRESSION_UNARY)
            *result = unary(program, expression->operation, nodes[0]);
        else if (expression->kind == EXPRESSION_BINARY)
            *result = binary(program, expression->operation, nodes[0], nodes[1], since);
        else if (expression->kind == EXPRESSION_CONVERT)
            *result = node_convert(program, nodes[0], scalar);
        else if (expression->kind == EXPRESSION_BUILTIN)
            *result = pure_builtin(program, expression->builtin, scalar, expression->operand_count, nodes);
        else
            *result = operands[0].items[expression->kind == EXPRESSION_SWIZZLE ? expression->lanes[lane] : 0];
    }
    return value;
}

/* A private pointer is a small offset, so one that a loop steps to just below its array is negative. */
static SsaNode *order_private_pointers(Translator *translator, const Expression *comparison)
{
    SsaNode *sides[2];
    for (size_t index = 0; index < COUNT_OF(sides); index++)
        sides[index] =
            node_convert(translator->program, translate_scalar(translator, comparison->operands[index]),
                         type_scalar(TYPE_LONG));
    return node_binary(translator->program, comparison->operation, sides[0], sides[1]);
}

static Components compose_vector(Translator *translator, const Expression *expression)
{
    Components value = {.count = type_lane_count(expression->type)};
    for (unsigned lane = 0; lane < value.count; lane++)
        value.items[lane] =
            lane < expression->operand_count
                ? translate_scalar(translator, expression->operands[lane])
                : node_constant(translator->program, scalar_type_of(expression->type), (Scalar){0});
    return value;
}

static SsaNode *take_address(Translator *translator, const Expression *place)
{
    Context *context = translator->program->context;
    Variable *variable = place_variable(place);
    if (variable && variable_is_private(variable) && map_add(context, &translator->is_addressed, variable))
        LIST_PUSH(context, &translator->addressed, variable);
    return translate_place(translator, place).address;
}

static SsaNode *pointer_arithmetic(Translator *translator, const Expression *expression)
{
    ThreadProgram *program = translator->program;
    const Type *pointer = expression->operands[0]->type;
    uint64_t size = pointer->element->size ? pointer->element->size : 1;
    SsaNode *left = translate_scalar(translator, expression->operands[0]);
    SsaNode *right = translate_scalar(translator, expression->operands[1]);
    if (expression->kind == EXPRESSION_OFFSET)
        return element_address(translator, left, pointer->space, right, size);
    SsaNode *bytes =
        node_convert(program, node_binary(program, OPERATION_SUBTRACT, left, right), expression->type);
    return node_with(program, OPERATION_DIVIDE, bytes, (int64_t)size);
}

static SsaNode *leaf(ThreadProgram *program, const Expression *expression)
{
    if (expression->kind == EXPRESSION_CONSTANT)
        return node_constant(program, scalar_type_of(expression->type), expression->constant);
    if (expression->kind == EXPRESSION_COORDINATE)
        return node_coordinate(program, expression->coordinate, expression->axis);
    bool is_string = expression->kind == EXPRESSION_STRING;
    SsaNode *node = node_create(program, is_string ? OP_STRING : OP_COUNT,
                                type_scalar(is_string ? TYPE_ULONG : TYPE_UINT), 0, NULL);
    if (is_string)
        node->string = expression;
    else
        node->variable = expression->variable;
    return node;
}

static Components load(Translator *translator, Place place, const Expression *expression)
{
    if (expression->type->kind == TYPE_VOID)
        return single(NULL);
    translator->program->span = expression->span;
    return load_place(translator, place, scalar_type_of(expression->type), type_lane_count(expression->type));
}

Components translate_expression(Translator *translator, const Expression *expression)
{
    Expression *const *operands = expression->operands;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
    case EXPRESSION_STRING:
    case EXPRESSION_COORDINATE:
    case EXPRESSION_COUNT:
        return single(leaf(translator->program, expression));
    case EXPRESSION_LOAD:
        return load(translator, translate_place(translator, operands[0]), expression);
    case EXPRESSION_CALL:
        return load(translator, translate_call(translator, expression), expression);
    case EXPRESSION_ADDRESS:
        return single(take_address(translator, operands[0]));
    case EXPRESSION_OFFSET:
    case EXPRESSION_DISTANCE:
        return single(pointer_arithmetic(translator, expression));
    case EXPRESSION_SELECT:
        return choose(translator, operands[0], operands[1], operands[2]);
    case EXPRESSION_COMPOSE:
        return compose_vector(translator, expression);
    case EXPRESSION_BINARY:
        if (expression->operation == OPERATION_AND)
            return choose(translator, operands[0], operands[1], NULL);
        if (expression->operation == OPERATION_OR)
            return choose(translator, operands[0], NULL, operands[1]);
        if (operands[0]->type->kind == TYPE_POINTER && operands[0]->type->space == SPACE_PRIVATE &&
            expression->operation >= OPERATION_LESS)
            return single(order_private_pointers(translator, expression));
        return lane_by_lane(translator, expression);
    default:
        return expression_is_action(expression) ? single(action(translator, expression))
                                                : lane_by_lane(translator, expression);
    }
}
