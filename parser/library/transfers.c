/* Functions that move memory: vload and vstore, copies by a work-group, memcpy and memset, and atomic updates
 * that no target has. All become plain loads, stores and loops, so every analysis sees what they touch. */
#include "ir/query.h"
#include "parser/library/catalog.h"

static bool check_writable(PendingCall *call, size_t index)
{
    const Type *pointer = call->operands[index]->type;
    if (pointer->space == SPACE_CONSTANT || pointer->qualifiers & QUALIFIER_CONST)
        refuse_argument(call, index, "a pointer to memory that may be written");
    return !call->has_failed;
}

static Expression *pointer_to(const PendingCall *call, Expression *pointer, const Type *element)
{
    const Type *type =
        type_pointer(&call->module->types, element, pointer->type->space, pointer->type->qualifiers);
    return ir_convert(call->module, pointer, type);
}

static Expression *number(const PendingCall *call, TypeKind kind, uint64_t value)
{
    return ir_integer(call->module, type_scalar(kind), (int64_t)value, call->span);
}

/* pointer[index], from a copy of the pointer. */
static Expression *element_at(const PendingCall *call, const Expression *pointer, Expression *index)
{
    return ir_dereference(call->module, ir_offset(call->module, copy_of(call, pointer), index));
}

/* ---- vload and vstore ---- */

/* Checks the pointer, and gives the address of the first lane. */
static Expression *first_lane(PendingCall *call, Expression *offset, size_t pointer_index)
{
    const Callee *callee = call->callee;
    Expression *pointer = call->operands[pointer_index];
    const Type *element = pointer->type->element;
    if (callee->source ? element != callee->source : !type_is_scalar(element) || element->kind == TYPE_BOOL)
        return refuse_argument(call, pointer_index,
                               callee->source ? "a pointer to half" : "a pointer to a number");
    unsigned stride = callee->is_aligned && callee->lanes == 3 ? 4 : callee->lanes;
    int64_t constant = 0;
    if (constant_value(offset, &constant))
        offset = number(call, TYPE_ULONG, (uint64_t)constant * stride);
    else if (stride > 1)
        offset = ir_binary(call->module, OPERATION_MULTIPLY, offset, number(call, TYPE_ULONG, stride));
    if (offset->kind != EXPRESSION_CONSTANT || constant != 0)
        pointer = ir_offset(call->module, pointer, offset);
    return callee->lanes > 1 ? reusable(call, "lanes", pointer) : pointer;
}

static Expression *build_vector_load(PendingCall *call)
{
    Module *module = call->module;
    unsigned lanes = call->callee->lanes;
    Expression *first = first_lane(call, call->operands[0], 1);
    if (!first)
        return NULL;
    const Type *lane = call->callee->source ? type_scalar(TYPE_FLOAT) : first->type->element;
    if (lanes == 1)
        return ir_convert(module, ir_load(module, ir_dereference(module, first)), lane);
    Expression *vector = ir_expression(module, EXPRESSION_COMPOSE,
                                       type_with_lanes(call->library, lane, lanes), call->span, lanes, NULL);
    for (unsigned index = 0; index < lanes; index++)
        vector->operands[index] =
            ir_convert(module, ir_load(module, element_at(call, first, number(call, TYPE_INT, index))), lane);
    return vector;
}

static Expression *build_vector_store(PendingCall *call)
{
    Module *module = call->module;
    const Callee *callee = call->callee;
    Expression *first = check_writable(call, 2) ? first_lane(call, call->operands[1], 2) : NULL;
    if (!first)
        return NULL;
    Expression *value = call->operands[0];
    const Type *type = type_with_lanes(call->library, first->type->element, callee->lanes);
    bool fits = type_is_scalar(value->type) || (callee->source ? type_is_floating(type_lane(value->type)) &&
                                                                     value->type->count == callee->lanes
                                                               : value->type == type);
    if (!fits)
        return refuse_argument(call, 0, "a vector that matches the function's name and the pointer");
    value =
        ir_convert(module, value,
                   callee->source ? type_shaped_like(&module->types, type_lane(value->type), type) : type);
    value = convert_value(call, value, type, callee->rounding, false);
    if (callee->lanes == 1) {
        ir_append(module, call->block, ir_store(module, ir_dereference(module, first), value));
        return NULL;
    }
    /* A store to private memory could change the value that later lanes are read from. */
    bool is_apart = first->type->space == SPACE_GLOBAL || first->type->space == SPACE_SHARED;
    value = is_apart ? reusable(call, "value", value) : ir_spill(module, call->block, "value", value);
    for (unsigned lane = 0; lane < callee->lanes; lane++)
        ir_append(module, call->block,
                  ir_store(module, element_at(call, first, number(call, TYPE_INT, lane)),
                           ir_lane(module, copy_of(call, value), lane)));
    return NULL;
}

bool spell_vector_access(Library *library, const char *name, Callee *callee)
{
    bool loads = skip_prefix(&name, "vload");
    if (!loads && !skip_prefix(&name, "vstore"))
        return false;
    callee->row = loads ? (Row){.signature = "_(mp)", .build = build_vector_load}
                        : (Row){.signature = "v(_mp)", .build = build_vector_store};
    callee->is_aligned = skip_prefix(&name, "a_half");
    if (callee->is_aligned || skip_prefix(&name, "_half"))
        callee->source = type_scalar(TYPE_HALF);
    callee->lanes = read_lanes(&name);
    if (callee->source && !loads)
        callee->rounding = read_rounding(&name, library->dialect);
    return *name == '\0' && (callee->source || callee->lanes > 1);
}

/* ---- Loops ---- */

/* Appends `for (ulong i = first; i < count; i += step)`. Returns its body, and sets `index` to a read of i.
 */
static Block *append_loop(const PendingCall *call, Expression *first, Expression *count, Expression *step,
                          Expression **index)
{
    Module *module = call->module;
    const Type *type = type_scalar(TYPE_ULONG);
    count = reusable(call, "count", count);
    Statement *scope = ir_append(module, call->block, ir_statement(module, STATEMENT_BLOCK, call->span));
    *index = ir_spill(module, &scope->body, "i", ir_convert(module, first, type));
    Statement *loop = ir_append(module, &scope->body, ir_statement(module, STATEMENT_LOOP, call->span));
    loop->value = ir_binary(module, OPERATION_LESS, copy_of(call, *index), count);
    Expression *next =
        ir_binary(module, OPERATION_ADD, copy_of(call, *index), ir_convert(module, step, type));
    ir_append(module, &loop->step, ir_assign(module, expression_variable(*index), next));
    return &loop->body;
}

/* The threads share out the elements. An event is the number of the copy's batch. */
Expression *build_group_copy(PendingCall *call)
{
    enum { STRIDED_COUNT = 5 };
    Module *module = call->module;
    if (!check_writable(call, 0))
        return NULL;
    if (call->operands[0]->type->element->size == 0 ||
        call->operands[0]->type->element != call->operands[1]->type->element)
        return refuse_argument(call, 1, "a pointer to the same type of number as argument 1");
    Expression *target = reusable(call, "target", call->operands[0]);
    Expression *source = reusable(call, "source", call->operands[1]);
    Expression *stride = call->count == STRIDED_COUNT ? reusable(call, "stride", call->operands[3]) : NULL;
    Expression *count = reusable(call, "count", call->operands[2]), *index = NULL;
    Expression *event = call->operands[call->count - 1];
    event = type_is_integer(event->type) ? reusable(call, "event", ir_convert(module, event, call->result))
                                         : number(call, TYPE_UINT, 0);
    emit_builtin(call, BUILTIN_GROUP_COPY_START, 0, NULL);
    Block *body = append_loop(call, ir_thread_number(module, NULL, call->span), count,
                              ir_thread_total(module, NULL, call->span), &index);
    Expression *strided =
        stride ? ir_binary(module, OPERATION_MULTIPLY, copy_of(call, index), stride) : copy_of(call, index);
    bool gathers = target->type->space == SPACE_SHARED || source->type->space == SPACE_GLOBAL;
    Expression *value = ir_load(module, element_at(call, source, gathers ? strided : index));
    ir_append(module, body, ir_store(module, element_at(call, target, gathers ? index : strided), value));
    emit_builtin(call, BUILTIN_COPY_END, 0, NULL);
    return emit_builtin(call, BUILTIN_COPY_COMMIT, 1, &event);
}

static void wait_for(const PendingCall *call, const Expression *events, Expression *index)
{
    const bool is_first = index->kind == EXPRESSION_CONSTANT && index->constant.bits == 0;
    Expression *event = ir_load(call->module, is_first && events->kind == EXPRESSION_ADDRESS
                                                  ? copy_of(call, events->operands[0])
                                                  : element_at(call, events, index));
    emit_builtin(call, BUILTIN_COPY_WAIT, 1, &event);
}

/* The barrier is there because other threads copied most of the elements. It orders nothing else. */
Expression *build_group_wait(PendingCall *call)
{
    enum { MOST_UNROLLED = 16 };
    const LibraryArgument *count = &call->arguments[0];
    const Expression *events = call->operands[1];
    const bool is_empty = count->is_known && count->known <= 0;
    if (!is_empty && (events->type->kind != TYPE_POINTER || events->type->element->kind != TYPE_UINT))
        return refuse_argument(call, 1, "a pointer to 'event_t'");
    if (count->is_known && count->known <= MOST_UNROLLED) {
        for (int64_t index = 0; index < count->known; index++)
            wait_for(call, events, number(call, TYPE_INT, (uint64_t)index));
    } else {
        PendingCall inner = *call;
        Expression *index = NULL;
        inner.block = append_loop(call, number(call, TYPE_ULONG, 0),
                                  ir_convert(call->module, call->operands[0], type_scalar(TYPE_ULONG)),
                                  number(call, TYPE_ULONG, 1), &index);
        wait_for(&inner, events, index);
    }
    emit_ordering(call, BUILTIN_BARRIER, (MemorySemantics){.fenced = 0});
    return NULL;
}

Expression *typed_pointer(Expression *pointer)
{
    while (pointer->kind == EXPRESSION_CONVERT && pointer->type->element->kind == TYPE_VOID &&
           pointer->operands[0]->type->kind == TYPE_POINTER)
        pointer = pointer->operands[0];
    return pointer;
}

/* The number of whole `element`s in `bytes`, or NULL if the source does not show that they are whole. */
static Expression *element_count(const PendingCall *call, Expression *bytes, const Type *element)
{
    int64_t constant = 0;
    if (element->size == 0 || element->kind == TYPE_ARRAY)
        return NULL;
    if (constant_value(bytes, &constant))
        return (uint64_t)constant % element->size == 0
                   ? number(call, TYPE_ULONG, (uint64_t)constant / element->size)
                   : NULL;
    for (size_t side = 0;
         bytes->kind == EXPRESSION_BINARY && bytes->operation == OPERATION_MULTIPLY && side < 2; side++)
        if (constant_value(bytes->operands[side], &constant) && (uint64_t)constant == element->size)
            return bytes->operands[1 - side];
    return NULL;
}

/* Stores `count` elements at `target`: those at `source`, with their bits, or if that is NULL `filling`. */
static Expression *store_elements(const PendingCall *call, Expression *target, Expression *count,
                                  Expression *source, Expression *filling)
{
    Module *module = call->module;
    int64_t constant = 0;
    target = reusable(call, "target", target);
    Expression *place = ir_dereference(module, copy_of(call, target));
    Expression *origin = source ? ir_dereference(module, source) : NULL;
    Block *block = call->block;
    if (!constant_value(count, &constant) || constant != 1) {
        Expression *index = NULL;
        source = source ? reusable(call, "source", source) : NULL;
        block = append_loop(call, number(call, TYPE_ULONG, 0), count, number(call, TYPE_ULONG, 1), &index);
        origin = source ? element_at(call, source, copy_of(call, index)) : NULL;
        place = element_at(call, target, index);
    }
    Expression *value =
        origin ? ir_bitcast(module, ir_load_for(module, LOAD_FOR_MEMCPY, origin), place->type) : filling;
    ir_append(module, block, ir_store(module, place, value));
    return pointer_to(call, target, type_scalar(TYPE_VOID));
}

/* Whether copying values of one type as the other copies every byte. Padding would be lost. */
static bool can_copy_whole(const Type *left, const Type *right)
{
    const Type *types[] = {left, right};
    for (size_t index = 0; index < COUNT_OF(types); index++)
        if (type_lane_count(types[index]) == 3 ||
            (left != right && !type_is_integer(type_lane(types[index])) &&
             !type_is_floating(type_lane(types[index]))))
            return false;
    return left->size == right->size;
}

Expression *build_memcpy(PendingCall *call)
{
    if (!check_writable(call, 0))
        return NULL;
    Expression *target = typed_pointer(call->operands[0]), *source = typed_pointer(call->operands[1]);
    Expression *count = element_count(call, call->operands[2], target->type->element);
    if (count && can_copy_whole(target->type->element, source->type->element))
        return store_elements(call, target, count, source, NULL);
    const Type *byte = type_scalar(TYPE_UCHAR);
    return store_elements(call, pointer_to(call, target, byte), call->operands[2],
                          pointer_to(call, source, byte), NULL);
}

Expression *build_memset(PendingCall *call)
{
    if (!check_writable(call, 0))
        return NULL;
    Expression *target = typed_pointer(call->operands[0]);
    const Type *element = target->type->element, *byte = type_scalar(TYPE_UCHAR);
    Expression *count = element_count(call, call->operands[2], element);
    int64_t filling = 0;
    if (count && !type_is_aggregate(element) && constant_value(call->operands[1], &filling) && filling == 0)
        return store_elements(call, target, count, NULL, ir_zero(call->module, element, call->span));
    return store_elements(call, pointer_to(call, target, byte), call->operands[2], NULL,
                          reusable(call, "filling", ir_convert(call->module, call->operands[1], byte)));
}

/* ---- Single accesses ---- */

Expression *build_load(PendingCall *call)
{
    const Type *element = call->operands[0]->type->element;
    if (element->size == 0 || element->kind == TYPE_ARRAY)
        return refuse_argument(call, 0, "a pointer to a value");
    Expression *pointer = call->operands[0];
    return ir_load(call->module, pointer->kind == EXPRESSION_ADDRESS ? pointer->operands[0]
                                                                     : ir_dereference(call->module, pointer));
}

Expression *build_store(PendingCall *call)
{
    Expression *pointer = call->operands[0], *value = call->operands[1];
    const Type *element = pointer->type->element;
    if (value->type != element && !(type_is_scalar(value->type) && type_is_scalar(element)))
        return refuse_argument(call, 1, "of the type that argument 1 points to");
    if (check_writable(call, 0))
        ir_append(call->module, call->block,
                  ir_store(call->module, ir_dereference(call->module, pointer),
                           ir_convert(call->module, value, element)));
    return NULL;
}

/* The first guess at the old value is zero, not a plain read, which would race with the other threads. */
Expression *update_atomically(const PendingCall *call, const char *formula)
{
    Module *module = call->module;
    const Type *type = call->operands[0]->type->element, *word = type_integer(type->size, false);
    Expression *pointer = reusable(call, "place", pointer_to(call, call->operands[0], word));
    Expression *operand = reusable(call, "value", call->operands[1]);
    Expression *old = ir_spill(module, call->block, "old", ir_zero(module, word, call->span));
    Expression *guess = ir_spill(module, call->block, "guess", ir_zero(module, word, call->span));
    Statement *loop = ir_append(module, call->block, ir_statement(module, STATEMENT_LOOP, call->span));
    loop->tests_last = true;
    loop->value = ir_binary(module, OPERATION_NOT_EQUAL, copy_of(call, old), copy_of(call, guess));

    PendingCall inner = *call;
    inner.block = &loop->body;
    ir_append(module, inner.block, ir_assign(module, expression_variable(guess), copy_of(call, old)));
    Expression *operands[] = {ir_bitcast(module, copy_of(call, guess), type), operand};
    Expression *updated = expand_formula(
        &inner, (LibraryFormula){.text = formula, .result = type, .count = 2, .operands = operands});
    Expression *swap = ir_builtin(module, BUILTIN_ATOMIC_CAS, word, call->span, 3,
                                  (Expression *[]){pointer, guess, ir_bitcast(module, updated, word)});
    if (call->memory)
        swap->memory = *call->memory;
    ir_append(module, inner.block, ir_assign(module, expression_variable(old), swap));
    return ir_bitcast(module, old, type);
}
