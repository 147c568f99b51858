/* Evaluates expressions over facts.
 *
 * The contents of shared and global memory are not followed. A load from them varies just as its address
 * does, unless common_memory.c finds that a write may come between two threads' loads.
 */
#include "passes/uniformity/walk.h"

#include "ir/query.h"

static AbstractValue scalar(Fact fact)
{
    return (AbstractValue){.fact = fact};
}

static Fact operand_fact(KernelWalk *walk, const Expression *expression, uint32_t index)
{
    return walk_evaluate(walk, expression->operands[index]).fact;
}

Fact walk_divergence_source(KernelWalk *walk, const Expression *expression)
{
    Cause source = {.kind = CAUSE_SOURCE, .span = expression->span, .expression = expression};
    return fact_unknown(AXIS_ALL, cause_allocate(&walk->budget, source));
}

static bool is_suspect(const KernelWalk *walk, const Expression *expression)
{
    return walk->uniformity->suspects && map_get(walk->uniformity->suspects, expression);
}

/* An unknown value that varies along the axes of all the operands. */
static Fact unknown_from_operands(KernelWalk *walk, const Expression *expression)
{
    Fact mixed = fact_unknown(0, NULL);
    for (uint32_t index = 0; index < expression->operand_count; index++) {
        AbstractValue operand = walk_evaluate(walk, expression->operands[index]);
        Fact collapsed = value_collapse(&walk->budget, &operand);
        mixed = fact_unknown_from(&mixed, &collapsed);
    }
    return mixed;
}

/* ---- Addresses ---- */

static Fact advance(const KernelWalk *walk, const Fact *address, const Fact *count, uint64_t size)
{
    Fact step = fact_constant(size), bytes = fact_multiply(count, &step);
    Fact advanced = fact_add(address, &bytes);
    advanced.target = address->target;
    advanced.targets = address->targets;
    return fact_simplify(advanced, walk->state.shape);
}

static Fact evaluate_index(KernelWalk *walk, const Expression *index, AddressSpace space)
{
    Fact fact = walk_evaluate(walk, index).fact;
    if (index->type->size < sizeof(uint64_t))
        return fact_wrap(fact, index->type, walk->state.shape);
    /* An address wraps just as a 64-bit index does, so only an offset into a private variable must be
     * wrapped. */
    return space == SPACE_PRIVATE ? fact_wrap(fact, type_scalar(TYPE_LONG), walk->state.shape) : fact;
}

/* `is_address` allows the element one past the last. */
static Fact locate(KernelWalk *walk, const Expression *place, bool is_address);

static Fact locate_element(KernelWalk *walk, const Expression *element, bool is_address)
{
    const Expression *row = element->operands[0];
    Fact start = locate(walk, row, false);
    Fact index = evaluate_index(walk, element->operands[1], place_space(row));
    const bool has_fixed_length =
        place_space(row) == SPACE_PRIVATE || (place_space(row) == SPACE_SHARED && row->type->count > 1);
    if (row->kind == EXPRESSION_MEMBER && start.target && has_fixed_length) {
        /* An index into an array in a struct is taken to be in bounds, so it cannot reach the neighbouring
         * fields. Elsewhere it may be a flexible array in its older spelling. */
        Fact inside = index, bounds = fact_between(0, (Wide)row->type->count - !is_address);
        if (fact_meet(&inside, &bounds))
            index = inside;
    }
    return advance(walk, &start, &index, element->type->size);
}

static Fact locate(KernelWalk *walk, const Expression *place, bool is_address)
{
    if (place->kind == EXPRESSION_VARIABLE)
        return variable_is_private(place->variable) ? walk_address_of(walk, place->variable)
                                                    : walk_common_address(walk, place->variable);
    if (place->kind == EXPRESSION_DEREFERENCE)
        return operand_fact(walk, place, 0);
    if (place->kind == EXPRESSION_ELEMENT)
        return locate_element(walk, place, is_address);
    Fact start = locate(walk, place->operands[0], false), one = fact_constant(1);
    return advance(walk, &start, &one, place->operands[0]->type->fields.items[place->member].offset);
}

Fact walk_locate(KernelWalk *walk, const Expression *place)
{
    return locate(walk, place, false);
}

static AbstractValue evaluate_load(KernelWalk *walk, const Expression *load)
{
    const Expression *place = load->operands[0];
    Fact address = walk_locate(walk, place);
    if (place_space(place) == SPACE_PRIVATE)
        return walk_load(walk, &address, place->type);
    return scalar(is_suspect(walk, load) ? walk_divergence_source(walk, load)
                                         : walk_common_load(walk, load, &address, place_space(place)));
}

static AbstractValue evaluate_offset(KernelWalk *walk, const Expression *offset)
{
    Fact pointer = operand_fact(walk, offset, 0);
    Fact index = evaluate_index(walk, offset->operands[1], offset->type->space);
    return scalar(advance(walk, &pointer, &index, offset->type->element->size));
}

static AbstractValue evaluate_distance(KernelWalk *walk, const Expression *distance)
{
    Fact bytes = fact_binary(OPERATION_SUBTRACT, type_scalar(TYPE_ULONG), operand_fact(walk, distance, 0),
                             operand_fact(walk, distance, 1), walk->state.shape);
    return scalar(fact_unknown_from(&bytes, &bytes));
}

/* ---- Arithmetic ---- */

static Fact compute_lane(const KernelWalk *walk, const Expression *expression, Fact first, Fact second)
{
    ThreadExtents shape = walk->state.shape;
    const Type *type = type_lane(expression->operands[0]->type);
    first = fact_simplify(first, shape);
    if (expression->kind == EXPRESSION_CONVERT)
        return fact_convert(first, type, type_lane(expression->type), shape);
    if (expression->kind == EXPRESSION_BINARY)
        return fact_binary(expression->operation, type, first, fact_simplify(second, shape), shape);
    /* -x is 0 - x, and ~x is -1 - x. */
    Fact minuend = fact_constant(expression->operation == OPERATION_NEGATE ? 0 : -1);
    return fact_binary(OPERATION_SUBTRACT, type, minuend, first, shape);
}

static const AbstractValue **new_parts(KernelWalk *walk, AbstractValue *whole, uint32_t count)
{
    const AbstractValue **parts = budget_allocate(&walk->budget, count, sizeof *parts);
    *whole = (AbstractValue){.parts = parts, .part_count = count};
    return parts;
}

static AbstractValue evaluate_arithmetic(KernelWalk *walk, const Expression *expression)
{
    if (expression->type->kind == TYPE_VECTOR && type_is_floating(expression->type->element))
        return scalar(unknown_from_operands(walk, expression));
    AbstractValue first = walk_evaluate(walk, expression->operands[0]);
    AbstractValue second =
        expression->operand_count > 1 ? walk_evaluate(walk, expression->operands[1]) : first;
    const Type *from = expression->operands[0]->type;
    if (from->kind == TYPE_POINTER && from->space == SPACE_PRIVATE && type_is_integer(expression->type))
        return scalar(walk_divergence_source(walk, expression));
    if (expression->type->kind != TYPE_VECTOR)
        return scalar(compute_lane(walk, expression, first.fact, second.fact));
    AbstractValue result;
    const AbstractValue **lanes = new_parts(walk, &result, type_lane_count(expression->type));
    for (uint32_t lane = 0; lane < result.part_count; lane++) {
        Fact fact =
            compute_lane(walk, expression, value_part(&first, lane)->fact, value_part(&second, lane)->fact);
        lanes[lane] = value_allocate(&walk->budget, scalar(fact));
    }
    return result;
}

static AbstractValue evaluate_select(KernelWalk *walk, const Expression *select)
{
    FlowState before = walk->state, arms[2];
    Fact condition = walk_branch(walk, select->operands[0], &arms[0], &arms[1]);
    const AbstractValue *chosen = NULL;
    for (unsigned arm = 0; arm < 2; arm++) {
        if (!arms[arm].is_reachable)
            continue;
        walk->state = arms[arm];
        const AbstractValue *value =
            value_allocate(&walk->budget, walk_evaluate(walk, select->operands[1 + arm]));
        before.ordering = ordering_join(before.ordering, walk->state.ordering);
        chosen = chosen ? value_join(&walk->budget, chosen, value) : value;
    }
    walk->state = before;
    return chosen ? *value_mark_varying(&walk->budget, chosen, fact_axes(&condition), condition.cause)
                  : scalar(fact_unknown(0, NULL));
}

/* ---- Vectors and aggregates ---- */

static AbstractValue evaluate_lanes(KernelWalk *walk, const Expression *expression)
{
    const AbstractValue *source = value_allocate(&walk->budget, walk_evaluate(walk, expression->operands[0]));
    if (expression->type->kind != TYPE_VECTOR)
        return *value_part(source, expression->lanes[0]);
    AbstractValue result;
    const AbstractValue **lanes = new_parts(walk, &result, type_lane_count(expression->type));
    for (uint32_t lane = 0; lane < result.part_count; lane++)
        lanes[lane] =
            expression->kind == EXPRESSION_SPLAT ? source : value_part(source, expression->lanes[lane]);
    return result;
}

static AbstractValue evaluate_compose(KernelWalk *walk, const Expression *compose)
{
    if (compose->operand_count == 0)
        return scalar(fact_constant(0));
    if (type_part_count(compose->type) == 0)
        return scalar(unknown_from_operands(walk, compose));
    AbstractValue result;
    const AbstractValue **parts = new_parts(walk, &result, type_part_count(compose->type));
    for (uint32_t index = 0; index < result.part_count; index++)
        parts[index] = value_allocate(&walk->budget, index < compose->operand_count
                                                         ? walk_evaluate(walk, compose->operands[index])
                                                         : scalar(fact_constant(0)));
    return result;
}

/* ---- Builtins ---- */

static Fact as_uniform(Fact fact)
{
    fact_fold_strides(&fact, AXIS_ALL);
    fact.base_axes = 0;
    return fact;
}

static AbstractValue evaluate_pure_builtin(KernelWalk *walk, const Expression *call)
{
    if (call->builtin == BUILTIN_ASSUME_UNIFORM) {
        AbstractValue value = walk_evaluate(walk, call->operands[0]);
        Fact fact = value.parts ? value_collapse(&walk->budget, &value) : value.fact;
        /* Values that are equal in their type may differ before they wrap. */
        if (type_is_integral(call->type))
            fact = fact_wrap(fact, call->type, walk->state.shape);
        return scalar(as_uniform(fact));
    }
    bool is_extremum =
        call->builtin == BUILTIN_MIN || call->builtin == BUILTIN_MAX || call->builtin == BUILTIN_CLAMP;
    if (!is_extremum || call->type->kind == TYPE_VECTOR)
        return scalar(unknown_from_operands(walk, call));
    ThreadExtents shape = walk->state.shape;
    Fact fact = operand_fact(walk, call, 0);
    fact = fact_extremum(call->builtin != BUILTIN_MIN, call->type, fact, operand_fact(walk, call, 1), shape);
    if (call->builtin == BUILTIN_CLAMP)
        fact = fact_extremum(false, call->type, fact, operand_fact(walk, call, 2), shape);
    return scalar(fact);
}

static Fact evaluate_warp_operation(KernelWalk *walk, const Expression *call)
{
    bool agrees = walk_is_one_warp(walk);
    if (warp_has_mask(call)) {
        Fact mask = operand_fact(walk, call, call->operand_count - 1);
        agrees &= !fact_axes(&mask);
    }
    if (builtin_is_shuffle(call->builtin)) {
        Fact value = operand_fact(walk, call, 0);
        Fact lane = fact_wrap(operand_fact(walk, call, 1), call->operands[1]->type, walk->state.shape);
        bool broadcasts =
            call->builtin == BUILTIN_WARP_SHUFFLE && !fact_axes(&lane) && lane.range.high < WARP_SIZE;
        agrees = !fact_axes(&value) || (agrees && broadcasts);
    } else {
        const Fact operands = unknown_from_operands(walk, call);
        agrees &= call->builtin != BUILTIN_WARP_MATCH || !fact_axes(&operands);
    }
    return agrees && !is_suspect(walk, call) ? fact_unknown(0, NULL) : walk_divergence_source(walk, call);
}

static Fact evaluate_atomic(KernelWalk *walk, const Expression *call)
{
    const Type *pointer = call->operands[0]->type;
    const Fact address = operand_fact(walk, call, 0);
    for (uint32_t index = 1; index < call->operand_count; index++)
        walk_evaluate(walk, call->operands[index]);
    walk_order_memory(walk, call);
    if (call->builtin == BUILTIN_ATOMIC_LOAD)
        return walk_common_load(walk, call, &address, pointer->space);
    walk_common_store(walk, call, &address, pointer->space, pointer->element);
    return walk_divergence_source(walk, call);
}

static AbstractValue evaluate_builtin(KernelWalk *walk, const Expression *call)
{
    BuiltinEffect effect = builtin_row(call->builtin)->effect;
    if (walk->uniformity->convergence->applies(call))
        walk_require_convergence(walk, call, NULL);
    if (effect == EFFECT_PURE)
        return evaluate_pure_builtin(walk, call);
    if (effect == EFFECT_WARP)
        return scalar(evaluate_warp_operation(walk, call));
    if (effect == EFFECT_ATOMIC)
        return scalar(evaluate_atomic(walk, call));
    if (call->builtin == BUILTIN_CLOCK || call->builtin == BUILTIN_ALLOCATE) {
        unknown_from_operands(walk, call);
        return scalar(walk_divergence_source(walk, call));
    }
    if (effect == EFFECT_PROMISE) {
        FlowState holds, fails;
        walk_branch(walk, call->operands[0], &holds, &fails);
        /* An assume() that cannot hold is ignored, or it would make the code after it unreachable and
         * unchecked. */
        if (holds.is_reachable)
            walk->state = holds;
    } else {
        unknown_from_operands(walk, call);
        walk_order_memory(walk, call);
    }
    return scalar(fact_unknown(0, NULL));
}

/* ---- Any expression ---- */

static AbstractValue evaluate_constant(const Expression *constant)
{
    if (type_is_integral(constant->type))
        return scalar(fact_constant(scalar_to_wide(constant->type, constant->constant)));
    return scalar(constant->type->kind == TYPE_POINTER ? fact_constant(0) : fact_unknown(0, NULL));
}

static AbstractValue evaluate_kind(KernelWalk *walk, const Expression *expression)
{
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        return evaluate_constant(expression);
    case EXPRESSION_COORDINATE:
        return scalar(walk_coordinate(walk, expression));
    case EXPRESSION_LOAD:
        return evaluate_load(walk, expression);
    case EXPRESSION_ADDRESS:
        return scalar(locate(walk, expression->operands[0], true));
    case EXPRESSION_OFFSET:
        return evaluate_offset(walk, expression);
    case EXPRESSION_DISTANCE:
        return evaluate_distance(walk, expression);
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
    case EXPRESSION_CONVERT:
        return evaluate_arithmetic(walk, expression);
    case EXPRESSION_SELECT:
        return evaluate_select(walk, expression);
    case EXPRESSION_SPLAT:
    case EXPRESSION_SWIZZLE:
        return evaluate_lanes(walk, expression);
    case EXPRESSION_COMPOSE:
        return evaluate_compose(walk, expression);
    case EXPRESSION_BUILTIN:
        return evaluate_builtin(walk, expression);
    case EXPRESSION_CALL:
        return walk_call(walk, expression);
    default:
        return scalar(unknown_from_operands(walk, expression));
    }
}

AbstractValue walk_evaluate(KernelWalk *walk, const Expression *expression)
{
    budget_charge(&walk->budget, 1);
    if (expression_is_test(expression)) {
        FlowState holds, fails;
        return scalar(walk_branch(walk, expression, &holds, &fails));
    }
    AbstractValue value = evaluate_kind(walk, expression);
    if (!value.parts)
        value.fact = fact_simplify(value.fact, walk->state.shape);
    return value;
}

Fact walk_reevaluate(KernelWalk *walk, const Expression *expression)
{
    walk->reevaluations++;
    Fact fact = expression_is_place(expression) ? walk_locate(walk, expression)
                                                : walk_evaluate(walk, expression).fact;
    walk->reevaluations--;
    return fact;
}
