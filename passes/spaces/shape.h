/* Shapes: what is known of the address spaces within a value, as a graph that is refined by unification.
 *
 * A shape stands for a cell of memory or a value. Its edges lead to the fields at each byte offset, to the
 * cell that it points at, and to a *region*: a leaf that holds the space it points into. Shapes have no
 * types, so they survive a cast through `void *`. The elements of an array, like the field at offset 0,
 * have the shape of the whole.
 *
 * Where pointers may be mixed, a region with no space of its own has those of its *sources*: the regions of
 * the pointers that flow into it.
 */
#ifndef KCC_PASSES_SPACES_SHAPE_H
#define KCC_PASSES_SPACES_SHAPE_H

#include "ir/ir.h"

typedef struct PointerShape PointerShape;
typedef LIST_OF(PointerShape *) ShapeList;

/* Other keys are offsets. Only EDGE_SOURCE may be repeated. */
enum { EDGE_SOURCE = -3, EDGE_REGION = -2, EDGE_TARGET = -1 };
enum { SPACE_COUNT = SPACE_CONSTANT + 1 };

static inline unsigned space_bit(AddressSpace space)
{
    return 1U << space;
}

typedef struct {
    int64_t key;
    PointerShape *shape;
} ShapeEdge;

struct PointerShape {
    PointerShape *merged_into;
    LIST_OF(ShapeEdge) edges;
    bool is_pinned; /* A pinned shape is shared by every clone of a helper. */
    bool is_region;
    AddressSpace space;
    Span origin; /* The place in the source that gave a region its space. */
};

PointerShape *shape_find(PointerShape *shape);
/* Follows an edge, which is made if it is missing. */
PointerShape *shape_follow(Context *context, PointerShape *shape, int64_t key);
/* Whether a pointer is known to lie at the shape's first byte. */
bool shape_is_pointer(PointerShape *shape);
PointerShape *shape_region(Context *context, AddressSpace space, Span origin);
PointerShape *shape_pointer(Context *context, PointerShape *region, PointerShape *target);
void shape_pin(Context *context, PointerShape *shape);

void shape_add_source(Context *context, PointerShape *region, PointerShape *source);

/* A set of spaces, with the origin of the pointer into each. */
typedef struct {
    unsigned bits;
    Span origins[SPACE_COUNT];
} SpaceSet;

/* Unifies two shapes. Two regions with different spaces stay apart: it then returns false, and puts the first
 * such pair in `conflict`. */
bool shape_unify(Context *context, PointerShape *left, PointerShape *right, const PointerShape *conflict[2]);
/* The spaces of a region and its sources. `known` maps regions to the SpaceSet that stands for them. */
SpaceSet shape_spaces(Context *context, PointerShape *region, const Map *known);

/* Copies all that `root` reaches and is not pinned. The regions that have no space yet are appended to
 * `open`, and their copies to `copies`, in an order that depends only on the graph. */
PointerShape *shape_instantiate(Context *context, PointerShape *root, ShapeList *open, ShapeList *copies);

#endif
