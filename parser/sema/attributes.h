/* What attributes mean for a declaration. */
#ifndef KCC_PARSER_SEMA_ATTRIBUTES_H
#define KCC_PARSER_SEMA_ATTRIBUTES_H

#include "parser/sema/sema.h"

/* The first attribute of that kind on the declaration or the declarator, or NULL. */
const Attribute *find_attribute(const Declaration *declaration, const Declarator *declarator,
                                AttributeKind kind);
uint32_t requested_alignment(Sema *sema, const AttributeList *attributes);
uint32_t declared_alignment(Sema *sema, const Declaration *declaration, const Declarator *declarator);
/* `allowed` has a bit for each kind that means something here. */
void check_attributes(Sema *sema, const Declaration *declaration, const Declarator *declarator,
                      unsigned allowed);
void apply_kernel_attributes(Sema *sema, const Symbol *symbol, Function *kernel);

#endif
