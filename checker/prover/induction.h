/* What a loop does to the cells from one round to the next, and so what they hold in round k. */
#ifndef KCC_CHECKER_PROVER_INDUCTION_H
#define KCC_CHECKER_PROVER_INDUCTION_H

#include "checker/prover/executor.h"

typedef enum {
    RULE_UNKNOWN,  /* some value in `range` */
    RULE_DRIFTING, /* the same, and each round adds a value in the range of `step` */
    RULE_ADDING,   /* each round adds `step` */
    RULE_SHIFTING, /* each round applies `shift` by `distance` bits */
    RULE_CYCLING,  /* `period` rounds restore it, and all that it depends on */
} Rule;

/* One cell that the loop changes. In the rehearsal it began a round as `symbol` and ended it as `next`. */
typedef struct {
    size_t cell;
    bool is_varying; /* between threads that are in the same round */
    Range range;
    Term *symbol, *next;

    Rule rule;
    Term *step;
    TermKind shift;
    unsigned distance, period;
    /* Then the sums stay in `range` without wrapping, when read with or without their sign. */
    bool never_wraps, is_signed;
} Recurrence;

typedef struct {
    LIST_OF(Recurrence) recurrences;
    uint32_t first_serial; /* of the rehearsal's symbols */
    uint64_t first_store;
    const PathCondition *entry, *back_edge;
    Term *invariant; /* over the recurrences' symbols */
    bool repeats, has_barrier, touches_shared_memory;
} Summary;

/* Finds each recurrence's rule. The running state is the loop's entry. */
void induction_solve(Executor *executor, Summary *summary);
/* Takes the running state any number of rounds further, and returns the symbol for that number. */
Term *induction_advance(Executor *executor, const Summary *summary, bool is_varying);
/* That no counter has wrapped, of those that never do, `rounds` after the cells were `starts`. */
Term *induction_limits(Executor *executor, const Summary *summary, Term *const *starts, Term *rounds);

/* invariants.c. The running state is the loop's entry. */
Term *find_invariant(Executor *executor, const Summary *summary);

#endif
