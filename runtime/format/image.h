/* The contract between compiled code and the runtime: what an object from `kcc -c` holds, and how the CPU
 * device calls it.
 *
 * Objects outlive releases, so these layouts only ever grow at their ends, under a higher `version`.
 */
#ifndef KCC_RUNTIME_FORMAT_IMAGE_H
#define KCC_RUNTIME_FORMAT_IMAGE_H

#include <kcc/runtime.h>
#include <stdbool.h>
#include <stdint.h>

/* An image bears the lowest version that has all its members, so that older runtimes can still launch it. */
enum { KCC_IMAGE_FIRST_VERSION = 1, KCC_IMAGE_VERSION_WITH_SOURCES = 2, KCC_IMAGE_VERSION = 2 };

/* One launch on the CPU, the same for every worker. */
typedef struct kcc_cpu_launch {
    uint32_t grid[3], block[3];
    /* For each parameter, the address of its value, which need not be aligned: a buffer's value is its
     * pointer. The entry of a shared parameter is not read. */
    const void *const *arguments;
    /* For each shared variable, in the metadata's order: where it starts in a worker's shared area, and for
     * a dynamic array its first dimension. */
    const uint32_t *shared_offsets, *shared_counts;
    /* One thread's printf. Each value is an integer extended to 64 bits, a double's bits, or a string's
     * address. */
    void (*print)(const struct kcc_cpu_launch *launch, const char *format, const uint64_t *values);
    /* A failed assert, as "file:line: condition". The worker leaves its blocks once this returns. */
    void (*fail)(const struct kcc_cpu_launch *launch, const char *message);
    /* A hint, with a bit for each of the first 64 parameters: its buffer is only written, and will not stay
     * in the cache. */
    uint64_t uncached_buffers;

    /* The rest is read only by the kernels of whole CUDA programs, which this release compiles as they run.
     */
    uint32_t is_cooperative;
    uint64_t (*clock)(void); /* in nanoseconds */
    /* A block of a cooperative launch calls the first to wait for all the others. It calls the second in each
     * trip of a loop that may be waiting for another block. If either returns zero, a block has failed, and
     * the worker leaves its blocks. */
    int (*wait_for_grid)(const struct kcc_cpu_launch *launch);
    int (*pause)(const struct kcc_cpu_launch *launch);
    /* As print(), to standard error. Each thread that fails an assert says so, before fail() is called. */
    void (*print_error)(const struct kcc_cpu_launch *launch, const char *format, const uint64_t *values);
    const struct kcc_hosted_launch *request; /* for the runtime's own use */
} kcc_cpu_launch;

/* A hint in the lowest bit of a kernel's scratch size: run all its blocks in order, on the calling thread.
 * Code that is compiled for a debugger sets it. An older runtime just allocates one more byte. */
enum { KCC_CPU_WANTS_ONE_WORKER = 1 };
/* The next bit says that the kernel calls pause(). Sizes have always been multiples of four. */
enum { KCC_CPU_BLOCKS_MAY_WAIT = 2 };

typedef struct kcc_cpu_kernel {
    /* The scratch that one worker needs for its threads' private values. */
    uint64_t (*scratch_bytes)(const kcc_cpu_launch *launch);
    /* Runs the blocks numbered from `first` up to `end`, x fastest. The worker's `shared` and `scratch` areas
     * are aligned to 4096 bytes, and hold garbage. The 4096 bytes on each side of `shared` are the worker's
     * too. */
    void (*run)(const kcc_cpu_launch *launch, uint64_t first, uint64_t end, void *shared, void *scratch);
} kcc_cpu_kernel;

/* x86-64's baseline, x86-64-v3 and x86-64-v4. Other machines, and code built for one CPU, use the first. */
enum { KCC_CPU_BASELINE, KCC_CPU_AVX2, KCC_CPU_AVX512, KCC_CPU_LEVELS };

struct kcc_image {
    uint64_t version;
    const unsigned char *cpu_metadata;
    uint64_t cpu_metadata_size;
    /* For each level, the kernels in the metadata's order, or NULL. */
    const kcc_cpu_kernel *cpu_kernels[KCC_CPU_LEVELS];
    /* Emitted source, which carries its own metadata, or NULL. */
    const char *cuda_source, *opencl_source;
    /* A hash of the other parts. It tells this image from an earlier one at the same address. */
    uint64_t fingerprint;

    /* Since version 2: the options and files that the image was compiled from, in the form that
     * driver/archive.h describes. Only the compiler reads them, for the `sanitize` device. */
    const unsigned char *source_archive;
    uint64_t source_archive_size;
};

static inline bool image_has_sources(const kcc_image *image)
{
    return image->version >= KCC_IMAGE_VERSION_WITH_SOURCES && image->source_archive;
}

#endif
