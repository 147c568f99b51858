/* The traits that a library cannot write in C++, under the names that GCC and Clang give them. */
#include "parser/sema/access_control.h"
#include "parser/sema/classes.h"
#include "parser/sema/initialization.h"
#include "parser/sema/operators.h"
#include "parser/sema/templates.h"

typedef struct {
    Sema *sema;
    const SourceType *const *types;
    size_t count;
    Span span;
} Query;

/* The class under any array dimensions, once it is complete; else NULL. */
static Record *class_of(const Query *query)
{
    const SourceType *type = innermost(query->types[0]);
    return is_class(type) && require_complete(query->sema, type, query->span) ? type->record : NULL;
}

static bool is_object(const SourceType *type)
{
    return type->kind != SOURCE_VOID && type->kind != SOURCE_FUNCTION && !is_reference(type);
}

static bool is_a_class(const Query *query)
{
    const SourceType *type = query->types[0];
    return type->kind == SOURCE_HALF || (is_class(type) && !type->record->is_union);
}

static bool is_a_union(const Query *query)
{
    return is_class(query->types[0]) && query->types[0]->record->is_union;
}

static bool is_an_enum(const Query *query)
{
    return query->types[0]->kind == SOURCE_ENUM;
}

static bool is_empty(const Query *query)
{
    return is_class(query->types[0]) && class_of(query) && !is_a_union(query) && class_of(query)->is_empty;
}

static bool is_aggregate(const Query *query)
{
    return query->types[0]->kind == SOURCE_ARRAY || (class_of(query) && class_of(query)->is_aggregate);
}

static bool is_same(const Query *query)
{
    return forget_functions(query->sema, query->types[0]) == forget_functions(query->sema, query->types[1]);
}

static bool is_a_base(const Query *query)
{
    const SourceType *base = query->types[0], *derived = query->types[1];
    return is_class(base) && !base->record->is_union &&
           (base->bare == derived->bare || is_base_of(query->sema, base, derived));
}

static bool has_trivial_destructor(const Query *query)
{
    return query->types[0]->kind != SOURCE_VOID && query->types[0]->kind != SOURCE_FUNCTION &&
           (is_reference(query->types[0]) || !needs_destruction(query->sema, query->types[0]));
}

/* Whether each of the class's copies and moves is trivial or deleted. */
static bool copies_trivially(Sema *sema, Record *record)
{
    declare_special_members(sema, record);
    Name names[] = {sema->names.constructor, sema->names.assignment};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        for (const Symbol *symbol = map_get(&record->members->names, names[index]); symbol;
             symbol = symbol->next) {
            Instance *instance = symbol->kind == SYMBOL_FUNCTION ? symbol->instance : NULL;
            if (!instance || instance->special == SPECIAL_NONE ||
                instance->special == SPECIAL_DEFAULT_CONSTRUCTOR)
                continue;
            examine_function(sema, instance);
            if (!instance->is_trivial && !instance->is_deleted)
                return false;
        }
    }
    return true;
}

static bool is_trivially_copyable(const Query *query)
{
    Record *record = class_of(query);
    return is_object(query->types[0]) &&
           (!record || (has_trivial_destructor(query) && copies_trivially(query->sema, record)));
}

static bool is_trivial(const Query *query)
{
    Record *record = class_of(query);
    if (!is_trivially_copyable(query) || !record)
        return is_trivially_copyable(query);
    Symbol *constructor = record->specials[SPECIAL_DEFAULT_CONSTRUCTOR];
    if (constructor)
        examine_function(query->sema, constructor->instance);
    return constructor && constructor->instance->is_trivial;
}

/* C++17 [class]: all the fields are in one class, with one access, and no base shares the first one's type.
 */
static bool has_standard_layout(Sema *sema, const SourceType *type)
{
    Record *record = innermost(type)->record;
    size_t with_fields = record && record->parts.count > record->base_count;
    for (size_t index = 0; record && index < record->parts.count; index++) {
        const Symbol *part = record->parts.items[index];
        bool is_base = index < record->base_count;
        with_fields += is_base && !part->type->record->is_empty;
        if (!has_standard_layout(sema, part->type) ||
            (index <= record->base_count && part->placement->offset) ||
            (!is_base && part->access != record->parts.items[record->base_count]->access))
            return false;
    }
    return !is_reference(type) && with_fields <= 1;
}

static bool is_standard_layout(const Query *query)
{
    class_of(query);
    return is_object(query->types[0]) && has_standard_layout(query->sema, query->types[0]);
}

static Node *declared_value(const Query *query, size_t index)
{
    const SourceType *type = query->types[index];
    return declval_node(query->sema,
                        type->kind == SOURCE_VOID ? type
                                                  : reference_to(query->sema, type, SOURCE_RVALUE_REFERENCE),
                        query->span);
}

static bool runs_no_code(const Node *node)
{
    for (size_t index = 0; node && index < node->count; index++)
        if (!runs_no_code(node->operands[index]))
            return false;
    return !node || (node->kind != NODE_CALL && node->kind != NODE_CONSTRUCT);
}

/* The construction or the assignment, as if it stood outside every class; NULL if it is ill-formed. */
static const Node *try_operation(const Query *query, bool assigns)
{
    Sema *sema = query->sema;
    const SourceType *type = query->types[0];
    NodeList arguments = {0};
    for (size_t index = 1; index < query->count; index++)
        LIST_PUSH(sema->context, &arguments, declared_value(query, index));
    Frame outer = enter_frame(sema, sema->file_scope);
    sema->frame.is_unevaluated = true;
    Errors errors = begin_substitution(sema);
    const Node *node =
        assigns ? apply_operator(sema, implied_operator(sema, SYNTAX_ASSIGN, OPERATION_ADD, query->span),
                                 declared_value(query, 0), declared_value(query, 1))
        : is_object(type) || is_reference(type) ? initialize_from(sema, type, &arguments, query->span)
                                                : NULL;
    Instance *destructor = node && !assigns && class_of(query) ? destructor_of(sema, class_of(query)) : NULL;
    if (destructor)
        examine_function(sema, destructor);
    if (destructor &&
        (destructor->is_deleted || !check_access(sema, destructor->symbol, destructor->object, query->span)))
        node = NULL;
    node = end_substitution(sema, errors) ? node : NULL;
    sema->frame = outer;
    return node;
}

static bool is_constructible(const Query *query)
{
    return try_operation(query, false);
}

static bool is_assignable(const Query *query)
{
    return try_operation(query, true);
}

static bool is_trivially_constructible(const Query *query)
{
    const Node *node = try_operation(query, false);
    return node && runs_no_code(node) && has_trivial_destructor(query);
}

static bool is_trivially_assignable(const Query *query)
{
    const Node *node = try_operation(query, true);
    return node && runs_no_code(node);
}

Node *check_trait(Sema *sema, const Syntax *syntax)
{
    static const struct {
        const char *name;
        size_t count; /* The least number of type arguments that it takes. */
        bool (*holds)(const Query *query);
    } traits[] = {
        {"__is_class", 1, is_a_class},
        {"__is_union", 1, is_a_union},
        {"__is_enum", 1, is_an_enum},
        {"__is_empty", 1, is_empty},
        {"__is_aggregate", 1, is_aggregate},
        {"__is_same", 2, is_same},
        {"__is_base_of", 2, is_a_base},
        {"__is_trivial", 1, is_trivial},
        {"__is_trivially_copyable", 1, is_trivially_copyable},
        {"__is_standard_layout", 1, is_standard_layout},
        {"__is_constructible", 1, is_constructible},
        {"__is_assignable", 2, is_assignable},
        {"__is_trivially_constructible", 1, is_trivially_constructible},
        {"__is_trivially_assignable", 2, is_trivially_assignable},
        {"__has_trivial_destructor", 1, has_trivial_destructor},
    };
    const SourceType *types = check_template_arguments(sema, &syntax->list);
    if (!types)
        return NULL;
    bool are_types = true;
    for (size_t index = 0; index < types->count; index++)
        are_types &= types->items[index]->kind < SOURCE_VALUE;
    for (size_t index = 0; index < COUNT_OF(traits) && are_types; index++)
        if (token_is(syntax->token, traits[index].name) && types->count >= traits[index].count)
            return integer_node(sema, SOURCE_BOOL,
                                traits[index].holds(&(Query){sema, types->items, types->count, syntax->span}),
                                syntax->span);
    return REJECT(sema, TYPE, syntax->span, "these are not the types that '%s' takes", syntax->token->text);
}
