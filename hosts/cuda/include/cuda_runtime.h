/* The whole runtime: its C functions, and the C++ overloads that take typed pointers, variables and kernels.
 * kcc-nvcc includes this before every CUDA file. */
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__

#include <cuda_runtime_api.h>
#include <driver_functions.h>
#include <library_types.h>
#include <vector_functions.h>

#ifdef __CUDACC__
/* nvcc includes these too, and programs rely on it. */
#include <assert.h>
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>

#include <device_functions.h>
#include <device_launch_parameters.h>
#include <kcc_registration.h>
#if defined __cplusplus && defined __CUDACC__
#include <kcc_stubs.h>
#endif
#include <math_functions.h>
#endif

#ifdef __cplusplus
/* A program may include this header inside extern "C". */
extern "C++" {
#include <utility>

/* ---- Allocation ---- */

template <class T> inline cudaError_t cudaMalloc(T **pointer, size_t size)
{
    return cudaMalloc((void **)(void *)pointer, size);
}

template <class T> inline cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height)
{
    return cudaMallocPitch((void **)(void *)pointer, pitch, width, height);
}

template <class T>
inline cudaError_t cudaMallocManaged(T **pointer, size_t size, unsigned flags = cudaMemAttachGlobal)
{
    return cudaMallocManaged((void **)(void *)pointer, size, flags);
}

template <class T> inline cudaError_t cudaHostAlloc(T **pointer, size_t size, unsigned flags)
{
    return cudaHostAlloc((void **)(void *)pointer, size, flags);
}

template <class T> inline cudaError_t cudaMallocHost(T **pointer, size_t size, unsigned flags = 0)
{
    return cudaHostAlloc(pointer, size, flags);
}

template <class T> inline cudaError_t cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags)
{
    return cudaHostGetDevicePointer((void **)(void *)on_device, on_host, flags);
}

template <class T> inline cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaStream_t stream)
{
    return cudaMallocAsync((void **)(void *)pointer, size, stream);
}

template <class T>
inline cudaError_t cudaMallocFromPoolAsync(T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream)
{
    return cudaMallocFromPoolAsync((void **)(void *)pointer, size, pool, stream);
}

template <class T>
inline cudaError_t cudaMallocAsync(T **pointer, size_t size, cudaMemPool_t pool, cudaStream_t stream)
{
    return cudaMallocFromPoolAsync(pointer, size, pool, stream);
}

template <class T>
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, T *pointer, size_t size = 0,
                                            unsigned flags = cudaMemAttachSingle)
{
    return cudaStreamAttachMemAsync(stream, (void *)pointer, size, flags);
}

/* CUDA 13 names a location where 12 named a device. Both forms are taken. */
inline int __kcc_device_at(cudaMemLocation location)
{
    return location.type == cudaMemLocationTypeDevice ? location.id
           : location.type == cudaMemLocationTypeHost ? cudaCpuDeviceId
                                                      : cudaInvalidDeviceId;
}

inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, cudaMemLocation location, unsigned,
                                        cudaStream_t stream = 0)
{
    return cudaMemPrefetchAsync(pointer, size, __kcc_device_at(location), stream);
}

inline cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice,
                                 cudaMemLocation location)
{
    return cudaMemAdvise(pointer, size, advice, __kcc_device_at(location));
}

/* ---- Symbols ---- */

template <class T> inline cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol)
{
    return cudaGetSymbolAddress(pointer, (const void *)__builtin_addressof(symbol));
}

template <class T> inline cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol)
{
    return cudaGetSymbolSize(size, (const void *)__builtin_addressof(symbol));
}

template <class T>
inline cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return cudaMemcpyToSymbol((const void *)__builtin_addressof(symbol), from, size, offset, kind);
}

template <class T>
inline cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return cudaMemcpyFromSymbol(to, (const void *)__builtin_addressof(symbol), size, offset, kind);
}

template <class T>
inline cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size, size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                           cudaStream_t stream = 0)
{
    return cudaMemcpyToSymbolAsync((const void *)__builtin_addressof(symbol), from, size, offset, kind,
                                   stream);
}

template <class T>
inline cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                             cudaStream_t stream = 0)
{
    return cudaMemcpyFromSymbolAsync(to, (const void *)__builtin_addressof(symbol), size, offset, kind,
                                     stream);
}

/* ---- Kernels ---- */

template <class T>
inline cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes = 0, cudaStream_t stream = 0)
{
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}

template <class T>
inline cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                               size_t shared_bytes = 0, cudaStream_t stream = 0)
{
    return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}

/* Calling this converts each argument to its parameter's type. */
template <class... Parameters>
inline cudaError_t __kcc_launch_converted(const cudaLaunchConfig_t *configuration, const void *kernel,
                                          Parameters... values)
{
    void *addresses[] = {(void *)__builtin_addressof(values)..., nullptr};
    return cudaLaunchKernelExC(configuration, kernel, addresses);
}

template <class... Parameters, class... Arguments>
inline cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *configuration, void (*kernel)(Parameters...),
                                      Arguments &&...arguments)
{
    cudaError_t (*launch)(const cudaLaunchConfig_t *, const void *, Parameters...) = __kcc_launch_converted;
    return launch(configuration, (const void *)kernel, std::forward<Arguments>(arguments)...);
}

template <class T> inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T> inline cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> inline cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference)
{
    return cudaFuncSetCacheConfig((const void *)kernel, preference);
}

template <class T> inline cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig banks)
{
    return cudaFuncSetSharedMemConfig((const void *)kernel, banks);
}

template <class T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int threads,
                                                                 size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads, shared_bytes);
}

template <class T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel, int threads,
                                                                          size_t shared_bytes, unsigned flags)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel, threads,
                                                                  shared_bytes, flags);
}

/* Finds the largest block among those that keep the most threads resident. */
template <class SharedBytes, class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, T kernel,
                                                                  SharedBytes shared_bytes, int limit = 0)
{
    if (!grid || !block)
        return cudaErrorInvalidValue;
    cudaFuncAttributes attributes;
    int multiprocessors = 0, most_resident = 0;
    cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (error || (error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0)))
        return error;
    *grid = *block = 0;
    int threads = limit > 0 && limit < attributes.maxThreadsPerBlock ? limit : attributes.maxThreadsPerBlock;
    for (; threads > 0; threads = (threads - 1) / 32 * 32) {
        int blocks;
        if ((error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void *)kernel, threads,
                                                                   shared_bytes(threads))))
            return error;
        if (blocks * threads > most_resident) {
            most_resident = blocks * threads;
            *grid = blocks * multiprocessors;
            *block = threads;
        }
    }
    return cudaSuccess;
}

template <class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, T kernel,
                                                      size_t shared_bytes = 0, int limit = 0)
{
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        grid, block, kernel, [shared_bytes](int) { return shared_bytes; }, limit);
}

/* ---- Events and graphs ---- */

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

/* The forms that CUDA 11 had. */
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *instance, cudaGraph_t graph, cudaGraphNode_t *,
                                        char *, size_t)
{
    return cudaGraphInstantiate(instance, graph, 0);
}

inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t instance, cudaGraph_t graph, cudaGraphNode_t *culprit,
                                       cudaGraphExecUpdateResult *result)
{
    cudaGraphExecUpdateResultInfo outcome = {cudaGraphExecUpdateError, nullptr, nullptr};
    cudaError_t error = cudaGraphExecUpdate(instance, graph, &outcome);
    if (culprit)
        *culprit = outcome.errorNode;
    if (result)
        *result = outcome.result;
    return error;
}
}
#endif

#endif
