/* The 16-bit floating type with a float's range, and pairs of it, for the host compiler. */
#ifndef KCC_CUDA_BF16_H
#define KCC_CUDA_BF16_H

typedef struct {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __attribute__((aligned(4))) {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus

#include <cuda_fp16.h>

/* Programs test for this, to know that the types are there. */
#define __CUDA_BF16_TYPES_EXIST__

struct __nv_bfloat16 {
    __KCC_NARROW_MEMBERS(__nv_bfloat16, 7)
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
    __KCC_NARROW_CONVERSIONS(__nv_bfloat16)
    explicit __nv_bfloat16(__half value) : __x(__format::of(value.__value())) {}
#endif
};
__KCC_NARROW_PAIR(__nv_bfloat16)

#ifndef __CUDA_NO_HALF_CONVERSIONS__
inline __half::__half(__nv_bfloat16 value) : __x(__format::of(value.__value())) {}
#endif

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

__KCC_NARROW_CONVERTERS(__nv_bfloat16, bfloat16)
__KCC_NARROW_FUNCTIONS(__nv_bfloat16)
#ifdef __CUDACC__
__KCC_NARROW_ATOMICS(__nv_bfloat16)
#endif
#ifndef __CUDA_NO_BFLOAT16_OPERATORS__
__KCC_NARROW_OPERATORS(__nv_bfloat16, , , __nv_bfloat16::__of(1))
#endif
#ifndef __CUDA_NO_BFLOAT162_OPERATORS__
__KCC_NARROW_OPERATORS(__nv_bfloat162, 2, b, __float2bfloat162_rn(1))
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
#endif
