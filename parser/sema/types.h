/* The types of the source language, which say much that the IR's do not: enums, references, qualifiers, and
 * `long long` beside `long`. They are interned, so two are the same exactly when their pointers are equal.
 *
 * A template's arguments are interned in the same way, and so are the patterns that deduction matches against
 * them. One comparison of pointers then tells whether two instances are the same.
 */
#ifndef KCC_PARSER_SEMA_TYPES_H
#define KCC_PARSER_SEMA_TYPES_H

#include "ir/ir.h"

typedef struct Sema Sema;
typedef struct Symbol Symbol;
typedef struct Record Record;
typedef struct Instance Instance;
typedef struct Node Node;
typedef struct SourceType SourceType;
typedef LIST_OF(const SourceType *) SourceTypeList;

/* From int on, the arithmetic kinds come in the order of their conversion ranks. */
typedef enum {
    SOURCE_VOID,
    SOURCE_BOOL,
    SOURCE_CHAR,
    SOURCE_SIGNED_CHAR,
    SOURCE_UNSIGNED_CHAR,
    SOURCE_SHORT,
    SOURCE_UNSIGNED_SHORT,
    SOURCE_CHAR16,
    SOURCE_CHAR32,
    SOURCE_WIDE_CHAR,
    SOURCE_INT,
    SOURCE_UNSIGNED,
    SOURCE_LONG,
    SOURCE_UNSIGNED_LONG,
    SOURCE_LONG_LONG,
    SOURCE_UNSIGNED_LONG_LONG,
    SOURCE_HALF,
    SOURCE_FLEXIBLE, /* in .k, a double made of unsuffixed literals, which adapts to the other operands */
    SOURCE_FLOAT,
    SOURCE_DOUBLE,
    SOURCE_LONG_DOUBLE,
    SOURCE_NULL, /* the type of nullptr */

    SOURCE_ENUM,   /* `symbol`. In C an enum is its integer type instead. */
    SOURCE_VECTOR, /* `count` lanes of `element`. In C++ it is a class too. */
    SOURCE_RECORD, /* `symbol` */
    SOURCE_POINTER,
    SOURCE_LVALUE_REFERENCE,
    SOURCE_RVALUE_REFERENCE,
    SOURCE_ARRAY, /* `count` of `element`, or 0 if unknown. In a pattern the count may be `list`. */
    /* Takes `list` and returns `element`. The type of a function's name also says which `function` it is, so
     * a template that takes it is instantiated for that function and needs no pointer. */
    SOURCE_FUNCTION,
    SOURCE_MEMBER_POINTER, /* to an `element` of the class `list` */

    /* The arguments of templates that are not types. */
    SOURCE_VALUE,    /* the bits `count` of type `element`, or else a `node` that is yet to be converted */
    SOURCE_TEMPLATE, /* `symbol` */
    SOURCE_LIST,     /* `count` `items` */

    /* The parts of patterns. */
    SOURCE_PARAMETER,      /* the template parameter with the index `count` */
    SOURCE_SPECIALIZATION, /* the template `element`, applied to the arguments `list` */
    SOURCE_EXPANSION,      /* `element`... */
    SOURCE_NON_DEDUCED,    /* a type or value from which nothing can be deduced */
} SourceKind;

/* What a function's type says beside its parameters. The first two bits are a method's qualifiers. */
enum { FOR_LVALUES = 4, FOR_RVALUES = 8, IS_VARIADIC = 16, IS_PACK = 32 };
enum { QUALIFIERS_CV = QUALIFIER_CONST | QUALIFIER_VOLATILE };

struct SourceType {
    SourceKind kind;
    /* An array has the qualifiers and the address space of its elements. */
    unsigned qualifiers;
    AddressSpace space;
    uint32_t align; /* The alignment that a typedef asked for, or 0. */
    uint64_t flags;
    uint64_t count;
    const SourceType *element, *list;
    union {
        Symbol *symbol;
        Instance *function;
        Node *node;
    };
    const SourceType *const *items;

    /* These follow from the fields above. */
    const SourceType *bare; /* The same type with no qualifier, address space or alignment. */
    Record *record;         /* NULL unless it is a class. */
    const Type *lowered;
    const SourceType *next_with_hash; /* The next interned type with the same hash. */
    unsigned depth;
    bool is_dependent, names_function;
};

const SourceType *intern_type(Sema *sema, SourceType model);
const SourceType *basic_type(Sema *sema, SourceKind kind);
const SourceType *derived_type(Sema *sema, SourceKind kind, const SourceType *element);
const SourceType *pointer_to(Sema *sema, const SourceType *element);
/* References to references collapse. */
const SourceType *reference_to(Sema *sema, const SourceType *element, SourceKind kind);
const SourceType *array_type(Sema *sema, const SourceType *element, uint64_t count);
const SourceType *vector_type(Sema *sema, const SourceType *lane, uint64_t count);
/* `lane`, or a vector of it with as many lanes as `shape` has. */
const SourceType *shaped_like(Sema *sema, const SourceType *lane, const SourceType *shape);
const SourceType *list_type(Sema *sema, const SourceTypeList *items);
const SourceType *value_argument(Sema *sema, const SourceType *type, Scalar value);

/* References and functions take no qualifiers, and are returned as they are. */
const SourceType *with_qualifiers(Sema *sema, const SourceType *type, unsigned qualifiers,
                                  AddressSpace space);
const SourceType *add_qualifiers(Sema *sema, const SourceType *type, unsigned qualifiers);
/* What a template's argument keeps of a type: no `restrict`, address space or alignment. */
const SourceType *canonical_type(Sema *sema, const SourceType *type);
/* The type as C++ has it, in which a function's type does not say which function. */
const SourceType *forget_functions(Sema *sema, const SourceType *type);
/* The type of a value that is read from an object of this type. */
const SourceType *decayed_type(Sema *sema, const SourceType *type);
/* C++17 [conv.prom], and a half becomes a float. Any other type is returned bare. */
const SourceType *type_after_promotion(Sema *sema, const SourceType *type);
/* The source type that best stands for one that the library gives. */
const SourceType *raise_type(Sema *sema, const Type *type);
/* `uint`, `float4` and so on; NULL for any other name. */
const SourceType *predefined_type(Sema *sema, Name name);

/* The IR's kind for an integer or floating type that is not an enum. */
TypeKind scalar_kind(const Sema *sema, SourceKind kind);
const char *basic_name(SourceKind kind);
/* Spells the type as the source language would. See spelling.c. */
const char *spell(Sema *sema, const SourceType *type);

/* bool counts as an integer, as it does in C++. */
static inline bool is_integer(const SourceType *type)
{
    return type->kind >= SOURCE_BOOL && type->kind < SOURCE_HALF;
}
static inline bool is_floating(const SourceType *type)
{
    return type->kind >= SOURCE_HALF && type->kind <= SOURCE_LONG_DOUBLE;
}
static inline bool is_arithmetic(const SourceType *type)
{
    return is_integer(type) || is_floating(type);
}
static inline bool is_class(const SourceType *type)
{
    return type->record;
}
static inline bool is_reference(const SourceType *type)
{
    return type->kind == SOURCE_LVALUE_REFERENCE || type->kind == SOURCE_RVALUE_REFERENCE;
}
static inline bool is_unsized(const SourceType *type)
{
    return type->kind == SOURCE_ARRAY && !type->count && !type->list;
}
static inline bool is_const(const SourceType *type)
{
    return type->qualifiers & QUALIFIER_CONST;
}
static inline const SourceType *referent(const SourceType *type)
{
    return is_reference(type) ? type->element : type;
}
static inline const SourceType *lane_of(const SourceType *type)
{
    return type->kind == SOURCE_VECTOR ? type->element : type;
}
static inline const SourceType *innermost(const SourceType *type)
{
    while (type->kind == SOURCE_ARRAY)
        type = type->element;
    return type;
}
/* The function that a value of this type names or points to, or NULL. */
static inline Instance *named_function(const SourceType *type)
{
    type = type->kind == SOURCE_POINTER || is_reference(type) ? type->element : type;
    return type->kind == SOURCE_FUNCTION ? type->function : NULL;
}
/* Whether it is an integer or an unscoped enum. */
bool is_integral(const SourceType *type);

#endif
