/* The range of what a shared array of integers holds, for kernels that read an index back from one.
 *
 * Nothing is known until the coverages of the stores show that every element has been written. From then
 * on each store widens the range. The stores are taken in the order of the source: if one thread's load and
 * another's store really come in the other order, no barrier lies between them, and that race is reported.
 * Atomics do not race with each other, so what they return is bounded only once the execution has seen them
 * all.
 */
#include "checker/prover/contents.h"

#include "checker/prover/coverage.h"
#include "ir/query.h"
#include "support/limits.h"

enum { MOST_ELEMENTS = 1 << 14, MOST_BOUNDED_ATOMICS = 256 };

struct ArrayContents {
    Range range; /* The range of every value stored since the first element was marked in `is_stored`. */
    /* The marked elements are certainly written in the blocks that satisfy this condition. */
    const PathCondition *guard;
    bool *is_stored;
    uint64_t missing; /* How many elements are not yet marked. */
};

/* Whether the access is to one whole element of a fixed array of integers. */
static bool is_element(const SymbolicObject *object, const Type *type, const Term *offset)
{
    const Type *element = type_innermost(object->variable->type);
    return type_is_integer(element) && type_is_integer(type) && type_width(element) == type_width(type) &&
           offset->zeros >= __builtin_ctzll(type->size) && term_is_constant(object->bytes) &&
           (uint64_t)object->bytes->bits / type->size <= MOST_ELEMENTS;
}

static bool is_known_here(Executor *executor, const ArrayContents *contents)
{
    const PathCondition *path = executor->state.path;
    if (!contents || contents->missing)
        return false;
    symbolic_spend(executor, path ? path->depth / 8 : 0);
    while (path && path != contents->guard)
        path = path->parent;
    return path == contents->guard;
}

const Range *contents_range(Executor *executor, const SymbolicObject *object, const Type *type,
                            const Term *offset)
{
    return is_known_here(executor, object->contents) && is_element(object, type, offset)
               ? &object->contents->range
               : NULL;
}

static void note_certain_store(Executor *executor, SymbolicObject *object, const SharedAccess *access,
                               Range range)
{
    const PathCondition *guard;
    const Coverage *coverage = coverage_if_exact(executor->finder, access, &guard);
    uint64_t count = (uint64_t)object->bytes->bits / access->size;
    if (!coverage)
        return;
    if (!object->partial || object->partial->guard != guard) {
        object->partial = NEW(executor->context, ArrayContents);
        *object->partial = (ArrayContents){range, guard, NEW_ARRAY(executor->context, bool, count), count};
        symbolic_spend(executor, count / sizeof(Term *));
    }
    ArrayContents *partial = object->partial;
    for (size_t i = 0; i < coverage->touches.count; i++) {
        Touch touch = coverage->touches.items[i];
        uint64_t element = (uint64_t)touch.offset / access->size;
        bool thread_exists = touch.thread == 0 || term_is_constant(executor->thread_total);
        if (element < count && thread_exists && !partial->is_stored[element]) {
            partial->is_stored[element] = true;
            partial->missing--;
        }
    }
    if (!partial->missing) {
        object->contents = partial;
        object->partial = NULL;
    }
}

/* Widens the range for an atomic addition. In the worst case, all the threads that make it add to one
 * element. */
static bool note_addition(Executor *executor, SymbolicObject *object, const SharedAccess *access)
{
    if (!access->increment || access->increment->width > 32 || !is_known_here(executor, object->contents))
        return false;
    const Coverage *coverage = coverage_of(executor->finder, access);
    int64_t threads = coverage && coverage->touches.count < LIMIT_BLOCK_THREADS
                          ? (int64_t)coverage->touches.count
                          : LIMIT_BLOCK_THREADS;
    Range *range = &object->contents->range, step = range_join(access->increment->range, range_of_value(0));
    *range = range_add(*range, range_multiply(step, range_of_value(threads)));
    return range_within(*range, range_of_width(access->increment->width));
}

void contents_store(Executor *executor, SymbolicObject *object, SharedAccess *access, const Type *type,
                    SymbolicValue value)
{
    /* In a loop without barriers, the other threads may have made any number of stores. */
    bool is_followed = !executor->is_speculating && !executor->iteration->is_varying &&
                       is_element(object, type, access->offset);
    if (!is_followed) {
        object->contents = object->partial = NULL;
    } else if (access->kind == ACCESS_ATOMIC) {
        object->partial = NULL;
        access->is_counted = note_addition(executor, object, access);
        if (access->is_counted)
            access->counts = object->contents->range;
        else
            object->contents = NULL;
    } else {
        Range range = value.parts[0]->range;
        if (object->contents)
            object->contents->range = range_join(object->contents->range, range);
        if (object->partial)
            object->partial->range = range_join(object->partial->range, range);
        note_certain_store(executor, object, access, range);
    }
}

static bool may_be_concurrent(const SharedAccess *first, const SharedAccess *second)
{
    return first->object == second->object &&
           (first->at.cells[CELL_INTERVAL] == second->at.cells[CELL_INTERVAL] ||
            !term_is_constant(first->at.cells[CELL_INTERVAL]) ||
            !term_is_constant(second->at.cells[CELL_INTERVAL]));
}

void contents_bound_tickets(Executor *executor)
{
    TermTable *terms = executor->terms;
    LIST_OF(const SharedAccess *) atomics = {0};
    for (size_t i = 0; i < executor->trace.accesses.count; i++)
        if (executor->trace.accesses.items[i].kind == ACCESS_ATOMIC)
            LIST_PUSH(executor->context, &atomics, &executor->trace.accesses.items[i]);
    for (size_t i = 0; i < atomics.count && atomics.count <= MOST_BOUNDED_ATOMICS; i++) {
        const SharedAccess *addition = atomics.items[i];
        Range counts = addition->counts;
        bool is_counted = addition->is_counted;
        for (size_t other = 0; other < atomics.count && is_counted; other++)
            if (may_be_concurrent(addition, atomics.items[other])) {
                is_counted = atomics.items[other]->is_counted;
                counts = range_join(counts, atomics.items[other]->counts);
            }
        if (!is_counted)
            continue;
        Term *sum = term_binary(terms, TERM_ADD, addition->ticket, addition->increment);
        Term *is_within = term_and(terms, term_in_range(terms, addition->ticket, counts),
                                   term_in_range(terms, sum, counts));
        LIST_PUSH(executor->context, &executor->facts,
                  term_or(terms, term_not(terms, path_condition(executor, addition->at.path)), is_within));
    }
}
