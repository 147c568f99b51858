/* States: what is known at one point of the walk. They are cheap to copy, since all their parts are shared
 * and never change, and two that grew from one are compared in the time that their differences take. */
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
void table_put(Workshop *workshop, PersistentTable *table, uint32_t key, const AbstractValue *value);
/* Visits each key that both tables have, with different values. */
typedef void TableVisit(uint32_t key, const AbstractValue *left, const AbstractValue *right, void *data);
void table_compare(Workshop *workshop, PersistentTable left, PersistentTable right, TableVisit *visit,
                   void *data);

/* Threads that have gone another way, and will be met again at the end of the construct `depth` deep in the
 * current function. A list holds one for each such depth, the deepest first. */
typedef struct Departure {
    unsigned depth, axes;
    const Cause *cause;
    const struct Departure *next;
} Departure;

const Departure *departures_add(Workshop *workshop, const Departure *list, Departure departure);
/* Returns `left` itself if `right` adds nothing. */
const Departure *departures_join(Workshop *workshop, const Departure *left, const Departure *right);

/* A zeroed state is one that no thread can reach. */
typedef struct {
    bool is_reachable;
    BlockShape shape;
    PersistentTable variables;   /* the private ones that are in scope */
    PersistentTable coordinates; /* what conditions and promises have shown of them */
    const Departure *departures;
} FlowState;

/* What holds if the threads came one way or the other. */
FlowState state_join(Workshop *workshop, const FlowState *left, const FlowState *right);

#endif
