/* The source back ends: CUDA C, OpenCL C and Metal, as the module's settings choose. */
#ifndef KCC_CODEGEN_SOURCE_SOURCE_H
#define KCC_CODEGEN_SOURCE_SOURCE_H

#include "ir/ir.h"
#include "support/text.h"

/* What a target's language can do. Returns NULL for TARGET_LLVM. */
const Capabilities *source_capabilities(Target target);

/* Sets each kernel's `entry` to a name that the target's language allows. */
void source_name_kernels(Module *module);

/* Prints a module that has been through every stage of driver/pipeline.c. It may add types to the module's
 * table, and changes nothing else. */
void source_emit(Module *module, const Text *metadata, Text *output);

#endif
