/* CUDA's intrinsics, for the host compiler. It sees them in __host__ __device__ functions and in templates,
 * and it compiles the functors that Thrust calls. Those that need no other thread compute what a GPU would.
 */
#if !defined KCC_DEVICE_FUNCTIONS_H && defined __cplusplus && defined __CUDACC__
#define KCC_DEVICE_FUNCTIONS_H

#include <device_atomic_functions.h>
#include <device_launch_parameters.h>
#include <math_functions.h>

/* ---- Integers ---- */

__KCC_YIELDING int __popc(unsigned a) { return __builtin_popcount(a); }
__KCC_YIELDING int __popcll(unsigned long long a) { return __builtin_popcountll(a); }
__KCC_YIELDING int __clz(int a) { return a ? __builtin_clz(a) : 32; }
__KCC_YIELDING int __clzll(long long a) { return a ? __builtin_clzll(a) : 64; }
__KCC_YIELDING int __ffs(int a) { return __builtin_ffs(a); }
__KCC_YIELDING int __ffsll(long long a) { return __builtin_ffsll(a); }
__KCC_YIELDING int __mulhi(int a, int b) { return int(1LL * a * b >> 32); }
__KCC_YIELDING unsigned __umulhi(unsigned a, unsigned b) { return unsigned(1ULL * a * b >> 32); }
__KCC_YIELDING long long __mul64hi(long long a, long long b) { return (long long)(__int128_t(a) * b >> 64); }
__KCC_YIELDING unsigned long long __umul64hi(unsigned long long a, unsigned long long b)
{
    return (unsigned long long)(__uint128_t(a) * b >> 64);
}
__KCC_YIELDING int __mul24(int a, int b) { return int(1LL * (int(a * 256U) >> 8) * (int(b * 256U) >> 8)); }
__KCC_YIELDING unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__KCC_YIELDING unsigned __sad(int a, int b, unsigned c) { return a < b ? c + b - a : c + a - b; }
__KCC_YIELDING unsigned __usad(unsigned a, unsigned b, unsigned c) { return a < b ? c + b - a : c + a - b; }
__KCC_YIELDING int __hadd(int a, int b) { return int((0LL + a + b) >> 1); }
__KCC_YIELDING int __rhadd(int a, int b) { return int((1LL + a + b) >> 1); }
__KCC_YIELDING unsigned __uhadd(unsigned a, unsigned b) { return unsigned((0LL + a + b) >> 1); }
__KCC_YIELDING unsigned __urhadd(unsigned a, unsigned b) { return unsigned((1LL + a + b) >> 1); }

__KCC_YIELDING unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift)
{
    return unsigned((1ULL * high << 32 | low) << umin(shift, 32) >> 32);
}
__KCC_YIELDING unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift)
{
    return unsigned((1ULL * high << 32 | low) >> umin(shift, 32));
}
__KCC_YIELDING unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift)
{
    return __funnelshift_lc(low, high, shift & 31);
}
__KCC_YIELDING unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift)
{
    return __funnelshift_rc(low, high, shift & 31);
}

__KCC_YIELDING unsigned long long __brevll(unsigned long long a)
{
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; bit++)
        reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
}
__KCC_YIELDING unsigned __brev(unsigned a) { return unsigned(__brevll(a) >> 32); }

__KCC_YIELDING unsigned __byte_perm(unsigned low, unsigned high, unsigned selector)
{
    unsigned result = 0;
    for (int byte = 0; byte < 4; byte++)
        result |= unsigned((1ULL * high << 32 | low) >> 8 * (selector >> 4 * byte & 7) & 0xff) << 8 * byte;
    return result;
}

#define __KCC_DOT_PRODUCT(T, Byte)                                   \
    __KCC_YIELDING T __dp4a(T a, T b, T sum)                         \
    {                                                                \
        for (int shift = 0; shift < 32; shift += 8)                  \
            sum = T(0U + sum + Byte(a >> shift) * Byte(b >> shift)); \
        return sum;                                                  \
    }
__KCC_DOT_PRODUCT(int, __int8_t)
__KCC_DOT_PRODUCT(unsigned, __uint8_t)

/* ---- Floating point ---- */

/* The GNU C library declares __expf() and its kin without defining them, so these cannot be templates. */
#define __KCC_FAST(result, name, parameters, arguments) \
    extern "C" inline result __##name parameters noexcept { return name arguments; }
__KCC_FAST(float, expf, (float x), (x))
__KCC_FAST(float, exp10f, (float x), (x))
__KCC_FAST(float, logf, (float x), (x))
__KCC_FAST(float, log2f, (float x), (x))
__KCC_FAST(float, log10f, (float x), (x))
__KCC_FAST(float, sinf, (float x), (x))
__KCC_FAST(float, cosf, (float x), (x))
__KCC_FAST(float, tanf, (float x), (x))
__KCC_FAST(float, tanhf, (float x), (x))
__KCC_FAST(float, powf, (float x, float y), (x, y))
__KCC_FAST(void, sincosf, (float x, float *sine, float *cosine), (x, sine, cosine))

__KCC_YIELDING float __fdividef(float a, float b) { return a / b; }
__KCC_YIELDING float __saturatef(float a) { return a > 1 ? 1 : a > 0 ? a : 0; }
__KCC_YIELDING float __frsqrt_rn(float a) { return rsqrtf(a); }
__KCC_YIELDING float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
__KCC_YIELDING double __fma_rn(double a, double b, double c) { return fma(a, b, c); }

/* A volatile product cannot be fused with a sum. */
#define __KCC_ROUNDED_ARITHMETIC(T, prefix)                     \
    __KCC_YIELDING T prefix##add_rn(T a, T b) { return a + b; } \
    __KCC_YIELDING T prefix##sub_rn(T a, T b) { return a - b; } \
    __KCC_YIELDING T prefix##div_rn(T a, T b) { return a / b; } \
    __KCC_YIELDING T prefix##rcp_rn(T a) { return 1 / a; }      \
    __KCC_YIELDING T prefix##sqrt_rn(T a) { return sqrt(a); }   \
    __KCC_YIELDING T prefix##mul_rn(T a, T b)                   \
    {                                                           \
        const volatile T product = a * b;                       \
        return product;                                         \
    }
__KCC_ROUNDED_ARITHMETIC(float, __f)
__KCC_ROUNDED_ARITHMETIC(double, __d)

/* ---- Conversions ---- */

namespace __kcc
{

/* A long double holds every operand exactly. */
template <class T> inline T to_floating(long double value, rounding mode)
{
    const T near = T(value);
    if (mode == to_zero)
        mode = value < 0 ? upwards : downwards;
    if (mode == upwards ? near < value : mode == downwards && near > value)
        return nextafter(near, T(mode == upwards ? INFINITY : -INFINITY));
    return near;
}

} // namespace __kcc

#define __KCC_CONVERSION(suffix, mode, name, To, From, how) \
    __KCC_YIELDING To name##suffix(From a) { return __kcc::how<To>(a, mode); }
#define __KCC_CONVERSIONS(T, name, Integer)                                       \
    __KCC_EACH_ROUNDING(__KCC_CONVERSION, __##T##2##name, Integer, T, to_integer) \
    __KCC_EACH_ROUNDING(__KCC_CONVERSION, __##name##2##T, T, Integer, to_floating)
__KCC_CONVERSIONS(float, int, int)
__KCC_CONVERSIONS(float, uint, unsigned)
__KCC_CONVERSIONS(float, ll, long long)
__KCC_CONVERSIONS(float, ull, unsigned long long)
__KCC_CONVERSIONS(double, int, int)
__KCC_CONVERSIONS(double, uint, unsigned)
__KCC_CONVERSIONS(double, ll, long long)
__KCC_CONVERSIONS(double, ull, unsigned long long)
__KCC_EACH_ROUNDING(__KCC_CONVERSION, __double2float, float, double, to_floating)

#define __KCC_REINTERPRETATIONS(T, name, Integer)                                          \
    __KCC_YIELDING Integer __##T##_as_##name(T a) { return __kcc::same_bits<Integer>(a); } \
    __KCC_YIELDING T __##name##_as_##T(Integer a) { return __kcc::same_bits<T>(a); }
__KCC_REINTERPRETATIONS(float, int, int)
__KCC_REINTERPRETATIONS(float, uint, unsigned)
__KCC_REINTERPRETATIONS(double, longlong, long long)

__KCC_YIELDING int __double2hiint(double a) { return int(__double_as_longlong(a) >> 32); }
__KCC_YIELDING int __double2loint(double a) { return int(__double_as_longlong(a)); }
__KCC_YIELDING double __hiloint2double(int high, int low)
{
    return __kcc::same_bits<double>(1ULL * unsigned(high) << 32 | unsigned(low));
}

/* ---- Memory ---- */

/* The pack makes a template less specialized than one of the program's own. */
#define __KCC_LOAD(name) \
    template <class T, class... None> inline T name(const T *place, None...) { return *place; }
#define __KCC_STORE(name) \
    template <class T, class U> inline void name(T *place, U value) { *place = value; }
__KCC_LOAD(__ldg)
__KCC_LOAD(__ldca)
__KCC_LOAD(__ldcg)
__KCC_LOAD(__ldcs)
__KCC_LOAD(__ldcv)
__KCC_LOAD(__ldlu)
__KCC_STORE(__stcg)
__KCC_STORE(__stcs)
__KCC_STORE(__stwb)
__KCC_STORE(__stwt)

__KCC_YIELDING void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__KCC_YIELDING void __threadfence_block() { __threadfence(); }
__KCC_YIELDING void __threadfence_system() { __threadfence(); }
__KCC_YIELDING void __nanosleep(unsigned) {}
__KCC_YIELDING void __assume(bool) {}
#ifndef __clang__
__KCC_YIELDING void __builtin_assume(bool) {}
#endif
__KCC_YIELDING void __trap() { abort(); }

/* ---- Blocks and warps ---- */

#define __KCC_COLLECTIVE(result, name, ...) \
    __KCC_YIELDING result name(__VA_ARGS__) { __kcc::needs_kernel(#name); }
__KCC_COLLECTIVE(void, __syncthreads, )
__KCC_COLLECTIVE(int, __syncthreads_and, int)
__KCC_COLLECTIVE(int, __syncthreads_or, int)
__KCC_COLLECTIVE(int, __syncthreads_count, int)
__KCC_COLLECTIVE(void, __syncwarp, unsigned = ~0U)
__KCC_COLLECTIVE(unsigned, __activemask, )
__KCC_COLLECTIVE(unsigned, __ballot_sync, unsigned, int)
__KCC_COLLECTIVE(int, __all_sync, unsigned, int)
__KCC_COLLECTIVE(int, __any_sync, unsigned, int)
__KCC_COLLECTIVE(unsigned, __ballot, int)
__KCC_COLLECTIVE(int, __all, int)
__KCC_COLLECTIVE(int, __any, int)
__KCC_COLLECTIVE(int, __uni_sync, unsigned, int)
__KCC_COLLECTIVE(long long, clock64, )

#define __KCC_EXCHANGE(result, name) \
    template <class T, class... Rest> inline result name(unsigned, T, Rest...) { __kcc::needs_kernel(#name); }
__KCC_EXCHANGE(T, __shfl_sync)
__KCC_EXCHANGE(T, __shfl_up_sync)
__KCC_EXCHANGE(T, __shfl_down_sync)
__KCC_EXCHANGE(T, __shfl_xor_sync)
__KCC_EXCHANGE(T, __reduce_add_sync)
__KCC_EXCHANGE(T, __reduce_min_sync)
__KCC_EXCHANGE(T, __reduce_max_sync)
__KCC_EXCHANGE(T, __reduce_and_sync)
__KCC_EXCHANGE(T, __reduce_or_sync)
__KCC_EXCHANGE(T, __reduce_xor_sync)
__KCC_EXCHANGE(unsigned, __match_any_sync)
__KCC_EXCHANGE(unsigned, __match_all_sync)

#define __KCC_UNMASKED(name) \
    template <class T, class... Rest> inline T name(T, Rest...) { __kcc::needs_kernel(#name); }
__KCC_UNMASKED(__shfl)
__KCC_UNMASKED(__shfl_up)
__KCC_UNMASKED(__shfl_down)
__KCC_UNMASKED(__shfl_xor)

#endif
