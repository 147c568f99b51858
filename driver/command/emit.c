/* The actions that turn one file into another (-target, -c, -E, --dump-meta), and `kcc check`. */
#include "driver/command/command.h"

#include "codegen/host/header.h"
#include "passes/metadata/dump.h"
#include "passes/metadata/pack.h"

#include <string.h>

static bool make_text(Compilation *compilation, Text *output)
{
    Module *module = compile_lowered_module(compilation, compilation->settings.target);
    if (!compilation->dump_after)
        return module && compile_text(module, output);
    *output = compilation->dump;
    return true;
}

static bool make_metadata(Compilation *compilation, Text *output)
{
    const char *target = compilation->has_target ? target_name(compilation->settings.target) : NULL;
    Text carrier = {.bytes = (char *)compilation->source.text, .length = compilation->source.length};
    /* Emitted CUDA or OpenCL is also valid source. Its embedded metadata is used, unless -x asks to compile
     * it. */
    if (compilation->has_dialect || !metadata_is_present(carrier.bytes, carrier.length)) {
        const Module *module = compile_lowered_module(compilation, compilation->settings.target);
        if (!module)
            return false;
        carrier = metadata_pack(module);
    }
    return compile_metadata_json(compilation->context, &carrier, target, compilation->source.path, output);
}

static bool make_object(Command *command, Text *output)
{
    const char *input = command->inputs.items[0];
    if (!command->output && strcmp(input, "-") == 0)
        diagnose_fatal(command->context, DIAGNOSTIC_USAGE, NO_SPAN,
                       "-c needs -o when it reads standard input");
    if (!command->output)
        command->output = replace_extension(command->context, basename(input), ".o");
    Text header = {0};
    const char *prefix = host_prefix(command->context, command->header ? command->header : command->output);
    if (!compile_object(&command->compilation, prefix, output, command->header ? &header : NULL))
        return false;
    if (command->header)
        command_add_output(command, command->header, &header);
    return true;
}

static bool make_output(Command *command, Text *output)
{
    switch (command->action) {
    case ACTION_OBJECT:
        return make_object(command, output);
    case ACTION_PREPROCESS:
        return compile_preprocess_only(&command->compilation, output);
    case ACTION_METADATA:
        return make_metadata(&command->compilation, output);
    default:
        return make_text(&command->compilation, output);
    }
}

void command_emit(Command *command)
{
    Text output = {0};
    if (make_output(command, &output)) {
        command_add_depfile(command, command->output);
        command_add_output(command, command->output, &output);
    }
}

void command_check(Command *command)
{
    Compilation *compilation = &command->compilation;
    Module *module = compile_lowered_module(compilation, compilation->settings.target);
    command_add_output(command, NULL, &compilation->dump);
    compilation->dump = (Text){0};
    /* The warnings of -Wperformance come from generating CPU code. A source target's warnings all come from
     * stages that have run by now. */
    if (module && module->settings->target == TARGET_LLVM &&
        diagnostic_is_enabled(command->context, DIAGNOSTIC_PERFORMANCE))
        compile_text(module, &(Text){0});
}
