/* The classes of CUDA's runtime, and the warp functions that are built on others. */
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

/* Code for older GPUs often defines these itself, and a definition of its own hides the one here. */
__device__ unsigned __reduce_or_sync(unsigned mask, unsigned value) { return __kcc_or_sync(mask, value); }
__device__ unsigned __reduce_and_sync(unsigned mask, unsigned value) { return ~__kcc_or_sync(mask, ~value); }
__device__ unsigned __reduce_xor_sync(unsigned mask, unsigned value) { return __kcc_xor_sync(mask, value); }

__device__ int __uni_sync(unsigned mask, int vote)
{
    unsigned votes = __ballot_sync(mask, vote);
    return (votes == 0) | (votes == __ballot_sync(mask, 1));
}

/* Floating values match by their bits. */
template <class T> __device__ auto __match_key(T value) { return +value; }
__device__ unsigned __match_key(float value) { return __float_as_uint(value); }
__device__ long long __match_key(double value) { return __double_as_longlong(value); }

template <class T> __device__ unsigned __match_any_sync(unsigned mask, T value)
{
    return __kcc_match_sync(mask, __match_key(value));
}

template <class T> __device__ unsigned __match_all_sync(unsigned mask, T value, int *agree)
{
    auto key = __match_key(value);
    unsigned members = __ballot_sync(mask, 1);
    int all = __all_sync(mask, __shfl_sync(mask, key, __ffs(members) - 1) == key);
    *agree = all;
    return all ? members : 0;
}
