/* Tells the user of a race: the two accesses, and what is missing between them. The cause is a guess from the
 * latest synchronisation of each sort, and has no bearing on the verdict. */
#include "checker/interpreter/races.h"

#include "checker/interpreter/findings.h"

typedef struct ExcusedRace {
    Race race;
    Name lines;
} ExcusedRace;

/* ---- Causes ---- */

static bool is_atomic(const Racer *racer)
{
    return racer->site->expression->kind == EXPRESSION_BUILTIN;
}

static bool comes_after(AccessStamp call, AccessStamp access)
{
    return call / TICK > access / TICK;
}

static const char *missing_flag(const Race *race)
{
    return domain_of(race->object) == DOMAIN_GLOBAL
               ? "this does not order global memory, as it lacks CLK_GLOBAL_MEM_FENCE"
               : "this does not order local memory, as it lacks CLK_LOCAL_MEM_FENCE";
}

/* Why the fence cannot play its part in a hand-off, or NULL if it can. */
static const char *fault_of_fence(const Race *race, const Expression *fence, unsigned order)
{
    if (!call_fences(fence, domain_of(race->object)))
        return missing_flag(race);
    if (!(fence->memory.order & order))
        return order == ORDER_RELEASE ? "this fence does not release" : "this fence does not acquire";
    if (fence->builtin == BUILTIN_FENCE_BLOCK && race->earlier.block != race->later.block)
        return "the scope of this fence is only its own block";
    return NULL;
}

static RaceAdvice missing_acquire(const Machine *machine, const Race *race)
{
    const MemoryOrder *ordering = machine->ordering;
    RaceAdvice advice = {
        stamp_site(machine, ordering->last_signal_read),
        "this atomic sees the release, but the thread passes no fence after it",
        "this often works, but a device may use stale data; put a fence after the atomic, such as "
        "__threadfence(), or make the atomic an acquire"};
    if (comes_after(ordering->last_fence, ordering->last_signal_read)) {
        const Site *fence = stamp_site(machine, ordering->last_fence);
        const char *fault = fault_of_fence(race, fence->expression, ORDER_ACQUIRE);
        if (fault)
            return (RaceAdvice){fence, fault, advice.general};
    }
    return advice;
}

/* The earlier block's last atomic update, if it follows the access and may be meant to hand it over. */
static const BlockSignal *signal_after(const Machine *machine, const Race *race)
{
    const MemoryOrder *ordering = machine->ordering;
    if (is_atomic(&race->earlier) || is_atomic(&race->later) || ordering->last_atomic < ordering->block_start)
        return NULL;
    for (size_t index = 0; index < ordering->signals.count; index++) {
        const BlockSignal *signal = &ordering->signals.items[index];
        if (comes_after(signal->atomic, race->stamp))
            return stamp_block(machine, signal->atomic) == race->earlier.block ? signal : NULL;
    }
    return NULL;
}

static RaceAdvice missing_release(const Machine *machine, const Race *race, const BlockSignal *signal)
{
    RaceAdvice advice = {
        stamp_site(machine, signal->atomic), "no fence lies between the access and this atomic",
        "a hand-off needs a fence and then an atomic, and on the other side an atomic at the same "
        "address and then a fence"};
    const MemorySemantics *atomic = &advice.site->expression->memory;
    const bool is_fenced = comes_after(signal->fence, race->stamp);
    const Site *fence = is_fenced ? stamp_site(machine, signal->fence) : NULL;
    const char *fault = is_fenced ? fault_of_fence(race, fence->expression, ORDER_RELEASE) : NULL;
    if (fault && !(atomic->order & ORDER_RELEASE))
        return (RaceAdvice){fence, fault, advice.general};
    const AccessStamp ignored = machine->ordering->last_signal_ignored;
    const bool is_released = is_fenced || atomic->order & ORDER_RELEASE;
    const bool is_ignored = ignored >= machine->ordering->block_start && comes_after(ignored, race->stamp) &&
                            ignored > machine->ordering->last_signal_read;
    if (atomic->scope != MEMORY_SCOPE_DEVICE && race->earlier.block != race->later.block)
        advice.at_site = "the scope of this atomic does not hold the other block";
    else if (is_released && is_ignored)
        advice =
            (RaceAdvice){stamp_site(machine, ignored),
                         "the result of this atomic is never used, so it may as well come before the release",
                         advice.general};
    else if (is_released)
        advice.at_site =
            "a hand-off by this atomic holds only for the threads that update and read its address, "
            "and for those that a barrier joins to them";
    return advice;
}

/* A barrier that lies between the two accesses of one block, and yet does not order them. */
static RaceAdvice weak_barrier(const Machine *machine, const Race *race)
{
    const MemoryOrder *ordering = machine->ordering;
    const uint32_t first = race->earlier.thread, second = race->later.thread;
    const bool is_one_warp = first / WARP_SIZE == second / WARP_SIZE;
    const char *const general = "no barrier that orders this memory lies between the two";
    if (comes_after(ordering->last_barrier, race->stamp)) {
        const Site *barrier = stamp_site(machine, ordering->last_barrier);
        return (RaceAdvice){barrier,
                            barrier->expression->memory.fenced
                                ? missing_flag(race)
                                : "this does not order the threads' own accesses to any memory",
                            general};
    }
    AccessStamp passed = ordering->last_warp_barriers[second];
    if (!comes_after(passed, race->stamp))
        passed = ordering->last_warp_barriers[first];
    if (!comes_after(passed, race->stamp) || race->later.site->copier == COPIER_GROUP)
        return (RaceAdvice){0};
    const Site *site = stamp_site(machine, passed);
    if (is_one_warp && !call_fences(site->expression, domain_of(race->object)))
        return (RaceAdvice){site, missing_flag(race), general};
    return (RaceAdvice){
        site,
        is_one_warp ? context_format(machine->context,
                                     "this orders only the lanes of one mask, and lanes %u and %u do "
                                     "not take part together",
                                     first % WARP_SIZE, second % WARP_SIZE)
                    : "this orders only the lanes of one warp, and the two threads are in different warps",
        "no barrier that both threads take part in lies between the two"};
}

static RaceAdvice advice_within_block(const Machine *machine, const Race *race)
{
    const RaceAdvice weak = weak_barrier(machine, race);
    if (weak.site)
        return weak;
    if (race->later.site->copier == COPIER_GROUP)
        return (RaceAdvice){
            .general =
                "any thread may carry out any part of a group's copy, so a barrier must come before it"};
    if (race->earlier.site->copier == COPIER_THREAD)
        return (RaceAdvice){.general =
                                "a thread waits only for its own copies, so a barrier must follow the wait"};
    RaceAdvice advice = {
        .general = race->earlier.thread / WARP_SIZE == race->later.thread / WARP_SIZE
                       ? "no barrier lies between the two; even threads of one warp do not run in lockstep"
                       : "no barrier lies between the two"};
    const BlockSignal *signal = signal_after(machine, race);
    const Builtin builtin =
        signal ? stamp_site(machine, signal->atomic)->expression->builtin : BUILTIN_BARRIER;
    if (signal && (machine->ordering->hand_offs || builtin == BUILTIN_ATOMIC_EXCHANGE ||
                   builtin == BUILTIN_ATOMIC_CAS)) {
        const RaceAdvice release = missing_release(machine, race, signal);
        advice = (RaceAdvice){release.site, release.at_site, advice.general};
    }
    return advice;
}

/* The read comes first in the text of the same call. In one macro, both are spelled in its body. */
static bool is_first_guess(const Site *read, const Site *swap)
{
    return read->expression->kind == EXPRESSION_LOAD &&
           expression_is_builtin(swap->expression, BUILTIN_ATOMIC_CAS) && read->chain == swap->chain &&
           read->span.file == swap->span.file && read->span.offset < swap->span.offset;
}

bool race_is_over_first_guess(const Machine *machine, const Race *race)
{
    return machine->module->settings->is_unit && (is_first_guess(race->earlier.site, race->later.site) ||
                                                  is_first_guess(race->later.site, race->earlier.site));
}

static RaceAdvice race_advice(const Machine *machine, const Race *race)
{
    if (race->excuse == EXCUSE_FIRST_GUESS)
        return (RaceAdvice){
            .general = "this is harmless if the value is only a first guess for the compare-and-swap"};
    if (race->excuse == EXCUSE_SAME_VALUE)
        return (RaceAdvice){
            .general = "this works on today's devices, but is undefined; let one thread write, or use "
                       "atomic_exchange()"};
    if (!race->stamp)
        return race->advice;
    if (race->excuse == EXCUSE_ONLY_ACQUIRE)
        return missing_acquire(machine, race);
    if (is_atomic(&race->earlier) && is_atomic(&race->later)) {
        const Site *first = race->earlier.site, *second = race->later.site;
        const Site *narrow =
            first->expression->memory.scope > second->expression->memory.scope ? first : second;
        return (RaceAdvice){narrow,
                            narrow->expression->memory.scope == MEMORY_SCOPE_BLOCK
                                ? "the scope of this atomic is only its own block"
                                : "the scope of this atomic is only its own thread",
                            "two atomics race unless the scope of each holds the other's thread"};
    }
    if (race->earlier.block == race->later.block)
        return advice_within_block(machine, race);
    const BlockSignal *signal = signal_after(machine, race);
    RaceAdvice advice = signal ? missing_release(machine, race, signal) : (RaceAdvice){0};
    if (!signal || !machine->ordering->hand_offs)
        advice.general =
            "blocks run in any order and no barrier holds between them; use atomics on both sides, or two "
            "launches";
    return advice;
}

/* ---- Reports ---- */

static const char *racer_name(const Machine *machine, const Racer *racer)
{
    const char *thread = thread_name_in(machine, racer->block, racer->thread);
    if (racer->site->copier == COPIER_NONE)
        return thread;
    return context_format(machine->context, "an asynchronous copy by %s",
                          racer->site->copier == COPIER_GROUP ? block_name(machine, racer->block) : thread);
}

static const char *racer_verb(const Racer *racer)
{
    if (is_atomic(racer))
        return racer->kind == ACCESS_READ ? "atomically reads" : "atomically updates";
    return racer->kind == ACCESS_READ ? "reads" : "writes";
}

static void note_advice(Context *context, Diagnostic *diagnostic, RaceAdvice advice)
{
    if (advice.site)
        diagnostic_note(context, diagnostic, advice.site->span, "%s", advice.at_site);
    diagnostic_note(context, diagnostic, NO_SPAN, "%s", advice.general);
}

static void report_race(Machine *machine, const Race *race)
{
    Context *context = machine->context;
    const Racer *later = &race->later, *earlier = &race->earlier;
    const char *element = element_name(context, race->object, race->offset, race->size);
    const char *other = racer_name(machine, earlier);
    Diagnostic *diagnostic = (race->excuse != EXCUSE_NONE ? diagnose_warning : diagnose)(
        context, DIAGNOSTIC_RACE, later->site->span, "%s %s '%s' while %s %s %s at line %u",
        racer_name(machine, later), racer_verb(later), element, other, racer_verb(earlier),
        race->excuse == EXCUSE_SAME_VALUE ? "the same value" : "it",
        span_position(context, earlier->site->span).line);
    note_calls(context, diagnostic, later->site->chain);
    if (earlier->site != later->site) {
        diagnostic_note(context, diagnostic, earlier->site->span, "%s %s '%s' here", other,
                        racer_verb(earlier), element);
        note_calls(context, diagnostic, earlier->site->chain);
    }
    if (race->object->is_unnamed)
        note_declaration(context, diagnostic, race->object);
    if (race->object->alias)
        diagnostic_note(context, diagnostic, NO_SPAN, "in this launch, '%s' and '%s' share memory",
                        race->object->variable->name, race->object->alias->name);
    note_advice(context, diagnostic, race->advice);
}

void finding_race(Machine *machine, const Race *race)
{
    Context *context = machine->context;
    Site *site = race->later.site;
    machine->has_raced = true;
    if (!map_add(context, race->excuse != EXCUSE_NONE ? &site->excused_rivals : &site->rivals,
                 race->earlier.site))
        return;
    Name first = line_name(context, site), second = line_name(context, race->earlier.site);
    const bool is_sorted = strcmp(first, second) < 0;
    ExcusedRace *advised = NEW(context, ExcusedRace);
    *advised = (ExcusedRace){
        *race, name_intern(context, context_format(context, "race %s %s", is_sorted ? first : second,
                                                   is_sorted ? second : first))};
    advised->race.advice = race_advice(machine, race);
    if (race->excuse != EXCUSE_NONE)
        LIST_PUSH(context, &machine->excused_races, advised);
    else if (map_add(context, &machine->reported_lines, advised->lines))
        report_race(machine, &advised->race);
}

void finding_excused_races(Machine *machine)
{
    for (size_t index = 0; index < machine->excused_races.count; index++) {
        const ExcusedRace *excused = machine->excused_races.items[index];
        if (map_add(machine->context, &machine->reported_lines, excused->lines))
            report_race(machine, &excused->race);
    }
}

void finding_unfinished_copy(Machine *machine, const Race *race)
{
    Context *context = machine->context;
    const Racer *copy = &race->earlier;
    if (!claim_line(machine, copy->site, DIAGNOSTIC_RACE))
        return;
    Diagnostic *diagnostic =
        diagnose(context, DIAGNOSTIC_RACE, copy->site->span, "%s still %s '%s' when the block ends",
                 racer_name(machine, copy), racer_verb(copy),
                 element_name(context, race->object, race->offset, race->size));
    note_calls(context, diagnostic, copy->site->chain);
    note_advice(context, diagnostic, race->advice);
}

static const char *group_name(const Expression *call)
{
    return call->builtin == BUILTIN_COPY_IS_COLLECTIVE ? "its whole group" : "the whole block";
}

void finding_partial_group_copy(Machine *machine, const Expression *call, uint32_t present, uint32_t absent)
{
    const bool is_wait = call->builtin == BUILTIN_COPY_WAIT || call->builtin == BUILTIN_COPY_WAIT_PRIOR;
    finding_report(machine, DIAGNOSTIC_BARRIER_DIVERGENCE, machine_site(machine, call), present,
                   context_format(machine->context, "%s a copy of %s without %s",
                                  is_wait ? "waits for" : "starts", group_name(call),
                                  thread_name(machine, absent)));
    machine_stop(machine);
}

void finding_unequal_group_copy(Machine *machine, const Expression *call, uint32_t thread, uint32_t other)
{
    finding_report(machine, DIAGNOSTIC_BARRIER_DIVERGENCE, machine_site(machine, call), thread,
                   context_format(machine->context, "starts a copy of %s with other arguments than %s",
                                  group_name(call), thread_name(machine, other)));
    machine_stop(machine);
}

void finding_assumed_order(Machine *machine, const Expression *call)
{
    if (machine->ordering->has_assumed)
        return;
    machine->ordering->has_assumed = true;
    const Site *site = machine_site(machine, call);
    Diagnostic *diagnostic =
        diagnose(machine->context, DIAGNOSTIC_UNDECIDED, site->span,
                 "this call's flags, scope or order are not constant, so the sanitizer assumes "
                 "the strongest and may miss a race");
    note_calls(machine->context, diagnostic, site->chain);
}
