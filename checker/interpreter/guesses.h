/* The plain reads that start a loop of compare-and-swap, as in CUDA's own atomicAdd() for doubles. */
#ifndef KCC_CHECKER_INTERPRETER_GUESSES_H
#define KCC_CHECKER_INTERPRETER_GUESSES_H

#include "ir/ir.h"

/* Gives them the purpose LOAD_FOR_GUESS. */
void mark_guesses(const Module *module);

#endif
