/* Facts: what the analysis knows of one scalar.
 *
 * A fact describes an unbounded integer, base + strides . threadIdx, of which the value is the low bits.
 * So sums and products never have to think about wrapping, and `(int)(threadIdx.x - 1)` loses nothing on
 * its way through `uint`. An operation that needs the value itself, such as a comparison, first *settles*
 * the fact into the type's range, and only then gives up what wrapping may have spoilt.
 *
 * Of a floating value only `base_axes` is known.
 */
#ifndef KCC_PASSES_UNIFORMITY_FACT_H
#define KCC_PASSES_UNIFORMITY_FACT_H

#include "passes/uniformity/cause.h"
#include "support/range.h"

#define MAXIMUM_GLOBAL_SIZE ((Wide)1 << 31)

/* An upper bound on the extents of the threads that are compared: a block, or one warp of it. */
typedef struct {
    uint16_t extents[3];
} BlockShape;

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
    int64_t modulus, residue; /* the base's congruence; with a modulus of 0 the base is the residue */
    const Cause *cause;       /* why it varies */

    /* A private pointer is an offset into `target`, or if that is NULL into one of `targets`. */
    const Variable *target;
    uint64_t targets;

    uint8_t base_axes; /* threads that agree along these axes have the same base */
    /* What stands in for arithmetic when the block size is not known; each is a set of axes. */
    uint8_t block_multiples; /* the base is a multiple of blockDim */
    uint8_t above_thread;    /* the value exceeds threadIdx */
    uint8_t above_global;    /* the value exceeds globalIdx */
    uint8_t symbol, symbol_axis;
} Fact;

/* ---- fact.c: the lattice ---- */

/* Whether the type is an integer or bool, and the values that it holds. */
bool type_is_counted(const Type *type);
Range type_range(const Type *type);
Wide scalar_to_wide(const Type *type, Scalar scalar);

Fact fact_unknown(unsigned axes, const Cause *cause);
Fact fact_constant(Wide value);
/* Uniform, within these bounds. */
Fact fact_between(Wide low, Wide high);
/* Unknown, and varying as either does. */
Fact fact_mix(const Fact *left, const Fact *right);

/* Bounds or a congruence too large to compute with are weakened. */
void fact_set_range(Fact *fact, Range range);
void fact_set_congruence(Fact *fact, Wide modulus, Wide residue);

bool fact_is_bounded(const Fact *fact);
bool fact_is_constant(const Fact *fact);
bool fact_fits(const Fact *fact, const Type *type);
unsigned fact_stride_axes(const Fact *fact);
unsigned fact_axes(const Fact *fact);
bool fact_equal(const Fact *left, const Fact *right);

/* Whether the base plus the strides along `axes` stays between two neighbouring multiples of `window`, and
 * the least that those strides add. */
bool fact_keeps_to_window(const Fact *fact, unsigned axes, Wide window, BlockShape shape, Wide *least_term);
/* Moves the strides along `axes` into the base. */
void fact_fold(Fact *fact, unsigned axes);
void fact_vary(Fact *fact, unsigned axes, const Cause *cause);
/* Drops the dependence that the bounds or the shape rule out. What it concludes holds only among the threads
 * at hand, so it is for values being used, never for those kept in variables. */
Fact fact_tidy(Fact fact, BlockShape shape);
/* Makes the fact describe the value as `type` holds it. */
Fact fact_settle(Fact fact, const Type *type, BlockShape shape);
/* Settles only if the strides survive. Returns whether it did. */
bool fact_try_settle(Fact *fact, const Type *type, BlockShape shape);

/* Whether wrapping cannot bring a value into the range of `knowledge`, which then applies unsettled. */
bool fact_wraps_outside(const Fact *fact, const Fact *knowledge, const Type *type);

/* What holds if all threads together got one or the other. */
Fact fact_join(const Fact *left, const Fact *right);
/* A join that reaches a fixed point in few steps. */
Fact fact_widen(const Fact *before, const Fact *after, const Type *type);
/* Adds what `knowledge` says of a settled value's size and divisors. Returns false if nothing is left. */
bool fact_meet(Fact *fact, const Fact *knowledge);

/* ---- arithmetic.c: the operations. `type` is that of the operands. ---- */

/* A bool that may be either. */
Fact fact_truth(unsigned axes, const Cause *cause);
Fact fact_add(const Fact *left, const Fact *right);
Fact fact_multiply(const Fact *left, const Fact *right);
Fact fact_binary(Operation operation, const Type *type, Fact left, Fact right, BlockShape shape);
Fact fact_convert(Fact fact, const Type *from, const Type *to, BlockShape shape);
Fact fact_extreme(bool is_maximum, const Type *type, Fact left, Fact right, BlockShape shape);
/* A number that divides every value of the fact; 0 if the only value is 0. */
Wide fact_factor(Fact fact);

#endif
