/* The code of `-g -O0`, which is written for a debugger rather than for speed.
 *
 * Vector code runs many threads in one instruction and keeps no variable in any one place, so no debugger
 * could stop one thread in it. Here a kernel and its helpers are ordinary scalar functions with their
 * variables on the stack, and each thread of a block is a fiber with a stack of its own.
 */
#ifndef KCC_CODEGEN_CPU_DEBUG_DEBUGGABLE_H
#define KCC_CODEGEN_CPU_DEBUG_DEBUGGABLE_H

#include "codegen/cpu/llvm/code.h"
#include "codegen/cpu/llvm/processor.h"
#include "support/text.h"

/* Returns a constant kcc_cpu_kernel. The module's debug information must have been opened. `dump` may be
 * NULL; otherwise it gets the thread program of each statement. */
LLVMValueRef emit_debuggable_kernel(Code *code, Module *module, const Function *kernel,
                                    const Processor *processor, Text *dump);

#endif
