/* The marks that tell an external profiler when to record. */
#ifndef __CUDA_PROFILER_API_H__
#define __CUDA_PROFILER_API_H__

#include <driver_types.h>

__KCC_BEGIN_API
cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);
__KCC_END_API

#endif
