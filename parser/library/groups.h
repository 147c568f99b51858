/* What OpenCL C's subgroup and work-group functions share.
 *
 * A subgroup is a warp, or an aligned part of one. Its size belongs to the kernel, and a helper may serve
 * kernels of different sizes. So calls are built over a stand-in for the size, which subgroup_size.c replaces
 * once the kernels are known. */
#ifndef KCC_PARSER_LIBRARY_GROUPS_H
#define KCC_PARSER_LIBRARY_GROUPS_H

#include "parser/library/catalog.h"

/* The formula `text` as a value of `type`, over the operands that follow. */
#define FORMULA(call, type, text, ...)                                                                  \
    expand_formula(call, (LibraryFormula){text, type, false, COUNT_OF(((Expression *[]){__VA_ARGS__})), \
                                          (Expression *[]){__VA_ARGS__}})

/* subgroup_size.c */
Expression *subgroup_size(const PendingCall *call);
/* Sets the size in statements that call no helper. */
void fix_subgroup_size(Library *library, const Block *block, uint32_t size);

/* subgroups.c */
extern const FunctionTable subgroup_functions;
bool spell_block_access(Library *library, const char *name, Callee *callee);
/* The value of a name that formulas have for the thread's place in its groups, or NULL. */
Expression *group_quantity(const PendingCall *call, const char *name);
/* Makes the call's warp operations those of its whole subgroup. */
void name_subgroup(PendingCall *call);
/* A shuffle of any scalar or vector, which keeps its bits. */
Expression *shuffle_value(const PendingCall *call, Builtin shuffle, Expression *value, Expression *selector);
/* OpenCL C has no overloads for bool, so it becomes an int. */
void promote_truth(PendingCall *call);
/* Refuses an argument that is not a constant size for a cluster. */
bool check_cluster_size(PendingCall *call, size_t index);

/* collectives.c */
extern const FunctionTable work_group_functions;
bool spell_collective(Library *library, const char *name, Callee *callee);

#endif
