/* What the two halves of the repair share: masking.c rewrites statements, repair.c functions and barriers. */
#ifndef KCC_PASSES_UNIFORMITY_MASKING_H
#define KCC_PASSES_UNIFORMITY_MASKING_H

#include "passes/uniformity/plan.h"

/* A flag that says whether a thread is active in one construct. It implies the flags around it. */
typedef struct Mask {
    Variable *flag;
    unsigned catches; /* the jump that ends with this construct */
    const struct Mask *outer;
} Mask;

typedef struct {
    Module *module;
    RepairPlan plan;
    struct Repair *repair;
    Variable *result; /* what an inactive thread has returned */
} Rewriter;

/* ---- masking.c ---- */

/* Rewrites the planned function's body. `active` is its flag parameter, or NULL if all enter together. */
Block mask_body(Rewriter *rewriter, Variable *active);

/* ---- repair.c ---- */

/* Makes a barrier, or a call that reaches one, fit for every thread to run: the inactive contribute nothing.
 */
void mask_action(Rewriter *rewriter, Expression *action, Variable *flag);
/* The value for an active thread, and zero, with nothing evaluated, for the others. */
Expression *mask_value(Rewriter *rewriter, Expression *value, Variable *flag);
/* Appends a vote, and returns whether any thread is active. */
Expression *mask_vote(Rewriter *rewriter, Block *output, Variable *flag, Span span);

#endif
