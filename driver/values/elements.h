/* A buffer as the user writes and reads it: elements, each a row of numbers at fixed offsets.
 *
 * Scalars, vectors, arrays and structs all flatten to this, so filling, printing, saving and comparing need
 * no case for any of them.
 */
#ifndef KCC_DRIVER_VALUES_ELEMENTS_H
#define KCC_DRIVER_VALUES_ELEMENTS_H

#include "ir/fold.h"

typedef struct {
    const Type *type; /* a scalar */
    uint64_t offset;
    const char *name; /* its path within the element, such as ".position[0]" */
} Leaf;

typedef struct {
    LIST_OF(Leaf) leaves;
    uint64_t stride; /* the bytes of one element */
    uint64_t count;
    unsigned char *bytes;
    LIST_OF(uint64_t) shape; /* The shape of the .npy file that the data came from, if any. */
} Elements;

/* An empty buffer of the type. A union counts as its first member, `void` as a byte and a pointer as a
 * ulong. */
Elements elements_of_type(Context *context, const Type *type);
/* Gives it `count` zeroed elements. */
void elements_allocate(Context *context, Elements *elements, uint64_t count);
/* The type of all its leaves, or NULL if they differ. */
const Type *elements_only_type(const Elements *elements);
/* Whether it is a plain array of one scalar type, with no padding. */
bool elements_are_dense(const Elements *elements);

/* These functions index the scalars of all the elements as one sequence, from 0. */
static inline uint64_t number_count(const Elements *elements)
{
    return elements->count * elements->leaves.count;
}
static inline const Leaf *number_leaf(const Elements *elements, uint64_t index)
{
    return &elements->leaves.items[index % elements->leaves.count];
}
static inline unsigned char *number_bytes(const Elements *elements, uint64_t index)
{
    return elements->bytes + index / elements->leaves.count * elements->stride +
           number_leaf(elements, index)->offset;
}
static inline Scalar number_at(const Elements *elements, uint64_t index)
{
    return scalar_load(number_leaf(elements, index)->type, number_bytes(elements, index));
}

#endif
