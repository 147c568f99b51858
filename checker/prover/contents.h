/* What shared arrays of integers are known to hold. */
#ifndef KCC_CHECKER_PROVER_CONTENTS_H
#define KCC_CHECKER_PROVER_CONTENTS_H

#include "checker/prover/executor.h"

/* The range of the values that a load in the current state can return, or NULL if it is not known. */
const Range *contents_range(Executor *executor, const SymbolicObject *object, const Type *type,
                            const Term *offset);
/* Records a store or an atomic, whose `path` and `offset` must be set. */
void contents_store(Executor *executor, SymbolicObject *object, SharedAccess *access, const Type *type,
                    SymbolicValue value);
/* After the execution, adds facts that bound the values which atomic additions return. */
void contents_bound_tickets(Executor *executor);

#endif
