/* Reductions and scans that combine their values in a tree, as a GPU's do. Thrust's sequential ones keep one
 * running sum, and a float stops growing at 2^24 times its addends. Integers are left to those. */
#pragma once

#include <thrust/iterator/iterator_traits.h>
#include <thrust/pair.h>
#include <thrust/system/cuda/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system
{
namespace cuda
{
namespace detail
{

enum { longest_run = 32 };

template <class Input> using value_of = typename thrust::iterator_traits<Input>::value_type;

template <class Input, class T, class Result>
using if_rounded =
    typename std::enable_if<!std::is_integral<T>::value &&
                                std::is_convertible<decltype(*std::declval<Input &>()), T>::value,
                            Result>::type;

template <class T, class Input> T take(Input &next)
{
    T value = *next;
    ++next;
    return value;
}

/* These two take `count` values, which must be at least one, and return their sum. */
template <class T, class Input, class Add> T sum_tree(Input &next, size_t count, Add &add)
{
    const bool is_run = count <= longest_run;
    T sum = is_run ? detail::take<T>(next) : detail::sum_tree<T>(next, count / 2, add);
    for (size_t rest = is_run ? count - 1 : 1; rest > 0; rest--) {
        T value = is_run ? detail::take<T>(next) : detail::sum_tree<T>(next, count - count / 2, add);
        sum = add(sum, value);
    }
    return sum;
}

template <bool is_inclusive, class T, class Input, class Output, class Add>
T scan_tree(Input &next, size_t count, Output &output, T before, Add &add)
{
    if (count > longest_run) {
        T left = detail::scan_tree<is_inclusive, T>(next, count / 2, output, before, add);
        T right = detail::scan_tree<is_inclusive, T>(next, count - count / 2, output, add(before, left), add);
        return add(left, right);
    }
    T sum = detail::take<T>(next), total = before;
    for (;;) {
        T following = add(before, sum);
        *output = is_inclusive ? following : total;
        ++output;
        if (--count == 0)
            return sum;
        total = following;
        T value = detail::take<T>(next);
        sum = add(sum, value);
    }
}

} // namespace detail

template <class Derived, class Input, class T, class Add>
detail::if_rounded<Input, T, T> reduce(execution_policy<Derived> &, Input first, Input last, T start, Add add)
{
    if (first == last)
        return start;
    T sum = detail::sum_tree<T>(first, last - first, add);
    return add(start, sum);
}

template <class Derived, class Keys, class Input, class KeyOutput, class Output, class Equal, class Add>
detail::if_rounded<Input, detail::value_of<Input>, thrust::pair<KeyOutput, Output>>
reduce_by_key(execution_policy<Derived> &, Keys first, Keys last, Input values, KeyOutput keys, Output sums,
              Equal are_equal, Add add)
{
    for (; first != last; ++keys, ++sums) {
        detail::value_of<Keys> key = *first;
        size_t count = 1;
        for (; ++first != last; count++) {
            detail::value_of<Keys> other = *first;
            if (!are_equal(key, other))
                break;
        }
        *sums = detail::sum_tree<detail::value_of<Input>>(values, count, add);
        *keys = key;
    }
    return thrust::make_pair(keys, sums);
}

template <class Derived, class Input, class Output, class Add>
detail::if_rounded<Input, detail::value_of<Input>, Output>
inclusive_scan(execution_policy<Derived> &, Input first, Input last, Output output, Add add)
{
    if (first == last)
        return output;
    detail::value_of<Input> start = detail::take<detail::value_of<Input>>(first);
    *output = start;
    ++output;
    if (first != last)
        detail::scan_tree<true>(first, last - first, output, start, add);
    return output;
}

template <class Derived, class Input, class Output, class T, class Add>
detail::if_rounded<Input, T, Output> exclusive_scan(execution_policy<Derived> &, Input first, Input last,
                                                    Output output, T start, Add add)
{
    if (first != last)
        detail::scan_tree<false>(first, last - first, output, start, add);
    return output;
}

} // namespace cuda
} // namespace system
THRUST_NAMESPACE_END
