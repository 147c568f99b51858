/* cuRAND's three generators, in the common subset of C and C++: kernels, host code and libcurand all read
 * this. So it keeps to the rules in parser/library/headers.c, and has no directives.
 *
 * XORWOW and MRG32k3a are linear. So n steps are the polynomial x^n, taken modulo the characteristic
 * polynomial and applied to the state: see Haramoto and others, "Efficient jump ahead for F2-linear random
 * number generators". The layouts of the states, the seeding and the conversions to floats are those of
 * cuRAND.
 */

/* ---- XORWOW, from Marsaglia's "Xorshift RNGs" ---- */

struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};

/* A polynomial over GF(2), lowest term first, or the linear part of a state. */
struct __kcc_bits {
    unsigned word[5];
};

static inline __host__ __device__ void __kcc_xorshift(unsigned *v)
{
    const unsigned oldest = v[0] ^ (v[0] >> 2), newest = v[4];
    for (int index = 0; index < 4; index++)
        v[index] = v[index + 1];
    v[4] = oldest ^ (oldest << 1) ^ newest ^ (newest << 4);
}

static inline __host__ __device__ unsigned __kcc_xorwow_next(struct curandStateXORWOW *state)
{
    __kcc_xorshift(state->v);
    state->d += 362437;
    return state->d + state->v[4];
}

static inline __host__ __device__ void __kcc_times_x(unsigned *v)
{
    const unsigned characteristic[5] = {0x00060001, 0x08610030, 0x00062121, 0x0f3c0035, 0x00000f0e};
    const unsigned overflow = 0 - (v[4] >> 31);
    for (int index = 4; index > 0; index--)
        v[index] = ((v[index] << 1) | (v[index - 1] >> 31)) ^ (characteristic[index] & overflow);
    v[0] = (v[0] << 1) ^ (characteristic[0] & overflow);
}

/* Applies the polynomial to `v`, which is a state, or else another polynomial. */
static inline __host__ __device__ void __kcc_apply(struct __kcc_bits polynomial, unsigned *v, int is_state)
{
    unsigned sum[5] = {0, 0, 0, 0, 0}, term[5] = {v[0], v[1], v[2], v[3], v[4]};
    for (int word = 0; word < 5; word++) {
        const unsigned bits = polynomial.word[word];
        for (int bit = 0; bit < 32; bit++) {
            const unsigned mask = 0 - ((bits >> bit) & 1);
            for (int index = 0; index < 5; index++)
                sum[index] ^= term[index] & mask;
            if (is_state)
                __kcc_xorshift(term);
            else
                __kcc_times_x(term);
        }
    }
    for (int index = 0; index < 5; index++)
        v[index] = sum[index];
}

/* Makes the jump `count` times. */
static inline __host__ __device__ void __kcc_xorwow_jump(struct __kcc_bits jump, unsigned long long count,
                                                         unsigned *v)
{
    for (; count; count >>= 1) {
        if (count & 1)
            __kcc_apply(jump, v, 1);
        if (count > 1)
            __kcc_apply(jump, jump.word, 0);
    }
}

static inline __host__ __device__ void __kcc_xorwow_skip(unsigned long long count,
                                                         struct curandStateXORWOW *state)
{
    /* A jump costs as much as some hundreds of steps, so the low bits are stepped. This is x^128. */
    const struct __kcc_bits jump = {{0, 0, 0, 0, 1}};
    for (unsigned step = 0; step < count % 128; step++)
        __kcc_xorshift(state->v);
    __kcc_xorwow_jump(jump, count / 128, state->v);
    state->d += 362437 * (unsigned)count;
}

/* The jump over `digit` * 16^`place` subsequences of 2^67 steps, for digits from 1 to 15 and places below 5.
 */
static inline __host__ __device__ struct __kcc_bits __kcc_xorwow_leap(unsigned place, unsigned digit)
{
    static const unsigned leaps[5 * 15][5] = {
        {0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2},
        {0x5f39c379, 0x95e20ba6, 0x20e9ff72, 0x1244ce5e, 0xe8fd228f},
        {0xd34e34c8, 0x63486aa2, 0x7ff96712, 0xb90b6c6f, 0x02756bc3},
        {0xa7474d19, 0x37c549e0, 0x140877d2, 0x24c43924, 0xcd52ebec},
        {0x7d3f439f, 0xf2102b15, 0xaf1bed4b, 0xf6f1cfec, 0x1982ad53},
        {0x355e3fb6, 0x29467127, 0x7954e427, 0xd3a177eb, 0x65a68842},
        {0xe8f8402f, 0x251607a4, 0x973ac23c, 0xb54f78fc, 0x0e384edc},
        {0xe0360ec5, 0xb1c96c24, 0xdbb91766, 0x666ff5dc, 0xf19a7e52},
        {0xf4688790, 0x150b7bd8, 0xd8a4058b, 0xa544e815, 0x84f3cbe0},
        {0x376a36a3, 0x893d50f9, 0x3cca775c, 0x94188f5f, 0x1f7c8c1c},
        {0x6876703b, 0xae8bcf58, 0xeb4934b3, 0xbe2cf977, 0xe6c88e5a},
        {0xc7d2569f, 0xcea9dca7, 0x343a9caa, 0x9c4f3af0, 0xaf3023c5},
        {0x4860ac12, 0x281a7616, 0x95ec5753, 0x3b99123d, 0x299eb019},
        {0xc1e1cee4, 0x8773de1c, 0xef0edcaa, 0x957d6ecc, 0x6ca6ef04},
        {0x0a8843f8, 0x3c8b03b2, 0x2a9df47d, 0xa3aee006, 0xd33edbb5},
        {0xfcc8f692, 0x35aa698a, 0x04ebbf85, 0x448304b0, 0x082f3fd5},
        {0x48c289bd, 0xe851cf98, 0x845ad581, 0xfd70752a, 0x2c3e63f6},
        {0x1e21ea90, 0x66483ba4, 0x367e8d5a, 0x354ec274, 0xc46eebcf},
        {0xe502f5b3, 0x77859d31, 0x97e1cbb3, 0xea09047a, 0x61d5f37e},
        {0x1cee85c5, 0x5e20b31a, 0xae442891, 0xda5c599e, 0x2b5aa0dd},
        {0x09979962, 0xf7a2c5d6, 0x82c38e48, 0x80127a42, 0xf08a08b1},
        {0x5ec46d26, 0xd29b6df8, 0x199a9d07, 0x338f779e, 0xa948f8a9},
        {0xb89326d0, 0x5a8655a9, 0xfb6e98f5, 0x02102162, 0x7e6fcf6f},
        {0xcb2fec0e, 0x515a7310, 0x4f28da5a, 0x34eef0e3, 0x84aaaa48},
        {0x757560fb, 0x0383e791, 0xdff3e8ac, 0x40eed643, 0x6576f7aa},
        {0xfe9fb37d, 0xa4b61dc1, 0xac099770, 0x4f3b098b, 0x174cfea2},
        {0xb67196a6, 0x52d14ef3, 0xf4b8b94d, 0x8dd71586, 0x8c7c93b9},
        {0xbe76bf2a, 0xafa4810a, 0x739ddda6, 0x0afca9a7, 0x38c9742f},
        {0xa55bf292, 0x2ad932b8, 0x2a078539, 0x84515a78, 0x83ce2623},
        {0x673c6826, 0x7970589b, 0x50c4b02e, 0xf5833b5b, 0xba027595},
        {0xb3a15db4, 0xc6df3330, 0x1a8be751, 0xf1e4b221, 0x6bb61c05},
        {0x133de1d0, 0x361e4422, 0xc6131fcf, 0xd9719f45, 0x9658a164},
        {0x1cc3f658, 0x7367a8cd, 0x2de525a8, 0x3d325bb2, 0x11840690},
        {0x19e2bee8, 0xf8974218, 0x4e65536a, 0xa2570336, 0xe9b88082},
        {0x9670b020, 0xc8a19cea, 0x6f9a91dd, 0x88ff33fe, 0xfcacb8ce},
        {0x27c4ed23, 0x2ec72ef3, 0x9e4baf39, 0x9ef3a344, 0xc8f4977a},
        {0x00f5736e, 0xabfc9507, 0xa647616e, 0xb6902bab, 0xc732b131},
        {0x7863644b, 0x2a21ce84, 0x112e86f1, 0xed01ce0e, 0xba143e84},
        {0x5f388f5d, 0x8449c123, 0x0a764122, 0x56985ea6, 0x1546a43d},
        {0x28b544d7, 0x6d34c95f, 0x159159a7, 0x993487c7, 0x43b9e8a5},
        {0x35662364, 0xf51d2ce2, 0x304a7885, 0x1c7fce4d, 0x918fab4a},
        {0xb6413ee8, 0x465624d8, 0xbef4cb2b, 0x5e4f8afa, 0x7bca03cd},
        {0x5d5db0ed, 0xcc749900, 0x1f667c65, 0xdef695d4, 0x24433877},
        {0xbc9909a5, 0x75353d5e, 0x09d6f85a, 0x0544302d, 0xbaf6e3b8},
        {0x14c50bb1, 0x659d7c53, 0xdf8d6524, 0x23f1cc03, 0x93dfcf0a},
        {0x0e2cae2e, 0xd1011279, 0x58923768, 0x2bf650ba, 0xc985bcda},
        {0x213a286a, 0x6596b510, 0x6fc10eae, 0x38a13547, 0x11c7749e},
        {0xcbac929e, 0x0575f836, 0x676f5c22, 0xfd7e35af, 0x6c6d186b},
        {0x146281e7, 0xa45b4452, 0xafa8c695, 0x74a0ac94, 0x4b250e0a},
        {0x7cc3a30d, 0x7af6aba9, 0xb76a95b5, 0x7ede6bf3, 0x73ca3ea2},
        {0x0866032a, 0xcb8fbd43, 0x434a2e25, 0x76eaae6b, 0x13033bc8},
        {0x5bdf8040, 0x819445fe, 0x8e1b4143, 0x8fcbd027, 0xb6d68447},
        {0x2306bc52, 0x790f3b4c, 0x2fe473b9, 0xbc81d7c0, 0x093efe98},
        {0xbbf96040, 0x378d69ed, 0x818e3afd, 0xc933a401, 0xe1b3bd35},
        {0xe56a37b5, 0x7fbf623f, 0xb65ee777, 0x33ea8847, 0xda382be9},
        {0x5b985de7, 0xbc7a8575, 0xd49fdfc0, 0xaceac3d0, 0xabcc7c87},
        {0xdb2cf4c2, 0xb49a5412, 0x5c88dea9, 0xd999bf6c, 0xffe7924e},
        {0xa608a919, 0xc837eb1d, 0xacb40874, 0x30685f3e, 0x5071b091},
        {0x6dda9fe0, 0x9173054b, 0x9e61560a, 0x134264a2, 0xccaaed2c},
        {0x104ecff0, 0x2d271e74, 0x8406da7a, 0x5258916d, 0x7e87f982},
        {0x89658c8b, 0xf3914315, 0xa73fe84b, 0x3c5fadb6, 0xadba8dd6},
        {0x09e49814, 0x09caf5ed, 0x6b2460d9, 0x1b9981c1, 0x2d1fefc3},
        {0x1b72a881, 0xb619f896, 0x603a2235, 0x8d2ca625, 0x559de460},
        {0x82161afc, 0x9bb13c55, 0xfd20d7fb, 0x306d90b9, 0x92bf386f},
        {0xca66184a, 0x6299ca61, 0xae3c32a9, 0x99a6cc87, 0x40b0f39a},
        {0x8ccd8163, 0xf070a30b, 0x2feefdfe, 0x629b913f, 0xb6975a83},
        {0xc1c49e3a, 0x109d21eb, 0xcda8bcb3, 0xafd9c7f4, 0xed5adb7f},
        {0x96d32350, 0x0e081864, 0x69faa798, 0xe7faecf5, 0xf1f951be},
        {0xc33a1aeb, 0x8eded95d, 0x0f0e46a7, 0x4f9678e8, 0x07d8d054},
        {0x98e95e7f, 0x667dc737, 0x64ae2cf0, 0xea54c93c, 0xe7950d2f},
        {0xd33bd04a, 0x8392df1d, 0xbda9d2f0, 0xc848a1f1, 0x7adbff83},
        {0x6cbc8b00, 0x73322d91, 0xdb17aeef, 0xc7105b26, 0x6f38b0f6},
        {0x0cd8c49a, 0xdedd6558, 0x798fd1ac, 0x88e9aae4, 0xfdacfedc},
        {0x75e00c9d, 0x63a1fbe1, 0x68fc10b1, 0x2dc0b63e, 0x948954b0},
        {0x13778e95, 0x93c4617f, 0x26e51387, 0x92131deb, 0x8fbe653f},
    };
    const unsigned row = place * 15 + digit - 1;
    const struct __kcc_bits leap = {
        {leaps[row][0], leaps[row][1], leaps[row][2], leaps[row][3], leaps[row][4]}};
    return leap;
}

static inline __host__ __device__ void __kcc_xorwow_skip_subsequences(unsigned long long count,
                                                                      struct curandStateXORWOW *state)
{
    for (unsigned place = 0; place < 5; place++) {
        const unsigned digit = (count >> (4 * place)) & 15;
        if (digit)
            __kcc_apply(__kcc_xorwow_leap(place, digit), state->v, 1);
    }
    if (count >> 20) {
        struct __kcc_bits jump = __kcc_xorwow_leap(4, 8);
        __kcc_apply(jump, jump.word, 0);
        __kcc_xorwow_jump(jump, count >> 20, state->v);
    }
}

static inline __host__ __device__ struct curandStateXORWOW __kcc_xorwow_seed(unsigned long long seed)
{
    const unsigned low = ((unsigned)seed ^ 0xaad26b49U) * 1099087573U;
    const unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefddU) * 2591861531U;
    const struct curandStateXORWOW state = {
        6615241 + low + high,
        {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low},
        0,
        0,
        0,
        0};
    return state;
}

/* ---- MRG32k3a, from L'Ecuyer's "Good parameters and implementations for combined multiple recursive random
 * number generators" ---- */

struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
};

/* (a * b + c) modulo the modulus of the first component, or of the second. Each is a little less than 2^32.
 */
static inline __host__ __device__ unsigned __kcc_mrg_multiply_add(unsigned a, unsigned b, unsigned c,
                                                                  int is_second)
{
    const unsigned long long deficit = is_second ? 22853 : 209, modulus = (1ULL << 32) - deficit;
    unsigned long long sum = (unsigned long long)a * b + c;
    sum = (sum >> 32) * deficit + (unsigned)sum;
    sum = (sum >> 32) * deficit + (unsigned)sum;
    return (unsigned)(sum < modulus ? sum : sum - modulus);
}

/* The weight of the term at `index`, oldest first, in the next. */
static inline __host__ __device__ unsigned __kcc_mrg_weight(int index, int is_second)
{
    if (is_second)
        return index == 0 ? 4294944443U - 1370589 : index == 2 ? 527612 : 0;
    return index == 0 ? 4294967087U - 810728 : index == 1 ? 1403580 : 0;
}

static inline __host__ __device__ void __kcc_mrg_step(unsigned *s, int is_second)
{
    unsigned next = 0;
    for (int index = 0; index < 3; index++)
        next = __kcc_mrg_multiply_add(s[index], __kcc_mrg_weight(index, is_second), next, is_second);
    s[0] = s[1];
    s[1] = s[2];
    s[2] = next;
}

/* A number from 1 to the first modulus. */
static inline __host__ __device__ unsigned __kcc_mrg_next(struct curandStateMRG32k3a *state)
{
    __kcc_mrg_step(state->s1, 0);
    __kcc_mrg_step(state->s2, 1);
    return state->s1[2] - state->s2[2] + (state->s1[2] > state->s2[2] ? 0 : 4294967087U);
}

static inline __host__ __device__ unsigned __kcc_mrg_bits(struct curandStateMRG32k3a *state)
{
    return (unsigned)(__kcc_mrg_next(state) * 1.000000048662);
}

static inline __host__ __device__ double __kcc_mrg_uniform(struct curandStateMRG32k3a *state)
{
    return __kcc_mrg_next(state) * 2.3283065498378288e-10;
}

/* Applies the polynomial to `v`, which is a component of a state, or else another polynomial. */
static inline __host__ __device__ void __kcc_mrg_apply(const unsigned *polynomial, unsigned *v, int is_state,
                                                       int is_second)
{
    unsigned sum[3] = {0, 0, 0}, term[3] = {v[0], v[1], v[2]};
    for (int power = 0; power < 3; power++) {
        for (int index = 0; index < 3; index++)
            sum[index] = __kcc_mrg_multiply_add(polynomial[power], term[index], sum[index], is_second);
        if (is_state) {
            __kcc_mrg_step(term, is_second);
            continue;
        }
        const unsigned overflow = term[2];
        term[2] = __kcc_mrg_multiply_add(overflow, __kcc_mrg_weight(2, is_second), term[1], is_second);
        term[1] = __kcc_mrg_multiply_add(overflow, __kcc_mrg_weight(1, is_second), term[0], is_second);
        term[0] = __kcc_mrg_multiply_add(overflow, __kcc_mrg_weight(0, is_second), 0, is_second);
    }
    for (int index = 0; index < 3; index++)
        v[index] = sum[index];
}

/* A polynomial for each component. */
struct __kcc_mrg_jump {
    unsigned first[3], second[3];
};

static inline __host__ __device__ void __kcc_mrg_repeat(struct __kcc_mrg_jump jump, unsigned long long count,
                                                        struct curandStateMRG32k3a *state)
{
    for (; count; count >>= 1) {
        if (count & 1) {
            __kcc_mrg_apply(jump.first, state->s1, 1, 0);
            __kcc_mrg_apply(jump.second, state->s2, 1, 1);
        }
        if (count > 1) {
            __kcc_mrg_apply(jump.first, jump.first, 0, 0);
            __kcc_mrg_apply(jump.second, jump.second, 0, 1);
        }
    }
}

static inline __host__ __device__ void __kcc_mrg_skip(unsigned long long count,
                                                      struct curandStateMRG32k3a *state)
{
    const struct __kcc_mrg_jump step = {{0, 1, 0}, {0, 1, 0}};
    __kcc_mrg_repeat(step, count, state);
}

/* A subsequence has 2^76 steps, and a sequence 2^127. */
static inline __host__ __device__ void __kcc_mrg_skip_subsequences(unsigned long long count,
                                                                   struct curandStateMRG32k3a *state)
{
    const struct __kcc_mrg_jump jump = {{82758667U, 1871391091U, 4127413238U},
                                        {1511326704U, 3759209742U, 1610795712U}};
    __kcc_mrg_repeat(jump, count, state);
}

static inline __host__ __device__ void __kcc_mrg_skip_sequences(unsigned long long count,
                                                                struct curandStateMRG32k3a *state)
{
    const struct __kcc_mrg_jump jump = {{2427906178U, 3580155704U, 949770784U},
                                        {1464411153U, 277697599U, 1610723613U}};
    __kcc_mrg_repeat(jump, count, state);
}

static inline __host__ __device__ struct curandStateMRG32k3a __kcc_mrg_seed(unsigned long long seed)
{
    const unsigned low = seed ? (unsigned)seed ^ 0x55555555U : 1,
                   high = seed ? (unsigned)(seed >> 32) ^ 0xaaaaaaaaU : 1;
    struct curandStateMRG32k3a state = {{low, high, low}, {high, low, high}, 0, 0, 0, 0};
    for (int index = 0; index < 3; index++) {
        state.s1[index] = __kcc_mrg_multiply_add(state.s1[index], 12345, 0, 0);
        state.s2[index] = __kcc_mrg_multiply_add(state.s2[index], 12345, 0, 1);
    }
    return state;
}

/* ---- Philox4x32-10, from "Parallel random numbers: as easy as 1, 2, 3", by Salmon and others ---- */

static inline __host__ __device__ uint4 __kcc_philox(uint4 counter, uint2 key)
{
    for (int pass = 0; pass < 10; pass++) {
        const unsigned long long first = 0xd2511f53ULL * counter.x, second = 0xcd9e8d57ULL * counter.z;
        counter.x = (unsigned)(second >> 32) ^ counter.y ^ key.x;
        counter.y = (unsigned)second;
        counter.z = (unsigned)(first >> 32) ^ counter.w ^ key.y;
        counter.w = (unsigned)first;
        key.x += 0x9e3779b9U;
        key.y += 0xbb67ae85U;
    }
    return counter;
}

/* ---- From bits to distributions ---- */

/* In (0, 1]. */
static inline __host__ __device__ float __kcc_uniform(unsigned bits)
{
    return ((float)bits + 0.5F) / 4294967296.0F;
}

static inline __host__ __device__ double __kcc_uniform_double(unsigned low, unsigned high)
{
    return ((double)(low ^ ((unsigned long long)high << 21)) + 0.5) / 9007199254740992.0;
}

/* The Box-Muller transform, of a uniform number and an angle. */
static inline __host__ __device__ float2 __kcc_box_muller(float uniform, float angle)
{
    const float radius = sqrtf(-2 * logf(uniform));
    const float2 pair = {sinf(angle) * radius, cosf(angle) * radius};
    return pair;
}

static inline __host__ __device__ float2 __kcc_normals(unsigned first, unsigned second)
{
    const float unit = 6.2831855F / 4294967296.0F;
    return __kcc_box_muller(__kcc_uniform(first), (float)second * unit + unit / 2);
}

static inline __host__ __device__ float2 __kcc_mrg_normals(float first, float second)
{
    return __kcc_box_muller(first, second * 6.2831855F);
}

static inline __host__ __device__ double2 __kcc_normals_double(double first, double second)
{
    const double radius = sqrt(-2 * log(first)), angle = second * 6.283185307179586;
    const double2 pair = {sin(angle) * radius, cos(angle) * radius};
    return pair;
}
