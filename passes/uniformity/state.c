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

static const TableNode *allocate_node(WorkBudget *budget, const TableNode *node)
{
    for (unsigned index = 0; index < FAN_OUT; index++) {
        if (node->children[index]) {
            TableNode *kept = budget_allocate(budget, 1, sizeof *kept);
            *kept = *node;
            return kept;
        }
    }
    return NULL;
}

static const void *put(WorkBudget *budget, const TableNode *node, unsigned level, uint32_t key,
                       const AbstractValue *value)
{
    if (level == 0)
        return value;
    TableNode copy = node ? *node : (TableNode){{NULL}};
    unsigned index = child_index(key, level);
    copy.children[index] = put(budget, level > 1 ? copy.children[index] : NULL, level - 1, key, value);
    return allocate_node(budget, &copy);
}

void table_put(WorkBudget *budget, PersistentTable *table, uint32_t key, const AbstractValue *value)
{
    if (table_get(*table, key) != value)
        table->root = put(budget, table->root, table->levels, key, value);
}

typedef struct {
    WorkBudget *budget;
    TableVisit *visit;
    void *data;
} TableComparison;

static void compare(const TableComparison *comparison, const void *left, const void *right, unsigned level,
                    uint32_t key)
{
    if (left == right || !left || !right)
        return;
    budget_charge(comparison->budget, 1);
    if (level == 0) {
        comparison->visit(key, left, right, comparison->data);
        return;
    }
    for (unsigned index = 0; index < FAN_OUT; index++)
        compare(comparison, ((const TableNode *)left)->children[index],
                ((const TableNode *)right)->children[index], level - 1, key << LEVEL_BITS | index);
}

void table_compare(WorkBudget *budget, PersistentTable left, PersistentTable right, TableVisit *visit,
                   void *data)
{
    compare(&(TableComparison){budget, visit, data}, left.root, right.root, left.levels, 0);
}

/* A key that either side lacks is dropped: it is out of scope, or nothing is known of it. */
static const void *join(WorkBudget *budget, const void *left, const void *right, unsigned level)
{
    if (left == right || !left || !right)
        return left == right ? left : NULL;
    budget_charge(budget, 1);
    if (level == 0)
        return value_join(budget, left, right);
    const TableNode *one = left, *other = right;
    TableNode joined;
    bool is_left = true, is_right = true;
    for (unsigned index = 0; index < FAN_OUT; index++) {
        joined.children[index] = join(budget, one->children[index], other->children[index], level - 1);
        is_left &= joined.children[index] == one->children[index];
        is_right &= joined.children[index] == other->children[index];
    }
    return is_left ? left : is_right ? right : allocate_node(budget, &joined);
}

static PersistentTable table_join(WorkBudget *budget, PersistentTable left, PersistentTable right)
{
    return (PersistentTable){join(budget, left.root, right.root, left.levels), left.levels};
}

static const DivergedPath *allocate_path(WorkBudget *budget, DivergedPath path)
{
    DivergedPath *kept = budget_allocate(budget, 1, sizeof *kept);
    *kept = path;
    return kept;
}

const DivergedPath *diverged_join(WorkBudget *budget, const DivergedPath *left, const DivergedPath *right)
{
    if (left == right || !left || !right)
        return left ? left : right;
    budget_charge(budget, 1);
    DivergedPath head = left->depth >= right->depth ? *left : *right;
    if (left->depth == right->depth)
        head.axes |= right->axes;
    head.next = diverged_join(budget, left->depth == head.depth ? left->next : left,
                              right->depth == head.depth ? right->next : right);
    bool is_left = head.depth == left->depth && head.axes == left->axes && head.next == left->next;
    return is_left ? left : allocate_path(budget, head);
}

const DivergedPath *diverged_add(WorkBudget *budget, const DivergedPath *list, DivergedPath path)
{
    path.next = NULL;
    return diverged_join(budget, list, allocate_path(budget, path));
}

Ordering ordering_join(Ordering left, Ordering right)
{
    return (Ordering){left.intervals | right.intervals, left.has_acquired || right.has_acquired,
                      left.loads | right.loads, left.fenced_loads | right.fenced_loads};
}

bool ordering_equal(Ordering left, Ordering right)
{
    return left.intervals == right.intervals && left.has_acquired == right.has_acquired &&
           left.loads == right.loads && left.fenced_loads == right.fenced_loads;
}

FlowState state_join(WorkBudget *budget, const FlowState *left, const FlowState *right)
{
    if (!left->is_reachable || !right->is_reachable)
        return left->is_reachable ? *left : *right;
    FlowState joined = *left;
    for (unsigned axis = 0; axis < 3; axis++)
        if (right->shape.extents[axis] > joined.shape.extents[axis])
            joined.shape.extents[axis] = right->shape.extents[axis];
    joined.variables = table_join(budget, left->variables, right->variables);
    joined.coordinates = table_join(budget, left->coordinates, right->coordinates);
    joined.diverged = diverged_join(budget, left->diverged, right->diverged);
    joined.ordering = ordering_join(left->ordering, right->ordering);
    joined.called_at = right->called_at > left->called_at ? right->called_at : left->called_at;
    joined.absence = left->absence ? left->absence : right->absence;
    return joined;
}
