/* The pipeline, from text to a module that a back end can take. It stops after the first stage that fails.
 *
 * Every stage is a row in one of the tables below, so each can be dumped with --dump-ir=NAME and is
 * validated. The CPU back end translates the result into its own IR, and has its own table of stages.
 */
#include "driver/compilation.h"

#include "codegen/cpu/cpu.h"
#include "codegen/source/source.h"
#include "driver/archive.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/query.h"
#include "ir/validate.h"
#include "parser/library/library.h"
#include "passes/lower/lower.h"
#include "passes/passes.h"
#include "passes/uniformity/repair.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

/* The targets that a stage runs for. IF and UNLESS choose among the source targets by a capability. */
typedef struct {
    enum { RUNS_ALWAYS, RUNS_FOR_CPU, RUNS_FOR_SOURCE, RUNS_IF, RUNS_UNLESS } kind;
    size_t capability; /* the offset of a bool in Capabilities */
} StageCondition;

typedef struct {
    const char *name;
    void (*run)(Module *module); /* NULL for a row that only names a point in the pipeline */
    StageCondition condition;
    unsigned needs, gives, breaks; /* sets of the forms in ir/forms.h */
} PipelineStage;

/* clang-format off */
#define ALWAYS {RUNS_ALWAYS, 0}
#define CPU {RUNS_FOR_CPU, 0}
#define SOURCE {RUNS_FOR_SOURCE, 0}
#define IF(capability) {RUNS_IF, offsetof(Capabilities, capability)}
#define UNLESS(capability) {RUNS_UNLESS, offsetof(Capabilities, capability)}

/* The stages that all targets share. The interpreter and the prover take the module that they produce. */
static const PipelineStage common_stages[] = {
    {"parse",            NULL,                      ALWAYS, .needs = 0},
    {"expansion",        check_expansion,           ALWAYS, .needs = 0},
    {"pointer-values",   turn_pointers_into_values, ALWAYS, .needs = 0},
    {"host-variables",   pass_host_variables,       ALWAYS, .gives = FORM_NO_HOST_VARIABLES},
    {"address-spaces",   infer_address_spaces,      ALWAYS,
     .needs = FORM_NO_HOST_VARIABLES, .gives = FORM_SPACES},
    {"packing",          infer_packing,             ALWAYS, .needs = FORM_SPACES, .gives = FORM_PACKING},
    {"full-masks",       find_full_masks,           ALWAYS, .needs = 0},
    {"barriers",         check_barriers,            ALWAYS, .needs = FORM_SPACES},
    {"spin-locks",       warn_of_spin_locks,        ALWAYS, .needs = FORM_SPACES},
    {"zeroing",          zero_shared_memory,        ALWAYS, .needs = FORM_SPACES},
    {"footprint",        compute_footprints,        ALWAYS, .gives = FORM_FOOTPRINTS},
    {0},
};

/* The stages that decide what a host can see of one target's code: shared scratch, implicit parameters and
 * the kernels' names. The metadata is packed after them. */
static const PipelineStage target_stages[] = {
    {"memory-model",     strengthen_memory_model,   ALWAYS, .needs = FORM_SPACES, .gives = FORM_STRONG_MEMORY},
    {"warp-masks",       lower_warp_masks,          ALWAYS, .needs = FORM_SPACES, .gives = FORM_NATIVE_MASKS},
    {"rounds",           separate_rounds,           CPU,    .needs = FORM_SPACES},
    /* The CPU back end takes all control around a barrier to be uniform, even if it can never run. */
    {"uniform-barriers", repair_barriers,           CPU,    .needs = FORM_SPACES},
    {"refusals",         refuse_unsupported,        SOURCE, .gives = FORM_SUPPORTED},
    {"warps",            lower_warps,               SOURCE,
     .needs = FORM_NATIVE_MASKS | FORM_SUPPORTED, .gives = FORM_NATIVE_WARPS, .breaks = FORM_FOOTPRINTS},
    {"votes",            lower_block_votes,         UNLESS(has_block_votes),
     .gives = FORM_NO_BLOCK_VOTES, .breaks = FORM_FOOTPRINTS},
    {"scratch",          compute_footprints,        SOURCE,
     .needs = FORM_NATIVE_WARPS, .gives = FORM_FOOTPRINTS},
    {"count-parameters", add_count_parameters,      SOURCE,
     .needs = FORM_FOOTPRINTS, .gives = FORM_COUNTS_AVAILABLE},
    {"argument-slots",   check_argument_count,      SOURCE, .needs = FORM_COUNTS_AVAILABLE},
    {"entry-names",      source_name_kernels,       SOURCE, .needs = 0},
    {"lower",            NULL,                      ALWAYS, .needs = 0},
    {"limits",           check_shared_limits,       ALWAYS, .needs = FORM_FOOTPRINTS},
    {0},
};

/* The stages that bring the IR so close to a source target's language that the printer only has to spell
 * it. */
static const PipelineStage printer_stages[] = {
    {"restrict",         weaken_restrict,           SOURCE, .needs = FORM_SPACES | FORM_NATIVE_WARPS},
    {"hoist-shared",     hoist_shared_variables,    SOURCE,
     .needs = FORM_FOOTPRINTS, .gives = FORM_SHARED_IN_KERNELS},
    {"dynamic-area",     partition_dynamic_area,    IF(has_one_dynamic_area),
     .needs = FORM_FOOTPRINTS | FORM_SHARED_IN_KERNELS, .gives = FORM_ONE_DYNAMIC_ARRAY},
    {"counts",           resolve_counts,            SOURCE,
     .needs = FORM_COUNTS_AVAILABLE, .gives = FORM_NO_COUNTS},
    {"temporaries",      fold_temporaries,          SOURCE,
     .needs = FORM_SPACES, .gives = FORM_NESTED_EFFECTS},
    {"control-flow",     shape_control_flow,        SOURCE, .gives = FORM_C_CONTROL_FLOW},
    {"unused-helpers",   module_collect_functions,  SOURCE, .needs = FORM_C_CONTROL_FLOW},
    {"packed-fields",    lower_packed_fields,       SOURCE,
     .needs = FORM_PACKING | FORM_NESTED_EFFECTS, .gives = FORM_NO_PACKED_PLACES},
    {"vectors",          lower_vectors,             SOURCE,
     .needs = FORM_NESTED_EFFECTS | FORM_NO_PACKED_PLACES, .gives = FORM_NATIVE_VECTORS},
    {"arithmetic",       lower_arithmetic,          SOURCE,
     .needs = FORM_NESTED_EFFECTS | FORM_NATIVE_VECTORS, .gives = FORM_NATIVE_ARITHMETIC},
    {"index-casts",      omit_index_casts,          IF(has_wide_indices),
     .needs = FORM_NATIVE_ARITHMETIC},
    {"struct-arguments", copy_struct_arguments,     IF(shares_struct_arguments),
     .needs = FORM_NO_COUNTS},
    {"value-arguments",  pass_values_by_reference,  UNLESS(has_value_parameters),
     .needs = FORM_NO_COUNTS | FORM_NATIVE_VECTORS, .gives = FORM_NO_VALUE_PARAMETERS},
    {"index-arguments",  pass_thread_indices,       IF(has_indices_as_parameters),
     .needs = FORM_NATIVE_ARITHMETIC, .gives = FORM_NO_COORDINATES},
    {"copies",           lower_copies,              SOURCE,
     .needs = FORM_NESTED_EFFECTS | FORM_NO_PACKED_PLACES, .gives = FORM_NATIVE_COPIES},
    {"padded-vectors",   lower_padded_vectors,      IF(may_drop_vector_padding),
     .needs = FORM_NESTED_EFFECTS | FORM_NATIVE_COPIES, .gives = FORM_NO_PADDED_CONSTANTS},
    {"initializers",     initialize_constants,      SOURCE,
     .needs = FORM_NATIVE_COPIES, .gives = FORM_INITIALIZED_CONSTANTS},
    {0},
};
/* clang-format on */

/* ---- Finding stages ---- */

/* The stage at `index`, counting through the three tables. Past their end it returns NULL, and leaves in
 * `index` the position among the CPU's stages. */
static const PipelineStage *stage_at(size_t *index)
{
    const PipelineStage *const tables[] = {common_stages, target_stages, printer_stages};
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        for (const PipelineStage *stage = tables[table]; stage->name; stage++, --*index)
            if (*index == 0)
                return stage;
    return NULL;
}

const char *compile_stage_name(size_t index)
{
    const PipelineStage *stage = stage_at(&index);
    return stage ? stage->name : cpu_stage_name(index);
}

static const PipelineStage *find_stage(const PipelineStage *table, const char *name)
{
    while (table->name && strcmp(table->name, name) != 0)
        table++;
    return table->name ? table : NULL;
}

static bool is_cpu_stage(const char *name)
{
    size_t index = 0;
    while (cpu_stage_name(index) && strcmp(cpu_stage_name(index), name) != 0)
        index++;
    return cpu_stage_name(index) != NULL;
}

static bool runs_for(const PipelineStage *stage, Target target)
{
    const char *capabilities = (const char *)source_capabilities(target);
    const StageCondition condition = stage->condition;
    if (condition.kind == RUNS_IF || condition.kind == RUNS_UNLESS)
        return capabilities &&
               *(const bool *)(capabilities + condition.capability) == (condition.kind == RUNS_IF);
    return condition.kind == RUNS_ALWAYS || (condition.kind == RUNS_FOR_CPU) == (target == TARGET_LLVM);
}

static bool target_has_stage(Target target, const char *name)
{
    const PipelineStage *stage;
    for (size_t index = 0; (stage = stage_at(&(size_t){index})); index++)
        if (strcmp(stage->name, name) == 0)
            return runs_for(stage, target);
    return target == TARGET_LLVM && is_cpu_stage(name);
}

/* ---- --dump-ir ---- */

static bool dumps(const Compilation *compilation, const char *name)
{
    return compilation && compilation->dump_after &&
           (strcmp(compilation->dump_after, name) == 0 || strcmp(compilation->dump_after, "all") == 0);
}

/* Refuses a stage that the target does not run, and names the targets that do. */
static void check_dumped_stage(const Compilation *compilation, Target target)
{
    const char *name = compilation->dump_after;
    if (!name || dumps(compilation, "all") || target_has_stage(target, name))
        return;
    Text targets = {0};
    size_t count = 0;
    for (Target other = 0; other < TARGET_COUNT; other++)
        if (target_has_stage(other, name))
            text_format(compilation->context, &targets, "%s%s", count++ ? "|" : "", target_name(other));
    diagnose_fatal(compilation->context, DIAGNOSTIC_USAGE, NO_SPAN, "only -target=%s has the stage '%s'",
                   text_string(&targets), name);
}

/* ---- Running stages ---- */

/* `compilation` may be NULL if nothing is to be dumped. */
static bool run_stages(Compilation *compilation, Module *module, const PipelineStage *table)
{
    for (const PipelineStage *stage = table; stage->name; stage++) {
        if (!runs_for(stage, module->settings->target))
            continue;
        if (stage->needs & ~module->form)
            diagnose_fatal(module->context, DIAGNOSTIC_INTERNAL, NO_SPAN,
                           "the stage '%s' needs a form of the IR that no earlier stage gave", stage->name);
        if (stage->run)
            stage->run(module);
        if (diagnostics_error_count(module->context))
            return false;
        module->form = (module->form & ~stage->breaks) | stage->gives;
        if (dumps(compilation, stage->name)) {
            text_format(module->context, &compilation->dump, "// after %s\n", stage->name);
            ir_print_module(module, &compilation->dump);
        }
        if (module->settings->validates)
            ir_validate(module, stage->name);
    }
    return true;
}

/* A dump replaces the back end's output, so the stages after the metadata are run here if it asks for one. */
static bool dump_back_end(Compilation *compilation, Module *module)
{
    const char *name = compilation->dump_after;
    const bool wants_all = dumps(compilation, "all");
    if (module->settings->target != TARGET_LLVM && (wants_all || find_stage(printer_stages, name)))
        run_stages(compilation, module, printer_stages);
    else if (wants_all || is_cpu_stage(name))
        cpu_dump(module, name, &compilation->dump);
    return !diagnostics_error_count(module->context);
}

/* The host compiler has found all of a unit's headers, so one that kcc cannot find is the system's. */
static HeaderNeed header_need(const char *name, bool is_angled, const void *data)
{
    const Compilation *compilation = data;
    return library_header_need(compilation->parse.dialect, name, is_angled || compilation->settings.is_unit);
}

static Preprocessed read_tokens(Compilation *compilation, const Settings *settings)
{
    Context *context = compilation->context;
    PreprocessOptions options = compilation->source;
    options.predefined = library_macros(context, compilation->parse.dialect, settings);
    options.header_need = header_need;
    options.header_data = compilation;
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

/* Another unit's options govern its text, but not what is reported. Its own build has shown its warnings. */
static const UnitSource *read_linked_unit(Context *context, kcc_unit unit)
{
    Diagnostics *diagnostics = context_diagnostics(context);
    const Diagnostics kept = *diagnostics;
    Compilation *compilation = NEW(context, Compilation);
    compilation_start(compilation, context);
    archive_unpack(compilation, unit.archive, unit.size);
    *diagnostics = kept;
    diagnostics->silence_warnings = true;
    UnitSource *source = NEW(context, UnitSource);
    *source = (UnitSource){read_tokens(compilation, &compilation->settings), &compilation->parse};
    diagnostics->silence_warnings = kept.silence_warnings;
    return source;
}

Module *compile_front_end(Compilation *compilation, Target target)
{
    Context *context = compilation->context;
    check_dumped_stage(compilation, target);
    Settings *settings = NEW(context, Settings);
    *settings = compilation->settings;
    settings->target = target;
    settings->validates = getenv("KCC_VALIDATE_IR") != NULL;
    const Preprocessed input = read_tokens(compilation, settings);
    if (diagnostics_error_count(context))
        return NULL;
    Module *module = ir_module(context, settings, compilation->source.path);
    module->capabilities = source_capabilities(target);
    compilation->parse.read_unit = read_linked_unit;
    parse_module(module, &input, &compilation->parse);
    return module;
}

Module *compile_module(Compilation *compilation, Target target)
{
    Module *module = compile_front_end(compilation, target);
    return module && run_stages(compilation, module, common_stages) ? module : NULL;
}

bool compile_lower(Compilation *compilation, Module *module)
{
    return run_stages(compilation, module, target_stages) &&
           (!compilation->dump_after || dump_back_end(compilation, module));
}

Module *compile_lowered_module(Compilation *compilation, Target target)
{
    Module *module = compile_module(compilation, target);
    return module && compile_lower(compilation, module) ? module : NULL;
}

bool compile_for_printer(Module *module)
{
    return run_stages(NULL, module, printer_stages);
}
