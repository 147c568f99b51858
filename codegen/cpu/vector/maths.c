/* Pure builtins: an instruction where there is one, else elementary.c, else glibc's vector variant, else the
 * C library lane by lane.
 *
 * Precondition of inline-maths: the operand is a vector of floats, and each active lane that the
 * approximation misses takes the library's result instead.
 *
 * Precondition of vector-maths: this machine's libmvec has the routine for the target's instruction set. All
 * such routines take one or two operands, of the result's type.
 *
 * Precondition of estimate-rsqrt: the builtin is fast_rsqrt of at least eight floats, and the processor has
 * AVX2. The estimate takes a subnormal operand for zero.
 */
#include "codegen/cpu/vector/emitter.h"

#include "support/diagnostics.h"

#include <math.h>
#include <string.h>

enum { ESTIMATED_LANES = 8 };

typedef struct {
    const char *name;
    LLVMTypeRef result;
    unsigned count;
} Routine;

static LLVMValueRef call_scalar(Emitter *emitter, LLVMValueRef *scalars, const void *data)
{
    const Routine *routine = data;
    return put_pure_call(emitter->code, routine->result, routine->name, scalars, routine->count);
}

static LLVMValueRef call_in_pieces(Emitter *emitter, const Routine *routine, LLVMValueRef *operands,
                                   unsigned lanes)
{
    Code *code = emitter->code;
    /* What idle lanes hold could send the routine down its slow path. */
    for (unsigned index = 0; index < routine->count; index++)
        operands[index] =
            where_active(emitter, operands[index], code_real(code, code_type_of(code, operands[index]), 0.5));
    LLVMValueRef pieces[WIDEST_GANG];
    unsigned count = 0;
    for (unsigned first = 0; first < emitter->gang.lanes; first += lanes) {
        LLVMValueRef slices[2];
        for (unsigned index = 0; index < routine->count; index++)
            slices[index] = put_slice(code, operands[index], first, lanes);
        pieces[count++] = put_pure_call(code, code_vector(code, routine->result, lanes), routine->name,
                                        slices, routine->count);
    }
    return put_slice(code, put_concatenation(code, pieces, count), 0, emitter->gang.lanes);
}

static LLVMValueRef call_on_vectors(Emitter *emitter, Routine routine, const Type *type,
                                    LLVMValueRef *operands, const SsaNode *to_warn_of)
{
    Code *code = emitter->code;
    /* The vector function ABI names the instruction set, the lanes and each operand. */
    unsigned lanes = emitter->processor->registers.lanes * 4 / (unsigned)type->size;
    const char *variant = context_format(code->context, "_ZGV%cN%u%.*s_%s", "bde"[emitter->processor->level],
                                         lanes, (int)routine.count, "vv", routine.name);
    if (IS_X86 && llvm_has_vector_function(code->llvm, variant)) {
        count_rewrite(emitter->program, REWRITE_VECTOR_MATHS);
        routine.name = variant;
        return call_in_pieces(emitter, &routine, operands, lanes);
    }
    if (to_warn_of && emitter->warns)
        diagnose(code->context, DIAGNOSTIC_PERFORMANCE, to_warn_of->span,
                 "'%s' runs lane by lane: the maths library has no vector form of it",
                 builtin_row(to_warn_of->builtin)->spellings[TARGET_LLVM]);
    return for_each_lane(emitter, &(LaneWork){call_scalar, &routine, routine.result, false}, operands,
                         routine.count);
}

/* Only the lanes that the approximation misses take the library's result, so that none depends on its
 * neighbours. */
static LLVMValueRef complete(Emitter *emitter, Approximation quick, Routine routine, LLVMValueRef *operands)
{
    Code *code = emitter->code;
    LLVMValueRef any_missed = mask_any(emitter, mask_active(emitter, mask_from_bits(emitter, quick.misses)));
    LLVMBasicBlockRef usual = code_here(code), rare = code_block(code, "unusual"),
                      join = code_block(code, "computed");
    put_likely_branch(code, mask_not(emitter, any_missed), join, rare);
    code_move_to(code, rare);
    LLVMValueRef called = call_on_vectors(emitter, routine, type_scalar(TYPE_FLOAT), operands, NULL);
    LLVMValueRef mixed = put_select(code, quick.misses, called, quick.value);
    rare = code_here(code);
    put_jump(code, join);
    code_move_to(code, join);
    LLVMValueRef result = put_phi(code, quick.value, usual);
    put_incoming(code, result, mixed, rare);
    return result;
}

static LLVMValueRef call_library(Emitter *emitter, const SsaNode *node, const char *stem,
                                 LLVMValueRef *operands)
{
    Code *code = emitter->code;
    const Type *type = node_operand(node, 0)->type;
    Routine routine = {context_format(code->context, "%s%s", stem, type->kind == TYPE_FLOAT ? "f" : ""),
                       code_type(code, node->type), (unsigned)node->operands.count};
    if (!code_lanes(code, operands[0]))
        return call_scalar(emitter, operands, &routine);
    Approximation quick = approximate(emitter, routine.name, operands[0]);
    if (!quick.value)
        return call_on_vectors(emitter, routine, type, operands, node);
    count_rewrite(emitter->program, REWRITE_INLINE_MATHS);
    return quick.misses ? complete(emitter, quick, routine, operands) : quick.value;
}

/* The processor's estimate and one step of Newton's method, which leave about 22 good bits. */
static LLVMValueRef estimate_rsqrt(Code *code, LLVMValueRef operand)
{
    LLVMTypeRef type = code_type_of(code, operand);
    LLVMValueRef pieces[WIDEST_GANG / ESTIMATED_LANES];
    unsigned count = code_lanes(code, operand) / ESTIMATED_LANES;
    for (unsigned index = 0; index < count; index++) {
        LLVMValueRef piece = put_slice(code, operand, index * ESTIMATED_LANES, ESTIMATED_LANES);
        pieces[index] = put_overloaded(code, "llvm.x86.avx.rsqrt.ps.256", NULL, 0, &piece, 1);
    }
    LLVMValueRef estimate = put_concatenation(code, pieces, count);
    LLVMValueRef terms[] = {put_binary(code, LLVMFMul, operand, estimate),
                            put_binary(code, LLVMFMul, estimate, code_real(code, type, -0.5)),
                            code_real(code, type, 1.5)};
    LLVMValueRef factor = put_intrinsic(code, "llvm.fmuladd", terms, COUNT_OF(terms));
    /* At zero and infinity the estimate is right, and the factor is not a number. */
    LLVMValueRef least = code_real(code, type, 0.5);
    factor = put_select(code, put_compare_reals(code, LLVMRealOGT, factor, least), factor, least);
    return put_binary(code, LLVMFMul, estimate, factor);
}

static LLVMValueRef multiply_high(Code *code, const Type *type, LLVMValueRef *operands)
{
    LLVMTypeRef twice = code->llvm->IntTypeInContext(code->llvm_context, 16 * (unsigned)type->size);
    LLVMValueRef product =
        put_binary(code, LLVMMul, put_resize(code, operands[0], twice, type_is_signed(type)),
                   put_resize(code, operands[1], twice, type_is_signed(type)));
    return put_resize(code, put_with(code, LLVMLShr, product, 8 * (int64_t)type->size), code_type(code, type),
                      false);
}

static LLVMValueRef classify(Code *code, Builtin builtin, const Type *type, LLVMValueRef operand)
{
    if (builtin == BUILTIN_SIGNBIT)
        return put_compare_with(
            code, LLVMIntSLT,
            put_cast(code, LLVMBitCast, operand, code_type(code, type_integer(type->size, true))), 0);
    LLVMRealPredicate predicate = builtin == BUILTIN_ISNAN   ? LLVMRealUNO
                                  : builtin == BUILTIN_ISINF ? LLVMRealOEQ
                                                             : LLVMRealOLT;
    return put_compare_reals(code, predicate, put_intrinsic(code, "llvm.fabs", &operand, 1),
                             code_real(code, code_type_of(code, operand), INFINITY));
}

LLVMValueRef put_builtin(Emitter *emitter, const SsaNode *node, LLVMValueRef *operands)
{
    static const char *const extrema[2][3] = {{"llvm.umin", "llvm.smin", "llvm.minnum"},
                                              {"llvm.umax", "llvm.smax", "llvm.maxnum"}};
    Code *code = emitter->code;
    const Type *type = node_operand(node, 0)->type;
    LLVMValueRef is_poison = code_integer(code, code->i1, 0);
    switch (node->builtin) {
    case BUILTIN_MIN:
    case BUILTIN_MAX:
        return put_intrinsic(
            code, extrema[node->builtin == BUILTIN_MAX][type_is_floating(type) ? 2 : type_is_signed(type)],
            operands, 2);
    case BUILTIN_ABS:
        if (type_is_floating(type))
            return put_intrinsic(code, "llvm.fabs", operands, 1);
        return type_is_signed(type)
                   ? put_intrinsic(code, "llvm.abs", (LLVMValueRef[]){operands[0], is_poison}, 2)
                   : operands[0];
    case BUILTIN_CLZ:
        return put_intrinsic(code, "llvm.ctlz", (LLVMValueRef[]){operands[0], is_poison}, 2);
    case BUILTIN_MULTIPLY_HIGH:
        return multiply_high(code, type, operands);
    case BUILTIN_RSQRT:
    case BUILTIN_FAST_RSQRT:
        if (node->builtin == BUILTIN_FAST_RSQRT && type->kind == TYPE_FLOAT &&
            emitter->processor->level >= KCC_CPU_AVX2 && code_lanes(code, operands[0]) >= ESTIMATED_LANES) {
            count_rewrite(emitter->program, REWRITE_ESTIMATE_RSQRT);
            return estimate_rsqrt(code, operands[0]);
        }
        return put_binary(code, LLVMFDiv, code_real(code, code_type_of(code, operands[0]), 1),
                          put_intrinsic(code, "llvm.sqrt", operands, 1));
    case BUILTIN_ISNAN:
    case BUILTIN_ISINF:
    case BUILTIN_ISFINITE:
    case BUILTIN_SIGNBIT:
        return classify(code, node->builtin, type, operands[0]);
    default: {
        const char *spelling = builtin_row(node->builtin)->spellings[TARGET_LLVM];
        return strchr(spelling, '.') ? put_intrinsic(code, spelling, operands, (unsigned)node->operands.count)
                                     : call_library(emitter, node, spelling, operands);
    }
    }
}
