/* The symbolic executor's memory.
 *
 * A small private variable lives in cells, one term for each scalar. All other memory is an unknown
 * function from offsets to values, which each store replaces. Threads share that function for shared and
 * global memory, since two threads that read one place between the same barriers and see different values
 * have already raced with a store.
 */
#include "checker/prover/contents.h"
#include "ir/fold.h"
#include "ir/query.h"

enum { LARGEST_EXACT_TABLE = 64, WORK_PER_ACCESS = 16 };

/* ---- Values ---- */

unsigned type_width(const Type *type)
{
    return type->kind == TYPE_BOOL ? 1 : (unsigned)type->size * 8;
}

static unsigned leaf_width(const LayoutPart *leaf)
{
    return leaf->is_object ? OBJECT_WIDTH : type_width(leaf->type);
}

/* Lists the scalars of a type, and stops once there are too many. A union has those of its first field. */
static void add_leaves(Context *context, LayoutParts *layout, const Type *type, uint64_t offset)
{
    if (type->kind == TYPE_STRUCT) {
        for (size_t i = 0; i < type->fields.count && layout->count <= MOST_CELLS && !(i && type->is_union);
             i++)
            add_leaves(context, layout, type->fields.items[i].type, offset + type->fields.items[i].offset);
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) {
        for (uint64_t i = 0; i < type->count && i <= MOST_CELLS && layout->count <= MOST_CELLS; i++)
            add_leaves(context, layout, type->element, offset + i * type->element->size);
    } else if (type->kind != TYPE_VOID) {
        LIST_PUSH(context, layout, (LayoutPart){offset, type, false});
        if (type->kind == TYPE_POINTER)
            LIST_PUSH(context, layout, (LayoutPart){offset, type, true});
    }
}

const LayoutParts *type_layout(Executor *executor, const Type *type)
{
    LayoutParts *layout = map_get(&executor->layouts, type);
    if (!layout) {
        layout = NEW(executor->context, LayoutParts);
        add_leaves(executor->context, layout, type, 0);
        map_put(executor->context, &executor->layouts, type, layout);
    }
    return layout->count <= MOST_CELLS ? layout : NULL;
}

SymbolicValue value_new(Executor *executor, size_t count)
{
    symbolic_spend(executor, count + 1);
    return (SymbolicValue){NEW_ARRAY(executor->context, Term *, count), count};
}

SymbolicValue value_of_term(Executor *executor, Term *term)
{
    SymbolicValue value = value_new(executor, 1);
    value.parts[0] = term;
    return value;
}

SymbolicValue value_unknown(Executor *executor, const Type *type, bool is_varying)
{
    const LayoutParts *layout = type_layout(executor, type);
    SymbolicValue value = value_new(executor, layout ? layout->count : 0);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = term_unknown(executor->terms, leaf_width(&layout->items[i]), is_varying);
    return value;
}

SymbolicValue value_select(Executor *executor, Term *condition, SymbolicValue chosen, SymbolicValue otherwise)
{
    SymbolicValue value = value_new(executor, chosen.count);
    for (size_t i = 0; i < value.count; i++)
        value.parts[i] = term_select(executor->terms, condition, chosen.parts[i], otherwise.parts[i]);
    return value;
}

/* ---- Objects ---- */

SymbolicObject *symbolic_new_object(Executor *executor, const Variable *variable, AddressSpace space)
{
    SymbolicObject *object = NEW(executor->context, SymbolicObject);
    *object =
        (SymbolicObject){.variable = variable, .space = space, .number = (uint32_t)executor->objects.count};
    return LIST_PUSH(executor->context, &executor->objects, object);
}

SymbolicObject *symbolic_object(Executor *executor, const Variable *variable)
{
    SymbolicObject *object = map_get(&executor->objects_by_variable, variable);
    if (!object) {
        object = symbolic_new_object(executor, variable, variable_space(variable));
        map_put(executor->context, &executor->objects_by_variable, variable, object);
    }
    return object;
}

static void begin_version(Executor *executor, SymbolicObject *object)
{
    object->is_written = true;
    object->version = NULL;
    object->last_store = ++executor->store_count;
}

void object_forget(Executor *executor, SymbolicObject *object)
{
    begin_version(executor, object);
    object->contents = object->partial = NULL;
}

void declare_variable(Executor *executor, const Variable *variable, const SymbolicValue *value)
{
    SymbolicObject *object = symbolic_object(executor, variable);
    bool is_float_array =
        variable->type->kind == TYPE_ARRAY && type_is_floating(type_lane(type_innermost(variable->type)));
    object->layout = is_float_array ? NULL : type_layout(executor, variable->type);
    object->first_cell = executor->state.cell_count;
    if (!object->layout) {
        object->version = NULL;
        object->is_written = object->number > executor->last_argument_object;
        return;
    }
    for (size_t i = 0; i < object->layout->count; i++) {
        const LayoutPart *leaf = &object->layout->items[i];
        Term *part = value             ? value->parts[i]
                     : leaf->is_object ? term_constant(executor->terms, OBJECT_WIDTH, 0)
                                       : term_unknown(executor->terms, leaf_width(leaf), true);
        state_push_cell(executor, part, (CellOwner){variable, leaf->type, leaf->is_object});
    }
}

/* An object that an address may point into, and when it does. */
typedef struct {
    SymbolicObject *object;
    const SymbolicObject *view;
    Term *condition;
} Pointee;
typedef LIST_OF(Pointee) PointeeList;

static bool is_traced(const Executor *executor, SymbolicAddress address)
{
    return range_within(address.object->range, (Range){0, (int64_t)executor->objects.count - 1});
}

static PointeeList find_targets(Executor *executor, SymbolicAddress address)
{
    PointeeList targets = {0};
    if (!is_traced(executor, address))
        return targets;
    for (int64_t number = address.object->range.low; number <= address.object->range.high; number++) {
        SymbolicObject *object = executor->objects.items[number];
        Pointee target = {object->whole ? object->whole : object, object->whole ? object : NULL,
                          term_with(executor->terms, TERM_EQUAL, address.object, number)};
        if (target.object->space == address.space && target.condition != executor->terms->no)
            LIST_PUSH(executor->context, &targets, target);
    }
    symbolic_spend(executor, range_size(address.object->range));
    return targets;
}

static void check_origin(Executor *executor, SymbolicAddress address, Span span)
{
    if (address.space == SPACE_GLOBAL && executor->has_exposed_address && executor->has_overwritten_pointer &&
        !is_traced(executor, address))
        symbolic_fail(executor, span, "this pointer may have been made from an address in shared memory");
}

static Term *fits_view(TermTable *terms, const SymbolicObject *view, Term *offset, uint64_t size)
{
    if (!view)
        return terms->yes;
    return term_in_range(terms, term_binary(terms, TERM_SUBTRACT, offset, view->start),
                         (Range){0, view->bytes->bits - (int64_t)size});
}

SymbolicAddress address_narrow(Executor *executor, SymbolicAddress address, uint64_t size)
{
    PointeeList targets = find_targets(executor, address);
    Term *number = address.object;
    for (size_t i = 0; i < targets.count; i++) {
        SymbolicObject *whole = targets.items[i].object;
        Term *bytes = term_constant(executor->terms, 64, (int64_t)size);
        const Term *key = term_opaque(executor->terms, 64, whole->number, address.offset, bytes);
        SymbolicObject *view = map_get(&executor->views, key);
        if (!view) {
            view = symbolic_new_object(executor, whole->variable, SPACE_SHARED);
            view->whole = whole;
            view->start = address.offset;
            view->bytes = bytes;
            map_put(executor->context, &executor->views, key, view);
        }
        /* A view taken from another view must lie inside it. */
        Term *applies = term_and(executor->terms, targets.items[i].condition,
                                 fits_view(executor->terms, targets.items[i].view, address.offset, size));
        number = term_select(executor->terms, applies,
                             term_constant(executor->terms, OBJECT_WIDTH, view->number), number);
    }
    address.object = number;
    return address;
}

/* ---- Shared accesses ---- */

static void add_access(Executor *executor, AccessList *list, SharedAccess access, Term *condition)
{
    access.at.path = path_extend(executor, access.at.path, condition, false);
    symbolic_spend(executor, WORK_PER_ACCESS);
    LIST_PUSH(executor->context, list, access);
}

static void list_access(Executor *executor, SharedAccess access, Term *condition)
{
    if (executor->is_speculating || condition == executor->terms->no)
        return;
    access.counters = executor->counters;
    access.copy = executor->copy;
    if (symbolic_listed_now(executor, &access.at))
        add_access(executor, &executor->trace.accesses, access, condition);
    if (access.copy && access.object) {
        access.at = symbolic_now(executor);
        add_access(executor, &executor->trace.copy_accesses, access, condition);
    }
}

static void access_shared(Executor *executor, SymbolicAddress address, const PointeeList *targets,
                          SharedAccess access)
{
    TermTable *terms = executor->terms;
    Term *is_elsewhere = terms->yes;
    access.offset = address.offset;
    executor->shared_access_count++;
    for (size_t i = 0; i < targets->count; i++) {
        access.object = targets->items[i].object;
        access.subscripts_fit =
            term_and(terms, address.subscripts_fit ? address.subscripts_fit : terms->yes,
                     fits_view(terms, targets->items[i].view, address.offset, access.size));
        list_access(executor, access, targets->items[i].condition);
        is_elsewhere = term_and(terms, is_elsewhere, term_not(terms, targets->items[i].condition));
    }
    if (targets->count == 1 && access.object->is_sized_by_host && is_elsewhere == terms->no)
        state_require(executor, &executor->state,
                      term_with(terms, TERM_LESS, address.offset, LARGEST_SHARED_BYTES), true);
    access.object = NULL;
    list_access(executor, access, is_elsewhere);
}

/* ---- Loads ---- */

static bool is_in_cells(const Executor *executor, const SymbolicObject *object)
{
    size_t end = object->layout ? object->first_cell + object->layout->count : 0;
    return end > object->first_cell && end <= executor->state.cell_count &&
           executor->owners.items[object->first_cell].variable == object->variable;
}

/* Whether a scalar at `offset` either is exactly this cell or does not overlap it. */
static bool leaves_match(const LayoutPart *cell, const LayoutPart *leaf, const Term *offset)
{
    /* A cell in a packed struct may straddle two aligned places. */
    bool are_aligned =
        offset->zeros >= __builtin_ctzll(leaf->type->size) && cell->offset % leaf->type->size == 0;
    return leaf_width(cell) == leaf_width(leaf) &&
           (cell->type->kind == TYPE_POINTER) == (leaf->type->kind == TYPE_POINTER) &&
           (are_aligned || (term_is_constant(offset) && offset->bits == (int64_t)cell->offset));
}

static bool may_overlap(const LayoutPart *cell, uint64_t size, const Term *offset)
{
    return offset->range.low < (int64_t)(cell->offset + cell->type->size) &&
           offset->range.high > (int64_t)cell->offset - (int64_t)size;
}

/* A variable that one branch sets is often used only under the same condition. */
static Term *as_on_this_path(const Executor *executor, Term *content)
{
    while (content->kind == TERM_SELECT) {
        const Term *choice = path_decide(executor, content->operands[0]);
        if (!term_is_constant(choice))
            break;
        content = content->operands[choice->bits ? 1 : 2];
    }
    return content;
}

static Term *load_cell(Executor *executor, const SymbolicObject *object, Term *offset, const LayoutPart *leaf)
{
    Term *result = NULL;
    uint64_t covered = 0;
    for (size_t i = 0; i < object->layout->count; i++)
        covered += object->layout->items[i].is_object ? 0 : object->layout->items[i].type->size;
    /* An index that is known to be in bounds of an array of such scalars meets one of them. */
    const Type *type = object->variable->type;
    const bool is_element =
        type->kind == TYPE_ARRAY && type_innermost(type) == leaf->type &&
        range_within(offset->range, (Range){0, (int64_t)(type->size - leaf->type->size)}) &&
        offset->zeros >= __builtin_ctzll(leaf->type->size);
    for (size_t i = 0; i < object->layout->count; i++) {
        const LayoutPart *cell = &object->layout->items[i];
        executor->has_exposed_address |= cell->is_object && cell->type->space == SPACE_SHARED &&
                                         leaf->type->kind != TYPE_POINTER &&
                                         may_overlap(cell, leaf->type->size, offset);
        if (cell->is_object != leaf->is_object || !may_overlap(cell, leaf->type->size, offset) ||
            !leaves_match(cell, leaf, offset))
            continue;
        Term *content = as_on_this_path(executor, executor->state.cells[object->first_cell + i]);
        Term *is_here = term_with(executor->terms, TERM_EQUAL, offset, (int64_t)cell->offset);
        /* An index into an array of pointers is taken to be in bounds, so that the loaded pointer's object
         * stays known. */
        bool is_last_resort = leaf->is_object && covered == object->variable->type->size &&
                              object->layout->count * leaf->type->size == 2 * covered;
        if (!result && is_here != executor->terms->yes && !is_last_resort && !is_element)
            result = term_unknown(executor->terms, content->width, true);
        result = result ? term_select(executor->terms, is_here, content, result) : content;
    }
    return result ? result : term_unknown(executor->terms, leaf_width(leaf), true);
}

static Term *table_entry(Executor *executor, SymbolicObject *table, const Type *type, uint64_t offset)
{
    if (!table->table) {
        table->table = context_allocate(executor->context, table->variable->type->size, 1);
        fold_initializer(table->variable->initializer, table->table);
    }
    return term_constant(executor->terms, type_width(type), scalar_load(type, table->table + offset).integer);
}

/* The entry of a constant table, or NULL where it is better left unknown. */
static Term *load_table(Executor *executor, SymbolicObject *table, Term *offset, const Type *type)
{
    uint64_t size = table->variable->type->size;
    if (!type_is_integer(type) || type->size > size)
        return NULL;
    if (offset->zeros < __builtin_ctzll(type->size))
        return term_is_constant(offset) && (uint64_t)offset->bits <= size - type->size
                   ? table_entry(executor, table, type, (uint64_t)offset->bits)
                   : NULL;
    uint64_t first = offset->range.low > 0 ? align_up((uint64_t)offset->range.low, type->size) : 0;
    int64_t last =
        (int64_t)(size - type->size) < offset->range.high ? (int64_t)(size - type->size) : offset->range.high;
    if (last < 0 || first > (uint64_t)last)
        return NULL;
    bool is_exact = ((uint64_t)last - first) / type->size < LARGEST_EXACT_TABLE;
    Term *result = table_entry(executor, table, type, first);
    Range range = result->range;
    for (uint64_t at = first + type->size; at <= (uint64_t)last; at += type->size) {
        Term *entry = table_entry(executor, table, type, at);
        range = range_join(range, entry->range);
        if (is_exact)
            result = term_select(executor->terms, term_with(executor->terms, TERM_EQUAL, offset, (int64_t)at),
                                 entry, result);
        symbolic_spend(executor, 1);
    }
    if (!is_exact)
        result = term_apply(executor->terms, term_symbol(executor->terms, result->width, range, false),
                            offset, offset);
    Term *is_inside = term_in_range(executor->terms, offset, (Range){0, (int64_t)(size - type->size)});
    return term_select(executor->terms, is_inside, result, term_constant(executor->terms, result->width, 0));
}

/* Within a barrier interval, memory can still change without a race, so two threads see one version of an
 * object alike only in the same phase. Between warp barriers of every lane, their count is the phase. Under
 * any other order it is the iteration in which the object was last stored to. */
static Term *memory_phase(Executor *executor, const SymbolicObject *object)
{
    if (!executor->has_partial_order)
        return executor->state.cells[CELL_WARP_BARRIERS];
    const LoopRun *loop = executor->is_speculating ? NULL : executor->loop;
    while (loop && loop->first_store >= object->last_store)
        loop = loop->outer;
    return loop ? loop->iteration : term_constant(executor->terms, 64, 0);
}

static Term *load_memory(Executor *executor, SymbolicObject *object, Term *offset, const LayoutPart *leaf)
{
    TermTable *terms = executor->terms;
    unsigned width = leaf_width(leaf);
    bool is_table = object->space == SPACE_CONSTANT && !object->is_buffer && object->variable->initializer;
    Term *entry = is_table ? load_table(executor, object, offset, leaf->type) : NULL;
    if (entry)
        return entry;
    Term *phase = memory_phase(executor, object);
    /* A speculative run does not know yet what the loop stores to. */
    if (executor->is_speculating)
        return term_apply(terms, term_unknown(terms, width, object->space == SPACE_PRIVATE), offset, phase);
    if (!object->version)
        object->version = NEW(executor->context, MemoryVersion);
    Term **function = &object->version->functions[leaf->is_object ? 1 : __builtin_ctz(width)];
    const Range *range = contents_range(executor, object, leaf->type, offset);
    if (range && range->low == range->high)
        return term_constant(terms, width, range->low);
    if (range)
        function = &object->version->bounded;
    if (!*function)
        *function = term_symbol(terms, width, range ? *range : range_of_width(width),
                                object->space == SPACE_PRIVATE && object->is_written);
    Term *value = term_apply(terms, *function, offset, phase);
    if (object->space == SPACE_GLOBAL)
        map_put(executor->context, &executor->global_contents, *function, object);
    if (object->is_buffer && leaf->type->kind != TYPE_POINTER && !type_is_floating(leaf->type))
        LIST_PUSH(executor->context, &executor->trace.inputs, (UnknownInput){object, leaf->type, value});
    return value;
}

static SymbolicValue load_object(Executor *executor, SymbolicObject *object, Term *offset,
                                 const LayoutParts *layout)
{
    SymbolicValue value = value_new(executor, layout->count);
    for (size_t i = 0; i < layout->count; i++) {
        const LayoutPart *leaf = &layout->items[i];
        Term *at = term_with(executor->terms, TERM_ADD, offset, (int64_t)leaf->offset);
        if (is_in_cells(executor, object))
            value.parts[i] = load_cell(executor, object, at, leaf);
        else if (object->layout)
            value.parts[i] = term_unknown(executor->terms, leaf_width(leaf), true);
        else
            value.parts[i] = load_memory(executor, object, at, leaf);
    }
    return value;
}

SymbolicValue load_value(Executor *executor, SymbolicAddress address, const Type *type, bool is_volatile,
                         Span span)
{
    check_origin(executor, address, span);
    PointeeList targets = find_targets(executor, address);
    if (address.space == SPACE_SHARED)
        access_shared(executor, address, &targets,
                      (SharedAccess){.kind = ACCESS_READ, .span = span, .size = type->size});
    const LayoutParts *layout = type_layout(executor, type);
    if (!layout || !targets.count ||
        ((is_volatile || executor->has_handoffs) && address.space == SPACE_GLOBAL))
        return value_unknown(executor, type, true);
    SymbolicValue value = load_object(executor, targets.items[0].object, address.offset, layout);
    for (size_t i = 1; i < targets.count; i++)
        value = value_select(executor, targets.items[i].condition,
                             load_object(executor, targets.items[i].object, address.offset, layout), value);
    return value;
}

/* ---- Stores ---- */

/* The new content of a cell after `value` is stored at `offset`. */
static Term *overwrite_cell(Executor *executor, const LayoutPart *cell, Term *content, Term *offset,
                            const Type *type, SymbolicValue value)
{
    TermTable *terms = executor->terms;
    const LayoutParts *layout = type_layout(executor, type);
    Term *result = NULL, *is_written = terms->no;
    for (size_t i = 0; layout && i < layout->count; i++) {
        const LayoutPart *leaf = &layout->items[i];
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

static void store_cells(Executor *executor, Pointee target, Term *offset, const Type *type,
                        SymbolicValue value)
{
    const LayoutParts *layout = target.object->layout;
    Term **cells = executor->state.cells + target.object->first_cell;
    for (size_t i = 0; i < layout->count; i++) {
        if (!may_overlap(&layout->items[i], type->size, offset))
            continue;
        executor->has_overwritten_pointer |= layout->items[i].is_object && !type_contains(type, TYPE_POINTER);
        Term *content = overwrite_cell(executor, &layout->items[i], cells[i], offset, type, value);
        cells[i] = term_select(executor->terms, target.condition, content, cells[i]);
    }
}

/* Buffers may overlap, unless one of them is `restrict`. */
static void forget_buffers(Executor *executor, SymbolicAddress address)
{
    const SymbolicObject *target = term_is_constant(address.object) && is_traced(executor, address)
                                       ? executor->objects.items[address.object->bits]
                                       : NULL;
    for (size_t i = 1; i <= executor->last_argument_object; i++) {
        SymbolicObject *buffer = executor->objects.items[i];
        bool is_apart = target && target->is_buffer && target != buffer &&
                        ((target->variable->qualifiers | buffer->variable->qualifiers) & QUALIFIER_RESTRICT);
        if (buffer->space == SPACE_GLOBAL && !is_apart)
            object_forget(executor, buffer);
    }
}

static void store(Executor *executor, SymbolicAddress address, const Type *type, SymbolicValue value,
                  SharedAccess access)
{
    check_origin(executor, address, access.span);
    if (address.space == SPACE_GLOBAL) {
        forget_buffers(executor, address);
        return;
    }
    if (!is_traced(executor, address) && address.space == SPACE_PRIVATE)
        symbolic_fail(executor, access.span,
                      "the prover lost track of which variable this pointer points to");
    PointeeList targets = find_targets(executor, address);
    for (size_t i = 0; i < targets.count && address.space == SPACE_SHARED; i++) {
        access.offset = address.offset;
        access.subscripts_fit = executor->terms->yes;
        access.at.path = path_extend(executor, executor->state.path, targets.items[i].condition, false);
        contents_store(executor, targets.items[i].object, &access, type, value);
    }
    access.is_counted &= targets.count == 1;
    if (address.space == SPACE_SHARED)
        access_shared(executor, address, &targets, access);
    for (size_t i = 0; i < targets.count; i++) {
        if (is_in_cells(executor, targets.items[i].object))
            store_cells(executor, targets.items[i], address.offset, type, value);
        else
            begin_version(executor, targets.items[i].object);
    }
}

void store_value(Executor *executor, SymbolicAddress address, const Type *type, SymbolicValue value,
                 Span span)
{
    store(executor, address, type, value,
          (SharedAccess){.kind = ACCESS_WRITE, .span = span, .size = type->size});
}

SymbolicValue access_atomically(Executor *executor, SymbolicAddress address, const Expression *atomic,
                                Term *increment)
{
    const bool is_atomic = atomic->memory.scope != MEMORY_SCOPE_THREAD;
    SymbolicValue old = value_unknown(executor, atomic->type, true);
    SharedAccess access = {
        .kind = ACCESS_READ, .is_atomic = is_atomic, .span = atomic->span, .size = atomic->type->size};
    if (atomic->builtin == BUILTIN_ATOMIC_LOAD) {
        const PointeeList targets = find_targets(executor, address);
        if (address.space == SPACE_SHARED)
            access_shared(executor, address, &targets, access);
        return old;
    }
    access.kind = is_atomic ? ACCESS_ATOMIC : ACCESS_WRITE;
    access.ticket = is_atomic ? old.parts[0] : NULL;
    access.increment = is_atomic ? increment : NULL;
    store(executor, address, atomic->type, value_unknown(executor, atomic->type, true), access);
    return old;
}
