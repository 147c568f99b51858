/* The `kcc` command from start to finish: read the words, act, write the results, report, and exit. */
#include "driver/command/command.h"

#include "config.h"

enum { STATUS_SUCCESS, STATUS_FAILURE, STATUS_USAGE, STATUS_UNDECIDED };

typedef struct {
    Command command;
    const char *const *words;
    size_t word_count;
    const char *input; /* the one being worked on */
} Invocation;

static void command_verify(Command *command)
{
    command->is_undecided |=
        verify_kernels(&command->compilation, &command->analysis, &command->standard_output);
}

static void command_report(Command *command)
{
    report_kernels(&command->compilation, &command->analysis, &command->standard_output);
}

static void act_on_input(void *data)
{
    static void (*const actions[])(Command *) = {
        [ACTION_EMIT] = command_emit,     [ACTION_OBJECT] = command_emit, [ACTION_PREPROCESS] = command_emit,
        [ACTION_METADATA] = command_emit, [ACTION_CHECK] = command_check, [ACTION_VERIFY] = command_verify,
        [ACTION_REPORT] = command_report, [ACTION_RUN] = command_run,
    };
    Invocation *invocation = data;
    Command *command = &invocation->command;
    if (compilation_set_source(&command->compilation, invocation->input, NULL, 0))
        actions[command->action](command);
}

static bool has_errors(Context *context)
{
    const Diagnostics *diagnostics = context_diagnostics(context);
    for (size_t i = 0; i < diagnostics->list.count; i++)
        if (diagnostics->list.items[i]->level == LEVEL_ERROR)
            return true;
    return diagnostics->out_of_memory;
}

static void act(void *data)
{
    Invocation *invocation = data;
    Command *command = &invocation->command;
    read_command_line(command, invocation->words, invocation->word_count);
    if (command->action == ACTION_HELP)
        command_help(command);
    else if (command->action == ACTION_VERSION)
        text_append(command->context, &command->standard_output, PACKAGE_STRING "\n");
    else if (command->action == ACTION_DEVICES)
        command_devices(command);
    for (size_t i = 0; i < command->inputs.count && command->action < ACTION_DEVICES; i++) {
        invocation->input = command->inputs.items[i];
        command->analysis.has_later_files = i + 1 < command->inputs.count;
        diagnostics_begin_file(command->context);
        context_guard(command->context, act_on_input, invocation);
    }
    command_flush(command);
    if (!has_errors(command->context))
        command_write_files(command);
}

int main(int count, char **words)
{
    command_handle_signals();
    Context *context = context_create();
    int status = STATUS_FAILURE;
    if (context && count > 0) {
        Invocation invocation = {
            .command = {.context = context,
                        .analysis = {.assignments = {.context = context}, .command_name = words[0]}},
            .words = (const char *const *)words + 1,
            .word_count = (size_t)count - 1};
        compilation_start(&invocation.command.compilation, context);
        context_run(context, act, &invocation);
        context_guard(context, command_write_diagnostics, &invocation.command);
        if (diagnostics_hold(context, DIAGNOSTIC_USAGE))
            status = STATUS_USAGE;
        else if (!has_errors(context))
            status = invocation.command.is_undecided ? STATUS_UNDECIDED : STATUS_SUCCESS;
    }
    if (!context || context_diagnostics(context)->out_of_memory)
        command_say_out_of_memory();
    context_destroy(context);
    return status;
}
