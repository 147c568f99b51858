/* OpenCL C's barriers and fences. Each keeps the spaces, order and scope that its arguments state, so that
 * the checkers hold the kernel to those. An argument that is known only at run time stands for the strongest.
 */
#include "parser/library/catalog.h"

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
    /* The IR has no scope between a thread and its block. */
    memory->is_assumed |= scope == SUB_GROUP;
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
    if (memory.fenced && order && scope != WORK_ITEM)
        emit_ordering(call, leaves_block ? BUILTIN_FENCE_DEVICE : BUILTIN_FENCE_BLOCK, memory);
}

/* With a scope beyond the work-group, a barrier also releases before it and acquires after it. */
static Expression *build_barrier(PendingCall *call)
{
    MemorySemantics memory = read_flags(call);
    const int64_t scope = read_scope(call, 1, WORK_GROUP, &memory);
    const bool leaves_block = scope == DEVICE && memory.fenced & FENCES_GLOBAL;
    if (scope == WORK_ITEM)
        memory.fenced = 0;
    if (leaves_block)
        emit_fence(call, memory, ORDER_RELEASE, scope);
    emit_ordering(call, BUILTIN_BARRIER, memory);
    if (leaves_block)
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

// clang-format off
static const Row rows[] = {
    {"barrier",                "v(u)",   .build = build_barrier},
    {"work_group_barrier",     "v(u|i)", .build = build_barrier},
    {"mem_fence",              "v(u)",   .build = build_old_fence, .quantity = ORDER_BOTH},
    {"read_mem_fence",         "v(u)",   .build = build_old_fence, .quantity = ORDER_ACQUIRE},
    {"write_mem_fence",        "v(u)",   .build = build_old_fence, .quantity = ORDER_RELEASE},
    {"atomic_work_item_fence", "v(uii)", .build = build_fence},
};
// clang-format on

const FunctionTable opencl_ordering = {rows, COUNT_OF(rows)};
