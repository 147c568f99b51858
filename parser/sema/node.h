/* The typed tree of one expression. Every node has a source type and a value category, and every conversion,
 * temporary and call that the language implies is written out. Checking builds the tree and emits nothing, so
 * an expression can be tried, compared and thrown away. irgen/ then turns it into IR.
 *
 * NULL stands for an expression whose error has been reported, and whatever is built on it stays silent.
 */
#ifndef KCC_PARSER_SEMA_NODE_H
#define KCC_PARSER_SEMA_NODE_H

#include "parser/sema/symbols.h"

typedef enum { PRVALUE, LVALUE, XVALUE } Category;

typedef enum {
    /* These have no type of their own, and their context decides what they become. */
    NODE_BRACES,     /* {operands} */
    NODE_DESIGNATED, /* `syntax` = first, in braces */
    NODE_OVERLOADS,  /* the functions `found`, with the object `first` if they are methods */

    /* Of any category. */
    NODE_OPAQUE,      /* a copy of `expression`, which a parent may set; with none, only its type is used */
    NODE_NO_OP_CAST,  /* first, with another type or category but the same bits */
    NODE_COMMA,       /* operands */
    NODE_CONDITIONAL, /* first ? second : third */
    NODE_CALL,        /* `instance`(operands); a method's first operand is the object's address */
    NODE_ASSIGN,      /* first = second */
    /* first = third, in which the OPAQUE fourth is the old value and the OPAQUE fifth is second. If
     * `is_postfix`, the result is the old value. */
    NODE_UPDATE,
    NODE_LANES, /* the `lanes` of the vector first */

    /* Objects. */
    NODE_VARIABLE,    /* `symbol`; `this` alone is a prvalue */
    NODE_STRING,      /* `expression` */
    NODE_FIELD,       /* first.`symbol`, which may be a base */
    NODE_ELEMENT,     /* first[second], of an array or a vector */
    NODE_DEREFERENCE, /* *first */
    NODE_TEMPORARY, /* an object that `first` initializes; if `is_extended`, it lives as long as the block */

    /* Values. */
    NODE_CONSTANT,     /* `value` */
    NODE_ZERO,         /* the zero of any type; also a function's name, whose type identifies the function */
    NODE_LOAD,         /* the contents of first */
    NODE_DECAY,        /* the address of the first element of first */
    NODE_ADDRESS,      /* &first; if the type is a reference, what that holds */
    NODE_CONVERT,      /* first, between scalars, vectors or pointers; `is_explicit` for a cast */
    NODE_OFFSET,       /* first + second, or first - second, as `operation` says */
    NODE_DISTANCE,     /* first - second */
    NODE_UNARY,        /* `operation` first */
    NODE_BINARY,       /* first `operation` second */
    NODE_LOGICAL,      /* first && second, or first || second */
    NODE_MASK,         /* first `operation` second, lane by lane, into lanes of -1 and 0 */
    NODE_BLEND,        /* first ? second : third, lane by lane */
    NODE_VECTOR,       /* all the lanes of the operands */
    NODE_LIBRARY,      /* the library's function `path`(operands) */
    NODE_STATEMENTS,   /* `block`, then first */
    NODE_BASE_POINTER, /* first, moved by the offset of the base `symbol`; back from it if `is_explicit` */
    NODE_SAVE, /* each even operand is evaluated into the OPAQUE node after it; the last is the result */

    /* Initializations, which need to know their object's place. */
    NODE_NOTHING,   /* leaves the object as it is */
    NODE_CONSTRUCT, /* the constructor `instance`(operands), after zeroing if `is_zeroed` */
    /* One operand for each part or element, NULL for zero; a union's is for the field `symbol`. */
    NODE_AGGREGATE,
    /* first, once for each value of the OPAQUE second, from the constant third up to the fourth. If the type
     * is an array, first initializes that element, and a fifth operand may initialize those before. */
    NODE_REPEAT,
    NODE_IN_PLACE, /* first, in which the OPAQUE second is the object */
    NODE_NEW,      /* the pointer first, after second initializes what it points to */
    NODE_DESTROY,  /* first */
} NodeKind;

struct Node {
    NodeKind kind : 6;
    Category category : 2;
    Operation operation : 5;
    bool is_explicit : 1, is_postfix : 1, is_extended : 1, is_zeroed : 1, is_hexadecimal : 1;
    bool is_null_constant : 1; /* It is the literal 0. */
    bool is_right_first : 1;   /* The second of its two operands is evaluated first. */
    bool is_constructor : 1;   /* It is an AGGREGATE that implements an inherited constructor. */
    bool needs_place : 1;      /* Its initialization runs code that sees the object's address. */
    /* In a call of the library, a bit for each argument that went through a conversion function. */
    unsigned converted_classes : 8;
    uint32_t count;
    Span span;
    const SourceType *type;
    union {
        Node **operands;
        Name enumerator; /* The enumerator that a constant was written as, or NULL. */
    };
    union {
        Scalar value;
        Expression *expression;
        Symbol *symbol;
        Instance *instance;
        const Syntax *syntax;
        const Path *path;
        const LookupResult *found;
        Block *block;
        const uint8_t *lanes;
    };
};

/* Returns NULL if an operand is NULL. */
Node *new_node(Sema *sema, NodeKind kind, const SourceType *type, Category category, Span span, size_t count,
               Node *const *operands);
/* A node with one operand, whose span it takes. */
Node *wrap_node(Sema *sema, NodeKind kind, const SourceType *type, Category category, Node *operand);
Node *leaf_node(Sema *sema, NodeKind kind, const SourceType *type, Category category, Span span);
Node *constant_node(Sema *sema, const SourceType *type, Scalar value, Span span);
Node *integer_node(Sema *sema, SourceKind kind, int64_t value, Span span);
Node *opaque_node(Sema *sema, const SourceType *type, Category category, Expression *expression, Span span);
/* An expression of the type, as std::declval gives it, but a prvalue unless the type is a reference. */
Node *declval_node(Sema *sema, const SourceType *type, Span span);
Node *repeat_node(Sema *sema, const SourceType *type, Node *each, Node *index, uint64_t first, uint64_t end);
Node *no_op_cast(Sema *sema, Node *node, const SourceType *type, Category category);
/* The category of a call or a cast that has this type. */
Category category_of(const SourceType *type);
/* Whether the node is a bit-field or several lanes of a vector, neither of which has an address. */
bool lacks_address(const Node *node);
/* The field, if the node is a bit-field. */
const Symbol *bit_field_of(const Node *node);

static inline NodeList node_operands(const Node *node)
{
    return (NodeList){node->operands, node->count, node->count};
}
static inline bool is_typed(const Node *node)
{
    return node->kind > NODE_OVERLOADS;
}

#endif
