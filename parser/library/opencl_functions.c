/* The builtin functions of OpenCL C 1.2, in the order of its section 6.12. Conversions and vload are families
 * (conversions.c, transfers.c), and the mathematics that C has too is in the IR and in common.c. */
#include "parser/library/catalog.h"

enum { AXES = 3 };

/* ---- Work-items ---- */

/* A row's `quantity` is a Coordinate, or GLOBAL_SIZE for the product of the grid's size and the block's. */
enum { GLOBAL_SIZE = COORDINATE_LANE + 1 };

static Expression *along_axis(const PendingCall *call, int quantity, uint64_t axis)
{
    Module *module = call->module;
    if (axis >= AXES) {
        bool is_size =
            quantity == GLOBAL_SIZE || quantity == COORDINATE_BLOCK_SIZE || quantity == COORDINATE_GRID_SIZE;
        return ir_integer(module, type_scalar(TYPE_UINT), is_size, call->span);
    }
    if (quantity == GLOBAL_SIZE)
        return ir_binary(module, OPERATION_MULTIPLY, along_axis(call, COORDINATE_GRID_SIZE, axis),
                         along_axis(call, COORDINATE_BLOCK_SIZE, axis));
    return ir_coordinate(module, (Coordinate)quantity, (unsigned)axis, call->span);
}

static Expression *build_work_item(PendingCall *call)
{
    Module *module = call->module;
    int quantity = call->callee->row.quantity;
    int64_t axis = 0;
    if (constant_value(call->operands[0], &axis))
        return ir_convert(module, along_axis(call, quantity, (uint64_t)axis), call->result);
    Expression *chosen = reusable(call, "dimension", call->operands[0]);
    Expression *value = along_axis(call, quantity, AXES);
    for (axis = AXES - 1; axis >= 0; axis--)
        value = ir_select(module,
                          ir_binary(module, OPERATION_EQUAL, copy_of(call, chosen),
                                    ir_integer(module, chosen->type, axis, call->span)),
                          along_axis(call, quantity, (uint64_t)axis), value);
    return ir_convert(module, value, call->result);
}

/* A launch of kcc has three dimensions, so this counts up to the last that is in use. */
static Expression *build_work_dimensions(PendingCall *call)
{
    Expression *sizes[] = {along_axis(call, GLOBAL_SIZE, 1), along_axis(call, GLOBAL_SIZE, 2)};
    return expand_formula(
        call, (LibraryFormula){"b > 1 ? 3 : a > 1 ? 2 : 1", call->result, false, COUNT_OF(sizes), sizes});
}

/* The row's quantity is the coordinate, and x runs fastest. */
static Expression *build_linear_id(PendingCall *call)
{
    Module *module = call->module;
    int quantity = call->callee->row.quantity;
    int size = quantity == COORDINATE_GLOBAL ? GLOBAL_SIZE : COORDINATE_BLOCK_SIZE;
    const Type *type = quantity == COORDINATE_GLOBAL ? call->result : type_scalar(TYPE_UINT);
    Expression *id = ir_convert(module, along_axis(call, quantity, AXES - 1), type);
    for (uint64_t axis = AXES - 1; axis-- > 0;) {
        id =
            ir_binary(module, OPERATION_MULTIPLY, id, ir_convert(module, along_axis(call, size, axis), type));
        id = ir_binary(module, OPERATION_ADD, id, ir_convert(module, along_axis(call, quantity, axis), type));
    }
    return ir_convert(module, id, call->result);
}

/* ---- Functions whose types no signature can state ---- */

static Expression *build_nan(PendingCall *call)
{
    const Type *lane =
        type_lane(call->generic)->size == 8 ? call->library->double_type : type_scalar(TYPE_FLOAT);
    call->result = type_shaped_like(&call->module->types, lane, call->generic);
    return expand_formula(call, formula_for(call, "nan"));
}

static Expression *build_upsample(PendingCall *call)
{
    const Type *lane = type_lane(call->generic);
    if (lane->size == 8)
        return refuse_argument(call, 0, "of an integer type narrower than long");
    call->result = type_shaped_like(&call->module->types, type_integer(2 * lane->size, type_is_signed(lane)),
                                    call->generic);
    return expand_formula(call, formula_for(call, "R(a) << width | R(b)"));
}

/* mul24() and mad24() exist for int and uint alone, so a short or a size_t is converted to one of those. */
static Expression *build_24_bits(PendingCall *call)
{
    if (call->generic->kind != TYPE_VECTOR) {
        call->result = type_scalar(TYPE_INT);
        for (size_t index = 0; index < call->count; index++)
            if (call->arguments[index].value->type->kind == TYPE_UINT)
                call->result = type_scalar(TYPE_UINT);
        for (size_t index = 0; index < call->count; index++)
            call->operands[index] = ir_convert(call->module, call->arguments[index].value, call->result);
    }
    return expand_formula(call, formula_for(call, call->callee->row.formula));
}

static Expression *build_cross(PendingCall *call)
{
    if (call->generic->count != 3 && call->generic->count != 4)
        return refuse_argument(call, 0, "a vector of 3 or 4 lanes");
    return apply_formula(
        call, formula_for(call, "R(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)"));
}

/* any() and all() test the top bit of the lanes joined by the row's formula. */
static Expression *build_lane_test(PendingCall *call)
{
    Expression *vector =
        call->generic->kind == TYPE_VECTOR ? reusable(call, "value", call->operands[0]) : call->operands[0];
    const Type *type = integers_like(call->library, type_lane(call->generic), true);
    Expression *pair[] = {ir_convert(call->module, ir_lane(call->module, copy_of(call, vector), 0), type),
                          NULL};
    for (unsigned lane = 1; lane < type_lane_count(call->generic); lane++) {
        pair[1] = ir_convert(call->module, ir_lane(call->module, copy_of(call, vector), lane), type);
        pair[0] = expand_formula(call, (LibraryFormula){call->callee->row.formula,
                                                        promoted_type(call->library, type), false, 2, pair});
    }
    return expand_formula(call, (LibraryFormula){"a < 0", call->result, false, 1, pair});
}

static Expression *build_select(PendingCall *call)
{
    return expand_formula(
        call, formula_for(call, call->generic->kind == TYPE_VECTOR ? "signed(c) < 0 ? b : a" : "c ? b : a"));
}

/* The lane of `vector` that the low bits of `index` pick. */
static Expression *pick_lane(const PendingCall *call, const Expression *vector, const Expression *index)
{
    Module *module = call->module;
    const Type *type = type_scalar(TYPE_UINT);
    uint64_t last = vector->type->count - 1;
    int64_t constant = 0;
    if (constant_value(index, &constant))
        return ir_lane(module, copy_of(call, vector), (unsigned)((uint64_t)constant & last));
    Expression *lane = ir_binary(module, OPERATION_BIT_AND, ir_convert(module, copy_of(call, index), type),
                                 ir_integer(module, type, (int64_t)last, call->span));
    return ir_load(module, ir_element(module, copy_of(call, vector->operands[0]), lane));
}

static Expression *build_shuffle(PendingCall *call)
{
    Module *module = call->module;
    size_t mask_index = call->count - 1;
    for (size_t index = 0; index < call->count; index++) {
        Expression **operand = &call->operands[index];
        if ((*operand)->type->kind != TYPE_VECTOR || (*operand)->type->count == 3 ||
            (index == mask_index && !type_is_integer((*operand)->type->element)))
            return refuse_argument(call, index,
                                   index == mask_index ? "a vector of 2, 4, 8 or 16 integers"
                                                       : "a vector of 2, 4, 8 or 16 lanes");
        if (index < mask_index || (*operand)->kind != EXPRESSION_COMPOSE)
            *operand = (*operand)->kind == EXPRESSION_LOAD ? reusable(call, "value", *operand)
                                                           : ir_spill(module, call->block, "value", *operand);
    }
    const Expression *mask = call->operands[mask_index];
    const Type *lane_type = call->generic->element;
    Expression *result =
        ir_expression(module, EXPRESSION_COMPOSE, type_shaped_like(&module->types, lane_type, mask->type),
                      call->span, mask->type->count, NULL);
    for (unsigned lane = 0; lane < result->operand_count; lane++) {
        Expression *index = reusable(call, "index", ir_lane(module, copy_of(call, mask), lane));
        result->operands[lane] = pick_lane(call, call->operands[0], index);
        if (mask_index == 1)
            continue;
        Expression *choice[] = {
            result->operands[lane], pick_lane(call, call->operands[1], index), index,
            ir_integer(module, type_scalar(TYPE_INT), (int64_t)call->generic->count, call->span)};
        result->operands[lane] = expand_formula(
            call, (LibraryFormula){"c & d ? b : a", lane_type, false, COUNT_OF(choice), choice});
    }
    return result;
}

/* Scales a vector whose squares would overflow or lose bits, by a power of two. */
#define SCALED                                         \
    "squares = dot(a, a); tiny = smallest / epsilon; " \
    "scale = squares < tiny ? 1 / tiny : isinf(squares) ? tiny : 1.0; scaled = a * scale; "

/* A function that the device may compute roughly, under both of its names. */
#define QUICK(name, signature, ...)           \
    {"native_" name, signature, __VA_ARGS__}, \
    {                                         \
        "half_" name, signature, __VA_ARGS__  \
    }

// clang-format off
static const Row rows[] = {
    {"get_enqueued_local_size", "m(u)", .build = build_work_item, .quantity = COORDINATE_BLOCK_SIZE},
    {"get_global_linear_id",    "m()",  .build = build_linear_id, .quantity = COORDINATE_GLOBAL},
    {"get_local_linear_id",     "m()",  .build = build_linear_id, .quantity = COORDINATE_THREAD},
    {"get_work_dim",      "u()",  .build = build_work_dimensions},
    {"get_global_size",   "m(u)", .build = build_work_item, .quantity = GLOBAL_SIZE},
    {"get_global_id",     "m(u)", .build = build_work_item, .quantity = COORDINATE_GLOBAL},
    {"get_local_size",    "m(u)", .build = build_work_item, .quantity = COORDINATE_BLOCK_SIZE},
    {"get_local_id",      "m(u)", .build = build_work_item, .quantity = COORDINATE_THREAD},
    {"get_num_groups",    "m(u)", .build = build_work_item, .quantity = COORDINATE_GRID_SIZE},
    {"get_group_id",      "m(u)", .build = build_work_item, .quantity = COORDINATE_BLOCK},
    {"get_global_offset", "m(u)", .formula = "0"},

    {"acospi",   "F(F)",   .formula = "acos(a) / pi"},
    {"asinpi",   "F(F)",   .formula = "asin(a) / pi"},
    {"atanpi",   "F(F)",   .formula = "atan(a) / pi"},
    {"atan2pi",  "F(FF)",  .formula = "atan2(a, b) / pi"},
    {"tanpi",    "F(F)",   .formula = "sinpi(a) / cospi(a)"},
    {"mad",      "F(FFF)", .formula = "a * b + c"},
    {"sincos",   "F(F*F)", .formula = "*b = cos(a); sin(a)"},
    {"nan",      "_(I)",   .build = build_nan},
    {"ilogb",    "n(F)",   "isnan(a) ? highest : ilogb(a)", .by_lane = true},
    {"fract",    "F(F*F)", "whole = floor(a); *b = whole; "
                           "isinf(a) ? copysign(0.0, a) : isnan(a) || a == 0 ? a : min(a - whole, 1 - epsilon / 2)",
                           .by_lane = true},
    {"lgamma_r", "F(F*n)", "whole = floor(a); *b = a > 0 ? 1 : a == whole ? 0 : fmod(whole, 2) == 0 ? 1 : -1; lgamma(a)",
                           .by_lane = true},
    {"maxmag",   "F(FF)",  "abs(a) > abs(b) ? a : abs(b) > abs(a) ? b : max(a, b)", .by_lane = true},
    {"minmag",   "F(FF)",  "abs(a) < abs(b) ? a : abs(b) < abs(a) ? b : min(a, b)", .by_lane = true},
    {"pown",     "F(Fn)",  "power = pow(abs(a), T(b)); b & 1 ? copysign(power, a) : power", .by_lane = true},
    {"powr",     "F(FF)",  "is_void = b == 0 && (a == 0 || isinf(a)) || a == 1 && isinf(b); "
                           "!(a >= 0) || isnan(b) || is_void ? nan : pow(abs(a), b)", .by_lane = true},
    /* The second factor makes up for the rounding of 1 / b. */
    {"rootn",    "F(Fn)",  "exponent = 1 / T(b); rough = pow(abs(a), exponent); "
                           "lost = isfinite(a) && a != 0 ? fma(-exponent, T(b), 1) * exponent * log(abs(a)) : 0.0; "
                           "root = rough * (1 + lost); b & 1 ? copysign(root, a) : b == 0 || a < 0 ? nan : root",
                           .by_lane = true},
    QUICK("cos",    "G(G)",  .builtin = BUILTIN_FAST_COS),
    QUICK("divide", "G(GG)", .builtin = BUILTIN_FAST_DIVIDE),
    QUICK("exp",    "G(G)",  .builtin = BUILTIN_FAST_EXP),
    QUICK("exp2",   "G(G)",  .builtin = BUILTIN_FAST_EXP2),
    QUICK("exp10",  "G(G)",  .builtin = BUILTIN_EXP10),
    QUICK("log",    "G(G)",  .builtin = BUILTIN_FAST_LOG),
    QUICK("log2",   "G(G)",  .builtin = BUILTIN_FAST_LOG2),
    QUICK("log10",  "G(G)",  .builtin = BUILTIN_LOG10),
    QUICK("powr",   "G(GG)", .builtin = BUILTIN_FAST_POW),
    QUICK("recip",  "G(G)",  .formula = "fast_divide(1.0, a)"),
    QUICK("rsqrt",  "G(G)",  .builtin = BUILTIN_FAST_RSQRT),
    QUICK("sin",    "G(G)",  .builtin = BUILTIN_FAST_SIN),
    QUICK("sqrt",   "G(G)",  .builtin = BUILTIN_FAST_SQRT),
    QUICK("tan",    "G(G)",  .builtin = BUILTIN_FAST_TAN),

    {"abs",      "U(I)",   .builtin = BUILTIN_ABS},
    {"abs_diff", "U(II)",  .formula = "unsigned(max(a, b)) - unsigned(min(a, b))"},
    {"hadd",     "I(II)",  .formula = "(a >> 1) + (b >> 1) + (a & b & 1)"},
    {"rhadd",    "I(II)",  .formula = "(a >> 1) + (b >> 1) + ((a | b) & 1)"},
    {"clz",      "I(I)",   .builtin = BUILTIN_CLZ},
    {"ctz",      "I(I)",   .formula = "popcount(unsigned(T(~a & (unsigned(a) - 1))))"},
    {"popcount", "I(I)",   .builtin = BUILTIN_POPCOUNT},
    {"mul_hi",   "I(II)",  .builtin = BUILTIN_MULTIPLY_HIGH},
    {"mad_hi",   "I(III)", .formula = "unsigned(mul_hi(a, b)) + unsigned(c)"},
    {"mul24",    "I(II)",  "a * b", .build = build_24_bits},
    {"mad24",    "I(III)", "a * b + c", .build = build_24_bits},
    {"rotate",   "I(II)",  .formula = "count = unsigned(b) & (width - 1); value = unsigned(a); "
                                      "value << count | value >> (width - count)"},
    {"upsample", "_(IU)",  .build = build_upsample},
    {"add_sat",  "I(II)",  "b > 0 ? (a > highest - b ? highest : a + b) : (b < 0 && a < lowest - b ? lowest : a + b)",
                           .by_lane = true},
    {"sub_sat",  "I(II)",  "b > 0 ? (a < lowest + b ? lowest : a - b) : (a > highest + b ? highest : a - b)",
                           .by_lane = true},
    /* The sum is taken in twice the width, and fits if its high half only repeats its sign. */
    {"mad_sat",  "I(III)", "low = unsigned(R(ulong(a) * ulong(b))); sum = unsigned(R(low + unsigned(c))); "
                           "high = mul_hi(a, b) + (sum < low) - (c < 0); "
                           "high == -(R(sum) < 0) ? R(sum) : high < 0 ? lowest : highest", .by_lane = true},

    {"min",        "N(NN)",  .builtin = BUILTIN_MIN},
    {"max",        "N(NN)",  .builtin = BUILTIN_MAX},
    {"clamp",      "N(NNN)", .builtin = BUILTIN_CLAMP},
    {"mix",        "F(FFF)", .builtin = BUILTIN_MIX},
    {"degrees",    "F(F)",   .formula = "a * (180 / pi)"},
    {"radians",    "F(F)",   .formula = "a * (pi / 180)"},
    {"smoothstep", "F(FFF)", .formula = "t = clamp((c - a) / (b - a), 0, 1); t * t * (3 - 2 * t)"},
    {"step",       "F(FF)",  "b < a ? 0.0 : 1.0", .by_lane = true},
    {"sign",       "F(F)",   "isnan(a) ? 0.0 : a == 0 ? a : copysign(1.0, a)", .by_lane = true},

    {"cross",          "F(FF)", .build = build_cross},
    {"dot",            "e(FF)", .builtin = BUILTIN_DOT},
    {"length",         "e(F)",  .formula = SCALED "scale == 1 ? sqrt(squares) : sqrt(dot(scaled, scaled)) / scale"},
    {"distance",       "e(FF)", .formula = "length(a - b)"},
    /* Infinite lanes count as 1, and the others then as 0. */
    {"normalize",      "F(F)",  .formula = SCALED "v = isinf(dot(scaled, scaled)) ? trunc(clamp(scaled * tiny, -1, 1)) : scaled; "
                                                  "sum = dot(v, v); sum == 0 ? a : v * rsqrt(sum)"},
    {"fast_length",    "e(G)",  .formula = "fast_sqrt(dot(a, a))"},
    {"fast_distance",  "e(GG)", .formula = "fast_length(a - b)"},
    {"fast_normalize", "G(G)",  .formula = "squares = dot(a, a); squares == 0 ? a : a * fast_rsqrt(squares)"},

    {"isequal",        "R(FF)",  "a == b", .by_lane = true},
    {"isnotequal",     "R(FF)",  "a != b", .by_lane = true},
    {"isgreater",      "R(FF)",  "a > b", .by_lane = true},
    {"isgreaterequal", "R(FF)",  "a >= b", .by_lane = true},
    {"isless",         "R(FF)",  "a < b", .by_lane = true},
    {"islessequal",    "R(FF)",  "a <= b", .by_lane = true},
    {"islessgreater",  "R(FF)",  "a < b || a > b", .by_lane = true},
    {"isfinite",       "R(F)",   "isfinite(a)", .by_lane = true},
    {"isinf",          "R(F)",   "isinf(a)", .by_lane = true},
    {"isnan",          "R(F)",   "isnan(a)", .by_lane = true},
    {"isnormal",       "R(F)",   "isfinite(a) && abs(a) >= smallest", .by_lane = true},
    {"isordered",      "R(FF)",  "!isnan(a) && !isnan(b)", .by_lane = true},
    {"isunordered",    "R(FF)",  "isnan(a) || isnan(b)", .by_lane = true},
    {"signbit",        "R(F)",   "signbit(a)", .by_lane = true},
    {"any",            "i(I)",   "a | b", .build = build_lane_test},
    {"all",            "i(I)",   "a & b", .build = build_lane_test},
    {"bitselect",      "A(AAA)", .formula = "from_bits(bits(a) & ~bits(c) | bits(b) & bits(c))"},
    {"select",         "A(AAC)", .build = build_select, .by_lane = true},

    {"async_work_group_copy",         "u(ppm_)",  .build = build_group_copy},
    {"async_work_group_strided_copy", "u(ppmm_)", .build = build_group_copy},
    {"wait_group_events",             "v(i_)",    .build = build_group_wait},
    {"prefetch",                      "v(pm)",    .formula = ""},

    {"atomic_add",     "W(PW)",  .builtin = BUILTIN_ATOMIC_ADD},
    {"atomic_sub",     "W(PW)",  .builtin = BUILTIN_ATOMIC_SUB},
    {"atomic_xchg",    "S(PS)",  .builtin = BUILTIN_ATOMIC_EXCHANGE},
    {"atomic_inc",     "W(P)",   .formula = "atomic_add(a, 1)"},
    {"atomic_dec",     "W(P)",   .formula = "atomic_sub(a, 1)"},
    {"atomic_cmpxchg", "W(PWW)", .builtin = BUILTIN_ATOMIC_CAS},
    {"atomic_min",     "W(PW)",  .builtin = BUILTIN_ATOMIC_MIN},
    {"atomic_max",     "W(PW)",  .builtin = BUILTIN_ATOMIC_MAX},
    {"atomic_and",     "W(PW)",  .builtin = BUILTIN_ATOMIC_AND},
    {"atomic_or",      "W(PW)",  .builtin = BUILTIN_ATOMIC_OR},
    {"atomic_xor",     "W(PW)",  .builtin = BUILTIN_ATOMIC_XOR},

    {"shuffle",  "_(A_)",  .build = build_shuffle},
    {"shuffle2", "_(AA_)", .build = build_shuffle},
    {"printf",   "i(s.)",  .build = build_printf},
};
// clang-format on

const FunctionTable opencl_functions = {rows, COUNT_OF(rows)};
