/* The pure builtins. A maths function of floats is computed in double and rounded, which is as close to the
 * true result as any target comes; the fast_ functions are the precise ones. */
#include "checker/interpreter/arithmetic.h"

#include <math.h>

static double reciprocal_root(double real)
{
    return 1 / sqrt(real);
}

static double quotient(double dividend, double divisor)
{
    return dividend / divisor;
}

/* lgamma() itself writes a global. */
static double log_gamma(double real)
{
    int sign;
    return lgamma_r(real, &sign);
}

static double (*const of_one_real[BUILTIN_TOTAL])(double) = {
    [BUILTIN_ABS] = fabs,
    [BUILTIN_SQRT] = sqrt,
    [BUILTIN_RSQRT] = reciprocal_root,
    [BUILTIN_CBRT] = cbrt,
    [BUILTIN_FLOOR] = floor,
    [BUILTIN_CEIL] = ceil,
    [BUILTIN_TRUNC] = trunc,
    [BUILTIN_ROUND] = round,
    [BUILTIN_RINT] = rint,
    [BUILTIN_EXP] = exp,
    [BUILTIN_EXP2] = exp2,
    [BUILTIN_EXP10] = exp10,
    [BUILTIN_EXPM1] = expm1,
    [BUILTIN_LOG] = log,
    [BUILTIN_LOG2] = log2,
    [BUILTIN_LOG10] = log10,
    [BUILTIN_LOG1P] = log1p,
    [BUILTIN_LOGB] = logb,
    [BUILTIN_SIN] = sin,
    [BUILTIN_COS] = cos,
    [BUILTIN_TAN] = tan,
    [BUILTIN_ASIN] = asin,
    [BUILTIN_ACOS] = acos,
    [BUILTIN_ATAN] = atan,
    [BUILTIN_SINH] = sinh,
    [BUILTIN_COSH] = cosh,
    [BUILTIN_TANH] = tanh,
    [BUILTIN_ASINH] = asinh,
    [BUILTIN_ACOSH] = acosh,
    [BUILTIN_ATANH] = atanh,
    [BUILTIN_ERF] = erf,
    [BUILTIN_ERFC] = erfc,
    [BUILTIN_LGAMMA] = log_gamma,
    [BUILTIN_TGAMMA] = tgamma,
    [BUILTIN_FAST_EXP] = exp,
    [BUILTIN_FAST_EXP2] = exp2,
    [BUILTIN_FAST_LOG] = log,
    [BUILTIN_FAST_LOG2] = log2,
    [BUILTIN_FAST_SIN] = sin,
    [BUILTIN_FAST_COS] = cos,
    [BUILTIN_FAST_TAN] = tan,
    [BUILTIN_FAST_SQRT] = sqrt,
    [BUILTIN_FAST_RSQRT] = reciprocal_root,
};

static double (*const of_two_reals[BUILTIN_TOTAL])(double, double) = {
    [BUILTIN_COPYSIGN] = copysign,   [BUILTIN_FDIM] = fdim,    [BUILTIN_FMOD] = fmod,
    [BUILTIN_REMAINDER] = remainder, [BUILTIN_HYPOT] = hypot,  [BUILTIN_POW] = pow,
    [BUILTIN_ATAN2] = atan2,         [BUILTIN_FAST_POW] = pow, [BUILTIN_FAST_DIVIDE] = quotient,
};

/* An explicit comparison also ignores a signalling NaN, which fmin() and fmax() do not. */
static Word real_extreme(bool wants_larger, const Type *type, Word left, Word right)
{
    double a = word_real(type, left), b = word_real(type, right);
    return isnan(a) || (wants_larger ? b > a : b < a) ? right : left;
}

static Word real_function(Builtin builtin, const Type *type, const Word *operands)
{
    double a = word_real(type, operands[0]), b = word_real(type, operands[1]);
    if (of_one_real[builtin])
        return real_word(type, of_one_real[builtin](a));
    if (of_two_reals[builtin])
        return real_word(type, of_two_reals[builtin](a, b));
    double c = word_real(type, operands[2]);
    bool is_float = type->kind == TYPE_FLOAT;
    switch (builtin) {
    case BUILTIN_MIN:
    case BUILTIN_MAX:
        return real_extreme(builtin == BUILTIN_MAX, type, operands[0], operands[1]);
    case BUILTIN_CLAMP:
        return real_extreme(false, type, real_extreme(true, type, operands[0], operands[1]), operands[2]);
    case BUILTIN_MIX:
        return real_word(type, is_float ? (float)a + ((float)b - (float)a) * (float)c : a + (b - a) * c);
    case BUILTIN_FMA:
        return real_word(type, is_float ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c));
    case BUILTIN_NEXTAFTER:
        return real_word(type, is_float ? nextafterf((float)a, (float)b) : nextafter(a, b));
    case BUILTIN_LDEXP:
        return real_word(type, ldexp(a, (int)operands[1]));
    case BUILTIN_ILOGB:
        return (Word)ilogb(a);
    case BUILTIN_ISNAN:
        return isnan(a) != 0;
    case BUILTIN_ISINF:
        return isinf(a) != 0;
    case BUILTIN_ISFINITE:
        return isfinite(a) != 0;
    default:
        return signbit(a) != 0;
    }
}

static Word integer_extreme(bool wants_larger, Width width, Word left, Word right)
{
    bool is_less = width.sign ? (int64_t)left < (int64_t)right : left < right;
    return is_less == wants_larger ? right : left;
}

static Word integer_function(Builtin builtin, const Type *type, const Word *operands)
{
    __extension__ typedef unsigned __int128 DoubleWord;
    Width width = width_of(type);
    Word a = operands[0], b = operands[1], bits = type->size * 8;
    switch (builtin) {
    case BUILTIN_MIN:
    case BUILTIN_MAX:
        return integer_extreme(builtin == BUILTIN_MAX, width, a, b);
    case BUILTIN_CLAMP:
        return integer_extreme(false, width, integer_extreme(true, width, a, b), operands[2]);
    case BUILTIN_ABS:
        return a & width.sign ? word_wrap(-a, width) : a;
    case BUILTIN_POPCOUNT:
        return __builtin_popcountll(a & width.mask);
    case BUILTIN_CLZ:
        return a ? __builtin_clzll(a & width.mask) - (64 - bits) : bits;
    default:
        return word_wrap((width.sign ? (DoubleWord)(int64_t)a * (DoubleWord)(int64_t)b : (DoubleWord)a * b) >>
                             bits,
                         width);
    }
}

void column_builtin(Builtin builtin, const Type *type, const Value *operands, Word *result, Threads threads)
{
    size_t count = strlen(builtin_row(builtin)->signature) - strlen("F()");
    bool is_floating = type_is_floating(type);
    Word words[3] = {0};
    FOR_THREADS (thread, threads) {
        for (size_t index = 0; index < count; index++)
            words[index] = value_at(operands[index], thread);
        result[thread] =
            is_floating ? real_function(builtin, type, words) : integer_function(builtin, type, words);
    }
}
