/* IEEE's 16-bit floating type, and pairs of it, for the host compiler. */
#ifndef KCC_CUDA_FP16_H
#define KCC_CUDA_FP16_H

typedef struct {
    unsigned short x;
} __half_raw;

typedef struct __attribute__((aligned(4))) {
    unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

#include <kcc_narrow_floats.h>

/* Programs test for this, to know that the types are there. */
#define __CUDA_FP16_TYPES_EXIST__

struct __nv_bfloat16;

struct __half {
    __KCC_NARROW_MEMBERS(__half, 10)
#ifndef __CUDA_NO_HALF_CONVERSIONS__
    __KCC_NARROW_CONVERSIONS(__half)
    explicit inline __half(__nv_bfloat16 value);
#endif
};
__KCC_NARROW_PAIR(__half)

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

__KCC_NARROW_CONVERTERS(__half, half)
__KCC_NARROW_FUNCTIONS(__half)
#ifdef __CUDACC__
__KCC_NARROW_ATOMICS(__half)
#endif
#ifndef __CUDA_NO_HALF_OPERATORS__
__KCC_NARROW_OPERATORS(__half, , , __half::__of(1))
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__KCC_NARROW_OPERATORS(__half2, 2, b, __float2half2_rn(1))
#endif

#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

#endif
#endif
