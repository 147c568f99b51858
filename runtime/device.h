/* Inside the runtime. Everything that can be checked without a driver is checked once, in device.c, buffer.c,
 * loaded_image.c and launch.c. A backend gets only calls that make sense. */
#ifndef KCC_RUNTIME_DEVICE_H
#define KCC_RUNTIME_DEVICE_H

#include <stdatomic.h>
#include <string.h>

#include <kcc/hosting.h>

#include "runtime/error.h"
#include "runtime/format/image.h"
#include "runtime/format/metadata.h"

typedef struct DeviceBackend DeviceBackend;

/* The language's own limit, which the compiler's analyses rely on. */
enum { MOST_BLOCK_THREADS = 1024 };

/* A kernel as one device has it. */
typedef struct {
    const KernelRecord *record;
    void *handle;
    uint64_t static_bytes;           /* the driver's figure, where there is one */
    uint32_t max_threads;            /* the driver's figure too */
    _Atomic float block_nanoseconds; /* what a block cost in the latest launch on the CPU, or 0 */
} LoadedKernel;

/* An image as one device has it. */
typedef struct LoadedImage {
    struct LoadedImage *next;
    const kcc_image *image;
    uint64_t fingerprint;
    Metadata *metadata;
    void *handle;
    LoadedKernel kernels[]; /* sorted by name */
} LoadedImage;

/* A launch that has passed every check. */
typedef struct {
    const LoadedImage *loaded;
    LoadedKernel *kernel;
    uint32_t grid[3], block[3];
    const void **values;        /* for each parameter, the address of what the kernel is to get */
    uint32_t *counts, *offsets; /* for each shared array */
    uint64_t shared_end;        /* past the last array, in the area that holds the dynamic ones */
    uint64_t buffer_bytes;      /* of all its buffers */
    uint64_t written_only;      /* a bit for each of the first 64 parameters */
    double *milliseconds;
    const kcc_hosted_launch *request;
} LaunchPlan;

/* Each backend's device starts with one of these. */
struct kcc_device {
    const DeviceBackend *backend;
    kcc_device_info info;
    char name[32], description[256];
    bool is_gpu;
    bool stands_in_for_gpu; /* The program asked for a GPU, and KCC_DEVICE gave it this. */
    uint32_t max_grid[3], max_block[3];
    unsigned generation;
    atomic_size_t holders; /* its buffers, and its opener */
    LoadedImage *images;
    const LoadedKernel *_Atomic latest; /* what to blame for a fault that shows later */
};

struct kcc_buffer {
    kcc_device *device;
    void *memory; /* a host address, a device address or a cl_mem; NULL if `size` is 0 */
    size_t size;
    bool is_borrowed, is_retired;
    void *handle; /* the backend's own */
    kcc_watch *watch;
};

struct DeviceBackend {
    const char *name;   /* of the device kind */
    const char *target; /* of its metadata */
    size_t device_bytes;
    bool interprets;    /* A launch that it finds fault with leaves whole diagnostics as the message. */
    bool is_in_process; /* It needs no driver, and a launch is over when it returns. */

    /* Fails, with the reason, rather than count none. */
    kcc_status (*count)(unsigned *count);
    /* Fills in the description and the limits, at little cost. */
    kcc_status (*probe)(kcc_device *device, unsigned index);
    /* Stands in for probe(), given the caller's stream or queue. */
    kcc_status (*adopt)(kcc_device *device, void *handle, unsigned *index);
    kcc_status (*open)(kcc_device *device);
    void (*close)(kcc_device *device);
    kcc_status (*wait)(kcc_device *device);

    kcc_status (*allocate)(kcc_buffer *buffer);
    kcc_status (*borrow)(kcc_buffer *buffer); /* may be NULL */
    void (*release)(const kcc_buffer *buffer);
    /* May be NULL. It stands in for all of kcc_free(), and keeps the kcc_buffer and the kcc_device for good,
     * so that a later use of them can be reported. Returns whether the buffer was live. */
    bool (*retire)(kcc_buffer *buffer);
    kcc_status (*write)(const kcc_buffer *buffer, size_t offset, const void *source, size_t size);
    kcc_status (*read)(const kcc_buffer *buffer, size_t offset, void *destination, size_t size);
    kcc_status (*fill)(const kcc_buffer *buffer, const void *pattern, size_t pattern_size);

    /* Finds what holds the image's metadata for this device, which is empty if the image has no code for it.
     * It may set `handle`, which becomes the loaded image's. */
    kcc_status (*payload)(const kcc_image *image, ByteRange *payload, void **handle);
    /* Sets the handles. discard() follows even a failure. */
    kcc_status (*build)(kcc_device *device, LoadedImage *loaded);
    void (*discard)(kcc_device *device, LoadedImage *loaded);
    kcc_status (*launch)(kcc_device *device, const LaunchPlan *plan);
};

extern const DeviceBackend cpu_backend, cuda_backend, opencl_backend, sanitize_backend, profile_backend;

/* Fails in a forked child, unless the device needs no driver. */
kcc_status device_check(const kcc_device *device);
/* Whether its driver may be called, for those who have no status to return. */
bool device_is_usable(const kcc_device *device);
/* Adds to a driver's failure the kernel that probably caused it. */
kcc_status device_blame(kcc_device *device, kcc_status status);
/* For the devices that run on the host, and so have no limits but the language's. */
void device_set_host_limits(kcc_device *device);
void device_release(kcc_device *device);

/* Builds the image for the device on first use. */
kcc_status loaded_image_obtain(kcc_device *device, const kcc_image *image, LoadedImage **loaded);
LoadedKernel *loaded_image_find_kernel(LoadedImage *loaded, const char *name);
void loaded_image_destroy(kcc_device *device, LoadedImage *loaded);

static inline ByteRange source_range(const char *source)
{
    return (ByteRange){(const unsigned char *)source, source ? strlen(source) : 0};
}

static inline uint64_t round_up(uint64_t value, uint64_t power_of_two)
{
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

/* From an arbitrary start. */
uint64_t clock_nanoseconds(void);

#endif
