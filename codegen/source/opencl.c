/* OpenCL C 1.2, with no extension unless the kernel needs it.
 *
 * A half is held as its bits and converted by vload_half and vstore_half, which every device has. Floating
 * atomics are loops of compare-and-swap on the bits, so that a NaN cannot keep them spinning. Integer
 * division is guarded: the standard says that it never traps, but PoCL relies on a signal handler for that,
 * which the host program may have replaced.
 */
#include "codegen/source/printer.h"
#include "ir/query.h"
#include "passes/lower/lifting.h"

#define INLINE "static inline "
#define BOTH_SPACES "(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"

static const SupportCode lane = {INLINE
                                 "uint kcc_lane(void)\n"
                                 "{\n"
                                 "    size_t row = get_local_id(2) * get_local_size(1) + get_local_id(1);\n"
                                 "    return (row * get_local_size(0) + get_local_id(0)) % 32;\n"
                                 "}\n",
                                 NULL};

static const SupportCode from_half = {INLINE "float kcc_half_to_float($T bits)\n"
                                             "{\n"
                                             "    return vload_half(0, (const __private half *)&bits);\n"
                                             "}\n",
                                      NULL};

static const SupportCode to_half = {INLINE "$R kcc_$N_to_half($T value)\n"
                                           "{\n"
                                           "    $R bits;\n"
                                           "    vstore_half_rte(value, 0, (__private half *)&bits);\n"
                                           "    return bits;\n"
                                           "}\n",
                                    NULL};

static const SupportCode long_atomics = {"#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n",
                                         NULL};
static const SupportCode more_long_atomics = {
    "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n", NULL};

#define FLOATING_SUM(bits, swap)                                                              \
    INLINE "$T kcc_atomic_add_$P_$N(volatile $S$T *place, $T value)\n"                        \
           "{\n"                                                                              \
           "    volatile $S" bits " *bits = (volatile $S" bits " *)place;\n"                  \
           "    " bits " seen = *bits, expected;\n"                                           \
           "    do {\n"                                                                       \
           "        expected = seen;\n"                                                       \
           "        seen = " swap "(bits, expected, as_" bits "(as_$N(expected) + value));\n" \
           "    } while (seen != expected);\n"                                                \
           "    return as_$N(seen);\n"                                                        \
           "}\n"

static const SupportCode float_sum = {FLOATING_SUM("uint", "atomic_cmpxchg"), NULL};
static const SupportCode double_sum = {FLOATING_SUM("ulong", "atom_cmpxchg"), &long_atomics};

#define DIVISION(name, operator, traps)                                               \
    SUPPORT(INLINE "$T kcc_" name "_$N($T dividend, $T divisor)\n"                    \
                   "{\n"                                                              \
                   "    return dividend " operator" (" traps " ? ($T)1 : divisor);\n" \
                                                  "}\n")
#define UNSIGNED_TRAPS "divisor == ($T)0"
#define SIGNED_TRAPS UNSIGNED_TRAPS " || (divisor == ($T)-1 && dividend == ($T)$L)"

static bool is_launch_size(const Expression *value)
{
    if (value->kind == EXPRESSION_CONVERT && value->type->size >= sizeof(uint32_t))
        return is_launch_size(value->operands[0]);
    return value->kind == EXPRESSION_WIDE_COORDINATE &&
           (value->coordinate == COORDINATE_BLOCK_SIZE || value->coordinate == COORDINATE_GRID_SIZE);
}

static bool may_trap(const Expression *division)
{
    const Expression *divisor = without_implicit_splat(division->operands[1]);
    Scalar constant;
    if (is_known_constant(divisor, &constant))
        return constant.integer == 0 || constant.integer == -1;
    return !is_launch_size(divisor);
}

enum { ON_ALL_BUT_HALF = ON_INTEGERS | ON_REALS };

static const Recipe recipes[] = {
    {RECIPE_LANE, ON_ANY, "kcc_lane", .support = &lane},
    {RECIPE_CONVERT, ON_HALF, "kcc_half_to_float", &from_half, .is_scalar_only = true},
    {RECIPE_CONVERT, ON_REALS, "kcc_$N_to_half", &to_half, .is_scalar_only = true},
    {RECIPE_CONVERT, ON_ALL_BUT_HALF, "convert_$M", .result_types = ON_ALL_BUT_HALF},
    {RECIPE_DIVIDE, ON_SIGNED, "kcc_divide_$N", DIVISION("divide", "/", SIGNED_TRAPS), .applies = may_trap},
    {RECIPE_DIVIDE, ON_INTEGERS, "kcc_divide_$N", DIVISION("divide", "/", UNSIGNED_TRAPS),
     .applies = may_trap},
    {RECIPE_REMAINDER, ON_SIGNED, "kcc_remainder_$N", DIVISION("remainder", "%", SIGNED_TRAPS),
     .applies = may_trap},
    {RECIPE_REMAINDER, ON_INTEGERS, "kcc_remainder_$N", DIVISION("remainder", "%", UNSIGNED_TRAPS),
     .applies = may_trap},
    {RECIPE_BITCAST, ON_ANY, .call = "as_$M"},

    {BUILTIN_BARRIER, ON_ANY, .call = "barrier" BOTH_SPACES},
    {BUILTIN_FENCE_BLOCK, ON_ANY, .call = "mem_fence" BOTH_SPACES},
    {BUILTIN_FENCE_DEVICE, ON_ANY, .call = "mem_fence" BOTH_SPACES},
    {BUILTIN_ATOMIC_ADD, ON_FLOAT, "kcc_atomic_add_$P_$N", .support = &float_sum},
    {BUILTIN_ATOMIC_ADD, ON_DOUBLE, "kcc_atomic_add_$P_$N", .support = &double_sum},
    {BUILTIN_ATOMIC_ADD, ON_LONGS, "atom_add", .support = &long_atomics},
    {BUILTIN_ATOMIC_SUB, ON_LONGS, "atom_sub", .support = &long_atomics},
    {BUILTIN_ATOMIC_MIN, ON_LONGS, "atom_min", .support = &more_long_atomics},
    {BUILTIN_ATOMIC_MAX, ON_LONGS, "atom_max", .support = &more_long_atomics},
    {BUILTIN_ATOMIC_AND, ON_LONGS, "atom_and", .support = &more_long_atomics},
    {BUILTIN_ATOMIC_OR, ON_LONGS, "atom_or", .support = &more_long_atomics},
    {BUILTIN_ATOMIC_XOR, ON_LONGS, "atom_xor", .support = &more_long_atomics},
    {BUILTIN_ATOMIC_EXCHANGE, ON_LONGS, "atom_xchg", .support = &long_atomics},
    {BUILTIN_ATOMIC_EXCHANGE, ON_DOUBLE, "as_double(atom_xchg(($Sulong *)$0, as_ulong($1)))",
     .support = &long_atomics},
    {BUILTIN_ATOMIC_CAS, ON_LONGS, "atom_cmpxchg", .support = &long_atomics},

    {BUILTIN_MIN, ON_REALS, .call = "fmin"},
    {BUILTIN_MAX, ON_REALS, .call = "fmax"},
    {BUILTIN_ABS, ON_REALS, .call = "fabs"},
    {BUILTIN_ABS, ON_SIGNED, "abs", .needs_cast = true, .is_scalar_only = true},
    {BUILTIN_ABS, ON_SIGNED, .call = "as_$M(abs($0))"},
    {0},
};

static void print_preamble(SourcePrinter *printer)
{
    bool no_contraction = printer->module->settings->no_contraction;
    if (printer->uses_double || no_contraction)
        put(printer, "\n");
    if (printer->uses_double)
        put(printer, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    if (no_contraction)
        put(printer, "#pragma OPENCL FP_CONTRACT OFF\n");
}

typedef struct {
    StringList parameters, views;
    Map declared;
} KernelSignature;

/* A driver aligns a __local argument only as its type asks. If the kernel needs more, the parameter gets a
 * stricter type and the array is a view of it. */
static void add_dynamic_array(SourcePrinter *printer, KernelSignature *opening, const SharedSlot *slot)
{
    enum { STRICTEST = 128 };
    Context *context = printer->context;
    const Variable *array = slot->variable;
    if (!variable_is_dynamic(array) || !map_add(context, &opening->declared, array))
        return;
    const Type *pointer = lifted_pointer_type(printer->types, array);
    const char *name = namer_declare(printer->namer, array),
               *text = declaration_text(printer, pointer, name, (ObjectTraits){0});
    uint32_t natural = pointer->element->align;
    if (array->align > natural || (printer->aliasing.raises_shared_alignment && slot->align > natural)) {
        const char *memory = namer_invent(printer->namer, context_format(context, "%s_memory", name));
        LIST_PUSH(context, &opening->views,
                  context_format(context, "%s = (%s)%s;", text, type_text(printer, pointer), memory));
        text = context_format(context, "__local ulong%u *%s",
                              (slot->align < STRICTEST ? slot->align : STRICTEST) / 8, memory);
    }
    LIST_PUSH(context, &opening->parameters, text);
}

static void add_parameter_text(SourcePrinter *printer, KernelSignature *opening, const Function *kernel,
                               const Variable *parameter)
{
    if (parameter->storage == STORAGE_SHARED) {
        add_dynamic_array(printer, opening, find_slot(kernel, parameter));
        return;
    }
    /* The host writes a parameter's bytes, so it is declared as memory is. */
    const ObjectTraits traits = {.qualifiers = parameter->qualifiers, .is_in_memory = true};
    LIST_PUSH(printer->context, &opening->parameters,
              declaration_text(printer, parameter->type, namer_declare(printer->namer, parameter), traits));
}

static void print_kernel_opening(SourcePrinter *printer, const Function *kernel)
{
    const VariableList *parameters = &kernel->parameters;
    const Footprint *footprint = &kernel->footprint;
    KernelSignature opening = {0};
    size_t next = 0;
    while (next < parameters->count && parameters->items[next]->implicit != IMPLICIT_COUNT)
        add_parameter_text(printer, &opening, kernel, parameters->items[next++]);
    for (size_t index = 0; index < footprint->slots.count; index++)
        add_dynamic_array(printer, &opening, &footprint->slots.items[index]);
    while (next < parameters->count)
        add_parameter_text(printer, &opening, kernel, parameters->items[next++]);

    if (kernel_thread_count(kernel)) {
        put_format(printer, "__attribute__((reqd_work_group_size(%u, %u, %u)))", kernel->block[0],
                   kernel->block[1], kernel->block[2]);
        new_line(printer);
    }
    print_signature(printer, context_format(printer->context, "__kernel void %s", kernel->entry),
                    &opening.parameters);
    for (size_t index = 0; index < footprint->slots.count; index++)
        if (!variable_is_dynamic(footprint->slots.items[index].variable))
            print_shared_variable(printer, &footprint->slots.items[index], "");
    for (size_t index = 0; index < opening.views.count; index++) {
        new_line(printer);
        put(printer, opening.views.items[index]);
    }
}

const Language opencl_language = {
    .can = {.name = "OpenCL",
            .has_double = true,
            .has_long_atomics = true,
            .has_printf = true,
            .has_pointers_in_buffers = true,
            .has_wrapping_shifts = true,
            .has_global_index = true,
            .has_wide_indices = true,
            .has_value_parameters = true,
            .shares_struct_arguments = true,
            .may_drop_vector_padding = true,
            .has_designators = true,
            .has_volatile_struct_copies = true,
            .has_struct_copies_across_spaces = true,
            .warps = WARPS_ABSENT,
            .vector_lanes = MAXIMUM_LANES,
            .can_spell = language_can_spell},
    .target = TARGET_OPENCL,
    .has_strict_aliasing = true,
    .scalars = {"void", "bool", "char", "uchar", "short", "ushort", "int", "uint", "long", "ulong",
                "kcc_half", "float", "double"},
    .long_suffix = "l",
    .spaces = {"", "", "__local ", "__global ", "__constant "},
    .coordinates = {"get_local_id", "get_group_id", "get_local_size", "get_num_groups", "get_global_id"},
    .restrict_keyword = "restrict ",
    .alignment_keyword = "__attribute__((aligned",
    .alignment_end = "))",
    .helper_keywords = "static ",
    .not_a_number = "(0.0f / 0.0f)", /* PoCL's NAN cannot initialise a table */
    .reserved = &opencl_reserved,
    .recipes = recipes,
    .vector_name = type_word,
    .vector_opening = "(",
    .vector_closing = ")",
    .print_preamble = print_preamble,
    .print_kernel_opening = print_kernel_opening,
};
