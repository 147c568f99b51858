/* The builtins: one row of builtins.def each, which the front end, the analyses and all back ends read.
 *
 * The table holds only what targets have natively or what cannot be written with the rest. All other
 * functions of OpenCL C and CUDA are built from these in parser/library/.
 */
#ifndef KCC_IR_BUILTINS_H
#define KCC_IR_BUILTINS_H

#include "ir/settings.h"

typedef enum {
#define BUILTIN(id, name, signature, effect, cuda, opencl, metal, cpu) BUILTIN_##id,
#include "ir/builtins.def"
#undef BUILTIN
    BUILTIN_TOTAL
} Builtin;

typedef enum {
    EFFECT_PURE,    /* a function of its operands, lane by lane on vectors; may stand anywhere */
    EFFECT_ATOMIC,  /* reads and writes what its first operand points to; the result varies */
    EFFECT_BARRIER, /* the whole block must reach it; orders memory; any result is uniform */
    EFFECT_WARP,    /* several lanes of a warp take part: see LaneRule */
    EFFECT_FENCE,   /* orders this thread's own accesses */
    EFFECT_COPY,    /* says when an asynchronous copy is in flight; a back end finishes each copy at once */
    EFFECT_OUTPUT,  /* prints a message on the host */
    EFFECT_QUERY,   /* asks the device something, and touches no memory */
    EFFECT_HEAP,    /* takes or gives back memory; the result varies */
    EFFECT_PROMISE, /* tells the analyses something and generates no code */
} BuiltinEffect;

/* A signature is the result's letter, then the operands' letters in brackets. Every capital but P stands
 * for the same type within one call:
 *     F  float or double, or a vector of one      I  an integer, or a vector of integers
 *     N  F or I                                   S  int, uint, long, ulong, float or double
 *     W  int, uint, long or ulong                 T  any scalar, vector or pointer
 *     P  a pointer to that type, in shared or global memory
 *     e  the lane type of that type               n  int, with as many lanes as that type
 *     v  void     b  bool     i  int     u  uint     l  long     s  a string
 *     p  a pointer to void     .  any further scalars or strings
 * A signature with a `b` result and F operands takes scalars only. */
typedef struct {
    const char *id;   /* the name in dumps */
    const char *name; /* the name in .k source */
    const char *signature;
    BuiltinEffect effect;
    /* The function to call, or NULL where the back end builds the operation itself. For TARGET_LLVM it is
     * an intrinsic, or the `double` function of C's maths library. */
    const char *spellings[TARGET_COUNT];
} BuiltinRow;

const BuiltinRow *builtin_row(Builtin builtin);

static inline bool builtin_is_shuffle(Builtin builtin)
{
    return builtin >= BUILTIN_WARP_SHUFFLE && builtin <= BUILTIN_WARP_SHUFFLE_XOR;
}

static inline bool builtin_describes_copy(Builtin builtin)
{
    return builtin >= BUILTIN_COPY_IS_PRIMITIVE && builtin <= BUILTIN_COPY_IS_COLLECTIVE;
}

static inline bool builtin_is_reduction(Builtin builtin)
{
    return builtin >= BUILTIN_WARP_SUM && builtin <= BUILTIN_WARP_XOR;
}

#endif
