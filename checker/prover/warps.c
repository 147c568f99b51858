/* Symbolic execution of warp operations. Each is taken to be right here, and is listed for masks.c to check.
 *
 * A result that lanes share is an unknown function of the iteration and of what makes them share it: their
 * group for a vote or a reduction, and the source lane for a shuffle.
 */
#include "checker/prover/executor.h"
#include "ir/query.h"

Term *mask_names(TermTable *terms, Term *mask, Term *lane)
{
    if (term_is_constant(mask) && mask->bits == -1)
        return terms->yes;
    return term_resize(terms, term_binary(terms, TERM_SHIFT_RIGHT, mask, lane), 1, false);
}

void note_sequel(Executor *executor, const Collective *operation)
{
    Trace *trace = &executor->trace;
    if (executor->is_speculating || !trace->operations.count)
        return;
    const Sequel *last = trace->sequels.count ? &LIST_LAST(&trace->sequels) : NULL;
    if (operation || !last || last->operation || last->at.path != executor->state.path ||
        last->at.loop != executor->loop)
        LIST_PUSH(executor->context, &trace->sequels, (Sequel){symbolic_now(executor), operation});
}

/* A value that the lanes of a warp share, at this point of this iteration, if they have the same `key`. */
static Term *shared_by_key(Executor *executor, Term *key, unsigned width, Range range)
{
    TermTable *terms = executor->terms;
    Term *function = term_symbol(terms, width, range, false);
    if (term_is_constant(function))
        return function;
    Term *warp = term_resize(terms, executor->warp, 64, false);
    if (key->is_varying)
        warp = term_binary(terms, TERM_ADD, warp,
                           term_with(terms, TERM_MULTIPLY, term_resize(terms, key, 64, false), WARP_SIZE));
    return term_apply(terms, function, executor->iteration, warp);
}

/* A ballot is an unknown part of its mask, except that each lane knows its own bit. */
static Term *cast_ballot(Executor *executor, Collective *operation, Term *vote)
{
    TermTable *terms = executor->terms;
    Term *ballot = shared_by_key(executor, operation->mask, WARP_SIZE, range_of_width(WARP_SIZE));
    ballot = term_and(terms, ballot, operation->mask);
    state_require(executor, &executor->state,
                  term_binary(terms, TERM_EQUAL, mask_names(terms, ballot, executor->lane), vote), true);
    return operation->ballot = ballot;
}

static Term *source_lane(Executor *executor, Builtin builtin, Term *selector)
{
    TermTable *terms = executor->terms;
    Term *lane = term_resize(terms, executor->lane, 64, false),
         *source = term_resize(terms, selector, 64, false);
    if (builtin != BUILTIN_WARP_SHUFFLE)
        source = term_binary(terms,
                             builtin == BUILTIN_WARP_SHUFFLE_UP     ? TERM_SUBTRACT
                             : builtin == BUILTIN_WARP_SHUFFLE_DOWN ? TERM_ADD
                                                                    : TERM_XOR,
                             lane, source);
    return term_resize(
        terms, term_select(terms, term_with(terms, TERM_LESS, source, WARP_SIZE), source, lane), 32, false);
}

/* Returns NULL if nothing is known of the result. What is known holds only if the source lane takes part. */
static Term *shuffle(Executor *executor, Collective *operation, Term *own, Term *selector)
{
    const Expression *call = operation->call;
    const bool is_broadcast = call->builtin == BUILTIN_WARP_SHUFFLE;
    if (map_get(executor->unreliable_shuffles, call) ||
        (!is_broadcast && range_within(range_of_width(own->width), own->range)))
        return NULL;
    operation->source = source_lane(executor, call->builtin, selector);
    return is_broadcast ? shared_by_key(executor, operation->source, own->width, own->range)
                        : term_symbol(executor->terms, own->width, own->range, true);
}

static Term *compute_result(Executor *executor, Collective *operation, const SymbolicValue *arguments)
{
    const Builtin builtin = operation->call->builtin;
    const Type *type = operation->call->type;
    if (builtin_is_shuffle(builtin) && executor->lists_every_source)
        operation->source = source_lane(executor, builtin, arguments[1].parts[0]);
    if ((!type_is_integer(type) && type->kind != TYPE_BOOL) || builtin == BUILTIN_WARP_MATCH)
        return NULL;
    Term *own = arguments[0].parts[0];
    if (builtin == BUILTIN_WARP_BALLOT)
        return cast_ballot(executor, operation, own);
    if (builtin_is_shuffle(builtin))
        return shuffle(executor, operation, own, arguments[1].parts[0]);
    const bool picks_an_operand =
        builtin == BUILTIN_WARP_MIN || builtin == BUILTIN_WARP_MAX || type->kind == TYPE_BOOL;
    return shared_by_key(executor, operation->mask, own->width,
                         picks_an_operand ? own->range : range_of_width(own->width));
}

/* Hardware need not run any two lanes together at a LANES_PRESENT barrier, so that orders nothing. */
static void pass_warp_barrier(Executor *executor, const Collective *barrier)
{
    TermTable *terms = executor->terms;
    Term **count = &executor->state.cells[CELL_WARP_BARRIERS];
    if (!(barrier->call->memory.fenced & FENCES_SHARED) || barrier->call->lane_rule == LANES_PRESENT)
        return;
    *count = term_binary(terms, TERM_ADD, *count,
                         term_resize(terms, mask_names(terms, barrier->mask, executor->partner), 64, false));
    note_crossing(executor);
}

SymbolicValue execute_warp_operation(Executor *executor, const Expression *call,
                                     const SymbolicValue *arguments)
{
    Trace *trace = &executor->trace;
    Collective *operation = NEW(executor->context, Collective);
    operation->call = call;
    operation->mask = warp_has_mask(call) ? arguments[call->operand_count - 1].parts[0]
                                          : term_constant(executor->terms, WARP_SIZE, -1);
    if (warp_has_mask(call))
        note_sequel(executor, operation);
    const bool is_listed = symbolic_listed_now(executor, &operation->at);
    Term *result = compute_result(executor, operation, arguments);
    executor->assumes[ASSUMED_RECONVERGENCE] |=
        (result || operation->source) && call->lane_rule == LANES_PRESENT;
    if (is_listed)
        LIST_PUSH(executor->context, &trace->operations, operation);
    if (is_listed && operation->ballot)
        LIST_PUSH(executor->context, &trace->ballots, operation);
    if (call->builtin == BUILTIN_WARP_BARRIER)
        pass_warp_barrier(executor, operation);
    return result ? value_of_term(executor, result) : value_unknown(executor, call->type, true);
}
