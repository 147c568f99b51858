/* OpenCL devices, through the installed ICD loader. They are numbered across all platforms, GPUs first. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/cache.h"
#include "runtime/device.h"
#include "runtime/opencl_api.h"

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 256, MOST_DIMENSIONS = 16, LOCAL_LENGTH_UNIT = 16 };

typedef struct {
    kcc_device base;
    void *id, *context, *queue;
    bool can_profile, can_round_correctly;
    char compiler[1024];
    pthread_mutex_t lock; /* a kernel object holds its arguments, so launches take turns */
} OpenclDevice;

/* Set once, by start_driver(). */
static OpenclApi cl;
static void *device_ids[MOST_DEVICES];
static unsigned device_count;

static kcc_status check(int error, const char *call)
{
    static const struct {
        int error;
        kcc_status status;
        const char *meaning;
    } known[] = {
        {CL_MEM_OBJECT_ALLOCATION_FAILURE, KCC_ERROR_MEMORY, "the device is out of memory"},
        {CL_OUT_OF_HOST_MEMORY, KCC_ERROR_MEMORY, "out of host memory"},
        {CL_INVALID_BUFFER_SIZE, KCC_ERROR_MEMORY, "the device allows no buffer so large"},
        {CL_OUT_OF_RESOURCES, KCC_ERROR_DEVICE, "a kernel faulted, or the device ran out of resources"},
        {CL_INVALID_WORK_GROUP_SIZE, KCC_ERROR_LIMIT,
         "the device cannot run this kernel with this block size"},
        {CL_INVALID_COMMAND_QUEUE, KCC_ERROR_DEVICE, "the queue is not valid, as after a kernel's fault"},
        {CL_INVALID_MEM_OBJECT, KCC_ERROR_ARGUMENT, "that is not a cl_mem"},
        {CL_INVALID_ARG_SIZE, KCC_ERROR_DEVICE, "the driver expects an argument of another size"},
        {CL_INVALID_KERNEL_NAME, KCC_ERROR_BUILD, "the built program lacks a kernel"},
        {CL_BUILD_PROGRAM_FAILURE, KCC_ERROR_BUILD, "the driver refused the source"},
    };
    if (error == CL_SUCCESS)
        return KCC_OK;
    for (size_t index = 0; index < sizeof known / sizeof known[0]; index++)
        if (known[index].error == error)
            return runtime_fail(known[index].status, "%s (error %d from %s)", known[index].meaning, error,
                                call);
    return runtime_fail(KCC_ERROR_DEVICE, "error %d from %s", error, call);
}

#define CALL(name, ...) check(cl.name(__VA_ARGS__), "cl" #name)
#define QUERY(name, object, key, result) CALL(name, object, key, sizeof *(result), result, NULL)

/* ---- The device ---- */

static void collect_devices(void *const *platforms, uint32_t platform_count, uint64_t types)
{
    for (uint32_t index = 0; index < platform_count && index < MOST_PLATFORMS; index++) {
        uint32_t room = MOST_DEVICES - device_count, found = 0;
        if (cl.GetDeviceIDs(platforms[index], types, room, device_ids + device_count, &found) == CL_SUCCESS)
            device_count += found < room ? found : room;
    }
}

static kcc_status start_driver(void)
{
#define IMPORT(result, name, parameters) {"cl" #name, offsetof(OpenclApi, name)},
    static const Import imports[] = {OPENCL_FUNCTIONS(IMPORT){NULL, 0}};
#undef IMPORT
    /* Prefer an OpenCL that the process has already loaded, since simulators and tracers are preloaded. */
    if (process_import(NULL, imports, &cl) != KCC_OK &&
        process_import("libOpenCL.so.1", imports, &cl) != KCC_OK)
        return runtime_fail_within(KCC_ERROR_NO_DEVICE, "no OpenCL loader");
    void *platforms[MOST_PLATFORMS];
    uint32_t platform_count = 0;
    if (cl.GetPlatformIDs(MOST_PLATFORMS, platforms, &platform_count) != CL_SUCCESS || platform_count == 0)
        return runtime_fail(KCC_ERROR_NO_DEVICE, "the OpenCL loader finds no driver");
    collect_devices(platforms, platform_count, CL_DEVICE_TYPE_GPU);
    collect_devices(platforms, platform_count, CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CPU);
    return device_count ? KCC_OK : runtime_fail(KCC_ERROR_NO_DEVICE, "no OpenCL driver finds a device");
}

static kcc_status count_devices(unsigned *count)
{
    static DriverStart start;
    TRY(process_start_driver(&start, start_driver));
    *count = device_count;
    return KCC_OK;
}

static kcc_status read_names(OpenclDevice *device)
{
    void *platform;
    char name[256] = "", driver[256] = "", platform_name[128] = "", platform_version[256] = "";
    TRY(QUERY(GetDeviceInfo, device->id, CL_DEVICE_PLATFORM, &platform));
    TRY(QUERY(GetDeviceInfo, device->id, CL_DEVICE_NAME, &name));
    TRY(QUERY(GetDeviceInfo, device->id, CL_DRIVER_VERSION, &driver));
    TRY(QUERY(GetPlatformInfo, platform, CL_PLATFORM_NAME, &platform_name));
    TRY(QUERY(GetPlatformInfo, platform, CL_PLATFORM_VERSION, &platform_version));
    snprintf(device->base.description, sizeof device->base.description, "%.120s (%s)", name, platform_name);
    snprintf(device->compiler, sizeof device->compiler, "%s, %s, %s, %s", name, driver, platform_name,
             platform_version);
    return KCC_OK;
}

static kcc_status describe_device(OpenclDevice *device)
{
    kcc_device *base = &device->base;
    uint64_t type, arithmetic;
    size_t threads, extents[MOST_DIMENSIONS] = {0};
    TRY(QUERY(GetDeviceInfo, device->id, CL_DEVICE_TYPE, &type));
    TRY(QUERY(GetDeviceInfo, device->id, CL_DEVICE_SINGLE_FP_CONFIG, &arithmetic));
    TRY(QUERY(GetDeviceInfo, device->id, CL_DEVICE_MAX_COMPUTE_UNITS, &base->info.compute_units));
    TRY(QUERY(GetDeviceInfo, device->id, CL_DEVICE_LOCAL_MEM_SIZE, &base->info.max_shared_bytes));
    TRY(QUERY(GetDeviceInfo, device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, &threads));
    TRY(QUERY(GetDeviceInfo, device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, &extents));
    base->is_gpu = type & CL_DEVICE_TYPE_GPU;
    device->can_round_correctly = arithmetic & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    base->info.max_block_threads = threads < MOST_BLOCK_THREADS ? threads : MOST_BLOCK_THREADS;
    for (int axis = 0; axis < 3; axis++) {
        base->max_grid[axis] = UINT32_MAX;
        base->max_block[axis] = extents[axis] < MOST_BLOCK_THREADS ? extents[axis] : MOST_BLOCK_THREADS;
    }
    return read_names(device);
}

static kcc_status probe_device(kcc_device *base, unsigned index)
{
    OpenclDevice *device = (OpenclDevice *)base;
    device->id = device_ids[index];
    return describe_device(device);
}

static kcc_status adopt_queue(kcc_device *base, void *queue, unsigned *index)
{
    OpenclDevice *device = (OpenclDevice *)base;
    uint64_t properties;
    TRY(QUERY(GetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, &properties));
    TRY(QUERY(GetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, &device->context));
    TRY(QUERY(GetCommandQueueInfo, queue, CL_QUEUE_DEVICE, &device->id));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the OpenCL queue must run its commands in order");
    device->queue = queue;
    device->can_profile = properties & CL_QUEUE_PROFILING_ENABLE;
    for (*index = 0; *index < device_count && device_ids[*index] != device->id;)
        ++*index;
    return describe_device(device);
}

static kcc_status open_device(kcc_device *base)
{
    OpenclDevice *device = (OpenclDevice *)base;
    pthread_mutex_init(&device->lock, NULL);
    if (device->queue) {
        cl.RetainContext(device->context);
        cl.RetainCommandQueue(device->queue);
        return KCC_OK;
    }
    int error;
    device->context = cl.CreateContext(NULL, 1, &device->id, NULL, NULL, &error);
    TRY(check(error, "clCreateContext"));
    device->queue = cl.CreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE, &error);
    device->can_profile = true;
    if (error != CL_SUCCESS)
        cl.ReleaseContext(device->context);
    return check(error, "clCreateCommandQueue");
}

static void close_device(kcc_device *base)
{
    OpenclDevice *device = (OpenclDevice *)base;
    cl.ReleaseCommandQueue(device->queue);
    cl.ReleaseContext(device->context);
    pthread_mutex_destroy(&device->lock);
}

static kcc_status wait_for_device(kcc_device *base)
{
    return CALL(Finish, ((OpenclDevice *)base)->queue);
}

/* ---- Buffers ---- */

static const OpenclDevice *owner(const kcc_buffer *buffer)
{
    return (const OpenclDevice *)buffer->device;
}

static kcc_status allocate_buffer(kcc_buffer *buffer)
{
    int error;
    buffer->memory = cl.CreateBuffer(owner(buffer)->context, CL_MEM_READ_WRITE, buffer->size, NULL, &error);
    return check(error, "clCreateBuffer");
}

static kcc_status check_borrowed(kcc_buffer *buffer)
{
    void *context;
    size_t size;
    TRY(QUERY(GetMemObjectInfo, buffer->memory, CL_MEM_CONTEXT, &context));
    TRY(QUERY(GetMemObjectInfo, buffer->memory, CL_MEM_SIZE, &size));
    if (context != owner(buffer)->context)
        return runtime_fail(KCC_ERROR_ARGUMENT,
                            "the cl_mem belongs to another context: see kcc_open_opencl_queue()");
    if (size < buffer->size)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the cl_mem has %zu bytes, not %zu", size, buffer->size);
    return KCC_OK;
}

static void release_buffer(const kcc_buffer *buffer)
{
    cl.ReleaseMemObject(buffer->memory);
}

static kcc_status write_buffer(const kcc_buffer *buffer, size_t offset, const void *source, size_t size)
{
    return CALL(EnqueueWriteBuffer, owner(buffer)->queue, buffer->memory, true, offset, size, source, 0, NULL,
                NULL);
}

static kcc_status read_buffer(const kcc_buffer *buffer, size_t offset, void *destination, size_t size)
{
    return CALL(EnqueueReadBuffer, owner(buffer)->queue, buffer->memory, true, offset, size, destination, 0,
                NULL, NULL);
}

static kcc_status fill_buffer(const kcc_buffer *buffer, const void *pattern, size_t pattern_size)
{
    return CALL(EnqueueFillBuffer, owner(buffer)->queue, buffer->memory, pattern, pattern_size, 0,
                buffer->size, 0, NULL, NULL);
}

/* ---- Images ---- */

static kcc_status image_payload(const kcc_image *image, ByteRange *payload, void **handle)
{
    (void)handle;
    *payload = source_range(image->opencl_source);
    return KCC_OK;
}

static void *load_cached(const OpenclDevice *device, const CacheKey *key)
{
    size_t size;
    void *binary = cache_fetch(key, &size);
    if (!binary)
        return NULL;
    void *program = cl.CreateProgramWithBinary(device->context, 1, &device->id, &size, &binary, NULL, NULL);
    free(binary);
    if (program && cl.BuildProgram(program, 1, &device->id, key->options, NULL, NULL) != CL_SUCCESS) {
        cl.ReleaseProgram(program);
        return NULL;
    }
    return program;
}

/* The query fails in a caller's context that has several devices, which then goes uncached. */
static void store_binary(void *program, const CacheKey *key)
{
    size_t size = 0;
    if (!cache_is_enabled() ||
        cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) != CL_SUCCESS)
        return;
    void *binary = size ? malloc(size) : NULL;
    if (binary && cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        cache_store(key, binary, size);
    free(binary);
}

static void append_build_log(const OpenclDevice *device, void *program)
{
    size_t size = 0;
    cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(1, size + 1);
    if (log &&
        cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS)
        runtime_fail_further(KCC_ERROR_BUILD, "\n%s", log);
    free(log);
}

static kcc_status compile_source(const OpenclDevice *device, CacheKey *key, void **program)
{
    int error;
    *program = cl.CreateProgramWithSource(device->context, 1, &key->source, NULL, &error);
    TRY(check(error, "clCreateProgramWithSource"));
    kcc_status status = CALL(BuildProgram, *program, 1, &device->id, key->options, NULL, NULL);
    if (status == KCC_OK)
        store_binary(*program, key);
    else
        append_build_log(device, *program);
    return status;
}

/* The kernel's own thread limit is not asked for: NVIDIA's driver says 256 whatever it can run. */
static kcc_status create_kernel(const OpenclDevice *device, void *program, LoadedKernel *kernel)
{
    int error;
    kernel->handle = cl.CreateKernel(program, kernel->record->entry, &error);
    TRY(check(error, "clCreateKernel"));
    uint64_t bytes = 0;
    TRY(CALL(GetKernelWorkGroupInfo, kernel->handle, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes,
             &bytes, NULL));
    if (bytes > kernel->static_bytes)
        kernel->static_bytes = bytes;
    return KCC_OK;
}

/* Warnings are silenced because some drivers print them. */
static void choose_options(const OpenclDevice *device, const char *wanted, char *options, size_t size)
{
    static const char exact[] = "-cl-fp32-correctly-rounded-divide-sqrt";
    snprintf(options, size, "-w %s", wanted);
    char *illegal = device->can_round_correctly ? NULL : strstr(options, exact);
    if (illegal)
        memset(illegal, ' ', strlen(exact));
}

static kcc_status build_image(kcc_device *base, LoadedImage *loaded)
{
    const OpenclDevice *device = (OpenclDevice *)base;
    char options[1024];
    choose_options(device, loaded->metadata->build_options, options, sizeof options);
    CacheKey key = {device->compiler, options, loaded->image->opencl_source};
    loaded->handle = load_cached(device, &key);
    if (!loaded->handle)
        TRY(compile_source(device, &key, &loaded->handle));
    for (uint32_t index = 0; index < loaded->metadata->kernel_count; index++)
        TRY(create_kernel(device, loaded->handle, &loaded->kernels[index]));
    return KCC_OK;
}

static void discard_image(kcc_device *device, LoadedImage *loaded)
{
    (void)device;
    for (uint32_t index = 0; index < loaded->metadata->kernel_count; index++)
        if (loaded->kernels[index].handle)
            cl.ReleaseKernel(loaded->kernels[index].handle);
    if (loaded->handle)
        cl.ReleaseProgram(loaded->handle);
}

/* ---- Launches ---- */

static size_t argument_size(const LaunchPlan *plan, const ParameterRecord *parameter)
{
    if (parameter->kind == PARAMETER_BUFFER)
        return sizeof(void *);
    if (parameter->kind != PARAMETER_SHARED)
        return parameter->bytes;
    size_t bytes =
        (size_t)plan->counts[parameter->array] * plan->kernel->record->arrays[parameter->array].element_bytes;
    return bytes ? round_up(bytes, LOCAL_LENGTH_UNIT) : LOCAL_LENGTH_UNIT;
}

static kcc_status enqueue_kernel(const OpenclDevice *device, const LaunchPlan *plan, void **event)
{
    const KernelRecord *kernel = plan->kernel->record;
    for (uint32_t index = 0; index < kernel->parameter_count; index++) {
        const ParameterRecord *parameter = &kernel->parameters[index];
        TRY(CALL(SetKernelArg, plan->kernel->handle, parameter->index, argument_size(plan, parameter),
                 plan->values[index]));
    }
    size_t global[3], local[3];
    for (int axis = 0; axis < 3; axis++) {
        local[axis] = plan->block[axis];
        global[axis] = local[axis] * plan->grid[axis];
    }
    return CALL(EnqueueNDRangeKernel, device->queue, plan->kernel->handle, 3, NULL, global, local, 0, NULL,
                event);
}

static kcc_status enqueue_in_turn(OpenclDevice *device, const LaunchPlan *plan, void **event)
{
    pthread_mutex_lock(&device->lock);
    kcc_status status = enqueue_kernel(device, plan, event);
    pthread_mutex_unlock(&device->lock);
    return status;
}

static kcc_status read_profile(void *event, uint64_t *start, uint64_t *end)
{
    TRY(QUERY(GetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, start));
    return QUERY(GetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, end);
}

/* Uses the host's clock if the caller's queue does not have profiling enabled. */
static kcc_status launch_timed(OpenclDevice *device, const LaunchPlan *plan)
{
    void *event;
    TRY(CALL(Finish, device->queue));
    uint64_t start = clock_nanoseconds();
    TRY(enqueue_in_turn(device, plan, &event));
    kcc_status status = CALL(Finish, device->queue);
    uint64_t end = clock_nanoseconds();
    if (status == KCC_OK && device->can_profile)
        status = read_profile(event, &start, &end);
    cl.ReleaseEvent(event);
    *plan->milliseconds = (double)(end - start) / 1e6;
    return status;
}

static kcc_status launch_kernel(kcc_device *base, const LaunchPlan *plan)
{
    OpenclDevice *device = (OpenclDevice *)base;
    if (plan->milliseconds)
        return launch_timed(device, plan);
    TRY(enqueue_in_turn(device, plan, NULL));
    return CALL(Flush, device->queue);
}

const DeviceBackend opencl_backend = {
    .name = "opencl",
    .target = "opencl",
    .device_bytes = sizeof(OpenclDevice),
    .count = count_devices,
    .probe = probe_device,
    .adopt = adopt_queue,
    .open = open_device,
    .close = close_device,
    .wait = wait_for_device,
    .allocate = allocate_buffer,
    .borrow = check_borrowed,
    .release = release_buffer,
    .write = write_buffer,
    .read = read_buffer,
    .fill = fill_buffer,
    .payload = image_payload,
    .build = build_image,
    .discard = discard_image,
    .launch = launch_kernel,
};
