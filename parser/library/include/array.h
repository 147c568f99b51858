/* <array>. Its iterators are pointers, as in libstdc++. */
namespace std
{

/* An empty array constructs no element. */
template <class T> struct _No_elements {
    constexpr operator T *() const { return nullptr; }
};

template <class T, size_t Size> struct array {
    conditional_t<Size == 0, _No_elements<T>, T[Size ? Size : 1]> _elements;

    constexpr T &operator[](size_t index) { return _elements[index]; }
    constexpr const T &operator[](size_t index) const { return _elements[index]; }

    /* Read only if named: */
    using value_type = T;
    using size_type = size_t;
    using difference_type = ptrdiff_t;
    using reference = T &;
    using const_reference = const T &;
    using pointer = T *;
    using const_pointer = const T *;
    using iterator = T *;
    using const_iterator = const T *;

    /* kcc has no reverse iterators. These make a use an error even where a template only tests for them. */
    using reverse_iterator = std::reverse_iterator<T *>;
    using const_reverse_iterator = std::reverse_iterator<const T *>;
    constexpr auto rbegin() const { return reverse_iterator(); }
    constexpr auto rend() const { return reverse_iterator(); }
    constexpr auto crbegin() const { return const_reverse_iterator(); }
    constexpr auto crend() const { return const_reverse_iterator(); }

    constexpr T &at(size_t index) { return _elements[index]; }
    constexpr const T &at(size_t index) const { return _elements[index]; }
    constexpr T &front() { return _elements[0]; }
    constexpr const T &front() const { return _elements[0]; }
    constexpr T &back() { return _elements[Size - 1]; }
    constexpr const T &back() const { return _elements[Size - 1]; }
    constexpr T *data() { return _elements; }
    constexpr const T *data() const { return _elements; }
    constexpr T *begin() { return _elements; }
    constexpr const T *begin() const { return _elements; }
    constexpr T *end() { return _elements + Size; }
    constexpr const T *end() const { return _elements + Size; }
    constexpr const T *cbegin() const { return _elements; }
    constexpr const T *cend() const { return _elements + Size; }
    static constexpr size_t size() { return Size; }
    static constexpr size_t max_size() { return Size; }
    static constexpr bool empty() { return Size == 0; }
    constexpr void fill(const T &value)
    {
        for (size_t index = 0; index < Size; index++)
            _elements[index] = value;
    }
    constexpr void swap(array &other)
    {
        using std::swap;
        for (size_t index = 0; index < Size; index++)
            swap(_elements[index], other._elements[index]);
    }
};
template <class T, class... Rest> array(T, Rest...) -> array<T, 1 + sizeof...(Rest)>;

/* ---- With array ---- */

template <class T, size_t Size> constexpr void swap(array<T, Size> &a, array<T, Size> &b)
{
    for (size_t index = 0; index < Size; index++)
        swap(a[index], b[index]);
}

template <class T, size_t Size> constexpr bool operator==(const array<T, Size> &a, const array<T, Size> &b)
{
    for (size_t index = 0; index < Size; index++)
        if (!(a[index] == b[index]))
            return false;
    return true;
}

template <class T, size_t Size> constexpr bool operator<(const array<T, Size> &a, const array<T, Size> &b)
{
    for (size_t index = 0; index < Size; index++) {
        if (a[index] < b[index])
            return true;
        if (b[index] < a[index])
            return false;
    }
    return false;
}

template <class T, size_t Size> constexpr bool operator!=(const array<T, Size> &a, const array<T, Size> &b)
{
    return !(a == b);
}
template <class T, size_t Size> constexpr bool operator>(const array<T, Size> &a, const array<T, Size> &b)
{
    return b < a;
}
template <class T, size_t Size> constexpr bool operator<=(const array<T, Size> &a, const array<T, Size> &b)
{
    return !(b < a);
}
template <class T, size_t Size> constexpr bool operator>=(const array<T, Size> &a, const array<T, Size> &b)
{
    return !(a < b);
}

template <class T, size_t Size> struct tuple_size<array<T, Size>> : integral_constant<size_t, Size> {
};
template <size_t Index, class T, size_t Size> struct tuple_element<Index, array<T, Size>> {
    using type = T;
};
template <size_t Index, class T, size_t Size> constexpr T &get(array<T, Size> &whole)
{
    return whole._elements[Index];
}
template <size_t Index, class T, size_t Size> constexpr const T &get(const array<T, Size> &whole)
{
    return whole._elements[Index];
}
template <size_t Index, class T, size_t Size> constexpr T &&get(array<T, Size> &&whole)
{
    return static_cast<T &&>(whole._elements[Index]);
}
template <size_t Index, class T, size_t Size> constexpr const T &&get(const array<T, Size> &&whole)
{
    return static_cast<const T &&>(whole._elements[Index]);
}

} // namespace std
