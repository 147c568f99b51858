/* CUDA C, for nvcc and for NVRTC, which has no headers.
 *
 * Its vectors are structs with no operators, and only some have the layout that kcc promises. Its `char` and
 * `long` follow the host, so neither is used. nvcc makes no assumption from types about aliasing.
 */
#include "codegen/source/printer.h"
#include "ir/query.h"

#define INLINE "static __device__ __forceinline__ "

static const SupportCode lane = {INLINE "unsigned kcc_lane()\n"
                                        "{\n"
                                        "    unsigned lane;\n"
                                        "    asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(lane));\n"
                                        "    return lane;\n"
                                        "}\n",
                                 NULL};

/* Without the move, ptxas 13.0 takes a store of the result's low byte for a conversion to an integer. */
#define TO_HALF(type) "{.reg .f16 rounded; cvt.rn.f16." type " rounded, %1; mov.b16 %0, rounded;}"

#define HALF_CONVERSION(name, instruction, output, input)                                    \
    SUPPORT(INLINE "$R " name "($T value)\n"                                                 \
                   "{\n"                                                                     \
                   "    $R result;\n"                                                        \
                   "    asm(\"" instruction "\" : " output "(result) : " input "(value));\n" \
                   "    return result;\n"                                                    \
                   "}\n")

static const SupportCode bitcast = {"template <typename To, typename From> " INLINE
                                    "To kcc_bitcast(From from)\n"
                                    "{\n"
                                    "    To to;\n"
                                    "    memcpy(&to, &from, sizeof to);\n"
                                    "    return to;\n"
                                    "}\n",
                                    NULL};

/* From sm_80 on, one instruction reduces the words of a warp. Before it, a whole warp takes five steps. */
#define WARP_REDUCTION(name, instruction, step)                                       \
    SUPPORT(INLINE "$T kcc_warp_" name "(unsigned mask, $T value)\n"                  \
                   "{\n"                                                              \
                   "#if __CUDA_ARCH__ >= 800\n"                                       \
                   "    return __reduce_" instruction "_sync(mask, value);\n"         \
                   "#else\n"                                                          \
                   "    unsigned lanes = __ballot_sync(mask, 1);\n"                   \
                   "    $T total = value;\n"                                          \
                   "    if (lanes == 0xffffffff) {\n"                                 \
                   "        for (int distance = 16; distance > 0; distance /= 2) {\n" \
                   "            $T other = __shfl_xor_sync(mask, total, distance);\n" \
                   "            total = " step ";\n"                                  \
                   "        }\n"                                                      \
                   "        return total;\n"                                          \
                   "    }\n"                                                          \
                   "    total = __shfl_sync(mask, value, __ffs(lanes) - 1);\n"        \
                   "    while (lanes &= lanes - 1) {\n"                               \
                   "        $T other = __shfl_sync(mask, value, __ffs(lanes) - 1);\n" \
                   "        total = " step ";\n"                                      \
                   "    }\n"                                                          \
                   "    return total;\n"                                              \
                   "#endif\n"                                                         \
                   "}\n")

static const SupportCode match = {
    INLINE "unsigned kcc_warp_match(unsigned mask, $T value)\n"
           "{\n"
           "#if __CUDA_ARCH__ >= 700\n"
           "    return __match_any_sync(mask, value);\n"
           "#else\n"
           "    unsigned peers = 0;\n"
           "    for (int lane = 0; lane < 32; lane++)\n"
           "        peers |= (unsigned)(__shfl_sync(mask, value, lane) == value) << lane;\n"
           "    return peers & __ballot_sync(mask, 1);\n"
           "#endif\n"
           "}\n",
    NULL};

static const SupportCode assert_header = {"#ifndef __CUDACC_RTC__\n#include <assert.h>\n#endif\n", NULL};

static void note_braces(Expression *expression, void *data)
{
    *(bool *)data |= expression->kind == EXPRESSION_COMPOSE;
}

/* A macro's argument ends at a comma between braces. */
static bool has_braces(const Expression *call)
{
    bool found = false;
    visit_expression(call->operands[0], &(Visitor){.expression = note_braces, .data = &found});
    return found;
}

/* CUDA's vectors of three lanes, and those above 16 bytes, are less aligned than kcc's. */
static bool has_vector_type(const Type *type)
{
    return type->count != 3 && type->count <= 4 && type->size <= 16 && type->element->kind != TYPE_HALF;
}

static bool is_braced(const Expression *value)
{
    return (value->kind == EXPRESSION_COMPOSE || value->kind == EXPRESSION_SPLAT) &&
           (value->type->kind != TYPE_VECTOR || !has_vector_type(value->type));
}

/* Where `T{...}` is an arm of ?:, CUDA 13.0 leaves the omitted fields undefined, and inside other braces it
 * crashes. It compiles the same braces correctly as a function's argument. */
static bool has_braced_arm(const Expression *select)
{
    return is_braced(select->operands[1]) || is_braced(select->operands[2]);
}

#define AS_ULONG "(unsigned long long *)$0"

static const Recipe recipes[] = {
    {RECIPE_LANE, ON_ANY, "kcc_lane", .support = &lane},
    {RECIPE_SELECT, ON_ANY, "(($0) ? kcc_copy($1) : kcc_copy($2))",
     SUPPORT("template <typename T> " INLINE "T kcc_copy(T value)\n{\n    return value;\n}\n"),
     .applies = has_braced_arm},
    {RECIPE_UNFUSED_MULTIPLY, ON_FLOAT, .call = "__fmul_rn"},
    {RECIPE_UNFUSED_MULTIPLY, ON_DOUBLE, .call = "__dmul_rn"},
    {RECIPE_CONVERT, ON_HALF, "kcc_half_to_float",
     HALF_CONVERSION("kcc_half_to_float", "cvt.f32.f16 %0, %1;", "\"=f\"", "\"h\""), .is_scalar_only = true},
    {RECIPE_CONVERT, ON_FLOAT, "kcc_float_to_half",
     HALF_CONVERSION("kcc_float_to_half", TO_HALF("f32"), "\"=h\"", "\"f\""), .is_scalar_only = true},
    {RECIPE_CONVERT, ON_DOUBLE, "kcc_double_to_half",
     HALF_CONVERSION("kcc_double_to_half", TO_HALF("f64"), "\"=h\"", "\"d\""), .is_scalar_only = true},
    {RECIPE_BITCAST, ON_FLOAT, "__float_as_$M", .is_scalar_only = true},
    {RECIPE_BITCAST, ON_WORDS, "__$N_as_float", .is_scalar_only = true},
    {RECIPE_BITCAST, ON_DOUBLE, "__double_as_longlong", .needs_cast = true, .is_scalar_only = true},
    {RECIPE_BITCAST, ON_LONGS, "__longlong_as_double", .is_scalar_only = true},
    {RECIPE_BITCAST, ON_ANY, "kcc_bitcast<$R>", .support = &bitcast},

    {BUILTIN_BARRIER_ANY, ON_ANY, "__syncthreads_or", .needs_cast = true},
    {BUILTIN_BARRIER_ALL, ON_ANY, "__syncthreads_and", .needs_cast = true},
    {BUILTIN_ATOMIC_ADD, ON_LONG, "atomicAdd(" AS_ULONG ", (unsigned long long)$1)", .needs_cast = true},
    {BUILTIN_ATOMIC_SUB, ON_LONGS, "atomicAdd(" AS_ULONG ", 0 - (unsigned long long)$1)", .needs_cast = true},
    {BUILTIN_ATOMIC_EXCHANGE, ON_LONG, "atomicExch(" AS_ULONG ", (unsigned long long)$1)",
     .needs_cast = true},
    {BUILTIN_ATOMIC_EXCHANGE, ON_DOUBLE,
     .call = "__longlong_as_double(atomicExch(" AS_ULONG ", __double_as_longlong($1)))"},
    {BUILTIN_ATOMIC_CAS, ON_LONG, "atomicCAS(" AS_ULONG ", (unsigned long long)$1, (unsigned long long)$2)",
     .needs_cast = true},

    {BUILTIN_WARP_SHUFFLE, ON_ANY, .call = "__shfl_sync($K, $0, $1)"},
    {BUILTIN_WARP_SHUFFLE_UP, ON_ANY, .call = "__shfl_up_sync($K, $0, $1)"},
    {BUILTIN_WARP_SHUFFLE_DOWN, ON_ANY, .call = "__shfl_down_sync($K, $0, $1)"},
    {BUILTIN_WARP_SHUFFLE_XOR, ON_ANY, .call = "__shfl_xor_sync($K, $0, $1)"},
    {BUILTIN_WARP_ANY, ON_ANY, "__any_sync($K, $0)", .needs_cast = true},
    {BUILTIN_WARP_ALL, ON_ANY, "__all_sync($K, $0)", .needs_cast = true},
    {BUILTIN_WARP_BARRIER, ON_ANY, "__syncwarp($K)", .applies = warp_mask_may_be_partial},
    {BUILTIN_WARP_BARRIER, ON_ANY, .call = "__syncwarp()"},
    {BUILTIN_WARP_BALLOT, ON_ANY, "__activemask()", .applies = warp_asks_who_is_present},
    {BUILTIN_WARP_BALLOT, ON_ANY, .call = "__ballot_sync($K, $0)"},
    {BUILTIN_WARP_SUM, ON_WORDS, "kcc_warp_sum($K, $0)",
     .support = WARP_REDUCTION("sum", "add", "($T)((unsigned)total + other)")},
    {BUILTIN_WARP_MIN, ON_WORDS, "kcc_warp_min($K, $0)",
     .support = WARP_REDUCTION("min", "min", "min(total, other)")},
    {BUILTIN_WARP_MAX, ON_WORDS, "kcc_warp_max($K, $0)",
     .support = WARP_REDUCTION("max", "max", "max(total, other)")},
    {BUILTIN_WARP_OR, ON_ANY, "kcc_warp_or($K, $0)", .support = WARP_REDUCTION("or", "or", "total | other")},
    {BUILTIN_WARP_XOR, ON_ANY, "kcc_warp_xor($K, $0)",
     .support = WARP_REDUCTION("xor", "xor", "total ^ other")},
    {BUILTIN_WARP_MATCH, ON_ANY, "kcc_warp_match($K, $0)", .support = &match},

    {BUILTIN_ASSERT, ON_ANY, "assert(($0))", .support = &assert_header, .applies = has_braces},
    {BUILTIN_ASSERT, ON_ANY, "assert($0)", .support = &assert_header},
    {BUILTIN_MIN, ON_FLOAT, .call = "fminf"},
    {BUILTIN_MIN, ON_DOUBLE, .call = "fmin"},
    {BUILTIN_MAX, ON_FLOAT, .call = "fmaxf"},
    {BUILTIN_MAX, ON_DOUBLE, .call = "fmax"},
    {BUILTIN_ABS, ON_FLOAT, .call = "fabsf"},
    {BUILTIN_ABS, ON_DOUBLE, .call = "fabs"},
    {BUILTIN_ABS, ON_LONG, .call = "llabs"},
    {BUILTIN_POPCOUNT, ON_INT, .call = "__popc"},
    {BUILTIN_POPCOUNT, ON_UINT, "__popc", .needs_cast = true},
    {BUILTIN_POPCOUNT, ON_LONGS, "__popcll", .needs_cast = true},
    {BUILTIN_CLZ, ON_INT, .call = "__clz"},
    {BUILTIN_CLZ, ON_UINT, "__clz", .needs_cast = true},
    {BUILTIN_CLZ, ON_LONGS, "__clzll", .needs_cast = true},
    {BUILTIN_MULTIPLY_HIGH, ON_INT, .call = "__mulhi"},
    {BUILTIN_MULTIPLY_HIGH, ON_UINT, .call = "__umulhi"},
    {BUILTIN_MULTIPLY_HIGH, ON_LONG, .call = "__mul64hi"},
    {BUILTIN_MULTIPLY_HIGH, ON_ULONG, .call = "__umul64hi"},
    {0},
};

static const char *vector_name(SourcePrinter *printer, const Type *type)
{
    if (!has_vector_type(type))
        return NULL;
    if (type_is_integer(type->element) && type->element->size == sizeof(uint64_t))
        return type_is_signed(type->element) ? "longlong2" : "ulonglong2";
    return type_word(printer, type);
}

/* Only __builtin_bit_cast can initialise a table, but old NVRTC lacks it, so it is used only where needed. */
static void define_real(SourcePrinter *printer, const char *name, const char *bits)
{
    const char *opening =
        printer->has_infinity_or_nan_in_table ? "__builtin_bit_cast(float, " : "__int_as_float(";
    put_format(printer, "\n#ifndef %s\n#define %s %s%s)\n#endif\n", name, name, opening, bits);
}

static void print_preamble(SourcePrinter *printer)
{
    if (printer->uses_infinity)
        define_real(printer, "INFINITY", "0x7f800000");
    if (printer->uses_nan)
        define_real(printer, "NAN", "0x7fc00000");
}

/* Half of the 64 KiB of constant memory goes to tables, and the rest of them to global memory. */
static const char *table_keywords(SourcePrinter *printer, const Variable *table)
{
    enum { CONSTANT_TABLE_BYTES = 32 << 10 };
    uint64_t end = align_up(printer->table_bytes, table->align) + table->type->size;
    if (end > CONSTANT_TABLE_BYTES)
        return "__device__ ";
    printer->table_bytes = end;
    return "__constant__ ";
}

static void print_dynamic_array(SourcePrinter *printer, const SharedSlot *slot)
{
    const Variable *array = slot->variable;
    ObjectTraits traits = {SPACE_SHARED, array->qualifiers & QUALIFIER_VOLATILE, true, false};
    const char *alignment = alignment_text(printer, slot->align, 0);
    const char *signature = declaration_text(printer, array->type, alignment, traits);
    const Usage *usage = usage_of(&printer->usage, array);
    if (usage->mentions == 0)
        return;
    start_line(printer, array->span);
    put_format(printer, "extern __shared__ %s%s;", alignment,
               declaration_text(printer, array->type,
                                namer_declare_external(printer->namer, array, signature), traits));
}

static void print_kernel_opening(SourcePrinter *printer, const Function *kernel)
{
    StringList parameters = {0};
    for (size_t index = 0; index < kernel->parameters.count; index++)
        if (kernel->parameters.items[index]->storage != STORAGE_SHARED)
            LIST_PUSH(printer->context, &parameters,
                      parameter_text(printer, kernel->parameters.items[index]));
    const char *opening = "extern \"C\" __global__ void ";
    if (kernel_thread_bound(kernel)) {
        put_format(printer, "%s__launch_bounds__(%u)", opening, kernel_thread_bound(kernel));
        new_line(printer);
        opening = "";
    }
    print_signature(printer, context_format(printer->context, "%s%s", opening, kernel->entry), &parameters);
    for (size_t index = 0; index < kernel->footprint.slots.count; index++) {
        const SharedSlot *slot = &kernel->footprint.slots.items[index];
        if (variable_is_dynamic(slot->variable))
            print_dynamic_array(printer, slot);
        else
            print_shared_variable(printer, slot, "__shared__ ");
    }
}

const Language cuda_language = {
    .can = {.name = "CUDA",
            .has_double = true,
            .has_long_atomics = true,
            .has_printf = true,
            .has_assert = true,
            .has_pointers_in_arguments = true,
            .has_pointers_in_buffers = true,
            .has_block_votes = true,
            .has_one_dynamic_area = true,
            .has_value_parameters = true,
            .has_struct_copies_across_spaces = true,
            .has_warp_masks = true,
            .warps = WARPS_ANY_DISTANCE,
            .can_spell = language_can_spell},
    .target = TARGET_CUDA,
    .is_cpp = true,
    .has_sized_bool = true,
    .suffixes_float_maths = true,
    .scalars = {"void", "bool", "signed char", "unsigned char", "short", "unsigned short", "int", "unsigned",
                "long long", "unsigned long long", "kcc_half", "float", "double"},
    .long_suffix = "ll",
    .spaces = {"", "", "", "", "const "},
    .coordinates = {"threadIdx", "blockIdx", "blockDim", "gridDim"},
    .restrict_keyword = "__restrict__ ",
    .alignment_keyword = "__align__",
    .alignment_end = "",
    .helper_keywords = "static __device__ ",
    .not_a_number = "NAN",
    .reserved = &cuda_reserved,
    .recipes = recipes,
    .vector_name = vector_name,
    .vector_opening = "make_",
    .vector_closing = "",
    .print_preamble = print_preamble,
    .table_keywords = table_keywords,
    .print_kernel_opening = print_kernel_opening,
};
