/* Sizes are rounded up to classes, four for each power of two, and each class keeps its free blocks. Small
 * blocks are cut from shared mappings. A large block is a mapping, and is unmapped if too many lie idle.
 * Every mapping has a margin on both sides, which costs nothing until it is touched. */
#include "hosts/cuda/runtime/heap.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    MARGIN_BYTES = HUGE_PAGE_BYTES,
    SMALLEST_LARGE_BYTES = HUGE_PAGE_BYTES,
    SHARED_MAPPING_BYTES = 16 * HUGE_PAGE_BYTES,
    MOST_IDLE_LARGE_BYTES = 256 << 20,
    /* Large blocks that start at one offset in their huge pages would fight over the same cache sets. */
    STAGGER_BYTES = 4096 + 3 * HEAP_ALIGNMENT,
    STAGGER_STEPS = 16,
    CLASS_COUNT = 4 * 64,
};

typedef struct FreeBlock {
    struct FreeBlock *next;
    void *start;
} FreeBlock;

static FreeBlock *free_blocks[CLASS_COUNT];
static size_t idle_large_bytes;

static size_t round_up(size_t value, size_t power_of_two)
{
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

static size_t lower_to_limit(size_t bytes, const char *path)
{
    char text[32] = "";
    FILE *file = fopen(path, "re");
    const size_t limit = file && fgets(text, sizeof text, file) ? strtoull(text, NULL, 10) : 0;
    if (file)
        fclose(file);
    return limit && limit < bytes ? limit : bytes;
}

size_t heap_capacity(void)
{
    static size_t capacity;
    if (!capacity) {
        size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
        bytes = lower_to_limit(bytes, "/sys/fs/cgroup/memory.max");
        bytes = lower_to_limit(bytes, "/sys/fs/cgroup/memory/memory.limit_in_bytes");
        capacity = round_up(bytes / 4 * 3, HUGE_PAGE_BYTES);
    }
    return capacity;
}

/* Rounds `size` up to its class, and returns that class's list. */
static FreeBlock **classify(size_t *size)
{
    *size = round_up(*size, HEAP_ALIGNMENT);
    const int step_bits = 63 - __builtin_clzll(*size - 1) - 2;
    *size = round_up(*size, (size_t)1 << step_bits);
    return &free_blocks[4 * (size_t)step_bits + (*size >> step_bits) - 5];
}

static size_t mapping_bytes(size_t size)
{
    return MARGIN_BYTES + round_up(size, HUGE_PAGE_BYTES) + MARGIN_BYTES;
}

/* Returns the address after the first margin, which is aligned to a huge page. */
static char *map_with_margins(size_t size)
{
    const size_t bytes = mapping_bytes(size);
    char *loose = mmap(NULL, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (loose == MAP_FAILED)
        return NULL;
    const size_t lead = -(uintptr_t)loose % HUGE_PAGE_BYTES;
    if (lead)
        munmap(loose, lead);
    munmap(loose + lead + bytes, HUGE_PAGE_BYTES - lead);
    return loose + lead + MARGIN_BYTES;
}

static void *take_large(size_t size)
{
    static size_t count;
    char *start = map_with_margins(size);
    if (!start)
        return NULL;
    madvise(start, size, MADV_HUGEPAGE);
    return start + count++ % STAGGER_STEPS * STAGGER_BYTES;
}

static void *take_small(size_t size)
{
    static char *next;
    static size_t rest;
    size += HEAP_ALIGNMENT; /* a gap, which also staggers the blocks */
    if (rest < size) {
        char *start = map_with_margins(SHARED_MAPPING_BYTES);
        if (!start)
            return NULL;
        next = start;
        rest = SHARED_MAPPING_BYTES;
    }
    rest -= size;
    next += size;
    return next - size;
}

void *heap_take(size_t size)
{
    const size_t asked = size;
    FreeBlock **list = classify(&size), *block = *list;
    if (!block)
        return size < SMALLEST_LARGE_BYTES ? take_small(size) : take_large(size);
    void *start = block->start;
    *list = block->next;
    free(block);
    if (size >= SMALLEST_LARGE_BYTES)
        idle_large_bytes -= size;
    return memset(start, 0, asked);
}

void heap_give_back(void *start, size_t size)
{
    FreeBlock **list = classify(&size);
    if (size >= SMALLEST_LARGE_BYTES) {
        if (idle_large_bytes + size > MOST_IDLE_LARGE_BYTES) {
            munmap((char *)start - (uintptr_t)start % HUGE_PAGE_BYTES - MARGIN_BYTES, mapping_bytes(size));
            return;
        }
        idle_large_bytes += size;
    }
    FreeBlock *block = malloc(sizeof *block);
    if (block) {
        *block = (FreeBlock){*list, start};
        *list = block;
    }
}
