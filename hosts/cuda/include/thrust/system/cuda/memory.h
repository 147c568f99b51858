/* The allocators of the CUDA back end. */
#pragma once

#include <thrust/memory.h>
#include <thrust/mr/allocator.h>
#include <thrust/system/cuda/memory_resource.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{

template <class T> using allocator = mr::stateless_resource_allocator<T, memory_resource>;
template <class T> using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;

inline pointer<void> malloc(std::size_t bytes) { return memory_resource().do_allocate(bytes); }
template <class T> pointer<T> malloc(std::size_t count) { return allocator<T>().allocate(count); }
inline void free(pointer<void> memory) { cudaFree(memory.get()); }

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
