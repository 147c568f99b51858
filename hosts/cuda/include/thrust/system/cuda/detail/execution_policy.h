/* The tag and the policies' base in the CUDA back end, and the ways in which Thrust reaches device memory. */
#pragma once

#include <cuda_runtime_api.h>
#include <initializer_list>
#include <kcc_registration.h>
#include <stdio.h>
#include <string.h>
#include <thrust/system/cpp/detail/execution_policy.h>
#include <thrust/system/detail/bad_alloc.h>
#include <type_traits>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{

inline void throw_on_error(cudaError_t error, const char *what = "");

struct tag;

template <class Derived> struct execution_policy : system::detail::sequential::execution_policy<Derived> {
    typedef tag tag_type;
    template <class Tag, class = typename std::enable_if<std::is_same<Tag, tag>::value>::type>
    operator Tag() const
    {
        return Tag();
    }
};

struct tag : execution_policy<tag> {
};

/* A policy of the program's own may overload these two. */
template <class Derived> cudaStream_t get_stream(const execution_policy<Derived> &) { return 0; }
template <class Derived> bool must_perform_optional_stream_synchronization(const execution_policy<Derived> &)
{
    return true;
}

/* A copy between host and device is the device's work. */
template <class Device, class Host>
Device &select_system(execution_policy<Device> &device, cpp::execution_policy<Host> &)
{
    return static_cast<Device &>(device);
}
template <class Host, class Device>
Device &select_system(cpp::execution_policy<Host> &, execution_policy<Device> &device)
{
    return static_cast<Device &>(device);
}

namespace detail
{

/* Algorithms call each other, and only the outermost tells the runtime. */
class work
{
    cudaStream_t stream = 0;
    bool is_outermost = false, waits = true;
    char label[48];

    /* Any other algorithm gives the host a result, so it waits even under par_nosync. */
    static bool is_asynchronous(const char *name)
    {
        for (const char *each :
             {"for_each", "for_each_n", "transform", "transform_if", "fill", "fill_n", "generate",
              "generate_n", "sequence", "tabulate", "gather", "scatter", "inclusive_scan", "exclusive_scan"})
            if (strcmp(name, each) == 0)
                return true;
        return false;
    }

public:
    template <class Policy>
    void begin(const thrust::detail::execution_policy_base<Policy> &base, const char *name)
    {
        if (::__kcc::is_in_thrust())
            return;
        Policy &policy = const_cast<Policy &>(static_cast<const Policy &>(base));
        stream = get_stream(policy);
        /* The name may have template arguments, and that of a copy between host and device has a prefix. */
        name += strncmp(name, "two_system_", 11) == 0 ? 11 : 0;
        snprintf(label, sizeof label, "thrust::%.*s", int(strcspn(name, "<")), name);
        waits =
            must_perform_optional_stream_synchronization(policy) || !is_asynchronous(strrchr(label, ':') + 1);
        throw_on_error(__kcc_begin_work(label, stream), label);
        ::__kcc::is_in_thrust() = is_outermost = true;
    }

    ~work()
    {
        if (!is_outermost)
            return;
        ::__kcc::is_in_thrust() = false;
        __kcc_end_work();
        if (waits)
            cudaStreamSynchronize(stream);
    }
};

template <class T> T *raw(T *pointer) { return pointer; }
template <class Pointer> auto raw(const Pointer &pointer) -> decltype(pointer.get()) { return pointer.get(); }

template <class T> T read(const T *place)
{
    if (::__kcc::is_in_thrust())
        return *place;
    alignas(T) char bytes[sizeof(T)];
    throw_on_error(cudaMemcpy(bytes, place, sizeof(T), cudaMemcpyDefault), "cannot read a device_reference");
    const T *value = reinterpret_cast<const T *>(bytes);
    return *value;
}

template <class T> void write(T *place, const typename std::remove_cv<T>::type &value)
{
    if (::__kcc::is_in_thrust())
        *place = value;
    else
        throw_on_error(cudaMemcpy(place, &value, sizeof(T), cudaMemcpyDefault),
                       "cannot write a device_reference");
}

inline void *allocated(cudaError_t error, void *const *memory)
{
    if (error == cudaSuccess)
        return *memory;
    cudaGetLastError();
    throw system::detail::bad_alloc(cudaGetErrorString(error));
}

} // namespace detail

/* Outside an algorithm, each use of a device_reference is a copy. */
template <class Derived, class Pointer>
auto get_value(execution_policy<Derived> &, Pointer place) -> decltype(detail::read(detail::raw(place)))
{
    return detail::read(detail::raw(place));
}

template <class Derived, class Target, class Source>
void assign_value(execution_policy<Derived> &, Target target, Source source)
{
    detail::write(detail::raw(target), detail::read(detail::raw(source)));
}

template <class Derived, class A, class B> void iter_swap(execution_policy<Derived> &, A a, B b)
{
    const auto first = detail::read(detail::raw(a));
    detail::write(detail::raw(a), detail::read(detail::raw(b)));
    detail::write(detail::raw(b), first);
}

template <class Derived> void *malloc(execution_policy<Derived> &, std::size_t bytes)
{
    void *memory;
    return detail::allocated(cudaMalloc(&memory, bytes), &memory);
}

template <class Derived, class Pointer> void free(execution_policy<Derived> &, Pointer memory)
{
    cudaFree(detail::raw(memory));
}

} // namespace cuda
} // namespace system

namespace cuda
{
using namespace system::cuda;
}

namespace detail
{
template <class Policy>
struct __kcc_algorithm<
    Policy, typename std::enable_if<std::is_same<typename Policy::tag_type, cuda::tag>::value>::type>
    : system::cuda::detail::work {
};
} // namespace detail
THRUST_NAMESPACE_END
