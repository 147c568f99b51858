/* Arrays and structs are never values in a thread program: they are copied from place to place, scalar by
 * scalar, and in a loop when they are long. The source and the target of a copy are the same or disjoint.
 *
 * Precondition of copy-as-vector: the aggregate's bytes are at most MAXIMUM_LANES scalars of one type. That
 * type is not bool, which is only loaded and stored singly.
 *
 * Precondition of copy-in-loop: the bytes to copy are a whole number of elements, so the offset meets its end
 * exactly. A union's elements are integers no wider than its alignment, which divides its size.
 */
#include "codegen/cpu/ssa/translator.h"

#include "ir/query.h"

enum { LONGEST_STRAIGHT_COPY = 1024 /* in bytes; no larger variable is kept in slots */ };

static void transfer(Translator *translator, Place target, const Place *source, const Type *type);

/* The one scalar type that fills `type` without gaps or packing, or NULL. */
static const Type *sole_scalar(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return sole_scalar(type->element);
    if (type->kind != TYPE_STRUCT)
        return type->kind == TYPE_BOOL ? NULL : scalar_type_of(type);
    const Type *scalar = NULL;
    uint64_t filled = 0;
    for (size_t index = 0; index < type->fields.count && !type->is_union && !type->is_packed; index++) {
        const Type *field = type->fields.items[index].type, *own = sole_scalar(field);
        if (!own || (scalar && own != scalar))
            return NULL;
        scalar = own;
        filled += field->size;
    }
    return filled == type->size ? scalar : NULL;
}

static void transfer_scalars(Translator *translator, Place target, const Place *source, const Type *scalar,
                             unsigned count)
{
    Components value = {.count = count};
    if (source)
        value = load_place(translator, *source, scalar, count);
    for (unsigned index = 0; !source && index < count; index++)
        value.items[index] = node_constant(translator->program, scalar, (Scalar){0});
    store_place(translator, target, &value);
}

static void transfer_part(Translator *translator, Place target, const Place *source, const Type *type,
                          SsaNode *offset)
{
    Place from = source ? *source : target;
    target.address = node_binary(translator->program, OPERATION_ADD, target.address, offset);
    from.address = node_binary(translator->program, OPERATION_ADD, from.address, offset);
    transfer(translator, target, source ? &from : NULL, type);
}

static Place field_place(Translator *translator, Place whole, const Field *field)
{
    whole.packing = packing_within(whole.packing, field_packing(field));
    return displaced_place(translator, whole, field->offset);
}

static void transfer_elements(Translator *translator, Place target, const Place *source, const Type *element,
                              uint64_t begin, uint64_t end)
{
    ThreadProgram *program = translator->program;
    if (end - begin <= LONGEST_STRAIGHT_COPY) {
        for (uint64_t offset = begin; offset < end; offset += element->size)
            transfer_part(translator, target, source, element,
                          node_integer(program, TYPE_ULONG, (int64_t)offset));
        return;
    }
    count_rewrite(program, REWRITE_COPY_IN_LOOP);
    ScalarSlot *offset =
        slot_create(translator, type_scalar(TYPE_ULONG), node_integer(program, TYPE_ULONG, (int64_t)begin));
    OpenLoop loop = {0};
    LIST_PUSH(program->context, &loop.slots, offset);
    loop_open(translator, &loop);
    loop_leave_if(translator, &loop, node_with(program, OPERATION_EQUAL, offset->value, (int64_t)end));
    transfer_part(translator, target, source, element, offset->value);
    slot_write(translator, offset, node_with(program, OPERATION_ADD, offset->value, (int64_t)element->size));
    loop_close(translator, &loop);
}

/* Copies from `source`, or fills with zeros if that is NULL. */
static void transfer(Translator *translator, Place target, const Place *source, const Type *type)
{
    if (!type_is_aggregate(type)) {
        transfer_scalars(translator, target, source, scalar_type_of(type), type_lane_count(type));
        return;
    }
    const Type *scalar = type->size <= 8 * MAXIMUM_LANES ? sole_scalar(type) : NULL;
    if (scalar && type->size / scalar->size <= MAXIMUM_LANES) {
        count_rewrite(translator->program, REWRITE_COPY_AS_VECTOR);
        transfer_scalars(translator, target, source, scalar, (unsigned)(type->size / scalar->size));
    } else if (type->kind == TYPE_ARRAY || type->is_union) {
        const Type *element =
            type->is_union ? type_integer(type->align < 4 ? type->align : 4, false) : type->element;
        transfer_elements(translator, target, source, element, 0, type->size);
    } else {
        for (size_t index = 0; index < type->fields.count; index++) {
            const Field *field = &type->fields.items[index];
            Place to = field_place(translator, target, field);
            Place from = source ? field_place(translator, *source, field) : to;
            transfer(translator, to, source ? &from : NULL, field->type);
        }
    }
}

void copy_place(Translator *translator, Place target, Place source, const Type *type)
{
    transfer(translator, target, &source, type);
}

static void compose(Translator *translator, Place target, const Expression *expression)
{
    const Type *type = expression->type;
    if (type->is_union) {
        transfer(translator, target, NULL, type);
        if (expression->operand_count)
            initialize_place(translator,
                             field_place(translator, target, &type->fields.items[expression->member]),
                             expression->operands[0]);
    } else if (type->kind == TYPE_ARRAY) {
        uint64_t size = type->element->size;
        for (uint32_t index = 0; index < expression->operand_count; index++)
            initialize_place(translator, displaced_place(translator, target, index * size),
                             expression->operands[index]);
        transfer_elements(translator, target, NULL, type->element, expression->operand_count * size,
                          type->size);
    } else {
        for (size_t index = 0; index < type->fields.count; index++) {
            Place field = field_place(translator, target, &type->fields.items[index]);
            if (index < expression->operand_count)
                initialize_place(translator, field, expression->operands[index]);
            else
                transfer(translator, field, NULL, type->fields.items[index].type);
        }
    }
}

void initialize_place(Translator *translator, Place target, const Expression *expression)
{
    if (!type_is_aggregate(expression->type)) {
        Components value = translate_expression(translator, expression);
        store_place(translator, target, &value);
    } else if (expression->kind == EXPRESSION_LOAD) {
        copy_place(translator, target, translate_place(translator, expression->operands[0]),
                   expression->type);
    } else if (expression->kind == EXPRESSION_CALL) {
        copy_place(translator, target, translate_call(translator, expression), expression->type);
    } else if (expression->kind == EXPRESSION_SELECT) {
        OpenBranch branch;
        if (branch_open(translator, &branch, translate_scalar(translator, expression->operands[0])))
            initialize_place(translator, target, expression->operands[1]);
        if (branch_otherwise(translator, &branch))
            initialize_place(translator, target, expression->operands[2]);
        branch_close(translator, &branch);
    } else {
        compose(translator, target, expression);
    }
}
