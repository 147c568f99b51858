/* The memory that kernels may use, and the protection that keeps the host out of it. All these calls need the
 * checker's lock. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CHECKING_WATCHED_H
#define KCC_HOSTS_CUDA_RUNTIME_CHECKING_WATCHED_H

#include "hosts/cuda/runtime/checking/bytes.h"
#include "hosts/cuda/runtime/checking/findings.h"

typedef struct Watched {
    kcc_watch watch; /* first, so that the engine's calls can find the rest */
    MemoryKind kind;
    char *start;
    size_t size;
    char *mapping; /* which holds it and its margins; NULL if it is the program's own memory */
    size_t mapping_size;
    kcc_buffer *buffer;
    const char *variable; /* or NULL */
    Place *made, *freed;
    bool is_freed;
    bool is_blank; /* No byte is written, and `watch.unwritten` does not say so yet. */

    int protection; /* of the whole mapping, or PROTECTION_BY_PAGE */
    bool is_disturbed, is_busy, is_reached;
    struct Watched *next_disturbed; /* Its protection must be set again when no work is running. */
    struct Watched *next_busy;      /* It has a history. */
    struct Watched *next_reached;   /* The running launch uses it, */
    const char *parameter;          /* under this name. */
    Bytes touched[KCC_TOUCH_KINDS]; /* by that launch */
    struct Access *history;         /* the latest first */
} Watched;

enum { PAGE_BYTES = 4096, PROTECTION_BY_PAGE = -1 };

/* The one that holds the address or has it in its margins, even if it was freed of late; or NULL. */
Watched *watched_near(const void *address);
void watched_visit(void (*visit)(Watched *allocation, void *data), void *data);
void watched_protect(Watched *allocation, int protection);
/* Lets work at it, until watched_close_all(). */
void watched_open(Watched *allocation, int protection);
void watched_close_all(void);
/* Counts as written all the device memory that is open for writing. */
void watched_write_open(void);

/* The flags of its unwritten bytes, or NULL if all count as written. */
unsigned char *watched_flags(Watched *allocation);
void watched_mark_written(Watched *allocation, size_t offset, size_t size);

/* "device memory", "pinned memory" and so on. */
const char *watched_noun(const Watched *allocation);
/* Notes where it was made and freed. */
void watched_note(Finding *finding, const Watched *allocation);

/* launches.c */
void launch_reaches(kcc_watch *watch, const char *name);

#endif
