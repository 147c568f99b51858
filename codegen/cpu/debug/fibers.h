/* What the files of this folder share. debuggable.h says what they are for. */
#ifndef KCC_CODEGEN_CPU_DEBUG_FIBERS_H
#define KCC_CODEGEN_CPU_DEBUG_FIBERS_H

#include "codegen/cpu/ssa/translator.h"
#include "codegen/cpu/vector/emitter.h"
#include "support/limits.h"

#include <ucontext.h>

/* ---- The generated code's memory. kcc uses these structs only for their layout. ---- */

/* Why a fiber is not running. One that has not started counts as being at a barrier. */
typedef enum { FIBER_AT_BARRIER, FIBER_AT_WARP_OPERATION, FIBER_PAUSED, FIBER_FINISHED } FiberState;

enum { COORDINATE_KINDS = COORDINATE_LANE + 1 };

typedef struct {
    ucontext_t context;
    struct FiberScheduler *scheduler;
    uint32_t coordinates[COORDINATE_KINDS][3];
    uint32_t state;
} Fiber;

static inline size_t coordinate_offset(Coordinate kind, unsigned axis)
{
    return offsetof(Fiber, coordinates) + (3 * kind + axis) * sizeof(uint32_t);
}

/* It lies at the start of the worker's scratch area, and the fibers' stacks follow it. */
typedef struct FiberScheduler {
    ucontext_t context;
    const kcc_cpu_launch *launch;
    void *shared;
    void *frame; /* the frame address of the function that resumed the running fiber */
    uint32_t has_failed;
    /* Threads write the first of each pair before they wait, and read the second when they go on. So a
     * thread that reaches its next wait overwrites nothing that the others have yet to read. */
    uint32_t votes_cast, votes_counted;
    uint64_t warp_operands_written[WARP_SIZE], warp_operands[WARP_SIZE];
    Fiber fibers[LIMIT_BLOCK_THREADS];
} FiberScheduler;

/* ---- The compiler's state ---- */

/* Every function takes its thread's Fiber, the address for its result, and the address of each argument. */
enum { FIBER_PARAMETER, RESULT_PARAMETER, FIRST_ARGUMENT_PARAMETER };

/* Such a result is also returned as C would return it, which is where a debugger's `finish` looks. */
static inline bool is_returned_in_register(const Type *type)
{
    return type->kind == TYPE_POINTER || (type_is_scalar(type) && type->kind != TYPE_HALF);
}

typedef struct {
    Code *code;
    Module *module;
    const Function *kernel;
    const Processor *processor;
    Map functions;             /* Function -> its LLVM function */
    Map struct_descriptions;   /* Type -> its debug information */
    LLVMValueRef suspend;      /* void (Fiber *, FiberState): returns when the fiber is resumed */
    uint64_t stack_bytes;      /* an upper bound on the frames of all the functions together */
    bool has_suspension_point; /* if not, each thread finishes before the next one starts */
} KernelWriter;

typedef struct {
    KernelWriter *owner;
    const Function *function;
    Emitter emitter; /* for a gang of one thread */
    Map temporaries; /* those of the Translator */
    LLVMValueRef fiber, scheduler;
    LLVMMetadataRef scope;    /* NULL in a function that the debugger should step over */
    VariableList undescribed; /* its own shared and constant variables that are not yet in a scope */
    LLVMValueRef anchor;      /* a variable that is only stored in, to give a line an instruction */
    Variable *result;
    LLVMBasicBlockRef break_target, continue_target;
} FunctionWriter;

/* scheduler.c */
LLVMValueRef begin_debuggable_function(const KernelWriter *owner, const char *name, LLVMTypeRef result,
                                       LLVMTypeRef *parameters, unsigned count);

/* functions.c. Its callees must have been written. */
void write_function(KernelWriter *owner, const Function *function);

/* straight_code.c */
/* Begins the function's entry block, with what the Emitter needs to know about the thread. */
void load_thread(FunctionWriter *writer);
/* A pointer to a variable of any storage, computed in the entry block. */
LLVMValueRef variable_pointer(FunctionWriter *writer, const Variable *variable);
/* A DECLARE, a STORE or an EVALUATE that calls no helper. */
void write_straight_statement(FunctionWriter *writer, const Statement *statement);
void put_suspension(FunctionWriter *writer, FiberState state);

/* scopes.c. In a function that has no source text, these do nothing. */
/* Describes the function, its parameters and the thread's coordinates. */
void describe_function(FunctionWriter *writer);
/* The caller ends the scope by putting `scope` back. */
void open_scope(FunctionWriter *writer, Span span);
/* Describes the variables that come into scope at this statement. */
void describe_declarations(FunctionWriter *writer, const Statement *statement);
/* The line of the instructions that follow. With NO_SPAN they have none, so no breakpoint lands on them. */
void set_line(FunctionWriter *writer, Span span);

/* types.c. NULL for void. */
LLVMMetadataRef describe_type(KernelWriter *owner, const Type *type);

#endif
