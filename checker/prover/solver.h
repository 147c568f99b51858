/* Asks Z3 whether a truth-valued term can hold, within a deadline. */
#ifndef KCC_CHECKER_PROVER_SOLVER_H
#define KCC_CHECKER_PROVER_SOLVER_H

#include "checker/prover/term.h"

typedef struct Solver Solver;

typedef enum { ANSWER_IMPOSSIBLE, ANSWER_POSSIBLE, ANSWER_UNKNOWN } SolverAnswer;
/* A quick query is for questions on which only precision depends. */
typedef enum { EFFORT_QUICK, EFFORT_FULL } SolverEffort;

/* `facts` hold in every question, for the thread and for the second one of term_mirror(); the list may grow.
 * Z3 is loaded by the first question that needs it. If that fails, the work is abandoned with an error. */
Solver *solver_open(TermTable *terms, const TermList *facts, double deadline);
bool solver_is_late(const Solver *solver);
SolverAnswer solver_check(Solver *solver, Term *formula, SolverEffort effort);
/* The term's value in the model from the last check that answered POSSIBLE. An unknown that the model leaves
 * free is as near to zero as its range allows. */
int64_t solver_value(Solver *solver, const Term *term);
bool solver_has_chosen(const Solver *solver, const Term *unknown);

#endif
