/* What the host's versions of CUDA's mathematical functions and intrinsics share. */
#ifndef KCC_ARITHMETIC_H
#define KCC_ARITHMETIC_H

#include <stdio.h>
#include <stdlib.h>

/* Starts a function that gives way to the program's own. Programs define what an older CUDA or GPU lacks, and
 * newer C libraries declare some of these names too. A template is no redefinition, and it loses the tie. */
#define __KCC_YIELDING template <class = void> inline

/* Calls X(suffix, mode, ...) for each way of rounding. */
#define __KCC_EACH_ROUNDING(X, ...)     \
    X(_rn, __kcc::nearest, __VA_ARGS__) \
    X(_rz, __kcc::to_zero, __VA_ARGS__) \
    X(_ru, __kcc::upwards, __VA_ARGS__) \
    X(_rd, __kcc::downwards, __VA_ARGS__)

namespace __kcc
{

typedef long long int64;
typedef unsigned long long uint64;

enum rounding { nearest, to_zero, upwards, downwards };

template <class To, class From> inline To same_bits(From from)
{
    To to;
    __builtin_memcpy(&to, &from, sizeof to);
    return to;
}

/* As on a GPU, the result saturates, and NaN gives zero or, in 64 bits, the top bit alone. */
template <class Integer> inline Integer to_integer(double value, rounding mode)
{
    const bool is_signed = Integer(-1) < Integer(1);
    const unsigned long long highest = ~0ULL >> (64 - 8 * sizeof(Integer) + is_signed);
    if (value != value)
        return Integer(sizeof(Integer) == 8 ? 1ULL << 63 : 0);
    value = mode == nearest   ? __builtin_rint(value)
            : mode == to_zero ? __builtin_trunc(value)
            : mode == upwards ? __builtin_ceil(value)
                              : __builtin_floor(value);
    if (value >= double(highest))
        return Integer(highest);
    if (value < (is_signed ? -double(highest) : 0))
        return Integer(~highest);
    return Integer(value);
}

/* The body of a function that has no meaning outside a kernel. */
__attribute__((noreturn)) inline void needs_kernel(const char *name)
{
    fprintf(stderr, "kcc: error: '%s' was called outside a kernel\n", name);
    abort();
}

} // namespace __kcc

#endif
