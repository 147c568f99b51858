/* What a source target can do. The stage table, the lowerings and the validator know a target by these
 * capabilities, never by its name. */
#ifndef KCC_IR_CAPABILITIES_H
#define KCC_IR_CAPABILITIES_H

#include "ir/ir.h"

typedef enum {
    WARPS_ABSENT,
    WARPS_UNIFORM_DISTANCE, /* a relative shuffle needs the same distance in every lane */
    WARPS_ANY_DISTANCE,
} WarpSupport;

struct Capabilities {
    const char *name; /* the language's name, for messages */
    bool has_double, has_long_atomics, has_printf, has_assert;
    bool has_pointers_in_arguments; /* in a struct passed by value, or as the elements of a buffer */
    bool has_pointers_in_buffers;   /* in the structs that a buffer holds */
    bool has_block_votes;           /* barrier_any, barrier_all and barrier_count */
    bool has_warp_masks;
    bool has_one_dynamic_area; /* all of a kernel's dynamic shared arrays start at one address */
    bool has_wrapping_shifts;  /* a shift count is taken modulo the width */
    bool has_global_index;
    bool has_wide_indices; /* thread indices are 64 bits wide */
    bool has_indices_as_parameters;
    bool has_value_parameters;
    bool shares_struct_arguments; /* on some devices, threads see each other's changes to a struct argument */
    bool may_drop_vector_padding; /* some compilers lay out a constant's three-lane vectors without it */
    bool has_designators;         /* an initializer can name the member of a union */
    bool has_volatile_struct_copies, has_struct_copies_across_spaces;
    WarpSupport warps;
    unsigned vector_lanes; /* the widest vector with operators; wider ones are structs */
    unsigned buffer_slots; /* how many arguments a kernel may have, or 0 for any number */
    /* Whether the target can spell this BUILTIN or CONVERT as it stands. */
    bool (*can_spell)(const Capabilities *target, const Expression *expression);
};

/* Whether the type is a vector that the target writes as a struct, without operators or swizzles. */
static inline bool is_struct_vector(const Capabilities *target, const Type *type)
{
    return type->kind == TYPE_VECTOR && type->count > target->vector_lanes;
}

/* Whether the target lacks the assignment that would copy the struct in this place as a whole. */
bool needs_memberwise_copy(const Capabilities *target, const Expression *place);

#endif
