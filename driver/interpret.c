/* Runs one launch in the interpreter, for `kcc run` and for the devices that check launches. */
#include "driver/analyses.h"

#include "checker/interpreter/interpreter.h"
#include "support/json.h"

const Profile *interpret_launch(const Module *module, const Launch *launch, const InterpreterRequest *request,
                                DiagnosticFormat format, Text *output)
{
    Context *context = module->context;
    const Profile *profile = interpret(module, launch,
                                       &(InterpreterOptions){.sanitize = request->sanitize,
                                                             .profile = request->profile,
                                                             .step_limit = request->step_limit,
                                                             .print = request->print,
                                                             .progress = request->progress,
                                                             .touch = request->touch,
                                                             .data = request->data});
    if (!profile || !output || diagnostics_error_count(context))
        return profile;
    if (format == FORMAT_TEXT)
        profile_print(context, profile, output);
    else
        json_append_text(context, json_keep(context, profile_json(context, profile)), output);
    return profile;
}
