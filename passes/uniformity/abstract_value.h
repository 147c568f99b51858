/* Abstract values: the facts of a whole variable, field by field and element by element. They are
 * immutable. */
#ifndef KCC_PASSES_UNIFORMITY_ABSTRACT_VALUE_H
#define KCC_PASSES_UNIFORMITY_ABSTRACT_VALUE_H

#include "passes/uniformity/fact.h"

/* A logical clock that each store advances. Where threads reconverge, whatever was written since they
 * diverged may differ between them. */
typedef uint32_t Stamp;

typedef struct AbstractValue {
    Fact fact; /* Used only if there are no parts. For an aggregate it then holds of every scalar inside. */
    const struct AbstractValue *const *parts;
    uint32_t part_count;
    Stamp stamp; /* When the value was last written as a whole. */
    const Span *written; /* Where that write is in the source. */
} AbstractValue;

/* The allocator of one kernel's analysis, and the work that the analysis has done so far. */
typedef struct {
    Context *context;
    Span span; /* The kernel's place, for the error. */
    uint64_t work;
} Workshop;

/* Refuses the kernel once the work passes a limit. */
void workshop_charge(Workshop *workshop, uint64_t work);
void *workshop_allocate(Workshop *workshop, size_t count, size_t size);
const Cause *cause_keep(Workshop *workshop, Cause cause);
const AbstractValue *value_keep(Workshop *workshop, AbstractValue value);

/* The number of parts that are tracked separately: 0 for a scalar, a union or a large aggregate. */
uint32_t type_part_count(const Type *type);
const AbstractValue *value_part(const AbstractValue *value, uint32_t index);

/* One fact that holds for every scalar in the value. */
Fact value_blur(Workshop *workshop, const AbstractValue *value);
bool value_equal(const AbstractValue *left, const AbstractValue *right);
const AbstractValue *value_join(Workshop *workshop, const AbstractValue *left, const AbstractValue *right);
const AbstractValue *value_vary(Workshop *workshop, const AbstractValue *value, unsigned axes,
                                const Cause *cause);
/* Puts `link` at the head of the chain of causes of each part that varies. */
const AbstractValue *value_explain(Workshop *workshop, const AbstractValue *value, Cause link);
/* Marks the parts written after `since` as varying along `axes`. The cause of each is `merge`, with the span
 * of its write. */
const AbstractValue *value_taint(Workshop *workshop, const AbstractValue *value, Stamp since, unsigned axes,
                                 Cause merge);

/* The values of one variable in the last trip of a loop that was walked. */
typedef struct {
    const AbstractValue *head, *back; /* Its values at the start of the trip and at the back edge. */
    Stamp start;
} Trip;

/* The value at the head of a loop: `entry`, with the parts that the trip wrote widened and stamped `now`. */
const AbstractValue *value_carry(Workshop *workshop, const Type *type, const AbstractValue *entry, Trip trip,
                                 Stamp now);
/* Whether the value at the head already includes all that the trip wrote, so that it is a fixed point. */
bool value_is_stable(Workshop *workshop, Trip trip);

/* An access to a `type` at the byte `offset` within a variable. */
typedef struct {
    const Type *type;
    Fact offset;
    bool is_certain; /* The access can touch no other variable. */
} PrivateAccess;

/* The part that an access at a constant offset matches exactly, or NULL if no tracked part does. */
const AbstractValue *value_exact_part(const AbstractValue *whole, const Type *type,
                                      const PrivateAccess *access);
const AbstractValue *value_read(Workshop *workshop, const AbstractValue *whole, const Type *type,
                                const PrivateAccess *access);
const AbstractValue *value_write(Workshop *workshop, const AbstractValue *whole, const Type *type,
                                 const PrivateAccess *access, const AbstractValue *written);

#endif
