/* The CPU back end of a build without LLVM. */
#include "codegen/cpu/cpu.h"

#include "support/diagnostics.h"

static void report_absence(const Module *module)
{
    Diagnostic *error = diagnose(module->context, DIAGNOSTIC_UNSUPPORTED, NO_SPAN,
                                 "the CPU target needs LLVM, and this kcc was configured --without-llvm");
    diagnostic_note(module->context, error, NO_SPAN,
                    "-target=cuda, -target=opencl and -target=metal work without it");
}

void cpu_emit_text(Module *module, const Text *metadata, Text *output)
{
    (void)metadata;
    (void)output;
    report_absence(module);
}

void cpu_emit_object(Module *module, const char *symbol, const kcc_image *image, Text *output)
{
    (void)symbol;
    (void)image;
    (void)output;
    report_absence(module);
}

const kcc_cpu_kernel *cpu_compile(Module *module)
{
    report_absence(module);
    return NULL;
}

const char *cpu_stage_name(size_t index)
{
    (void)index;
    return NULL;
}

/* There are no stages, so even "all" asks for nothing. */
void cpu_dump(Module *module, const char *stage, Text *output)
{
    (void)module;
    (void)stage;
    (void)output;
}
