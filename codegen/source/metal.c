/* The Metal Shading Language.
 *
 * Fast maths is its default, so the file asks for the safe mode and calls the precise functions by name. Its
 * atomics work on types of their own, to which plain pointers are cast. Its `%` is undefined for a negative
 * operand, and its compare-and-swap may fail spuriously.
 */
#include "codegen/source/printer.h"
#include "ir/query.h"
#include "passes/lower/lifting.h"

#define INLINE "static inline "
#define BOTH_SPACES "mem_flags::mem_threadgroup | mem_flags::mem_device"
#define ATOMIC(function) function "(($Satomic_$N *)$0, $1, memory_order_relaxed)"

static const SupportCode remainder_of_signed = {INLINE "$T kcc_remainder_$N($T dividend, $T divisor)\n"
                                                       "{\n"
                                                       "    return dividend - dividend / divisor * divisor;\n"
                                                       "}\n",
                                                NULL};

static const SupportCode bitcast = {INLINE "$R kcc_$N_as_$M($T value)\n"
                                           "{\n"
                                           "    union { $T from; $R to; } both = {value};\n"
                                           "    return both.to;\n"
                                           "}\n",
                                    NULL};

static const SupportCode compare_and_swap = {
    INLINE
    "$T kcc_atomic_cas($S$T *place, $T expected, $T desired)\n"
    "{\n"
    "    $T seen = expected;\n"
    "    while (!atomic_compare_exchange_weak_explicit(($Satomic_$N *)place, &seen, desired,\n"
    "                                                  memory_order_relaxed, memory_order_relaxed) &&\n"
    "           seen == expected) {\n"
    "    }\n"
    "    return seen;\n"
    "}\n",
    NULL};

static const SupportCode float_sum = {
    INLINE
    "float kcc_atomic_add($Sfloat *place, float value)\n"
    "{\n"
    "    $Satomic_uint *bits = ($Satomic_uint *)place;\n"
    "    uint seen = atomic_load_explicit(bits, memory_order_relaxed);\n"
    "    while (!atomic_compare_exchange_weak_explicit(bits, &seen, as_type<uint>(as_type<float>(seen) + "
    "value),\n"
    "                                                  memory_order_relaxed, memory_order_relaxed)) {\n"
    "    }\n"
    "    return as_type<float>(seen);\n"
    "}\n",
    NULL};

static bool may_be_negative(const Expression *remainder)
{
    return !is_known_below(remainder->operands[0], INT8_MAX) ||
           !is_known_below(remainder->operands[1], INT8_MAX);
}

static bool has_wide_vector(const Expression *bitcast_of)
{
    return type_lane_count(bitcast_of->type) > 4 || type_lane_count(bitcast_of->operands[0]->type) > 4;
}

static bool is_in_shared_memory(const Expression *atomic)
{
    return atomic->operands[0]->type->space == SPACE_SHARED;
}

#define SHUFFLES(builtin, function)                                                           \
    {builtin, ON_LONGS, .call = "as_type<$T>(" function "(as_type<uint2>($0), (ushort)$1))"}, \
        {builtin, ON_ANY, .call = function "($0, (ushort)$1)"}

#define MISSING(builtin, name) {builtin, ON_FLOAT, "kcc_" #name, &metal_##name, .is_scalar_only = true}

static const Recipe recipes[] = {
    {RECIPE_REMAINDER, ON_SIGNED, "kcc_remainder_$N", &remainder_of_signed, .applies = may_be_negative},
    {RECIPE_BITCAST, ON_ANY, "kcc_$N_as_$M", &bitcast, .applies = has_wide_vector},
    {RECIPE_BITCAST, ON_ANY, .call = "as_type<$R>"},

    {BUILTIN_BARRIER, ON_ANY, .call = "threadgroup_barrier(" BOTH_SPACES ")"},
    {BUILTIN_FENCE_BLOCK, ON_ANY,
     .call = "atomic_thread_fence(" BOTH_SPACES ", memory_order_seq_cst, thread_scope_threadgroup)"},
    {BUILTIN_FENCE_DEVICE, ON_ANY,
     .call = "atomic_thread_fence(" BOTH_SPACES ", memory_order_seq_cst, thread_scope_device)"},
    {BUILTIN_ATOMIC_ADD, ON_FLOAT, "kcc_atomic_add", &float_sum, .applies = is_in_shared_memory},
    {BUILTIN_ATOMIC_ADD, ON_ANY, .call = ATOMIC("atomic_fetch_add_explicit")},
    {BUILTIN_ATOMIC_SUB, ON_ANY, .call = ATOMIC("atomic_fetch_sub_explicit")},
    {BUILTIN_ATOMIC_MIN, ON_ANY, .call = ATOMIC("atomic_fetch_min_explicit")},
    {BUILTIN_ATOMIC_MAX, ON_ANY, .call = ATOMIC("atomic_fetch_max_explicit")},
    {BUILTIN_ATOMIC_AND, ON_ANY, .call = ATOMIC("atomic_fetch_and_explicit")},
    {BUILTIN_ATOMIC_OR, ON_ANY, .call = ATOMIC("atomic_fetch_or_explicit")},
    {BUILTIN_ATOMIC_XOR, ON_ANY, .call = ATOMIC("atomic_fetch_xor_explicit")},
    {BUILTIN_ATOMIC_EXCHANGE, ON_FLOAT,
     .call = "as_type<float>(atomic_exchange_explicit(($Satomic_uint *)$0, as_type<uint>($1), "
             "memory_order_relaxed))"},
    {BUILTIN_ATOMIC_EXCHANGE, ON_ANY, .call = ATOMIC("atomic_exchange_explicit")},
    {BUILTIN_ATOMIC_CAS, ON_ANY, "kcc_atomic_cas", .support = &compare_and_swap},

    SHUFFLES(BUILTIN_WARP_SHUFFLE, "simd_shuffle"),
    SHUFFLES(BUILTIN_WARP_SHUFFLE_UP, "simd_shuffle_up"),
    SHUFFLES(BUILTIN_WARP_SHUFFLE_DOWN, "simd_shuffle_down"),
    SHUFFLES(BUILTIN_WARP_SHUFFLE_XOR, "simd_shuffle_xor"),
    {BUILTIN_WARP_BALLOT, ON_ANY, "static_cast<simd_vote::vote_t>(simd_ballot($0))", .needs_cast = true},
    {BUILTIN_WARP_SUM, ON_WORDS, .call = "simd_sum"},
    {BUILTIN_WARP_MIN, ON_WORDS, .call = "simd_min"},
    {BUILTIN_WARP_MAX, ON_WORDS, .call = "simd_max"},
    {BUILTIN_WARP_BARRIER, ON_ANY, .call = "simdgroup_barrier(" BOTH_SPACES ")"},

    {BUILTIN_MIN, ON_FLOAT, .call = "precise::fmin"},
    {BUILTIN_MAX, ON_FLOAT, .call = "precise::fmax"},
    {BUILTIN_ABS, ON_FLOAT, .call = "fabs"},
    MISSING(BUILTIN_CBRT, cbrt),
    MISSING(BUILTIN_ERF, erf),
    MISSING(BUILTIN_ERFC, erfc),
    MISSING(BUILTIN_EXPM1, expm1),
    MISSING(BUILTIN_HYPOT, hypot),
    MISSING(BUILTIN_LGAMMA, lgamma),
    MISSING(BUILTIN_LOG1P, log1p),
    MISSING(BUILTIN_LOGB, logb),
    MISSING(BUILTIN_NEXTAFTER, nextafter),
    MISSING(BUILTIN_REMAINDER, remainder),
    MISSING(BUILTIN_TGAMMA, tgamma),
    {0},
};

static const char *vector_name(SourcePrinter *printer, const Type *type)
{
    return is_struct_vector(&printer->language->can, type) ? NULL : type_word(printer, type);
}

static void print_preamble(SourcePrinter *printer)
{
    put(printer, "\n#pragma METAL fp math_mode(safe)\n");
    if (printer->module->settings->no_contraction)
        put(printer, "#pragma METAL fp contract(off)\n#pragma STDC FP_CONTRACT OFF\n");
    put(printer, "#include <metal_stdlib>\nusing namespace metal;\n");
}

/* The attribute follows the name, which in a pointer to an array is not the end of the declaration. */
static const char *attributed(SourcePrinter *printer, const Variable *variable, const char *prefix,
                              const char *attribute)
{
    return context_format(printer->context, "%s%s [[%s]]", prefix, namer_declare(printer->namer, variable),
                          attribute);
}

static const char *threadgroup_parameter(SourcePrinter *printer, const SharedSlot *slot)
{
    const Variable *variable = slot->variable;
    const char *attribute = context_format(printer->context, "threadgroup(%d)", slot->metal_binding);
    if (variable->type->kind == TYPE_ARRAY)
        return declaration_text(printer, lifted_pointer_type(printer->types, variable),
                                attributed(printer, variable, "", attribute), (ObjectTraits){0});
    ObjectTraits traits = {SPACE_SHARED, variable->qualifiers & QUALIFIER_VOLATILE, true, false};
    return declaration_text(printer, variable->type, attributed(printer, variable, "&", attribute), traits);
}

static const char *buffer_parameter(SourcePrinter *printer, const Variable *parameter, unsigned slot)
{
    const char *attribute = context_format(printer->context, "buffer(%u)", slot);
    if (parameter->passing != PASSING_REFERENCE)
        return variable_text(printer, parameter, attributed(printer, parameter, "", attribute));
    ObjectTraits traits = {.space = SPACE_CONSTANT, .is_in_memory = true};
    return declaration_text(printer, parameter->type->element, attributed(printer, parameter, "&", attribute),
                            traits);
}

static StringList kernel_parameters(SourcePrinter *printer, const Function *kernel)
{
    Context *context = printer->context;
    StringList texts = {0};
    Map declared = {0};
    unsigned buffers = 0;
    for (size_t index = 0; index < kernel->parameters.count; index++) {
        const Variable *parameter = kernel->parameters.items[index];
        map_add(context, &declared, parameter);
        if (parameter->storage == STORAGE_SHARED)
            LIST_PUSH(context, &texts, threadgroup_parameter(printer, find_slot(kernel, parameter)));
        else if (parameter->passing != PASSING_COORDINATE)
            LIST_PUSH(context, &texts, buffer_parameter(printer, parameter, buffers++));
    }
    for (size_t index = 0; index < kernel->footprint.slots.count; index++) {
        const SharedSlot *slot = &kernel->footprint.slots.items[index];
        if (slot->metal_binding != NO_BINDING && !map_get(&declared, slot->variable))
            LIST_PUSH(context, &texts, threadgroup_parameter(printer, slot));
    }
    for (size_t index = 0; index < kernel->parameters.count; index++) {
        const Variable *parameter = kernel->parameters.items[index];
        if (parameter->passing == PASSING_COORDINATE)
            LIST_PUSH(context, &texts,
                      variable_text(printer, parameter,
                                    attributed(printer, parameter, "",
                                               printer->language->coordinates[parameter->coordinate])));
    }
    return texts;
}

static void print_kernel_opening(SourcePrinter *printer, const Function *kernel)
{
    if (kernel_thread_bound(kernel)) {
        put_format(printer, "[[max_total_threads_per_threadgroup(%u)]]", kernel_thread_bound(kernel));
        new_line(printer);
    }
    StringList parameters = kernel_parameters(printer, kernel);
    print_signature(printer, context_format(printer->context, "kernel void %s", kernel->entry), &parameters);
    for (size_t index = 0; index < kernel->footprint.slots.count; index++)
        if (kernel->footprint.slots.items[index].metal_binding == NO_BINDING)
            print_shared_variable(printer, &kernel->footprint.slots.items[index], "");
}

const Language metal_language = {
    .can = {.name = "Metal",
            .has_wrapping_shifts = true,
            .has_global_index = true,
            .has_indices_as_parameters = true,
            .has_designators = true,
            .warps = WARPS_UNIFORM_DISTANCE,
            .vector_lanes = 4,
            .buffer_slots = 31,
            .can_spell = language_can_spell},
    .target = TARGET_METAL,
    .is_cpp = true,
    .has_half = true,
    .has_strict_aliasing = true,
    /* A double can be named here only behind a pointer that is never followed. */
    .scalars = {"void", "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "half",
                "float", "ulong"},
    .long_suffix = "l",
    .spaces = {"", "thread ", "threadgroup ", "device ", "constant "},
    .coordinates = {"thread_position_in_threadgroup", "threadgroup_position_in_grid",
                    "threads_per_threadgroup", "threadgroups_per_grid", "thread_position_in_grid",
                    "thread_index_in_simdgroup"},
    .restrict_keyword = "",
    .alignment_keyword = "alignas",
    .alignment_end = "",
    .helper_keywords = "static ",
    .not_a_number = "NAN",
    .reserved = &metal_reserved,
    .recipes = recipes,
    .vector_name = vector_name,
    .vector_opening = "",
    .vector_closing = "",
    .print_preamble = print_preamble,
    .print_kernel_opening = print_kernel_opening,
};
