/* Work is what a stream or a graph holds: a copy, a fill, a launch or a call of the host. Each public call
 * describes its work and hands it to work_submit(). These functions need the context's lock. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_WORK_H
#define KCC_HOSTS_CUDA_RUNTIME_WORK_H

#include "hosts/cuda/runtime/kernels.h"
#include "hosts/cuda/runtime/streams.h"

/* Where the rows of an extent lie. The extent's width is in bytes. */
typedef struct {
    char *start;
    size_t row_pitch, slice_pitch;
} Rows;

typedef struct {
    Rows to, from;
    struct cudaExtent extent;
    enum cudaMemcpyKind direction;
} Copy;

typedef struct {
    Rows to;
    struct cudaExtent extent;
    uint32_t value;
    unsigned value_bytes; /* 1, 2 or 4 */
} Fill;

typedef struct {
    Kernel *kernel;
    dim3 grid, block;
    size_t shared_bytes;
    void **values; /* the address of each argument */
    bool is_cooperative;
    const char *file; /* the place of the <<<...>>>, or NULL */
    unsigned line;
} Launch;

typedef struct Work {
    enum cudaGraphNodeType kind;
    union {
        Copy copy;
        Fill fill;
        Launch launch;
        struct cudaHostNodeParams call;
    };
} Work;

typedef enum { ASYNCHRONOUS, SYNCHRONOUS } Timing; /* whether the call's name ends in Async */

/* Checks the work, then runs it or adds it to the stream's capture. */
cudaError_t work_submit(const Work *work, cudaStream_t handle, Timing timing);
cudaError_t work_check(const Work *work);
/* All work is done here, from streams and from graphs alike. */
cudaError_t work_run(const Work *work, Stream *stream);

/* The distance from the first byte of the rows to the end of the last, or SIZE_MAX if that overflows. */
size_t rows_span(Rows rows, struct cudaExtent extent);

/* From copies.c. */
cudaError_t copy_describe(const struct cudaMemcpy3DParms *parameters, Work *work);
cudaError_t copy_check(const Copy *copy);
void copy_run(const Copy *copy);
cudaError_t fill_check(const Fill *fill);
void fill_run(const Fill *fill);

/* From launches.c. */
cudaError_t launch_find_kernel(const void *stub, Kernel **kernel);
cudaError_t launch_check(const Launch *launch);
cudaError_t launch_run(const Launch *launch);
/* Describes the kernel of a launch that has passed its check. */
const kcc_kernel_info *launch_kernel_info(const Launch *launch);

#endif
