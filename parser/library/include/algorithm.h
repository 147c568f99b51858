/* <algorithm>: the choices among values, and the loops that need no memory of their own. */
namespace std
{

template <class T> constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T, class Order> constexpr const T &min(const T &a, const T &b, Order precedes)
{
    return precedes(b, a) ? b : a;
}

template <class T> constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }
template <class T, class Order> constexpr const T &max(const T &a, const T &b, Order precedes)
{
    return precedes(a, b) ? b : a;
}

template <class T> constexpr const T &clamp(const T &value, const T &low, const T &high)
{
    return value < low ? low : high < value ? high : value;
}
template <class T, class Order>
constexpr const T &clamp(const T &value, const T &low, const T &high, Order precedes)
{
    return precedes(value, low) ? low : precedes(high, value) ? high : value;
}

template <class T> constexpr pair<const T &, const T &> minmax(const T &a, const T &b)
{
    return b < a ? pair<const T &, const T &>(b, a) : pair<const T &, const T &>(a, b);
}
template <class T, class Order>
constexpr pair<const T &, const T &> minmax(const T &a, const T &b, Order precedes)
{
    return precedes(b, a) ? pair<const T &, const T &>(b, a) : pair<const T &, const T &>(a, b);
}

template <class Iterator> constexpr Iterator min_element(Iterator first, Iterator last)
{
    Iterator best = first;
    while (first != last && ++first != last)
        if (*first < *best)
            best = first;
    return best;
}
template <class Iterator, class Order>
constexpr Iterator min_element(Iterator first, Iterator last, Order precedes)
{
    Iterator best = first;
    while (first != last && ++first != last)
        if (precedes(*first, *best))
            best = first;
    return best;
}

template <class Iterator> constexpr Iterator max_element(Iterator first, Iterator last)
{
    Iterator best = first;
    while (first != last && ++first != last)
        if (*best < *first)
            best = first;
    return best;
}
template <class Iterator, class Order>
constexpr Iterator max_element(Iterator first, Iterator last, Order precedes)
{
    Iterator best = first;
    while (first != last && ++first != last)
        if (precedes(*best, *first))
            best = first;
    return best;
}

/* Of equal elements, the first is the least and the last is the greatest. Taking them two at a time keeps to
 * the standard's three comparisons for each two. */
template <class Iterator, class Order>
constexpr pair<Iterator, Iterator> minmax_element(Iterator first, Iterator last, Order precedes)
{
    Iterator least = first, greatest = first;
    if (first != last && ++first != last) {
        if (precedes(*first, *least))
            least = first;
        else
            greatest = first;
    }
    while (first != last && ++first != last) {
        Iterator low = first, high = first;
        bool is_single = ++first == last;
        if (!is_single && precedes(*first, *low))
            low = first;
        else if (!is_single)
            high = first;
        bool is_least = precedes(*low, *least);
        if (is_least)
            least = low;
        if (!(is_single && is_least) && !precedes(*high, *greatest))
            greatest = high;
    }
    return pair<Iterator, Iterator>(least, greatest);
}
template <class Iterator> constexpr pair<Iterator, Iterator> minmax_element(Iterator first, Iterator last)
{
    return std::minmax_element(first, last, [](auto &&a, auto &&b) { return a < b; });
}

/* ---- Searches ---- */

template <class Iterator, class T> constexpr Iterator find(Iterator first, Iterator last, const T &value)
{
    while (first != last && !(*first == value))
        ++first;
    return first;
}

template <class Iterator, class Test> constexpr Iterator find_if(Iterator first, Iterator last, Test test)
{
    while (first != last && !test(*first))
        ++first;
    return first;
}

template <class Iterator, class Test> constexpr Iterator find_if_not(Iterator first, Iterator last, Test test)
{
    while (first != last && test(*first))
        ++first;
    return first;
}

template <class Iterator, class Test> constexpr bool all_of(Iterator first, Iterator last, Test test)
{
    return std::find_if_not(first, last, test) == last;
}

template <class Iterator, class Test> constexpr bool any_of(Iterator first, Iterator last, Test test)
{
    return std::find_if(first, last, test) != last;
}

template <class Iterator, class Test> constexpr bool none_of(Iterator first, Iterator last, Test test)
{
    return std::find_if(first, last, test) == last;
}

template <class Iterator, class T> constexpr ptrdiff_t count(Iterator first, Iterator last, const T &value)
{
    ptrdiff_t total = 0;
    for (; first != last; ++first)
        if (*first == value)
            total++;
    return total;
}

template <class Iterator, class Test> constexpr ptrdiff_t count_if(Iterator first, Iterator last, Test test)
{
    ptrdiff_t total = 0;
    for (; first != last; ++first)
        if (test(*first))
            total++;
    return total;
}

template <class Iterator, class Other> constexpr bool equal(Iterator first, Iterator last, Other other)
{
    for (; first != last; ++first, ++other)
        if (!(*first == *other))
            return false;
    return true;
}
template <class Iterator, class Other, class Test>
constexpr bool equal(Iterator first, Iterator last, Other other, Test test)
{
    for (; first != last; ++first, ++other)
        if (!test(*first, *other))
            return false;
    return true;
}
template <class Iterator, class Other>
constexpr bool equal(Iterator first, Iterator last, Other other, Other other_last)
{
    return last - first == other_last - other && std::equal(first, last, other);
}

template <class Iterator, class T>
constexpr Iterator lower_bound(Iterator first, Iterator last, const T &value)
{
    while (first != last) {
        Iterator middle = first + (last - first) / 2;
        if (*middle < value)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}
template <class Iterator, class T, class Order>
constexpr Iterator lower_bound(Iterator first, Iterator last, const T &value, Order precedes)
{
    while (first != last) {
        Iterator middle = first + (last - first) / 2;
        if (precedes(*middle, value))
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

template <class Iterator, class T>
constexpr Iterator upper_bound(Iterator first, Iterator last, const T &value)
{
    while (first != last) {
        Iterator middle = first + (last - first) / 2;
        if (!(value < *middle))
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}
template <class Iterator, class T, class Order>
constexpr Iterator upper_bound(Iterator first, Iterator last, const T &value, Order precedes)
{
    while (first != last) {
        Iterator middle = first + (last - first) / 2;
        if (!(precedes(value, *middle)))
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

template <class Iterator, class T> constexpr bool binary_search(Iterator first, Iterator last, const T &value)
{
    first = std::lower_bound(first, last, value);
    return first != last && !(value < *first);
}
template <class Iterator, class T, class Order>
constexpr bool binary_search(Iterator first, Iterator last, const T &value, Order precedes)
{
    first = std::lower_bound(first, last, value, precedes);
    return first != last && !(precedes(value, *first));
}

/* ---- Changes ---- */

template <class Iterator, class Function>
constexpr Function for_each(Iterator first, Iterator last, Function function)
{
    for (; first != last; ++first)
        function(*first);
    return function;
}

template <class Iterator, class T> constexpr void fill(Iterator first, Iterator last, const T &value)
{
    for (; first != last; ++first)
        *first = value;
}

/* A count is converted to an integer first. An `int` stays one, because 64 bits cost more on a GPU. */
template <class Count>
using _Counter = conditional_t<is_floating_point<decltype(+std::declval<Count &>())>::value, long long,
                               decltype(+std::declval<Count &>())>;

template <class Iterator, class Count, class T>
constexpr Iterator fill_n(Iterator first, Count total, const T &value)
{
    for (_Counter<Count> left = total; left > 0; --left, ++first)
        *first = value;
    return first;
}

template <class Iterator, class Output> constexpr Output copy(Iterator first, Iterator last, Output output)
{
    for (; first != last; ++first, ++output)
        *output = *first;
    return output;
}

template <class Iterator, class Count, class Output>
constexpr Output copy_n(Iterator first, Count total, Output output)
{
    for (_Counter<Count> left = total; left > 0; --left, ++first, ++output)
        *output = *first;
    return output;
}

template <class Iterator, class Output, class Test>
constexpr Output copy_if(Iterator first, Iterator last, Output output, Test test)
{
    for (; first != last; ++first) {
        if (test(*first)) {
            *output = *first;
            ++output;
        }
    }
    return output;
}

template <class Iterator, class Output>
constexpr Output copy_backward(Iterator first, Iterator last, Output output)
{
    while (first != last)
        *--output = *--last;
    return output;
}

template <class Iterator, class Output, class Function>
constexpr Output transform(Iterator first, Iterator last, Output output, Function function)
{
    for (; first != last; ++first, ++output)
        *output = function(*first);
    return output;
}

template <class Iterator, class Other, class Output, class Function>
constexpr Output transform(Iterator first, Iterator last, Other other, Output output, Function function)
{
    for (; first != last; ++first, ++other, ++output)
        *output = function(*first, *other);
    return output;
}

template <class Iterator, class Other> constexpr void iter_swap(Iterator a, Other b)
{
    using std::swap;
    swap(*a, *b);
}

template <class Iterator, class Other> constexpr Other swap_ranges(Iterator first, Iterator last, Other other)
{
    for (; first != last; ++first, ++other)
        std::iter_swap(first, other);
    return other;
}

template <class Iterator> constexpr void reverse(Iterator first, Iterator last)
{
    for (; first != last && first != --last; ++first)
        std::iter_swap(first, last);
}

/* ---- With initializer_list ---- */

template <class T> constexpr T min(initializer_list<T> values)
{
    return *std::min_element(values.begin(), values.end());
}
template <class T, class Order> constexpr T min(initializer_list<T> values, Order precedes)
{
    return *std::min_element(values.begin(), values.end(), precedes);
}

template <class T> constexpr T max(initializer_list<T> values)
{
    return *std::max_element(values.begin(), values.end());
}
template <class T, class Order> constexpr T max(initializer_list<T> values, Order precedes)
{
    return *std::max_element(values.begin(), values.end(), precedes);
}

template <class T> constexpr pair<T, T> minmax(initializer_list<T> values)
{
    auto ends = std::minmax_element(values.begin(), values.end());
    return pair<T, T>(*ends.first, *ends.second);
}
template <class T, class Order> constexpr pair<T, T> minmax(initializer_list<T> values, Order precedes)
{
    auto ends = std::minmax_element(values.begin(), values.end(), precedes);
    return pair<T, T>(*ends.first, *ends.second);
}

} // namespace std
