/* The values of leaf nodes. What comes from the launch is read in the function's entry block, where LLVM
 * merges repeated reads. That relies on the launch's memory being there, and unchanged, whichever branches
 * the kernel takes.
 */
#include "codegen/cpu/vector/emitter.h"

#include "ir/fold.h"
#include "ir/query.h"
#include "support/limits.h"

/* An odd number of cache lines between a thread's words keeps them from competing for one set. */
enum { THREADS_IN_LINE = 16 };

static LLVMValueRef read_at_entry(Emitter *emitter, LLVMValueRef address, uint64_t offset, LLVMTypeRef type)
{
    Code *code = emitter->code;
    LLVMBasicBlockRef here = code_move_to_entry(code);
    LLVMValueRef value = put_load(code, type, put_pointer(code, address, (int64_t)offset));
    code_move_to(code, here);
    return value;
}

LLVMValueRef launch_field(Emitter *emitter, size_t offset, LLVMTypeRef type)
{
    return read_at_entry(emitter, emitter->launch, offset, type);
}

static LLVMValueRef read_count(Emitter *emitter, LLVMValueRef address, size_t offset)
{
    return put_resize(emitter->code, read_at_entry(emitter, address, offset, emitter->code->i32),
                      emitter->code->i64, false);
}

LLVMValueRef block_size(Emitter *emitter, unsigned axis)
{
    if (emitter->shape.size[axis])
        return code_integer(emitter->code, emitter->code->i64, emitter->shape.size[axis]);
    return read_count(emitter, emitter->launch, offsetof(kcc_cpu_launch, block) + axis * sizeof(uint32_t));
}

LLVMValueRef grid_size(Emitter *emitter, unsigned axis)
{
    return read_count(emitter, emitter->launch, offsetof(kcc_cpu_launch, grid) + axis * sizeof(uint32_t));
}

static GangValue coordinate(Emitter *emitter, const SsaNode *node)
{
    GangValue size = value_uniform(emitter, node->type, block_size(emitter, node->axis));
    if (!emitter->shape.size[node->axis])
        size.zeros = (unsigned)__builtin_ctz(emitter->shape.multiple[node->axis]);
    GangValue block = value_wide(node->type, emitter->block[node->axis]),
              thread = emitter->gang.thread[node->axis];
    switch (node->coordinate) {
    case COORDINATE_THREAD:
        return thread;
    case COORDINATE_BLOCK:
        return block;
    case COORDINATE_BLOCK_SIZE:
        return size;
    case COORDINATE_GRID_SIZE:
        return value_wide(node->type, grid_size(emitter, node->axis));
    default:
        block = linear_multiply(emitter, block, size);
        if (value_is_linear(&thread))
            return linear_add(emitter, block, thread, false);
        return value_from(emitter, node->type,
                          put_binary(emitter->code, LLVMAdd, vector_of(emitter, &block), thread.vector));
    }
}

/* A shared variable's entry in one of the launch's tables. */
static LLVMValueRef shared_entry(Emitter *emitter, size_t table, const Variable *variable)
{
    size_t slot = 0;
    while (emitter->program->kernel->footprint.slots.items[slot].variable != variable)
        slot++;
    return read_count(emitter, launch_field(emitter, table, emitter->code->pointer), slot * sizeof(uint32_t));
}

static GangValue shared_address(Emitter *emitter, const SsaNode *node)
{
    const Footprint *footprint = &emitter->program->kernel->footprint;
    GangValue address = value_wide(node->type, emitter->shared);
    if (variable_is_dynamic(node->variable))
        address.base =
            put_binary(emitter->code, LLVMAdd, address.base,
                       shared_entry(emitter, offsetof(kcc_cpu_launch, shared_offsets), node->variable));
    for (size_t slot = 0; slot < footprint->slots.count; slot++)
        if (footprint->slots.items[slot].variable == node->variable)
            address.bias = (int64_t)footprint->slots.items[slot].offset;
    return address;
}

/* Returns the address of a constant table or a string. */
static GangValue constant_address(Emitter *emitter, const SsaNode *node)
{
    Code *code = emitter->code;
    const void *key = node->opcode == OP_STRING ? (const void *)node->string : node->variable;
    LLVMValueRef global = map_get(&code->tables, key);
    if (!global && node->opcode == OP_STRING) {
        global = code_bytes(code, node->string->string, node->string->string_length, 1);
    } else if (!global) {
        unsigned char *bytes = context_allocate(code->context, node->variable->type->size, 1);
        fold_initializer(node->variable->initializer, bytes);
        global = code_bytes(code, bytes, node->variable->type->size, node->variable->align);
    }
    map_put(code->context, &code->tables, key, global);
    return value_wide(node->type, put_cast(code, LLVMPtrToInt, global, code->i64));
}

static GangValue variable_address(Emitter *emitter, const SsaNode *node)
{
    const uint64_t *in_frame = map_get(&emitter->program->frame_offsets, node->variable);
    LLVMValueRef on_stack = map_get(&emitter->stack_variables, node->variable);
    GangValue address =
        on_stack ? value_wide(node->type, put_cast(emitter->code, LLVMPtrToInt, on_stack, emitter->code->i64))
        : in_frame                                  ? value_integer(emitter, node->type, (int64_t)*in_frame)
        : node->variable->storage == STORAGE_SHARED ? shared_address(emitter, node)
                                                    : constant_address(emitter, node);
    address.bias = (int64_t)((uint64_t)address.bias + node->offset);
    return address;
}

static GangValue argument(Emitter *emitter, const SsaNode *node)
{
    Code *code = emitter->code;
    LLVMValueRef address =
        read_at_entry(emitter, launch_field(emitter, offsetof(kcc_cpu_launch, arguments), code->pointer),
                      node->index * sizeof(void *), code->i64);
    if (node->opcode == OP_ARGUMENTS)
        return value_wide(node->type, put_with(code, LLVMAdd, address, (int64_t)node->offset));
    return value_uniform(emitter, node->type,
                         read_at_entry(emitter, address, node->offset, code_type(code, node->type)));
}

static GangValue constant(Emitter *emitter, const SsaNode *node)
{
    LLVMTypeRef type = code_type(emitter->code, node->type);
    if (node->type->kind == TYPE_FLOAT || node->type->kind == TYPE_DOUBLE)
        return value_uniform(emitter, node->type, code_real(emitter->code, type, node->constant.real));
    int64_t bits =
        node->type->kind == TYPE_HALF ? half_from_double(node->constant.real) : node->constant.integer;
    return value_uniform(emitter, node->type, code_integer(emitter->code, type, bits));
}

uint64_t frame_spread(const ThreadProgram *program)
{
    uint32_t threads = kernel_thread_count(program->kernel);
    if (!program->has_barrier)
        return WIDEST_GANG;
    return align_up(threads ? threads : LIMIT_BLOCK_THREADS, THREADS_IN_LINE) | THREADS_IN_LINE;
}

/* Without a barrier, each gang is done with its frames before the next begins. */
static uint64_t current_spread(const Emitter *emitter)
{
    return emitter->program->has_barrier ? frame_spread(emitter->program) : emitter->gang.lanes;
}

GangValue frame_address(Emitter *emitter, uint64_t offset, uint64_t size)
{
    const Type *type = type_scalar(TYPE_ULONG);
    GangValue start = value_wide(type, emitter->scratch);
    start.bias = (int64_t)(MARGIN + offset * current_spread(emitter));
    return linear_add(
        emitter, start,
        linear_multiply(emitter, emitter->gang.number, value_integer(emitter, type, (int64_t)size)), false);
}

GangValue gang_value(Emitter *emitter, const SsaNode *node)
{
    switch (node->opcode) {
    case OP_CONSTANT:
        return constant(emitter, node);
    case OP_UNDEFINED:
        return value_undefined(emitter, node->type);
    case OP_COORDINATE:
        return coordinate(emitter, node);
    case OP_COUNT:
        return value_wide(node->type,
                          shared_entry(emitter, offsetof(kcc_cpu_launch, shared_counts), node->variable));
    case OP_ADDRESS:
        return variable_address(emitter, node);
    case OP_ARGUMENTS:
    case OP_ARGUMENT:
        return argument(emitter, node);
    case OP_STRING:
        return constant_address(emitter, node);
    case OP_FRAME:
        return frame_address(emitter, 0, sizeof(uint32_t));
    case OP_SPREAD:
        return value_integer(emitter, node->type, (int64_t)current_spread(emitter));
    default:
        return emitter->values[node->serial];
    }
}

GangValue gang_operand(Emitter *emitter, const SsaNode *node, size_t index)
{
    return gang_value(emitter, node_operand(node, index));
}
