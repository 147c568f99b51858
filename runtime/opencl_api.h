/* The part of OpenCL 1.2 that the runtime calls, declared here so that it builds with no OpenCL headers.
 * Every object is a plain pointer. A test in tests/runtime/ compares the constants with Khronos's headers. */
#ifndef KCC_RUNTIME_OPENCL_API_H
#define KCC_RUNTIME_OPENCL_API_H

#include "runtime/process.h"

enum {
    CL_SUCCESS = 0,
    CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CL_OUT_OF_RESOURCES = -5,
    CL_OUT_OF_HOST_MEMORY = -6,
    CL_BUILD_PROGRAM_FAILURE = -11,
    CL_INVALID_COMMAND_QUEUE = -36,
    CL_INVALID_MEM_OBJECT = -38,
    CL_INVALID_KERNEL_NAME = -46,
    CL_INVALID_ARG_SIZE = -51,
    CL_INVALID_WORK_GROUP_SIZE = -54,
    CL_INVALID_BUFFER_SIZE = -61,

    CL_PLATFORM_VERSION = 0x0901,
    CL_PLATFORM_NAME = 0x0902,
    CL_DEVICE_TYPE_GPU = 4,
    CL_DEVICE_TYPE_CPU = 2,
    CL_DEVICE_TYPE_ACCELERATOR = 8,
    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
    CL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
    CL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
    CL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
    CL_DEVICE_NAME = 0x102B,
    CL_DRIVER_VERSION = 0x102D,
    CL_DEVICE_PLATFORM = 0x1031,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 128,
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1,
    CL_QUEUE_PROFILING_ENABLE = 2,
    CL_QUEUE_CONTEXT = 0x1090,
    CL_QUEUE_DEVICE = 0x1091,
    CL_QUEUE_PROPERTIES = 0x1093,
    CL_MEM_READ_WRITE = 1,
    CL_MEM_SIZE = 0x1102,
    CL_MEM_CONTEXT = 0x1106,
    CL_PROGRAM_BINARY_SIZES = 0x1165,
    CL_PROGRAM_BINARIES = 0x1166,
    CL_PROGRAM_BUILD_LOG = 0x1183,
    CL_KERNEL_LOCAL_MEM_SIZE = 0x11B2,
    CL_PROFILING_COMMAND_START = 0x1282,
    CL_PROFILING_COMMAND_END = 0x1283,
};

/* clang-format off */
#define OPENCL_QUERY (void *object, uint32_t name, size_t size, void *value, size_t *full_size)
#define OPENCL_DEVICE_QUERY (void *object, void *device, uint32_t name, size_t size, void *value, size_t *full_size)
#define OPENCL_EVENTS uint32_t wait_count, void *const *waits, void **event

#define OPENCL_FUNCTIONS(F) \
    F(int, GetPlatformIDs, (uint32_t capacity, void **platforms, uint32_t *count)) \
    F(int, GetDeviceIDs, (void *platform, uint64_t types, uint32_t capacity, void **devices, uint32_t *count)) \
    F(int, GetPlatformInfo, OPENCL_QUERY) \
    F(int, GetDeviceInfo, OPENCL_QUERY) \
    F(int, GetCommandQueueInfo, OPENCL_QUERY) \
    F(int, GetMemObjectInfo, OPENCL_QUERY) \
    F(int, GetProgramInfo, OPENCL_QUERY) \
    F(int, GetEventProfilingInfo, OPENCL_QUERY) \
    F(int, GetProgramBuildInfo, OPENCL_DEVICE_QUERY) \
    F(int, GetKernelWorkGroupInfo, OPENCL_DEVICE_QUERY) \
    F(void *, CreateContext, (const void *properties, uint32_t count, void *const *devices, void *notify, void *data, \
                              int *error)) \
    F(void *, CreateCommandQueue, (void *context, void *device, uint64_t properties, int *error)) \
    F(void *, CreateBuffer, (void *context, uint64_t flags, size_t size, void *host, int *error)) \
    F(void *, CreateProgramWithSource, (void *context, uint32_t count, const char **texts, const size_t *lengths, \
                                        int *error)) \
    F(void *, CreateProgramWithBinary, (void *context, uint32_t count, void *const *devices, const size_t *sizes, \
                                        void *const *binaries, int *statuses, int *error)) \
    F(int, BuildProgram, (void *program, uint32_t count, void *const *devices, const char *options, void *notify, \
                          void *data)) \
    F(void *, CreateKernel, (void *program, const char *name, int *error)) \
    F(int, SetKernelArg, (void *kernel, uint32_t index, size_t size, const void *value)) \
    F(int, EnqueueNDRangeKernel, (void *queue, void *kernel, uint32_t dimensions, const size_t *offset, \
                                  const size_t *global, const size_t *local, OPENCL_EVENTS)) \
    F(int, EnqueueWriteBuffer, (void *queue, void *buffer, uint32_t waits_for_end, size_t offset, size_t size, \
                                const void *source, OPENCL_EVENTS)) \
    F(int, EnqueueReadBuffer, (void *queue, void *buffer, uint32_t waits_for_end, size_t offset, size_t size, \
                               void *destination, OPENCL_EVENTS)) \
    F(int, EnqueueFillBuffer, (void *queue, void *buffer, const void *pattern, size_t pattern_size, size_t offset, \
                               size_t size, OPENCL_EVENTS)) \
    F(int, Flush, (void *queue)) \
    F(int, Finish, (void *queue)) \
    F(int, RetainContext, (void *context)) \
    F(int, RetainCommandQueue, (void *queue)) \
    F(int, ReleaseContext, (void *context)) \
    F(int, ReleaseCommandQueue, (void *queue)) \
    F(int, ReleaseMemObject, (void *buffer)) \
    F(int, ReleaseProgram, (void *program)) \
    F(int, ReleaseKernel, (void *kernel)) \
    F(int, ReleaseEvent, (void *event))
/* clang-format on */

typedef struct {
    OPENCL_FUNCTIONS(IMPORTED_FUNCTION)
} OpenclApi;

#endif
