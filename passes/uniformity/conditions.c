/* Narrowing by conditions. In the arm where `i < 1024` holds, `i` is below 1024, and after `assume(n % 256 ==
 * 0)`, `n` is a multiple of 256.
 *
 * Only a value's range and congruence are narrowed, never how it varies between threads. That must still be
 * right when the threads of the other arm reconverge.
 */
#include "passes/uniformity/walk.h"

#include "ir/query.h"

/* Looks through conversions between integers, and gives the size of the narrowest type on the way. */
static const Expression *strip_conversions(const Expression *expression, uint64_t *narrowest)
{
    *narrowest = expression->type->size;
    while (expression->kind == EXPRESSION_CONVERT && type_is_integer(expression->type) &&
           type_is_integral(expression->operands[0]->type)) {
        expression = expression->operands[0];
        if (expression->type->size < *narrowest)
            *narrowest = expression->type->size;
    }
    return expression;
}

static bool survives_conversions(KernelWalk *walk, const Expression *expression, const Expression *leaf)
{
    Fact value = fact_wrap(walk_reevaluate(walk, leaf), leaf->type, walk->state.shape);
    for (; expression != leaf; expression = expression->operands[0])
        if (!fact_fits(&value, expression->type))
            return false;
    return true;
}

static Fact low_bits_of(const Fact *knowledge, uint64_t size)
{
    Fact low_bits = fact_unknown(0, NULL);
    fact_set_congruence(&low_bits, wide_gcd(knowledge->modulus, (Wide)1 << 8 * size), knowledge->residue);
    return low_bits;
}

static bool is_private_load(const Expression *expression)
{
    return expression->kind == EXPRESSION_LOAD && place_space(expression->operands[0]) == SPACE_PRIVATE;
}

/* Applies what is known of an expression's value to the variable or the coordinate behind it. */
static void narrow(KernelWalk *walk, const Expression *expression, Fact knowledge)
{
    uint64_t narrowest;
    const Expression *leaf = strip_conversions(expression, &narrowest);
    bool is_coordinate = leaf->kind == EXPRESSION_COORDINATE;
    if (!walk->state.is_reachable || !type_is_integral(leaf->type) ||
        !(is_coordinate || is_private_load(leaf)))
        return;
    const Type *reading = leaf->type;
    if (leaf != expression && !survives_conversions(walk, expression, leaf)) {
        bool keeps_bits = narrowest == leaf->type->size && type_is_integer(leaf->type);
        bool tells_divisors = knowledge.modulus > 1 || knowledge.block_multiples;
        if (keeps_bits && !is_coordinate && expression->type->size == narrowest && tells_divisors)
            reading = expression->type;
        else if (!keeps_bits || knowledge.range.low < 0 ||
                 !fact_fits(&knowledge, type_integer(narrowest, true)))
            knowledge = low_bits_of(&knowledge, narrowest);
    }
    if (is_coordinate) {
        walk->state.is_reachable = walk_narrow_coordinate(walk, leaf, &knowledge);
    } else {
        Fact address = walk_reevaluate(walk, leaf->operands[0]);
        walk->state.is_reachable = walk_narrow(walk, &address, leaf->type, reading, &knowledge);
    }
}

typedef struct {
    const Expression *expression;
    Fact value; /* It has been wrapped into the expression's type. */
} Comparand;

static void learn_order(KernelWalk *walk, const Comparand *lesser, const Comparand *greater, bool is_strict)
{
    const Type *type = lesser->expression->type;
    narrow(walk, lesser->expression,
           fact_between(type_range(type).low, greater->value.range.high - is_strict));

    Fact above = fact_between(lesser->value.range.low + is_strict, type_range(type).high);
    unsigned axis = is_strict ? 1U << lesser->value.symbol_axis : 0;
    above.above_global = lesser->value.above_global | (lesser->value.symbol == SYMBOL_GLOBAL ? axis : 0);
    above.above_thread =
        lesser->value.above_thread | above.above_global | (lesser->value.symbol == SYMBOL_THREAD ? axis : 0);
    narrow(walk, greater->expression, above);
}

/* If `x % d` or `x & (d - 1)` is known to be zero, `x` is a multiple of `d`. */
static void learn_divisor(KernelWalk *walk, const Expression *zero)
{
    uint64_t narrowest;
    const Expression *operation = strip_conversions(zero, &narrowest);
    if (!walk->state.is_reachable || operation->kind != EXPRESSION_BINARY ||
        narrowest < operation->type->size ||
        (operation->operation != OPERATION_REMAINDER && operation->operation != OPERATION_BIT_AND))
        return;
    Fact divisor =
        fact_wrap(walk_reevaluate(walk, operation->operands[1]), operation->type, walk->state.shape);
    fact_fold_strides(&divisor, AXIS_ALL);
    Fact multiple = fact_unknown(0, NULL);
    if (operation->operation == OPERATION_REMAINDER && divisor.range.low > 0) {
        fact_set_congruence(&multiple, fact_factor(divisor), 0);
        multiple.block_multiples = divisor.block_multiples;
    } else if (operation->operation == OPERATION_BIT_AND && fact_is_constant(&divisor) &&
               divisor.range.low >= 0) {
        fact_set_congruence(&multiple, (divisor.range.low + 1) & ~divisor.range.low, 0);
    }
    narrow(walk, operation->operands[0], multiple);
}

static void learn_equality(KernelWalk *walk, const Comparand *side, Fact other, bool is_equal)
{
    if (is_equal) {
        fact_fold_strides(&other, AXIS_ALL);
        narrow(walk, side->expression, other);
        if (other.range.low == 0 && other.range.high == 0)
            learn_divisor(walk, side->expression);
    } else if (fact_is_constant(&other) &&
               (side->value.range.low == other.range.low || side->value.range.high == other.range.low)) {
        narrow(walk, side->expression,
               fact_between(side->value.range.low + (side->value.range.low == other.range.low),
                            side->value.range.high - (side->value.range.high == other.range.low)));
    }
}

static void learn_comparison(KernelWalk *walk, Operation operation, const Comparand *left,
                             const Comparand *right, bool holds)
{
    if (operation == OPERATION_EQUAL || operation == OPERATION_NOT_EQUAL) {
        bool is_equal = (operation == OPERATION_EQUAL) == holds;
        learn_equality(walk, left, right->value, is_equal);
        if (right->expression)
            learn_equality(walk, right, left->value, is_equal);
        return;
    }
    bool is_strict = (operation == OPERATION_LESS || operation == OPERATION_GREATER) == holds;
    bool is_rising = (operation == OPERATION_LESS || operation == OPERATION_LESS_EQUAL) == holds;
    learn_order(walk, is_rising ? left : right, is_rising ? right : left, is_strict);
}

/* With a NULL `right`, the comparison is with zero. */
static Fact branch_on_comparison(KernelWalk *walk, Operation operation, const Expression *left,
                                 const Expression *right, FlowState *outcomes[2])
{
    const Type *type = left->type;
    Comparand sides[2] = {{left, walk_evaluate(walk, left).fact},
                          {right, right ? walk_evaluate(walk, right).fact : fact_constant(0)}};
    FlowState before = walk->state;
    Fact truth = fact_binary(operation, type, sides[0].value, sides[1].value, before.shape);
    bool narrows = type_is_integral(type) && !fact_is_constant(&truth) && walk->reevaluations == 0;
    for (unsigned index = 0; narrows && index < 2; index++)
        sides[index].value = fact_wrap(sides[index].value, type, before.shape);
    for (unsigned holds = 0; holds < 2; holds++) {
        walk->state.is_reachable = range_contains(truth.range, holds);
        if (narrows)
            learn_comparison(walk, operation, &sides[0], &sides[1], holds);
        *outcomes[holds] = walk->state;
        walk->state = before;
    }
    return truth;
}

/* `decided` is the outcome that the first operand can bring about alone: false for &&, true for ||. */
static Fact branch_on_logic(KernelWalk *walk, const Expression *logic, bool decided, FlowState *outcomes[2])
{
    FlowState first[2];
    Fact truth = walk_branch(walk, logic->operands[0], &first[true], &first[false]);
    *outcomes[false] = *outcomes[true] = (FlowState){0};
    if (first[!decided].is_reachable) {
        FlowState before = walk->state;
        walk->state = first[!decided];
        Fact second = walk_branch(walk, logic->operands[1], outcomes[true], outcomes[false]);
        truth = fact_unknown_from(&truth, &second);
        before.ordering = walk->state.ordering;
        walk->state = before;
    }
    *outcomes[decided] = state_join(&walk->budget, outcomes[decided], &first[decided]);
    return truth;
}

bool expression_is_test(const Expression *expression)
{
    if (expression->kind == EXPRESSION_CONVERT)
        return expression->type->kind == TYPE_BOOL;
    if (expression->kind == EXPRESSION_UNARY)
        return expression->operation == OPERATION_NOT;
    return expression->kind == EXPRESSION_BINARY && expression->operation >= OPERATION_EQUAL;
}

static Fact branch_on(KernelWalk *walk, const Expression *condition, FlowState *outcomes[2])
{
    if (!expression_is_test(condition))
        return branch_on_comparison(walk, OPERATION_NOT_EQUAL, condition, NULL, outcomes);
    Expression *const *operands = condition->operands;
    if (condition->kind == EXPRESSION_CONVERT)
        return branch_on_comparison(walk, OPERATION_NOT_EQUAL, operands[0], NULL, outcomes);
    if (condition->operation == OPERATION_NOT)
        return walk_branch(walk, operands[0], outcomes[false], outcomes[true]);
    if (operation_is_comparison(condition->operation))
        return branch_on_comparison(walk, condition->operation, operands[0], operands[1], outcomes);
    return branch_on_logic(walk, condition, condition->operation == OPERATION_OR, outcomes);
}

Fact walk_branch(KernelWalk *walk, const Expression *condition, FlowState *holds, FlowState *fails)
{
    Fact variation = branch_on(walk, condition, (FlowState *[2]){fails, holds});
    if (!holds->is_reachable || !fails->is_reachable)
        return fact_constant(holds->is_reachable);
    return fact_truth(fact_axes(&variation), variation.cause);
}
