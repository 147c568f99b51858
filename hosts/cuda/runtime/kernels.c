/* Kernels, from the address of a stub to an image and its arguments.
 *
 * Code for a known block size is faster, so a kernel is compiled at its first launch with each size. One that
 * meets many sizes gets code that serves them all.
 */
#include "hosts/cuda/runtime/kernels.h"
#include "hosts/cuda/runtime/registry.h"

#include <kcc_registration.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKET_COUNT = 1021, MOST_BLOCK_SIZES = 8, MOST_ARGUMENTS = 512 };

typedef struct Variant {
    struct Variant *next;
    kcc_unit_goal goal;
    uint32_t block[3];
    kcc_program *program; /* NULL if it could not be made. */
    void *variables[];    /* For each parameter that is a variable, its memory. */
} Variant;

struct Kernel {
    Kernel *next;
    const Unit *unit;
    const void *stub;
    const char *description;
    Variant *variants;
    KernelAttributes attributes;
};

static Kernel *buckets[BUCKET_COUNT];

static Kernel **bucket_of(const void *stub)
{
    return &buckets[(uintptr_t)stub % BUCKET_COUNT];
}

void __kcc_register_kernel(const char *unit, const void *stub, const char *description)
{
    Kernel *kernel = registry_require(malloc(sizeof *kernel));
    registry_lock();
    *kernel = (Kernel){.unit = registry_unit(unit), .stub = stub, .description = description};
    /* The linker keeps the first file's stub of a template, so the first to register comes first. */
    Kernel **last = bucket_of(stub);
    while (*last)
        last = &(*last)->next;
    *last = kernel;
    registry_unlock();
}

Kernel *kernel_find(const void *stub)
{
    registry_lock();
    Kernel *kernel = *bucket_of(stub);
    while (kernel && !(kernel->stub == stub && kernel->unit->text))
        kernel = kernel->next;
    registry_unlock();
    return kernel;
}

KernelAttributes *kernel_attributes(Kernel *kernel)
{
    return &kernel->attributes;
}

/* ---- Compiling ---- */

/* The kernel's own unit, and then those of its executable or library. Returns memory for free(). */
static const Unit **linked_units(const Unit *own, size_t *count)
{
    size_t total = 1;
    for (const Unit *unit = registry_units(); unit; unit = unit->next)
        total++;
    const Unit **units = (const Unit **)registry_require(calloc(total, sizeof(const Unit *)));
    units[0] = own;
    *count = 1;
    for (const Unit *unit = registry_units(); own->record.is_relocatable && unit; unit = unit->next)
        if (unit != own && unit->text && unit->record.is_relocatable && unit->object == own->object)
            units[(*count)++] = unit;
    return units;
}

static _Atomic bool has_compiler_ended;

static void note_compiler_end(void)
{
    has_compiler_ended = true;
}

static kcc_program *compile_kernel(const Kernel *kernel, kcc_unit_request request, const Unit *const *units)
{
    KernelDescription *description = registry_require(description_read(kernel->description));
    if (request.goal == KCC_UNIT_RUN && has_compiler_ended) {
        fprintf(stderr, "kcc: error: the kernel '%s%s' cannot be compiled after main() has ended [launch]\n",
                description->instance.name, description->instance.arguments);
        free(description);
        return NULL;
    }
    kcc_unit *archives = registry_require(calloc(request.unit_count, sizeof *archives));
    for (size_t index = 0; index < request.unit_count; index++)
        archives[index] = units[index]->record.unit;
    request.units = archives;
    request.instances = &description->instance;
    request.instance_count = 1;
    kcc_program *program;
    if (kcc_compile_unit(&request, &program) != KCC_OK) {
        fprintf(stderr, "kcc: cannot compile the kernel '%s%s':\n%s", description->instance.name,
                description->instance.arguments, kcc_program_diagnostics(program));
        kcc_program_free(program);
        program = NULL;
    }
    /* LLVM makes static objects as it goes, and exit() destroys them before the program's older ones. */
    if (request.goal == KCC_UNIT_RUN)
        atexit(note_compiler_end);
    free(archives);
    free(description);
    return program;
}

static Variant *make_variant(Kernel *kernel, kcc_unit_request request)
{
    const Unit **units = linked_units(kernel->unit, &request.unit_count);
    kcc_program *program = compile_kernel(kernel, request, units);
    const kcc_kernel_info *info = program ? kcc_program_kernel(program, 0) : NULL;
    const size_t count = info ? info->parameter_count : 0;
    Variant *variant = registry_require(calloc(1, sizeof *variant + count * sizeof(void *)));
    *variant = (Variant){.next = kernel->variants, .goal = request.goal, .program = program};
    memcpy(variant->block, request.block, sizeof variant->block);
    for (size_t index = 0; index < count; index++) {
        const kcc_parameter_info *parameter = &info->parameters[index];
        if (parameter->is_variable)
            variant->variables[index] = variable_for_parameter(units[parameter->unit], parameter);
    }
    free((void *)units);
    return kernel->variants = variant;
}

static Variant *find_variant(const Kernel *kernel, const kcc_unit_request *request, size_t *others)
{
    Variant *variant = kernel->variants;
    for (; variant && !(variant->goal == request->goal &&
                        !memcmp(variant->block, request->block, sizeof variant->block));
         variant = variant->next)
        *others += variant->goal == request->goal;
    return variant;
}

static const Variant *obtain_variant(Kernel *kernel, kcc_unit_goal goal, const uint32_t block[3])
{
    kcc_unit_request request = {.goal = goal};
    if (goal == KCC_UNIT_RUN)
        memcpy(request.block, block, sizeof request.block);
    registry_lock();
    size_t others = 0;
    const Variant *variant = find_variant(kernel, &request, &others);
    if (!variant && others >= MOST_BLOCK_SIZES) {
        memset(request.block, 0, sizeof request.block);
        variant = find_variant(kernel, &request, &others);
    }
    variant = variant ? variant : make_variant(kernel, request);
    registry_unlock();
    return variant;
}

const kcc_kernel_info *kernel_describe(Kernel *kernel, kcc_unit_goal goal, const uint32_t block[3])
{
    const kcc_program *program = obtain_variant(kernel, goal, block)->program;
    return program ? kcc_program_kernel(program, 0) : NULL;
}

/* ---- Arguments ---- */

cudaError_t kernel_bind(Kernel *kernel, kcc_unit_goal goal, void *const *values, size_t shared_bytes,
                        kcc_hosted_launch *launch)
{
    static _Thread_local kcc_argument arguments[MOST_ARGUMENTS];
    const Variant *variant = obtain_variant(kernel, goal, launch->launch.block);
    if (!variant->program)
        return cudaErrorInvalidDeviceFunction;
    const kcc_kernel_info *info = kcc_program_kernel(variant->program, 0);
    size_t count = 0;
    for (; count < info->parameter_count; count++) {
        const kcc_parameter_info *parameter = &info->parameters[count];
        if (count == MOST_ARGUMENTS - 1 || (parameter->is_variable && !variant->variables[count]))
            return cudaErrorLaunchOutOfResources;
        arguments[count] =
            parameter->is_variable  ? (kcc_argument){KCC_ARGUMENT_ADDRESS, variant->variables[count], 0}
            : parameter->is_pointer ? (kcc_argument){KCC_ARGUMENT_ADDRESS, *(void *const *)values[count], 0}
                                    : (kcc_argument){KCC_ARGUMENT_VALUE, values[count], parameter->size};
    }
    if (info->dynamic_array)
        arguments[count++] =
            (kcc_argument){KCC_ARGUMENT_SHARED, info->dynamic_array,
                           (shared_bytes + info->dynamic_element_bytes - 1) / info->dynamic_element_bytes};
    launch->image = kcc_program_image(variant->program);
    launch->kernel = info->name;
    launch->arguments = arguments;
    launch->argument_count = count;
    return cudaSuccess;
}
