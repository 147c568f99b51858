/* Thread dependence: how does each value differ between the threads of a block, and where do they part?
 *
 * Picture a block that runs in lockstep: its threads part at a branch or a jump, and meet again as soon as
 * the structure allows. The analysis runs each kernel once in that picture, over facts in place of values.
 * A fact is about the threads that evaluate an expression *together*, in one call and one trip of each loop,
 * so it holds of the whole block wherever no threads have parted.
 *
 * From the bottom up: fact.h is one scalar, value.h one variable, state.h one point of the run, and walk.h
 * the run. check.c reports on its findings, and repair.c acts on them.
 *
 * Needs:  address spaces; a kernel free of races and of signed overflow, that reads no uninitialised
 *         variable and whose promises hold.
 * Gives:  a survey. The IR is not changed.
 * Misses: facts about buffer contents, which only assume_uniform() can give.
 */
#ifndef KCC_PASSES_UNIFORMITY_UNIFORMITY_H
#define KCC_PASSES_UNIFORMITY_UNIFORMITY_H

#include "passes/uniformity/cause.h"

typedef struct CallTrail {
    const Expression *expression;
    const struct CallTrail *next;
} CallTrail;

/* A barrier, or warp operation, that only some of the threads may reach. */
typedef struct {
    const Function *kernel;
    const CallTrail *outer; /* the calls that lead to the function where the threads part, innermost first */
    const CallTrail *inner; /* the calls from there on, outermost first, ending in the barrier itself */
    const Cause *cause;
} Divergence;

typedef struct {
    /* The threads that must keep together: a block for EFFECT_BARRIER, a warp for EFFECT_WARP. */
    BuiltinEffect effect;
    /* The statements whose `value` varies, and the parameters whose argument does, in any call. */
    Map varying;
    LIST_OF(Divergence *) divergences; /* one for each condition at fault */
    Map conditions;                    /* Statement -> its Divergence */
    Map divergent_functions;           /* those in which threads part and then miss a barrier */
} Uniformity;

/* Surveys the kernels that reach a builtin with this effect. */
const Uniformity *survey_module(Module *module, BuiltinEffect effect);

#endif
