/* The abstract machine: the state of one interpreted launch, which the files of this folder share.
 *
 * Blocks run one after another, unless they wait (waiting.h, cooperation.h). Within a block, each statement
 * and each operator is carried out for all the threads that reach it before the next is looked at, so the
 * cost of walking the tree is paid once a block. That is one legal schedule; shadow.c finds the races of all
 * the others.
 *
 * What a block computes depends on earlier blocks only through global memory, which parallel.h relies on.
 */
#ifndef KCC_CHECKER_INTERPRETER_MACHINE_H
#define KCC_CHECKER_INTERPRETER_MACHINE_H

#include "checker/interpreter/interpreter.h"
#include "checker/interpreter/value.h"

typedef unsigned char Mark; /* see unset.h */

/* A variable in memory, or a buffer. */
typedef struct {
    const Variable *variable;
    const Type *type; /* of a buffer or a dynamic array, an array with a count of 0 */
    AddressSpace space;
    uint64_t size;
    uint64_t stride; /* from one thread's copy to the next; 0 unless private */
    uint64_t origin; /* where it starts in shared memory, or the address of a host's buffer */
    Word pointer;    /* to its first byte */
    unsigned char *bytes;
    unsigned char *unwritten;         /* a flag for each byte, or NULL if they are not kept */
    struct Shadow *shadow;            /* NULL unless races are looked for here */
    uint64_t shadow_offset;           /* where it starts in that shadow, which objects that overlap share */
    struct LedgerRange *ledger_range; /* NULL until it is first claimed */
    const HostBuffer *host_buffer;    /* the one that it stands for, or NULL; a freed one has a `size` of 0 */
    int64_t named_offset;  /* where its variable points, which is where findings count its elements from */
    const Variable *alias; /* another parameter or pointer that leads to some of the same bytes, or NULL */
    bool has_held_pointers, has_held_unaligned_pointers;
    bool is_unnamed; /* It was reached through a pointer in memory, and `variable` is made up. */
} Object;

/* The part of an object that a pointer may reach. */
typedef struct {
    Object *object;
    uint64_t start, size;
    const Type *type;
    const Object
        *below; /* a buffer that ends where the pointer was found to point, and may be the one meant */
} Region;

/* Where a variable lives. A private scalar whose address is never taken is just a column. */
typedef struct {
    Object *object;
    Value value;
    Word *origins; /* by thread, for an integer that may be an address; see origins.h */
    bool is_addressed;
    uint32_t holder_count; /* the threads that declared it; no others can use it */
    Mark *unwritten;       /* by thread; meaningful while `has_unwritten` */
    bool has_unwritten;
    uint64_t cleared_for; /* 1 more than the turn of the block for which it was last zeroed */
} Binding;

/* One chain of calls from the kernel. Each is made once. */
typedef struct CallChain {
    struct CallChain *caller;
    const Expression *call; /* NULL for the kernel itself */
    Map callees, sites;
} CallChain;

/* Whose asynchronous copy an access is part of. */
typedef enum { COPIER_NONE, COPIER_THREAD, COPIER_GROUP } CopyOwner;

/* An expression, as reached through one chain of calls. */
typedef struct {
    const CallChain *chain;
    const Expression *expression;
    Span span;
    uint32_t number;
    uint64_t reported;          /* a bit for each kind of diagnostic already given */
    Map rivals, excused_rivals; /* sites with which it has raced */
    CopyOwner copier;
    struct ProfiledLine *line;
    Mark mark; /* of the unset values that it has given, or 0 */
} Site;

/* An `if`, loop or switch that is being run, with the threads that entered it. */
typedef struct Construct {
    const struct Construct *outer;
    const Statement *statement;
    Threads threads;
} Construct;

/* A state of the running block, for repetition.c. */
typedef struct {
    uint64_t steps, buffer_changes, checksum;
    unsigned checks_left;
} Probe;

/* How the running block has polled global memory, as of the last check of its steps. For waiting.c. */
typedef struct {
    uint64_t steps, buffer_changes;
    unsigned vain_checks; /* those that found it polling, since a buffer last changed */
    bool has_polled;      /* since then: it has made an atomic, a volatile read or a fence */
} Polling;

typedef struct {
    Context *context;
    const Module *module;
    const Launch *launch;
    const InterpreterOptions *options;
    Threads everyone;
    Value thread_index[3], lane_index;
    const Value *arguments; /* what each parameter holds when a block starts */

    LIST_OF(Region) regions; /* The first has no object. */
    Word first_region;       /* the number that pointers give that first one */
    Map member_regions;
    struct HostMemory *host_memory; /* NULL if there is no host program */
    CallChain *kernel_chain;
    LIST_OF(Site *) sites;
    struct MemoryOrder *ordering;
    LIST_OF(struct Copies *) all_copies; /* those of the blocks that wait too */
    Profile *profile;                    /* or NULL */
    Map reported_lines;
    LIST_OF(struct ExcusedRace *) excused_races;
    Map first_arms; /* for barriers_wait_for_else() */
    Text output;
    uint64_t step_limit;
    uint64_t buffer_changes; /* grows whenever a host's buffer may have changed */
    bool follows_origins, has_raced, has_stopped;
    Mark *marks; /* by thread; NULL until some value is unset */
    LIST_OF(Site *) unset_origins;
    bool has_shuffles, is_offering;

    /* Each of these is NULL where it is not needed. */
    struct Worker *worker;
    struct Claims *claims;
    struct Cooperation *cooperation;
    struct Waiting *waiting;
    /* Counts the changes that could alter the words of a later block's finding. */
    size_t lasting_changes;

    /* From here on, the block that is running. Each block that waits has its own. */
    uint64_t turn, block_number;
    uint32_t block_index[3];
    Scratch scratch;
    Binding *bindings; /* by serial */
    uint64_t steps, steps_at_next_check;
    uint64_t clock;
    uint64_t overruns; /* its accesses out of bounds */
    Probe probe;
    Polling polling;
    const Statement **jumps; /* by thread: the break, continue or return whose target it has yet to reach */
    const Construct *construct;
    CallChain *chain;
    Value result; /* where the running helper's `return` puts its value */
    Mark *result_marks;
    CopyOwner copier;         /* of the accesses that are being made */
    struct Copies *copies;    /* NULL until the first asynchronous copy */
    struct Absence *absences; /* by thread; see warps.c */
    struct Leaver *leavers;   /* by thread; see barriers.h */
    bool has_absences, has_leavers;
    const Expression *known_place; /* the `x` that `x += y` loads, whose addresses are already known */
    Value known_addresses;
} Machine;

/* A step is about the time that one operation takes for one warp. */
static inline void machine_spend(Machine *machine, uint64_t cost, Threads threads)
{
    machine->steps += cost * (1 + threads.count / WARP_SIZE);
}

/* setup.c */
Machine *machine_create(Context *context, const Module *module, const Launch *launch,
                        const InterpreterOptions *options);
/* Gives the next block variables and scratch of its own, and leaves those of the last one alone. */
void machine_make_room_for_block(Machine *machine);
/* Goes back to the block that was running when `saved` was copied from the machine. */
void machine_restore_block(Machine *machine, const Machine *saved);

/* interpreter.c */
/* Runs the block whose turn it is. */
void machine_run_block(Machine *machine);
/* For a loop that has passed `steps_at_next_check`. */
void machine_check_steps(Machine *machine, const Statement *loop, uint32_t thread);
void machine_show_progress(const Machine *machine, uint64_t blocks_done);
Site *machine_site(Machine *machine, const Expression *expression);
/* Ends the launch, after a finding that leaves nothing sensible to do. */
_Noreturn void machine_stop(Machine *machine);

/* statements.c */
/* Makes room for a private variable, unless it has some. */
Binding *machine_bind(Machine *machine, const Variable *variable);
/* Gives a private variable to these threads, holding `value` if that is not NULL. */
void machine_declare(Machine *machine, const Variable *variable, const Value *value, Threads threads);
/* The jump, branch or loop at which a thread parted from those that are running, or NULL. */
const Statement *machine_departure(const Machine *machine, uint32_t thread);
void machine_run_body(Machine *machine, const Function *function, Threads threads);

/* expressions.c. Results are in scratch, or are a variable's own column. `threads` is never empty. */
Value machine_evaluate(Machine *machine, const Expression *expression, Threads threads);
/* The same for a value that is only stored or passed on, and so may be partly unwritten. */
Value machine_evaluate_copy(Machine *machine, const Expression *expression, Threads threads);
/* The addresses of a place that is about to be read or written. */
Value machine_locate(Machine *machine, const Expression *place, Threads threads);

/* actions.c */
Value machine_act(Machine *machine, const Expression *call, Threads threads);

/* warps.c */
void machine_act_as_warps(Machine *machine, const Expression *call, Value result, Threads threads);
/* Reports a thread that is about to run a statement together with lanes that went on without it. */
void machine_check_absences(Machine *machine, Threads threads);

/* printing.c */
void machine_print(Machine *machine, const Expression *call, Threads threads);

#endif
