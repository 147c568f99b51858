/* The symbolic value of an expression. Integers are exact, bit for bit. Floating operations are uninterpreted
 * functions: equal operands give equal results, and nothing more is known. */
#include "checker/prover/executor.h"
#include "ir/fold.h"
#include "ir/query.h"

#include <string.h>

/* Names an operation for TERM_OPAQUE, so that only the same operation on the same types is equal to it. */
static int64_t tag_of(const Expression *expression)
{
    int64_t detail = expression->kind == EXPRESSION_BUILTIN ? (int64_t)expression->builtin
                     : expression->kind == EXPRESSION_UNARY || expression->kind == EXPRESSION_BINARY
                         ? (int64_t)expression->operation
                         : 0;
    return (((detail * 64) + expression->kind) * 64 + type_lane(expression->operands[0]->type)->kind) * 64 +
           type_lane(expression->type)->kind;
}

static Term *opaque(Executor *executor, const Expression *expression, Term *first, Term *second)
{
    return term_opaque(executor->terms, type_width(type_lane(expression->type)), tag_of(expression), first,
                       second);
}

static Term *constant_term(Executor *executor, const Type *type, Scalar scalar)
{
    unsigned char bytes[sizeof(int64_t)] = {0};
    int64_t bits;
    scalar_store(type, scalar, bytes);
    memcpy(&bits, bytes, sizeof bits);
    return term_constant(executor->terms, type_width(type), bits);
}

static Scalar constant_scalar(const Type *type, const Term *term)
{
    return scalar_load(type, &term->bits);
}

static SymbolicValue zero_value(Executor *executor, const Type *type)
{
    SymbolicValue value = value_unknown(executor, type, false);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = term_constant(executor->terms, value.parts[i]->width, 0);
    return value;
}

/* ---- Addresses ---- */

Term *evaluate_index(Executor *executor, const Expression *index)
{
    return term_resize(executor->terms, evaluate_scalar(executor, index), 64, type_is_signed(index->type));
}

static Term *advance(TermTable *terms, Term *offset, Term *index, const Type *element)
{
    return term_binary(terms, TERM_ADD, offset,
                       term_with(terms, TERM_MULTIPLY, index, (int64_t)element->size));
}

SymbolicAddress evaluate_pointer(Executor *executor, const Expression *pointer)
{
    SymbolicValue value = evaluate_value(executor, pointer);
    return (SymbolicAddress){value.parts[0], value.parts[1], pointer->type->space, NULL};
}

static SymbolicValue pointer_value(Executor *executor, SymbolicAddress address)
{
    SymbolicValue value = value_new(executor, 2);
    value.parts[0] = address.offset;
    value.parts[1] = address.object;
    return value;
}

static SymbolicAddress evaluate_element(Executor *executor, const Expression *element, bool is_accessed)
{
    TermTable *terms = executor->terms;
    const Expression *array = element->operands[0];
    SymbolicAddress address = evaluate_place(executor, array, is_accessed);
    Term *index = evaluate_index(executor, element->operands[1]);
    address.offset = advance(terms, address.offset, index, element->type);
    if (is_accessed && address.space == SPACE_SHARED && array->type->count) {
        Term *is_inside = term_with(terms, TERM_LESS, index, (int64_t)array->type->count);
        address.subscripts_fit =
            address.subscripts_fit ? term_and(terms, address.subscripts_fit, is_inside) : is_inside;
    }
    return address;
}

SymbolicAddress evaluate_place(Executor *executor, const Expression *place, bool is_accessed)
{
    TermTable *terms = executor->terms;
    if (place->kind == EXPRESSION_VARIABLE) {
        const SymbolicObject *object = symbolic_object(executor, place->variable);
        return (SymbolicAddress){term_constant(terms, 64, 0),
                                 term_constant(terms, OBJECT_WIDTH, object->number), object->space, NULL};
    }
    const Expression *whole = place->operands[0];
    if (place->kind == EXPRESSION_DEREFERENCE)
        return evaluate_pointer(executor, whole);
    if (place->kind == EXPRESSION_ELEMENT)
        return evaluate_element(executor, place, is_accessed);
    SymbolicAddress address = evaluate_place(executor, whole, is_accessed);
    address.offset =
        term_with(terms, TERM_ADD, address.offset, (int64_t)whole->type->fields.items[place->member].offset);
    if (!is_accessed && address.space == SPACE_SHARED && place->type->kind == TYPE_ARRAY)
        return address_narrow(executor, address, place->type->size);
    return address;
}

/* ---- Integers ---- */

static Term *less(TermTable *terms, const Type *type, Term *left, Term *right)
{
    return term_binary(terms, type_is_signed(type) ? TERM_LESS_SIGNED : TERM_LESS, left, right);
}

static Term *compare(TermTable *terms, Operation operation, const Type *type, Term *left, Term *right)
{
    switch (operation) {
    case OPERATION_EQUAL:
        return term_binary(terms, TERM_EQUAL, left, right);
    case OPERATION_NOT_EQUAL:
        return term_not(terms, term_binary(terms, TERM_EQUAL, left, right));
    case OPERATION_LESS:
        return less(terms, type, left, right);
    case OPERATION_GREATER:
        return less(terms, type, right, left);
    case OPERATION_LESS_EQUAL:
        return term_not(terms, less(terms, type, right, left));
    default:
        return term_not(terms, less(terms, type, left, right));
    }
}

static Term *integer_binary(Executor *executor, const Expression *expression, Term *left, Term *right)
{
    /* Each row has the unsigned operation and then the signed one. */
    static const TermKind kinds[][2] = {
        [OPERATION_ADD] = {TERM_ADD, TERM_ADD},
        [OPERATION_SUBTRACT] = {TERM_SUBTRACT, TERM_SUBTRACT},
        [OPERATION_MULTIPLY] = {TERM_MULTIPLY, TERM_MULTIPLY},
        [OPERATION_DIVIDE] = {TERM_DIVIDE, TERM_DIVIDE_SIGNED},
        [OPERATION_REMAINDER] = {TERM_REMAINDER, TERM_REMAINDER_SIGNED},
        [OPERATION_BIT_AND] = {TERM_AND, TERM_AND},
        [OPERATION_BIT_OR] = {TERM_OR, TERM_OR},
        [OPERATION_BIT_XOR] = {TERM_XOR, TERM_XOR},
        [OPERATION_SHIFT_LEFT] = {TERM_SHIFT_LEFT, TERM_SHIFT_LEFT},
        [OPERATION_SHIFT_RIGHT] = {TERM_SHIFT_RIGHT, TERM_SHIFT_RIGHT_SIGNED},
    };
    TermTable *terms = executor->terms;
    Operation operation = expression->operation;
    const Type *type = type_lane(expression->operands[0]->type);
    if (operation_is_comparison(operation))
        return compare(terms, operation, type, left, right);
    if (operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT)
        right = term_with(terms, TERM_AND, right, left->width - 1);
    Term *result = term_binary(terms, kinds[operation][type_is_signed(type)], left, right);
    if (operation != OPERATION_DIVIDE && operation != OPERATION_REMAINDER)
        return result == executor->spelled_number ? executor->thread_number : result;
    Term *is_undefined = term_with(terms, TERM_EQUAL, right, 0);
    if (type_is_signed(type))
        is_undefined = term_or(terms, is_undefined,
                               term_and(terms, term_with(terms, TERM_EQUAL, right, -1),
                                        term_with(terms, TERM_EQUAL, left, range_of_width(left->width).low)));
    return term_select(terms, is_undefined, opaque(executor, expression, left, right), result);
}

static Term *extremum(TermTable *terms, const Type *type, bool is_minimum, Term *left, Term *right)
{
    Term *is_less = less(terms, type, left, right);
    return is_minimum ? term_select(terms, is_less, left, right) : term_select(terms, is_less, right, left);
}

static Term *count_bits(TermTable *terms, Builtin builtin, Term *value)
{
    unsigned width = value->width;
    Term *count = term_constant(terms, width, builtin == BUILTIN_CLZ ? width : 0);
    for (unsigned i = 0; i < width; i++) {
        Term *bit = term_with(terms, TERM_AND, term_with(terms, TERM_SHIFT_RIGHT, value, i), 1);
        count = builtin == BUILTIN_POPCOUNT ? term_binary(terms, TERM_ADD, count, bit)
                                            : term_select(terms, term_with(terms, TERM_EQUAL, bit, 0), count,
                                                          term_constant(terms, width, width - 1 - i));
    }
    return count;
}

/* Returns NULL for a builtin that is left opaque. */
static Term *integer_builtin(TermTable *terms, Builtin builtin, const Type *type, Term *const *operands)
{
    Term *first = operands[0], *zero = term_constant(terms, first->width, 0);
    switch (builtin) {
    case BUILTIN_MIN:
    case BUILTIN_MAX:
        return extremum(terms, type, builtin == BUILTIN_MIN, first, operands[1]);
    case BUILTIN_CLAMP:
        return extremum(terms, type, true, extremum(terms, type, false, first, operands[1]), operands[2]);
    case BUILTIN_ABS:
        return type_is_signed(type)
                   ? extremum(terms, type, false, first, term_binary(terms, TERM_SUBTRACT, zero, first))
                   : first;
    case BUILTIN_POPCOUNT:
    case BUILTIN_CLZ:
        return count_bits(terms, builtin, first);
    case BUILTIN_MULTIPLY_HIGH:
        if (first->width == 64)
            return NULL;
        Term *product = term_binary(terms, TERM_MULTIPLY, term_resize(terms, first, 64, type_is_signed(type)),
                                    term_resize(terms, operands[1], 64, type_is_signed(type)));
        return term_resize(terms, term_with(terms, TERM_SHIFT_RIGHT, product, first->width), first->width,
                           false);
    default:
        return NULL;
    }
}

/* ---- Operations that work lane by lane ---- */

static Term *convert_lane(Executor *executor, const Expression *conversion, Term *operand)
{
    const Type *from = type_lane(conversion->operands[0]->type), *to = type_lane(conversion->type);
    Scalar folded;
    if (!type_is_floating(from) && to->kind == TYPE_BOOL)
        return term_not(executor->terms, term_with(executor->terms, TERM_EQUAL, operand, 0));
    if (!type_is_floating(from) && !type_is_floating(to))
        return term_resize(executor->terms, operand, type_width(to), type_is_signed(from));
    if (term_is_constant(operand) &&
        fold_conversion(from, to, constant_scalar(from, operand), &folded) == FOLD_OK)
        return constant_term(executor, to, folded);
    return opaque(executor, conversion, operand, NULL);
}

static Term *compute_lane(Executor *executor, const Expression *expression, Term *const *operands)
{
    TermTable *terms = executor->terms;
    const Type *type = type_lane(expression->operands[0]->type);
    Term *result = NULL;
    if (expression->kind == EXPRESSION_CONVERT)
        return convert_lane(executor, expression, operands[0]);
    if (type_is_floating(type))
        result = NULL;
    else if (expression->kind == EXPRESSION_BINARY)
        result = integer_binary(executor, expression, operands[0], operands[1]);
    else if (expression->kind == EXPRESSION_BUILTIN)
        result = integer_builtin(terms, expression->builtin, type, operands);
    else if (expression->operation == OPERATION_NEGATE)
        result = term_binary(terms, TERM_SUBTRACT, term_constant(terms, operands[0]->width, 0), operands[0]);
    else
        result = term_with(terms, TERM_XOR, operands[0], -1);
    if (!result)
        result = opaque(executor, expression, operands[0], operands[1]);
    if (type_is_floating(type) && operands[2])
        result = opaque(executor, expression, term_opaque(terms, 64, -1, result, NULL), operands[2]);
    return result;
}

/* An opaque value that depends on all the parts of `inputs`, and on nothing else. */
static SymbolicValue opaque_value(Executor *executor, const Expression *expression,
                                  const SymbolicValue *inputs)
{
    Term *all = executor->terms->no;
    for (uint32_t i = 0; i < expression->operand_count; i++)
        for (size_t part = 0; part < inputs[i].count; part++)
            all = term_opaque(executor->terms, 64, tag_of(expression), all, inputs[i].parts[part]);
    SymbolicValue value = zero_value(executor, expression->type);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = term_opaque(executor->terms, value.parts[i]->width, -2 - (int64_t)i, all, NULL);
    return value;
}

static SymbolicValue evaluate_lanes(Executor *executor, const Expression *expression)
{
    SymbolicValue inputs[3] = {0};
    for (uint32_t i = 0; i < expression->operand_count; i++)
        inputs[i] = evaluate_value(executor, expression->operands[i]);
    if (inputs[0].count != type_lane_count(expression->type))
        return opaque_value(executor, expression, inputs);
    if (expression->kind == EXPRESSION_BITCAST)
        return inputs[0];
    SymbolicValue value = value_new(executor, inputs[0].count);
    for (size_t lane = 0; lane < value.count; lane++) {
        Term *operands[COUNT_OF(inputs)] = {0};
        for (uint32_t i = 0; i < expression->operand_count; i++)
            operands[i] = inputs[i].parts[lane];
        value.parts[lane] = compute_lane(executor, expression, operands);
    }
    return value;
}

/* ---- The rest ---- */

static SymbolicValue evaluate_if(Executor *executor, Term *condition, const Expression *expression)
{
    if (condition == executor->terms->no)
        return zero_value(executor, expression->type);
    SymbolicState before = executor->state;
    executor->state.path = path_extend(executor, before.path, condition, false);
    SymbolicValue value = evaluate_value(executor, expression);
    executor->state = before;
    return value;
}

static SymbolicValue evaluate_selection(Executor *executor, const Expression *selection)
{
    Term *condition = evaluate_scalar(executor, selection->operands[0]);
    SymbolicValue chosen = evaluate_if(executor, condition, selection->operands[1]);
    SymbolicValue otherwise =
        evaluate_if(executor, term_not(executor->terms, condition), selection->operands[2]);
    return value_select(executor, condition, chosen, otherwise);
}

static Term *evaluate_logic(Executor *executor, const Expression *expression)
{
    TermTable *terms = executor->terms;
    bool is_and = expression->operation == OPERATION_AND;
    Term *left = evaluate_scalar(executor, expression->operands[0]);
    Term *right =
        evaluate_if(executor, is_and ? left : term_not(terms, left), expression->operands[1]).parts[0];
    return is_and ? term_and(terms, left, right) : term_or(terms, left, right);
}

/* A pointer from the host may be null, whatever buffer it stands for. */
static bool is_made_by_kernel(AddressSpace space)
{
    return space == SPACE_PRIVATE || space == SPACE_SHARED;
}

/* Compares or subtracts two pointers. The result is known only if they point into the same object. */
static Term *relate_pointers(Executor *executor, const Expression *expression)
{
    TermTable *terms = executor->terms;
    SymbolicAddress left = evaluate_pointer(executor, expression->operands[0]);
    SymbolicAddress right = evaluate_pointer(executor, expression->operands[1]);
    Term *within, *apart = term_unknown(terms, type_width(expression->type), true);
    if (expression->kind == EXPRESSION_DISTANCE) {
        within =
            term_with(terms, TERM_DIVIDE_SIGNED, term_binary(terms, TERM_SUBTRACT, left.offset, right.offset),
                      (int64_t)expression->operands[0]->type->element->size);
    } else {
        within = compare(terms, expression->operation, type_scalar(TYPE_LONG), left.offset, right.offset);
        bool is_equality = expression->operation <= OPERATION_NOT_EQUAL;
        if (is_equality && is_made_by_kernel(left.space) &&
            (left.object->range.high == 0 || right.object->range.high == 0))
            apart = expression->operation == OPERATION_EQUAL ? terms->no : terms->yes;
    }
    return term_select(terms, term_binary(terms, TERM_EQUAL, left.object, right.object), within, apart);
}

static SymbolicValue convert_pointer(Executor *executor, const Expression *conversion)
{
    SymbolicValue value = evaluate_value(executor, conversion->operands[0]);
    const Type *from = conversion->operands[0]->type;
    if (from->kind == conversion->type->kind)
        return value;
    if (conversion->type->kind == TYPE_BOOL && is_made_by_kernel(from->space))
        return value_of_term(
            executor, term_not(executor->terms, term_with(executor->terms, TERM_EQUAL, value.parts[1], 0)));
    return from->space == SPACE_PRIVATE ? value_unknown(executor, conversion->type, true)
                                        : opaque_value(executor, conversion, &value);
}

static SymbolicValue evaluate_composition(Executor *executor, const Expression *composition)
{
    bool is_other_field = composition->type->is_union && composition->member;
    SymbolicValue value = is_other_field ? value_unknown(executor, composition->type, true)
                                         : zero_value(executor, composition->type);
    size_t next = 0;
    for (uint32_t i = 0; i < composition->operand_count; i++) {
        SymbolicValue part = evaluate_value(executor, composition->operands[i]);
        for (size_t leaf = 0; leaf < part.count && next < value.count && !is_other_field; leaf++)
            value.parts[next++] = part.parts[leaf];
    }
    return value;
}

static SymbolicValue rearrange_lanes(Executor *executor, const Expression *expression)
{
    SymbolicValue source = evaluate_value(executor, expression->operands[0]);
    SymbolicValue value = value_new(executor, type_lane_count(expression->type));
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = source.parts[expression->kind == EXPRESSION_SPLAT ? 0 : expression->lanes[i]];
    return value;
}

static SymbolicValue promise_uniform(Executor *executor, const Expression *promise)
{
    SymbolicValue value = evaluate_value(executor, promise->operands[0]);
    executor->has_promises = true;
    for (size_t i = 0; i < value.count; i++) {
        Term *part = value.parts[i];
        if (!part->is_varying)
            continue;
        value.parts[i] = symbolic_uniform(executor, part->width, part->range);
        state_require(executor, &executor->state,
                      term_binary(executor->terms, TERM_EQUAL, value.parts[i], part), true);
    }
    return value;
}

static Term *coordinate_term(Executor *executor, Coordinate coordinate, unsigned axis)
{
    TermTable *terms = executor->terms;
    switch (coordinate) {
    case COORDINATE_THREAD:
        return executor->thread[axis];
    case COORDINATE_BLOCK:
        return executor->block[axis];
    case COORDINATE_BLOCK_SIZE:
        return executor->block_size[axis];
    case COORDINATE_GRID_SIZE:
        return executor->grid_size[axis];
    case COORDINATE_GLOBAL:
        return term_binary(
            terms, TERM_ADD,
            term_binary(terms, TERM_MULTIPLY, executor->block[axis], executor->block_size[axis]),
            executor->thread[axis]);
    default:
        return executor->lane;
    }
}

static SymbolicValue evaluate_binary(Executor *executor, const Expression *expression)
{
    if (expression->operands[0]->type->kind == TYPE_POINTER)
        return value_of_term(executor, relate_pointers(executor, expression));
    if (expression->operation == OPERATION_AND || expression->operation == OPERATION_OR)
        return value_of_term(executor, evaluate_logic(executor, expression));
    return evaluate_lanes(executor, expression);
}

static SymbolicValue evaluate_offset(Executor *executor, const Expression *expression)
{
    SymbolicAddress address = evaluate_pointer(executor, expression->operands[0]);
    address.offset = advance(executor->terms, address.offset,
                             evaluate_index(executor, expression->operands[1]), expression->type->element);
    return pointer_value(executor, address);
}

SymbolicValue evaluate_value(Executor *executor, const Expression *expression)
{
    Expression *const *operands = expression->operands;
    if (expression_is_action(expression))
        return execute_action(executor, expression);
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        return expression->type->kind == TYPE_POINTER
                   ? zero_value(executor, expression->type)
                   : value_of_term(executor, constant_term(executor, expression->type, expression->constant));
    case EXPRESSION_COORDINATE:
        return value_of_term(executor, coordinate_term(executor, expression->coordinate, expression->axis));
    case EXPRESSION_COUNT:
        return value_of_term(executor, symbolic_object(executor, expression->variable)->count);
    case EXPRESSION_LOAD:
        return load_value(executor, evaluate_place(executor, operands[0], true), expression->type,
                          place_qualifiers(operands[0]) & QUALIFIER_VOLATILE, operands[0]->span);
    case EXPRESSION_ADDRESS:
        return pointer_value(executor, evaluate_place(executor, operands[0], false));
    case EXPRESSION_OFFSET:
        return evaluate_offset(executor, expression);
    case EXPRESSION_DISTANCE:
    case EXPRESSION_BINARY:
        return evaluate_binary(executor, expression);
    case EXPRESSION_SELECT:
        return evaluate_selection(executor, expression);
    case EXPRESSION_CONVERT:
        return expression->type->kind == TYPE_POINTER || operands[0]->type->kind == TYPE_POINTER
                   ? convert_pointer(executor, expression)
                   : evaluate_lanes(executor, expression);
    case EXPRESSION_BUILTIN:
        if (expression->builtin == BUILTIN_DEFINED_IF)
            return value_select(executor, evaluate_scalar(executor, operands[1]),
                                evaluate_value(executor, operands[0]),
                                value_unknown(executor, expression->type, true));
        return expression->builtin == BUILTIN_ASSUME_UNIFORM ? promise_uniform(executor, expression)
                                                             : evaluate_lanes(executor, expression);
    case EXPRESSION_UNARY:
    case EXPRESSION_BITCAST:
        return evaluate_lanes(executor, expression);
    case EXPRESSION_SPLAT:
    case EXPRESSION_SWIZZLE:
        return rearrange_lanes(executor, expression);
    case EXPRESSION_COMPOSE:
        return evaluate_composition(executor, expression);
    default:
        return value_unknown(executor, expression->type, true);
    }
}

Term *evaluate_scalar(Executor *executor, const Expression *expression)
{
    return evaluate_value(executor, expression).parts[0];
}
