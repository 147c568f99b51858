/* Runs one launch of a host program in the interpreter. */
#include "driver/checking/session.h"

#include "checker/launch_description.h"
#include "driver/analyses.h"
#include "driver/options.h"

#include <inttypes.h>

typedef struct {
    CheckSession *session;
    const CheckedLaunch *wanted;
    Context *context;
    Text profile;
} LaunchCheck;

static Launch describe_launch(const LaunchCheck *check)
{
    const CheckedLaunch *wanted = check->wanted;
    const Function *kernel = wanted->image->kernels.items[wanted->kernel];
    Launch launch = {.kernel = kernel,
                     .arguments = NEW_ARRAY(check->context, Argument, kernel->parameters.count),
                     .shared_counts = NEW_ARRAY(check->context, uint32_t, kernel->footprint.slots.count),
                     .host_buffers = &check->session->buffers,
                     .table_buffers = &wanted->image->table_buffers,
                     .number = check->session->launch_count};
    memcpy(launch.grid, wanted->grid, sizeof launch.grid);
    memcpy(launch.block, wanted->block, sizeof launch.block);
    for (size_t i = 0; i < kernel->footprint.slots.count; i++)
        launch.shared_counts[i] = wanted->shared_counts[i];
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        if (parameter->storage == STORAGE_SHARED)
            continue;
        if (parameter->type->kind == TYPE_POINTER)
            launch.arguments[i].host_buffer = wanted->arguments[i];
        else
            launch.arguments[i] =
                (Argument){.bytes = (unsigned char *)wanted->arguments[i], .size = parameter->type->size};
    }
    return launch;
}

static void print_kernel_output(const char *text, size_t length, void *data)
{
    (void)data;
    fwrite(text, 1, length, stdout);
}

static void interpret_wanted(void *data)
{
    LaunchCheck *check = data;
    Module module = *check->wanted->image->module;
    sources_borrow(check->context, module.context);
    diagnostics_inherit_options(check->context, module.context);
    module.context = check->context;
    const Launch launch = describe_launch(check);
    const InterpreterRequest how = {.sanitize = !check->wanted->profile,
                                    .profile = check->wanted->profile,
                                    .step_limit = check->session->step_limit,
                                    .print = print_kernel_output};
    interpret_launch(&module, &launch, &how, check->session->log.format, &check->profile);
    /* On any other device, even the handle of a freed buffer is gone. */
    for (size_t i = 0; i < launch.kernel->parameters.count; i++) {
        const Variable *parameter = launch.kernel->parameters.items[i];
        const HostBuffer *buffer = launch.arguments[i].host_buffer;
        if (buffer && buffer->is_freed && !diagnostics_hold(check->context, DIAGNOSTIC_USE_AFTER_FREE))
            diagnose(check->context, DIAGNOSTIC_USE_AFTER_FREE, parameter->span,
                     "the host passes a buffer that it has freed as '%s'", parameter->name);
    }
}

static void note_launch(const LaunchCheck *check)
{
    const CheckedLaunch *wanted = check->wanted;
    const Function *kernel = wanted->image->kernels.items[wanted->kernel];
    const Diagnostics *findings = context_diagnostics(check->context);
    for (size_t i = 0; i < findings->list.count; i++)
        diagnostic_note(check->context, findings->list.items[i], kernel->span,
                        "in launch %" PRIu64 " of the program: kernel '%s', grid %s, block %s",
                        check->session->launch_count, kernel->name,
                        dimensions_text(check->context, wanted->grid),
                        dimensions_text(check->context, wanted->block));
}

static void check_launch(void *data)
{
    LaunchCheck *check = data;
    context_guard(check->context, interpret_wanted, check);
    note_launch(check);
}

kcc_status session_launch(CheckSession *session, const CheckedLaunch *launch)
{
    LaunchCheck check = {session, launch, context_create(), {0}};
    if (!check.context)
        return KCC_ERROR_MEMORY;
    session->launch_count++;
    context_run(check.context, check_launch, &check);
    const kcc_status status = session_report(session, check.context, &check.profile);
    context_destroy(check.context);
    return status;
}
