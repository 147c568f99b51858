/* Finds, opens and closes devices. A device lives until it is closed and its last buffer is freed. */
#include "runtime/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "runtime/process.h"

static const DeviceBackend *const backends[] = {[KCC_DEVICE_CPU] = &cpu_backend,
                                                [KCC_DEVICE_CUDA] = &cuda_backend,
                                                [KCC_DEVICE_OPENCL] = &opencl_backend};
enum { KIND_COUNT = sizeof backends / sizeof backends[0] };

uint64_t clock_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

static kcc_status create_device(const DeviceBackend *backend, kcc_device_kind kind, kcc_device **device)
{
    process_watch_forks();
    *device = calloc(1, backend->device_bytes);
    if (!*device)
        return runtime_out_of_memory();
    (*device)->backend = backend;
    (*device)->info =
        (kcc_device_info){.kind = kind, .name = (*device)->name, .description = (*device)->description};
    (*device)->generation = process_generation();
    (*device)->holders = 1;
    return KCC_OK;
}

void device_set_host_limits(kcc_device *device)
{
    enum { MOST_SHARED_BYTES = 1 << 30 };
    device->info.max_block_threads = MOST_BLOCK_THREADS;
    device->info.max_shared_bytes = MOST_SHARED_BYTES;
    for (int axis = 0; axis < 3; axis++) {
        device->max_grid[axis] = UINT32_MAX;
        device->max_block[axis] = MOST_BLOCK_THREADS;
    }
}

static void name_device(kcc_device *device, unsigned index)
{
    snprintf(device->name, sizeof device->name, device->backend->is_in_process ? "%s" : "%s:%u",
             device->backend->name, index);
}

/* A failure leaves `device` to be freed. */
static kcc_status probe_device(kcc_device_kind kind, unsigned long index, kcc_device **device)
{
    unsigned count;
    TRY(backends[kind]->count(&count));
    if (index >= count)
        return runtime_fail(KCC_ERROR_NO_DEVICE, "the highest index on this machine is %u", count - 1);
    TRY(create_device(backends[kind], kind, device));
    name_device(*device, index);
    return backends[kind]->probe(*device, index);
}

static kcc_status finish_opening(kcc_status status, kcc_device **device)
{
    if (status == KCC_OK)
        status = (*device)->backend->open(*device);
    if (status != KCC_OK) {
        free(*device);
        *device = NULL;
    }
    return status;
}

void kcc_list_devices(void (*visit)(const kcc_device_info *info, void *data), void *data)
{
    for (kcc_device_kind kind = 0; visit && (int)kind < KIND_COUNT; kind++) {
        unsigned count;
        if (backends[kind]->count(&count) != KCC_OK)
            count = 1;
        for (unsigned index = 0; index < count; index++) {
            kcc_device *device = NULL;
            if (probe_device(kind, index, &device) == KCC_OK) {
                visit(&device->info, data);
            } else {
                char reason[512];
                snprintf(reason, sizeof reason, "%s", kcc_last_error());
                const char *name = device ? device->name : backends[kind]->name;
                visit(
                    &(kcc_device_info){.kind = kind, .name = name, .unavailable = reason, .description = ""},
                    data);
            }
            free(device);
        }
    }
}

static kcc_status open_best(kcc_device **device)
{
    for (kcc_device_kind kind = KCC_DEVICE_CUDA; kind <= KCC_DEVICE_OPENCL; kind++) {
        bool is_gpu = probe_device(kind, 0, device) == KCC_OK && (*device)->is_gpu;
        if (finish_opening(is_gpu ? KCC_OK : KCC_ERROR_NO_DEVICE, device) == KCC_OK)
            return KCC_OK;
    }
    return finish_opening(probe_device(KCC_DEVICE_CPU, 0, device), device);
}

/* "sanitize" or "profile", else NULL. */
static const DeviceBackend *checking_backend(const char *name)
{
    if (name && strcmp(name, sanitize_backend.name) == 0)
        return &sanitize_backend;
    return name && strcmp(name, profile_backend.name) == 0 ? &profile_backend : NULL;
}

static kcc_status open_checking(const DeviceBackend *backend, kcc_device_kind wanted, kcc_device **device)
{
    TRY(create_device(backend, KCC_DEVICE_CPU, device));
    name_device(*device, 0);
    (*device)->stands_in_for_gpu = wanted != KCC_DEVICE_CPU;
    return finish_opening(backend->probe(*device, 0), device);
}

static kcc_status open_named(const char *name, kcc_device **device)
{
    if (checking_backend(name))
        return open_checking(checking_backend(name), KCC_DEVICE_CPU, device);
    /* A program that names its device must not pass unchecked while its user believes otherwise. */
    const DeviceBackend *forced = checking_backend(getenv("KCC_DEVICE"));
    size_t length = strcspn(name, ":");
    const char *index = name[length] ? name + length + 1 : "0";
    bool is_number = *index && !index[strspn(index, "0123456789")];
    for (kcc_device_kind kind = 0; is_number && (int)kind < KIND_COUNT; kind++)
        if (strlen(backends[kind]->name) == length && strncmp(name, backends[kind]->name, length) == 0)
            return forced ? open_checking(forced, kind, device)
                          : finish_opening(probe_device(kind, strtoul(index, NULL, 10), device), device);
    return runtime_fail(KCC_ERROR_ARGUMENT,
                        "a device is cpu, cuda or opencl, perhaps with :INDEX, or sanitize or profile");
}

kcc_status kcc_open_processor(kcc_device **device)
{
    *device = NULL;
    return finish_opening(probe_device(KCC_DEVICE_CPU, 0, device), device);
}

kcc_status kcc_open(const char *name, kcc_device **device)
{
    REQUIRE(device);
    *device = NULL;
    const char *chosen = name ? name : getenv("KCC_DEVICE");
    if (!chosen || (!name && !*chosen))
        return open_best(device);
    kcc_status status = open_named(chosen, device);
    if (status != KCC_OK)
        runtime_fail_within(status, "cannot open device '%s'%s", chosen,
                            name ? "" : ", which KCC_DEVICE names");
    return status;
}

static kcc_status adopt_device(kcc_device_kind kind, void *handle, kcc_device **device)
{
    unsigned count, index;
    *device = NULL;
    const DeviceBackend *forced = checking_backend(getenv("KCC_DEVICE"));
    if (forced)
        return runtime_fail(KCC_ERROR_NO_DEVICE,
                            "KCC_DEVICE=%s cannot follow work in the program's own stream or queue; open a "
                            "device with kcc_open()",
                            forced->name);
    TRY(backends[kind]->count(&count));
    TRY(create_device(backends[kind], kind, device));
    TRY(backends[kind]->adopt(*device, handle, &index));
    name_device(*device, index);
    return KCC_OK;
}

kcc_status kcc_open_cuda_stream(void *stream, kcc_device **device)
{
    REQUIRE(device);
    return finish_opening(adopt_device(KCC_DEVICE_CUDA, stream, device), device);
}

kcc_status kcc_open_opencl_queue(void *queue, kcc_device **device)
{
    REQUIRE(device);
    *device = NULL;
    REQUIRE(queue);
    return finish_opening(adopt_device(KCC_DEVICE_OPENCL, queue, device), device);
}

const kcc_device_info *kcc_describe(const kcc_device *device)
{
    return device ? &device->info : NULL;
}

bool device_is_usable(const kcc_device *device)
{
    return device->backend->is_in_process || device->generation == process_generation();
}

kcc_status device_check(const kcc_device *device)
{
    /* Only a device that retires its handles can still be looked at after that. */
    if (!device->holders)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the device has been closed");
    return device_is_usable(device) ? KCC_OK : process_check_generation(device->generation);
}

kcc_status device_blame(kcc_device *device, kcc_status status)
{
    if (status == KCC_OK || device->backend->is_in_process)
        return status;
    process_lock();
    const LoadedKernel *latest = device->latest;
    if (latest)
        runtime_fail_within(status, "after the launch of kernel '%s' on %s", latest->record->name,
                            device->name);
    process_unlock();
    return status;
}

kcc_status kcc_wait(kcc_device *device)
{
    REQUIRE(device);
    TRY(device_check(device));
    return device_blame(device, device->backend->wait(device));
}

void device_release(kcc_device *device)
{
    if (atomic_fetch_sub(&device->holders, 1) != 1)
        return;
    device->latest = NULL;
    for (LoadedImage *loaded = device->images, *next; loaded; loaded = next) {
        next = loaded->next;
        loaded_image_destroy(device, loaded);
    }
    device->images = NULL;
    if (device_is_usable(device))
        device->backend->close(device);
    if (!device->backend->retire)
        free(device);
}

void kcc_close(kcc_device *device)
{
    if (!device || !device->holders)
        return;
    if (device_is_usable(device))
        device->backend->wait(device);
    device_release(device);
}
