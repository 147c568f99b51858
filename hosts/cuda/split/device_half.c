/* Compiles the kernels that the host compiler has instantiated, so that their errors show at build time. The
 * units and the descriptions are found by their marks, whatever the format of the file that holds them. */
#include "hosts/cuda/split/splitter.h"
#include "hosts/cuda/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef LIST_OF(UnitRecord) UnitList;
typedef LIST_OF(const KernelDescription *) DescriptionList;

static void free_program(void *program)
{
    kcc_program_free(program);
}

bool report_device_half(Context *context, kcc_status status, kcc_program *program)
{
    context_defer(context, free_program, program);
    fputs(kcc_program_diagnostics(program), stderr);
    return status == KCC_OK;
}

static const char *find_mark(const Text *file, const char *from, const char *mark)
{
    return memmem(from, file->length - (size_t)(from - text_string(file)), mark, strlen(mark));
}

static UnitList find_units(Context *context, const Text *file)
{
    UnitList units = {0};
    for (const char *next = text_string(file); (next = find_mark(file, next, UNIT_MAGIC)); next++) {
        UnitRecord record;
        if (unit_read(next, file->length - (size_t)(next - file->bytes), &record))
            LIST_PUSH(context, &units, record);
    }
    return units;
}

static DescriptionList find_descriptions(Context *context, const Text *file, uint64_t unit_id)
{
    DescriptionList descriptions = {0};
    Map seen = {0};
    for (const char *next = text_string(file); (next = find_mark(file, next, DESCRIPTION_MARK)); next++) {
        KernelDescription *description =
            map_add(context, &seen, name_intern(context, next)) ? description_read(next) : NULL;
        context_defer(context, free, description);
        if (description && description->unit_id == unit_id)
            LIST_PUSH(context, &descriptions, description);
    }
    return descriptions;
}

static void check_layout(Context *context, const KernelDescription *description,
                         const kcc_kernel_info *kernel)
{
    const kcc_parameter_info *parameter = description_mismatch(description, kernel);
    if (parameter)
        diagnose(
            context, DIAGNOSTIC_TYPE, NO_SPAN,
            "the host and the device lay out the parameter '%s' of '%s%s' differently; on the device it has "
            "%zu bytes, aligned to %zu",
            parameter->name, description->instance.name, description->instance.arguments, parameter->size,
            parameter->align);
}

/* After its own unit, the request has the other relocatable ones in their order. */
static kcc_unit_request request_for(Context *context, const DescriptionList *descriptions,
                                    const UnitRecord *record, const UnitList *others)
{
    kcc_instance *instances = NEW_ARRAY(context, kcc_instance, descriptions->count);
    for (size_t index = 0; index < descriptions->count; index++)
        instances[index] = descriptions->items[index]->instance;
    LIST_OF(kcc_unit) units = {0};
    LIST_PUSH(context, &units, record->unit);
    for (size_t index = 0; others && index < others->count; index++)
        if (&others->items[index] != record && others->items[index].is_relocatable)
            LIST_PUSH(context, &units, others->items[index].unit);
    return (kcc_unit_request){.units = units.items,
                              .unit_count = units.count,
                              .instances = instances,
                              .instance_count = descriptions->count};
}

/* Checks the kernels of one unit. If it is relocatable and `others` is given, they supply what it lacks. */
static bool check_unit(Context *context, const Text *file, const UnitRecord *record, const UnitList *others)
{
    const DescriptionList descriptions = find_descriptions(context, file, record->id);
    const char *tag = context_format(context, KERNEL_TAG_PREFIX "%016" PRIx64, record->id);
    if (!others && !descriptions.count && find_mark(file, file->bytes, tag))
        diagnose_fatal(context, DIAGNOSTIC_UNSUPPORTED, NO_SPAN,
                       "cannot read how this host compiler names the kernels; use GCC or Clang");
    kcc_unit_request request = request_for(context, &descriptions, record, others);
    request.goal = record->is_relocatable && !others ? KCC_UNIT_DECLARATIONS : KCC_UNIT_CHECK;
    kcc_program *program;
    const kcc_status status = kcc_compile_unit(&request, &program);
    if (!report_device_half(context, status, program))
        return false;
    for (size_t index = 0; index < descriptions.count && kcc_program_kernel(program, index); index++)
        check_layout(context, descriptions.items[index], kcc_program_kernel(program, index));
    return !diagnostics_error_count(context);
}

bool check_host_object(Context *context, const Text *object)
{
    const UnitList units = find_units(context, object);
    if (!units.count)
        diagnose(context, DIAGNOSTIC_FILE_ACCESS, NO_SPAN,
                 "the host compiler has not written an ordinary object");
    return units.count && check_unit(context, object, &units.items[0], NULL);
}

bool check_linked_program(Context *context, const Text *program)
{
    const UnitList units = find_units(context, program);
    bool is_right = true;
    for (size_t index = 0; is_right && index < units.count; index++)
        is_right =
            !units.items[index].is_relocatable || check_unit(context, program, &units.items[index], &units);
    return is_right;
}

static void add_relocatable_units(Context *context, const Text *file, UnitList *units)
{
    const UnitList all = find_units(context, file);
    for (size_t index = 0; index < all.count; index++)
        if (all.items[index].is_relocatable)
            LIST_PUSH(context, units, all.items[index]);
}

/* Only the linker knows which members the host's code takes, so the kernels of them all count. Errors wait
 * for the check of the linked program. */
StringList find_needed_members(Context *context, const Text *objects, const Text *archives)
{
    UnitList units = {0};
    add_relocatable_units(context, objects, &units);
    const size_t first_member = units.count;
    add_relocatable_units(context, archives, &units);
    bool *is_needed = NEW_ARRAY(context, bool, units.count);
    for (size_t index = 0; first_member < units.count && units.count > 1 && index < units.count; index++) {
        const DescriptionList descriptions =
            find_descriptions(context, index < first_member ? objects : archives, units.items[index].id);
        if (!descriptions.count)
            continue;
        kcc_unit_request request = request_for(context, &descriptions, &units.items[index], &units);
        request.goal = KCC_UNIT_SUPPLIERS;
        request.supplies = NEW_ARRAY(context, bool, units.count);
        kcc_program *program;
        kcc_compile_unit(&request, &program);
        kcc_program_free(program);
        for (size_t other = 1; other < units.count; other++)
            is_needed[other - (other <= index)] |= request.supplies[other];
    }
    StringList symbols = {0};
    for (size_t index = first_member; index < units.count; index++)
        if (is_needed[index])
            LIST_PUSH(context, &symbols,
                      context_format(context, UNIT_SYMBOL_PREFIX "%016" PRIx64, units.items[index].id));
    return symbols;
}
