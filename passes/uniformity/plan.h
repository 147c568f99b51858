/* The plan for repairing one function: which barriers and jumps each statement contains, and which variables
 * stay uniform.
 *
 * Here a *barrier* is any builtin that the analysis asked about, so it may be a warp operation. A call
 * that reaches one counts too.
 */
#ifndef KCC_PASSES_UNIFORMITY_PLAN_H
#define KCC_PASSES_UNIFORMITY_PLAN_H

#include "passes/uniformity/uniformity.h"

enum { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4, ALL_JUMPS = 7 };

typedef struct {
    bool has_barrier;
    unsigned jumps; /* The kinds of jump that leave the statement. */
    /* The kinds among `jumps` that only some of the threads may take, even if all enter converged. */
    unsigned divergent_jumps;
} StatementTraits;

typedef struct {
    Context *context;
    const Uniformity *uniformity;
    const Map *barrier_functions;
    const Function *function;
    /* How many statements of the body there are up to the last barrier. The rest need no rewriting. */
    size_t head_count;

    /* A barrier, reachable or not, stands under a varying condition or after a varying jump. */
    bool has_divergent_barrier;

    Map traits;
    Map address_taken; /* The variables whose address is taken. */
    /* A variable is *speculatable* if inactive threads can safely go on computing it, which keeps it uniform.
     * The counter of a loop over tiles is an example: its loop then needs no vote on each trip. */
    Map not_speculatable;
    bool trusts_variables, has_changed;
} RepairPlan;

/* The caller fills in the first four fields, and lists the parameters that are not speculatable. */
void plan_function(RepairPlan *plan, bool enters_converged);

StatementTraits plan_statement_traits(RepairPlan *plan, Statement *statement);
StatementTraits plan_block_traits(RepairPlan *plan, const Block *block);
/* Whether threads that enter the branch or the loop converged may take different paths through it. */
bool plan_may_diverge(RepairPlan *plan, Statement *statement);

/* Whether the expression is uniform, and safe for an inactive thread to evaluate. */
bool plan_is_speculatable(const RepairPlan *plan, const Expression *expression);
/* Whether the statement defines a speculatable variable, or is a branch or loop with a barrier that only
 * speculatable values control. */
bool plan_can_speculate(RepairPlan *plan, Statement *statement);

#endif
