/* Kernels: which of them are compiled, and what the command line says about each. */
#ifndef KCC_PARSER_SEMA_KERNELS_H
#define KCC_PARSER_SEMA_KERNELS_H

#include "parser/sema/sema.h"

/* kernels.c */
FunctionList select_kernels(Sema *sema);

/* launches.c: the instances of a kernel template that the file instantiates or launches */
InstanceList find_instances(Sema *sema, Symbol *kernel);

/* block_options.c */
/* Warns of an order of --kernel and --block that probably does not mean what the user intends. */
void check_block_options(Sema *sema);
/* The --block that belongs to the --kernel with this index alone, or NULL. */
const BlockOption *own_block_option(const ParseOptions *options, size_t request);
/* Chooses between two options for one kernel, either of which may be NULL, and warns if they differ. */
const BlockOption *later_block_option(Sema *sema, const BlockOption *left, const BlockOption *right,
                                      const char *advice);
/* If `own` is NULL, the kernel takes the default --block, if there is one. */
void apply_block_option(Sema *sema, Function *kernel, const BlockOption *own);

/* assumptions.c */
void emit_assumptions(Sema *sema);
void report_unfitted_assumptions(Sema *sema, const FunctionList *kernels);

#endif
