/* Decides a possible fault. If the solver finds that it can happen, it is asked again for a small launch,
 * which is easier to read and quick to replay. A fault that no replay confirms becomes a doubt, with advice
 * based on the unknowns that the access depends on. */
#include "checker/prover/attempt.h"
#include "ir/query.h"
#include "support/text.h"

#include <inttypes.h>

enum { MOST_DOUBTS = 3, AMPLE_SHARED_BYTES = 48 << 10, LARGEST_INPUT_OFFSET = 1 << 14, MOST_INPUTS = 256 };

/* How large the arguments, the grid and the loops of a witness may be. */
typedef struct {
    Range arguments;
    int64_t blocks, iterations;
} WitnessLimits;

static const WitnessLimits witness_limits[] = {{{1, 64}, 1, 64},
                                               {{0, 4096}, 8, 4096},
                                               {{1024, 4096}, 1, 64},
                                               {{-64, 64}, 8, 64},
                                               {{INT64_MIN, INT64_MAX}, 64, 4},
                                               {{INT64_MIN, INT64_MAX}, 4096, 1 << 16},
                                               {{0, 64}, 1 << 18, 64}};

static size_t doubt_count(const Attempt *attempt, Property property)
{
    size_t count = 0;
    for (size_t i = 0; i < attempt->doubts.count; i++)
        count += attempt->doubts.items[i].property == property;
    return count;
}

bool attempt_is_open(const Attempt *attempt, Property property)
{
    return attempt->is_wanted[property] && !attempt->has_timed_out[property] &&
           attempt->outcomes[property] != OUTCOME_REFUTED &&
           doubt_count(attempt, property) < (attempt->question->replay ? MOST_DOUBTS : 1);
}

void add_doubt(Attempt *attempt, Doubt doubt)
{
    if (attempt->outcomes[doubt.property] == OUTCOME_PROVED)
        attempt->outcomes[doubt.property] = OUTCOME_UNDECIDED;
    LIST_PUSH(attempt->context, &attempt->doubts, doubt);
}

/* ---- Witnesses ---- */

static const LayoutPart *argument_part(Executor *executor, size_t parameter, size_t index)
{
    return &type_layout(executor, executor->kernel->parameters.items[parameter]->type)->items[index];
}

static Term *is_within_limits(Executor *executor, const WitnessLimits *limits, const TermList *inputs)
{
    TermTable *terms = executor->terms;
    Term *conjunction = terms->yes;
    for (unsigned axis = 0; axis < 3; axis++) {
        Term *size = executor->grid_size[axis];
        conjunction =
            term_and(terms, conjunction, term_with(terms, TERM_LESS, size, size->range.low + limits->blocks));
    }
    for (size_t i = 0; i < executor->kernel->parameters.count && limits->arguments.low > INT64_MIN; i++)
        for (size_t part = 0; part < executor->arguments[i].count; part++) {
            Term *value = executor->arguments[i].parts[part];
            const Type *type = argument_part(executor, i, part)->type;
            Range range = {type_is_signed(type) || limits->arguments.low > 0 ? limits->arguments.low : 0,
                           limits->arguments.high};
            bool has_choice = range_overlaps(value->range, range);
            if (type_is_integer(type) && value->width >= 32 && has_choice)
                conjunction = term_and(terms, conjunction, term_in_range(terms, value, range));
        }
    for (size_t i = 0; i < executor->iteration_numbers.count; i++) {
        Term *is_early =
            term_with(terms, TERM_LESS, executor->iteration_numbers.items[i], limits->iterations);
        conjunction = term_and(terms, conjunction, term_and(terms, is_early, term_mirror(terms, is_early)));
    }
    for (size_t i = 0; i < inputs->count; i++) {
        Term *input = inputs->items[i];
        conjunction = term_and(terms, conjunction,
                               term_with(terms, TERM_LESS, input->operands[0], LARGEST_INPUT_OFFSET));
        if (input->width >= 32 && limits->arguments.low >= 0)
            conjunction = term_and(terms, conjunction, term_with(terms, TERM_LESS, input, 4096));
    }
    return conjunction;
}

static size_t parameter_number(const Function *kernel, const Variable *parameter)
{
    size_t number = 0;
    while (kernel->parameters.items[number] != parameter)
        number++;
    return number;
}

/* The loads, by either thread, to which the solver's model gives a value. `witness` may be NULL. */
static TermList chosen_inputs(Executor *executor, Witness *witness)
{
    TermList chosen = {0};
    for (size_t i = 0; i < executor->trace.inputs.count && chosen.count < MOST_INPUTS; i++) {
        const UnknownInput *input = &executor->trace.inputs.items[i];
        Term *const loads[] = {input->value, input->value->mirror};
        for (size_t side = 0; side < COUNT_OF(loads); side++) {
            if (!loads[side] || loads[side]->kind != TERM_APPLY ||
                !solver_has_chosen(executor->solver, loads[side]))
                continue;
            LIST_PUSH(executor->context, &chosen, loads[side]);
            uint64_t offset = (uint64_t)solver_value(executor->solver, loads[side]->operands[0]);
            if (witness && offset < LARGEST_INPUT_OFFSET)
                LIST_PUSH(executor->context, &witness->data,
                          (Datum){parameter_number(executor->kernel, input->buffer->variable), offset,
                                  input->type->size, solver_value(executor->solver, loads[side])});
        }
    }
    return chosen;
}

static uint32_t choose_count(Attempt *attempt, const SymbolicObject *array, const SharedAccess *access)
{
    Solver *solver = attempt->executor.solver;
    const Term *needed = map_get(&attempt->needed_counts, array);
    if (needed)
        return (uint32_t)needed->bits;
    uint64_t offset = access->object == array ? (uint64_t)solver_value(solver, access->offset) : 0;
    uint64_t bytes = offset < LARGEST_SHARED_BYTES && offset + access->size > AMPLE_SHARED_BYTES
                         ? offset + access->size
                         : AMPLE_SHARED_BYTES;
    uint64_t stride = array->variable->type->element->size;
    return (uint32_t)((bytes + stride - 1) / stride);
}

static void describe_counters(Executor *executor, const SharedAccess *access, bool is_mirrored, Text *text)
{
    Context *context = executor->context;
    if (!access->counters)
        return;
    Term *number =
        is_mirrored ? term_mirror(executor->terms, executor->thread_number) : executor->thread_number;
    text_format(context, text, "%sthread %" PRId64 " %s with ",
                text->length ? ", and " : "it can happen when ", solver_value(executor->solver, number),
                access->kind == ACCESS_READ ? "reads" : "writes");
    for (const LoopCounter *counter = access->counters; counter; counter = counter->outer) {
        Term *value = is_mirrored ? term_mirror(executor->terms, counter->value) : counter->value;
        value = term_resize(executor->terms, value, 64, type_is_signed(counter->variable->type));
        text_format(context, text, "%s = %" PRId64 "%s", counter->variable->name,
                    solver_value(executor->solver, value), counter->outer ? ", " : "");
    }
}

static const SharedAccess *find_partner(Executor *executor, const PossibleFault *suspect)
{
    for (size_t i = 0; i < suspect->partners.count; i++)
        if (solver_value(executor->solver, suspect->partners.items[i].formula))
            return suspect->partners.items[i].access;
    return NULL;
}

static Witness read_witness(Attempt *attempt, const PossibleFault *suspect)
{
    Executor *executor = &attempt->executor;
    Solver *solver = executor->solver;
    const Function *kernel = executor->kernel;
    const SharedAccess *partner = find_partner(executor, suspect);
    Witness witness = {.property = suspect->property,
                       .spans = {suspect->first->span, partner ? partner->span : NO_SPAN},
                       .deadline = attempt->deadline};
    for (unsigned axis = 0; axis < 3; axis++) {
        witness.block[axis] = (uint32_t)solver_value(solver, executor->block_size[axis]);
        witness.grid[axis] = (uint32_t)solver_value(solver, executor->grid_size[axis]);
    }
    for (size_t i = 0; i < kernel->parameters.count; i++)
        for (size_t index = 0; index < executor->arguments[i].count; index++) {
            const LayoutPart *part = argument_part(executor, i, index);
            const Term *value = executor->arguments[i].parts[index];
            if (part->type->kind != TYPE_POINTER &&
                (!type_is_floating(part->type) || term_is_constant(value)))
                LIST_PUSH(attempt->context, &witness.data,
                          (Datum){i, part->offset, part->type->size, solver_value(solver, value)});
        }
    chosen_inputs(executor, &witness);
    witness.shared_counts = NEW_ARRAY(attempt->context, uint32_t, kernel->footprint.slots.count);
    for (size_t i = 0; i < kernel->footprint.slots.count; i++) {
        const SymbolicObject *array = symbolic_object(executor, kernel->footprint.slots.items[i].variable);
        witness.shared_counts[i] = array->is_sized_by_host ? choose_count(attempt, array, suspect->first)
                                                           : attempt->question->launch.shared_counts[i];
    }
    Text counters = {0};
    describe_counters(executor, suspect->first, false, &counters);
    if (partner)
        describe_counters(executor, partner, true, &counters);
    witness.counters = counters.length ? text_string(&counters) : NULL;
    return witness;
}

static bool find_real_witness(Attempt *attempt, const PossibleFault *suspect)
{
    Executor *executor = &attempt->executor;
    const Question *question = attempt->question;
    TermList inputs = chosen_inputs(executor, NULL);
    /* A witness must satisfy every assume(), even one that is irrelevant to the fault. */
    Term *formula = suspect->formula;
    for (size_t i = 0; i < executor->facts.count; i++)
        formula = term_and(executor->terms, formula, executor->facts.items[i]);
    unsigned replays = executor->has_summaries ? executor->strategy->replays : MOST_REPLAYS;
    for (size_t i = 0; i < COUNT_OF(witness_limits) && replays; i++) {
        Term *limited =
            term_and(executor->terms, formula, is_within_limits(executor, &witness_limits[i], &inputs));
        if (solver_check(executor->solver, limited, EFFORT_FULL) != ANSWER_POSSIBLE)
            continue;
        replays--;
        Witness witness = read_witness(attempt, suspect);
        if (!question->replay(&witness, question->data))
            continue;
        for (unsigned axis = 0; axis < 3; axis++)
            attempt->refuted_block[axis] = witness.block[axis];
        return true;
    }
    return false;
}

/* ---- Doubts ---- */

static void stamp_parts(TermTable *terms, Term *term, bool *has_load, bool *has_opaque)
{
    if (term->stamp == terms->stamp)
        return;
    term->stamp = terms->stamp;
    *has_load |= term->kind == TERM_APPLY;
    *has_opaque |= term->kind == TERM_OPAQUE;
    for (size_t i = 0; i < COUNT_OF(term->operands) && term->operands[i]; i++)
        stamp_parts(terms, term->operands[i], has_load, has_opaque);
}

static const char *advise(Attempt *attempt, const PossibleFault *suspect)
{
    Executor *executor = &attempt->executor;
    TermTable *terms = executor->terms;
    bool has_load = false, has_opaque = false, ignored = false;
    if (suspect->property == PROPERTY_DIVERGENCE)
        return "the prover follows masks and conditions that come from the thread's index, or from a vote in "
               "the same iteration";
    if (suspect->question)
        return "a wait for all copies before the kernel ends would help";
    if (!suspect->first->object)
        return "the prover follows pointers through private variables only; keep an index in memory instead";
    terms->stamp++;
    stamp_parts(terms, suspect->first->offset, &has_load, &has_opaque);
    stamp_parts(terms, suspect->formula, &ignored, &ignored);
    if (has_opaque)
        return "the index comes from floating arithmetic, which the prover does not follow; clamp it as an "
               "integer, or state its range with assume()";
    if (has_load && suspect->property == PROPERTY_BOUNDS)
        return "the index depends on values in memory; state its range with assume() just before the access";
    if (has_load)
        return "the index depends on values in memory; an assume() that ties it to the thread's own index "
               "would help";
    Text names = {0};
    for (size_t i = 0; i < executor->kernel->parameters.count; i++) {
        const Variable *parameter = executor->kernel->parameters.items[i];
        if (type_is_integer(parameter->type) && executor->arguments[i].parts[0]->stamp == terms->stamp &&
            range_size(executor->arguments[i].parts[0]->range) > 1)
            text_format(attempt->context, &names, "%s'%s'", names.length ? ", " : "", parameter->name);
    }
    if (names.length)
        return context_format(
            attempt->context,
            "it depends on %s; an assume() that bounds such an argument would help, as would NAME=VALUE",
            text_string(&names));
    return "state what you know of the index with assume() just before the access";
}

static bool is_doubted(const Attempt *attempt, const PossibleFault *suspect)
{
    for (size_t i = 0; i < attempt->doubts.count; i++)
        if (attempt->doubts.items[i].property == suspect->property &&
            span_equal(attempt->doubts.items[i].span, suspect->first->span))
            return true;
    return false;
}

static const char *describe_question(Context *context, const PossibleFault *suspect)
{
    const SymbolicObject *object = suspect->first->object;
    if (suspect->question)
        return suspect->question;
    return context_format(
        context, "this access %s %s",
        object ? context_format(context, "to '%s'", variable_public_name(context, object->variable))
               : "through a pointer",
        suspect->property == PROPERTY_RACES ? "races" : "is in bounds");
}

void decide_fault(Attempt *attempt, const PossibleFault *suspect)
{
    Executor *executor = &attempt->executor;
    if (is_doubted(attempt, suspect))
        return;
    SolverAnswer answer = solver_check(executor->solver, suspect->formula, EFFORT_FULL);
    if (answer == ANSWER_IMPOSSIBLE)
        return;
    attempt->has_timed_out[suspect->property] = answer == ANSWER_UNKNOWN;
    const SharedAccess *partner = answer == ANSWER_POSSIBLE ? find_partner(executor, suspect) : NULL;
    if (answer == ANSWER_POSSIBLE && attempt->question->replay && find_real_witness(attempt, suspect)) {
        attempt->outcomes[suspect->property] = OUTCOME_REFUTED;
        return;
    }
    const char *message = context_format(
        attempt->context, "cannot tell whether %s: %s", describe_question(attempt->context, suspect),
        answer == ANSWER_UNKNOWN ? "the time ran out"
                                 : "no proof was found, and no launch that was tried shows a fault");
    add_doubt(attempt, (Doubt){suspect->property, suspect->first->span, partner ? partner->span : NO_SPAN,
                               message, advise(attempt, suspect)});
}
