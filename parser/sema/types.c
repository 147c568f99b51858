/* Interning of source types, the ways to make one from another, and their relation to the library's. */
#include <stddef.h>

#include "parser/sema/classes.h"

static const struct {
    const char *name;
    TypeKind lowered;
} basics[] = {
    [SOURCE_VOID] = {"void", TYPE_VOID},
    [SOURCE_BOOL] = {"bool", TYPE_BOOL},
    [SOURCE_CHAR] = {"char", TYPE_CHAR},
    [SOURCE_SIGNED_CHAR] = {"signed char", TYPE_CHAR},
    [SOURCE_UNSIGNED_CHAR] = {"unsigned char", TYPE_UCHAR},
    [SOURCE_SHORT] = {"short", TYPE_SHORT},
    [SOURCE_UNSIGNED_SHORT] = {"unsigned short", TYPE_USHORT},
    [SOURCE_CHAR16] = {"char16_t", TYPE_USHORT},
    [SOURCE_CHAR32] = {"char32_t", TYPE_UINT},
    [SOURCE_WIDE_CHAR] = {"wchar_t", TYPE_INT},
    [SOURCE_INT] = {"int", TYPE_INT},
    [SOURCE_UNSIGNED] = {"unsigned", TYPE_UINT},
    [SOURCE_LONG] = {"long", TYPE_LONG},
    [SOURCE_UNSIGNED_LONG] = {"unsigned long", TYPE_ULONG},
    [SOURCE_LONG_LONG] = {"long long", TYPE_LONG},
    [SOURCE_UNSIGNED_LONG_LONG] = {"unsigned long long", TYPE_ULONG},
    [SOURCE_HALF] = {"half", TYPE_HALF},
    [SOURCE_FLEXIBLE] = {"float", TYPE_DOUBLE},
    [SOURCE_FLOAT] = {"float", TYPE_FLOAT},
    [SOURCE_DOUBLE] = {"double", TYPE_DOUBLE},
    [SOURCE_LONG_DOUBLE] = {"long double", TYPE_DOUBLE},
    [SOURCE_NULL] = {"std::nullptr_t", TYPE_POINTER},
};

TypeKind scalar_kind(const Sema *sema, SourceKind kind)
{
    return kind == SOURCE_DOUBLE && sema->module->settings->double_as_float ? TYPE_FLOAT
                                                                            : basics[kind].lowered;
}

const char *basic_name(SourceKind kind)
{
    return basics[kind].name;
}

static size_t item_count(const SourceType *type)
{
    return type->kind == SOURCE_LIST ? type->count : 0;
}

static uintptr_t hash_type(const SourceType *type)
{
    const uintptr_t multiplier = 0x9e3779b97f4a7c15;
    uintptr_t words[] = {type->kind | type->qualifiers << 8 | type->space << 12 |
                             (uintptr_t)type->align << 16,
                         type->flags,
                         type->count,
                         (uintptr_t)type->element,
                         (uintptr_t)type->list,
                         (uintptr_t)type->symbol};
    uintptr_t hash = 0;
    for (size_t index = 0; index < COUNT_OF(words); index++)
        hash = (hash ^ hash >> 29 ^ words[index]) * multiplier;
    for (size_t index = 0; index < item_count(type); index++)
        hash = (hash ^ hash >> 29 ^ (uintptr_t)type->items[index]) * multiplier;
    return hash | 1;
}

static bool are_alike(const SourceType *left, const SourceType *right)
{
    return !memcmp(left, right, offsetof(SourceType, items)) &&
           (!item_count(left) || !memcmp((const void *)left->items, (const void *)right->items,
                                         left->count * sizeof *left->items));
}

static void inherit_facts(SourceType *type, const SourceType *part)
{
    if (!part)
        return;
    type->is_dependent |= part->is_dependent;
    type->names_function |= part->names_function;
    type->depth = part->depth >= type->depth ? part->depth + 1 : type->depth;
}

const SourceType *intern_type(Sema *sema, SourceType model)
{
    const void *key = (const void *)hash_type(&model); /* NOLINT(performance-no-int-to-ptr) */
    for (const SourceType *known = map_get(&sema->types, key); known; known = known->next_with_hash)
        if (are_alike(known, &model))
            return known;
    SourceType *type = NEW(sema->context, SourceType);
    memcpy(type, &model, offsetof(SourceType, items));
    if (item_count(type)) {
        const SourceType **items = NEW_ARRAY(sema->context, const SourceType *, type->count);
        for (size_t index = 0; index < type->count; index++)
            inherit_facts(type, items[index] = model.items[index]);
        type->items = items;
    }
    type->is_dependent |= type->kind >= SOURCE_PARAMETER;
    type->names_function |= type->kind == SOURCE_FUNCTION && type->function;
    inherit_facts(type, type->element);
    inherit_facts(type, type->list);
    type->next_with_hash = map_get(&sema->types, key);
    map_put(sema->context, &sema->types, key, type);

    bool is_bare = !type->qualifiers && !type->space && !type->align &&
                   (type->kind != SOURCE_ARRAY || type->element->bare == type->element);
    model.qualifiers = model.space = model.align = 0;
    model.element = type->kind == SOURCE_ARRAY ? type->element->bare : type->element;
    type->bare = is_bare ? type : intern_type(sema, model);
    type->record = type->bare->record;
    return type;
}

const SourceType *basic_type(Sema *sema, SourceKind kind)
{
    /* In C, types that the IR does not tell apart are one type, so pointers to either spelling mix freely. */
    if (!sema->is_cplusplus)
        kind = kind == SOURCE_SIGNED_CHAR                                         ? SOURCE_CHAR
               : kind == SOURCE_LONG_LONG || kind == SOURCE_UNSIGNED_LONG_LONG    ? kind - 2
               : kind == SOURCE_DOUBLE && sema->module->settings->double_as_float ? SOURCE_FLOAT
                                                                                  : kind;
    if (!sema->basic_types[kind])
        sema->basic_types[kind] = intern_type(sema, (SourceType){.kind = kind});
    return sema->basic_types[kind];
}

const SourceType *derived_type(Sema *sema, SourceKind kind, const SourceType *element)
{
    return intern_type(sema, (SourceType){.kind = kind, .element = element});
}

/* What is pointed to keeps neither `restrict` nor a typedef's alignment. */
static const SourceType *as_target(Sema *sema, const SourceType *type)
{
    return type->bare == type
               ? type
               : with_qualifiers(sema, type->bare, type->qualifiers & QUALIFIERS_CV, type->space);
}

const SourceType *pointer_to(Sema *sema, const SourceType *element)
{
    return derived_type(sema, SOURCE_POINTER, as_target(sema, element));
}

const SourceType *reference_to(Sema *sema, const SourceType *element, SourceKind kind)
{
    kind = element->kind == SOURCE_LVALUE_REFERENCE ? SOURCE_LVALUE_REFERENCE : kind;
    return derived_type(sema, kind, as_target(sema, referent(element)));
}

const SourceType *array_type(Sema *sema, const SourceType *element, uint64_t count)
{
    return intern_type(sema, (SourceType){.kind = SOURCE_ARRAY,
                                          .element = element,
                                          .count = count,
                                          .qualifiers = element->qualifiers,
                                          .space = element->space,
                                          .align = element->align});
}

const SourceType *vector_type(Sema *sema, const SourceType *lane, uint64_t count)
{
    const SourceType *type =
        intern_type(sema, (SourceType){.kind = SOURCE_VECTOR, .element = lane->bare, .count = count});
    if (sema->is_cplusplus && !type->record && count <= 4) {
        const Type *lowered =
            type_vector(&sema->module->types, type_scalar(scalar_kind(sema, lane->kind)), count);
        Symbol *symbol =
            new_symbol(sema, SYMBOL_TYPE, intern(sema, type_spelling(sema->context, lowered)), NO_SPAN);
        symbol->type = type;
        library_record(sema, symbol, lane->bare, lowered);
    }
    return type;
}

const SourceType *shaped_like(Sema *sema, const SourceType *lane, const SourceType *shape)
{
    return shape->kind == SOURCE_VECTOR ? vector_type(sema, lane, shape->count) : lane;
}

const SourceType *list_type(Sema *sema, const SourceTypeList *items)
{
    return intern_type(sema, (SourceType){.kind = SOURCE_LIST, .count = items->count, .items = items->items});
}

const SourceType *value_argument(Sema *sema, const SourceType *type, Scalar value)
{
    return intern_type(sema, (SourceType){.kind = SOURCE_VALUE, .element = type, .count = value.bits});
}

const SourceType *with_qualifiers(Sema *sema, const SourceType *type, unsigned qualifiers, AddressSpace space)
{
    if ((type->qualifiers == qualifiers && type->space == space) || is_reference(type) ||
        type->kind == SOURCE_FUNCTION)
        return type;
    SourceType model = *type;
    model.qualifiers = qualifiers;
    model.space = space;
    if (type->kind == SOURCE_ARRAY)
        model.element = with_qualifiers(sema, type->element, qualifiers, space);
    return intern_type(sema, model);
}

const SourceType *add_qualifiers(Sema *sema, const SourceType *type, unsigned qualifiers)
{
    return with_qualifiers(sema, type, type->qualifiers | qualifiers, type->space);
}

const SourceType *canonical_type(Sema *sema, const SourceType *type)
{
    const SourceType *bare = type->bare;
    if (bare->kind == SOURCE_POINTER && !sema->is_cplusplus)
        bare = pointer_to(sema, canonical_type(sema, bare->element));
    return add_qualifiers(sema, bare, type->qualifiers & QUALIFIERS_CV);
}

const SourceType *forget_functions(Sema *sema, const SourceType *type)
{
    if (!type || !type->names_function || type->kind == SOURCE_VALUE)
        return type;
    SourceType model = *type;
    SourceTypeList items = {0};
    for (size_t index = 0; index < item_count(type); index++)
        LIST_PUSH(sema->context, &items, forget_functions(sema, type->items[index]));
    model.items = items.items;
    model.element = forget_functions(sema, type->element);
    model.list = forget_functions(sema, type->list);
    model.function = type->kind == SOURCE_FUNCTION ? NULL : model.function;
    return intern_type(sema, model);
}

const SourceType *decayed_type(Sema *sema, const SourceType *type)
{
    return type->kind == SOURCE_ARRAY      ? pointer_to(sema, type->element)
           : type->kind == SOURCE_FUNCTION ? pointer_to(sema, type)
                                           : type->bare;
}

bool is_integral(const SourceType *type)
{
    return is_integer(type) || (type->kind == SOURCE_ENUM && !type->symbol->tag->is_scoped);
}

const SourceType *type_after_promotion(Sema *sema, const SourceType *type)
{
    if (type->kind == SOURCE_ENUM && is_integral(type))
        type = type->symbol->underlying;
    if (type->kind == SOURCE_HALF)
        return basic_type(sema, SOURCE_FLOAT);
    if (is_integer(type) && type->kind < SOURCE_INT)
        return basic_type(sema, type->kind == SOURCE_CHAR32 ? SOURCE_UNSIGNED : SOURCE_INT);
    return type->bare;
}

const SourceType *raise_type(Sema *sema, const Type *type)
{
    static const SourceKind kinds[] = {SOURCE_VOID,  SOURCE_BOOL,           SOURCE_CHAR, SOURCE_UNSIGNED_CHAR,
                                       SOURCE_SHORT, SOURCE_UNSIGNED_SHORT, SOURCE_INT,  SOURCE_UNSIGNED,
                                       SOURCE_LONG,  SOURCE_UNSIGNED_LONG,  SOURCE_HALF, SOURCE_FLOAT,
                                       SOURCE_DOUBLE};
    switch (type->kind) {
    case TYPE_VECTOR:
        return vector_type(sema,
                           type->element->kind == TYPE_CHAR ? basic_type(sema, SOURCE_SIGNED_CHAR)
                                                            : raise_type(sema, type->element),
                           type->count);
    case TYPE_POINTER:
        return pointer_to(sema, with_qualifiers(sema, raise_type(sema, type->element), type->qualifiers,
                                                sema->is_cplusplus ? SPACE_UNKNOWN : type->space));
    case TYPE_ARRAY:
        return array_type(sema, raise_type(sema, type->element), type->count);
    case TYPE_STRUCT: {
        const SourceType *known = map_get(&sema->predefined_types, type);
        return known ? known : predefined_type(sema, type->name);
    }
    default:
        return basic_type(sema, kinds[type->kind]);
    }
}

/* The IR has one type where C++ has two, so the name tells which is meant. */
static const SourceType *lane_named(Sema *sema, Name name, const Type *lane)
{
    if (lane->kind == TYPE_CHAR)
        return basic_type(sema, SOURCE_SIGNED_CHAR);
    if (strstr(name, "longlong"))
        return basic_type(sema, lane->kind == TYPE_LONG ? SOURCE_LONG_LONG : SOURCE_UNSIGNED_LONG_LONG);
    return strncmp(name, "double", strlen("double")) ? raise_type(sema, lane)
                                                     : basic_type(sema, SOURCE_DOUBLE);
}

const SourceType *predefined_type(Sema *sema, Name name)
{
    const SourceType *type = map_get(&sema->predefined_types, name);
    if (type)
        return type;
    for (SourceKind kind = SOURCE_CHAR16; kind <= SOURCE_WIDE_CHAR && sema->is_cplusplus; kind++)
        if (!strcmp(name, basics[kind].name))
            return basic_type(sema, kind);
    const Type *lowered = library_type(sema->library, name);
    if (!lowered)
        return NULL;
    if (lowered->kind == TYPE_STRUCT) {
        Symbol *symbol = new_symbol(sema, SYMBOL_TYPE, name, NO_SPAN);
        type = library_record(sema, symbol, lane_named(sema, name, lowered->fields.items[0].type), lowered)
                   ->type;
    } else {
        type = lane_named(sema, name, type_lane(lowered));
        type = lowered->kind == TYPE_VECTOR ? vector_type(sema, type, lowered->count) : type;
    }
    map_put(sema->context, &sema->predefined_types, name, type);
    return type;
}
