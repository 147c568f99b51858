/* <cuda_bf16.h>. A number is computed as a float, and rounded to nearest even after each operation. */
__device__ unsigned short __bfloat16_bits(float value)
{
    unsigned word = __float_as_uint(value);
    return value != value ? 0x7fff : (word + 0x7fff + (word >> 16 & 1)) >> 16;
}

/* A wider number is first cut to a float whose last bit says whether anything was lost. Rounding that float
 * gives what rounding the number would. */
__device__ float __float_of_double(double value)
{
    float nearest = (float)value;
    unsigned word = __float_as_uint(nearest) - (fabs((double)nearest) > fabs(value));
    return __uint_as_float(word | (nearest != value));
}

__device__ float __float_of_integer(unsigned long long value)
{
    int lost = max(40 - __clzll(value), 0);
    unsigned long long kept = value >> lost;
    return (float)((kept | (kept << lost != value)) << lost);
}

__device__ float __float_of_integer(long long value)
{
    float size = __float_of_integer(value < 0 ? 0ull - value : 0ull + value);
    return value < 0 ? -size : size;
}

struct nv_bfloat16 {
    unsigned short bits;

    nv_bfloat16() = default;
    __device__ nv_bfloat16(float value) : bits(__bfloat16_bits(value)) {}
    __device__ nv_bfloat16(double value) : bits(__bfloat16_bits(__float_of_double(value))) {}
    __device__ nv_bfloat16(int value) : bits(__bfloat16_bits(__float_of_integer((long long)value))) {}
    __device__ nv_bfloat16(unsigned value)
        : bits(__bfloat16_bits(__float_of_integer((unsigned long long)value)))
    {
    }
    __device__ nv_bfloat16(long value) : bits(__bfloat16_bits(__float_of_integer((long long)value))) {}
    __device__ nv_bfloat16(unsigned long value)
        : bits(__bfloat16_bits(__float_of_integer((unsigned long long)value)))
    {
    }
    __device__ nv_bfloat16(long long value) : bits(__bfloat16_bits(__float_of_integer(value))) {}
    __device__ nv_bfloat16(unsigned long long value) : bits(__bfloat16_bits(__float_of_integer(value))) {}
    __device__ explicit nv_bfloat16(half value) : bits(__bfloat16_bits(value)) {}
    __device__ operator float() const { return __uint_as_float((unsigned)bits << 16); }
};
using __nv_bfloat16 = nv_bfloat16;

struct alignas(4) nv_bfloat162 {
    nv_bfloat16 x, y;

    nv_bfloat162() = default;
    __device__ nv_bfloat162(nv_bfloat16 low, nv_bfloat16 high) : x(low), y(high) {}
};
using __nv_bfloat162 = nv_bfloat162;

/* ---- Conversions ---- */

__device__ nv_bfloat16 __ushort_as_bfloat16(unsigned short bits)
{
    nv_bfloat16 a;
    a.bits = bits;
    return a;
}
__device__ nv_bfloat162 __bfloat162_of_bits(unsigned bits)
{
    nv_bfloat162 result = {__ushort_as_bfloat16(bits), __ushort_as_bfloat16(bits >> 16)};
    return result;
}
__device__ nv_bfloat16 __short_as_bfloat16(short bits) { return __ushort_as_bfloat16(bits); }
__device__ unsigned short __bfloat16_as_ushort(nv_bfloat16 a) { return a.bits; }
__device__ short __bfloat16_as_short(nv_bfloat16 a) { return (short)a.bits; }
__device__ nv_bfloat16 __float2bfloat16(float a) { return a; }
__device__ nv_bfloat16 __float2bfloat16_rn(float a) { return a; }
__device__ nv_bfloat16 __double2bfloat16(double a) { return a; }
__device__ nv_bfloat16 __int2bfloat16_rn(int a) { return a; }
__device__ nv_bfloat16 __uint2bfloat16_rn(unsigned a) { return a; }
__device__ nv_bfloat16 __ll2bfloat16_rn(long long a) { return a; }
__device__ nv_bfloat16 __ull2bfloat16_rn(unsigned long long a) { return a; }
__device__ float __bfloat162float(nv_bfloat16 a) { return a; }
__device__ int __bfloat162int_rn(nv_bfloat16 a) { return __float2int_rn((float)a); }
__device__ float2 __bfloat1622float2(nv_bfloat162 a) { return make_float2((float)a.x, (float)a.y); }
__device__ nv_bfloat162 __floats2bfloat162_rn(float a, float b) { return nv_bfloat162{a, b}; }
__device__ nv_bfloat162 __float22bfloat162_rn(float2 a) { return nv_bfloat162{a.x, a.y}; }
__device__ nv_bfloat162 __float2bfloat162_rn(float a) { return nv_bfloat162{a, a}; }
__device__ nv_bfloat162 __bfloat162bfloat162(nv_bfloat16 a) { return nv_bfloat162{a, a}; }
__device__ nv_bfloat162 __halves2bfloat162(nv_bfloat16 a, nv_bfloat16 b) { return nv_bfloat162{a, b}; }
__device__ nv_bfloat162 make_bfloat162(nv_bfloat16 a, nv_bfloat16 b) { return nv_bfloat162{a, b}; }
__device__ nv_bfloat162 __low2bfloat162(nv_bfloat162 a) { return nv_bfloat162{a.x, a.x}; }
__device__ nv_bfloat162 __high2bfloat162(nv_bfloat162 a) { return nv_bfloat162{a.y, a.y}; }
__device__ nv_bfloat16 __low2bfloat16(nv_bfloat162 a) { return a.x; }
__device__ nv_bfloat16 __high2bfloat16(nv_bfloat162 a) { return a.y; }

/* ---- With nv_bfloat16 ---- */

__device__ nv_bfloat16 __hadd(nv_bfloat16 a, nv_bfloat16 b) { return (float)a + (float)b; }
__device__ nv_bfloat16 operator+(nv_bfloat16 a, nv_bfloat16 b) { return __hadd(a, b); }
__device__ nv_bfloat16 &operator+=(nv_bfloat16 &a, nv_bfloat16 b)
{
    a = a + b;
    return a;
}
__device__ nv_bfloat16 __hsub(nv_bfloat16 a, nv_bfloat16 b) { return (float)a - (float)b; }
__device__ nv_bfloat16 operator-(nv_bfloat16 a, nv_bfloat16 b) { return __hsub(a, b); }
__device__ nv_bfloat16 &operator-=(nv_bfloat16 &a, nv_bfloat16 b)
{
    a = a - b;
    return a;
}
__device__ nv_bfloat16 __hmul(nv_bfloat16 a, nv_bfloat16 b) { return (float)a * (float)b; }
__device__ nv_bfloat16 operator*(nv_bfloat16 a, nv_bfloat16 b) { return __hmul(a, b); }
__device__ nv_bfloat16 &operator*=(nv_bfloat16 &a, nv_bfloat16 b)
{
    a = a * b;
    return a;
}
__device__ nv_bfloat16 __hdiv(nv_bfloat16 a, nv_bfloat16 b) { return (float)a / (float)b; }
__device__ nv_bfloat16 operator/(nv_bfloat16 a, nv_bfloat16 b) { return __hdiv(a, b); }
__device__ nv_bfloat16 &operator/=(nv_bfloat16 &a, nv_bfloat16 b)
{
    a = a / b;
    return a;
}
__device__ nv_bfloat16 __hmin(nv_bfloat16 a, nv_bfloat16 b) { return fminf((float)a, (float)b); }
__device__ nv_bfloat16 __hmax(nv_bfloat16 a, nv_bfloat16 b) { return fmaxf((float)a, (float)b); }
__device__ nv_bfloat16 __hneg(nv_bfloat16 a) { return -(float)a; }
__device__ nv_bfloat16 __habs(nv_bfloat16 a) { return fabsf((float)a); }
__device__ nv_bfloat16 hrcp(nv_bfloat16 a) { return 1 / (float)a; }
__device__ nv_bfloat16 operator-(nv_bfloat16 a) { return __hneg(a); }
__device__ nv_bfloat16 __hfma(nv_bfloat16 a, nv_bfloat16 b, nv_bfloat16 c)
{
    return fmaf((float)a, (float)b, (float)c);
}
__device__ nv_bfloat16 hsqrt(nv_bfloat16 a) { return sqrtf((float)a); }
__device__ nv_bfloat16 hrsqrt(nv_bfloat16 a) { return rsqrtf((float)a); }
__device__ nv_bfloat16 hexp(nv_bfloat16 a) { return expf((float)a); }
__device__ nv_bfloat16 hexp2(nv_bfloat16 a) { return exp2f((float)a); }
__device__ nv_bfloat16 hexp10(nv_bfloat16 a) { return exp10f((float)a); }
__device__ nv_bfloat16 hlog(nv_bfloat16 a) { return logf((float)a); }
__device__ nv_bfloat16 hlog2(nv_bfloat16 a) { return log2f((float)a); }
__device__ nv_bfloat16 hlog10(nv_bfloat16 a) { return log10f((float)a); }
__device__ nv_bfloat16 hsin(nv_bfloat16 a) { return sinf((float)a); }
__device__ nv_bfloat16 hcos(nv_bfloat16 a) { return cosf((float)a); }
__device__ nv_bfloat16 htanh(nv_bfloat16 a) { return tanhf((float)a); }
__device__ nv_bfloat16 hceil(nv_bfloat16 a) { return ceilf((float)a); }
__device__ nv_bfloat16 hfloor(nv_bfloat16 a) { return floorf((float)a); }
__device__ nv_bfloat16 htrunc(nv_bfloat16 a) { return truncf((float)a); }
__device__ nv_bfloat16 hrint(nv_bfloat16 a) { return rintf((float)a); }
__device__ bool __heq(nv_bfloat16 a, nv_bfloat16 b) { return (float)a == (float)b; }
__device__ bool __hne(nv_bfloat16 a, nv_bfloat16 b) { return (float)a < (float)b || (float)a > (float)b; }
__device__ bool __hlt(nv_bfloat16 a, nv_bfloat16 b) { return (float)a < (float)b; }
__device__ bool __hle(nv_bfloat16 a, nv_bfloat16 b) { return (float)a <= (float)b; }
__device__ bool __hgt(nv_bfloat16 a, nv_bfloat16 b) { return (float)a > (float)b; }
__device__ bool __hge(nv_bfloat16 a, nv_bfloat16 b) { return (float)a >= (float)b; }
__device__ bool __hisnan(nv_bfloat16 a) { return isnan((float)a); }

__device__ nv_bfloat16 __shfl_sync(unsigned mask, nv_bfloat16 a, int lane, int width = 32)
{
    return __ushort_as_bfloat16(__shfl_sync(mask, (unsigned)a.bits, lane, width));
}
__device__ nv_bfloat16 __shfl_up_sync(unsigned mask, nv_bfloat16 a, int lane, int width = 32)
{
    return __ushort_as_bfloat16(__shfl_up_sync(mask, (unsigned)a.bits, lane, width));
}
__device__ nv_bfloat16 __shfl_down_sync(unsigned mask, nv_bfloat16 a, int lane, int width = 32)
{
    return __ushort_as_bfloat16(__shfl_down_sync(mask, (unsigned)a.bits, lane, width));
}
__device__ nv_bfloat16 __shfl_xor_sync(unsigned mask, nv_bfloat16 a, int lane, int width = 32)
{
    return __ushort_as_bfloat16(__shfl_xor_sync(mask, (unsigned)a.bits, lane, width));
}

/* As for a half. */
__device__ nv_bfloat16 atomicAdd(nv_bfloat16 *place, nv_bfloat16 value)
{
    if constexpr (__kcc_is_unit) {
        unsigned short bits = 0, last;
        do {
            last = bits;
            bits = atomicCAS(&place->bits, last, __bfloat16_as_ushort(__ushort_as_bfloat16(last) + value));
        } while (bits != last);
        return __ushort_as_bfloat16(bits);
    }
    unsigned position = (size_t)place >> 1 & 1, shift = 16 * position, old = 0, guess;
    unsigned *word = (unsigned *)(place - position);
    do {
        guess = old;
        nv_bfloat16 before = __ushort_as_bfloat16(guess >> shift), after = before + value;
        unsigned sum = __bfloat16_as_ushort(after);
        old = atomicCAS(word, guess, (guess & ~(0xffffu << shift)) | sum << shift);
    } while (old != guess);
    return __ushort_as_bfloat16(old >> shift);
}

/* ---- With nv_bfloat162 ---- */

__device__ nv_bfloat162 __hadd2(nv_bfloat162 a, nv_bfloat162 b)
{
    nv_bfloat162 result = {__hadd(a.x, b.x), __hadd(a.y, b.y)};
    return result;
}
__device__ nv_bfloat162 operator+(nv_bfloat162 a, nv_bfloat162 b) { return __hadd2(a, b); }
__device__ nv_bfloat162 &operator+=(nv_bfloat162 &a, nv_bfloat162 b)
{
    a = a + b;
    return a;
}
__device__ nv_bfloat162 __hsub2(nv_bfloat162 a, nv_bfloat162 b)
{
    nv_bfloat162 result = {__hsub(a.x, b.x), __hsub(a.y, b.y)};
    return result;
}
__device__ nv_bfloat162 operator-(nv_bfloat162 a, nv_bfloat162 b) { return __hsub2(a, b); }
__device__ nv_bfloat162 &operator-=(nv_bfloat162 &a, nv_bfloat162 b)
{
    a = a - b;
    return a;
}
__device__ nv_bfloat162 __hmul2(nv_bfloat162 a, nv_bfloat162 b)
{
    nv_bfloat162 result = {__hmul(a.x, b.x), __hmul(a.y, b.y)};
    return result;
}
__device__ nv_bfloat162 operator*(nv_bfloat162 a, nv_bfloat162 b) { return __hmul2(a, b); }
__device__ nv_bfloat162 &operator*=(nv_bfloat162 &a, nv_bfloat162 b)
{
    a = a * b;
    return a;
}
__device__ nv_bfloat162 __h2div(nv_bfloat162 a, nv_bfloat162 b)
{
    nv_bfloat162 result = {__hdiv(a.x, b.x), __hdiv(a.y, b.y)};
    return result;
}
__device__ nv_bfloat162 operator/(nv_bfloat162 a, nv_bfloat162 b) { return __h2div(a, b); }
__device__ nv_bfloat162 &operator/=(nv_bfloat162 &a, nv_bfloat162 b)
{
    a = a / b;
    return a;
}
__device__ nv_bfloat162 __hmin2(nv_bfloat162 a, nv_bfloat162 b)
{
    nv_bfloat162 result = {__hmin(a.x, b.x), __hmin(a.y, b.y)};
    return result;
}
__device__ nv_bfloat162 __hmax2(nv_bfloat162 a, nv_bfloat162 b)
{
    nv_bfloat162 result = {__hmax(a.x, b.x), __hmax(a.y, b.y)};
    return result;
}
__device__ nv_bfloat162 __hneg2(nv_bfloat162 a)
{
    nv_bfloat162 result = {__hneg(a.x), __hneg(a.y)};
    return result;
}
__device__ nv_bfloat162 __habs2(nv_bfloat162 a)
{
    nv_bfloat162 result = {__habs(a.x), __habs(a.y)};
    return result;
}
__device__ nv_bfloat162 h2rcp(nv_bfloat162 a)
{
    nv_bfloat162 result = {hrcp(a.x), hrcp(a.y)};
    return result;
}
__device__ nv_bfloat162 operator-(nv_bfloat162 a) { return __hneg2(a); }
__device__ nv_bfloat162 __hfma2(nv_bfloat162 a, nv_bfloat162 b, nv_bfloat162 c)
{
    nv_bfloat162 result = {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)};
    return result;
}
__device__ nv_bfloat162 h2sqrt(nv_bfloat162 a)
{
    nv_bfloat162 result = {hsqrt(a.x), hsqrt(a.y)};
    return result;
}
__device__ nv_bfloat162 h2rsqrt(nv_bfloat162 a)
{
    nv_bfloat162 result = {hrsqrt(a.x), hrsqrt(a.y)};
    return result;
}
__device__ nv_bfloat162 h2exp(nv_bfloat162 a)
{
    nv_bfloat162 result = {hexp(a.x), hexp(a.y)};
    return result;
}
__device__ nv_bfloat162 h2exp2(nv_bfloat162 a)
{
    nv_bfloat162 result = {hexp2(a.x), hexp2(a.y)};
    return result;
}
__device__ nv_bfloat162 h2exp10(nv_bfloat162 a)
{
    nv_bfloat162 result = {hexp10(a.x), hexp10(a.y)};
    return result;
}
__device__ nv_bfloat162 h2log(nv_bfloat162 a)
{
    nv_bfloat162 result = {hlog(a.x), hlog(a.y)};
    return result;
}
__device__ nv_bfloat162 h2log2(nv_bfloat162 a)
{
    nv_bfloat162 result = {hlog2(a.x), hlog2(a.y)};
    return result;
}
__device__ nv_bfloat162 h2log10(nv_bfloat162 a)
{
    nv_bfloat162 result = {hlog10(a.x), hlog10(a.y)};
    return result;
}
__device__ nv_bfloat162 h2sin(nv_bfloat162 a)
{
    nv_bfloat162 result = {hsin(a.x), hsin(a.y)};
    return result;
}
__device__ nv_bfloat162 h2cos(nv_bfloat162 a)
{
    nv_bfloat162 result = {hcos(a.x), hcos(a.y)};
    return result;
}
__device__ nv_bfloat162 h2tanh(nv_bfloat162 a)
{
    nv_bfloat162 result = {htanh(a.x), htanh(a.y)};
    return result;
}
__device__ nv_bfloat162 h2ceil(nv_bfloat162 a)
{
    nv_bfloat162 result = {hceil(a.x), hceil(a.y)};
    return result;
}
__device__ nv_bfloat162 h2floor(nv_bfloat162 a)
{
    nv_bfloat162 result = {hfloor(a.x), hfloor(a.y)};
    return result;
}
__device__ nv_bfloat162 h2trunc(nv_bfloat162 a)
{
    nv_bfloat162 result = {htrunc(a.x), htrunc(a.y)};
    return result;
}
__device__ nv_bfloat162 h2rint(nv_bfloat162 a)
{
    nv_bfloat162 result = {hrint(a.x), hrint(a.y)};
    return result;
}
__device__ nv_bfloat162 __lowhigh2highlow(nv_bfloat162 a) { return nv_bfloat162{a.y, a.x}; }
__device__ float __low2float(nv_bfloat162 a) { return a.x; }
__device__ float __high2float(nv_bfloat162 a) { return a.y; }
__device__ nv_bfloat162 __shfl_sync(unsigned mask, nv_bfloat162 a, int lane, int width = 32)
{
    return __bfloat162_of_bits(__shfl_sync(mask, a.x.bits | (unsigned)a.y.bits << 16, lane, width));
}
__device__ nv_bfloat162 __shfl_up_sync(unsigned mask, nv_bfloat162 a, int lane, int width = 32)
{
    return __bfloat162_of_bits(__shfl_up_sync(mask, a.x.bits | (unsigned)a.y.bits << 16, lane, width));
}
__device__ nv_bfloat162 __shfl_down_sync(unsigned mask, nv_bfloat162 a, int lane, int width = 32)
{
    return __bfloat162_of_bits(__shfl_down_sync(mask, a.x.bits | (unsigned)a.y.bits << 16, lane, width));
}
__device__ nv_bfloat162 __shfl_xor_sync(unsigned mask, nv_bfloat162 a, int lane, int width = 32)
{
    return __bfloat162_of_bits(__shfl_xor_sync(mask, a.x.bits | (unsigned)a.y.bits << 16, lane, width));
}
__device__ nv_bfloat162 atomicAdd(nv_bfloat162 *place, nv_bfloat162 value)
{
    nv_bfloat162 result = {atomicAdd(&place->x, value.x), atomicAdd(&place->y, value.y)};
    return result;
}
