/* Induction variables: what a loop does to the cells from one iteration to the next, and so what they hold in
 * iteration k. */
#ifndef KCC_CHECKER_PROVER_INDUCTION_H
#define KCC_CHECKER_PROVER_INDUCTION_H

#include "checker/prover/executor.h"

#define MOST_ITERATIONS (INT64_C(1) << 40)

typedef enum {
    RULE_UNKNOWN,      /* it has some value in `range` */
    RULE_BOUNDED_STEP, /* it stays in `range`, and each iteration adds a value in the range of `step` */
    RULE_ADDING,       /* each iteration adds `step` */
    RULE_SHIFTING,     /* each iteration applies `shift` by `distance` bits */
    RULE_CYCLING,      /* `period` iterations restore it, and all that it depends on */
} RecurrenceRule;

/* One cell that the loop changes. In the speculative run it began an iteration as `symbol` and ended it as
 * `next`. */
typedef struct {
    size_t cell;
    bool is_varying; /* Threads that are in the same iteration may have different values. */
    Range range;
    Term *symbol, *next;

    RecurrenceRule rule;
    Term *step;
    TermKind shift;
    unsigned distance, period;
    /* With `never_wraps`, the sums stay in `range` without wrapping. `is_signed` says how to read them. */
    bool never_wraps, is_signed;
    bool is_steady; /* It adds the largest value of `step` in every iteration but the last. */
} Recurrence;

typedef struct {
    LIST_OF(Recurrence) recurrences;
    uint32_t first_serial; /* The serial number of the speculative run's first symbol. */
    uint64_t first_store;
    const PathCondition *entry, *back_edge;
    Term *invariant; /* A condition on the recurrences' symbols that holds at each iteration's start. */
    bool repeats, has_barrier, touches_shared_memory;
} InductionSummary;

/* Finds each recurrence's rule. The current state must be the one at the loop's entry. */
void induction_solve(Executor *executor, InductionSummary *summary);
/* Advances the current state by any number of iterations, and returns the symbol for that number. */
Term *induction_advance(Executor *executor, const InductionSummary *summary, bool is_varying);
/* The condition that each counter which never wraps is still in its range, `iterations` after the cells held
 * `starts`. */
Term *induction_limits(Executor *executor, const InductionSummary *summary, Term *const *starts,
                       Term *iterations);

/* The value in an iteration, or NULL if the rule gives no exact one. */
Term *induction_exact_value(Executor *executor, const InductionSummary *summary, const Recurrence *recurrence,
                            Term *iterations);
/* Some value in the recurrence's range. */
Term *induction_inexact_value(Executor *executor, const Recurrence *recurrence);
/* The part of the condition for continuing after that iteration that the closed forms can express. */
Term *induction_continues_after(Executor *executor, const InductionSummary *summary, Term *iteration);

/* Defined in pipelines.c, for kernels with asynchronous copies. The current state must be the one at the
 * loop's entry. */
void study_pipeline(Executor *executor, InductionSummary *summary);
/* Each recurrence's value in an iteration. */
Term **pipeline_values(Executor *executor, const InductionSummary *summary, Term *iterations);

/* Defined in invariants.c. The current state must be the one at the loop's entry. */
Term *find_invariant(Executor *executor, const InductionSummary *summary);

#endif
