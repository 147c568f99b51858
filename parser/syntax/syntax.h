/* The syntax tree: what was written, with no meaning attached. sema/ may read one tree many times,
 * once for each instance of a template, and never changes it.
 *
 * Text that does not parse stays in the tree as a BROKEN node with its Problem, which is reported when the
 * checker arrives there. So a kernel can be compiled from a file whose other parts cannot.
 */
#ifndef KCC_PARSER_SYNTAX_SYNTAX_H
#define KCC_PARSER_SYNTAX_SYNTAX_H

#include "lexer/preprocess.h"
#include "parser/library/library.h"
#include "support/diagnostics.h"

typedef struct Syntax Syntax;
typedef struct Declaration Declaration;
typedef LIST_OF(Syntax *) SyntaxList;
typedef LIST_OF(Declaration *) DeclarationList;

/* The tokens from `first` up to, but not including, `end`. */
typedef struct {
    uint32_t first, end;
} TokenInterval;

/* Orders the tokens of all that is read: the library's headers, then the file, then the options. */
typedef uint32_t TokenOrder;

typedef struct {
    DiagnosticKind kind;
    Span span;
    const char *message;
    const Token *stray; /* Set instead of `message` for a stray character, which the lexer explains. */
    Note note;
    const char *fix; /* The replacement text for `span`, or NULL. */
    const Token *tokens;
    TokenInterval skipped; /* The part of `tokens` that was not parsed. */
} Problem;

/* A name such as `a::b<int>::c`, as a list that starts with its last part. */
typedef struct Path {
    const struct Path *qualifier;
    Name name; /* "operator+" and the like for an operator */
    Span span;
    TokenOrder position;
    bool is_absolute, has_arguments;
    SyntaxList arguments; /* each an expression, a SYNTAX_TYPE, or an EXPANSION of either */
    Syntax *type; /* the SYNTAX_TYPE of a first part that is `decltype(...)`, whose name is "decltype" */
} Path;

/* The names of the members that have none of their own. A conversion's type is its path's one argument. */
#define CONSTRUCTOR_NAME "(constructor)"
#define DESTRUCTOR_NAME "(destructor)"
#define CONVERSION_NAME "(conversion)"

/* ---- Expressions and statements ---- */

typedef enum {
    SYNTAX_BROKEN, /* `problem` */
    SYNTAX_TYPE,   /* `declaration`, where a type stands in the place of an expression */

    SYNTAX_NAME,   /* `path` */
    SYNTAX_NUMBER, /* `token`, as for the next two */
    SYNTAX_CHARACTER,
    SYNTAX_STRING,  /* the pieces after the first are in `list` */
    SYNTAX_BOOLEAN, /* `is_true` */
    SYNTAX_NULL,
    SYNTAX_THIS,
    SYNTAX_PARENTHESES, /* (first) */
    SYNTAX_INDEX,       /* first[second] */
    SYNTAX_CALL,        /* first(list) */
    SYNTAX_LAUNCH,      /* first<<<...>>> */
    SYNTAX_MEMBER,      /* first.path */
    SYNTAX_ARROW,       /* first->path */
    SYNTAX_POSTFIX,     /* first++ or first--, as `operation` says */
    SYNTAX_PREFIX,      /* ++first or --first */
    SYNTAX_ADDRESS,     /* &first */
    SYNTAX_DEREFERENCE, /* *first */
    SYNTAX_UNARY,       /* `operation` first; ADD for a plus sign */
    SYNTAX_SIZEOF,      /* of first, a type or an expression, as for the next two */
    SYNTAX_ALIGNOF,
    SYNTAX_LANE_COUNT,
    SYNTAX_OFFSETOF,  /* of the member second in the type first */
    SYNTAX_PACK_SIZE, /* sizeof...(path) */
    SYNTAX_TRAIT,     /* `token`(list), where the token is a type trait such as __is_class */
    SYNTAX_NEW,       /* new (third) first second; second is BRACES, ARGUMENTS or NULL; third may be NULL */
    SYNTAX_CAST,      /* (first) second, or the named cast `cast` */
    SYNTAX_CONSTRUCTION, /* (first){...}, first{...} or first(...); second is BRACES or ARGUMENTS */
    SYNTAX_BINARY,       /* first `operation` second */
    SYNTAX_CONDITIONAL,  /* first ? second : third */
    SYNTAX_ASSIGN,       /* first = second */
    SYNTAX_UPDATE,       /* first `operation`= second */
    SYNTAX_COMMA,        /* list */
    SYNTAX_EXPANSION,    /* first... */
    /* (first op ... op second), of which one operand may be NULL. `third` is the operator: a BINARY, ASSIGN,
     * UPDATE or COMMA node with no operands. */
    SYNTAX_FOLD,
    /* The body `first` and the DECLARATION `second` of its operator(), which is const unless the lambda is
     * mutable. `capture` is the default, and `list` holds the CAPTUREs, or EXPANSIONs of them. */
    SYNTAX_LAMBDA,
    /* `path`, which may be "this", by `capture`. An init-capture has its initializer in `first`. */
    SYNTAX_CAPTURE,
    SYNTAX_STATEMENTS,       /* GNU's (first), a block whose last statement gives the value */
    SYNTAX_BRACES,           /* {list}; `is_true` if it initializes directly, with no `=` */
    SYNTAX_ARGUMENTS,        /* (list), as an initializer */
    SYNTAX_DESIGNATED,       /* list = first; a designator is a FIELD_DESIGNATOR or an index */
    SYNTAX_FIELD_DESIGNATOR, /* .path; in a constructor, path(first) */

    SYNTAX_EXPRESSION,  /* first; which may be NULL */
    SYNTAX_DECLARATION, /* `declaration` */
    SYNTAX_BLOCK,       /* {list} */
    /* if (first) second else third. The condition of an if, a switch, a while or a for may be a DECLARATION.
     * An if or a switch with a first clause is a BLOCK of that clause and the rest. */
    SYNTAX_IF,
    SYNTAX_STATIC_IF, /* if constexpr */
    SYNTAX_SWITCH,    /* switch (first) second */
    SYNTAX_CASE,      /* case first:, or default: without one */
    SYNTAX_WHILE,     /* while (first) second */
    SYNTAX_DO,        /* do second while (first) */
    SYNTAX_FOR,       /* for (fourth; first; third) second */
    SYNTAX_FOR_EACH,  /* for (fourth : first) second */
    SYNTAX_UNROLL,    /* #pragma unroll first, before the loop second */
    SYNTAX_LABEL, /* path: as an item of a block; in any other place, a BLOCK holds it and its statement */
    SYNTAX_GOTO,  /* goto path */
    SYNTAX_BREAK,
    SYNTAX_CONTINUE,
    SYNTAX_RETURN, /* return first */
} SyntaxKind;

typedef enum { CAST_PLAIN, CAST_STATIC, CAST_CONST, CAST_REINTERPRET } CastKind;
typedef enum { CAPTURE_NONE, CAPTURE_BY_COPY, CAPTURE_BY_REFERENCE } CaptureKind;

struct Syntax {
    SyntaxKind kind : 8;
    unsigned depth : 24; /* The height of this subtree, at most LIMIT_TREE_DEPTH. */
    TokenOrder position;
    Span span;
    Syntax *first, *second, *third, *fourth;
    SyntaxList list;
    union {
        const Token *token; /* Also set for an operator, and for a statement's keyword. */
        const Path *path;
        const Declaration *declaration;
        const Problem *problem;
    };
    union {
        Operation operation;
        CastKind cast;
        CaptureKind capture;
    };
    bool is_true;
};

/* ---- Declarations ---- */

/* The keywords that specify a declaration, as bits. The first three equal the IR's qualifiers. */
typedef enum {
    WORD_CONST = QUALIFIER_CONST,
    WORD_VOLATILE = QUALIFIER_VOLATILE,
    WORD_RESTRICT = QUALIFIER_RESTRICT,
    WORD_PRIVATE = 1 << 3,
    WORD_SHARED = 1 << 4,
    WORD_GLOBAL = 1 << 5,
    WORD_CONSTANT = 1 << 6,

    WORD_VOID = 1 << 7,
    WORD_BOOL = 1 << 8,
    WORD_CHAR = 1 << 9,
    WORD_SHORT = 1 << 10,
    WORD_INT = 1 << 11,
    WORD_LONG = 1 << 12,
    WORD_LONG_LONG = 1 << 13,
    WORD_FLOAT = 1 << 14,
    WORD_DOUBLE = 1 << 15,
    WORD_SIGNED = 1 << 16,
    WORD_UNSIGNED = 1 << 17,
    WORD_AUTO = 1 << 18,

    WORD_TYPEDEF = 1 << 19,
    WORD_EXTERN = 1 << 20,
    WORD_STATIC = 1 << 21,
    WORD_CONSTEXPR = 1 << 22,
    WORD_KERNEL = 1 << 23,
    WORD_FRIEND = 1 << 24,
    WORD_EXPLICIT = 1 << 25,
    /* CUDA's memory space specifiers belong to the variable, not to its type. */
    WORD_ON_DEVICE = 1 << 26,
    WORD_IN_SHARED = 1 << 27,
    WORD_IN_CONSTANT = 1 << 28,
    WORD_REPEATED_TYPE = 1 << 29, /* as in `int int` */
    WORD_MUTABLE = 1 << 30,

    WORDS_OF_QUALIFIER = WORD_CONST | WORD_VOLATILE | WORD_RESTRICT,
    WORDS_OF_TYPE = (WORD_AUTO << 1) - WORD_VOID,
} SpecifierWord;

typedef enum {
    ATTRIBUTE_BLOCK,
    ATTRIBUTE_LAUNCH_BOUNDS,
    ATTRIBUTE_SUBGROUP_SIZE,
    ATTRIBUTE_BINDING,
    ATTRIBUTE_ALIGNED,
    ATTRIBUTE_PACKED,
    ATTRIBUTE_VECTOR,
    ATTRIBUTE_REFUSED,
    ATTRIBUTE_UNROLL, /* this one and the next never reach the tree */
    ATTRIBUTE_LINKER, /* matters even on unused declarations, except in CUDA, where those are the host's */
    ATTRIBUTE_HARMLESS,
} AttributeKind;

typedef struct {
    AttributeKind kind;
    Name name;
    Span span;
    SyntaxList arguments;
} Attribute;

typedef LIST_OF(Attribute) AttributeList;

typedef enum { TAG_STRUCT, TAG_UNION, TAG_ENUM } TagKind;

typedef enum { ACCESS_PUBLIC, ACCESS_PROTECTED, ACCESS_PRIVATE } AccessSpecifier;

typedef struct {
    Syntax *type; /* a NAME, a TYPE, or an EXPANSION of either */
    AccessSpecifier access;
} BaseSpecifier;

typedef struct {
    TagKind kind;
    Span span;
    const Path *path; /* NULL if it has no name */
    bool has_body, is_scoped;
    uint64_t packing; /* The alignment of the #pragma pack in force, or 0. */
    AttributeList attributes;
    DeclarationList members;
    SyntaxList enumerators; /* each a NAME, with its value in `first` */
    Syntax *underlying;     /* an enum's stated type */
    LIST_OF(BaseSpecifier) bases;
} Tag;

/* At most one of `path`, `tag`, `type_of` and the type words gives the type. */
typedef struct {
    Span span;
    unsigned words;
    const Path *path;
    Tag *tag;
    Syntax *type_of;
    bool keeps_reference; /* `type_of` stands under decltype, not typeof; with WORD_AUTO, decltype(auto) */
    AttributeList attributes;
} Specifiers;

typedef enum {
    DERIVE_POINTER,
    DERIVE_REFERENCE,
    DERIVE_ARRAY,
    DERIVE_FUNCTION,
    DERIVE_MEMBER_POINTER,
} DerivationKind;

typedef enum { REFERENCE_NONE, REFERENCE_LVALUE, REFERENCE_RVALUE } ReferenceKind;

typedef struct {
    DerivationKind kind;
    Span span;
    unsigned words;
    Syntax *size;
    DeclarationList parameters;
    bool is_variadic, has_exception_specification;
    ReferenceKind reference; /* The kind of a reference, or a method's ref-qualifier. */
    Syntax *trailing_result;
    const Path *owner; /* the class of a pointer to a member */
} Derivation;

typedef struct {
    const Path *path;               /* NULL if it names nothing */
    LIST_OF(const Path *) bindings; /* The names in `auto [a, b]`. `path` is then the first. */
    Span span;
    LIST_OF(Derivation) derivations; /* from the name outwards: `*a[2]` is an array, then a pointer */
    AttributeList attributes;
    Syntax *initializer, *bit_width;
    bool is_defaulted, is_deleted;
    bool is_pack; /* it has `...`, as a parameter of a function or of a template */
} Declarator;

typedef enum {
    DECLARATION_ORDINARY,        /* also a parameter or a type name, which has one declarator */
    DECLARATION_TYPE_PARAMETER,  /* its declarator has the name and the default */
    DECLARATION_STATIC_ASSERT,   /* `body` is an ARGUMENTS */
    DECLARATION_NAMESPACE,       /* `path`, which may be NULL, `is_inline` and `members` */
    DECLARATION_NAMESPACE_ALIAS, /* `path` = `target` */
    DECLARATION_USING_NAMESPACE, /* `target` */
    DECLARATION_USING,           /* `target`, followed by `...` if `is_pack` */
    DECLARATION_GUIDE,           /* a deduction guide: as ORDINARY, a function named as its template */
    DECLARATION_INSTANTIATION,   /* as ORDINARY, after a bare `template` */
    DECLARATION_HOST,            /* the function `path`, left unread; a qualifier has its name alone */
    DECLARATION_BROKEN,          /* `problem`; `path` and the specifiers' words are a guess */
} DeclarationKind;

struct Declaration {
    DeclarationKind kind;
    Span span;
    Specifiers specifiers;
    LIST_OF(Declarator *) declarators;
    Syntax *body;
    SyntaxList member_initializers; /* FIELD_DESIGNATORs, or EXPANSIONs of them */
    /* Each `template <...>` before it, outermost first. A TYPE_PARAMETER that has one takes a template. */
    LIST_OF(DeclarationList) template_headers;
    AccessSpecifier access; /* The access of a member. */
    bool is_inline, is_pack, has_c_linkage;
    const Path *path, *target;
    bool is_function; /* For a BROKEN declaration, this is a guess. */
    DeclarationList members;
    const Problem *problem;
    TokenInterval range; /* The tokens of a declaration at file scope. */
};

static inline const Derivation *declarator_function(const Declarator *declarator)
{
    const Derivation *innermost = declarator->derivations.count ? declarator->derivations.items : NULL;
    return innermost && innermost->kind == DERIVE_FUNCTION ? innermost : NULL;
}

/* ---- Parsing ---- */

typedef struct Parser Parser;

typedef struct {
    Parser *parser;
    DeclarationList declarations;
    LIST_OF(const Problem *) errors; /* The errors that count even if no kernel reaches them. */
    Map addressed_names;             /* every name that stands under a unary & */
    Map host_names;                  /* every name that host code mentions */
} SyntaxFile;

/* If `is_device_default`, a function with neither __host__ nor __device__ gets WORD_ON_DEVICE. */
SyntaxFile *open_syntax_file(Context *context, Dialect dialect, Library *library, bool is_device_default);
/* Adds to the file's declarations. The tokens given last are the ones that the calls below refer to. */
void parse_tokens(SyntaxFile *file, const TokenList *tokens);
/* Parses a DECLARATION_HOST, which was skipped at first. Returns NULL unless it is a function's
 * definition. */
const Declaration *parse_host_function(const SyntaxFile *file, const Declaration *host);
bool mentions_name(const SyntaxFile *file, const Declaration *declaration, Name name);
/* Parses an expression from the command line, with the file's names in scope. */
Syntax *parse_option(const SyntaxFile *file, const char *label, const char *text);

#endif
