/* What `kcc run` does with the buffers that a launch leaves: prints, saves and compares them. */
#include "driver/command/run.h"

#include "driver/values/npy.h"
#include "driver/values/patterns.h"

#include <inttypes.h>
#include <math.h>

enum { NUMBERS_SHOWN_BY_DEFAULT = 16 };

static const BoundParameter *find_buffer(const Run *run, const char *option, Name name)
{
    for (size_t i = 0; i < run->launch.parameters.count; i++)
        if (run->launch.parameters.items[i].element &&
            run->launch.parameters.items[i].parameter->name == name)
            return &run->launch.parameters.items[i];
    REFUSE(run->command, "%s names '%s', but kernel '%s' has no such buffer", option, name,
           run->launch.kernel->name);
}

void run_check_result_names(const Run *run)
{
    const Command *command = run->command;
    for (size_t i = 0; i < command->run.prints.count; i++)
        find_buffer(run, "--print", command->run.prints.items[i]);
    for (size_t i = 0; i < command->run.saves.count; i++)
        find_buffer(run, "--save", command->run.saves.items[i].name);
    for (size_t i = 0; i < command->run.expectations.count; i++)
        find_buffer(run, "--expect", command->run.expectations.items[i].name);
}

static void print_buffer(Command *command, const BoundParameter *buffer, uint64_t most_numbers)
{
    Context *context = command->context;
    Text *output = &command->standard_output;
    const Elements *data = &buffer->data;
    const size_t width = data->leaves.count;
    text_format(context, output, "%s =", buffer->parameter->name);
    uint64_t shown = 0;
    for (; shown < number_count(data) && (shown < most_numbers || shown % width); shown++)
        text_format(context, output, " %s%s%s", width > 1 && shown % width == 0 ? "(" : "",
                    number_text(context, data, shown), width > 1 && shown % width == width - 1 ? ")" : "");
    if (shown < number_count(data))
        text_format(context, output, " ... (%" PRIu64 " elements)", data->count);
    text_append(context, output, "\n");
}

/* A sum that cancels keeps the rounding error of its terms, so errors are also measured against the size of a
 * typical value in the buffer. The median is not swayed by a few huge ones. */
static double typical_magnitude(const Elements *expected)
{
    enum { LEAST_EXPONENT = -1100, EXPONENTS = 2200 };
    uint64_t counts[EXPONENTS] = {0}, total = 0;
    for (uint64_t i = 0; i < number_count(expected); i++) {
        const double value =
            type_is_floating(number_leaf(expected, i)->type) ? number_at(expected, i).real : 0;
        if (isfinite(value) && value != 0) {
            counts[ilogb(value) - LEAST_EXPONENT]++;
            total++;
        }
    }
    uint64_t below = 0;
    for (int i = 0; i < EXPONENTS; i++)
        if (2 * (below += counts[i]) > total)
            return ldexp(1.0, i + LEAST_EXPONENT);
    return 0;
}

static bool agree(const Type *type, Scalar found, Scalar expected, double tolerance, double typical)
{
    if (!type_is_floating(type))
        return found.bits == expected.bits;
    if (!isfinite(expected.real))
        return isnan(expected.real) ? isnan(found.real) : found.real == expected.real;
    if (tolerance < 0)
        tolerance = type->kind == TYPE_HALF ? 1e-3 : type->kind == TYPE_FLOAT ? 1e-5 : 1e-12;
    return fabs(found.real - expected.real) <= tolerance * (fabs(expected.real) + typical);
}

static void compare_buffer(Command *command, const BoundParameter *buffer, const char *path)
{
    Context *context = command->context;
    const Elements *data = &buffer->data,
                   expected = assignments_read_file(&command->analysis.assignments, path, buffer->element);
    const Name name = buffer->parameter->name;
    if (expected.count != data->count) {
        diagnose(context, DIAGNOSTIC_MISMATCH, NO_SPAN,
                 "'%s' has %" PRIu64 " elements, but '%s' has %" PRIu64, name, data->count, path,
                 expected.count);
        return;
    }
    const double typical = typical_magnitude(&expected);
    uint64_t differences = 0, first = 0;
    for (uint64_t i = 0; i < number_count(data); i++)
        if (!agree(number_leaf(data, i)->type, number_at(data, i), number_at(&expected, i),
                   command->run.tolerance, typical) &&
            !differences++)
            first = i;
    if (differences)
        diagnose(context, DIAGNOSTIC_MISMATCH, NO_SPAN,
                 "%s[%" PRIu64 "]%s is %s, but '%s' has %s (%" PRIu64 " of %" PRIu64 " numbers differ)", name,
                 first / data->leaves.count, number_leaf(data, first)->name,
                 number_text(context, data, first), path, number_text(context, &expected, first), differences,
                 number_count(data));
}

void run_show_results(const Run *run, bool shows_by_default)
{
    Command *command = run->command;
    const StringList *prints = &command->run.prints;
    const AssignmentList *saves = &command->run.saves, *expectations = &command->run.expectations;
    shows_by_default &= !prints->count && !saves->count && !expectations->count;
    for (size_t i = 0; shows_by_default && i < run->launch.parameters.count; i++)
        if (run->launch.parameters.items[i].is_written)
            print_buffer(command, &run->launch.parameters.items[i], NUMBERS_SHOWN_BY_DEFAULT);
    for (size_t i = 0; i < prints->count; i++)
        print_buffer(command, find_buffer(run, "--print", prints->items[i]), UINT64_MAX);
    for (size_t i = 0; i < saves->count; i++) {
        Text file = {0};
        npy_write(command->context, &find_buffer(run, "--save", saves->items[i].name)->data, &file);
        command_add_output(command, saves->items[i].value, &file);
    }
    for (size_t i = 0; i < expectations->count; i++)
        compare_buffer(command, find_buffer(run, "--expect", expectations->items[i].name),
                       expectations->items[i].value);
    if (run->timing)
        text_append(command->context, &command->standard_output, run->timing);
}
