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

    Outcome outcomes[PROPERTY_COUNT];
    bool has_timed_out[PROPERTY_COUNT], has_checked_races;
    LIST_OF(Doubt) doubts;
    StringList assumptions;
    /* a SymbolicObject that the host sizes -> a constant Term, if a fixed count is enough */
    Map needed_counts;
    uint32_t refuted_block[3];
} Attempt;

/* An access by a second thread that may race with a given one, and the condition under which it does. */
typedef struct {
    const SharedAccess *access;
    Term *formula;
} RacePartner;

/* A way in which a property might be broken. `formula` is the condition that `first` overruns its array,
 * or that it races with one of `partners`. */
typedef struct {
    Property property;
    const SharedAccess *first;
    LIST_OF(RacePartner) partners;
    Term *formula;
} PossibleFault;

/* ---- relevance.c ---- */

/* The condition under which the access happens, without the facts that are irrelevant to it. */
Term *access_condition(Attempt *attempt, const SharedAccess *access);

/* ---- bounds.c, races.c ---- */

void check_bounds(Attempt *attempt);
void check_races(Attempt *attempt);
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
