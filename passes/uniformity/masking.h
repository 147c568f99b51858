/* The interface between the two halves of the repair: masking.c rewrites statements, and repair.c rewrites
 * functions and barriers. */
#ifndef KCC_PASSES_UNIFORMITY_MASKING_H
#define KCC_PASSES_UNIFORMITY_MASKING_H

#include "passes/uniformity/plan.h"

/* A flag that says whether a thread is active in one construct. If it is set, so are those of the enclosing
 * ones. */
typedef struct Mask {
    Variable *flag;
    unsigned catches; /* The kind of jump whose target is the end of this construct. */
    const struct Mask *outer;
} Mask;

typedef struct {
    Module *module;
    RepairPlan plan;
    struct Repair *repair;
    Variable *result; /* Holds the return value of a thread that has become inactive. */
} MaskRewriter;

/* ---- masking.c ---- */

/* Rewrites the planned function's body. `active` is its flag parameter, or NULL if all threads enter it. */
Block mask_body(MaskRewriter *rewriter, Variable *active);

/* ---- repair.c ---- */

/* Rewrites a barrier, or a call that reaches one, so that every thread can run it. Inactive threads
 * contribute nothing to its result. What must run first is appended to `output`. */
void mask_action(MaskRewriter *rewriter, Block *output, Expression *action, Variable *flag);
/* An expression that gives `value` in an active thread. In the others it gives zero and evaluates nothing. */
Expression *mask_value(MaskRewriter *rewriter, Expression *value, Variable *flag);
/* Appends a vote, and returns whether any thread is active. */
Expression *mask_vote(MaskRewriter *rewriter, Block *output, Variable *flag, Span span);

#endif
