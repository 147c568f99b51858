/* Most work touches one run of bytes, so a set gets a bitmap only when it gets a gap. */
#include "hosts/cuda/runtime/checking/bytes.h"

#include "hosts/cuda/runtime/checking/findings.h"

#include <stdlib.h>

enum { WORD_BITS = 64 };

/* The bits that word `index` has of the run. */
static uint64_t word_of_run(size_t start, size_t end, size_t index)
{
    const size_t low = index * WORD_BITS;
    if (low + WORD_BITS <= start || low >= end)
        return 0;
    return (start > low ? UINT64_MAX << start % WORD_BITS : UINT64_MAX) &
           (end < low + WORD_BITS ? ~(UINT64_MAX << end % WORD_BITS) : UINT64_MAX);
}

static uint64_t word_at(const Bytes *bytes, size_t index)
{
    const uint64_t within = word_of_run(bytes->start, bytes->end, index);
    return within && bytes->words ? bytes->words[index - bytes->start / WORD_BITS] : within;
}

static void remake_bitmap(Bytes *bytes, size_t start, size_t word_count)
{
    uint64_t *words = checker_require(calloc(word_count, sizeof *words));
    for (size_t index = bytes->start / WORD_BITS; index * WORD_BITS < bytes->end; index++)
        words[index - start / WORD_BITS] = word_at(bytes, index);
    free(bytes->words);
    *bytes = (Bytes){start, bytes->end, words, word_count};
}

void bytes_add(Bytes *bytes, size_t start, size_t end)
{
    if (bytes->start == bytes->end)
        *bytes = (Bytes){.start = start, .end = end};
    const size_t low = start < bytes->start ? start : bytes->start,
                 high = end > bytes->end ? end : bytes->end;
    if (bytes->words || start > bytes->end || end < bytes->start) {
        const size_t needed = high / WORD_BITS - low / WORD_BITS + 1;
        if (!bytes->words || low < bytes->start || needed > bytes->word_count)
            remake_bitmap(bytes, low, 2 * needed);
        for (size_t index = start / WORD_BITS; index * WORD_BITS < end; index++)
            bytes->words[index - low / WORD_BITS] |= word_of_run(start, end, index);
    }
    bytes->start = low;
    bytes->end = high;
}

size_t bytes_first_common(const Bytes *one, const Bytes *other)
{
    const size_t start = one->start > other->start ? one->start : other->start;
    const size_t end = one->end < other->end ? one->end : other->end;
    for (size_t index = start / WORD_BITS; start < end && index * WORD_BITS < end; index++) {
        const uint64_t common = word_at(one, index) & word_at(other, index);
        if (common)
            return index * WORD_BITS + (size_t)__builtin_ctzll(common);
    }
    return NO_BYTE;
}

bool bytes_cover(const Bytes *whole, const Bytes *part)
{
    if (part->start < whole->start || part->end > whole->end)
        return false;
    for (size_t index = part->start / WORD_BITS; whole->words && index * WORD_BITS < part->end; index++)
        if (word_at(part, index) & ~word_at(whole, index))
            return false;
    return true;
}
