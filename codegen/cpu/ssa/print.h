/* A thread program as text, for --dump-ir and for tests. */
#ifndef KCC_CODEGEN_CPU_SSA_PRINT_H
#define KCC_CODEGEN_CPU_SSA_PRINT_H

#include "codegen/cpu/ssa/program.h"
#include "support/text.h"

void print_program(const ThreadProgram *program, Text *output);
/* Without the line that names the kernel. */
void print_program_body(const ThreadProgram *program, Text *output);
/* The node's own line, for a message. */
const char *node_text(Context *context, const SsaNode *node);
/* A line for each row of rewrites.def. */
void print_rewrite_counts(const ThreadProgram *program, Text *output);

#endif
