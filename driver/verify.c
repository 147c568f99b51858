/* `verify`: runs the prover on each kernel. The verdicts go to the output. Refuted and undecided accesses are
 * also reported as diagnostics. */
#include "driver/analyses.h"

#include "driver/options.h"
#include "driver/replay.h"
#include "ir/query.h"
#include "support/json.h"

#include <string.h>

enum { DEFAULT_SECONDS = 10 };

static const char *const outcome_names[] = {
    [OUTCOME_PROVED] = "proved", [OUTCOME_UNDECIDED] = "undecided", [OUTCOME_REFUTED] = "refuted"};

typedef struct {
    AnalysisOptions *analysis;
    Replayer replayer;
    Question question;
    Verdict verdict;
    StringList fixed_values; /* the user's NAME=VALUE that apply to this kernel */
} KernelVerification;

/* ---- The prover's input ---- */

void analysis_set_timeout(AnalysisOptions *analysis, const char *value)
{
    analysis->timeout_seconds = option_real(analysis->assignments.context, "--timeout", value, 0.001);
}

static const Assignment *find_fixed_value(KernelVerification *verification, const char *name,
                                          StringList *names)
{
    Context *context = verification->replayer.module->context;
    const Assignment *assignment = assignments_find(&verification->analysis->assignments, name);
    LIST_PUSH(context, names, name);
    if (assignment)
        LIST_PUSH(context, &verification->fixed_values,
                  context_format(context, "%s=%s", name, assignment->value));
    return assignment;
}

static void build_question(KernelVerification *verification, StringList *names)
{
    AnalysisOptions *analysis = verification->analysis;
    Context *context = verification->replayer.module->context;
    const Function *kernel = verification->replayer.kernel;
    Launch launch = {.kernel = kernel,
                     .arguments = NEW_ARRAY(context, Argument, kernel->parameters.count),
                     .shared_counts = NEW_ARRAY(context, uint32_t, kernel->footprint.slots.count)};
    memcpy(launch.block, kernel->block, sizeof launch.block);
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        bool is_value = variable_is_private(parameter) && !type_contains(parameter->type, TYPE_POINTER);
        const Assignment *assignment =
            is_value ? find_fixed_value(verification, parameter->name, names) : NULL;
        if (!assignment)
            continue;
        const Elements value = assigned_value(&analysis->assignments, assignment, parameter->type);
        launch.arguments[i] = (Argument){.bytes = value.bytes, .size = value.stride};
    }
    for (size_t i = 0; i < kernel->footprint.slots.count; i++) {
        const Variable *array = kernel->footprint.slots.items[i].variable;
        const Assignment *assignment =
            variable_is_dynamic(array) && !array->formula
                ? find_fixed_value(verification, variable_public_name(context, array), names)
                : NULL;
        launch.shared_counts[i] = assignment ? assigned_count(context, assignment) : LAUNCH_DEFAULT_COUNT;
    }
    verification->question =
        (Question){launch, analysis->timeout_seconds > 0 ? analysis->timeout_seconds : DEFAULT_SECONDS,
                   replay_witness, &verification->replayer};
}

/* ---- Reporting the verdicts ---- */

static void report_refutation(const Replayer *replayer, const Refutation *refutation)
{
    Context *context = replayer->module->context;
    const Diagnostic *finding = &refutation->finding;
    Diagnostic *diagnostic = diagnose(context, finding->kind, finding->span, "%s", finding->message);
    for (size_t i = 0; i < finding->notes.count; i++)
        diagnostic_note(context, diagnostic, finding->notes.items[i].span, "%s",
                        finding->notes.items[i].message);
    if (refutation->counters)
        diagnostic_note(context, diagnostic, NO_SPAN, "%s", refutation->counters);
    diagnostic_note(context, diagnostic, NO_SPAN, "to see it happen: %s",
                    refutation_command(replayer, refutation));
}

static void print_verdict(const KernelVerification *verification, Text *output)
{
    static const char *const phrases[PROPERTY_COUNT][COUNT_OF(outcome_names)] = {
        [PROPERTY_RACES] = {"no races", "perhaps a race", "a race"},
        [PROPERTY_BOUNDS] = {"no overruns", "perhaps an overrun", "an overrun"},
        [PROPERTY_DIVERGENCE] = {"no wrong masks", "perhaps divergence", "divergence"},
    };
    Context *context = verification->replayer.module->context;
    const Function *kernel = verification->replayer.kernel;
    const Verdict *verdict = &verification->verdict;
    text_format(context, output, "%s: %s: %s: ", verification->replayer.module->path, kernel->name,
                outcome_names[verdict_outcome(verdict)]);
    const bool has_masks = reachable_builtin(context, kernel, warp_has_mask);
    if (!kernel->footprint.slots.count && !has_masks && !verdict->assumptions.count &&
        verdict_outcome(verdict) == OUTCOME_PROVED) {
        text_append(context, output, "it uses no shared memory\n");
        return;
    }
    if (kernel->footprint.slots.count)
        text_format(context, output, "%s and %s in shared memory",
                    phrases[PROPERTY_RACES][verdict->outcomes[PROPERTY_RACES]],
                    phrases[PROPERTY_BOUNDS][verdict->outcomes[PROPERTY_BOUNDS]]);
    else
        text_append(context, output, "it uses no shared memory");
    if (has_masks || verdict->outcomes[PROPERTY_DIVERGENCE] != OUTCOME_PROVED)
        text_format(context, output, ", and %s%s", kernel->footprint.slots.count ? "" : "has ",
                    phrases[PROPERTY_DIVERGENCE][verdict->outcomes[PROPERTY_DIVERGENCE]]);
    if (kernel->block[0])
        text_format(context, output, ", with --block=%s", dimensions_text(context, kernel->block));
    else if (verdict_outcome(verdict) == OUTCOME_PROVED)
        text_append(context, output, ", at every block size");
    for (size_t i = 0; i < verification->fixed_values.count; i++)
        text_format(context, output, "%s%s", i || kernel->block[0] ? " " : ", with ",
                    verification->fixed_values.items[i]);
    text_append(context, output, "\n");
    for (size_t i = 0; i < verdict->assumptions.count && verdict_outcome(verdict) == OUTCOME_PROVED; i++)
        text_format(context, output, "  assuming that %s\n", verdict->assumptions.items[i]);
}

static json_t *dimensions_json(const uint32_t sizes[3])
{
    return sizes[0] ? json_pack("[III]", (json_int_t)sizes[0], (json_int_t)sizes[1], (json_int_t)sizes[2])
                    : json_null();
}

static json_t *witness_json(const Replayer *replayer, const Refutation *refutation)
{
    Context *context = replayer->module->context;
    json_t *arguments = json_keep(context, json_object());
    for (size_t i = 0; i < refutation->assignments.count; i++)
        json_object_set_new(arguments, refutation->assignments.items[i].name,
                            json_from_text(context, refutation->assignments.items[i].value));
    return json_pack("{ss so so sO so}", "fault", diagnostic_row(refutation->finding.kind)->name, "grid",
                     dimensions_json(refutation->grid), "block", dimensions_json(refutation->block),
                     "arguments", arguments, "command",
                     json_from_text(context, refutation_command(replayer, refutation)));
}

static json_t *verdict_json(const KernelVerification *verification)
{
    const Replayer *replayer = &verification->replayer;
    Context *context = replayer->module->context;
    const Verdict *verdict = &verification->verdict;
    json_t *assumptions = json_keep(context, json_array()), *witnesses = json_keep(context, json_array());
    for (size_t i = 0; i < verification->fixed_values.count; i++)
        json_array_append_new(assumptions, json_from_text(context, verification->fixed_values.items[i]));
    for (size_t i = 0; i < verdict->assumptions.count; i++)
        json_array_append_new(assumptions, json_from_text(context, verdict->assumptions.items[i]));
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        if (verdict->outcomes[property] == OUTCOME_REFUTED)
            json_array_append_new(witnesses, witness_json(replayer, &replayer->refutations[property]));
    return json_pack(
        "{so ss ss ss ss so sO sO}", "name", json_from_text(context, replayer->kernel->name), "verdict",
        outcome_names[verdict_outcome(verdict)], "races", outcome_names[verdict->outcomes[PROPERTY_RACES]],
        "bounds", outcome_names[verdict->outcomes[PROPERTY_BOUNDS]], "divergence",
        outcome_names[verdict->outcomes[PROPERTY_DIVERGENCE]], "block",
        dimensions_json(replayer->kernel->block), "assumptions", assumptions, "witnesses", witnesses);
}

bool verify_kernels(Compilation *compilation, AnalysisOptions *analysis, Text *output)
{
    Context *context = compilation->context;
    const bool wants_json = compilation->diagnostic_format != FORMAT_TEXT;
    const Module *module = compile_module(compilation, compilation->settings.target);
    if (!module)
        return false;
    const FunctionList kernels = module_kernels(module);
    KernelVerification *verifications = NEW_ARRAY(context, KernelVerification, kernels.count);
    StringList names = {0};
    for (size_t i = 0; i < kernels.count; i++) {
        verifications[i] = (KernelVerification){.analysis = analysis,
                                                .replayer = {.compilation = compilation,
                                                             .command_name = analysis->command_name,
                                                             .module = module,
                                                             .kernel = kernels.items[i]}};
        build_question(&verifications[i], &names);
    }
    if (!analysis->has_later_files)
        assignments_refuse_unused(&analysis->assignments, &names);

    bool is_undecided = false;
    json_t *verdicts = json_keep(context, json_array());
    for (KernelVerification *verification = verifications; verification < verifications + kernels.count;
         verification++) {
        if (!prove(context, &verification->question, &verification->verdict))
            return false;
        if (module->settings->repair_barriers)
            LIST_PUSH(context, &verification->verdict.assumptions, "it is compiled with -frepair-barriers");
        is_undecided |= verdict_outcome(&verification->verdict) == OUTCOME_UNDECIDED;
        for (Property property = 0; property < PROPERTY_COUNT; property++)
            if (verification->verdict.outcomes[property] == OUTCOME_REFUTED)
                report_refutation(&verification->replayer, &verification->replayer.refutations[property]);
        if (wants_json)
            json_array_append_new(verdicts, verdict_json(verification));
        else
            print_verdict(verification, output);
    }
    if (wants_json)
        json_append_text(
            context,
            json_keep(context, json_pack("{so sO}", "file", json_from_text(context, module->path), "kernels",
                                         verdicts)),
            output);
    return is_undecided;
}
