/* Values as trees of facts, and access to their parts by byte offset, which serves fields, elements and
 * pointers alike. An access that does not match one part exactly keeps only how the parts that it may overlap
 * vary. */
#include "passes/uniformity/abstract_value.h"

#include "support/diagnostics.h"

enum {
    MOST_ELEMENTS = 32,
    MOST_ARRAY_BYTES = 1024,
    MOST_FIELDS = 256,
    BYTES_PER_UNIT_OF_WORK = 32,
    MOST_WORK = 24 << 20,
};

void budget_charge(WorkBudget *budget, uint64_t work)
{
    budget->work += work;
    if (budget->work > MOST_WORK)
        diagnose_fatal(budget->context, DIAGNOSTIC_LIMIT, budget->span,
                       "this kernel is too large, or its loops nest too deeply, to follow its threads");
}

void *budget_allocate(WorkBudget *budget, size_t count, size_t size)
{
    budget_charge(budget, 1 + count * size / BYTES_PER_UNIT_OF_WORK);
    return context_allocate(budget->context, count, size);
}

const Cause *cause_allocate(WorkBudget *budget, Cause cause)
{
    Cause *kept = budget_allocate(budget, 1, sizeof *kept);
    *kept = cause;
    return kept;
}

const AbstractValue *value_allocate(WorkBudget *budget, AbstractValue value)
{
    AbstractValue *kept = budget_allocate(budget, 1, sizeof *kept);
    *kept = value;
    return kept;
}

uint32_t type_part_count(const Type *type)
{
    if (type->kind == TYPE_STRUCT)
        return type->is_union || type->fields.count > MOST_FIELDS ? 0 : (uint32_t)type->fields.count;
    bool is_row = type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
    return is_row && type->count <= MOST_ELEMENTS && type->size <= MOST_ARRAY_BYTES ? (uint32_t)type->count
                                                                                    : 0;
}

const AbstractValue *value_part(const AbstractValue *value, uint32_t index)
{
    return value->parts ? value->parts[index] : value;
}

/* A copy-on-write edit of a value's parts. */
typedef struct {
    const AbstractValue *original;
    uint32_t count;
    const AbstractValue **parts;
} ValueEdit;

static void edit_part(WorkBudget *budget, ValueEdit *edit, uint32_t index, const AbstractValue *part)
{
    budget_charge(budget, 1);
    if (part == value_part(edit->original, index))
        return;
    if (!edit->parts) {
        edit->parts = budget_allocate(budget, edit->count, sizeof *edit->parts);
        for (uint32_t other = 0; other < edit->count; other++)
            edit->parts[other] = value_part(edit->original, other);
    }
    edit->parts[index] = part;
}

static const AbstractValue *finish_edit(WorkBudget *budget, const ValueEdit *edit)
{
    if (!edit->parts)
        return edit->original;
    AbstractValue edited = *edit->original;
    edited.parts = edit->parts;
    edited.part_count = edit->count;
    return value_allocate(budget, edited);
}

static const AbstractValue *with_fact(WorkBudget *budget, const AbstractValue *value, Fact fact)
{
    if (fact_equal(&fact, &value->fact) && fact.cause == value->fact.cause)
        return value;
    return value_allocate(budget,
                          (AbstractValue){.fact = fact, .stamp = value->stamp, .written = value->written});
}

static const AbstractValue *with_stamp(WorkBudget *budget, const AbstractValue *value, Timestamp stamp,
                                       const Span *written)
{
    AbstractValue stamped = *value;
    stamped.stamp = stamp;
    stamped.written = written;
    return value_allocate(budget, stamped);
}

static uint32_t either_part_count(const AbstractValue *left, const AbstractValue *right)
{
    return left->parts ? left->part_count : right->part_count;
}

Fact value_collapse(WorkBudget *budget, const AbstractValue *value)
{
    Fact collapsed = value->parts ? fact_unknown(0, NULL) : fact_unknown_from(&value->fact, &value->fact);
    budget_charge(budget, value->part_count);
    for (uint32_t index = 0; value->parts && index < value->part_count; index++) {
        Fact part = value_collapse(budget, value->parts[index]);
        collapsed = fact_unknown_from(&collapsed, &part);
    }
    return collapsed;
}

bool value_equal(const AbstractValue *left, const AbstractValue *right)
{
    uint32_t count = left == right ? 0 : either_part_count(left, right);
    for (uint32_t index = 0; index < count; index++)
        if (!value_equal(value_part(left, index), value_part(right, index)))
            return false;
    return count > 0 || fact_equal(&left->fact, &right->fact);
}

const AbstractValue *value_join(WorkBudget *budget, const AbstractValue *left, const AbstractValue *right)
{
    if (left == right)
        return left;
    const AbstractValue *later = right->stamp > left->stamp ? right : left,
                        *earlier = later == left ? right : left;
    ValueEdit edit = {later, either_part_count(left, right), NULL};
    if (edit.count == 0)
        return with_fact(budget, later, fact_join(&later->fact, &earlier->fact));
    for (uint32_t index = 0; index < edit.count; index++)
        edit_part(budget, &edit, index,
                  value_join(budget, value_part(left, index), value_part(right, index)));
    return finish_edit(budget, &edit);
}

const AbstractValue *value_mark_varying(WorkBudget *budget, const AbstractValue *value, unsigned axes,
                                        const Cause *cause)
{
    if (!axes)
        return value;
    if (!value->parts) {
        Fact fact = value->fact;
        fact_mark_varying(&fact, axes, cause);
        return with_fact(budget, value, fact);
    }
    ValueEdit edit = {value, value->part_count, NULL};
    for (uint32_t index = 0; index < edit.count; index++)
        edit_part(budget, &edit, index, value_mark_varying(budget, value->parts[index], axes, cause));
    return finish_edit(budget, &edit);
}

const AbstractValue *value_add_cause(WorkBudget *budget, const AbstractValue *value, Cause link)
{
    if (!value->parts && fact_axes(&value->fact)) {
        Fact fact = value->fact;
        link.earlier = fact.cause;
        fact.cause = cause_allocate(budget, link);
        return with_fact(budget, value, fact);
    }
    ValueEdit edit = {value, value->part_count, NULL};
    for (uint32_t index = 0; index < edit.count; index++)
        edit_part(budget, &edit, index, value_add_cause(budget, value_part(value, index), link));
    return finish_edit(budget, &edit);
}

const AbstractValue *value_taint(WorkBudget *budget, const AbstractValue *value, Timestamp since,
                                 unsigned axes, Cause merge)
{
    if (value->stamp > since) {
        if (!value->parts && !(axes & ~value->fact.base_axes))
            return value;
        merge.span = *value->written;
        return value_mark_varying(budget, value, axes, cause_allocate(budget, merge));
    }
    ValueEdit edit = {value, value->part_count, NULL};
    for (uint32_t index = 0; index < edit.count; index++)
        edit_part(budget, &edit, index, value_taint(budget, value_part(value, index), since, axes, merge));
    return finish_edit(budget, &edit);
}

/* ---- Loops ---- */

static const AbstractValue *widen(WorkBudget *budget, const Type *type, const AbstractValue *before,
                                  const AbstractValue *after)
{
    ValueEdit edit = {after, either_part_count(before, after), NULL};
    if (edit.count == 0)
        return with_fact(budget, after, fact_widen(&before->fact, &after->fact, type));
    for (uint32_t index = 0; index < edit.count; index++)
        edit_part(budget, &edit, index,
                  widen(budget, type_part(type, index), value_part(before, index), value_part(after, index)));
    return finish_edit(budget, &edit);
}

static TripValues trip_part(TripValues trip, uint32_t index)
{
    return (TripValues){value_part(trip.head, index), value_part(trip.back, index), trip.start};
}

const AbstractValue *value_at_loop_head(WorkBudget *budget, const Type *type, const AbstractValue *entry,
                                        TripValues trip, Timestamp now)
{
    if (trip.back->stamp > trip.start) {
        const AbstractValue *carried = widen(budget, type, trip.head, value_join(budget, entry, trip.back));
        return with_stamp(budget, carried, now, trip.back->written);
    }
    ValueEdit edit = {entry, trip.back->part_count, NULL};
    for (uint32_t index = 0; index < edit.count; index++)
        edit_part(budget, &edit, index,
                  value_at_loop_head(budget, type_part(type, index), value_part(entry, index),
                                     trip_part(trip, index), now));
    return finish_edit(budget, &edit);
}

bool value_is_stable(WorkBudget *budget, TripValues trip)
{
    if (trip.back->stamp > trip.start)
        return trip.head->stamp > trip.start &&
               value_equal(trip.head, value_join(budget, trip.head, trip.back));
    for (uint32_t index = 0; index < trip.back->part_count; index++)
        if (!value_is_stable(budget, trip_part(trip, index)))
            return false;
    return true;
}

/* ---- Reading and writing parts ---- */

/* The offsets at which an access may start: from `first` to `last`, `step` apart. */
typedef struct {
    Wide first, last, step;
} Offsets;

/* Keeps the offsets at which the access overlaps the `size` bytes at `start`, and makes them relative to
 * `start`. Returns false if none is left. */
static bool offsets_within(Offsets *offsets, const PrivateAccess *access, uint64_t start, uint64_t size)
{
    Wide lowest = (Wide)start - (Wide)access->type->size + 1, highest = (Wide)start + (Wide)size - 1;
    if (offsets->first < lowest)
        offsets->first -= wide_floor_divide(offsets->first - lowest, offsets->step) * offsets->step;
    highest = wide_min(highest, offsets->last);
    offsets->last =
        offsets->first + wide_floor_divide(highest - offsets->first, offsets->step) * offsets->step;
    offsets->first -= start;
    offsets->last -= start;
    return offsets->first <= offsets->last;
}

static Offsets access_offsets(const PrivateAccess *access)
{
    Fact offset = access->offset;
    fact_fold_strides(&offset, AXIS_ALL);
    if (offset.modulus == 0)
        return (Offsets){offset.residue, offset.residue, 1};
    Wide first = offset.residue -
                 wide_floor_divide(offset.residue - offset.range.low, offset.modulus) * offset.modulus;
    return (Offsets){first, offset.range.high, offset.modulus};
}

static bool offsets_in_part(Offsets *offsets, const PrivateAccess *access, const Type *type, uint32_t index)
{
    uint64_t size = type_part(type, index)->size;
    return offsets_within(offsets, access,
                          type->kind == TYPE_STRUCT ? type->fields.items[index].offset : index * size, size);
}

static bool is_exact(Offsets offsets, const PrivateAccess *access, const Type *type)
{
    return type == access->type && offsets.first == 0 && offsets.last == 0;
}

static const AbstractValue *find_part(const AbstractValue *value, const Type *type,
                                      const PrivateAccess *access, Offsets offsets)
{
    if (is_exact(offsets, access, type))
        return value;
    for (uint32_t index = 0; index < type_part_count(type); index++) {
        Offsets inner = offsets;
        if (offsets_in_part(&inner, access, type, index))
            return find_part(value_part(value, index), type_part(type, index), access, inner);
    }
    return NULL;
}

const AbstractValue *value_exact_part(const AbstractValue *whole, const Type *type,
                                      const PrivateAccess *access)
{
    return find_part(whole, type, access, access_offsets(access));
}

static const AbstractValue *read_within(WorkBudget *budget, const AbstractValue *value, const Type *type,
                                        const PrivateAccess *access, Offsets offsets)
{
    if (is_exact(offsets, access, type))
        return value;
    /* A value without parts says something about its elements only if it is all zeros. */
    uint32_t count = value->parts || fact_is_constant(&value->fact) ? type_part_count(type) : 0;
    const AbstractValue *found = NULL;
    budget_charge(budget, count / 4);
    for (uint32_t index = 0; index < count; index++) {
        Offsets inner = offsets;
        if (!offsets_in_part(&inner, access, type, index))
            continue;
        const AbstractValue *part =
            read_within(budget, value_part(value, index), type_part(type, index), access, inner);
        found = found ? value_join(budget, found, part) : part;
    }
    return found ? found : value_allocate(budget, (AbstractValue){.fact = value_collapse(budget, value)});
}

const AbstractValue *value_read(WorkBudget *budget, const AbstractValue *whole, const Type *type,
                                const PrivateAccess *access)
{
    const AbstractValue *found = read_within(budget, whole, type, access, access_offsets(access));
    return value_mark_varying(budget, found, fact_axes(&access->offset), access->offset.cause);
}

static const AbstractValue *write_within(WorkBudget *budget, const AbstractValue *value, const Type *type,
                                         const PrivateAccess *access, Offsets offsets,
                                         const AbstractValue *written)
{
    ValueEdit edit = {value, type_part_count(type), NULL};
    if (is_exact(offsets, access, type) || edit.count == 0) {
        if (!is_exact(offsets, access, type)) {
            AbstractValue collapsed = {.fact = value_collapse(budget, written)};
            written = with_stamp(budget, &collapsed, written->stamp, written->written);
        } else if (access->is_certain && fact_is_constant(&access->offset)) {
            return written;
        }
        return value_mark_varying(budget, value_join(budget, value, written), fact_axes(&access->offset),
                                  access->offset.cause);
    }
    for (uint32_t index = 0; index < edit.count; index++) {
        Offsets inner = offsets;
        if (offsets_in_part(&inner, access, type, index))
            edit_part(budget, &edit, index,
                      write_within(budget, value_part(value, index), type_part(type, index), access, inner,
                                   written));
    }
    return finish_edit(budget, &edit);
}

const AbstractValue *value_write(WorkBudget *budget, const AbstractValue *whole, const Type *type,
                                 const PrivateAccess *access, const AbstractValue *written)
{
    return write_within(budget, whole, type, access, access_offsets(access), written);
}
