/* Makes each of Thrust's algorithms one piece of work on the device.
 *
 * Every algorithm starts with `return name(derived_cast(strip_const(policy)), ...)`. Our strip_const() has a
 * default argument, which is a temporary of that statement, and so lives exactly as long as the algorithm
 * runs.
 */
#pragma once

#include <thrust/detail/config.h>

#define strip_const __kcc_strip_const
#include_next <thrust/detail/execution_policy.h>
#undef strip_const

THRUST_NAMESPACE_BEGIN
namespace detail
{

/* The policies of the CUDA back end specialize this. */
template <class Policy, class = void> struct __kcc_algorithm {
    void begin(const execution_policy_base<Policy> &, const char *) const {}
};

template <class Policy>
execution_policy_base<Policy> &strip_const(const execution_policy_base<Policy> &policy,
                                           __kcc_algorithm<Policy> &&algorithm = {},
                                           const char *name = __builtin_FUNCTION())
{
    algorithm.begin(policy, name);
    return __kcc_strip_const(policy);
}

} // namespace detail
THRUST_NAMESPACE_END
