/* The forms of the IR: what is known of a module, or allowed in it, beyond the rules of ir.h.
 *
 * A module's `form` is a set of these. Each row of driver/pipeline.c says which it needs and which it gives,
 * and the validator checks all that the module has after every stage, so what one stage removes cannot be
 * brought back by a later one.
 */
#ifndef KCC_IR_FORMS_H
#define KCC_IR_FORMS_H

typedef enum {
    /* No HOST variable is left. */
    FORM_NO_HOST_VARIABLES = 1 << 0,
    /* Every pointer type has its address space. */
    FORM_SPACES = 1 << 1,
    /* Each DEREFERENCE that may be misaligned has its `packing`. */
    FORM_PACKING = 1 << 2,
    /* Each kernel's footprint has a slot for every shared variable that the kernel reaches. */
    FORM_FOOTPRINTS = 1 << 3,
    /* There is no asynchronous copy, no ATOMIC_LOAD, no atomic with an order and no DEFINED_IF. */
    FORM_STRONG_MEMORY = 1 << 4,
    /* No warp operation has a mask, unless the target takes masks; then only __activemask() is LANES_PRESENT.
     */
    FORM_NATIVE_MASKS = 1 << 5,

    /* The rest are for the source targets, and some depend on the module's `capabilities`. */

    /* There is no assume(), nor any double, 64-bit atomic, printf or assert that the target lacks. */
    FORM_SUPPORTED = 1 << 6,
    /* The target can spell every warp operation. */
    FORM_NATIVE_WARPS = 1 << 7,
    /* No barrier has a result. */
    FORM_NO_BLOCK_VOTES = 1 << 8,
    /* Each dynamic array that a COUNT names has a formula, or a count parameter in the kernel. */
    FORM_COUNTS_AVAILABLE = 1 << 9,
    /* No helper names a shared variable. */
    FORM_SHARED_IN_KERNELS = 1 << 10,
    /* No kernel's footprint has more than one dynamic array. */
    FORM_ONE_DYNAMIC_ARRAY = 1 << 11,
    /* There is no COUNT. */
    FORM_NO_COUNTS = 1 << 12,
    /* POST_STEP is allowed, and an action may be any operand. C does not fix the order of most operands, so
     * that order must not matter: where one writes shared or global memory no other may access any, and where
     * one steps a variable no other may name it. The place of an array that is loaded or stored whole has no
     * effects, since it will be evaluated once for each element. */
    FORM_NESTED_EFFECTS = 1 << 13,
    /* A loop's step holds only EVALUATEs and STOREs, and none of an array. A loop that tests last has a
     * condition and no step. Nothing follows a jump in its block. */
    FORM_C_CONTROL_FLOW = 1 << 14,
    /* No place is less aligned than its type. A packed field is reached only by FIELD_BYTES, and initialized
     * only by BYTES. */
    FORM_NO_PACKED_PLACES = 1 << 15,
    /* IMPLICIT_SPLAT is allowed. The target can spell every builtin and conversion that gives a vector, an
     * ELEMENT of a vector has a constant index in range, and there is no assume_uniform(). */
    FORM_NATIVE_VECTORS = 1 << 16,
    /* IMPLICIT_CONVERT is allowed, and WIDE_COORDINATE replaces COORDINATE if the target's indices are wide.
     * There is no clamp, mix or dot, no builtin on a scalar narrower than int, and no globalIdx if the target
     * lacks it. */
    FORM_NATIVE_ARITHMETIC = 1 << 17,
    /* A kernel's parameters are pointers, dynamic arrays or thread indices. */
    FORM_NO_VALUE_PARAMETERS = 1 << 18,
    /* There is no COORDINATE. */
    FORM_NO_COORDINATES = 1 << 19,
    /* No array is loaded or stored whole, nor any struct that the target cannot copy. If the target has no
     * designators, no COMPOSE gives a union a member, and a table gives it BYTES. */
    FORM_NATIVE_COPIES = 1 << 20,
    /* In an array or struct that is composed, a vector of three lanes is the result of a call. */
    FORM_NO_PADDED_CONSTANTS = 1 << 21,
    /* Every table and every const local has an initializer, and no const variable is stored into. */
    FORM_INITIALIZED_CONSTANTS = 1 << 22,
} IrForm;

#endif
