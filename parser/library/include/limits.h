/* <limits>. All the members follow from a type's format: the digits of its significand and the bound of its
 * exponent, which is 0 for an integer. A type that is no number has no digits, and all its members are zero.
 */
namespace std
{

enum float_round_style {
    round_indeterminate = -1,
    round_toward_zero,
    round_to_nearest,
    round_toward_infinity,
    round_toward_neg_infinity
};
enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };

template <class T, bool IsInteger = _Is_integer<T>> struct _Format {
    static constexpr int bits = 0, exponent = 0;
};
template <class T> struct _Format<T, true> {
    static constexpr int bits = __is_same(T, bool) ? 1 : 8 * int(sizeof(T)) - (T(-1) < T(0)), exponent = 0;
};
template <> struct _Format<float, false> {
    static constexpr int bits = 24, exponent = 128;
};
/* The size tells whether -fdouble=float is given. */
template <> struct _Format<double, false> {
    static constexpr int bits = sizeof(double) == 8 ? 53 : 24, exponent = sizeof(double) == 8 ? 1024 : 128;
};
template <> struct _Format<long double, false> {
    static constexpr int bits = 64, exponent = 16384;
};

template <class T, int Digits, bool IsFloating> struct _Values {
    /* Read only if named: */
    static constexpr T min() { return T(T(-1) < T(0) ? ~0ull << Digits % 64 : 0); }
    static constexpr T max() { return T(~0ull >> (64 - Digits)); }
    static constexpr T lowest() { return min(); }
    static constexpr T epsilon() { return T(); }
    static constexpr T denorm_min() { return T(); }
};
template <class T> struct _Values<T, 0, false> {
    /* Read only if named: */
    static constexpr T min() { return T(); }
    static constexpr T max() { return T(); }
    static constexpr T lowest() { return T(); }
    static constexpr T epsilon() { return T(); }
    static constexpr T denorm_min() { return T(); }
};
template <class T> struct _Values<T, 24, true> {
    /* Read only if named: */
    static constexpr T min() { return T(0x1p-126f); }
    static constexpr T max() { return T(0x1.fffffep127f); }
    static constexpr T lowest() { return T(-0x1.fffffep127f); }
    static constexpr T epsilon() { return T(0x1p-23f); }
    static constexpr T denorm_min() { return T(0x1p-149f); }
};
template <class T> struct _Values<T, 53, true> {
    /* Read only if named: */
    static constexpr T min() { return T(0x1p-1022); }
    static constexpr T max() { return T(0x1.fffffffffffffp1023); }
    static constexpr T lowest() { return T(-0x1.fffffffffffffp1023); }
    static constexpr T epsilon() { return T(0x1p-52); }
    static constexpr T denorm_min() { return T(0x1p-1074); }
};
template <class T> struct _Values<T, 64, true> {
    static_assert(sizeof(T) == 0, "the limits of 'long double' are not supported: no target has its range");
};

template <class T> struct numeric_limits : _Values<T, _Format<T>::bits, _Format<T>::exponent != 0> {
    /* Read only if named: */
    static constexpr int digits = _Format<T>::bits;
    static constexpr int max_exponent = _Format<T>::exponent;
    static constexpr bool is_specialized = digits != 0;
    static constexpr bool is_bounded = is_specialized;
    static constexpr bool is_iec559 = max_exponent != 0;
    static constexpr bool is_integer = is_specialized && !is_iec559;
    static constexpr bool is_exact = is_integer;
    static constexpr bool is_signed = is_iec559 || (digits > 1 && digits % 2 == 1);
    static constexpr bool is_modulo = is_integer && digits % 2 == 0;
    static constexpr bool traps = is_integer;
    static constexpr bool tinyness_before = false;
    static constexpr bool has_denorm_loss = false;
    static constexpr bool has_infinity = is_iec559;
    static constexpr bool has_quiet_NaN = is_iec559;
    static constexpr bool has_signaling_NaN = is_iec559;
    /* 643 / 2136 is close enough to log10(2). */
    static constexpr int radix = is_specialized ? 2 : 0;
    static constexpr int digits10 = (digits - is_iec559) * 643 / 2136;
    static constexpr int max_digits10 = is_iec559 ? 2 + digits * 643 / 2136 : 0;
    static constexpr int min_exponent = is_iec559 ? 3 - max_exponent : 0;
    static constexpr int min_exponent10 = is_iec559 ? (min_exponent - 1) * 643 / 2136 : 0;
    static constexpr int max_exponent10 = max_exponent * 643 / 2136;
    static constexpr float_denorm_style has_denorm = is_iec559 ? denorm_present : denorm_absent;
    static constexpr float_round_style round_style = is_iec559 ? round_to_nearest : round_toward_zero;

    static constexpr T round_error() { return is_iec559 ? T(0.5f) : T(); }
    static constexpr T infinity() { return is_iec559 ? T(__builtin_inff()) : T(); }
    static constexpr T quiet_NaN() { return is_iec559 ? T(__builtin_nanf("")) : T(); }
    /* No target signals, so a quiet one serves. */
    static constexpr T signaling_NaN() { return quiet_NaN(); }
};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {
};
template <class T> struct numeric_limits<volatile T> : numeric_limits<T> {
};
template <class T> struct numeric_limits<const volatile T> : numeric_limits<T> {
};

/* ---- With cuda ---- */

/* libcu++ has the limits of the 16-bit floating types, and libstdc++ has not. */
template <> struct _Format<half, false> {
    static constexpr int bits = 11, exponent = 16;
};
template <class T> struct _Values<T, 11, true> {
    /* Read only if named: */
    static constexpr T min() { return T(0x1p-14f); }
    static constexpr T max() { return T(65504.0f); }
    static constexpr T lowest() { return T(-65504.0f); }
    static constexpr T epsilon() { return T(0x1p-10f); }
    static constexpr T denorm_min() { return T(0x1p-24f); }
};

/* ---- With cuda and nv_bfloat16 ---- */

template <> struct _Format<nv_bfloat16, false> {
    static constexpr int bits = 8, exponent = 128;
};
template <class T> struct _Values<T, 8, true> {
    /* Read only if named: */
    static constexpr T min() { return T(0x1p-126f); }
    static constexpr T max() { return T(0x1.fep127f); }
    static constexpr T lowest() { return T(-0x1.fep127f); }
    static constexpr T epsilon() { return T(0x1p-7f); }
    static constexpr T denorm_min() { return T(0x1p-133f); }
};

} // namespace std
