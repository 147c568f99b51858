/* The classes of CUDA's runtime, and the warp functions that are made of shuffles. */
using nullptr_t = decltype(nullptr);

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth)
    {
    }
    constexpr dim3(uint3 sizes) : x(sizes.x), y(sizes.y), z(sizes.z) {}
    constexpr operator uint3() const { return uint3{x, y, z}; }
};

struct cudaExtent {
    size_t width, height, depth;
};
struct cudaPos {
    size_t x, y, z;
};
struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};

/* A lane that is not among the `members` is never read: the lowest member stands in for it. */
template <class T> __device__ T __read_member(unsigned mask, unsigned members, T value, int lane)
{
    return __shfl_sync(mask, value, members >> lane & 1 ? lane : __ffs(members) - 1);
}

__device__ unsigned __reduce_or_sync(unsigned mask, unsigned value)
{
    unsigned members = __ballot_sync(mask, 1), result = 0;
    for (int lane = 0; lane < 32; lane++)
        result |= __read_member(mask, members, value, lane);
    return result;
}

__device__ unsigned __reduce_and_sync(unsigned mask, unsigned value)
{
    return ~__reduce_or_sync(mask, ~value);
}

__device__ unsigned __reduce_xor_sync(unsigned mask, unsigned value)
{
    unsigned members = __ballot_sync(mask, 1), result = 0;
    for (int lane = 0; lane < 32; lane++)
        result ^= __read_member(mask, members, value, lane) & -(members >> lane & 1);
    return result;
}

/* Floating values match by their bits. */
template <class T> __device__ auto __match_key(T value) { return +value; }
__device__ unsigned __match_key(float value) { return __float_as_uint(value); }
__device__ long long __match_key(double value) { return __double_as_longlong(value); }

template <class T> __device__ unsigned __match_any_sync(unsigned mask, T value)
{
    auto key = __match_key(value);
    unsigned members = __ballot_sync(mask, 1), peers = 0;
    for (int lane = 0; lane < 32; lane++)
        peers |= (unsigned)(__read_member(mask, members, key, lane) == key) << lane;
    return peers & members;
}

template <class T> __device__ unsigned __match_all_sync(unsigned mask, T value, int *agree)
{
    auto key = __match_key(value);
    unsigned members = __ballot_sync(mask, 1);
    int all = __all_sync(mask, __shfl_sync(mask, key, __ffs(members) - 1) == key);
    *agree = all;
    return all ? members : 0;
}
