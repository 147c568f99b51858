/* Checks of code that has been lowered, for what is probably a mistake. */
#ifndef KCC_PARSER_SEMA_WARNINGS_H
#define KCC_PARSER_SEMA_WARNINGS_H

#include "parser/sema/sema.h"

/* warnings.c */
void warn_of_binary(Sema *sema, const Syntax *syntax, const Expression *result);
void warn_of_library_call(Sema *sema, const Expression *result);
void warn_of_constant_conversion(Sema *sema, const Expression *value, const Type *type);
void warn_of_index(Sema *sema, const Type *array, const Expression *index);
void warn_of_condition(Sema *sema, const Syntax *condition);
void warn_of_unused(Sema *sema, const Syntax *syntax);
void warn_of_missing_return(Sema *sema, const Function *function, Span end);

/* faults.c */
void find_constant_faults(Sema *sema, const Block *block);

#endif
