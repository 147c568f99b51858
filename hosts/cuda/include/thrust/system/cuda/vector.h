/* The vectors of the CUDA back end. */
#pragma once

#include <thrust/detail/vector_base.h>
#include <thrust/system/cuda/memory.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{

template <class T, class Allocator = allocator<T>> using vector = thrust::detail::vector_base<T, Allocator>;
template <class T, class Allocator = universal_allocator<T>> using universal_vector = vector<T, Allocator>;

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
