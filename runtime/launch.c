/* Checks a launch against the metadata and the device, and works out its plan: the shape, the address of
 * each argument, and the size and place of each shared array. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/device.h"
#include "runtime/format/size_formula.h"

enum { WARP_THREADS = 32, USUAL_MOST_ITEMS = 32 };
#define MOST_THREADS_ALONG_AXIS (UINT64_C(1) << 31)
#define COUNT_NOT_GIVEN UINT32_MAX

static uint64_t block_threads(const LaunchPlan *plan)
{
    return (uint64_t)plan->block[0] * plan->block[1] * plan->block[2];
}

/* ---- Shape ---- */

static kcc_status choose_block(LaunchPlan *plan, const uint32_t asked[3])
{
    const uint32_t *declared = plan->kernel->record->block;
    if ((asked[0] | asked[1] | asked[2]) == 0 && declared[0])
        asked = declared;
    if (asked[0] == 0)
        return runtime_fail(KCC_ERROR_ARGUMENT,
                            declared[0] ? "the block has no threads along x"
                                        : "it has no [[block]], so the launch must give a block size");
    for (int axis = 0; axis < 3; axis++)
        plan->block[axis] = asked[axis] ? asked[axis] : 1;
    if (declared[0] && memcmp(plan->block, declared, sizeof plan->block) != 0)
        return runtime_fail(KCC_ERROR_ARGUMENT, "its block must be %ux%ux%u, not %ux%ux%u", declared[0],
                            declared[1], declared[2], plan->block[0], plan->block[1], plan->block[2]);
    return KCC_OK;
}

static kcc_status check_block(const kcc_device *device, const LaunchPlan *plan)
{
    for (int axis = 0; axis < 3; axis++)
        if (plan->block[axis] > device->max_block[axis])
            return runtime_fail(KCC_ERROR_LIMIT,
                                "the block has %u threads along %c, and the device allows %u",
                                plan->block[axis], "xyz"[axis], device -> max_block[axis]);
    const KernelRecord *kernel = plan->kernel->record;
    uint64_t threads = block_threads(plan);
    if (kernel->maximum_threads && threads > kernel->maximum_threads)
        return runtime_fail(KCC_ERROR_ARGUMENT,
                            "the block has %" PRIu64 " threads, and its launch bounds allow %u", threads,
                            kernel->maximum_threads);
    if (threads > plan->kernel->max_threads)
        return runtime_fail(KCC_ERROR_LIMIT,
                            "the block has %" PRIu64 " threads, and the device allows this kernel %u",
                            threads, plan->kernel->max_threads);
    if ((kernel->flags & KERNEL_USES_WARPS) && threads % WARP_THREADS != 0)
        return runtime_fail(KCC_ERROR_ARGUMENT,
                            "it uses warps, so its block must be a multiple of 32 threads, not %" PRIu64,
                            threads);
    return KCC_OK;
}

static kcc_status choose_grid(const kcc_device *device, LaunchPlan *plan, const uint32_t asked[3])
{
    if (asked[0] == 0)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the grid has no blocks along x");
    for (int axis = 0; axis < 3; axis++) {
        plan->grid[axis] = asked[axis] ? asked[axis] : 1;
        uint64_t threads = (uint64_t)plan->grid[axis] * plan->block[axis];
        if (threads > MOST_THREADS_ALONG_AXIS)
            return runtime_fail(KCC_ERROR_LIMIT,
                                "the launch has %" PRIu64 " threads along %c, and the most is 2^31", threads,
                                "xyz"[axis]);
        if (plan->grid[axis] > device->max_grid[axis])
            return runtime_fail(KCC_ERROR_LIMIT, "the grid has %u blocks along %c, and the device allows %u",
                                plan->grid[axis], "xyz"[axis], device -> max_grid[axis]);
    }
    int64_t blocks;
    if (__builtin_mul_overflow((int64_t)plan->grid[0] * plan->grid[1], plan->grid[2], &blocks))
        return runtime_fail(KCC_ERROR_LIMIT, "the grid has more than 2^63 blocks");
    return KCC_OK;
}

/* ---- Arguments ---- */

static void note_if_only_written(LaunchPlan *plan, uint32_t index)
{
    if (!(plan->kernel->record->parameters[index].flags & PARAMETER_IS_READ) &&
        index < 8 * sizeof plan->written_only)
        plan->written_only |= UINT64_C(1) << index;
}

static kcc_status bind_buffer(const kcc_device *device, LaunchPlan *plan, uint32_t index,
                              const kcc_buffer *buffer)
{
    const ParameterRecord *parameter = &plan->kernel->record->parameters[index];
    if (!buffer)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the buffer is NULL");
    if (buffer->device != device)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the buffer belongs to another device");
    if (buffer->size < parameter->variable_bytes)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the buffer has %zu bytes, and the variable needs %u",
                            buffer->size, parameter->variable_bytes);
    if (device->backend != &opencl_backend && ((uintptr_t)buffer->memory & (parameter->align - 1)))
        return runtime_fail(KCC_ERROR_ARGUMENT, "the buffer is not aligned to %u bytes, as '%s' must be",
                            parameter->align, parameter->type);
    plan->values[index] = &buffer->memory;
    plan->buffer_bytes += buffer->size;
    note_if_only_written(plan, index);
    return KCC_OK;
}

static kcc_status bind_count(LaunchPlan *plan, uint32_t array, size_t count)
{
    if (count == KCC_ONE_PER_THREAD)
        count = block_threads(plan);
    if (count >= COUNT_NOT_GIVEN)
        return runtime_fail(KCC_ERROR_LIMIT, "%zu elements are too many for shared array '%s'", count,
                            plan->kernel->record->arrays[array].name);
    plan->counts[array] = (uint32_t)count;
    return KCC_OK;
}

static kcc_status bind_argument(const kcc_device *device, LaunchPlan *plan, uint32_t index,
                                const kcc_argument *argument)
{
    static const struct {
        kcc_argument_kind kind;
        const char *noun;
    } wanted[] = {
        [PARAMETER_BUFFER] = {KCC_ARGUMENT_BUFFER, "a buffer"},
        [PARAMETER_VALUE] = {KCC_ARGUMENT_VALUE, "a value"},
        [PARAMETER_SHARED] = {KCC_ARGUMENT_SHARED, "a shared array's count"},
    };
    const ParameterRecord *parameter = &plan->kernel->record->parameters[index];
    if (argument->kind == KCC_ARGUMENT_ADDRESS && parameter->kind == PARAMETER_BUFFER &&
        device->backend->is_in_process) {
        plan->values[index] = &argument->data;
        note_if_only_written(plan, index);
        return KCC_OK;
    }
    if (argument->kind != wanted[parameter->kind].kind)
        return runtime_fail(KCC_ERROR_ARGUMENT, "it takes %s", wanted[parameter->kind].noun);
    if (parameter->kind == PARAMETER_BUFFER)
        return bind_buffer(device, plan, index, argument->data);
    if (parameter->kind == PARAMETER_SHARED)
        return bind_count(plan, parameter->array, argument->size);
    if (!argument->data)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the value's address is NULL");
    if (argument->size != parameter->bytes)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the value has %zu bytes, and '%s' has %u", argument->size,
                            parameter->type, parameter->bytes);
    plan->values[index] = argument->data;
    return KCC_OK;
}

static kcc_status bind_named_count(LaunchPlan *plan, const kcc_argument *argument)
{
    const KernelRecord *kernel = plan->kernel->record;
    const char *name = argument->data, *obstacle = "it has no such shared array";
    for (uint32_t index = 0; index < kernel->array_count; index++) {
        const ArrayRecord *array = &kernel->arrays[index];
        if (strcmp(array->name, name) != 0)
            continue;
        if (!(array->flags & ARRAY_IS_DYNAMIC) || array->formula.size)
            obstacle = "the source fixes its size";
        else if (plan->counts[index] != COUNT_NOT_GIVEN)
            obstacle = "it already has one";
        else
            return bind_count(plan, index, argument->size);
    }
    return runtime_fail(KCC_ERROR_ARGUMENT, "cannot give a count to '%s': %s", name, obstacle);
}

static bool is_given_by_caller(const ParameterRecord *parameter)
{
    return parameter->kind != PARAMETER_COUNT &&
           !(parameter->kind == PARAMETER_SHARED && (parameter->flags & PARAMETER_IS_IMPLICIT));
}

static kcc_status bind_arguments(const kcc_device *device, LaunchPlan *plan, const kcc_argument *arguments,
                                 size_t count)
{
    const KernelRecord *kernel = plan->kernel->record;
    size_t next = 0;
    for (uint32_t index = 0; index < kernel->parameter_count; index++) {
        const ParameterRecord *parameter = &kernel->parameters[index];
        plan->values[index] = parameter->kind == PARAMETER_COUNT ? &plan->counts[parameter->array] : NULL;
        if (!is_given_by_caller(parameter))
            continue;
        if (next == count)
            return runtime_fail(KCC_ERROR_ARGUMENT, "too few arguments: there is none for '%s'",
                                parameter->name);
        kcc_status status = bind_argument(device, plan, index, &arguments[next++]);
        if (status != KCC_OK)
            return runtime_fail_within(status, "argument %zu ('%s')", next, parameter->name);
    }
    for (size_t index = next; index < count; index++) {
        if (arguments[index].kind != KCC_ARGUMENT_SHARED || !arguments[index].data)
            return runtime_fail(KCC_ERROR_ARGUMENT, "too many arguments: it takes %zu", next);
        TRY(bind_named_count(plan, &arguments[index]));
    }
    return KCC_OK;
}

/* ---- Shared memory ---- */

static kcc_status resolve_count(LaunchPlan *plan, uint32_t index)
{
    const KernelRecord *kernel = plan->kernel->record;
    const ArrayRecord *array = &kernel->arrays[index];
    if (array->formula.size == 0)
        return plan->counts[index] == COUNT_NOT_GIVEN ? bind_count(plan, index, KCC_ONE_PER_THREAD) : KCC_OK;
    uint64_t count;
    const char *fault = formula_evaluate(array->formula, plan->block, plan->values, &count);
    if (fault || count >= COUNT_NOT_GIVEN)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the size of shared array '%s', %s, %s", array->name,
                            array->formula_text, fault ? fault : "overflows");
    return bind_count(plan, index, count);
}

static kcc_status refuse_shared(const kcc_device *device, const LaunchPlan *plan, uint64_t total)
{
    const KernelRecord *kernel = plan->kernel->record;
    runtime_fail(KCC_ERROR_LIMIT,
                 "a block needs %" PRIu64 " bytes of shared memory, and the device has %" PRIu64 ": %" PRIu64
                 " static",
                 total, device->info.max_shared_bytes, plan->kernel->static_bytes);
    for (uint32_t index = 0; index < kernel->array_count; index++)
        if (kernel->arrays[index].flags & ARRAY_IS_DYNAMIC)
            runtime_fail_further(KCC_ERROR_LIMIT, ", %" PRIu64 " for '%s'",
                                 (uint64_t)plan->counts[index] * kernel->arrays[index].element_bytes,
                                 kernel->arrays[index].name);
    return KCC_ERROR_LIMIT;
}

static uint64_t saturating_sum(uint64_t left, uint64_t right)
{
    return left > UINT64_MAX - right ? UINT64_MAX : left + right;
}

/* The CPU has one area for all the arrays. A GPU's driver places the static ones itself. */
static kcc_status lay_out_shared(const kcc_device *device, LaunchPlan *plan)
{
    const KernelRecord *kernel = plan->kernel->record;
    bool has_one_area = device->backend->is_in_process;
    uint64_t end = has_one_area ? plan->kernel->static_bytes : 0;
    for (uint32_t index = 0; index < kernel->array_count; index++) {
        const ArrayRecord *array = &kernel->arrays[index];
        plan->offsets[index] = array->offset;
        if (array->flags & ARRAY_IS_DYNAMIC) {
            TRY(resolve_count(plan, index));
            end = saturating_sum(end, -end & (array->align - 1));
            plan->offsets[index] = (uint32_t)end;
            end = saturating_sum(end, (uint64_t)plan->counts[index] * array->element_bytes);
        }
    }
    plan->shared_end = end;
    uint64_t total = has_one_area ? end : saturating_sum(end, plan->kernel->static_bytes);
    return total <= device->info.max_shared_bytes ? KCC_OK : refuse_shared(device, plan, total);
}

/* ---- The launch ---- */

static kcc_status plan_and_launch(kcc_device *device, LaunchPlan *plan)
{
    const kcc_launch *launch = &plan->request->launch;
    for (uint32_t index = 0; index < plan->kernel->record->array_count; index++)
        plan->counts[index] = COUNT_NOT_GIVEN;
    TRY(choose_block(plan, launch->block));
    TRY(check_block(device, plan));
    TRY(choose_grid(device, plan, launch->grid));
    TRY(bind_arguments(device, plan, plan->request->arguments, plan->request->argument_count));
    TRY(lay_out_shared(device, plan));
    atomic_store_explicit(&device->latest, plan->kernel, memory_order_release);
    return device->backend->launch(device, plan);
}

static kcc_status launch_named(kcc_device *device, const kcc_hosted_launch *request)
{
    LoadedImage *loaded;
    TRY(loaded_image_obtain(device, request->image, &loaded));
    LoadedKernel *kernel = loaded_image_find_kernel(loaded, request->kernel);
    if (!kernel)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the image has no such kernel");

    /* The plan's arrays are on the stack, unless the kernel has very many parameters or shared arrays. */
    const void *usual_values[USUAL_MOST_ITEMS];
    uint32_t usual_numbers[2 * USUAL_MOST_ITEMS];
    size_t parameter_count = kernel->record->parameter_count, array_count = kernel->record->array_count;
    bool is_usual = parameter_count <= USUAL_MOST_ITEMS && array_count <= USUAL_MOST_ITEMS;
    const void **values = is_usual
                              ? usual_values
                              : malloc(parameter_count * sizeof *values + 2 * array_count * sizeof(uint32_t));
    if (!values)
        return runtime_out_of_memory();
    uint32_t *numbers = is_usual ? usual_numbers : (uint32_t *)(values + parameter_count);
    LaunchPlan plan = {.loaded = loaded,
                       .kernel = kernel,
                       .values = values,
                       .counts = numbers,
                       .offsets = numbers + array_count,
                       .buffer_bytes = request->addressed_bytes,
                       .milliseconds = request->launch.milliseconds,
                       .request = request};
    kcc_status status = plan_and_launch(device, &plan);
    if (!is_usual)
        free(values);
    return status;
}

kcc_status kcc_launch_hosted(kcc_device *device, const kcc_hosted_launch *launch)
{
    kcc_status status = launch_named(device, launch);
    /* Findings name the kernel themselves, and may be JSON. */
    if (status == KCC_OK || status == KCC_ERROR_FINDING ||
        (status == KCC_ERROR_ASSERTION && device->backend->interprets))
        return status;
    return runtime_fail_within(status, "kernel '%s' on %s", launch->kernel, device->name);
}

kcc_status kcc_launch_kernel(kcc_device *device, const kcc_image *image, const char *kernel,
                             kcc_launch launch, const kcc_argument *arguments, size_t argument_count)
{
    REQUIRE(kernel);
    if (!device || !image || (argument_count && !arguments))
        return runtime_fail(KCC_ERROR_ARGUMENT, "kernel '%s': the %s is NULL", kernel,
                            !device  ? "device"
                            : !image ? "image"
                                     : "list of arguments");
    return kcc_launch_hosted(device, &(kcc_hosted_launch){.launch = launch,
                                                          .image = image,
                                                          .kernel = kernel,
                                                          .arguments = arguments,
                                                          .argument_count = argument_count});
}
