/* Every access goes the same way: its threads are sorted into batches by object, leaving out those that are
 * out of bounds; each batch is moved in one tight loop; then the race detector and the profiler see it. */
#include "checker/interpreter/memory.h"

#include "checker/interpreter/arithmetic.h"
#include "checker/interpreter/claims.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/hand_offs.h"
#include "checker/interpreter/host_memory.h"
#include "checker/interpreter/parallel.h"
#include "checker/interpreter/profile.h"
#include "checker/interpreter/shadow.h"
#include "checker/interpreter/unset.h"

enum {
    REGION_LIMIT = 1 << (POINTER_REGION_BITS - 1),
    FIRST_REGION_CHOICES = REGION_LIMIT / 4,
    FIRST_REGION_STRIDE = 81007,            /* odd, and near the golden section of the choices */
    MEMBER_REGION_LIMIT = REGION_LIMIT / 2, /* the rest is kept for whole objects */
    ACCESS_COST = 4,
};

/* ---- Objects and pointers ---- */

void memory_start(Machine *machine)
{
    machine->first_region =
        FIRST_REGION_CHOICES + (machine->launch->number + 1) * FIRST_REGION_STRIDE % FIRST_REGION_CHOICES;
    memory_add_region(machine, (Region){0});
}

Word memory_add_region(Machine *machine, Region region)
{
    Word number = machine->regions.count;
    if (number == REGION_LIMIT)
        context_out_of_memory(machine->context);
    LIST_PUSH(machine->context, &machine->regions, region);
    return ((machine->first_region + number) << POINTER_OFFSET_BITS) + POINTER_BIAS;
}

bool memory_has_spare_regions(const Machine *machine)
{
    return machine->regions.count < MEMBER_REGION_LIMIT;
}

const Type *buffer_type(Context *context, const Type *pointer)
{
    const Type *element = pointer->element;
    Type *array = NEW(context, Type);
    *array = (Type){.kind = TYPE_ARRAY,
                    .align = element->align,
                    .element = element->size ? element : type_scalar(TYPE_UCHAR)};
    return array;
}

bool points_to_const(const Type *type)
{
    return type->kind == TYPE_POINTER &&
           (type->space == SPACE_CONSTANT || type->qualifiers & QUALIFIER_CONST);
}

Object *memory_add_object(Machine *machine, Object description)
{
    Object *object = NEW(machine->context, Object);
    *object = description;
    bool is_private = object->space == SPACE_PRIVATE;
    size_t copies = is_private ? machine->everyone.count : 1;
    machine->lasting_changes += !is_private;
    object->stride = is_private ? object->size : 0;
    if (!object->bytes)
        object->bytes = context_allocate(machine->context, copies, object->size);
    if (machine->options->sanitize && (is_private || object->space == SPACE_SHARED))
        object->unwritten = context_allocate(machine->context, copies, object->size);
    object->pointer = memory_add_region(machine, (Region){object, 0, object->size, object->type, NULL});
    return object;
}

Word pointer_to_number(const Machine *machine, Word pointer)
{
    const Object *object = pointer_region(machine, pointer)->object;
    if (!object)
        return pointer;
    return (object->host_buffer ? 0 : object->pointer) + object->origin + pointer_offset(pointer);
}

Word pointer_from_number(const Machine *machine, Word number)
{
    const Object *object = pointer_region(machine, number)->object;
    return object && !object->host_buffer ? number - object->origin : number;
}

static bool region_holds(const Region *region, int64_t offset, uint64_t size)
{
    return region->object && size <= region->size && offset - region->start <= region->size - size;
}

Word pointer_narrow(Machine *machine, Word pointer, const Type *array)
{
    const Region *outer = pointer_region(machine, pointer);
    int64_t offset = pointer_offset(pointer);
    if (!region_holds(outer, offset, array->size))
        return pointer;
    Map *known = map_get(&machine->member_regions, array);
    if (!known) {
        known = NEW(machine->context, Map);
        map_put(machine->context, &machine->member_regions, array, known);
    }
    const unsigned char *key = outer->object->bytes + offset;
    Word *narrowed = map_get(known, key);
    if (!narrowed) {
        if (!memory_has_spare_regions(machine))
            return pointer;
        narrowed = NEW(machine->context, Word);
        *narrowed =
            memory_add_region(machine, (Region){outer->object, offset, array->size, array, NULL}) + offset;
        map_put(machine->context, known, key, narrowed);
    }
    return *narrowed;
}

/* ---- Batches ---- */

/* The usual case: every address is sound and in the first one's region. */
static bool take_all(const Machine *machine, const Access *access, Threads threads, Batch *batch)
{
    Word first = value_at(access->addresses, threads.ids[0]);
    const Region *region = pointer_region(machine, first);
    if (!region_holds(region, pointer_offset(first), access->type->size))
        return false;
    Word base = first - pointer_offset(first), lowest = base + region->start;
    Word slack = region->size - access->type->size, bits = 0;
    bool is_outside = false;
    Threads distinct = threads_computing(threads, access->addresses.spread);
    FOR_THREADS (thread, distinct) {
        is_outside |= access->addresses.words[thread] - lowest > slack;
        bits |= access->addresses.words[thread];
    }
    *batch = (Batch){.access = access,
                     .object = region->object,
                     .threads = threads,
                     .addresses = access->addresses,
                     .base = base,
                     .address_bits = bits};
    return !is_outside && ((bits | region->object->origin) & (access_align(access) - 1)) == 0;
}

static void overrun(Machine *machine, const Access *access, uint32_t thread)
{
    const InterpreterOptions *options = machine->options;
    const VariableList *parameters = &machine->launch->kernel->parameters;
    Word address = value_at(access->addresses, thread);
    const Object *object = pointer_region(machine, address)->object;
    int64_t end = pointer_offset(address) + (int64_t)access->type->size;
    for (size_t index = 0; options->buffer_extents && object && index < parameters->count; index++)
        if (parameters->items[index] == object->variable && object->space == SPACE_GLOBAL &&
            end > (int64_t)options->buffer_extents[index])
            options->buffer_extents[index] = end;
    machine->overruns++;
    finding_out_of_bounds(machine, access, thread);
}

/* A GPU's shared addresses have 32 bits, so `row[threadIdx.x - 1]` may work there although its index wraps. A
 * whole program that relies on that is told so, and goes on as it would there. */
static Word wrap_shared_address(const Machine *machine, Word address)
{
    const Object *object = pointer_region(machine, address)->object;
    const int64_t offset = pointer_offset(address);
    return machine->module->settings->is_unit && object && object->space == SPACE_SHARED
               ? pointer_move(address, (uint32_t)offset - offset)
               : address;
}

/* Takes the threads that reach the same object as the first sound one, and returns the others. */
static Threads take_some(Machine *machine, const Access *access, Threads threads, Batch *batch)
{
    uint16_t *taken = scratch_take(&machine->scratch, sizeof *taken);
    uint16_t *left = scratch_take(&machine->scratch, sizeof *left);
    Word *offsets = scratch_take(&machine->scratch, sizeof *offsets);
    Threads others = {left, 0};
    *batch = (Batch){.access = access, .threads = {taken, 0}, .addresses = {offsets, VARYING, false}};
    FOR_THREADS (thread, threads) {
        Word address = value_at(access->addresses, thread);
        if (machine->launch->fault && address >> POINTER_OFFSET_BITS < POINTER_ADDRESS_REGIONS)
            address = pointer_from_moved_address(machine, access, address);
        const Object *below = pointer_region(machine, address)->below;
        if (below && pointer_to_number(machine, address) < below->origin + below->size)
            address = pointer_move(below->pointer, pointer_to_number(machine, address) - below->origin);
        const Region *region = pointer_region(machine, address);
        bool is_within = region_holds(region, pointer_offset(address), access->type->size);
        if (!is_within) {
            overrun(machine, access, thread);
            address = wrap_shared_address(machine, address);
            is_within = region_holds(region, pointer_offset(address), access->type->size);
        }
        if (!is_within)
            continue;
        if (batch->object && batch->object != region->object) {
            left[others.count++] = thread;
        } else {
            if (machine->options->sanitize && pointer_to_number(machine, address) % access_align(access) != 0)
                finding_misaligned(machine, access, thread);
            batch->object = region->object;
            taken[batch->threads.count++] = thread;
            offsets[thread] = pointer_offset(address);
            batch->address_bits |= offsets[thread];
        }
    }
    return others;
}

static bool next_batch(Machine *machine, const Access *access, Threads *remaining, Batch *batch)
{
    if (remaining->count == 0)
        return false;
    machine_spend(machine, ACCESS_COST + access->type->size / sizeof(Word), *remaining);
    if (take_all(machine, access, *remaining, batch))
        remaining->count = 0;
    else
        *remaining = take_some(machine, access, *remaining, batch);
    const Object *object = batch->object;
    if (object && object->space == SPACE_PRIVATE && access_align(access) > object->variable->align &&
        access->expression && !object->variable->is_temporary && machine->options->sanitize)
        finding_overaligned(machine, access, object, batch->threads.ids[0]);
    if (object && machine->claims)
        claims_note(machine, batch);
    return batch->threads.count > 0;
}

/* Where a thread's access lies in the object's `bytes` and `unwritten`. */
static inline uint64_t batch_position(const Batch *batch, uint64_t stride, uint32_t thread)
{
    return batch_offset(batch, thread) + thread * stride;
}

static void observe(Machine *machine, const Batch *batch)
{
    const Access *access = batch->access;
    if (batch->object->space == SPACE_GLOBAL &&
        (access->kind == ACCESS_ATOMIC || expression_is_volatile_load(access->expression)))
        machine->polling.has_polled = true;
    if (batch->object->shadow)
        shadow_check(machine, batch);
    if (machine->profile)
        profile_count_access(machine, batch);
}

/* ---- Loads ---- */

/* Bits of a pointer that are read as numbers, as memcpy() reads them, must be those of its address. */
static void expose_pointers(const Machine *machine, const Batch *batch)
{
    const Object *object = batch->object;
    if (!object->has_held_pointers || object->host_buffer || type_contains(batch->access->type, TYPE_POINTER))
        return;
    FOR_THREADS (thread, batch->threads) {
        const uint64_t start = batch_offset(batch, thread), end = start + batch->access->type->size;
        const uint64_t step = object->has_held_unaligned_pointers ? 1 : sizeof(Word);
        const uint64_t first = start < sizeof(Word) ? 0 : align_up(start - (sizeof(Word) - 1), step);
        for (uint64_t offset = first; offset < end && offset + sizeof(Word) <= object->size; offset += step)
            replace_likely_pointer(machine, object->bytes + thread * object->stride + offset);
    }
}

static bool is_padding(const Type *type, uint64_t offset)
{
    if (type->kind == TYPE_ARRAY)
        return type->element->size && is_padding(type->element, offset % type->element->size);
    if (type->kind == TYPE_VECTOR)
        return offset >= type->count * type->element->size;
    for (size_t index = 0; type->kind == TYPE_STRUCT && index < type->fields.count; index++) {
        const Field *field = &type->fields.items[index];
        if (offset - field->offset < field->type->size && !is_padding(field->type, offset - field->offset))
            return false;
    }
    return type->kind == TYPE_STRUCT;
}

/* Whether the flagged bytes from `offset` on are all padding. A struct is shuffled word by word, as the first
 * member of a union. */
static bool are_padding(const Type *type, uint64_t offset, Word flags)
{
    if (type->kind == TYPE_STRUCT && type->is_union && type->fields.count > 0)
        type = type->fields.items[0].type;
    for (; flags; flags >>= 8, offset++)
        if ((Mark)flags && offset < type->size && !is_padding(type, offset))
            return false;
    return true;
}

__attribute__((noinline)) static void read_unwritten_scalars(Machine *machine, Batch batch, Threads threads)
{
    const unsigned char *unwritten = batch.object->unwritten;
    uint64_t size = batch.access->type->size, stride = batch.object->stride;
    FOR_THREADS (thread, threads) {
        const Word flags = word_read(unwritten + batch_position(&batch, stride, thread), size);
        if (!flags)
            continue;
        if (machine->is_offering && batch.object->space == SPACE_PRIVATE &&
            are_padding(batch.object->type, batch_offset(&batch, thread), flags))
            continue;
        const Mark first = (Mark)(flags >> (__builtin_ctzll(flags) & ~7));
        if (batch.object->space != SPACE_PRIVATE ||
            !unset_read(machine, batch.access->expression, first, thread))
            finding_unwritten(machine, batch.access->expression, batch.object, batch_offset(&batch, thread),
                              size, thread);
    }
}

/* The loop holds no call, so that all it needs stays in registers. */
static void check_scalars_written(Machine *machine, Batch batch, Threads threads)
{
    const unsigned char *unwritten = batch.object->unwritten;
    const uint64_t size = batch.access->type->size, stride = batch.object->stride;
    Word flags = 0;
    FOR_THREADS (thread, threads)
        flags |= word_read(unwritten + batch_position(&batch, stride, thread), size);
    if (flags)
        read_unwritten_scalars(machine, batch, threads);
}

static void load_scalars(Machine *machine, Batch batch, Value result, Threads threads)
{
    const unsigned char *bytes = batch.object->bytes;
    uint64_t size = batch.access->type->size, stride = batch.object->stride;
    Width width = width_of(batch.access->type);
    FOR_THREADS (thread, threads)
        result.words[thread & result.spread] =
            word_wrap(word_read(bytes + batch_position(&batch, stride, thread), size), width);
    if (batch.object->unwritten && batch.access->expression->purpose != LOAD_FOR_BIT_FIELD)
        check_scalars_written(machine, batch, threads);
}

static void gather_marks(Machine *machine, const Mark *flags, const Type *type, uint32_t thread)
{
    for (uint64_t byte = 0; machine->marks && byte < type->size; byte++)
        if (flags[byte] >= FIRST_MARK && !is_padding(type, byte))
            machine->marks[thread] = flags[byte];
}

static void load_packed(Machine *machine, const Batch *batch, bool is_copy, Value result, Threads threads)
{
    const Object *object = batch->object;
    const Type *type = batch->access->type;
    uint64_t size = type->size;
    uint64_t used = type->kind == TYPE_VECTOR ? type->count * type->element->size : size;
    bool may_report = type->kind != TYPE_STRUCT || type->fields.count > 0;
    FOR_THREADS (thread, threads) {
        uint64_t position = batch_position(batch, object->stride, thread);
        unsigned char *bytes = value_bytes(result, size, thread), *flags = bytes + size;
        memcpy(bytes, object->bytes + position, size);
        if (!object->unwritten) {
            memset(flags, 0, size);
            continue;
        }
        memcpy(flags, object->unwritten + position, size);
        if (!is_copy)
            gather_marks(machine, flags, type, thread);
        const unsigned char *first = memchr(flags, UNWRITTEN, used);
        if (!first || !may_report)
            continue;
        if (machine->is_offering && object->space == SPACE_PRIVATE && !memchr(flags, WRITTEN, used)) {
            memset(flags, unset_mark(machine, batch->access->expression), size);
            gather_marks(machine, flags, type, thread);
            continue;
        }
        bool is_whole = !memchr(flags, false, used);
        if (is_whole || !is_copy)
            finding_unwritten(machine, batch->access->expression, object,
                              batch_offset(batch, thread) + (first - flags),
                              is_whole ? size : type_lane(type)->size, thread);
        if (is_whole) /* one fault is one finding */
            memset(flags, 0, size);
    }
}

Value memory_load(Machine *machine, const Access *access, bool is_copy, Word *room, Threads threads)
{
    const Type *type = access->type;
    Value result = {.spread = VARYING, .is_packed = type_is_aggregate(type) || type->kind == TYPE_VECTOR};
    result.words = room;
    Threads remaining = threads;
    Batch batch;
    bool has_batch = next_batch(machine, access, &remaining, &batch);
    if (batch.threads.count < threads.count)
        value_clear(type, result, threads);
    else if (access->addresses.spread == UNIFORM && batch.object->space != SPACE_PRIVATE)
        result.spread = UNIFORM;
    for (; has_batch; has_batch = next_batch(machine, access, &remaining, &batch)) {
        Threads loading = {batch.threads.ids, result.spread == UNIFORM ? 1 : batch.threads.count};
        observe(machine, &batch);
        expose_pointers(machine, &batch);
        if (result.is_packed)
            load_packed(machine, &batch, is_copy, result, loading);
        else
            load_scalars(machine, batch, result, loading);
    }
    if (machine->host_memory && type->kind == TYPE_POINTER)
        pointers_from_addresses(machine, access->expression, result, threads);
    return result;
}

/* ---- Stores ---- */

static void store_scalars(Batch batch, Value value, bool *is_new)
{
    unsigned char *bytes = batch.object->bytes, *unwritten = batch.object->unwritten;
    uint64_t size = batch.access->type->size, stride = batch.object->stride;
    Word mask = width_of(batch.access->type).mask;
    FOR_THREADS (thread, batch.threads) {
        uint64_t position = batch_position(&batch, stride, thread);
        Word word = value_at(value, thread) & mask;
        is_new[thread] = word_read(bytes + position, size) != word;
        word_write(bytes + position, size, word);
        if (unwritten)
            word_write(unwritten + position, size, 0);
    }
}

static void store_packed(const Batch *batch, Value value, bool *is_new)
{
    const Object *object = batch->object;
    uint64_t size = batch->access->type->size;
    FOR_THREADS (thread, batch->threads) {
        uint64_t position = batch_position(batch, object->stride, thread);
        const unsigned char *bytes = value_bytes(value, size, thread);
        is_new[thread] = object->shadow && memcmp(object->bytes + position, bytes, size) != 0;
        memcpy(object->bytes + position, bytes, size);
        if (object->unwritten)
            memcpy(object->unwritten + position, bytes + size, size);
    }
}

/* An unset value keeps its mark in private memory, and is a fault in any other. */
static void store_marks(Machine *machine, const Batch *batch, Value value)
{
    const Object *object = batch->object;
    const uint64_t size = batch->access->type->size;
    const bool is_private = object->space == SPACE_PRIVATE;
    FOR_THREADS (thread, batch->threads) {
        if (value.is_packed && !is_private)
            gather_marks(machine, value_bytes(value, size, thread) + size, batch->access->type, thread);
        if (machine->marks[thread] && object->unwritten)
            memset(object->unwritten + batch_position(batch, object->stride, thread),
                   is_private ? machine->marks[thread] : WRITTEN, size);
    }
    if (!is_private)
        unset_forbid(machine, batch->access->expression, "in a store", batch->threads);
}

static bool has_unaligned_pointer(const Type *type)
{
    if (type->kind == TYPE_ARRAY)
        return has_unaligned_pointer(type->element) ||
               (type->element->size % sizeof(Word) && type_contains(type, TYPE_POINTER));
    for (size_t index = 0; type->kind == TYPE_STRUCT && index < type->fields.count; index++) {
        const Field *field = &type->fields.items[index];
        if (type_contains(field->type, TYPE_POINTER) &&
            (field->offset % sizeof(Word) || has_unaligned_pointer(field->type)))
            return true;
    }
    return false;
}

void memory_store(Machine *machine, const Access *access, Value value, Threads threads)
{
    if (access->type->kind == TYPE_VECTOR && !value.is_packed) {
        Value packed = {scratch_take_value(&machine->scratch, access->type), value.spread, true};
        value_copy(&machine->scratch, access->type, value, packed, threads);
        value = packed;
    }
    const bool has_pointers = machine->host_memory && type_contains(access->type, TYPE_POINTER);
    bool *is_new = scratch_take(&machine->scratch, sizeof *is_new);
    Threads remaining = threads;
    for (Batch batch; next_batch(machine, access, &remaining, &batch);) {
        batch.object->has_held_pointers |= has_pointers;
        batch.object->has_held_unaligned_pointers |=
            has_pointers && (batch.address_bits % sizeof(Word) || has_unaligned_pointer(access->type));
        const Value stored = has_pointers && batch.object->host_buffer
                                 ? value_with_addresses(machine, access->type, value, batch.threads)
                                 : value;
        if (stored.is_packed)
            store_packed(&batch, stored, is_new);
        else
            store_scalars(batch, stored, is_new);
        if (machine->marks)
            store_marks(machine, &batch, stored);
        batch.is_new = is_new;
        if (batch.object->host_buffer)
            host_memory_note_change(machine, &batch);
        observe(machine, &batch);
    }
    unset_take(machine, threads);
}

/* ---- Copies ---- */

void memory_copy(Machine *machine, const Access *from, const Access *to, Threads threads)
{
    const uint64_t size = from->type->size;
    const Value copied = {scratch_take_value(&machine->scratch, from->type), VARYING, true};
    value_clear(from->type, copied, threads);
    Threads remaining = threads;
    for (Batch batch; next_batch(machine, from, &remaining, &batch);) {
        const Object *source = batch.object;
        observe(machine, &batch);
        expose_pointers(machine, &batch);
        FOR_THREADS (thread, batch.threads) {
            const uint64_t position = batch_position(&batch, source->stride, thread),
                           offset = batch_offset(&batch, thread);
            unsigned char *bytes = memcpy(value_bytes(copied, size, thread), source->bytes + position, size);
            if (!source->unwritten)
                continue;
            const unsigned char *flags = memcpy(bytes + size, source->unwritten + position, size);
            const Word address = value_at(to->addresses, thread);
            const Object *target = pointer_region(machine, address)->object;
            for (uint64_t byte = 0; target && byte < size; byte++)
                if (flags[byte] == UNWRITTEN && !is_padding(source->type, offset + byte) &&
                    !is_padding(target->type, pointer_offset(address) + byte))
                    finding_unwritten(machine, from->expression, source, offset, size, thread);
        }
    }
    memory_store(machine, to, copied, threads);
}

/* ---- Atomics ---- */

static Word atomic_outcome(Builtin builtin, Width width, Word old, Word first, Word second)
{
    bool is_less = width.sign ? (int64_t)first < (int64_t)old : first < old;
    switch (builtin) {
    case BUILTIN_ATOMIC_ADD:
        return old + first;
    case BUILTIN_ATOMIC_SUB:
        return old - first;
    case BUILTIN_ATOMIC_MIN:
        return is_less ? first : old;
    case BUILTIN_ATOMIC_MAX:
        return is_less ? old : first;
    case BUILTIN_ATOMIC_AND:
        return old & first;
    case BUILTIN_ATOMIC_OR:
        return old | first;
    case BUILTIN_ATOMIC_XOR:
        return old ^ first;
    case BUILTIN_ATOMIC_CAS:
        return old == first ? second : old;
    default:
        return first;
    }
}

/* Deferred atomics go through here on one core at a time, so it makes no call. It is not inlined, so that the
 * sum of two NaNs is the same for them. */
__attribute__((noinline)) Word memory_update_place(const AtomicUpdate *update, unsigned char *place,
                                                   Word first, Word second)
{
    const Word old = word_wrap(word_read(place, update->size), update->width);
    if (update->is_real_sum)
        word_write(place, update->size,
                   update->size == sizeof(float) ? float_word(word_float(old) + word_float(first))
                                                 : double_word(word_double(old) + word_double(first)));
    else if (update->builtin != BUILTIN_ATOMIC_LOAD)
        word_write(place, update->size, atomic_outcome(update->builtin, update->width, old, first, second));
    return old;
}

AtomicUpdate memory_describe_update(const Expression *call)
{
    return (AtomicUpdate){call->builtin, call->builtin == BUILTIN_ATOMIC_ADD && type_is_floating(call->type),
                          call->type->size, width_of(call->type)};
}

Value memory_update(Machine *machine, const Access *access, Value first, Value second, Threads threads)
{
    const Type *type = access->type;
    Builtin builtin = access->expression->builtin;
    const AtomicUpdate update = memory_describe_update(access->expression);
    Value result = {scratch_take_value(&machine->scratch, type), VARYING, false};
    value_clear(type, result, threads);
    for (Batch batch; next_batch(machine, access, &threads, &batch);) {
        const Object *object = batch.object;
        observe(machine, &batch);
        if (batch.is_deferred) {
            machine->buffer_changes++;
            worker_defer(machine, &batch, first);
            continue;
        }
        if (object->unwritten && builtin != BUILTIN_ATOMIC_EXCHANGE)
            check_scalars_written(machine, batch, batch.threads);
        FOR_THREADS (thread, batch.threads) {
            uint64_t position = batch_position(&batch, object->stride, thread);
            result.words[thread] = memory_update_place(&update, object->bytes + position,
                                                       value_at(first, thread), value_at(second, thread));
            machine->buffer_changes += word_wrap(word_read(object->bytes + position, type->size),
                                                 width_of(type)) != result.words[thread];
            if (object->unwritten && builtin != BUILTIN_ATOMIC_LOAD)
                word_write(object->unwritten + position, type->size, 0);
        }
        if (machine->ordering->hand_offs)
            hand_offs_pass_atomic(machine, &batch, result, first);
    }
    return result;
}
