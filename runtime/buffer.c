/* Buffers. Ranges are checked here, and nothing empty reaches a backend, since drivers refuse it. */
#include <stdlib.h>

#include "runtime/device.h"

static kcc_status create_buffer(kcc_buffer model, kcc_buffer **result)
{
    const DeviceBackend *backend = model.device->backend;
    TRY(device_check(model.device));
    if (model.size > PTRDIFF_MAX)
        return runtime_fail(KCC_ERROR_MEMORY, "no buffer can hold %zu bytes", model.size);
    kcc_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return runtime_out_of_memory();
    *buffer = model;
    kcc_status (*const obtain)(kcc_buffer *) = model.is_borrowed ? backend->borrow : backend->allocate;
    kcc_status status = model.size && obtain ? obtain(buffer) : KCC_OK;
    if (status != KCC_OK) {
        free(buffer);
        return model.is_borrowed ? status
                                 : runtime_fail_within(status, "cannot allocate %zu bytes on %s", model.size,
                                                       model.device->name);
    }
    model.device->holders++;
    *result = buffer;
    return KCC_OK;
}

kcc_status kcc_allocate(kcc_device *device, size_t size, kcc_buffer **buffer)
{
    REQUIRE(buffer);
    *buffer = NULL;
    REQUIRE(device);
    return create_buffer((kcc_buffer){.device = device, .size = size}, buffer);
}

kcc_status kcc_wrap_watched(kcc_device *device, void *memory, size_t size, kcc_watch *watch,
                            kcc_buffer **buffer)
{
    REQUIRE(buffer);
    *buffer = NULL;
    REQUIRE(device);
    if (size)
        REQUIRE(memory);
    return create_buffer(
        (kcc_buffer){device, size ? memory : NULL, size, .is_borrowed = true, .watch = watch}, buffer);
}

kcc_status kcc_wrap(kcc_device *device, void *memory, size_t size, kcc_buffer **buffer)
{
    return kcc_wrap_watched(device, memory, size, NULL, buffer);
}

kcc_status kcc_upload(kcc_device *device, const void *source, size_t size, kcc_buffer **buffer)
{
    TRY(kcc_allocate(device, size, buffer));
    kcc_status status = kcc_write(*buffer, 0, source, size);
    if (status != KCC_OK) {
        kcc_free(*buffer);
        *buffer = NULL;
    }
    return status;
}

void *kcc_buffer_address(const kcc_buffer *buffer)
{
    return buffer->memory;
}

void kcc_free(kcc_buffer *buffer)
{
    if (!buffer)
        return;
    if (buffer->device->backend->retire) {
        if (buffer->device->backend->retire(buffer))
            device_release(buffer->device);
        return;
    }
    if (buffer->size && !buffer->is_borrowed && device_is_usable(buffer->device))
        buffer->device->backend->release(buffer);
    device_release(buffer->device);
    free(buffer);
}

static kcc_status check_transfer(const kcc_buffer *buffer, size_t offset, const void *host, size_t size)
{
    if (offset > buffer->size || size > buffer->size - offset)
        return runtime_fail(KCC_ERROR_ARGUMENT,
                            "%zu bytes at offset %zu do not lie within a buffer of %zu bytes", size, offset,
                            buffer->size);
    if (size && !host)
        return runtime_fail(KCC_ERROR_ARGUMENT, "the host's address for a transfer of %zu bytes is NULL",
                            size);
    return device_check(buffer->device);
}

kcc_status kcc_write(kcc_buffer *buffer, size_t offset, const void *source, size_t size)
{
    REQUIRE(buffer);
    TRY(check_transfer(buffer, offset, source, size));
    kcc_device *device = buffer->device;
    return size ? device_blame(device, device->backend->write(buffer, offset, source, size)) : KCC_OK;
}

kcc_status kcc_read(const kcc_buffer *buffer, size_t offset, void *destination, size_t size)
{
    REQUIRE(buffer);
    TRY(check_transfer(buffer, offset, destination, size));
    kcc_device *device = buffer->device;
    return size ? device_blame(device, device->backend->read(buffer, offset, destination, size)) : KCC_OK;
}

kcc_status kcc_download(const kcc_buffer *buffer, void *destination, size_t size)
{
    return kcc_read(buffer, 0, destination, size);
}

kcc_status kcc_fill(kcc_buffer *buffer, const void *pattern, size_t pattern_size)
{
    REQUIRE(buffer);
    REQUIRE(pattern);
    if (pattern_size == 0 || 16 % pattern_size != 0)
        return runtime_fail(KCC_ERROR_ARGUMENT, "a pattern has 1, 2, 4, 8 or 16 bytes, not %zu",
                            pattern_size);
    if (buffer->size % pattern_size != 0)
        return runtime_fail(KCC_ERROR_ARGUMENT, "a pattern of %zu bytes does not divide a buffer of %zu",
                            pattern_size, buffer->size);
    kcc_device *device = buffer->device;
    TRY(device_check(device));
    return buffer->size ? device_blame(device, device->backend->fill(buffer, pattern, pattern_size)) : KCC_OK;
}
