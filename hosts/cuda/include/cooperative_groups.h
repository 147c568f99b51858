/* Cooperative groups, for the host compiler. It needs the types, which device functions' declarations name,
 * and the functions, for the bodies that it keeps. Only a kernel can make a group, so nothing here runs. */
#if !defined KCC_COOPERATIVE_GROUPS_H && defined __cplusplus && defined __CUDACC__
#define KCC_COOPERATIVE_GROUPS_H

#include <kcc_arithmetic.h>
#include <vector_types.h>

namespace cooperative_groups
{

#define __KCC_GROUP_QUERY(result, name) \
    static result name() { __kcc::needs_kernel(#name); }
/* These take any arguments, and those of the second kind give back the type of the first. */
#define __KCC_GROUP_FUNCTION(result, name) \
    template <class... Arguments> static result name(Arguments &&...) { __kcc::needs_kernel(#name); }
#define __KCC_GROUP_SHUFFLE(name) \
    template <class T> static T name(T, unsigned) { __kcc::needs_kernel(#name); }

struct thread_group {
    __KCC_GROUP_QUERY(void, sync)
    __KCC_GROUP_QUERY(unsigned, thread_rank)
    __KCC_GROUP_QUERY(unsigned, size)
    __KCC_GROUP_QUERY(unsigned, num_threads)
};

struct thread_block : thread_group {
    __KCC_GROUP_QUERY(dim3, group_index)
    __KCC_GROUP_QUERY(dim3, thread_index)
    __KCC_GROUP_QUERY(dim3, group_dim)
    __KCC_GROUP_QUERY(dim3, dim_threads)
};

struct grid_group : thread_group {
    __KCC_GROUP_QUERY(unsigned long long, thread_rank)
    __KCC_GROUP_QUERY(unsigned long long, size)
    __KCC_GROUP_QUERY(unsigned long long, num_threads)
    __KCC_GROUP_QUERY(unsigned long long, block_rank)
    __KCC_GROUP_QUERY(unsigned long long, num_blocks)
    __KCC_GROUP_QUERY(dim3, block_index)
    __KCC_GROUP_QUERY(dim3, dim_blocks)
    __KCC_GROUP_QUERY(dim3, group_dim)
    __KCC_GROUP_QUERY(bool, is_valid)
};

struct __lanes : thread_group {
    __KCC_GROUP_QUERY(unsigned, meta_group_rank)
    __KCC_GROUP_QUERY(unsigned, meta_group_size)
    __KCC_GROUP_FUNCTION(unsigned, ballot)
    __KCC_GROUP_FUNCTION(int, any)
    __KCC_GROUP_FUNCTION(int, all)
    __KCC_GROUP_FUNCTION(unsigned, match_any)
    __KCC_GROUP_FUNCTION(unsigned, match_all)
    __KCC_GROUP_SHUFFLE(shfl)
    __KCC_GROUP_SHUFFLE(shfl_up)
    __KCC_GROUP_SHUFFLE(shfl_down)
    __KCC_GROUP_SHUFFLE(shfl_xor)
};

struct coalesced_group : __lanes {
};

template <unsigned Size, class Parent = void> struct thread_block_tile : __lanes {
    template <class Other> thread_block_tile(const thread_block_tile<Size, Other> &) {}
    static constexpr unsigned size() { return Size; }
    static constexpr unsigned num_threads() { return Size; }
};

__KCC_GROUP_FUNCTION(grid_group, this_grid)
__KCC_GROUP_FUNCTION(thread_block, this_thread_block)
__KCC_GROUP_FUNCTION(thread_block_tile<1>, this_thread)
__KCC_GROUP_FUNCTION(coalesced_group, coalesced_threads)
__KCC_GROUP_FUNCTION(coalesced_group, binary_partition)
__KCC_GROUP_FUNCTION(coalesced_group, labeled_partition)
__KCC_GROUP_FUNCTION(void, sync)
__KCC_GROUP_FUNCTION(void, synchronize)
__KCC_GROUP_FUNCTION(unsigned, thread_rank)
__KCC_GROUP_FUNCTION(unsigned, group_size)
__KCC_GROUP_FUNCTION(void, invoke_one)
__KCC_GROUP_FUNCTION(void, memcpy_async)
__KCC_GROUP_FUNCTION(void, wait)

inline coalesced_group tiled_partition(const thread_group &, unsigned)
{
    __kcc::needs_kernel("tiled_partition");
}
template <unsigned Size, class Parent> thread_block_tile<Size, Parent> tiled_partition(const Parent &)
{
    __kcc::needs_kernel("tiled_partition");
}
template <unsigned Prior> void wait_prior(const thread_group &) { __kcc::needs_kernel("wait_prior"); }
template <class Function, class... Arguments>
auto invoke_one_broadcast(const thread_group &, Function function, Arguments... arguments)
    -> decltype(function(arguments...))
{
    __kcc::needs_kernel("invoke_one_broadcast");
}

#define __KCC_GROUP_ALGORITHM(name)                                                      \
    template <class T, class... Arguments> T name(const thread_group &, T, Arguments...) \
    {                                                                                    \
        __kcc::needs_kernel(#name);                                                      \
    }
__KCC_GROUP_ALGORITHM(reduce)
__KCC_GROUP_ALGORITHM(inclusive_scan)
__KCC_GROUP_ALGORITHM(exclusive_scan)

#define __KCC_GROUP_OPERATION(name, formula)             \
    template <class T> struct name {                     \
        T operator()(T a, T b) const { return formula; } \
    };
__KCC_GROUP_OPERATION(plus, a + b)
__KCC_GROUP_OPERATION(less, b < a ? b : a)
__KCC_GROUP_OPERATION(greater, a < b ? b : a)
__KCC_GROUP_OPERATION(bit_and, a &b)
__KCC_GROUP_OPERATION(bit_or, a | b)
__KCC_GROUP_OPERATION(bit_xor, a ^ b)

} // namespace cooperative_groups

#endif
