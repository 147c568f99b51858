/* One LLVM module under construction, and short ways to write its instructions. The put_ functions take
 * scalars and vectors alike, and a vector in memory need only be aligned as its lanes are. */
#ifndef KCC_CODEGEN_CPU_LLVM_CODE_H
#define KCC_CODEGEN_CPU_LLVM_CODE_H

#include "codegen/cpu/llvm/api.h"
#include "ir/ir.h"

typedef struct {
    Context *context;
    const Llvm *llvm;
    LLVMContextRef llvm_context;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    LLVMValueRef function; /* The one that is being written. */
    LLVMBasicBlockRef entry;
    LLVMTypeRef i1, i8, i32, i64, pointer, none;
    Map tables; /* Variable or string Expression -> its global */
    /* The rest is used only with -g. */
    LLVMDIBuilderRef debug;
    const char *directory; /* where a debugger looks for sources with relative paths */
    LLVMMetadataRef debug_function;
    Map debug_scopes;         /* interned path -> its scope in the function */
    LLVMMetadataRef location; /* The one that code_set_location() was given. */
    unsigned struct_count;    /* How many structs have been described. */
} Code;

/* `for (index = start; ; ) { ...; index += step; if (index >= end) break; }` over i64. */
typedef struct {
    LLVMValueRef index;
    LLVMBasicBlockRef top;
} CountedLoop;

Code *code_create(Context *context, const Llvm *llvm, const char *name);
LLVMValueRef code_begin_function(Code *code, const char *name, LLVMTypeRef result, LLVMTypeRef *parameters,
                                 unsigned count);
void code_set_attribute(Code *code, LLVMValueRef function, const char *name, const char *text);
/* The source position of all new instructions outside the entry block, until the function ends. */
void code_set_location(Code *code, LLVMMetadataRef location);
void code_align_stack(Code *code, unsigned bytes);
/* Returns a private global that holds these bytes and a zero byte. */
LLVMValueRef code_bytes(Code *code, const void *bytes, size_t size, unsigned align);
LLVMValueRef code_global(Code *code, const char *name, LLVMValueRef contents, LLVMLinkage linkage);

/* The type of a scalar in a register: bool is i1, and half is i16. */
LLVMTypeRef code_type(const Code *code, const Type *type);
LLVMTypeRef code_type_of(const Code *code, LLVMValueRef value);
/* Returns 0 for a scalar. */
unsigned code_lanes(const Code *code, LLVMValueRef value);
LLVMTypeRef code_vector(const Code *code, LLVMTypeRef element, unsigned lanes);
/* If the type is a vector, these two put the value in every lane. */
LLVMValueRef code_integer(const Code *code, LLVMTypeRef type, int64_t value);
LLVMValueRef code_real(const Code *code, LLVMTypeRef type, double value);
LLVMValueRef code_integers(const Code *code, LLVMTypeRef element, const int64_t *values, unsigned count);
bool code_is_integer(const Code *code, LLVMValueRef value, int64_t *integer);

LLVMValueRef put_binary(Code *code, LLVMOpcode opcode, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef put_with(Code *code, LLVMOpcode opcode, LLVMValueRef left, int64_t right);
LLVMValueRef put_compare(Code *code, LLVMIntPredicate predicate, LLVMValueRef left, LLVMValueRef right);
LLVMValueRef put_compare_with(Code *code, LLVMIntPredicate predicate, LLVMValueRef left, int64_t right);
LLVMValueRef put_compare_reals(Code *code, LLVMRealPredicate predicate, LLVMValueRef left,
                               LLVMValueRef right);
LLVMValueRef put_select(Code *code, LLVMValueRef condition, LLVMValueRef chosen, LLVMValueRef otherwise);
/* These two take the type of one lane. */
LLVMValueRef put_cast(Code *code, LLVMOpcode opcode, LLVMValueRef value, LLVMTypeRef element);
LLVMValueRef put_resize(Code *code, LLVMValueRef value, LLVMTypeRef element, bool is_signed);

LLVMValueRef put_splat(Code *code, LLVMValueRef scalar, unsigned lanes);
LLVMValueRef put_extract(Code *code, LLVMValueRef vector, LLVMValueRef lane);
LLVMValueRef put_shuffle(Code *code, LLVMValueRef vector, const int64_t *lanes, unsigned count);
LLVMValueRef put_shuffle_of_two(Code *code, LLVMValueRef left, LLVMValueRef right, const int64_t *lanes,
                                unsigned count);
/* Lanes past the end repeat from the start. */
LLVMValueRef put_slice(Code *code, LLVMValueRef vector, unsigned first, unsigned count);
/* Joins vectors of one type, padding their number to a power of two. Overwrites `parts`. */
LLVMValueRef put_concatenation(Code *code, LLVMValueRef *parts, unsigned count);

/* An address is a pointer or an i64. */
LLVMValueRef put_pointer(Code *code, LLVMValueRef address, int64_t offset);
LLVMValueRef put_load(Code *code, LLVMTypeRef type, LLVMValueRef address);
LLVMValueRef put_store(Code *code, LLVMValueRef value, LLVMValueRef address);
void put_uncached_store(Code *code, LLVMValueRef value, LLVMValueRef address, unsigned align);
void put_copy(Code *code, LLVMValueRef target, LLVMValueRef source, uint64_t size);
LLVMValueRef put_variable(Code *code, LLVMTypeRef type);
/* The variable is set to zero when the function starts. */
LLVMValueRef put_zeroed_variable(Code *code, LLVMTypeRef type);

/* Calls an intrinsic that is overloaded on its first operand alone. */
LLVMValueRef put_intrinsic(Code *code, const char *name, LLVMValueRef *operands, unsigned count);
LLVMValueRef put_overloaded(Code *code, const char *name, LLVMTypeRef *types, unsigned type_count,
                            LLVMValueRef *operands, unsigned count);
/* llvm.masked.load or gather if `stored` is NULL, else store or scatter. `mask` has i1 lanes. */
LLVMValueRef put_masked(Code *code, LLVMTypeRef type, LLVMValueRef pointers, LLVMValueRef mask,
                        LLVMValueRef stored);
LLVMValueRef put_call(Code *code, LLVMTypeRef result, LLVMValueRef callee, LLVMValueRef *operands,
                      unsigned count);
/* Calls a function of the C library. It is variadic if it has fewer named parameters than `count`. */
LLVMValueRef put_external_call(Code *code, LLVMTypeRef result, const char *name, LLVMValueRef *operands,
                               unsigned count, unsigned named_count);
/* Calls an external function that has no effects. */
LLVMValueRef put_pure_call(Code *code, LLVMTypeRef result, const char *name, LLVMValueRef *operands,
                           unsigned count);

LLVMBasicBlockRef code_block(Code *code, const char *name);
LLVMBasicBlockRef code_here(const Code *code);
void code_move_to(Code *code, LLVMBasicBlockRef block);
/* Moves to the end of the function's entry block, and returns the block to come back to. */
LLVMBasicBlockRef code_move_to_entry(Code *code);
void put_jump(Code *code, LLVMBasicBlockRef target);
LLVMValueRef put_branch(Code *code, LLVMValueRef condition, LLVMBasicBlockRef taken,
                        LLVMBasicBlockRef otherwise);
void put_likely_branch(Code *code, LLVMValueRef condition, LLVMBasicBlockRef taken,
                       LLVMBasicBlockRef otherwise);
LLVMValueRef put_phi(Code *code, LLVMValueRef first, LLVMBasicBlockRef from);
void put_incoming(Code *code, LLVMValueRef phi, LLVMValueRef value, LLVMBasicBlockRef from);
CountedLoop counter_open(Code *code, const char *name, LLVMValueRef start);
void counter_close(Code *code, CountedLoop counter, LLVMValueRef step, LLVMValueRef end);

/* debug.c */
void debug_open(Code *code, const Module *module);
LLVMMetadataRef debug_file(Code *code, const char *path);
/* Describes the function that is being written, and returns its scope. `result` is NULL for void. */
LLVMMetadataRef debug_describe_function(Code *code, const char *name, Span span, LLVMMetadataRef result,
                                        bool is_optimized);
/* These three do nothing unless debug_open() has been called. */
void debug_begin_function(Code *code, const Function *kernel);
void debug_locate(Code *code, Span span);
void debug_close(Code *code);

#endif
