/* What the host code that kcc-nvcc writes calls in the CUDA runtime. cuda_runtime.h includes it.
 *
 * Objects outlive releases, so these functions keep their meaning for good, and new needs get new functions.
 */
#ifndef KCC_REGISTRATION_H
#define KCC_REGISTRATION_H

#include <driver_types.h>
#include <vector_types.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* `unit` is the text that hosts/cuda/units.h describes, and `description` that of one of its kernels. */
void __kcc_register_unit(const char *unit);
void __kcc_unregister_unit(const char *unit);
void __kcc_register_kernel(const char *unit, const void *stub, const char *description);

enum { __KCC_IS_CONSTANT = 1, __KCC_IS_MANAGED = 2, __KCC_IS_EXTERNAL = 4 };
/* `shadow` is the host's copy, which holds the initial value and stands for the variable in calls. */
void __kcc_register_variable(const char *unit, const void *shadow, size_t size, const char *name,
                             unsigned flags);
/* The device memory of the variable with that shadow. Any other address is given back. */
const void *__kcc_device_address(const void *shadow);

/* A launch is these two calls. Configurations form a stack, since an argument may launch a kernel too. */
void __kcc_push_configuration(const char *file, unsigned line, dim3 grid, dim3 block, size_t shared_bytes,
                              cudaStream_t stream);
void __kcc_launch(const void *stub, void **arguments);

/* Library code that stands for work on the GPU runs between these two calls, which may nest. There it may
 * touch device memory, and the sanitizer orders it in `stream`. The first returns the error that has broken
 * the context, if any; the second is then not called. */
cudaError_t __kcc_begin_work(const char *name, cudaStream_t stream);
void __kcc_end_work(void);
/* Declares that the work reads or writes `rows` runs of `width` bytes of device memory, `pitch` bytes apart.
 * Returns zero if they are not all device memory; the work must then leave them alone. */
int __kcc_work_touches(const char *parameter, const void *start, size_t width, size_t pitch, size_t rows,
                       int writes);

#pragma GCC visibility pop
#ifdef __cplusplus
}

namespace __kcc
{
/* Whether this thread is inside one of Thrust's algorithms for the device. */
inline bool &is_in_thrust()
{
    static __thread bool flag;
    return flag;
}
} // namespace __kcc
#endif

#endif
