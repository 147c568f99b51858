/* Variables: their types, their storage and their initializers. */
#ifndef KCC_PARSER_SEMA_VARIABLES_H
#define KCC_PARSER_SEMA_VARIABLES_H

#include "parser/sema/sema.h"

/* variables.c */
/* Declares a variable in a block, and emits its initialization. `source` may stand in for the initializer. */
/* Tells a debugger that the variable is the one which the user declared as `symbol`. */
void show_to_debugger(const Sema *sema, Variable *variable, const Symbol *symbol);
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

#endif
