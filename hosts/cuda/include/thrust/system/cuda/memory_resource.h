/* The memory of the CUDA back end: device, managed and pinned. */
#pragma once

#include <thrust/detail/pointer.h>
#include <thrust/detail/reference.h>
#include <thrust/mr/memory_resource.h>
#include <thrust/system/cuda/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{

template <class T> using reference = thrust::tagged_reference<T, tag>;
template <class T> using pointer = thrust::pointer<T, tag, reference<T>>;
template <class T>
using universal_pointer = thrust::pointer<T, tag, typename std::add_lvalue_reference<T>::type>;

namespace detail
{

template <class Pointer, cudaMemoryType Kind> struct resource final : mr::memory_resource<Pointer> {
    Pointer do_allocate(std::size_t bytes, std::size_t = THRUST_MR_DEFAULT_ALIGNMENT) override
    {
        void *memory;
        const cudaError_t error = Kind == cudaMemoryTypeDevice ? cudaMalloc(&memory, bytes)
                                  : Kind == cudaMemoryTypeHost
                                      ? cudaMallocHost(&memory, bytes)
                                      : cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal);
        return Pointer(allocated(error, &memory));
    }

    void do_deallocate(Pointer memory, std::size_t, std::size_t = THRUST_MR_DEFAULT_ALIGNMENT) override
    {
        Kind == cudaMemoryTypeHost ? cudaFreeHost(memory.get()) : cudaFree(memory.get());
    }
};

} // namespace detail

typedef detail::resource<pointer<void>, cudaMemoryTypeDevice> memory_resource;
typedef detail::resource<universal_pointer<void>, cudaMemoryTypeManaged> universal_memory_resource;
typedef detail::resource<universal_pointer<void>, cudaMemoryTypeHost> universal_host_pinned_memory_resource;

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
