/* The units of whole CUDA programs, for <kcc/hosting.h>.
 *
 * A unit is packed before its kernels are known. It is then compiled at build time, for its errors alone, and
 * again as the program runs, one kernel and one block size at a time.
 */
#include "driver/archive.h"
#include "driver/options.h"
#include "driver/results.h"
#include "ir/build.h"
#include "ir/query.h"
#include "passes/metadata/pack.h"
#include "runtime/format/metadata.h"

#include <stdlib.h>

typedef struct {
    kcc_program *program;
    Compilation compilation;
    const char *name, *appendix;
    const char *const *options;
    const kcc_unit_request *request;
} UnitCall;

static kcc_status run_unit_call(UnitCall *call, void (*work)(void *call), kcc_program **result)
{
    *result = call->program = program_create();
    if (!call->program)
        return KCC_ERROR_MEMORY;
    compilation_start(&call->compilation, call->program->context);
    context_run(call->program->context, work, call);
    *result = program_finish(call->program, FORMAT_TEXT);
    if (!*result)
        return KCC_ERROR_MEMORY;
    return diagnostics_error_count(call->program->context) ? KCC_ERROR_BUILD : KCC_OK;
}

/* ---- Packing ---- */

static void pack_unit(void *data)
{
    UnitCall *call = data;
    Compilation *compilation = &call->compilation;
    StringList words = {0};
    LIST_PUSH(compilation->context, &words, "-xcuda");
    for (const char *const *word = call->options; word && *word; word++)
        LIST_PUSH(compilation->context, &words, *word);
    options_apply(compilation, &words);
    compilation->settings.is_unit = true;
    compilation->parse.appendix = call->appendix;
    /* Preprocessing finds the headers. Its warnings come when the unit is compiled. */
    context_diagnostics(compilation->context)->silence_warnings = true;
    if (compilation_set_source(compilation, call->name, NULL, 0) &&
        compile_preprocess_only(compilation, &(Text){0}))
        call->program->unit = archive_pack(compilation);
    call->program->files = compilation->dependencies;
}

kcc_status kcc_pack_unit(const char *name, const char *appendix, const char *const *options,
                         kcc_program **program)
{
    return run_unit_call(&(UnitCall){.name = name, .appendix = appendix, .options = options}, pack_unit,
                         program);
}

kcc_unit kcc_program_unit(const kcc_program *program)
{
    return (kcc_unit){(const unsigned char *)program->unit.bytes, program->unit.length};
}

const char *kcc_program_file(const kcc_program *program, size_t index)
{
    return index < program->files.count ? program->files.items[index] : NULL;
}

/* ---- Compiling ---- */

static kcc_parameter_info describe_parameter(const ParameterRecord *record, const Variable *parameter)
{
    if (parameter->implicit == IMPLICIT_HOST_VARIABLE)
        return (kcc_parameter_info){.name = parameter->subject->linkage_name,
                                    .size = record->variable_bytes,
                                    .align = parameter->subject->align,
                                    .is_pointer = true,
                                    .is_variable = true,
                                    .unit = parameter->subject->unit,
                                    .initializer =
                                        record->initializer.size ? record->initializer.bytes : NULL};
    return (kcc_parameter_info){.name = record->name,
                                .size = parameter->type->size,
                                .align = parameter->type->align,
                                .is_pointer = record->kind == PARAMETER_BUFFER};
}

static kcc_kernel_info describe_kernel(Context *context, const KernelRecord *record, const Function *kernel)
{
    kcc_parameter_info *parameters = NEW_ARRAY(context, kcc_parameter_info, kernel->parameters.count);
    for (size_t index = 0; index < kernel->parameters.count; index++)
        parameters[index] = describe_parameter(&record->parameters[index], kernel->parameters.items[index]);
    kcc_kernel_info info = {.name = record->name,
                            .parameters = parameters,
                            .parameter_count = kernel->parameters.count,
                            .static_shared_bytes = record->static_bytes,
                            .maximum_threads = record->maximum_threads};
    for (const ArrayRecord *array = record->arrays; array < record->arrays + record->array_count; array++)
        if (array->flags & ARRAY_IS_DYNAMIC) {
            info.dynamic_array = array->name;
            info.dynamic_element_bytes = array->element_bytes;
        }
    return info;
}

static const kcc_kernel_info *describe_kernels(Module *module)
{
    Context *context = module->context;
    const Text packed = metadata_pack(module);
    const char *problem;
    Metadata *metadata = metadata_read(packed.bytes, packed.length, &problem);
    if (!metadata)
        diagnose_fatal(context, DIAGNOSTIC_INTERNAL, NO_SPAN, "cannot describe the kernels: %s", problem);
    context_defer(context, free, metadata);
    const FunctionList kernels = module_kernels(module);
    kcc_kernel_info *infos = NEW_ARRAY(context, kcc_kernel_info, kernels.count);
    for (size_t index = 0; index < kernels.count; index++)
        infos[index] = describe_kernel(context, &metadata->kernels[index], kernels.items[index]);
    return infos;
}

static const kcc_kernel_info *describe_function_tables(Module *module)
{
    const VariableList *tables = &module->variables;
    kcc_parameter_info *parameters = NEW_ARRAY(module->context, kcc_parameter_info, tables->count);
    for (size_t index = 0; index < tables->count; index++)
        parameters[index] =
            (kcc_parameter_info){.name = tables->items[index]->linkage_name,
                                 .size = tables->items[index]->type->size,
                                 .is_variable = true,
                                 .initializer = ir_bytes(module, tables->items[index]->initializer)->bytes};
    kcc_kernel_info *info = NEW(module->context, kcc_kernel_info);
    *info = (kcc_kernel_info){.parameters = parameters, .parameter_count = tables->count};
    return info;
}

static void open_unit(Compilation *compilation, const kcc_unit_request *request)
{
    Context *context = compilation->context;
    archive_unpack(compilation, request->units[0].archive, request->units[0].size);
    for (size_t index = 0; index < request->instance_count; index++)
        LIST_PUSH(context, &compilation->parse.instances, request->instances[index]);
    for (size_t index = 1; index < request->unit_count; index++)
        LIST_PUSH(context, &compilation->parse.linked_units, request->units[index]);
    compilation->parse.supplies = request->supplies;
    compilation->parse.lacks_linked_units = request->goal == KCC_UNIT_DECLARATIONS;
    compilation->parse.lists_function_tables = request->goal == KCC_UNIT_FUNCTION_TABLES;
    compilation->parse.checks_duplicates = request->goal == KCC_UNIT_CHECK && request->unit_count > 1;
    if (request->block[0]) {
        BlockOption block = {.text = dimensions_text(context, request->block)};
        memcpy(block.size, request->block, sizeof block.size);
        LIST_PUSH(context, &compilation->parse.blocks, block);
    }
    /* The build has shown the warnings, and a later release's new ones must not stop the program. */
    if (request->goal >= KCC_UNIT_RUN)
        context_diagnostics(context)->silence_warnings = true;
}

static void compile_unit(void *data)
{
    UnitCall *call = data;
    Compilation *compilation = &call->compilation;
    const kcc_unit_goal goal = call->request->goal;
    open_unit(compilation, call->request);
    if (goal == KCC_UNIT_DECLARATIONS || goal >= KCC_UNIT_FUNCTION_TABLES) {
        Module *module = compile_front_end(compilation, TARGET_LLVM);
        if (module && goal == KCC_UNIT_FUNCTION_TABLES)
            call->program->kernels = describe_function_tables(module);
        return;
    }
    /* The sanitizer judges the barriers as they are written. */
    compilation->settings.repair_barriers = goal != KCC_UNIT_INTERPRET;
    Module *module = goal == KCC_UNIT_INTERPRET ? compile_module_to_sanitize(compilation, TARGET_LLVM)
                                                : compile_lowered_module(compilation, TARGET_LLVM);
    if (!module)
        return;
    call->program->kernels = describe_kernels(module);
    if (goal == KCC_UNIT_INTERPRET)
        image_to_interpret(compilation, module, &call->program->image);
    else if (goal == KCC_UNIT_RUN)
        compile_into_image(module, &call->program->image);
}

kcc_status kcc_compile_unit(const kcc_unit_request *request, kcc_program **program)
{
    return run_unit_call(&(UnitCall){.request = request}, compile_unit, program);
}

const kcc_kernel_info *kcc_program_kernel(const kcc_program *program, size_t instance)
{
    return program->kernels ? &program->kernels[instance] : NULL;
}
