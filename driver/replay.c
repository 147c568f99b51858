/* A witness fixes only the few buffer values that the solver needed, and no buffer's size. So several ways to
 * fill the rest are tried, and each buffer is enlarged until the launch stays inside it. Every trial runs in
 * its own context, so its memory and its findings are freed together. */
#include "driver/replay.h"

#include "checker/interpreter/interpreter.h"
#include "driver/binding.h"
#include "driver/options.h"
#include "driver/values/patterns.h"
#include "ir/query.h"

#include <math.h>
#include <string.h>

enum {
    LARGEST_BUFFER_BYTES = 16 << 20,
    MOST_GROWTHS = 4,
    ENOUGH_BLOCKS = 256,
    REPLAY_STEP_LIMIT = 2000000,
    MOST_LISTED_NUMBERS = 8192
};

/* One way to choose the values that the witness leaves open. */
typedef struct {
    PatternKind pattern; /* The contents of buffers. A PATTERN_LIST repeats `number`. */
    double number;       /* Also the value of any scalar argument that the witness does not fix. */
    /* Whether a buffer gets the witness's values, if it has any, in place of `pattern`. */
    bool lists_data;
} Filling;

/* Fillings that give a short command come first. So do those with distinct values, because equal ones would
 * make a race between two stores look harmless. */
static const Filling fillings[] = {
    {PATTERN_IOTA, 1, false},  {PATTERN_RANDOM, 1, true},    {PATTERN_ZEROS, 1, true},
    {PATTERN_ZEROS, 0, true},  {PATTERN_RANDOM, 0.5, false}, {PATTERN_LIST, 1, false},
    {PATTERN_LIST, -1, false},
};

typedef struct {
    Replayer *replayer;
    const Witness *witness;
    Context *context;
    const Filling *filling;
    uint64_t *extents; /* For each parameter, the size in bytes that its buffer needs so far. */
    Pattern *patterns; /* For each parameter, its contents. The count is 0 if it is given no value. */
} Trial;

/* ---- From a witness to a launch ---- */

static void fill_with_number(const Elements *elements, double number)
{
    for (uint64_t i = 0; i < number_count(elements); i++) {
        const Type *type = number_leaf(elements, i)->type;
        Scalar value = {.real = type_is_floating(type) ? number : 0};
        if (type_is_integer(type) || type->kind == TYPE_BOOL)
            fold_conversion(type_scalar(TYPE_LONG), type, (Scalar){.integer = (int64_t)number}, &value);
        scalar_store(type, value, number_bytes(elements, i));
    }
}

static Pattern filling_pattern(Context *context, const Filling *filling, Elements elements, uint64_t count)
{
    Pattern pattern = {filling->pattern, elements, count};
    if (pattern.kind == PATTERN_LIST && elements.leaves.count > MOST_LISTED_NUMBERS)
        pattern.kind = PATTERN_ZEROS;
    if (pattern.kind == PATTERN_LIST) {
        elements_allocate(context, &pattern.listed, 1);
        fill_with_number(&pattern.listed, filling->number);
    }
    return pattern;
}

/* Clears what a printed pattern cannot express: padding, and the payload of a NaN. */
static Elements printable_part(Context *context, const Elements *elements)
{
    Elements part = *elements;
    elements_allocate(context, &part, elements->count);
    for (uint64_t i = 0; i < number_count(elements); i++) {
        const Type *type = number_leaf(elements, i)->type;
        const Scalar value = number_at(elements, i);
        scalar_store(type, type_is_floating(type) && isnan(value.real) ? (Scalar){.real = NAN} : value,
                     number_bytes(&part, i));
    }
    return part;
}

/* The end, in bytes, of the last value that the witness fixes in one parameter. */
static uint64_t data_extent(const Witness *witness, size_t parameter)
{
    uint64_t extent = 0;
    for (size_t i = 0; i < witness->data.count; i++) {
        const Datum *datum = &witness->data.items[i];
        if (datum->parameter == parameter && datum->offset + datum->size > extent)
            extent = datum->offset + datum->size;
    }
    return extent;
}

static Pattern argument_pattern(const Trial *trial, size_t index)
{
    Context *context = trial->context;
    const Witness *witness = trial->witness;
    const Variable *parameter = trial->replayer->kernel->parameters.items[index];
    bool is_buffer = parameter->type->kind == TYPE_POINTER;
    Elements elements = elements_of_type(context, parameter_data_type(context, parameter));
    const Filling *filling = trial->filling;
    uint64_t stride = elements.stride,
             listed = is_buffer ? (data_extent(witness, index) + stride - 1) / stride : 1;
    uint64_t count = (trial->extents[index] + stride - 1) / stride;
    count = count > listed ? count : listed ? listed : 1;
    if (is_buffer &&
        (!listed || !filling->lists_data || listed * elements.leaves.count > MOST_LISTED_NUMBERS))
        return filling_pattern(context, filling, elements, parameter->implicit ? 0 : count);

    /* A list repeats its last element, so a zero is appended if the rest is to be zeros. */
    bool has_zeros = is_buffer && filling->pattern == PATTERN_ZEROS;
    elements_allocate(context, &elements, listed + (has_zeros && count > listed));
    if (!is_buffer)
        fill_with_number(&elements, filling->number);
    for (size_t i = 0; i < witness->data.count; i++) {
        const Datum *datum = &witness->data.items[i];
        if (datum->parameter == index)
            memcpy(elements.bytes + datum->offset, &datum->bits, datum->size);
    }
    return (Pattern){PATTERN_LIST, printable_part(context, &elements), count};
}

static Launch *bind_trial(Trial *trial, Module *module)
{
    Context *context = trial->context;
    const Witness *witness = trial->witness;
    const Function *kernel = trial->replayer->kernel;
    BoundLaunch launch = {.module = module,
                          .kernel = kernel,
                          .footprint = kernel->footprint,
                          .shared_counts = NEW_ARRAY(context, uint32_t, kernel->footprint.slots.count)};
    memcpy(launch.grid, witness->grid, sizeof launch.grid);
    memcpy(launch.block, witness->block, sizeof launch.block);
    for (size_t i = 0; i < kernel->footprint.slots.count; i++)
        launch.shared_counts[i] = witness->shared_counts[i];
    trial->patterns = NEW_ARRAY(context, Pattern, kernel->parameters.count);
    for (size_t i = 0; i < kernel->parameters.count; i++) {
        const Variable *parameter = kernel->parameters.items[i];
        Elements data = {0};
        if (variable_is_private(parameter))
            trial->patterns[i] = argument_pattern(trial, i);
        if (trial->patterns[i].count)
            data = pattern_expand(context, parameter->name, &trial->patterns[i]);
        LIST_PUSH(context, &launch.parameters, bind_parameter(context, parameter, &data));
    }
    return launch_for_checker(&launch);
}

/* The trial's arguments as `kcc run` takes them. */
static AssignmentList trial_assignments(Context *context, const Trial *trial)
{
    const Function *kernel = trial->replayer->kernel;
    AssignmentList assignments = {0};
    for (size_t i = 0; i < kernel->parameters.count; i++)
        if (trial->patterns[i].count)
            LIST_PUSH(context, &assignments,
                      (Assignment){kernel->parameters.items[i]->name,
                                   pattern_text(context, &trial->patterns[i]), true});
    for (size_t i = 0; i < kernel->footprint.slots.count; i++)
        if (trial->witness->shared_counts[i] != LAUNCH_DEFAULT_COUNT)
            LIST_PUSH(context, &assignments,
                      (Assignment){variable_public_name(context, kernel->footprint.slots.items[i].variable),
                                   context_format(context, "%u", trial->witness->shared_counts[i]), true});
    return assignments;
}

/* ---- Running it ---- */

static DiagnosticKind fault_of(const Witness *witness)
{
    static const DiagnosticKind faults[PROPERTY_COUNT] = {[PROPERTY_RACES] = DIAGNOSTIC_RACE,
                                                          [PROPERTY_BOUNDS] = DIAGNOSTIC_OUT_OF_BOUNDS,
                                                          [PROPERTY_DIVERGENCE] =
                                                              DIAGNOSTIC_BARRIER_DIVERGENCE};
    return faults[witness->property];
}

/* The kernel's assumptions can force a large grid, but its first blocks are enough to show a fault. */
static void stop_early(uint64_t blocks_done, uint64_t block_count, void *data)
{
    const Trial *trial = data;
    bool is_enough =
        diagnostics_hold(trial->context, DIAGNOSTIC_BROKEN_ASSUMPTION) ||
        (blocks_done >= ENOUGH_BLOCKS && diagnostics_hold(trial->context, fault_of(trial->witness)));
    if (blocks_done < block_count && (is_enough || prover_clock() > trial->witness->deadline))
        context_abandon(trial->context);
}

static void run_trial(void *data)
{
    Trial *trial = data;
    Context *context = trial->context;
    sources_borrow(context, trial->replayer->module->context);
    Module module = *trial->replayer->module;
    module.context = context;
    Launch *launch = bind_trial(trial, &module);
    if (launch_resolve_counts(context, launch))
        interpret(&module, launch,
                  &(InterpreterOptions){.sanitize = true,
                                        .step_limit = REPLAY_STEP_LIMIT,
                                        .shared_only = true,
                                        .buffer_extents = trial->extents,
                                        .progress = stop_early,
                                        .data = trial});
}

static bool on_same_line(Context *context, Span left, Span right)
{
    Position first = span_position(context, left), second = span_position(context, right);
    return first.line == second.line && first.path && second.path && strcmp(first.path, second.path) == 0;
}

static bool is_at_witness(const Trial *trial, const Diagnostic *finding)
{
    const Span *spans = trial->witness->spans;
    return !spans[0].file || on_same_line(trial->context, finding->span, spans[0]) ||
           on_same_line(trial->context, finding->span, spans[1]);
}

/* Picks the finding that confirms the witness, or NULL. A launch that breaks an assumption confirms nothing.
 * Nor does an overrun on another line, which may come from a count that the witness only guessed. */
static const Diagnostic *best_finding(const Trial *trial)
{
    const Diagnostics *findings = context_diagnostics(trial->context);
    bool is_overrun = trial->witness->property == PROPERTY_BOUNDS;
    const Diagnostic *best = NULL;
    if (diagnostics_hold(trial->context, DIAGNOSTIC_BROKEN_ASSUMPTION))
        return NULL;
    for (size_t i = 0; i < findings->list.count; i++) {
        const Diagnostic *finding = findings->list.items[i];
        if (finding->kind != fault_of(trial->witness) || (is_overrun && !is_at_witness(trial, finding)))
            continue;
        if (!best || finding->level > best->level ||
            (finding->level == best->level && !is_at_witness(trial, best) && is_at_witness(trial, finding)))
            best = finding;
    }
    return best;
}

/* Copies the trial's best finding into the module's context. It runs under the guard of the trial's context,
 * where it allocates too. */
static void keep_refutation(void *data)
{
    const Trial *trial = data;
    const Witness *witness = trial->witness;
    const Diagnostic *finding = best_finding(trial);
    Context *context = trial->replayer->module->context;
    Refutation *refutation = &trial->replayer->refutations[witness->property];
    if (!finding || finding->level <= refutation->finding.level)
        return;
    *refutation = (Refutation){.finding = {.kind = finding->kind,
                                           .level = finding->level,
                                           .span = finding->span,
                                           .message = context_copy_string(context, finding->message)}};
    for (size_t i = 0; i < finding->notes.count; i++)
        LIST_PUSH(context, &refutation->finding.notes,
                  (Note){finding->notes.items[i].span,
                         context_copy_string(context, finding->notes.items[i].message)});
    refutation->assignments = trial_assignments(context, trial);
    refutation->was_cut_short = diagnostics_hold(trial->context, DIAGNOSTIC_STEP_LIMIT);
    memcpy(refutation->grid, witness->grid, sizeof witness->grid);
    memcpy(refutation->block, witness->block, sizeof witness->block);
    if (witness->counters && is_at_witness(trial, finding))
        refutation->counters = context_copy_string(context, witness->counters);
}

/* Whether the launch reached past a buffer that can still grow. One that is too large keeps its old size. */
static bool needs_larger_buffers(uint64_t *extents, const uint64_t *before, size_t count)
{
    bool has_grown = false;
    for (size_t i = 0; i < count; i++) {
        if (extents[i] > LARGEST_BUFFER_BYTES)
            extents[i] = before[i];
        has_grown |= extents[i] > before[i];
    }
    return has_grown;
}

static void try_filling(Replayer *replayer, const Witness *witness, const Filling *filling)
{
    Context *context = replayer->module->context;
    size_t count = replayer->kernel->parameters.count;
    uint64_t *extents = NEW_ARRAY(context, uint64_t, 2 * count), *before = extents + count;
    for (int growths = 0;; growths++) {
        Trial trial = {replayer, witness, context_create(), filling, extents, NULL};
        if (!trial.context)
            return;
        memcpy(before, extents, count * sizeof *extents);
        context_guard(trial.context, run_trial, &trial);
        bool is_final = !needs_larger_buffers(extents, before, count) || growths == MOST_GROWTHS ||
                        diagnostics_hold(trial.context, DIAGNOSTIC_STEP_LIMIT) ||
                        prover_clock() > witness->deadline;
        if (is_final)
            context_guard(trial.context, keep_refutation, &trial);
        context_destroy(trial.context);
        if (is_final)
            return;
    }
}

bool replay_witness(const Witness *witness, void *data)
{
    Replayer *replayer = data;
    const Diagnostic *finding = &replayer->refutations[witness->property].finding;
    for (size_t i = 0;
         i < COUNT_OF(fillings) && finding->level != LEVEL_ERROR && prover_clock() < witness->deadline; i++)
        try_filling(replayer, witness, &fillings[i]);
    return finding->level != LEVEL_OFF;
}

/* ---- The command ---- */

static void append_word(Context *context, Text *line, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    bool is_plain = *word && !word[strspn(word, plain)];
    text_format(context, line, "%s%s", line->length ? " " : "", is_plain ? "" : "'");
    for (; *word; word++)
        if (*word == '\'')
            text_append(context, line, "'\\''");
        else
            text_append_bytes(context, line, word, 1);
    text_append(context, line, is_plain ? "" : "'");
}

/* The user's --kernel that made this kernel, which may rename it or instantiate a template. */
static const char *kernel_selector(const Replayer *replayer)
{
    const StringList *selectors = &replayer->compilation->parse.kernels;
    Name name = replayer->kernel->name;
    for (size_t i = 0; i < selectors->count; i++)
        if (strcspn(selectors->items[i], "=") == strlen(name) &&
            strncmp(selectors->items[i], name, strlen(name)) == 0)
            return selectors->items[i];
    return selectors->count == 1 ? selectors->items[0] : name;
}

/* Whether the reproducing command repeats one of the user's options. It sets its own kernel and block, and
 * its diagnostics are text. */
static bool repeats_option(const char *option)
{
    return strcmp(option, "--block") != 0 && strcmp(option, "--kernel") != 0 &&
           strcmp(option, "--diagnostics") != 0;
}

const char *refutation_command(const Replayer *replayer, const Refutation *refutation)
{
    const Compilation *compilation = replayer->compilation;
    Context *context = compilation->context;
    const char *path = replayer->module->path;
    Text line = {0};
    append_word(context, &line, replayer->command_name);
    text_append(context, &line, " run --sanitize");
    append_word(context, &line, strcmp(path, "<stdin>") == 0 ? "-" : path);
    for (size_t i = 0; i < compilation->words.count; i++)
        if (repeats_option(compilation->words.items[i].option))
            append_word(context, &line, compilation->words.items[i].text);
    if (refutation->finding.level != LEVEL_ERROR)
        append_word(context, &line, "-Werror=race");
    if (refutation->was_cut_short)
        text_format(context, &line, " --max-steps=%d", REPLAY_STEP_LIMIT);
    append_word(context, &line, context_format(context, "--kernel=%s", kernel_selector(replayer)));
    text_format(context, &line, " --grid=%s --block=%s", dimensions_text(context, refutation->grid),
                dimensions_text(context, refutation->block));
    for (size_t i = 0; i < refutation->assignments.count; i++)
        append_word(context, &line,
                    context_format(context, "%s=%s", refutation->assignments.items[i].name,
                                   refutation->assignments.items[i].value));
    return text_string(&line);
}
