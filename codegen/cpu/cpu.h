/* The CPU back end. libLLVM is opened by the first call; where it is absent, each call reports that.
 *
 * The first three take a module that has been through the common passes, and use its IR up. The code that
 * they make follows runtime/format/image.h, with the kernels in the module's order.
 */
#ifndef KCC_CODEGEN_CPU_CPU_H
#define KCC_CODEGEN_CPU_CPU_H

#include "ir/ir.h"
#include "runtime/format/image.h"
#include "support/text.h"

/* LLVM IR as text, carrying the metadata block. */
void cpu_emit_text(Module *module, const Text *metadata, Text *output);

typedef struct {
    const char *symbol;              /* the object's only global symbol: a constant kcc_image */
    Text metadata;                   /* the CPU's block */
    Text cuda_source, opencl_source; /* empty for a target that the object lacks */
} ObjectContents;

/* A position-independent object with code for every level, or for -mcpu alone. */
void cpu_emit_object(Module *module, const ObjectContents *contents, Text *output);

/* Compiles for this machine, or for -mcpu, in memory. The code lives as long as the context. Returns the
 * kernels, or NULL after reporting an error. */
const kcc_cpu_kernel *cpu_compile(Module *module);

/* The name of each stage of this back end that --dump-ir can follow; NULL past the last. */
const char *cpu_stage_name(size_t index);
/* Appends each kernel's thread program as that stage, or "all", leaves it. */
void cpu_dump(Module *module, const char *stage, Text *output);

#endif
