/* `kcc-stages run ...` is `kcc run` with this file in place of its devices. It runs the launch under the
 * sanitizer, then evaluates the thread program after each stage, and names the first whose results differ.
 * What it prints and saves are the interpreter's results. */
#include "tests/cpu/evaluator/evaluator.h"

#include "checker/interpreter/interpreter.h"
#include "codegen/cpu/ssa/print.h"
#include "codegen/cpu/ssa/stages.h"
#include "driver/command/run.h"

#include <inttypes.h>

typedef struct {
    const Launch *expected; /* as the interpreter left it */
    Launch initial;
    Text latest; /* the program that was last evaluated */
} Comparison;

static Launch copy_launch(Context *context, const Launch *launch)
{
    Launch copy = *launch;
    copy.arguments = NEW_ARRAY(context, Argument, launch->kernel->parameters.count);
    for (size_t index = 0; index < launch->kernel->parameters.count; index++) {
        const Argument *argument = &launch->arguments[index];
        if (argument->bytes)
            copy.arguments[index] = (Argument){.bytes = memcpy(context_allocate(context, argument->size, 1),
                                                               argument->bytes, argument->size),
                                               .size = argument->size};
    }
    return copy;
}

static void compare_stage(const ThreadProgram *program, const char *stage, void *data)
{
    Comparison *comparison = data;
    Text text = {0};
    print_program(program, &text);
    if (strcmp(text_string(&text), text_string(&comparison->latest)) == 0)
        return;
    comparison->latest = text;

    const Launch launch = copy_launch(program->context, &comparison->initial);
    evaluate_program(program, stage, &launch);
    for (size_t index = 0; index < launch.kernel->parameters.count; index++) {
        const Variable *parameter = launch.kernel->parameters.items[index];
        const Argument *found = &launch.arguments[index];
        for (uint64_t byte = 0; byte < found->size; byte++)
            if (found->bytes[byte] != comparison->expected->arguments[index].bytes[byte])
                diagnose_fatal(program->context, DIAGNOSTIC_INTERNAL, parameter->span,
                               "after stage '%s', %s[%" PRIu64 "] is wrong", stage, parameter->name,
                               byte / parameter->type->element->size);
    }
}

bool run_on_device(Run *run)
{
    Context *context = run->command->context;
    const Launch *launch = launch_for_checker(&run->launch);
    Comparison comparison = {.expected = launch, .initial = copy_launch(context, launch)};
    interpret(run->launch.module, launch, &(InterpreterOptions){.sanitize = true});
    if (diagnostics_error_count(context) || !compile_lower(&run->command->compilation, run->launch.module))
        return false;
    build_program(run->launch.module, run->launch.kernel, &(StageObserver){compare_stage, &comparison});
    return true;
}
