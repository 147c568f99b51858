/* States: what is known at one point of the walk. Their parts are immutable and shared, so a copy is cheap,
 * and comparing two states with a common ancestor takes time in proportion to their differences. */
#ifndef KCC_PASSES_UNIFORMITY_STATE_H
#define KCC_PASSES_UNIFORMITY_STATE_H

#include "passes/uniformity/abstract_value.h"

/* A map from small numbers to values, as a radix tree. */
typedef struct {
    const struct TableNode *root;
    unsigned levels;
} PersistentTable;

PersistentTable table_empty(uint32_t key_count);
const AbstractValue *table_get(PersistentTable table, uint32_t key);
/* A NULL value removes the key. */
void table_put(WorkBudget *budget, PersistentTable *table, uint32_t key, const AbstractValue *value);
/* Visits each key that both tables have, with different values. */
typedef void TableVisit(uint32_t key, const AbstractValue *left, const AbstractValue *right, void *data);
void table_compare(WorkBudget *budget, PersistentTable left, PersistentTable right, TableVisit *visit,
                   void *data);

/* Threads that have taken another path, and will reconverge at the end of the construct that is nested
 * `depth` deep in the current function. A list has one entry for each such depth, the deepest first. */
typedef struct DivergedPath {
    unsigned depth, axes;
    const Cause *cause;
    const struct DivergedPath *next;
} DivergedPath;

const DivergedPath *diverged_add(WorkBudget *budget, const DivergedPath *list, DivergedPath path);
/* Returns `left` itself if `right` adds nothing. */
const DivergedPath *diverged_join(WorkBudget *budget, const DivergedPath *left, const DivergedPath *right);

/* What orders the threads' accesses to shared and global memory. The sets are those of common_memory.c. */
typedef struct {
    uint64_t intervals;    /* The barrier intervals that the threads may be in. */
    bool has_acquired;     /* Since the last barrier they may have taken a lock. */
    uint64_t loads;        /* The plain loads since then. */
    uint64_t fenced_loads; /* Those among them that a releasing fence has followed. */
} Ordering;

Ordering ordering_join(Ordering left, Ordering right);
bool ordering_equal(Ordering left, Ordering right);

/* A zeroed state is one that no thread can reach. */
typedef struct {
    bool is_reachable;
    ThreadExtents shape;
    PersistentTable variables;   /* The private variables that are in scope. */
    PersistentTable coordinates; /* What conditions and assume() have shown about the indices and sizes. */
    const DivergedPath *diverged;
    Ordering ordering;
    /* For leaving.c: when any of these threads last made a call in question, and a call that some missed. */
    Timestamp called_at;
    const struct Absence *absence;
} FlowState;

/* The state where two paths of control flow join. */
FlowState state_join(WorkBudget *budget, const FlowState *left, const FlowState *right);

#endif
