/* The rewrite that makes every thread of a block reach each barrier. */
#ifndef KCC_PASSES_UNIFORMITY_REPAIR_H
#define KCC_PASSES_UNIFORMITY_REPAIR_H

#include "passes/uniformity/uniformity.h"

/* Rewrites the functions in which the analysis found a divergent barrier. */
void repair_divergences(Module *module, const Uniformity *uniformity);

/* Repairs without a diagnostic, and leaves alone the functions that need no repair. It is stricter than the
 * check, which ignores unreachable code: afterwards no barrier stands under a varying condition, or after a
 * varying jump, whether or not it can run. It may add barrier_any() calls and clones of helpers, so a target
 * that lowers barrier_any() does that afterwards. */
void repair_silently(Module *module, const Convergence *convergence);
/* The same for barrier_convergence. */
void repair_barriers(Module *module);
/* In a whole CUDA program, puts a barrier into each loop whose threads work in rounds: see rounds.c. */
void separate_rounds(Module *module);

#endif
