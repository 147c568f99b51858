/* The CPU as a device: buffers are host memory, the code is already in the image, and a launch is over when
 * it returns. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/cpu_run.h"
#include "runtime/workers.h"

enum {
    BUFFER_ALIGNMENT = 128, /* the alignment of the widest vector */
    HUGE_PAGE_BYTES = 2 << 20,
    /* Large buffers that start at one offset in their huge pages would fight over the same cache sets. */
    STAGGER_BYTES = 4096 + 5 * BUFFER_ALIGNMENT,
    STAGGER_STEPS = 16,
    MOST_CACHE_KIBIBYTES = 64 << 10,
    KEPT_WORKSPACES = 16,
};

typedef struct {
    kcc_device base;
    int level;
    uint64_t cache_bytes;
    atomic_uint large_buffers;
    /* A launch takes a workspace out and puts it back afterwards. There is no lock that a fork() could leave
     * held. */
    Workspace *_Atomic workspaces[KEPT_WORKSPACES];
} CpuDevice;

/* ---- The device ---- */

#if defined __x86_64__
#include <cpuid.h>

static int highest_level(void)
{
    unsigned basic, extended, unused;
    __cpuid(1, unused, unused, basic, unused);
    __cpuid(0x80000001, unused, unused, extended, unused);
    __builtin_cpu_init();
    if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
          __builtin_cpu_supports("bmi2") && (basic & bit_F16C) && (basic & bit_MOVBE) &&
          (extended & bit_LZCNT)))
        return KCC_CPU_BASELINE;
    if (!(__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
          __builtin_cpu_supports("avx512cd") && __builtin_cpu_supports("avx512dq") &&
          __builtin_cpu_supports("avx512vl")))
        return KCC_CPU_AVX2;
    return KCC_CPU_AVX512;
}

static void describe_processor(CpuDevice *device)
{
    static const char *const levels[KCC_CPU_LEVELS] = {"x86-64", "x86-64-v3", "x86-64-v4"};
    unsigned words[13] = {0};
    for (unsigned part = 0; part < 3; part++)
        __get_cpuid(0x80000002 + part, &words[4 * part], &words[4 * part + 1], &words[4 * part + 2],
                    &words[4 * part + 3]);
    const char *brand = (const char *)words + strspn((const char *)words, " ");
    int length = (int)strlen(brand);
    while (length && brand[length - 1] == ' ')
        length--;
    device->level = highest_level();
    snprintf(device->base.description, sizeof device->base.description, "%.*s (%s)", length, brand,
             levels[device->level]);
}
#else
static void describe_processor(CpuDevice *device)
{
    snprintf(device->base.description, sizeof device->base.description, "the host processor");
}
#endif

/* Estimates how much of the last-level cache a launch can use, given that other work shares it. sysconf()
 * would add up the separate caches of a processor's dies. */
static uint64_t usable_cache_bytes(void)
{
    char text[32] = "";
    FILE *file = fopen("/sys/devices/system/cpu/cpu0/cache/index3/size", "re");
    uint64_t half = file && fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) / 2 : 0;
    if (file)
        fclose(file);
    return (half && half < MOST_CACHE_KIBIBYTES ? half : MOST_CACHE_KIBIBYTES) << 10;
}

static kcc_status count_devices(unsigned *count)
{
    *count = 1;
    return KCC_OK;
}

static kcc_status probe_device(kcc_device *device, unsigned index)
{
    (void)index;
    describe_processor((CpuDevice *)device);
    ((CpuDevice *)device)->cache_bytes = usable_cache_bytes();
    device->info.compute_units = workers_available();
    device_set_host_limits(device);
    return KCC_OK;
}

static kcc_status do_nothing(kcc_device *device)
{
    (void)device;
    return KCC_OK;
}

static void close_device(kcc_device *device)
{
    for (int index = 0; index < KEPT_WORKSPACES; index++)
        free(((CpuDevice *)device)->workspaces[index]);
}

/* ---- Buffers ---- */

static kcc_status allocate_buffer(kcc_buffer *buffer)
{
    bool is_large = buffer->size >= HUGE_PAGE_BYTES;
    size_t alignment = is_large ? HUGE_PAGE_BYTES : BUFFER_ALIGNMENT;
    size_t stagger =
        is_large ? ((CpuDevice *)buffer->device)->large_buffers++ % STAGGER_STEPS * STAGGER_BYTES : 0;
    void *memory;
    if (posix_memalign(&memory, alignment, stagger + buffer->size) != 0)
        return runtime_out_of_memory();
#ifdef MADV_HUGEPAGE
    if (is_large)
        madvise(memory, stagger + buffer->size, MADV_HUGEPAGE);
#endif
    buffer->memory = (char *)memory + stagger;
    return KCC_OK;
}

static void release_buffer(const kcc_buffer *buffer)
{
    size_t stagger = buffer->size >= HUGE_PAGE_BYTES ? (uintptr_t)buffer->memory % HUGE_PAGE_BYTES : 0;
    free((char *)buffer->memory - stagger);
}

static kcc_status write_buffer(const kcc_buffer *buffer, size_t offset, const void *source, size_t size)
{
    memmove((char *)buffer->memory + offset, source, size);
    return KCC_OK;
}

static kcc_status read_buffer(const kcc_buffer *buffer, size_t offset, void *destination, size_t size)
{
    memmove(destination, (const char *)buffer->memory + offset, size);
    return KCC_OK;
}

static kcc_status fill_buffer(const kcc_buffer *buffer, const void *pattern, size_t pattern_size)
{
    char tile[1024];
    for (size_t offset = 0; offset < sizeof tile && offset < buffer->size; offset += pattern_size)
        memcpy(tile + offset, pattern, pattern_size);
    for (size_t offset = 0; offset < buffer->size; offset += sizeof tile) {
        size_t rest = buffer->size - offset;
        memcpy((char *)buffer->memory + offset, tile, rest < sizeof tile ? rest : sizeof tile);
    }
    return KCC_OK;
}

/* ---- Kernels ---- */

static kcc_status image_payload(const kcc_image *image, ByteRange *payload, void **handle)
{
    (void)handle;
    *payload = (ByteRange){image->cpu_metadata, image->cpu_metadata ? image->cpu_metadata_size : 0};
    return KCC_OK;
}

/* Looked up at each launch, because an equal image at the same address may have its code elsewhere. */
static const kcc_cpu_kernel *best_code(const kcc_device *device, const kcc_image *image)
{
    int level = ((const CpuDevice *)device)->level;
    while (level > KCC_CPU_BASELINE && !image->cpu_kernels[level])
        level--;
    return image->cpu_kernels[level];
}

static kcc_status build_image(kcc_device *device, LoadedImage *loaded)
{
    if (!best_code(device, loaded->image))
        return runtime_fail(KCC_ERROR_IMAGE, "the image has no code that runs on %s", device->description);
    return KCC_OK;
}

static void discard_image(kcc_device *device, LoadedImage *loaded)
{
    (void)device;
    (void)loaded;
}

static kcc_status launch_kernel(kcc_device *base, const LaunchPlan *plan)
{
    CpuDevice *device = (CpuDevice *)base;
    Workspace *workspace = NULL;
    for (int index = 0; !workspace && index < KEPT_WORKSPACES; index++)
        workspace = atomic_exchange(&device->workspaces[index], NULL);

    const LoadedImage *loaded = plan->loaded;
    const kcc_cpu_kernel *code =
        best_code(base, loaded->image) + (plan->kernel->record - loaded->metadata->kernels);
    kcc_status status = cpu_run(code, plan, device->cache_bytes, &workspace);

    for (int index = 0; workspace && index < KEPT_WORKSPACES; index++)
        workspace = atomic_exchange(&device->workspaces[index], workspace);
    free(workspace);
    return status;
}

const DeviceBackend cpu_backend = {
    .name = "cpu",
    .target = "llvm",
    .device_bytes = sizeof(CpuDevice),
    .is_in_process = true,
    .count = count_devices,
    .probe = probe_device,
    .open = do_nothing,
    .close = close_device,
    .wait = do_nothing,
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
