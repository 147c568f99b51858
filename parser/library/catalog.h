/* The library's internals: a catalog of functions, with a row for each.
 *
 * A call is checked and converted by its row's signature (signature.c). Then it becomes an IR builtin, a
 * formula over such builtins (formula.c) or, for the few that fit neither, what a C function builds. */
#ifndef KCC_PARSER_LIBRARY_CATALOG_H
#define KCC_PARSER_LIBRARY_CATALOG_H

#include "ir/build.h"
#include "parser/library/library.h"
#include "support/diagnostics.h"

#include <string.h>

/* Sets of dialects. */
enum {
    IN_K = 1 << DIALECT_K,
    IN_OPENCL = 1 << DIALECT_OPENCL,
    IN_CUDA = 1 << DIALECT_CUDA,
    IN_ALL = IN_K | IN_OPENCL | IN_CUDA,
};

struct Library {
    Module *module;
    Dialect dialect;
    const Type *double_type; /* float under -fdouble=float */
    bool drops_assertions;
    Map types, callees; /* Caches of what each name means. */
    Map formulas, helpers;
    /* For OpenCL C's groups. The variables are made when they are first needed. */
    Variable *subgroup_size, *scratch;
    Map subgroup_requests; /* kernel -> SubgroupRequest */
    Map sized_helpers[6];  /* for subgroups of 1, 2, 4, 8, 16 and 32: helper -> its copy */
};

typedef struct PendingCall PendingCall;

/* Signatures have the letters of ir/builtins.h and these:
 *     G  float, or a vector of it                 H  half, or a vector of it
 *     A  any number, or a vector                  C  any integers, with as many lanes as the call's type
 *     U  the unsigned integers of that type's shape
 *     R  a truth: an int that is 1, or lanes of that type's width that are -1
 *     l  long     m  ulong     f  float     d  double     h  half     y  half2     z  float2
 *     *  before a letter: a pointer through which that type is written
 *     p  any pointer          _  anything, left to `build`          |  the rest may be left out */
typedef struct {
    const char *name;
    const char *signature;
    const char *formula;
    bool by_lane; /* the formula takes scalars, so vectors go through it lane by lane */
    Expression *(*build)(PendingCall *call); /* If set, builds the call instead, and may use the formula. */
    Builtin builtin;   /* Used if there is no formula and no `build`, which may also read it. */
    int quantity;      /* A parameter for `build`. */
    bool needs_double; /* it works on a double's bits, which -fdouble=float takes away */
} Row;

typedef struct {
    const Row *rows;
    size_t count;
} FunctionTable;

typedef enum { ROUND_DEFAULT, ROUND_NEAREST, ROUND_TO_ZERO, ROUND_UP, ROUND_DOWN } Rounding;

/* A row, and what the spelling of the name adds to it: `sqrtf`, `convert_int4_sat_rte`, `vload_half2`. */
typedef struct {
    Row row;
    bool is_float;
    const Type *source, *target;
    Rounding rounding;
    bool saturates, is_aligned;
    unsigned lanes;
    const MemorySemantics *memory; /* NULL for the default */
} Callee;

struct PendingCall {
    Library *library;
    Module *module;
    Dialect rules; /* The dialect whose rules pick the call's type. Within a formula it is .k. */
    const Callee *callee;
    Name name;
    Span span;
    Block *block;
    size_t count;
    const LibraryArgument *arguments;
    /* Set by match_signature(). */
    Expression **operands;
    const Type *generic, *result;
    bool has_failed;
    /* A builder may set these. emit_builtin() gives them to each builtin of the call, in its formulas too. */
    LaneRule lane_rule;
    const Expression *mask;        /* reusable(), or NULL for a full one */
    const MemorySemantics *memory; /* NULL for the default */
};

/* library.c */
/* A call from within `outer`, of an IR builtin by its name in .k or else of one of the dialect's functions.
 */
Expression *call_by_name(const PendingCall *outer, Name name, size_t count, const LibraryArgument *arguments);
/* Returns the builtin's value. One with effects is appended to the block, and gives a temporary or NULL. */
Expression *emit_builtin(const PendingCall *call, Builtin builtin, size_t count, Expression *const *operands);
/* A value that may be copied for several uses: itself if it is as cheap as a variable, else a temporary. */
Expression *reusable(const PendingCall *call, const char *hint, Expression *value);
Expression *copy_of(const PendingCall *call, const Expression *value);
bool constant_value(const Expression *value, int64_t *number);
/* Reports that an argument is not what was `wanted`. Returns NULL. */
Expression *refuse_argument(PendingCall *call, size_t index, const char *wanted);

/* signature.c */
void match_signature(PendingCall *call);
/* The type as C promotes it, with half computed as float. */
const Type *promoted_type(Library *library, const Type *type);
/* The integers with the shape and the lane width of `type`. */
const Type *integers_like(Library *library, const Type *type, bool is_signed);
/* A flexible literal on its own is a float. */
Expression *default_typed_value(Module *module, const LibraryArgument *argument);

/* formula.c */
typedef struct {
    const char *text;
    const Type *result;
    bool by_lane;
    size_t count;
    Expression *const *operands;
} LibraryFormula;

/* Builds the formula in place. */
Expression *expand_formula(const PendingCall *call, LibraryFormula formula);
/* Likewise, except that a long formula becomes a helper function. */
Expression *apply_formula(const PendingCall *call, LibraryFormula formula);
/* The formula over the call's own operands. */
LibraryFormula formula_for(const PendingCall *call, const char *text);

/* type_names.c */
/* Reads a lane count, as in the name of a vector. Gives 1 if there is none. */
unsigned read_lanes(const char **text);
/* Reads the name of a scalar or vector type of OpenCL C, or gives NULL. */
const Type *read_numeric_type(Library *library, const char **text);
const Type *type_with_lanes(Library *library, const Type *lane, unsigned lanes);
void suggest_types(const Library *library, Suggestion *suggestion);

/* conversions.c and transfers.c: families of functions, each of which recognises its members by their
 * names. */
bool spell_conversion(Library *library, const char *name, Callee *callee);
bool spell_cuda_conversion(Library *library, const char *name, Callee *callee);
bool spell_cuda_maker(Library *library, const char *name, Callee *callee);
bool spell_vector_access(Library *library, const char *name, Callee *callee);
Rounding read_rounding(const char **text, Dialect dialect);
Expression *convert_value(const PendingCall *call, Expression *value, const Type *type, Rounding rounding,
                          bool saturates);

Expression *build_group_copy(PendingCall *call);
Expression *build_group_wait(PendingCall *call);
/* The pointer as it was before any cast to `void *`. */
Expression *typed_pointer(Expression *pointer);
Expression *build_memcpy(PendingCall *call);
Expression *build_memset(PendingCall *call);
Expression *build_load(PendingCall *call);
Expression *build_store(PendingCall *call);
/* Replaces what the first operand points to by `formula` of it and the second. Gives the old value. */
Expression *update_atomically(const PendingCall *call, const char *formula);

/* opencl_ordering.c */
extern const FunctionTable opencl_ordering;
bool spell_explicit_atomic(Library *library, const char *name, Callee *callee);
/* `memory_order_relaxed`, `memory_scope_device` and their kin; NULL for any other name. */
Expression *opencl_enumerator(Module *module, Name name, Span span);
/* Appends a barrier, a warp barrier or a fence. */
void emit_ordering(const PendingCall *call, Builtin builtin, MemorySemantics memory);

/* refused_names.c */
/* Whether the name fits one of the shell patterns, which are separated by spaces. */
bool matches_any(const char *patterns, const char *name);

/* cuda_memory.c */
extern const FunctionTable cuda_memory_functions;

/* cuda_packed.c */
extern const FunctionTable cuda_packed_functions;

/* unit_functions.c */
bool spell_unit_function(Library *library, const char *name, Callee *callee);

/* printf.c */
Expression *build_printf(PendingCall *call);

/* common.c, opencl_functions.c and cuda_functions.c */
extern const FunctionTable shared_mathematics, c_mathematics, compiler_functions, c_functions, k_functions;
extern const FunctionTable opencl_functions, cuda_mathematics, cuda_functions;

/* Steps over `prefix` if the text starts with it. */
static inline bool skip_prefix(const char **text, const char *prefix)
{
    size_t length = strlen(prefix);
    bool is_there = strncmp(*text, prefix, length) == 0;
    *text += is_there ? length : 0;
    return is_there;
}

#endif
