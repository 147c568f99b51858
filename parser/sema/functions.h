/* Functions: from a declaration to its signature, and from there to a body. */
#ifndef KCC_PARSER_SEMA_FUNCTIONS_H
#define KCC_PARSER_SEMA_FUNCTIONS_H

#include "parser/sema/sema.h"

/* functions.c */
void declare_function(Sema *sema, Symbol *symbol);
/* Parses a host function that was skipped. Returns whether the symbol is now a function. */
bool read_host_function(Sema *sema, Symbol *symbol);
/* Reads the signature in a scope that binds the template's arguments. NULL after an error. */
Instance *new_instance(Sema *sema, Symbol *symbol, Scope *scope, const SourceType *arguments);
/* A function of this type that has no declaration. */
Instance *synthesize_function(Sema *sema, const char *name, const SourceType *type, Span span);
/* A second instance of the same function, which will get a body of its own. */
Instance *copy_instance(Sema *sema, const Instance *instance);
/* The one instance of a function that is no template. */
Instance *plain_instance(Sema *sema, Symbol *symbol);
/* Whether two declarations declare one function. */
bool is_same_function(Sema *sema, const Instance *left, const Instance *right);
/* The declaration of the function that has a default for this parameter, or NULL. */
const Instance *declaration_with_default(Sema *sema, const Instance *instance, size_t index);
bool has_enough_arguments(Sema *sema, const Instance *instance, size_t count);
/* The declaration of the same function that has a body, or the instance itself. */
Instance *find_definition(Sema *sema, Instance *instance);
/* Checks the body first, if the type is deduced from it. NULL after an error. */
const SourceType *result_type(Sema *sema, Instance *instance, Span use);
/* Where the result's type is written. `skipped` counts the derivations that are not part of it. */
typedef struct {
    const Specifiers *specifiers;
    const Declarator *declarator;
    size_t skipped;
    const Syntax *name; /* Set instead of the others if a bare name or an error stands after `->`. */
} WrittenResult;
WrittenResult written_result(const Sema *sema, const Symbol *function);
bool is_marked_host(const Sema *sema, const Symbol *symbol);
/* Whether neither its declaration nor its definition is for the device. */
bool is_host_only(Sema *sema, Instance *instance);
void report_host_function(Sema *sema, const Symbol *function, Span use);
bool takes_object(const Sema *sema, const Symbol *function);
bool is_constexpr(const Sema *sema, const Instance *instance);
/* Declares `this` in the current scope. */
Symbol *declare_this(Sema *sema, const Record *record, unsigned qualifiers, Span span);

/* bodies.c */
/* Gives the defining instance its Function, whose body is checked when it is needed. */
Instance *use_function(Sema *sema, Instance *instance, Span use);
/* Gives the Function its result, once the type is known. */
void define_result(Sema *sema, Instance *instance);
void check_body(Sema *sema, Instance *instance);
void need_function(Sema *sema, Instance *instance);
void check_needed_bodies(Sema *sema);

/* parameters.c */
void define_parameters(Sema *sema, Instance *instance);

/* graph.c */
void check_call_graph(Sema *sema);
void check_depth(Sema *sema, const Function *function);

#endif
