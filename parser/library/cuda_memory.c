/* CUDA's atomics and fences that state an order and a scope, and its asynchronous copies.
 *
 * The functions named __kcc_ are what the classes of include/ are written in. The last two arguments of an
 * atomic or a fence are a std::memory_order and a constant MemoryScope. The order need not be a constant, so
 * a call becomes a branch with one exact builtin in each arm. Expanding the class's method at a constant
 * order leaves only one arm.
 */
#include "ir/query.h"
#include "parser/library/catalog.h"

static void append_arm(PendingCall *call, Block *block, MemorySemantics memory, const Expression *result)
{
    Module *module = call->module;
    const Row *row = &call->callee->row;
    Builtin builtin = row->builtin;
    if (builtin == BUILTIN_FENCE_DEVICE) {
        if (!memory.order || memory.scope == MEMORY_SCOPE_THREAD)
            return;
        builtin = memory.scope == MEMORY_SCOPE_BLOCK ? BUILTIN_FENCE_BLOCK : builtin;
        memory.scope = MEMORY_SCOPE_DEVICE;
    }
    Expression *operands[3] = {0};
    for (size_t index = 0; index < call->count; index++)
        operands[index] = copy_of(call, call->operands[index]);
    Expression *action = ir_builtin(module, builtin, call->generic, call->span, call->count, operands);
    action->memory = memory;
    ir_append(module, block,
              result ? ir_assign(module, expression_variable(result), action) : ir_evaluate(module, action));
}

static Expression *build_ordered(PendingCall *call)
{
    /* By the values of std::memory_order: relaxed; consume and acquire; release. The rest are ORDER_BOTH. */
    static const struct {
        int highest;
        uint8_t order;
    } arms[] = {{0, 0}, {2, ORDER_ACQUIRE}, {3, ORDER_RELEASE}};
    Module *module = call->module;
    int64_t scope = 0;
    if (!constant_value(call->operands[call->count - 1], &scope) || scope < 0 || scope > MEMORY_SCOPE_THREAD)
        return refuse_argument(call, call->count - 1, "a constant scope");
    call->count -= 2;
    const Expression *order = reusable(call, "order", call->operands[call->count]);
    Expression *result =
        call->result->kind == TYPE_VOID
            ? NULL
            : ir_spill(module, call->block, "old", ir_zero(module, call->result, call->span));
    MemorySemantics memory = {.fenced = FENCES_BOTH, .scope = (MemoryScope)scope};
    Block *block = call->block;
    for (size_t index = 0; index < COUNT_OF(arms); index++) {
        Expression *highest = ir_integer(module, order->type, arms[index].highest, call->span);
        Statement *branch =
            ir_append(module, block,
                      ir_if(module, ir_binary(module, OPERATION_LESS_EQUAL, copy_of(call, order), highest)));
        memory.order = arms[index].order;
        append_arm(call, &branch->body, memory, result);
        block = &branch->otherwise;
    }
    memory.order = ORDER_BOTH;
    append_arm(call, block, memory, result);
    return result;
}

/* ---- Asynchronous copies ---- */

/* The last `zeros` of the `size` bytes are cleared, and their source is not read. */
static void copy_and_clear(PendingCall *call, Expression *size, Expression *zeros)
{
    Module *module = call->module;
    Expression *target = call->operands[0];
    Expression *copied = ir_binary(module, OPERATION_SUBTRACT, size, copy_of(call, zeros));
    const Type *bytes =
        type_pointer(&module->types, type_scalar(TYPE_UCHAR), target->type->space, target->type->qualifiers);
    Expression *rest =
        ir_offset(module, ir_convert(module, copy_of(call, target), bytes), copy_of(call, copied));
    call->operands[2] = copied;
    build_memcpy(call);
    call->operands[0] = rest;
    call->operands[1] = ir_zero(module, type_scalar(TYPE_INT), call->span);
    call->operands[2] = zeros;
    if (!call->has_failed)
        build_memset(call);
}

/* Appends the row's COPY_IS_ builtin. A missing detail is 0. */
static Expression *describe_copy(PendingCall *call)
{
    Expression *operands[4];
    for (size_t index = 0; index < COUNT_OF(operands); index++)
        operands[index] = index < call->count ? copy_of(call, call->operands[index])
                                              : ir_zero(call->module, type_scalar(TYPE_ULONG), call->span);
    return emit_builtin(call, call->callee->row.builtin, COUNT_OF(operands), operands);
}

/* What the arguments themselves read is not in flight, so they are evaluated before the copy starts. */
static Expression *build_thread_copy(PendingCall *call)
{
    static const char *const hints[] = {"target", "source", "size", "zeros"};
    int64_t constant = 0;
    call->operands[0] = typed_pointer(call->operands[0]);
    call->operands[1] = typed_pointer(call->operands[1]);
    for (size_t index = 0; index < call->count && index < COUNT_OF(hints); index++)
        if (!constant_value(call->operands[index], &constant))
            call->operands[index] = reusable(call, hints[index], call->operands[index]);
    if (builtin_describes_copy(call->callee->row.builtin))
        describe_copy(call);
    emit_builtin(call, BUILTIN_THREAD_COPY_START, 0, NULL);
    if (call->count < COUNT_OF(hints) || (constant_value(call->operands[3], &constant) && constant == 0))
        build_memcpy(call);
    else
        copy_and_clear(call, call->operands[2], call->operands[3]);
    return emit_builtin(call, BUILTIN_COPY_END, 0, NULL);
}

static Expression *build_commit(PendingCall *call)
{
    Module *module = call->module;
    Expression *new_batch = ir_zero(module, type_scalar(TYPE_UINT), call->span);
    Expression *commit = ir_builtin(module, BUILTIN_COPY_COMMIT, new_batch->type, call->span, 1, &new_batch);
    ir_append(module, call->block, ir_evaluate(module, commit));
    return NULL;
}

// clang-format off
static const Row rows[] = {
    {"__kcc_fence",    "v(ii)",    .build = build_ordered, .builtin = BUILTIN_FENCE_DEVICE},
    {"__kcc_load",     "S(Pii)",   .build = build_ordered, .builtin = BUILTIN_ATOMIC_LOAD},
    {"__kcc_store",    "v(PSii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_EXCHANGE},
    {"__kcc_exchange", "S(PSii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_EXCHANGE},
    {"__kcc_swap_if",  "W(PWWii)", .build = build_ordered, .builtin = BUILTIN_ATOMIC_CAS},
    {"__kcc_add",      "S(PSii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_ADD},
    {"__kcc_subtract", "W(PWii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_SUB},
    {"__kcc_min",      "W(PWii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_MIN},
    {"__kcc_max",      "W(PWii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_MAX},
    {"__kcc_and",      "W(PWii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_AND},
    {"__kcc_or",       "W(PWii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_OR},
    {"__kcc_xor",      "W(PWii)",  .build = build_ordered, .builtin = BUILTIN_ATOMIC_XOR},

    {"__kcc_copy",               "v(ppm)",   .build = build_thread_copy},
    {"__kcc_copy_is_aligned",    "v(ppmm)",  .build = describe_copy, .builtin = BUILTIN_COPY_IS_ALIGNED},
    {"__kcc_copy_is_collective", "v(ppmu)",  .build = describe_copy, .builtin = BUILTIN_COPY_IS_COLLECTIVE},
    {"__kcc_copy_share",         "u(uu)",    .builtin = BUILTIN_COPY_SHARE},
    {"__pipeline_memcpy_async",  "v(ppm|m)", .build = build_thread_copy, .builtin = BUILTIN_COPY_IS_PRIMITIVE},
    {"__pipeline_commit",        "v()",      .build = build_commit},
    {"__pipeline_wait_prior",    "v(u)",     .builtin = BUILTIN_COPY_WAIT_PRIOR},
};
// clang-format on

const FunctionTable cuda_memory_functions = {rows, COUNT_OF(rows)};
