/* What shared arrays of integers are known to hold. */
#ifndef KCC_CHECKER_PROVER_CONTENTS_H
#define KCC_CHECKER_PROVER_CONTENTS_H

#include "checker/prover/executor.h"

/* The range of a load by the running state, or NULL. */
const Range *contents_range(Executor *executor, const SymbolicObject *object, const Type *type,
                            const Term *offset);
/* Takes note of a store or an atomic, whose `path` and `offset` are set. */
void contents_store(Executor *executor, SymbolicObject *object, SharedAccess *access, const Type *type,
                    SymbolicValue value);
/* After the run, adds facts on what atomic additions return. */
void contents_bound_tickets(Executor *executor);

#endif
