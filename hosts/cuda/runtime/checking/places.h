/* Places in the host's source. Taking one is cheap, and its line is looked up only for a finding.
 * All these calls need the checker's lock. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CHECKING_PLACES_H
#define KCC_HOSTS_CUDA_RUNTIME_CHECKING_PLACES_H

#include <stdint.h>

typedef struct Place Place;

typedef struct {
    const char *file; /* interned; NULL if the line is unknown */
    uint32_t number;
} SourceLine;

/* Where the program has called the runtime. In a signal's handler, `fault` is the instruction that failed. */
Place *place_here(const void *fault);
Place *place_at(const char *file, uint32_t line);
/* `place` may be NULL. */
SourceLine place_line(Place *place);

#endif
