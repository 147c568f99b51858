/* `report`: completes each kernel's launch from the user's assignments, noting whatever it has to assume. */
#include "driver/analyses.h"

#include "checker/launch_description.h"
#include "driver/options.h"
#include "driver/values/patterns.h"
#include "ir/query.h"
#include "passes/occupancy/occupancy.h"
#include "passes/occupancy/report_output.h"

#include <string.h>

enum { ASSUMED_THREADS = 256, MOST_REGISTERS = 512 };

typedef struct {
    Context *context;
    AnalysisOptions *analysis;
    StringList *names; /* The names that could be given a value, for the error about an unknown one. */
    Launch launch;
    Report report;
    const char *missing; /* A parameter with no value that the current size formula needs, or NULL. */
} Reporter;

#define ASSUME(reporter, ...)                                       \
    LIST_PUSH((reporter)->context, &(reporter)->report.assumptions, \
              context_format((reporter)->context, __VA_ARGS__))

void analysis_set_registers(AnalysisOptions *analysis, const char *value)
{
    analysis->registers =
        (uint32_t)option_number(analysis->assignments.context, "--registers", value, 1, MOST_REGISTERS);
}

static const Assignment *find_value(const Reporter *reporter, const char *name)
{
    size_t index = 0;
    while (index < reporter->names->count && strcmp(reporter->names->items[index], name) != 0)
        index++;
    if (index == reporter->names->count)
        LIST_PUSH(reporter->context, reporter->names, name);
    return assignments_find(&reporter->analysis->assignments, name);
}

static void bind_scalars(Reporter *reporter)
{
    Context *context = reporter->context;
    const VariableList *parameters = &reporter->launch.kernel->parameters;
    reporter->launch.arguments = NEW_ARRAY(context, Argument, parameters->count);
    for (size_t index = 0; index < parameters->count; index++) {
        const Variable *parameter = parameters->items[index];
        bool takes_value = type_is_scalar(parameter->type) && parameter->implicit == IMPLICIT_NONE;
        const Assignment *assignment = takes_value ? find_value(reporter, parameter->name) : NULL;
        if (!assignment)
            continue;
        Argument argument = {.bytes = context_allocate(context, 1, parameter->type->size),
                             .size = parameter->type->size};
        scalar_store(parameter->type,
                     number_read(context, assignment->name, assignment->value, parameter->type),
                     argument.bytes);
        reporter->launch.arguments[index] = argument;
    }
}

static void note_missing_parameter(Expression *expression, void *data)
{
    Reporter *reporter = data;
    const VariableList *parameters = &reporter->launch.kernel->parameters;
    for (size_t index = 0; index < parameters->count; index++)
        if (parameters->items[index] == expression_variable(expression) &&
            !reporter->launch.arguments[index].bytes)
            reporter->missing = parameters->items[index]->name;
}

static bool size_array(Reporter *reporter, SharedSlot *slot, uint32_t *count)
{
    const Variable *array = slot->variable;
    Context *context = reporter->context;
    const char *name = variable_public_name(context, array);
    const Assignment *assignment = array->formula ? NULL : find_value(reporter, name);
    *count = assignment ? assigned_count(context, assignment) : LAUNCH_DEFAULT_COUNT;
    reporter->missing = NULL;
    if (array->formula)
        visit_expression(array->formula, &(Visitor){.expression = note_missing_parameter, .data = reporter});
    if (reporter->missing) {
        *count = UNKNOWN_COUNT;
        ASSUME(reporter, "that '%s' is empty; give %s=N", name, reporter->missing);
        return true;
    }
    if (!array->formula && !assignment)
        ASSUME(reporter, "one element of '%s' for each thread; give %s=COUNT", name, name);
    /* Resolves a launch that has only this array, since the other arrays' formulas may lack their
     * parameters. */
    Function kernel = *reporter->launch.kernel;
    kernel.footprint.slots.items = slot;
    kernel.footprint.slots.count = 1;
    Launch launch = reporter->launch;
    launch.kernel = &kernel;
    launch.shared_counts = count;
    return launch_resolve_counts(context, &launch);
}

static void choose_block(Reporter *reporter)
{
    const Function *kernel = reporter->launch.kernel;
    const Footprint *footprint = &kernel->footprint;
    uint32_t *block = reporter->launch.block;
    memcpy(block, kernel->block, sizeof kernel->block);
    if (!block[0]) {
        block[0] = kernel->maximum_threads ? kernel->maximum_threads : ASSUMED_THREADS;
        block[1] = block[2] = 1;
        bool has_dynamic =
            footprint->slots.count && variable_is_dynamic(LIST_LAST(&footprint->slots).variable);
        if (has_dynamic ||
            (reporter->report.architecture && architecture_has_occupancy(reporter->report.architecture)))
            ASSUME(reporter, "blocks of %u threads; give --block", block[0]);
    }
    memcpy(reporter->report.block, block, sizeof kernel->block);
}

static bool prepare_report(const Compilation *compilation, AnalysisOptions *analysis, const Function *kernel,
                           StringList *names, Report *report)
{
    const char *name = compilation->settings.architecture;
    const Architecture *architecture = name ? architecture_find(name) : NULL;
    const Footprint *footprint = &kernel->footprint;
    uint32_t *counts = NEW_ARRAY(compilation->context, uint32_t, footprint->slots.count);
    Reporter reporter = {.context = compilation->context,
                         .analysis = analysis,
                         .names = names,
                         .launch = {.kernel = kernel},
                         .report = {.kernel = kernel,
                                    .architecture = architecture,
                                    .registers = analysis->registers,
                                    .shared_counts = counts}};
    choose_block(&reporter);
    bind_scalars(&reporter);
    for (size_t index = 0; index < footprint->slots.count; index++) {
        SharedSlot *slot = &footprint->slots.items[index];
        if (variable_is_dynamic(slot->variable) && !size_array(&reporter, slot, &counts[index]))
            return false;
    }
    if (architecture && architecture_has_occupancy(architecture) && !analysis->registers)
        ASSUME(&reporter,
               "that registers are no limit; give --registers=N, as the vendor's compiler counts them");
    *report = reporter.report;
    return true;
}

static void print_json(const Compilation *compilation, const Report *reports, size_t count, Text *output)
{
    Context *context = compilation->context;
    json_t *kernels = json_keep(context, json_array());
    for (size_t index = 0; index < count; index++)
        json_array_append(kernels, json_keep(context, report_json(context, &reports[index])));
    json_t *document = json_pack("{ss? sO}", "arch", compilation->settings.architecture, "kernels", kernels);
    json_append_text(context, json_keep(context, document), output);
}

void report_kernels(Compilation *compilation, AnalysisOptions *analysis, Text *output)
{
    Context *context = compilation->context;
    Module *module = compile_lowered_module(compilation, compilation->settings.target);
    if (!module)
        return;
    FunctionList kernels = module_kernels(module);
    Report *reports = NEW_ARRAY(context, Report, kernels.count);
    StringList names = {0};
    for (size_t index = 0; index < kernels.count; index++)
        if (!prepare_report(compilation, analysis, kernels.items[index], &names, &reports[index]))
            return;
    assignments_refuse_unused(&analysis->assignments, &names);

    if (compilation->diagnostic_format != FORMAT_TEXT) {
        print_json(compilation, reports, kernels.count, output);
        return;
    }
    for (size_t index = 0; index < kernels.count; index++) {
        text_append(context, output, index ? "\n" : "");
        report_print(context, &reports[index], output);
    }
    if (!compilation->settings.architecture)
        text_append(context, output, "\nFor occupancy, name a GPU, as in --arch=sm_90.\n");
}
