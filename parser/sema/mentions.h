/* Questions about the names that a piece of syntax mentions. */
#ifndef KCC_PARSER_SEMA_MENTIONS_H
#define KCC_PARSER_SEMA_MENTIONS_H

#include "parser/sema/sema.h"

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
