/* OpenCL C's barriers and fences, and the atomics of 2.0. Each keeps the spaces, order and scope that its
 * arguments state, so that the checkers hold the kernel to those. An argument that is known only at run time
 * stands for the strongest.
 */
#include "parser/library/groups.h"

/* The values are clang's. The flags CLK_LOCAL_MEM_FENCE and CLK_GLOBAL_MEM_FENCE are the IR's FENCES_ bits.
 */
enum { WORK_ITEM, WORK_GROUP, DEVICE, ALL_DEVICES, SUB_GROUP };
enum { RELAXED, ACQUIRE = 2, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL };

static const struct {
    const char *name;
    int value;
} enumerators[] = {
    {"memory_scope_work_item", WORK_ITEM},     {"memory_scope_sub_group", SUB_GROUP},
    {"memory_scope_work_group", WORK_GROUP},   {"memory_scope_device", DEVICE},
    {"memory_scope_all_devices", ALL_DEVICES}, {"memory_scope_all_svm_devices", ALL_DEVICES},
    {"memory_order_relaxed", RELAXED},         {"memory_order_acquire", ACQUIRE},
    {"memory_order_release", RELEASE},         {"memory_order_acq_rel", ACQUIRE_RELEASE},
    {"memory_order_seq_cst", SEQUENTIAL},
};

Expression *opencl_enumerator(Module *module, Name name, Span span)
{
    for (size_t index = 0; index < COUNT_OF(enumerators); index++)
        if (strcmp(name, enumerators[index].name) == 0)
            return ir_integer(module, type_scalar(TYPE_INT), enumerators[index].value, span);
    return NULL;
}

/* ---- What the arguments state ---- */

static int64_t stated(const PendingCall *call, size_t index, int64_t strongest, MemorySemantics *memory)
{
    const LibraryArgument *argument = &call->arguments[index];
    memory->is_assumed |= !argument->is_known;
    return argument->is_known ? argument->known : strongest;
}

static MemorySemantics read_flags(const PendingCall *call)
{
    MemorySemantics memory = {0};
    const int64_t flags = stated(call, 0, FENCES_BOTH, &memory);
    memory.fenced = (uint8_t)(flags & FENCES_BOTH);
    return memory;
}

static uint8_t read_order(const PendingCall *call, size_t index, MemorySemantics *memory)
{
    const int64_t order = index < call->count ? stated(call, index, SEQUENTIAL, memory) : SEQUENTIAL;
    return order == RELAXED   ? 0
           : order == ACQUIRE ? ORDER_ACQUIRE
           : order == RELEASE ? ORDER_RELEASE
                              : ORDER_BOTH;
}

static int64_t read_scope(const PendingCall *call, size_t index, int64_t usual, MemorySemantics *memory)
{
    const int64_t scope = index < call->count ? stated(call, index, DEVICE, memory) : usual;
    return scope == ALL_DEVICES ? DEVICE : scope;
}

/* ---- Barriers and fences ---- */

void emit_ordering(const PendingCall *call, Builtin builtin, MemorySemantics memory)
{
    PendingCall inner = *call;
    inner.memory = &memory;
    emit_builtin(&inner, builtin, 0, NULL);
}

static void emit_fence(const PendingCall *call, MemorySemantics memory, uint8_t order, int64_t scope)
{
    const bool leaves_block = scope == DEVICE && memory.fenced & FENCES_GLOBAL;
    memory.order = order;
    memory.is_assumed |= scope == SUB_GROUP; /* the IR has no scope between a thread and its block */
    if (memory.fenced && order && scope != WORK_ITEM)
        emit_ordering(call, leaves_block ? BUILTIN_FENCE_DEVICE : BUILTIN_FENCE_BLOCK, memory);
}

/* The row's quantity is the group that meets. With a wider scope than that, the barrier also releases before
 * it and acquires after it; with a narrower one, it orders only that scope. */
static Expression *build_barrier(PendingCall *call)
{
    const int group = call->callee->row.quantity;
    MemorySemantics memory = read_flags(call);
    const int64_t scope = read_scope(call, 1, group, &memory);
    const bool is_wider = group == SUB_GROUP ? scope == WORK_GROUP || scope == DEVICE
                                             : scope == DEVICE && memory.fenced & FENCES_GLOBAL;
    if (scope == WORK_ITEM)
        memory.fenced = 0;
    if (is_wider)
        emit_fence(call, memory, ORDER_RELEASE, scope);
    if (group == WORK_GROUP)
        emit_ordering(call, BUILTIN_BARRIER, scope == SUB_GROUP ? (MemorySemantics){.fenced = 0} : memory);
    if (group == SUB_GROUP || scope == SUB_GROUP) {
        name_subgroup(call);
        emit_ordering(call, BUILTIN_WARP_BARRIER, memory);
    }
    if (is_wider)
        emit_fence(call, memory, ORDER_ACQUIRE, scope);
    return NULL;
}

/* OpenCL C 1.2 says that these commit to memory, and gives them no scope. The row's quantity is the order. */
static Expression *build_old_fence(PendingCall *call)
{
    emit_fence(call, read_flags(call), (uint8_t)call->callee->row.quantity, DEVICE);
    return NULL;
}

static Expression *build_fence(PendingCall *call)
{
    MemorySemantics memory = read_flags(call);
    const uint8_t order = read_order(call, 1, &memory);
    const int64_t scope = read_scope(call, 2, DEVICE, &memory);
    emit_fence(call, memory, order, scope);
    return NULL;
}

/* ---- Atomics ---- */

/* The orders and the scope start at argument `first`. An atomic orders only the space that it lies in. */
static MemorySemantics read_atomic(const PendingCall *call, size_t first, size_t order_count)
{
    const AddressSpace space = call->operands[0]->type->space;
    MemorySemantics memory = {.fenced = space == SPACE_SHARED   ? FENCES_SHARED
                                        : space == SPACE_GLOBAL ? FENCES_GLOBAL
                                                                : FENCES_BOTH};
    for (size_t index = first; index < first + order_count; index++) {
        const uint8_t order = read_order(call, index, &memory);
        memory.order |= order;
    }
    const int64_t scope = read_scope(call, first + order_count, DEVICE, &memory);
    memory.is_assumed |= scope == SUB_GROUP;
    memory.scope = scope == DEVICE      ? MEMORY_SCOPE_DEVICE
                   : scope == WORK_ITEM ? MEMORY_SCOPE_THREAD
                                        : MEMORY_SCOPE_BLOCK;
    return memory;
}

/* The row's quantity is the number of arguments before the order. Its formula, if any, is the value stored.
 */
static Expression *build_atomic(PendingCall *call)
{
    Module *module = call->module;
    const Row *row = &call->callee->row;
    const bool loads = row->builtin == BUILTIN_ATOMIC_LOAD, stores = call->result->kind == TYPE_VOID;
    Expression *operands[] = {call->operands[0],
                              loads          ? NULL
                              : row->formula ? FORMULA(call, call->generic, row->formula, call->operands[0])
                                             : call->operands[1]};
    Expression *atomic = ir_builtin(module, row->builtin, call->generic, call->span, loads ? 1 : 2, operands);
    atomic->memory = read_atomic(call, (size_t)row->quantity, 1);
    atomic->memory.order &= loads ? ORDER_ACQUIRE : stores ? ORDER_RELEASE : ORDER_BOTH;
    if (!stores)
        return ir_convert(module, ir_spill(module, call->block, "old", atomic), call->result);
    ir_append(module, call->block, ir_evaluate(module, atomic));
    return NULL;
}

/* The comparison is of bits. The IR has one order, so that of success and that of failure are joined. */
static Expression *build_compare_exchange(PendingCall *call)
{
    Module *module = call->module;
    const Type *bits = integers_like(call->library, call->generic, type_is_signed(call->generic));
    const Type *pointer = call->operands[0]->type;
    const MemorySemantics memory = read_atomic(call, 3, 2);
    Expression *guess = call->operands[1];
    const bool is_variable =
        guess->kind == EXPRESSION_ADDRESS && guess->operands[0]->kind == EXPRESSION_VARIABLE;
    const Expression *place =
        is_variable ? guess->operands[0] : ir_dereference(module, reusable(call, "place", guess));
    Expression *expected = ir_spill(module, call->block, "expected",
                                    ir_bitcast(module, ir_load(module, copy_of(call, place)), bits));
    Expression *operands[] = {
        ir_convert(module, call->operands[0],
                   type_pointer(&module->types, bits, pointer->space, pointer->qualifiers)),
        copy_of(call, expected), ir_bitcast(module, call->operands[2], bits)};
    PendingCall inner = *call;
    inner.memory = &memory;
    Expression *old = emit_builtin(&inner, BUILTIN_ATOMIC_CAS, COUNT_OF(operands), operands);
    Statement *failure =
        ir_if(module, ir_binary(module, OPERATION_NOT_EQUAL, copy_of(call, old), copy_of(call, expected)));
    ir_append(module, &ir_append(module, call->block, failure)->body,
              ir_store(module, copy_of(call, place), ir_bitcast(module, copy_of(call, old), call->generic)));
    return ir_binary(module, OPERATION_EQUAL, old, expected);
}

// clang-format off
static const Row rows[] = {
    {"barrier",                "v(u)",   .build = build_barrier, .quantity = WORK_GROUP},
    {"work_group_barrier",     "v(u|i)", .build = build_barrier, .quantity = WORK_GROUP},
    {"sub_group_barrier",      "v(u|i)", .build = build_barrier, .quantity = SUB_GROUP},
    {"mem_fence",              "v(u)",   .build = build_old_fence, .quantity = ORDER_BOTH},
    {"read_mem_fence",         "v(u)",   .build = build_old_fence, .quantity = ORDER_ACQUIRE},
    {"write_mem_fence",        "v(u)",   .build = build_old_fence, .quantity = ORDER_RELEASE},
    {"atomic_work_item_fence", "v(uii)", .build = build_fence},

    {"atomic_init",                    "v(PS)",   .build = build_store},
    {"atomic_load",                    "S(P)",    .build = build_atomic, .builtin = BUILTIN_ATOMIC_LOAD, .quantity = 1},
    {"atomic_store",                   "v(PS)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_EXCHANGE, .quantity = 2},
    {"atomic_exchange",                "S(PS)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_EXCHANGE, .quantity = 2},
    {"atomic_fetch_add",               "S(PS)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_ADD, .quantity = 2},
    {"atomic_fetch_sub",               "W(PW)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_SUB, .quantity = 2},
    {"atomic_fetch_and",               "W(PW)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_AND, .quantity = 2},
    {"atomic_fetch_or",                "W(PW)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_OR, .quantity = 2},
    {"atomic_fetch_xor",               "W(PW)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_XOR, .quantity = 2},
    {"atomic_fetch_min",               "W(PW)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_MIN, .quantity = 2},
    {"atomic_fetch_max",               "W(PW)",   .build = build_atomic, .builtin = BUILTIN_ATOMIC_MAX, .quantity = 2},
    {"atomic_flag_test_and_set",       "b(P)",    "1", .build = build_atomic, .builtin = BUILTIN_ATOMIC_EXCHANGE, .quantity = 1},
    {"atomic_flag_clear",              "v(P)",    "0", .build = build_atomic, .builtin = BUILTIN_ATOMIC_EXCHANGE, .quantity = 1},
    {"atomic_compare_exchange_strong", "b(P*SS)", .build = build_compare_exchange},
    {"atomic_compare_exchange_weak",   "b(P*SS)", .build = build_compare_exchange},
};
// clang-format on

const FunctionTable opencl_ordering = {rows, COUNT_OF(rows)};

bool spell_explicit_atomic(Library *library, const char *name, Callee *callee)
{
    for (const Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        const char *rest = name;
        if ((row->build != build_atomic && row->build != build_compare_exchange) ||
            !skip_prefix(&rest, row->name) || strcmp(rest, "_explicit") != 0)
            continue;
        callee->row = *row;
        callee->row.signature =
            context_format(library->module->context, "%.*s%s|i)", (int)strlen(row->signature) - 1,
                           row->signature, row->build == build_atomic ? "i" : "ii");
        return true;
    }
    return false;
}
