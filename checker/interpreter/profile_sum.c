/* The sum of the profiles of several launches of one kernel. It outlives their contexts, but not the module.
 */
#include "checker/interpreter/profile.h"

static ProfiledArray *summed_array(Context *context, Profile *sum, const ProfiledArray *array)
{
    for (size_t index = 0; index < sum->arrays.count; index++)
        if (sum->arrays.items[index]->object->variable == array->object->variable)
            return sum->arrays.items[index];
    Object *object = NEW(context, Object);
    *object = (Object){.variable = array->object->variable, .type = array->object->type};
    ProfiledArray *summed = LIST_PUSH(context, &sum->arrays, NEW(context, ProfiledArray));
    summed->object = object;
    for (size_t index = 0; index < array->paddings.count; index++) {
        const Padding *padding = &array->paddings.items[index];
        LIST_PUSH(context, &summed->paddings, (Padding){.period = padding->period, .gap = padding->gap});
    }
    return summed;
}

static void add_array(ProfiledArray *summed, const ProfiledArray *array)
{
    summed->conflicts += array->conflicts;
    for (size_t index = 0; index < summed->paddings.count; index++) {
        Padding *padding = &summed->paddings.items[index];
        /* A dynamic array that is too short for a padding to be tried keeps its conflicts. */
        Padding added = {.conflicts = array->conflicts};
        for (size_t other = 0; other < array->paddings.count; other++)
            if (array->paddings.items[other].period == padding->period &&
                array->paddings.items[other].gap == padding->gap)
                added = array->paddings.items[other];
        padding->conflicts += added.conflicts;
        padding->misaligns |= added.misaligns;
    }
}

static void add_hotspot(Context *context, ProfiledLine *line, const ProfiledArray *array,
                        const Hotspot *hotspot)
{
    size_t index = 0;
    while (index < line->hotspots.count && line->hotspots.items[index].array != array)
        index++;
    if (index == line->hotspots.count)
        LIST_PUSH(context, &line->hotspots, (Hotspot){.array = array, .span = hotspot->span});
    Hotspot *summed = &line->hotspots.items[index];
    summed->conflicts += hotspot->conflicts;
    summed->ways = hotspot->ways > summed->ways ? hotspot->ways : summed->ways;
}

static void add_line(Context *context, Profile *sum, const ProfiledLine *line)
{
    ProfiledLine *summed = map_get(&sum->lines_by_name, line->position.line_text);
    if (!summed) {
        summed = LIST_PUSH(context, &sum->lines, NEW(context, ProfiledLine));
        summed->position = line->position;
        map_put(context, &sum->lines_by_name, line->position.line_text, summed);
    }
    for (Counter counter = 0; counter < COUNTER_TOTAL; counter++)
        summed->counters[counter] += line->counters[counter];
    for (size_t index = 0; index < line->hotspots.count; index++) {
        const Hotspot *hotspot = &line->hotspots.items[index];
        add_hotspot(context, summed, summed_array(context, sum, hotspot->array), hotspot);
    }
}

void profile_accumulate(Context *context, Profile **sum, const Profile *profile, bool is_new_launch)
{
    if (!*sum) {
        *sum = NEW(context, Profile);
        **sum = (Profile){.kernel = profile->kernel, .thread_count = profile->thread_count};
    }
    Profile *total = *sum;
    total->launch_count += is_new_launch;
    total->block_count += profile->block_count;
    total->has_smaller_blocks |= profile->thread_count != total->thread_count;
    if (profile->thread_count > total->thread_count)
        total->thread_count = profile->thread_count;
    for (size_t index = 0; index < profile->arrays.count; index++)
        add_array(summed_array(context, total, profile->arrays.items[index]), profile->arrays.items[index]);
    for (size_t index = 0; index < profile->lines.count; index++)
        add_line(context, total, profile->lines.items[index]);
}

void profile_finish_sum(Context *context, Profile *sum)
{
    profile_finish(context, sum, sum->block_count);
}
