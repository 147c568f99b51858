/* The symbolic machine: runs a kernel once, for a thread whose index is a symbol, and lists every shared
 * access with the condition under which it happens and the barrier that it follows.
 *
 * Helpers are entered, both arms of a branch are run and their states merged, and a loop is unrolled or
 * summarised. The result over-approximates: for any real access by any real thread, some choice of the
 * symbols makes a listed access happen at that address. Two threads agree on every uniform symbol.
 */
#ifndef KCC_CHECKER_PROVER_EXECUTOR_H
#define KCC_CHECKER_PROVER_EXECUTOR_H

#include "checker/launch.h"
#include "checker/prover/solver.h"

enum {
    OBJECT_WIDTH = 32,
    MOST_CELLS = 64,               /* a larger private variable is treated like memory */
    LARGEST_SHARED_BYTES = 1 << 24 /* no launch gives an array more */
};

/* A conjunction, newest condition first; NULL is true. */
typedef struct PathCondition {
    const struct PathCondition *parent;
    Term *condition;
    Term *conjunction;
    uint32_t depth;
    bool is_fact; /* it says something about the symbols, and turns no thread away */
} PathCondition;

/* One scalar of a variable or a value. A pointer takes two: its offset in bytes, then its object's number.
 * A floating value is kept as its bits. */
typedef struct {
    uint64_t offset;
    const Type *type;
    bool is_object;
} LayoutPart;
typedef LIST_OF(LayoutPart) LayoutParts;

/* A term for each leaf; no terms if the type has too many. */
typedef struct {
    Term **parts;
    size_t count;
} SymbolicValue;

/* What memory holds between two stores: a function from offsets to values, for each width of value. */
typedef struct {
    Term *functions[7];
    Term *bounded; /* the same, for loads that know the range of the contents */
} Version;

typedef struct Contents Contents;

/* A variable or a buffer. Its number is its place in the machine's list; number 0 is what null points to. */
typedef struct SymbolicObject {
    const Variable *variable;
    AddressSpace space;
    uint32_t number;
    bool is_buffer;            /* then `variable` is the parameter that points to it */
    const LayoutParts *layout; /* of a private variable that is kept in cells, from `first_cell` on */
    size_t first_cell;
    Version *version;             /* of any other object; NULL until it is next read */
    bool is_written;              /* since the launch */
    uint64_t last_store;          /* the machine's `store_count` then */
    unsigned char *table;         /* the bytes of a constant table, once needed */
    Term *count, *bytes;          /* of a shared variable */
    bool is_sized_by_host;        /* nothing says how large it is */
    Contents *contents, *filling; /* of a shared variable: what is known, and what soon may be */
    /* A pointer taken from an array in a shared struct may not leave that array. It points to a view, of
     * `bytes` from `start` on. Its offsets still count from the start of the whole. */
    struct SymbolicObject *whole;
    Term *start;
} SymbolicObject;

/* A cell holds one leaf of a live private variable. The first cells belong to the machine. */
enum { CELL_INTERVAL, CELL_WARP_BARRIERS, FIRST_VARIABLE_CELL };
/* The interval in a loop's summary before its first barrier, whose accesses another run has listed. */
enum { INTERVAL_UNLISTED = 0 };

typedef struct {
    bool is_live;
    const PathCondition *path;
    Term **cells;
    size_t cell_count, capacity;
    SymbolicValue result; /* of a state that has returned */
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

typedef struct {
    AccessKind kind;
    const SymbolicObject *object; /* NULL if the pointer may be null, or its object was lost */
    Span span;
    const PathCondition *path;
    Term *offset;
    uint64_t size;
    Term *keeps_to_rows; /* each subscript is within its own dimension, and a view is not left */
    Term *interval;      /* the number of the last barrier passed */
    Term *warp_barriers;
    const LoopCounter *counters;
    /* Of an atomic addition of an integer: what it returns, and what it adds. */
    Term *ticket, *increment;
    bool is_counted; /* then the counter stays in `counts`, but for additions later in the source */
    Range counts;
} SharedAccess;

/* A load from a buffer that the kernel has not yet written. */
typedef struct {
    const SymbolicObject *buffer;
    const Type *type;
    Term *value; /* an APPLY to the offset */
} UnknownInput;

typedef struct {
    unsigned unroll_limit; /* in rounds */
    bool guesses_invariants;
    unsigned replays; /* for each suspicion, where a later strategy may do better */
} Strategy;

typedef struct {
    Context *context;
    Terms *terms;
    Solver *solver;
    struct Surveyor *surveyor;
    const Function *kernel;
    const Strategy *strategy;
    uint64_t work;

    /* The launch. */
    Term *thread[3], *block_size[3], *block[3], *grid_size[3];
    Term *thread_number, *thread_total;
    SymbolicValue *arguments;
    uint32_t first_run_serial; /* older terms describe the launch */
    bool has_handoffs;         /* fences and atomics, by which global memory may change without a race */
    TermList facts;            /* true of every thread */

    /* The results. */
    LIST_OF(SharedAccess) accesses;
    LIST_OF(UnknownInput) inputs;
    TermList round_numbers;          /* the symbols for how far the summarised loops have got */
    Map barrier_rounds, free_rounds; /* the same, by whether the round has a barrier */
    bool has_summaries;              /* another strategy might do better */
    bool has_promises, has_varying_promises, assumes_no_overflow;
    const char *failure; /* why the run was abandoned */
    Span failure_span;

    /* The run. */
    LIST_OF(SymbolicObject *) objects;
    size_t last_argument_object; /* those up to it stand for what the host passes */
    Map objects_by_variable, views, layouts;
    Map summarized_loops[2]; /* those that would not unroll: in earnest, and in rehearsal */
    LIST_OF(CellOwner) owners;
    SymbolicState state;
    StateList *breaks, *continues, *returns;
    StateList *stops; /* if set, a thread ends at its next barrier, and is listed here */
    uint32_t interval_count;
    uint64_t store_count; /* to memory that is not in cells */
    uint64_t shared_access_count;
    Term *round; /* tells apart the iterations of the summarised loops around this point */
    const LoopCounter *counters;
    unsigned summary_depth;
    bool is_rehearsing; /* the run only explores a loop, and lists nothing */
} Executor;

/* ---- launch.c ---- */

/* `launch` is open in the ways that prover.h describes. */
void symbolic_run(Executor *executor, const Launch *launch);
/* Whether the kernel tells threads apart along each axis; x always counts. */
void kernel_axes(Context *context, const Function *kernel, bool used[3]);

/* ---- state.c ---- */

_Noreturn void symbolic_fail(Executor *executor, Span span, const char *reason);
/* Counts work, and fails when time or the bound on memory is used up. */
void symbolic_spend(Executor *executor, uint64_t work);
const PathCondition *path_extend(Executor *executor, const PathCondition *path, Term *condition,
                                 bool is_fact);
/* The conditions that `path` has beyond its ancestor `base`. */
Term *path_since(Executor *executor, const PathCondition *path, const PathCondition *base, bool with_facts);
Term *path_condition(const Executor *executor, const PathCondition *path);
/* `condition`, or its value if the running state's latest conditions plainly settle it. */
Term *path_decide(const Executor *executor, Term *condition);
/* Whether some thread may meet `path` and `condition`; a short question to the solver. */
bool path_is_feasible(Executor *executor, const PathCondition *path, Term *condition);
void state_require(Executor *executor, SymbolicState *state, Term *condition, bool is_fact);
SymbolicState state_copy(Executor *executor, const SymbolicState *state);
/* Moves the threads of the running state that meet `condition` into the result. */
SymbolicState state_split(Executor *executor, Term *condition);
/* No thread is in both. The result has the cells that both have, and uses up both. */
SymbolicState state_merge(Executor *executor, SymbolicState first, SymbolicState second);
/* Keeps the first `cell_count` cells. */
SymbolicState state_merge_all(Executor *executor, const StateList *states, size_t cell_count);
void state_push_cell(Executor *executor, Term *value, CellOwner owner);
/* A value that all threads at this point of this iteration share. */
Term *symbolic_uniform(Executor *executor, unsigned width, Range range);
/* Records a term for how far a summarised loop has got. */
void symbolic_note_round(Executor *executor, Term *round, bool has_barrier);
void symbolic_assume(Executor *executor, Term *condition);

/* ---- memory.c ---- */

typedef struct {
    Term *offset, *object;
    AddressSpace space;
    Term *keeps_to_rows; /* NULL for true */
} Address;

unsigned type_width(const Type *type);
/* NULL if the type has more than MOST_CELLS leaves. */
const LayoutParts *type_layout(Executor *executor, const Type *type);
SymbolicValue value_new(Executor *executor, size_t count);
SymbolicValue value_of_term(Executor *executor, Term *term);
SymbolicValue value_unknown(Executor *executor, const Type *type, bool is_varying);
SymbolicValue value_select(Executor *executor, Term *condition, SymbolicValue chosen,
                           SymbolicValue otherwise);
SymbolicObject *symbolic_new_object(Executor *executor, const Variable *variable, AddressSpace space);
SymbolicObject *symbolic_object(Executor *executor, const Variable *variable);
/* Narrows an address in shared memory to the `size` bytes that start there. */
Address address_narrow(Executor *executor, Address address, uint64_t size);
/* `value` is NULL for a variable without one. */
void declare_variable(Executor *executor, const Variable *variable, const SymbolicValue *value);
SymbolicValue load_value(Executor *executor, Address address, const Type *type, bool is_volatile, Span span);
void store_value(Executor *executor, Address address, const Type *type, SymbolicValue value, Span span);
/* `increment` is NULL unless it is an addition of integers. */
SymbolicValue store_atomically(Executor *executor, Address address, const Type *type, Term *increment,
                               Span span);
/* After stores of which nothing is known. */
void object_forget(Executor *executor, SymbolicObject *object);

/* ---- expressions.c, statements.c, loops.c ---- */

SymbolicValue evaluate_value(Executor *executor, const Expression *expression);
Term *evaluate_scalar(Executor *executor, const Expression *expression);
/* An integer, extended to 64 bits as its type says. */
Term *evaluate_index(Executor *executor, const Expression *index);
Address evaluate_pointer(Executor *executor, const Expression *pointer);
/* `is_accessed` is false where only the address is taken. */
Address evaluate_place(Executor *executor, const Expression *place, bool is_accessed);
void execute_block(Executor *executor, const Block *block);
/* A call of a helper, or of a builtin with an effect. */
SymbolicValue execute_action(Executor *executor, const Expression *action);
void bind_parameters(Executor *executor, const Function *function, const SymbolicValue *arguments);
/* Returns the result, and leaves `outer_cells` cells. */
SymbolicValue execute_body(Executor *executor, const Function *function, size_t outer_cells);
void execute_loop(Executor *executor, const Statement *statement);

#endif
