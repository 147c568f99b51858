#include "check.h"
struct Other {
    int a;
};

template <class T> constexpr bool is_integer(T least, T largest, int digits, int digits10, bool is_modulo)
{
    using Limits = std::numeric_limits<T>;
    SAME(decltype(Limits::max()), std::remove_cv_t<T>);
    return Limits::min() == least && Limits::lowest() == least && Limits::max() == largest &&
           Limits::digits == digits && Limits::digits10 == digits10 && Limits::is_modulo == is_modulo &&
           Limits::is_signed == (least != 0) && Limits::is_specialized && Limits::is_integer &&
           Limits::is_exact && Limits::is_bounded && Limits::radix == 2 && !Limits::has_infinity &&
           !Limits::is_iec559 && Limits::infinity() == 0 && Limits::epsilon() == 0 &&
           Limits::quiet_NaN() == 0 && Limits::round_error() == 0 && Limits::max_digits10 == 0 &&
           Limits::min_exponent == 0;
}
HOLDS(is_integer<bool>(false, true, 1, 0, false));
HOLDS(is_integer<char>(CHAR_MIN, CHAR_MAX, 7, 2, false));
HOLDS(is_integer<signed char>(INT8_MIN, INT8_MAX, 7, 2, false));
HOLDS(is_integer<unsigned char>(0, UINT8_C(255), 8, 2, true));
HOLDS(is_integer<char16_t>(0, u'\xffff', 16, 4, true));
HOLDS(is_integer<char32_t>(0, U'\xffffffff', 32, 9, true));
HOLDS(is_integer<wchar_t>(WCHAR_MIN, WCHAR_MAX, 31, 9, false));
HOLDS(is_integer<const short>(SHRT_MIN, SHRT_MAX, 15, 4, false));
HOLDS(is_integer<int>(INT_MIN, __INT_MAX__, 31, 9, false));
HOLDS(is_integer<int_fast16_t>(INT_FAST16_MIN, INT_FAST16_MAX, 63, 18, false));
HOLDS(is_integer<long long>(LLONG_MIN, LLONG_MAX, 63, 18, false));
HOLDS(is_integer<std::size_t>(0, SIZE_MAX, 64, 19, true));

template <class T>
constexpr bool has_format(int digits10, int max_digits10, int least, int least10, int most10)
{
    using Limits = std::numeric_limits<T>;
    return Limits::digits10 == digits10 && Limits::max_digits10 == max_digits10 &&
           Limits::min_exponent == least && Limits::min_exponent10 == least10 &&
           Limits::max_exponent10 == most10 && Limits::is_signed && !Limits::is_integer &&
           !Limits::is_modulo && Limits::has_quiet_NaN && Limits::round_style == std::round_to_nearest;
}
HOLDS(has_format<const volatile float>(6, 9, -125, -37, 38) && has_format<double>(15, 17, -1021, -307, 308));
HOLDS(!std::numeric_limits<Other>::is_specialized && std::numeric_limits<Other>::max().a == 0);

SAME(decltype(LLONG_MAX), long long);
SAME(decltype(ULLONG_MAX), unsigned long long);
SAME(decltype(INT64_MAX), long);
SAME(decltype(UINT16_C(1)), int);
SAME(decltype(UINTMAX_C(1)), unsigned long);
SAME(__SIZE_TYPE__, std::size_t);
SAME(__INT8_TYPE__, std::int_least8_t);
HOLDS(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && __SIZEOF_POINTER__ == sizeof(void *) &&
      __cpp_if_constexpr == 201606);

__device__ int run(int z)
{
    using Single = std::numeric_limits<float>;
    using Double = std::numeric_limits<double>;
    CHECK(Single::min() == FLT_MIN && Single::max() == FLT_MAX && Single::lowest() == -FLT_MAX);
    CHECK(Single::epsilon() == FLT_EPSILON && Single::denorm_min() == FLT_TRUE_MIN &&
          Single::round_error() == 0.5f);
    CHECK(Double::min() == DBL_MIN && Double::max() == DBL_MAX && Double::lowest() == -DBL_MAX);
    CHECK(Double::epsilon() == DBL_EPSILON && Double::denorm_min() == DBL_TRUE_MIN);
    CHECK(std::isnan(Double::quiet_NaN() + z) && Single::infinity() + z > FLT_MAX);
    return 0;
}
