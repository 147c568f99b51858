/* One attempt to answer a question: a symbolic execution, and the checks of the accesses that it lists. Each
 * attempt has its own context, since its terms may take much memory. */
#ifndef KCC_CHECKER_PROVER_ATTEMPT_H
#define KCC_CHECKER_PROVER_ATTEMPT_H

#include "checker/prover/coverage.h"
#include "checker/prover/prover.h"

enum { MOST_REPLAYS = 4 };

/* A check that was neither proved nor refuted. It becomes a warning unless a later attempt decides it. */
typedef struct {
    Property property;
    Span span, other;
    const char *message, *advice;
} Doubt;

typedef struct {
    Context *context;
    const Question *question;
    double deadline;
    bool is_wanted[PROPERTY_COUNT];
    TermTable terms;
    Executor executor;
    CoverageFinder finder;
    Map symbols, conditions; /* These cache the results of relevance.c. */
    Map unreliable_shuffles;
    Map possible; /* The formulas that a quick query has failed to rule out. */

    Outcome outcomes[PROPERTY_COUNT];
    bool has_timed_out[PROPERTY_COUNT], is_checked[PROPERTY_COUNT];
    LIST_OF(Doubt) doubts;
    StringList assumptions;
    /* a SymbolicObject that the host sizes -> a constant Term, if a fixed count is enough */
    Map needed_counts;
    uint32_t refuted_block[3];
} Attempt;

/* An access that may race with a given one, and the condition under which it does. Its loop counters are
 * those of a second thread. */
typedef struct {
    const SharedAccess *access;
    Term *formula;
} RacePartner;

/* A way in which a property might be broken. `formula` is the condition that `first` overruns its array,
 * or that it races with one of `partners`. For a fault that is not one of an access, `first` has only a span.
 */
typedef struct {
    Property property;
    const SharedAccess *first;
    LIST_OF(RacePartner) partners;
    Term *formula;
    const char *question; /* What a doubt says is unknown, if the fault is not one of an access; else NULL. */
} PossibleFault;

/* A way in which a second thread may miss a call that the first makes. */
typedef struct {
    const PathCondition *branch; /* The condition that fails for it; */
    const LoopRun *loop;         /* or else the loop that it left in an earlier iteration. */
    Term *formula;
} Absence;
typedef LIST_OF(Absence) AbsenceList;

/* ---- relevance.c ---- */

/* The condition under which the access happens, without the facts that are irrelevant to it. */
Term *access_condition(Attempt *attempt, const SharedAccess *access);

/* ---- absence.c ---- */

/* Whether a quick query fails to rule the formula out. */
bool attempt_allows(Attempt *attempt, Term *formula);
/* Whether a second thread is among those that the first one expects at the call. */
Term *second_is_named(const Executor *executor, const Collective *operation);
/* Whether both threads are in the same iteration of this loop, and of those around it. */
Term *in_same_iteration(TermTable *terms, const LoopRun *loop);
/* All the ways in which a second thread that its mask names may miss the operation. */
AbsenceList find_absences(Attempt *attempt, const Collective *operation);

/* The warp barriers that order shared memory, and the ways in which lanes may leave instead of passing them.
 */
typedef struct {
    LIST_OF(const Collective *) barriers;
    AbsenceList absences;
} EarlyExits;

EarlyExits find_early_exits(Attempt *attempt);
/* The condition that a thread at `moment` may exit before its next warp barrier with its partner. In
 *
 *     s[t] = 1; if (t == 9) return; __syncwarp(); out[t] = s[t ^ 1];
 *
 * it is `t == 9` at the store. The barrier does not order that lane's store, which races with lane 8's load.
 */
Term *exits_early(Attempt *attempt, const EarlyExits *exits, const Moment *moment);

/* ---- masks.c ---- */

/* Whether the compiler's divergence check leaves it to others to judge who makes this call. */
bool is_left_unchecked(const Expression *call);
/* Adds to the unreliable shuffles. Returns whether it did, in which case the kernel must be executed again.
 */
bool find_unreliable_shuffles(Attempt *attempt);
void check_masks(Attempt *attempt);

/* ---- copy_races.c ---- */

/* An access for each crossing at which that of a thread's copy may still be in flight. */
AccessList find_lingering_accesses(Attempt *attempt);
/* Checks all that check_races() does not: each copy against the accesses of the thread that started it, the
 * copies of a group against every thread's, and that each copy is waited for. */
void check_copies(Attempt *attempt, const AccessList *lingering);

/* ---- assumptions.c ---- */

/* The compiler's divergence check takes a shuffle's source to be present, and global memory to have no race.
 * These tell whether it accepted a barrier or a warp operation of the kernel only on that ground. */
bool check_relies_on_shuffles(Context *context, const Function *kernel);
bool check_relies_on_global_values(Context *context, const Function *kernel);
/* Notes the assumptions that follow from what the kernel does, whatever the checks will need. */
void note_assumptions(Executor *executor);
void describe_assumptions(Context *context, const bool assumes[ASSUMPTION_COUNT], StringList *sentences);

/* ---- bounds.c, races.c ---- */

void check_bounds(Attempt *attempt);
void check_races(Attempt *attempt);
/* Whether the accesses have a byte in common, when they are made at these offsets. */
Term *accesses_overlap(TermTable *terms, const SharedAccess *first, Term *left, const SharedAccess *second,
                       Term *right);
/* The condition that the access happens, and is no overrun. */
Term *access_is_made(Attempt *attempt, const SharedAccess *access);
/* Adds an assumption for each array that the host sizes, saying how many elements it needs. */
void state_needed_counts(Attempt *attempt);

/* ---- witness.c ---- */

/* Whether the property is still worth checking: it is wanted, is not refuted, and has time and warnings
 * left. */
bool attempt_is_open(const Attempt *attempt, Property property);
/* Proves that the fault cannot happen, or confirms it by a replay, or else records a doubt. */
void decide_fault(Attempt *attempt, const PossibleFault *suspect);
void add_doubt(Attempt *attempt, Doubt doubt);

#endif
