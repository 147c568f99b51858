/* Uniformity: how does each value differ between the threads of a block, and where do the threads diverge?
 *
 * The model is a block that runs in lockstep. Its threads diverge at a branch or a jump, and reconverge as
 * early as the structured control flow allows. The analysis is an abstract interpretation of each kernel in
 * that model, with facts in place of values. A fact describes the threads that evaluate an expression
 * together, in one call and one trip of each loop. So it holds for the whole block wherever no threads have
 * diverged.
 *
 * From the bottom up: fact.h describes one scalar, abstract_value.h one variable and state.h one point of the
 * program, and walk.h is the interpretation. check.c reports the results, and repair.c acts on them.
 *
 * Needs:  address spaces; a kernel that has no race or signed overflow, uses no uninitialised variable or
 *         shuffle from an absent lane, and makes no false assume() or assume_uniform().
 * Gives:  the values that vary and the barriers that threads may miss. The IR is not changed.
 * Misses: facts about buffer contents, which only assume_uniform() can give.
 */
#ifndef KCC_PASSES_UNIFORMITY_UNIFORMITY_H
#define KCC_PASSES_UNIFORMITY_UNIFORMITY_H

#include "passes/uniformity/cause.h"

typedef struct CallPath {
    const Expression *expression;
    const struct CallPath *next;
} CallPath;

/* A barrier, or warp operation, that only some of the threads may reach. */
typedef struct {
    const Function *kernel;
    /* The calls that lead to the function where the threads diverge, innermost first. */
    const CallPath *outer;
    const CallPath *inner; /* The calls from there on, outermost first. The last is the barrier itself. */
    const Cause *cause;
} Divergence;

typedef enum {
    AMONG_BLOCK,
    AMONG_USUAL_WARP, /* without a declared block, each row of threads is taken to be whole warps */
    AMONG_ANY_WARP,
} ThreadGroup;

/* What an analysis asks: which builtins must be reached together, and by which threads. */
typedef struct {
    bool (*applies)(const Expression *call);
    ThreadGroup group;
    LaneRule vote_rule;   /* for the votes that a repair adds */
    bool excuses_leaving; /* threads may miss a call if they are on their way out: see leaving.c */
} Convergence;

/* Every thread of the block must reach each barrier. */
extern const Convergence barrier_convergence;

typedef struct {
    const Convergence *convergence;
    const Map *suspects; /* Loads and shuffles that count as varying whatever their operands, or NULL. */
    /* The statements whose `value` varies, and the parameters whose argument does, in any call. */
    Map varying;
    LIST_OF(Divergence *) divergences; /* There is one for each condition that causes any. */
    Map conditions;                    /* Statement -> its Divergence */
    Map divergent_functions;           /* The functions in which threads diverge and then miss a barrier. */
} Uniformity;

/* Analyses the kernels that reach a builtin to which the question applies. */
const Uniformity *analyze_uniformity(Module *module, const Convergence *convergence);
/* The same for one kernel, with the question that `uniformity` holds. */
void analyze_kernel_uniformity(Context *context, const Function *kernel, Uniformity *uniformity);

/* A barrier or warp operation that check_barriers() would have refused if these loads and shuffles were
 * varying; or NULL. */
const Expression *find_dependent_call(Context *context, const Function *kernel, const Map *suspects);

#endif
