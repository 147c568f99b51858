/* The symbolic value of an expression. Integers are exact, bit for bit. Of floating arithmetic only this
 * is known: equal operands give equal results. */
#include "checker/prover/machine.h"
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

static Term *opaque(Machine *machine, const Expression *expression, Term *first, Term *second)
{
    return term_opaque(machine->terms, type_width(type_lane(expression->type)), tag_of(expression), first,
                       second);
}

static Term *constant_term(Machine *machine, const Type *type, Scalar scalar)
{
    unsigned char bytes[sizeof(int64_t)] = {0};
    int64_t bits;
    scalar_store(type, scalar, bytes);
    memcpy(&bits, bytes, sizeof bits);
    return term_constant(machine->terms, type_width(type), bits);
}

static Scalar constant_scalar(const Type *type, const Term *term)
{
    return scalar_load(type, &term->bits);
}

static Value zero_value(Machine *machine, const Type *type)
{
    Value value = value_unknown(machine, type, false);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = term_constant(machine->terms, value.parts[i]->width, 0);
    return value;
}

/* ---- Addresses ---- */

Term *evaluate_index(Machine *machine, const Expression *index)
{
    return term_resize(machine->terms, evaluate_scalar(machine, index), 64, type_is_signed(index->type));
}

static Term *advance(Terms *terms, Term *offset, Term *index, const Type *element)
{
    return term_binary(terms, TERM_ADD, offset,
                       term_with(terms, TERM_MULTIPLY, index, (int64_t)element->size));
}

Address evaluate_pointer(Machine *machine, const Expression *pointer)
{
    Value value = evaluate_value(machine, pointer);
    return (Address){value.parts[0], value.parts[1], pointer->type->space, NULL};
}

static Value pointer_value(Machine *machine, Address address)
{
    Value value = value_new(machine, 2);
    value.parts[0] = address.offset;
    value.parts[1] = address.object;
    return value;
}

static Address evaluate_element(Machine *machine, const Expression *element, bool is_accessed)
{
    Terms *terms = machine->terms;
    const Expression *array = element->operands[0];
    Address address = evaluate_place(machine, array, is_accessed);
    Term *index = evaluate_index(machine, element->operands[1]);
    address.offset = advance(terms, address.offset, index, element->type);
    if (is_accessed && address.space == SPACE_SHARED && array->type->count) {
        Term *is_inside = term_with(terms, TERM_LESS, index, (int64_t)array->type->count);
        address.keeps_to_rows =
            address.keeps_to_rows ? term_and(terms, address.keeps_to_rows, is_inside) : is_inside;
    }
    return address;
}

Address evaluate_place(Machine *machine, const Expression *place, bool is_accessed)
{
    Terms *terms = machine->terms;
    if (place->kind == EXPRESSION_VARIABLE) {
        const Object *object = symbolic_object(machine, place->variable);
        return (Address){term_constant(terms, 64, 0), term_constant(terms, OBJECT_WIDTH, object->number),
                         object->space, NULL};
    }
    const Expression *whole = place->operands[0];
    if (place->kind == EXPRESSION_DEREFERENCE)
        return evaluate_pointer(machine, whole);
    if (place->kind == EXPRESSION_ELEMENT)
        return evaluate_element(machine, place, is_accessed);
    Address address = evaluate_place(machine, whole, is_accessed);
    address.offset =
        term_with(terms, TERM_ADD, address.offset, (int64_t)whole->type->fields.items[place->member].offset);
    if (!is_accessed && address.space == SPACE_SHARED && place->type->kind == TYPE_ARRAY)
        return address_narrow(machine, address, place->type->size);
    return address;
}

/* ---- Integers ---- */

static Term *less(Terms *terms, const Type *type, Term *left, Term *right)
{
    return term_binary(terms, type_is_signed(type) ? TERM_LESS_SIGNED : TERM_LESS, left, right);
}

static Term *compare(Terms *terms, Operation operation, const Type *type, Term *left, Term *right)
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

static Term *integer_binary(Machine *machine, const Expression *expression, Term *left, Term *right)
{
    /* Without a sign, then with one. */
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
    Terms *terms = machine->terms;
    Operation operation = expression->operation;
    const Type *type = type_lane(expression->operands[0]->type);
    if (operation_is_comparison(operation))
        return compare(terms, operation, type, left, right);
    if (operation == OPERATION_SHIFT_LEFT || operation == OPERATION_SHIFT_RIGHT)
        right = term_with(terms, TERM_AND, right, left->width - 1);
    Term *result = term_binary(terms, kinds[operation][type_is_signed(type)], left, right);
    if (operation != OPERATION_DIVIDE && operation != OPERATION_REMAINDER)
        return result;
    Term *is_undefined = term_with(terms, TERM_EQUAL, right, 0);
    if (type_is_signed(type))
        is_undefined = term_or(terms, is_undefined,
                               term_and(terms, term_with(terms, TERM_EQUAL, right, -1),
                                        term_with(terms, TERM_EQUAL, left, range_of_width(left->width).low)));
    return term_select(terms, is_undefined, opaque(machine, expression, left, right), result);
}

static Term *extremum(Terms *terms, const Type *type, bool is_minimum, Term *left, Term *right)
{
    Term *is_less = less(terms, type, left, right);
    return is_minimum ? term_select(terms, is_less, left, right) : term_select(terms, is_less, right, left);
}

static Term *count_bits(Terms *terms, Builtin builtin, Term *value)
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

/* NULL for a builtin that is left opaque. */
static Term *integer_builtin(Terms *terms, Builtin builtin, const Type *type, Term *const *operands)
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

static Term *convert_lane(Machine *machine, const Expression *conversion, Term *operand)
{
    const Type *from = type_lane(conversion->operands[0]->type), *to = type_lane(conversion->type);
    Scalar folded;
    if (!type_is_floating(from) && to->kind == TYPE_BOOL)
        return term_not(machine->terms, term_with(machine->terms, TERM_EQUAL, operand, 0));
    if (!type_is_floating(from) && !type_is_floating(to))
        return term_resize(machine->terms, operand, type_width(to), type_is_signed(from));
    if (term_is_constant(operand) &&
        fold_conversion(from, to, constant_scalar(from, operand), &folded) == FOLD_OK)
        return constant_term(machine, to, folded);
    return opaque(machine, conversion, operand, NULL);
}

static Term *compute_lane(Machine *machine, const Expression *expression, Term *const *operands)
{
    Terms *terms = machine->terms;
    const Type *type = type_lane(expression->operands[0]->type);
    Term *result = NULL;
    if (expression->kind == EXPRESSION_CONVERT)
        return convert_lane(machine, expression, operands[0]);
    if (type_is_floating(type))
        result = NULL;
    else if (expression->kind == EXPRESSION_BINARY)
        result = integer_binary(machine, expression, operands[0], operands[1]);
    else if (expression->kind == EXPRESSION_BUILTIN)
        result = integer_builtin(terms, expression->builtin, type, operands);
    else if (expression->operation == OPERATION_NEGATE)
        result = term_binary(terms, TERM_SUBTRACT, term_constant(terms, operands[0]->width, 0), operands[0]);
    else
        result = term_with(terms, TERM_XOR, operands[0], -1);
    if (!result)
        result = opaque(machine, expression, operands[0], operands[1]);
    if (type_is_floating(type) && operands[2])
        result = opaque(machine, expression, term_opaque(terms, 64, -1, result, NULL), operands[2]);
    return result;
}

/* Some value that depends on all the parts of `input`, and on nothing else. */
static Value scrambled(Machine *machine, const Expression *expression, const Value *inputs)
{
    Term *all = machine->terms->no;
    for (uint32_t i = 0; i < expression->operand_count; i++)
        for (size_t part = 0; part < inputs[i].count; part++)
            all = term_opaque(machine->terms, 64, tag_of(expression), all, inputs[i].parts[part]);
    Value value = zero_value(machine, expression->type);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = term_opaque(machine->terms, value.parts[i]->width, -2 - (int64_t)i, all, NULL);
    return value;
}

static Value evaluate_lanes(Machine *machine, const Expression *expression)
{
    Value inputs[3] = {0};
    for (uint32_t i = 0; i < expression->operand_count; i++)
        inputs[i] = evaluate_value(machine, expression->operands[i]);
    if (inputs[0].count != type_lane_count(expression->type))
        return scrambled(machine, expression, inputs);
    if (expression->kind == EXPRESSION_BITCAST)
        return inputs[0];
    Value value = value_new(machine, inputs[0].count);
    for (size_t lane = 0; lane < value.count; lane++) {
        Term *operands[COUNT_OF(inputs)] = {0};
        for (uint32_t i = 0; i < expression->operand_count; i++)
            operands[i] = inputs[i].parts[lane];
        value.parts[lane] = compute_lane(machine, expression, operands);
    }
    return value;
}

/* ---- The rest ---- */

static Value evaluate_if(Machine *machine, Term *condition, const Expression *expression)
{
    if (condition == machine->terms->no)
        return zero_value(machine, expression->type);
    State before = machine->state;
    machine->state.path = path_extend(machine, before.path, condition, false);
    Value value = evaluate_value(machine, expression);
    machine->state = before;
    return value;
}

static Value evaluate_selection(Machine *machine, const Expression *selection)
{
    Term *condition = evaluate_scalar(machine, selection->operands[0]);
    Value chosen = evaluate_if(machine, condition, selection->operands[1]);
    Value otherwise = evaluate_if(machine, term_not(machine->terms, condition), selection->operands[2]);
    return value_select(machine, condition, chosen, otherwise);
}

static Term *evaluate_logic(Machine *machine, const Expression *expression)
{
    Terms *terms = machine->terms;
    bool is_and = expression->operation == OPERATION_AND;
    Term *left = evaluate_scalar(machine, expression->operands[0]);
    Term *right =
        evaluate_if(machine, is_and ? left : term_not(terms, left), expression->operands[1]).parts[0];
    return is_and ? term_and(terms, left, right) : term_or(terms, left, right);
}

/* A pointer from the host may be null, whatever buffer it stands for. */
static bool is_made_by_kernel(AddressSpace space)
{
    return space == SPACE_PRIVATE || space == SPACE_SHARED;
}

/* A comparison or a distance, which is known only within one object. */
static Term *relate_pointers(Machine *machine, const Expression *expression)
{
    Terms *terms = machine->terms;
    Address left = evaluate_pointer(machine, expression->operands[0]);
    Address right = evaluate_pointer(machine, expression->operands[1]);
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

static Value convert_pointer(Machine *machine, const Expression *conversion)
{
    Value value = evaluate_value(machine, conversion->operands[0]);
    const Type *from = conversion->operands[0]->type;
    if (from->kind == conversion->type->kind)
        return value;
    if (conversion->type->kind == TYPE_BOOL && is_made_by_kernel(from->space))
        return value_of_term(
            machine, term_not(machine->terms, term_with(machine->terms, TERM_EQUAL, value.parts[1], 0)));
    return from->space == SPACE_PRIVATE ? value_unknown(machine, conversion->type, true)
                                        : scrambled(machine, conversion, &value);
}

static Value evaluate_composition(Machine *machine, const Expression *composition)
{
    bool is_other_field = composition->type->is_union && composition->member;
    Value value = is_other_field ? value_unknown(machine, composition->type, true)
                                 : zero_value(machine, composition->type);
    size_t next = 0;
    for (uint32_t i = 0; i < composition->operand_count; i++) {
        Value part = evaluate_value(machine, composition->operands[i]);
        for (size_t leaf = 0; leaf < part.count && next < value.count && !is_other_field; leaf++)
            value.parts[next++] = part.parts[leaf];
    }
    return value;
}

static Value rearrange_lanes(Machine *machine, const Expression *expression)
{
    Value source = evaluate_value(machine, expression->operands[0]);
    Value value = value_new(machine, type_lane_count(expression->type));
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = source.parts[expression->kind == EXPRESSION_SPLAT ? 0 : expression->lanes[i]];
    return value;
}

static Value promise_uniform(Machine *machine, const Expression *promise)
{
    Value value = evaluate_value(machine, promise->operands[0]);
    machine->has_promises = true;
    for (size_t i = 0; i < value.count; i++) {
        Term *part = value.parts[i];
        if (!part->is_varying)
            continue;
        value.parts[i] = symbolic_uniform(machine, part->width, part->range);
        state_require(machine, &machine->state, term_binary(machine->terms, TERM_EQUAL, value.parts[i], part),
                      true);
    }
    return value;
}

static Term *coordinate_term(Machine *machine, Coordinate coordinate, unsigned axis)
{
    Terms *terms = machine->terms;
    switch (coordinate) {
    case COORDINATE_THREAD:
        return machine->thread[axis];
    case COORDINATE_BLOCK:
        return machine->block[axis];
    case COORDINATE_BLOCK_SIZE:
        return machine->block_size[axis];
    case COORDINATE_GRID_SIZE:
        return machine->grid_size[axis];
    case COORDINATE_GLOBAL:
        return term_binary(terms, TERM_ADD,
                           term_binary(terms, TERM_MULTIPLY, machine->block[axis], machine->block_size[axis]),
                           machine->thread[axis]);
    default:
        return term_with(terms, TERM_REMAINDER, machine->thread_number, WARP_SIZE);
    }
}

static Value evaluate_binary(Machine *machine, const Expression *expression)
{
    if (expression->operands[0]->type->kind == TYPE_POINTER)
        return value_of_term(machine, relate_pointers(machine, expression));
    if (expression->operation == OPERATION_AND || expression->operation == OPERATION_OR)
        return value_of_term(machine, evaluate_logic(machine, expression));
    return evaluate_lanes(machine, expression);
}

static Value evaluate_offset(Machine *machine, const Expression *expression)
{
    Address address = evaluate_pointer(machine, expression->operands[0]);
    address.offset = advance(machine->terms, address.offset, evaluate_index(machine, expression->operands[1]),
                             expression->type->element);
    return pointer_value(machine, address);
}

Value evaluate_value(Machine *machine, const Expression *expression)
{
    Expression *const *operands = expression->operands;
    if (expression_is_action(expression))
        return execute_action(machine, expression);
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        return expression->type->kind == TYPE_POINTER
                   ? zero_value(machine, expression->type)
                   : value_of_term(machine, constant_term(machine, expression->type, expression->constant));
    case EXPRESSION_COORDINATE:
        return value_of_term(machine, coordinate_term(machine, expression->coordinate, expression->axis));
    case EXPRESSION_COUNT:
        return value_of_term(machine, symbolic_object(machine, expression->variable)->count);
    case EXPRESSION_LOAD:
        return load_value(machine, evaluate_place(machine, operands[0], true), expression->type,
                          place_qualifiers(operands[0]) & QUALIFIER_VOLATILE, operands[0]->span);
    case EXPRESSION_ADDRESS:
        return pointer_value(machine, evaluate_place(machine, operands[0], false));
    case EXPRESSION_OFFSET:
        return evaluate_offset(machine, expression);
    case EXPRESSION_DISTANCE:
    case EXPRESSION_BINARY:
        return evaluate_binary(machine, expression);
    case EXPRESSION_SELECT:
        return evaluate_selection(machine, expression);
    case EXPRESSION_CONVERT:
        return expression->type->kind == TYPE_POINTER || operands[0]->type->kind == TYPE_POINTER
                   ? convert_pointer(machine, expression)
                   : evaluate_lanes(machine, expression);
    case EXPRESSION_BUILTIN:
        return expression->builtin == BUILTIN_ASSUME_UNIFORM ? promise_uniform(machine, expression)
                                                             : evaluate_lanes(machine, expression);
    case EXPRESSION_UNARY:
    case EXPRESSION_BITCAST:
        return evaluate_lanes(machine, expression);
    case EXPRESSION_SPLAT:
    case EXPRESSION_SWIZZLE:
        return rearrange_lanes(machine, expression);
    case EXPRESSION_COMPOSE:
        return evaluate_composition(machine, expression);
    default:
        return value_unknown(machine, expression->type, true);
    }
}

Term *evaluate_scalar(Machine *machine, const Expression *expression)
{
    return evaluate_value(machine, expression).parts[0];
}
