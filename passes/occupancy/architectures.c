/* The table of architectures.
 *
 * NVIDIA's figures follow the toolkit's cuda_occupancy.h, which the tests compare them with. AMD's follow
 * LLVM's AMDGPU back end; an RDNA unit is a pair of compute units running waves of 32. Apple publishes limits
 * for a threadgroup, and nothing about how they share a core.
 */
#include "passes/occupancy/architectures.h"

#include "support/text.h"

#include <string.h>

enum { KIB = 1024, CUDA_STATIC_LIMIT = 48 * KIB };

static const uint16_t volta[] = {0, 8, 16, 32, 64, 96};
static const uint16_t turing[] = {32, 64};
static const uint16_t ampere_on[] = {0, 8, 16, 32, 64, 100, 132, 164, 196, 228};

#define NVIDIA(label, block_kib, unit_kib, reserved, granule, splits, warps, blocks, parts, block_registers) \
    {.name = (label),                                                                                        \
     .vendor = VENDOR_NVIDIA,                                                                                \
     .shared_per_block = (block_kib) * KIB,                                                                  \
     .threads_per_block = 1024,                                                                              \
     .warp_size = 32,                                                                                        \
     .shared_per_unit = (unit_kib) * KIB,                                                                    \
     .shared_reserved = (reserved),                                                                          \
     .shared_granule = (granule),                                                                            \
     .carve_outs = (splits),                                                                                 \
     .warps_per_unit = (warps),                                                                              \
     .blocks_per_unit = (blocks),                                                                            \
     .partitions = (parts),                                                                                  \
     .registers_per_partition = 2048 / (parts),                                                              \
     .register_granule = 8,                                                                                  \
     .registers_per_thread = 255,                                                                            \
     .registers_per_block = (block_registers)}

#define AMD(label, block_kib, unit_kib, granule, wave, waves, blocks, registers, step, thread_registers) \
    {.name = (label),                                                                                    \
     .vendor = VENDOR_AMD,                                                                               \
     .shared_per_block = (block_kib) * KIB,                                                              \
     .threads_per_block = 1024,                                                                          \
     .warp_size = (wave),                                                                                \
     .shared_per_unit = (unit_kib) * KIB,                                                                \
     .shared_granule = (granule),                                                                        \
     .warps_per_unit = (waves),                                                                          \
     .blocks_per_unit = (blocks),                                                                        \
     .partitions = 4,                                                                                    \
     .registers_per_partition = (registers),                                                             \
     .register_granule = (step),                                                                         \
     .registers_per_thread = (thread_registers)}

#define APPLE(label, block_bytes, threads) \
    {.name = (label),                      \
     .vendor = VENDOR_APPLE,               \
     .shared_per_block = (block_bytes),    \
     .threads_per_block = (threads),       \
     .warp_size = 32,                      \
     .shared_granule = 16}

/* clang-format off */
static const Architecture architectures[] = {
    /*               KiB a        reserved       carve-     a unit's      parti- registers
     *               block unit   bytes granule  outs       warps blocks  tions  a block */
    NVIDIA("sm_50",   48,   64,      0,  256,    NULL,       64,   32,     4,    65536),
    NVIDIA("sm_52",   48,   96,      0,  256,    NULL,       64,   32,     4,    65536),
    NVIDIA("sm_53",   48,   64,      0,  256,    NULL,       64,   32,     4,    32768),
    NVIDIA("sm_60",   48,   64,      0,  256,    NULL,       64,   32,     2,    65536),
    NVIDIA("sm_61",   48,   96,      0,  256,    NULL,       64,   32,     4,    65536),
    NVIDIA("sm_62",   48,   64,      0,  256,    NULL,       64,   32,     4,    32768),
    NVIDIA("sm_70",   96,   96,      0,  256,    volta,      64,   32,     4,    65536),
    NVIDIA("sm_72",   96,   96,      0,  256,    volta,      64,   32,     4,    65536),
    NVIDIA("sm_75",   64,   64,      0,  256,    turing,     32,   16,     4,    65536),
    NVIDIA("sm_80",  163,  164,   1024,  128,    ampere_on,  64,   32,     4,    65536),
    NVIDIA("sm_86",   99,  100,   1024,  128,    ampere_on,  48,   16,     4,    65536),
    NVIDIA("sm_87",  163,  164,   1024,  128,    ampere_on,  48,   16,     4,    65536),
    NVIDIA("sm_88",   99,  100,   1024,  128,    ampere_on,  48,   16,     4,    65536),
    NVIDIA("sm_89",   99,  100,   1024,  128,    ampere_on,  48,   24,     4,    65536),
    NVIDIA("sm_90",  227,  228,   1024,  128,    ampere_on,  64,   32,     4,    65536),
    NVIDIA("sm_100", 227,  228,   1024,  128,    ampere_on,  64,   32,     4,    65536),
    NVIDIA("sm_103", 227,  228,   1024,  128,    ampere_on,  64,   32,     4,    65536),
    NVIDIA("sm_110", 227,  228,   1024,  128,    ampere_on,  48,   24,     4,    65536),
    NVIDIA("sm_120",  99,  100,   1024,  128,    ampere_on,  48,   24,     4,    65536),
    NVIDIA("sm_121",  99,  100,   1024,  128,    ampere_on,  48,   24,     4,    65536),

    /*               KiB a                 wave   a unit's      vector registers
     *               block unit   granule  size   waves blocks  a lane granule a thread */
    AMD("gfx906",     64,   64,    512,    64,     40,   16,     256,    4,    256),
    AMD("gfx908",     64,   64,    512,    64,     40,   16,     256,    4,    256),
    AMD("gfx90a",     64,   64,    512,    64,     32,   16,     512,    8,    512),
    AMD("gfx942",     64,   64,    512,    64,     32,   16,     512,    8,    512),
    AMD("gfx950",    160,  160,   1280,    64,     32,   16,     512,    8,    512),
    AMD("gfx1030",    64,  128,    512,    32,     64,   32,    1024,   16,    256),
    AMD("gfx1100",    64,  128,    512,    32,     64,   32,    1536,   24,    256),
    AMD("gfx1101",    64,  128,    512,    32,     64,   32,    1536,   24,    256),
    AMD("gfx1102",    64,  128,    512,    32,     64,   32,    1024,   16,    256),
    AMD("gfx1200",    64,  128,    512,    32,     64,   32,    1536,   24,    256),
    AMD("gfx1201",    64,  128,    512,    32,     64,   32,    1536,   24,    256),

    /*               a threadgroup's
     *               bytes   threads */
    APPLE("apple1",  16352,   512),
    APPLE("apple2",  16352,   512),
    APPLE("apple3",  16384,   512),
    APPLE("apple4",  32768,  1024),
    APPLE("apple5",  32768,  1024),
    APPLE("apple6",  32768,  1024),
    APPLE("apple7",  32768,  1024),
    APPLE("apple8",  32768,  1024),
    APPLE("apple9",  32768,  1024),
    APPLE("apple10", 32768,  1024),
    APPLE("mac2",    32768,  1024),
};
/* clang-format on */

const Architecture *architecture_find(const char *name)
{
    for (size_t index = 0; index < COUNT_OF(architectures); index++) {
        const Architecture *architecture = &architectures[index];
        size_t length = strlen(architecture->name);
        if (strncmp(name, architecture->name, length) != 0)
            continue;
        const char *suffix = name + length;
        bool names_features = strcmp(suffix, "a") == 0 || strcmp(suffix, "f") == 0;
        if (!*suffix || (names_features && architecture->vendor == VENDOR_NVIDIA))
            return architecture;
    }
    return NULL;
}

const char *architecture_names(Context *context)
{
    Text names = {0};
    for (size_t index = 0; index < COUNT_OF(architectures); index++)
        text_format(context, &names, "%s%s", index ? ", " : "", architectures[index].name);
    return text_string(&names);
}

uint32_t architecture_static_limit(const Architecture *architecture)
{
    return architecture->vendor == VENDOR_NVIDIA ? CUDA_STATIC_LIMIT : architecture->shared_per_block;
}
