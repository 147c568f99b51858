/* The `__device__`, `__constant__` and `__managed__` variables, which keep their values between launches.
 *
 * As on a GPU, each has device memory apart from its shadow on the host, unless it is managed. That memory is
 * made when the program first needs a variable, from the value that the shadow had at the start.
 */
#include "hosts/cuda/runtime/kernels.h"
#include "hosts/cuda/runtime/registry.h"

#include <kcc_registration.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Variable {
    struct Variable *next;
    const Unit *unit;
    const char *name;
    const char *shadow; /* NULL for one that only the device's half declares, such as a static local. */
    size_t size;
    unsigned flags;
    char *initial; /* NULL for zeros. */
    char *memory;
    bool is_settled;
} Variable;

static Variable *variables;

static Variable *add_variable(Variable model, const char *value)
{
    Variable *variable = registry_require(malloc(sizeof *variable));
    *variable = model;
    if (value && model.size && (value[0] || memcmp(value, value + 1, model.size - 1) != 0))
        variable->initial = memcpy(registry_require(malloc(model.size)), value, model.size);
    variable->next = variables;
    return variables = variable;
}

void __kcc_register_variable(const char *unit, const void *shadow, size_t size, const char *name,
                             unsigned flags)
{
    registry_lock();
    /* Each file that defines an inline variable registers the same shadow. */
    const Variable *same = variables;
    while (same && !(same->unit->text && same->shadow == shadow))
        same = same->next;
    if (!same)
        add_variable(
            (Variable){
                .unit = registry_unit(unit), .name = name, .shadow = shadow, .size = size, .flags = flags},
            shadow);
    registry_unlock();
}

static void provide_memory(Variable *variable)
{
    if (variable->memory)
        return;
    if (variable->flags & __KCC_IS_MANAGED)
        adopt_managed_variable(variable->name, variable->memory = (char *)variable->shadow, variable->size);
    else
        variable->memory = allocate_variable(variable->name, variable->initial, variable->size);
}

/* ---- Pointers in initial values, which hold the host's addresses of functions and of shadows ---- */

static uintptr_t word_at(const void *bytes, size_t offset)
{
    uintptr_t word;
    memcpy(&word, (const char *)bytes + offset, sizeof word);
    return word;
}

static const Variable *owner_of(uintptr_t address)
{
    const Variable *owner = variables;
    while (owner && !(owner->shadow && owner->memory && address - (uintptr_t)owner->shadow < owner->size))
        owner = owner->next;
    return owner;
}

/* Only the device's half can say what these addresses mean. Code lies between the start of an executable or a
 * library and its variables, and the end of one shadow may be the start of the next. */
static bool is_doubtful(const Variable *variable, uintptr_t word)
{
    const Variable *before = owner_of(word - 1), *owner = owner_of(word);
    return owner ? before && before != owner
                 : word > variable->unit->object && word < (uintptr_t)variable->shadow;
}

/* The variable's value as the device's half has it, or NULL. It lasts as long as `program`. */
static const void *describe_pointers(const Variable *variable, kcc_program **program)
{
    const kcc_unit_request request = {
        .goal = KCC_UNIT_FUNCTION_TABLES, .units = &variable->unit->record.unit, .unit_count = 1};
    const kcc_kernel_info *tables =
        kcc_compile_unit(&request, program) == KCC_OK ? kcc_program_kernel(*program, 0) : NULL;
    for (size_t index = 0; tables && index < tables->parameter_count; index++) {
        const kcc_parameter_info *table = &tables->parameters[index];
        if (strcmp(table->name, variable->name) == 0 && table->size == variable->size)
            return table->initializer;
    }
    return NULL;
}

/* Returns whether any pointer has changed. */
static bool relocate(Variable *variable)
{
    kcc_program *program = NULL;
    const void *table = NULL;
    bool has_changed = false;
    uintptr_t lowest = UINTPTR_MAX, highest = 0;
    for (const Variable *other = variables; variable->initial && other; other = other->next) {
        const uintptr_t end = (uintptr_t)other->shadow + other->size;
        lowest = other->unit->object < lowest ? other->unit->object : lowest;
        highest = end > highest ? end : highest;
    }
    for (size_t offset = 0; variable->initial && offset + sizeof(uintptr_t) <= variable->size;
         offset += sizeof(uintptr_t)) {
        uintptr_t word = word_at(variable->initial, offset);
        if (word < lowest || word > highest)
            continue;
        if (!program && is_doubtful(variable, word))
            table = describe_pointers(variable, &program);
        const uintptr_t described = table ? word_at(table, offset) : 0;
        const Variable *target = owner_of(word - (described == KCC_ADDRESS_WITH_OFFSET || !owner_of(word)));
        if ((intptr_t)described < 0)
            word = described;
        else if (target && target->memory != target->shadow)
            word += (uintptr_t)target->memory - (uintptr_t)target->shadow;
        else
            continue;
        memcpy(variable->initial + offset, &word, sizeof word);
        has_changed = true;
    }
    kcc_program_free(program);
    return has_changed;
}

/* ---- Settling and finding ---- */

/* The newest variables come first in the list. */
void variables_settle(void)
{
    for (Variable *variable = variables; variable && !variable->is_settled; variable = variable->next)
        if (variable->unit->text)
            provide_memory(variable);
    for (Variable *variable = variables; variable && !variable->is_settled; variable = variable->next) {
        if (variable->unit->text && variable->memory && relocate(variable))
            reset_variable(variable->memory, variable->initial, variable->size);
        variable->is_settled = true;
    }
}

void variables_prepare(void)
{
    registry_lock();
    variables_settle();
    registry_unlock();
}

void *variable_find(const void *shadow, size_t *size)
{
    registry_lock();
    const Variable *variable = variables;
    while (variable && !(shadow && variable->shadow == shadow && variable->unit->text))
        variable = variable->next;
    if (variable)
        *size = variable->size;
    registry_unlock();
    return variable ? variable->memory : NULL;
}

const void *__kcc_device_address(const void *shadow)
{
    size_t size;
    const void *memory = variable_find(shadow, &size);
    return memory ? memory : shadow;
}

void variables_reset(void)
{
    registry_lock();
    for (const Variable *variable = variables; variable; variable = variable->next)
        if (variable->unit->text && variable->memory)
            reset_variable(variable->memory, variable->initial, variable->size);
    registry_unlock();
}

static Variable *find_by_name(const Unit *unit, const char *name)
{
    Variable *external = NULL;
    for (Variable *variable = variables; variable; variable = variable->next) {
        if (!variable->unit->text || strcmp(variable->name, name) != 0)
            continue;
        if (variable->unit == unit)
            return variable;
        if (variable->flags & __KCC_IS_EXTERNAL)
            external = variable;
    }
    return external;
}

void *variable_for_parameter(const Unit *unit, const kcc_parameter_info *parameter)
{
    const Variable *variable = find_by_name(unit, parameter->name);
    if (!variable)
        variable = add_variable((Variable){.unit = unit, .name = parameter->name, .size = parameter->size},
                                parameter->initializer);
    variables_settle();
    if (variable->size >= parameter->size && variable->memory)
        return variable->memory;
    fprintf(stderr, "kcc: error: the device needs %zu bytes for the variable '%s', and has %zu [launch]\n",
            parameter->size, parameter->name, variable->memory ? variable->size : 0);
    return NULL;
}
