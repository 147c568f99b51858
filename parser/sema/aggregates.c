/* The initializers of arrays and aggregates, with C's designators and brace elision (C99 6.7.8, C++17
 * [dcl.init.aggr]). The items fill a tree of Parts, in any order, and the tree then becomes nodes. */
#include "parser/sema/classes.h"
#include "parser/sema/constants.h"
#include "parser/sema/declarators.h"
#include "parser/sema/initialization.h"
#include "parser/sema/overloads.h"

/* The limit, for a whole file, on the elements that designators skip and that must be filled with zeros. */
enum { MOST_FILLERS = 1 << 21 };

typedef struct Part {
    Node *value;
    LIST_OF(struct Part *) parts;
    uint32_t member; /* In a union, the index of the member that is initialized. */
} Part;

typedef struct {
    Sema *sema;
    NodeList saved; /* Each value in source order, followed by the OPAQUE node that stands for it. */
    bool has_designators, has_failed;
} Builder;

/* A position in a braced list. */
typedef struct {
    const Node *list;
    size_t next;
    size_t designators_used; /* How many designators of the next item have been followed. */
} ListCursor;

static uint64_t part_count(const SourceType *type)
{
    return is_class(type) ? type->record->parts.count : type->count ? type->count : UINT64_MAX;
}

static const SourceType *part_type(const SourceType *type, uint64_t index)
{
    return is_class(type) ? type->record->parts.items[index]->type : type->element;
}

/* An unnamed bit-field takes no initializer. */
static uint64_t skip_unnamed(const SourceType *type, uint64_t index)
{
    while (is_class(type) && index < part_count(type) &&
           type->record->parts.items[index]->placement->is_bit_field &&
           !type->record->parts.items[index]->declarator->path)
        index++;
    return index;
}

static bool is_union(const SourceType *type)
{
    return is_class(type) && type->record->is_union;
}

static Part *part_at(Builder *builder, Part *whole, const SourceType *type, uint64_t index, Span span)
{
    Sema *sema = builder->sema;
    if (is_union(type)) {
        whole->parts.count *= whole->member == index;
        whole->member = (uint32_t)index;
        index = 0;
    }
    if (index > whole->parts.count &&
        (index > MOST_FILLERS || (sema->filler_count += index - whole->parts.count) > MOST_FILLERS))
        diagnose_fatal(sema->context, DIAGNOSTIC_LIMIT, span,
                       "designators skip too many elements: the limit is %d", MOST_FILLERS);
    whole->value = NULL;
    while (whole->parts.count <= index)
        LIST_PUSH(sema->context, &whole->parts, NULL);
    if (!whole->parts.items[index])
        whole->parts.items[index] = NEW(sema->context, Part);
    return whole->parts.items[index];
}

static Node *next_value(const ListCursor *cursor)
{
    Node *item = cursor->list->operands[cursor->next];
    return item->kind == NODE_DESIGNATED ? item->operands[0] : item;
}

static const Syntax *next_designator(const ListCursor *cursor)
{
    const Node *item = cursor->list->operands[cursor->next];
    return item->kind == NODE_DESIGNATED && cursor->designators_used < item->syntax->list.count
               ? item->syntax->list.items[cursor->designators_used]
               : NULL;
}

static void give_up(Builder *builder, ListCursor *cursor)
{
    builder->has_failed = true;
    cursor->next = cursor->list->count;
}

/* A field of an anonymous member is reached in steps, so its designator is used again further in. */
static bool follow_field(Sema *sema, ListCursor *cursor, const SourceType *type, const Path *name,
                         uint64_t *index)
{
    const Record *record = type->record;
    const Symbol *field = record ? map_get(&record->members->names, name->name) : NULL;
    if (!field || field->kind != SYMBOL_FIELD) {
        report(sema, DIAGNOSTIC_UNDECLARED, name->span, "'%s' has no field named '%s'", spell(sema, type),
               name->name);
        return false;
    }
    cursor->designators_used += field->record == record;
    while (field->record != record)
        field = field->record->holder;
    for (*index = 0; record->parts.items[*index] != field;)
        ++*index;
    return true;
}

static bool follow_designator(Sema *sema, ListCursor *cursor, const SourceType *type, uint64_t *index)
{
    const Syntax *designator = next_designator(cursor);
    if (designator->kind == SYNTAX_FIELD_DESIGNATOR)
        return follow_field(sema, cursor, type, designator->path, index);
    int64_t value = 0;
    if (!check_integer_constant(sema, designator, "a designator", &value))
        return false;
    cursor->designators_used++;
    *index = (uint64_t)value;
    if (type->kind == SOURCE_ARRAY && value >= 0 && *index < part_count(type))
        return true;
    report(sema, DIAGNOSTIC_TYPE, designator->span, "'%s' has no element %lld", spell(sema, type),
           (long long)value);
    return false;
}

/* Designators may put the values in any order, but they are still computed from left to right. */
static void set_value(Builder *builder, Part *part, Node *value)
{
    Sema *sema = builder->sema;
    builder->has_failed |= !value;
    if (value && builder->has_designators && value->kind != NODE_CONSTANT) {
        LIST_PUSH(sema->context, &builder->saved, value);
        LIST_PUSH(sema->context, &builder->saved,
                  value = opaque_node(sema, value->type, PRVALUE, NULL, value->span));
    }
    *part = (Part){.value = value};
}

static bool has_parts(Sema *sema, const SourceType *type, Span span)
{
    return type->kind == SOURCE_ARRAY || (type->kind == SOURCE_VECTOR && !sema->rules->has_vector_literals) ||
           (is_class(type) && require_complete(sema, type, span) && type->record->is_aggregate &&
            type->record->parts.count);
}

static bool takes_whole(Sema *sema, const SourceType *type, Node *item)
{
    if (!has_parts(sema, type, item->span) || takes_string(type, item))
        return true;
    return type->kind != SOURCE_ARRAY &&
           (sema->is_cplusplus ? implicit_conversion(sema, item, type, true).rank != RANK_NONE
                               : is_typed(item) && item->type->bare == type->bare);
}

static void fill_parts(Builder *builder, Part *whole, const SourceType *type, ListCursor *cursor,
                       bool has_braces);

static void fill_part(Builder *builder, Part *part, const SourceType *type, ListCursor *cursor)
{
    Sema *sema = builder->sema;
    Node *item = next_value(cursor);
    bool is_list = item->kind == NODE_BRACES;
    if (next_designator(cursor) || (!is_list && !takes_whole(sema, type, item))) {
        fill_parts(builder, part, type, cursor, false);
        return;
    }
    /* In C a later designator may change a part of what an inner list has set. */
    if (is_list && !sema->is_cplusplus && has_parts(sema, type, item->span) &&
        !(item->count == 1 && takes_string(type, item->operands[0]))) {
        *part = (Part){0};
        fill_parts(builder, part, type, &(ListCursor){.list = item}, true);
    } else {
        set_value(builder, part, initialize_item(sema, type, item, COPY_INITIALIZATION));
    }
    *cursor = (ListCursor){.list = cursor->list, .next = cursor->next + 1};
}

/* Without braces of its own, a part takes items only until it is full or a new designator starts. */
static void fill_parts(Builder *builder, Part *whole, const SourceType *type, ListCursor *cursor,
                       bool has_braces)
{
    Sema *sema = builder->sema;
    size_t first = cursor->next;
    descend(sema, cursor->list->span);
    for (uint64_t index = 0; cursor->next < cursor->list->count;
         index = is_union(type) ? part_count(type) : index + 1) {
        bool is_designated = next_designator(cursor);
        index = skip_unnamed(type, index);
        if (!has_braces && cursor->next != first && (is_designated || index >= part_count(type)))
            break;
        Span span = next_value(cursor)->span;
        if (is_designated && !follow_designator(sema, cursor, type, &index)) {
            give_up(builder, cursor);
        } else if (index >= part_count(type)) {
            report(sema, DIAGNOSTIC_TYPE, span, "too many initializers for '%s'", spell(sema, type->bare));
            give_up(builder, cursor);
        } else {
            fill_part(builder, part_at(builder, whole, type, index, span), part_type(type, index), cursor);
        }
    }
    ascend(sema);
}

/* ---- From parts to nodes ---- */

/* A part that the initializer omits is initialized from `{}`. NULL means zero. */
static Node *missing_part(Builder *builder, const SourceType *type, Span span)
{
    Sema *sema = builder->sema;
    const Record *record = innermost(type)->record;
    if (!is_reference(type) && (!record || record->is_plain))
        return NULL;
    Node *node = is_reference(type)
                     ? default_initialize(sema, type, span)
                     : initialize_by_list(sema, type, leaf_node(sema, NODE_BRACES, NULL, PRVALUE, span),
                                          COPY_INITIALIZATION);
    builder->has_failed |= !node;
    return node && node->kind != NODE_ZERO ? node : NULL;
}

static Node *finish(Builder *builder, const Part *part, const SourceType *type, Span span);

static Node *compose(Sema *sema, const SourceType *type, const NodeList *values, Span span)
{
    size_t count = values->count;
    while (count && !values->items[count - 1])
        count--;
    Node *node = new_node(sema, count ? NODE_AGGREGATE : NODE_ZERO, type->bare, PRVALUE, span, count, NULL);
    for (size_t index = 0; index < count; index++) {
        Node *value = node->operands[index] = values->items[index];
        node->needs_place |= value && (value->needs_place || value->kind == NODE_NOTHING);
    }
    return node;
}

static Node *finish_array(Builder *builder, const Part *part, const SourceType *type, Span span)
{
    Sema *sema = builder->sema;
    NodeList values = {NEW_ARRAY(sema->context, Node *, part->parts.count), part->parts.count, 0};
    for (size_t index = 0; index < values.count; index++)
        values.items[index] = part->parts.items[index]
                                  ? finish(builder, part->parts.items[index], type->element, span)
                                  : missing_part(builder, type->element, span);
    Node *head = compose(sema, type, &values, span),
         *filler = values.count < type->count ? missing_part(builder, type->element, span) : NULL;
    if (!filler)
        return head;
    Node *rest = repeat_node(sema, type->bare, filler,
                             opaque_node(sema, basic_type(sema, SOURCE_INT), PRVALUE, NULL, span),
                             values.count, type->count);
    rest->operands[4] = values.count ? head : NULL;
    return rest;
}

static Node *finish_record(Builder *builder, const Part *part, const SourceType *type, Span span)
{
    Sema *sema = builder->sema;
    const Record *record = type->record;
    Node *object = record->is_plain ? NULL : opaque_node(sema, type->bare, LVALUE, NULL, span);
    Symbol *active = !record->is_union || !record->parts.count ? NULL
                     : part->parts.count                       ? record->parts.items[part->member]
                                                               : default_union_member(record);
    active = active || !record->is_union || skip_unnamed(type, 0) == record->parts.count
                 ? active
                 : record->parts.items[skip_unnamed(type, 0)];
    NodeList values = {0};
    bool uses_object = false;
    for (size_t index = 0; index < record->parts.count; index++) {
        const Symbol *field = record->parts.items[index];
        if (!field || (record->is_union && field != active))
            continue;
        const Part *given = values.count < part->parts.count ? part->parts.items[values.count] : NULL;
        bool has_default = !given && field->declarator && field->declarator->initializer && object;
        LIST_PUSH(sema->context, &values,
                  given         ? finish(builder, given, field->type, span)
                  : has_default ? default_member_initializer(sema, field, object, &uses_object)
                                : missing_part(builder, field->type, span));
        builder->has_failed |= has_default && !LIST_LAST(&values);
    }
    Node *node = compose(sema, type, &values, span);
    node->symbol = active;
    if (!uses_object)
        return node;
    node->needs_place = true;
    node = new_node(sema, NODE_IN_PLACE, node->type, PRVALUE, span, 2, (Node *[]){node, object});
    node->needs_place = true;
    return node;
}

static Node *finish(Builder *builder, const Part *part, const SourceType *type, Span span)
{
    return part->value      ? part->value
           : is_class(type) ? finish_record(builder, part, type, span)
                            : finish_array(builder, part, type, span);
}

static bool has_designators(const Node *braces)
{
    for (size_t index = 0; index < braces->count; index++)
        if (braces->operands[index]->kind == NODE_DESIGNATED ||
            (braces->operands[index]->kind == NODE_BRACES && has_designators(braces->operands[index])))
            return true;
    return false;
}

Node *initialize_aggregate(Sema *sema, const SourceType *type, const Node *braces)
{
    Builder builder = {.sema = sema, .has_designators = !sema->is_cplusplus && has_designators(braces)};
    Part whole = {0};
    if (type->kind == SOURCE_ARRAY && !require_complete(sema, type->element, braces->span))
        return NULL;
    fill_parts(&builder, &whole, type, &(ListCursor){.list = braces}, true);
    if (builder.has_failed)
        return NULL;
    if (is_unsized(type) && (!(type = array_of(sema, type->element, whole.parts.count, braces->span)) ||
                             !require_complete(sema, type, braces->span)))
        return NULL;
    Node *node = finish(&builder, &whole, type, braces->span);
    if (builder.has_failed || !builder.saved.count)
        return builder.has_failed ? NULL : node;
    LIST_PUSH(sema->context, &builder.saved, node);
    return new_node(sema, NODE_SAVE, node->type, PRVALUE, node->span, builder.saved.count,
                    builder.saved.items);
}
