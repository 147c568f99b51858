/* Coverage: the offsets that an access can touch, thread by thread, found by plain evaluation. */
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
    bool keeps_to_rows;
} Coverage;

typedef struct Surveyor {
    Executor *executor;
    Map known;
    int64_t *columns;
    struct Owners *owners;
    size_t owner_count;
    uint32_t painting;
} Surveyor;

/* It holds at least the real touches. NULL if there are too many cases to try. */
const Coverage *coverage_of(Surveyor *surveyor, const SharedAccess *access);
/* A coverage whose every touch is made in each block that meets `guard`, by those of its threads that exist.
 * NULL if that is not plain. */
const Coverage *coverage_if_sure(Surveyor *surveyor, const SharedAccess *access, const PathCondition **guard);

/* For accesses of one object in one interval, sets `is_clear` where an access has a coverage that meets no
 * other thread in any of the coverages. An entry of `coverages` may be NULL. */
void coverage_compare(Surveyor *surveyor, const SharedAccess *const *accesses,
                      const Coverage *const *coverages, size_t count, bool *is_clear);

static inline bool access_kinds_conflict(AccessKind left, AccessKind right)
{
    return left != right || left == ACCESS_WRITE;
}

#endif
