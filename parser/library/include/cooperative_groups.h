/* <cooperative_groups.h>. A group holds nothing, and its functions are expanded where they are called, so
 * `block.sync()` is a barrier at the user's line. */
namespace cooperative_groups
{

/* ---- With cooperative_groups ---- */

struct thread_block {
    static __device__ void sync() { return __syncthreads(); }
    static __device__ unsigned thread_rank()
    {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    static __device__ unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static __device__ unsigned num_threads() { return size(); }
    /* CUDA gives these as `dim3`, to which they convert. As they are, the analyses see the coordinates. */
    static __device__ uint3 group_index() { return blockIdx; }
    static __device__ uint3 thread_index() { return threadIdx; }
    static __device__ uint3 group_dim() { return uint3{blockDim.x, blockDim.y, blockDim.z}; }
    static __device__ uint3 dim_threads() { return uint3{blockDim.x, blockDim.y, blockDim.z}; }
};
using thread_group = thread_block;

struct grid_group {
    static __device__ unsigned long long block_rank()
    {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __device__ unsigned long long num_blocks()
    {
        return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
    }
    static __device__ unsigned long long thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static __device__ unsigned long long size() { return num_blocks() * thread_block::size(); }
    static __device__ unsigned long long num_threads() { return size(); }
    template <bool IsSupported = false> static __device__ void sync()
    {
        static_assert(IsSupported, "waiting for the whole grid is not supported; use two kernels");
        return (void)0;
    }
};

template <unsigned Size, class Parent = thread_block> struct thread_block_tile {
    /* Read only if named: */
    static __device__ void sync() { return __syncwarp(); }
    static __device__ unsigned thread_rank() { return thread_block::thread_rank() % Size; }
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    static __device__ unsigned meta_group_rank() { return thread_block::thread_rank() / Size; }
    static __device__ unsigned meta_group_size() { return (thread_block::size() + Size - 1) / Size; }
    static __device__ unsigned ballot(bool vote)
    {
        return __ballot_sync(0xffffffff, vote) >> (thread_block::thread_rank() & (32 - Size)) &
               0xffffffff >> (32 - Size);
    }
    static __device__ int any(bool vote) { return ballot(vote) != 0; }
    static __device__ int all(bool vote) { return ballot(!vote) == 0; }

    static __device__ int shfl(int value, int lane) { return __shfl_sync(0xffffffff, value, lane, Size); }
    static __device__ unsigned shfl(unsigned value, int lane)
    {
        return __shfl_sync(0xffffffff, value, lane, Size);
    }
    static __device__ long shfl(long value, int lane) { return __shfl_sync(0xffffffff, value, lane, Size); }
    static __device__ unsigned long shfl(unsigned long value, int lane)
    {
        return __shfl_sync(0xffffffff, value, lane, Size);
    }
    static __device__ long long shfl(long long value, int lane)
    {
        return __shfl_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned long long shfl(unsigned long long value, int lane)
    {
        return __shfl_sync(0xffffffff, value, lane, Size);
    }
    static __device__ float shfl(float value, int lane) { return __shfl_sync(0xffffffff, value, lane, Size); }
    static __device__ double shfl(double value, int lane)
    {
        return __shfl_sync(0xffffffff, value, lane, Size);
    }
    template <class T> static __device__ T shfl(T value, int lane)
    {
        union {
            T whole;
            int words[(sizeof(T) + 3) / 4];
        } parts = {value};
        for (int word = 0; word < (sizeof(T) + 3) / 4; word++)
            parts.words[word] = shfl(parts.words[word], lane);
        return parts.whole;
    }

    static __device__ int shfl_up(int value, int lane)
    {
        return __shfl_up_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned shfl_up(unsigned value, int lane)
    {
        return __shfl_up_sync(0xffffffff, value, lane, Size);
    }
    static __device__ long shfl_up(long value, int lane)
    {
        return __shfl_up_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned long shfl_up(unsigned long value, int lane)
    {
        return __shfl_up_sync(0xffffffff, value, lane, Size);
    }
    static __device__ long long shfl_up(long long value, int lane)
    {
        return __shfl_up_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned long long shfl_up(unsigned long long value, int lane)
    {
        return __shfl_up_sync(0xffffffff, value, lane, Size);
    }
    static __device__ float shfl_up(float value, int lane)
    {
        return __shfl_up_sync(0xffffffff, value, lane, Size);
    }
    static __device__ double shfl_up(double value, int lane)
    {
        return __shfl_up_sync(0xffffffff, value, lane, Size);
    }
    template <class T> static __device__ T shfl_up(T value, int lane)
    {
        union {
            T whole;
            int words[(sizeof(T) + 3) / 4];
        } parts = {value};
        for (int word = 0; word < (sizeof(T) + 3) / 4; word++)
            parts.words[word] = shfl_up(parts.words[word], lane);
        return parts.whole;
    }

    static __device__ int shfl_down(int value, int lane)
    {
        return __shfl_down_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned shfl_down(unsigned value, int lane)
    {
        return __shfl_down_sync(0xffffffff, value, lane, Size);
    }
    static __device__ long shfl_down(long value, int lane)
    {
        return __shfl_down_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned long shfl_down(unsigned long value, int lane)
    {
        return __shfl_down_sync(0xffffffff, value, lane, Size);
    }
    static __device__ long long shfl_down(long long value, int lane)
    {
        return __shfl_down_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned long long shfl_down(unsigned long long value, int lane)
    {
        return __shfl_down_sync(0xffffffff, value, lane, Size);
    }
    static __device__ float shfl_down(float value, int lane)
    {
        return __shfl_down_sync(0xffffffff, value, lane, Size);
    }
    static __device__ double shfl_down(double value, int lane)
    {
        return __shfl_down_sync(0xffffffff, value, lane, Size);
    }
    template <class T> static __device__ T shfl_down(T value, int lane)
    {
        union {
            T whole;
            int words[(sizeof(T) + 3) / 4];
        } parts = {value};
        for (int word = 0; word < (sizeof(T) + 3) / 4; word++)
            parts.words[word] = shfl_down(parts.words[word], lane);
        return parts.whole;
    }

    static __device__ int shfl_xor(int value, int lane)
    {
        return __shfl_xor_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned shfl_xor(unsigned value, int lane)
    {
        return __shfl_xor_sync(0xffffffff, value, lane, Size);
    }
    static __device__ long shfl_xor(long value, int lane)
    {
        return __shfl_xor_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned long shfl_xor(unsigned long value, int lane)
    {
        return __shfl_xor_sync(0xffffffff, value, lane, Size);
    }
    static __device__ long long shfl_xor(long long value, int lane)
    {
        return __shfl_xor_sync(0xffffffff, value, lane, Size);
    }
    static __device__ unsigned long long shfl_xor(unsigned long long value, int lane)
    {
        return __shfl_xor_sync(0xffffffff, value, lane, Size);
    }
    static __device__ float shfl_xor(float value, int lane)
    {
        return __shfl_xor_sync(0xffffffff, value, lane, Size);
    }
    static __device__ double shfl_xor(double value, int lane)
    {
        return __shfl_xor_sync(0xffffffff, value, lane, Size);
    }
    template <class T> static __device__ T shfl_xor(T value, int lane)
    {
        union {
            T whole;
            int words[(sizeof(T) + 3) / 4];
        } parts = {value};
        for (int word = 0; word < (sizeof(T) + 3) / 4; word++)
            parts.words[word] = shfl_xor(parts.words[word], lane);
        return parts.whole;
    }
};

__device__ thread_block this_thread_block() { return thread_block(); }
__device__ grid_group this_grid() { return grid_group(); }

template <unsigned Size> __device__ thread_block_tile<Size> tiled_partition(thread_block block)
{
    static_assert(Size <= 32, "tiles wider than a warp are not supported");
    return thread_block_tile<Size>();
}

template <class Group> __device__ void sync(Group group) { return group.sync(); }
template <class Group> __device__ void synchronize(Group group) { return group.sync(); }

template <class T> struct plus {
    __device__ T operator()(T a, T b) const { return a + b; }
};
template <class T> struct less {
    __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
template <class T> struct greater {
    __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
template <class T> struct bit_and {
    __device__ T operator()(T a, T b) const { return a & b; }
};
template <class T> struct bit_or {
    __device__ T operator()(T a, T b) const { return a | b; }
};
template <class T> struct bit_xor {
    __device__ T operator()(T a, T b) const { return a ^ b; }
};

template <unsigned Size, class Parent, class T, class Operation>
__device__ T reduce(thread_block_tile<Size, Parent> tile, T value, Operation operation)
{
    for (int distance = Size / 2; distance > 0; distance /= 2)
        value = operation(value, tile.shfl_xor(value, distance));
    return value;
}

template <unsigned Size, class Parent, class T, class Operation = plus<T>>
__device__ T inclusive_scan(thread_block_tile<Size, Parent> tile, T value, Operation operation = Operation())
{
    for (int distance = 1; distance < Size; distance *= 2) {
        T before = tile.shfl_up(value, distance);
        if (tile.thread_rank() >= distance)
            value = operation(value, before);
    }
    return value;
}

template <unsigned Size, class Parent, class T, class Operation = plus<T>>
__device__ T exclusive_scan(thread_block_tile<Size, Parent> tile, T value, Operation operation = Operation())
{
    T before = tile.shfl_up(inclusive_scan(tile, value, operation), 1);
    return tile.thread_rank() == 0 ? T() : before;
}

} // namespace cooperative_groups
