/* NVTX's names for the runtime's objects, which only a profiler would show. */
#ifndef KCC_NVTOOLSEXTCUDART_H
#define KCC_NVTOOLSEXTCUDART_H

#include <driver_types.h>
#include <nvtx3/nvToolsExt.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
__KCC_NVTX(void, , NameCudaDeviceA, int device, const char *text)
__KCC_NVTX(void, , NameCudaStreamA, cudaStream_t stream, const char *text)
__KCC_NVTX(void, , NameCudaEventA, cudaEvent_t event, const char *text)
#pragma GCC diagnostic pop

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA

#endif
