/* Copying the body of a loop. A node that has not been copied stands for itself. */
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
/* A loop with no body yet, which starts as `loop` does. */
SsaNode *begin_copy(Copier *copier, const SsaNode *loop);
/* Carries the latest copies round. */
void end_copy(const Copier *copier, const SsaNode *copy, const SsaNode *loop);
/* Makes `loop` finish from wherever the one LEAVE of its copy stops. */
void resume_after(ThreadProgram *program, SsaNode *copy, SsaNode *loop);

#endif
