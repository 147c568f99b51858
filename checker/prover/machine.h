/* The symbolic machine: runs a kernel once, for a thread whose index is a symbol, and lists every shared
 * access with the condition under which it happens and the barrier that it follows.
 *
 * Helpers are entered, both arms of a branch are run and their states merged, and a loop is unrolled or
 * summarised. The result over-approximates: for any real access by any real thread, some choice of the
 * symbols makes a listed access happen at that address. Two threads agree on every uniform symbol.
 */
#ifndef KCC_CHECKER_PROVER_MACHINE_H
#define KCC_CHECKER_PROVER_MACHINE_H

#include "checker/launch.h"
#include "checker/prover/solver.h"

enum {
    OBJECT_WIDTH = 32,
    MOST_CELLS = 64,               /* a larger private variable is treated like memory */
    LARGEST_SHARED_BYTES = 1 << 24 /* no launch gives an array more */
};

/* A conjunction, newest condition first; NULL is true. */
typedef struct Path {
    const struct Path *parent;
    Term *condition;
    Term *conjunction;
    uint32_t depth;
    bool is_fact; /* it says something about the symbols, and turns no thread away */
} Path;

/* One scalar of a variable or a value. A pointer takes two: its offset in bytes, then its object's number.
 * A floating value is kept as its bits. */
typedef struct {
    uint64_t offset;
    const Type *type;
    bool is_object;
} Part;
typedef LIST_OF(Part) Layout;

/* A term for each leaf; no terms if the type has too many. */
typedef struct {
    Term **parts;
    size_t count;
} Value;

/* What memory holds between two stores: a function from offsets to values, for each width of value. */
typedef struct {
    Term *functions[7];
    Term *bounded; /* the same, for loads that know the range of the contents */
} Version;

typedef struct Contents Contents;

/* A variable or a buffer. Its number is its place in the machine's list; number 0 is what null points to. */
typedef struct Object {
    const Variable *variable;
    AddressSpace space;
    uint32_t number;
    bool is_buffer;       /* then `variable` is the parameter that points to it */
    const Layout *layout; /* of a private variable that is kept in cells, from `first_cell` on */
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
    struct Object *whole;
    Term *start;
} Object;

/* A cell holds one leaf of a live private variable. The first cells belong to the machine. */
enum { CELL_INTERVAL, CELL_WARP_BARRIERS, FIRST_VARIABLE_CELL };
/* The interval in a loop's summary before its first barrier, whose accesses another run has listed. */
enum { INTERVAL_UNLISTED = 0 };

typedef struct {
    bool is_live;
    const Path *path;
    Term **cells;
    size_t cell_count, capacity;
    Value result; /* of a state that has returned */
} State;
typedef LIST_OF(State) StateList;

typedef struct {
    const Variable *variable;
    const Type *type;
    bool is_object;
} CellOwner;

/* A loop variable's value at an access, for the witness. */
typedef struct Counter {
    const struct Counter *outer;
    const Variable *variable;
    Term *value;
} Counter;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC } AccessKind;

typedef struct {
    AccessKind kind;
    const Object *object; /* NULL if the pointer may be null, or its object was lost */
    Span span;
    const Path *path;
    Term *offset;
    uint64_t size;
    Term *keeps_to_rows; /* each subscript is within its own dimension, and a view is not left */
    Term *interval;      /* the number of the last barrier passed */
    Term *warp_barriers;
    const Counter *counters;
    /* Of an atomic addition of an integer: what it returns, and what it adds. */
    Term *ticket, *increment;
    bool is_counted; /* then the counter stays in `counts`, but for additions later in the source */
    Range counts;
} Access;

/* A load from a buffer that the kernel has not yet written. */
typedef struct {
    const Object *buffer;
    const Type *type;
    Term *value; /* an APPLY to the offset */
} Input;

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
    Value *arguments;
    uint32_t first_run_serial; /* older terms describe the launch */
    bool has_handoffs;         /* fences and atomics, by which global memory may change without a race */
    TermList facts;            /* true of every thread */

    /* The results. */
    LIST_OF(Access) accesses;
    LIST_OF(Input) inputs;
    TermList round_numbers;          /* the symbols for how far the summarised loops have got */
    Map barrier_rounds, free_rounds; /* the same, by whether the round has a barrier */
    bool has_summaries;              /* another strategy might do better */
    bool has_promises, has_varying_promises, assumes_no_overflow;
    const char *failure; /* why the run was abandoned */
    Span failure_span;

    /* The run. */
    LIST_OF(Object *) objects;
    size_t last_argument_object; /* those up to it stand for what the host passes */
    Map objects_by_variable, views, layouts;
    Map summarized_loops[2]; /* those that would not unroll: in earnest, and in rehearsal */
    LIST_OF(CellOwner) owners;
    State state;
    StateList *breaks, *continues, *returns;
    StateList *stops; /* if set, a thread ends at its next barrier, and is listed here */
    uint32_t interval_count;
    uint64_t store_count; /* to memory that is not in cells */
    uint64_t shared_access_count;
    Term *round; /* tells apart the iterations of the summarised loops around this point */
    const Counter *counters;
    unsigned summary_depth;
    bool is_rehearsing; /* the run only explores a loop, and lists nothing */
} Machine;

/* ---- launch.c ---- */

/* `launch` is open in the ways that prover.h describes. */
void symbolic_run(Machine *machine, const Launch *launch);
/* Whether the kernel tells threads apart along each axis; x always counts. */
void kernel_axes(Context *context, const Function *kernel, bool used[3]);

/* ---- state.c ---- */

_Noreturn void symbolic_fail(Machine *machine, Span span, const char *reason);
/* Counts work, and fails when time or the bound on memory is used up. */
void symbolic_spend(Machine *machine, uint64_t work);
const Path *path_extend(Machine *machine, const Path *path, Term *condition, bool is_fact);
/* The conditions that `path` has beyond its ancestor `base`. */
Term *path_since(Machine *machine, const Path *path, const Path *base, bool with_facts);
Term *path_condition(const Machine *machine, const Path *path);
/* `condition`, or its value if the running state's latest conditions plainly settle it. */
Term *path_decide(const Machine *machine, Term *condition);
/* Whether some thread may meet `path` and `condition`; a short question to the solver. */
bool path_is_feasible(Machine *machine, const Path *path, Term *condition);
void state_require(Machine *machine, State *state, Term *condition, bool is_fact);
State state_copy(Machine *machine, const State *state);
/* Moves the threads of the running state that meet `condition` into the result. */
State state_split(Machine *machine, Term *condition);
/* No thread is in both. The result has the cells that both have, and uses up both. */
State state_merge(Machine *machine, State first, State second);
/* Keeps the first `cell_count` cells. */
State state_merge_all(Machine *machine, const StateList *states, size_t cell_count);
void state_push_cell(Machine *machine, Term *value, CellOwner owner);
/* A value that all threads at this point of this iteration share. */
Term *symbolic_uniform(Machine *machine, unsigned width, Range range);
/* Records a term for how far a summarised loop has got. */
void symbolic_note_round(Machine *machine, Term *round, bool has_barrier);
void symbolic_assume(Machine *machine, Term *condition);

/* ---- memory.c ---- */

typedef struct {
    Term *offset, *object;
    AddressSpace space;
    Term *keeps_to_rows; /* NULL for true */
} Address;

unsigned type_width(const Type *type);
/* NULL if the type has more than MOST_CELLS leaves. */
const Layout *type_layout(Machine *machine, const Type *type);
Value value_new(Machine *machine, size_t count);
Value value_of_term(Machine *machine, Term *term);
Value value_unknown(Machine *machine, const Type *type, bool is_varying);
Value value_select(Machine *machine, Term *condition, Value chosen, Value otherwise);
Object *symbolic_new_object(Machine *machine, const Variable *variable, AddressSpace space);
Object *symbolic_object(Machine *machine, const Variable *variable);
/* Narrows an address in shared memory to the `size` bytes that start there. */
Address address_narrow(Machine *machine, Address address, uint64_t size);
/* `value` is NULL for a variable without one. */
void declare_variable(Machine *machine, const Variable *variable, const Value *value);
Value load_value(Machine *machine, Address address, const Type *type, bool is_volatile, Span span);
void store_value(Machine *machine, Address address, const Type *type, Value value, Span span);
/* `increment` is NULL unless it is an addition of integers. */
Value store_atomically(Machine *machine, Address address, const Type *type, Term *increment, Span span);
/* After stores of which nothing is known. */
void object_forget(Machine *machine, Object *object);

/* ---- expressions.c, statements.c, loops.c ---- */

Value evaluate_value(Machine *machine, const Expression *expression);
Term *evaluate_scalar(Machine *machine, const Expression *expression);
/* An integer, extended to 64 bits as its type says. */
Term *evaluate_index(Machine *machine, const Expression *index);
Address evaluate_pointer(Machine *machine, const Expression *pointer);
/* `is_accessed` is false where only the address is taken. */
Address evaluate_place(Machine *machine, const Expression *place, bool is_accessed);
void execute_block(Machine *machine, const Block *block);
/* A call of a helper, or of a builtin with an effect. */
Value execute_action(Machine *machine, const Expression *action);
void bind_parameters(Machine *machine, const Function *function, const Value *arguments);
/* Returns the result, and leaves `outer_cells` cells. */
Value execute_body(Machine *machine, const Function *function, size_t outer_cells);
void execute_loop(Machine *machine, const Statement *statement);

#endif
