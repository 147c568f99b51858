/* Questions about a target that both a lowering and the validator ask. */
#include "ir/capabilities.h"

#include "ir/query.h"

bool needs_memberwise_copy(const Capabilities *target, const Expression *place)
{
    if (place->type->kind != TYPE_STRUCT && !is_struct_vector(target, place->type))
        return false;
    return (!target->has_volatile_struct_copies && (place_qualifiers(place) & QUALIFIER_VOLATILE)) ||
           (!target->has_struct_copies_across_spaces && place_space(place) != SPACE_PRIVATE);
}
