/* The passes that every target runs, in the order of the pipeline. Each takes valid IR, leaves valid IR
 * unless it reports an error, and explains its method at the top of its own file. */
#ifndef KCC_PASSES_PASSES_H
#define KCC_PASSES_PASSES_H

#include "ir/ir.h"

/* Refuses a kernel whose calls nest too deeply or expand too far, or whose private memory is too large. */
void check_expansion(Module *module);
/* Where the program selects between pointers only to load through them, selects between the values
 * instead. */
void turn_pointers_into_values(Module *module);
/* Turns each HOST variable into a trailing buffer parameter of the kernels that reach it. */
void pass_host_variables(Module *module);
/* Gives every pointer its address space, cloning a helper for each combination that it is called with.
 * A pointer that reaches several spaces becomes a tag and a pointer for each. */
void infer_address_spaces(Module *module);
/* Marks each dereference that may lead into a packed field, and refuses atomics that would be misaligned. */
void infer_packing(Module *module);
/* Writes as a constant each warp mask that is a variable which always names all 32 lanes. */
void find_full_masks(Module *module);
/* Reports each barrier that not every thread provably reaches; under -frepair-barriers, repairs it. */
void check_barriers(Module *module);
/* Warns of loops that wait for another thread. */
void warn_of_spin_locks(Module *module);
/* Fills zeroed shared variables at the start of each kernel, then waits at one barrier. */
void zero_shared_memory(Module *module);
/* Lays out each kernel's shared memory. It may run again after a pass has added scratch. */
void compute_footprints(Module *module);
/* Checks each footprint against the limits of the target, --arch and --max-shared. */
void check_shared_limits(Module *module);

#endif
