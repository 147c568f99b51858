/* The kernels and the variables that a program's objects have registered. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_KERNELS_H
#define KCC_HOSTS_CUDA_RUNTIME_KERNELS_H

#include <cuda_runtime_api.h>
#include <kcc/hosting.h>

typedef struct Kernel Kernel;

/* NULL if that is not the address of a kernel. */
Kernel *kernel_find(const void *stub);
/* Compiles the kernel if need be. A failure is printed, and gives NULL. Only KCC_UNIT_RUN reads `block`. */
const kcc_kernel_info *kernel_describe(Kernel *kernel, kcc_unit_goal goal, const uint32_t block[3]);

/* What cudaFuncSetAttribute() has set. It starts as zeros. */
typedef struct {
    int dynamic_shared_bytes, carveout;
    bool has_dynamic_shared_bytes, has_carveout;
} KernelAttributes;

KernelAttributes *kernel_attributes(Kernel *kernel);

/* Fills in the image, the kernel's name and the arguments of `launch`, whose block is set. `values` holds the
 * address of each declared argument. The result lasts until this thread's next call. */
cudaError_t kernel_bind(Kernel *kernel, kcc_unit_goal goal, void *const *values, size_t shared_bytes,
                        kcc_hosted_launch *launch);

/* The device memory of the variable that `shadow` stands for, or NULL if it stands for none. */
void *variable_find(const void *shadow, size_t *size);
/* Gives memory to any variable that has none yet. */
void variables_prepare(void);
/* Gives every variable its initial value again, as cudaDeviceReset() does. */
void variables_reset(void);

/* The rest of the runtime provides these. The memory of a variable is never freed, and is not a leak. */
void *allocate_variable(const char *name, const void *initial_bytes, size_t size);
/* Host and device both use a __managed__ variable where it lies. */
void adopt_managed_variable(const char *name, void *address, size_t size);
void reset_variable(void *address, const void *initial_bytes, size_t size);

#endif
