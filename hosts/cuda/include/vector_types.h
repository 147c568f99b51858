/* The vector types and dim3. Kernels take them as arguments, so their layouts match the device's. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include <host_defines.h>

/* clang-format off */
/* Calls `each` with the stem of each family's names, and the type of its components. */
#define __KCC_FOR_VECTORS(each)                                     \
    each(char, signed char)     each(uchar, unsigned char)          \
    each(short, short)          each(ushort, unsigned short)        \
    each(int, int)              each(uint, unsigned)                \
    each(long, long)            each(ulong, unsigned long)          \
    each(longlong, long long)   each(ulonglong, unsigned long long) \
    each(float, float)          each(double, double)

/* A vector of two or four components is aligned to its size, up to 16 bytes. */
#define __KCC_DEFINE_VECTORS(stem, T)                                                   \
    typedef struct stem##1 { T x; } stem##1;                                            \
    typedef struct __attribute__((aligned(2 * sizeof(T)))) stem##2 { T x, y; } stem##2; \
    typedef struct stem##3 { T x, y, z; } stem##3;                                      \
    typedef struct __attribute__((aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) stem##4 { T x, y, z, w; } stem##4;
/* clang-format on */
__KCC_FOR_VECTORS(__KCC_DEFINE_VECTORS)
#undef __KCC_DEFINE_VECTORS

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth)
    {
    }
    constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
    constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;

#endif
