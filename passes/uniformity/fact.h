/* Facts: what the analysis knows about one scalar.
 *
 * A fact describes an unbounded integer, a base plus a stride times each component of threadIdx. The real
 * value is the low bits of that integer. So sums and products can ignore wrapping, and `(int)(threadIdx.x -
 * 1)` loses no precision on its way through `uint`. An operation that needs the real value, such as a
 * comparison, first wraps the fact into the type's range, and only then drops what wrapping may have made
 * false.
 *
 * For a floating value only `base_axes` is known.
 */
#ifndef KCC_PASSES_UNIFORMITY_FACT_H
#define KCC_PASSES_UNIFORMITY_FACT_H

#include "passes/uniformity/cause.h"
#include "support/range.h"

#define MAXIMUM_GLOBAL_SIZE ((Wide)1 << 31)

/* An upper bound on the extents of the threads that are compared: a block, or one warp of it. */
typedef struct {
    uint16_t extents[3];
} ThreadExtents;

/* A launch quantity that a value is known to equal. */
typedef enum {
    SYMBOL_NONE,
    SYMBOL_THREAD,
    SYMBOL_BLOCK,
    SYMBOL_BLOCK_SIZE,
    SYMBOL_GRID_SIZE,
    SYMBOL_GLOBAL,
    SYMBOL_ORIGIN, /* blockIdx * blockDim */
} AffineSymbol;

typedef struct {
    Range range;
    int64_t strides[3];
    /* The base equals `residue` modulo `modulus`. With a modulus of 0 it equals `residue` exactly. */
    int64_t modulus, residue;
    const Cause *cause; /* Why the value varies, if it does. */

    /* A private pointer is an offset into `target`, or if that is NULL into one of `targets`. So is any other
     * pointer, in a kernel that common_memory.c follows. */
    const Variable *target;
    uint64_t targets;

    uint8_t base_axes; /* Threads whose indices agree along these axes have the same base. */
    /* These sets of axes relate the value to the launch when the block size is not a constant. */
    uint8_t block_multiples; /* the base is a multiple of blockDim */
    uint8_t above_thread;    /* the value exceeds threadIdx */
    uint8_t above_global;    /* the value exceeds globalIdx */
    uint8_t symbol, symbol_axis;
} Fact;

/* ---- fact.c: the lattice ---- */

/* An integral type is an integer type or bool. The other two functions take only such types. */
bool type_is_integral(const Type *type);
Range type_range(const Type *type);
Wide scalar_to_wide(const Type *type, Scalar scalar);

Fact fact_unknown(unsigned axes, const Cause *cause);
Fact fact_constant(Wide value);
/* A uniform value within these bounds. */
Fact fact_between(Wide low, Wide high);
/* An unknown value that varies along the axes of both arguments. */
Fact fact_unknown_from(const Fact *left, const Fact *right);

/* Bounds or a congruence too large to compute with are weakened. */
void fact_set_range(Fact *fact, Range range);
void fact_set_congruence(Fact *fact, Wide modulus, Wide residue);

bool fact_is_bounded(const Fact *fact);
bool fact_is_constant(const Fact *fact);
bool fact_fits(const Fact *fact, const Type *type);
unsigned fact_stride_axes(const Fact *fact);
unsigned fact_axes(const Fact *fact);
bool fact_equal(const Fact *left, const Fact *right);

/* Tells whether the base plus the strides along `axes` stays between two neighbouring multiples of `window`,
 * and sets `least_term` to the least that those strides add. */
bool fact_stays_in_window(const Fact *fact, unsigned axes, Wide window, ThreadExtents shape,
                          Wide *least_term);
/* Moves the strides along `axes` into the base. */
void fact_fold_strides(Fact *fact, unsigned axes);
void fact_mark_varying(Fact *fact, unsigned axes, const Cause *cause);
/* Drops the variation that the range or the block's extents rule out. The result holds only among the threads
 * that are active here, so use it for operands and never for what a variable keeps. */
Fact fact_simplify(Fact fact, ThreadExtents shape);
/* Wraps the fact into the range of `type`, so that it describes the real value. */
Fact fact_wrap(Fact fact, const Type *type, ThreadExtents shape);
/* Wraps the fact only if that keeps its strides. Returns whether it did. */
bool fact_try_wrap(Fact *fact, const Type *type, ThreadExtents shape);

/* Whether wrapping can move no value of `fact` into the range of `knowledge`. If so, `knowledge` can be
 * applied without wrapping the fact first. */
bool fact_wraps_outside(const Fact *fact, const Fact *knowledge, const Type *type);

/* The fact for a value that is `left` in all threads or `right` in all threads. */
Fact fact_join(const Fact *left, const Fact *right);
/* A join that reaches a fixed point in few steps. */
Fact fact_widen(const Fact *before, const Fact *after, const Type *type);
/* Narrows the range and the congruence of a wrapped fact by `knowledge`. Returns false if no value is
 * left. */
bool fact_meet(Fact *fact, const Fact *knowledge);

/* ---- arithmetic.c: the operations. `type` is that of the operands. ---- */

/* A bool that may be true or false. */
Fact fact_truth(unsigned axes, const Cause *cause);
Fact fact_add(const Fact *left, const Fact *right);
Fact fact_multiply(const Fact *left, const Fact *right);
Fact fact_binary(Operation operation, const Type *type, Fact left, Fact right, ThreadExtents shape);
Fact fact_convert(Fact fact, const Type *from, const Type *to, ThreadExtents shape);
Fact fact_extremum(bool is_maximum, const Type *type, Fact left, Fact right, ThreadExtents shape);
/* A number that divides every value of the fact; 0 if the only value is 0. */
Wide fact_factor(Fact fact);

#endif
