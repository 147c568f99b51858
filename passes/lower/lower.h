/* Lowerings for the source targets: each rewrites what a target lacks into what it has, so that the printer
 * only spells. They know a target by its capabilities, never by its name. */
#ifndef KCC_PASSES_LOWER_LOWER_H
#define KCC_PASSES_LOWER_LOWER_H

#include "ir/ir.h"

typedef enum {
    WARPS_ABSENT,
    WARPS_UNIFORM_DISTANCE, /* a relative shuffle needs the same distance in every lane */
    WARPS_ANY_DISTANCE,
} WarpSupport;

typedef struct Capabilities Capabilities;

struct Capabilities {
    const char *name; /* for messages */
    bool has_double, has_long_atomics, has_printf, has_assert;
    bool has_pointers_in_arguments; /* in a struct passed by value, or as the elements of a buffer */
    bool has_pointers_in_buffers;   /* in the structs that a buffer holds */
    bool has_block_votes;           /* barrier_any and its kin */
    bool has_one_dynamic_area;
    bool has_wrapping_shifts;
    bool has_global_index;
    bool has_wide_indices; /* thread indices are 64 bits wide */
    bool has_indices_as_parameters;
    bool has_value_parameters;
    bool shares_struct_arguments; /* on some devices, threads see each other's changes to one */
    bool may_drop_vector_padding; /* some compilers do, in constants */
    bool has_designators;
    bool has_volatile_struct_copies, has_struct_copies_across_spaces;
    WarpSupport warps;
    unsigned vector_lanes; /* the widest vector with operators; wider ones are structs */
    unsigned buffer_slots; /* how many arguments a kernel may have, or 0 for any number */
    /* Whether the target can spell this BUILTIN or CONVERT as it stands. */
    bool (*can_spell)(const Capabilities *target, const Expression *expression);
};

/* ---- Before the metadata is packed. These leave valid IR. ---- */

/* Reports what the target cannot do, and drops the calls that it can do without. */
void refuse_unsupported(Module *module, const Capabilities *target);
/* Builds warp operations from plain shuffles, or from shared scratch and barriers. */
void lower_warps(Module *module, const Capabilities *target);
/* Builds barrier_any, barrier_all and barrier_count from a shared counter. */
void lower_block_votes(Module *module);
/* Appends a parameter for each dynamic array whose count the code will need. Needs footprints. */
void add_count_parameters(Module *module, const Capabilities *target);
/* Reports a kernel with more arguments than the target has slots. */
void check_argument_count(Module *module, const Capabilities *target);

/* ---- On the way to the printer. ----
 *
 * These relax the IR towards C: an action may stand inside an expression where its order cannot matter, a
 * UNARY ADD or SUBTRACT of a private variable is `x++` or `x--`, and one operand of a vector operator may be
 * a scalar. The module's list of functions stays in printing order.
 */

/* Takes `restrict` off the pointers on which it could hide a store from a later load. */
void weaken_restrict(Module *module);
/* Moves every shared variable into the kernels, and hands helpers its address. */
void hoist_shared_variables(Module *module);
/* Where a kernel has several dynamic arrays, makes them parts of one, which takes their footprint slots. */
void carve_dynamic_area(Module *module);
/* Replaces each COUNT with a variable of the kernel. */
void resolve_counts(Module *module);
/* Folds single-use temporaries into their uses, and removes unused ones. */
void fold_temporaries(Module *module);
/* Removes unreachable code, and leaves only loops that C can write. */
void shape_control_flow(Module *module);
/* Moves what lies in packed fields byte by byte. Afterwards such a field stands for its bytes: it is reached
 * only through a cast of its address, and a table's initializer gives it an array of them. */
void lower_packed_fields(Module *module);
/* Outlines the vector operations that the target lacks into helpers that work lane by lane. Those that
 * overload an operator, and so must keep their names, are added to the set `overloads`. */
void lower_vectors(Module *module, const Capabilities *target, Map *overloads);
/* Gives shifts, indices and the composite builtins their meaning in the target's own operations. */
void lower_arithmetic(Module *module, const Capabilities *target);
/* Makes kernel arguments of what the target cannot pass or name otherwise. `roles` then maps a parameter to
 * its ArgumentRole, if it has one. */
void lower_kernel_arguments(Module *module, const Capabilities *target, Map *roles);
/* Spells out the copies of arrays, structs and unions that the target cannot make whole. */
void lower_copies(Module *module, const Capabilities *target);
/* Keeps vectors of three lanes out of constant arrays and structs. */
void lower_padded_vectors(Module *module);

typedef struct {
    bool is_reference;     /* a pointer to a constant that stands for a value parameter */
    Coordinate coordinate; /* otherwise, the index that it delivers */
} ArgumentRole;

static inline bool expression_is_step(const Expression *expression)
{
    return expression->kind == EXPRESSION_UNARY && expression->operation >= OPERATION_ADD;
}

/* Whether an integer is a constant, by its form or through locals that lower_arithmetic() found never to
 * change. */
bool is_known_constant(const Expression *value, Scalar *result);
/* Whether an integer's form shows that it lies in [0, limit). */
bool is_known_below(const Expression *value, uint64_t limit);

#endif
