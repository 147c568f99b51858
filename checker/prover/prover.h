/* The prover: is a kernel's shared memory free of races and overruns, and is each of its warp masks right, in
 * every launch of a family?
 *
 * The kernel is executed symbolically for one thread (executor.h). Each access must then lie in its array,
 * and no two may conflict when a second thread makes one of them. Range analysis decides most of that,
 * enumeration most of the rest, and Z3 what is left. The execution over-approximates, so "impossible" is a
 * proof. "Possible" may be a false alarm, and counts only once the caller has replayed a witness.
 */
#ifndef KCC_CHECKER_PROVER_PROVER_H
#define KCC_CHECKER_PROVER_PROVER_H

#include "checker/launch_description.h"
#include "support/diagnostics.h"

typedef enum { PROPERTY_RACES, PROPERTY_BOUNDS, PROPERTY_DIVERGENCE, PROPERTY_COUNT } Property;
/* The outcomes are in order from best to worst. */
typedef enum { OUTCOME_PROVED, OUTCOME_UNDECIDED, OUTCOME_REFUTED } Outcome;

/* Bytes that a witness needs in a parameter's value, or in the buffer that it points to. */
typedef struct {
    size_t parameter;
    uint64_t offset, size;
    int64_t bits;
} Datum;

/* A launch that may break a property. It lives only as long as the call that receives it. */
typedef struct {
    Property property;
    Span spans[2]; /* The faulty access or call and, for a race, the other one. */
    uint32_t grid[3], block[3];
    LIST_OF(Datum) data;
    uint32_t *shared_counts;
    const char *counters; /* A sentence that gives the values of the loop counters, or NULL. */
    double deadline;      /* The time by prover_clock() at which a replay must stop. */
} Witness;

typedef struct {
    /* A block of zeros, an argument without bytes and a count of LAUNCH_DEFAULT_COUNT each stand for every
     * possible value. The grid and the buffers' contents are never fixed. */
    Launch launch;
    double seconds;
    /* Runs the witness, and returns whether it really breaks its property. */
    bool (*replay)(const Witness *witness, void *data);
    void *data;
} Question;

typedef struct {
    Outcome outcomes[PROPERTY_COUNT];
    StringList assumptions;
} Verdict;

static inline Outcome verdict_outcome(const Verdict *verdict)
{
    Outcome worst = OUTCOME_PROVED;
    for (Property property = 0; property < PROPERTY_COUNT; property++)
        worst = verdict->outcomes[property] > worst ? verdict->outcomes[property] : worst;
    return worst;
}

/* Reports what is undecided as warnings. The caller, which replayed it, reports a refutation. Returns false
 * after reporting an error. */
bool prove(Context *context, const Question *question, Verdict *verdict);

/* The processor time that this thread has used, in seconds. */
double prover_clock(void);

#endif
