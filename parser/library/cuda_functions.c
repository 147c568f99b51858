/* CUDA's device functions. Conversions and the makers of vectors are families (conversions.c), the
 * mathematics that C has too is in the IR and in common.c, and ordered atomics and asynchronous copies are in
 * cuda_memory.c. */
#include "parser/library/catalog.h"

static bool is_half2(const Type *type)
{
    return type->kind == TYPE_VECTOR && type->count == 2 && type->element->kind == TYPE_HALF;
}

/* ---- Warps ---- */

static bool is_constant(const Expression *value, int64_t wanted)
{
    int64_t constant = 0;
    return constant_value(value, &constant) && constant == wanted;
}

/* Moves the mask from the operands to the call. The old spellings have none, and act on the lanes present. */
static void take_mask(PendingCall *call)
{
    call->lane_rule = strstr(call->name, "_sync") ? LANES_LIVING : LANES_PRESENT;
    if (call->lane_rule == LANES_PRESENT || call->count == 0)
        return;
    Expression *mask = *call->operands++;
    call->count--;
    call->mask = is_constant(mask, UINT32_MAX) ? NULL : reusable(call, "mask", mask);
}

/* The row's formula gives the source lane within segments of width c. */
static Expression *build_shuffle(PendingCall *call)
{
    Module *module = call->module;
    const Row *row = &call->callee->row;
    size_t value_index = strstr(call->name, "_sync") != NULL;
    take_mask(call);
    const Type *type = call->generic;
    bool is_half_pair = is_half2(type);
    if (type->kind == TYPE_VECTOR && !is_half_pair)
        return refuse_argument(call, value_index, "a single number");
    Expression *operands[] = {is_half_pair
                                  ? ir_bitcast(module, call->operands[0], type_scalar(TYPE_UINT))
                                  : ir_convert(module, call->operands[0], promoted_type(call->library, type)),
                              call->operands[1]};
    const char *source = row->builtin == BUILTIN_WARP_SHUFFLE ? "b & 31" : "b";
    bool is_whole = call->count < 3 || is_constant(call->operands[2], WARP_SIZE);
    operands[1] =
        expand_formula(call, (LibraryFormula){is_whole ? source : row->formula, type_scalar(TYPE_UINT), false,
                                              call->count, call->operands});
    Expression *value =
        emit_builtin(call, is_whole ? row->builtin : BUILTIN_WARP_SHUFFLE, COUNT_OF(operands), operands);
    if (is_half_pair)
        return ir_bitcast(module, value, type);
    return type->kind == TYPE_HALF ? ir_convert(module, value, type) : value;
}

static Expression *build_warp_formula(PendingCall *call)
{
    take_mask(call);
    return expand_formula(call, formula_for(call, call->callee->row.formula));
}

/* CUDA reduces only 32-bit integers. Wider ones are taken too, but the IR has those only for whole warps. */
static Expression *build_reduction(PendingCall *call)
{
    const bool is_wide = call->generic->size > sizeof(uint32_t);
    if (is_wide && !is_constant(call->operands[0], UINT32_MAX))
        return refuse_argument(call, 1, "a 32-bit integer");
    take_mask(call);
    if (is_wide)
        call->lane_rule = LANES_WHOLE_WARP;
    return expand_formula(call, formula_for(call, call->callee->row.formula));
}

static Expression *build_warp_builtin(PendingCall *call)
{
    take_mask(call);
    return emit_builtin(call, call->callee->row.builtin, call->count, call->operands);
}

/* ---- The rest ---- */

static Expression *build_atomic_add(PendingCall *call)
{
    const Type *pointer = call->operands[0]->type, *value = call->operands[1]->type;
    if (pointer->kind == TYPE_POINTER && pointer->element == value && is_half2(value))
        return update_atomically(call, "a + b");
    Callee plain = {.row = {.signature = builtin_row(BUILTIN_ATOMIC_ADD)->signature}};
    call->callee = &plain;
    match_signature(call);
    call->callee = NULL;
    return call->has_failed ? NULL : emit_builtin(call, BUILTIN_ATOMIC_ADD, call->count, call->operands);
}

/* An uncached access may be meant to see another block's write, and only `volatile` ensures that on every
 * target. */
static Expression *build_uncached(PendingCall *call)
{
    const Type *pointer = call->operands[0]->type;
    call->operands[0] = ir_convert(call->module, call->operands[0],
                                   type_pointer(&call->module->types, pointer->element, pointer->space,
                                                pointer->qualifiers | QUALIFIER_VOLATILE));
    return call->count == 1 ? build_load(call) : build_store(call);
}

/* With a bound of UINT32_MAX, atomicInc and atomicDec are plain atomic additions. */
static Expression *build_wrapping_atomic(PendingCall *call)
{
    const Row *row = &call->callee->row;
    if (call->generic->kind != TYPE_UINT)
        return refuse_argument(call, 0, "a pointer to unsigned int");
    if (!is_constant(call->operands[1], UINT32_MAX))
        return update_atomically(call, row->formula);
    return emit_builtin(
        call, row->builtin, 2,
        (Expression *[]){call->operands[0], ir_integer(call->module, call->generic, 1, call->span)});
}

/* Only 24 bits of each factor count. A factor that plainly has no more is not masked, which helps the
 * analyses. */
static Expression *build_multiply_24(PendingCall *call)
{
    enum { SURELY_FITS = 1 << 23 };
    const char *low_bits = type_is_signed(call->result) ? "a << 8 >> 8" : "a & 0xffffff";
    for (size_t index = 0; index < call->count; index++) {
        const Expression *factor = call->arguments[index].value;
        int64_t constant = 0;
        if (factor->kind == EXPRESSION_COORDINATE
                ? factor->coordinate == COORDINATE_THREAD || factor->coordinate == COORDINATE_BLOCK_SIZE
                : constant_value(factor, &constant) && constant >= 0 && constant < SURELY_FITS)
            continue;
        call->operands[index] =
            expand_formula(call, (LibraryFormula){low_bits, call->result, false, 1, &call->operands[index]});
    }
    return expand_formula(call, formula_for(call, "uint(a) * uint(b)"));
}

/* `__hadd` is both the sum of two halves and the mean of two integers. */
static Expression *build_half_sum(PendingCall *call)
{
    bool is_half = type_lane(call->generic)->kind == TYPE_HALF;
    if (!is_half && !type_is_integer(call->generic))
        return refuse_argument(call, 0, "a half or an integer");
    if (!is_half) {
        call->result = type_scalar(TYPE_INT);
        for (size_t index = 0; index < call->count; index++)
            call->operands[index] = ir_convert(call->module, call->operands[index], call->result);
    }
    return expand_formula(call, formula_for(call, is_half ? "a + b" : "(a >> 1) + (b >> 1) + (a & b & 1)"));
}

static Expression *build_untyped_pointer(PendingCall *call)
{
    const Type *pointer = call->operands[0]->type;
    return ir_convert(call->module, call->operands[0],
                      type_pointer(&call->module->types, type_scalar(TYPE_VOID), pointer->space, 0));
}

static Expression *build_trap(PendingCall *call)
{
    Expression *operands[] = {ir_bool(call->module, false, call->span),
                              ir_string(call->module, "__trap()", strlen("__trap()"), call->span)};
    return emit_builtin(call, BUILTIN_ASSERT, COUNT_OF(operands), operands);
}

/* A function of half, and the same for both lanes of half2. */
#define HALF_AND_PAIR(single, pair, signature, ...) \
    {single, signature, __VA_ARGS__},               \
    {                                               \
        pair, signature, __VA_ARGS__                \
    }
#define HALF_MATHEMATICS(name) HALF_AND_PAIR("h" name, "h2" name, "H(H)", .formula = name "(a)")
#define HALF_COMPARISON(name, test)                                                    \
    {"__h" name, "b(hh)", .formula = "a " test " b"},                                  \
        {"__h" name "2", "y(yy)", .formula = "R(a.x " test " b.x, a.y " test " b.y)"}, \
        {"__hb" name "2", "b(yy)", .formula = "a.x " test " b.x && a.y " test " b.y"}
/* A warp function under its old name, and with a mask. */
#define WITH_MASK(name, result, operands, ...)              \
    {name, result "(" operands ")", __VA_ARGS__},           \
    {                                                       \
        name "_sync", result "(u" operands ")", __VA_ARGS__ \
    }

// clang-format off
static const Row mathematics_rows[] = {
    {"sincospi", "v(F*F*F)", .formula = "*b = sinpi(a); *c = cospi(a);"},
    {"rcbrt",    "F(F)",     .formula = "1 / cbrt(a)"},
    {"rhypot",   "d(dd)",    .formula = "1 / hypot(a, b)"},
    {"norm3d",   "d(ddd)",   .formula = "hypot(hypot(a, b), c)"},
    {"norm4d",   "d(dddd)",  .formula = "hypot(hypot(a, b), hypot(c, d))"},
    {"rnorm3d",  "d(ddd)",   .formula = "1 / hypot(hypot(a, b), c)"},
    {"rnorm4d",  "d(dddd)",  .formula = "1 / hypot(hypot(a, b), hypot(c, d))"},
    {"normcdf",  "F(F)",     .formula = "0.5 * erfc(a * -0.70710678118654752)"},
    {"fdivide",  "d(dd)",    .formula = "a / b"},
};

static const Row rows[] = {
    {"__syncthreads",        "v()",   .builtin = BUILTIN_BARRIER},
    {"__syncthreads_or",     "i(b)",  .builtin = BUILTIN_BARRIER_ANY},
    {"__syncthreads_and",    "i(b)",  .builtin = BUILTIN_BARRIER_ALL},
    {"__syncthreads_count",  "i(b)",  .builtin = BUILTIN_BARRIER_COUNT},
    {"__threadfence_block",  "v()",   .builtin = BUILTIN_FENCE_BLOCK},
    {"__threadfence",        "v()",   .builtin = BUILTIN_FENCE_DEVICE},
    {"__threadfence_system", "v()",   .builtin = BUILTIN_FENCE_DEVICE},
    {"__syncwarp",           "v(|u)", .build = build_warp_builtin, .builtin = BUILTIN_WARP_BARRIER},

    WITH_MASK("__shfl",      "A", "Au|u", "lane & ~(c - 1) | b & (c - 1)",
              .build = build_shuffle, .builtin = BUILTIN_WARP_SHUFFLE),
    WITH_MASK("__shfl_up",   "A", "Au|u", "(lane & (c - 1)) >= b ? lane - b : lane",
              .build = build_shuffle, .builtin = BUILTIN_WARP_SHUFFLE_UP),
    WITH_MASK("__shfl_down", "A", "Au|u", "(lane & (c - 1)) + b < c ? lane + b : lane",
              .build = build_shuffle, .builtin = BUILTIN_WARP_SHUFFLE_DOWN),
    WITH_MASK("__shfl_xor",  "A", "Au|u", "(lane ^ b) <= (lane | (c - 1)) ? lane ^ b : lane",
              .build = build_shuffle, .builtin = BUILTIN_WARP_SHUFFLE_XOR),
    WITH_MASK("__ballot",    "u", "b", "warp_ballot(a)", .build = build_warp_formula),
    WITH_MASK("__any",       "i", "b", "warp_any(a)",    .build = build_warp_formula),
    WITH_MASK("__all",       "i", "b", "warp_all(a)",    .build = build_warp_formula),
    {"__activemask",      "u()",   "warp_ballot(1)",        .build = build_warp_formula},
    {"__reduce_add_sync", "W(uW)", "warp_sum(unsigned(a))", .build = build_reduction},
    {"__kcc_or_sync",     "u(uu)",  .build = build_warp_builtin, .builtin = BUILTIN_WARP_OR},
    {"__kcc_xor_sync",    "u(uu)",  .build = build_warp_builtin, .builtin = BUILTIN_WARP_XOR},
    {"__kcc_match_sync", "u(uW)", .build = build_warp_builtin, .builtin = BUILTIN_WARP_MATCH},
    {"__reduce_min_sync", "W(uW)", "warp_min(a)",           .build = build_reduction},
    {"__reduce_max_sync", "W(uW)", "warp_max(a)",           .build = build_reduction},

    {"atomicAdd",  "_(__)", .build = build_atomic_add},
    {"atomicSub",  "W(PW)",  .builtin = BUILTIN_ATOMIC_SUB},
    {"atomicExch", "S(PS)",  .builtin = BUILTIN_ATOMIC_EXCHANGE},
    {"atomicMin",  "W(PW)",  .builtin = BUILTIN_ATOMIC_MIN},
    {"atomicMax",  "W(PW)",  .builtin = BUILTIN_ATOMIC_MAX},
    {"atomicAnd",  "W(PW)",  .builtin = BUILTIN_ATOMIC_AND},
    {"atomicOr",   "W(PW)",  .builtin = BUILTIN_ATOMIC_OR},
    {"atomicXor",  "W(PW)",  .builtin = BUILTIN_ATOMIC_XOR},
    {"atomicCAS",  "W(PWW)", .builtin = BUILTIN_ATOMIC_CAS},
    {"atomicInc",  "W(PW)",  "a >= b ? 0 : a + 1",          .build = build_wrapping_atomic, .builtin = BUILTIN_ATOMIC_ADD},
    {"atomicDec",  "W(PW)",  "a == 0 || a > b ? b : a - 1", .build = build_wrapping_atomic, .builtin = BUILTIN_ATOMIC_SUB},

    {"memcpy",      "p(ppm)", .build = build_memcpy},
    {"memset",      "p(pim)", .build = build_memset},
    {"__ldg",       "_(p)",   .build = build_load},
    {"__ldca",      "_(p)",   .build = build_load},
    {"__ldcs",      "_(p)",   .build = build_load},
    {"__ldlu",      "_(p)",   .build = build_load},
    {"__stwb",      "v(p_)",  .build = build_store},
    {"__stcs",      "v(p_)",  .build = build_store},
    {"__ldcg",      "_(p)",   .build = build_uncached},
    {"__ldcv",      "_(p)",   .build = build_uncached},
    {"__stcg",      "v(p_)",  .build = build_uncached},
    {"__stwt",      "v(p_)",  .build = build_uncached},
    {"__assume",    "v(b)",   .builtin = BUILTIN_ASSUME},
    {"__trap",      "v()",    .build = build_trap},
    {"__nanosleep", "v(u)",   .formula = ""},
    {"__builtin_expect",         "l(ll)",   .formula = "a"},
    {"__builtin_assume_aligned", "_(pm|m)", .build = build_untyped_pointer},

    {"min",              "N(NN)",  .builtin = BUILTIN_MIN},
    {"max",              "N(NN)",  .builtin = BUILTIN_MAX},
    {"abs",              "N(N)",   .builtin = BUILTIN_ABS},
    {"umin",             "u(uu)",  .builtin = BUILTIN_MIN},
    {"umax",             "u(uu)",  .builtin = BUILTIN_MAX},
    {"llmin",            "l(ll)",  .builtin = BUILTIN_MIN},
    {"llmax",            "l(ll)",  .builtin = BUILTIN_MAX},
    {"ullmin",           "m(mm)",  .builtin = BUILTIN_MIN},
    {"ullmax",           "m(mm)",  .builtin = BUILTIN_MAX},
    {"__popc",           "i(u)",   .builtin = BUILTIN_POPCOUNT},
    {"__popcll",         "i(m)",   .builtin = BUILTIN_POPCOUNT},
    {"__clz",            "i(u)",   .builtin = BUILTIN_CLZ},
    {"__clzll",          "i(m)",   .builtin = BUILTIN_CLZ},
    {"__ffs",            "i(u)",   .formula = "32 - clz(a & -a)"},
    {"__ffsll",          "i(m)",   .formula = "64 - clz(a & -a)"},
    {"__mulhi",          "i(ii)",  .builtin = BUILTIN_MULTIPLY_HIGH},
    {"__umulhi",         "u(uu)",  .builtin = BUILTIN_MULTIPLY_HIGH},
    {"__mul64hi",        "l(ll)",  .builtin = BUILTIN_MULTIPLY_HIGH},
    {"__umul64hi",       "m(mm)",  .builtin = BUILTIN_MULTIPLY_HIGH},
    {"__mul24",          "i(ii)",  .build = build_multiply_24},
    {"__umul24",         "u(uu)",  .build = build_multiply_24},
    {"__sad",            "u(iiu)", .formula = "uint(max(a, b)) - uint(min(a, b)) + c"},
    {"__usad",           "u(uuu)", .formula = "max(a, b) - min(a, b) + c"},
    {"__hadd",           "A(AA)",  .build = build_half_sum},
    {"__uhadd",          "u(uu)",  .formula = "(a & b) + ((a ^ b) >> 1)"},
    {"__rhadd",          "i(ii)",  .formula = "(a | b) - ((a ^ b) >> 1)"},
    {"__urhadd",         "u(uu)",  .formula = "(a | b) - ((a ^ b) >> 1)"},
    {"__funnelshift_l",  "u(uuu)", .formula = "(ulong(b) << 32 | a) << (c & 31) >> 32"},
    {"__funnelshift_lc", "u(uuu)", .formula = "(ulong(b) << 32 | a) << min(c, 32) >> 32"},
    {"__funnelshift_r",  "u(uuu)", .formula = "(ulong(b) << 32 | a) >> (c & 31)"},
    {"__funnelshift_rc", "u(uuu)", .formula = "(ulong(b) << 32 | a) >> min(c, 32)"},
    {"__brev",           "u(u)",   .formula = "pairs = a >> 1 & 0x55555555 | (a & 0x55555555) << 1; "
                                              "nibbles = pairs >> 2 & 0x33333333 | (pairs & 0x33333333) << 2; "
                                              "bytes = nibbles >> 4 & 0x0f0f0f0f | (nibbles & 0x0f0f0f0f) << 4; "
                                              "bytes >> 24 | bytes >> 8 & 0xff00 | (bytes & 0xff00) << 8 | bytes << 24"},
    {"__brevll",         "m(m)",   .formula = "ulong(__brev(a)) << 32 | __brev(a >> 32)"},
    {"__byte_perm",      "u(uuu)", .formula = "bytes = ulong(b) << 32 | a; "
                                              "bytes >> (c << 3 & 56) & 0xff | (bytes >> (c >> 1 & 56) & 0xff) << 8 | "
                                              "(bytes >> (c >> 5 & 56) & 0xff) << 16 | (bytes >> (c >> 9 & 56) & 0xff) << 24"},
    {"__dp4a",           "W(WWW)", .formula = "unsigned(c) + (a << 24 >> 24) * (b << 24 >> 24) + (a << 16 >> 24) * (b << 16 >> 24) + "
                                              "(a << 8 >> 24) * (b << 8 >> 24) + (a >> 24) * (b >> 24)"},

    {"nan",         "d(s)",     .formula = "nan"},
    {"isnanf",      "i(f)",     .formula = "isnan(a)"},
    {"isinff",      "i(f)",     .formula = "isinf(a)"},
    {"finitef",     "i(f)",     .formula = "isfinite(a)"},
    {"finite",      "i(d)",     .formula = "isfinite(a)"},
    {"__isnanf",    "i(f)",     .formula = "isnan(a)"},
    {"__isnan",     "i(d)",     .formula = "isnan(a)"},
    {"__isinff",    "i(f)",     .formula = "isinf(a)"},
    {"__isinf",     "i(d)",     .formula = "isinf(a)"},
    {"__finitef",   "i(f)",     .formula = "isfinite(a)"},
    {"__finite",    "i(d)",     .formula = "isfinite(a)"},
    {"__signbitf",  "i(f)",     .formula = "signbit(a)"},
    {"__signbit",   "i(d)",     .formula = "signbit(a)"},
    {"__expf",      "f(f)",     .builtin = BUILTIN_FAST_EXP},
    {"__exp10f",    "f(f)",     .builtin = BUILTIN_EXP10},
    {"__logf",      "f(f)",     .builtin = BUILTIN_FAST_LOG},
    {"__log2f",     "f(f)",     .builtin = BUILTIN_FAST_LOG2},
    {"__log10f",    "f(f)",     .builtin = BUILTIN_LOG10},
    {"__sinf",      "f(f)",     .builtin = BUILTIN_FAST_SIN},
    {"__cosf",      "f(f)",     .builtin = BUILTIN_FAST_COS},
    {"__tanf",      "f(f)",     .builtin = BUILTIN_FAST_TAN},
    {"__tanhf",     "f(f)",     .builtin = BUILTIN_TANH},
    {"__powf",      "f(ff)",    .builtin = BUILTIN_FAST_POW},
    {"__fdividef",  "f(ff)",    .builtin = BUILTIN_FAST_DIVIDE},
    {"__sincosf",   "v(f*f*f)", .formula = "*b = fast_sin(a); *c = fast_cos(a);"},
    {"__saturatef", "f(f)",     .formula = "clamp(a, 0, 1)"},
    {"saturate",    "f(f)",     .formula = "clamp(a, 0, 1)"},
    /* These must round on their own. They are written as fma, which no target can fuse with a neighbouring
     * operation. */
    {"__fadd_rn",   "f(ff)",    .formula = "fma(a, 1.0, b)"},
    {"__fsub_rn",   "f(ff)",    .formula = "fma(b, -1.0, a)"},
    {"__fmul_rn",   "f(ff)",    .formula = "fma(a, b, -0.0)"},
    {"__dadd_rn",   "d(dd)",    .formula = "fma(a, 1.0, b)"},
    {"__dsub_rn",   "d(dd)",    .formula = "fma(b, -1.0, a)"},
    {"__dmul_rn",   "d(dd)",    .formula = "fma(a, b, -0.0)"},
    {"__fmaf_rn",   "f(fff)",   .builtin = BUILTIN_FMA},
    {"__fma_rn",    "d(ddd)",   .builtin = BUILTIN_FMA},
    {"__fdiv_rn",   "f(ff)",    .formula = "a / b"},
    {"__ddiv_rn",   "d(dd)",    .formula = "a / b"},
    {"__frcp_rn",   "f(f)",     .formula = "1 / a"},
    {"__drcp_rn",   "d(d)",     .formula = "1 / a"},
    {"__fsqrt_rn",  "f(f)",     .builtin = BUILTIN_SQRT},
    {"__dsqrt_rn",  "d(d)",     .builtin = BUILTIN_SQRT},
    {"__frsqrt_rn", "f(f)",     .builtin = BUILTIN_RSQRT},
    {"__double2hiint",   "i(d)",  .formula = "bits(a) >> 32", .needs_double = true},
    {"__double2loint",   "i(d)",  .formula = "bits(a)", .needs_double = true},
    {"__hiloint2double", "d(uu)", .formula = "from_bits(ulong(a) << 32 | b)", .needs_double = true},

    /* A float holds more than twice a half's bits, so one operation through it rounds as if directly. */
    {"__hadd2", "y(yy)", .formula = "a + b"},
    HALF_AND_PAIR("__hsub", "__hsub2", "H(HH)",  .formula = "a - b"),
    HALF_AND_PAIR("__hmul", "__hmul2", "H(HH)",  .formula = "a * b"),
    HALF_AND_PAIR("__hdiv", "__h2div", "H(HH)",  .formula = "a / b"),
    HALF_AND_PAIR("__hfma", "__hfma2", "H(HHH)", .formula = "fma(a, b, c)"),
    HALF_AND_PAIR("__hadd_rn",   "__hadd2_rn",   "H(HH)",  .formula = "a + b"),
    HALF_AND_PAIR("__hsub_rn",   "__hsub2_rn",   "H(HH)",  .formula = "a - b"),
    HALF_AND_PAIR("__hmul_rn",   "__hmul2_rn",   "H(HH)",  .formula = "a * b"),
    HALF_AND_PAIR("__hadd_sat",  "__hadd2_sat",  "H(HH)",  .formula = "clamp(a + b, 0, 1)"),
    HALF_AND_PAIR("__hsub_sat",  "__hsub2_sat",  "H(HH)",  .formula = "clamp(a - b, 0, 1)"),
    HALF_AND_PAIR("__hmul_sat",  "__hmul2_sat",  "H(HH)",  .formula = "clamp(a * b, 0, 1)"),
    HALF_AND_PAIR("__hfma_sat",  "__hfma2_sat",  "H(HHH)", .formula = "clamp(fma(a, b, c), 0, 1)"),
    HALF_AND_PAIR("__hfma_relu", "__hfma2_relu", "H(HHH)", .formula = "sum = fma(a, b, c); sum < 0 ? 0 : sum",
                  .by_lane = true),
    HALF_AND_PAIR("__hneg", "__hneg2", "H(H)",   .formula = "-a"),
    HALF_AND_PAIR("__habs", "__habs2", "H(H)",   .formula = "abs(a)"),
    HALF_AND_PAIR("__hmin", "__hmin2", "H(HH)",  .formula = "min(a, b)"),
    HALF_AND_PAIR("__hmax", "__hmax2", "H(HH)",  .formula = "max(a, b)"),
    HALF_AND_PAIR("hrcp",   "h2rcp",   "H(H)",   .formula = "1 / a"),
    HALF_MATHEMATICS("sqrt"),  HALF_MATHEMATICS("rsqrt"), HALF_MATHEMATICS("exp"),   HALF_MATHEMATICS("exp2"),
    HALF_MATHEMATICS("exp10"), HALF_MATHEMATICS("log"),   HALF_MATHEMATICS("log2"),  HALF_MATHEMATICS("log10"),
    HALF_MATHEMATICS("sin"),   HALF_MATHEMATICS("cos"),   HALF_MATHEMATICS("tanh"),  HALF_MATHEMATICS("ceil"),
    HALF_MATHEMATICS("floor"), HALF_MATHEMATICS("trunc"), HALF_MATHEMATICS("rint"),
    HALF_COMPARISON("eq", "=="), HALF_COMPARISON("lt", "<"), HALF_COMPARISON("le", "<="),
    HALF_COMPARISON("gt", ">"),  HALF_COMPARISON("ge", ">="),
    {"__hne",             "b(hh)", .formula = "a < b || a > b"},
    {"__hisnan",          "b(h)",  .formula = "isnan(a)"},
    {"__hisinf",          "i(h)",  .formula = "isinf(a) ? (a < 0 ? -1 : 1) : 0"},
    {"__half2half2",      "y(h)",  .formula = "a"},
    {"__float2half2_rn",  "y(f)",  .formula = "a"},
    {"__halves2half2",    "y(hh)", .formula = "R(a, b)"},
    {"__floats2half2_rn", "y(ff)", .formula = "R(a, b)"},
    {"__float22half2_rn", "y(z)",  .formula = "a"},
    {"__half22float2",    "z(y)",  .formula = "a"},
    {"__low2half",        "h(y)",  .formula = "a.x"},
    {"__high2half",       "h(y)",  .formula = "a.y"},
    {"__low2float",       "f(y)",  .formula = "a.x"},
    {"__high2float",      "f(y)",  .formula = "a.y"},
    {"__low2half2",       "y(y)",  .formula = "a.x"},
    {"__high2half2",      "y(y)",  .formula = "a.y"},
    {"__lows2half2",      "y(yy)", .formula = "R(a.x, b.x)"},
    {"__highs2half2",     "y(yy)", .formula = "R(a.y, b.y)"},
    {"__lowhigh2highlow", "y(y)",  .formula = "R(a.y, a.x)"},
};
// clang-format on

const FunctionTable cuda_mathematics = {mathematics_rows, COUNT_OF(mathematics_rows)};
const FunctionTable cuda_functions = {rows, COUNT_OF(rows)};
