/* CUDA's keywords, as the host compiler sees them. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#ifdef __CUDACC__
/* These stay in the preprocessed text, where kcc-nvcc reads and removes them. */
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
/* The C++ library writes __attribute__((__noinline__)), which only an empty definition leaves valid. */
#define __noinline__
#else
/* A header that C++ files share with CUDA files may have defined these already. */
#ifndef __global__
#define __global__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __host__
#define __host__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif
#endif

#ifndef __forceinline__
#define __forceinline__ __inline__
#endif
#ifndef __align__
#define __align__(bytes) __attribute__((aligned(bytes)))
#endif
#define __builtin_align__(bytes) __align__(bytes)
#define __inline_hint__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __cluster_dims__(...)
#define __device_builtin__

#define CUDARTAPI
#define CUDART_CB

#endif
