/* Runs one launch in the interpreter, for `kcc run` and for the devices that check launches. */
#include "driver/analyses.h"

#include "checker/interpreter/interpreter.h"
#include "support/json.h"

void interpret_launch(const Module *module, const Launch *launch, const InterpreterRequest *how,
                      DiagnosticFormat format, Text *output)
{
    Context *context = module->context;
    const Profile *profile = interpret(module, launch,
                                       &(InterpreterOptions){.sanitize = how->sanitize,
                                                             .profile = how->profile,
                                                             .step_limit = how->step_limit,
                                                             .print = how->print,
                                                             .progress = how->progress,
                                                             .data = how->data});
    if (!profile || diagnostics_error_count(context))
        return;
    if (format == FORMAT_TEXT)
        profile_print(context, profile, output);
    else
        json_append_text(context, json_keep(context, profile_json(context, profile)), output);
}
