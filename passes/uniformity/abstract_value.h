/* Abstract values: the facts of a whole variable, field by field and element by element. They are
 * immutable. */
#ifndef KCC_PASSES_UNIFORMITY_ABSTRACT_VALUE_H
#define KCC_PASSES_UNIFORMITY_ABSTRACT_VALUE_H

#include "passes/uniformity/fact.h"

/* A logical clock that each store advances. Where threads reconverge, whatever was written since they
 * diverged may differ between them. */
typedef uint32_t Timestamp;

typedef struct AbstractValue {
    Fact fact; /* Used only if there are no parts. For an aggregate it then holds of every scalar inside. */
    const struct AbstractValue *const *parts;
    uint32_t part_count;
    Timestamp stamp;     /* When the value was last written as a whole. */
    const Span *written; /* Where that write is in the source. */
} AbstractValue;

/* The allocator of one kernel's analysis, and the work that the analysis has done so far. */
typedef struct {
    Context *context;
    Span span; /* The kernel's place, for the error. */
    uint64_t work;
} WorkBudget;

/* Refuses the kernel once the work passes a limit. */
void budget_charge(WorkBudget *budget, uint64_t work);
void *budget_allocate(WorkBudget *budget, size_t count, size_t size);
const Cause *cause_allocate(WorkBudget *budget, Cause cause);
const AbstractValue *value_allocate(WorkBudget *budget, AbstractValue value);

/* The number of parts that are tracked separately: 0 for a scalar, a union or a large aggregate. */
uint32_t type_part_count(const Type *type);
const AbstractValue *value_part(const AbstractValue *value, uint32_t index);

/* One fact that holds for every scalar in the value. */
Fact value_collapse(WorkBudget *budget, const AbstractValue *value);
bool value_equal(const AbstractValue *left, const AbstractValue *right);
const AbstractValue *value_join(WorkBudget *budget, const AbstractValue *left, const AbstractValue *right);
const AbstractValue *value_mark_varying(WorkBudget *budget, const AbstractValue *value, unsigned axes,
                                        const Cause *cause);
/* Puts `link` at the head of the chain of causes of each part that varies. */
const AbstractValue *value_add_cause(WorkBudget *budget, const AbstractValue *value, Cause link);
/* Marks the parts written after `since` as varying along `axes`. The cause of each is `merge`, with the span
 * of its write. */
const AbstractValue *value_taint(WorkBudget *budget, const AbstractValue *value, Timestamp since,
                                 unsigned axes, Cause merge);

/* The values of one variable in the last trip of a loop that was walked. */
typedef struct {
    const AbstractValue *head, *back; /* Its values at the start of the trip and at the back edge. */
    Timestamp start;
} TripValues;

/* The value at the head of a loop: `entry`, with the parts that the trip wrote widened and stamped `now`. */
const AbstractValue *value_at_loop_head(WorkBudget *budget, const Type *type, const AbstractValue *entry,
                                        TripValues trip, Timestamp now);
/* Whether the value at the head already includes all that the trip wrote, so that it is a fixed point. */
bool value_is_stable(WorkBudget *budget, TripValues trip);

/* An access to a `type` at the byte `offset` within a variable. */
typedef struct {
    const Type *type;
    Fact offset;
    bool is_certain; /* The access can touch no other variable. */
} PrivateAccess;

/* The part that an access at a constant offset matches exactly, or NULL if no tracked part does. */
const AbstractValue *value_exact_part(const AbstractValue *whole, const Type *type,
                                      const PrivateAccess *access);
const AbstractValue *value_read(WorkBudget *budget, const AbstractValue *whole, const Type *type,
                                const PrivateAccess *access);
const AbstractValue *value_write(WorkBudget *budget, const AbstractValue *whole, const Type *type,
                                 const PrivateAccess *access, const AbstractValue *written);

#endif
