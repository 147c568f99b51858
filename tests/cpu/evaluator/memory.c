/* Leaves, and the memory that they point to. Addresses are real, and every access must lie within one
 * allocation of its own space, so a rewrite that reads a byte too many is caught where no result shows it. */
#include "tests/cpu/evaluator/evaluator.h"

#include "checker/interpreter/arithmetic.h"
#include "ir/fold.h"
#include "ir/query.h"

enum { GARBAGE = 0xa5 };

static unsigned char *add_allocation(Evaluator *evaluator, unsigned char *bytes, uint64_t size,
                                     AddressSpace space)
{
    if (!bytes)
        bytes = context_allocate(evaluator->context, size, 1);
    LIST_PUSH(evaluator->context, &evaluator->allocations, (Allocation){bytes, size, space});
    return bytes;
}

void allocate_memory(Evaluator *evaluator)
{
    const Launch *launch = evaluator->launch;
    const Function *kernel = launch->kernel;
    for (size_t index = 0; index < kernel->parameters.count; index++)
        if (launch->arguments[index].bytes)
            add_allocation(evaluator, launch->arguments[index].bytes, launch->arguments[index].size,
                           SPACE_GLOBAL);
    for (size_t index = 0; index < kernel->footprint.slots.count; index++) {
        const Variable *variable = kernel->footprint.slots.items[index].variable;
        const uint64_t size = variable_is_dynamic(variable)
                                  ? launch->shared_counts[index] * variable->type->element->size
                                  : variable->type->size;
        map_put(evaluator->context, &evaluator->variables, variable,
                add_allocation(evaluator, NULL, size, SPACE_SHARED));
    }
    evaluator->frames = add_allocation(
        evaluator, NULL, evaluator->program->frame_bytes * evaluator->thread_count, SPACE_PRIVATE);
}

void scramble_block_memory(const Evaluator *evaluator)
{
    for (size_t index = 0; index < evaluator->allocations.count; index++) {
        const Allocation *allocation = &evaluator->allocations.items[index];
        if (allocation->space != SPACE_GLOBAL)
            memset(allocation->bytes, GARBAGE, allocation->size);
    }
}

/* ---- Leaves ---- */

uint32_t thread_coordinate(const Evaluator *evaluator, uint32_t thread, unsigned axis)
{
    for (unsigned lower = 0; lower < axis; lower++)
        thread /= evaluator->launch->block[lower];
    return thread % evaluator->launch->block[axis];
}

static Word coordinate(const Evaluator *evaluator, const SsaNode *leaf, uint32_t thread)
{
    const uint32_t own = thread_coordinate(evaluator, thread, leaf->axis),
                   block = evaluator->block[leaf->axis], size = evaluator->launch->block[leaf->axis];
    const uint32_t values[] = {
        [COORDINATE_THREAD] = own,
        [COORDINATE_BLOCK] = block,
        [COORDINATE_BLOCK_SIZE] = size,
        [COORDINATE_GRID_SIZE] = evaluator->launch->grid[leaf->axis],
        [COORDINATE_GLOBAL] = block * size + own,
    };
    return values[leaf->coordinate];
}

static Word variable_address(Evaluator *evaluator, const Variable *variable)
{
    const uint64_t *in_frame = map_get(&evaluator->program->frame_offsets, variable);
    if (in_frame)
        return *in_frame;
    unsigned char *bytes = map_get(&evaluator->variables, variable);
    if (!bytes) {
        bytes = add_allocation(evaluator, NULL, variable->type->size, SPACE_GLOBAL);
        fold_initializer(variable->initializer, bytes);
        map_put(evaluator->context, &evaluator->variables, variable, bytes);
    }
    return (uintptr_t)bytes;
}

static Word shared_count(const Launch *launch, const Variable *variable)
{
    size_t slot = 0;
    while (launch->kernel->footprint.slots.items[slot].variable != variable)
        slot++;
    return launch->shared_counts[slot];
}

static Word read_scalar(const unsigned char *bytes, const Type *type)
{
    return word_wrap(word_read(bytes, type->size), width_of(type));
}

static Word argument(const Launch *launch, const SsaNode *leaf)
{
    const unsigned char *bytes = launch->arguments[leaf->index].bytes + leaf->offset;
    const bool is_buffer = launch->kernel->parameters.items[leaf->index]->type->kind == TYPE_POINTER;
    return leaf->opcode == OP_ARGUMENTS || is_buffer ? (uintptr_t)bytes : read_scalar(bytes, leaf->type);
}

Word leaf_value(Evaluator *evaluator, const SsaNode *leaf, uint32_t thread)
{
    switch (leaf->opcode) {
    case OP_CONSTANT:
        return type_is_floating(leaf->type) ? real_word(leaf->type, leaf->constant.real)
                                            : leaf->constant.bits;
    case OP_COORDINATE:
        return coordinate(evaluator, leaf, thread);
    case OP_COUNT:
        return shared_count(evaluator->launch, leaf->variable);
    case OP_ADDRESS:
        return variable_address(evaluator, leaf->variable) + leaf->offset;
    case OP_ARGUMENTS:
    case OP_ARGUMENT:
        return argument(evaluator->launch, leaf);
    case OP_FRAME:
        return (uintptr_t)(evaluator->frames + thread * sizeof(uint32_t));
    case OP_SPREAD:
        return evaluator->thread_count;
    default:
        return word_wrap(UINT64_MAX / UINT8_MAX * GARBAGE, width_of(leaf->type));
    }
}

/* ---- Accesses ---- */

static unsigned char *locate(const Evaluator *evaluator, const SsaNode *node, uint32_t thread, Word address,
                             uint64_t size)
{
    const AddressSpace space = node->space == SPACE_CONSTANT ? SPACE_GLOBAL : node->space;
    for (size_t index = 0; index < evaluator->allocations.count; index++) {
        const Allocation *allocation = &evaluator->allocations.items[index];
        const uint64_t offset = address - (uintptr_t)allocation->bytes;
        if (allocation->space == space && offset < allocation->size && size <= allocation->size - offset)
            return allocation->bytes + offset;
    }
    evaluator_fail(evaluator, node, thread, "an access is out of bounds");
}

void evaluate_load(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Word *addresses = sound_operand(evaluator, node, 0, threads);
    Word *words = column_of(evaluator, node).words;
    const uint64_t size = node->type->size;
    FOR_THREADS (thread, threads) {
        const unsigned char *bytes = locate(evaluator, node, thread, addresses[thread], node->count * size);
        for (uint32_t scalar = 0; scalar < node->count; scalar++)
            words[scalar * evaluator->thread_count + thread] = read_scalar(bytes + scalar * size, node->type);
    }
}

void evaluate_store(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Word *addresses = sound_operand(evaluator, node, 0, threads);
    const uint64_t size = node_operand(node, 1)->type->size;
    for (uint32_t scalar = 0; scalar < node->count; scalar++) {
        const Word *words = sound_operand(evaluator, node, 1 + scalar, threads);
        FOR_THREADS (thread, threads)
            word_write(locate(evaluator, node, thread, addresses[thread] + scalar * size, size), size,
                       words[thread]);
    }
}

void evaluate_atomic(Evaluator *evaluator, const SsaNode *node, Threads threads)
{
    const Word *addresses = sound_operand(evaluator, node, 0, threads),
               *first = sound_operand(evaluator, node, 1, threads),
               *last = sound_operand(evaluator, node, node->operands.count - 1, threads);
    Word *old = column_of(evaluator, node).words;
    FOR_THREADS (thread, threads) {
        unsigned char *bytes = locate(evaluator, node, thread, addresses[thread], node->type->size);
        old[thread] = read_scalar(bytes, node->type);
        if (node->builtin != BUILTIN_ATOMIC_CAS || old[thread] == first[thread])
            word_write(bytes, node->type->size,
                       combine_words(node->builtin, node->type, old[thread], last[thread]));
    }
}
