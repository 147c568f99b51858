/* The CPU back end from top to bottom: a thread program for each kernel (ssa/), written out for gangs of
 * threads (vector/), tidied by LLVM, and then printed, assembled or loaded. With `-g -O0`, debug/ writes
 * scalar code instead. docs/internals/cpu.md describes both. */
#include "codegen/cpu/cpu.h"

#include "codegen/cpu/debug/debuggable.h"
#include "codegen/cpu/llvm/toolchain.h"
#include "codegen/cpu/ssa/print.h"
#include "codegen/cpu/ssa/stages.h"
#include "codegen/cpu/vector/kernel.h"
#include "ir/query.h"
#include "passes/metadata/pack.h"
#include "support/diagnostics.h"

#include <string.h>

#define KERNELS_SYMBOL "kcc_cpu_kernels"
#define REWRITES_DUMP "rewrites"

typedef struct {
    Module *module;
    Code *code;
    Toolchain *toolchain;
    FunctionList kernels;
    LIST_OF(const ThreadProgram *) programs; /* one for each kernel, unless the code is debuggable */
    Processor processor;                     /* The one that -mcpu names, or else the baseline. */
} Build;

static bool begin_build(Build *build, Module *module, const char *cpu, bool must_run_here)
{
    Context *context = module->context;
    *build = (Build){.module = module, .processor = processor_of_level(KCC_CPU_BASELINE)};
    const Llvm *llvm = llvm_open(context);
    if (!llvm || (cpu && !processor_find(context, llvm, cpu, must_run_here, &build->processor)))
        return false;
    build->code = code_create(context, llvm, "kcc");
    build->toolchain = toolchain_create(build->code, module->settings->optimization);
    if (module->settings->line_information)
        debug_open(build->code, module);
    build->kernels = module_kernels(module);
    for (size_t index = 0; !settings_want_debugger(module->settings) && index < build->kernels.count; index++)
        LIST_PUSH(context, &build->programs, build_program(module, build->kernels.items[index], NULL));
    return true;
}

/* Returns a constant array of kcc_cpu_kernel. */
static LLVMValueRef emit_kernels(Build *build, const Processor *processor, bool warns)
{
    Code *code = build->code;
    LLVMValueRef *kernels = NEW_ARRAY(code->context, LLVMValueRef, build->kernels.count);
    warns = warns && diagnostic_is_enabled(code->context, DIAGNOSTIC_PERFORMANCE);
    for (size_t index = 0; index < build->kernels.count; index++)
        kernels[index] =
            settings_want_debugger(build->module->settings)
                ? emit_debuggable_kernel(code, build->module, build->kernels.items[index], processor, NULL)
                : emit_kernel(code, build->programs.items[index], processor, warns);
    return code->llvm->ConstStructInContext(code->llvm_context, kernels, (unsigned)build->kernels.count,
                                            false);
}

static bool begin_text(Build *build, Module *module)
{
    const char *cpu = module->settings->cpu ? module->settings->cpu : IS_X86 ? "x86-64-v3" : NULL;
    return begin_build(build, module, cpu, false);
}

void cpu_emit_text(Module *module, const Text *metadata, Text *output)
{
    Build build;
    if (!begin_text(&build, module))
        return;
    code_global(build.code, KERNELS_SYMBOL, emit_kernels(&build, &build.processor, true),
                LLVMExternalLinkage);
    toolchain_optimize(build.toolchain);
    toolchain_print(build.toolchain, output);
    text_append(module->context, output, "\n");
    metadata_append_comment(module->context, metadata, ";", output);
}

static LLVMValueRef string_or_null(Code *code, const char *text)
{
    return text ? code_bytes(code, text, strlen(text), 1) : code->llvm->ConstNull(code->pointer);
}

static LLVMValueRef emit_level(Build *build, int level)
{
    /* Scalar code gains nothing from wider vectors, and one copy gives each breakpoint one address. */
    bool has_levels =
        IS_X86 && !build->module->settings->cpu && !settings_want_debugger(build->module->settings);
    if (level && !has_levels)
        return build->code->llvm->ConstNull(build->code->pointer);
    Processor processor = has_levels ? processor_of_level(level) : build->processor;
    return code_global(build->code, "kernels",
                       emit_kernels(build, &processor, !has_levels || level == KCC_CPU_AVX2),
                       LLVMPrivateLinkage);
}

void cpu_emit_object(Module *module, const char *symbol, const kcc_image *image, Text *output)
{
    Build build;
    if (!begin_build(&build, module, module->settings->cpu, false))
        return;
    Code *code = build.code;
    LIST_OF(LLVMValueRef) members = {0};
    LIST_PUSH(code->context, &members, code_integer(code, code->i64, (int64_t)image->version));
    LIST_PUSH(code->context, &members, code_bytes(code, image->cpu_metadata, image->cpu_metadata_size, 1));
    LIST_PUSH(code->context, &members, code_integer(code, code->i64, (int64_t)image->cpu_metadata_size));
    for (int level = 0; level < KCC_CPU_LEVELS; level++)
        LIST_PUSH(code->context, &members, emit_level(&build, level));
    LIST_PUSH(code->context, &members, string_or_null(code, image->cuda_source));
    LIST_PUSH(code->context, &members, string_or_null(code, image->opencl_source));
    LIST_PUSH(code->context, &members, code_integer(code, code->i64, (int64_t)image->fingerprint));
    if (image->version >= KCC_IMAGE_VERSION_WITH_SOURCES) {
        const uint64_t size = image->source_archive_size;
        LIST_PUSH(code->context, &members, code_bytes(code, image->source_archive, size, 1));
        LIST_PUSH(code->context, &members, code_integer(code, code->i64, (int64_t)size));
    }
    code_global(
        code, symbol,
        code->llvm->ConstStructInContext(code->llvm_context, members.items, (unsigned)members.count, false),
        LLVMExternalLinkage);
    toolchain_optimize(build.toolchain);
    toolchain_assemble(build.toolchain, output);
}

const kcc_cpu_kernel *cpu_compile(Module *module)
{
    Build build;
    if (!begin_build(&build, module, module->settings->cpu ? module->settings->cpu : "native", true))
        return NULL;
    build.code->llvm->ContextSetDiscardValueNames(build.code->llvm_context, true);
    code_global(build.code, KERNELS_SYMBOL, emit_kernels(&build, &build.processor, true),
                LLVMExternalLinkage);
    if (diagnostics_error_count(module->context))
        return NULL;
    toolchain_optimize(build.toolchain);
    return toolchain_load(build.toolchain, KERNELS_SYMBOL);
}

/* ---- --dump-ir ---- */

const char *cpu_stage_name(size_t index)
{
    return index < program_stage_count()    ? program_stage_name(index)
           : index == program_stage_count() ? REWRITES_DUMP
                                            : NULL;
}

typedef struct {
    const char *wanted;
    Text *output;
} StageDump;

static void dump_stage(const ThreadProgram *program, const char *stage, void *data)
{
    const StageDump *dump = data;
    if (strcmp(dump->wanted, stage) != 0 && strcmp(dump->wanted, "all") != 0)
        return;
    text_format(program->context, dump->output, "// after %s\n", stage);
    print_program(program, dump->output);
}

/* Half of the rewrites are only made as the code is written. */
static void dump_rewrites(Module *module, Text *output)
{
    Build build;
    if (!begin_text(&build, module))
        return;
    emit_kernels(&build, &build.processor, false);
    for (size_t index = 0; index < build.programs.count; index++)
        print_rewrite_counts(build.programs.items[index], output);
}

/* Code for a debugger goes through none of the stages. Its statements are translated as they are written. */
static void dump_statements(Module *module, Text *output)
{
    Build build;
    if (!begin_text(&build, module))
        return;
    for (size_t index = 0; index < build.kernels.count; index++) {
        const Function *kernel = build.kernels.items[index];
        text_format(module->context, output, "// the statements of kernel %s\n", kernel->name);
        emit_debuggable_kernel(build.code, module, kernel, &build.processor, output);
    }
}

void cpu_dump(Module *module, const char *stage, Text *output)
{
    if (settings_want_debugger(module->settings) && strcmp(stage, "all") == 0) {
        dump_statements(module, output);
        return;
    }
    if (strcmp(stage, REWRITES_DUMP) == 0) {
        dump_rewrites(module, output);
        return;
    }
    FunctionList kernels = module_kernels(module);
    for (size_t index = 0; index < kernels.count; index++)
        build_program(module, kernels.items[index],
                      &(StageObserver){dump_stage, &(StageDump){stage, output}});
}
