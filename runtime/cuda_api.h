/* The part of CUDA's driver API that the runtime calls, declared here so that it builds with no CUDA headers.
 * Every object, and every device address, is a plain pointer. A test in tests/runtime/ compares the constants
 * with NVIDIA's headers. */
#ifndef KCC_RUNTIME_CUDA_API_H
#define KCC_RUNTIME_CUDA_API_H

#include "runtime/process.h"

enum {
    CUDA_SUCCESS = 0,
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES = 701,
    CUDA_ERROR_ASSERT = 710,

    CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1,
    CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X = 2,
    CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X = 5,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
    CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
    CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 0,
    CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES = 1,
    CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8,
};

/* clang-format off */
#define CUDA_FUNCTIONS(F) \
    F(int, Init, (unsigned flags)) \
    F(int, DriverGetVersion, (int *version)) \
    F(int, GetErrorString, (int error, const char **text)) \
    F(int, DeviceGetCount, (int *count)) \
    F(int, DeviceGet, (int *device, int index)) \
    F(int, DeviceGetName, (char *name, int size, int device)) \
    F(int, DeviceGetAttribute, (int *value, int attribute, int device)) \
    F(int, DevicePrimaryCtxRetain, (void **context, int device)) \
    F(int, DevicePrimaryCtxRelease_v2, (int device)) \
    F(int, CtxGetCurrent, (void **context)) \
    F(int, CtxSetCurrent, (void *context)) \
    F(int, CtxGetDevice, (int *device)) \
    F(int, StreamSynchronize, (void *stream)) \
    F(int, MemAlloc_v2, (void **memory, size_t size)) \
    F(int, MemFree_v2, (void *memory)) \
    F(int, MemcpyHtoDAsync_v2, (void *destination, const void *source, size_t size, void *stream)) \
    F(int, MemcpyDtoHAsync_v2, (void *destination, const void *source, size_t size, void *stream)) \
    F(int, MemcpyDtoDAsync_v2, (void *destination, const void *source, size_t size, void *stream)) \
    F(int, MemsetD8Async, (void *destination, unsigned char value, size_t size, void *stream)) \
    F(int, ModuleLoadData, (void **module, const void *binary)) \
    F(int, ModuleUnload, (void *module)) \
    F(int, ModuleGetFunction, (void **function, void *module, const char *name)) \
    F(int, FuncGetAttribute, (int *value, int attribute, void *function)) \
    F(int, FuncSetAttribute, (void *function, int attribute, int value)) \
    F(int, LaunchKernel, (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x, \
                          unsigned block_y, unsigned block_z, unsigned dynamic_bytes, void *stream, \
                          const void **arguments, void **extra)) \
    F(int, EventCreate, (void **event, unsigned flags)) \
    F(int, EventRecord, (void *event, void *stream)) \
    F(int, EventSynchronize, (void *event)) \
    F(int, EventElapsedTime, (float *milliseconds, void *start, void *end)) \
    F(int, EventDestroy_v2, (void *event))
/* clang-format on */

typedef struct {
    CUDA_FUNCTIONS(IMPORTED_FUNCTION)
} CudaApi;

#endif
