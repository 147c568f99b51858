/* The interpreter: runs a launch straight from the IR, and watches every access.
 *
 * It shares no lowering with the back ends, so it is also the reference that they are tested against.
 */
#ifndef KCC_CHECKER_INTERPRETER_INTERPRETER_H
#define KCC_CHECKER_INTERPRETER_INTERPRETER_H

#include "checker/launch_description.h"
#include "support/text.h"

typedef struct Profile Profile;

typedef struct {
    bool sanitize, profile;
    uint64_t step_limit; /* --max-steps; 0 for the default */
    /* For replaying a witness, whose buffers are unknown. With `shared_only`, races and overruns go
     * unreported outside shared memory. `buffer_extents`, if not NULL, has a size for each parameter, which
     * is raised to cover every access past the end of that buffer. */
    bool shared_only;
    uint64_t *buffer_extents;
    /* Each may be NULL. `print` receives the kernel's printf output. All are called on one thread at a time.
     */
    void (*print)(const char *text, size_t length, void *data);
    void (*progress)(uint64_t blocks_done, uint64_t block_count, void *data);
    /* When the launch is over, this is told of each run of bytes of a buffer that had one kind of access. */
    void (*touch)(const unsigned char *start, uint64_t size, AccessKind kind, void *data);
    void *data;
} InterpreterOptions;

/* Runs the launch, leaving results in its buffers and findings among the context's diagnostics. The module
 * has been through the common passes, though its barriers may diverge. Returns the profile if one was asked
 * for. */
const Profile *interpret(const Module *module, const Launch *launch, const InterpreterOptions *options);

/* Adds a profile to `*sum`, which starts as NULL and lies in `context`. */
void profile_accumulate(Context *context, Profile **sum, const Profile *profile, bool is_new_launch);
/* Makes a sum ready to print, and warns of its bank conflicts. */
void profile_finish_sum(Context *context, Profile *sum);

void profile_print(Context *context, const Profile *profile, Text *output);
/* A new reference. */
struct json_t *profile_json(Context *context, const Profile *profile);

#endif
