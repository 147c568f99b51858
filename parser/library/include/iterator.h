/* <iterator>: the ends of a range, and steps of iterators that have random access, as pointers do. */
namespace std
{

template <class Range> constexpr auto begin(Range &range) -> decltype(range.begin()) { return range.begin(); }
template <class Range> constexpr auto begin(const Range &range) -> decltype(range.begin())
{
    return range.begin();
}
template <class T, size_t Size> constexpr T *begin(T (&range)[Size]) { return range; }

template <class Range> constexpr auto end(Range &range) -> decltype(range.end()) { return range.end(); }
template <class Range> constexpr auto end(const Range &range) -> decltype(range.end()) { return range.end(); }
template <class T, size_t Size> constexpr T *end(T (&range)[Size]) { return range + Size; }

template <class Range> constexpr auto cbegin(const Range &range) -> decltype(range.begin())
{
    return range.begin();
}
template <class T, size_t Size> constexpr const T *cbegin(const T (&range)[Size]) { return range; }

template <class Range> constexpr auto cend(const Range &range) -> decltype(range.end())
{
    return range.end();
}
template <class T, size_t Size> constexpr const T *cend(const T (&range)[Size]) { return range + Size; }

template <class Range> constexpr auto data(Range &range) -> decltype(range.data()) { return range.data(); }
template <class Range> constexpr auto data(const Range &range) -> decltype(range.data())
{
    return range.data();
}
template <class T, size_t Size> constexpr T *data(T (&range)[Size]) { return range; }

template <class Range> constexpr auto size(const Range &range) -> decltype(range.size())
{
    return range.size();
}
template <class T, size_t Size> constexpr size_t size(const T (&)[Size]) { return Size; }

template <class Range> constexpr auto empty(const Range &range) -> decltype(range.empty())
{
    return range.empty();
}
template <class T, size_t Size> constexpr bool empty(const T (&)[Size]) { return false; }

template <class Iterator>
constexpr typename Iterator::difference_type _Distance(int, Iterator &first, Iterator &last)
{
    return last - first;
}
template <class Iterator> constexpr auto _Distance(long, Iterator &first, Iterator &last)
{
    return last - first;
}
template <class Iterator> constexpr auto distance(Iterator first, Iterator last)
{
    return std::_Distance(0, first, last);
}
template <class Iterator> constexpr Iterator next(Iterator place, ptrdiff_t count = 1)
{
    return place + count;
}
template <class Iterator> constexpr Iterator prev(Iterator place, ptrdiff_t count = 1)
{
    return place - count;
}
template <class Iterator, class Count> constexpr void advance(Iterator &place, Count count)
{
    place += count;
}

/* ---- With initializer_list ---- */

template <class T> constexpr const T *data(initializer_list<T> values) { return values.begin(); }
template <class T> constexpr bool empty(initializer_list<T> values) { return values.size() == 0; }

} // namespace std
