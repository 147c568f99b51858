/* The CPU back end. libLLVM is opened by the first call; where it is absent, each call reports that.
 *
 * The first three take a module that has been through the common passes, and may change its IR. The code that
 * they make follows runtime/format/image.h, with the kernels in the module's order.
 */
#ifndef KCC_CODEGEN_CPU_CPU_H
#define KCC_CODEGEN_CPU_CPU_H

#include "ir/ir.h"
#include "runtime/format/image.h"
#include "support/text.h"

/* LLVM IR as text, carrying the metadata block. */
void cpu_emit_text(Module *module, const Text *metadata, Text *output);

/* A position-independent object whose only global `symbol` is a copy of `image`, completed with code for
 * every level, or for -mcpu alone. */
void cpu_emit_object(Module *module, const char *symbol, const kcc_image *image, Text *output);

/* Compiles for this machine, or for -mcpu, in memory. The code lives as long as the context. Returns the
 * kernels, or NULL after reporting an error. */
const kcc_cpu_kernel *cpu_compile(Module *module);

/* The name of each stage of this back end that --dump-ir can follow; NULL past the last. */
const char *cpu_stage_name(size_t index);
/* Appends each kernel's thread program as that stage, or "all", leaves it. */
void cpu_dump(Module *module, const char *stage, Text *output);

#endif
