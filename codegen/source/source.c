/* An emitted file from top to bottom. The code is printed first, since it decides what must go before it. */
#include "codegen/source/source.h"

#include "codegen/source/printer.h"
#include "ir/query.h"
#include "passes/metadata/pack.h"

static const Language *const languages[TARGET_COUNT] = {
    [TARGET_CUDA] = &cuda_language, [TARGET_OPENCL] = &opencl_language, [TARGET_METAL] = &metal_language};

const Capabilities *source_capabilities(Target target)
{
    return languages[target] ? &languages[target]->can : NULL;
}

void source_name_kernels(Module *module)
{
    namer_name_kernels(namer_create(module->context, languages[module->settings->target]), module);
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

static void print_code(SourcePrinter *printer)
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

static void put_section(SourcePrinter *printer, const Text *section)
{
    text_append_bytes(printer->context, printer->output, text_string(section), section->length);
}

void source_emit(Module *module, const Text *metadata, Text *output)
{
    Context *context = module->context;
    const Language *language = languages[module->settings->target];
    Text code = {0}, structs = {0};
    SourcePrinter printer = {.context = context,
                             .module = module,
                             .types = &module->types,
                             .language = language,
                             .namer = namer_create(context, language),
                             .aliasing = find_aliasing(module, language)};
    namer_name_module(printer.namer, module);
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
