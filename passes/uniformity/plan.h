/* The plan for repairing one function: what each statement holds, and which variables stay uniform.
 *
 * Here a *barrier* is whatever the survey is about, so it may be a warp operation, or a call that reaches
 * one.
 */
#ifndef KCC_PASSES_UNIFORMITY_PLAN_H
#define KCC_PASSES_UNIFORMITY_PLAN_H

#include "passes/uniformity/uniformity.h"

enum { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4, ALL_JUMPS = 7 };

typedef struct {
    bool has_barrier;
    unsigned jumps;  /* the kinds that leave it */
    unsigned uneven; /* those that only some threads may take, even if all enter together */
} Traits;

typedef struct {
    Context *context;
    const Uniformity *survey;
    const Map *barrier_functions;
    const Function *function;
    size_t head_count; /* the body's statements up to its last barrier; the rest need no care */

    bool has_stray_barrier; /* one under a varying condition or after a varying jump, reachable or not */

    Map traits;
    Map exposed; /* the variables whose address is taken */
    /* A variable is *steady* if inactive threads may go on computing it, and so keep it uniform: the
     * counter of a loop over tiles, say. That spares the loop a vote on each trip. */
    Map unsteady;
    bool trusts_variables, has_changed;
} RepairPlan;

/* The caller has filled in the first four fields, and listed the parameters that are unsteady. */
void plan_function(RepairPlan *plan, bool enters_together);

Traits plan_statement_traits(RepairPlan *plan, Statement *statement);
Traits plan_block_traits(RepairPlan *plan, const Block *block);
/* Whether threads that enter the branch or the loop together may take different ways through it. */
bool plan_parts_threads(RepairPlan *plan, Statement *statement);

/* Uniform, and safe for an inactive thread to evaluate. */
bool plan_is_steady(const RepairPlan *plan, const Expression *expression);
/* Whether the statement defines a steady variable, or is a branch or loop that steady values control. */
bool plan_runs_steadily(RepairPlan *plan, Statement *statement);

#endif
