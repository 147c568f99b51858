/* Most shared addresses depend only on the thread's index and a few values with small ranges. Trying every
 * case is then far quicker than a solver. Conditions that depend on anything else are taken to hold, and each
 * access enumerates the small values independently, so a coverage can only include too much. */
#include "checker/prover/coverage.h"

#include "support/limits.h"

#include <string.h>

enum {
    MOST_STEPS = 256,    /* The most terms in one program. */
    MOST_CHOICES = 1024, /* The most combinations of the small values. */
    MOST_EVALUATIONS = 1 << 20,
    MOST_CONDITIONS = 128,
    MOST_OWNERS = 1 << 18,
    NOBODY = -1,
    SEVERAL = -2,
};

/* Terms in an order in which they can be evaluated. The `scratch` of each points to a column with its value
 * for each thread. */
typedef struct {
    CoverageFinder *finder;
    TermTable *terms;
    size_t thread_count;
    Term *steps[MOST_STEPS];
    bool is_enumerated[MOST_STEPS]; /* The step's values are enumerated rather than computed. */
    size_t count;
    uint64_t choices;
} ColumnProgram;

static bool add_step(ColumnProgram *program, Term *term, bool is_enumerated)
{
    if (program->count == MOST_STEPS)
        return false;
    term->stamp = program->terms->stamp;
    term->scratch = program->finder->columns + program->count * program->thread_count;
    program->is_enumerated[program->count] = is_enumerated;
    program->steps[program->count++] = term;
    return true;
}

static void roll_back(ColumnProgram *program, size_t count, uint64_t choices)
{
    while (program->count > count)
        program->steps[--program->count]->stamp = 0;
    program->choices = choices;
}

/* With `may_choose`, a term that cannot be computed is tried at every value, if it has few. */
static bool add_term(ColumnProgram *program, Term *term, bool may_enumerate, unsigned *budget)
{
    if (term->stamp == program->terms->stamp)
        return true;
    size_t count = program->count;
    uint64_t choices = program->choices;
    bool is_computed = !term_is_unknown(term) && *budget;
    *budget -= is_computed;
    for (size_t i = 0; is_computed && i < COUNT_OF(term->operands) && term->operands[i]; i++)
        is_computed = add_term(program, term->operands[i], may_enumerate, budget);
    if (is_computed && add_step(program, term, false))
        return true;
    roll_back(program, count, choices);
    uint64_t size = range_size(term->range);
    if ((!may_enumerate && size > 1) || size > MOST_CHOICES / choices)
        return false;
    program->choices *= size;
    return add_step(program, term, true);
}

static bool try_term(ColumnProgram *program, Term *term, bool may_enumerate)
{
    unsigned budget = 2 * MOST_STEPS;
    return add_term(program, term, may_enumerate, &budget);
}

static bool add_threads(ColumnProgram *program)
{
    Term *const *indices = program->finder->executor->thread;
    uint64_t count =
        range_size(indices[0]->range) * range_size(indices[1]->range) * range_size(indices[2]->range);
    if (count > LIMIT_BLOCK_THREADS)
        return false;
    program->thread_count = count;
    for (unsigned axis = 0; axis < 3; axis++)
        if (!term_is_constant(indices[axis]))
            add_step(program, indices[axis], false);
    return true;
}

static void fill_threads(const ColumnProgram *program)
{
    Term *const *indices = program->finder->executor->thread;
    uint64_t stride = 1;
    for (unsigned axis = 0; axis < 3; axis++) {
        const Term *index = indices[axis];
        uint64_t size = range_size(index->range);
        for (size_t thread = 0; thread < program->thread_count && !term_is_constant(index); thread++)
            ((int64_t *)index->scratch)[thread] = index->range.low + (int64_t)(thread / stride % size);
        stride *= size;
    }
}

static void run_program(const ColumnProgram *program, uint64_t choice)
{
    for (size_t step = 0; step < program->count; step++) {
        const Term *term = program->steps[step];
        int64_t *column = term->scratch;
        if (program->is_enumerated[step] || term_is_constant(term)) {
            int64_t value = term->range.low + (int64_t)(choice % range_size(term->range));
            choice /= range_size(term->range);
            for (size_t thread = 0; thread < program->thread_count; thread++)
                column[thread] = value;
        } else if (term->kind != TERM_SYMBOL) {
            const int64_t *first = term->operands[0]->scratch;
            const int64_t *second = term->operands[1] ? term->operands[1]->scratch : first;
            const int64_t *third = term->operands[2] ? term->operands[2]->scratch : first;
            term_compute_column(term, column, first, second, third, program->thread_count);
        }
    }
}

/* Returns false at an offset that no shared memory has. */
static bool collect(const ColumnProgram *program, const SharedAccess *access, const Term *condition,
                    Coverage *coverage)
{
    const int64_t *offsets = access->offset->scratch, *is_active = condition->scratch;
    bool knows_subscripts = access->subscripts_fit->stamp == program->terms->stamp;
    for (size_t thread = 0; thread < program->thread_count; thread++) {
        int64_t offset = offsets[thread];
        if (!is_active[thread])
            continue;
        if (offset < 0 || offset >= LARGEST_SHARED_BYTES)
            return false;
        Range here = range_of_value(offset);
        coverage->offsets = coverage->touches.count ? range_join(coverage->offsets, here) : here;
        coverage->subscripts_fit &=
            knows_subscripts && ((const int64_t *)access->subscripts_fit->scratch)[thread];
        LIST_PUSH(program->terms->context, &coverage->touches, (Touch){(int32_t)offset, (uint16_t)thread});
    }
    return true;
}

/* The reasons why a coverage may include too much. */
typedef struct {
    bool is_approximate; /* It enumerated some value, or left out a condition on which threads may differ. */
    const PathCondition *guard; /* The latest uniform condition that it left out. */
} Imprecision;

static const Coverage *find_coverage(CoverageFinder *finder, const SharedAccess *access,
                                     Imprecision *imprecision)
{
    Executor *executor = finder->executor;
    TermTable *terms = executor->terms;
    if (!finder->columns)
        finder->columns = NEW_ARRAY(executor->context, int64_t, (size_t)MOST_STEPS *LIMIT_BLOCK_THREADS);
    ColumnProgram program = {.finder = finder, .terms = terms, .choices = 1};
    terms->stamp++;
    if (!add_threads(&program) || !try_term(&program, access->offset, true))
        return NULL;
    try_term(&program, access->subscripts_fit, false);
    Term *condition = terms->yes;
    const PathCondition *path = access->at.path;
    for (unsigned looked = 0; path && looked < MOST_CONDITIONS && program.count < MOST_STEPS / 2;
         path = path->parent, looked++) {
        if (try_term(&program, path->condition, false))
            condition = term_and(terms, condition, path->condition);
        else if (!path->is_fact && path->condition->is_varying)
            imprecision->is_approximate = true;
        else if (!path->is_fact && !imprecision->guard)
            imprecision->guard = path;
    }
    imprecision->is_approximate |= path || program.choices > 1;
    if (!try_term(&program, condition, false) ||
        program.choices * program.thread_count * program.count > MOST_EVALUATIONS)
        return NULL;

    const Term *key = term_opaque(terms, 64, 0, term_opaque(terms, 64, 0, access->offset, condition),
                                  access->subscripts_fit);
    Coverage *coverage = map_get(&finder->known, key);
    if (coverage)
        return coverage;
    coverage = NEW(executor->context, Coverage);
    coverage->subscripts_fit = true;
    fill_threads(&program);
    for (uint64_t choice = 0; choice < program.choices; choice++) {
        run_program(&program, choice);
        if (!collect(&program, access, condition, coverage))
            return NULL;
    }
    symbolic_spend(executor, coverage->touches.count + program.count);
    map_put(executor->context, &finder->known, key, coverage);
    return coverage;
}

const Coverage *coverage_of(CoverageFinder *finder, const SharedAccess *access)
{
    return find_coverage(finder, access, &(Imprecision){0});
}

const Coverage *coverage_if_exact(CoverageFinder *finder, const SharedAccess *access,
                                  const PathCondition **guard)
{
    Imprecision imprecision = {0};
    const Coverage *coverage = find_coverage(finder, access, &imprecision);
    *guard = imprecision.guard;
    return imprecision.is_approximate ? NULL : coverage;
}

/* ---- Comparison ---- */

/* For one granule of memory, the thread that makes each kind of access. */
typedef struct GranuleOwners {
    uint32_t generation;
    int16_t threads[ACCESS_ATOMIC + 1];
} GranuleOwners;

static void record_owners(CoverageFinder *finder, const SharedAccess *access, const Coverage *coverage,
                          unsigned shift)
{
    for (size_t i = 0; i < coverage->touches.count; i++) {
        Touch touch = coverage->touches.items[i];
        for (uint64_t granule = 0; granule < access->size >> shift; granule++) {
            GranuleOwners *owners = &finder->owners[((uint64_t)touch.offset >> shift) + granule];
            if (owners->generation != finder->generation)
                *owners = (GranuleOwners){finder->generation, {NOBODY, NOBODY, NOBODY}};
            int16_t *owner = &owners->threads[access->kind];
            *owner = (int16_t)(*owner == NOBODY || *owner == touch.thread ? touch.thread : SEVERAL);
        }
    }
}

static bool has_no_conflict(const CoverageFinder *finder, const SharedAccess *access,
                            const Coverage *coverage, unsigned shift)
{
    for (size_t i = 0; i < coverage->touches.count; i++) {
        Touch touch = coverage->touches.items[i];
        for (uint64_t granule = 0; granule < access->size >> shift; granule++) {
            const GranuleOwners *owners = &finder->owners[((uint64_t)touch.offset >> shift) + granule];
            for (AccessKind kind = ACCESS_READ; kind <= ACCESS_ATOMIC; kind++)
                if (owners->threads[kind] != NOBODY && owners->threads[kind] != touch.thread &&
                    access_kinds_conflict(kind, access->kind))
                    return false;
        }
    }
    return true;
}

void coverage_compare(CoverageFinder *finder, const SharedAccess *const *accesses,
                      const Coverage *const *coverages, size_t count, bool *is_clear)
{
    unsigned shift = 4;
    uint64_t end = 0;
    for (size_t i = 0; i < count; i++) {
        if (!coverages[i])
            continue;
        unsigned aligned = (unsigned)__builtin_ctzll(
            accesses[i]->size |
            UINT64_C(1) << (accesses[i]->offset->zeros < shift ? accesses[i]->offset->zeros : shift));
        uint64_t reach = (uint64_t)coverages[i]->offsets.high + accesses[i]->size;
        shift = aligned;
        end = reach > end ? reach : end;
    }
    if (end >> shift > MOST_OWNERS)
        return;
    if (end >> shift > finder->owner_count) {
        finder->owner_count = 2 * (end >> shift);
        finder->owners = NEW_ARRAY(finder->executor->context, GranuleOwners, finder->owner_count);
    }
    finder->generation++;
    for (size_t i = 0; i < count; i++)
        if (coverages[i]) {
            symbolic_spend(finder->executor, coverages[i]->touches.count * (accesses[i]->size >> shift) / 64);
            record_owners(finder, accesses[i], coverages[i], shift);
        }
    for (size_t i = 0; i < count; i++)
        is_clear[i] = coverages[i] && has_no_conflict(finder, accesses[i], coverages[i], shift);
}
