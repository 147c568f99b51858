/* Asynchronous copies into shared memory. Only a kernel can make one. */
#if !defined KCC_CUDA_PIPELINE_H && defined __cplusplus && defined __CUDACC__
#define KCC_CUDA_PIPELINE_H

#include <device_functions.h>

__KCC_COLLECTIVE(void, __pipeline_memcpy_async, void *, const void *, size_t, size_t = 0)
__KCC_COLLECTIVE(void, __pipeline_commit, )
__KCC_COLLECTIVE(void, __pipeline_wait_prior, size_t)

#endif
