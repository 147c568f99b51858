/* CUDA's errors as Thrust's exceptions. */
#pragma once

#include <thrust/system/cuda/detail/execution_policy.h>

#include <thrust/system_error.h>

THRUST_NAMESPACE_BEGIN
namespace system
{

inline const error_category &cuda_category()
{
    static const struct : error_category {
        const char *name() const override { return "cuda"; }
        std::string message(int error) const override
        {
            return std::string(cudaGetErrorName(cudaError_t(error))) + ": " +
                   cudaGetErrorString(cudaError_t(error));
        }
    } category{};
    return category;
}

namespace cuda
{

inline void throw_on_error(cudaError_t error, const char *what)
{
    if (error == cudaSuccess)
        return;
    cudaGetLastError();
    throw system_error(error, cuda_category(), what);
}

} // namespace cuda
} // namespace system

using system::cuda_category;
THRUST_NAMESPACE_END
