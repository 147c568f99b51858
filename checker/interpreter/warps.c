/* Warp operations. The threads at a call are sorted into groups, each of the lanes of one warp that take part
 * together; each group is checked against the call's rule, and then trades its values. */
#include "checker/interpreter/arithmetic.h"
#include "checker/interpreter/findings.h"

typedef struct {
    uint32_t first; /* the thread that is lane 0 of the warp */
    uint32_t lanes; /* a bit for each lane that takes part */
    Threads threads;
} LaneGroup;

typedef struct {
    Machine *machine;
    const Expression *call;
    Value values, selectors, masks, result;
} WarpCall;

static uint32_t lowest_lane(uint32_t lanes)
{
    return (uint32_t)__builtin_ctz(lanes);
}

static void shuffle(const WarpCall *warp, LaneGroup group)
{
    const Builtin builtin = warp->call->builtin;
    FOR_THREADS (thread, group.threads) {
        Word lane = thread % WARP_SIZE, selector = value_at(warp->selectors, thread);
        Word source = builtin == BUILTIN_WARP_SHUFFLE        ? selector
                      : builtin == BUILTIN_WARP_SHUFFLE_UP   ? lane - selector
                      : builtin == BUILTIN_WARP_SHUFFLE_DOWN ? lane + selector
                                                             : lane ^ selector;
        if (source >= WARP_SIZE)
            source = lane;
        warp->result.words[thread] =
            group.lanes >> source & 1 ? value_at(warp->values, group.first + source) : 0;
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

static void act_as_group(const WarpCall *warp, LaneGroup group)
{
    const Builtin builtin = warp->call->builtin;
    if (builtin == BUILTIN_WARP_BARRIER) {
        machine_pass_warp_barrier(warp->machine, warp->call, group.threads);
    } else if (builtin_is_shuffle(builtin)) {
        shuffle(warp, group);
    } else {
        const Word outcome = builtin_is_reduction(builtin) ? reduce(warp, group) : vote(warp, group);
        FOR_THREADS (thread, group.threads)
            warp->result.words[thread] = outcome;
    }
}

/* The group of the lowest lane in `present`. */
static uint32_t check_group(const WarpCall *warp, uint32_t first, uint32_t present)
{
    const uint32_t caller = first + lowest_lane(present);
    if (warp->call->lane_rule == LANES_WHOLE_WARP && present != UINT32_MAX)
        finding_divergence(warp->machine, warp->call, caller, first + lowest_lane(~present));
    if (!warp_has_mask(warp->call))
        return present;
    return (present & (uint32_t)value_at(warp->masks, caller)) | (present & -present);
}

void machine_act_as_warps(Machine *machine, const Expression *call, Value result, Threads threads)
{
    WarpCall warp = {.machine = machine, .call = call, .result = result};
    if (call->builtin != BUILTIN_WARP_BARRIER)
        warp.values = machine_evaluate(machine, call->operands[0], threads);
    if (builtin_is_shuffle(call->builtin))
        warp.selectors = machine_evaluate(machine, call->operands[1], threads);
    if (warp_has_mask(call))
        warp.masks = machine_evaluate(machine, warp_mask(call), threads);
    for (uint32_t next = 0; next < threads.count;) {
        const uint32_t first = threads.ids[next] / WARP_SIZE * WARP_SIZE;
        uint32_t present = 0;
        for (; next < threads.count && threads.ids[next] < first + WARP_SIZE; next++)
            present |= 1U << threads.ids[next] % WARP_SIZE;
        while (present) {
            uint16_t ids[WARP_SIZE];
            LaneGroup group = {first, check_group(&warp, first, present), {ids, 0}};
            for (uint32_t lanes = group.lanes; lanes; lanes &= lanes - 1)
                ids[group.threads.count++] = (uint16_t)(first + lowest_lane(lanes));
            act_as_group(&warp, group);
            present &= ~group.lanes;
        }
    }
}
