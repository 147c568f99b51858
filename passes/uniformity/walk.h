/* The walk: the abstract interpretation of one kernel, in which one state stands for all the active threads.
 *
 * flow.c follows statements, calls.c follows calls, expressions.c evaluates, private_memory.c reads and
 * writes private variables, common_memory.c follows the other accesses, conditions.c learns from branches,
 * coordinates.c describes the launch, and leaving.c excuses threads that are on their way out.
 */
#ifndef KCC_PASSES_UNIFORMITY_WALK_H
#define KCC_PASSES_UNIFORMITY_WALK_H

#include "passes/uniformity/state.h"
#include "passes/uniformity/uniformity.h"

/* The end of a construct, where the threads that diverged inside it meet again. */
typedef struct ReconvergencePoint {
    struct ReconvergencePoint *outer;
    unsigned depth;
    Timestamp start;
    PersistentTable entry; /* The variables at the start of the construct. */
    FlowState arrived;
    /* The threads that jumped past this point while others were on their way to it. */
    const DivergedPath *missed;
    bool is_last;                  /* Threads that get here have nothing left to do but exit. */
    const struct Absence *absence; /* A call that was made while threads were on their way here. */
} ReconvergencePoint;

/* One call site, as reached by one chain of calls. */
typedef struct FunctionWalk {
    struct FunctionWalk *caller;
    const Function *function;
    const CallPath *calls; /* The calls that lead here, innermost first. */
    Map callees;           /* Expression -> FunctionWalk */
    Map loops;             /* Statement -> LastTrip */
    Map intervals;         /* Expression -> the bit of the interval that the barrier opens */

    ReconvergencePoint *innermost, *break_to, *continue_to, *return_to;
    const AbstractValue *result;
    const CallPath *barrier; /* The calls that lead to the first barrier reached, or NULL. */
    Timestamp called_at;     /* When the latest was reached. */
} FunctionWalk;

typedef struct {
    WorkBudget budget;
    Uniformity *uniformity;
    const Function *kernel;
    FlowState state;
    Timestamp clock;
    FunctionWalk *frame;
    bool is_last;           /* After the current statement, threads have nothing left to do but exit. */
    unsigned reevaluations; /* How many calls of walk_reevaluate() are in progress. */

    VariableList variables;      /* The private variables, indexed by their key in a state. */
    Map slots;                   /* Variable -> VariableSlot */
    VariableList address_taken;  /* The private variables whose address is taken. */
    bool has_untracked_pointers; /* A private pointer may come from shared memory or from an integer. */
    Map summaries;               /* Function -> CallSummaries */
    struct CommonMemory *memory; /* NULL if the kernel has no load that a write could disturb. */
} KernelWalk;

/* ---- flow.c ---- */

/* Walks the frame's function, whose parameters must already be defined. Returns its result. */
const AbstractValue *walk_body(KernelWalk *walk, FunctionWalk *frame);

/* ---- calls.c ---- */

void walk_kernel(KernelWalk *walk, FunctionWalk *frame);
AbstractValue walk_call(KernelWalk *walk, const Expression *call);
/* Records a divergence unless the threads are converged at `action`. That is a barrier, or a call that
 * reaches one through the calls in `onward`. */
void walk_require_convergence(KernelWalk *walk, const Expression *action, const CallPath *onward);

/* ---- leaving.c ---- */

/* Whether threads that are about to run a block from its item `next` on have nothing left to do but exit. */
bool walk_only_exit_follows(const KernelWalk *walk, const Block *block, size_t next, bool block_is_last);
/* Takes the place of walk_note_divergence() if leaving threads are excused. The cause is not used. */
void walk_call_without_others(KernelWalk *walk, Divergence divergence);
/* Judges a point's absence, once the state is that after the point. `may_meet` is false if the threads there
 * all come from one arm of a branch. */
void walk_settle_absence(KernelWalk *walk, const ReconvergencePoint *point, bool may_meet);
void walk_report_absence(KernelWalk *walk, const struct Absence *absence);

/* ---- expressions.c ---- */

AbstractValue walk_evaluate(KernelWalk *walk, const Expression *expression);
/* The address of a place. */
Fact walk_locate(KernelWalk *walk, const Expression *place);
/* Evaluates a scalar, or locates a place, a second time. Conditions inside it narrow nothing. */
Fact walk_reevaluate(KernelWalk *walk, const Expression *expression);
/* The fact for a source of divergence, such as an atomic: unknown, and varying along every axis. */
Fact walk_divergence_source(KernelWalk *walk, const Expression *expression);

/* ---- private_memory.c ---- */

void walk_start_memory(KernelWalk *walk);
Fact walk_address_of(const KernelWalk *walk, const Variable *variable);
/* `span` is where the value comes from. */
void walk_define(KernelWalk *walk, const Variable *variable, const AbstractValue *value, CauseKind kind,
                 const Span *span);
AbstractValue walk_load(KernelWalk *walk, const Fact *address, const Type *type);
void walk_store(KernelWalk *walk, const Fact *address, const Type *type, const AbstractValue *value,
                const Span *span);
/* Narrows the integer at an address, without counting as a write. `knowledge` describes its bits when they
 * are read as the type `reading`. Returns false if no value is left. */
bool walk_narrow(KernelWalk *walk, const Fact *address, const Type *type, const Type *reading,
                 const Fact *knowledge);

/* ---- common_memory.c ---- */

void walk_start_common_memory(KernelWalk *walk);
/* The address of a shared variable, or the value of a kernel's pointer parameter. */
Fact walk_common_address(KernelWalk *walk, const Variable *variable);
/* `load` may be an atomic load. */
Fact walk_common_load(KernelWalk *walk, const Expression *load, const Fact *address, AddressSpace space);
/* `site` is the place that is stored into, or the atomic. */
void walk_common_store(KernelWalk *walk, const Expression *site, const Fact *address, AddressSpace space,
                       const Type *type);
/* Takes in what a builtin does as a barrier, a fence or an atomic, apart from its own access. */
void walk_order_memory(KernelWalk *walk, const Expression *call);
/* The threads keep the result of an atomic, so it may have given them a lock. */
void walk_acquire(KernelWalk *walk);
/* Ends a walk. Returns whether it took a load to be uniform that a write, found later, may disturb. */
bool walk_must_repeat(KernelWalk *walk);

/* ---- conditions.c ---- */

/* A comparison, a logical operation or a conversion to bool. */
bool expression_is_test(const Expression *expression);
/* Evaluates a bool, and gives the states in which it holds and fails. */
Fact walk_branch(KernelWalk *walk, const Expression *condition, FlowState *holds, FlowState *fails);

/* ---- coordinates.c ---- */

void walk_start_launch(KernelWalk *walk);
Fact walk_coordinate(KernelWalk *walk, const Expression *coordinate);
bool walk_narrow_coordinate(KernelWalk *walk, const Expression *coordinate, const Fact *knowledge);
/* Whether the threads that are compared all belong to one warp. */
bool walk_is_one_warp(const KernelWalk *walk);

/* ---- uniformity.c ---- */

/* Records whether the value varies. `node` is the statement or the parameter that has it. */
void walk_note_value(KernelWalk *walk, const void *node, const AbstractValue *value);
/* `function` is the one in which the threads diverge. */
void walk_note_divergence(KernelWalk *walk, const Function *function, Divergence divergence);

#endif
