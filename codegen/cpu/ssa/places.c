/* Places: variables, and the memory behind pointers.
 *
 * Every place is an address. One that folds to a fixed spot in a small private variable names a slot, even if
 * it has passed through pointers and calls. Other private memory is in the frame, which is only ever read and
 * written in whole words; that keeps neighbouring threads' words adjacent under any pointer cast. A
 * scalar in a packed field, unless it has a slot, moves in pieces that are aligned.
 *
 * Precondition of split-aggregate: every live access is at a constant offset where a slot of the same size
 * starts, and is a bool exactly if the slot is. Slots never overlap, so a union's are plain integers. Any
 * other access goes to the frame and keeps the variable's address alive, which makes translate.c start again.
 *
 * Precondition of near-index: the index is into shared or private memory, which is far smaller than 2^31
 * bytes, and its conversion to ulong was made for this address, so nothing else reads that.
 *
 * Precondition of fold-table: the address is a constant offset into a constant variable, and all of the load
 * lies within it. A NaN is folded as its bits.
 *
 * Precondition of move-as-words: the scalars are narrower than a word, are not bool, and together fill whole
 * words, so the same bytes are touched. The words need not be aligned.
 */
#include "codegen/cpu/ssa/translator.h"

#include "ir/build.h"
#include "ir/fold.h"
#include "ir/query.h"

enum { LARGEST_SPLIT_VARIABLE = 1024, WORD = 4 };

static void add_slots(Translator *translator, ScalarSlotList *slots, const Type *type, uint64_t offset)
{
    if (type->kind == TYPE_ARRAY) {
        for (uint64_t index = 0; index < type->count; index++)
            add_slots(translator, slots, type->element, offset + index * type->element->size);
    } else if (type->kind == TYPE_STRUCT && !type->is_union) {
        for (size_t index = 0; index < type->fields.count; index++)
            add_slots(translator, slots, type->fields.items[index].type,
                      offset + type->fields.items[index].offset);
    } else {
        const Type *scalar = type->is_union ? type_integer(type->align < WORD ? type->align : WORD, false)
                                            : scalar_type_of(type);
        for (uint64_t done = 0; done < type->size; done += scalar->size) {
            LIST_PUSH(translator->program->context, slots, slot_create(translator, scalar, NULL));
            LIST_LAST(slots)->offset = offset + done;
        }
    }
}

const ScalarSlotList *variable_slots(Translator *translator, const Variable *variable)
{
    ScalarSlotList *slots = map_get(&translator->slots, variable);
    if (slots)
        return slots;
    slots = NEW(translator->program->context, ScalarSlotList);
    map_put(translator->program->context, &translator->slots, variable, slots);
    if (variable_is_private(variable) && variable->type->size <= LARGEST_SPLIT_VARIABLE &&
        !translator->keeps_all_in_memory && !map_get(translator->in_memory, variable))
        add_slots(translator, slots, variable->type, 0);
    if (slots->count && type_is_aggregate(variable->type))
        count_rewrite(translator->program, REWRITE_SPLIT_AGGREGATE);
    return slots;
}

Variable *temporary_for(Translator *translator, const void *key, const Type *type)
{
    Variable *variable = map_get(translator->temporaries, key);
    if (!variable) {
        variable = ir_temporary(translator->module, "value", type, NO_SPAN);
        map_put(translator->program->context, translator->temporaries, key, variable);
    }
    return variable;
}

void forget_variable(Translator *translator, const Variable *variable)
{
    const ScalarSlotList *slots = variable_slots(translator, variable);
    for (size_t index = 0; index < slots->count; index++)
        slot_write(translator, slots->items[index], NULL);
}

Place variable_place(Translator *translator, const Variable *variable)
{
    SsaNode *address = node_create(translator->program, OP_ADDRESS, type_scalar(TYPE_ULONG), 0, NULL);
    address->variable = variable;
    return (Place){.address = address, .space = variable_space(variable)};
}

Place displaced_place(Translator *translator, Place place, uint64_t bytes)
{
    place.address = node_with(translator->program, OPERATION_ADD, place.address, (int64_t)bytes);
    return place;
}

SsaNode *element_address(Translator *translator, SsaNode *address, AddressSpace space, SsaNode *index,
                         uint64_t size)
{
    ThreadProgram *program = translator->program;
    SsaNode *wide = node_convert(program, index, address->type);
    if (wide->serial > index->serial && wide->opcode == OP_CONVERT &&
        (space == SPACE_SHARED || space == SPACE_PRIVATE)) {
        count_rewrite(program, REWRITE_NEAR_INDEX);
        wide->is_near = true;
    }
    return node_binary(program, OPERATION_ADD, address,
                       node_with(program, OPERATION_MULTIPLY, wide, (int64_t)size));
}

static Place locate(Translator *translator, const Expression *expression)
{
    if (expression->kind == EXPRESSION_VARIABLE)
        return variable_place(translator, expression->variable);
    const Expression *whole = expression->operands[0];
    if (expression->kind == EXPRESSION_DEREFERENCE)
        return (Place){.address = translate_scalar(translator, whole), .space = whole->type->space};
    Place place = locate(translator, whole);
    if (expression->kind == EXPRESSION_MEMBER)
        return displaced_place(translator, place, whole->type->fields.items[expression->member].offset);
    place.address =
        element_address(translator, place.address, place.space,
                        translate_scalar(translator, expression->operands[1]), expression->type->size);
    return place;
}

Place translate_place(Translator *translator, const Expression *expression)
{
    Place place = locate(translator, expression);
    place.is_volatile = place_qualifiers(expression) & QUALIFIER_VOLATILE;
    place.packing = place_packing(expression);
    return place;
}

/* ---- Private memory ---- */

static ScalarSlot *find_slot(Translator *translator, const SsaNode *address, const Type *scalar)
{
    if (address->opcode != OP_ADDRESS)
        return NULL;
    const ScalarSlotList *slots = variable_slots(translator, address->variable);
    for (size_t low = 0, high = slots->count; low < high;) {
        ScalarSlot *slot = slots->items[(low + high) / 2];
        if (slot->offset == address->offset)
            return slot->type->size == scalar->size &&
                           (slot->type->kind == TYPE_BOOL) == (scalar->kind == TYPE_BOOL)
                       ? slot
                       : NULL;
        if (slot->offset < address->offset)
            low = (low + high) / 2 + 1;
        else
            high = (low + high) / 2;
    }
    return NULL;
}

static SsaNode *access_memory(ThreadProgram *program, Place place, const Type *scalar,
                              const Components *stored, unsigned count)
{
    SsaNode *node =
        node_append(program, stored ? OP_STORE : OP_LOAD, stored ? NULL : scalar, 1, &place.address);
    node->space = place.space;
    node->is_volatile = place.is_volatile;
    node->count = count;
    for (unsigned index = 0; stored && index < count; index++)
        LIST_PUSH(program->context, &node->operands, stored->items[index]);
    return node;
}

/* Stores `word`, or loads one if that is NULL. */
static SsaNode *access_word(ThreadProgram *program, SsaNode *offset, SsaNode *word)
{
    SsaNode *frame = node_create(program, OP_FRAME, offset->type, 0, NULL);
    SsaNode *spread = node_create(program, OP_SPREAD, offset->type, 0, NULL);
    SsaNode *address =
        node_binary(program, OPERATION_ADD, frame, node_binary(program, OPERATION_MULTIPLY, offset, spread));
    return access_memory(program, (Place){.address = address, .space = SPACE_PRIVATE}, type_scalar(TYPE_UINT),
                         word ? &(Components){1, {word}} : NULL, 1);
}

static SsaNode *bit_in_word(ThreadProgram *program, SsaNode *offset)
{
    SsaNode *byte =
        node_with(program, OPERATION_BIT_AND, node_convert(program, offset, type_scalar(TYPE_UINT)), 3);
    return node_with(program, OPERATION_MULTIPLY, byte, 8);
}

static const Type *bits_of(const Type *scalar)
{
    return type_integer(scalar->size, false);
}

/* A bool is a byte in memory. */
static SsaNode *change_representation(ThreadProgram *program, SsaNode *value, const Type *type)
{
    bool has_bool = value->type->kind == TYPE_BOOL || type->kind == TYPE_BOOL;
    return has_bool ? node_convert(program, value, type) : node_bitcast(program, value, type);
}

static SsaNode *load_frame(ThreadProgram *program, SsaNode *offset, const Type *scalar)
{
    if (scalar->size < WORD) {
        SsaNode *word = access_word(program, node_with(program, OPERATION_BIT_AND, offset, -WORD), NULL);
        SsaNode *shifted = node_binary(program, OPERATION_SHIFT_RIGHT, word, bit_in_word(program, offset));
        return change_representation(program, node_convert(program, shifted, bits_of(scalar)), scalar);
    }
    Components words = {.count = (unsigned)scalar->size / WORD};
    for (unsigned index = 0; index < words.count; index++)
        words.items[index] =
            access_word(program, node_with(program, OPERATION_ADD, offset, index * WORD), NULL);
    return reinterpret(program, &words, scalar, 1).items[0];
}

static void store_frame(ThreadProgram *program, SsaNode *offset, SsaNode *value)
{
    const Type *word_type = type_scalar(TYPE_UINT);
    if (value->type->size < WORD) {
        SsaNode *start = node_with(program, OPERATION_BIT_AND, offset, -WORD),
                *bit = bit_in_word(program, offset);
        SsaNode *bits =
            node_convert(program, change_representation(program, value, bits_of(value->type)), word_type);
        SsaNode *field =
            node_binary(program, OPERATION_SHIFT_LEFT,
                        node_integer(program, TYPE_UINT, (1 << (8 * value->type->size)) - 1), bit);
        SsaNode *rest = node_binary(program, OPERATION_BIT_AND, access_word(program, start, NULL),
                                    node_with(program, OPERATION_BIT_XOR, field, -1));
        access_word(program, start,
                    node_binary(program, OPERATION_BIT_OR, rest,
                                node_binary(program, OPERATION_SHIFT_LEFT, bits, bit)));
        return;
    }
    Components words =
        reinterpret(program, &(Components){1, {value}}, word_type, (unsigned)value->type->size / WORD);
    for (unsigned index = 0; index < words.count; index++)
        access_word(program, node_with(program, OPERATION_ADD, offset, index * WORD), words.items[index]);
}

/* ---- Loads and stores ---- */

static bool is_within_table(const SsaNode *address, uint64_t bytes)
{
    return address->opcode == OP_ADDRESS && address->variable->storage == STORAGE_CONSTANT &&
           address->offset < address->variable->type->size &&
           address->offset + bytes <= address->variable->type->size;
}

static SsaNode *load_table(Translator *translator, const SsaNode *address, const Type *scalar)
{
    ThreadProgram *program = translator->program;
    unsigned char *bytes = map_get(&translator->tables, address->variable);
    if (!bytes) {
        bytes = context_allocate(program->context, address->variable->type->size, 1);
        fold_initializer(address->variable->initializer, bytes);
        map_put(program->context, &translator->tables, address->variable, bytes);
    }
    count_rewrite(program, REWRITE_FOLD_TABLE);
    Scalar value = scalar_load(scalar, bytes + address->offset);
    if (!type_is_floating(scalar) || value.real == value.real)
        return node_constant(program, scalar, value);
    /* Converting a NaN to double may change its bits. */
    return node_bitcast(program, load_table(translator, address, bits_of(scalar)), scalar);
}

static SsaNode *load_unshared(Translator *translator, Place place, const Type *scalar)
{
    ThreadProgram *program = translator->program;
    if (place.address->opcode == OP_ARGUMENTS) {
        SsaNode *argument =
            node_create(program, OP_ARGUMENT, scalar->kind == TYPE_BOOL ? bits_of(scalar) : scalar, 0, NULL);
        argument->index = place.address->index;
        argument->offset = place.address->offset;
        return node_convert(program, argument, scalar);
    }
    if (place.space != SPACE_PRIVATE)
        return load_table(translator, place.address, scalar);
    const ScalarSlot *slot = find_slot(translator, place.address, scalar);
    return slot ? node_bitcast(program, slot_read(translator, slot), scalar)
                : load_frame(program, place.address, scalar);
}

/* Small scalars that fill whole words move as words, which vector units take apart far more cheaply. */
static const Type *transfer_type(const ThreadProgram *program, const Type *scalar, unsigned count)
{
    if (scalar->kind == TYPE_BOOL)
        return bits_of(scalar);
    if (scalar->size >= WORD || scalar->size * count % WORD)
        return scalar;
    count_rewrite(program, REWRITE_MOVE_AS_WORDS);
    return type_scalar(TYPE_UINT);
}

static Components load_aligned(Translator *translator, Place place, const Type *scalar, unsigned count)
{
    ThreadProgram *program = translator->program;
    Components value = {.count = count};
    if (place.space == SPACE_PRIVATE || place.address->opcode == OP_ARGUMENTS ||
        is_within_table(place.address, scalar->size * count)) {
        for (unsigned index = 0; index < count; index++)
            value.items[index] =
                load_unshared(translator, displaced_place(translator, place, index * scalar->size), scalar);
        return value;
    }
    const Type *moved = transfer_type(program, scalar, count);
    value.count = (unsigned)(scalar->size * count / moved->size);
    value.items[0] = access_memory(program, place, moved, NULL, value.count);
    for (unsigned index = 1; index < value.count; index++) {
        value.items[index] = node_append(program, OP_COMPONENT, moved, 1, value.items);
        value.items[index]->index = index;
    }
    if (scalar->kind == TYPE_BOOL)
        return (Components){1, {node_convert(program, value.items[0], scalar)}};
    return reinterpret(program, &value, scalar, count);
}

static void store_aligned(Translator *translator, Place place, const Components *value)
{
    ThreadProgram *program = translator->program;
    const Type *scalar = value->items[0]->type;
    if (place.space != SPACE_PRIVATE) {
        const Type *moved = transfer_type(program, scalar, value->count);
        Components stored =
            scalar->kind == TYPE_BOOL
                ? (Components){1, {node_convert(program, value->items[0], moved)}}
                : reinterpret(program, value, moved, (unsigned)(scalar->size * value->count / moved->size));
        access_memory(program, place, moved, &stored, stored.count);
        return;
    }
    for (unsigned index = 0; index < value->count; index++) {
        SsaNode *address = displaced_place(translator, place, index * scalar->size).address;
        ScalarSlot *slot = find_slot(translator, address, scalar);
        if (slot)
            slot_write(translator, slot, node_bitcast(program, value->items[index], slot->type));
        else
            store_frame(program, address, value->items[index]);
    }
}

/* ---- Packed fields ---- */

static bool is_misaligned(Place place, const Type *scalar)
{
    return place.packing && place.packing < scalar->size;
}

/* The type of the pieces in which one misaligned scalar moves. */
static const Type *piece_type(Translator *translator, Place place, const Type *scalar)
{
    bool has_slot = place.space == SPACE_PRIVATE && find_slot(translator, place.address, scalar);
    return has_slot ? scalar : type_integer(place.packing, false);
}

/* A thread's own stack is ordinary memory, so it is accessed as a buffer is. */
static Place as_accessed(const Translator *translator, Place place)
{
    if (translator->has_plain_stack && place.space == SPACE_PRIVATE)
        place.space = SPACE_GLOBAL;
    return place;
}

Components load_place(Translator *translator, Place place, const Type *scalar, unsigned count)
{
    place = as_accessed(translator, place);
    if (!is_misaligned(place, scalar))
        return load_aligned(translator, place, scalar, count);
    Components value = {.count = count};
    for (unsigned index = 0; index < count; index++) {
        Place part = displaced_place(translator, place, index * scalar->size);
        const Type *piece = piece_type(translator, part, scalar);
        Components pieces = load_aligned(translator, part, piece, (unsigned)(scalar->size / piece->size));
        value.items[index] = reinterpret(translator->program, &pieces, scalar, 1).items[0];
    }
    return value;
}

void store_place(Translator *translator, Place place, const Components *value)
{
    place = as_accessed(translator, place);
    const Type *scalar = value->items[0]->type;
    if (!is_misaligned(place, scalar)) {
        store_aligned(translator, place, value);
        return;
    }
    for (unsigned index = 0; index < value->count; index++) {
        Place part = displaced_place(translator, place, index * scalar->size);
        const Type *piece = piece_type(translator, part, scalar);
        Components pieces = reinterpret(translator->program, &(Components){1, {value->items[index]}}, piece,
                                        (unsigned)(scalar->size / piece->size));
        store_aligned(translator, part, &pieces);
    }
}
