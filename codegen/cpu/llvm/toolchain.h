/* What LLVM does with a finished module. Any failure is a fault in kcc, and abandons the work. */
#ifndef KCC_CODEGEN_CPU_LLVM_TOOLCHAIN_H
#define KCC_CODEGEN_CPU_LLVM_TOOLCHAIN_H

#include "codegen/cpu/llvm/code.h"
#include "support/text.h"

typedef struct Toolchain Toolchain;

/* Call this before anything is written to the module, since it sets the layout of data. */
Toolchain *toolchain_create(Code *code, unsigned optimization);
void toolchain_optimize(Toolchain *toolchain);
void toolchain_print(Toolchain *toolchain, Text *output);
void toolchain_assemble(Toolchain *toolchain, Text *output);
/* Returns the symbol's address, which lives as long as the context. */
const void *toolchain_load(Toolchain *toolchain, const char *symbol);

#endif
