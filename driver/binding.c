/* Gives each parameter and each launch-sized shared array of a kernel its NAME=VALUE. */
#include "driver/binding.h"

#include "checker/launch_description.h"
#include "ir/query.h"
#include "passes/metadata/pack.h"
#include "support/diagnostics.h"

#include <inttypes.h>
#include <string.h>

static const Function *only_kernel(const Module *module)
{
    Context *context = module->context;
    const FunctionList kernels = module_kernels(module);
    if (kernels.count > 1) {
        Text names = {0};
        for (size_t i = 0; i < kernels.count; i++)
            text_format(context, &names, "%s%s", i ? "|" : "", kernels.items[i]->name);
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN, "there are %zu kernels; pick one with --kernel=%s",
                       kernels.count, text_string(&names));
    }
    if (!kernel_thread_count(kernels.items[0]))
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "kernel '%s' has no [[block]]; give its block size with --block=X[,Y[,Z]]",
                       kernels.items[0]->name);
    return kernels.items[0];
}

static void set_geometry(BoundLaunch *launch, const uint32_t grid[3])
{
    for (int axis = 0; axis < 3; axis++) {
        launch->grid[axis] = grid[axis];
        launch->block[axis] = launch->kernel->block[axis];
        if ((uint64_t)grid[axis] * launch->block[axis] > 1U << 31)
            diagnose_fatal(launch->module->context, DIAGNOSTIC_LAUNCH, NO_SPAN,
                           "kernel '%s' would have more than 2^31 threads along %c", launch->kernel->name,
                           "xyz"[axis]);
    }
}

static bool takes_count(const Variable *variable)
{
    return variable_is_dynamic(variable) && !variable->formula;
}

/* Reports unknown names before missing values, because a misspelt name causes both. */
static void check_names(const Function *kernel, Assignments *assignments)
{
    Context *context = assignments->context;
    StringList names = {0};
    Text missing = {0};
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        if (parameter->storage == STORAGE_SHARED)
            continue;
        LIST_PUSH(context, &names, parameter->name);
        if (!assignments_find(assignments, parameter->name) && !parameter->implicit)
            text_format(context, &missing, " %s=%s", parameter->name,
                        parameter->type->kind == TYPE_POINTER ? "zeros:N" : "NUMBER");
    }
    for (size_t i = 0; i < kernel->footprint.slots.count; i++) {
        if (takes_count(kernel->footprint.slots.items[i].variable)) {
            LIST_PUSH(context, &names,
                      variable_public_name(context, kernel->footprint.slots.items[i].variable));
            assignments_find(assignments, LIST_LAST(&names));
        }
    }
    assignments_refuse_unused(assignments, &names);
    if (missing.length)
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "kernel '%s' needs a value for each parameter; add%s", kernel->name,
                       text_string(&missing));
}

const Type *parameter_data_type(Context *context, const Variable *parameter)
{
    const Type *type = parameter->type;
    if (type->kind == TYPE_POINTER)
        type = parameter->implicit ? type_innermost(type->element) : type->element;
    if (type_contains(type, TYPE_POINTER))
        diagnose_fatal(context, DIAGNOSTIC_UNSUPPORTED, parameter->span,
                       "'%s' holds pointers, which only a host program can supply", parameter->name);
    return type;
}

/* A variable that the host fills starts with its initializer. Given elements replace its first ones. */
static Elements host_variable_data(Context *context, const Variable *variable, const Type *element,
                                   const Elements *given)
{
    Elements data = elements_of_type(context, element);
    const uint64_t count = variable->type->size / data.stride, given_count = given ? given->count : 0;
    if (count && given_count > count)
        diagnose_fatal(context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "'%s' has %" PRIu64 " elements, but %" PRIu64 " are given", variable->name, count,
                       given_count);
    elements_allocate(context, &data, count ? count : given_count);
    if (variable->initializer)
        fold_initializer(variable->initializer, data.bytes);
    if (given_count)
        memcpy(data.bytes, given->bytes, given_count * given->stride);
    return data;
}

BoundParameter bind_parameter(Context *context, const Variable *parameter, const Elements *given)
{
    BoundParameter bound = {.parameter = parameter};
    if (parameter->storage == STORAGE_SHARED)
        return bound;
    const Type *type = parameter_data_type(context, parameter);
    bound.element = parameter->type->kind == TYPE_POINTER ? type : NULL;
    if (parameter->implicit)
        bound.data = host_variable_data(context, parameter->subject, type, given);
    else if (given)
        bound.data = *given;
    return bound;
}

static BoundParameter bind_assigned(Assignments *assignments, const Variable *parameter)
{
    Context *context = assignments->context;
    const Assignment *assignment =
        parameter->storage == STORAGE_SHARED ? NULL : assignments_find(assignments, parameter->name);
    if (!assignment)
        return bind_parameter(context, parameter, NULL);
    const Elements given = (parameter->type->kind == TYPE_POINTER ? assigned_elements : assigned_value)(
        assignments, assignment, parameter_data_type(context, parameter));
    return bind_parameter(context, parameter, &given);
}

static void bind_shared_counts(BoundLaunch *launch, Assignments *assignments)
{
    Context *context = assignments->context;
    launch->shared_counts = NEW_ARRAY(context, uint32_t, launch->footprint.slots.count);
    for (size_t i = 0; i < launch->footprint.slots.count; i++) {
        const Variable *variable = launch->footprint.slots.items[i].variable;
        const Assignment *assignment =
            takes_count(variable) ? assignments_find(assignments, variable_public_name(context, variable))
                                  : NULL;
        launch->shared_counts[i] = assignment ? assigned_count(context, assignment) : LAUNCH_DEFAULT_COUNT;
    }
}

bool bind_launch(Module *module, const uint32_t grid[3], Assignments *assignments, BoundLaunch *launch)
{
    const Function *kernel = only_kernel(module);
    *launch = (BoundLaunch){.module = module, .kernel = kernel, .footprint = kernel->footprint};
    set_geometry(launch, grid);
    check_names(kernel, assignments);
    const BufferAccess *access = infer_buffer_access(module, kernel);
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        BoundParameter bound = bind_assigned(assignments, kernel->parameters.items[i]);
        bound.is_written = bound.element && access[i].is_written;
        LIST_PUSH(module->context, &launch->parameters, bound);
    }
    bind_shared_counts(launch, assignments);
    return launch_resolve_counts(module->context, launch_for_checker(launch));
}

Launch *launch_for_checker(const BoundLaunch *launch)
{
    Context *context = launch->module->context;
    Launch *view = NEW(context, Launch);
    *view = (Launch){.kernel = launch->kernel,
                     .arguments = NEW_ARRAY(context, Argument, launch->parameters.count),
                     .shared_counts = launch->shared_counts};
    memcpy(view->grid, launch->grid, sizeof view->grid);
    memcpy(view->block, launch->block, sizeof view->block);
    for (size_t i = 0; i < launch->parameters.count; i++) {
        const Elements *data = &launch->parameters.items[i].data;
        view->arguments[i] = (Argument){.bytes = data->bytes, .size = data->count * data->stride};
    }
    return view;
}
