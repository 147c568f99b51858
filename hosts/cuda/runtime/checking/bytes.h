/* Sets of the bytes of one allocation. */
#ifndef KCC_HOSTS_CUDA_RUNTIME_CHECKING_BYTES_H
#define KCC_HOSTS_CUDA_RUNTIME_CHECKING_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All of a set lies from `start` up to `end`. Zeroed, it is empty. */
typedef struct {
    size_t start, end;
    /* NULL if the set has all those bytes. Else a bit for each, from the word that holds `start`, and then
     * spare words that are zero. Its owner frees it. */
    uint64_t *words;
    size_t word_count;
} Bytes;

#define NO_BYTE SIZE_MAX

/* It is quick if `start` is never below that of the set. */
void bytes_add(Bytes *bytes, size_t start, size_t end);
/* The first byte that both have, or NO_BYTE. */
size_t bytes_first_common(const Bytes *one, const Bytes *other);
bool bytes_cover(const Bytes *whole, const Bytes *part);

#endif
