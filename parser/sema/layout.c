/* Where the parts of a record lie, by the Itanium C++ ABI (2.4) that nvcc follows, and the IR's struct that
 * has the same bytes.
 *
 * The IR has no bit-fields, so each run of them becomes one field of plain integers. It has no overlapping
 * fields either, so an empty base has none, and a base whose padding is reused gives its own fields instead.
 */
#include "parser/irgen/irgen.h"
#include "parser/sema/classes.h"

typedef struct {
    const Record *record;
    uint64_t offset;
} Subobject;

typedef struct {
    Sema *sema;
    Record *record;
    uint64_t bits; /* The size of the data so far. */
    uint64_t size;
    uint32_t align;
    LIST_OF(Subobject) empties; /* The empty subobjects of the bases so far. */
    uint64_t last_empty;
    uint64_t widest_empty; /* The size of the largest empty base, which is first tried at offset 0. */
} RecordLayout;

static uint64_t to_bytes(uint64_t bits)
{
    return (bits + 7) / 8;
}

static uint64_t larger(uint64_t left, uint64_t right)
{
    return left > right ? left : right;
}

static uint64_t size_of(const RecordLayout *layout, const SourceType *type)
{
    return lower_type(layout->sema, type, NO_SPAN)->size;
}

/* Whether an empty subobject would share its address with another of its type, which C++ forbids. With
 * `adds`, the empty subobjects are recorded instead. */
static bool collides(RecordLayout *layout, const SourceType *type, uint64_t offset, bool adds)
{
    const Record *record = innermost(type)->record;
    if (!record || (!adds && (!layout->empties.count || offset > layout->last_empty)))
        return false;
    if (type->kind == SOURCE_ARRAY) {
        uint64_t stride = size_of(layout, type->element);
        uint64_t end = adds ? layout->widest_empty : layout->last_empty;
        for (uint64_t index = 0; index < type->count && (!index || offset + index * stride <= end); index++)
            if (collides(layout, type->element, offset + index * stride, adds))
                return true;
        return false;
    }
    for (size_t index = 0; !adds && record->is_empty && index < layout->empties.count; index++)
        if (layout->empties.items[index].record == record && layout->empties.items[index].offset == offset)
            return true;
    if (adds && record->is_empty) {
        LIST_PUSH(layout->sema->context, &layout->empties, (Subobject){record, offset});
        layout->last_empty = larger(layout->last_empty, offset);
    }
    for (size_t index = 0; index < record->parts.count; index++) {
        const Symbol *part = record->parts.items[index];
        if (collides(layout, part->type, offset + part->placement->offset / 8, adds))
            return true;
    }
    return false;
}

static void place_object(RecordLayout *layout, const Symbol *part)
{
    FieldLayout *placement = part->placement;
    const Record *base = placement->is_base ? part->type->record : NULL;
    bool is_empty = base && base->is_empty;
    uint64_t offset = 0;
    if (!layout->record->is_union && (!is_empty || collides(layout, part->type, 0, false))) {
        offset = align_up(to_bytes(layout->bits), placement->align);
        while (collides(layout, part->type, offset, false))
            offset += placement->align;
    }
    uint64_t end = offset + (base && !is_empty ? base->data_size : size_of(layout, part->type));
    if (base)
        collides(layout, part->type, offset, true);
    placement->offset = 8 * offset;
    layout->bits = is_empty ? layout->bits : larger(layout->bits, 8 * end);
    layout->size = larger(layout->size, end);
    layout->align = (uint32_t)larger(layout->align, placement->align);
}

/* Unless it is packed, a bit-field lies within one aligned object of its type. */
static void place_bits(RecordLayout *layout, const Symbol *field)
{
    FieldLayout *placement = field->placement;
    uint64_t unit = 8 * size_of(layout, field->type), offset = layout->record->is_union ? 0 : layout->bits;
    if (8 * (uint64_t)placement->align > unit)
        offset = align_up(offset, 8 * (uint64_t)placement->align);
    else if (!placement->width || (!placement->is_packed && offset % unit + placement->width > unit))
        offset = align_up(offset, unit);
    placement->offset = offset;
    layout->bits = larger(layout->bits, offset + placement->width);
    layout->size = larger(layout->size, to_bytes(layout->bits));
    if (field->declarator->path)
        layout->align = (uint32_t)larger(layout->align, placement->align);
}

/* ---- The IR's struct ---- */

static void append_field(RecordLayout *layout, Name name, const Type *type, uint32_t align, Span span)
{
    Sema *sema = layout->sema;
    if (!type || !type_add_field(&sema->module->types, layout->record->lowered, name, type, align, span))
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, user_span(sema, span),
                       "this struct is too large: the limit is %d bytes", LIMIT_TYPE_BYTES);
}

static Name numbered_name(const RecordLayout *layout, const char *hint)
{
    return intern(layout->sema, context_format(layout->sema->context, "%s_%zu", hint,
                                               layout->record->lowered->fields.count));
}

static void pad_to(RecordLayout *layout, uint64_t offset, uint32_t align)
{
    const Type *lowered = layout->record->lowered;
    if (align_up(lowered->size, align) < offset)
        append_field(layout, numbered_name(layout, "padding"),
                     type_array(&layout->sema->module->types, type_scalar(TYPE_UCHAR),
                                offset - (lowered->is_union ? 0 : lowered->size)),
                     1, lowered->span);
}

/* Returns the field's index. */
static uint32_t add_at(RecordLayout *layout, Name name, const Type *type, uint64_t offset, uint32_t align,
                       Span span)
{
    pad_to(layout, offset, align);
    append_field(layout, name, type, align, span);
    return (uint32_t)layout->record->lowered->fields.count - 1;
}

static bool takes_room(const Symbol *part)
{
    return part->placement->is_bit_field ? part->placement->width
                                         : !part->placement->is_base || !part->type->record->is_empty;
}

/* The offset of the next part that occupies bytes, or else the end of the record's data. */
static uint64_t limit_before(const RecordLayout *layout, size_t next)
{
    const Record *record = layout->record;
    for (; next < record->parts.count && !record->is_union; next++)
        if (takes_room(record->parts.items[next]))
            return record->parts.items[next]->placement->offset / 8;
    return record->data_size;
}

/* Returns the index of the first part after the run. */
static size_t add_run(RecordLayout *layout, size_t first)
{
    const SymbolList *parts = &layout->record->parts;
    size_t end = first;
    uint64_t unit = 1, start = parts->items[first]->placement->offset / 8, stop = 0;
    for (; end < parts->count && parts->items[end]->placement->width &&
           (end == first || !layout->record->is_union);
         end++) {
        unit = larger(unit, size_of(layout, parts->items[end]->type));
        stop = to_bytes(parts->items[end]->placement->offset + parts->items[end]->placement->width);
    }
    while (unit > 1 &&
           (unit > layout->align || start % unit || align_up(stop, unit) > limit_before(layout, end)))
        unit /= 2;
    uint64_t count = (align_up(stop, unit) - start) / unit;
    const Type *type = type_integer(unit, false);
    uint32_t field = add_at(layout, numbered_name(layout, "bits"),
                            count > 1 ? type_array(&layout->sema->module->types, type, count) : type, start,
                            (uint32_t)unit, parts->items[first]->span);
    for (size_t index = first; index < end; index++)
        parts->items[index]->placement->index = field;
    return end;
}

/* The fields of a base that lie in its first `size` bytes. The last may be a base with padding of its own. */
static void add_fields_of(RecordLayout *layout, const Type *base, uint64_t offset, uint64_t size,
                          uint32_t align)
{
    for (size_t index = 0; index < base->fields.count; index++) {
        const Field *field = &base->fields.items[index];
        if (field->offset + field->type->size <= size)
            add_at(layout, numbered_name(layout, field->name), field->type, offset + field->offset,
                   field->align < align ? field->align : align, field->span);
        else if (field->type->kind == TYPE_STRUCT && field->offset < size)
            add_fields_of(layout, field->type, offset + field->offset, size - field->offset, align);
    }
}

static void add_object(RecordLayout *layout, size_t position)
{
    const Symbol *part = layout->record->parts.items[position];
    FieldLayout *placement = part->placement;
    const Type *type = lower_type(layout->sema, part->type, part->span);
    uint64_t offset = placement->offset / 8;
    bool is_last = true;
    for (size_t next = position + 1; placement->is_base && next < layout->record->parts.count; next++)
        is_last &= !takes_room(layout->record->parts.items[next]);
    if (is_last || offset + type->size <= limit_before(layout, position + 1)) {
        placement->index = add_at(layout, part->name, type, offset, placement->align, part->span);
        return;
    }
    placement->has_no_field = layout->record->is_irregular = true;
    add_fields_of(layout, type, offset, part->type->record->data_size, placement->align);
}

void lay_out(Sema *sema, Record *record, uint32_t align)
{
    RecordLayout layout = {.sema = sema, .record = record, .align = align ? align : 1};
    for (size_t index = 0; index < record->base_count; index++)
        if (record->parts.items[index]->type->record->is_empty)
            layout.widest_empty =
                larger(layout.widest_empty, size_of(&layout, record->parts.items[index]->type));
    record->is_empty = true;
    for (size_t index = 0; index < record->parts.count; index++) {
        const Symbol *part = record->parts.items[index];
        (part->placement->is_bit_field ? place_bits : place_object)(&layout, part);
        record->is_empty &= !takes_room(part);
    }
    uint64_t size = align_up(larger(layout.size, 1), layout.align);
    record->data_size = record->is_pod ? size : layout.size;
    for (size_t index = 0; index < record->parts.count;) {
        const Symbol *part = record->parts.items[index];
        if (!takes_room(part))
            record->parts.items[index++]->placement->has_no_field = true;
        else if (part->placement->is_bit_field)
            index = add_run(&layout, index);
        else
            add_object(&layout, index++);
    }
    if (!record->lowered->fields.count)
        append_field(&layout, intern(sema, "unused"), type_scalar(TYPE_CHAR), 1, record->lowered->span);
    pad_to(&layout, size, layout.align);
    type_close_struct(record->lowered, layout.align);
}
