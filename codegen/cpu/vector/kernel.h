/* A kernel as LLVM functions. */
#ifndef KCC_CODEGEN_CPU_VECTOR_KERNEL_H
#define KCC_CODEGEN_CPU_VECTOR_KERNEL_H

#include "codegen/cpu/llvm/code.h"
#include "codegen/cpu/llvm/processor.h"

/* Takes a program that has been cut into regions. Returns a constant kcc_cpu_kernel. */
LLVMValueRef emit_kernel(Code *code, const ThreadProgram *program, const Processor *processor, bool warns);

#endif
