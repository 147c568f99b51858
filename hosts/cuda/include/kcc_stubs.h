/* The templates behind the host code that kcc-nvcc writes in place of kernels, launches and extended lambdas.
 * cuda_runtime.h includes it. hosts/cuda/units.h describes how their names are read back. */
#ifndef KCC_STUBS_H
#define KCC_STUBS_H

#include <kcc_registration.h>
#include <stdio.h>
#include <stdlib.h>

#pragma GCC system_header

/* The libcu++ of later Thrusts asks nvcc these, to refuse lambdas whose results the host cannot know. */
#if __has_include(<cuda/__cccl_config>)
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#endif

/* It is outside the namespace, or GCC would leave that out of the names. */
template <class T> const char *__kcc_describe() { return __PRETTY_FUNCTION__; }

namespace __kcc
{

inline void configure(const char *file, unsigned line, dim3 grid, dim3 block, size_t shared_bytes = 0,
                      cudaStream_t stream = 0)
{
    __kcc_push_configuration(file, line, grid, block, shared_bytes, stream);
}

/* The body of a function that only the device may call. */
template <class... Uses> [[noreturn]] void device_only(const char *file, unsigned line, const Uses &...)
{
    fprintf(stderr, "%s:%u: error: host code has called this __device__ function\n", file, line);
    abort();
}

/* Thrust calls device functions on the host, where a variable's name would mean its shadow. Each use of the
 * name has a number, and remembers what it found. */
template <size_t use, class T> static T &&on_device(T &&variable)
{
    static thread_local const volatile void *known, *memory;
    if (!is_in_thrust())
        return static_cast<T &&>(variable);
    if (known != __builtin_addressof(variable))
        memory = __kcc_device_address((const void *)(known = __builtin_addressof(variable)));
    return static_cast<T &&>(*(decltype(__builtin_addressof(variable)))memory);
}

/* The casts are here, where no warning that the program has asked for applies. */
template <class T> void register_variable(const char *unit, T &shadow, const char *name, unsigned flags)
{
    __kcc_register_variable(unit, (const void *)__builtin_addressof(shadow), sizeof shadow, name, flags);
}

/* ---- Kernels ---- */

template <size_t... SizesThenAlignments> struct arguments;
template <class Arguments, class Tag> struct description;

/* In a template, g++ leaves a parameter's `__restrict__` in a function type, which then matches no function.
 */
template <class T> struct unrestricted {
    typedef T type;
};
template <class T> struct unrestricted<T *__restrict> : unrestricted<T *> {
};
template <class T> struct unrestricted<T *const __restrict> : unrestricted<T *> {
};
template <class T> using parameter = typename unrestricted<T>::type;

/* What the runtime gets for the parameter at `place`. A reference goes as a pointer. */
template <class T> struct passed {
    typedef T type;
    static void *address(void *&place) { return place; }
};
template <class T> struct passed<T &> {
    typedef T *type;
    static void *address(void *&place) { return &place; }
};

/* The compiler prints an integer without its type, so one for an `auto` parameter follows a cast. */
struct no_cast;
struct end_of_cast;
template <class T, class End> struct cast_to;
template <class T, class = decltype(T() % 1)> cast_to<T, end_of_cast> *cast_for(T);
no_cast *cast_for(...);

template <class Type> struct signature;
template <class... Parameters> struct signature<void(Parameters...)> {
    typedef arguments<sizeof(typename passed<Parameters>::type)...,
                      alignof(typename passed<Parameters>::type)...>
        layout;
    template <class... Places> static void launch(const void *stub, Places... places)
    {
        void *addresses[] = {passed<Parameters>::address(places)..., 0};
        __kcc_launch(stub, addresses);
    }
};

/* Each stub that the host compiler instantiates registers itself, before the program's own constructors. */
template <const char *unit, class Tag, class Type, Type *stub> struct kernel {
    __attribute__((constructor(101), used)) static void enrol()
    {
        __kcc_register_kernel(unit, (const void *)stub,
                              __kcc_describe<description<typename signature<Type>::layout, Tag>>());
    }
    template <class... Parameters> static void launch(Parameters &...values)
    {
        /* Naming this instance's own constructor keeps a linker from folding stubs that look alike. */
        __asm__ __volatile__("" : : "r"(&enrol));
        signature<Type>::launch((const void *)stub, (void *)__builtin_addressof(values)...);
    }
};

/* ---- Extended lambdas ----
 * A lambda's captures come first, each in a slot of its own, in an order that kcc-nvcc chose. Only those are
 * the device's. The host's own closure follows, for calls on the host. */

template <class T> T copy(T value) { return value; }

template <class... Types> struct types;
template <class Type, Type number> struct constant;

template <class... Captures> struct alignas(16) slots {
    char unused;
};
template <class First, class... Rest> struct slots<First, Rest...> {
    slots(const First &value, const Rest &...others) : rest(others...)
    {
        __builtin_memcpy(first, (const void *)__builtin_addressof(value), sizeof first);
    }
    alignas(16) alignas(First) unsigned char first[sizeof(First)];
    slots<Rest...> rest;
};

/* Only the host compiler can read the name of its closure, so the name stands between two marks. */
struct end_of_closure;
template <class Closure, class End> struct closure;

template <int index, size_t closure_bytes, class Closure, class Names, class... Captures> struct lambda;
template <int index, size_t closure_bytes, class Closure, class Names, class... Captures>
struct lambda<index, closure_bytes, closure<Closure, end_of_closure>, Names, Captures...> {
    slots<Captures...> captures;
    alignas(16) mutable Closure on_host;

    template <class... Arguments>
    auto operator()(Arguments &&...values) const -> decltype(on_host(static_cast<Arguments &&>(values)...))
    {
        return on_host(static_cast<Arguments &&>(values)...);
    }
};

template <int index, class Names, class Closure, class... Captures>
lambda<index, sizeof(Closure), closure<Closure, end_of_closure>, Names, Captures...>
make_lambda(const Closure &on_host, const Captures &...values)
{
    return {{values...}, on_host};
}

} // namespace __kcc

#endif
