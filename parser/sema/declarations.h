/* From declarations to symbols and their types. */
#ifndef KCC_PARSER_SEMA_DECLARATIONS_H
#define KCC_PARSER_SEMA_DECLARATIONS_H

#include "parser/sema/sema.h"

/* declarations.c */
void declare(Sema *sema, const Declaration *declaration);
/* An ordinary declaration is handled by this for its specifiers, and by declare_one() for each declarator. */
void declare_specifiers(Sema *sema, const Declaration *declaration);
/* Whether the text of an expression holds an assignment or an increment. */
bool may_have_effects(const Syntax *syntax);
Symbol *declare_one(Sema *sema, const Declaration *declaration, const Declarator *declarator);
/* Returns whether the symbol has a type. */
bool resolve_symbol(Sema *sema, Symbol *symbol);
/* Gives the symbol the parameters of the innermost `template <...>` before it, if there is one. */
void take_template_header(Sema *sema, Symbol *symbol);

/* declarators.c. Those that return a type give NULL after an error. */
bool has_placeholder(const Specifiers *specifiers);
const SourceType *type_of_path(Sema *sema, const Path *path);
/* What `decltype` gives. */
const SourceType *declared_type(Sema *sema, const Syntax *syntax, const Node *node);
const SourceType *resolve_specifiers(Sema *sema, const Specifiers *specifiers);
const SourceType *qualify(Sema *sema, const SourceType *type, unsigned words, Span span);
/* Applies all the declarator's derivations except the innermost `skipped`. */
const SourceType *apply_declarator(Sema *sema, const SourceType *base, const Declarator *declarator,
                                   size_t skipped);
const SourceType *resolve_declarator(Sema *sema, const Declaration *declaration,
                                     const Declarator *declarator);
const SourceType *resolve_type_name(Sema *sema, const Syntax *syntax);
const SourceType *array_of(Sema *sema, const SourceType *element, uint64_t count, Span span);
bool positive_size(Sema *sema, Node *size, int64_t *count);
/* Declares the parameters in the current scope, with packs expanded. Returns false after an error. */
bool resolve_parameters(Sema *sema, const Derivation *function, SymbolList *parameters);
const SourceType *function_type(Sema *sema, const Derivation *function, const SymbolList *parameters,
                                const SourceType *result);

/* attributes.c */
/* The first attribute of that kind on the declaration or the declarator, or NULL. */
const Attribute *find_attribute(const Declaration *declaration, const Declarator *declarator,
                                AttributeKind kind);
uint32_t requested_alignment(Sema *sema, const AttributeList *attributes);
uint32_t declared_alignment(Sema *sema, const Declaration *declaration, const Declarator *declarator);
/* `allowed` has a bit for each kind that means something here. */
void check_attributes(Sema *sema, const Declaration *declaration, const Declarator *declarator,
                      unsigned allowed);
void apply_kernel_attributes(Sema *sema, const Symbol *symbol, Function *kernel);

/* tags.c: the names of structs, unions and enums */
Symbol *declare_tag(Sema *sema, const Tag *tag, Name fallback_name);
const SourceType *resolve_tag(Sema *sema, const Tag *tag);
void define_tag(Sema *sema, Symbol *symbol);
/* As `__underlying_type` gives it. */
const SourceType *underlying_type(Sema *sema, const SourceType *type);

/* variables.c */
/* Declares a variable in a block, and emits its initialization. `source` may stand in for the initializer. */
Symbol *declare_local(Sema *sema, const Declaration *declaration, const Declarator *declarator, Node *source);
/* Declares a variable that the language implies, such as the range of a range-based `for`. No scope holds
 * it. */
Symbol *declare_hidden(Sema *sema, const char *hint, const SourceType *type, Node *source);
/* Gives a variable outside any block its type. */
void resolve_variable(Sema *sema, Symbol *symbol);
/* The IR's variable for one that is not automatic; NULL after an error. */
Variable *static_variable(Sema *sema, Symbol *symbol, Span use);

/* No code runs before a kernel or after it, so a variable whose initializer or destructor would have to is an
 * error. */
void refuse_start_up_code(Sema *sema, Symbol *symbol);

/* bindings.c */
void declare_bindings(Sema *sema, const Declaration *declaration, const Declarator *declarator, Node *source);

/* shared.c */
bool declares_shared(const Symbol *symbol, const SourceType *base);
void define_shared(Sema *sema, Symbol *symbol, const SourceType *base);
Variable *new_shared_variable(Sema *sema, const Symbol *symbol, const Type *type);
void merge_external_arrays(Sema *sema, const FunctionList *kernels);

/* out_of_line.c: members that are defined out of line */
void declare_out_of_line(Sema *sema, Symbol *symbol, const Path *path);
/* Resolves the specifiers before the symbol's name, which do not see into its qualifier. */
const SourceType *resolve_leading_specifiers(Sema *sema, const Symbol *symbol);
/* The out-of-line definitions of this name and class, each in a scope that binds the class's template
 * arguments. */
const SymbolList *out_of_line_definitions(Sema *sema, Record *record, Name name);

#endif
