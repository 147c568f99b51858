/* The two standard checksums that guard metadata and cache entries against accidents. */
#ifndef KCC_RUNTIME_FORMAT_CHECKSUM_H
#define KCC_RUNTIME_FORMAT_CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* CRC-32, as zlib computes it. */
static inline uint32_t checksum_crc32(const void *bytes, size_t size)
{
    uint32_t remainder = UINT32_MAX;
    for (size_t index = 0; index < size; index++) {
        remainder ^= ((const unsigned char *)bytes)[index];
        for (int bit = 0; bit < 8; bit++)
            remainder = (remainder >> 1) ^ (remainder & 1 ? 0xedb88320u : 0);
    }
    return ~remainder;
}

/* 64-bit FNV-1a, continued from `hash`. */
#define CHECKSUM_FNV_START UINT64_C(0xcbf29ce484222325)
static inline uint64_t checksum_fnv(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t index = 0; index < size; index++)
        hash = (hash ^ ((const unsigned char *)bytes)[index]) * UINT64_C(0x100000001b3);
    return hash;
}

#endif
