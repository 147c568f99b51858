/* One attempt at a question: a symbolic run, and the checks of what it lists. It has a context of its own,
 * since its terms may fill much memory. */
#ifndef KCC_CHECKER_PROVER_ATTEMPT_H
#define KCC_CHECKER_PROVER_ATTEMPT_H

#include "checker/prover/coverage.h"
#include "checker/prover/prover.h"

enum { MOST_REPLAYS = 4 };

/* Something that was neither proved nor refuted. */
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
    Terms terms;
    Executor executor;
    Surveyor surveyor;
    Map symbols, conditions; /* what relevance.c has worked out */

    Outcome outcomes[PROPERTY_COUNT];
    bool has_timed_out[PROPERTY_COUNT], has_checked_races;
    LIST_OF(Doubt) doubts;
    StringList assumptions;
    Map needed_counts; /* an Object that the host sizes -> a constant Term, where one is enough */
    uint32_t refuted_block[3];
} Attempt;

/* A way in which a property might be broken: `formula` says that `first` does it, in a race with the mirror
 * of one of `rivals`. */
typedef struct {
    const SharedAccess *access;
    Term *formula;
} Rival;

typedef struct {
    Property property;
    const SharedAccess *first;
    LIST_OF(Rival) rivals;
    Term *formula;
} Suspicion;

/* ---- relevance.c ---- */

/* When the access happens, less what has no bearing on it. */
Term *access_condition(Attempt *attempt, const SharedAccess *access);

/* ---- bounds.c, races.c ---- */

void check_bounds(Attempt *attempt);
void check_races(Attempt *attempt);
/* What the host must give, for each array that it sizes. */
void state_needed_counts(Attempt *attempt);

/* ---- witness.c ---- */

/* Whether there is any point in asking more about the property. */
bool attempt_is_open(const Attempt *attempt, Property property);
/* Dismisses the suspicion, or confirms it by a replay, or records a doubt. */
void settle_suspicion(Attempt *attempt, const Suspicion *suspicion);
void add_doubt(Attempt *attempt, Doubt doubt);

#endif
