/* Overruns: every access must lie in its variable, and each subscript in its own dimension. */
#include "checker/prover/attempt.h"
#include "ir/query.h"

#include <inttypes.h>

#define LEAST_WRAPPED_INDEX (INT64_C(1) << 31)

enum { SMALL_ARGUMENT = 1 << 9, TINY_ARGUMENT = 8 };

static uint64_t element_size(const SymbolicObject *array)
{
    return array->variable->type->element->size;
}

/* The condition that the unsigned arguments of 32 bits or more are below `limit`. With `with_signed`, the
 * signed ones must be too. */
static Term *arguments_are_below(const Executor *executor, int64_t limit, bool with_signed)
{
    Term *conjunction = executor->terms->yes;
    for (size_t i = 0; i < executor->kernel->parameters.count; i++) {
        const Type *type = executor->kernel->parameters.items[i]->type;
        if (type_is_integer(type) && (with_signed || !type_is_signed(type)) && type->size >= sizeof(uint32_t))
            conjunction =
                term_and(executor->terms, conjunction,
                         term_with(executor->terms, TERM_LESS, executor->arguments[i].parts[0], limit));
    }
    return conjunction;
}

/* Whether the index is negative, or is a negative one wrapped to unsigned. No array size could make it
 * valid. */
static Term *has_wrapped(const Executor *executor, const SharedAccess *access, uint64_t stride)
{
    return term_not(executor->terms, term_with(executor->terms, TERM_LESS, access->offset,
                                               LEAST_WRAPPED_INDEX * (int64_t)stride));
}

/* An index that is huge only because an argument is huge is not reported, since such a launch is absurd.
 * After a cast, the index may count either the array's elements or those accessed. The limit for the smaller
 * unit applies only when the arguments are small. */
static Term *is_beyond_any_count(const Executor *executor, const SharedAccess *access)
{
    TermTable *terms = executor->terms;
    uint64_t element = element_size(access->object), larger = element > access->size ? element : access->size;
    Term *is_beyond = term_and(terms, has_wrapped(executor, access, larger),
                               arguments_are_below(executor, LEAST_WRAPPED_INDEX / 2, false));
    if (element == access->size)
        return is_beyond;
    return term_or(terms, is_beyond,
                   term_and(terms, has_wrapped(executor, access, element + access->size - larger),
                            arguments_are_below(executor, SMALL_ARGUMENT, true)));
}

/* No array size is enough for an index that grows with the grid either, as the global thread index does. */
static Term *outgrows_any_count(const Executor *executor, const SharedAccess *access)
{
    TermTable *terms = executor->terms;
    if (access->offset->newest >= executor->first_run_serial ||
        path_condition(executor, access->at.path)->newest >= executor->first_run_serial)
        return terms->no;
    return term_and(terms, term_not(terms, term_with(terms, TERM_LESS, access->offset, LARGEST_SHARED_BYTES)),
                    arguments_are_below(executor, TINY_ARGUMENT, true));
}

static Term *is_outside(const Executor *executor, const SharedAccess *access)
{
    TermTable *terms = executor->terms;
    const SymbolicObject *object = access->object;
    if (object->is_sized_by_host)
        return term_or(terms, is_beyond_any_count(executor, access), outgrows_any_count(executor, access));
    Term *last = term_with(terms, TERM_ADD, object->bytes, -(int64_t)access->size);
    return term_or(terms, term_with(terms, TERM_LESS_SIGNED, access->offset, 0),
                   term_binary(terms, TERM_LESS_SIGNED, last, access->offset));
}

static bool coverage_is_inside(Attempt *attempt, const SharedAccess *access)
{
    const Coverage *coverage = coverage_of(&attempt->finder, access);
    return coverage && coverage->subscripts_fit &&
           (access->object->is_sized_by_host || !coverage->touches.count ||
            coverage->offsets.high + (int64_t)access->size <= access->object->bytes->range.low);
}

void check_bounds(Attempt *attempt)
{
    const Executor *executor = &attempt->executor;
    TermTable *terms = executor->terms;
    for (size_t i = 0; i < executor->trace.accesses.count && attempt_is_open(attempt, PROPERTY_BOUNDS); i++) {
        const SharedAccess *access = &executor->trace.accesses.items[i];
        Term *fault = terms->yes;
        if (access->object) {
            fault = term_or(terms, is_outside(executor, access), term_not(terms, access->subscripts_fit));
            if (fault == terms->no || coverage_is_inside(attempt, access))
                continue;
        }
        decide_fault(attempt,
                     &(PossibleFault){.property = PROPERTY_BOUNDS,
                                      .first = access,
                                      .formula = term_and(terms, access_condition(attempt, access), fault)});
    }
}

/* ---- The sizes that the host must give ---- */

/* How many bytes of the array its accesses can reach. LARGEST_SHARED_BYTES or more means that no bound is
 * known. */
static int64_t reach_of(Attempt *attempt, const SymbolicObject *array)
{
    int64_t reach = 0;
    for (size_t i = 0; i < attempt->executor.trace.accesses.count && reach < LARGEST_SHARED_BYTES; i++) {
        const SharedAccess *access = &attempt->executor.trace.accesses.items[i];
        int64_t highest = access->offset->range.high;
        if (access->object != array || highest <= reach - (int64_t)access->size)
            continue;
        const Coverage *coverage = coverage_of(&attempt->finder, access);
        if (coverage && !coverage->touches.count)
            continue;
        highest = coverage                         ? coverage->offsets.high
                  : highest < LARGEST_SHARED_BYTES ? highest
                                                   : LARGEST_SHARED_BYTES;
        reach = highest + (int64_t)access->size > reach ? highest + (int64_t)access->size : reach;
    }
    return reach;
}

static bool count_is_enough(Attempt *attempt, const SymbolicObject *array, Term *count)
{
    Executor *executor = &attempt->executor;
    TermTable *terms = executor->terms;
    Term *bytes =
        term_with(terms, TERM_MULTIPLY, term_resize(terms, count, 64, false), (int64_t)element_size(array));
    Term *overruns = terms->no;
    for (size_t i = 0; i < executor->trace.accesses.count; i++) {
        const SharedAccess *access = &executor->trace.accesses.items[i];
        if (access->object != array)
            continue;
        Term *is_past = term_binary(terms, TERM_LESS, bytes,
                                    term_with(terms, TERM_ADD, access->offset, (int64_t)access->size));
        overruns = term_or(terms, overruns, term_and(terms, access_condition(attempt, access), is_past));
    }
    return solver_check(executor->solver, overruns, EFFORT_QUICK) == ANSWER_IMPOSSIBLE;
}

static const char *describe_need(Attempt *attempt, const SymbolicObject *array)
{
    Executor *executor = &attempt->executor;
    int64_t reach = reach_of(attempt, array), stride = (int64_t)element_size(array);
    Term *count = term_constant(executor->terms, 32, (reach + stride - 1) / stride);
    bool is_fixed = reach < LARGEST_SHARED_BYTES;
    bool may_be_fewer = !is_fixed || !term_is_constant(executor->thread_total);
    if (may_be_fewer && count_is_enough(attempt, array, executor->thread_total)) {
        if (!term_is_constant(executor->thread_total))
            return "at least one element for each thread";
        count = executor->thread_total;
    } else if (!is_fixed) {
        return "enough elements";
    }
    map_put(attempt->context, &attempt->needed_counts, array, count);
    return context_format(attempt->context, "at least %" PRId64 " element%s", count->bits,
                          count->bits == 1 ? "" : "s");
}

void state_needed_counts(Attempt *attempt)
{
    Context *context = attempt->context;
    for (size_t i = 0; i < attempt->executor.objects.count; i++) {
        const SymbolicObject *array = attempt->executor.objects.items[i];
        if (array->is_sized_by_host)
            LIST_PUSH(context, &attempt->assumptions,
                      context_format(context, "the launch gives '%s' %s",
                                     variable_public_name(context, array->variable),
                                     describe_need(attempt, array)));
    }
}
