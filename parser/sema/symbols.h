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
    SYMBOL_BINDING,  /* a structured binding, which names a part of the variable `whole` */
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

typedef enum { UNRESOLVED, RESOLVING, RESOLVED } Resolution;

typedef enum {
    SPECIAL_DEFAULT_CONSTRUCTOR,
    SPECIAL_COPY_CONSTRUCTOR,
    SPECIAL_MOVE_CONSTRUCTOR,
    SPECIAL_COPY_ASSIGNMENT,
    SPECIAL_MOVE_ASSIGNMENT,
    SPECIAL_DESTRUCTOR,
    SPECIAL_NONE,
} SpecialMember;

/* Where a field lies in its record. */
typedef struct {
    uint64_t offset; /* In bits. */
    uint32_t width;  /* A bit-field's width. */
    uint32_t align;
    uint32_t index; /* The index of the IR's field, which neighbouring bit-fields share. */
    bool is_bit_field, is_packed, is_base, is_dependent_base;
    bool has_no_field; /* An empty base, or one whose padding is reused, is reached by its address. */
} FieldLayout;

/* What only a template and its instances have. */
typedef struct {
    const DeclarationList *parameters; /* NULL for an instance, and empty after `template <>`. */
    /* What deduction matches: a function's type, or a specialization's arguments. */
    const SourceType *pattern;
    SymbolList specializations, guides;
    Symbol *template;            /* The template that this was instantiated from, or NULL. */
    const Symbol *chosen;        /* That template, or the specialization whose definition this uses. */
    const SourceType *arguments; /* The instance's arguments, with packs expanded. */
    const SourceType *bound;     /* One argument for each parameter of `chosen`. */
    size_t class_parameters;     /* For a deduction guide, how many of its parameters are the class's. */
    /* This instance was passed as a template argument by its injected class name, which may also mean the
     * template. */
    bool was_named_bare;
    Instance *specialized; /* The instance that an explicit specialization of a function replaces. */
    Map instances;         /* A template's instances, by their arguments. */
} TemplateInfo;

struct Symbol {
    SymbolKind kind : 8;
    Resolution progress : 8;
    AccessSpecifier access : 8;
    bool is_static : 1;    /* It is a member that needs no object. */
    bool is_host : 1;      /* It belongs to the host, so device code may use only its type. */
    bool is_automatic : 1; /* It is a local variable of `owner`, with automatic storage. */
    bool is_indirect : 1;  /* `variable` holds the object's address. */
    bool is_decayed : 1;   /* `variable` is the array behind a `shared T *` parameter. */
    bool is_used : 1;
    bool is_member_specialization : 1; /* It is a member that is specialized for one instance of its class. */
    bool is_expansion : 1;             /* In a pattern, it stands for any number of a pack's elements. */
    bool is_initialized : 1;           /* `node` holds its initializer, which was checked to size an array. */
    bool has_static_value : 1;         /* Its initializer has been evaluated, or is being evaluated. */
    TokenOrder position;               /* It is visible from this position on. */
    Name name;
    Span span;
    Scope *scope;      /* The scope in which its declaration is resolved. */
    Scope *written_in; /* If its name is qualified, the scope that contains the declaration's text. */
    const Declaration *declaration;
    const Declarator *declarator;
    Symbol *next;  /* The next symbol of the same name in its scope. */
    Symbol *later; /* The next symbol of any name in its scope. */
    const SourceType *type;
    const Failure *failure;
    Instance *owner; /* The function in which it is declared, or NULL. */
    TemplateInfo *template_info;
    Symbol *pack; /* The pack that it is an element of, or NULL. */
    union {
        struct { /* a variable */
            Variable *variable;
            /* The checked initializer, until it is needed. For a `this` that is not a parameter, its
             * value. */
            Node *node;
            const Failure *value_failure;
            /* For a binding to a tuple's element, the type that `decltype` gives. */
            const SourceType *binding_type;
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
            FieldLayout *placement;
        };
        struct {                /* a function */
            Instance *instance; /* NULL for a template. */
            Scope *home;        /* The class or namespace that it is a member of. */
        };
        struct { /* a type, a template or a namespace */
            const Tag *tag;
            /* The scope of a namespace or an enum. For a friend, the namespace that it belongs to. */
            Scope *members;
            const SourceType *underlying; /* For an enum, the type that holds it in the IR. */
        };
        SymbolList elements; /* The elements of a pack. */
    };
};

typedef enum { SCOPE_NAMESPACE, SCOPE_CLASS, SCOPE_BLOCK, SCOPE_OTHER } ScopeKind;

typedef struct {
    Scope *scope;
    TokenOrder position;
    bool is_inline;
} UsingDirective;

struct Scope {
    Scope *parent;
    ScopeKind kind;
    bool is_pattern;  /* The template's parameters are unbound here, and stand for themselves. */
    bool is_instance; /* The template's parameters are bound to arguments here. */
    bool is_inline;
    bool is_class_header; /* It binds a class's parameters for a member that is defined out of line. */
    /* If this scope is for the specifiers before a qualified name, the scope that contains their text. */
    const Scope *written_in;
    Span braces; /* The text of its block of statements, or NO_SPAN. */
    Map names, tags;
    /* A cache of what is resolved once in this scope: a Tag's Symbol, and the type of Specifiers. */
    Map definitions;
    Symbol *first_symbol, *last_symbol;
    LIST_OF(UsingDirective) directives; /* Each `using namespace`. */
    Record *record;                     /* The class whose members these are, or NULL. */
    const Symbol *function;             /* The function whose parameters these are, or NULL. */
};

typedef struct {
    Symbol *variable, *field;
    Node *initializer;
    bool is_value; /* It is a copy of a const scalar, for the uses that only read it. */
} Capture;

/* What a lambda's class has beside its operator(). */
typedef struct {
    const Syntax *lambda;
    Instance *enclosing;
    LIST_OF(Capture) captures;
    Map modes; /* each variable in the capture list -> its SYNTAX_CAPTURE */
    bool is_mutable;
} Closure;

struct Record {
    const SourceType *type;
    Symbol *symbol;
    Scope *members;
    SymbolList parts; /* The bases, then the fields. */
    size_t base_count;
    SymbolList friends;
    Symbol *holder; /* For an anonymous struct or union, the field or variable that holds it. */
    Closure *closure;
    Resolution progress;
    const Failure *failure;

    Type *lowered;
    uint64_t data_size;   /* The size without the tail padding that a derived class may reuse. */
    size_t depth, weight; /* How deeply structs nest inside it, and how many fields they have in all. */
    bool is_union, is_empty, is_aggregate, is_pod;
    bool is_plain;     /* As in C, no code runs when one is created, copied or destroyed. */
    bool is_irregular; /* It has a bit-field, or a base that is not a field of the IR's struct. */
    bool has_mutable, has_bit_fields;

    /* These are worked out when first asked for. */
    bool has_special_members, is_examined, is_passed_indirectly, needs_destruction;
    Symbol *specials[SPECIAL_NONE];
};

/* A function with its template arguments bound. */
struct Instance {
    Symbol *symbol;
    Scope *scope; /* The scope that declares its parameters. */
    /* One for each of the template's parameters, or NULL if it is not a template. */
    const SourceType *arguments;
    const SourceType *type;
    const SourceType *result;   /* NULL until an `auto` result is deduced. */
    unsigned result_qualifiers; /* The declared qualifiers, which `result` keeps only if it is a class. */
    SymbolList parameters;
    size_t required; /* How many parameters have no default argument. */
    Record *object;  /* The class of a method, whose first IR parameter is `this`. */
    SpecialMember special;
    bool is_kernel, is_needed, writes_no_memory;
    bool is_addressed, is_dispatcher; /* See function_pointers.c. */
    /* For a special member that is implicit or defaulted. */
    bool is_examined, is_deleted, is_trivial;

    Instance *definition;
    /* If it has no definition, a declaration of its name that did not parse. */
    const Symbol *broken_definition;
    Function *function;
    Resolution progress; /* How far the body has been checked. */
    const Failure *failure;
    Variable *self, *result_address;
    Name returned_name; /* The local variable that is constructed directly in the result. */
    /* If this wraps a library function so that it can be passed as an argument, that function's name. */
    const Path *wrapped;
    Map variants;          /* Its specializations, by the targets of its function pointer parameters. */
    Instance *helper_copy; /* For a kernel that is also called, a copy that is an ordinary function. */
    unsigned depth;        /* The length of the chain of calls that first needed it. */
    Span first_use;
};

/* The result of name lookup. */
typedef struct {
    Symbol *symbol;              /* NULL if nothing was found. */
    SymbolList functions;        /* All the overloads, if it is a function. */
    Record *owner;               /* The class in whose scope it was found. */
    const Scope *scope;          /* The scope at which an unqualified lookup ended. */
    Record *naming;              /* The naming class, in which the lookup began. */
    const SourceType *arguments; /* The template arguments that follow a function's name. */
    const Path *library;         /* The name, if the library has functions of that name too. */
    bool has_failed;             /* An error has been reported. */
} LookupResult;

/* scopes.c */
Scope *new_scope(Sema *sema, Scope *parent, ScopeKind kind);
void open_block_scope(Sema *sema);
void close_scope(Sema *sema);
Scope *enclosing_namespace(Scope *scope);
/* Creates a symbol that belongs to the current scope, but is not yet visible there. */
Symbol *new_symbol(Sema *sema, SymbolKind kind, Name name, Span span);
Symbol *symbol_for(Sema *sema, SymbolKind kind, const Path *path, const Declaration *declaration);
/* Reports a clash, unless the new symbol may stand beside the old. */
void add_symbol(Sema *sema, Scope *scope, Symbol *symbol);
/* Appends the symbol to the SymbolList that the map holds for `key`. */
void list_under(Sema *sema, Map *lists, const void *key, Symbol *symbol);

static inline bool is_template(const Symbol *symbol)
{
    return symbol->template_info && symbol->template_info->parameters &&
           symbol->template_info->parameters->count;
}
static inline bool is_explicit_specialization(const Symbol *symbol)
{
    return symbol->template_info && symbol->template_info->parameters &&
           !symbol->template_info->parameters->count;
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
static inline bool is_external_variable(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_VARIABLE && has_word(symbol, WORD_EXTERN) &&
           !symbol->declarator->initializer;
}

#endif
