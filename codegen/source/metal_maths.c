/* The functions of C's maths library that Metal lacks, for `float`, from those that it has.
 *
 * The polynomials are least-squares fits of the relative error at Chebyshev nodes, each within 1e-7. The
 * tests compare every function with a double-precision reference.
 */
#include "codegen/source/language.h"

/* One step of Newton's method repairs the rounding of 1/3. */
const SupportCode metal_cbrt = {"static inline float kcc_cbrt(float x)\n"
                                "{\n"
                                "    if (x == 0.0f || !isfinite(x))\n"
                                "        return x;\n"
                                "    float root = copysign(precise::pow(fabs(x), 1.0f / 3.0f), x);\n"
                                "    return root - (root - x / (root * root)) / 3.0f;\n"
                                "}\n",
                                NULL};

/* In these two, the rounding of u cancels in the quotient. */
const SupportCode metal_expm1 = {"static inline float kcc_expm1(float x)\n"
                                 "{\n"
                                 "    float u = precise::exp(x);\n"
                                 "    if (!(fabs(x) < 1.0f))\n"
                                 "        return u - 1.0f;\n"
                                 "    return u == 1.0f ? x : (u - 1.0f) * (x / precise::log(u));\n"
                                 "}\n",
                                 NULL};

const SupportCode metal_log1p = {
    "static inline float kcc_log1p(float x)\n"
    "{\n"
    "    float u = 1.0f + x;\n"
    "    return u == 1.0f || u == INFINITY ? x : precise::log(u) * (x / (u - 1.0f));\n"
    "}\n",
    NULL};

const SupportCode metal_hypot = {
    "static inline float kcc_hypot(float x, float y)\n"
    "{\n"
    "    if (isinf(x) || isinf(y))\n"
    "        return INFINITY;\n"
    "    float large = fabs(fabs(x) > fabs(y) ? x : y), small = fabs(x) > fabs(y) ? y : x;\n"
    "    float ratio = small == 0.0f ? 0.0f : small / large;\n"
    "    return large * precise::sqrt(fma(ratio, ratio, 1.0f));\n"
    "}\n",
    NULL};

const SupportCode metal_logb = {
    "static inline float kcc_logb(float x)\n"
    "{\n"
    "    return x == 0.0f ? -INFINITY : isfinite(x) ? (float)ilogb(x) : fabs(x);\n"
    "}\n",
    NULL};

const SupportCode metal_nextafter = {
    "static inline float kcc_nextafter(float x, float y)\n"
    "{\n"
    "    if (isnan(x) || isnan(y) || x == y)\n"
    "        return x == y ? y : x + y;\n"
    "    if (x == 0.0f)\n"
    "        return as_type<float>(y < 0.0f ? 0x80000001u : 1u);\n"
    "    return as_type<float>(as_type<int>(x) + ((x < y) == (x > 0.0f) ? 1 : -1));\n"
    "}\n",
    NULL};

/* Reducing by twice the divisor keeps the parity of the quotient, which settles a tie. */
const SupportCode metal_remainder = {"static inline float kcc_remainder(float x, float y)\n"
                                     "{\n"
                                     "    float step = fabs(y), rest = precise::fmod(fabs(x), 2.0f * step);\n"
                                     "    if (rest + rest > step) {\n"
                                     "        rest -= step;\n"
                                     "        if (rest + rest >= step)\n"
                                     "            rest -= step;\n"
                                     "    }\n"
                                     "    return signbit(x) ? -rest : rest;\n"
                                     "}\n",
                                     NULL};

/* The fit is of (1 + 2a) exp(a^2) erfc(a), and the fma recovers what rounding a^2 loses. */
const SupportCode metal_erfc = {
    "static inline float kcc_erfc(float x)\n"
    "{\n"
    "    float a = fabs(x) > 10.1f ? 10.1f : fabs(x), u = (a - 2.0f) / (a + 2.0f), square = a * a;\n"
    "    float p = (((-0.00040858818f * u - 0.001239668f) * u + 0.0013206417f) * u + 0.008641395f) * u;\n"
    "    p = ((((p - 0.008062088f) * u - 0.054207373f) * u + 0.16405566f) * u - 0.1660311f) * u;\n"
    "    p = ((p - 0.092764f) * u + 1.2769784f) / (1.0f + 2.0f * a);\n"
    "    float tail = fma(p, fma(-a, a, square), p) * precise::exp(-square);\n"
    "    return x < 0.0f ? 2.0f - tail : tail;\n"
    "}\n",
    NULL};

const SupportCode metal_erf = {
    "static inline float kcc_erf(float x)\n"
    "{\n"
    "    if (fabs(x) >= 1.0f)\n"
    "        return copysign(1.0f - kcc_erfc(fabs(x)), x);\n"
    "    float s = x * x, p = ((0.00007847259f * s - 0.0008008189f) * s + 0.005188099f) * s;\n"
    "    return x * ((((p - 0.026853692f) * s + 0.112835824f) * s - 0.37612626f) * s + 1.1283791f);\n"
    "}\n",
    &metal_erfc};

/* Both gamma functions walk by whole steps to lgamma(2 + t), for t within 1/2 of zero. */
static const SupportCode lgamma_near_two = {
    "static inline float kcc_lgamma_near_two(float t)\n"
    "{\n"
    "    float p = (((-0.0002663376f * t + 0.0005701856f) * t - 0.0011795943f) * t + 0.0028788974f) * t;\n"
    "    p = (((p - 0.0073871543f) * t + 0.020581622f) * t - 0.067352235f) * t;\n"
    "    return ((p + 0.32246703f) * t + 0.42278433f) * t;\n"
    "}\n",
    NULL};

const SupportCode metal_tgamma = {"static inline float kcc_tgamma(float x)\n"
                                  "{\n"
                                  "    float whole = rint(x), t = x - whole;\n"
                                  "    if (x == 0.0f || x > 36.0f)\n"
                                  "        return copysign(INFINITY, x);\n"
                                  "    if (x < 0.0f && x == whole)\n"
                                  "        return NAN;\n"
                                  "    if (x < -50.0f)\n"
                                  "        return precise::fmod(floor(x), 2.0f) == 0.0f ? 0.0f : -0.0f;\n"
                                  "    float result = precise::exp(kcc_lgamma_near_two(t));\n"
                                  "    for (float k = 2.0f; k < whole; k++)\n"
                                  "        result *= t + k;\n"
                                  "    for (float k = 1.0f; k >= whole; k--)\n"
                                  "        result /= t + k;\n"
                                  "    return result;\n"
                                  "}\n",
                                  &lgamma_near_two};

/* From 8 on it is Stirling's series, and a negative operand is reflected. */
const SupportCode metal_lgamma = {
    "static inline float kcc_lgamma(float x)\n"
    "{\n"
    "    float a = fabs(x), whole = rint(a), t = a - whole, result;\n"
    "    if (isinf(x) || (x <= 0.0f && t == 0.0f))\n"
    "        return INFINITY;\n"
    "    if (a < 1e-10f)\n"
    "        return -precise::log(a);\n"
    "    if (a < 8.0f) {\n"
    "        float product = 1.0f;\n"
    "        for (float k = whole < 2.0f ? whole : 2.0f; k < (whole < 2.0f ? 2.0f : whole); k++)\n"
    "            product *= t + k;\n"
    "        result = kcc_lgamma_near_two(t) + (whole < 2.0f ? -1.0f : 1.0f) * precise::log(product);\n"
    "    } else {\n"
    "        float s = 1.0f / (a * a), series = (1.0f / 12 - s * (1.0f / 360 - s / 1260)) / a;\n"
    "        result = (a - 0.5f) * (precise::log(a) - 1.0f) + (0.41893853f + series);\n"
    "    }\n"
    "    if (x > 0.0f)\n"
    "        return result;\n"
    "    return 1.1447299f - precise::log(a) - precise::log(fabs(precise::sin(M_PI_F * t))) - result;\n"
    "}\n",
    &lgamma_near_two};
