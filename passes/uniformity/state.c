/* Persistent tables, lists of diverged paths, and the states that are made of them. */
#include "passes/uniformity/state.h"

enum { LEVEL_BITS = 3, FAN_OUT = 1 << LEVEL_BITS };

/* At the last level the children are values. */
typedef struct TableNode {
    const void *children[FAN_OUT];
} TableNode;

PersistentTable table_empty(uint32_t key_count)
{
    PersistentTable table = {NULL, 1};
    while ((uint64_t)key_count >> (table.levels * LEVEL_BITS))
        table.levels++;
    return table;
}

static unsigned child_index(uint32_t key, unsigned level)
{
    return key >> ((level - 1) * LEVEL_BITS) & (FAN_OUT - 1);
}

const AbstractValue *table_get(PersistentTable table, uint32_t key)
{
    const void *node = table.root;
    for (unsigned level = table.levels; node && level > 0; level--)
        node = ((const TableNode *)node)->children[child_index(key, level)];
    return node;
}

static const TableNode *keep_node(Workshop *workshop, const TableNode *node)
{
    for (unsigned index = 0; index < FAN_OUT; index++) {
        if (node->children[index]) {
            TableNode *kept = workshop_allocate(workshop, 1, sizeof *kept);
            *kept = *node;
            return kept;
        }
    }
    return NULL;
}

static const void *put(Workshop *workshop, const TableNode *node, unsigned level, uint32_t key,
                       const AbstractValue *value)
{
    if (level == 0)
        return value;
    TableNode copy = node ? *node : (TableNode){{NULL}};
    unsigned index = child_index(key, level);
    copy.children[index] = put(workshop, level > 1 ? copy.children[index] : NULL, level - 1, key, value);
    return keep_node(workshop, &copy);
}

void table_put(Workshop *workshop, PersistentTable *table, uint32_t key, const AbstractValue *value)
{
    if (table_get(*table, key) != value)
        table->root = put(workshop, table->root, table->levels, key, value);
}

typedef struct {
    Workshop *workshop;
    TableVisit *visit;
    void *data;
} Comparison;

static void compare(const Comparison *comparison, const void *left, const void *right, unsigned level,
                    uint32_t key)
{
    if (left == right || !left || !right)
        return;
    workshop_charge(comparison->workshop, 1);
    if (level == 0) {
        comparison->visit(key, left, right, comparison->data);
        return;
    }
    for (unsigned index = 0; index < FAN_OUT; index++)
        compare(comparison, ((const TableNode *)left)->children[index],
                ((const TableNode *)right)->children[index], level - 1, key << LEVEL_BITS | index);
}

void table_compare(Workshop *workshop, PersistentTable left, PersistentTable right, TableVisit *visit,
                   void *data)
{
    compare(&(Comparison){workshop, visit, data}, left.root, right.root, left.levels, 0);
}

/* A key that either side lacks is dropped: it is out of scope, or nothing is known of it. */
static const void *join(Workshop *workshop, const void *left, const void *right, unsigned level)
{
    if (left == right || !left || !right)
        return left == right ? left : NULL;
    workshop_charge(workshop, 1);
    if (level == 0)
        return value_join(workshop, left, right);
    const TableNode *one = left, *other = right;
    TableNode joined;
    bool is_left = true, is_right = true;
    for (unsigned index = 0; index < FAN_OUT; index++) {
        joined.children[index] = join(workshop, one->children[index], other->children[index], level - 1);
        is_left &= joined.children[index] == one->children[index];
        is_right &= joined.children[index] == other->children[index];
    }
    return is_left ? left : is_right ? right : keep_node(workshop, &joined);
}

static PersistentTable table_join(Workshop *workshop, PersistentTable left, PersistentTable right)
{
    return (PersistentTable){join(workshop, left.root, right.root, left.levels), left.levels};
}

static const Departure *keep_departure(Workshop *workshop, Departure departure)
{
    Departure *kept = workshop_allocate(workshop, 1, sizeof *kept);
    *kept = departure;
    return kept;
}

const Departure *departures_join(Workshop *workshop, const Departure *left, const Departure *right)
{
    if (left == right || !left || !right)
        return left ? left : right;
    workshop_charge(workshop, 1);
    Departure head = left->depth >= right->depth ? *left : *right;
    if (left->depth == right->depth)
        head.axes |= right->axes;
    head.next = departures_join(workshop, left->depth == head.depth ? left->next : left,
                                right->depth == head.depth ? right->next : right);
    bool is_left = head.depth == left->depth && head.axes == left->axes && head.next == left->next;
    return is_left ? left : keep_departure(workshop, head);
}

const Departure *departures_add(Workshop *workshop, const Departure *list, Departure departure)
{
    departure.next = NULL;
    return departures_join(workshop, list, keep_departure(workshop, departure));
}

FlowState state_join(Workshop *workshop, const FlowState *left, const FlowState *right)
{
    if (!left->is_reachable || !right->is_reachable)
        return left->is_reachable ? *left : *right;
    FlowState joined = *left;
    for (unsigned axis = 0; axis < 3; axis++)
        if (right->shape.extents[axis] > joined.shape.extents[axis])
            joined.shape.extents[axis] = right->shape.extents[axis];
    joined.variables = table_join(workshop, left->variables, right->variables);
    joined.coordinates = table_join(workshop, left->coordinates, right->coordinates);
    joined.departures = departures_join(workshop, left->departures, right->departures);
    return joined;
}
