/* Complex numbers as pairs, for C and C++. A quotient is scaled first, so that the squares cannot overflow.
 */
#ifndef KCC_CUCOMPLEX_H
#define KCC_CUCOMPLEX_H

#include <math.h>
#include <vector_types.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

#define __KCC_COMPLEX(C, T, f)                                                                               \
    static __inline C make_##C(T x, T y)                                                                     \
    {                                                                                                        \
        const C result = {x, y};                                                                             \
        return result;                                                                                       \
    }                                                                                                        \
    static __inline T cuCreal##f(C a) { return a.x; }                                                        \
    static __inline T cuCimag##f(C a) { return a.y; }                                                        \
    static __inline T cuCabs##f(C a) { return __builtin_hypot##f(a.x, a.y); }                                \
    static __inline C cuConj##f(C a) { return make_##C(a.x, -a.y); }                                         \
    static __inline C cuCadd##f(C a, C b) { return make_##C(a.x + b.x, a.y + b.y); }                         \
    static __inline C cuCsub##f(C a, C b) { return make_##C(a.x - b.x, a.y - b.y); }                         \
    static __inline C cuCmul##f(C a, C b) { return make_##C(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); } \
    static __inline C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); }                     \
    static __inline C cuCdiv##f(C a, C b)                                                                    \
    {                                                                                                        \
        const T scale = 1 / (__builtin_fabs##f(b.x) + __builtin_fabs##f(b.y));                               \
        const T x = b.x * scale, y = b.y * scale, size = x * x + y * y;                                      \
        const C product = cuCmul##f(make_##C(a.x * scale, a.y * scale), make_##C(x, -y));                    \
        return make_##C(product.x / size, product.y / size);                                                 \
    }

__KCC_COMPLEX(cuFloatComplex, float, f)
__KCC_COMPLEX(cuDoubleComplex, double, )

static __inline cuComplex make_cuComplex(float x, float y) { return make_cuFloatComplex(x, y); }
static __inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a)
{
    return make_cuDoubleComplex(a.x, a.y);
}
static __inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a)
{
    return make_cuFloatComplex((float)a.x, (float)a.y);
}

#endif
