/* What the files of this folder share. debuggable.h says what they are for. */
#ifndef KCC_CODEGEN_CPU_DEBUG_FIBERS_H
#define KCC_CODEGEN_CPU_DEBUG_FIBERS_H

#include "codegen/cpu/ssa/translator.h"
#include "codegen/cpu/vector/emitter.h"
#include "support/limits.h"
#include "support/text.h"

#include <ucontext.h>

/* ---- The generated code's memory. kcc uses these structs only for their layout. ---- */

/* Why a fiber is not running. One that has not started counts as being at a barrier. */
typedef enum {
    FIBER_AT_BARRIER,
    FIBER_AT_WARP_OPERATION,
    FIBER_PAUSED,   /* until the lanes of its warp that are behind it have caught up */
    FIBER_SPINNING, /* until all the block's other threads have had a turn */
    FIBER_FINISHED,
} FiberState;

enum { COORDINATE_KINDS = COORDINATE_LANE + 1 };

typedef struct {
    ucontext_t context;
    struct FiberScheduler *scheduler;
    uint64_t *warp_operands_written; /* its warp's part of the scheduler's array */
    /* While it is paused, the number of that pause in the kernel's text, counted as if every helper were
     * inlined. While it runs, the number of the current function's first pause. */
    uint64_t position;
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
    uint64_t warp_operands_written[LIMIT_BLOCK_THREADS], warp_operands[WARP_SIZE];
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

/* What some code holds, with the helpers that it calls. */
typedef struct {
    uint64_t pauses;
    uint64_t polls; /* atomics and volatile loads, with which a loop can wait for another thread */
} WaitCounts;

typedef struct {
    LLVMValueRef value;
    WaitCounts counts;
} WrittenFunction;

typedef struct {
    Code *code;
    Module *module;
    const Function *kernel;
    const Processor *processor;
    VariableList reached;       /* the kernel's reachable_variables() */
    Text *dump;                 /* if not NULL, it gets each statement's thread program */
    Map functions;              /* Function -> WrittenFunction */
    Map struct_descriptions;    /* Type -> its debug information */
    LLVMValueRef suspend;       /* void (Fiber *, FiberState): returns when the fiber is resumed */
    LLVMValueRef zeroing, body; /* the two parts of the kernel; the first may be NULL */
    uint64_t stack_bytes;       /* an upper bound on the frames of all the functions together */
    bool has_suspension_point, has_waiting_loop; /* if not, each thread finishes before the next one starts */
} KernelWriter;

typedef struct DebugScope {
    LLVMMetadataRef metadata;
    Map variables; /* Name -> the Variable that is described here under it */
    struct DebugScope *outer;
} DebugScope;

/* A shared variable, a table or a variable that the host fills. */
typedef struct {
    const Variable *declared; /* as the user wrote it */
    const Variable *memory;   /* itself, the array that replaced it, or the kernel's pointer to it */
} StaticVariable;
typedef LIST_OF(StaticVariable) StaticVariableList;

typedef struct {
    KernelWriter *owner;
    const Function *function;
    Emitter emitter; /* for a gang of one thread */
    Map temporaries; /* those of the Translator */
    LLVMValueRef fiber, scheduler;
    DebugScope *scope;                /* NULL in a function that the debugger should step over */
    StaticVariableList file_statics;  /* those declared outside any function */
    StaticVariableList local_statics; /* those that may be declared in one of its blocks */
    LLVMValueRef anchor;              /* a variable that is only stored in, to give a line an instruction */
    Variable *result;
    WaitCounts counts; /* of the code written so far */
    LLVMBasicBlockRef break_target, continue_target;
} FunctionWriter;

/* scheduler.c */
LLVMValueRef begin_debuggable_function(const KernelWriter *owner, const char *name, LLVMTypeRef result,
                                       LLVMTypeRef *parameters, unsigned count);

/* functions.c. Its callees must have been written. */
LLVMValueRef write_function(KernelWriter *owner, const Function *function);

/* straight_code.c */
/* Begins the function's entry block, with what the Emitter needs to know about the thread. */
void load_thread(FunctionWriter *writer);
/* A pointer to a variable of any storage, computed in the entry block. */
LLVMValueRef variable_pointer(FunctionWriter *writer, const Variable *variable);
/* What a pointer parameter of the kernel was launched with, computed in the entry block of any function. */
LLVMValueRef launched_pointer(FunctionWriter *writer, const Variable *parameter);
/* A DECLARE, a STORE or an EVALUATE that calls no helper. */
void write_straight_statement(FunctionWriter *writer, const Statement *statement);
void put_suspension(FunctionWriter *writer, FiberState state);
void put_pause(FunctionWriter *writer);
/* Adds to the fiber's `position`. */
void move_position(FunctionWriter *writer, int64_t distance);

/* scopes.c. In a function that has no source text, these do nothing. */
/* Describes the function and its parameters. */
void describe_function(FunctionWriter *writer);
/* After the body, describes the file's variables and the thread's coordinates, unless they are hidden. */
void describe_surroundings(FunctionWriter *writer);
/* The caller ends the scope by putting `scope` back. */
void open_scope(FunctionWriter *writer, Span span);
/* Describes the variables that come into scope at this statement. */
void describe_declarations(FunctionWriter *writer, const Statement *statement);
/* The line of the instructions that follow. With NO_SPAN they have none, so no breakpoint lands on them. */
void set_line(FunctionWriter *writer, Span span);

/* types.c. NULL for void. */
LLVMMetadataRef describe_type(KernelWriter *owner, const Type *type);

#endif
