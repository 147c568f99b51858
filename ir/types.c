/* Scalar types are constants. Vector, pointer and array types are interned in a table for each element type.
 */
#include "ir/types.h"

#include "support/limits.h"

#include <inttypes.h>

#define SCALAR(id, spelling, bytes)                \
    [TYPE_##id] = {.kind = TYPE_##id,              \
                   .name = (spelling),             \
                   .size = (bytes),                \
                   .align = (bytes) ? (bytes) : 1, \
                   .is_complete = (bytes) != 0}

static const Type scalars[] = {
    SCALAR(VOID, "void", 0),     SCALAR(BOOL, "bool", 1),   SCALAR(CHAR, "char", 1),
    SCALAR(UCHAR, "uchar", 1),   SCALAR(SHORT, "short", 2), SCALAR(USHORT, "ushort", 2),
    SCALAR(INT, "int", 4),       SCALAR(UINT, "uint", 4),   SCALAR(LONG, "long", 8),
    SCALAR(ULONG, "ulong", 8),   SCALAR(HALF, "half", 2),   SCALAR(FLOAT, "float", 4),
    SCALAR(DOUBLE, "double", 8),
};

const Type *type_scalar(TypeKind kind)
{
    return &scalars[kind];
}

const Type *type_integer(uint64_t size, bool is_signed)
{
    return &scalars[TYPE_CHAR + 2 * __builtin_ctzll(size) + !is_signed];
}

/* The types made from one element type are keyed by what else sets them apart, packed into a word. */
static const Type *intern(TypeTable *table, Type wanted)
{
    Map *family = map_get(&table->derived, wanted.element);
    if (!family) {
        family = NEW(table->context, Map);
        map_put(table->context, &table->derived, wanted.element, family);
    }
    const uintptr_t key = wanted.count << 24 | wanted.qualifiers << 16 | wanted.space << 8 | wanted.kind;
    Type *type = map_get(family, (const void *)key);
    if (!type) {
        type = NEW(table->context, Type);
        *type = wanted;
        type->is_complete = true;
        map_put(table->context, family, (const void *)key, type);
    }
    return type;
}

const Type *type_vector(TypeTable *table, const Type *element, uint64_t lanes)
{
    const uint64_t size = element->size * (lanes == 3 ? 4 : lanes);
    return intern(
        table,
        (Type){
            .kind = TYPE_VECTOR, .element = element, .count = lanes, .size = size, .align = (uint32_t)size});
}

const Type *type_pointer(TypeTable *table, const Type *element, AddressSpace space, unsigned qualifiers)
{
    qualifiers &= QUALIFIER_CONST | QUALIFIER_VOLATILE;
    return intern(table, (Type){.kind = TYPE_POINTER,
                                .element = element,
                                .space = space,
                                .qualifiers = qualifiers,
                                .size = 8,
                                .align = 8});
}

const Type *type_array(TypeTable *table, const Type *element, uint64_t count)
{
    if (count > LIMIT_TYPE_BYTES / (element->size ? element->size : 1))
        return NULL;
    return intern(table, (Type){.kind = TYPE_ARRAY,
                                .element = element,
                                .count = count,
                                .size = element->size * count,
                                .align = element->align});
}

const Type *type_shaped_like(TypeTable *table, const Type *scalar, const Type *shape)
{
    return shape->kind == TYPE_VECTOR ? type_vector(table, scalar, shape->count) : scalar;
}

static uint32_t type_kinds(const Type *type)
{
    const bool has_elements = type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR;
    return 1U << type->kind | (has_elements ? type_kinds(type->element) : type->kinds_inside);
}

Type *type_open_struct(TypeTable *table, Name name, bool is_union, Span span)
{
    Type *record = NEW(table->context, Type);
    *record = (Type){.kind = TYPE_STRUCT, .name = name, .is_union = is_union, .span = span, .align = 1};
    return record;
}

bool type_add_field(TypeTable *table, Type *record, Name name, const Type *type, uint32_t align, Span span)
{
    align = align ? align : type->align;
    const uint64_t offset = record->is_union ? 0 : align_up(record->size, align);
    if (offset + type->size > LIMIT_TYPE_BYTES)
        return false;
    LIST_PUSH(table->context, &record->fields, (Field){name, type, offset, align, span});
    if (offset + type->size > record->size)
        record->size = offset + type->size;
    if (align > record->align)
        record->align = align;
    if (type_unpacked_align(type) > record->unpacked_align)
        record->unpacked_align = type_unpacked_align(type);
    record->is_packed |= field_is_packed(&LIST_LAST(&record->fields));
    table->has_packed_struct |= record->is_packed;
    record->kinds_inside |= type_kinds(type);
    return true;
}

void type_close_struct(Type *record, uint32_t align)
{
    if (align > record->align)
        record->align = align;
    /* An empty struct takes one byte, as in C++. */
    record->size = align_up(record->size ? record->size : 1, record->align);
    record->is_complete = true;
}

const Type *type_innermost(const Type *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type;
}

uint32_t type_unpacked_align(const Type *type)
{
    type = type_innermost(type);
    return type->unpacked_align > type->align ? type->unpacked_align : type->align;
}

bool type_contains(const Type *type, TypeKind kind)
{
    return type_kinds(type) >> kind & 1;
}

const char *address_space_name(AddressSpace space)
{
    static const char *const names[] = {"unknown", "private", "shared", "global", "constant"};
    return names[space];
}

/* C's declarators read inside out: `declarator` is what has been wrapped around the name so far. */
static const char *spell(Context *context, const Type *type, const char *qualifiers, const char *declarator)
{
    if (type->kind == TYPE_ARRAY) {
        const char *count = type->count ? context_format(context, "%" PRIu64, type->count) : "";
        return spell(
            context, type->element, qualifiers,
            context_format(context, declarator[0] == '*' ? "(%s)[%s]" : "%s[%s]", declarator, count));
    }
    if (type->kind == TYPE_POINTER) {
        const bool names_space = type->space != SPACE_UNKNOWN && type->space != SPACE_PRIVATE;
        const char *inner =
            context_format(context, "%s%s%s%s", type->qualifiers & QUALIFIER_CONST ? "const " : "",
                           type->qualifiers & QUALIFIER_VOLATILE ? "volatile " : "",
                           names_space ? address_space_name(type->space) : "", names_space ? " " : "");
        return spell(context, type->element, inner, context_format(context, "*%s%s", qualifiers, declarator));
    }
    const char *base = type->name ? type->name : "(unnamed)";
    if (type->kind == TYPE_VECTOR)
        base = context_format(context, "%s%" PRIu64, type->element->name, type->count);
    else if (type->kind == TYPE_STRUCT)
        base = context_format(context, "%s %s", type->is_union ? "union" : "struct", base);
    return context_format(context, "%s%s%s%s", qualifiers, base, *declarator && *declarator != '[' ? " " : "",
                          declarator);
}

const char *type_spelling(Context *context, const Type *type)
{
    return type->kind <= TYPE_DOUBLE ? type->name : spell(context, type, "", "");
}
