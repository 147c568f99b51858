/* Runs a thread program as program.h describes it, with no vectors and no LLVM.
 *
 * Each node is run for every thread that reaches it before the next node starts, which gives barriers and
 * warp operations their meaning for free. The arithmetic is the interpreter's, so nothing is shared with the
 * folding that the stages do.
 */
#ifndef KCC_TESTS_CPU_EVALUATOR_H
#define KCC_TESTS_CPU_EVALUATOR_H

#include "checker/interpreter/value.h"
#include "checker/launch_description.h"
#include "codegen/cpu/ssa/program.h"

/* A node's value in each thread. Signed overflow *poisons* a value, as in LLVM: that is harmless while only
 * pure nodes see it, and a fault once it reaches an effect or a branch. */
typedef struct {
    Word *words;
    bool *is_poison;
} Column;

typedef struct {
    unsigned char *bytes;
    uint64_t size;
    AddressSpace space;
} Allocation;

typedef struct {
    Context *context;
    const ThreadProgram *program;
    const Launch *launch;
    const char *stage;
    uint32_t thread_count, block[3];
    Column *columns;  /* by serial; a LOAD has room for all its scalars */
    Column *incoming; /* by serial: what a join is about to take */
    Column *cells;    /* by number */
    LIST_OF(Allocation) allocations;
    Map variables; /* a shared variable or a table -> its bytes */
    unsigned char *frames;
    uint64_t votes;
    bool is_cut; /* some region has been entered */
} Evaluator;

/* control.c. Leaves the results in the launch's buffers. A fault is an internal error that names the stage.
 */
void evaluate_program(const ThreadProgram *program, const char *stage, const Launch *launch);
_Noreturn void evaluator_fail(const Evaluator *evaluator, const SsaNode *node, uint32_t thread,
                              const char *fault);
Column column_of(Evaluator *evaluator, const SsaNode *node);
/* For an effect or a branch, which no poison may reach. */
const Word *sound_operand(Evaluator *evaluator, const SsaNode *node, size_t index, Threads threads);

/* memory.c */
void allocate_memory(Evaluator *evaluator);
/* Fills the memory that a block starts with, so that no result can depend on it unnoticed. */
void scramble_block_memory(const Evaluator *evaluator);
Word leaf_value(Evaluator *evaluator, const SsaNode *leaf, uint32_t thread);
uint32_t thread_coordinate(const Evaluator *evaluator, uint32_t thread, unsigned axis);
void evaluate_load(Evaluator *evaluator, const SsaNode *node, Threads threads);
void evaluate_store(Evaluator *evaluator, const SsaNode *node, Threads threads);
void evaluate_atomic(Evaluator *evaluator, const SsaNode *node, Threads threads);

/* operations.c */
void evaluate_pure(Evaluator *evaluator, const SsaNode *node, Threads threads);
void evaluate_warp_operation(Evaluator *evaluator, const SsaNode *node, Threads threads);
/* Fails if the node's range or axes are not true of these threads' values. */
void check_facts(Evaluator *evaluator, const SsaNode *node, Threads threads);
/* `left + right` or another atomic's or warp reduction's way of combining two words. */
Word combine_words(Builtin builtin, const Type *type, Word left, Word right);

#endif
