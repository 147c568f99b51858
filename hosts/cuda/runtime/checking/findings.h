/* The checker's lock, and the findings that are made while it is held. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CHECKING_FINDINGS_H
#define KCC_HOSTS_CUDA_RUNTIME_CHECKING_FINDINGS_H

#include "hosts/cuda/runtime/checking/checking.h"
#include "hosts/cuda/runtime/checking/places.h"

/* The profiler keeps device memory within the host's reach, and looks for none of the host's faults. */
static inline bool is_sanitizing(void)
{
    return cuda_context.mode == MODE_SANITIZE;
}

/* It guards the state of this folder, which a thread that faults uses without the context's lock. Unlocking
 * logs the findings that this thread has made. */
void checker_lock(void);
void checker_unlock(void);
bool checker_is_locked_here(void);
/* Ends the program if memory has run out. */
void *checker_require(void *memory) __attribute__((returns_nonnull));
/* A copy that lasts for good, and is the same for equal strings. NULL stays NULL. */
const char *checker_intern(const char *string);

typedef struct Finding Finding;

/* Both return or take NULL for a finding that has been made before: one of the same name and level at `place`
 * and `other`. The first note is for `other`, if that is not NULL. */
Finding *finding_make(const char *name, bool is_warning, Place *place, const Place *other, const char *format,
                      ...) __attribute__((format(printf, 5, 6)));
void finding_note(Finding *finding, Place *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
