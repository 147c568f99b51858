/* NVIDIA GPUs, through the driver API.
 *
 * A device works in the GPU's primary context and its default stream, as CUDA's own runtime does, so it
 * shares memory and the order of work with the rest of the program. Each call makes that context current, and
 * afterwards restores the thread's previous one.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/cache.h"
#include "runtime/cuda_api.h"
#include "runtime/device.h"
#include "runtime/nvrtc.h"

typedef struct {
    kcc_device base;
    int id, architecture;
    void *context, *stream;
    bool is_adopted;
} CudaDevice;

/* Set once, by start_driver(). */
static CudaApi cu;
static int device_count, driver_version, nvrtc_version;

static kcc_status check(int error, const char *call)
{
    if (error == CUDA_SUCCESS)
        return KCC_OK;
    const char *text = NULL;
    cu.GetErrorString(error, &text);
    kcc_status status = error == CUDA_ERROR_OUT_OF_MEMORY             ? KCC_ERROR_MEMORY
                        : error == CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES ? KCC_ERROR_LIMIT
                        : error == CUDA_ERROR_ASSERT                  ? KCC_ERROR_ASSERTION
                                                                      : KCC_ERROR_DEVICE;
    return runtime_fail(status, "%s (error %d from %s)", text ? text : "unknown error", error, call);
}

#define CALL(name, ...) check(cu.name(__VA_ARGS__), "cu" #name)

/* Makes the device's context current. Returns the one to restore, if any. If this fails, the next call of the
 * driver reports it. */
static void *enter(const kcc_device *base)
{
    void *context = ((const CudaDevice *)base)->context, *previous = NULL;
    cu.CtxGetCurrent(&previous);
    if (previous == context)
        return NULL;
    cu.CtxSetCurrent(context);
    return previous;
}

static kcc_status leave(void *previous, kcc_status status)
{
    if (previous)
        cu.CtxSetCurrent(previous);
    return status;
}

static void *stream_of(const kcc_device *base)
{
    return ((const CudaDevice *)base)->stream;
}

/* ---- The device ---- */

static kcc_status start_driver(void)
{
#define IMPORT(result, name, parameters) {"cu" #name, offsetof(CudaApi, name)},
    static const Import imports[] = {CUDA_FUNCTIONS(IMPORT){NULL, 0}};
#undef IMPORT
    if (process_import("libcuda.so.1", imports, &cu) != KCC_OK)
        return runtime_fail_within(KCC_ERROR_NO_DEVICE, "no NVIDIA driver");
    if (CALL(Init, 0) != KCC_OK || CALL(DriverGetVersion, &driver_version) != KCC_OK ||
        CALL(DeviceGetCount, &device_count) != KCC_OK)
        return KCC_ERROR_NO_DEVICE;
    if (device_count == 0)
        return runtime_fail(KCC_ERROR_NO_DEVICE, "the NVIDIA driver finds no GPU");
    return nvrtc_start(driver_version, &nvrtc_version);
}

static kcc_status count_devices(unsigned *count)
{
    static DriverStart start;
    TRY(process_start_driver(&start, start_driver));
    *count = device_count;
    return KCC_OK;
}

static int attribute(const CudaDevice *device, int name)
{
    int value = 0;
    cu.DeviceGetAttribute(&value, name, device->id);
    return value;
}

static kcc_status describe_device(CudaDevice *device)
{
    kcc_device *base = &device->base;
    char name[200];
    TRY(CALL(DeviceGetName, name, sizeof name, device->id));
    device->architecture = 10 * attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                           attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    snprintf(base->description, sizeof base->description, "%s (sm_%d)", name, device->architecture);
    if (!nvrtc_architecture_for(device->architecture))
        return runtime_fail(KCC_ERROR_NO_DEVICE, "%s is too old for NVRTC %d", base->description,
                            nvrtc_version / 1000);

    int usual = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    int opted_in = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    base->is_gpu = true;
    base->info.compute_units = attribute(device, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
    base->info.max_block_threads = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    base->info.max_shared_bytes = opted_in > usual ? opted_in : usual;
    for (int axis = 0; axis < 3; axis++) {
        base->max_grid[axis] = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis);
        base->max_block[axis] = attribute(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
    }
    return KCC_OK;
}

static kcc_status probe_device(kcc_device *base, unsigned index)
{
    CudaDevice *device = (CudaDevice *)base;
    TRY(CALL(DeviceGet, &device->id, (int)index));
    return describe_device(device);
}

static kcc_status adopt_stream(kcc_device *base, void *stream, unsigned *index)
{
    CudaDevice *device = (CudaDevice *)base;
    TRY(CALL(CtxGetCurrent, &device->context));
    if (!device->context)
        return runtime_fail(KCC_ERROR_ARGUMENT,
                            "this thread has no current CUDA context: call cudaSetDevice() first");
    TRY(CALL(CtxGetDevice, &device->id));
    device->stream = stream;
    device->is_adopted = true;
    *index = device->id;
    return describe_device(device);
}

static kcc_status open_device(kcc_device *base)
{
    CudaDevice *device = (CudaDevice *)base;
    return device->is_adopted ? KCC_OK : CALL(DevicePrimaryCtxRetain, &device->context, device->id);
}

static void close_device(kcc_device *base)
{
    CudaDevice *device = (CudaDevice *)base;
    if (!device->is_adopted)
        cu.DevicePrimaryCtxRelease_v2(device->id);
}

static kcc_status wait_for_device(kcc_device *device)
{
    void *previous = enter(device);
    return leave(previous, CALL(StreamSynchronize, stream_of(device)));
}

/* ---- Buffers ---- */

static kcc_status allocate_buffer(kcc_buffer *buffer)
{
    void *previous = enter(buffer->device);
    return leave(previous, CALL(MemAlloc_v2, &buffer->memory, buffer->size));
}

static void release_buffer(const kcc_buffer *buffer)
{
    void *previous = enter(buffer->device);
    cu.StreamSynchronize(stream_of(buffer->device));
    cu.MemFree_v2(buffer->memory);
    leave(previous, KCC_OK);
}

static kcc_status write_buffer(const kcc_buffer *buffer, size_t offset, const void *source, size_t size)
{
    void *previous = enter(buffer->device), *stream = stream_of(buffer->device);
    kcc_status status = CALL(MemcpyHtoDAsync_v2, (char *)buffer->memory + offset, source, size, stream);
    return leave(previous, status == KCC_OK ? CALL(StreamSynchronize, stream) : status);
}

static kcc_status read_buffer(const kcc_buffer *buffer, size_t offset, void *destination, size_t size)
{
    void *previous = enter(buffer->device), *stream = stream_of(buffer->device);
    kcc_status status = CALL(MemcpyDtoHAsync_v2, destination, (char *)buffer->memory + offset, size, stream);
    return leave(previous, status == KCC_OK ? CALL(StreamSynchronize, stream) : status);
}

/* Writes the pattern once, then doubles what is there until the buffer is full. */
static kcc_status spread_pattern(const kcc_buffer *buffer, const void *pattern, size_t pattern_size)
{
    TRY(write_buffer(buffer, 0, pattern, pattern_size));
    for (size_t done = pattern_size; done < buffer->size; done *= 2) {
        size_t rest = buffer->size - done;
        TRY(CALL(MemcpyDtoDAsync_v2, (char *)buffer->memory + done, buffer->memory, rest < done ? rest : done,
                 stream_of(buffer->device)));
    }
    return KCC_OK;
}

static kcc_status fill_buffer(const kcc_buffer *buffer, const void *pattern, size_t pattern_size)
{
    const unsigned char *bytes = pattern;
    void *previous = enter(buffer->device);
    if (memcmp(bytes, bytes + 1, pattern_size - 1) != 0)
        return leave(previous, spread_pattern(buffer, pattern, pattern_size));
    return leave(previous,
                 CALL(MemsetD8Async, buffer->memory, *bytes, buffer->size, stream_of(buffer->device)));
}

/* ---- Images ---- */

static kcc_status image_payload(const kcc_image *image, ByteRange *payload, void **handle)
{
    (void)handle;
    *payload = source_range(image->cuda_source);
    return KCC_OK;
}

static kcc_status load_module(const CudaDevice *device, LoadedImage *loaded)
{
    char compiler[64];
    snprintf(compiler, sizeof compiler, "sm_%d, CUDA %d, NVRTC %d", device->architecture, driver_version,
             nvrtc_version);
    CacheKey key = {compiler, loaded->metadata->build_options, loaded->image->cuda_source};
    size_t size;
    void *binary = cache_fetch(&key, &size), *module = NULL;
    bool is_loaded = binary && cu.ModuleLoadData(&module, binary) == CUDA_SUCCESS;
    free(binary);
    if (!is_loaded) {
        TRY(nvrtc_compile(key.source, key.options, device->architecture, &binary, &size));
        cache_store(&key, binary, size);
        kcc_status status = CALL(ModuleLoadData, &module, binary);
        free(binary);
        TRY(status);
    }
    loaded->handle = module;
    return KCC_OK;
}

/* Shared memory past 48 KiB needs an opt-in, which counts the static bytes too. Asking for the maximum here,
 * once, costs a small launch nothing, and concurrent launches then have no attribute to race on. */
static kcc_status find_kernel(const kcc_device *device, void *module, LoadedKernel *kernel)
{
    int threads, static_bytes;
    TRY(CALL(ModuleGetFunction, &kernel->handle, module, kernel->record->entry));
    TRY(CALL(FuncGetAttribute, &threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, kernel->handle));
    TRY(CALL(FuncGetAttribute, &static_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel->handle));
    kernel->max_threads = threads;
    kernel->static_bytes = static_bytes;
    const KernelRecord *record = kernel->record;
    if (record->array_count == 0 || !(record->arrays[record->array_count - 1].flags & ARRAY_IS_DYNAMIC))
        return KCC_OK;
    return CALL(FuncSetAttribute, kernel->handle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                (int)device->info.max_shared_bytes - static_bytes);
}

static kcc_status build_image(kcc_device *device, LoadedImage *loaded)
{
    void *previous = enter(device);
    kcc_status status = load_module((CudaDevice *)device, loaded);
    for (uint32_t index = 0; status == KCC_OK && index < loaded->metadata->kernel_count; index++)
        status = find_kernel(device, loaded->handle, &loaded->kernels[index]);
    return leave(previous, status);
}

static void discard_image(kcc_device *device, LoadedImage *loaded)
{
    if (!loaded->handle)
        return;
    void *previous = enter(device);
    cu.StreamSynchronize(stream_of(device));
    cu.ModuleUnload(loaded->handle);
    leave(previous, KCC_OK);
}

/* ---- Launches ---- */

static kcc_status start_kernel(const LaunchPlan *plan, void *stream)
{
    const KernelRecord *kernel = plan->kernel->record;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < kernel->parameter_count; index++)
        if (kernel->parameters[index].kind != PARAMETER_SHARED)
            plan->values[kept++] = plan->values[index];
    return CALL(LaunchKernel, plan->kernel->handle, plan->grid[0], plan->grid[1], plan->grid[2],
                plan->block[0], plan->block[1], plan->block[2], (unsigned)plan->shared_end, stream,
                plan->values, NULL);
}

static kcc_status time_kernel(const LaunchPlan *plan, void *stream, void *events[2])
{
    float milliseconds;
    TRY(CALL(EventCreate, &events[0], 0));
    TRY(CALL(EventCreate, &events[1], 0));
    TRY(CALL(EventRecord, events[0], stream));
    TRY(start_kernel(plan, stream));
    TRY(CALL(EventRecord, events[1], stream));
    TRY(CALL(EventSynchronize, events[1]));
    TRY(CALL(EventElapsedTime, &milliseconds, events[0], events[1]));
    *plan->milliseconds = milliseconds;
    return KCC_OK;
}

static kcc_status launch_kernel(kcc_device *device, const LaunchPlan *plan)
{
    void *previous = enter(device), *events[2] = {NULL, NULL};
    kcc_status status = plan->milliseconds ? time_kernel(plan, stream_of(device), events)
                                           : start_kernel(plan, stream_of(device));
    for (int index = 0; index < 2 && events[index]; index++)
        cu.EventDestroy_v2(events[index]);
    return leave(previous, status);
}

const DeviceBackend cuda_backend = {
    .name = "cuda",
    .target = "cuda",
    .device_bytes = sizeof(CudaDevice),
    .count = count_devices,
    .probe = probe_device,
    .adopt = adopt_stream,
    .open = open_device,
    .close = close_device,
    .wait = wait_for_device,
    .allocate = allocate_buffer,
    .release = release_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .fill = fill_buffer,
    .payload = image_payload,
    .build = build_image,
    .discard = discard_image,
    .launch = launch_kernel,
};
