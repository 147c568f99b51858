/* The headers of <cooperative_groups/>: what a group can do together. Values are combined in CUDA's order, so
 * floating sums round alike. */
namespace cooperative_groups
{

/* ---- With cooperative_groups ---- */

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

template <class Group, class T, class Operation = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Operation operation = Operation())
{
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        T before = group.shfl_up(value, distance);
        if (group.thread_rank() >= distance)
            value = operation(value, before);
    }
    return value;
}

template <class Group, class T, class Operation = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Operation operation = Operation())
{
    T before = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? T() : before;
}

/* Since sm_80 these reductions are one instruction, which leaves out the lanes that are missing. */
template <class T, class Operation>
constexpr bool __is_native =
    std::is_integral_v<T> && sizeof(T) == 4 &&
    (std::is_same_v<Operation, plus<T>> || std::is_same_v<Operation, less<T>> ||
     std::is_same_v<Operation, greater<T>> || std::is_same_v<Operation, bit_and<T>> ||
     std::is_same_v<Operation, bit_or<T>> || std::is_same_v<Operation, bit_xor<T>>);

template <class T> __device__ T __reduce(unsigned lanes, T value, plus<T>)
{
    return __reduce_add_sync(lanes, value);
}
template <class T> __device__ T __reduce(unsigned lanes, T value, less<T>)
{
    return __reduce_min_sync(lanes, value);
}
template <class T> __device__ T __reduce(unsigned lanes, T value, greater<T>)
{
    return __reduce_max_sync(lanes, value);
}
template <class T> __device__ T __reduce(unsigned lanes, T value, bit_and<T>)
{
    return ~__kcc_or_sync(lanes, ~value);
}
template <class T> __device__ T __reduce(unsigned lanes, T value, bit_or<T>)
{
    return __kcc_or_sync(lanes, value);
}
template <class T> __device__ T __reduce(unsigned lanes, T value, bit_xor<T>)
{
    return __kcc_xor_sync(lanes, value);
}

template <unsigned Size, class Parent, class T, class Operation>
__device__ T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operation operation)
{
    if constexpr (__is_native<T, Operation> && Size == 32) {
        value = __reduce(tile.__mask(), value, operation);
    } else {
        /* Narrow tiles are quicker side by side in a butterfly, but that needs them all to be whole. */
        if constexpr (__is_native<T, Operation>)
            if (thread_block::size() % Size != 0)
                return __reduce(tile.__mask(), value, operation);
        for (int distance = Size / 2; distance > 0; distance /= 2)
            value = operation(value, tile.shfl_xor(value, distance));
    }
    return value;
}

template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments)
{
    if (group.thread_rank() == 0)
        function((Arguments &&)arguments...);
}

template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group &group, Function &&function, Arguments &&...arguments)
{
    std::decay_t<decltype(function((Arguments &&)arguments...))> result = {};
    if (group.thread_rank() == 0)
        result = function((Arguments &&)arguments...);
    return group.shfl(result, 0);
}

template <class Group, class T, class Size>
__device__ void memcpy_async(const Group &group, T *target, const T *source, Size bytes)
{
    cuda::_Start_group_copy<Size>(group, target, source, bytes);
    __pipeline_commit();
}

template <class Group, class T, class Room, class Count>
__device__ void memcpy_async(const Group &group, T *target, Room room, const T *source, Count count)
{
    size_t most = room, wanted = count;
    using Size =
        std::conditional_t<(cuda::_Promised_alignment<Room> < cuda::_Promised_alignment<Count>), Room, Count>;
    cuda::_Start_group_copy<Size>(group, target, source, (most < wanted ? most : wanted) * sizeof(T));
    __pipeline_commit();
}

template <unsigned Prior, class Group> __device__ void wait_prior(const Group &group)
{
    __pipeline_wait_prior(Prior);
    group.sync();
}

template <class Group> __device__ void wait(const Group &group) { return wait_prior<0>(group); }

/* ---- With coalesced_group ---- */

template <class T, class Operation>
__device__ T reduce(const coalesced_group &group, T value, Operation operation)
{
    if constexpr (__is_native<T, Operation>)
        value = __reduce(group.__mask(), value, operation);
    else if (group.size() < 32)
        value = group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
    else
        for (int distance = 16; distance > 0; distance /= 2)
            value = operation(value, __shuffle<__across, 32>(group.__mask(), value, distance));
    return value;
}

} // namespace cooperative_groups
