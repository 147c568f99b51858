/* Tells a block that will never end from one that only takes long: it comes back to a state that it has been
 * in.
 */
#ifndef KCC_CHECKER_INTERPRETER_REPETITION_H
#define KCC_CHECKER_INTERPRETER_REPETITION_H

#include "checker/interpreter/machine.h"

/* Covers all that the block keeps outside buffers. */
uint64_t block_state_checksum(const Machine *machine, const Statement *loop, uint32_t thread);
/* It is asked at intervals of a fixed number of steps, at the top of a loop. */
bool block_repeats_itself(Machine *machine, const Statement *loop, uint32_t thread);

#endif
