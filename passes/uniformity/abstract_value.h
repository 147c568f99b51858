/* Values: facts for whole variables, field by field and element by element. They never change once made. */
#ifndef KCC_PASSES_UNIFORMITY_ABSTRACT_VALUE_H
#define KCC_PASSES_UNIFORMITY_ABSTRACT_VALUE_H

#include "passes/uniformity/fact.h"

/* The time of the walk, which each store advances. Where parted threads meet, whatever was written since they
 * parted may differ between them. */
typedef uint32_t Stamp;

typedef struct AbstractValue {
    Fact fact; /* if there are no parts; for an aggregate, true of every scalar inside it */
    const struct AbstractValue *const *parts;
    uint32_t part_count;
    Stamp stamp;         /* when it was last written as a whole */
    const Span *written; /* and where */
} AbstractValue;

/* Where values are made, and the work that they have cost. */
typedef struct {
    Context *context;
    Span span; /* of the kernel */
    uint64_t work;
} Workshop;

/* Refuses the kernel once the work passes a limit. */
void workshop_charge(Workshop *workshop, uint64_t work);
void *workshop_allocate(Workshop *workshop, size_t count, size_t size);
const Cause *cause_keep(Workshop *workshop, Cause cause);
const AbstractValue *value_keep(Workshop *workshop, AbstractValue value);

/* The number of parts that are told apart: 0 for a scalar, a union or something large. */
uint32_t type_part_count(const Type *type);
const AbstractValue *value_part(const AbstractValue *value, uint32_t index);

/* All that is known when the parts are not told apart. */
Fact value_blur(Workshop *workshop, const AbstractValue *value);
bool value_equal(const AbstractValue *left, const AbstractValue *right);
const AbstractValue *value_join(Workshop *workshop, const AbstractValue *left, const AbstractValue *right);
const AbstractValue *value_vary(Workshop *workshop, const AbstractValue *value, unsigned axes,
                                const Cause *cause);
/* Puts `link` at the head of the chain of causes of each part that varies. */
const AbstractValue *value_explain(Workshop *workshop, const AbstractValue *value, Cause link);
/* Varies the parts written after `since`. `merge` is completed with the place of each write. */
const AbstractValue *value_taint(Workshop *workshop, const AbstractValue *value, Stamp since, unsigned axes,
                                 Cause merge);

/* What the last trip of a loop showed of one variable. */
typedef struct {
    const AbstractValue *head, *back; /* at its start and at its end */
    Stamp start;
} Trip;

/* The value at the head of a loop: `entry`, with the parts that the trip wrote widened and stamped `now`. */
const AbstractValue *value_carry(Workshop *workshop, const Type *type, const AbstractValue *entry, Trip trip,
                                 Stamp now);
/* Whether the trip's head already allows for all that the trip wrote. */
bool value_is_stable(Workshop *workshop, Trip trip);

/* An access to a `type` at the byte `offset` within a variable. */
typedef struct {
    const Type *type;
    Fact offset;
    bool is_certain; /* this variable is the only one that it can touch */
} PrivateAccess;

/* The part that an access at a constant offset matches, or NULL if it is not told apart. */
const AbstractValue *value_exact_part(const AbstractValue *whole, const Type *type,
                                      const PrivateAccess *access);
const AbstractValue *value_read(Workshop *workshop, const AbstractValue *whole, const Type *type,
                                const PrivateAccess *access);
const AbstractValue *value_write(Workshop *workshop, const AbstractValue *whole, const Type *type,
                                 const PrivateAccess *access, const AbstractValue *written);

#endif
