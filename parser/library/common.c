/* The functions that .k adds to the IR's named builtins, and those that the dialects share. */
#include "parser/library/catalog.h"

static Expression *build_assert(PendingCall *call)
{
    if (call->library->drops_assertions)
        return NULL;
    /* The message quotes the whole call, since the span of its argument may lack enclosing brackets. */
    const char *text = span_excerpt(call->module->context, call->span);
    size_t length = strlen(text);
    if (skip_prefix(&text, "assert(") || skip_prefix(&text, "assert ("))
        length = strlen(text) - (strlen(text) > 0 && text[strlen(text) - 1] == ')');
    Expression *operands[] = {call->operands[0], ir_string(call->module, text, length, call->span)};
    return emit_builtin(call, BUILTIN_ASSERT, COUNT_OF(operands), operands);
}

static Expression *build_first_operand(PendingCall *call)
{
    return call->operands[0];
}

// clang-format off
static const Row shared_mathematics_rows[] = {
    {"fabs",    "F(F)",    .builtin = BUILTIN_ABS},
    {"fmin",    "F(FF)",   .builtin = BUILTIN_MIN},
    {"fmax",    "F(FF)",   .builtin = BUILTIN_MAX},
    {"frexp",   "F(F*n)",  "exponent = isfinite(a) && a != 0 ? ilogb(a) + 1 : 0; *b = exponent; ldexp(a, -exponent)",
                           .by_lane = true},
    {"modf",    "F(F*F)",  "whole = trunc(a); *b = whole; copysign(isinf(a) ? 0.0 : a - whole, a)", .by_lane = true},
    /* The quotient keeps seven bits, as OpenCL C asks; C asks for three. */
    {"remquo",  "F(FF*n)", "rest = remainder(a, b); unit = abs(b); "
                           "turns = rint(fmod(abs(a), 128 * unit) / unit - (signbit(a) ? -rest : rest) / unit); "
                           "quotient = isnan(rest) ? 0 : int(turns) & 127; "
                           "*c = signbit(a) != signbit(b) ? -quotient : quotient; rest", .by_lane = true},
    /* The angle is brought within a quarter turn exactly, before pi can round it. */
    {"sinpi",   "F(F)",    "turn = a - 2 * rint(a * 0.5); angle = min(abs(turn), 1 - abs(turn)); "
                           "copysign(sin(pi * angle), angle == 0 ? a : turn)", .by_lane = true},
    {"cospi",   "F(F)",    "turn = a - 2 * rint(a * 0.5); sin(pi * (0.5 - abs(turn)))", .by_lane = true},
};

static const Row c_mathematics_rows[] = {
    {"nearbyint",  "F(F)",     .builtin = BUILTIN_RINT},
    {"scalbn",     "F(Fn)",    .builtin = BUILTIN_LDEXP},
    {"scalbln",    "F(Fl)",    .formula = "ldexp(a, int(clamp(b, -65536, 65536)))"},
    {"lround",     "l(F)",     .formula = "round(a)"},
    {"llround",    "l(F)",     .formula = "round(a)"},
    {"lrint",      "l(F)",     .formula = "rint(a)"},
    {"llrint",     "l(F)",     .formula = "rint(a)"},
    {"sincos",     "v(F*F*F)", .formula = "*b = sin(a); *c = cos(a);"},
};

static const Row c_rows[] = {
    {"printf",         "i(s.)", .build = build_printf},
    {"assert",         "v(b)",  .build = build_assert},
    {"labs",           "l(l)",  .builtin = BUILTIN_ABS},
    {"llabs",          "l(l)",  .builtin = BUILTIN_ABS},
    {"nanf",           "f(s)",  .formula = "nan"},
    {"isnormal",       "b(F)",  .formula = "isfinite(a) && abs(a) >= smallest"},
    {"isgreater",      "b(FF)", .formula = "a > b"},
    {"isgreaterequal", "b(FF)", .formula = "a >= b"},
    {"isless",         "b(FF)", .formula = "a < b"},
    {"islessequal",    "b(FF)", .formula = "a <= b"},
    {"islessgreater",  "b(FF)", .formula = "a < b || a > b"},
    {"isunordered",    "b(FF)", .formula = "isnan(a) || isnan(b)"},
    {"fpclassify",     "i(F)",  .formula = "isnan(a) ? 0 : isinf(a) ? 1 : a == 0 ? 2 : abs(a) < smallest ? 3 : 4"},
};

static const Row k_rows[] = {
    {"nan", "f(s)", .formula = "nan"},
};

/* What GCC and clang provide, and headers therefore use. */
static const Row compiler_rows[] = {
    {"__builtin_inff",       "f()",    .formula = "infinity"},
    {"__builtin_inf",        "d()",    .formula = "infinity"},
    {"__builtin_nanf",       "f(|s)",  .formula = "nan"},
    {"__builtin_nan",        "d(|s)",  .formula = "nan"},
    {"__builtin_expect",     "T(T_)",  .formula = "a"},
    {"__builtin_assume",     "v(b)",   .builtin = BUILTIN_ASSUME},
    {"__builtin_assume_aligned", "_(pm|m)", .build = build_first_operand},
    {"__builtin_unreachable",    "v()",     .formula = ""},
    {"__builtin_clz",        "i(u)",   .builtin = BUILTIN_CLZ},
    {"__builtin_clzll",      "i(m)",   .builtin = BUILTIN_CLZ},
    {"__builtin_ctz",        "i(u)",   .formula = "popcount(~a & (a - 1))"},
    {"__builtin_ctzll",      "i(m)",   .formula = "popcount(~a & (a - 1))"},
    {"__builtin_popcount",   "i(u)",   .builtin = BUILTIN_POPCOUNT},
    {"__builtin_popcountll", "i(m)",   .builtin = BUILTIN_POPCOUNT},
    {"__builtin_clzl",       "i(m)",   .builtin = BUILTIN_CLZ},
    {"__builtin_ctzl",       "i(m)",   .formula = "popcount(~a & (a - 1))"},
    {"__builtin_popcountl",  "i(m)",   .builtin = BUILTIN_POPCOUNT},
    {"__builtin_ffs",        "i(u)",   .formula = "32 - clz(a & -a)"},
    {"__builtin_ffsll",      "i(m)",   .formula = "64 - clz(a & -a)"},
    {"__builtin_parity",     "i(u)",   .formula = "popcount(a) & 1"},
    {"__builtin_parityll",   "i(m)",   .formula = "popcount(a) & 1"},
    {"__builtin_bswap32",    "u(u)",   .formula = "a >> 24 | a >> 8 & 0xff00 | (a & 0xff00) << 8 | a << 24"},
    {"__builtin_bswap64",    "m(m)",   .formula = "ulong(__builtin_bswap32(a)) << 32 | __builtin_bswap32(a >> 32)"},
    {"__builtin_huge_valf",  "f()",    .formula = "infinity"},
    {"__builtin_huge_val",   "d()",    .formula = "infinity"},
    {"__builtin_memcpy",     "p(ppm)", .build = build_memcpy},
    {"__builtin_memset",     "p(pim)", .build = build_memset},
};
// clang-format on

const FunctionTable shared_mathematics = {shared_mathematics_rows, COUNT_OF(shared_mathematics_rows)};
const FunctionTable c_mathematics = {c_mathematics_rows, COUNT_OF(c_mathematics_rows)};
const FunctionTable c_functions = {c_rows, COUNT_OF(c_rows)};
const FunctionTable k_functions = {k_rows, COUNT_OF(k_rows)};
const FunctionTable compiler_functions = {compiler_rows, COUNT_OF(compiler_rows)};
