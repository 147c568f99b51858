/* Lowerings for the source targets. Each rewrites what a target lacks into what it has, so that the printer
 * only has to spell the result. They know the target by the module's `capabilities`.
 *
 * Each is a row in driver/pipeline.c, which says when it runs and which forms of the IR (ir/forms.h) it needs
 * and gives. The module's list of functions stays in printing order.
 */
#ifndef KCC_PASSES_LOWER_LOWER_H
#define KCC_PASSES_LOWER_LOWER_H

#include "ir/capabilities.h"

/* ---- Before the metadata is packed. These settle all that a host can see. ---- */

/* Reports what the target cannot do, and drops the calls that it can do without. */
void refuse_unsupported(Module *module);
/* Finishes asynchronous copies at once, and builds ordered atomics from relaxed ones and fences. */
void strengthen_memory_model(Module *module);
/* Takes the masks off warp operations, unless the target has them. */
void lower_warp_masks(Module *module);
/* Builds warp operations from plain shuffles, or from shared scratch and barriers. */
void lower_warps(Module *module);
/* Builds barrier_any, barrier_all and barrier_count from a shared counter. */
void lower_block_votes(Module *module);
/* Appends a parameter for each dynamic array whose count the code will need. */
void add_count_parameters(Module *module);
/* Reports a kernel with more arguments than the target has slots. */
void check_argument_count(Module *module);

/* ---- After it. These bring the IR closer to C. ---- */

/* Takes `restrict` off the pointers on which it could hide a store from a later load. */
void weaken_restrict(Module *module);
/* Moves every shared variable into the kernels, and hands helpers its address. */
void hoist_shared_variables(Module *module);
/* Where a kernel has several dynamic arrays, makes them parts of one, which takes their footprint slots. */
void partition_dynamic_area(Module *module);
/* Replaces each COUNT with a variable of the kernel. */
void resolve_counts(Module *module);
/* Folds single-use temporaries into their uses, and removes unused ones. */
void fold_temporaries(Module *module);
/* Removes unreachable code, and leaves only loops that C can write. */
void shape_control_flow(Module *module);
/* Copies whatever lies in a packed field byte by byte. */
void lower_packed_fields(Module *module);
/* Outlines the vector operations that the target lacks into helpers that work lane by lane. */
void lower_vectors(Module *module);
/* Gives shifts, indices and the composite builtins their meaning in the target's own operations. */
void lower_arithmetic(Module *module);
/* Leaves out the cast of a 64-bit thread index to uint where it cannot change the result. */
void omit_index_casts(Module *module);
/* Gives a kernel its own copy of each struct argument that it may change. */
void copy_struct_arguments(Module *module);
/* Passes each of a kernel's value parameters by reference to a constant. */
void pass_values_by_reference(Module *module);
/* Makes the thread indices parameters of the kernels, and of the helpers that read them. */
void pass_thread_indices(Module *module);
/* Spells out the copies of arrays, structs and unions that the target cannot make whole. */
void lower_copies(Module *module);
/* Keeps vectors of three lanes out of constant arrays and structs. */
void lower_padded_vectors(Module *module);
/* Gives every constant an initializer, or takes its `const` away. */
void initialize_constants(Module *module);

/* ---- What the lowerings know about integers, which a target may use to choose a spelling. ---- */

/* Whether an integer is made of constants and of locals that have a `known_value`. */
bool is_known_constant(const Expression *value, Scalar *result);
/* Whether an integer's form shows that it lies in [0, limit). */
bool is_known_below(const Expression *value, uint64_t limit);

/* Whether this is a 64-bit thread index, cast to uint. */
static inline bool is_narrowed_index(const Expression *value)
{
    return value->kind == EXPRESSION_CONVERT && value->type->kind == TYPE_UINT &&
           value->operands[0]->kind == EXPRESSION_WIDE_COORDINATE;
}

#endif
