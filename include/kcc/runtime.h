/* The kcc runtime: opens a device, moves data to it, and launches the kernels of an image.
 *
 * An image comes from `kcc -c`, whose header has a typed launch function for each kernel, or from
 * <kcc/compiler.h>. Work on one device takes effect in the order of the calls. Every function may be called
 * from several threads at once, except that nothing may be freed while another thread uses it.
 */
#ifndef KCC_RUNTIME_H
#define KCC_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define KCC_ZERO_BY_DEFAULT = {}
extern "C" {
#else
#define KCC_ZERO_BY_DEFAULT
#endif
#pragma GCC visibility push(default)

typedef struct kcc_device kcc_device;
typedef struct kcc_buffer kcc_buffer;
typedef struct kcc_image kcc_image;

/* ---- Failures ---- */

typedef enum kcc_status {
    KCC_OK = 0,
    KCC_ERROR_ARGUMENT = 1,  /* the call itself is wrong */
    KCC_ERROR_MEMORY = 2,    /* the host or the device is out of memory */
    KCC_ERROR_NO_DEVICE = 3, /* this machine, or this process, cannot use the device */
    KCC_ERROR_IMAGE = 4,     /* the image is damaged, too new, or has no code for the device */
    KCC_ERROR_LIMIT = 5,     /* the launch asks for more than the device has */
    KCC_ERROR_BUILD = 6,     /* a compiler refused the source */
    KCC_ERROR_DEVICE = 7,    /* the driver reported a fault */
    KCC_ERROR_ASSERTION = 8, /* an assert in a kernel failed */
    KCC_ERROR_FINDING = 9,   /* the sanitizer or the prover found a fault in a kernel or in its use */
    KCC_ERROR_UNDECIDED = 10 /* the prover could neither prove a kernel nor refute it */
} kcc_status;

/* Describes the calling thread's latest failure. Later calls may replace the text. */
const char *kcc_last_error(void);

/* ---- Devices ---- */

typedef enum kcc_device_kind {
    KCC_DEVICE_CPU = 0,
    KCC_DEVICE_CUDA = 1,
    KCC_DEVICE_OPENCL = 2
} kcc_device_kind;

/* Always owned by the library, which may add members at the end. */
typedef struct kcc_device_info {
    kcc_device_kind kind;
    const char *name;        /* for kcc_open(): "cpu", "cuda:0", "opencl:1" */
    const char *unavailable; /* why it cannot be opened, or NULL; if set, the members below are empty */
    const char *description;
    uint32_t compute_units;
    uint32_t max_block_threads;
    uint64_t max_shared_bytes; /* for one block, static and dynamic together */
} kcc_device_info;

/* Visits every device. A kind with no device is visited once, with `unavailable` set. `info` lasts until
 * `visit` returns. */
void kcc_list_devices(void (*visit)(const kcc_device_info *info, void *data), void *data);

/* `name` is "cpu", "cuda" or "opencl", perhaps with ":INDEX". NULL means $KCC_DEVICE, else CUDA, else an
 * OpenCL GPU, else the CPU.
 *
 * Two more devices interpret kernels on the host: "sanitize" checks every access, and "profile" counts them.
 * Their kind is KCC_DEVICE_CPU, and they are never listed. If $KCC_DEVICE names one of them, it is opened
 * even when `name` is "cpu", "cuda" or "opencl".
 */
kcc_status kcc_open(const char *name, kcc_device **device);
/* Works in the caller's CUstream or cudaStream_t, in the context that is current. NULL is its default stream.
 */
kcc_status kcc_open_cuda_stream(void *stream, kcc_device **device);
/* Works in the caller's in-order cl_command_queue. */
kcc_status kcc_open_opencl_queue(void *queue, kcc_device **device);
/* Waits for the device's work. Its buffers may still be freed afterwards. Accepts NULL. */
void kcc_close(kcc_device *device);

const kcc_device_info *kcc_describe(const kcc_device *device);

/* Returns when all earlier work is done. A GPU reports a kernel's fault here, or at the next transfer. */
kcc_status kcc_wait(kcc_device *device);

/* ---- Buffers ----
 * Sizes and offsets are in bytes. A kernel sees a buffer of size 0 as a null pointer. The caller's memory may
 * be used again as soon as a transfer returns. */

/* The contents are undefined. */
kcc_status kcc_allocate(kcc_device *device, size_t size, kcc_buffer **buffer);
/* Allocates, then writes. */
kcc_status kcc_upload(kcc_device *device, const void *source, size_t size, kcc_buffer **buffer);
/* Uses the caller's memory with no copy, and never frees it: a host pointer on the CPU, a device pointer on
 * CUDA, a cl_mem on OpenCL. */
kcc_status kcc_wrap(kcc_device *device, void *memory, size_t size, kcc_buffer **buffer);
/* Accepts NULL. */
void kcc_free(kcc_buffer *buffer);

kcc_status kcc_write(kcc_buffer *buffer, size_t offset, const void *source, size_t size);
kcc_status kcc_read(const kcc_buffer *buffer, size_t offset, void *destination, size_t size);
/* Reads from the start. */
kcc_status kcc_download(const kcc_buffer *buffer, void *destination, size_t size);
/* Repeats a pattern of 1, 2, 4, 8 or 16 bytes over the whole buffer. */
kcc_status kcc_fill(kcc_buffer *buffer, const void *pattern, size_t pattern_size);

/* ---- Launches ---- */

/* A y or z of 0 means 1. */
typedef struct kcc_launch {
    uint32_t grid[3] KCC_ZERO_BY_DEFAULT;  /* in blocks */
    uint32_t block[3] KCC_ZERO_BY_DEFAULT; /* in threads; all 0 for the kernel's [[block]] */
    /* If not NULL, the launch waits for the kernel and stores its running time here. */
    double *milliseconds KCC_ZERO_BY_DEFAULT;
} kcc_launch;

typedef enum kcc_argument_kind {
    KCC_ARGUMENT_BUFFER = 1, /* `data` is the kcc_buffer */
    KCC_ARGUMENT_VALUE = 2,  /* `data` points to the value's `size` bytes */
    KCC_ARGUMENT_SHARED = 3  /* `size` is the element count of the dynamic shared array named `data` */
} kcc_argument_kind;

/* The default count of a dynamic shared array: one element for each thread of the block. */
#define KCC_ONE_PER_THREAD SIZE_MAX

typedef struct kcc_argument {
    kcc_argument_kind kind;
    const void *data;
    size_t size;
} kcc_argument;

/* Checks the launch against the image's metadata and the device, then starts it. `arguments` holds one for
 * each parameter, in order (a shared parameter's needs no name), then one for each variable that the host
 * fills, then the counts of any other dynamic shared arrays that are not to have the default. */
kcc_status kcc_launch_kernel(kcc_device *device, const kcc_image *image, const char *kernel,
                             kcc_launch launch, const kcc_argument *arguments, size_t argument_count);

/* Prepares an image for the device now. Otherwise its first launch does. */
kcc_status kcc_load(kcc_device *device, const kcc_image *image);
/* Releases what the device holds for an image, which must still exist. Otherwise kcc_close() does. */
void kcc_unload(kcc_device *device, const kcc_image *image);

#pragma GCC visibility pop
#undef KCC_ZERO_BY_DEFAULT
#ifdef __cplusplus
}
#endif

#endif
