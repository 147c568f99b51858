/* Atomics run once for each active lane, in lane order. One worker runs a whole block, so those on shared
 * memory are a plain load and store. A gang whose lanes share an address combines its operands first.
 *
 * Precondition of combine-atomics: the address is uniform, nothing reads the old value, and the operation is
 * not an exchange or a compare-and-swap. Idle lanes give the operand that changes nothing, which is -0 for a
 * floating sum. Floating operands are added to the old value one by one, so each sum is rounded as it would
 * be alone.
 *
 * Precondition of scan-atomics: the address is uniform, and the operation adds or subtracts integers. A
 * lane's old value is then the gang's, moved by the operands of the active lanes before it.
 */
#include "codegen/cpu/vector/emitter.h"

typedef struct {
    Builtin builtin;
    LLVMOpcode opcode; /* the operation's instruction, or 0 if it has none */
    LLVMAtomicRMWBinOp operation;
    const char *unsigned_name, *signed_name; /* as in llvm.vector.reduce.NAME and llvm.NAME */
} AtomicRow;

static const AtomicRow rows[] = {
    {BUILTIN_ATOMIC_ADD, LLVMAdd, LLVMAtomicRMWBinOpAdd, "add", "add"},
    {BUILTIN_ATOMIC_SUB, LLVMSub, LLVMAtomicRMWBinOpSub, "add", "add"},
    {BUILTIN_ATOMIC_MIN, 0, 0, "umin", "smin"},
    {BUILTIN_ATOMIC_MAX, 0, 0, "umax", "smax"},
    {BUILTIN_ATOMIC_AND, LLVMAnd, LLVMAtomicRMWBinOpAnd, "and", "and"},
    {BUILTIN_ATOMIC_OR, LLVMOr, LLVMAtomicRMWBinOpOr, "or", "or"},
    {BUILTIN_ATOMIC_XOR, LLVMXor, LLVMAtomicRMWBinOpXor, "xor", "xor"},
    {BUILTIN_ATOMIC_EXCHANGE, 0, LLVMAtomicRMWBinOpXchg, NULL, NULL},
    {BUILTIN_ATOMIC_CAS, 0, 0, NULL, NULL},
};

typedef struct {
    const SsaNode *node;
    const AtomicRow *row;
    const char *name;
    Scatter scatter;
} Atomic;

static LLVMValueRef compare_and_swap(Code *code, LLVMValueRef address, LLVMValueRef expected,
                                     LLVMValueRef desired)
{
    LLVMValueRef pair =
        code->llvm->BuildAtomicCmpXchg(code->builder, address, expected, desired, LLVMAtomicOrderingMonotonic,
                                       LLVMAtomicOrderingMonotonic, false);
    return code->llvm->BuildExtractValue(code->builder, pair, 0, "");
}

static LLVMValueRef updated(Code *code, const Atomic *atomic, LLVMValueRef old, LLVMValueRef *operands)
{
    if (atomic->node->builtin == BUILTIN_ATOMIC_EXCHANGE)
        return operands[0];
    if (atomic->node->builtin == BUILTIN_ATOMIC_CAS)
        return put_select(code, put_compare(code, LLVMIntEQ, old, operands[0]), operands[1], old);
    if (code_lanes(code, operands[0]))
        return put_overloaded(code, "llvm.vector.reduce.fadd",
                              (LLVMTypeRef[]){code_type_of(code, operands[0])}, 1,
                              (LLVMValueRef[]){old, operands[0]}, 2);
    if (atomic->row->opcode)
        return put_binary(code, type_is_floating(atomic->node->type) ? LLVMFAdd : atomic->row->opcode, old,
                          operands[0]);
    return put_intrinsic(code, context_format(code->context, "llvm.%s", atomic->name),
                         (LLVMValueRef[]){old, operands[0]}, 2);
}

/* A compare-and-swap loop, for the updates that x86 has no instruction for. An update that changes nothing
 * leaves the cache line shared. */
static LLVMValueRef retry_until_swapped(Code *code, const Atomic *atomic, LLVMValueRef address,
                                        LLVMValueRef *operands)
{
    const Type *type = atomic->node->type;
    LLVMTypeRef bits = code_type(code, type_integer(type->size, false));
    LLVMValueRef first = put_load(code, bits, address);
    code->llvm->SetAlignment(first, type->align);
    code->llvm->SetOrdering(first, LLVMAtomicOrderingMonotonic);
    CountedLoop seen = counter_open(code, "retry", first);
    LLVMValueRef old = put_cast(code, LLVMBitCast, seen.index, code_type(code, type));
    LLVMValueRef desired = put_cast(code, LLVMBitCast, updated(code, atomic, old, operands), bits);
    LLVMBasicBlockRef swap = code_block(code, "swap"), after = code_block(code, "swapped");
    put_branch(code, put_compare(code, LLVMIntEQ, desired, seen.index), after, swap);
    code_move_to(code, swap);
    LLVMValueRef found = compare_and_swap(code, address, seen.index, desired);
    put_incoming(code, seen.index, found, swap);
    put_branch(code, put_compare(code, LLVMIntEQ, found, seen.index), after, seen.top);
    code_move_to(code, after);
    return old;
}

static LLVMValueRef update(Code *code, const Atomic *atomic, LLVMValueRef address, LLVMValueRef *operands)
{
    const SsaNode *node = atomic->node;
    if (node->space != SPACE_GLOBAL) {
        LLVMValueRef old = put_load(code, code_type(code, node->type), address);
        put_store(code, updated(code, atomic, old, operands), address);
        return old;
    }
    if (node->builtin == BUILTIN_ATOMIC_CAS)
        return compare_and_swap(code, address, operands[0], operands[1]);
    if (node->builtin == BUILTIN_ATOMIC_MIN || node->builtin == BUILTIN_ATOMIC_MAX ||
        (node->builtin == BUILTIN_ATOMIC_ADD && type_is_floating(node->type)))
        return retry_until_swapped(code, atomic, address, operands);
    return code->llvm->BuildAtomicRMW(code->builder, atomic->row->operation, address, operands[0],
                                      LLVMAtomicOrderingMonotonic, false);
}

static LLVMValueRef update_lane(Emitter *emitter, LLVMValueRef *scalars, const void *data)
{
    const Atomic *atomic = data;
    return update(emitter->code, atomic, scatter_address(emitter, &atomic->scatter, scalars[0]), scalars + 1);
}

/* Returns the operand with the operation's identity in its idle lanes. */
static LLVMValueRef neutralized(Emitter *emitter, const SsaNode *node, LLVMValueRef vector)
{
    Code *code = emitter->code;
    LLVMTypeRef type = code_type_of(code, vector);
    if (type_is_floating(node->type))
        return where_active(emitter, vector, code_real(code, type, -0.0));
    bool is_signed = type_is_signed(node->type);
    Range limits = range_of_type(node->type);
    int64_t neutral = node->builtin == BUILTIN_ATOMIC_MIN   ? (is_signed ? limits.high : -1)
                      : node->builtin == BUILTIN_ATOMIC_MAX ? (is_signed ? limits.low : 0)
                                                            : -(node->builtin == BUILTIN_ATOMIC_AND);
    return where_active(emitter, vector, code_integer(code, type, neutral));
}

/* For each lane, the sum of the lanes before it. */
static LLVMValueRef sums_before(Emitter *emitter, LLVMValueRef vector)
{
    Code *code = emitter->code;
    unsigned lanes = emitter->gang.lanes;
    LLVMValueRef sums = vector;
    for (unsigned distance = 1; distance < lanes; distance *= 2) {
        LLVMValueRef padded[] = {code->llvm->ConstNull(code_type_of(code, vector)), sums};
        sums = put_binary(code, LLVMAdd, sums,
                          put_slice(code, put_concatenation(code, padded, 2), lanes - distance, lanes));
    }
    return put_binary(code, LLVMSub, sums, vector);
}

static LLVMValueRef update_together(Emitter *emitter, const Atomic *atomic, const GangValue *address,
                                    const GangValue *operand)
{
    Code *code = emitter->code;
    const SsaNode *node = atomic->node;
    count_rewrite(emitter->program, node->is_used ? REWRITE_SCAN_ATOMICS : REWRITE_COMBINE_ATOMICS);
    LLVMValueRef vector = neutralized(emitter, node, vector_of(emitter, operand)), total = vector;
    if (!type_is_floating(node->type))
        total = put_intrinsic(code, context_format(code->context, "llvm.vector.reduce.%s", atomic->name),
                              &vector, 1);
    LLVMValueRef old = update(code, atomic, put_pointer(code, scalar_of(emitter, address), 0), &total);
    if (!node->is_used)
        return NULL;
    return put_binary(code, atomic->row->opcode, put_splat(code, old, emitter->gang.lanes),
                      sums_before(emitter, vector));
}

static LLVMValueRef update_each(Emitter *emitter, Atomic *atomic, const GangAccess *access)
{
    const SsaNode *node = atomic->node;
    atomic->scatter = scatter_of(emitter, access);
    LLVMValueRef operands[3] = {atomic->scatter.indices};
    for (size_t index = 1; index < node->operands.count; index++) {
        GangValue operand = gang_operand(emitter, node, index);
        operands[index] = contents_of(emitter, &operand);
    }
    LaneWork work = {update_lane, atomic, node->is_used ? code_type(emitter->code, node->type) : NULL, true};
    return for_each_lane(emitter, &work, operands, node->operands.count);
}

GangValue emit_atomic(Emitter *emitter, const SsaNode *node)
{
    Atomic atomic = {.node = node, .row = rows};
    while (atomic.row->builtin != node->builtin)
        atomic.row++;
    atomic.name = type_is_signed(node->type) ? atomic.row->signed_name : atomic.row->unsigned_name;
    GangAccess access = describe_access(emitter, node, node->type, 1);
    GangValue operand = gang_operand(emitter, node, 1);
    bool is_integer_sum =
        type_is_integer(node->type) && (atomic.row->opcode == LLVMAdd || atomic.row->opcode == LLVMSub);
    bool combines = value_is_uniform(&access.address) && atomic.name && (!node->is_used || is_integer_sum);
    LLVMValueRef old = combines ? update_together(emitter, &atomic, &access.address, &operand)
                                : update_each(emitter, &atomic, &access);
    return old ? value_from(emitter, node->type, old) : value_undefined(emitter, node->type);
}
