/* What declarations make: symbols in scopes, the records of structs, and the instances of functions. */
#ifndef KCC_PARSER_SEMA_SYMBOLS_H
#define KCC_PARSER_SEMA_SYMBOLS_H

#include "parser/sema/types.h"
#include "parser/syntax/syntax.h"

typedef struct Scope Scope;
typedef struct Failure Failure;
typedef LIST_OF(Symbol *) SymbolList;
typedef LIST_OF(Instance *) InstanceList;
typedef LIST_OF(Node *) NodeList;

typedef enum {
    SYMBOL_VARIABLE,
    SYMBOL_ENUMERATOR,
    SYMBOL_BINDING,  /* a name of a structured binding, for a part of the variable `whole` */
    SYMBOL_FIELD,    /* also a base class, or what a lambda captures */
    SYMBOL_FUNCTION, /* one declaration of a function or of a function template */
    SYMBOL_UNREAD,   /* a host function whose text has not been parsed */
    SYMBOL_TYPE,
    SYMBOL_TEMPLATE, /* of a class, an alias or a variable */
    SYMBOL_ARGUMENT, /* a template's parameter, whose `type` is the argument */
    SYMBOL_PACK,     /* of template arguments or of variables */
    SYMBOL_NAMESPACE,
    SYMBOL_USING,  /* stands for what its declaration's `target` names */
    SYMBOL_BROKEN, /* a declaration that did not parse */
} SymbolKind;

typedef enum { UNRESOLVED, RESOLVING, RESOLVED } Progress;

typedef enum {
    SPECIAL_DEFAULT_CONSTRUCTOR,
    SPECIAL_COPY_CONSTRUCTOR,
    SPECIAL_MOVE_CONSTRUCTOR,
    SPECIAL_COPY_ASSIGNMENT,
    SPECIAL_MOVE_ASSIGNMENT,
    SPECIAL_DESTRUCTOR,
    SPECIAL_NONE,
} Special;

/* Where a field lies in its record. */
typedef struct {
    uint64_t offset; /* in bits */
    uint32_t width;  /* of a bit-field */
    uint32_t align;
    uint32_t index; /* of the IR's field, which neighbouring bit-fields share */
    bool is_bit_field, is_packed, is_base, is_dependent_base;
    bool has_no_field; /* an empty base, or one whose padding is reused, is reached by its address */
} Placement;

/* What only a template and its instances have. */
typedef struct {
    const DeclarationList *parameters; /* NULL for an instance; empty after `template <>` */
    const SourceType *pattern;         /* a function's type, or a specialization's arguments */
    SymbolList specializations, guides;
    Symbol *template;            /* the template that this was instantiated from, or NULL */
    const Symbol *chosen;        /* that template, or the specialization whose text this has */
    const SourceType *arguments; /* of the instance, with packs written out */
    const SourceType *bound;     /* one argument for each parameter of `chosen` */
    size_t class_parameters;     /* of a deduction guide: how many of its parameters are the class's */
    bool was_named_bare;   /* an instance was an argument by its injected name, which may mean the template */
    Instance *specialized; /* the instance that an explicit specialization of a function replaces */
    Map instances;         /* by their arguments */
} Generic;

struct Symbol {
    SymbolKind kind : 8;
    Progress progress : 8;
    AccessSpecifier access : 8;
    bool is_static : 1;    /* a member that needs no object */
    bool is_host : 1;      /* device code may ask for its type, and nothing else */
    bool is_automatic : 1; /* a variable of one call of its `owner` */
    bool is_indirect : 1;  /* `variable` holds the object's address */
    bool is_decayed : 1;   /* `variable` is the array behind a `shared T *` parameter */
    bool is_used : 1;
    bool is_specific : 1;      /* a member that is defined anew for one instance of its class */
    bool is_expansion : 1;     /* in a pattern, an element of a pack that stands for any number of them */
    bool is_initialized : 1;   /* `node` is its initialization, which gave an array its size */
    bool has_static_value : 1; /* its initializer has been evaluated, or is being */
    TokenOrder position;       /* from where on it is visible */
    Name name;
    Span span;
    Scope *scope;      /* in which its declaration is read */
    Scope *written_in; /* where the text stands, if the declared name is qualified */
    const Declaration *declaration;
    const Declarator *declarator;
    Symbol *next;  /* of the same name in its scope */
    Symbol *later; /* of any name in its scope */
    const SourceType *type;
    const Failure *failure;
    Instance *owner; /* the function in which it is declared */
    Generic *generic;
    Symbol *pack; /* that it is an element of */
    union {
        struct { /* a variable */
            Variable *variable;
            Node *node; /* what `this` is where no parameter holds it; a checked initializer, until it is
                           needed */
            const Failure *value_failure;
            const SourceType
                *binding_type; /* what `decltype` gives, if this is a binding to a tuple's element */
        };
        struct { /* an enumerator */
            Symbol *enumeration;
            Scalar value;
        };
        struct { /* a binding, to a field or else an element */
            Symbol *whole, *part;
            uint64_t element;
        };
        struct { /* a field */
            Record *record;
            Placement *placement;
        };
        struct {                /* a function */
            Instance *instance; /* unless it is a template */
            Scope *home;        /* the class or namespace that it is a member of */
        };
        struct { /* a type, a template or a namespace */
            const Tag *tag;
            Scope *members; /* of a namespace or an enum; of a friend, the namespace that has it */
            const SourceType *underlying; /* of an enum: the type that holds it in the IR */
        };
        SymbolList elements; /* of a pack */
    };
};

typedef enum { SCOPE_NAMESPACE, SCOPE_CLASS, SCOPE_BLOCK, SCOPE_OTHER } ScopeKind;

typedef struct {
    Scope *scope;
    TokenOrder position;
    bool is_inline;
} Directive;

struct Scope {
    Scope *parent;
    ScopeKind kind;
    bool is_pattern;  /* a template's parameters stand for themselves here */
    bool is_instance; /* they stand for arguments */
    bool is_inline;
    bool is_class_header;    /* binds a class's parameters for a member that is defined outside it */
    const Scope *written_in; /* if this is for the specifiers before a qualified name: where they stand */
    Map names, tags;
    Map definitions; /* what has been worked out once here: a Tag's Symbol, the type of Specifiers */
    Symbol *first_symbol, *last_symbol;
    LIST_OF(Directive) directives; /* using namespace */
    Record *record;                /* if these are its members */
    const Symbol *function;        /* if these are its parameters */
};

typedef struct {
    Symbol *variable, *field;
    Node *initializer;
    bool is_value; /* a copy of a const scalar, for the uses that only read it */
} Capture;

/* What a lambda's class has beside its operator(). */
typedef struct {
    const Syntax *lambda;
    Instance *enclosing;
    LIST_OF(Capture) captures;
    Map modes; /* each variable that the brackets name -> its CAPTURE */
    bool is_mutable;
} Closure;

struct Record {
    const SourceType *type;
    Symbol *symbol;
    Scope *members;
    SymbolList parts; /* the bases, then the fields */
    size_t base_count;
    SymbolList friends;
    Symbol *holder; /* the field or the variable, if this is an anonymous struct or union */
    Closure *closure;
    Progress progress;
    const Failure *failure;

    Type *lowered;
    uint64_t data_size;   /* without the padding at the end that a derived class may use */
    size_t depth, weight; /* of the structs inside it, and their fields in all */
    bool is_union, is_empty, is_aggregate, is_plain_data;
    bool is_plain;     /* as in C: nothing runs when one is made, copied or destroyed */
    bool is_irregular; /* it has a bit-field, or a base that is no field of the IR's struct */
    bool has_mutable, has_bit_fields;

    /* These are worked out when first asked for. */
    bool has_special_members, is_examined, is_passed_indirectly, needs_destruction;
    Symbol *specials[SPECIAL_NONE];
};

/* A function with its template arguments bound. */
struct Instance {
    Symbol *symbol;
    Scope *scope;                /* declares its parameters */
    const SourceType *arguments; /* one for each of the template's parameters; NULL if it is no template */
    const SourceType *type;
    const SourceType *result;   /* NULL until a placeholder is deduced */
    unsigned result_qualifiers; /* as declared: a result that is no class loses them */
    SymbolList parameters;
    size_t required; /* how many of them have no default */
    Record *object;  /* of a method, whose first IR parameter is `this` */
    Special special;
    bool is_kernel, is_needed, writes_no_memory;
    /* For a special member that is implicit or defaulted. */
    bool is_examined, is_deleted, is_trivial;

    Instance *definition;
    const Symbol *broken_definition; /* text of its name that did not parse, if it has no other definition */
    Function *function;
    Progress progress; /* of the body */
    const Failure *failure;
    Variable *self, *result_address;
    Name returned_name;    /* of the local variable that is built where the result goes */
    const Path *wrapped;   /* the library's function that this one calls, so that it can be passed on */
    Map variants;          /* by the functions that its pointer parameters are known to point to */
    Instance *helper_copy; /* of a kernel that is called */
    unsigned depth;        /* of the chain of calls that first needed it */
    Span first_use;
};

/* What a name means. */
typedef struct {
    Symbol *symbol;              /* NULL if nothing was found */
    SymbolList functions;        /* all the overloads, if it is a function */
    Record *owner;               /* the class in whose scope it was found */
    const Scope *scope;          /* at which the search for an unqualified name ended */
    Record *naming;              /* the class in which the search began */
    const SourceType *arguments; /* the template arguments that follow a function's name */
    const Path *library;         /* the name, if the library has functions of it too */
    bool has_failed;             /* an error has been reported */
} Found;

/* scopes.c */
Scope *new_scope(Sema *sema, Scope *parent, ScopeKind kind);
void open_block_scope(Sema *sema);
void close_scope(Sema *sema);
Scope *enclosing_namespace(Scope *scope);
/* In the current scope, but not yet visible there. */
Symbol *new_symbol(Sema *sema, SymbolKind kind, Name name, Span span);
Symbol *symbol_for(Sema *sema, SymbolKind kind, const Path *path, const Declaration *declaration);
/* Reports a clash, unless the new symbol may stand beside the old. */
void add_symbol(Sema *sema, Scope *scope, Symbol *symbol);
/* In a map from names to SymbolLists. */
void list_under(Sema *sema, Map *lists, const void *key, Symbol *symbol);

static inline bool is_template(const Symbol *symbol)
{
    return symbol->generic && symbol->generic->parameters && symbol->generic->parameters->count;
}
static inline bool is_explicit_specialization(const Symbol *symbol)
{
    return symbol->generic && symbol->generic->parameters && !symbol->generic->parameters->count;
}
static inline bool is_function_like(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_UNREAD ||
           (symbol->kind == SYMBOL_BROKEN && symbol->declaration->is_function);
}
static inline bool has_word(const Symbol *symbol, unsigned words)
{
    return symbol->declaration && (symbol->declaration->specifiers.words & words);
}

/* lookup.c */
typedef enum { SEEK_ANY, SEEK_TYPE, SEEK_SCOPE, SEEK_TAG, SEEK_NON_MEMBER } Seeking;
/* A `position` of 0 means that of the expression being checked. */
Found find_unqualified(Sema *sema, Name name, TokenOrder position, Seeking seeking);
Found find_member(Sema *sema, Record *record, Name name, Span span, Seeking seeking);
/* Without the last part's template arguments. If nothing is found and nothing has failed, the library may
 * have the name. */
Found find_name(Sema *sema, const Path *path, Seeking seeking);
/* With them: a class, alias or variable template is instantiated. */
Found find_path(Sema *sema, const Path *path, Seeking seeking);
Found apply_arguments(Sema *sema, Found found, const Path *path);
/* A class or a namespace of the standard library, or NULL. */
Symbol *find_standard(Sema *sema, const char *name);
void add_directive(Sema *sema, const Path *path);
/* Adds the functions of this name that are declared in the namespace itself. */
void add_namespace_functions(Sema *sema, const Scope *space, Name name, TokenOrder position,
                             SymbolList *functions);

/* associated.c: argument-dependent lookup. `call` is the text that the arguments stand in, or NULL. */
void add_associated_functions(Sema *sema, Name name, const NodeList *arguments, const Syntax *call,
                              SymbolList *functions);

/* access_control.c. A violation is an error only where a template could tell. */
bool check_access(Sema *sema, const Symbol *member, Record *naming, Span span);
/* What a member that needs an object requires beyond that. */
bool check_object_access(Sema *sema, const Symbol *member, Record *naming, Record *object, Span span);
bool check_base_access(Sema *sema, Record *derived, Record *base, Span span);

/* undeclared.c */
typedef enum { EXPECTING_VALUE, EXPECTING_FUNCTION, EXPECTING_TYPE, EXPECTING_SCOPE } Expectation;
void report_undeclared(Sema *sema, const Path *path, Expectation expected);
void report_no_member(Sema *sema, const Record *record, const Path *name);
/* Text that did not parse may have declared any name in it. */
void note_lost_names(Sema *sema, const Problem *problem);

#endif
