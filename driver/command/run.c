/* `kcc run`: one kernel, one launch, on a device or under the interpreter. */
#include "driver/command/run.h"

#include "driver/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool is_interpreted(const Command *command)
{
    return command->run.sanitize || command->run.profile;
}

/* The devices `sanitize` and `profile` mean the options of those names, whether --device or KCC_DEVICE names
 * them. */
static void recognize_checking_device(Command *command)
{
    const char *const names[] = {command->run.device, getenv("KCC_DEVICE")};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const bool sanitize = names[i] && strcmp(names[i], "sanitize") == 0;
        const bool profile = names[i] && strcmp(names[i], "profile") == 0;
        command->run.sanitize |= sanitize;
        command->run.profile |= profile;
        if (i == 0 && (sanitize || profile))
            command->run.device = NULL;
    }
}

/* Chooses the target to compile for. The interpreter accepts any target, whose predefined macros then
 * apply. */
static Target choose_target(Command *command)
{
    static const char *const devices[] = {
        [TARGET_LLVM] = "cpu", [TARGET_CUDA] = "cuda", [TARGET_OPENCL] = "opencl"};
    const Compilation *compilation = &command->compilation;
    Target target = compilation->settings.target;
    if (command->run.device) {
        const char *kind =
            context_copy_text(command->context, command->run.device, strcspn(command->run.device, ":"));
        for (target = 0; target < COUNT_OF(devices) && strcmp(kind, devices[target]) != 0;)
            target++;
        if (target == COUNT_OF(devices))
            REFUSE(
                command,
                "--device takes cpu, cuda or opencl, perhaps with :INDEX, or sanitize or profile, not '%s'",
                command->run.device);
        if (compilation->has_target && compilation->settings.target != target)
            REFUSE(command, "--device=%s cannot run code for -target=%s", kind,
                   target_name(compilation->settings.target));
    } else if (target < COUNT_OF(devices)) {
        command->run.device = devices[target];
    } else if (!is_interpreted(command)) {
        REFUSE(command, "there is no Metal device to run on");
    }
    return target;
}

static void check_options(const Command *command)
{
    if (!command->run.grid[0])
        REFUSE(command, "'run' needs --grid=X[,Y[,Z]], the number of blocks");
    if (is_interpreted(command) && command->run.timed_runs)
        REFUSE(command, "--time cannot be combined with --sanitize or --profile, which do not run real code");
    if (!is_interpreted(command) && command->run.step_limit)
        REFUSE(command, "--max-steps needs --sanitize or --profile");
}

static void show_progress(uint64_t blocks_done, uint64_t block_count, void *data)
{
    progress_show(data, blocks_done, block_count);
}

static void print_kernel_output(const char *text, size_t length, void *data)
{
    progress_erase(data);
    fwrite(text, 1, length, stdout);
}

static void run_interpreted(Run *run)
{
    Command *command = run->command;
    Progress progress = {0};
    progress_start(&progress, run->launch.kernel->name, 0);
    const InterpreterRequest request = {.sanitize = command->run.sanitize,
                                        .profile = command->run.profile,
                                        .step_limit = command->run.step_limit,
                                        .print = print_kernel_output,
                                        .progress = progress.is_terminal ? show_progress : NULL,
                                        .data = &progress};
    Text profile = {0};
    interpret_launch(run->launch.module, launch_for_checker(&run->launch), &request,
                     command->compilation.diagnostic_format, &profile);
    progress_erase(&progress);
    if (diagnostics_error_count(command->context))
        return;
    run_show_results(run, !request.profile);
    command_add_output(command, NULL, &profile);
}

void command_run(Command *command)
{
    recognize_checking_device(command);
    check_options(command);
    Module *module = (command->run.sanitize ? compile_module_to_sanitize
                                            : compile_module)(&command->compilation, choose_target(command));
    Run run = {.command = command};
    if (!module || !bind_launch(module, command->run.grid, &command->analysis.assignments, &run.launch))
        return;
    /* Before the launch, so that a typing mistake does not cost a long run. */
    run_check_result_names(&run);
    if (is_interpreted(command))
        run_interpreted(&run);
    else if (run_on_device(&run))
        run_show_results(&run, true);
}
