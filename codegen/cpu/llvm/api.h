/* libLLVM, opened at run time: loading it takes longer than a whole compilation to source, so nothing links
 * it. */
#ifndef KCC_CODEGEN_CPU_LLVM_API_H
#define KCC_CODEGEN_CPU_LLVM_API_H

#include "support/context.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>

typedef struct {
#define LLVM_FUNCTION(name) __typeof__(LLVM##name) *(name);
#include "codegen/cpu/llvm/api.def"
#undef LLVM_FUNCTION
    /* LLVMDIBuilderInsertDeclareBefore, which LLVM 19 renamed when it replaced debug intrinsics by records.
     */
    void *(*DIBuilderInsertDeclare)(LLVMDIBuilderRef builder, LLVMValueRef storage, LLVMMetadataRef variable,
                                    LLVMMetadataRef expression, LLVMMetadataRef location,
                                    LLVMValueRef before);
    unsigned major;
    void *vector_maths; /* glibc's libmvec, or NULL */
} Llvm;

#define VECTOR_MATHS_LIBRARY "libmvec.so.1"

/* Loads the library and registers this machine's code generator. Returns NULL after reporting an error. */
const Llvm *llvm_open(Context *context);
bool llvm_has_vector_function(const Llvm *llvm, const char *symbol);

#endif
