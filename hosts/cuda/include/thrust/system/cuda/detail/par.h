/* thrust::device and thrust::cuda::par, which may be given a stream, an allocator or both. */
#pragma once

#include <thrust/detail/allocator_aware_execution_policy.h>
#include <thrust/system/cuda/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{
namespace detail
{

template <bool Waits> struct policies {
    template <class Derived> struct base : execution_policy<Derived> {
        cudaStream_t stream;

        constexpr base(cudaStream_t chosen = 0) : stream(chosen) {}
        Derived on(cudaStream_t chosen) const
        {
            Derived result = static_cast<const Derived &>(*this);
            result.stream = chosen;
            return result;
        }
        friend cudaStream_t get_stream(const base &policy) { return policy.stream; }
        friend bool must_perform_optional_stream_synchronization(const base &) { return Waits; }
    };

    struct parallel : base<parallel>, thrust::detail::allocator_aware_execution_policy<base> {
        constexpr parallel() {}
    };
};

typedef policies<true>::parallel par_t;

} // namespace detail

THRUST_INLINE_CONSTANT detail::par_t par;
THRUST_INLINE_CONSTANT detail::policies<false>::parallel par_nosync;

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
