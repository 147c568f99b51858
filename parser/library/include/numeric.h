/* <numeric>. */
namespace std
{

template <class Iterator, class T> constexpr T accumulate(Iterator first, Iterator last, T total)
{
    for (; first != last; ++first)
        total = total + *first;
    return total;
}

template <class Iterator, class T, class Operation>
constexpr T accumulate(Iterator first, Iterator last, T total, Operation operation)
{
    for (; first != last; ++first)
        total = operation(total, *first);
    return total;
}

template <class Iterator, class Other, class T>
constexpr T inner_product(Iterator first, Iterator last, Other other, T total)
{
    for (; first != last; ++first, ++other)
        total = total + *first * *other;
    return total;
}

template <class Iterator, class T> constexpr void iota(Iterator first, Iterator last, T value)
{
    for (; first != last; ++first, ++value)
        *first = value;
}

template <class Unsigned, class T> constexpr Unsigned _Magnitude(T value)
{
    return value > 0 ? Unsigned(value) : Unsigned(Unsigned(0) - Unsigned(value));
}

template <class A, class B> constexpr common_type_t<A, B> gcd(A a, B b)
{
    using Unsigned = make_unsigned_t<common_type_t<A, B>>;
    Unsigned larger = std::_Magnitude<Unsigned>(a), smaller = std::_Magnitude<Unsigned>(b);
    while (smaller != 0) {
        Unsigned rest = larger % smaller;
        larger = smaller;
        smaller = rest;
    }
    return larger;
}

template <class A, class B> constexpr common_type_t<A, B> lcm(A a, B b)
{
    using Unsigned = make_unsigned_t<common_type_t<A, B>>;
    if (a == 0 || b == 0)
        return 0;
    return std::_Magnitude<Unsigned>(a) / Unsigned(std::gcd(a, b)) * std::_Magnitude<Unsigned>(b);
}

} // namespace std
