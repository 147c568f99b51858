/* CUDA's atomic functions, for the host compiler. Each is a loop around a compare-and-swap, so it is atomic
 * against the program's other threads too. */
#if !defined KCC_DEVICE_ATOMIC_FUNCTIONS_H && defined __cplusplus && defined __CUDACC__
#define KCC_DEVICE_ATOMIC_FUNCTIONS_H

#include <kcc_arithmetic.h>

/* `formula` gives the new value from `old` and from the parameters that follow it. */
#define __KCC_ATOMIC(name, T, formula, ...)                                                               \
    __KCC_YIELDING T name(T *place, __VA_ARGS__)                                                          \
    {                                                                                                     \
        T old, next;                                                                                      \
        __atomic_load(place, &old, __ATOMIC_RELAXED);                                                     \
        do                                                                                                \
            next = T(formula);                                                                            \
        while (!__atomic_compare_exchange(place, &old, &next, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
        return old;                                                                                       \
    }

#define __KCC_INTEGER_ATOMICS(T)                       \
    __KCC_ATOMIC(atomicAdd, T, 0ULL + old + a, T a)    \
    __KCC_ATOMIC(atomicSub, T, 0ULL + old - a, T a)    \
    __KCC_ATOMIC(atomicExch, T, a, T a)                \
    __KCC_ATOMIC(atomicMin, T, a < old ? a : old, T a) \
    __KCC_ATOMIC(atomicMax, T, a > old ? a : old, T a) \
    __KCC_ATOMIC(atomicAnd, T, a &old, T a)            \
    __KCC_ATOMIC(atomicOr, T, a | old, T a)            \
    __KCC_ATOMIC(atomicXor, T, a ^ old, T a)           \
    __KCC_ATOMIC(atomicCAS, T, old == a ? b : old, T a, T b)

__KCC_INTEGER_ATOMICS(int)
__KCC_INTEGER_ATOMICS(unsigned)
__KCC_INTEGER_ATOMICS(__kcc::int64)
__KCC_INTEGER_ATOMICS(__kcc::uint64)
__KCC_ATOMIC(atomicCAS, __uint16_t, old == a ? b : old, __uint16_t a, __uint16_t b)
__KCC_ATOMIC(atomicInc, unsigned, old >= bound ? 0 : old + 1, unsigned bound)
__KCC_ATOMIC(atomicDec, unsigned, old == 0 || old > bound ? bound : old - 1, unsigned bound)
__KCC_ATOMIC(atomicAdd, float, old + a, float a)
__KCC_ATOMIC(atomicAdd, double, old + a, double a)
__KCC_ATOMIC(atomicExch, float, a, float a)

#define __KCC_ATOMIC_SCOPES(name)                                                           \
    template <class T, class... Arguments> inline T name##_block(T *place, Arguments... a)  \
    {                                                                                       \
        return name(place, a...);                                                           \
    }                                                                                       \
    template <class T, class... Arguments> inline T name##_system(T *place, Arguments... a) \
    {                                                                                       \
        return name(place, a...);                                                           \
    }
__KCC_ATOMIC_SCOPES(atomicAdd)
__KCC_ATOMIC_SCOPES(atomicSub)
__KCC_ATOMIC_SCOPES(atomicExch)
__KCC_ATOMIC_SCOPES(atomicMin)
__KCC_ATOMIC_SCOPES(atomicMax)
__KCC_ATOMIC_SCOPES(atomicAnd)
__KCC_ATOMIC_SCOPES(atomicOr)
__KCC_ATOMIC_SCOPES(atomicXor)
__KCC_ATOMIC_SCOPES(atomicCAS)
__KCC_ATOMIC_SCOPES(atomicInc)
__KCC_ATOMIC_SCOPES(atomicDec)

#endif
