/* The symbolic machine's memory.
 *
 * A small private variable lives in cells, one term for each scalar. Of all other memory only this much is
 * known: until the next store, it is some function from offsets to values. Threads share that function for
 * shared and global memory, since two threads that read one place between the same barriers and see
 * different values have already raced with a store.
 */
#include "checker/prover/contents.h"
#include "ir/fold.h"
#include "ir/query.h"

enum { LARGEST_EXACT_TABLE = 64 };

/* ---- Values ---- */

unsigned type_width(const Type *type)
{
    return type->kind == TYPE_BOOL ? 1 : (unsigned)type->size * 8;
}

static unsigned leaf_width(const Part *leaf)
{
    return leaf->is_object ? OBJECT_WIDTH : type_width(leaf->type);
}

/* Stops once there are too many. A union has the leaves of its first field. */
static void add_leaves(Context *context, Layout *layout, const Type *type, uint64_t offset)
{
    if (type->kind == TYPE_STRUCT) {
        for (size_t i = 0; i < type->fields.count && layout->count <= MOST_CELLS && !(i && type->is_union);
             i++)
            add_leaves(context, layout, type->fields.items[i].type, offset + type->fields.items[i].offset);
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) {
        for (uint64_t i = 0; i < type->count && i <= MOST_CELLS && layout->count <= MOST_CELLS; i++)
            add_leaves(context, layout, type->element, offset + i * type->element->size);
    } else if (type->kind != TYPE_VOID) {
        LIST_PUSH(context, layout, (Part){offset, type, false});
        if (type->kind == TYPE_POINTER)
            LIST_PUSH(context, layout, (Part){offset, type, true});
    }
}

const Layout *type_layout(Machine *machine, const Type *type)
{
    Layout *layout = map_get(&machine->layouts, type);
    if (!layout) {
        layout = NEW(machine->context, Layout);
        add_leaves(machine->context, layout, type, 0);
        map_put(machine->context, &machine->layouts, type, layout);
    }
    return layout->count <= MOST_CELLS ? layout : NULL;
}

Value value_new(Machine *machine, size_t count)
{
    symbolic_spend(machine, count + 1);
    return (Value){NEW_ARRAY(machine->context, Term *, count), count};
}

Value value_of_term(Machine *machine, Term *term)
{
    Value value = value_new(machine, 1);
    value.parts[0] = term;
    return value;
}

Value value_unknown(Machine *machine, const Type *type, bool is_varying)
{
    const Layout *layout = type_layout(machine, type);
    Value value = value_new(machine, layout ? layout->count : 0);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = term_unknown(machine->terms, leaf_width(&layout->items[i]), is_varying);
    return value;
}

Value value_select(Machine *machine, Term *condition, Value chosen, Value otherwise)
{
    Value value = value_new(machine, chosen.count);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = term_select(machine->terms, condition, chosen.parts[i], otherwise.parts[i]);
    return value;
}

/* ---- Objects ---- */

Object *symbolic_new_object(Machine *machine, const Variable *variable, AddressSpace space)
{
    Object *object = NEW(machine->context, Object);
    *object = (Object){.variable = variable, .space = space, .number = (uint32_t)machine->objects.count};
    return LIST_PUSH(machine->context, &machine->objects, object);
}

Object *symbolic_object(Machine *machine, const Variable *variable)
{
    Object *object = map_get(&machine->objects_by_variable, variable);
    if (!object) {
        object = symbolic_new_object(machine, variable, variable_space(variable));
        map_put(machine->context, &machine->objects_by_variable, variable, object);
    }
    return object;
}

static void begin_version(Machine *machine, Object *object)
{
    object->is_written = true;
    object->version = NULL;
    object->last_store = ++machine->store_count;
}

void object_forget(Machine *machine, Object *object)
{
    begin_version(machine, object);
    object->contents = object->filling = NULL;
}

void declare_variable(Machine *machine, const Variable *variable, const Value *value)
{
    Object *object = symbolic_object(machine, variable);
    bool is_float_array =
        variable->type->kind == TYPE_ARRAY && type_is_floating(type_lane(type_innermost(variable->type)));
    object->layout = is_float_array ? NULL : type_layout(machine, variable->type);
    object->first_cell = machine->state.cell_count;
    if (!object->layout) {
        object->version = NULL;
        object->is_written = object->number > machine->last_argument_object;
        return;
    }
    for (size_t i = 0; i < object->layout->count; i++) {
        const Part *leaf = &object->layout->items[i];
        Term *part = value             ? value->parts[i]
                     : leaf->is_object ? term_constant(machine->terms, OBJECT_WIDTH, 0)
                                       : term_unknown(machine->terms, leaf_width(leaf), true);
        state_push_cell(machine, part, (CellOwner){variable, leaf->type, leaf->is_object});
    }
}

/* An object that an address may point into, and when it does. */
typedef struct {
    Object *object;
    const Object *view;
    Term *condition;
} Pointee;
typedef LIST_OF(Pointee) PointeeList;

static bool is_traced(const Machine *machine, Address address)
{
    return range_within(address.object->range, (Range){0, (int64_t)machine->objects.count - 1});
}

static PointeeList find_targets(Machine *machine, Address address)
{
    PointeeList targets = {0};
    if (!is_traced(machine, address))
        return targets;
    for (int64_t number = address.object->range.low; number <= address.object->range.high; number++) {
        Object *object = machine->objects.items[number];
        Pointee target = {object->whole ? object->whole : object, object->whole ? object : NULL,
                          term_with(machine->terms, TERM_EQUAL, address.object, number)};
        if (target.object->space == address.space && target.condition != machine->terms->no)
            LIST_PUSH(machine->context, &targets, target);
    }
    symbolic_spend(machine, range_size(address.object->range));
    return targets;
}

static Term *fits_view(Terms *terms, const Object *view, Term *offset, uint64_t size)
{
    if (!view)
        return terms->yes;
    return term_in_range(terms, term_binary(terms, TERM_SUBTRACT, offset, view->start),
                         (Range){0, view->bytes->bits - (int64_t)size});
}

Address address_narrow(Machine *machine, Address address, uint64_t size)
{
    PointeeList targets = find_targets(machine, address);
    Term *number = address.object;
    for (size_t i = 0; i < targets.count; i++) {
        Object *whole = targets.items[i].object;
        Term *bytes = term_constant(machine->terms, 64, (int64_t)size);
        const Term *key = term_opaque(machine->terms, 64, whole->number, address.offset, bytes);
        Object *view = map_get(&machine->views, key);
        if (!view) {
            view = symbolic_new_object(machine, whole->variable, SPACE_SHARED);
            view->whole = whole;
            view->start = address.offset;
            view->bytes = bytes;
            map_put(machine->context, &machine->views, key, view);
        }
        /* A view of a view is no wider than it. */
        Term *applies = term_and(machine->terms, targets.items[i].condition,
                                 fits_view(machine->terms, targets.items[i].view, address.offset, size));
        number = term_select(machine->terms, applies,
                             term_constant(machine->terms, OBJECT_WIDTH, view->number), number);
    }
    address.object = number;
    return address;
}

/* ---- Shared accesses ---- */

static void list_access(Machine *machine, Access access, Term *condition)
{
    Term *const *cells = machine->state.cells;
    if (machine->is_rehearsing || condition == machine->terms->no ||
        cells[CELL_INTERVAL]->range.high == INTERVAL_UNLISTED)
        return;
    Term *is_listed = term_not(
        machine->terms, term_with(machine->terms, TERM_EQUAL, cells[CELL_INTERVAL], INTERVAL_UNLISTED));
    access.path =
        path_extend(machine, machine->state.path, term_and(machine->terms, condition, is_listed), false);
    access.interval = cells[CELL_INTERVAL];
    access.warp_barriers = cells[CELL_WARP_BARRIERS];
    access.counters = machine->counters;
    symbolic_spend(machine, sizeof access / sizeof(Term *));
    LIST_PUSH(machine->context, &machine->accesses, access);
}

static void access_shared(Machine *machine, Address address, const PointeeList *targets, Access access)
{
    Terms *terms = machine->terms;
    Term *is_elsewhere = terms->yes;
    access.offset = address.offset;
    machine->shared_access_count++;
    for (size_t i = 0; i < targets->count; i++) {
        access.object = targets->items[i].object;
        access.keeps_to_rows =
            term_and(terms, address.keeps_to_rows ? address.keeps_to_rows : terms->yes,
                     fits_view(terms, targets->items[i].view, address.offset, access.size));
        list_access(machine, access, targets->items[i].condition);
        is_elsewhere = term_and(terms, is_elsewhere, term_not(terms, targets->items[i].condition));
    }
    if (targets->count == 1 && access.object->is_sized_by_host && is_elsewhere == terms->no)
        state_require(machine, &machine->state,
                      term_with(terms, TERM_LESS, address.offset, LARGEST_SHARED_BYTES), true);
    access.object = NULL;
    list_access(machine, access, is_elsewhere);
}

/* ---- Loads ---- */

static bool is_in_cells(const Machine *machine, const Object *object)
{
    size_t end = object->layout ? object->first_cell + object->layout->count : 0;
    return end > object->first_cell && end <= machine->state.cell_count &&
           machine->owners.items[object->first_cell].variable == object->variable;
}

/* Whether a leaf at `offset` is either this very cell or clear of it. */
static bool leaves_match(const Part *cell, const Part *leaf, const Term *offset)
{
    /* A cell in a packed struct may straddle two aligned places. */
    bool are_aligned =
        offset->zeros >= __builtin_ctzll(leaf->type->size) && cell->offset % leaf->type->size == 0;
    return leaf_width(cell) == leaf_width(leaf) &&
           (cell->type->kind == TYPE_POINTER) == (leaf->type->kind == TYPE_POINTER) &&
           (are_aligned || (term_is_constant(offset) && offset->bits == (int64_t)cell->offset));
}

static bool may_overlap(const Part *cell, uint64_t size, const Term *offset)
{
    return offset->range.low < (int64_t)(cell->offset + cell->type->size) &&
           offset->range.high > (int64_t)cell->offset - (int64_t)size;
}

/* A variable that one branch sets is often used only under the same condition. */
static Term *as_on_this_path(const Machine *machine, Term *content)
{
    while (content->kind == TERM_SELECT) {
        const Term *choice = path_decide(machine, content->operands[0]);
        if (!term_is_constant(choice))
            break;
        content = content->operands[choice->bits ? 1 : 2];
    }
    return content;
}

static Term *load_cell(Machine *machine, const Object *object, Term *offset, const Part *leaf)
{
    Term *result = NULL;
    uint64_t covered = 0;
    for (size_t i = 0; i < object->layout->count; i++)
        covered += object->layout->items[i].is_object ? 0 : object->layout->items[i].type->size;
    for (size_t i = 0; i < object->layout->count; i++) {
        const Part *cell = &object->layout->items[i];
        if (cell->is_object != leaf->is_object || !may_overlap(cell, leaf->type->size, offset) ||
            !leaves_match(cell, leaf, offset))
            continue;
        Term *content = as_on_this_path(machine, machine->state.cells[object->first_cell + i]);
        Term *is_here = term_with(machine->terms, TERM_EQUAL, offset, (int64_t)cell->offset);
        /* A pointer is taken from an array of pointers only in bounds, which keeps its object known. */
        bool is_last_resort = leaf->is_object && covered == object->variable->type->size &&
                              object->layout->count * leaf->type->size == 2 * covered;
        if (!result && is_here != machine->terms->yes && !is_last_resort)
            result = term_unknown(machine->terms, content->width, true);
        result = result ? term_select(machine->terms, is_here, content, result) : content;
    }
    return result ? result : term_unknown(machine->terms, leaf_width(leaf), true);
}

static Term *table_entry(Machine *machine, Object *table, const Type *type, uint64_t offset)
{
    if (!table->table) {
        table->table = context_allocate(machine->context, table->variable->type->size, 1);
        fold_initializer(table->variable->initializer, table->table);
    }
    return term_constant(machine->terms, type_width(type), scalar_load(type, table->table + offset).integer);
}

/* The entry of a constant table, or NULL where it is better left unknown. */
static Term *load_table(Machine *machine, Object *table, Term *offset, const Type *type)
{
    uint64_t size = table->variable->type->size;
    if (!type_is_integer(type) || type->size > size)
        return NULL;
    if (offset->zeros < __builtin_ctzll(type->size))
        return term_is_constant(offset) && (uint64_t)offset->bits <= size - type->size
                   ? table_entry(machine, table, type, (uint64_t)offset->bits)
                   : NULL;
    uint64_t first = offset->range.low > 0 ? align_up((uint64_t)offset->range.low, type->size) : 0;
    int64_t last =
        (int64_t)(size - type->size) < offset->range.high ? (int64_t)(size - type->size) : offset->range.high;
    if (last < 0 || first > (uint64_t)last)
        return NULL;
    bool is_exact = ((uint64_t)last - first) / type->size < LARGEST_EXACT_TABLE;
    Term *result = table_entry(machine, table, type, first);
    Range range = result->range;
    for (uint64_t at = first + type->size; at <= (uint64_t)last; at += type->size) {
        Term *entry = table_entry(machine, table, type, at);
        range = range_join(range, entry->range);
        if (is_exact)
            result = term_select(machine->terms, term_with(machine->terms, TERM_EQUAL, offset, (int64_t)at),
                                 entry, result);
        symbolic_spend(machine, 1);
    }
    if (!is_exact)
        result = term_apply(machine->terms, term_symbol(machine->terms, result->width, range, false), offset,
                            offset);
    Term *is_inside = term_in_range(machine->terms, offset, (Range){0, (int64_t)(size - type->size)});
    return term_select(machine->terms, is_inside, result, term_constant(machine->terms, result->width, 0));
}

static Term *load_memory(Machine *machine, Object *object, Term *offset, const Part *leaf)
{
    Terms *terms = machine->terms;
    unsigned width = leaf_width(leaf);
    bool is_table = object->space == SPACE_CONSTANT && !object->is_buffer && object->variable->initializer;
    Term *entry = is_table ? load_table(machine, object, offset, leaf->type) : NULL;
    if (entry)
        return entry;
    /* A warp barrier lets memory change without a race. */
    Term *phase = machine->state.cells[CELL_WARP_BARRIERS];
    /* A rehearsal does not know yet what the loop stores to. */
    if (machine->is_rehearsing)
        return term_apply(terms, term_unknown(terms, width, object->space == SPACE_PRIVATE), offset, phase);
    if (!object->version)
        object->version = NEW(machine->context, Version);
    Term **function = &object->version->functions[leaf->is_object ? 1 : __builtin_ctz(width)];
    const Range *range = contents_range(machine, object, leaf->type, offset);
    if (range && range->low == range->high)
        return term_constant(terms, width, range->low);
    if (range)
        function = &object->version->bounded;
    if (!*function)
        *function = term_symbol(terms, width, range ? *range : range_of_width(width),
                                object->space == SPACE_PRIVATE && object->is_written);
    Term *value = term_apply(terms, *function, offset, phase);
    if (object->is_buffer && leaf->type->kind != TYPE_POINTER && !type_is_floating(leaf->type))
        LIST_PUSH(machine->context, &machine->inputs, (Input){object, leaf->type, value});
    return value;
}

static Value load_object(Machine *machine, Object *object, Term *offset, const Layout *layout)
{
    Value value = value_new(machine, layout->count);
    for (size_t i = 0; i < layout->count; i++) {
        const Part *leaf = &layout->items[i];
        Term *at = term_with(machine->terms, TERM_ADD, offset, (int64_t)leaf->offset);
        if (is_in_cells(machine, object))
            value.parts[i] = load_cell(machine, object, at, leaf);
        else if (object->layout)
            value.parts[i] = term_unknown(machine->terms, leaf_width(leaf), true);
        else
            value.parts[i] = load_memory(machine, object, at, leaf);
    }
    return value;
}

Value load_value(Machine *machine, Address address, const Type *type, bool is_volatile, Span span)
{
    PointeeList targets = find_targets(machine, address);
    if (address.space == SPACE_SHARED)
        access_shared(machine, address, &targets,
                      (Access){.kind = ACCESS_READ, .span = span, .size = type->size});
    const Layout *layout = type_layout(machine, type);
    if (!layout || !targets.count ||
        ((is_volatile || machine->has_handoffs) && address.space == SPACE_GLOBAL))
        return value_unknown(machine, type, true);
    Value value = load_object(machine, targets.items[0].object, address.offset, layout);
    for (size_t i = 1; i < targets.count; i++)
        value = value_select(machine, targets.items[i].condition,
                             load_object(machine, targets.items[i].object, address.offset, layout), value);
    return value;
}

/* ---- Stores ---- */

/* The new content of a cell after `value` is stored at `offset`. */
static Term *overwrite_cell(Machine *machine, const Part *cell, Term *content, Term *offset, const Type *type,
                            Value value)
{
    Terms *terms = machine->terms;
    const Layout *layout = type_layout(machine, type);
    Term *result = NULL, *is_written = terms->no;
    for (size_t i = 0; layout && i < layout->count; i++) {
        const Part *leaf = &layout->items[i];
        Term *at = term_with(terms, TERM_ADD, offset, (int64_t)leaf->offset);
        if (leaf->is_object != cell->is_object || !may_overlap(cell, leaf->type->size, at) ||
            !leaves_match(cell, leaf, at))
            continue;
        Term *is_here = term_with(terms, TERM_EQUAL, at, (int64_t)cell->offset);
        result = result ? term_select(terms, is_here, value.parts[i], result) : value.parts[i];
        is_written = term_or(terms, is_written, is_here);
    }
    bool is_plain = result && !type_is_aggregate(type) && type_lane_count(type) != 3;
    if (!is_plain && is_written != terms->yes) {
        Range touching = {(int64_t)cell->offset - (int64_t)type->size + 1,
                          (int64_t)(cell->offset + cell->type->size) - 1};
        content = term_select(terms, term_in_range(terms, offset, touching),
                              term_unknown(terms, content->width, true), content);
    }
    return result ? term_select(terms, is_written, result, content) : content;
}

static void store_cells(Machine *machine, Pointee target, Term *offset, const Type *type, Value value)
{
    const Layout *layout = target.object->layout;
    Term **cells = machine->state.cells + target.object->first_cell;
    for (size_t i = 0; i < layout->count; i++) {
        if (!may_overlap(&layout->items[i], type->size, offset))
            continue;
        Term *content = overwrite_cell(machine, &layout->items[i], cells[i], offset, type, value);
        cells[i] = term_select(machine->terms, target.condition, content, cells[i]);
    }
}

/* Buffers may overlap, unless one of them is `restrict`. */
static void forget_buffers(Machine *machine, Address address)
{
    const Object *target = term_is_constant(address.object) && is_traced(machine, address)
                               ? machine->objects.items[address.object->bits]
                               : NULL;
    for (size_t i = 1; i <= machine->last_argument_object; i++) {
        Object *buffer = machine->objects.items[i];
        bool is_apart = target && target->is_buffer && target != buffer &&
                        ((target->variable->qualifiers | buffer->variable->qualifiers) & QUALIFIER_RESTRICT);
        if (buffer->space == SPACE_GLOBAL && !is_apart)
            object_forget(machine, buffer);
    }
}

static void store(Machine *machine, Address address, const Type *type, Value value, Access access)
{
    if (address.space == SPACE_GLOBAL) {
        forget_buffers(machine, address);
        return;
    }
    if (!is_traced(machine, address) && address.space == SPACE_PRIVATE)
        symbolic_fail(machine, access.span, "the prover lost track of which variable this pointer points to");
    PointeeList targets = find_targets(machine, address);
    for (size_t i = 0; i < targets.count && address.space == SPACE_SHARED; i++) {
        access.offset = address.offset;
        access.keeps_to_rows = machine->terms->yes;
        access.path = path_extend(machine, machine->state.path, targets.items[i].condition, false);
        contents_store(machine, targets.items[i].object, &access, type, value);
    }
    access.is_counted &= targets.count == 1;
    if (address.space == SPACE_SHARED)
        access_shared(machine, address, &targets, access);
    for (size_t i = 0; i < targets.count; i++) {
        if (is_in_cells(machine, targets.items[i].object))
            store_cells(machine, targets.items[i], address.offset, type, value);
        else
            begin_version(machine, targets.items[i].object);
    }
}

void store_value(Machine *machine, Address address, const Type *type, Value value, Span span)
{
    store(machine, address, type, value, (Access){.kind = ACCESS_WRITE, .span = span, .size = type->size});
}

Value store_atomically(Machine *machine, Address address, const Type *type, Term *increment, Span span)
{
    Value old = value_unknown(machine, type, true);
    store(machine, address, type, old,
          (Access){.kind = ACCESS_ATOMIC,
                   .span = span,
                   .size = type->size,
                   .ticket = old.parts[0],
                   .increment = increment});
    return old;
}
