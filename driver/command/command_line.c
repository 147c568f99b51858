/* Reads the command line. An option that the action does not use is refused, never silently ignored. */
#include "driver/command/command.h"

#include "driver/options.h"

#include <string.h>
#include <unistd.h>

#define FOR(action) (1U << ACTION_##action)
#define FOR_OUTPUTS (FOR(EMIT) | FOR(OBJECT) | FOR(PREPROCESS) | FOR(METADATA))
#define FOR_ALL (~0U)

enum {
    OBJECT,
    PREPROCESS,
    METADATA,
    HELP,
    VERSION,
    OUTPUT,
    HEADER,
    DEPFILE,
    DEPFILE_PATH,
    DEPFILE_PHONY,
    DEPFILE_TARGET,
    DIAGNOSTICS_FILE,
    DUMP_IR,
    GRID,
    DEVICE,
    PRINT,
    SAVE,
    EXPECT,
    TOLERANCE,
    TIME,
    SANITIZE,
    PROFILE,
    MAX_STEPS,
    REGISTERS,
    TIMEOUT,
};

static const Option options[] = {
    {"-c", FORM_FLAG, OBJECT, FOR(OBJECT)},
    {"-E", FORM_FLAG, PREPROCESS, FOR(PREPROCESS)},
    {"--dump-meta", FORM_FLAG, METADATA, FOR(METADATA)},
    {"--help", FORM_FLAG, HELP, FOR_ALL},
    {"-h", FORM_FLAG, HELP, FOR_ALL},
    {"--version", FORM_FLAG, VERSION, FOR_ALL},
    {"-o", FORM_JOINED, OUTPUT, FOR_OUTPUTS},
    {"--header", FORM_EQUALS, HEADER, FOR(OBJECT)},
    {"-MD", FORM_FLAG, DEPFILE, FOR_OUTPUTS},
    {"-MMD", FORM_FLAG, DEPFILE, FOR_OUTPUTS},
    {"-MF", FORM_JOINED, DEPFILE_PATH, FOR_OUTPUTS},
    {"-MP", FORM_FLAG, DEPFILE_PHONY, FOR_OUTPUTS},
    {"-MT", FORM_JOINED, DEPFILE_TARGET, FOR_OUTPUTS},
    {"--diagnostics-file", FORM_EQUALS, DIAGNOSTICS_FILE, FOR_ALL},
    {"--dump-ir", FORM_OPTIONAL, DUMP_IR, FOR(EMIT) | FOR(CHECK)},
    {"--grid", FORM_EQUALS, GRID, FOR(RUN)},
    {"--device", FORM_EQUALS, DEVICE, FOR(RUN)},
    {"--print", FORM_EQUALS, PRINT, FOR(RUN)},
    {"--save", FORM_EQUALS, SAVE, FOR(RUN)},
    {"--expect", FORM_EQUALS, EXPECT, FOR(RUN)},
    {"--tolerance", FORM_EQUALS, TOLERANCE, FOR(RUN)},
    {"--time", FORM_EQUALS, TIME, FOR(RUN)},
    {"--sanitize", FORM_FLAG, SANITIZE, FOR(RUN)},
    {"--profile", FORM_FLAG, PROFILE, FOR(RUN)},
    {"--max-steps", FORM_EQUALS, MAX_STEPS, FOR(RUN)},
    {"--registers", FORM_EQUALS, REGISTERS, FOR(REPORT)},
    {"--timeout", FORM_EQUALS, TIMEOUT, FOR(VERIFY)},
};

static const char *const action_names[] = {
    [ACTION_EMIT] = "-target",    [ACTION_OBJECT] = "-c",
    [ACTION_PREPROCESS] = "-E",   [ACTION_METADATA] = "--dump-meta",
    [ACTION_CHECK] = "check",     [ACTION_VERIFY] = "verify",
    [ACTION_REPORT] = "report",   [ACTION_RUN] = "run",
    [ACTION_DEVICES] = "devices", [ACTION_HELP] = "help",
};

static void choose_action(Command *command, Action action)
{
    if (command->action >= ACTION_HELP)
        return;
    if (command->action != ACTION_EMIT && command->action != action && action < ACTION_HELP)
        REFUSE(command, "'%s' and '%s' cannot be combined", action_names[command->action],
               action_names[action]);
    command->action = action;
}

static Assignment read_buffer_and_file(const Command *command, const Option *option, const char *value)
{
    const char *colon = strchr(value, ':');
    if (!colon || colon == value || !colon[1])
        REFUSE(command, "%s takes NAME:FILE.npy, not '%s'", option->name, value);
    return (Assignment){name_intern_range(command->context, value, (size_t)(colon - value)), colon + 1,
                        false};
}

static const char *read_stage(const Command *command, const char *value)
{
    Text names = {0};
    const char *name = "all";
    for (size_t i = 0; name; name = compile_stage_name(i++)) {
        if (strcmp(name, *value ? value : "lower") == 0)
            return name;
        text_format(command->context, &names, "%s%s", i ? "|" : "", name);
    }
    REFUSE(command, "--dump-ir takes %s, not '%s'", text_string(&names), value);
}

static void apply(Command *command, const Option *option, const char *value)
{
    Context *context = command->context;
    switch (option->id) {
    case OBJECT:
        choose_action(command, ACTION_OBJECT);
        break;
    case PREPROCESS:
        choose_action(command, ACTION_PREPROCESS);
        break;
    case METADATA:
        choose_action(command, ACTION_METADATA);
        break;
    case HELP:
        choose_action(command, ACTION_HELP);
        break;
    case VERSION:
        choose_action(command, ACTION_VERSION);
        break;
    case OUTPUT:
        command->output = value;
        break;
    case HEADER:
        command->header = value;
        break;
    case DEPFILE:
        command->depfile.is_wanted = true;
        break;
    case DEPFILE_PATH:
        command->depfile.is_wanted = true;
        command->depfile.path = value;
        break;
    case DEPFILE_PHONY:
        command->depfile.has_phony_targets = true;
        break;
    case DEPFILE_TARGET:
        LIST_PUSH(context, &command->depfile.targets, value);
        break;
    case DIAGNOSTICS_FILE:
        command->diagnostics_file = value;
        break;
    case DUMP_IR:
        command->compilation.dump_after = read_stage(command, value);
        break;
    case GRID:
        option_dimensions(context, option->name, value, 1U << 31, command->run.grid);
        break;
    case DEVICE:
        command->run.device = value;
        break;
    case PRINT:
        LIST_PUSH(context, &command->run.prints, name_intern(context, value));
        break;
    case SAVE:
        LIST_PUSH(context, &command->run.saves, read_buffer_and_file(command, option, value));
        break;
    case EXPECT:
        LIST_PUSH(context, &command->run.expectations, read_buffer_and_file(command, option, value));
        break;
    case TOLERANCE:
        command->run.tolerance = option_real(context, option->name, value, 0);
        break;
    case TIME:
        command->run.timed_runs = option_number(context, option->name, value, 1, 10000000);
        break;
    case SANITIZE:
        command->run.sanitize = true;
        break;
    case PROFILE:
        command->run.profile = true;
        break;
    case MAX_STEPS:
        command->run.step_limit = option_number(context, option->name, value, 1, INT64_MAX);
        break;
    case REGISTERS:
        analysis_set_registers(&command->analysis, value);
        break;
    case TIMEOUT:
        analysis_set_timeout(&command->analysis, value);
        break;
    }
}

static void read_operand(Command *command, const char *word)
{
    const bool could_be_action = command->action == ACTION_EMIT && !command->inputs.count;
    Suggestion suggestion = {.word = word};
    for (Action action = ACTION_CHECK; could_be_action && action <= ACTION_HELP; action++) {
        if (strcmp(word, action_names[action]) == 0) {
            command->action = action;
            return;
        }
        suggestion_offer(&suggestion, action_names[action]);
    }
    if (suggestion.best && !strchr(word, '.') && access(word, F_OK) != 0)
        REFUSE(command, "unknown command '%s'; did you mean '%s'?", word, suggestion.best);
    const bool takes_values = (FOR(RUN) | FOR(VERIFY) | FOR(REPORT)) & 1U << command->action;
    /* A file that happens to be named like an assignment is given as ./NAME=VALUE. */
    if (takes_values && is_assignment(word) && (command->inputs.count || access(word, F_OK) != 0))
        assignments_add(&command->analysis.assignments, word);
    else
        LIST_PUSH(command->context, &command->inputs, word);
}

static void check_operands(const Command *command)
{
    const size_t count = command->inputs.count;
    if (command->action == ACTION_DEVICES) {
        if (count)
            REFUSE(command, "'devices' takes no file");
        return;
    }
    if (!count)
        REFUSE(command, "no input file; 'kcc --help' shows how to begin");
    const bool has_no_goal = command->action == ACTION_EMIT && !command->compilation.has_target &&
                             !command->compilation.dump_after;
    const char *extension = strrchr(command->inputs.items[0], '.');
    if (has_no_goal && extension && strcmp(extension, ".cu") == 0)
        REFUSE(command,
               "to build '%s' as a whole program, use kcc-nvcc; for its kernels alone, say what to make of "
               "them: "
               "-target=cuda|opencl|metal|llvm, -c, or a command such as 'check' or 'run'",
               command->inputs.items[0]);
    if (count > 1 && command->action != ACTION_CHECK && command->action != ACTION_VERIFY)
        REFUSE(command, "'%s' takes one file, but there are '%s' and '%s'", action_names[command->action],
               command->inputs.items[0], command->inputs.items[1]);
    if (has_no_goal)
        REFUSE(command,
               "say what to make of '%s': -target=cuda|opencl|metal|llvm, -c, or a command such as 'check' "
               "or 'run'",
               command->inputs.items[0]);
}

void read_command_line(Command *command, const char *const *words, size_t count)
{
    OptionReader reader = {command->context, words, count, 0};
    LIST_OF(const Option *) given = {0};
    bool options_ended = false;
    command->run.tolerance = -1;
    while (reader.next < count) {
        const char *word = words[reader.next], *value;
        const Option *option;
        if (options_ended || word[0] != '-' || !word[1]) {
            read_operand(command, words[reader.next++]);
        } else if (strcmp(word, "--") == 0) {
            options_ended = true;
            reader.next++;
        } else if ((option = option_take(&reader, options, COUNT_OF(options), &value))) {
            apply(command, option, value);
            LIST_PUSH(command->context, &given, option);
        } else if (!option_take_for_compilation(&reader, &command->compilation)) {
            option_refuse(&reader, options, COUNT_OF(options));
        }
    }
    if (command->action >= ACTION_HELP)
        return;
    check_operands(command);
    for (size_t i = 0; i < given.count; i++)
        if (!(given.items[i]->uses >> command->action & 1))
            REFUSE(command, "%s has no meaning with '%s'", given.items[i]->name,
                   action_names[command->action]);
}
