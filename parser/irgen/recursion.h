/* Turns recursion into loops, for whole CUDA programs. */
#ifndef KCC_PARSER_IRGEN_RECURSION_H
#define KCC_PARSER_IRGEN_RECURSION_H

#include "ir/ir.h"

/* Gives new bodies to `function` and to all that it calls and is called by, so that none calls another. Does
 * nothing if it has no such cycle, or if threads synchronise within it. */
void remove_recursion(Module *module, const Function *function);

#endif
