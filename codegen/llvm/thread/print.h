/* A thread program as text, for --dump-ir and for tests. */
#ifndef KCC_CODEGEN_LLVM_THREAD_PRINT_H
#define KCC_CODEGEN_LLVM_THREAD_PRINT_H

#include "codegen/llvm/thread/program.h"
#include "support/text.h"

void print_program(const Program *program, Text *output);
/* The node's own line, for a message. */
const char *node_text(Context *context, const Node *node);
/* A line for each row of rewrites.def. */
void print_rewrite_counts(const Program *program, Text *output);

#endif
