/* Turns images into programs, once for each device.
 *
 * An image is known by its address and its fingerprint together, since a plug-in or the compiler library may
 * put a new image where an old one was. No lock is held while a driver compiles: if two threads race to build
 * one program, the loser throws its copy away.
 */
#include <stdlib.h>
#include <string.h>

#include "runtime/device.h"
#include "runtime/process.h"

/* Needs the lock. */
static LoadedImage **find_link(kcc_device *device, const kcc_image *image)
{
    LoadedImage **link = &device->programs;
    while (*link && ((*link)->image != image || (*link)->fingerprint != image->fingerprint))
        link = &(*link)->next;
    return link;
}

static int compare_name(const void *name, const void *entry)
{
    return strcmp(name, ((const Entry *)entry)->record->name);
}

static int compare_entries(const void *left, const void *right)
{
    return compare_name(((const Entry *)left)->record->name, right);
}

Entry *program_find_entry(LoadedImage *program, const char *name)
{
    return bsearch(name, program->entries, program->metadata->kernel_count, sizeof(Entry), compare_name);
}

void program_destroy(kcc_device *device, LoadedImage *program)
{
    if (device_is_usable(device))
        device->backend->discard(device, program);
    free(program->metadata);
    free(program);
}

static LoadedImage *create_program(const kcc_device *device, const kcc_image *image, Metadata *metadata)
{
    LoadedImage *program = calloc(1, sizeof *program + metadata->kernel_count * sizeof(Entry));
    if (!program)
        return NULL;
    program->image = image;
    program->fingerprint = image->fingerprint;
    program->metadata = metadata;
    for (uint32_t index = 0; index < metadata->kernel_count; index++) {
        Entry *entry = &program->entries[index];
        entry->record = &metadata->kernels[index];
        entry->static_bytes = entry->record->static_bytes;
        entry->max_threads = device->info.max_block_threads;
    }
    qsort(program->entries, metadata->kernel_count, sizeof(Entry), compare_entries);
    return program;
}

static kcc_status build_program(kcc_device *device, const kcc_image *image, LoadedImage **program)
{
    const Backend *backend = device->backend;
    ByteRange payload = backend->payload(image);
    if (payload.size == 0)
        return runtime_fail(KCC_ERROR_IMAGE, "the image has no code for %s devices", backend->name);
    const char *problem;
    Metadata *metadata = metadata_search(payload.bytes, payload.size, backend->target, &problem);
    if (!metadata)
        return runtime_fail(problem == metadata_out_of_memory ? KCC_ERROR_MEMORY : KCC_ERROR_IMAGE,
                            "the image is refused: %s", problem);
    *program = create_program(device, image, metadata);
    if (!*program) {
        free(metadata);
        return runtime_out_of_memory();
    }
    kcc_status status = backend->build(device, *program);
    if (status != KCC_OK)
        program_destroy(device, *program);
    return status;
}

kcc_status program_obtain(kcc_device *device, const kcc_image *image, LoadedImage **program)
{
    TRY(device_check(device));
    if (image->version < KCC_IMAGE_FIRST_VERSION || image->version > KCC_IMAGE_VERSION)
        return runtime_fail(KCC_ERROR_IMAGE, "the image is damaged, or needs a newer kcc runtime");
    process_lock();
    *program = *find_link(device, image);
    process_unlock();
    if (*program)
        return KCC_OK;

    LoadedImage *built = NULL;
    TRY(build_program(device, image, &built));
    process_lock();
    LoadedImage **link = find_link(device, image);
    if (!*link)
        *link = built;
    *program = *link;
    process_unlock();
    if (*program != built)
        program_destroy(device, built);
    return KCC_OK;
}

kcc_status kcc_load(kcc_device *device, const kcc_image *image)
{
    REQUIRE(device);
    REQUIRE(image);
    LoadedImage *program;
    return program_obtain(device, image, &program);
}

void kcc_unload(kcc_device *device, const kcc_image *image)
{
    if (!device || !image)
        return;
    process_lock();
    LoadedImage **link = find_link(device, image), *program = *link;
    if (program) {
        *link = program->next;
        device->latest = NULL;
    }
    process_unlock();
    if (program)
        program_destroy(device, program);
}
