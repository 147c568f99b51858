/* `kcc run` on a real device: compiles an image in memory and launches it as any host program would. */
#include "driver/command/run.h"

#include "driver/command/guard_pages.h"
#include "ir/query.h"

#include <kcc/runtime.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Run *run;
    Context *context;
    kcc_device *device;
    kcc_image image;
    LIST_OF(kcc_argument) arguments;
    kcc_buffer **buffers;          /* for each parameter */
    const GuardedBuffer **guarded; /* for each parameter, but only on the CPU */
} DeviceRun;

static void require(const DeviceRun *state, kcc_status status)
{
    if (status == KCC_OK)
        return;
    const DiagnosticKind kind = status == KCC_ERROR_ASSERTION ? DIAGNOSTIC_ASSERTION : DIAGNOSTIC_LAUNCH;
    char *rest = context_copy_string(state->context, kcc_last_error());
    Diagnostic *error = diagnose(state->context, kind, NO_SPAN, "%s", strsep(&rest, "\n"));
    /* The lines that follow are a compiler's log. */
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line)
            diagnostic_note(state->context, error, NO_SPAN, "%s", line);
    if (status == KCC_ERROR_DEVICE)
        suggest_sanitizer(state->context, error);
    context_abandon(state->context);
}

static void close_device(void *device)
{
    kcc_close(device);
}

static void free_buffer(void *buffer)
{
    kcc_free(buffer);
}

static kcc_buffer *upload(DeviceRun *state, size_t index)
{
    const Elements *data = &state->run->launch.parameters.items[index].data;
    const size_t size = data->count * data->stride;
    kcc_buffer *buffer;
    if (kcc_describe(state->device)->kind == KCC_DEVICE_CPU) {
        const GuardedBuffer *guarded = state->guarded[index] = guard_buffer(state->context, size, index);
        memcpy(guarded->bytes, data->bytes, size);
        require(state, kcc_wrap(state->device, guarded->bytes, size, &buffer));
    } else {
        require(state, kcc_upload(state->device, data->bytes, size, &buffer));
    }
    context_defer(state->context, free_buffer, buffer);
    return state->buffers[index] = buffer;
}

static kcc_argument shared_argument(const DeviceRun *state, const Variable *array)
{
    const Run *run = state->run;
    size_t slot = 0;
    while (run->launch.footprint.slots.items[slot].variable != array)
        slot++;
    return (kcc_argument){KCC_ARGUMENT_SHARED, variable_public_name(state->context, array),
                          run->launch.shared_counts[slot]};
}

static void prepare_arguments(DeviceRun *state)
{
    const Run *run = state->run;
    Map parameters = {0};
    state->buffers = NEW_ARRAY(state->context, kcc_buffer *, run->launch.parameters.count);
    state->guarded = NEW_ARRAY(state->context, const GuardedBuffer *, run->launch.parameters.count);
    for (size_t i = 0; i < run->launch.parameters.count; i++) {
        const BoundParameter *bound = &run->launch.parameters.items[i];
        kcc_argument argument = {KCC_ARGUMENT_VALUE, bound->data.bytes, bound->data.stride};
        if (bound->element)
            argument = (kcc_argument){KCC_ARGUMENT_BUFFER, upload(state, i), 0};
        else if (bound->parameter->storage == STORAGE_SHARED)
            argument = shared_argument(state, bound->parameter);
        LIST_PUSH(state->context, &state->arguments, argument);
        map_add(state->context, &parameters, bound->parameter);
    }
    for (size_t i = 0; i < run->launch.footprint.slots.count; i++) {
        const Variable *array = run->launch.footprint.slots.items[i].variable;
        if (variable_is_dynamic(array) && !array->formula && !map_get(&parameters, array))
            LIST_PUSH(state->context, &state->arguments, shared_argument(state, array));
    }
}

/* Returns the kernel's time in milliseconds, once it has ended. */
static double launch_once(const DeviceRun *state)
{
    const BoundLaunch *wanted = &state->run->launch;
    double milliseconds = 0;
    kcc_launch launch = {.milliseconds = &milliseconds};
    memcpy(launch.grid, wanted->grid, sizeof launch.grid);
    memcpy(launch.block, wanted->block, sizeof launch.block);
    require(state, kcc_launch_kernel(state->device, &state->image, wanted->kernel->name, launch,
                                     state->arguments.items, state->arguments.count));
    return milliseconds;
}

static void download_results(const DeviceRun *state)
{
    const Run *run = state->run;
    for (size_t i = 0; i < run->launch.parameters.count; i++) {
        const Variable *parameter = run->launch.parameters.items[i].parameter;
        const Elements *data = &run->launch.parameters.items[i].data;
        if (state->guarded[i] && !guard_is_intact(state->guarded[i]))
            suggest_sanitizer(state->context, diagnose(state->context, DIAGNOSTIC_OUT_OF_BOUNDS,
                                                       parameter->span, "kernel '%s' wrote outside '%s'",
                                                       run->launch.kernel->name, parameter->name));
        if (state->buffers[i])
            require(state, kcc_download(state->buffers[i], data->bytes, data->count * data->stride));
    }
}

static int compare_times(const void *left, const void *right)
{
    const double first = *(const double *)left, second = *(const double *)right;
    return (first > second) - (first < second);
}

static const char *time_launches(const DeviceRun *state, uint64_t count)
{
    double *times = NEW_ARRAY(state->context, double, count);
    for (uint64_t i = 0; i < count; i++)
        times[i] = launch_once(state);
    qsort(times, count, sizeof *times, compare_times);
    return context_format(state->context, "time_ms min=%.6f median=%.6f\n", times[0],
                          (times[(count - 1) / 2] + times[count / 2]) / 2);
}

bool run_on_device(Run *run)
{
    Command *command = run->command;
    DeviceRun *state = NEW(command->context, DeviceRun);
    *state = (DeviceRun){.run = run, .context = command->context};
    if (!compile_lower(&command->compilation, run->launch.module) ||
        !compile_into_image(run->launch.module, &state->image))
        return false;
    require(state, kcc_open(command->run.device, &state->device));
    context_defer(state->context, close_device, state->device);
    require(state, kcc_load(state->device, &state->image));
    prepare_arguments(state);
    catch_kernel_crashes(command, run->launch.kernel);
    launch_once(state);
    download_results(state);
    if (diagnostics_error_count(state->context))
        return false;
    if (command->run.timed_runs)
        run->timing = time_launches(state, command->run.timed_runs);
    return true;
}
