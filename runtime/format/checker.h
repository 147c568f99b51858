/* The contract between the runtime's `sanitize` and `profile` devices and the compiler library, which does
 * their work.
 *
 * It is private to kcc, and the two libraries must be of one release. The runtime makes one call at a time.
 */
#ifndef KCC_RUNTIME_FORMAT_CHECKER_H
#define KCC_RUNTIME_FORMAT_CHECKER_H

#include "runtime/format/image.h"
#include "runtime/format/metadata.h"

#include <kcc/compiler.h>

enum { CHECKER_VERSION = 1 };

/* Opaque to the runtime: the compiler library's state for the whole process, for one buffer and for one
 * image. */
struct CheckSession;
struct HostBuffer;
struct CheckedImage;

typedef enum { BUFFER_USE_READ, BUFFER_USE_WRITE, BUFFER_USE_FREE } BufferUse;

/* A launch that has passed the runtime's checks. Its arrays follow the metadata that load() gave. */
typedef struct {
    const struct CheckedImage *image;
    size_t kernel;
    const uint32_t *grid, *block, *shared_counts;
    const void *const
        *arguments; /* the address of a value, or a buffer's HostBuffer; NULL for an empty buffer */
    bool profile;   /* Whether to profile. If so, races and reads of unwritten memory are not checked. */
} CheckedLaunch;

typedef struct kcc_checker {
    uint64_t version;
    /* Reads the environment. The session lasts as long as the process. */
    kcc_status (*start)(struct CheckSession **session);
    /* If `*memory` is NULL, allocates the buffer and stores its address there. Otherwise it uses the caller's
     * memory. Returns NULL if memory runs out. */
    struct HostBuffer *(*add_buffer)(struct CheckSession *session, void **memory, size_t size,
                                     bool tracks_writes);
    /* Called before the host reads, writes or frees the bytes, which it may do only if this succeeds. */
    kcc_status (*use_buffer)(struct CheckSession *session, struct HostBuffer *buffer, BufferUse use,
                             size_t offset, size_t size);
    /* Compiles the image's sources. The metadata lasts until unload(). */
    kcc_status (*load)(struct CheckSession *session, const kcc_image *image, struct CheckedImage **loaded,
                       ByteRange *metadata);
    void (*unload)(struct CheckSession *session, struct CheckedImage *loaded);
    kcc_status (*launch)(struct CheckSession *session, const CheckedLaunch *launch);
    /* The diagnostics of the calling thread's latest call, if that failed for a reason other than memory. */
    const char *(*diagnostics)(void);
} Checker;

#define CHECKER_LIBRARY "libkcc-compiler.so.1"
#define CHECKER_SYMBOL "kcc_internal_checker"

#endif
