/* The walk: the abstract interpretation of one kernel, in which one state stands for all the active threads.
 *
 * flow.c follows statements, calls.c follows calls, expressions.c evaluates, private_memory.c reads and
 * writes private variables, conditions.c learns from branches, and coordinates.c describes the launch.
 */
#ifndef KCC_PASSES_UNIFORMITY_WALK_H
#define KCC_PASSES_UNIFORMITY_WALK_H

#include "passes/uniformity/state.h"
#include "passes/uniformity/uniformity.h"

/* One call site, as reached by one chain of calls. */
typedef struct FunctionWalk {
    struct FunctionWalk *caller;
    const Function *function;
    const CallTrail *calls; /* The calls that lead here, innermost first. */
    Map callees; /* Expression -> FunctionWalk */
    Map loops; /* Statement -> LastTrip */

    struct Landing *innermost, *break_to, *continue_to, *return_to;
    const AbstractValue *result;
    const CallTrail *barrier; /* The calls that lead to the first barrier reached, or NULL. */
} FunctionWalk;

typedef struct {
    Workshop workshop;
    Uniformity *survey;
    const Function *kernel;
    FlowState state;
    Stamp clock;
    FunctionWalk *frame;
    unsigned peeks; /* How many calls of walk_reevaluate() are in progress. */

    VariableList variables; /* The private variables, indexed by their key in a state. */
    Map slots; /* Variable -> VariableSlot */
    VariableList exposed; /* The private variables whose address is taken. */
    bool has_stray_pointers; /* A private pointer may come from shared memory or from an integer. */
    Map summaries; /* Function -> CallSummaries */
} Walk;

/* ---- flow.c ---- */

/* Walks the frame's function, whose parameters must already be defined. Returns its result. */
const AbstractValue *walk_body(Walk *walk, FunctionWalk *frame);

/* ---- calls.c ---- */

void walk_kernel(Walk *walk);
AbstractValue walk_call(Walk *walk, const Expression *call);
/* Records a divergence unless the threads are converged at `action`. That is a barrier, or a call that
 * reaches one through the calls in `onward`. */
void walk_require_together(Walk *walk, const Expression *action, const CallTrail *onward);

/* ---- expressions.c ---- */

AbstractValue walk_evaluate(Walk *walk, const Expression *expression);
/* The address of a place. */
Fact walk_locate(Walk *walk, const Expression *place);
/* Evaluates a scalar, or locates a place, a second time. Conditions inside it narrow nothing. */
Fact walk_peek(Walk *walk, const Expression *expression);
/* The fact for a source of divergence, such as an atomic: unknown, and varying along every axis. */
Fact walk_source(Walk *walk, const Expression *expression);

/* ---- private_memory.c ---- */

void walk_start_memory(Walk *walk);
Fact walk_address_of(const Walk *walk, const Variable *variable);
/* `span` is where the value comes from. */
void walk_define(Walk *walk, const Variable *variable, const AbstractValue *value, CauseKind kind,
                 const Span *span);
AbstractValue walk_load(Walk *walk, const Fact *address, const Type *type);
void walk_store(Walk *walk, const Fact *address, const Type *type, const AbstractValue *value,
                const Span *span);
/* Narrows the integer at an address, without counting as a write. `knowledge` describes its bits when they
 * are read as the type `reading`. Returns false if no value is left. */
bool walk_narrow(Walk *walk, const Fact *address, const Type *type, const Type *reading,
                 const Fact *knowledge);

/* ---- conditions.c ---- */

/* A comparison, a logical operation or a conversion to bool. */
bool expression_is_test(const Expression *expression);
/* Evaluates a bool, and gives the states in which it holds and fails. */
Fact walk_branch(Walk *walk, const Expression *condition, FlowState *holds, FlowState *fails);

/* ---- coordinates.c ---- */

void walk_start_launch(Walk *walk);
Fact walk_coordinate(Walk *walk, const Expression *coordinate);
bool walk_narrow_coordinate(Walk *walk, const Expression *coordinate, const Fact *knowledge);
/* Whether the threads that are compared all belong to one warp. */
bool walk_is_one_warp(const Walk *walk);

/* ---- uniformity.c ---- */

/* Records whether the value varies. `node` is the statement or the parameter that has it. */
void walk_note_value(Walk *walk, const void *node, const AbstractValue *value);
/* `function` is the one in which the threads diverge. */
void walk_note_divergence(Walk *walk, const Function *function, Divergence divergence);

#endif
