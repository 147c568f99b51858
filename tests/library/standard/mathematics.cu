#include "check.h"
SAME(decltype(std::sqrt(1)), double);
SAME(decltype(std::sqrt(1.f)), float);
SAME(decltype(std::pow(1.f, 2)), double);
SAME(decltype(std::pow(1.f, 2.f)), float);
SAME(decltype(std::fmax(1.f, 2.)), double);
SAME(decltype(std::abs('a')), int);
SAME(decltype(std::abs(1LL)), long long);
SAME(decltype(std::llround(1.f)), long long);
SAME(decltype(std::lround(1.f)), long);
SAME(decltype(std::isnan(1.f)), bool);
SAME(decltype(__builtin_expect(true, 1)), long);
SAME(decltype(__builtin_assume_aligned((const int *)0, 4)), void *);

__device__ int run(int z)
{
    float whole = 0;
    CHECK(std::pow(4097.f + z, 2) == 16785409.0 && std::modf(2.5 + z, &whole) == 0.5f && whole == 2);
    CHECK(__builtin_bswap32(0x01020304 + z) == 0x04030201 && __builtin_bswap64(0x0102 + z) == 0x0201ul << 48);
    CHECK(__builtin_ffs(8 + z) == 4 && __builtin_ffsll(z) == 0 && __builtin_parity(7 + z) == 1);
    return 0;
}
