/* The source back ends from top to bottom: the lowerings in their order, then the parts of the file. */
#include "codegen/source/source.h"

#include "codegen/source/printer.h"
#include "ir/query.h"
#include "passes/metadata/pack.h"
#include "passes/passes.h"
#include "support/diagnostics.h"

static const Language *language_of(const Module *module)
{
    static const Language *const languages[TARGET_COUNT] = {
        [TARGET_CUDA] = &cuda_language, [TARGET_OPENCL] = &opencl_language, [TARGET_METAL] = &metal_language};
    return languages[module->settings->target];
}

void source_lower(Module *module)
{
    const Language *language = language_of(module);
    const Capabilities *target = &language->can;
    refuse_unsupported(module, target);
    if (diagnostics_error_count(module->context))
        return;
    FunctionList kernels = module_kernels(module);
    for (size_t index = 0; index < kernels.count; index++)
        kernels.items[index]->had_warp_operations =
            reachable_effect(module->context, kernels.items[index], EFFECT_WARP);
    lower_warps(module, target);
    if (!target->has_block_votes)
        lower_block_votes(module);
    compute_footprints(module);
    add_count_parameters(module, target);
    check_argument_count(module, target);
    namer_name_kernels(namer_create(module->context, language), module);
}

static void prepare(Printer *printer)
{
    Module *module = printer->module;
    const Capabilities *target = &printer->language->can;
    Map overloads = {0};
    weaken_restrict(module);
    hoist_shared_variables(module);
    if (target->has_one_dynamic_area)
        carve_dynamic_area(module);
    resolve_counts(module);
    fold_temporaries(module);
    shape_control_flow(module);
    module_collect_functions(module);
    lower_packed_fields(module);
    lower_vectors(module, target, &overloads);
    lower_arithmetic(module, target);
    lower_kernel_arguments(module, target, &printer->roles);
    lower_copies(module, target);
    if (target->may_drop_vector_padding)
        lower_padded_vectors(module);
    printer->aliasing = find_aliasing(module, printer->language);
    namer_name_module(printer->namer, module, &overloads);
}

typedef struct {
    Context *context;
    Map tables;
} Tables;

static void note_table(Expression *expression, void *data)
{
    Tables *used = data;
    if (expression->kind == EXPRESSION_VARIABLE && expression->variable->storage == STORAGE_CONSTANT)
        map_add(used->context, &used->tables, expression->variable);
}

static void print_code(Printer *printer)
{
    const Module *module = printer->module;
    Tables used = {.context = printer->context};
    visit_module(module, &(Visitor){.expression = note_table, .data = &used});
    for (size_t index = 0; index < module->variables.count; index++)
        if (map_get(&used.tables, module->variables.items[index]))
            print_table(printer, module->variables.items[index]);
    printer->has_infinity_or_nan_in_table = printer->uses_infinity || printer->uses_nan;
    for (size_t index = 0; index < module->functions.count; index++)
        print_function(printer, module->functions.items[index]);
}

static void put_section(Printer *printer, const Text *section)
{
    text_append_bytes(printer->context, printer->output, text_string(section), section->length);
}

void source_emit(Module *module, const Text *metadata, Text *output)
{
    Context *context = module->context;
    const Language *language = language_of(module);
    Text code = {0}, structs = {0};
    Printer printer = {
        .context = context, .module = module, .language = language, .namer = namer_create(context, language)};
    prepare(&printer);
    printer.output = &code;
    print_code(&printer);
    printer.output = &structs;
    print_struct_definitions(&printer);

    printer.output = output;
    put_format(&printer, "// %s, written by kcc. The comment at the end tells a host how to launch it.\n",
               language->can.name);
    language->print_preamble(&printer);
    if (printer.enumerators.length)
        put_format(&printer, "\nenum {\n%s};\n", text_string(&printer.enumerators));
    put(&printer, printer.aliases.length ? "\n" : "");
    put_section(&printer, &printer.aliases);
    put_section(&printer, &structs);
    put_section(&printer, &printer.support);
    /* Under -g, each line stands for one of the source's. */
    if (module->settings->line_information)
        put_section(&printer, &code);
    else
        put_wrapped(&printer, text_string(&code));
    put(&printer, "\n");
    metadata_append_comment(context, metadata, "//", output);
}
