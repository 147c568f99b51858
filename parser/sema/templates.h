/* Templates. An instance is the template's own syntax, read in a scope that binds its parameters. Read with
 * each parameter standing for itself, the same syntax gives the pattern that deduction matches. */
#ifndef KCC_PARSER_SEMA_TEMPLATES_H
#define KCC_PARSER_SEMA_TEMPLATES_H

#include "parser/sema/sema.h"

/* The arguments of a template, while they are being found. */
typedef struct {
    const Symbol *template;
    const DeclarationList *parameters;
    const SourceType **slots; /* One for each parameter, or NULL while it is unknown. A pack's is a LIST. */
    size_t given; /* How many arguments were given explicitly, and so are not deduced. */
    const SourceType *given_elements; /* The explicit elements of the next parameter, if that is a pack. */
    bool ignores_spare_pack; /* In partial ordering, a pack that matches no part of the pattern is ignored. */
    /* These two are set once all are known. */
    Scope *scope;
    const SourceType *arguments;
} Bindings;

/* template_arguments.c. Each returns NULL or false after an error. */
const SourceType *check_template_arguments(Sema *sema, const SyntaxList *list);
Bindings open_bindings(Sema *sema, const Symbol *template, const DeclarationList *parameters);
bool give_arguments(Sema *sema, Bindings *bindings, const SourceType *list, Span use);
/* Fills in the defaults, converts the values, and declares all in a scope inside `outer`. */
bool close_bindings(Sema *sema, Bindings *bindings, Scope *outer, Span use);
/* Binds each parameter to itself. */
Bindings pattern_bindings(Sema *sema, const Symbol *template, const DeclarationList *parameters,
                          Scope *outer);
/* The arguments as one list, with each pack replaced by its elements. */
const SourceType *flatten_arguments(Sema *sema, const SourceType *arguments);
/* The name, if the type or the expression is nothing more. */
const Path *bare_name(const Syntax *syntax);
bool is_pack_parameter(const Declaration *parameter);
bool is_type_argument(const Symbol *argument);
bool is_value_argument(const Symbol *argument);

/* instances.c */
/* The template that the symbol is, or is an argument for, or is the injected name of; else NULL. */
Symbol *as_template(Symbol *symbol);
void declare_template(Sema *sema, Symbol *symbol, const Path *path);
Symbol *instantiate_template(Sema *sema, Symbol *template, const SourceType *written, Span use);
/* Chooses the specialization whose text the instance has. Returns false after an error. */
bool choose_specialization(Sema *sema, Symbol *instance);
/* The arguments in `path`, written in `scope`, as a complete list for the template. */
const SourceType *complete_arguments(Sema *sema, Symbol *template, const Path *path, Scope *scope);
const SourceType *specialization_pattern(Sema *sema, Symbol *template, const Symbol *specialization);
const SourceType *function_pattern(Sema *sema, Symbol *template);
Instance *instantiate_function(Sema *sema, Bindings *bindings, Span use);
/* A symbol for a type that has no declaration of its own. */
Symbol *symbol_of_type(Sema *sema, const SourceType *type, Span span);

/* deduction.c. None reports a mismatch, unless it says so. */
bool deduce_exactly(Sema *sema, Bindings *bindings, const SourceType *pattern, const SourceType *actual);
/* Skips the parts of the pattern whose parameters have all been given explicitly. */
bool deduce_unless_given(Sema *sema, Bindings *bindings, const SourceType *pattern, const SourceType *actual);
/* Reports the reason if deduction fails. An argument may be NULL, which deduces nothing. */
bool deduce_from_call(Sema *sema, Bindings *bindings, const NodeList *arguments, Span use);
/* Deduces from each parameter separately, and skips those whose types kcc does not know. */
bool deduce_where_possible(Sema *sema, Bindings *bindings, const NodeList *arguments);
bool deduce_from_conversion(Sema *sema, Bindings *bindings, const SourceType *target);
/* The type that the declarator gives, with its `auto` deduced from the value. NULL after an error. */
const SourceType *deduce_placeholder(Sema *sema, const Specifiers *specifiers, const Declarator *declarator,
                                     size_t skipped, const Syntax *syntax, Node *value);

/* ordering.c: partial ordering. Each is positive if the left is more specialized, and negative if the right
 * is. */
/* `count` arguments are compared. If it is SIZE_MAX, the whole types are. */
int order_functions(Sema *sema, Symbol *left, Symbol *right, size_t count);
int order_specializations(Sema *sema, Symbol *template, const Symbol *left, const Symbol *right);

/* guides.c: class template argument deduction. NULL after an error. */
/* The class template, if the specifiers name one without its arguments; else NULL. */
Symbol *deduced_template(Sema *sema, const Path *path);
const SourceType *deduce_class(Sema *sema, Symbol *template, const Syntax *initializer, Span span);
void declare_guide(Sema *sema, Symbol *guide);

/* packs.c */
/* One reading of a pattern for each element of its packs. The current scope binds the packs' names to their
 * elements, until next_element() returns false. */
typedef struct {
    SymbolList packs;
    Scope *outer;
    size_t next, count;
    bool is_open_ended; /* The current element stands for any number of elements. */
    bool has_failed;
} Expander;
Expander expand_syntax(Sema *sema, const Syntax *pattern);
Expander expand_declaration(Sema *sema, const Declaration *pattern);
bool declares_with_pack(Sema *sema, const Declaration *declaration);
bool next_element(Sema *sema, Expander *expander);
Node *check_pack_size(Sema *sema, const Syntax *syntax);
Node *check_fold(Sema *sema, const Syntax *syntax);

/* mentions.c: questions about the names in a piece of text */
typedef struct {
    void (*name)(const Path *first_part, void *data);
    void *data;
    bool skips_expansions, skips_unevaluated;
} NameVisitor;
void visit_names(const Syntax *syntax, const NameVisitor *visitor);
void visit_declared_names(const Declaration *declaration, const NameVisitor *visitor);
/* In a pattern, whether the text mentions an unbound template parameter. */
bool is_unknown_yet(Sema *sema, const Syntax *syntax);
/* In an instance: whether the text depended on the template's parameters, C++17 [temp.dep]. */
bool was_dependent(Sema *sema, const Syntax *syntax);

#endif
