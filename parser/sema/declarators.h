/* From specifiers, declarators and tags to types. */
#ifndef KCC_PARSER_SEMA_DECLARATORS_H
#define KCC_PARSER_SEMA_DECLARATORS_H

#include "parser/sema/sema.h"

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

/* tags.c: the names of structs, unions and enums */
Symbol *declare_tag(Sema *sema, const Tag *tag, Name fallback_name);
const SourceType *resolve_tag(Sema *sema, const Tag *tag);
void define_tag(Sema *sema, Symbol *symbol);
/* As `__underlying_type` gives it. */
const SourceType *underlying_type(Sema *sema, const SourceType *type);

#endif
