/* Union-find over shapes. A graph may have cycles and be as deep as the program is long, so every walk
 * uses a work list. */
#include "passes/spaces/shape.h"

PointerShape *shape_find(PointerShape *shape)
{
    while (shape->merged_into) {
        if (shape->merged_into->merged_into)
            shape->merged_into = shape->merged_into->merged_into;
        shape = shape->merged_into;
    }
    return shape;
}

static PointerShape *edge_target(const PointerShape *shape, int64_t key)
{
    for (size_t i = 0; i < shape->edges.count; i++)
        if (shape->edges.items[i].key == key)
            return shape_find(shape->edges.items[i].shape);
    return NULL;
}

bool shape_is_pointer(PointerShape *shape)
{
    return edge_target(shape_find(shape), EDGE_REGION) != NULL;
}

PointerShape *shape_follow(Context *context, PointerShape *shape, int64_t key)
{
    shape = shape_find(shape);
    if (key == 0)
        return shape;
    PointerShape *target = edge_target(shape, key);
    if (!target) {
        target = NEW(context, PointerShape);
        target->is_pinned = shape->is_pinned;
        target->is_region = key == EDGE_REGION;
        LIST_PUSH(context, &shape->edges, (ShapeEdge){key, target});
    }
    return target;
}

PointerShape *shape_region(Context *context, AddressSpace space, Span origin)
{
    PointerShape *region = NEW(context, PointerShape);
    *region = (PointerShape){.is_region = true, .space = space, .origin = origin};
    return region;
}

PointerShape *shape_pointer(Context *context, PointerShape *region, PointerShape *target)
{
    PointerShape *pointer = NEW(context, PointerShape);
    LIST_PUSH(context, &pointer->edges, (ShapeEdge){EDGE_REGION, region});
    LIST_PUSH(context, &pointer->edges, (ShapeEdge){EDGE_TARGET, target});
    return pointer;
}

void shape_pin(Context *context, PointerShape *shape)
{
    if (shape_find(shape)->is_pinned)
        return;
    ShapeList work = {0};
    LIST_PUSH(context, &work, shape);
    while (work.count) {
        PointerShape *next = shape_find(work.items[--work.count]);
        if (next->is_pinned)
            continue;
        next->is_pinned = true;
        for (size_t i = 0; i < next->edges.count; i++)
            LIST_PUSH(context, &work, next->edges.items[i].shape);
    }
}

void shape_add_source(Context *context, PointerShape *region, PointerShape *source)
{
    region = shape_find(region);
    if (region->is_pinned)
        shape_pin(context, source);
    LIST_PUSH(context, &region->edges, (ShapeEdge){EDGE_SOURCE, source});
}

static void add_space(SpaceSet *set, AddressSpace space, Span origin)
{
    if (!(set->bits & space_bit(space)))
        set->origins[space] = origin;
    set->bits |= space_bit(space);
}

SpaceSet shape_spaces(Context *context, PointerShape *region, const Map *known)
{
    SpaceSet set = {0};
    ShapeList work = {0};
    Map seen = {0};
    for (size_t next = 0;; region = work.items[next++]) {
        region = shape_find(region);
        const SpaceSet *given = map_get(known, region);
        if (region->space != SPACE_UNKNOWN) {
            add_space(&set, region->space, region->origin);
        } else if (given) {
            for (AddressSpace space = SPACE_PRIVATE; space <= SPACE_CONSTANT; space++)
                if (given->bits & space_bit(space))
                    add_space(&set, space, given->origins[space]);
        } else if (region->edges.count && map_add(context, &seen, region)) {
            for (size_t i = 0; i < region->edges.count; i++)
                LIST_PUSH(context, &work, region->edges.items[i].shape);
        }
        if (next == work.count)
            return set;
    }
}

/* Where both have an edge with the same key, the two targets are appended to `pending`, to be unified
 * next. */
static void merge(Context *context, PointerShape *kept, PointerShape *absorbed, ShapeList *pending)
{
    if (kept->is_pinned || absorbed->is_pinned) {
        shape_pin(context, kept);
        shape_pin(context, absorbed);
    }
    absorbed->merged_into = kept;
    if (kept->space == SPACE_UNKNOWN) {
        kept->space = absorbed->space;
        kept->origin = absorbed->origin;
    }
    for (size_t i = 0; i < absorbed->edges.count; i++) {
        ShapeEdge edge = absorbed->edges.items[i];
        PointerShape *existing = edge.key == EDGE_SOURCE ? NULL : edge_target(kept, edge.key);
        if (existing) {
            LIST_PUSH(context, pending, existing);
            LIST_PUSH(context, pending, edge.shape);
        } else {
            LIST_PUSH(context, &kept->edges, edge);
        }
    }
}

bool shape_unify(Context *context, PointerShape *left, PointerShape *right, const PointerShape *conflict[2])
{
    ShapeList pending = {0};
    bool agrees = true;
    for (size_t next = 0;; next += 2) {
        left = shape_find(left);
        right = shape_find(right);
        if (left->space == SPACE_UNKNOWN || right->space == SPACE_UNKNOWN || left->space == right->space) {
            if (left != right)
                merge(context, left, right, &pending);
        } else if (agrees) {
            agrees = false;
            conflict[0] = left;
            conflict[1] = right;
        }
        if (next == pending.count)
            return agrees;
        left = pending.items[next];
        right = pending.items[next + 1];
    }
}

static PointerShape *copy_once(Context *context, PointerShape *shape, Map *copied, ShapeList *originals)
{
    shape = shape_find(shape);
    PointerShape *copy = shape->is_pinned ? shape : map_get(copied, shape);
    if (!copy) {
        copy = NEW(context, PointerShape);
        *copy = (PointerShape){.is_region = shape->is_region, .space = shape->space, .origin = shape->origin};
        map_put(context, copied, shape, copy);
        LIST_PUSH(context, originals, shape);
    }
    return copy;
}

PointerShape *shape_instantiate(Context *context, PointerShape *root, ShapeList *open, ShapeList *copies)
{
    Map copied = {0};
    ShapeList originals = {0};
    PointerShape *result = copy_once(context, root, &copied, &originals);
    for (size_t next = 0; next < originals.count; next++) {
        PointerShape *original = originals.items[next];
        PointerShape *copy = map_get(&copied, original);
        if (original->is_region && original->space == SPACE_UNKNOWN) {
            LIST_PUSH(context, open, original);
            LIST_PUSH(context, copies, copy);
        }
        for (size_t i = 0; i < original->edges.count; i++) {
            ShapeEdge edge = original->edges.items[i];
            edge.shape = copy_once(context, edge.shape, &copied, &originals);
            LIST_PUSH(context, &copy->edges, edge);
        }
    }
    return result;
}
