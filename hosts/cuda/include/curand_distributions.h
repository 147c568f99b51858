/* The device API of <curand_kernel.h>, over curand_generators.h. Kernels and host code both read it, so it
 * keeps to the rules in parser/library/headers.c, and has no directives. */

struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE; /* The word of `output` that comes next. */
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};

typedef curandStateXORWOW curandState;
typedef curandStateXORWOW curandState_t;
typedef curandStateXORWOW curandStateXORWOW_t;
typedef curandStateMRG32k3a curandStateMRG32k3a_t;
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

/* ---- With curandStateXORWOW ---- */

inline __host__ __device__ unsigned curand(curandStateXORWOW *state) { return __kcc_xorwow_next(state); }

inline __host__ __device__ void skipahead(unsigned long long count, curandStateXORWOW *state)
{
    __kcc_xorwow_skip(count, state);
}

inline __host__ __device__ void skipahead_sequence(unsigned long long count, curandStateXORWOW *state)
{
    __kcc_xorwow_skip_subsequences(count, state);
}

inline __host__ __device__ void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStateXORWOW *state)
{
    curandStateXORWOW start = __kcc_xorwow_seed(seed);
    __kcc_xorwow_skip_subsequences(subsequence, &start);
    __kcc_xorwow_skip(offset, &start);
    *state = start;
}

inline __host__ __device__ double curand_uniform_double(curandStateXORWOW *state)
{
    const unsigned low = curand(state), high = curand(state);
    return __kcc_uniform_double(low, high);
}

/* ---- With curandStateMRG32k3a ---- */

inline __host__ __device__ unsigned curand(curandStateMRG32k3a *state) { return __kcc_mrg_bits(state); }

inline __host__ __device__ void skipahead(unsigned long long count, curandStateMRG32k3a *state)
{
    __kcc_mrg_skip(count, state);
}

inline __host__ __device__ void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a *state)
{
    __kcc_mrg_skip_subsequences(count, state);
}

inline __host__ __device__ void skipahead_sequence(unsigned long long count, curandStateMRG32k3a *state)
{
    __kcc_mrg_skip_sequences(count, state);
}

inline __host__ __device__ void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStateMRG32k3a *state)
{
    curandStateMRG32k3a start = __kcc_mrg_seed(seed);
    __kcc_mrg_skip_subsequences(subsequence, &start);
    __kcc_mrg_skip(offset, &start);
    *state = start;
}

inline __host__ __device__ float curand_uniform(curandStateMRG32k3a *state)
{
    return (float)__kcc_mrg_uniform(state);
}
inline __host__ __device__ double curand_uniform_double(curandStateMRG32k3a *state)
{
    return __kcc_mrg_uniform(state);
}

inline __host__ __device__ float2 curand_normal2(curandStateMRG32k3a *state)
{
    const float first = curand_uniform(state), second = curand_uniform(state);
    return __kcc_mrg_normals(first, second);
}

/* ---- With curandStatePhilox4_32_10 ---- */

/* Adds to each half of the counter, of which the upper numbers the subsequences. */
inline __host__ __device__ void __kcc_philox_advance(unsigned long long lower, unsigned long long upper,
                                                     curandStatePhilox4_32_10 *state)
{
    const uint4 old = state->ctr;
    const unsigned long long low = (((unsigned long long)old.y << 32) | old.x) + lower;
    const unsigned long long high = (((unsigned long long)old.w << 32) | old.z) + upper + (low < lower);
    state->ctr = make_uint4((unsigned)low, (unsigned)(low >> 32), (unsigned)high, (unsigned)(high >> 32));
    state->output = __kcc_philox(state->ctr, state->key);
}

inline __host__ __device__ unsigned curand(curandStatePhilox4_32_10 *state)
{
    const uint4 words = state->output;
    const unsigned next = state->STATE;
    state->STATE = (next + 1) % 4;
    if (next == 3)
        __kcc_philox_advance(1, 0, state);
    return next == 0 ? words.x : next == 1 ? words.y : next == 2 ? words.z : words.w;
}

inline __host__ __device__ uint4 curand4(curandStatePhilox4_32_10 *state)
{
    uint4 words = state->output;
    __kcc_philox_advance(1, 0, state);
    uint4 later = state->output;
    for (unsigned used = 0; used < state->STATE; used++) {
        words = make_uint4(words.y, words.z, words.w, later.x);
        later = make_uint4(later.y, later.z, later.w, 0);
    }
    return words;
}

inline __host__ __device__ void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state)
{
    const unsigned next = state->STATE + (unsigned)(count % 4);
    state->STATE = next % 4;
    __kcc_philox_advance(count / 4 + next / 4, 0, state);
}

inline __host__ __device__ void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10 *state)
{
    __kcc_philox_advance(0, count, state);
}

inline __host__ __device__ void curand_init(unsigned long long seed, unsigned long long subsequence,
                                            unsigned long long offset, curandStatePhilox4_32_10 *state)
{
    curandStatePhilox4_32_10 start = {};
    start.key = make_uint2((unsigned)seed, (unsigned)(seed >> 32));
    start.STATE = (unsigned)(offset % 4);
    __kcc_philox_advance(offset / 4, subsequence, &start);
    *state = start;
}

/* It has only 32 random bits, as NVIDIA's has. */
inline __host__ __device__ double curand_uniform_double(curandStatePhilox4_32_10 *state)
{
    return (curand(state) + 1.0) / 4294967296.0;
}

inline __host__ __device__ float4 curand_uniform4(curandStatePhilox4_32_10 *state)
{
    const uint4 words = curand4(state);
    return make_float4(__kcc_uniform(words.x), __kcc_uniform(words.y), __kcc_uniform(words.z),
                       __kcc_uniform(words.w));
}

inline __host__ __device__ double2 curand_uniform2_double(curandStatePhilox4_32_10 *state)
{
    const uint4 words = curand4(state);
    return make_double2(__kcc_uniform_double(words.x, words.y), __kcc_uniform_double(words.z, words.w));
}

inline __host__ __device__ double4 curand_uniform4_double(curandStatePhilox4_32_10 *state)
{
    const double2 first = curand_uniform2_double(state), second = curand_uniform2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

inline __host__ __device__ float4 curand_normal4(curandStatePhilox4_32_10 *state)
{
    const uint4 words = curand4(state);
    const float2 first = __kcc_normals(words.x, words.y), second = __kcc_normals(words.z, words.w);
    return make_float4(first.x, first.y, second.x, second.y);
}

inline __host__ __device__ double2 curand_normal2_double(curandStatePhilox4_32_10 *state)
{
    const double2 uniform = curand_uniform2_double(state);
    return __kcc_normals_double(uniform.x, uniform.y);
}

inline __host__ __device__ double4 curand_normal4_double(curandStatePhilox4_32_10 *state)
{
    const double2 first = curand_normal2_double(state), second = curand_normal2_double(state);
    return make_double4(first.x, first.y, second.x, second.y);
}

inline __host__ __device__ float4 curand_log_normal4(curandStatePhilox4_32_10 *state, float mean,
                                                     float deviation)
{
    const float4 normal = curand_normal4(state);
    return make_float4(expf(mean + deviation * normal.x), expf(mean + deviation * normal.y),
                       expf(mean + deviation * normal.z), expf(mean + deviation * normal.w));
}

inline __host__ __device__ double4 curand_log_normal4_double(curandStatePhilox4_32_10 *state, double mean,
                                                             double deviation)
{
    const double4 normal = curand_normal4_double(state);
    return make_double4(exp(mean + deviation * normal.x), exp(mean + deviation * normal.y),
                        exp(mean + deviation * normal.z), exp(mean + deviation * normal.w));
}

/* ---- Any generator that has no overload above ---- */

template <class State> __host__ __device__ float curand_uniform(State *state)
{
    return __kcc_uniform(curand(state));
}

template <class State> __host__ __device__ float2 curand_normal2(State *state)
{
    const unsigned first = curand(state), second = curand(state);
    return __kcc_normals(first, second);
}

template <class State> __host__ __device__ double2 curand_normal2_double(State *state)
{
    const double first = curand_uniform_double(state), second = curand_uniform_double(state);
    return __kcc_normals_double(first, second);
}

template <class State>
__host__ __device__ float2 curand_log_normal2(State *state, float mean, float deviation)
{
    const float2 normal = curand_normal2(state);
    return make_float2(expf(mean + deviation * normal.x), expf(mean + deviation * normal.y));
}

template <class State>
__host__ __device__ double2 curand_log_normal2_double(State *state, double mean, double deviation)
{
    const double2 normal = curand_normal2_double(state);
    return make_double2(exp(mean + deviation * normal.x), exp(mean + deviation * normal.y));
}

/* Values come in pairs, and the state keeps the second. Its flag says of which distribution that is. */
template <class Real, class Draw>
__host__ __device__ Real __kcc_one_of_pair(int &flag, Real &kept, int distribution, Draw draw)
{
    if (flag == distribution) {
        flag = 0;
        return kept;
    }
    const auto pair = draw();
    flag = distribution;
    kept = pair.y;
    return pair.x;
}

template <class State> __host__ __device__ float curand_normal(State *state)
{
    return __kcc_one_of_pair(state->boxmuller_flag, state->boxmuller_extra, 1,
                             [=] { return curand_normal2(state); });
}

template <class State> __host__ __device__ double curand_normal_double(State *state)
{
    return __kcc_one_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double, 1,
                             [=] { return curand_normal2_double(state); });
}

template <class State> __host__ __device__ float curand_log_normal(State *state, float mean, float deviation)
{
    return __kcc_one_of_pair(state->boxmuller_flag, state->boxmuller_extra, 2,
                             [=] { return curand_log_normal2(state, mean, deviation); });
}

template <class State>
__host__ __device__ double curand_log_normal_double(State *state, double mean, double deviation)
{
    return __kcc_one_of_pair(state->boxmuller_flag_double, state->boxmuller_extra_double, 2,
                             [=] { return curand_log_normal2_double(state, mean, deviation); });
}
