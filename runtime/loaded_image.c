/* Builds images, once for each device.
 *
 * An image is known by its address and its fingerprint together, since a plug-in or the compiler library may
 * put a new image where an old one was. No lock is held while a driver compiles: if two threads race to build
 * one image, the loser throws its copy away.
 */
#include <stdlib.h>
#include <string.h>

#include "runtime/device.h"
#include "runtime/process.h"

/* The caller holds process_lock(). */
static LoadedImage **find_link(kcc_device *device, const kcc_image *image)
{
    LoadedImage **link = &device->images;
    while (*link && ((*link)->image != image || (*link)->fingerprint != image->fingerprint))
        link = &(*link)->next;
    return link;
}

static int compare_name(const void *name, const void *kernel)
{
    return strcmp(name, ((const LoadedKernel *)kernel)->record->name);
}

static int compare_kernels(const void *left, const void *right)
{
    return compare_name(((const LoadedKernel *)left)->record->name, right);
}

LoadedKernel *loaded_image_find_kernel(LoadedImage *loaded, const char *name)
{
    return bsearch(name, loaded->kernels, loaded->metadata->kernel_count, sizeof(LoadedKernel), compare_name);
}

void loaded_image_destroy(kcc_device *device, LoadedImage *loaded)
{
    if (device_is_usable(device))
        device->backend->discard(device, loaded);
    free(loaded->metadata);
    free(loaded);
}

static LoadedImage *create_loaded_image(const kcc_device *device, const kcc_image *image, Metadata *metadata)
{
    LoadedImage *loaded = calloc(1, sizeof *loaded + metadata->kernel_count * sizeof(LoadedKernel));
    if (!loaded)
        return NULL;
    loaded->image = image;
    loaded->fingerprint = image->fingerprint;
    loaded->metadata = metadata;
    for (uint32_t index = 0; index < metadata->kernel_count; index++) {
        LoadedKernel *kernel = &loaded->kernels[index];
        kernel->record = &metadata->kernels[index];
        kernel->static_bytes = kernel->record->static_bytes;
        kernel->max_threads = device->info.max_block_threads;
    }
    qsort(loaded->kernels, metadata->kernel_count, sizeof(LoadedKernel), compare_kernels);
    return loaded;
}

static bool has_code(const kcc_image *image)
{
    return image->cpu_kernels[KCC_CPU_BASELINE] || image->cuda_source || image->opencl_source;
}

static kcc_status build_image(kcc_device *device, const kcc_image *image, LoadedImage **loaded)
{
    const DeviceBackend *backend = device->backend;
    ByteRange payload;
    void *handle = NULL;
    TRY(backend->payload(image, &payload, &handle));
    if (!backend->interprets && image_has_sources(image) && !has_code(image))
        return runtime_fail(
            KCC_ERROR_IMAGE,
            "the image was compiled with --sanitize, so only the sanitize and profile devices can run it");
    if (payload.size == 0)
        return runtime_fail(KCC_ERROR_IMAGE, "the image has no code for %s devices", backend->name);
    const char *problem;
    Metadata *metadata = metadata_search(payload.bytes, payload.size, backend->target, &problem);
    *loaded = metadata ? create_loaded_image(device, image, metadata) : NULL;
    if (!*loaded) {
        if (handle)
            backend->discard(device, &(LoadedImage){.handle = handle});
        if (!metadata && problem != metadata_out_of_memory)
            return runtime_fail(KCC_ERROR_IMAGE, "the image is refused: %s", problem);
        free(metadata);
        return runtime_out_of_memory();
    }
    (*loaded)->handle = handle;
    kcc_status status = backend->build(device, *loaded);
    if (status != KCC_OK)
        loaded_image_destroy(device, *loaded);
    return status;
}

kcc_status loaded_image_obtain(kcc_device *device, const kcc_image *image, LoadedImage **loaded)
{
    TRY(device_check(device));
    if (image->version < KCC_IMAGE_FIRST_VERSION || image->version > KCC_IMAGE_VERSION)
        return runtime_fail(KCC_ERROR_IMAGE, "the image is damaged, or needs a newer kcc runtime");
    process_lock();
    *loaded = *find_link(device, image);
    process_unlock();
    if (*loaded)
        return KCC_OK;

    LoadedImage *built = NULL;
    TRY(build_image(device, image, &built));
    process_lock();
    LoadedImage **link = find_link(device, image);
    if (!*link)
        *link = built;
    *loaded = *link;
    process_unlock();
    if (*loaded != built)
        loaded_image_destroy(device, built);
    return KCC_OK;
}

kcc_status kcc_load(kcc_device *device, const kcc_image *image)
{
    REQUIRE(device);
    REQUIRE(image);
    LoadedImage *loaded;
    return loaded_image_obtain(device, image, &loaded);
}

void kcc_unload(kcc_device *device, const kcc_image *image)
{
    if (!device || !image)
        return;
    process_lock();
    LoadedImage **link = find_link(device, image), *loaded = *link;
    if (loaded) {
        *link = loaded->next;
        device->latest = NULL;
    }
    process_unlock();
    if (loaded)
        loaded_image_destroy(device, loaded);
}
