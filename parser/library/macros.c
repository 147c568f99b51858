/* The predefined macros of each dialect, and the headers that need not exist. */
#include "parser/library/catalog.h"
#include "support/text.h"

#include <stdlib.h>

/* One definition to a line, without its `#define`. */
static const char every_dialect[] = "__KCC__ 1\n"
                                    "__ORDER_LITTLE_ENDIAN__ 1234\n"
                                    "__ORDER_BIG_ENDIAN__ 4321\n"
                                    "__ORDER_PDP_ENDIAN__ 3412\n"
                                    "__BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__\n"
                                    "NULL ((void *)0)\n"
                                    "offsetof(type, member) __builtin_offsetof(type, member)\n"
                                    "__has_attribute(name) 0\n"
                                    "__has_builtin(name) 0\n"
                                    "CHAR_BIT 8\n"
                                    "CHAR_MIN (-128)\n"
                                    "CHAR_MAX 127\n"
                                    "SCHAR_MIN (-128)\n"
                                    "SCHAR_MAX 127\n"
                                    "UCHAR_MAX 255\n"
                                    "SHRT_MIN (-32768)\n"
                                    "SHRT_MAX 32767\n"
                                    "USHRT_MAX 65535\n"
                                    "INT_MIN (-2147483647 - 1)\n"
                                    "INT_MAX 2147483647\n"
                                    "UINT_MAX 0xffffffffU\n"
                                    "LONG_MIN (-0x7fffffffffffffffL - 1)\n"
                                    "LONG_MAX 0x7fffffffffffffffL\n"
                                    "ULONG_MAX 0xffffffffffffffffUL\n"
                                    "INFINITY __builtin_inff()\n"
                                    "NAN __builtin_nanf()\n"
                                    "HUGE_VALF __builtin_inff()\n"
                                    "HUGE_VAL __builtin_inf()\n"
                                    "FLT_RADIX 2\n"
                                    "FLT_DIG 6\n"
                                    "FLT_MANT_DIG 24\n"
                                    "FLT_MIN_EXP (-125)\n"
                                    "FLT_MAX_EXP 128\n"
                                    "FLT_MIN_10_EXP (-37)\n"
                                    "FLT_MAX_10_EXP 38\n"
                                    "FLT_MIN 0x1p-126f\n"
                                    "FLT_MAX 0x1.fffffep127f\n"
                                    "FLT_EPSILON 0x1p-23f\n"
                                    "FP_ILOGB0 INT_MIN\n";

/* Under -fdouble=float, those of float stand in. */
static const char *const double_limits[][2] = {
    {"DIG", "15"},
    {"MANT_DIG", "53"},
    {"MIN_EXP", "(-1021)"},
    {"MAX_EXP", "1024"},
    {"MIN_10_EXP", "(-307)"},
    {"MAX_10_EXP", "308"},
    {"MIN", "((double)0x1p-1022)"},
    {"MAX", "((double)0x1.fffffffffffffp1023)"},
    {"EPSILON", "((double)0x1p-52)"},
};

static const char *const mathematical_constants[][2] = {
    {"E", "2.718281828459045235"},        {"LOG2E", "1.442695040888963407"},
    {"LOG10E", "0.434294481903251828"},   {"LN2", "0.693147180559945309"},
    {"LN10", "2.302585092994045684"},     {"PI", "3.141592653589793238"},
    {"PI_2", "1.570796326794896619"},     {"PI_4", "0.785398163397448310"},
    {"1_PI", "0.318309886183790672"},     {"2_PI", "0.636619772367581343"},
    {"2_SQRTPI", "1.128379167095512574"}, {"SQRT2", "1.414213562373095049"},
    {"SQRT1_2", "0.707106781186547524"},
};

static const char c_headers[] = "__STDC__ 1\n"
                                "LLONG_MIN (-0x7fffffffffffffffLL - 1)\n"
                                "LLONG_MAX 0x7fffffffffffffffLL\n"
                                "ULLONG_MAX 0xffffffffffffffffULL\n"
                                "SIZE_MAX ULONG_MAX\n"
                                "INT8_MIN SCHAR_MIN\n"
                                "INT8_MAX SCHAR_MAX\n"
                                "UINT8_MAX UCHAR_MAX\n"
                                "INT16_MIN SHRT_MIN\n"
                                "INT16_MAX SHRT_MAX\n"
                                "UINT16_MAX USHRT_MAX\n"
                                "INT32_MIN INT_MIN\n"
                                "INT32_MAX INT_MAX\n"
                                "UINT32_MAX UINT_MAX\n"
                                "INT64_MIN LONG_MIN\n"
                                "INT64_MAX LONG_MAX\n"
                                "UINT64_MAX ULONG_MAX\n"
                                "INT8_C(value) value\n"
                                "UINT8_C(value) value\n"
                                "INT16_C(value) value\n"
                                "UINT16_C(value) value\n"
                                "INT32_C(value) value\n"
                                "UINT32_C(value) value##U\n"
                                "INT64_C(value) value##L\n"
                                "UINT64_C(value) value##UL\n"
                                "INTMAX_C(value) value##L\n"
                                "UINTMAX_C(value) value##UL\n"
                                "FLT_TRUE_MIN 0x1p-149f\n"
                                "FP_NAN 0\n"
                                "FP_INFINITE 1\n"
                                "FP_ZERO 2\n"
                                "FP_SUBNORMAL 3\n"
                                "FP_NORMAL 4\n";

/* The sizes and types of the machine, as GCC and clang tell them. Nothing names a processor or __int128:
 * code that finds those goes on to use assembly and intrinsics. */
static const char data_model[] = "__LP64__ 1\n"
                                 "_LP64 1\n"
                                 "__CHAR_BIT__ 8\n"
                                 "__SIZEOF_SHORT__ 2\n"
                                 "__SIZEOF_INT__ 4\n"
                                 "__SIZEOF_LONG__ 8\n"
                                 "__SIZEOF_LONG_LONG__ 8\n"
                                 "__SIZEOF_FLOAT__ 4\n"
                                 "__SIZEOF_POINTER__ 8\n"
                                 "__SIZEOF_SIZE_T__ 8\n"
                                 "__SIZEOF_PTRDIFF_T__ 8\n"
                                 "__SIZEOF_WCHAR_T__ 4\n"
                                 "__SCHAR_MAX__ 0x7f\n"
                                 "__SHRT_MAX__ 0x7fff\n"
                                 "__INT_MAX__ 0x7fffffff\n"
                                 "__LONG_MAX__ 0x7fffffffffffffffL\n"
                                 "__LONG_LONG_MAX__ 0x7fffffffffffffffLL\n"
                                 "__WCHAR_MAX__ 0x7fffffff\n"
                                 "__SIZE_MAX__ 0xffffffffffffffffUL\n"
                                 "__PTRDIFF_MAX__ 0x7fffffffffffffffL\n"
                                 "__INTPTR_MAX__ 0x7fffffffffffffffL\n"
                                 "__UINTPTR_MAX__ 0xffffffffffffffffUL\n"
                                 "__INTMAX_MAX__ 0x7fffffffffffffffL\n"
                                 "__UINTMAX_MAX__ 0xffffffffffffffffUL\n"
                                 "__SIZE_TYPE__ unsigned long\n"
                                 "__PTRDIFF_TYPE__ long\n"
                                 "__INTPTR_TYPE__ long\n"
                                 "__UINTPTR_TYPE__ unsigned long\n"
                                 "__INTMAX_TYPE__ long\n"
                                 "__UINTMAX_TYPE__ unsigned long\n"
                                 "__WCHAR_TYPE__ int\n"
                                 "__CHAR16_TYPE__ unsigned short\n"
                                 "__CHAR32_TYPE__ unsigned\n"
                                 "__INT8_TYPE__ signed char\n"
                                 "__UINT8_TYPE__ unsigned char\n"
                                 "__INT8_MAX__ 0x7f\n"
                                 "__UINT8_MAX__ 0xff\n"
                                 "__INT16_TYPE__ short\n"
                                 "__UINT16_TYPE__ unsigned short\n"
                                 "__INT16_MAX__ 0x7fff\n"
                                 "__UINT16_MAX__ 0xffff\n"
                                 "__INT32_TYPE__ int\n"
                                 "__UINT32_TYPE__ unsigned int\n"
                                 "__INT32_MAX__ 0x7fffffff\n"
                                 "__UINT32_MAX__ 0xffffffffU\n"
                                 "__INT64_TYPE__ long\n"
                                 "__UINT64_TYPE__ unsigned long\n"
                                 "__INT64_MAX__ 0x7fffffffffffffffL\n"
                                 "__UINT64_MAX__ 0xffffffffffffffffUL\n"
                                 "__FLT_MANT_DIG__ 24\n"
                                 "__FLT_MIN__ 0x1p-126f\n"
                                 "__FLT_MAX__ 0x1.fffffep127f\n"
                                 "__FLT_EPSILON__ 0x1p-23f\n"
                                 "__FLT_DENORM_MIN__ 0x1p-149f\n";

static const char double_model[] = "__SIZEOF_DOUBLE__ 8\n"
                                   "__DBL_MANT_DIG__ 53\n"
                                   "__DBL_MIN__ 0x1p-1022\n"
                                   "__DBL_MAX__ 0x1.fffffffffffffp1023\n"
                                   "__DBL_EPSILON__ 0x1p-52\n"
                                   "__DBL_DENORM_MIN__ 0x1p-1074\n"
                                   "__DBL_DECIMAL_DIG__ 17\n";

static const char double_as_float_model[] = "__SIZEOF_DOUBLE__ 4\n"
                                            "__DBL_MANT_DIG__ __FLT_MANT_DIG__\n"
                                            "__DBL_MIN__ __FLT_MIN__\n"
                                            "__DBL_MAX__ __FLT_MAX__\n"
                                            "__DBL_EPSILON__ __FLT_EPSILON__\n"
                                            "__DBL_DENORM_MIN__ __FLT_DENORM_MIN__\n"
                                            "__DBL_DECIMAL_DIG__ 9\n";

/* The rest of C's headers. A .k file may have taken these names for itself. */
static const char more_c_headers[] = "INTPTR_MIN LONG_MIN\n"
                                     "INTPTR_MAX LONG_MAX\n"
                                     "INTMAX_MIN LONG_MIN\n"
                                     "INTMAX_MAX LONG_MAX\n"
                                     "PTRDIFF_MIN LONG_MIN\n"
                                     "PTRDIFF_MAX LONG_MAX\n"
                                     "WCHAR_MIN INT_MIN\n"
                                     "WCHAR_MAX INT_MAX\n"
                                     "UINTPTR_MAX ULONG_MAX\n"
                                     "UINTMAX_MAX ULONG_MAX\n"
                                     "SSIZE_MAX LONG_MAX\n"
                                     "FLT_EVAL_METHOD 0\n"
                                     "FLT_HAS_SUBNORM 1\n"
                                     "DBL_HAS_SUBNORM 1\n"
                                     "FP_ILOGBNAN INT_MIN\n"
                                     "INT_LEAST8_MIN INT8_MIN\n"
                                     "INT_LEAST8_MAX INT8_MAX\n"
                                     "UINT_LEAST8_MAX UINT8_MAX\n"
                                     "INT_LEAST16_MIN INT16_MIN\n"
                                     "INT_LEAST16_MAX INT16_MAX\n"
                                     "UINT_LEAST16_MAX UINT16_MAX\n"
                                     "INT_LEAST32_MIN INT32_MIN\n"
                                     "INT_LEAST32_MAX INT32_MAX\n"
                                     "UINT_LEAST32_MAX UINT32_MAX\n"
                                     "INT_LEAST64_MIN INT64_MIN\n"
                                     "INT_LEAST64_MAX INT64_MAX\n"
                                     "UINT_LEAST64_MAX UINT64_MAX\n"
                                     "INT_FAST8_MIN INT8_MIN\n"
                                     "INT_FAST8_MAX INT8_MAX\n"
                                     "UINT_FAST8_MAX UINT8_MAX\n"
                                     "INT_FAST16_MIN INT64_MIN\n"
                                     "INT_FAST16_MAX INT64_MAX\n"
                                     "UINT_FAST16_MAX UINT64_MAX\n"
                                     "INT_FAST32_MIN INT64_MIN\n"
                                     "INT_FAST32_MAX INT64_MAX\n"
                                     "UINT_FAST32_MAX UINT64_MAX\n"
                                     "INT_FAST64_MIN INT64_MIN\n"
                                     "INT_FAST64_MAX INT64_MAX\n"
                                     "UINT_FAST64_MAX UINT64_MAX\n"
                                     "FLT_DECIMAL_DIG 9\n"
                                     "DBL_DECIMAL_DIG __DBL_DECIMAL_DIG__\n"
                                     "DBL_TRUE_MIN __DBL_DENORM_MIN__\n";

static const char cplusplus_features[] = "__cpp_aggregate_bases 201603L\n"
                                         "__cpp_aggregate_nsdmi 201304L\n"
                                         "__cpp_alias_templates 200704L\n"
                                         "__cpp_attributes 200809L\n"
                                         "__cpp_binary_literals 201304L\n"
                                         "__cpp_constexpr 201603L\n"
                                         "__cpp_decltype 200707L\n"
                                         "__cpp_decltype_auto 201304L\n"
                                         "__cpp_deduction_guides 201703L\n"
                                         "__cpp_delegating_constructors 200604L\n"
                                         "__cpp_digit_separators 201309L\n"
                                         "__cpp_fold_expressions 201603L\n"
                                         "__cpp_generic_lambdas 201304L\n"
                                         "__cpp_hex_float 201603L\n"
                                         "__cpp_if_constexpr 201606L\n"
                                         "__cpp_init_captures 201304L\n"
                                         "__cpp_initializer_lists 200806L\n"
                                         "__cpp_inline_variables 201606L\n"
                                         "__cpp_lambdas 200907L\n"
                                         "__cpp_nested_namespace_definitions 201411L\n"
                                         "__cpp_nontype_template_parameter_auto 201606L\n"
                                         "__cpp_nsdmi 200809L\n"
                                         "__cpp_range_based_for 201603L\n"
                                         "__cpp_raw_strings 200710L\n"
                                         "__cpp_return_type_deduction 201304L\n"
                                         "__cpp_rvalue_references 200610L\n"
                                         "__cpp_static_assert 201411L\n"
                                         "__cpp_structured_bindings 201606L\n"
                                         "__cpp_unicode_characters 201411L\n"
                                         "__cpp_variable_templates 201304L\n"
                                         "__cpp_variadic_templates 200704L\n";

static const char k_only[] = "__STDC_VERSION__ 199901L\n"
                             "__STDC_HOSTED__ 0\n";

static const char opencl_only[] = "__OPENCL_VERSION__ 120\n"
                                  "__OPENCL_C_VERSION__ 120\n"
                                  "CL_VERSION_1_0 100\n"
                                  "CL_VERSION_1_1 110\n"
                                  "CL_VERSION_1_2 120\n"
                                  "CL_VERSION_2_0 200\n"
                                  "CL_VERSION_3_0 300\n"
                                  "__ENDIAN_LITTLE__ 1\n"
                                  "__LITTLE_ENDIAN__ 1\n"
                                  "__STDC__ 1\n"
                                  "__STDC_VERSION__ 199901L\n"
                                  "HALF_DIG 3\n"
                                  "HALF_MANT_DIG 11\n"
                                  "HALF_RADIX 2\n"
                                  "HALF_MIN_EXP (-13)\n"
                                  "HALF_MAX_EXP 16\n"
                                  "HALF_MIN_10_EXP (-4)\n"
                                  "HALF_MAX_10_EXP 4\n"
                                  "__kernel_exec(size, type) __kernel\n"
                                  "kernel_exec(size, type) __kernel\n"
                                  "CLK_LOCAL_MEM_FENCE 1\n"
                                  "CLK_GLOBAL_MEM_FENCE 2\n"
                                  "CLK_IMAGE_MEM_FENCE 4\n"
                                  "MAXFLOAT FLT_MAX\n"
                                  "HALF_MAX 65504.0h\n"
                                  "HALF_MIN 0x1p-14h\n"
                                  "HALF_EPSILON 0x1p-10h\n"
                                  "FP_ILOGBNAN INT_MAX\n"
                                  "cl_khr_byte_addressable_store 1\n"
                                  "cl_khr_global_int32_base_atomics 1\n"
                                  "cl_khr_global_int32_extended_atomics 1\n"
                                  "cl_khr_local_int32_base_atomics 1\n"
                                  "cl_khr_local_int32_extended_atomics 1\n"
                                  "cl_khr_subgroups 1\n"
                                  "cl_khr_subgroup_ballot 1\n"
                                  "cl_khr_subgroup_clustered_reduce 1\n"
                                  "cl_khr_subgroup_extended_types 1\n"
                                  "cl_khr_subgroup_non_uniform_arithmetic 1\n"
                                  "cl_khr_subgroup_non_uniform_vote 1\n"
                                  "cl_khr_subgroup_rotate 1\n"
                                  "cl_khr_subgroup_shuffle 1\n"
                                  "cl_khr_subgroup_shuffle_relative 1\n"
                                  "cl_intel_subgroups 1\n"
                                  "cl_intel_required_subgroup_size 1\n";

/* A kernel that tests for these can choose what Metal is able to run. */
static const char opencl_64_bits[] = "cl_khr_fp64 1\n"
                                     "cl_khr_int64_base_atomics 1\n"
                                     "cl_khr_int64_extended_atomics 1\n";

static const char cuda_only[] = "__cplusplus 201703L\n"
                                "__CUDACC__ 1\n"
                                "__NVCC__ 1\n"
                                "__has_cpp_attribute(name) 0\n"
                                "__CUDACC_VER_MAJOR__ 12\n"
                                "__CUDACC_VER_MINOR__ 0\n"
                                "__CUDACC_VER_BUILD__ 0\n"
                                "__CUDA_ARCH_LIST__ __CUDA_ARCH__\n"
                                "__STDC_HOSTED__ 1\n"
                                "CUDART_VERSION 12000\n"
                                "CUDA_VERSION 12000\n"
                                "__linux__ 1\n"
                                "__GNUC__ 12\n"
                                "__GNUC_MINOR__ 0\n"
                                "__GNUC_PATCHLEVEL__ 0\n"
                                "__GNUG__ 12\n"
                                "__unix__ 1\n"
                                "__WORDSIZE 64\n"
                                "__FLOAT_WORD_ORDER__ __BYTE_ORDER__\n"
                                "__SIZEOF_LONG_DOUBLE__ 16\n"
                                "MAXFLOAT FLT_MAX\n"
                                "RAND_MAX INT_MAX\n"
                                "CUDART_INF_F __builtin_inff()\n"
                                "CUDART_INF __builtin_inf()\n"
                                "CUDART_NAN_F __builtin_nanf()\n"
                                "CUDART_NAN __builtin_nan()\n"
                                "CUDART_MAX_NORMAL_F FLT_MAX\n"
                                "CUDART_ZERO_FP16 __ushort_as_half(0)\n"
                                "CUDART_ONE_FP16 __ushort_as_half(0x3c00)\n"
                                "CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)\n"
                                "CUDART_INF_FP16 __ushort_as_half(0x7c00)\n"
                                "CUDART_PI M_PI\n"
                                "CUDART_NEG_ZERO (-0.0)\n"
                                "CUDART_NEG_ZERO_F (-0.0f)\n"
                                "CUDART_MIN_DENORM 4.9406564584124654e-324\n"
                                "CUDART_MIN_DENORM_F 1.401298464e-45f\n"
                                "CUDART_NORM_HUGE_F 3.402823466e38f\n"
                                "CUDART_ZERO 0.0\n"
                                "CUDART_ZERO_F 0.0f\n"
                                "CUDART_ONE 1.0\n"
                                "CUDART_ONE_F 1.0f\n"
                                "CUDART_THIRD 0.3333333333333333\n"
                                "CUDART_THIRD_F 0.333333333f\n"
                                "CUDART_SQRT_TWO 1.4142135623730951\n"
                                "CUDART_SQRT_HALF 0.7071067811865476\n"
                                "CUDART_PIO2 1.5707963267948966\n"
                                "CUDART_PIO4 0.7853981633974483\n"
                                "CUDART_3PIO4 2.356194490192345\n"
                                "CUDART_3PIO4_F 2.35619449f\n"
                                "CUDART_2_OVER_PI 0.6366197723675814\n"
                                "CUDART_LN2 0.6931471805599453\n"
                                "CUDART_LNT 2.302585092994046\n"
                                "CUDART_LNT_F 2.302585093f\n"
                                "CUDART_LNPI 1.1447298858494002\n"
                                "CUDART_LNPI_F 1.144729886f\n"
                                "CUDART_L2E 1.4426950408889634\n"
                                "CUDART_L2T 3.321928094887362\n"
                                "CUDART_L2T_F 3.321928095f\n"
                                "CUDART_LG2 0.3010299956639812\n"
                                "CUDART_LG2_F 0.301029996f\n"
                                "CUDART_LGE 0.4342944819032518\n"
                                "CUDART_LGE_F 0.434294482f\n"
                                "CUDART_SQRT_2OPI 0.7978845608028654\n"
                                "CUDART_SQRT_2PI 2.5066282746310007\n"
                                "CUDART_SQRT_PIO2 1.2533141373155003\n"
                                "CUDART_TWOTHIRD 0.6666666666666666\n"
                                "CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)\n"
                                "CUDART_MIN_DENORM_FP16 __ushort_as_half(1)\n"
                                "CUDART_NAN_FP16 __ushort_as_half(0x7fff)\n"
                                "CUDART_ZERO_BF16 __ushort_as_bfloat16(0)\n"
                                "CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)\n"
                                "CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)\n"
                                "CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)\n"
                                "CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)\n"
                                "CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)\n"
                                "CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)\n"
                                "CUDART_PI_F 3.141592654f\n"
                                "CUDART_PIO2_F 1.570796327f\n"
                                "CUDART_PIO4_F 0.785398163f\n"
                                "CUDART_2_OVER_PI_F 0.636619772f\n"
                                "CUDART_SQRT_TWO_F 1.414213562f\n"
                                "CUDART_SQRT_HALF_F 0.707106781f\n"
                                "CUDART_SQRT_2_OVER_PI_F 0.797884561f\n"
                                "CUDART_L2E_F 1.442695041f\n"
                                "CUDART_LN2_F 0.693147181f\n";

static void define_floating_constants(Context *context, Text *text, Dialect dialect, const Settings *settings)
{
    for (size_t index = 0; index < COUNT_OF(double_limits); index++) {
        const char *name = double_limits[index][0];
        if (settings->double_as_float)
            text_format(context, text, "DBL_%s FLT_%s\n", name, name);
        else
            text_format(context, text, "DBL_%s %s\n", name, double_limits[index][1]);
    }
    for (size_t index = 0; index < COUNT_OF(mathematical_constants); index++) {
        const char *const *constant = mathematical_constants[index];
        text_format(context, text, "M_%s %s\n", constant[0], constant[1]);
        if (dialect == DIALECT_OPENCL)
            text_format(context, text, "M_%s_F %sf\n", constant[0], constant[1]);
    }
}

/* Without --arch, the oldest that nvcc builds for: code for newer ones tends to use what kcc refuses. */
static long cuda_architecture(const Settings *settings)
{
    enum { OLDEST = 75, NEWEST = 999 };
    const char *name = settings->architecture;
    long number = name && skip_prefix(&name, "sm_") ? strtol(name, NULL, 10) : OLDEST;
    return 10 * (number > 0 && number <= NEWEST ? number : OLDEST);
}

const char *library_macros(Context *context, Dialect dialect, const Settings *settings)
{
    static const char *const targets[] = {
        [TARGET_LLVM] = "CPU", [TARGET_CUDA] = "CUDA", [TARGET_OPENCL] = "OPENCL", [TARGET_METAL] = "METAL"};
    static const char *const own[] = {
        [DIALECT_K] = k_only, [DIALECT_OPENCL] = opencl_only, [DIALECT_CUDA] = cuda_only};
    Text text = {0};
    text_format(context, &text, "__KCC_%s__ 1\n", targets[settings->target]);
    text_append(context, &text, every_dialect);
    define_floating_constants(context, &text, dialect, settings);
    text_append(context, &text, own[dialect]);
    if (dialect != DIALECT_OPENCL)
        text_append(context, &text, c_headers);
    else if (settings->target != TARGET_METAL || settings->double_as_float)
        text_append(context, &text, opencl_64_bits);
    if (dialect != DIALECT_K) {
        text_append(context, &text, data_model);
        text_append(context, &text, settings->double_as_float ? double_as_float_model : double_model);
    }
    if (dialect == DIALECT_CUDA) {
        text_append(context, &text, more_c_headers);
        text_append(context, &text, cplusplus_features);
        text_format(context, &text, "NULL nullptr\n__CUDA_ARCH__ %ld\n", cuda_architecture(settings));
    }
    return text_string(&text);
}

/* kcc already provides all that device code can use of these headers. */
static const char standard_headers[] =
    "assert.h float.h inttypes.h limits.h math.h stdalign.h stdbool.h stddef.h "
    "stdint.h stdio.h stdlib.h string.h tgmath.h";

static const char toolkit_headers[] =
    "cuda_runtime.h cuda_runtime_api.h cuda_fp16.h* cuda_bf16.h* cuda_fp8.h cuda_profiler_api.h "
    "cuda_gl_interop.h "
    "cuda_texture_types.h cuda_pipeline*.h device_functions.h device_launch_parameters.h "
    "device_atomic_functions.h driver_functions.h library_types.h "
    "device_types.h driver_types.h builtin_types.h host_defines.h vector_types.h vector_functions.h "
    "math_constants.h math_functions.h texture_types.h texture_*_functions.h sm_[0-9]*.h "
    "cooperative_groups.h "
    "cooperative_groups/* mma.h cuda.h cuComplex.h cublas.h cublas_v2.h cublasLt.h curand.h curand_kernel.h "
    "cufft.h "
    "cusparse.h cusolver??.h cudnn.h nccl.h npp.h nvToolsExt*.h nvtx3/* thrust/* cub/* cuda/std/* "
    "cuda/atomic cuda/barrier cuda/pipeline";

/* Headers of the toolkit's samples and of the host, which CUDA files often name in quotes. */
static const char host_headers[] =
    "helper_cuda*.h helper_functions.h helper_timer.h helper_string.h cutil.h "
    "cutil_inline.h omp.h mpi.h time.h unistd.h errno.h malloc.h sys/* iostream";

HeaderNeed library_header_need(Dialect dialect, const char *name, bool is_angled)
{
    if (dialect != DIALECT_OPENCL && matches_any(standard_headers, name))
        return HEADER_BUILT_IN;
    if (dialect != DIALECT_CUDA)
        return HEADER_REQUIRED;
    if (matches_any(toolkit_headers, name))
        return HEADER_BUILT_IN;
    /* A missing header of the project is never skipped: its macros could change what the code means. */
    return is_angled || matches_any(host_headers, name) ? HEADER_OPTIONAL : HEADER_REQUIRED;
}
