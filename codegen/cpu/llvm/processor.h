/* The processor that code is made for. */
#ifndef KCC_CODEGEN_CPU_LLVM_PROCESSOR_H
#define KCC_CODEGEN_CPU_LLVM_PROCESSOR_H

#include "codegen/cpu/llvm/api.h"
#include "codegen/cpu/ssa/gangs.h"
#include "runtime/format/image.h"

#ifdef __x86_64__
enum { IS_X86 = 1 };
#else
enum { IS_X86 = 0 };
#endif

typedef struct {
    const char *name, *features; /* as LLVM spells them */
    int level;                   /* KCC_CPU_BASELINE, KCC_CPU_AVX2 or KCC_CPU_AVX512 */
    Registers registers;
} Processor;

Processor processor_of_level(int level);
/* `name` is what -mcpu gave, or NULL for this machine. Returns false after reporting an error. */
bool processor_find(Context *context, const Llvm *llvm, const char *name, bool must_run_here,
                    Processor *processor);

/* Whether lanes of this many bytes can be loaded and stored under a mask. */
static inline bool processor_can_mask(const Processor *processor, uint64_t size)
{
    return processor->level >= (size >= 4 ? KCC_CPU_AVX2 : KCC_CPU_AVX512);
}

#endif
