/* make_float4() and its kin. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include <vector_types.h>

#define __KCC_MAKER(type, parameters, ...)        \
    static __inline__ type make_##type parameters \
    {                                             \
        type vector = {__VA_ARGS__};              \
        return vector;                            \
    }
#define __KCC_DEFINE_MAKERS(stem, T)               \
    __KCC_MAKER(stem##1, (T x), x)                 \
    __KCC_MAKER(stem##2, (T x, T y), x, y)         \
    __KCC_MAKER(stem##3, (T x, T y, T z), x, y, z) \
    __KCC_MAKER(stem##4, (T x, T y, T z, T w), x, y, z, w)
__KCC_FOR_VECTORS(__KCC_DEFINE_MAKERS)
#undef __KCC_DEFINE_MAKERS
#undef __KCC_MAKER

#endif
