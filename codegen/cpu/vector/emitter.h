/* What the parts of the vectoriser share. It writes a thread program once for a whole gang of threads, each
 * in a lane of LLVM's vectors. Code that touches memory runs only while at least one lane is active. */
#ifndef KCC_CODEGEN_CPU_VECTOR_EMITTER_H
#define KCC_CODEGEN_CPU_VECTOR_EMITTER_H

#include "codegen/cpu/llvm/code.h"
#include "codegen/cpu/llvm/processor.h"

/* A worker may read, and write back, this many bytes on either side of its shared memory and its frames. */
enum { MARGIN = 4096 };
/* How deeply code that is written twice, with and without masks, may nest. */
enum { MOST_COPIES = 3 };

/* A node's values across the gang, in the cheapest of these forms:
 *
 * - Uniform: one scalar, `base`.
 * - Linear, for integers: lane n holds base + bias + the steps[b] of each bit b that is set in n, all in 64
 * bits. A stride along x is a row of doubling steps, and the rows of a tile, `t / 4`, `t % 4` and `t ^ 1` all
 * fit too. A uniform integer is linear with no steps.
 * - Guarded: linear if `guard` holds at run time, and in any case equal to `vector`.
 * - Varying: just `vector`. A bool's vector is a mask. */
typedef struct GangValue {
    const Type *type;
    LLVMValueRef base, vector, guard;
    LLVMValueRef steps[MOST_GANG_BITS]; /* NULL stands for 0 */
    int64_t bias;
    unsigned zeros; /* how many low bits of `base` are known to be zero */
    bool is_exact;  /* the sum is the value in each active lane, and not just the same in its type's bits */
    bool is_undefined;
    const struct GangValue *components; /* all the scalars that a LOAD has read */
    /* Scalar tests of a varying bool, each of which may be NULL. If `all` is true, so is every lane; if
     * `none` is true, every lane is false. */
    LLVMValueRef all, none;
} GangValue;

typedef struct {
    GangPlan plan;
    unsigned lanes;
    LLVMValueRef mask;           /* NULL while all lanes are known to be active */
    bool has_unpredictable_mask; /* the mask depends on data, so a branch on it would be mispredicted */
    const SsaNode *pinned;       /* an import that has been given a constant */
    GangValue thread[3];
    GangValue number; /* each thread's number within the block */
} Gang;

typedef struct {
    Code *code;
    const Processor *processor;
    const ThreadProgram *program;
    KnownBlockSize shape;
    Gang gang;
    GangValue *values; /* indexed by serial */
    LLVMValueRef launch, shared, scratch;
    LLVMValueRef block[3];
    LLVMValueRef row_start, row_end; /* the blocks along x that are being run */
    LLVMValueRef *uniform_cells, votes;
    Map stack_variables; /* private Variable -> its pointer; only ../debug/ has any */
    LIST_OF(LLVMValueRef) spills;
    LLVMBasicBlockRef exit;
    unsigned copies; /* enclosing arms that are written both with and without a mask */
    bool warns, has_bypassed_cache;
} Emitter;

/* A load or a store of `count` adjacent scalars in each lane. */
typedef struct {
    const SsaNode *node; /* NULL for a cell */
    GangValue address;
    const Type *type;
    unsigned count;
    bool is_owned; /* only this worker touches the memory, and it has a MARGIN */
    bool is_volatile;
} GangAccess;

/* Lane n's address is origin + indices[n] * scale. */
typedef struct {
    LLVMValueRef origin, indices;
    int64_t scale;
} Scatter;

/* A control-flow edge into a join, with the values that it brings. Its block has no terminator yet. */
typedef struct {
    LLVMBasicBlockRef block;
    GangValue *values;
} JoinEdge;
typedef LIST_OF(JoinEdge) JoinEdgeList;

/* kernel.c. These are the parameters of a kcc_cpu_kernel's `run`. */
enum { RUN_LAUNCH, RUN_FIRST, RUN_END, RUN_SHARED, RUN_SCRATCH, RUN_PARAMETERS };
void set_processor_attributes(Code *code, const Processor *processor);
/* Assumes nothing if the kernel declares no block. */
KnownBlockSize declared_block_shape(const Function *kernel);

/* values.c */
GangValue value_uniform(Emitter *emitter, const Type *type, LLVMValueRef scalar);
GangValue value_integer(Emitter *emitter, const Type *type, int64_t integer);
/* Makes an exact uniform integer from an i64. */
GangValue value_wide(const Type *type, LLVMValueRef base);
GangValue value_undefined(Emitter *emitter, const Type *type);
/* `contents` is a scalar or a vector; a bool's vector has i1 lanes. */
GangValue value_from(Emitter *emitter, const Type *type, LLVMValueRef contents);
bool value_is_linear(const GangValue *value);
bool value_has_steps(const GangValue *value);
bool value_is_uniform(const GangValue *value);
bool value_is_integer(const Emitter *emitter, const GangValue *value, int64_t *integer);
/* Returns a uniform value's scalar, or else the value's first active lane. */
LLVMValueRef scalar_of(Emitter *emitter, const GangValue *value);
/* As scalar_of(), in the form that a phi or a cell holds: an integer is widened to 64 bits, which are exact
 * if it is signed. */
LLVMValueRef widened_scalar_of(Emitter *emitter, const GangValue *value);
GangValue value_from_widened(const Type *type, LLVMValueRef widened);
LLVMValueRef vector_of(Emitter *emitter, const GangValue *value);
/* The scalar if there is one, else the vector. */
LLVMValueRef contents_of(Emitter *emitter, const GangValue *value);
/* Joins the edges in a new block, and gives each of `nodes` its value there. */
void join_edges(Emitter *emitter, const JoinEdgeList *edges, const SsaNodeList *nodes);

/* masks.c */
LLVMValueRef mask_from_bits(Emitter *emitter, LLVMValueRef bits);
/* Returns the mask with i1 lanes. NULL stands for the full mask. */
LLVMValueRef mask_bits(Emitter *emitter, LLVMValueRef mask);
/* Returns the mask as an integer with a bit for each lane. */
LLVMValueRef mask_word(Emitter *emitter, LLVMValueRef mask);
LLVMValueRef mask_any(Emitter *emitter, LLVMValueRef mask);
LLVMValueRef mask_not(Emitter *emitter, LLVMValueRef mask);
/* The active lanes among those of `mask`. */
LLVMValueRef mask_active(Emitter *emitter, LLVMValueRef mask);
/* `vector` in the active lanes, `otherwise` in the rest. */
LLVMValueRef where_active(Emitter *emitter, LLVMValueRef vector, LLVMValueRef otherwise);
LLVMValueRef first_active_lane(Emitter *emitter, LLVMValueRef vector);
LLVMValueRef lane_numbers(Emitter *emitter);
/* Stores a vector in the stack area with this number, and returns the area's address. */
LLVMValueRef spill(Emitter *emitter, size_t number, LLVMValueRef vector);

typedef struct {
    LLVMValueRef (*run)(Emitter *emitter, LLVMValueRef *scalars, const void *data);
    const void *data;
    LLVMTypeRef result; /* the type that `run` returns, or NULL */
    bool is_hot;        /* it runs often enough to be unrolled over the lanes */
} LaneWork;

enum { MOST_UNROLLED_LANES = 16 };

/* Does the work once for each active lane, in order, on that lane of the operands; a scalar operand is used
 * for every lane. */
LLVMValueRef for_each_lane(Emitter *emitter, const LaneWork *work, const LLVMValueRef *operands,
                           size_t count);

/* linear.c. A result that is guarded still lacks its vector; one with no base means that no form was found.
 */
GangValue linear_add(Emitter *emitter, GangValue left, GangValue right, bool subtracts);
/* `factor` has no steps. */
GangValue linear_multiply(Emitter *emitter, GangValue value, GangValue factor);
GangValue linear_binary(Emitter *emitter, const SsaNode *node, GangValue left, GangValue right);
GangValue linear_convert(Emitter *emitter, const SsaNode *node, GangValue operand);
GangValue linear_select(Emitter *emitter, GangValue condition, GangValue chosen, GangValue otherwise);
/* Sets `all` and `none` of a comparison's result, where it can. */
void linear_compare(Emitter *emitter, const SsaNode *node, Operation operation, GangValue *result);
GangValue linear_exact(Emitter *emitter, GangValue value);
/* Returns lane 0 as an i64. */
LLVMValueRef linear_first(Emitter *emitter, const GangValue *value);
/* Whether the step is a constant. */
bool linear_step(const Emitter *emitter, const GangValue *value, unsigned bit, int64_t *step);

/* arithmetic.c */
GangValue emit_pure(Emitter *emitter, const SsaNode *node);

/* conversions.c */
LLVMValueRef put_conversion(Emitter *emitter, const SsaNode *node, LLVMValueRef operand);

/* elementary.c */
typedef struct {
    LLVMValueRef value;  /* NULL if the C library's routine has no inline version */
    LLVMValueRef misses; /* the lanes, as i1, in which `value` is wrong; or NULL */
} Approximation;

Approximation approximate(Emitter *emitter, const char *routine, LLVMValueRef operand);

/* maths.c. The operands are all scalars or all vectors. */
LLVMValueRef put_builtin(Emitter *emitter, const SsaNode *node, LLVMValueRef *operands);

/* linear_accesses.c */
GangAccess describe_access(Emitter *emitter, const SsaNode *node, const Type *type, unsigned count);
void emit_load(Emitter *emitter, const GangAccess *access, GangValue *results);
void emit_store(Emitter *emitter, const GangAccess *access, const GangValue *values);

/* quads.c. There is an address for every lane, idle or not. */
bool moves_quads(const Emitter *emitter, const GangAccess *access);
void load_quads(Emitter *emitter, const GangAccess *access, const LLVMValueRef *addresses,
                LLVMValueRef *components);
void store_quads(Emitter *emitter, const GangAccess *access, const LLVMValueRef *addresses,
                 const LLVMValueRef *components);

/* scatter.c */
Scatter scatter_of(Emitter *emitter, const GangAccess *access);
LLVMValueRef scatter_address(Emitter *emitter, const Scatter *scatter, LLVMValueRef index);
void put_gather(Emitter *emitter, const GangAccess *access, LLVMValueRef *results, bool is_hot);
void put_scatter(Emitter *emitter, const GangAccess *access, const GangValue *values, bool is_hot);
void warn_of_scatter(Emitter *emitter, const GangAccess *access);

/* atomics.c, warps.c and callbacks.c */
GangValue emit_atomic(Emitter *emitter, const SsaNode *node);
GangValue emit_warp_operation(Emitter *emitter, const SsaNode *node);
/* `vector` holds the first operand of all 32 lanes. The result is a scalar if they all get the same. */
LLVMValueRef put_warp_operation(Emitter *emitter, const SsaNode *node, LLVMValueRef vector);
void emit_print(Emitter *emitter, const SsaNode *node);
void emit_assertion(Emitter *emitter, const SsaNode *node);
void emit_grid_barrier(Emitter *emitter, const SsaNode *node);
GangValue emit_heap_call(Emitter *emitter, const SsaNode *node);
GangValue emit_query(Emitter *emitter, const SsaNode *node);
/* For the end of a trip of a loop that may be waiting for another block. */
void emit_pause(Emitter *emitter);

/* leaves.c */
GangValue gang_value(Emitter *emitter, const SsaNode *node);
GangValue gang_operand(Emitter *emitter, const SsaNode *node, size_t index);
LLVMValueRef launch_field(Emitter *emitter, size_t offset, LLVMTypeRef type);
/* These two return an i64. */
LLVMValueRef block_size(Emitter *emitter, unsigned axis);
LLVMValueRef grid_size(Emitter *emitter, unsigned axis);
/* How many threads' frames are interleaved, at most. */
uint64_t frame_spread(const ThreadProgram *program);
/* Where each thread keeps `size` bytes at this offset of its frame. */
GangValue frame_address(Emitter *emitter, uint64_t offset, uint64_t size);

/* control.c */
void emit_node(Emitter *emitter, const SsaNode *node);
void emit_nodes(Emitter *emitter, const SsaNodeList *nodes);
/* `node` is an IF or a LEAVE. */
GangValue condition_of(Emitter *emitter, const SsaNode *node);
/* Writes an IF, or the body of any other compound node, under the condition. */
void emit_branch(Emitter *emitter, const SsaNode *node, GangValue condition);

/* loops.c */
void emit_loop(Emitter *emitter, const SsaNode *loop);

/* region.c */
void emit_region(Emitter *emitter, const SsaNode *region);
void emit_row_of_blocks(Emitter *emitter);

#endif
