/* The pipeline, from text to a module that a back end can take. It stops after the first stage that fails. */
#include "driver/compilation.h"

#include "codegen/cpu/cpu.h"
#include "codegen/source/source.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "parser/library/library.h"
#include "passes/passes.h"
#include "passes/uniformity/repair.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*run)(Module *module);
    bool spaces_known; /* once it has run */
} Stage;

static void lower_for_target(Module *module)
{
    if (module->settings->target != TARGET_LLVM) {
        source_lower(module);
        if (!diagnostics_error_count(module->context))
            compute_footprints(module);
    } else {
        /* The CPU back end takes all control around a barrier to be uniform, even if it can never run. */
        repair_barriers(module);
    }
}

enum { PARSE_STAGE = 0, FIRST_TARGET_STAGE = 10 };

static const Stage stages[] = {
    [PARSE_STAGE] = {"parse", NULL, false},
    {"expansion", check_expansion, false},
    {"pointer-values", turn_pointers_into_values, false},
    {"host-variables", pass_host_variables, false},
    {"address-spaces", infer_address_spaces, true},
    {"packing", infer_packing, true},
    {"barriers", check_barriers, true},
    {"spin-locks", warn_of_spin_locks, true},
    {"zeroing", zero_shared_memory, true},
    {"footprint", compute_footprints, true},
    [FIRST_TARGET_STAGE] = {"lower", lower_for_target, true},
    {"limits", check_shared_limits, true},
};

const char *compile_stage_name(size_t index)
{
    return index < COUNT_OF(stages) ? stages[index].name : cpu_stage_name(index - COUNT_OF(stages));
}

static bool is_cpu_stage(const char *name)
{
    size_t index = 0;
    while (cpu_stage_name(index) && strcmp(cpu_stage_name(index), name) != 0)
        index++;
    return cpu_stage_name(index) != NULL;
}

static bool dump_back_end(Compilation *compilation, Module *module)
{
    const char *stage = compilation->dump_after;
    const bool is_cpu = module->settings->target == TARGET_LLVM;
    if (is_cpu_stage(stage) && !is_cpu)
        diagnose_fatal(module->context, DIAGNOSTIC_USAGE, NO_SPAN, "only -target=llvm has the stage '%s'",
                       stage);
    if (is_cpu_stage(stage) || (is_cpu && strcmp(stage, "all") == 0))
        cpu_dump(module, stage, &compilation->dump);
    return !diagnostics_error_count(module->context);
}

static bool run_stages(Compilation *compilation, Module *module, size_t first, size_t end)
{
    const char *dump_after = compilation->dump_after;
    for (const Stage *stage = &stages[first]; stage < stages + end; stage++) {
        if (stage->run)
            stage->run(module);
        if (diagnostics_error_count(module->context))
            return false;
        if (dump_after && (strcmp(dump_after, stage->name) == 0 || strcmp(dump_after, "all") == 0)) {
            text_format(module->context, &compilation->dump, "// after %s\n", stage->name);
            ir_print_module(module, &compilation->dump);
        }
        if (module->settings->validates)
            ir_validate(module, stage->name, stage->spaces_known);
    }
    return true;
}

static HeaderNeed header_need(const char *name, bool is_angled, const void *dialect)
{
    return library_header_need(*(const Dialect *)dialect, name, is_angled);
}

static Preprocessed read_tokens(Compilation *compilation, const Settings *settings)
{
    Context *context = compilation->context;
    PreprocessOptions options = compilation->source;
    options.predefined = library_macros(context, compilation->parse.dialect, settings);
    options.header_need = header_need;
    options.header_data = &compilation->parse.dialect;
    options.is_cplusplus = compilation->parse.dialect == DIALECT_CUDA;
    const Preprocessed result = preprocess(context, &options);
    for (size_t i = 0; i < result.dependencies.count; i++) {
        const Name path = name_intern(context, result.dependencies.items[i]);
        if (strcmp(path, "<stdin>") != 0 && map_add(context, &compilation->dependencies_seen, path))
            LIST_PUSH(context, &compilation->dependencies, path);
    }
    return result;
}

bool compile_preprocess_only(Compilation *compilation, Text *output)
{
    const Preprocessed input = read_tokens(compilation, &compilation->settings);
    print_tokens(compilation->context, &input.tokens, output);
    return !diagnostics_error_count(compilation->context);
}

Module *compile_module(Compilation *compilation, Target target)
{
    Context *context = compilation->context;
    Settings *settings = NEW(context, Settings);
    *settings = compilation->settings;
    settings->target = target;
    settings->validates = getenv("KCC_VALIDATE_IR") != NULL;
    const Preprocessed input = read_tokens(compilation, settings);
    if (diagnostics_error_count(context))
        return NULL;
    Module *module = ir_module(context, settings, compilation->source.path);
    parse_module(module, &input, &compilation->parse);
    return run_stages(compilation, module, PARSE_STAGE, FIRST_TARGET_STAGE) ? module : NULL;
}

bool compile_lower(Compilation *compilation, Module *module)
{
    return run_stages(compilation, module, FIRST_TARGET_STAGE, COUNT_OF(stages)) &&
           (!compilation->dump_after || dump_back_end(compilation, module));
}

Module *compile_lowered_module(Compilation *compilation, Target target)
{
    Module *module = compile_module(compilation, target);
    return module && compile_lower(compilation, module) ? module : NULL;
}
