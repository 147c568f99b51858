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

__device__ unsigned __reduce_and_sync(unsigned mask, unsigned value)
{
    unsigned result = 0xffffffff;
    for (int lane = 0; lane < 32; lane++) {
        unsigned other = __shfl_sync(0xffffffff, value, lane);
        if (mask >> lane & 1)
            result &= other;
    }
    return result;
}

__device__ unsigned __reduce_or_sync(unsigned mask, unsigned value)
{
    unsigned result = 0;
    for (int lane = 0; lane < 32; lane++) {
        unsigned other = __shfl_sync(0xffffffff, value, lane);
        if (mask >> lane & 1)
            result |= other;
    }
    return result;
}

__device__ unsigned __reduce_xor_sync(unsigned mask, unsigned value)
{
    unsigned result = 0;
    for (int lane = 0; lane < 32; lane++) {
        unsigned other = __shfl_sync(0xffffffff, value, lane);
        if (mask >> lane & 1)
            result ^= other;
    }
    return result;
}

template <class T> __device__ unsigned __matching_lanes(unsigned mask, T value)
{
    unsigned peers = 0;
    for (int lane = 0; lane < 32; lane++)
        peers |= (unsigned)(__shfl_sync(0xffffffff, value, lane) == value) << lane;
    return peers & mask;
}

__device__ unsigned __match_any_sync(unsigned mask, int value) { return __matching_lanes(mask, value); }
__device__ unsigned __match_any_sync(unsigned mask, unsigned value) { return __matching_lanes(mask, value); }
__device__ unsigned __match_any_sync(unsigned mask, long value) { return __matching_lanes(mask, value); }
__device__ unsigned __match_any_sync(unsigned mask, unsigned long value)
{
    return __matching_lanes(mask, value);
}
__device__ unsigned __match_any_sync(unsigned mask, long long value) { return __matching_lanes(mask, value); }
__device__ unsigned __match_any_sync(unsigned mask, unsigned long long value)
{
    return __matching_lanes(mask, value);
}
__device__ unsigned __match_any_sync(unsigned mask, float value)
{
    return __matching_lanes(mask, __float_as_uint(value));
}
__device__ unsigned __match_any_sync(unsigned mask, double value)
{
    return __matching_lanes(mask, __double_as_longlong(value));
}
