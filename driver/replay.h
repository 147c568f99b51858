/* Replaying the prover's witnesses under the sanitizer. A witness's arguments are completed as patterns,
 * which `kcc run` can read too, so the command that is printed makes the very launch that showed the fault.
 */
#ifndef KCC_DRIVER_REPLAY_H
#define KCC_DRIVER_REPLAY_H

#include "checker/prover/prover.h"
#include "driver/compilation.h"
#include "driver/values/named_values.h"

/* A witness that the sanitizer has confirmed. */
typedef struct {
    Diagnostic finding; /* Its level is LEVEL_OFF until there is one. */
    uint32_t grid[3], block[3];
    AssignmentList assignments;
    const char *counters; /* The prover's note on the values of loop counters, or NULL. */
    bool was_cut_short;   /* Whether the step limit ended the launch. */
} Refutation;

typedef struct {
    const Compilation *compilation;
    const char *command_name;
    const Module *module;
    const Function *kernel;
    Refutation refutations[PROPERTY_COUNT];
} Replayer;

/* The callback for Question.replay. `data` is the Replayer. Returns whether the witness was confirmed. */
bool replay_witness(const Witness *witness, void *data);
/* The `kcc run --sanitize` command that reproduces the fault, quoted for a POSIX shell. */
const char *refutation_command(const Replayer *replayer, const Refutation *refutation);

#endif
