/* Compiles an image's sources as far as the interpreter needs, and runs a host program's launches of it. */
#include "driver/checking/session.h"

#include "checker/launch_description.h"
#include "driver/analyses.h"
#include "driver/archive.h"
#include "driver/options.h"
#include "driver/results.h"
#include "ir/query.h"
#include "passes/metadata/pack.h"

#include <inttypes.h>

typedef struct CheckedImage {
    kcc_program *program; /* whose context holds all this */
    const Module *module;
    FunctionList kernels;
    Text metadata;
} CheckedImage;

typedef struct {
    const kcc_image *image;
    kcc_program *program;
    CheckedImage *loaded;
} Loading;

static void compile_sources(void *data)
{
    Loading *loading = data;
    Context *context = loading->program->context;
    Compilation *compilation = NEW(context, Compilation);
    compilation_start(compilation, context);
    archive_unpack(compilation, loading->image->source_archive, loading->image->source_archive_size);

    /* The build has shown the warnings, and under -Werror a later release's new ones must not refuse the
     * image. */
    Diagnostics *diagnostics = context_diagnostics(context);
    const bool was_silent = diagnostics->silence_warnings;
    diagnostics->silence_warnings = true;
    /* The target chooses the macros. An image with no CPU code may not have compiled with the CPU's. */
    const Target target = loading->image->cpu_metadata  ? TARGET_LLVM
                          : loading->image->cuda_source ? TARGET_CUDA
                                                        : TARGET_OPENCL;
    Module *module = compile_module_to_sanitize(compilation, target);
    diagnostics->silence_warnings = was_silent;
    if (!module)
        return;
    /* It is launched as CPU code is, with no parameters added by a lowering. */
    Settings *settings = NEW(context, Settings);
    *settings = *module->settings;
    settings->target = TARGET_LLVM;
    module->settings = settings;

    CheckedImage *loaded = NEW(context, CheckedImage);
    *loaded = (CheckedImage){loading->program, module, module_kernels(module), metadata_pack(module)};
    loading->loaded = loaded;
}

kcc_status session_load(const kcc_image *image, CheckedImage **loaded, ByteRange *metadata)
{
    Loading loading = {image, program_create(), NULL};
    if (!loading.program)
        return KCC_ERROR_MEMORY;
    context_run(loading.program->context, compile_sources, &loading);
    if (!loading.loaded)
        return results_keep(program_finish(loading.program, FORMAT_TEXT), KCC_ERROR_BUILD);
    *loaded = loading.loaded;
    *metadata =
        (ByteRange){(const unsigned char *)loading.loaded->metadata.bytes, loading.loaded->metadata.length};
    return KCC_OK;
}

void session_unload(CheckedImage *loaded)
{
    kcc_program_free(loaded->program);
}

/* ---- Launching ---- */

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
                     .host_buffers = &check->session->buffers};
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
    /* The table of buffers sorts itself, in the session's memory, when the interpreter first asks. */
    Context *const contexts[] = {check->context, check->session->buffers.context};
    contexts_guard(contexts, COUNT_OF(contexts), interpret_wanted, check);
    context_diagnostics(check->context)->out_of_memory |= context_diagnostics(contexts[1])->out_of_memory;
    context_diagnostics(contexts[1])->out_of_memory = false;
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
