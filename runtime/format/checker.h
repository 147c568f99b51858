/* The contract between the runtime's `sanitize` and `profile` devices and the compiler library, which does
 * their work.
 *
 * It is private to kcc, and the two libraries must be of one release. The runtime makes one call at a time.
 */
#ifndef KCC_RUNTIME_FORMAT_CHECKER_H
#define KCC_RUNTIME_FORMAT_CHECKER_H

#include "runtime/format/image.h"
#include "runtime/format/metadata.h"

#include <kcc/hosting.h>

enum { CHECKER_VERSION = 2 };

/* Opaque to the runtime: the compiler library's state for the whole process, for one buffer and for one
 * image. */
struct CheckSession;
struct HostBuffer;
struct CheckedImage;

typedef enum { BUFFER_USE_READ, BUFFER_USE_WRITE, BUFFER_USE_FREE } BufferUse;

typedef struct {
    const void *value;               /* the address of a value, or a pointer that the host gave as it is */
    const struct HostBuffer *buffer; /* NULL unless the host gave a buffer that is not empty */
} CheckedArgument;

/* A launch that has passed the runtime's checks. Its arrays follow the metadata that load() gave. */
typedef struct {
    const struct CheckedImage *image;
    size_t kernel;
    const uint32_t *grid, *block, *shared_counts;
    const CheckedArgument *arguments;
    const kcc_hosted_launch *request;
    bool profile; /* Whether to profile. If so, races and reads of unwritten memory are not checked. */
} CheckedLaunch;

typedef struct kcc_checker {
    uint64_t version;
    /* Reads the environment. The session lasts as long as the process. */
    kcc_status (*start)(struct CheckSession **session);
    /* If `*memory` is NULL, allocates the buffer and stores its address there. Otherwise it uses the caller's
     * memory, and `watch` if that is not NULL. Returns NULL if memory runs out. */
    struct HostBuffer *(*add_buffer)(struct CheckSession *session, void **memory, size_t size,
                                     bool tracks_writes, kcc_watch *watch);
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
    /* As in <kcc/hosting.h>. */
    void (*begin_program)(struct CheckSession *session);
    void (*report)(struct CheckSession *session, const kcc_host_finding *finding);
    bool (*end_program)(struct CheckSession *session);
} Checker;

#define CHECKER_LIBRARY "libkcc-compiler.so.1"
#define CHECKER_SYMBOL "kcc_internal_checker"

#endif
