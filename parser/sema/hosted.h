/* What differs in a unit of a whole program, where the host compiler has decided first. */
#ifndef KCC_PARSER_SEMA_HOSTED_H
#define KCC_PARSER_SEMA_HOSTED_H

#include "parser/sema/sema.h"

/* The instance that the host compiler has made. NULL after an error. */
Instance *find_hosted_instance(Sema *sema, const kcc_instance *wanted);
/* Such as `reduce<float, 256>`. No code is emitted under this name, so it need not be an identifier. */
Name hosted_kernel_name(Sema *sema, const Instance *kernel);

/* Whether the host's half defines the variable too, and so has its initial value. */
bool has_host_shadow(Sema *sema, const Symbol *variable);
/* A name for the variable that is the same whichever kernel is being compiled. */
const char *variable_linkage_name(Sema *sema, const Symbol *variable);
/* The same for a function, whose overloads share it. */
const char *function_linkage_name(Sema *sema, const Instance *function);

#endif
