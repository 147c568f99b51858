/* Runs one launch of a host program in the interpreter. */
#include "driver/checking/session.h"

#include "checker/interpreter/interpreter.h"
#include "driver/analyses.h"
#include "driver/options.h"

#include <inttypes.h>
#include <stdlib.h>

/* Real programs have blocks that loop for seconds on a GPU. */
#define WHOLE_PROGRAM_STEP_LIMIT UINT64_C(20000000000)

typedef struct {
    CheckSession *session;
    const CheckedLaunch *wanted;
    const KernelHabits *habits;    /* NULL unless the host supervises the launch */
    const uint64_t *chosen_blocks; /* NULL for all */
    uint64_t chosen_count;
    bool *has_outgrown_sample; /* as in Launch */
    bool is_continued;         /* Other blocks of the launch have been interpreted. */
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
                     .number = check->session->launch_count,
                     .chosen_blocks = check->chosen_blocks,
                     .chosen_count = check->chosen_count,
                     .has_outgrown_sample = check->has_outgrown_sample,
                     .is_cooperative = wanted->request->is_cooperative,
                     .fault = wanted->request->supervision ? &wanted->request->supervision->fault : NULL};
    memcpy(launch.grid, wanted->grid, sizeof launch.grid);
    memcpy(launch.block, wanted->block, sizeof launch.block);
    for (size_t i = 0; i < kernel->footprint.slots.count; i++)
        launch.shared_counts[i] = wanted->shared_counts[i];
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        if (parameter->storage == STORAGE_SHARED)
            continue;
        if (parameter->type->kind == TYPE_POINTER)
            launch.arguments[i] = (Argument){.host_buffer = wanted->arguments[i].buffer,
                                             .address = (uintptr_t)wanted->arguments[i].value};
        else
            launch.arguments[i] = (Argument){.bytes = (unsigned char *)wanted->arguments[i].value,
                                             .size = parameter->type->size};
    }
    return launch;
}

static void print_kernel_output(const char *text, size_t length, void *data)
{
    const LaunchCheck *check = data;
    progress_erase(&check->session->progress);
    FILE *output = check->wanted->request->output;
    fwrite(text, 1, length, output ? output : stdout);
}

static void show_progress(uint64_t blocks_done, uint64_t block_count, void *data)
{
    CheckSession *session = ((const LaunchCheck *)data)->session;
    /* It would spoil a stream of JSON. */
    if (!session->log.is_silent && (session->log.format == FORMAT_TEXT || session->log.file))
        progress_show(&session->progress, blocks_done, block_count);
}

/* The interpreter does not tell an atomic load from a plain one. */
static void pass_on_touch(const unsigned char *start, uint64_t size, AccessKind kind, void *data)
{
    const LaunchCheck *check = data;
    const unsigned kinds[] = {[ACCESS_READ] = check->habits->loads_atomically ? KCC_TOUCH_IS_ATOMIC : 0,
                              [ACCESS_WRITE] = KCC_TOUCH_WRITES,
                              [ACCESS_ATOMIC] = KCC_TOUCH_WRITES | KCC_TOUCH_IS_ATOMIC};
    const kcc_supervision *supervision = check->wanted->request->supervision;
    supervision->touch(start, size, kinds[kind], supervision->data);
}

static void interpret_wanted(void *data)
{
    LaunchCheck *check = data;
    Module module = *check->wanted->image->module;
    sources_borrow(check->context, module.context);
    diagnostics_inherit_options(check->context, module.context);
    module.context = check->context;
    const Launch launch = describe_launch(check);
    CheckSession *session = check->session;
    const bool sums_profile = check->wanted->profile && session->is_whole_program;
    if (sums_profile)
        context_diagnostics(check->context)->choices[DIAGNOSTIC_BANK_CONFLICT] = -1;
    const InterpreterRequest how = {.sanitize = !check->wanted->profile,
                                    .profile = check->wanted->profile,
                                    .step_limit = session->step_limit || !session->is_whole_program
                                                      ? session->step_limit
                                                      : WHOLE_PROGRAM_STEP_LIMIT,
                                    .print = print_kernel_output,
                                    .progress = show_progress,
                                    .touch = check->habits && !check->wanted->profile ? pass_on_touch : NULL,
                                    .data = check};
    progress_start(&session->progress, launch.kernel->name, session->launch_count);
    const Profile *profile =
        interpret_launch(&module, &launch, &how, session->log.format, sums_profile ? NULL : &check->profile);
    if (sums_profile)
        program_add_profile(session, check->wanted->image->module, launch.kernel, profile,
                            !check->is_continued);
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
    Context *context = check->context;
    const CheckedLaunch *wanted = check->wanted;
    const Function *kernel = wanted->image->kernels.items[wanted->kernel];
    const Diagnostics *findings = context_diagnostics(context);
    if (findings->list.count == 0)
        return;
    const Span host_line = host_line_span(context, wanted->request->file, wanted->request->line);
    for (size_t i = 0; i < findings->list.count; i++)
        diagnostic_note(context, findings->list.items[i], host_line.file ? host_line : kernel->span,
                        "in launch %" PRIu64 " of the program: kernel '%s', grid %s, block %s",
                        check->session->launch_count, kernel->name, dimensions_text(context, wanted->grid),
                        dimensions_text(context, wanted->block));
}

static void check_launch(void *data)
{
    LaunchCheck *check = data;
    Context *const contexts[] = {check->context, check->session->log.context};
    contexts_guard(contexts, COUNT_OF(contexts), interpret_wanted, check);
    progress_erase(&check->session->progress);
    note_launch(check);
}

static bool has_ended_launch(Context *context)
{
    return diagnostics_hold(context, DIAGNOSTIC_STEP_LIMIT) ||
           diagnostics_hold(context, DIAGNOSTIC_BARRIER_DIVERGENCE) ||
           diagnostics_hold(context, DIAGNOSTIC_LIMIT);
}

static kcc_status interpret_blocks(LaunchCheck check)
{
    check.context = context_create();
    if (!check.context)
        return KCC_ERROR_MEMORY;
    context_run(check.context, check_launch, &check);
    kcc_supervision *supervision = check.wanted->request->supervision;
    if (supervision && !supervision->fault && diagnostics_hold(check.context, DIAGNOSTIC_ASSERTION))
        supervision->fault = KCC_FAULT_ASSERTION;
    const kcc_status status =
        session_report(check.session, check.context, supervision ? 1 : 0, &check.profile);
    if (supervision)
        supervision->is_cut_short =
            status == KCC_ERROR_MEMORY || supervision->fault || has_ended_launch(check.context);
    context_destroy(check.context);
    return status;
}

/* ---- Launches of which only some blocks are checked ---- */

typedef struct {
    CheckSession *session;
    const CheckedLaunch *wanted;
    const KernelHabits *habits;
    Sample sample;
} SampleChoice;

static void choose_sample(void *data)
{
    SampleChoice *choice = data;
    const CheckedLaunch *wanted = choice->wanted;
    Context *context = choice->session->log.context;
    Sampling *sampling = &choice->session->sampling;
    const Launch launch = {.kernel = wanted->image->kernels.items[wanted->kernel],
                           .grid = {wanted->grid[0], wanted->grid[1], wanted->grid[2]},
                           .is_cooperative = wanted->request->is_cooperative};
    const bool was_whole = sampling->checked_blocks == sampling->offered_blocks;
    choice->habits = kernel_habits(context, sampling, launch.kernel);
    wanted->request->supervision->may_signal = choice->habits->may_signal;
    choice->sample = sampling_choose(context, sampling, &launch, wanted->request->line);
    /* A document has no summary, and its reader must not believe that all was checked. */
    if (was_whole && sampling->checked_blocks < sampling->offered_blocks &&
        choice->session->log.format != FORMAT_TEXT) {
        const kcc_remark remark = {wanted->request->file, wanted->request->line,
                                   "from this launch on, KCC_SAMPLE_BLOCKS leaves some blocks unchecked"};
        program_report(choice->session, &(kcc_host_finding){"undecided", true, &remark, 1, 0});
    }
}

/* Runs the gaps between the chosen blocks. */
static bool run_unchecked(const kcc_supervision *supervision, const Sample *sample)
{
    if (!sample->chosen)
        return sample->chosen_count ||
               supervision->run_unchecked(0, sample->unchecked_end, supervision->data);
    for (uint64_t turn = 0; turn < sample->chosen_count; turn++) {
        const uint64_t first = sample->chosen[turn] + 1;
        const uint64_t end =
            turn + 1 < sample->chosen_count ? sample->chosen[turn + 1] : sample->unchecked_end;
        if (first < end && !supervision->run_unchecked(first, end, supervision->data))
            return false;
    }
    return true;
}

kcc_status session_launch(CheckSession *session, const CheckedLaunch *launch)
{
    LaunchCheck check = {.session = session, .wanted = launch};
    const kcc_supervision *supervision = launch->request->supervision;
    session->launch_count++;
    if (!supervision)
        return interpret_blocks(check);

    SampleChoice choice = {.session = session, .wanted = launch};
    if (!context_guard(session->log.context, choose_sample, &choice))
        return KCC_ERROR_MEMORY;
    const Sample *sample = &choice.sample;
    check.habits = choice.habits;
    check.chosen_blocks = sample->chosen;
    check.chosen_count = sample->chosen_count;
    bool has_outgrown_sample = false;
    check.has_outgrown_sample = sample->chosen && choice.habits->may_wait ? &has_outgrown_sample : NULL;
    kcc_status status = sample->chosen_count ? interpret_blocks(check) : KCC_OK;
    if (has_outgrown_sample) {
        session->sampling.checked_blocks += sample->unchecked_end - sample->chosen_count;
    } else if (!supervision->is_cut_short && run_unchecked(supervision, sample) &&
               sample->unchecked_end < (uint64_t)launch->grid[0] * launch->grid[1] * launch->grid[2]) {
        check.has_outgrown_sample = NULL;
        check.chosen_blocks = &sample->unchecked_end;
        check.chosen_count = 1;
        check.is_continued = true;
        const kcc_status last = interpret_blocks(check);
        status = last == KCC_OK ? status : last;
    }
    free(sample->chosen);
    return status;
}
