/* Copying the body of a loop. Where a node has no copy, the copies use the original. */
#ifndef KCC_CODEGEN_CPU_SSA_COPIER_H
#define KCC_CODEGEN_CPU_SSA_COPIER_H

#include "codegen/cpu/ssa/program.h"

typedef struct {
    ThreadProgram *program;
    Map copies;
} Copier;

SsaNode *latest_copy(const Copier *copier, SsaNode *node);
/* The nodes must hold no loop. */
SsaNodeList copy_nodes(Copier *copier, const SsaNodeList *nodes);
/* Returns a loop with no body yet, whose carried values start as those of `loop` do. */
SsaNode *begin_copy(Copier *copier, const SsaNode *loop);
/* Sets the next value of each of the copy's carried values. */
void end_copy(const Copier *copier, const SsaNode *copy, const SsaNode *loop);
/* Makes `loop` start from the values with which its copy leaves. The copy must have one LEAVE. */
void resume_after(ThreadProgram *program, SsaNode *copy, SsaNode *loop);

#endif
