/* Expressions and places, evaluated for many threads at once.
 *
 * Each function here is given `room` for its result. It may answer with a column that outlives the expression
 * instead, such as a variable's own, but never with its operands' scratch.
 */
#include "checker/interpreter/arithmetic.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/host_memory.h"
#include "checker/interpreter/origins.h"
#include "checker/interpreter/unset.h"
#include "ir/query.h"

static Value evaluate_into(Machine *machine, const Expression *expression, Word *room, Threads threads);

static Value evaluate_operand(Machine *machine, const Expression *expression, size_t index, Threads threads)
{
    return machine_evaluate(machine, expression->operands[index], threads);
}

static Value column(Word *words, uint32_t spread)
{
    return (Value){words, spread, false};
}

/* ---- Places ---- */

static Value advance(Value pointers, Value indices, uint64_t size, Word *room, Threads threads)
{
    Value result = column(room, pointers.spread | indices.spread);
    threads = threads_computing(threads, result.spread);
    FOR_THREADS (thread, threads)
        room[thread] = pointer_move(value_at(pointers, thread), value_at(indices, thread) * size);
    return result;
}

static Value map_pointers(const Machine *machine, Word (*function)(const Machine *, Word), Value pointers,
                          Word *room, Threads threads)
{
    threads = threads_computing(threads, pointers.spread);
    FOR_THREADS (thread, threads)
        room[thread] = function(machine, pointers.words[thread]);
    return column(room, pointers.spread);
}

static void check_subscripts(Machine *machine, const Expression *element, Value arrays, Value indices,
                             Value result, Threads threads)
{
    uint64_t count = element->operands[0]->type->count;
    if (indices.spread == UNIFORM && indices.words[0] < count)
        return;
    FOR_THREADS (thread, threads) {
        Word index = value_at(indices, thread);
        if (index >= count && pointer_region(machine, value_at(arrays, thread))->object) {
            finding_bad_subscript(machine, element, value_at(arrays, thread), index, thread);
            result.words[thread & result.spread] = POINTER_REPORTED;
        }
    }
}

/* A place that is accessed has each subscript held to its own dimension. One whose address is taken has none
 * checked yet, and the pointer may reach the whole of the variable, or of the struct's array that it is in.
 */
static Value locate(Machine *machine, const Expression *place, bool is_accessed, Word *room, Threads threads)
{
    if (place->kind == EXPRESSION_VARIABLE)
        return value_for_all(room, machine->bindings[place->variable->serial].object->pointer);
    const Expression *outer = place->operands[0];
    if (place->kind == EXPRESSION_DEREFERENCE)
        return evaluate_into(machine, outer, room, threads);
    Value base = locate(machine, outer, is_accessed, scratch_take(&machine->scratch, sizeof(Word)), threads);
    if (place->kind == EXPRESSION_MEMBER) {
        Word offset = outer->type->fields.items[place->member].offset;
        Value result = advance(base, column(&offset, UNIFORM), 1, room, threads);
        if (!is_accessed && place->type->kind == TYPE_ARRAY) {
            Threads computing = threads_computing(threads, result.spread);
            FOR_THREADS (thread, computing)
                room[thread] = pointer_narrow(machine, room[thread], place->type);
        }
        return result;
    }
    Value indices = evaluate_operand(machine, place, 1, threads);
    Value result = advance(base, indices, place->type->size, room, threads);
    /* The first subscript of a variable is left to the access, which knows a dynamic array's size. */
    if (is_accessed && (outer->kind != EXPRESSION_VARIABLE || outer->type->kind == TYPE_VECTOR) &&
        outer->type->count > 0)
        check_subscripts(machine, place, base, indices, result, threads);
    return result;
}

Value machine_locate(Machine *machine, const Expression *place, Threads threads)
{
    if (place == machine->known_place)
        return machine->known_addresses;
    const Mark *outer = unset_take(machine, threads);
    const Value addresses =
        locate(machine, place, true, scratch_take(&machine->scratch, sizeof(Word)), threads);
    unset_forbid(machine, place, "in an address", threads);
    unset_restore(machine, outer, threads);
    return addresses;
}

/* ---- Loads ---- */

static Value load_place(Machine *machine, const Expression *load, bool is_copy, Word *room, Threads threads)
{
    Access access = {ACCESS_READ, load, load->type, machine_locate(machine, load->operands[0], threads),
                     place_packing(load->operands[0])};
    return memory_load(machine, &access, is_copy, room, threads);
}

static Value evaluate_load(Machine *machine, const Expression *load, Word *room, Threads threads)
{
    const Expression *place = load->operands[0];
    const Binding *binding =
        place->kind == EXPRESSION_VARIABLE ? &machine->bindings[place->variable->serial] : NULL;
    if (binding && !binding->object) {
        if (binding->has_unwritten)
            FOR_THREADS (thread, threads)
                if (binding->unwritten[thread] &&
                    !unset_read(machine, load, binding->unwritten[thread], thread))
                    finding_unset_variable(machine, load, thread);
        return binding->value;
    }
    if (load->type->kind != TYPE_VECTOR)
        return load_place(machine, load, true, room, threads);
    Value packed =
        load_place(machine, load, false, scratch_take_value(&machine->scratch, load->type), threads);
    return value_unpack(&machine->scratch, load->type, packed, room, threads);
}

/* ---- Operators ---- */

static Value evaluate_coordinate(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    unsigned axis = expression->axis;
    switch (expression->coordinate) {
    case COORDINATE_THREAD:
        return machine->thread_index[axis];
    case COORDINATE_LANE:
        return machine->lane_index;
    case COORDINATE_BLOCK:
        return value_for_all(room, machine->block_index[axis]);
    case COORDINATE_BLOCK_SIZE:
        return value_for_all(room, machine->launch->block[axis]);
    case COORDINATE_GRID_SIZE:
        return value_for_all(room, machine->launch->grid[axis]);
    default:
        break;
    }
    Word first = (Word)machine->block_index[axis] * machine->launch->block[axis];
    Value index = machine->thread_index[axis];
    column_binary(OPERATION_ADD, expression->type, column(&first, UNIFORM), index, room,
                  threads_computing(threads, index.spread));
    return column(room, index.spread);
}

static Value evaluate_count(const Machine *machine, const Expression *expression, Word *room)
{
    const Footprint *footprint = &machine->launch->kernel->footprint;
    size_t slot = 0;
    while (footprint->slots.items[slot].variable != expression->variable)
        slot++;
    return value_for_all(room, machine->launch->shared_counts[slot]);
}

/* A pointer operand as the number that comparisons and differences go by. */
static Value evaluate_as_number(Machine *machine, const Expression *expression, Threads threads)
{
    Value value = machine_evaluate(machine, expression, threads);
    if (expression->type->kind != TYPE_POINTER)
        return value;
    return map_pointers(machine, pointer_to_number, value, scratch_take(&machine->scratch, sizeof(Word)),
                        threads);
}

static Value evaluate_distance(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    Value left = evaluate_as_number(machine, expression->operands[0], threads);
    Value right = evaluate_as_number(machine, expression->operands[1], threads);
    Value result = column(room, left.spread | right.spread);
    Word size = expression->operands[0]->type->element->size;
    threads = threads_computing(threads, result.spread);
    column_binary(OPERATION_SUBTRACT, expression->type, left, right, room, threads);
    column_binary(OPERATION_DIVIDE, expression->type, result, column(&size, UNIFORM), room, threads);
    return result;
}

/* Each thread evaluates only the arm that it chooses. Where an arm is NULL, the condition is the result. */
static Value choose(Machine *machine, const Expression *expression, const Expression *if_true,
                    const Expression *if_false, Word *room, Threads threads)
{
    Value condition = evaluate_operand(machine, expression, 0, threads);
    Value result = {room, VARYING, type_is_aggregate(expression->type)};
    for (int truth = 1; truth >= 0; truth--) {
        const Expression *arm = truth ? if_true : if_false;
        Threads choosing = threads_where(&machine->scratch, threads, condition, truth);
        if (choosing.count == threads.count)
            return arm ? evaluate_into(machine, arm, room, threads) : value_for_all(room, truth);
        if (choosing.count > 0)
            value_copy(&machine->scratch, expression->type,
                       arm ? machine_evaluate(machine, arm, choosing) : condition, result, choosing);
    }
    return result;
}

/* Computes one lane of an operator that may overflow, and reports the first thread for which it does. */
static void compute_checked(Machine *machine, const Expression *expression, Operation operation, Value left,
                            Value right, Value result, Threads threads)
{
    const Type *type = type_lane(expression->type);
    if (!column_overflows(operation, type, left, right, result.words,
                          threads_computing(threads, result.spread)))
        return;
    FOR_THREADS (thread, threads) {
        Word pair[] = {value_at(left, thread), value_at(right, thread)}, wrapped = 0;
        if (column_overflows(operation, type, column(&pair[0], UNIFORM), column(&pair[1], UNIFORM), &wrapped,
                             threads_computing(threads, UNIFORM)) &&
            !(machine->marks && machine->marks[thread])) {
            finding_overflow(machine, expression, (int64_t)pair[0], (int64_t)pair[1], thread);
            return;
        }
    }
}

/* C promotes narrower scalars, and the narrow lanes of a vector wrap on every target. */
static bool must_not_overflow(const Machine *machine, const Type *type)
{
    return machine->options->sanitize &&
           (type_lane(type)->kind == TYPE_INT || type_lane(type)->kind == TYPE_LONG);
}

static Value evaluate_binary(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    if (expression->operation == OPERATION_AND)
        return choose(machine, expression, expression->operands[1], NULL, room, threads);
    if (expression->operation == OPERATION_OR)
        return choose(machine, expression, NULL, expression->operands[1], room, threads);
    const Scratch *scratch = &machine->scratch;
    const Type *type = expression->operands[0]->type;
    Value left = evaluate_as_number(machine, expression->operands[0], threads);
    Value right = evaluate_as_number(machine, expression->operands[1], threads);
    Value result = column(room, left.spread | right.spread);
    const bool is_checked = expression->operation <= OPERATION_MULTIPLY && must_not_overflow(machine, type);
    for (unsigned lane = 0; lane < type_lane_count(type); lane++) {
        const Value first = value_lane(scratch, left, lane), second = value_lane(scratch, right, lane),
                    target = value_lane(scratch, result, lane);
        if (is_checked)
            compute_checked(machine, expression, expression->operation, first, second, target, threads);
        else
            column_binary(expression->operation, type_lane(type), first, second, target.words,
                          threads_computing(threads, result.spread));
    }
    return result;
}

/* For a conversion or a bit cast that gives a pointer. */
static Value pointers_from_numbers(Machine *machine, const Expression *cast, Value numbers, Word *room,
                                   Threads threads)
{
    Value pointers = map_pointers(machine, pointer_from_number, numbers, room, threads);
    if (machine->follows_origins)
        pointers = pointers_near_origins(machine, pointers, origins_of(machine, cast->operands[0], threads),
                                         threads);
    if (machine->host_memory)
        pointers_from_addresses(machine, cast, pointers, threads);
    return pointers;
}

/* UNARY and CONVERT. */
static Value evaluate_unary(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    const Type *from = expression->operands[0]->type, *to = expression->type;
    if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER)
        return evaluate_into(machine, expression->operands[0], room, threads);
    Value operand = evaluate_as_number(machine, expression->operands[0], threads);
    if (to->kind == TYPE_POINTER)
        return pointers_from_numbers(machine, expression, operand, room, threads);
    Value result = column(room, operand.spread);
    const Threads computing = threads_computing(threads, result.spread);
    for (unsigned lane = 0; lane < type_lane_count(to); lane++) {
        Value source = value_lane(&machine->scratch, operand, lane),
              target = value_lane(&machine->scratch, result, lane);
        if (expression->kind == EXPRESSION_CONVERT)
            column_convert(type_lane(from), type_lane(to), source, target.words, computing);
        else if (expression->operation == OPERATION_NEGATE && must_not_overflow(machine, to))
            compute_checked(machine, expression, OPERATION_SUBTRACT, column(&(Word){0}, UNIFORM), source,
                            target, threads);
        else
            column_unary(expression->operation, type_lane(to), source, target.words, computing);
    }
    return result;
}

static Value evaluate_bitcast(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    Value operand = evaluate_as_number(machine, expression->operands[0], threads);
    Value packed = {scratch_take_value(&machine->scratch, expression->type), operand.spread, true};
    value_copy(&machine->scratch, expression->operands[0]->type, operand, packed, threads);
    Value result = value_unpack(&machine->scratch, expression->type, packed, room, threads);
    return expression->type->kind == TYPE_POINTER
               ? pointers_from_numbers(machine, expression, result, room, threads)
               : result;
}

/* ---- Vectors, arrays and structs ---- */

static Value gather_lanes(Machine *machine, const Type *type, const Value *lanes, Word *room, Threads threads)
{
    Value result = column(room, UNIFORM);
    for (unsigned lane = 0; lane < type_lane_count(type); lane++)
        result.spread |= lanes[lane].spread;
    for (unsigned lane = 0; lane < type_lane_count(type); lane++)
        value_copy(&machine->scratch, type_lane(type), lanes[lane],
                   value_lane(&machine->scratch, result, lane), threads);
    return result;
}

/* SPLAT, and COMPOSE of a vector. */
static Value evaluate_vector(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    Word zero = 0;
    Value lanes[MAXIMUM_LANES] = {0};
    for (unsigned lane = 0; lane < expression->type->count; lane++) {
        if (lane < expression->operand_count)
            lanes[lane] = evaluate_operand(machine, expression, lane, threads);
        else
            lanes[lane] = expression->kind == EXPRESSION_SPLAT ? lanes[0] : column(&zero, UNIFORM);
    }
    return gather_lanes(machine, expression->type, lanes, room, threads);
}

/* A swizzle that picks some lanes from memory reads only those: the others may be unwritten, or another's. */
static Value evaluate_swizzle(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    const Expression *vector = expression->operands[0];
    const Type *lane_type = vector->type->element;
    unsigned count = type_lane_count(expression->type), picked = 0;
    for (unsigned lane = 0; lane < count; lane++)
        picked |= 1U << expression->lanes[lane];
    bool is_partial = vector->kind == EXPRESSION_LOAD && picked != (1U << vector->type->count) - 1;
    Value whole = is_partial ? machine_locate(machine, vector->operands[0], threads)
                             : machine_evaluate(machine, vector, threads);
    Value lanes[MAXIMUM_LANES] = {0};
    for (unsigned lane = 0; lane < count; lane++) {
        Word index = expression->lanes[lane];
        if (!is_partial) {
            lanes[lane] = value_lane(&machine->scratch, whole, index);
            continue;
        }
        Word *addresses = scratch_take(&machine->scratch, sizeof(Word));
        Access access = {ACCESS_READ, vector, lane_type,
                         advance(whole, column(&index, UNIFORM), lane_type->size, addresses, threads),
                         place_packing(vector->operands[0])};
        lanes[lane] =
            memory_load(machine, &access, false, scratch_take(&machine->scratch, sizeof(Word)), threads);
    }
    return gather_lanes(machine, expression->type, lanes, room, threads);
}

static Value evaluate_aggregate(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    const Type *type = expression->type;
    Value result = {.spread = expression->operand_count ? VARYING : UNIFORM, .is_packed = true};
    result.words = room;
    Threads computing = threads_computing(threads, result.spread);
    machine_spend(machine, type->size / sizeof(Word), computing);
    FOR_THREADS (thread, computing)
        memset(value_bytes(result, type->size, thread), 0, 2 * type->size);
    for (size_t index = 0; index < expression->operand_count; index++) {
        const Expression *part = expression->operands[index];
        uint64_t offset = type->kind != TYPE_STRUCT ? index * part->type->size
                          : type->is_union          ? 0
                                                    : type->fields.items[index].offset;
        size_t mark = machine->scratch.used;
        const Mark *outer = unset_take(machine, threads);
        Value value = machine_evaluate_copy(machine, part, threads);
        value_pack(&machine->scratch, part->type, value, result, type->size, offset, threads);
        /* An unset part must not spoil its neighbours. */
        const Mark *marks = unset_take(machine, threads);
        if (marks)
            FOR_THREADS (thread, threads)
                if (marks[thread])
                    memset(value_bytes(result, type->size, thread) + type->size + offset, marks[thread],
                           part->type->size);
        unset_restore(machine, outer, threads);
        machine->scratch.used = mark;
    }
    return result;
}

/* ---- Pure builtins ---- */

static Value evaluate_assume_uniform(Machine *machine, const Expression *call, Word *room, Threads threads)
{
    Value value = evaluate_into(machine, call->operands[0], room, threads);
    if (value.spread == UNIFORM || !machine->options->sanitize)
        return value;
    uint32_t first = threads.ids[0];
    for (unsigned lane = 0; lane < type_lane_count(call->type); lane++) {
        Value compared = value_lane(&machine->scratch, value, lane);
        if (call->type->kind == TYPE_POINTER)
            compared = map_pointers(machine, pointer_to_number, compared,
                                    scratch_take(&machine->scratch, sizeof(Word)), threads);
        FOR_THREADS (thread, threads)
            if (compared.words[thread] != compared.words[first])
                finding_not_uniform(machine, call, thread, first);
    }
    return value;
}

static Value evaluate_defined_if(Machine *machine, const Expression *call, Word *room, Threads threads)
{
    const Threads undefined =
        threads_where(&machine->scratch, threads, evaluate_operand(machine, call, 1, threads), false);
    if (machine->options->sanitize)
        FOR_THREADS (thread, undefined)
            unset_read(machine, call, unset_mark(machine, call), thread);
    return evaluate_into(machine, call->operands[0], room, threads);
}

static void compute_dot(Machine *machine, const Type *type, const Value *operands, Value result,
                        Threads threads)
{
    Scratch *scratch = &machine->scratch;
    Value product = column(scratch_take(scratch, sizeof(Word)), result.spread);
    for (unsigned lane = 0; lane < type_lane_count(type); lane++) {
        column_binary(OPERATION_MULTIPLY, type_lane(type), value_lane(scratch, operands[0], lane),
                      value_lane(scratch, operands[1], lane), lane ? product.words : result.words, threads);
        if (lane)
            column_binary(OPERATION_ADD, type_lane(type), result, product, result.words, threads);
    }
}

static Value evaluate_builtin(Machine *machine, const Expression *call, Word *room, Threads threads)
{
    enum { MOST_OPERANDS = 3, FUNCTION_COST = 8 };
    if (call->builtin == BUILTIN_ASSUME_UNIFORM)
        return evaluate_assume_uniform(machine, call, room, threads);
    if (call->builtin == BUILTIN_DEFINED_IF)
        return evaluate_defined_if(machine, call, room, threads);
    const Type *type = call->operands[0]->type;
    Value operands[MOST_OPERANDS] = {0}, result = column(room, UNIFORM);
    for (size_t index = 0; index < call->operand_count; index++) {
        operands[index] = evaluate_operand(machine, call, index, threads);
        result.spread |= operands[index].spread;
    }
    threads = threads_computing(threads, result.spread);
    machine_spend(machine, FUNCTION_COST * type_lane_count(type), threads);
    if (call->builtin == BUILTIN_DOT) {
        compute_dot(machine, type, operands, result, threads);
        return result;
    }
    for (unsigned lane = 0; lane < type_lane_count(type); lane++) {
        Value lanes[MOST_OPERANDS] = {0};
        for (size_t index = 0; index < call->operand_count; index++)
            lanes[index] = value_lane(&machine->scratch, operands[index], lane);
        column_builtin(call->builtin, type_lane(type), lanes,
                       value_lane(&machine->scratch, result, lane).words, threads);
    }
    return result;
}

/* ---- Any expression ---- */

static Value evaluate_into(Machine *machine, const Expression *expression, Word *room, Threads threads)
{
    const Type *type = expression->type;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT:
        return value_for_all(room, type_is_floating(type) ? real_word(type, expression->constant.real)
                                                          : expression->constant.bits);
    case EXPRESSION_COORDINATE:
        return evaluate_coordinate(machine, expression, room, threads);
    case EXPRESSION_COUNT:
        return evaluate_count(machine, expression, room);
    case EXPRESSION_LOAD:
        return evaluate_load(machine, expression, room, threads);
    case EXPRESSION_ADDRESS:
        return locate(machine, expression->operands[0], false, room, threads);
    case EXPRESSION_OFFSET: {
        Value pointers = evaluate_operand(machine, expression, 0, threads);
        return advance(pointers, evaluate_operand(machine, expression, 1, threads), type->element->size, room,
                       threads);
    }
    case EXPRESSION_DISTANCE:
        return evaluate_distance(machine, expression, room, threads);
    case EXPRESSION_UNARY:
    case EXPRESSION_CONVERT:
        return evaluate_unary(machine, expression, room, threads);
    case EXPRESSION_BINARY:
        return evaluate_binary(machine, expression, room, threads);
    case EXPRESSION_SELECT:
        return choose(machine, expression, expression->operands[1], expression->operands[2], room, threads);
    case EXPRESSION_BITCAST:
        return evaluate_bitcast(machine, expression, room, threads);
    case EXPRESSION_SWIZZLE:
        return evaluate_swizzle(machine, expression, room, threads);
    case EXPRESSION_SPLAT:
    case EXPRESSION_COMPOSE:
        return (type->kind == TYPE_VECTOR ? evaluate_vector : evaluate_aggregate)(machine, expression, room,
                                                                                  threads);
    case EXPRESSION_BUILTIN:
        return evaluate_builtin(machine, expression, room, threads);
    default: /* a string, which printf and assert take from the tree */
        return value_for_all(room, 0);
    }
}

Value machine_evaluate(Machine *machine, const Expression *expression, Threads threads)
{
    Word *room = scratch_take_value(&machine->scratch, expression->type);
    size_t mark = machine->scratch.used;
    Value value = evaluate_into(machine, expression, room, threads);
    machine->scratch.used = mark;
    machine_spend(machine, type_lane_count(expression->type), threads_computing(threads, value.spread));
    return value;
}

Value machine_evaluate_copy(Machine *machine, const Expression *expression, Threads threads)
{
    /* Packed, a vector has a mark for each lane. */
    if ((machine->has_shuffles || machine->marks) && expression->kind == EXPRESSION_COMPOSE)
        return evaluate_aggregate(machine, expression,
                                  scratch_take_value(&machine->scratch, expression->type), threads);
    if (expression->kind != EXPRESSION_LOAD || expression->type->kind != TYPE_VECTOR)
        return machine_evaluate(machine, expression, threads);
    return load_place(machine, expression, true, scratch_take_value(&machine->scratch, expression->type),
                      threads);
}
