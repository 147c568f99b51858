/* Tells the user of a race: the two accesses, and what is missing between them. */
#include "checker/interpreter/races.h"

#include "checker/interpreter/findings.h"

typedef struct HarmlessRace {
    Race race;
    Name lines;
} HarmlessRace;

static const char *const verbs[ACCESS_KIND_COUNT] = {"reads", "writes", "atomically updates"};

static const char *race_advice(const Race *race)
{
    if (race->is_harmless)
        return "this works on today's devices, but is undefined; let one thread write, or use "
               "atomic_exchange()";
    if (race->earlier.block != race->later.block)
        return "blocks run in any order and no barrier holds between them; use atomics on both sides, or two "
               "launches";
    if (race->earlier.thread / WARP_SIZE == race->later.thread / WARP_SIZE)
        return "no barrier lies between the two; even threads of one warp do not run in lockstep";
    return "no barrier lies between the two";
}

static void report_race(Machine *machine, const Race *race)
{
    Context *context = machine->context;
    const Racer *later = &race->later, *earlier = &race->earlier;
    const char *element = element_name(context, race->object, race->offset, race->size);
    const char *other = thread_name_in(machine, earlier->block, earlier->thread);
    Diagnostic *diagnostic = (race->is_harmless ? diagnose_warning : diagnose)(
        context, DIAGNOSTIC_RACE, later->site->span, "%s %s '%s' while %s %s %s at line %u",
        thread_name_in(machine, later->block, later->thread), verbs[later->kind], element, other,
        verbs[earlier->kind], race->is_harmless ? "the same value" : "it",
        span_position(context, earlier->site->span).line);
    note_calls(context, diagnostic, later->site->chain);
    if (earlier->site != later->site) {
        diagnostic_note(context, diagnostic, earlier->site->span, "%s %s '%s' here", other,
                        verbs[earlier->kind], element);
        note_calls(context, diagnostic, earlier->site->chain);
    }
    if (race->object->is_unnamed)
        note_declaration(context, diagnostic, race->object);
    if (race->object->alias)
        diagnostic_note(context, diagnostic, NO_SPAN, "in this launch, '%s' and '%s' share memory",
                        race->object->variable->name, race->object->alias->name);
    diagnostic_note(context, diagnostic, NO_SPAN, "%s", race_advice(race));
}

void finding_race(Machine *machine, const Race *race)
{
    Context *context = machine->context;
    Site *site = race->later.site;
    if (!map_add(context, race->is_harmless ? &site->harmless_rivals : &site->rivals, race->earlier.site))
        return;
    Name first = line_name(context, site), second = line_name(context, race->earlier.site);
    bool is_sorted = strcmp(first, second) < 0;
    Name lines = name_intern(context, context_format(context, "race %s %s", is_sorted ? first : second,
                                                     is_sorted ? second : first));
    if (race->is_harmless) {
        HarmlessRace *harmless = NEW(context, HarmlessRace);
        *harmless = (HarmlessRace){*race, lines};
        LIST_PUSH(context, &machine->harmless_races, harmless);
    } else if (map_add(context, &machine->reported_lines, lines)) {
        report_race(machine, race);
    }
}

void finding_harmless_races(Machine *machine)
{
    for (size_t index = 0; index < machine->harmless_races.count; index++) {
        const HarmlessRace *harmless = machine->harmless_races.items[index];
        if (map_add(machine->context, &machine->reported_lines, harmless->lines))
            report_race(machine, &harmless->race);
    }
}
