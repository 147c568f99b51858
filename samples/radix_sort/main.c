/* Sorts keys with the three kernels of radix_sort.k, and checks the result against qsort(). */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "radix_sort.h"

enum {
    KEYS = 1000,
    DIGIT_BITS = 4,
    BLOCKS = (KEYS + KCC_BLOCK_THREADS_radix_sort_count - 1) / KCC_BLOCK_THREADS_radix_sort_count,
    COUNTS = BLOCKS << DIGIT_BITS,
};

static void check(kcc_status status)
{
    if (status == KCC_OK)
        return;
    /* Under KCC_DEVICE=sanitize, a finding has been printed already. */
    fprintf(stderr, "radix_sort: %s\n",
            status == KCC_ERROR_FINDING ? "a kernel is faulty" : kcc_last_error());
    exit(EXIT_FAILURE);
}

static void sort_on_device(kcc_device *device, uint32_t *keys)
{
    kcc_buffer *from, *to, *counts, *starts;
    check(kcc_upload(device, keys, KEYS * sizeof *keys, &from));
    check(kcc_allocate(device, KEYS * sizeof *keys, &to));
    check(kcc_allocate(device, COUNTS * sizeof *keys, &counts));
    check(kcc_allocate(device, COUNTS * sizeof *keys, &starts));
    const kcc_launch every_key = {.grid = {BLOCKS}}, one_block = {.grid = {1}};
    for (uint32_t shift = 0; shift < 32; shift += DIGIT_BITS) {
        check(radix_sort_count(device, every_key, from, counts, KEYS, shift));
        check(radix_sort_scan(device, one_block, counts, starts, COUNTS));
        check(radix_sort_scatter(device, every_key, from, starts, to, KEYS, shift));
        kcc_buffer *sorted = to;
        to = from;
        from = sorted;
    }
    check(kcc_download(from, keys, KEYS * sizeof *keys));
    kcc_free(from);
    kcc_free(to);
    kcc_free(counts);
    kcc_free(starts);
}

static int compare_keys(const void *left, const void *right)
{
    const uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

int main(void)
{
    uint32_t keys[KEYS], expected[KEYS];
    for (uint32_t i = 0; i < KEYS; i++)
        keys[i] = expected[i] = (i + 1) * (i + 1) * 2654435761U;
    qsort(expected, KEYS, sizeof *expected, compare_keys);

    kcc_device *device;
    check(kcc_open(NULL, &device));
    sort_on_device(device, keys);
    const int is_sorted = memcmp(keys, expected, sizeof keys) == 0;
    printf("%d keys on %s: %s\n", KEYS, kcc_describe(device)->name, is_sorted ? "sorted" : "WRONG");
    kcc_close(device);
    return is_sorted ? EXIT_SUCCESS : EXIT_FAILURE;
}
