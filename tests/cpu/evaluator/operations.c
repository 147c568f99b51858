/* Pure nodes and warp operations, and the check that what the analyses say of a node is true. */
#include "tests/cpu/evaluator/evaluator.h"

#include "checker/interpreter/arithmetic.h"
#include "ir/query.h"
#include "support/limits.h"

__extension__ typedef __int128 Exact;

enum { MOST_OPERANDS = 3 };

static Value varying(Column column)
{
    return (Value){column.words, VARYING, false};
}

static Exact exact(const Type *type, Word word)
{
    return type_is_signed(type) ? (Exact)(int64_t)word : (Exact)word;
}

/* Whether an integer result differs from the mathematical one. */
static bool wraps(const SsaNode *node, Word left, Word right, Word result)
{
    const Type *type = node_operand(node, 0)->type;
    if (!type_is_integer(node->type) || type_is_floating(type))
        return false;
    Exact first = exact(type, left), second = exact(type, right), ideal;
    if (node->opcode == OP_CONVERT)
        ideal = first;
    else if (node_is_binary(node, OPERATION_ADD))
        ideal = first + second;
    else if (node_is_binary(node, OPERATION_SUBTRACT))
        ideal = first - second;
    else if (node_is_binary(node, OPERATION_SHIFT_LEFT))
        ideal = first * ((Exact)1 << (right & (8 * type->size - 1)));
    else if (!node_is_binary(node, OPERATION_MULTIPLY))
        return false;
    else if (__builtin_mul_overflow(first, second, &ideal))
        return true;
    return ideal != exact(node->type, result);
}

static void compute(Evaluator *evaluator, const SsaNode *node, const Column *operands, Word *result,
                    Threads threads)
{
    const Type *type = node_operand(node, 0)->type;
    const Value values[] = {varying(operands[0]), varying(operands[1]), varying(operands[2])};
    switch (node->opcode) {
    case OP_NEGATE:
    case OP_NOT:
        column_unary(node->opcode == OP_NOT ? OPERATION_NOT : OPERATION_NEGATE, type, values[0], result,
                     threads);
        break;
    case OP_BINARY:
        column_binary(node->operation == OPERATION_AND  ? OPERATION_BIT_AND
                      : node->operation == OPERATION_OR ? OPERATION_BIT_OR
                                                        : node->operation,
                      type, values[0], values[1], result, threads);
        break;
    case OP_MULTIPLY_ADD: /* it may be fused or not, and the interpreter does not fuse */
        column_binary(OPERATION_MULTIPLY, type, values[0], values[1], result, threads);
        column_binary(OPERATION_ADD, type, (Value){result, VARYING, false}, values[2], result, threads);
        break;
    case OP_CONVERT:
        column_convert(type, node->type, values[0], result, threads);
        break;
    case OP_BUILTIN:
        column_builtin(node->builtin, type, values, result, threads);
        break;
    case OP_SELECT:
        FOR_THREADS (thread, threads)
            result[thread] = operands[operands[0].words[thread] ? 1 : 2].words[thread];
        break;
    default: {
        const Word *source =
            operands[0].words + (node->opcode == OP_COMPONENT ? node->index * evaluator->thread_count : 0);
        FOR_THREADS (thread, threads)
            result[thread] = word_wrap(source[thread], width_of(node->type));
    }
    }
}

/* A choice, or logic that one operand settles, does not look at the other. */
static bool inherits_poison(const SsaNode *node, const Column *operands, uint32_t thread)
{
    if (node->opcode == OP_SELECT)
        return operands[0].is_poison[thread] || operands[operands[0].words[thread] ? 1 : 2].is_poison[thread];
    const bool is_logic = node->opcode == OP_BINARY && node->operation >= OPERATION_AND;
    bool is_poison = false;
    for (size_t index = 0; index < node->operands.count; index++) {
        if (is_logic && !operands[index].is_poison[thread] &&
            operands[index].words[thread] == (node->operation == OPERATION_OR))
            return false;
        is_poison |= operands[index].is_poison[thread];
    }
    return is_poison;
}

void evaluate_pure(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Column result = column_of(evaluator, node), first = column_of(evaluator, node_operand(node, 0));
    Column operands[MOST_OPERANDS] = {first, first, first};
    for (size_t index = 1; index < node->operands.count; index++)
        operands[index] = column_of(evaluator, node_operand(node, index));
    compute(evaluator, node, operands, result.words, threads);

    /* The narrow lanes of a vector simply wrap. */
    const bool can_overflow = node->opcode == OP_BINARY && node->operation != OPERATION_SHIFT_LEFT &&
                              type_is_signed(node->type) && node->type->size >= 4;
    FOR_THREADS (thread, threads) {
        result.is_poison[thread] = inherits_poison(node, operands, thread);
        if (result.is_poison[thread] || !(can_overflow || node->never_wraps) ||
            !wraps(node, operands[0].words[thread], operands[1].words[thread], result.words[thread]))
            continue;
        if (node->never_wraps)
            evaluator_fail(evaluator, node, thread, "a value wraps");
        result.is_poison[thread] = true;
    }
}

void check_facts(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Column column = column_of(evaluator, node);
    const uint32_t *block = evaluator->launch->block;
    /* Threads that differ only along other axes are represented by the first of them to arrive. */
    const Word *representatives[LIMIT_BLOCK_THREADS];
    memset((void *)representatives, 0, evaluator->thread_count * sizeof *representatives);
    FOR_THREADS (thread, threads) {
        const Word *word = &column.words[thread];
        if (column.is_poison[thread])
            continue;
        if ((int64_t)*word < node->range.low || (int64_t)*word > node->range.high)
            evaluator_fail(evaluator, node, thread, "a value is out of its range");
        /* After the cut, an undefined value is whatever its cell last held. */
        if (evaluator->is_cut || node->axes == AXIS_ALL)
            continue;
        const uint32_t place = node->axes & AXIS_X ? thread % block[0] : 0, rest = thread / block[0];
        const Word **first =
            &representatives[place + block[0] * ((node->axes & AXIS_Y ? rest % block[1] : 0) +
                                                 (node->axes & AXIS_Z ? rest - rest % block[1] : 0))];
        *first = *first ? *first : word;
        if (**first != *word)
            evaluator_fail(evaluator, node, thread, "a value differs along another axis");
    }
}

/* ---- Operations between threads ---- */

Word combine_words(Builtin builtin, const Type *type, Word left, Word right)
{
    static const Operation operations[BUILTIN_TOTAL] = {
        [BUILTIN_ATOMIC_ADD] = OPERATION_ADD,     [BUILTIN_ATOMIC_SUB] = OPERATION_SUBTRACT,
        [BUILTIN_ATOMIC_AND] = OPERATION_BIT_AND, [BUILTIN_ATOMIC_OR] = OPERATION_BIT_OR,
        [BUILTIN_ATOMIC_XOR] = OPERATION_BIT_XOR, [BUILTIN_WARP_SUM] = OPERATION_ADD,
        [BUILTIN_WARP_OR] = OPERATION_BIT_OR,     [BUILTIN_WARP_XOR] = OPERATION_BIT_XOR,
    };
    const Value operands[] = {{&left, UNIFORM, false}, {&right, UNIFORM, false}};
    const Threads one = threads_computing((Threads){0}, UNIFORM);
    Word result = right;
    if (operations[builtin])
        column_binary(operations[builtin], type, operands[0], operands[1], &result, one);
    else if (builtin == BUILTIN_ATOMIC_MIN || builtin == BUILTIN_WARP_MIN)
        column_builtin(BUILTIN_MIN, type, operands, &result, one);
    else if (builtin == BUILTIN_ATOMIC_MAX || builtin == BUILTIN_WARP_MAX)
        column_builtin(BUILTIN_MAX, type, operands, &result, one);
    return result;
}

static Word reduce_warp(const SsaNode *node, const Word *warp, uint32_t present)
{
    Word words[WARP_SIZE] = {0}, ballot = 0;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
        words[lane] = present >> lane & 1 ? warp[lane] : 0;
        ballot |= (words[lane] & 1) << lane;
    }
    if (node->builtin <= BUILTIN_WARP_BALLOT)
        return node->builtin == BUILTIN_WARP_ANY   ? ballot != 0
               : node->builtin == BUILTIN_WARP_ALL ? ballot == present
                                                   : ballot;
    for (unsigned distance = WARP_SIZE / 2; distance; present |= present >> distance, distance /= 2)
        for (unsigned lane = 0; lane < distance; lane++)
            if (present >> (lane + distance) & 1)
                words[lane] = present >> lane & 1 ? combine_words(node->builtin, node->type, words[lane],
                                                                  words[lane + distance])
                                                  : words[lane + distance];
    return words[0];
}

static Word source_lane(Builtin shuffle, Word lane, Word operand)
{
    const Word source = shuffle == BUILTIN_WARP_SHUFFLE        ? operand
                        : shuffle == BUILTIN_WARP_SHUFFLE_UP   ? lane - operand
                        : shuffle == BUILTIN_WARP_SHUFFLE_DOWN ? lane + operand
                                                               : lane ^ operand;
    return source < WARP_SIZE ? source : lane;
}

void evaluate_warp_operation(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Word *values = sound_operand(evaluator, node, 0, threads),
               *last = sound_operand(evaluator, node, node->operands.count - 1, threads);
    Word *result = column_of(evaluator, node).words;
    uint32_t present[LIMIT_BLOCK_THREADS / WARP_SIZE] = {0};
    FOR_THREADS (thread, threads)
        present[thread / WARP_SIZE] |= 1U << thread % WARP_SIZE;
    FOR_THREADS (thread, threads) {
        const uint32_t lane = thread % WARP_SIZE, lanes = present[thread / WARP_SIZE];
        const Word *warp = values + (thread - lane), source = source_lane(node->builtin, lane, last[thread]);
        if (builtin_is_shuffle(node->builtin))
            result[thread] = lanes >> source & 1 ? warp[source] : 0;
        else
            result[thread] = reduce_warp(node, warp, lanes);
    }
}
