/* The thread program: what one thread of a kernel does, in the form that is easiest to vectorise.
 *
 * It is structured static single assignment over scalars. Helpers are inlined, vectors and small aggregates
 * are split, pointers are ulong, and the only jump left is a conditional LEAVE at the top of a loop's body.
 * A value made inside an IF or a LOOP is seen outside only through a MERGE or a RESULT. No pure node traps,
 * so any may run for threads that do not need it.
 *
 * Nothing in this folder knows LLVM.
 */
#ifndef KCC_CODEGEN_CPU_SSA_PROGRAM_H
#define KCC_CODEGEN_CPU_SSA_PROGRAM_H

#include "ir/ir.h"
#include "support/range.h"

typedef enum {
    /* Leaf nodes belong to no sequence, and can be used anywhere. */
    OP_CONSTANT,
    OP_UNDEFINED,
    OP_COORDINATE,
    OP_COUNT,     /* the element count of the dynamic array `variable` */
    OP_ADDRESS,   /* `offset` bytes into `variable`; for a private one, as an offset into the frame */
    OP_ARGUMENTS, /* the address `offset` bytes into the launch's value of parameter `index` */
    OP_ARGUMENT,  /* the scalar at that address */
    OP_STRING,
    /* The frames of all threads are interleaved word by word, so a thread's word at offset n of its frame is
     * at FRAME + n * SPREAD. */
    OP_FRAME,
    OP_SPREAD,

    /* Pure. */
    OP_NEGATE, /* only for floating values */
    OP_NOT,
    OP_BINARY, /* AND and OR evaluate both operands */
    OP_MULTIPLY_ADD,
    OP_CONVERT,
    OP_BITCAST,
    OP_SELECT,
    OP_BUILTIN,

    OP_LOAD,      /* `count` adjacent scalars at (address); the node's value is the first */
    OP_COMPONENT, /* scalar number `index` of (LOAD) */
    OP_RESTORE,   /* the contents of `cell` */
    OP_MERGE,     /* (value from `body`, value from `otherwise`) of its parent IF */
    OP_CARRIED,   /* (first value, next value) of its parent LOOP */
    OP_RESULT,    /* a value after its parent LOOP, with one operand for each LEAVE */
    OP_IF,
    OP_LOOP,
    OP_LEAVE,  /* exits the loop if (condition); `index` numbers it among the loop's LEAVEs */
    OP_REGION, /* barrier-free code that all threads run before any goes on */

    /* Effects. */
    OP_STORE,   /* (address, `count` scalars) */
    OP_ACTION,  /* a `builtin` that is neither pure nor a block's barrier */
    OP_VOTE,    /* counts (condition) towards the next barrier */
    OP_BARRIER, /* its value is the number of votes */
    OP_SAVE,    /* stores (value) in `cell` */
} Opcode;

typedef enum { ACROSS_THREADS, ACROSS_BLOCKS, STRIDE_KINDS } StrideKind;
enum {
    STRIDE_FAR = INT32_MAX,
    STRIDE_IRREGULAR = INT32_MIN,
    USUAL_ROW = 16 /* the block's x that is assumed where the kernel declares no size */
};

typedef struct SsaNode SsaNode;
typedef LIST_OF(SsaNode *) SsaNodeList;

typedef enum {
#define REWRITE(id, name) REWRITE_##id,
#include "codegen/cpu/rewrites.def"
#undef REWRITE
    REWRITE_TOTAL
} Rewrite;

/* A spill slot for a value that is live across a barrier. The block has one copy if the value is uniform;
 * otherwise each thread has one. */
typedef struct {
    const Type *type;
    bool is_uniform;
    uint32_t number;
    uint64_t offset; /* Its place in the thread's frame, unless it is uniform. */
} BarrierCell;

struct SsaNode {
    Opcode opcode;
    uint32_t serial;
    const Type *type; /* a scalar type, or void */
    SsaNodeList operands;
    Span span;
    Range range;                   /* A ulong that may pass INT64_MAX has the whole range of int64_t. */
    SsaNode *parent;               /* the IF or LOOP that it is in or belongs to */
    unsigned axes;                 /* the axes of the block along which its value can differ */
    int32_t strides[STRIDE_KINDS]; /* estimates: see strides.c */
    bool is_live;
    bool is_rare;       /* a VOTE that seldom counts, or a LOOP that seldom makes a trip */
    bool may_wait;      /* a LOOP that may be waiting for another block */
    bool is_used;       /* some live node reads it */
    bool never_wraps;   /* the ranges show that the mathematical result fits the type */
    bool is_near;       /* a CONVERT of an index that matters only while it is far below 2^31 */
    bool holds_barrier; /* a BARRIER, an IF or LOOP around one, or a LEAVE of such a loop */
    union {
        Scalar constant;
        Operation operation;
        struct {
            Coordinate coordinate;
            unsigned axis;
        };
        struct {
            const Variable *variable;
            uint64_t offset;
            uint32_t index;
        };
        const Expression *string;
        struct {
            Builtin builtin;
            AddressSpace space;
            uint32_t count;
            bool is_volatile;
            const SsaNode *output; /* if a STORE could bypass the cache, its buffer's ARGUMENT */
        };
        BarrierCell *cell;
        struct {
            SsaNodeList body, otherwise;
            SsaNodeList carried, results, leaves;
            SsaNodeList imports; /* a REGION's copies of values from outside it */
        };
    };
};

typedef struct {
    Context *context;
    const Settings *settings;
    const Function *kernel;
    SsaNodeList body;
    SsaNodeList *sequence; /* where new nodes go */
    Span span;             /* the span that new nodes get */
    uint32_t node_count, cell_count;
    Map frame_offsets; /* private Variable -> uint64_t */
    uint64_t frame_bytes;
    bool has_barrier, has_waiting_loop;
    /* Whether the kernel has a fence and an atomic, with which threads can order accesses without a barrier.
     * It is read from the IR, because a block's fence makes no node. */
    bool has_handoffs;
    uint32_t *rewrite_counts; /* indexed by Rewrite */
} ThreadProgram;

static inline void count_rewrite(const ThreadProgram *program, Rewrite rewrite)
{
    program->rewrite_counts[rewrite]++;
}

static inline bool node_is_leaf(const SsaNode *node)
{
    return node->opcode <= OP_SPREAD;
}
static inline bool node_is_pure(const SsaNode *node)
{
    return node->opcode <= OP_BUILTIN;
}
static inline bool node_is_compound(const SsaNode *node)
{
    return node->opcode == OP_IF || node->opcode == OP_LOOP || node->opcode == OP_REGION;
}
static inline bool node_is_binary(const SsaNode *node, Operation operation)
{
    return node->opcode == OP_BINARY && node->operation == operation;
}
/* Always read an integer constant through this, since a floating constant's bits are not its value. */
static inline bool node_is_integer(const SsaNode *node, int64_t *value)
{
    bool is_integer = node->opcode == OP_CONSTANT && !type_is_floating(node->type);
    *value = is_integer ? node->constant.integer : 0;
    return is_integer;
}
static inline bool node_equals(const SsaNode *node, int64_t value)
{
    int64_t own;
    return node_is_integer(node, &own) && own == value;
}
static inline SsaNode *node_operand(const SsaNode *node, size_t index)
{
    return node->operands.items[index];
}

/* nodes.c. node_create() puts its node in no sequence. The constructors below node_append() fold what they
 * can, so they may return an older node. */
SsaNode *node_create(ThreadProgram *program, Opcode opcode, const Type *type, size_t count,
                     SsaNode *const *operands);
SsaNode *node_append(ThreadProgram *program, Opcode opcode, const Type *type, size_t count,
                     SsaNode *const *operands);
/* The copy has a new serial and these operands, and is in no sequence. */
SsaNode *node_copy(ThreadProgram *program, const SsaNode *node, SsaNode *const *operands);
SsaNode *node_constant(ThreadProgram *program, const Type *type, Scalar value);
SsaNode *node_integer(ThreadProgram *program, TypeKind kind, int64_t value);
SsaNode *node_coordinate(ThreadProgram *program, Coordinate coordinate, unsigned axis);
SsaNode *node_not(ThreadProgram *program, SsaNode *operand);
SsaNode *node_binary(ThreadProgram *program, Operation operation, SsaNode *left, SsaNode *right);
/* As node_binary(), with a constant of the left operand's type on the right. */
SsaNode *node_with(ThreadProgram *program, Operation operation, SsaNode *left, int64_t right);
SsaNode *node_convert(ThreadProgram *program, SsaNode *operand, const Type *type);
SsaNode *node_bitcast(ThreadProgram *program, SsaNode *operand, const Type *type);
SsaNode *node_select(ThreadProgram *program, SsaNode *condition, SsaNode *chosen, SsaNode *otherwise);
SsaNode *node_builtin(ThreadProgram *program, Builtin builtin, const Type *type, size_t count,
                      SsaNode *const *operands);
bool node_same(const SsaNode *left, const SsaNode *right);
/* Visits each node before those inside it, with the CARRIED, MERGE and RESULT nodes where they take effect.
 */
void nodes_visit(const SsaNodeList *nodes, void (*visit)(SsaNode *node, void *data), void *data);

/* The condition of a LEAVE, without any NOT. */
const SsaNode *loop_test(const SsaNode *leave);
/* Whether the loop has one LEAVE, which compares integers, and nothing with an effect before that. */
bool can_repeat_test(const SsaNode *loop);

/* adjacent.c. How many scalars it pays to access at once in place of this node, or 0. */
unsigned scalars_worth_merging(const SsaNode *node);

/* waiting.c */
void mark_waiting_loops(ThreadProgram *program);

/* ranges.c */
Range range_of_type(const Type *type);
bool range_fits(Range range, const Type *type);
/* Sets the range of a new pure node from those of its operands. */
void infer_range(SsaNode *node);

/* translate.c. Returns a program with no nodes yet. */
ThreadProgram *create_program(Module *module, const Function *kernel);

/* The stages, which stages.c puts in order. */
ThreadProgram *translate_kernel(Module *module, const Function *kernel);
void separate_inductions(ThreadProgram *program);
void walk_rows_in_fours(ThreadProgram *program);
void merge_adjacent_accesses(ThreadProgram *program);
void run_strides_in_lockstep(ThreadProgram *program);
void split_high_pressure_loops(ThreadProgram *program);
void mark_outputs(ThreadProgram *program);
void cut_into_regions(ThreadProgram *program);
void allocate_cells(ThreadProgram *program);

/* The analyses, each of which needs those before it. */
void remove_dead_nodes(ThreadProgram *program);
void infer_axes(ThreadProgram *program);
void estimate_strides(ThreadProgram *program);

#endif
