/* The disk cache of compiled GPU code. It never fails: whatever goes wrong is a miss. */
#ifndef KCC_RUNTIME_CACHE_H
#define KCC_RUNTIME_CACHE_H

#include <stdbool.h>
#include <stddef.h>

/* Everything that affects the compiled code. */
typedef struct {
    const char *compiler; /* the device and the versions of its driver and compiler */
    const char *options;
    const char *source;
} CacheKey;

bool cache_is_enabled(void);
/* Returns memory for free(), or NULL. */
void *cache_fetch(const CacheKey *key, size_t *size);
void cache_store(const CacheKey *key, const void *binary, size_t size);

#endif
