/* Pack expansions and fold expressions. */
#ifndef KCC_PARSER_SEMA_PACKS_H
#define KCC_PARSER_SEMA_PACKS_H

#include "parser/sema/sema.h"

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

#endif
