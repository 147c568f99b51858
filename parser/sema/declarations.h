/* From declarations to symbols. */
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

/* out_of_line.c: members that are defined out of line */
void declare_out_of_line(Sema *sema, Symbol *symbol, const Path *path);
/* Resolves the specifiers before the symbol's name, which do not see into its qualifier. */
const SourceType *resolve_leading_specifiers(Sema *sema, const Symbol *symbol);
/* The out-of-line definitions of this name and class, each in a scope that binds the class's template
 * arguments. */
const SymbolList *out_of_line_definitions(Sema *sema, Record *record, Name name);

#endif
