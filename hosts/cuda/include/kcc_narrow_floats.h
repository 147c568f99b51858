/* What cuda_fp16.h and cuda_bf16.h share: the two formats differ only in their number of fraction bits.
 *
 * An operation is done in double, and then rounded once. A double has more than twice their bits, so that
 * gives the correctly rounded result. The types have the conversions that NVIDIA's have, so that a call picks
 * the same overload, or is as ambiguous, as it is with nvcc.
 */
#ifndef KCC_NARROW_FLOATS_H
#define KCC_NARROW_FLOATS_H

#include <device_atomic_functions.h>
#include <kcc_arithmetic.h>
#include <math.h>
#include <vector_functions.h>

namespace __kcc
{

template <int Fraction> struct narrow {
    enum { bias = (1 << (14 - Fraction)) - 1, infinity = 0x7fff >> Fraction << Fraction, sign = 0x8000 };

    /* Rounds `size` times two to the `exponent`. */
    static unsigned short pack(bool is_negative, uint64 size, int exponent, rounding mode)
    {
        if (size == 0)
            return is_negative ? sign : 0;
        const int leading = 63 - __builtin_clzll(size) + exponent;
        const int field = leading + bias > 1 ? leading + bias : 1, lost = field - bias - Fraction - exponent;
        const uint64 kept = lost <= 0 ? size << -lost : lost < 64 ? size >> lost : 0;
        const uint64 rest = lost <= 0 ? 0 : lost <= 64 ? size << (64 - lost) : 1;
        const bool is_outwards = mode == (is_negative ? downwards : upwards);
        const bool carries = mode == nearest ? rest > (1ULL << 63) - (kept & 1) : is_outwards && rest;
        /* The leading bit of `kept` completes the exponent's field, and a carry may pass into that. */
        const uint64 bits = (uint64(field - 1) << Fraction) + kept + carries;
        const uint64 highest = infinity - (mode != nearest && !is_outwards);
        return (unsigned short)((is_negative ? sign : 0) | (bits < highest ? bits : highest));
    }

    static unsigned short of(double value, rounding mode = nearest)
    {
        const uint64 bits = same_bits<uint64>(value), fraction = bits << 12 >> 12;
        const int field = int(bits >> 52 & 0x7ff);
        if (field == 0x7ff)
            return (unsigned short)(fraction ? 0x7fff : (bits >> 63 ? sign : 0) | infinity);
        return pack(bits >> 63, fraction | uint64(field != 0) << 52, field - 1075, mode);
    }

    template <class Integer> static unsigned short of_integer(Integer value, rounding mode = nearest)
    {
        const bool is_negative = value < Integer(1) && value != 0;
        return pack(is_negative, is_negative ? 0 - uint64(value) : uint64(value), 0, mode);
    }

    static float value(unsigned bits)
    {
        const unsigned size = bits & 0x7fff;
        if (bias == 127)
            return same_bits<float>(bits << 16);
        if (size > infinity)
            return same_bits<float>(0x7fffffff);
        const float result = size == infinity ? HUGE_VALF
                             : size >> Fraction
                                 ? same_bits<float>((size << (23 - Fraction)) + ((127 - bias) << 23))
                                 : float(size) / (1 << 24);
        return bits & sign ? -result : result;
    }
};

/* The product is exact. If the sum is not, its last bit is made odd, so that it is never taken for a tie. */
inline double fused(double a, double b, double c)
{
    const double product = a * b, sum = product + c, part = sum - product;
    const double error = (product - (sum - part)) + (c - part);
    return fabs(error) > 0 && !(same_bits<uint64>(sum) & 1) ? nextafter(sum, error * HUGE_VAL) : sum;
}

inline double saturated(double a) { return a > 1 ? 1 : a > 0 ? a : 0; }

/* A NaN is ignored, and -0 is less than +0. */
inline double least(double a, double b) { return b != b || a < b || (a == b && signbit(a)) ? a : b; }
inline double greatest(double a, double b) { return -least(-a, -b); }

} // namespace __kcc

/* ---- The types ---- */

#define __KCC_NARROW_FROM_INTEGER(T, Integer) \
    T(Integer value) : __x(__format::of_integer(value)) {}
#define __KCC_NARROW_TO_INTEGER(Integer) \
    operator Integer() const { return __kcc::to_integer<Integer>(__format::value(__x), __kcc::to_zero); }

#define __KCC_NARROW_CONVERSIONS(T)                          \
    T(float value) : __x(__format::of(value)) {}             \
    T(double value) : __x(__format::of(value)) {}            \
    __KCC_NARROW_FROM_INTEGER(T, short)                      \
    __KCC_NARROW_FROM_INTEGER(T, unsigned short)             \
    __KCC_NARROW_FROM_INTEGER(T, int)                        \
    __KCC_NARROW_FROM_INTEGER(T, unsigned)                   \
    __KCC_NARROW_FROM_INTEGER(T, long)                       \
    __KCC_NARROW_FROM_INTEGER(T, unsigned long)              \
    __KCC_NARROW_FROM_INTEGER(T, long long)                  \
    __KCC_NARROW_FROM_INTEGER(T, unsigned long long)         \
    operator float() const { return __format::value(__x); }  \
    constexpr operator bool() const { return __x & 0x7fff; } \
    __KCC_NARROW_TO_INTEGER(char)                            \
    __KCC_NARROW_TO_INTEGER(signed char)                     \
    __KCC_NARROW_TO_INTEGER(unsigned char)                   \
    __KCC_NARROW_TO_INTEGER(short)                           \
    __KCC_NARROW_TO_INTEGER(unsigned short)                  \
    __KCC_NARROW_TO_INTEGER(int)                             \
    __KCC_NARROW_TO_INTEGER(unsigned)                        \
    __KCC_NARROW_TO_INTEGER(long)                            \
    __KCC_NARROW_TO_INTEGER(unsigned long)                   \
    __KCC_NARROW_TO_INTEGER(long long)                       \
    __KCC_NARROW_TO_INTEGER(unsigned long long)

#define __KCC_NARROW_MEMBERS(T, Fraction)                                                      \
    typedef __kcc::narrow<Fraction> __format;                                                  \
    unsigned short __x;                                                                        \
    T() = default;                                                                             \
    constexpr T(const T##_raw &raw) : __x(raw.x) {}                                            \
    operator T##_raw() const volatile { return T##_raw{__x}; }                                 \
    T &operator=(const T##_raw &raw) { return __x = raw.x, *this; }                            \
    volatile T &operator=(const volatile T##_raw &raw) volatile { return __x = raw.x, *this; } \
    static T __of(double value, __kcc::rounding mode = __kcc::nearest)                         \
    {                                                                                          \
        return T##_raw{__format::of(value, mode)};                                             \
    }                                                                                          \
    double __value() const { return __format::value(__x); }

#define __KCC_NARROW_PAIR(T)                                                 \
    struct alignas(4) T##2                                                   \
    {                                                                        \
        T x, y;                                                              \
        T##2() = default;                                                    \
        constexpr T##2(const T &low, const T &high) : x(low), y(high) {}     \
        T##2(const T##2_raw & raw) : x(T##_raw{raw.x}), y(T##_raw{raw.y}) {} \
        operator T##2_raw() const { return T##2_raw {x.__x, y.__x}; }        \
    };

/* ---- Conversions. `name` is how the functions spell the type. ---- */

#define __KCC_NARROW_ROUNDED_FLOAT(suffix, mode, T, name) \
    __KCC_YIELDING T __float2##name##suffix(float a) { return T::__of(a, mode); }
/* `from` and `to` are longer than the integer's name, which programs often define as a macro. */
#define __KCC_NARROW_ROUNDED_INTEGER(suffix, mode, T, name, from, to, Integer)                              \
    __KCC_YIELDING T from##2##name##suffix(Integer a) { return T##_raw{T::__format::of_integer(a, mode)}; } \
    __KCC_YIELDING Integer __##name##to##suffix(T a) { return __kcc::to_integer<Integer>(a.__value(), mode); }

#define __KCC_NARROW_CONVERTERS(T, name)                                                                 \
    __KCC_EACH_ROUNDING(__KCC_NARROW_ROUNDED_FLOAT, T, name)                                             \
    __KCC_EACH_ROUNDING(__KCC_NARROW_ROUNDED_INTEGER, T, name, __short, 2short, short)                   \
    __KCC_EACH_ROUNDING(__KCC_NARROW_ROUNDED_INTEGER, T, name, __ushort, 2ushort, unsigned short)        \
    __KCC_EACH_ROUNDING(__KCC_NARROW_ROUNDED_INTEGER, T, name, __int, 2int, int)                         \
    __KCC_EACH_ROUNDING(__KCC_NARROW_ROUNDED_INTEGER, T, name, __uint, 2uint, unsigned)                  \
    __KCC_EACH_ROUNDING(__KCC_NARROW_ROUNDED_INTEGER, T, name, __ll, 2ll, long long)                     \
    __KCC_EACH_ROUNDING(__KCC_NARROW_ROUNDED_INTEGER, T, name, __ull, 2ull, unsigned long long)          \
    inline T __float2##name(float a) { return T::__of(a); }                                              \
    inline T __double2##name(double a) { return T::__of(a); }                                            \
    inline float __##name##2float(T a) { return T::__format::value(a.__x); }                             \
    __KCC_YIELDING T __short_as_##name(short a) { return T##_raw{(unsigned short)a}; }                   \
    __KCC_YIELDING T __ushort_as_##name(unsigned short a) { return T##_raw{a}; }                         \
    __KCC_YIELDING short __##name##_as_short(T a) { return short(a.__x); }                               \
    __KCC_YIELDING unsigned short __##name##_as_ushort(T a) { return a.__x; }                            \
    __KCC_YIELDING T##2 make_##name##2(T a, T b) { return T##2(a, b); }                                  \
    __KCC_YIELDING T##2 __halves2##name##2(T a, T b) { return T##2(a, b); }                              \
    __KCC_YIELDING T##2 __##name##2##name##2(T a) { return T##2(a, a); }                                 \
    __KCC_YIELDING T##2 __floats2##name##2_rn(float a, float b) { return T##2(T::__of(a), T::__of(b)); } \
    __KCC_YIELDING T##2 __float2##name##2_rn(float a) { return __floats2##name##2_rn(a, a); }            \
    __KCC_YIELDING T##2 __float22##name##2_rn(float2 a) { return __floats2##name##2_rn(a.x, a.y); }      \
    __KCC_YIELDING float __low2float(T##2 a) { return __##name##2float(a.x); }                           \
    __KCC_YIELDING float __high2float(T##2 a) { return __##name##2float(a.y); }                          \
    __KCC_YIELDING float2 __##name##22float2(T##2 a)                                                     \
    {                                                                                                    \
        return make_float2(__low2float(a), __high2float(a));                                             \
    }                                                                                                    \
    __KCC_YIELDING T __low2##name(T##2 a) { return a.x; }                                                \
    __KCC_YIELDING T __high2##name(T##2 a) { return a.y; }                                               \
    __KCC_YIELDING T##2 __low2##name##2(T##2 a) { return T##2(a.x, a.x); }                               \
    __KCC_YIELDING T##2 __high2##name##2(T##2 a) { return T##2(a.y, a.y); }                              \
    __KCC_YIELDING T##2 __lows2##name##2(T##2 a, T##2 b) { return T##2(a.x, b.x); }                      \
    __KCC_YIELDING T##2 __highs2##name##2(T##2 a, T##2 b) { return T##2(a.y, b.y); }                     \
    __KCC_YIELDING T##2 __lowhigh2highlow(T##2 a) { return T##2(a.y, a.x); }

/* ---- Functions of one number, and of both in a pair. A formula reads its operands as doubles. ---- */

#define __KCC_NARROW_1(T, single, pair, formula) \
    __KCC_YIELDING T single(T first)             \
    {                                            \
        const double a = first.__value();        \
        return T::__of(formula);                 \
    }                                            \
    __KCC_YIELDING T##2 pair(T##2 a) { return T##2(single(a.x), single(a.y)); }
#define __KCC_NARROW_2(T, single, pair, formula)                \
    __KCC_YIELDING T single(T first, T second)                  \
    {                                                           \
        const double a = first.__value(), b = second.__value(); \
        return T::__of(formula);                                \
    }                                                           \
    __KCC_YIELDING T##2 pair(T##2 a, T##2 b) { return T##2(single(a.x, b.x), single(a.y, b.y)); }
#define __KCC_NARROW_FUSED(T, suffix, formula)                                     \
    __KCC_YIELDING T __hfma##suffix(T a, T b, T c)                                 \
    {                                                                              \
        const double sum = __kcc::fused(a.__value(), b.__value(), c.__value());    \
        return T::__of(formula);                                                   \
    }                                                                              \
    __KCC_YIELDING T##2 __hfma2##suffix(T##2 a, T##2 b, T##2 c)                    \
    {                                                                              \
        return T##2(__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)); \
    }
#define __KCC_NARROW_ARITHMETIC(T, name, sign)                   \
    __KCC_NARROW_2(T, __h##name, __h##name##2, a sign b)         \
    __KCC_NARROW_2(T, __h##name##_rn, __h##name##2_rn, a sign b) \
    __KCC_NARROW_2(T, __h##name##_sat, __h##name##2_sat, __kcc::saturated(a sign b))
#define __KCC_NARROW_MATHEMATICS(T, name) __KCC_NARROW_1(T, h##name, h2##name, name(a))
#define __KCC_NARROW_TEST(T, name, formula)                                                                  \
    __KCC_YIELDING bool __h##name(T first, T second)                                                         \
    {                                                                                                        \
        const double a = first.__value(), b = second.__value();                                              \
        return formula;                                                                                      \
    }                                                                                                        \
    __KCC_YIELDING bool __hb##name##2(T##2 a, T##2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
    __KCC_YIELDING T##2 __h##name##2(T##2 a, T##2 b)                                                         \
    {                                                                                                        \
        return T##2(T::__of(__h##name(a.x, b.x)), T::__of(__h##name(a.y, b.y)));                             \
    }
/* The second of these is also true of a NaN. */
#define __KCC_NARROW_TESTS(T, name, formula) \
    __KCC_NARROW_TEST(T, name, formula)      \
    __KCC_NARROW_TEST(T, name##u, a != a || b != b || (formula))

#define __KCC_NARROW_FUNCTIONS(T)                                                              \
    __KCC_NARROW_ARITHMETIC(T, add, +)                                                         \
    __KCC_NARROW_ARITHMETIC(T, sub, -)                                                         \
    __KCC_NARROW_ARITHMETIC(T, mul, *)                                                         \
    __KCC_NARROW_2(T, __hdiv, __h2div, a / b)                                                  \
    __KCC_NARROW_2(T, __hmin, __hmin2, __kcc::least(a, b))                                     \
    __KCC_NARROW_2(T, __hmax, __hmax2, __kcc::greatest(a, b))                                  \
    __KCC_NARROW_2(T, __hmin_nan, __hmin2_nan, a != a || b != b ? NAN : __kcc::least(a, b))    \
    __KCC_NARROW_2(T, __hmax_nan, __hmax2_nan, a != a || b != b ? NAN : __kcc::greatest(a, b)) \
    __KCC_NARROW_FUSED(T, , sum)                                                               \
    __KCC_NARROW_FUSED(T, _sat, __kcc::saturated(sum))                                         \
    __KCC_NARROW_FUSED(T, _relu, sum < 0 ? 0 : sum)                                            \
    __KCC_NARROW_1(T, __hneg, __hneg2, -a)                                                     \
    __KCC_NARROW_1(T, __habs, __habs2, fabs(a))                                                \
    __KCC_NARROW_1(T, hrcp, h2rcp, 1 / a)                                                      \
    __KCC_NARROW_1(T, hrsqrt, h2rsqrt, 1 / sqrt(a))                                            \
    __KCC_NARROW_1(T, hexp10, h2exp10, pow(10.0, a))                                           \
    __KCC_NARROW_MATHEMATICS(T, sqrt)                                                          \
    __KCC_NARROW_MATHEMATICS(T, exp)                                                           \
    __KCC_NARROW_MATHEMATICS(T, exp2)                                                          \
    __KCC_NARROW_MATHEMATICS(T, log)                                                           \
    __KCC_NARROW_MATHEMATICS(T, log2)                                                          \
    __KCC_NARROW_MATHEMATICS(T, log10)                                                         \
    __KCC_NARROW_MATHEMATICS(T, sin)                                                           \
    __KCC_NARROW_MATHEMATICS(T, cos)                                                           \
    __KCC_NARROW_MATHEMATICS(T, tanh)                                                          \
    __KCC_NARROW_MATHEMATICS(T, ceil)                                                          \
    __KCC_NARROW_MATHEMATICS(T, floor)                                                         \
    __KCC_NARROW_MATHEMATICS(T, trunc)                                                         \
    __KCC_NARROW_MATHEMATICS(T, rint)                                                          \
    __KCC_NARROW_TESTS(T, eq, a == b)                                                          \
    __KCC_NARROW_TESTS(T, ne, a < b || b < a)                                                  \
    __KCC_NARROW_TESTS(T, lt, a < b)                                                           \
    __KCC_NARROW_TESTS(T, le, a <= b)                                                          \
    __KCC_NARROW_TESTS(T, gt, a > b)                                                           \
    __KCC_NARROW_TESTS(T, ge, a >= b)                                                          \
    __KCC_YIELDING bool __hisnan(T a) { return (a.__x & 0x7fff) > T::__format::infinity; }     \
    __KCC_YIELDING int __hisinf(T a)                                                           \
    {                                                                                          \
        return (a.__x & 0x7fff) != T::__format::infinity ? 0 : a.__x >> 15 ? -1 : 1;           \
    }

#define __KCC_NARROW_ATOMICS(T)                     \
    __KCC_ATOMIC(atomicAdd, T, __hadd(old, a), T a) \
    __KCC_ATOMIC(atomicAdd, T##2, __hadd2(old, a), T##2 a)

/* ---- Operators ---- */

#define __KCC_NARROW_OPERATOR(T, sign, function)                              \
    inline T operator sign(const T &a, const T &b) { return function(a, b); } \
    inline T &operator sign##=(T & a, const T & b) { return a = function(a, b); }
#define __KCC_NARROW_COMPARISON(T, sign, function) \
    inline bool operator sign(const T &a, const T &b) { return function(a, b); }
#define __KCC_NARROW_STEP(T, sign, one)                             \
    inline T &operator sign##sign(T & a) { return a sign## = one; } \
    inline T operator sign##sign(T &a, int)                         \
    {                                                               \
        const T old = a;                                            \
        a sign## = one;                                             \
        return old;                                                 \
    }

/* For a pair, `lanes` is 2, and `both` is b. */
#define __KCC_NARROW_OPERATORS(T, lanes, both, one)       \
    __KCC_NARROW_OPERATOR(T, +, __hadd##lanes)            \
    __KCC_NARROW_OPERATOR(T, -, __hsub##lanes)            \
    __KCC_NARROW_OPERATOR(T, *, __hmul##lanes)            \
    __KCC_NARROW_OPERATOR(T, /, __h##lanes##div)          \
    __KCC_NARROW_COMPARISON(T, ==, __h##both##eq##lanes)  \
    __KCC_NARROW_COMPARISON(T, !=, __h##both##neu##lanes) \
    __KCC_NARROW_COMPARISON(T, <, __h##both##lt##lanes)   \
    __KCC_NARROW_COMPARISON(T, <=, __h##both##le##lanes)  \
    __KCC_NARROW_COMPARISON(T, >, __h##both##gt##lanes)   \
    __KCC_NARROW_COMPARISON(T, >=, __h##both##ge##lanes)  \
    __KCC_NARROW_STEP(T, +, one)                          \
    __KCC_NARROW_STEP(T, -, one)                          \
    inline T operator+(const T &a) { return a; }          \
    inline T operator-(const T &a) { return __hneg##lanes(a); }

#endif
