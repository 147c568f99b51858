/* Counts each access by source line, as the requests that warps of 32 threads would make.
 *
 * Advice on padding is not a guess: every request to a shared array is also costed under a few other layouts,
 * and the best of those is offered only if it removes at least half of the array's conflicts.
 */
#include "checker/interpreter/profile.h"

#include "checker/interpreter/traffic.h"
#include "ir/query.h"
#include "support/diagnostics.h"

#include <inttypes.h>
#include <stdlib.h>

Profile *profile_create(Context *context, const Launch *launch)
{
    Profile *profile = NEW(context, Profile);
    profile->kernel = launch->kernel;
    profile->thread_count = launch->block[0] * launch->block[1] * launch->block[2];
    return profile;
}

static ProfiledLine *line_at(Context *context, Profile *profile, Position position)
{
    Name name = name_intern(context, context_format(context, "%s:%u", position.path, position.line));
    ProfiledLine *line = map_get(&profile->lines_by_name, name);
    if (!line) {
        line = NEW(context, ProfiledLine);
        line->position = position;
        map_put(context, &profile->lines_by_name, name, line);
        LIST_PUSH(context, &profile->lines, line);
    }
    return line;
}

static ProfiledLine *line_of(Machine *machine, Site *site)
{
    Context *context = machine->context;
    Profile *profile = machine->profile;
    if (!site->line)
        site->line = line_at(context, profile,
                             span_position(context, site->span.file ? site->span : profile->kernel->span));
    return site->line;
}

void profile_count_barrier(Machine *machine, const Expression *call)
{
    line_of(machine, machine_site(machine, call))->counters[COUNTER_BARRIERS]++;
}

/* ---- Paddings ---- */

/* The type of a multidimensional array's innermost row, or NULL if the array has one dimension. */
static const Type *row_type(const Type *array)
{
    const Type *row = NULL;
    for (; array->element->kind == TYPE_ARRAY; array = array->element)
        row = array->element;
    return row;
}

static void propose(Context *context, ProfiledArray *array, uint64_t period, uint64_t gap)
{
    if (period > 0 && period < array->object->size)
        LIST_PUSH(context, &array->paddings, (Padding){.period = period, .gap = gap});
}

static void propose_paddings(Context *context, ProfiledArray *array)
{
    enum { ALL_BANKS = BANK_COUNT * BANK_BYTES, LONGEST_PERIOD = 8 * ALL_BANKS };
    const Type *element = type_innermost(array->object->type), *row = row_type(array->object->type);
    uint64_t least = element->size < BANK_BYTES ? align_up(BANK_BYTES, element->size) : element->size;
    if (element->size == 0 || least % element->size != 0)
        return;
    if (row) {
        for (uint64_t gap = least; gap == least || gap < ALL_BANKS; gap *= 2)
            propose(context, array, row->size, gap);
    } else if (ALL_BANKS % element->size == 0) {
        for (uint64_t period = LONGEST_PERIOD; period >= ALL_BANKS; period /= 2)
            propose(context, array, period, least);
    }
    if (element->kind == TYPE_STRUCT)
        propose(context, array, element->size, align_up(BANK_BYTES, element->align));
}

static ProfiledArray *array_of(Machine *machine, const Variable *variable, Sighting now)
{
    Profile *profile = machine->profile;
    ProfiledArray *array = map_get(&profile->arrays_by_variable, variable);
    if (!array) {
        array = NEW(machine->context, ProfiledArray);
        *array = (ProfiledArray){.first = now, .object = machine->bindings[variable->serial].object};
        if (array->object->type->kind == TYPE_ARRAY)
            propose_paddings(machine->context, array);
        map_put(machine->context, &profile->arrays_by_variable, variable, array);
        LIST_PUSH(machine->context, &profile->arrays, array);
    }
    return array;
}

static void try_padding(Padding *padding, const Request *request, uint64_t origin)
{
    padding->misaligns |= (padding->gap | padding->period) % request->width != 0;
    if (padding->misaligns)
        return;
    Request padded = *request;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        padded.addresses[lane] += (request->addresses[lane] - origin) / padding->period * padding->gap;
    Cost cost = request_passes(&padded);
    padding->conflicts += cost.actual - cost.least;
}

static const Padding *best_padding(const ProfiledArray *array)
{
    const Padding *best = NULL;
    for (size_t index = 0; index < array->paddings.count; index++) {
        const Padding *padding = &array->paddings.items[index];
        if (!padding->misaligns && (!best || padding->conflicts < best->conflicts))
            best = padding;
    }
    return best && array->conflicts > 0 && best->conflicts <= array->conflicts / 2 ? best : NULL;
}

const char *profile_padding_advice(Context *context, const ProfiledArray *array)
{
    const Padding *padding = array->best;
    const Type *element = type_innermost(array->object->type), *row = row_type(array->object->type);
    const char *name = variable_public_name(context, array->object->variable), *change;
    uint64_t period = padding->period / element->size, gap = padding->gap / element->size;
    if (element->kind == TYPE_STRUCT && period == 1)
        change =
            context_format(context, "adding %" PRIu64 " bytes to each element of '%s'", padding->gap, name);
    else if (row)
        change = context_format(context, "padding the rows of '%s' from %" PRIu64 " to %" PRIu64 " elements",
                                name, period, period + gap);
    else
        change = context_format(context, "keeping element i of '%s' at i + i / %" PRIu64 "%s", name, period,
                                gap > 1 ? context_format(context, " * %" PRIu64, gap) : "");
    if (padding->conflicts == 0)
        return context_format(context, "%s removes all %" PRIu64 " of its bank conflicts", change,
                              array->conflicts);
    return context_format(context, "%s leaves %" PRIu64 " of its %" PRIu64 " bank conflicts", change,
                          padding->conflicts, array->conflicts);
}

/* ---- Requests ---- */

static int compare_sightings(Sighting first, Sighting second)
{
    if (first.turn != second.turn)
        return first.turn < second.turn ? -1 : 1;
    return (first.rank > second.rank) - (first.rank < second.rank);
}

static void add_hotspot(Context *context, ProfiledLine *line, Hotspot added)
{
    for (size_t index = 0; index < line->hotspots.count; index++) {
        Hotspot *known = &line->hotspots.items[index];
        if (known->array != added.array)
            continue;
        const Hotspot *earlier = compare_sightings(added.first, known->first) < 0 ? &added : known;
        *known = (Hotspot){earlier->first, known->array, earlier->span, known->conflicts + added.conflicts,
                           added.ways > known->ways ? added.ways : known->ways};
        return;
    }
    LIST_PUSH(context, &line->hotspots, added);
}

static void count_shared_request(Machine *machine, const Site *site, Object *object, const Request *request)
{
    /* The blocks of a cooperative launch run more than once, and not in the order of their turns. */
    const Sighting now = {machine->cooperation ? 0 : machine->turn, machine->profile->request_count++};
    ProfiledArray *array = array_of(machine, object->variable, now);
    for (size_t index = 0; index < array->paddings.count; index++)
        try_padding(&array->paddings.items[index], request, object->origin);
    Cost cost = request_passes(request);
    uint64_t conflicts = cost.actual - cost.least;
    if (conflicts == 0)
        return;
    const uint64_t ways = (cost.actual + cost.least - 1) / cost.least;
    add_hotspot(machine->context, site->line, (Hotspot){now, array, site->span, conflicts, ways});
    array->conflicts += conflicts;
    site->line->counters[COUNTER_BANK_CONFLICTS] += conflicts;
}

/* A struct or a long vector is moved in pieces, as wide as its alignment allows. */
static void count_warp(Machine *machine, const Site *site, const Batch *batch, Threads warp)
{
    const Access *access = batch->access;
    Request request = {.width = access_align(access) < WIDEST_REQUEST ? access_align(access) : WIDEST_REQUEST,
                       .is_load = access->kind == ACCESS_READ};
    for (uint64_t piece = 0; piece < access->type->size; piece += request.width) {
        FOR_THREADS (thread, warp) {
            request.addresses[thread % WARP_SIZE] =
                batch->object->origin + batch_offset(batch, thread) + piece;
            request.lanes |= 1U << thread % WARP_SIZE;
        }
        if (batch->object->space == SPACE_GLOBAL) {
            Cost cost = request_sectors(&request);
            site->line->counters[COUNTER_SECTORS] += cost.actual;
            site->line->counters[COUNTER_LEAST_SECTORS] += cost.least;
        } else if (access->kind != ACCESS_ATOMIC) {
            count_shared_request(machine, site, batch->object, &request);
        }
    }
}

void profile_count_access(Machine *machine, const Batch *batch)
{
    AddressSpace space = batch->object->space;
    if (space != SPACE_GLOBAL && space != SPACE_SHARED)
        return;
    Site *site = machine_site(machine, batch->access->expression);
    Threads threads = batch->threads;
    Counter first = space == SPACE_GLOBAL ? COUNTER_GLOBAL_LOADS : COUNTER_SHARED_LOADS;
    line_of(machine, site)->counters[first + batch->access->kind] += threads.count;
    for (uint32_t start = 0, end = 0; start < threads.count; start = end) {
        while (end < threads.count && threads.ids[end] / WARP_SIZE == threads.ids[start] / WARP_SIZE)
            end++;
        count_warp(machine, site, batch, (Threads){threads.ids + start, end - start});
    }
}

/* ---- The end of the launch ---- */

static void add_array(Machine *machine, const ProfiledArray *added)
{
    ProfiledArray *array = array_of(machine, added->object->variable, added->first);
    if (compare_sightings(added->first, array->first) < 0)
        array->first = added->first;
    array->conflicts += added->conflicts;
    for (size_t index = 0; index < array->paddings.count; index++) {
        array->paddings.items[index].conflicts += added->paddings.items[index].conflicts;
        array->paddings.items[index].misaligns |= added->paddings.items[index].misaligns;
    }
}

void profile_add(Machine *machine, const Profile *other)
{
    Profile *profile = machine->profile;
    for (size_t index = 0; index < other->arrays.count; index++)
        add_array(machine, other->arrays.items[index]);
    for (size_t index = 0; index < other->lines.count; index++) {
        const ProfiledLine *added = other->lines.items[index];
        ProfiledLine *line = line_at(machine->context, profile, added->position);
        for (Counter counter = 0; counter < COUNTER_TOTAL; counter++)
            line->counters[counter] += added->counters[counter];
        for (size_t spot = 0; spot < added->hotspots.count; spot++) {
            Hotspot hotspot = added->hotspots.items[spot];
            hotspot.array = map_get(&profile->arrays_by_variable, hotspot.array->object->variable);
            add_hotspot(machine->context, line, hotspot);
        }
    }
}

static int compare_arrays(const void *left, const void *right)
{
    return compare_sightings((*(ProfiledArray *const *)left)->first, (*(ProfiledArray *const *)right)->first);
}

static int compare_hotspots(const void *left, const void *right)
{
    return compare_sightings(((const Hotspot *)left)->first, ((const Hotspot *)right)->first);
}

static int compare_lines(const void *left, const void *right)
{
    const Position *first = &(*(ProfiledLine *const *)left)->position;
    const Position *second = &(*(ProfiledLine *const *)right)->position;
    int order = strcmp(first->path, second->path);
    return order ? order : (first->line > second->line) - (first->line < second->line);
}

static void warn_of_conflicts(Context *context, const Hotspot *hotspot)
{
    const Variable *variable = hotspot->array->object->variable;
    Diagnostic *diagnostic = diagnose(
        context, DIAGNOSTIC_BANK_CONFLICT, hotspot->span,
        "up to %" PRIu64 " threads queue for one bank of '%s': %" PRIu64 " bank conflict%s", hotspot->ways,
        variable_public_name(context, variable), hotspot->conflicts, hotspot->conflicts == 1 ? "" : "s");
    if (hotspot->array->best)
        diagnostic_note(context, diagnostic, variable->span, "%s",
                        profile_padding_advice(context, hotspot->array));
}

void profile_finish(Context *context, Profile *profile, uint64_t block_count)
{
    profile->block_count = block_count;
    if (profile->arrays.count > 0)
        qsort(profile->arrays.items, profile->arrays.count, sizeof *profile->arrays.items, compare_arrays);
    for (size_t index = 0; index < profile->arrays.count; index++)
        profile->arrays.items[index]->best = best_padding(profile->arrays.items[index]);
    if (profile->lines.count > 0)
        qsort(profile->lines.items, profile->lines.count, sizeof *profile->lines.items, compare_lines);
    for (size_t index = 0; index < profile->lines.count; index++) {
        const ProfiledLine *line = profile->lines.items[index];
        for (Counter counter = 0; counter < COUNTER_TOTAL; counter++)
            profile->totals[counter] += line->counters[counter];
        if (line->hotspots.count > 0)
            qsort(line->hotspots.items, line->hotspots.count, sizeof(Hotspot), compare_hotspots);
        for (size_t spot = 0; spot < line->hotspots.count; spot++)
            warn_of_conflicts(context, &line->hotspots.items[spot]);
    }
}
