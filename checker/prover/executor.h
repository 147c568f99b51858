/* The symbolic executor: runs a kernel once, for a thread whose index is a symbol, and lists every shared
 * access with the condition under which it happens and the barrier that it follows.
 *
 * Helpers are entered, both arms of a branch are run and their states merged, and a loop is unrolled or
 * summarised. The result over-approximates: for any real access by any real thread, some choice of the
 * symbols makes a listed access happen at that address. Two threads agree on every uniform symbol.
 */
#ifndef KCC_CHECKER_PROVER_EXECUTOR_H
#define KCC_CHECKER_PROVER_EXECUTOR_H

#include "checker/launch_description.h"
#include "checker/prover/solver.h"

enum {
    OBJECT_WIDTH = 32,
    MOST_CELLS = 64, /* A private variable with more scalars than this is treated like memory. */
    LARGEST_SHARED_BYTES = 1 << 24 /* No launch gives an array more bytes than this. */
};

/* A conjunction, newest condition first; NULL is true. */
typedef struct PathCondition {
    const struct PathCondition *parent;
    Term *condition;
    Term *conjunction;
    uint32_t depth;
    /* The condition is known to be true of the symbols. It is not a branch that excludes some threads. */
    bool is_fact;
} PathCondition;

/* One scalar of a variable or a value. A pointer takes two: its offset in bytes, then its object's number.
 * A floating value is kept as its bits. */
typedef struct {
    uint64_t offset;
    const Type *type;
    bool is_object;
} LayoutPart;
typedef LIST_OF(LayoutPart) LayoutParts;

/* A term for each scalar of a value, or no terms at all if the type has more than MOST_CELLS. */
typedef struct {
    Term **parts;
    size_t count;
} SymbolicValue;

/* What memory holds between two stores: a function from offsets to values, for each width of value. */
typedef struct {
    Term *functions[7];
    Term *bounded; /* The function for loads that know the range of the contents. */
} MemoryVersion;

typedef struct ArrayContents ArrayContents;

/* A variable or a buffer. Its number is its place in the executor's list; number 0 is what null points to. */
typedef struct SymbolicObject {
    const Variable *variable;
    AddressSpace space;
    uint32_t number;
    bool is_buffer; /* If so, `variable` is the parameter that points to the buffer. */
    /* For a private variable that is kept in cells, its scalars. Their cells start at `first_cell`. */
    const LayoutParts *layout;
    size_t first_cell;
    /* For any other object, its contents. A store resets this to NULL until the next load. */
    MemoryVersion *version;
    bool is_written;       /* It has been written since the launch. */
    uint64_t last_store;   /* The executor's `store_count` at its last store. */
    unsigned char *table;  /* The bytes of a constant table, filled in on first use. */
    Term *count, *bytes;   /* The size of a shared variable, in elements and in bytes. */
    bool is_sized_by_host; /* Neither the source nor the question gives its size. */
    /* The range of what a shared array holds, and the same while only some of its elements are known to be
     * written. */
    ArrayContents *contents, *partial;
    /* A pointer taken from an array in a shared struct may not leave that array. It points to a view, of
     * `bytes` from `start` on. Its offsets still count from the start of the whole. */
    struct SymbolicObject *whole;
    Term *start;
} SymbolicObject;

/* A cell holds one scalar of a live private variable. The first few are the executor's own. */
enum {
    CELL_INTERVAL,      /* the number of the last barrier passed, which names the barrier interval */
    CELL_WARP_BARRIERS, /* how many warp barriers the thread has passed that name the lane `partner` */
    CELL_BATCHES,       /* how many batches of asynchronous copies it has committed */
    CELL_PENDING,       /* a bit for each batch that it has not waited for, the latest in bit 0 */
    CELL_HAS_OPEN_COPY, /* whether it has started a copy since its last commit */
    CELL_GROUP_COPIES,  /* how many copies its block has started as a group */
    FIRST_VARIABLE_CELL
};
/* The interval of a summarised iteration up to its first barrier. Its accesses are not listed, because
 * another pass over the loop has listed them. */
enum { INTERVAL_UNLISTED = 0 };

typedef struct {
    bool is_live;
    const PathCondition *path;
    Term **cells;
    size_t cell_count, capacity;
    SymbolicValue result; /* The return value, once the state has returned. */
} SymbolicState;
typedef LIST_OF(SymbolicState) StateList;

typedef struct {
    const Variable *variable;
    const Type *type;
    bool is_object;
} CellOwner;

/* A loop variable's value at an access, for the witness. */
typedef struct LoopCounter {
    const struct LoopCounter *outer;
    const Variable *variable;
    Term *value;
} LoopCounter;

/* A load from a buffer that the kernel has not yet written. */
typedef struct {
    const SymbolicObject *buffer;
    const Type *type;
    Term *value; /* An application of the buffer's unknown function to the offset. */
} UnknownInput;

/* A summarised loop, while it is run for one iteration whose number is a symbol. */
typedef struct LoopRun {
    const struct LoopRun *outer;
    Term *number;    /* It is varying unless the iteration passes a barrier. */
    Term *iteration; /* The executor's `iteration` inside it. */
    uint32_t first_serial;
    uint64_t first_store;
    /* The path at the start of the iteration, and the one on which another follows, if `repeats`. */
    const PathCondition *start, *back_edge;
    bool repeats;
    bool is_ragged; /* Threads may leave it in different iterations. */
    /* Whether an iteration may start with a copy that is not yet committed, or with any in flight. */
    bool carries_open_copies, carries_copies;
} LoopRun;

/* A point in the thread's execution. */
typedef struct {
    const PathCondition *path;
    const LoopRun *loop; /* the innermost around it, or NULL */
    uint64_t position;   /* It rises in the order of execution. */
    Term *cells[FIRST_VARIABLE_CELL];
} Moment;

typedef struct {
    Span span;
    Moment end; /* Just before its COPY_END. */
    bool is_by_group;
    Term *batch;
} AsynchronousCopy;

typedef struct {
    AccessKind kind;
    bool is_atomic;               /* An atomic load is a read that is atomic. */
    const SymbolicObject *object; /* NULL if the pointer may be null, or its object was lost */
    Span span;
    Moment at;
    const AsynchronousCopy *copy; /* The copy that makes it, or NULL. */
    Term *offset;
    uint64_t size;
    /* The condition that each subscript is within its own dimension, and that the access stays inside its
     * view. */
    Term *subscripts_fit;
    const LoopCounter *counters;
    /* For an atomic addition of integers, the old value that it returns (its *ticket*) and the amount that it
     * adds. */
    Term *ticket, *increment;
    /* If set, the counter stays within `counts`, apart from the effect of additions later in the source. */
    bool is_counted;
    Range counts;
} SharedAccess;
typedef LIST_OF(SharedAccess) AccessList;

/* A call that several threads make together: a warp operation, or a mark of a group's copy. */
typedef struct {
    const Expression *call;
    Moment at;
    Term *mask;       /* It is full if the call has none. */
    Term *operand;    /* For the mark of a copy, the value that the threads must agree on; else NULL. */
    bool is_by_lanes; /* The copy is by the lanes of `mask`, and not by the whole block. */
    Term *ballot;     /* The result of a ballot, or NULL. */
    Term *source;     /* The lane that a shuffle reads, if a proof relies on its being there; or NULL. */
} Collective;

/* A statement, or a masked call, that a lane which missed an earlier call may go on to. */
typedef struct {
    Moment at;
    const Collective *operation; /* NULL for a statement */
} Sequel;

/* What a run lists. Only the counts change when a part of the run is undone. */
typedef struct {
    AccessList accesses;
    LIST_OF(UnknownInput) inputs;
    LIST_OF(const Collective *) operations, ballots;
    LIST_OF(Sequel) sequels;
    LIST_OF(const AsynchronousCopy *) copies;
    AccessList copy_accesses; /* Unlike `accesses`, it includes those in INTERVAL_UNLISTED. */
    LIST_OF(Moment)
    crossings; /* Just after each barrier or warp barrier that a copy may be in flight across. */
} Trace;

/* What a proof may rest on, although the source does not state it. */
typedef enum {
    ASSUMED_WHOLE_WARPS,
    ASSUMED_WHOLE_ROWS,
    ASSUMED_RECONVERGENCE,
    ASSUMED_STRONGEST_ORDER,
    ASSUMED_NO_GLOBAL_RACE,
    ASSUMED_NO_WRAPPED_TICKET,
    ASSUMED_NO_OVERFLOW,
    ASSUMPTION_COUNT
} Assumption;

typedef struct {
    unsigned unroll_limit; /* The most iterations of one loop that are unrolled. */
    bool guesses_invariants;
    /* How many witnesses to replay for each possible fault, if a later strategy may do better. */
    unsigned replays;
} Strategy;

typedef struct {
    Context *context;
    TermTable *terms;
    Solver *solver;
    struct CoverageFinder *finder;
    const Function *kernel;
    const Strategy *strategy;
    uint64_t work;

    /* The launch. */
    Term *thread[3], *block_size[3], *block[3], *grid_size[3];
    Term *thread_number, *thread_total, *warp, *lane;
    Term *spelled_number; /* `thread_number` in terms of the index and the block's size. */
    Term *partner;        /* Any lane. A race check sets it to that of the other thread. */
    SymbolicValue *arguments;
    uint32_t first_run_serial; /* Terms with a lower serial number describe the launch. */
    /* The kernel has fences and atomics, through which global memory may change without a race. */
    bool has_handoffs;
    bool has_copies, has_group_copies;
    Term *rotation;     /* An unknown function from a batch's number to the rotation of a collective copy's
                           shares. */
    Map copy_arguments; /* See find_group_copy_arguments(). */
    /* The kernel orders accesses by more than barriers, and warp barriers of every lane, that fence shared
     * memory. */
    bool has_partial_order;
    /* The compiler's check has relied on the sources of shuffles, even where the executor has no need to. */
    bool lists_every_source;
    const Map *unreliable_shuffles; /* The calls that may read from a lane that takes no part. */
    TermList facts;                 /* Conditions that hold in every thread. */

    /* The results. */
    Trace trace;
    Moment exit;                /* Its cells are NULL if no thread ends. */
    TermList iteration_numbers; /* The symbols for the iteration numbers of the summarised loops. */
    /* The same symbols as sets, split by whether the iteration passes a barrier. */
    Map barrier_iterations, barrier_free_iterations;
    bool has_summaries; /* A loop was summarised, so another strategy might do better. */
    /* The bytes of an address in shared memory may have been read, and those of a global pointer written, as
     * another type. After both, a global pointer of unknown origin may really be a shared one. */
    bool has_exposed_address, has_overwritten_pointer;
    bool has_promises, has_varying_promises;
    bool assumes[ASSUMPTION_COUNT];
    Map global_contents; /* a function that stands for a buffer's contents -> its SymbolicObject */
    const char *failure; /* Why the execution was abandoned, or NULL. */
    Span failure_span;

    /* The run. */
    LIST_OF(SymbolicObject *) objects;
    size_t last_argument_object; /* The objects up to this number stand for what the host passes. */
    Map objects_by_variable, views, layouts;
    Map summarized_loops[2]; /* The loops that could not be unrolled, indexed by `is_speculating`. */
    LIST_OF(CellOwner) owners;
    SymbolicState state;
    StateList *breaks, *continues, *returns;
    StateList *stops; /* If this is not NULL, a state stops at its next barrier and is added to it. */
    uint32_t interval_count;
    uint64_t store_count; /* The number of stores so far to memory that is not in cells. */
    uint64_t shared_access_count;
    Term *iteration; /* A term that identifies the current iteration of all the enclosing summarised loops. */
    const LoopCounter *counters;
    const LoopRun *loop;
    const Block *step; /* That of the innermost loop. */
    uint64_t position;
    AsynchronousCopy *copy, *last_copy; /* The one being started, if any, and the one before it. */
    Map batch_numbers;                  /* The terms that commits have returned, none of which is 0. */
    unsigned summary_depth;
    bool is_speculating; /* The executor is only finding out what a loop does, and lists no access. */
} Executor;

/* ---- symbolic_launch.c ---- */

/* Executes the kernel. `launch` may leave values unspecified, as prover.h describes. */
void symbolic_run(Executor *executor, const Launch *launch);
/* Whether the kernel tells threads apart along each axis; x always counts. */
void kernel_axes(Context *context, const Function *kernel, bool used[3]);

/* ---- symbolic_state.c ---- */

_Noreturn void symbolic_fail(Executor *executor, Span span, const char *reason);
/* Counts work, and fails when time or the bound on memory is used up. */
void symbolic_spend(Executor *executor, uint64_t work);
const PathCondition *path_extend(Executor *executor, const PathCondition *path, Term *condition,
                                 bool is_fact);
/* The conditions that `path` has beyond its ancestor `base`. */
Term *path_since(Executor *executor, const PathCondition *path, const PathCondition *base, bool with_facts);
Term *path_condition(const Executor *executor, const PathCondition *path);
/* Returns true or false if the current path's latest conditions decide `condition` syntactically, and
 * otherwise `condition` itself. */
Term *path_decide(const Executor *executor, Term *condition);
/* Whether some thread may satisfy both `path` and `condition`, by a quick query to the solver. */
bool path_is_feasible(Executor *executor, const PathCondition *path, Term *condition);
void state_require(Executor *executor, SymbolicState *state, Term *condition, bool is_fact);
SymbolicState state_copy(Executor *executor, const SymbolicState *state);
/* Moves the threads of the current state that satisfy `condition` into the result. */
SymbolicState state_split(Executor *executor, Term *condition);
/* Merges two states that have no thread in common. The result has the cells that both have. Neither argument
 * may be used afterwards. */
SymbolicState state_merge(Executor *executor, SymbolicState first, SymbolicState second);
/* Merges all the states, keeping the first `cell_count` cells. */
SymbolicState state_merge_all(Executor *executor, const StateList *states, size_t cell_count);
void state_push_cell(Executor *executor, Term *value, CellOwner owner);
/* An unknown value on which all the threads at this point of this iteration agree. */
Term *symbolic_uniform(Executor *executor, unsigned width, Range range);
/* Records the term for a summarised loop's iteration number. */
void symbolic_note_iteration(Executor *executor, Term *iteration, bool has_barrier);
void symbolic_assume(Executor *executor, Term *condition);
Moment symbolic_now(Executor *executor);
/* The same, narrowed to the threads that are not in INTERVAL_UNLISTED. Returns false if there are none. */
bool symbolic_listed_now(Executor *executor, Moment *now);
/* Whether `inner` is `outer` or lies inside it. NULL stands for the whole kernel. */
bool loop_is_within(const LoopRun *inner, const LoopRun *outer);
bool path_passes(const PathCondition *path, const PathCondition *ancestor);

/* ---- symbolic_memory.c ---- */

typedef struct {
    Term *offset, *object;
    AddressSpace space;
    Term *subscripts_fit; /* NULL for true */
} SymbolicAddress;

unsigned type_width(const Type *type);
/* NULL if the type has more than MOST_CELLS scalars. */
const LayoutParts *type_layout(Executor *executor, const Type *type);
SymbolicValue value_new(Executor *executor, size_t count);
SymbolicValue value_of_term(Executor *executor, Term *term);
SymbolicValue value_unknown(Executor *executor, const Type *type, bool is_varying);
SymbolicValue value_select(Executor *executor, Term *condition, SymbolicValue chosen,
                           SymbolicValue otherwise);
SymbolicObject *symbolic_new_object(Executor *executor, const Variable *variable, AddressSpace space);
SymbolicObject *symbolic_object(Executor *executor, const Variable *variable);
/* Narrows an address in shared memory to the `size` bytes that start there. */
SymbolicAddress address_narrow(Executor *executor, SymbolicAddress address, uint64_t size);
/* `value` is NULL for a variable without an initial value. */
void declare_variable(Executor *executor, const Variable *variable, const SymbolicValue *value);
SymbolicValue load_value(Executor *executor, SymbolicAddress address, const Type *type, bool is_volatile,
                         Span span);
void store_value(Executor *executor, SymbolicAddress address, const Type *type, SymbolicValue value,
                 Span span);
/* Makes the access of an atomic builtin. `increment` is NULL unless it is an addition of integers. */
SymbolicValue access_atomically(Executor *executor, SymbolicAddress address, const Expression *atomic,
                                Term *increment);
/* Discards all that is known of the object's contents. */
void object_forget(Executor *executor, SymbolicObject *object);

/* ---- warps.c, copies.c ---- */

SymbolicValue execute_warp_operation(Executor *executor, const Expression *call,
                                     const SymbolicValue *arguments);
Term *mask_names(TermTable *terms, Term *mask, Term *lane);
/* Lists the current point as a Sequel. */
void note_sequel(Executor *executor, const Collective *operation);
bool starts_group_copy(const Expression *call);
SymbolicValue execute_copy_mark(Executor *executor, const Expression *call, const SymbolicValue *arguments);
/* Lists the current point as a crossing, if a copy may be in flight. */
void note_crossing(Executor *executor);
/* Whether the batch with this number has been committed by that moment, and not waited for. */
Term *batch_is_pending(TermTable *terms, const Moment *moment, Term *batch);

/* ---- expressions.c, statements.c, loops.c ---- */

SymbolicValue evaluate_value(Executor *executor, const Expression *expression);
Term *evaluate_scalar(Executor *executor, const Expression *expression);
/* Evaluates an integer, and extends it to 64 bits according to its signedness. */
Term *evaluate_index(Executor *executor, const Expression *index);
SymbolicAddress evaluate_pointer(Executor *executor, const Expression *pointer);
/* `is_accessed` is false where only the address is taken. */
SymbolicAddress evaluate_place(Executor *executor, const Expression *place, bool is_accessed);
void execute_block(Executor *executor, const Block *block);
/* Executes a call of a helper, or of a builtin with an effect. */
SymbolicValue execute_action(Executor *executor, const Expression *action);
void bind_parameters(Executor *executor, const Function *function, const SymbolicValue *arguments);
/* Returns the function's result, and drops all but the first `outer_cells` cells. */
SymbolicValue execute_body(Executor *executor, const Function *function, size_t outer_cells);
void execute_loop(Executor *executor, const Statement *statement);

#endif
