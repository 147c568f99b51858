/* Whenever a block's steps have doubled, its state is compared with that at the next few checks. The state is
 * a checksum of its private and shared variables, and a count of the changes to buffers. A loop that counts
 * as it waits has no such cycle, and is left to the step limit. */
#include "checker/interpreter/repetition.h"

#include "runtime/format/checksum.h"

enum { FIRST_PROBE_STEPS = 1 << 22, CHECKS_PER_PROBE = 16 };

uint64_t block_state_checksum(const Machine *machine, const Statement *loop, uint32_t thread)
{
    const uint64_t words[] = {(uintptr_t)loop, (uintptr_t)machine->chain, thread, machine->clock};
    const size_t threads = machine->everyone.count;
    uint64_t sum = checksum_fnv(CHECKSUM_FNV_START, words, sizeof words);
    for (size_t serial = 0; serial <= machine->module->variable_count; serial++) {
        const Binding *binding = &machine->bindings[serial];
        const Object *object = binding->object;
        if (object && (object->space == SPACE_PRIVATE || object->space == SPACE_SHARED))
            sum = checksum_fnv(sum, object->bytes,
                               object->size * (object->space == SPACE_PRIVATE ? threads : 1));
        else if (binding->value.words)
            sum = checksum_fnv(sum, binding->value.words,
                               sizeof(Word) * (binding->value.spread == UNIFORM ? 1 : threads));
    }
    return sum;
}

bool block_repeats_itself(Machine *machine, const Statement *loop, uint32_t thread)
{
    Probe *probe = &machine->probe;
    if (machine->steps < FIRST_PROBE_STEPS)
        return false;
    if (machine->steps / 2 >= probe->steps) {
        *probe = (Probe){machine->steps, machine->buffer_changes, block_state_checksum(machine, loop, thread),
                         CHECKS_PER_PROBE};
        return false;
    }
    if (probe->checks_left == 0 || probe->buffer_changes != machine->buffer_changes)
        return false;
    probe->checks_left--;
    return block_state_checksum(machine, loop, thread) == probe->checksum;
}
