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
    size_t given;             /* How many arguments were given explicitly, and so are not deduced. */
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

#endif
