/* The calls that allocate, free and describe memory of each kind. */
#include "hosts/cuda/runtime/allocations.h"
#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/heap.h"

enum { PITCH_ALIGNMENT = 512 };

static cudaError_t allocate(void **pointer, Allocation model, Stream *stream)
{
    REQUIRE(pointer, cudaErrorInvalidValue);
    *pointer = NULL;
    if (model.size)
        TRY(allocation_create(&model, stream));
    *pointer = model.start;
    return cudaSuccess;
}

static cudaError_t allocate_now(void **pointer, Allocation model)
{
    TRY(capture_forbids_call());
    return allocate(pointer, model, NULL);
}

/* `kinds` has a bit for each kind that the call may free. */
static cudaError_t release(void *pointer, unsigned kinds, Stream *stream)
{
    if (!pointer)
        return cudaSuccess;
    Allocation *allocation = allocation_at(pointer);
    if (!allocation || allocation->start != pointer || !(kinds & 1U << allocation->kind) ||
        allocation->variable) {
        checking_refuse_free(pointer);
        return fail(cudaErrorInvalidValue);
    }
    if (!stream)
        TRY(device_wait());
    allocation_destroy(allocation, stream);
    return cudaSuccess;
}

/* ---- Device and managed memory ---- */

cudaError_t cudaMalloc(void **pointer, size_t size)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return allocate_now(pointer, (Allocation){.size = size, .kind = MEMORY_DEVICE});
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(pointer && pitch, cudaErrorInvalidValue);
    const size_t padded = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    size_t size;
    REQUIRE(padded >= width && !__builtin_mul_overflow(padded, height, &size), cudaErrorMemoryAllocation);
    *pitch = size ? padded : 0;
    return cudaMalloc(pointer, size);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(pointer, cudaErrorInvalidValue);
    size_t rows;
    REQUIRE(!__builtin_mul_overflow(extent.height, extent.depth, &rows), cudaErrorMemoryAllocation);
    pointer->xsize = extent.width;
    pointer->ysize = extent.height;
    return cudaMallocPitch(&pointer->ptr, &pointer->pitch, extent.width, rows);
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost, cudaErrorInvalidValue);
    return allocate_now(pointer, (Allocation){.size = size, .kind = MEMORY_MANAGED});
}

cudaError_t cudaFree(void *pointer)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    TRY(capture_forbids_call());
    return release(pointer, 1U << MEMORY_DEVICE | 1U << MEMORY_MANAGED, NULL);
}

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    if (free_bytes)
        *free_bytes = heap_capacity() - memory_use.bytes;
    if (total_bytes)
        *total_bytes = heap_capacity();
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    static const enum cudaMemoryType types[] = {[MEMORY_DEVICE] = cudaMemoryTypeDevice,
                                                [MEMORY_MANAGED] = cudaMemoryTypeManaged,
                                                [MEMORY_PINNED] = cudaMemoryTypeHost,
                                                [MEMORY_REGISTERED] = cudaMemoryTypeHost};
    BEGIN_CALL(NEEDS_DEVICE);
    REQUIRE(attributes, cudaErrorInvalidValue);
    const Allocation *allocation = allocation_at(pointer);
    attributes->type = allocation ? types[allocation->kind] : cudaMemoryTypeUnregistered;
    attributes->device = allocation ? 0 : cudaInvalidDeviceId;
    attributes->devicePointer = allocation ? (void *)pointer : NULL;
    attributes->hostPointer = attributes->type == cudaMemoryTypeDevice ? NULL : (void *)pointer;
    return cudaSuccess;
}

/* ---- Advice on managed memory. There is one memory, so it is checked and has no effect. ---- */

static cudaError_t check_managed(const void *pointer, size_t size)
{
    const Allocation *allocation = allocation_at(pointer);
    REQUIRE(allocation && allocation->kind == MEMORY_MANAGED && allocation_holds(allocation, pointer, size),
            cudaErrorInvalidValue);
    return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find(stream, &found));
    REQUIRE(device == 0 || device == cudaCpuDeviceId, cudaErrorInvalidDevice);
    REQUIRE(size, cudaErrorInvalidValue);
    return check_managed(pointer, size);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, enum cudaMemoryAdvise advice, int device)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(size && advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy,
            cudaErrorInvalidValue);
    const bool names_device =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    REQUIRE(!names_device || device == 0 || device == cudaCpuDeviceId, cudaErrorInvalidValue);
    return check_managed(pointer, size);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find(stream, &found));
    REQUIRE(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
                (flags == cudaMemAttachSingle && found != &legacy_stream),
            cudaErrorInvalidValue);
    return check_managed(pointer, size);
}

/* ---- Pinned and registered memory ---- */

static bool is_page_locked(const Allocation *allocation)
{
    return allocation && (allocation->kind == MEMORY_PINNED || allocation->kind == MEMORY_REGISTERED);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(flags < 2 * cudaHostAllocWriteCombined, cudaErrorInvalidValue);
    return allocate_now(pointer, (Allocation){.size = size, .kind = MEMORY_PINNED, .flags = flags});
}

cudaError_t cudaMallocHost(void **pointer, size_t size)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *pointer)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    TRY(capture_forbids_call());
    return release(pointer, 1U << MEMORY_PINNED, NULL);
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(pointer && size && flags < 2 * cudaHostRegisterReadOnly, cudaErrorInvalidValue);
    const Allocation *other = allocation_overlapping(pointer, size);
    REQUIRE(!other,
            other->kind == MEMORY_REGISTERED ? cudaErrorHostMemoryAlreadyRegistered : cudaErrorInvalidValue);
    return allocation_create(&(Allocation){pointer, size, MEMORY_REGISTERED, flags, .is_borrowed = true},
                             NULL);
}

cudaError_t cudaHostUnregister(void *pointer)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(pointer, cudaErrorInvalidValue);
    REQUIRE(allocation_at(pointer), cudaErrorHostMemoryNotRegistered);
    return release(pointer, 1U << MEMORY_REGISTERED, NULL);
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    const Allocation *allocation = allocation_at(on_host);
    REQUIRE(on_device && flags == 0 && is_page_locked(allocation), cudaErrorInvalidValue);
    *on_device = on_host;
    return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    const Allocation *allocation = allocation_at(pointer);
    REQUIRE(flags && is_page_locked(allocation), cudaErrorInvalidValue);
    *flags = allocation->flags | cudaHostAllocMapped;
    return cudaSuccess;
}

/* ---- The default pool ---- */

static struct CUmemPoolHandle_st {
    int allows_reuse[cudaMemPoolReuseAllowInternalDependencies + 1]; /* by attribute */
    uint64_t release_threshold;
} default_pool = {.allows_reuse = {0, 1, 1, 1}};

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device)
{
    BEGIN_CALL(NEEDS_DEVICE);
    REQUIRE(pool, cudaErrorInvalidValue);
    REQUIRE(device == 0, cudaErrorInvalidDevice);
    *pool = &default_pool;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device)
{
    return cudaDeviceGetDefaultMemPool(pool, device);
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(pool == &default_pool, cudaErrorInvalidValue);
    Stream *found;
    TRY(stream_find_uncaptured(stream, &found));
    return allocate(pointer, (Allocation){.size = size, .kind = MEMORY_DEVICE, .is_pooled = true}, found);
}

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    return cudaMallocFromPoolAsync(pointer, size, &default_pool, stream);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    Stream *found;
    TRY(stream_find_uncaptured(stream, &found));
    const Allocation *allocation = allocation_at(pointer);
    REQUIRE(!allocation || allocation->kind != MEMORY_MANAGED, cudaErrorNotSupported);
    return release(pointer, 1U << MEMORY_DEVICE, found);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(pool == &default_pool && value && attribute >= cudaMemPoolReuseFollowEventDependencies &&
                attribute <= cudaMemPoolAttrUsedMemHigh,
            cudaErrorInvalidValue);
    if (attribute < cudaMemPoolAttrReleaseThreshold)
        *(int *)value = pool->allows_reuse[attribute];
    else if (attribute == cudaMemPoolAttrReleaseThreshold)
        *(uint64_t *)value = pool->release_threshold;
    else if (attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh)
        *(uint64_t *)value = memory_use.most_pooled_bytes;
    else
        *(uint64_t *)value = memory_use.pooled_bytes;
    return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, enum cudaMemPoolAttr attribute, void *value)
{
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(pool == &default_pool && value && attribute >= cudaMemPoolReuseFollowEventDependencies,
            cudaErrorInvalidValue);
    if (attribute < cudaMemPoolAttrReleaseThreshold) {
        pool->allows_reuse[attribute] = *(const int *)value;
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
        pool->release_threshold = *(const uint64_t *)value;
    } else {
        REQUIRE((attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh) &&
                    *(const uint64_t *)value == 0,
                cudaErrorInvalidValue);
        memory_use.most_pooled_bytes = memory_use.pooled_bytes;
    }
    return cudaSuccess;
}

/* The pool reserves only what is in use. */
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t kept_bytes)
{
    (void)kept_bytes;
    BEGIN_CALL(NEEDS_CONTEXT);
    REQUIRE(pool == &default_pool, cudaErrorInvalidValue);
    return cudaSuccess;
}
