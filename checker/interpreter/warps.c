/* Warp operations. The threads at a call are sorted into groups, each of the lanes of one warp that take part
 * together. Each group is checked against the call's rule, and then trades its values.
 *
 * A CUDA call does not wait for a lane that exits. Whether an absent lane is on its way out shows only later,
 * so the call goes on and the absence is remembered. It is a fault once that lane is back at work beside the
 * callers, or waits for them at another call.
 */
#include "checker/interpreter/arithmetic.h"
#include "checker/interpreter/findings.h"
#include "checker/interpreter/ordering.h"
#include "checker/interpreter/unset.h"

typedef struct Absence {
    const Site *site;
    const Statement *departure;
    uint32_t callers; /* a bit for each lane that went on without this one; 0 if none did */
} Absence;

typedef struct {
    uint32_t first; /* the thread that is lane 0 of the warp */
    uint32_t lanes; /* a bit for each lane that takes part */
    Threads threads;
} LaneGroup;

typedef struct {
    Machine *machine;
    const Expression *call;
    Value values, selectors, masks, result;
    const Mark *marks; /* of the values, or NULL */
} WarpCall;

static uint32_t lowest_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

/* ---- Values ---- */

static void shuffle(const WarpCall *warp, LaneGroup group)
{
    Machine *machine = warp->machine;
    const Builtin builtin = warp->call->builtin;
    FOR_THREADS (thread, group.threads) {
        Word lane = thread % WARP_SIZE, selector = value_at(warp->selectors, thread);
        Word source = builtin == BUILTIN_WARP_SHUFFLE        ? selector
                      : builtin == BUILTIN_WARP_SHUFFLE_UP   ? lane - selector
                      : builtin == BUILTIN_WARP_SHUFFLE_DOWN ? lane + selector
                                                             : lane ^ selector;
        if (source >= WARP_SIZE)
            source = lane;
        const bool takes_part = group.lanes >> source & 1;
        warp->result.words[thread] = takes_part ? value_at(warp->values, group.first + source) : 0;
        if (!takes_part && machine->options->sanitize)
            unset_read(machine, warp->call, unset_mark(machine, warp->call), thread);
        else if (warp->marks)
            machine->marks[thread] = warp->marks[group.first + source];
    }
}

static Word vote(const WarpCall *warp, LaneGroup group)
{
    uint32_t ballot = 0;
    FOR_THREADS (thread, group.threads)
        ballot |= (uint32_t)value_at(warp->values, thread) << thread % WARP_SIZE;
    return warp->call->builtin == BUILTIN_WARP_BALLOT ? ballot
           : warp->call->builtin == BUILTIN_WARP_ANY  ? ballot != 0
                                                      : ballot == group.lanes;
}

/* Folds the upper half of the lanes onto the lower, again and again, which adds the pairs that a butterfly
 * does. */
static Word reduce(const WarpCall *warp, LaneGroup group)
{
    const Expression *call = warp->call;
    const Threads one = threads_computing(group.threads, UNIFORM);
    Word words[WARP_SIZE] = {0};
    uint32_t held = group.lanes;
    FOR_THREADS (thread, group.threads)
        words[thread % WARP_SIZE] = value_at(warp->values, thread);
    for (uint32_t half = WARP_SIZE / 2; half > 0; held |= held >> half, half /= 2) {
        for (uint32_t lane = 0; lane < half; lane++) {
            const Value pair[] = {{&words[lane], UNIFORM, false}, {&words[lane + half], UNIFORM, false}};
            if (!(held >> (lane + half) & 1))
                continue;
            if (!(held >> lane & 1))
                words[lane] = words[lane + half];
            else if (call->builtin == BUILTIN_WARP_OR)
                words[lane] |= words[lane + half];
            else if (call->builtin == BUILTIN_WARP_XOR)
                words[lane] ^= words[lane + half];
            else if (call->builtin == BUILTIN_WARP_SUM)
                column_binary(OPERATION_ADD, call->type, pair[0], pair[1], &words[lane], one);
            else
                column_builtin(call->builtin == BUILTIN_WARP_MIN ? BUILTIN_MIN : BUILTIN_MAX, call->type,
                               pair, &words[lane], one);
        }
        machine_spend(warp->machine, 1, group.threads);
    }
    return words[0];
}

static Word match(const WarpCall *warp, LaneGroup group, uint32_t caller)
{
    uint32_t peers = 0;
    FOR_THREADS (thread, group.threads)
        peers |= (uint32_t)(value_at(warp->values, thread) == value_at(warp->values, caller))
                 << thread % WARP_SIZE;
    return peers;
}

static void act_as_group(const WarpCall *warp, LaneGroup group)
{
    const Builtin builtin = warp->call->builtin;
    if (builtin == BUILTIN_WARP_BARRIER) {
        ordering_pass_warp_barrier(warp->machine, warp->call, group.threads);
    } else if (builtin_is_shuffle(builtin)) {
        shuffle(warp, group);
    } else {
        const bool is_match = builtin == BUILTIN_WARP_MATCH;
        const Word outcome = builtin_is_reduction(builtin) ? reduce(warp, group)
                             : is_match                    ? 0
                                                           : vote(warp, group);
        Mark mark = WRITTEN;
        FOR_THREADS (thread, group.threads) {
            warp->result.words[thread] = is_match ? match(warp, group, thread) : outcome;
            mark = warp->marks && warp->marks[thread] ? warp->marks[thread] : mark;
        }
        if (mark)
            FOR_THREADS (thread, group.threads)
                warp->machine->marks[thread] = mark;
    }
}

/* ---- Who takes part ---- */

/* Takes the threads of the first warp off a list, and returns their lanes. */
static uint32_t take_warp(Threads *threads, uint32_t *first)
{
    uint32_t lanes = 0;
    *first = threads->ids[0] / WARP_SIZE * WARP_SIZE;
    for (; threads->count > 0 && threads->ids[0] < *first + WARP_SIZE; threads->ids++, threads->count--)
        lanes |= 1U << threads->ids[0] % WARP_SIZE;
    return lanes;
}

/* Reports a lane among `lanes` that was absent from a call by any of `others`. */
static void check_absences(Machine *machine, uint32_t first, uint32_t lanes, uint32_t others)
{
    if (!machine->has_absences)
        return;
    FOR_LANES (lane, lanes) {
        const uint32_t thread = first + lane;
        const Absence *absence = &machine->absences[thread];
        if (absence->callers & others)
            finding_absent_lane(machine, absence->site, first + lowest_lane(absence->callers & others),
                                thread, absence->departure);
    }
}

void machine_check_absences(Machine *machine, Threads threads)
{
    for (uint32_t first = 0; threads.count > 0;) {
        const uint32_t lanes = take_warp(&threads, &first);
        check_absences(machine, first, lanes, lanes);
    }
}

static void note_absence(const WarpCall *warp, uint32_t first, uint32_t callers, uint32_t thread)
{
    Machine *machine = warp->machine;
    if (machine->has_absences && machine->absences[thread].callers) {
        machine->absences[thread].callers |= callers;
        return;
    }
    const Absence absence = {machine_site(machine, warp->call), machine_departure(machine, thread), callers};
    if (warp->call->lane_rule == LANES_NAMED)
        finding_absent_lane(machine, absence.site, first + lowest_lane(callers), thread, absence.departure);
    if (!machine->absences)
        machine->absences = NEW_ARRAY(machine->context, Absence, machine->everyone.count);
    if (!machine->has_absences)
        memset(machine->absences, 0, machine->everyone.count * sizeof(Absence));
    machine->has_absences = true;
    machine->absences[thread] = absence;
}

/* Checks the group of the lowest lane in `waiting`, and returns its lanes. `present` are all at the call. */
static uint32_t check_group(const WarpCall *warp, uint32_t first, uint32_t present, uint32_t waiting)
{
    Machine *machine = warp->machine;
    const Expression *call = warp->call;
    const uint32_t caller = first + lowest_lane(waiting);
    if (call->lane_rule == LANES_WHOLE_WARP && present != UINT32_MAX)
        finding_divergence(machine, call, caller, first + lowest_lane(~present));
    if (!warp_has_mask(call))
        return present;
    const uint32_t mask = (uint32_t)value_at(warp->masks, caller);
    if (!(mask >> caller % WARP_SIZE & 1))
        finding_outside_mask(machine, call, caller, mask);
    for (uint32_t named = mask; named && first + lowest_lane(named) < machine->everyone.count;
         named &= named - 1) {
        const uint32_t thread = first + lowest_lane(named);
        if (!(present >> thread % WARP_SIZE & 1))
            note_absence(warp, first, mask & present, thread);
        else if (value_at(warp->masks, thread) != mask)
            finding_other_mask(machine, call, caller, mask, thread, (uint32_t)value_at(warp->masks, thread));
    }
    check_absences(machine, first, mask & present, mask);
    return mask & present;
}

void machine_act_as_warps(Machine *machine, const Expression *call, Value result, Threads threads)
{
    WarpCall warp = {.machine = machine, .call = call, .result = result};
    if (builtin_is_shuffle(call->builtin))
        warp.selectors = machine_evaluate(machine, call->operands[1], threads);
    if (warp_has_mask(call))
        warp.masks = machine_evaluate(machine, warp_mask(call), threads);
    unset_forbid(machine, call, "to choose lanes", threads);
    if (call->builtin != BUILTIN_WARP_BARRIER)
        warp.values = builtin_is_shuffle(call->builtin)
                          ? unset_evaluate_offer(machine, call->operands[0], threads)
                          : machine_evaluate(machine, call->operands[0], threads);
    warp.marks = unset_take(machine, threads);
    for (uint32_t first = 0; threads.count > 0;) {
        const uint32_t present = take_warp(&threads, &first);
        for (uint32_t waiting = present; waiting;) {
            uint16_t ids[WARP_SIZE];
            LaneGroup group = {first, check_group(&warp, first, present, waiting), {ids, 0}};
            FOR_LANES (lane, group.lanes)
                ids[group.threads.count++] = (uint16_t)(first + lane);
            act_as_group(&warp, group);
            waiting &= ~group.lanes;
        }
    }
}
