/* Each argument gets an object of its own, so that findings use the parameter's name and bounds. A buffer
 * that is reached only through a pointer in memory gets one on first use. Objects that overlap share one
 * shadow, so a race is found whichever names its two sides use. */
#include "checker/interpreter/host_memory.h"

#include "checker/interpreter/findings.h"
#include "checker/interpreter/parallel.h"
#include "checker/interpreter/shadow.h"

#include <inttypes.h>

/* What one launch knows of one range of addresses, or of one freed buffer. */
typedef struct {
    AddressRange range;
    LIST_OF(Object *) objects;
    Object *whole; /* one that covers exactly the range, or NULL */
} KnownRange;

typedef struct HostMemory {
    Map known;             /* a range's first buffer -> KnownRange */
    Map unusual_addresses; /* an address -> the Word that it became, so that each is searched for once */
    Word *arguments;
} HostMemory;

static KnownRange *know_range(Machine *machine, AddressRange range)
{
    KnownRange *known = map_get(&machine->host_memory->known, range.first);
    if (!known) {
        known = NEW(machine->context, KnownRange);
        known->range = range;
        map_put(machine->context, &machine->host_memory->known, range.first, known);
    }
    return known;
}

static AddressRange own_range(const HostBuffer *buffer)
{
    const uintptr_t start = (uintptr_t)buffer->bytes;
    return (AddressRange){start, buffer->is_freed ? start : start + buffer->size, buffer};
}

static KnownRange *know_buffer(Machine *machine, const HostBuffer *buffer)
{
    return know_range(machine, buffer->is_freed ? own_range(buffer)
                                                : *host_range_holding(machine->launch->host_buffers,
                                                                      (uintptr_t)buffer->bytes));
}

/* Adds the object for `part` of a known range. */
static Object *add_part(Machine *machine, KnownRange *known, AddressRange part, const Variable *variable,
                        const Type *type)
{
    const HostBuffer *owner = known->range.first;
    const uint64_t offset = part.start - known->range.start, size = part.end - part.start;
    if (owner->watch)
        owner->watch->reach(owner->watch, variable->name[0] == '(' ? NULL : variable->name);
    unsigned char *unwritten = host_buffer_flags(owner);
    Object *object = memory_add_object(
        machine, (Object){.variable = variable,
                          .type = type,
                          .space = SPACE_GLOBAL,
                          .size = size,
                          .origin = part.start,
                          .bytes = part.first->bytes,
                          .unwritten = unwritten && offset + size <= owner->size ? unwritten + offset : NULL,
                          .shadow_offset = offset,
                          .host_buffer = part.first});
    for (size_t i = 0; i < known->objects.count; i++) {
        Object *other = known->objects.items[i];
        if (other->origin < part.end && part.start < other->origin + other->size) {
            other->alias = variable;
            object->alias = other->variable;
        }
    }
    LIST_PUSH(machine->context, &known->objects, object);
    if (!known->whole && size == known->range.end - known->range.start)
        known->whole = object;
    return object;
}

static void watch_range(Machine *machine, const KnownRange *known)
{
    if (machine->options->sanitize)
        shadow_watch_together(machine, known->objects.items, known->objects.count,
                              known->range.end - known->range.start);
}

static const HostBuffer *buffer_meant_by(const Machine *machine, uintptr_t address)
{
    const AddressRange *holder = host_range_holding(machine->launch->host_buffers, address);
    return holder ? holder->first : host_buffer_near(machine->launch->host_buffers, address);
}

void host_memory_start(Machine *machine, bool may_write_const)
{
    const VariableList *parameters = &machine->launch->kernel->parameters;
    HostMemory *host = machine->host_memory = NEW(machine->context, HostMemory);
    host->arguments = NEW_ARRAY(machine->context, Word, parameters->count);
    for (size_t i = 0; i < parameters->count; i++) {
        const Argument *argument = &machine->launch->arguments[i];
        const HostBuffer *buffer =
            argument->address ? buffer_meant_by(machine, argument->address) : argument->host_buffer;
        host->arguments[i] = argument->address;
        if (!buffer)
            continue;
        KnownRange *known = know_buffer(machine, buffer);
        const Type *type = buffer_type(machine->context, parameters->items[i]->type);
        Object *object = add_part(machine, known, own_range(buffer), parameters->items[i], type);
        object->named_offset = argument->address ? (int64_t)(argument->address - object->origin) : 0;
        host->arguments[i] = pointer_move(object->pointer, object->named_offset);
        if (may_write_const || !points_to_const(parameters->items[i]->type) || known->objects.count > 1)
            watch_range(machine, known);
    }
}

Object *host_memory_add_table(Machine *machine, const Variable *table)
{
    const HostBuffer *buffer = map_get(machine->launch->table_buffers, table);
    Object *object = add_part(machine, know_buffer(machine, buffer), own_range(buffer), table, table->type);
    object->space = SPACE_CONSTANT;
    return object;
}

Word host_memory_argument(const Machine *machine, size_t parameter)
{
    return machine->host_memory->arguments[parameter];
}

void host_memory_note_change(Machine *machine, const Batch *batch)
{
    kcc_watch *watch = batch->object->host_buffer->watch;
    FOR_THREADS (thread, batch->threads) {
        if (!batch->is_new[thread])
            continue;
        machine->buffer_changes++;
        if (watch && !watch->is_changed)
            watch->is_changed = true;
        return;
    }
}

/* ---- From addresses to pointers ---- */

static const void *address_key(Word address)
{
    return (const void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static Word remember_address(const Machine *machine, Word address, Word pointer)
{
    Word *kept = NEW(machine->context, Word);
    map_put(machine->context, &machine->host_memory->unusual_addresses, address_key(address), kept);
    return *kept = pointer;
}

static const Object *whole_object(Machine *machine, KnownRange *known, const Expression *source,
                                  const Type *pointer)
{
    if (!known->whole) {
        Variable *variable = NEW(machine->context, Variable);
        *variable = (Variable){
            .name = known->range.first->number
                        ? context_format(machine->context, "(buffer %" PRIu64 ")", known->range.first->number)
                    : known->range.first->is_from_kernel ? "(heap block)"
                                                         : "(a constant table)",
            .type = pointer,
            .span = machine_site(machine, source)->span};
        add_part(machine, known, known->range, variable, buffer_type(machine->context, pointer))->is_unnamed =
            true;
        watch_range(machine, known);
    }
    return known->whole;
}

/* Of the buffers that overlap in a range, a pointer may reach only those that hold its address or end there.
 */
static void narrow_to_buffers_at(Region *region, const AddressRange *range, Word address)
{
    Word start = address, end = address;
    for (const HostBuffer *buffer = range->first; buffer; buffer = buffer->next_in_range) {
        const AddressRange own = own_range(buffer);
        if (own.start <= address && address <= own.end) {
            start = own.start < start ? own.start : start;
            end = own.end > end ? own.end : end;
        }
    }
    region->start = start - range->start;
    region->size = end - start;
}

/* For an address outside every live buffer, at the end of one, or among several that overlap. Where borrowed
 * buffers touch, the end of one is also the start of the next, and only an access shows which was meant. An
 * address near no buffer stays as it is. */
static Word resolve_unusual_address(Machine *machine, const Expression *source, Word address)
{
    const HostBuffers *table = machine->launch->host_buffers;
    const AddressRange *holder = host_range_holding(table, address),
                       *below = host_range_holding(table, address - 1);
    const HostBuffer *buffer = buffer_meant_by(machine, address);
    if (!buffer)
        return address;
    const Object *object = whole_object(machine, know_buffer(machine, buffer), source, source->type);
    Region region = *pointer_region(machine, object->pointer);
    if (holder)
        narrow_to_buffers_at(&region, holder, address);
    if (below && below != holder)
        region.below = whole_object(machine, know_range(machine, *below), source, source->type);
    const bool is_plain = !region.below && region.size == object->size;
    const Word start =
        is_plain || !memory_has_spare_regions(machine) ? object->pointer : memory_add_region(machine, region);
    return pointer_move(start, address - object->origin);
}

static Word pointer_from_address(Machine *machine, const Expression *source, Word address)
{
    const HostBuffers *table = machine->launch->host_buffers;
    Word *pointer = map_get(&machine->host_memory->unusual_addresses, address_key(address));
    if (pointer)
        return *pointer;
    const AddressRange *range = host_range_holding(table, address);
    if (range && !range->first->next_in_range &&
        (address > range->start || !host_range_holding(table, address - 1))) {
        const Object *object = whole_object(machine, know_range(machine, *range), source, source->type);
        return pointer_move(object->pointer, address - object->origin);
    }
    return remember_address(machine, address, resolve_unusual_address(machine, source, address));
}

Word pointer_from_moved_address(Machine *machine, const Access *access, Word address)
{
    const AddressRange *range = host_range_holding(machine->launch->host_buffers, address);
    if (!range || !access->expression)
        return address;
    KnownRange *known = know_range(machine, *range);
    Type *pointer = known->whole ? NULL : NEW(machine->context, Type);
    if (pointer)
        *pointer = (Type){.kind = TYPE_POINTER, .element = access->type};
    const Object *object = whole_object(machine, known, access->expression, pointer);
    return pointer_move(object->pointer, address - object->origin);
}

Value pointers_near_origins(const Machine *machine, Value pointers, Value origins, Threads threads)
{
    const bool is_uniform = pointers.spread == UNIFORM;
    const Word uniform = is_uniform ? pointers.words[0] : 0;
    pointers.spread = VARYING;
    FOR_THREADS (thread, threads) {
        const Word origin = value_at(origins, thread),
                   address = is_uniform ? uniform : pointers.words[thread];
        const Object *object = pointer_region(machine, origin)->object;
        pointers.words[thread] = object && object->host_buffer && address
                                     ? pointer_move(origin, address - pointer_to_number(machine, origin))
                                     : address;
    }
    return pointers;
}

void pointers_from_addresses(Machine *machine, const Expression *source, Value pointers, Threads threads)
{
    threads = threads_computing(threads, pointers.spread);
    FOR_THREADS (thread, threads)
        if (pointers.words[thread] && pointers.words[thread] >> POINTER_OFFSET_BITS < POINTER_ADDRESS_REGIONS)
            pointers.words[thread] = pointer_from_address(machine, source, pointers.words[thread]);
}

/* ---- The heap: each allocation of a kernel's is a buffer too ---- */

/* Compiled blocks may write it unseen, so all of it counts as written. */
static Word allocate_block(Machine *machine, const Expression *call, uint64_t size)
{
    HostBuffers *table = machine->launch->host_buffers;
    HostBuffer *buffer = host_buffer_allocate(table, size ? size : 1, false);
    if (!buffer)
        return 0;
    buffer->is_from_kernel = true;
    /* The address may be that of a buffer that was freed long ago. */
    if (table->freed_count > REMEMBERED_FREES)
        machine->host_memory->unusual_addresses = (Map){0};
    return whole_object(machine, know_buffer(machine, buffer), call, call->type)->pointer;
}

static void release_block(Machine *machine, const Expression *call, Word pointer, uint32_t thread)
{
    const Object *object = pointer_region(machine, pointer)->object;
    HostBuffer *buffer = object ? (HostBuffer *)object->host_buffer : NULL;
    if (!buffer || !buffer->is_from_kernel || buffer->is_freed || pointer_offset(pointer) != 0) {
        finding_bad_release(machine, call, buffer && buffer->is_from_kernel && buffer->is_freed, thread);
        return;
    }
    /* Every later access through it is then out of bounds. */
    const KnownRange *known = know_buffer(machine, buffer);
    for (size_t i = 0; i < known->objects.count; i++)
        ((Region *)pointer_region(machine, known->objects.items[i]->pointer))->size = 0;
    host_buffer_free(machine->launch->host_buffers, buffer);
}

void host_memory_use_heap(Machine *machine, const Expression *call, Value result, Threads threads)
{
    if (machine->worker)
        worker_give_up(machine);
    const Value operands = machine_evaluate(machine, call->operands[0], threads);
    FOR_THREADS (thread, threads) {
        if (call->builtin == BUILTIN_ALLOCATE)
            result.words[thread] = allocate_block(machine, call, value_at(operands, thread));
        else if (value_at(operands, thread))
            release_block(machine, call, value_at(operands, thread), thread);
    }
}

/* ---- From pointers to addresses ---- */

void replace_likely_pointer(const Machine *machine, unsigned char *bytes)
{
    enum { NEAR_BYTES = 1 << 20 };
    const Word word = word_read(bytes, sizeof(Word));
    const Object *object = pointer_region(machine, word)->object;
    if (object && object->host_buffer &&
        (uint64_t)pointer_offset(word) + NEAR_BYTES <= object->size + 2 * NEAR_BYTES)
        word_write(bytes, sizeof(Word), pointer_to_number(machine, word));
}

/* A pointer into shared or private memory has no address, and stays as it is. */
static Word address_of(const Machine *machine, Word pointer)
{
    const Object *object = pointer_region(machine, pointer)->object;
    if (!object || !object->host_buffer)
        return pointer;
    const Word address = pointer_to_number(machine, pointer);
    /* The address of one that lies outside its buffer would not lead back there. */
    if ((uint64_t)pointer_offset(pointer) > object->size && address)
        remember_address(machine, address, pointer);
    return address;
}

static void replace_pointers(const Machine *machine, const Type *type, unsigned char *bytes, bool is_in_union)
{
    if (type->kind == TYPE_POINTER && is_in_union) {
        replace_likely_pointer(machine, bytes);
    } else if (type->kind == TYPE_POINTER) {
        word_write(bytes, sizeof(Word), address_of(machine, word_read(bytes, sizeof(Word))));
    } else if (type->kind == TYPE_ARRAY && type_contains(type, TYPE_POINTER)) {
        for (uint64_t i = 0; i < type->count; i++)
            replace_pointers(machine, type->element, bytes + i * type->element->size, is_in_union);
    } else if (type->kind == TYPE_STRUCT) {
        for (size_t i = 0; i < type->fields.count; i++)
            replace_pointers(machine, type->fields.items[i].type, bytes + type->fields.items[i].offset,
                             is_in_union || type->is_union);
    }
}

Value value_with_addresses(Machine *machine, const Type *type, Value value, Threads threads)
{
    const Value copy = {scratch_take_value(&machine->scratch, type), VARYING, true};
    value_copy(&machine->scratch, type, value, copy, threads);
    FOR_THREADS (thread, threads)
        replace_pointers(machine, type, value_bytes(copy, type->size, thread), false);
    return copy;
}
