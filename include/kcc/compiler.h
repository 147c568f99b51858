/* The kcc compiler as a library: source text in; emitted text, metadata, diagnostics or an image out. It
 * also verifies and reports, and gives the findings of the runtime's "sanitize" and "profile" devices as
 * data.
 *
 * Programs are independent of each other, so several threads may compile at once. Each compilation brings its
 * own stack. The library never prints unless the environment asks it to, and never exits or aborts, though
 * LLVM aborts if it runs out of memory.
 */
#ifndef KCC_COMPILER_H
#define KCC_COMPILER_H

#include <kcc/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct kcc_program kcc_program;

/* These four calls take the same arguments:
 *     name     the source's path, which sets its dialect, heads its diagnostics and anchors its #includes
 *     source   its `length` bytes, or NULL to read the file `name`
 *     options  NULL, or words as on the command line ("-DN=4", "--block=256"), ending with NULL
 * They return KCC_ERROR_BUILD for errors in the source and KCC_ERROR_ARGUMENT for a wrong option. Even then
 * there is a program, which holds the diagnostics and must be freed; it is NULL only if memory ran out.
 * kcc_last_error() is the runtime's, and knows nothing of these calls. */

/* Makes an image that the runtime can launch: for every device, or for the one that -target names. With
 * "--sanitize" it is only for the "sanitize" and "profile" devices, and its barriers need not be proved
 * uniform. */
kcc_status kcc_compile(const char *name, const char *source, size_t length, const char *const *options,
                       kcc_program **program);
/* Makes the text of the target that -target names. */
kcc_status kcc_emit(const char *name, const char *source, size_t length, const char *const *options,
                    kcc_program **program);
/* As `kcc verify`, whose "--timeout=SECONDS" and "NAME=VALUE" it takes too. It returns KCC_OK only if every
 * kernel is proved, KCC_ERROR_FINDING if any is refuted, and otherwise KCC_ERROR_UNDECIDED. */
kcc_status kcc_verify(const char *name, const char *source, size_t length, const char *const *options,
                      kcc_program **program);
/* As `kcc report`, whose "--registers=N" and "NAME=VALUE" it takes too. */
kcc_status kcc_report(const char *name, const char *source, size_t length, const char *const *options,
                      kcc_program **program);

/* Hands over the findings and the profile of the calling thread's latest launch on a "sanitize" or "profile"
 * device, or of a later transfer that had a finding. The program must be freed. Returns NULL if they have
 * been taken already. */
kcc_program *kcc_take_results(void);

/* An error, a warning, or a note on one. Always owned by the library, which may add members at the end. */
typedef struct kcc_finding {
    const char *name;     /* such as "race"; a note has that of its finding */
    const char *severity; /* "error", "warning" or "note" */
    const char *message;
    const char *file;                /* NULL if it has no place in a source */
    uint32_t line, column;           /* from 1 */
    const struct kcc_finding *notes; /* its first note, or NULL */
    const struct kcc_finding *next;  /* or NULL */
} kcc_finding;

/* What these return lasts until the program is freed. The first three give NULL if there is no such result.
 */
const kcc_image *kcc_program_image(const kcc_program *program); /* after kcc_compile() */
/* The emitted text; or the verdicts, the report or the profile, which are JSON if the diagnostics are not
 * text. */
const char *kcc_program_text(const kcc_program *program);
const char *kcc_program_metadata(const kcc_program *program); /* the JSON of --dump-meta */
/* In the format that --diagnostics chose, or $KCC_DIAGNOSTICS for a launch. Never NULL, even for a NULL
 * program. */
const char *kcc_program_diagnostics(const kcc_program *program);
/* The diagnostics as a linked list: the first finding, or NULL. */
const kcc_finding *kcc_program_findings(const kcc_program *program);

/* No launch of the program's image may be running. Accepts NULL. */
void kcc_program_free(kcc_program *program);

/* Internal: the runtime calls this to reach the interpreter. Programs must not use it. */
const struct kcc_checker *kcc_internal_checker(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
