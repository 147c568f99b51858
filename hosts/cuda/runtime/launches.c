/* Launches, and the calls that ask or set what a kernel may be launched with. */
#include <kcc_registration.h>
#include <stdlib.h>
#include <string.h>

#include "hosts/cuda/runtime/allocations.h"
#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/devices.h"
#include "hosts/cuda/runtime/work.h"

/* ---- Limits ---- */

static unsigned most_threads(const kcc_kernel_info *info)
{
    return info->maximum_threads && info->maximum_threads < MOST_BLOCK_THREADS ? info->maximum_threads
                                                                               : MOST_BLOCK_THREADS;
}

static size_t most_dynamic_bytes(Kernel *kernel, const kcc_kernel_info *info)
{
    const KernelAttributes *attributes = kernel_attributes(kernel);
    if (attributes->has_dynamic_shared_bytes)
        return (size_t)attributes->dynamic_shared_bytes;
    return info->static_shared_bytes < DEFAULT_SHARED_BYTES ? DEFAULT_SHARED_BYTES - info->static_shared_bytes
                                                            : 0;
}

/* How many blocks one multiprocessor holds at once. */
static unsigned resident_blocks(Kernel *kernel, const kcc_kernel_info *info, unsigned threads,
                                size_t dynamic_bytes)
{
    if (threads > MOST_BLOCK_THREADS || dynamic_bytes > most_dynamic_bytes(kernel, info))
        return 0;
    const unsigned by_warps =
        MULTIPROCESSOR_THREADS / WARP_THREADS / ((threads + WARP_THREADS - 1) / WARP_THREADS);
    const unsigned by_shared =
        MULTIPROCESSOR_SHARED_BYTES / (info->static_shared_bytes + dynamic_bytes + RESERVED_SHARED_BYTES);
    const unsigned blocks = by_warps < by_shared ? by_warps : by_shared;
    return blocks < MULTIPROCESSOR_BLOCKS ? blocks : MULTIPROCESSOR_BLOCKS;
}

static bool fits(dim3 sizes, unsigned width, unsigned height, unsigned depth)
{
    return sizes.x && sizes.y && sizes.z && sizes.x <= width && sizes.y <= height && sizes.z <= depth;
}

static uint64_t volume(dim3 sizes)
{
    return (uint64_t)sizes.x * sizes.y * sizes.z;
}

/* ---- Launching ---- */

static kcc_unit_goal launch_goal(void)
{
    return cuda_context.mode == MODE_RUN ? KCC_UNIT_RUN : KCC_UNIT_INTERPRET;
}

cudaError_t launch_find_kernel(const void *stub, Kernel **kernel)
{
    *kernel = kernel_find(stub);
    REQUIRE(*kernel, stub ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
    return cudaSuccess;
}

const kcc_kernel_info *launch_kernel_info(const Launch *launch)
{
    const uint32_t block[3] = {launch->block.x, launch->block.y, launch->block.z};
    return kernel_describe(launch->kernel, launch_goal(), block);
}

cudaError_t launch_check(const Launch *launch)
{
    REQUIRE(fits(launch->grid, INT_MAX, MOST_GRID_HEIGHT, MOST_GRID_HEIGHT) &&
                fits(launch->block, MOST_BLOCK_THREADS, MOST_BLOCK_THREADS, MOST_BLOCK_DEPTH) &&
                volume(launch->block) <= MOST_BLOCK_THREADS,
            cudaErrorInvalidConfiguration);
    const kcc_kernel_info *info = launch_kernel_info(launch);
    REQUIRE(info, cudaErrorInvalidKernelImage);
    REQUIRE(volume(launch->block) <= most_threads(info), cudaErrorInvalidValue);
    REQUIRE(launch->shared_bytes <= most_dynamic_bytes(launch->kernel, info), cudaErrorInvalidValue);
    REQUIRE(launch->values || !info->parameter_count || info->parameters[0].is_variable,
            cudaErrorInvalidValue);
    if (launch->is_cooperative) {
        const uint64_t each =
            resident_blocks(launch->kernel, info, volume(launch->block), launch->shared_bytes);
        REQUIRE(volume(launch->grid) <= each * multiprocessor_count(), cudaErrorCooperativeLaunchTooLarge);
    }
    return cudaSuccess;
}

/* The CPU writes past its caches if this is more than they hold. A kernel may use only part of an allocation,
 * so each thread is taken to reach at most one vector in each. */
static uint64_t estimate_addressed_bytes(const kcc_hosted_launch *hosted, uint64_t threads)
{
    enum { FEWEST_THREADS = 1 << 16, VECTOR_BYTES = 16 };
    uint64_t bytes = 0;
    for (size_t index = 0; threads >= FEWEST_THREADS && index < hosted->argument_count; index++) {
        const kcc_argument *argument = &hosted->arguments[index];
        const Allocation *allocation =
            argument->kind == KCC_ARGUMENT_ADDRESS ? allocation_at(argument->data) : NULL;
        const uint64_t rest =
            allocation ? allocation->start + allocation->size - (const char *)argument->data : 0;
        bytes += rest / VECTOR_BYTES < threads ? rest : threads * VECTOR_BYTES;
    }
    return bytes;
}

static void note_failure(const Launch *launch, kcc_status status)
{
    /* The threads that fail an assert have said so themselves. */
    if (status == KCC_ERROR_ASSERTION) {
        context_note_fault(cudaErrorAssert);
        return;
    }
    if (launch->file)
        fprintf(stderr, "%s:%u: ", launch->file, launch->line);
    fprintf(stderr, "%serror: %s%s\n", launch->file ? "" : "kcc: ", kcc_last_error(),
            status == KCC_ERROR_DEVICE ? "; run with KCC_DEVICE=sanitize to see where" : "");
    context_note_fault(status == KCC_ERROR_DEVICE ? cudaErrorIllegalAddress : cudaErrorLaunchFailure);
}

cudaError_t launch_run(const Launch *launch)
{
    kcc_hosted_launch hosted = {.launch = {.grid = {launch->grid.x, launch->grid.y, launch->grid.z},
                                           .block = {launch->block.x, launch->block.y, launch->block.z}},
                                .is_cooperative = launch->is_cooperative,
                                .file = launch->file,
                                .line = launch->line,
                                .output = cuda_context.kernel_output,
                                .catches_faults = cuda_context.mode == MODE_RUN};
    const cudaError_t error =
        kernel_bind(launch->kernel, launch_goal(), launch->values, launch->shared_bytes, &hosted);
    REQUIRE(error == cudaSuccess, error);
    hosted.addressed_bytes = estimate_addressed_bytes(&hosted, volume(launch->grid) * volume(launch->block));
    const kcc_status status = cuda_context.mode == MODE_RUN ? kcc_launch_hosted(cuda_context.device, &hosted)
                                                            : checking_launch(launch, &hosted);
    if (status != KCC_OK)
        note_failure(launch, status);
    return cudaSuccess;
}

static cudaError_t submit_launch(const void *stub, Launch launch, cudaStream_t stream)
{
    TRY(launch_find_kernel(stub, &launch.kernel));
    return work_submit(&(Work){cudaGraphNodeTypeKernel, .launch = launch}, stream, ASYNCHRONOUS);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return submit_launch(kernel, (Launch){.grid = grid, block, shared_bytes, arguments}, stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return submit_launch(
        kernel, (Launch){.grid = grid, block, shared_bytes, arguments, .is_cooperative = true}, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *configuration, const void *kernel, void **arguments)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(configuration && (configuration->attrs || !configuration->numAttrs), cudaErrorInvalidValue);
    Launch launch = {
        .grid = configuration->gridDim, configuration->blockDim, configuration->dynamicSmemBytes, arguments};
    for (unsigned index = 0; index < configuration->numAttrs; index++) {
        const cudaLaunchAttribute *attribute = &configuration->attrs[index];
        if (attribute->id == cudaLaunchAttributeCooperative)
            launch.is_cooperative = attribute->val.cooperative;
        else
            REQUIRE(attribute->id == cudaLaunchAttributeIgnore ||
                        attribute->id == cudaLaunchAttributePriority ||
                        attribute->id == cudaLaunchAttributeProgrammaticStreamSerialization,
                    cudaErrorInvalidValue);
    }
    return submit_launch(kernel, launch, configuration->stream);
}

/* ---- <<<...>>> ---- */

/* The stack is a ring, so that a configuration left behind by an argument that threw does no harm. */
enum { MOST_NESTED_LAUNCHES = 16 };

static _Thread_local struct {
    size_t depth;
    struct Configuration {
        Launch launch;
        cudaStream_t stream;
    } entries[MOST_NESTED_LAUNCHES];
} configurations;

void __kcc_push_configuration(const char *file, unsigned line, dim3 grid, dim3 block, size_t shared_bytes,
                              cudaStream_t stream)
{
    configurations.entries[configurations.depth++ % MOST_NESTED_LAUNCHES] =
        (struct Configuration){{.grid = grid, block, shared_bytes, .file = file, line}, stream};
}

static cudaError_t launch_configured(const void *stub, void **arguments)
{
    REQUIRE(configurations.depth, cudaErrorMissingConfiguration);
    struct Configuration top = configurations.entries[--configurations.depth % MOST_NESTED_LAUNCHES];
    top.launch.values = arguments;
    BEGIN_CALL(NEEDS_CONTEXT);
    return submit_launch(stub, top.launch, top.stream);
}

void __kcc_launch(const void *stub, void **arguments)
{
    launch_configured(stub, arguments);
}

/* ---- Attributes and occupancy ---- */

static cudaError_t find_described(const void *stub, Kernel **kernel, const kcc_kernel_info **info)
{
    TRY(launch_find_kernel(stub, kernel));
    *info = kernel_describe(*kernel, KCC_UNIT_CHECK, NULL);
    REQUIRE(*info, cudaErrorInvalidKernelImage);
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    enum { NOMINAL_REGISTERS = 32 }; /* the most that never limit occupancy */
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(attributes, cudaErrorInvalidValue);
    Kernel *found;
    const kcc_kernel_info *info;
    TRY(find_described(kernel, &found, &info));
    const KernelAttributes *set = kernel_attributes(found);
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = info->static_shared_bytes,
        .maxThreadsPerBlock = (int)most_threads(info),
        .numRegs = NOMINAL_REGISTERS,
        .ptxVersion = CAPABILITY,
        .binaryVersion = CAPABILITY,
        .maxDynamicSharedSizeBytes = (int)most_dynamic_bytes(found, info),
        .preferredShmemCarveout = set->has_carveout ? set->carveout : cudaSharedmemCarveoutDefault};
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Kernel *found;
    const kcc_kernel_info *info;
    TRY(find_described(kernel, &found, &info));
    KernelAttributes *set = kernel_attributes(found);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
        REQUIRE(value >= 0 && info->static_shared_bytes + (size_t)value <= MOST_SHARED_BYTES,
                cudaErrorInvalidValue);
        set->dynamic_shared_bytes = value;
        set->has_dynamic_shared_bytes = true;
    } else {
        REQUIRE(attribute == cudaFuncAttributePreferredSharedMemoryCarveout &&
                    value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared,
                cudaErrorInvalidValue);
        set->carveout = value;
        set->has_carveout = true;
    }
    return cudaSuccess;
}

static cudaError_t check_hint(const void *stub, unsigned hint, unsigned highest)
{
    REQUIRE(kernel_find(stub), cudaErrorInvalidDeviceFunction);
    REQUIRE(hint <= highest, cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache preference)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return check_hint(kernel, preference, cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig banks)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return check_hint(kernel, banks, cudaSharedMemBankSizeEightByte);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Kernel *found;
    const kcc_kernel_info *info;
    TRY(find_described(kernel, &found, &info));
    REQUIRE(blocks && threads > 0 && flags <= cudaOccupancyDisableCachingOverride, cudaErrorInvalidValue);
    *blocks = (int)resident_blocks(found, info, (unsigned)threads, shared_bytes);
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int threads,
                                                          size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, kernel, threads, shared_bytes,
                                                                  cudaOccupancyDefault);
}
