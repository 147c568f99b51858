/* <cooperative_groups.h>: the groups, and the ways to divide them. Their functions are expanded where they
 * are called, so `block.sync()` is a barrier at the user's line, and a tile of 32 has a constant mask. */
namespace cooperative_groups
{

/* ---- With cooperative_groups ---- */

__device__ unsigned __rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__device__ unsigned __size_of_block() { return blockDim.x * blockDim.y * blockDim.z; }
__device__ unsigned __lane() { return __rank_in_block() % 32; }
__device__ unsigned __rank_among(unsigned lanes) { return __popc(lanes & ((1u << __lane()) - 1)); }

template <unsigned Size> __device__ unsigned __start_of_tile() { return __rank_in_block() & (32 - Size); }
template <unsigned Size> __device__ unsigned __mask_of_tile()
{
    return ~0u >> (32 - Size) << __start_of_tile<Size>();
}
template <> __device__ unsigned __start_of_tile<32>() { return 0; }
template <> __device__ unsigned __mask_of_tile<32>() { return 0xffffffff; }

/* Gives 31 if there are too few lanes. */
__device__ unsigned __lane_of_rank(unsigned lanes, unsigned rank)
{
    unsigned lane = 0;
    for (unsigned step = 16; step > 0; step /= 2)
        lane += (unsigned)__popc(lanes & ((1u << (lane + step)) - 1)) <= rank ? step : 0;
    return lane;
}

/* Turns a bit for each lane into a bit for each rank. */
__device__ unsigned __bits_by_rank(unsigned lanes, unsigned bits)
{
    unsigned packed = 0;
    for (int lane = 31; lane >= 0; lane--)
        packed = lanes >> lane & 1 ? packed << 1 | (bits >> lane & 1) : packed;
    return packed;
}

/* The lanes of the caller's tile, when `lanes` are cut into tiles of `size`. */
__device__ unsigned __tile_among(unsigned lanes, unsigned size)
{
    unsigned first = __rank_among(lanes) & -size;
    unsigned later = first + size < (unsigned)__popc(lanes) ? ~0u << __lane_of_rank(lanes, first + size) : 0;
    return lanes & ~0u << __lane_of_rank(lanes, first) & ~later;
}

enum __shuffle_kind { __by_rank = 0, __upwards = 1, __downwards = 2, __across = 3 };

template <__shuffle_kind Kind, unsigned Width, class T>
__device__ T __shuffle(unsigned lanes, T value, unsigned selector)
{
    if constexpr (!std::is_arithmetic_v<T>) {
        union {
            T whole;
            int words[(sizeof(T) + 3) / 4];
        } parts = {value};
        for (int word = 0; word < (sizeof(T) + 3) / 4; word++)
            parts.words[word] = __shuffle<Kind, Width>(lanes, parts.words[word], selector);
        value = parts.whole;
    } else if constexpr (Kind == __by_rank) {
        value = __shfl_sync(lanes, value, selector, Width);
    } else if constexpr (Kind == __upwards) {
        value = __shfl_up_sync(lanes, value, selector, Width);
    } else if constexpr (Kind == __downwards) {
        value = __shfl_down_sync(lanes, value, selector, Width);
    } else {
        value = __shfl_xor_sync(lanes, value, selector, Width);
    }
    return value;
}

/* A block, or some lanes of one warp. The kind is a field of its own, and not an empty mask, so that it is a
 * constant to the analyses even where the mask is not. */
struct thread_group {
    bool __is_in_warp;
    unsigned __members;

    __device__ unsigned __mask() const { return __members; }
    __device__ unsigned thread_rank() const
    {
        return __is_in_warp ? __rank_among(__members) : __rank_in_block();
    }
    __device__ unsigned size() const
    {
        return __is_in_warp ? (unsigned)__popc(__members) : __size_of_block();
    }
    __device__ unsigned num_threads() const { return size(); }
    __device__ void sync() const
    {
        if (__is_in_warp)
            __syncwarp(__members);
        else
            __syncthreads();
    }
};

/* The base of a block and its parts. It holds nothing unless the source names thread_group. */
template <class = void> struct __group {
    static __device__ __group __of_lanes(unsigned lanes) { return __group(); }
};

/* ---- With thread_group and cooperative_groups ---- */

template <> struct __group<void> : thread_group {
    static __device__ __group __of_lanes(unsigned lanes) { return __group{{true, lanes}}; }
};

/* ---- With cooperative_groups ---- */

struct thread_block : __group<> {
    static __device__ void sync() { return __syncthreads(); }
    static __device__ unsigned thread_rank() { return __rank_in_block(); }
    static __device__ unsigned size() { return __size_of_block(); }
    static __device__ unsigned num_threads() { return size(); }
    /* CUDA gives these as `dim3`, to which they convert. As they are, the analyses see the coordinates. */
    static __device__ uint3 group_index() { return blockIdx; }
    static __device__ uint3 thread_index() { return threadIdx; }
    static __device__ uint3 group_dim() { return uint3{blockDim.x, blockDim.y, blockDim.z}; }
    static __device__ uint3 dim_threads() { return uint3{blockDim.x, blockDim.y, blockDim.z}; }
};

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
    static __device__ uint3 block_index() { return blockIdx; }
    static __device__ uint3 dim_blocks() { return uint3{gridDim.x, gridDim.y, gridDim.z}; }
    static __device__ uint3 group_dim() { return dim_blocks(); }
    template <bool IsSupported = __kcc_is_unit> static __device__ bool is_valid()
    {
        if constexpr (IsSupported)
            return __kcc_is_cooperative();
        else
            return false;
    }
    template <bool IsSupported = __kcc_is_unit> static __device__ void sync()
    {
        static_assert(IsSupported, "waiting for the whole grid is not supported; use two kernels");
        if constexpr (IsSupported)
            __kcc_sync_grid();
        return (void)0;
    }
};

/* Where a tile lies in its parent. Only a tile whose type does not name the parent has to remember that. */
template <unsigned Size, class Parent> struct __tile_place {
    static __device__ __tile_place __at(unsigned rank, unsigned count) { return __tile_place(); }
    static __device__ unsigned meta_group_rank() { return Parent::thread_rank() / Size; }
    static __device__ unsigned meta_group_size() { return (Parent::size() + Size - 1) / Size; }
};
template <unsigned Size> struct __tile_place<Size, void> {
    unsigned __tile_rank, __tile_count;

    static __device__ __tile_place __at(unsigned rank, unsigned count) { return __tile_place{rank, count}; }
    __device__ unsigned meta_group_rank() const { return __tile_rank; }
    __device__ unsigned meta_group_size() const { return __tile_count; }
};

/* A tile names all Size lanes even if the block ends before they do. */
template <unsigned Size, class Parent = void>
struct thread_block_tile : __group<>, __tile_place<Size, Parent> {
    static __device__ unsigned __mask() { return __mask_of_tile<Size>(); }
    static __device__ thread_block_tile __make(unsigned rank, unsigned count)
    {
        return thread_block_tile{__of_lanes(__mask()), __tile_place<Size, Parent>::__at(rank, count)};
    }
    template <class Other> __device__ operator thread_block_tile<Size, Other>() const
    {
        return thread_block_tile<Size, Other>::__make(this->meta_group_rank(), this->meta_group_size());
    }

    /* Read only if named: */
    static __device__ void sync() { return __syncwarp(__mask()); }
    static __device__ unsigned thread_rank() { return __rank_in_block() % Size; }
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
    static __device__ unsigned ballot(bool vote)
    {
        return __ballot_sync(__mask(), vote) >> __start_of_tile<Size>();
    }
    static __device__ int any(bool vote) { return __any_sync(__mask(), vote); }
    static __device__ int all(bool vote) { return __ballot_sync(__mask(), vote) == __mask(); }
    template <class T> static __device__ unsigned match_any(T value)
    {
        return __match_any_sync(__mask(), value) >> __start_of_tile<Size>();
    }
    template <class T> static __device__ unsigned match_all(T value, int &agree)
    {
        return __match_all_sync(__mask(), value, &agree) >> __start_of_tile<Size>();
    }
    template <class T> static __device__ T shfl(T value, unsigned rank)
    {
        return __shuffle<__by_rank, Size>(__mask(), value, rank);
    }
    template <class T> static __device__ T shfl_up(T value, unsigned distance)
    {
        return __shuffle<__upwards, Size>(__mask(), value, distance);
    }
    template <class T> static __device__ T shfl_down(T value, unsigned distance)
    {
        return __shuffle<__downwards, Size>(__mask(), value, distance);
    }
    template <class T> static __device__ T shfl_xor(T value, unsigned bits)
    {
        return __shuffle<__across, Size>(__mask(), value, bits);
    }
};

struct coalesced_group : __group<> {
    unsigned __lanes, __tile_rank, __tile_count;

    __device__ unsigned __mask() const { return __lanes; }
    static __device__ coalesced_group __make(unsigned lanes, unsigned rank, unsigned count)
    {
        return coalesced_group{__of_lanes(lanes), lanes, rank, count};
    }

    /* Read only if named: */
    __device__ void sync() const { return __syncwarp(__lanes); }
    __device__ unsigned thread_rank() const { return __rank_among(__lanes); }
    __device__ unsigned size() const { return __popc(__lanes); }
    __device__ unsigned num_threads() const { return size(); }
    __device__ unsigned meta_group_rank() const { return __tile_rank; }
    __device__ unsigned meta_group_size() const { return __tile_count; }
    __device__ unsigned ballot(bool vote) const
    {
        return __bits_by_rank(__lanes, __ballot_sync(__lanes, vote));
    }
    __device__ int any(bool vote) const { return __any_sync(__lanes, vote); }
    __device__ int all(bool vote) const { return __ballot_sync(__lanes, vote) == __lanes; }
    template <class T> __device__ unsigned match_any(T value) const
    {
        return __bits_by_rank(__lanes, __match_any_sync(__lanes, value));
    }
    template <class T> __device__ unsigned match_all(T value, int &agree) const
    {
        return __bits_by_rank(__lanes, __match_all_sync(__lanes, value, &agree));
    }
    template <class T> __device__ T shfl(T value, unsigned rank) const
    {
        return __shuffle<__by_rank, 32>(__lanes, value, __lane_of_rank(__lanes, rank % 32));
    }
    template <class T> __device__ T shfl_up(T value, unsigned distance) const
    {
        unsigned rank = thread_rank();
        return shfl(value, distance <= rank ? rank - distance : rank);
    }
    template <class T> __device__ T shfl_down(T value, unsigned distance) const
    {
        unsigned rank = thread_rank();
        return shfl(value, distance < size() - rank ? rank + distance : rank);
    }
};

__device__ grid_group this_grid() { return grid_group(); }
__device__ thread_block this_thread_block() { return thread_block(); }
__device__ thread_block_tile<1, void> this_thread() { return thread_block_tile<1, void>::__make(0, 1); }
__device__ coalesced_group coalesced_threads() { return coalesced_group::__make(__activemask(), 0, 1); }

template <class Group> __device__ void sync(const Group &group) { return group.sync(); }
template <class Group> __device__ void synchronize(const Group &group) { return group.sync(); }
template <class Group> __device__ auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> __device__ auto group_size(const Group &group) { return group.size(); }

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    static_assert(Size <= 32, "tiles wider than a warp are not supported");
    static_assert(Size > 0 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");
    return thread_block_tile<Size, Parent>::__make(Parent::thread_rank() / Size,
                                                   (Parent::size() + Size - 1) / Size);
}

/* Unlike a tile of a constant size, the last of these has only the threads that are left. */
template <class Parent> __device__ auto tiled_partition(const Parent &parent, unsigned size)
{
    if (size == 0 || size > 32 || (size & (size - 1)) != 0)
        __trap();
    unsigned left = __size_of_block() - (__rank_in_block() & -32u),
             lanes = left < 32 ? (1u << left) - 1 : ~0u;
    if constexpr (!std::is_same_v<Parent, thread_block>)
        lanes = parent.__mask() ? parent.__mask() : lanes;
    unsigned rank = parent.thread_rank() / size, count = (parent.size() + size - 1) / size;
    /* CUDA gives back a coalesced group that needs no cutting as it is. */
    if constexpr (std::is_same_v<Parent, coalesced_group>) {
        rank = count == 1 ? parent.__tile_rank : rank;
        count = count == 1 ? parent.__tile_count : count;
    }
    return coalesced_group::__make(__tile_among(lanes, size), rank, count);
}

template <class Parent> __device__ coalesced_group binary_partition(const Parent &parent, bool side)
{
    unsigned lanes = parent.__mask(), chosen = __ballot_sync(lanes, side);
    bool is_split = chosen != 0 && chosen != lanes;
    return coalesced_group::__make(side ? chosen : lanes & ~chosen, is_split && side, 1 + is_split);
}

/* The groups are ranked by their first lanes. */
template <class Parent, class Label>
__device__ coalesced_group labeled_partition(const Parent &parent, Label label)
{
    unsigned peers =
        __match_any_sync(parent.__mask(), (std::conditional_t<sizeof(Label) <= 4, unsigned, size_t>)label);
    unsigned leaders = __ballot_sync(parent.__mask(), __rank_among(peers) == 0);
    return coalesced_group::__make(peers, __popc(leaders & (peers - 1) & ~peers), __popc(leaders));
}

template <class Parent> __device__ coalesced_group labeled_partition(const Parent &parent, bool label)
{
    return binary_partition(parent, label);
}

} // namespace cooperative_groups
