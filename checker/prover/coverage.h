/* Coverage: the offsets that an access can touch, thread by thread, found by evaluating every case. */
#ifndef KCC_CHECKER_PROVER_COVERAGE_H
#define KCC_CHECKER_PROVER_COVERAGE_H

#include "checker/prover/executor.h"

typedef struct {
    int32_t offset;
    uint16_t thread;
} Touch;

typedef struct {
    LIST_OF(Touch) touches;
    Range offsets;
    bool subscripts_fit;
} Coverage;

typedef struct CoverageFinder {
    Executor *executor;
    Map known;
    int64_t *columns;
    struct GranuleOwners *owners;
    size_t owner_count;
    uint32_t generation;
} CoverageFinder;

/* The result includes every real access, and perhaps more. It is NULL if there are too many cases to try. */
const Coverage *coverage_of(CoverageFinder *finder, const SharedAccess *access);
/* An exact coverage, or NULL if it may include too much. In each block that satisfies `guard`, every listed
 * thread that exists really makes its access. */
const Coverage *coverage_if_exact(CoverageFinder *finder, const SharedAccess *access,
                                  const PathCondition **guard);

/* Takes accesses to one object in one barrier interval. Sets `is_clear` for each access whose coverage
 * conflicts with no other thread in any of the coverages. An entry of `coverages` may be NULL. */
void coverage_compare(CoverageFinder *finder, const SharedAccess *const *accesses,
                      const Coverage *const *coverages, size_t count, bool *is_clear);

static inline bool access_kinds_conflict(AccessKind left, AccessKind right)
{
    return left != right || left == ACCESS_WRITE;
}

static inline bool accesses_conflict(const SharedAccess *left, const SharedAccess *right)
{
    return access_kinds_conflict(left->kind, right->kind) && !(left->is_atomic && right->is_atomic);
}

#endif
