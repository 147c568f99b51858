/* cuRAND's host API, with the numbers in the order in which NVIDIA's library gives them.
 *
 * A generator is thousands of lanes, each at the start of its own subsequence. The lanes take turns, and each
 * turn gives a group of values: four from Philox, and otherwise one, or a pair of normals. A call goes on
 * with the lane where the last call stopped.
 */
#include <curand.h>
#include <kcc_registration.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* This needs the headers above. */
#include <curand_generators.h>

enum { PHILOX_GROUP = 4 };

typedef union {
    struct curandStateXORWOW xorwow;
    struct curandStateMRG32k3a mrg;
    uint64_t philox_counter;
} Lane;

struct curandGenerator_st {
    curandRngType_t type;
    curandOrdering_t ordering;
    bool is_on_host;
    cudaStream_t stream;
    uint64_t seed;
    uint64_t
        offset;  /* It grows by one for each group, so a new seed alone does not start at the beginning. */
    Lane *lanes; /* NULL until numbers are needed, and again after an option changes. */
    size_t lane_count, next_lane;
    size_t used; /* How much of the next lane's group an earlier call, or the offset, has taken. */
};

typedef struct {
    enum { BITS, UNIFORM, NORMAL, LOG_NORMAL } shape;
    bool is_double;
    double mean, deviation;
} Distribution;

typedef union {
    unsigned bits[PHILOX_GROUP];
    float floats[PHILOX_GROUP];
    double doubles[PHILOX_GROUP];
} Group;

/* ---- Lanes ---- */

static bool is_philox(curandGenerator_t generator)
{
    return generator->type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
}

static bool is_mrg(curandGenerator_t generator)
{
    return generator->type == CURAND_RNG_PSEUDO_MRG32K3A;
}

static void skip(curandGenerator_t generator, Lane *lane, uint64_t subsequences, uint64_t steps)
{
    if (is_philox(generator)) {
        lane->philox_counter += steps;
    } else if (is_mrg(generator)) {
        __kcc_mrg_skip_subsequences(subsequences, &lane->mrg);
        __kcc_mrg_skip(steps, &lane->mrg);
    } else {
        __kcc_xorwow_skip_subsequences(subsequences, &lane->xorwow);
        __kcc_xorwow_skip(steps, &lane->xorwow);
    }
}

static bool start_lanes(curandGenerator_t generator)
{
    const bool is_legacy = generator->ordering == CURAND_ORDERING_PSEUDO_LEGACY;
    const size_t count = is_philox(generator) ? 65536 : is_mrg(generator) && !is_legacy ? 81920 : 4096;
    const size_t group = is_philox(generator) ? PHILOX_GROUP : 1;
    generator->lanes = malloc(count * sizeof(Lane));
    if (!generator->lanes)
        return false;
    generator->lane_count = count;
    generator->next_lane = generator->offset / group % count;
    generator->used = generator->offset % group;

    Lane lane = is_philox(generator) ? (Lane){.philox_counter = 0}
                : is_mrg(generator)  ? (Lane){.mrg = __kcc_mrg_seed(generator->seed)}
                                     : (Lane){.xorwow = __kcc_xorwow_seed(generator->seed)};
    skip(generator, &lane, 0, generator->offset / group / count);
    for (size_t index = 0; index < count; index++) {
        generator->lanes[index] = lane;
        skip(generator, &generator->lanes[index], 0, index < generator->next_lane);
        skip(generator, &lane, 1, 0);
    }
    return true;
}

static curandStatus_t restart(curandGenerator_t generator)
{
    free(generator->lanes);
    generator->lanes = NULL;
    return CURAND_STATUS_SUCCESS;
}

/* ---- One lane's turn ---- */

static void draw_mrg(struct curandStateMRG32k3a *state, const Distribution *distribution, size_t count,
                     Group *group)
{
    for (size_t index = 0; index < count; index++)
        if (distribution->shape == BITS)
            group->bits[index] = __kcc_mrg_bits(state);
        else if (distribution->is_double)
            group->doubles[index] = __kcc_mrg_uniform(state);
        else
            group->floats[index] = (float)__kcc_mrg_uniform(state);
}

static void draw_words(curandGenerator_t generator, size_t count, unsigned *words)
{
    Lane *lane = &generator->lanes[generator->next_lane];
    for (size_t index = 0; index < count;) {
        if (!is_philox(generator)) {
            words[index++] = __kcc_xorwow_next(&lane->xorwow);
            continue;
        }
        const uint64_t counter = lane->philox_counter++;
        const uint4 block = __kcc_philox((uint4){counter, counter >> 32, generator->next_lane, 0},
                                         (uint2){generator->seed, generator->seed >> 32});
        words[index++] = block.x;
        words[index++] = block.y;
        words[index++] = block.z;
        words[index++] = block.w;
    }
}

static float scale_normal(const Distribution *distribution, float normal)
{
    const float value = (float)distribution->mean + (float)distribution->deviation * normal;
    return distribution->shape == LOG_NORMAL ? expf(value) : value;
}

static double scale_normal_double(const Distribution *distribution, double normal)
{
    const double value = distribution->mean + distribution->deviation * normal;
    return distribution->shape == LOG_NORMAL ? exp(value) : value;
}

static void draw(curandGenerator_t generator, const Distribution *distribution, size_t count, Group *group)
{
    unsigned words[2 * PHILOX_GROUP] = {0};
    if (is_mrg(generator)) {
        draw_mrg(&generator->lanes[generator->next_lane].mrg, distribution, count, group);
    } else {
        draw_words(generator, distribution->is_double ? 2 * count : count, words);
        for (size_t index = 0; index < count; index++)
            if (distribution->shape == BITS)
                group->bits[index] = words[index];
            else if (distribution->is_double)
                group->doubles[index] = __kcc_uniform_double(words[2 * index], words[2 * index + 1]);
            else
                group->floats[index] = __kcc_uniform(words[index]);
    }

    for (size_t index = 0; distribution->shape >= NORMAL && index < count; index += 2) {
        if (distribution->is_double) {
            const double2 pair = __kcc_normals_double(group->doubles[index], group->doubles[index + 1]);
            group->doubles[index] = scale_normal_double(distribution, pair.x);
            group->doubles[index + 1] = scale_normal_double(distribution, pair.y);
        } else {
            const float2 pair = is_mrg(generator)
                                    ? __kcc_mrg_normals(group->floats[index], group->floats[index + 1])
                                    : __kcc_normals(words[index], words[index + 1]);
            group->floats[index] = scale_normal(distribution, pair.x);
            group->floats[index + 1] = scale_normal(distribution, pair.y);
        }
    }
}

/* ---- Filling a buffer ---- */

static void fill(curandGenerator_t generator, const Distribution *distribution, void *output, size_t count)
{
    const size_t size = is_philox(generator) ? PHILOX_GROUP : distribution->shape >= NORMAL ? 2 : 1;
    for (size_t done = 0; done < count;) {
        Lane *lane = &generator->lanes[generator->next_lane];
        const uint64_t philox_counter = lane->philox_counter;
        Group group = {0};
        draw(generator, distribution, size, &group);
        for (; generator->used < size && done < count; generator->used++, done++)
            if (distribution->is_double)
                ((double *)output)[done] = group.doubles[generator->used];
            else
                ((unsigned *)output)[done] = group.bits[generator->used];
        if (generator->used < size) {
            /* The next call draws this group again, and takes the rest of it. */
            lane->philox_counter = philox_counter;
            break;
        }
        generator->used = 0;
        generator->offset++;
        if (++generator->next_lane == generator->lane_count)
            generator->next_lane = 0;
    }
}

static curandStatus_t generate(const char *name, curandGenerator_t generator, void *output, size_t count,
                               Distribution distribution)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (distribution.shape >= NORMAL && count % 2 && !is_philox(generator))
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (count > SIZE_MAX / sizeof(double))
        return CURAND_STATUS_OUT_OF_RANGE;
    if (!generator->lanes && !start_lanes(generator))
        return CURAND_STATUS_ALLOCATION_FAILED;
    if (generator->is_on_host || count == 0) {
        fill(generator, &distribution, output, count);
        return CURAND_STATUS_SUCCESS;
    }

    if (__kcc_begin_work(name, generator->stream) != cudaSuccess)
        return CURAND_STATUS_PREEXISTING_FAILURE;
    const size_t bytes = count * (distribution.is_double ? sizeof(double) : sizeof(float));
    const bool is_valid = __kcc_work_touches("output", output, bytes, bytes, 1, true);
    if (is_valid)
        fill(generator, &distribution, output, count);
    __kcc_end_work();
    return is_valid ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned *output, size_t count)
{
    return generate(__func__, generator, output, count, (Distribution){.shape = BITS});
}

#define DISTRIBUTIONS(Real, suffix, is_double)                                                              \
    curandStatus_t curandGenerateUniform##suffix(curandGenerator_t generator, Real *output, size_t count)   \
    {                                                                                                       \
        return generate(__func__, generator, output, count, (Distribution){UNIFORM, is_double, 0, 0});      \
    }                                                                                                       \
    curandStatus_t curandGenerateNormal##suffix(curandGenerator_t generator, Real *output, size_t count,    \
                                                Real mean, Real deviation)                                  \
    {                                                                                                       \
        return generate(__func__, generator, output, count,                                                 \
                        (Distribution){NORMAL, is_double, mean, deviation});                                \
    }                                                                                                       \
    curandStatus_t curandGenerateLogNormal##suffix(curandGenerator_t generator, Real *output, size_t count, \
                                                   Real mean, Real deviation)                               \
    {                                                                                                       \
        return generate(__func__, generator, output, count,                                                 \
                        (Distribution){LOG_NORMAL, is_double, mean, deviation});                            \
    }

DISTRIBUTIONS(float, , false)
DISTRIBUTIONS(double, Double, true)

/* ---- Generators and their options ---- */

static curandStatus_t create(curandGenerator_t *generator, curandRngType_t type, bool is_on_host)
{
    if (!generator)
        return CURAND_STATUS_INITIALIZATION_FAILED;
    *generator = NULL;
    if (type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW &&
        type != CURAND_RNG_PSEUDO_MRG32K3A && type != CURAND_RNG_PSEUDO_PHILOX4_32_10) {
        /* Many programs never look at the status. */
        fprintf(stderr,
                "kcc: error: cuRAND's generator type %d is not supported; there are XORWOW, MRG32K3A and "
                "PHILOX4_32_10\n",
                (int)type);
        return CURAND_STATUS_TYPE_ERROR;
    }
    *generator = malloc(sizeof **generator);
    if (!*generator)
        return CURAND_STATUS_ALLOCATION_FAILED;
    **generator = (struct curandGenerator_st){
        .type = type, .ordering = CURAND_ORDERING_PSEUDO_DEFAULT, .is_on_host = is_on_host};
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandCreateGenerator(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t *generator, curandRngType_t type)
{
    return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    free(generator->lanes);
    free(generator);
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (seed == generator->seed)
        return CURAND_STATUS_SUCCESS;
    generator->seed = seed;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    generator->offset = offset;
    return restart(generator);
}

curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (ordering == CURAND_ORDERING_PSEUDO_SEEDED)
        fputs("kcc: error: CURAND_ORDERING_PSEUDO_SEEDED is not supported\n", stderr);
    /* The dynamic order is left to each GPU, so any will do. */
    if (ordering != CURAND_ORDERING_PSEUDO_BEST && ordering != CURAND_ORDERING_PSEUDO_DEFAULT &&
        ordering != CURAND_ORDERING_PSEUDO_LEGACY &&
        (ordering != CURAND_ORDERING_PSEUDO_DYNAMIC || generator->is_on_host))
        return CURAND_STATUS_OUT_OF_RANGE;
    if (ordering == generator->ordering)
        return CURAND_STATUS_SUCCESS;
    generator->ordering = ordering;
    return restart(generator);
}

curandStatus_t curandGenerateSeeds(curandGenerator_t generator)
{
    if (!generator)
        return CURAND_STATUS_NOT_INITIALIZED;
    restart(generator);
    return start_lanes(generator) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
}

curandStatus_t curandGetVersion(int *version)
{
    if (!version)
        return CURAND_STATUS_OUT_OF_RANGE;
    *version = CURAND_VERSION;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandGetProperty(libraryPropertyType property, int *value)
{
    static const int parts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
    if (!value || (unsigned)property > PATCH_LEVEL)
        return CURAND_STATUS_OUT_OF_RANGE;
    *value = parts[property];
    return CURAND_STATUS_SUCCESS;
}
