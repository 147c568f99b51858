/* Types. They are interned, so two types are the same exactly when their pointers are equal.
 *
 * Layout is fixed here for every target: C's rules on a 64-bit little-endian machine, with a vector
 * aligned to its size and three lanes stored as four. The front end resolves enums and typedefs.
 *
 * A field is *packed* if it is less aligned than its type, and a struct is if one of its own fields is.
 */
#ifndef KCC_IR_TYPES_H
#define KCC_IR_TYPES_H

#include "support/map.h"
#include "support/spans.h"

/* The scalar kinds come in the order of C's conversion ranks. */
typedef enum {
    TYPE_VOID,
    TYPE_BOOL, /* one byte in memory, 0 or 1 */
    TYPE_CHAR,
    TYPE_UCHAR,
    TYPE_SHORT,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    TYPE_HALF, /* storage only: moved and converted, never computed with */
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_VECTOR, /* 2, 3, 4, 8 or 16 lanes of an integer or floating type */
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT, /* unions too */
} TypeKind;

typedef enum {
    SPACE_UNKNOWN, /* only before infer_address_spaces() */
    SPACE_PRIVATE,
    SPACE_SHARED,
    SPACE_GLOBAL,
    SPACE_CONSTANT,    /* tables, strings, and buffers declared __constant */
    SPACE_MIXED = 128, /* only within infer_address_spaces(), which adds a bit for each space */
} AddressSpace;

typedef enum { QUALIFIER_CONST = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_RESTRICT = 4 } Qualifier;

typedef struct Type Type;

typedef struct {
    Name name; /* never NULL: the front end names anonymous members */
    const Type *type;
    uint64_t offset;
    uint32_t align; /* the type's, unless the source asked for more or for less */
    Span span;
} Field;

struct Type {
    TypeKind kind;
    uint32_t align;
    uint64_t size;
    const Type *element; /* of a vector or an array; what a pointer points to */
    uint64_t count;      /* lanes or elements; 0 for an array sized at launch */
    AddressSpace space;  /* where a pointer points */
    unsigned qualifiers; /* of what a pointer points to: CONST and VOLATILE */
    Name name;           /* a struct's tag, else its typedef name, else NULL; not unique */
    bool is_union, is_complete, is_packed;
    uint32_t unpacked_align; /* of a struct: the alignment it would have if nothing in it were packed */
    LIST_OF(Field) fields;
    /* For a struct, a bit for each TypeKind that occurs in its fields. It spares type_contains() a walk. */
    uint32_t kinds_inside;
    Span span;
};

typedef struct {
    Context *context;
    Map derived; /* element type -> the vectors, pointers and arrays made from it */
    bool has_packed_struct;
} TypeTable;

const Type *type_scalar(TypeKind kind);
const Type *type_integer(uint64_t size, bool is_signed);
const Type *type_vector(TypeTable *table, const Type *element, uint64_t lanes);
const Type *type_pointer(TypeTable *table, const Type *element, AddressSpace space, unsigned qualifiers);
/* Returns NULL if the array would pass LIMIT_TYPE_BYTES. */
const Type *type_array(TypeTable *table, const Type *element, uint64_t count);
/* `scalar`, or a vector of it with as many lanes as `shape` has. */
const Type *type_shaped_like(TypeTable *table, const Type *scalar, const Type *shape);

/* A struct is opened, given its fields in order, and closed. A field gets exactly the `align` that is
 * given, or its type's for 0. The struct gets the largest of its fields' and of the one that closes it.
 * type_add_field() returns false if the struct would pass LIMIT_TYPE_BYTES. */
Type *type_open_struct(TypeTable *table, Name name, bool is_union, Span span);
bool type_add_field(TypeTable *table, Type *record, Name name, const Type *type, uint32_t align, Span span);
void type_close_struct(Type *record, uint32_t align);

static inline bool type_is_integer(const Type *type)
{
    return type->kind >= TYPE_CHAR && type->kind <= TYPE_ULONG;
}
static inline bool type_is_floating(const Type *type)
{
    return type->kind >= TYPE_HALF && type->kind <= TYPE_DOUBLE;
}
/* bool, an integer or a floating type. */
static inline bool type_is_scalar(const Type *type)
{
    return type->kind >= TYPE_BOOL && type->kind <= TYPE_DOUBLE;
}
static inline bool type_is_aggregate(const Type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}
static inline bool type_is_signed(const Type *type)
{
    return type->kind == TYPE_CHAR || type->kind == TYPE_SHORT || type->kind == TYPE_INT ||
           type->kind == TYPE_LONG;
}
/* A vector's lane type and lane count; any other type is its own single lane. */
static inline const Type *type_lane(const Type *type)
{
    return type->kind == TYPE_VECTOR ? type->element : type;
}
static inline unsigned type_lane_count(const Type *type)
{
    return type->kind == TYPE_VECTOR ? (unsigned)type->count : 1;
}
static inline bool field_is_packed(const Field *field)
{
    return field->align < field->type->align;
}
/* `align` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t align)
{
    return (value + align - 1) & ~(align - 1);
}

/* The type of a struct's field, or of any element of an array or a vector. */
static inline const Type *type_part(const Type *type, uint64_t index)
{
    return type->kind == TYPE_STRUCT ? type->fields.items[index].type : type->element;
}

/* The element type under every array dimension. */
const Type *type_innermost(const Type *type);
/* The alignment that `type` would have if nothing in it were packed. */
uint32_t type_unpacked_align(const Type *type);
/* Whether a value of `type` holds a `kind` anywhere inside it. Pointers are not followed. */
bool type_contains(const Type *type, TypeKind kind);

/* The type as a .k file would write it: "uint", "float4", "const shared float *", "int[4][8]", "struct
 * point". */
const char *type_spelling(Context *context, const Type *type);
const char *address_space_name(AddressSpace space);

#endif
