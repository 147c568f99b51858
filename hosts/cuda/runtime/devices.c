/* The calls that describe, configure, wait for and reset the device. */
#include "hosts/cuda/runtime/devices.h"

#include <cuda_profiler_api.h>
#include <sched.h>
#include <string.h>

#include "hosts/cuda/runtime/allocations.h"
#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/heap.h"
#include "hosts/cuda/runtime/kernels.h"

/* None of these changes how a kernel runs. They are kept to be read back. */
typedef struct {
    unsigned flags;
    size_t limits[cudaLimitPersistingL2CacheSize + 1];
    enum cudaFuncCache cache;
} Preferences;

#define FIRST_PREFERENCES                                       \
    {.limits = {[cudaLimitStackSize] = 1024,                    \
                [cudaLimitPrintfFifoSize] = 1 << 20,            \
                [cudaLimitMallocHeapSize] = 8 << 20,            \
                [cudaLimitDevRuntimeSyncDepth] = 2,             \
                [cudaLimitDevRuntimePendingLaunchCount] = 2048, \
                [cudaLimitMaxL2FetchGranularity] = 64}}

static Preferences preferences = FIRST_PREFERENCES;

/* ---- Properties ---- */

/* A multiple of the cores, so that a grid sized by it keeps them all busy. Programs expect several. */
int multiprocessor_count(void)
{
    enum { FEWEST = 8 };
    static int count;
    if (!count) {
        cpu_set_t set;
        const int cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : CPU_SETSIZE;
        count = (FEWEST + cores - 1) / cores * cores;
    }
    return count;
}

static struct cudaDeviceProp describe_device(void)
{
    return (struct cudaDeviceProp){
        .name = "kcc CPU",
        .uuid = {"kcc CPU"},
        .major = CAPABILITY / 10,
        .minor = CAPABILITY % 10,
        .multiProcessorCount = multiprocessor_count(),
        .warpSize = WARP_THREADS,
        .maxThreadsPerBlock = MOST_BLOCK_THREADS,
        .maxThreadsDim = {MOST_BLOCK_THREADS, MOST_BLOCK_THREADS, MOST_BLOCK_DEPTH},
        .maxGridSize = {INT_MAX, MOST_GRID_HEIGHT, MOST_GRID_HEIGHT},
        .maxThreadsPerMultiProcessor = MULTIPROCESSOR_THREADS,
        .maxBlocksPerMultiProcessor = MULTIPROCESSOR_BLOCKS,
        .regsPerBlock = 64 << 10,
        .regsPerMultiprocessor = 64 << 10,
        .sharedMemPerBlock = DEFAULT_SHARED_BYTES,
        .sharedMemPerBlockOptin = MOST_SHARED_BYTES,
        .sharedMemPerMultiprocessor = MULTIPROCESSOR_SHARED_BYTES,
        .reservedSharedMemPerBlock = RESERVED_SHARED_BYTES,
        .totalGlobalMem = heap_capacity(),
        .totalConstMem = 64 << 10,
        .memPitch = INT_MAX,
        .textureAlignment = HEAP_ALIGNMENT,
        .texturePitchAlignment = 32,
        .surfaceAlignment = HEAP_ALIGNMENT,
        /* Nominal figures, since programs divide by them. The rates are in kilohertz. */
        .clockRate = 1000000,
        .memoryClockRate = 1600000,
        .memoryBusWidth = 128,
        .l2CacheSize = 4 << 20,
        .singleToDoublePrecisionPerfRatio = 2,
        /* Programs that use streams refuse a device without these. */
        .deviceOverlap = 1,
        .concurrentKernels = 1,
        .asyncEngineCount = 2,
        .streamPrioritiesSupported = 1,
        .globalL1CacheSupported = 1,
        .localL1CacheSupported = 1,
        .computePreemptionSupported = 1,
        .cooperativeLaunch = 1,
        .unifiedAddressing = 1,
        .managedMemory = 1,
        .concurrentManagedAccess = 1,
        .canMapHostMemory = 1,
        .canUseHostPointerForRegisteredMem = 1,
        .hostRegisterSupported = 1,
        .hostRegisterReadOnlySupported = 1,
        .memoryPoolsSupported = 1,
    };
}

static cudaError_t give_number(int *result, int value)
{
    REQUIRE(result, cudaErrorInvalidValue);
    *result = value;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return give_number(version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    return give_number(version, CUDART_VERSION);
}

cudaError_t cudaGetDeviceCount(int *count)
{
    TRY(give_number(count, 0));
    BEGIN_CALL(NEEDS_DEVICE);
    return give_number(count, 1);
}

cudaError_t cudaGetDevice(int *device)
{
    BEGIN_CALL(NEEDS_DEVICE);
    return give_number(device, 0);
}

cudaError_t cudaSetDevice(int device)
{
    BEGIN_CALL(NEEDS_DEVICE);
    REQUIRE(device == 0, cudaErrorInvalidDevice);
    return cudaSuccess;
}

cudaError_t cudaChooseDevice(int *device, const struct cudaDeviceProp *wanted)
{
    REQUIRE(wanted, cudaErrorInvalidValue);
    return cudaGetDevice(device);
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    BEGIN_CALL(NEEDS_DEVICE);
    REQUIRE(properties, cudaErrorInvalidValue);
    REQUIRE(device == 0, cudaErrorInvalidDevice);
    *properties = describe_device();
    return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    struct cudaDeviceProp properties;
    REQUIRE(value, cudaErrorInvalidValue);
    TRY(cudaGetDeviceProperties(&properties, device));
    switch (attribute) {
#define KCC_CUDA_ATTRIBUTE(name, number, member) \
    case name:                                   \
        return give_number(value, (int)properties.member);
#include <kcc_attributes.def>
#undef KCC_CUDA_ATTRIBUTE
    }
    return fail(cudaErrorInvalidValue);
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device)
{
    TRY(cudaSetDevice(device));
    REQUIRE(text && size > 0 && snprintf(text, (size_t)size, "0000:00:00.0") < size, cudaErrorInvalidValue);
    return cudaSuccess;
}

/* ---- Peers, of which there are none ---- */

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    TRY(cudaSetDevice(device | peer));
    return give_number(can, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    (void)flags;
    return fail(peer == 0 ? cudaErrorPeerAccessUnsupported : cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return fail(peer == 0 ? cudaErrorPeerAccessNotEnabled : cudaErrorInvalidDevice);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): CUDA fixes the type. */
cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device, int peer)
{
    (void)attribute;
    (void)device;
    (void)peer;
    return fail(value ? cudaErrorInvalidDevice : cudaErrorInvalidValue);
}

/* ---- Preferences ---- */

cudaError_t cudaGetDeviceFlags(unsigned *flags)
{
    BEGIN_CALL(NEEDS_DEVICE);
    REQUIRE(flags, cudaErrorInvalidValue);
    *flags = preferences.flags | cudaDeviceMapHost;
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    BEGIN_CALL(NEEDS_DEVICE);
    REQUIRE(flags <= cudaDeviceMask && __builtin_popcount(flags & cudaDeviceScheduleMask) <= 1,
            cudaErrorInvalidValue);
    preferences.flags = flags;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, enum cudaLimit limit)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(value && (unsigned)limit <= cudaLimitPersistingL2CacheSize, cudaErrorInvalidValue);
    *value = preferences.limits[limit];
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE((unsigned)limit <= cudaLimitPersistingL2CacheSize, cudaErrorInvalidValue);
    preferences.limits[limit] = value;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache *preference)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(preference, cudaErrorInvalidValue);
    *preference = preferences.cache;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE((unsigned)preference <= cudaFuncCachePreferEqual, cudaErrorInvalidValue);
    preferences.cache = preference;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig *banks)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(banks, cudaErrorInvalidValue);
    *banks = cudaSharedMemBankSizeFourByte;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig banks)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE((unsigned)banks <= cudaSharedMemBankSizeEightByte, cudaErrorInvalidValue);
    return cudaSuccess;
}

/* As on a GPU, these do nothing unless NVIDIA's profiler is attached. */
cudaError_t cudaProfilerStart(void)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void)
{
    return cudaProfilerStart();
}

/* ---- Waiting and resetting ---- */

cudaError_t cudaDeviceSynchronize(void)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    TRY(capture_forbids_wait());
    return device_wait();
}

cudaError_t cudaDeviceReset(void)
{
    BEGIN_CALL(NEEDS_DEVICE);
    context_forget_fault();
    device_wait();
    checking_report_leaks();
    streams_reset();
    allocations_reset();
    variables_reset();
    preferences = (Preferences)FIRST_PREFERENCES;
    return cudaSuccess;
}

#define OLDER_NAME(older, newer) extern __typeof__(newer)(older) __attribute__((alias(#newer)))
OLDER_NAME(cudaThreadSynchronize, cudaDeviceSynchronize);
OLDER_NAME(cudaThreadExit, cudaDeviceReset);
OLDER_NAME(cudaThreadGetLimit, cudaDeviceGetLimit);
OLDER_NAME(cudaThreadSetLimit, cudaDeviceSetLimit);
OLDER_NAME(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig);
OLDER_NAME(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig);
