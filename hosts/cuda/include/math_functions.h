/* What nvcc gives the host code of a .cu file with no #include: min() and max(), and the mathematical
 * functions that CUDA has beyond C's. Other files get none of it, and often define their own. */
#if !defined KCC_MATH_FUNCTIONS_H && defined __cplusplus && defined __CUDACC__
#define KCC_MATH_FUNCTIONS_H

#include <kcc_arithmetic.h>
#include <limits.h>
#include <limits>
#include <math.h>

/* These are not templates, so that they are chosen over std::min and the program's own templates. They are
 * static, since a C++ file of the program may have its own. */
#define __KCC_EXTREMES(prefix, Result, A, B)                                                             \
    static inline Result prefix##min(A a, B b) { return (Result)b < (Result)a ? (Result)b : (Result)a; } \
    static inline Result prefix##max(A a, B b) { return (Result)a < (Result)b ? (Result)b : (Result)a; }
#define __KCC_INTEGER_EXTREMES(T)                        \
    __KCC_EXTREMES(, T, T, T)                            \
    __KCC_EXTREMES(, unsigned T, unsigned T, unsigned T) \
    __KCC_EXTREMES(, unsigned T, T, unsigned T)          \
    __KCC_EXTREMES(, unsigned T, unsigned T, T)
#define __KCC_FLOATING_EXTREMES(Result, A, B, suffix)                           \
    static inline Result min(A a, B b) { return __builtin_fmin##suffix(a, b); } \
    static inline Result max(A a, B b) { return __builtin_fmax##suffix(a, b); }

/* -Dmin=... is in force before this header, which the program cannot come ahead of. */
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
__KCC_INTEGER_EXTREMES(int)
__KCC_INTEGER_EXTREMES(long)
__KCC_INTEGER_EXTREMES(long long)
__KCC_EXTREMES(u, unsigned, unsigned, unsigned)
__KCC_EXTREMES(ll, long long, long long, long long)
__KCC_EXTREMES(ull, unsigned long long, unsigned long long, unsigned long long)
__KCC_FLOATING_EXTREMES(float, float, float, f)
__KCC_FLOATING_EXTREMES(double, double, double, )
__KCC_FLOATING_EXTREMES(double, float, double, )
__KCC_FLOATING_EXTREMES(double, double, float, )
#pragma pop_macro("min")
#pragma pop_macro("max")

/* The extra bits of a long double keep the rounding errors on the way out of the results. */
namespace __kcc
{

const long double pi = 3.14159265358979323846264338327950288L;
const long double root_of_pi = 1.77245385090551602729816748334114518L;
const long double root_of_two = 1.41421356237309504880168872420969808L;

/* The argument is reduced exactly, before it is multiplied by pi. */
inline double sin_pi(double x)
{
    const double turn = remainder(x, 2), size = fabs(turn);
    if (size == 0 || size == 1)
        return copysign(0.0, x);
    return copysign(double(sinl(pi * (size > 0.5 ? 1 - size : size))), turn);
}

inline double cos_pi(double x) { return double(sinl(pi * (0.5L - fabs(remainder(x, 2))))); }

/* Newton's method for erf(x) = y, where |y| is at most a half. */
inline long double central_inverse(long double y)
{
    long double x = y * root_of_pi / 2;
    for (int step = 0; step < 4 && y != 0; step++)
        x -= (erfl(x) - y) * expl(x * x) * root_of_pi / 2;
    return x;
}

/* The same for log(erfc(x)) = log(y), where y is at most a half. The logarithm is nearly a parabola. */
inline long double tail_inverse(long double y)
{
    if (!(y > 0))
        return y == 0 ? HUGE_VALL : NAN;
    long double x = sqrtl(-logl(y));
    for (int step = 0; step < 6; step++) {
        const long double tail = erfcl(x);
        x += logl(tail / y) * tail * expl(x * x) * root_of_pi / 2;
    }
    return x;
}

inline long double inverse_erf(long double y)
{
    return fabsl(y) <= 0.5L ? central_inverse(y) : copysignl(tail_inverse(1 - fabsl(y)), y);
}

inline long double inverse_erfc(long double y) { return y < 0.5L ? tail_inverse(y) : inverse_erf(1 - y); }

/* Far out, where the two factors would leave the range, the continued fraction converges at once. */
inline long double scaled_erfc(long double x)
{
    if (!(x > 25))
        return expl(x * x) * erfcl(x);
    long double fraction = x;
    for (int term = 8; term > 0; term--)
        fraction = x + term / (2 * fraction);
    return 1 / (root_of_pi * fraction);
}

} // namespace __kcc

#define __KCC_MATHEMATICS(name, value)                             \
    __KCC_YIELDING double name(double x) { return double(value); } \
    __KCC_YIELDING float name(float x) { return float(value); }    \
    __KCC_YIELDING float name##f(float x) { return float(value); }

__KCC_MATHEMATICS(rsqrt, 1 / sqrt(double(x)))
__KCC_MATHEMATICS(rcbrt, 1 / cbrtl(x))
__KCC_MATHEMATICS(sinpi, __kcc::sin_pi(x))
__KCC_MATHEMATICS(cospi, __kcc::cos_pi(x))
__KCC_MATHEMATICS(erfinv, __kcc::inverse_erf(x))
__KCC_MATHEMATICS(erfcinv, __kcc::inverse_erfc(x))
__KCC_MATHEMATICS(erfcx, __kcc::scaled_erfc(x))
__KCC_MATHEMATICS(normcdf, erfcl(-x / __kcc::root_of_two) / 2)
__KCC_MATHEMATICS(normcdfinv, -__kcc::root_of_two *__kcc::inverse_erfc(2.0L * x))

__KCC_YIELDING void sincospi(double x, double *sine, double *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
__KCC_YIELDING void sincospi(float x, float *sine, float *cosine) { *sine = sinpi(x), *cosine = cospi(x); }
__KCC_YIELDING void sincospif(float x, float *sine, float *cosine) { sincospi(x, sine, cosine); }
__KCC_YIELDING void sincos(float x, float *sine, float *cosine) { *sine = sinf(x), *cosine = cosf(x); }
__KCC_YIELDING float exp10(float x) { return float(pow(10.0, double(x))); }

#define __KCC_LENGTHS(T, suffix)                                                                    \
    __KCC_YIELDING T rhypot##suffix(T a, T b) { return 1 / hypot(a, b); }                           \
    __KCC_YIELDING T norm3d##suffix(T a, T b, T c) { return hypot(hypot(a, b), c); }                \
    __KCC_YIELDING T norm4d##suffix(T a, T b, T c, T d) { return hypot(hypot(a, b), hypot(c, d)); } \
    __KCC_YIELDING T rnorm3d##suffix(T a, T b, T c) { return 1 / norm3d##suffix(a, b, c); }         \
    __KCC_YIELDING T rnorm4d##suffix(T a, T b, T c, T d) { return 1 / norm4d##suffix(a, b, c, d); } \
    __KCC_YIELDING T fdivide##suffix(T a, T b) { return a / b; }

__KCC_LENGTHS(double, )
__KCC_LENGTHS(float, f)

#endif
