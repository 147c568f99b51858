/* <tuple>. Each element is a field of a class that derives from the class of the later ones. So the last
 * comes first in memory, as in libstdc++, except that an element of an empty class takes a byte here. */
namespace std
{

struct _From_values {
};
struct _From_elements {
};

template <class... T> struct _Elements;
template <class Last> struct _Elements<Last> {
    using _Type = Last;
    Last _value;

    constexpr _Elements() : _value() {}
    template <class U> constexpr _Elements(_From_values, U &&value) : _value(static_cast<U &&>(value)) {}
    template <class Other> constexpr _Elements(_From_elements, const Other &other) : _value(other._value) {}
    template <class Other> constexpr void _assign(const Other &other) { _value = other._value; }
};
template <class First, class Second, class... Rest>
struct _Elements<First, Second, Rest...> : _Elements<Second, Rest...> {
    using _Type = First;
    using _Later = _Elements<Second, Rest...>;
    First _value;

    constexpr _Elements() : _Later(), _value() {}
    template <class U, class... Others>
    constexpr _Elements(_From_values tag, U &&value, Others &&...others)
        : _Later(tag, static_cast<Others &&>(others)...), _value(static_cast<U &&>(value))
    {
    }
    template <class Other>
    constexpr _Elements(_From_elements tag, const Other &other)
        : _Later(tag, static_cast<const typename Other::_Later &>(other)), _value(other._value)
    {
    }
    template <class Other> constexpr void _assign(const Other &other)
    {
        _value = other._value;
        _Later::_assign(static_cast<const typename Other::_Later &>(other));
    }
};

template <bool HasSameCount, class Elements, class... U> struct _Can_fill : false_type {
};
template <class... T, class... U>
struct _Can_fill<true, _Elements<T...>, U...> : bool_constant<(is_constructible<T, U>::value && ...)> {
};

template <class... T> struct tuple : _Elements<T...> {
    using _All = _Elements<T...>;
    template <class... U>
    using _If_filled = enable_if_t<_Can_fill<sizeof...(U) == sizeof...(T), _All, U...>::value>;

    constexpr tuple() : _All() {}
    constexpr tuple(const T &...values) : _All(_From_values(), values...) {}
    template <class... U, class = _If_filled<U...>>
    constexpr tuple(U &&...values) : _All(_From_values(), static_cast<U &&>(values)...)
    {
    }
    template <class... U, class = _If_filled<const U &...>>
    constexpr tuple(const tuple<U...> &other) : _All(_From_elements(), other)
    {
    }
    template <class A, class B, class = _If_filled<const A &, const B &>>
    constexpr tuple(const pair<A, B> &other) : _All(_From_values(), other.first, other.second)
    {
    }
    tuple(const tuple &) = default;
    tuple(tuple &&) = default;

    constexpr tuple &operator=(const tuple &other)
    {
        this->_assign(other);
        return *this;
    }
    template <class... U, class = enable_if_t<sizeof...(U) == sizeof...(T)>>
    constexpr tuple &operator=(const tuple<U...> &other)
    {
        this->_assign(other);
        return *this;
    }
    template <class A, class B> constexpr tuple &operator=(const pair<A, B> &other)
    {
        return *this = tuple<const A &, const B &>(other.first, other.second);
    }
};
template <> struct tuple<> {
};
template <class... T> tuple(T...) -> tuple<T...>;
template <class A, class B> tuple(pair<A, B>) -> tuple<A, B>;

template <class... T> constexpr tuple<decay_t<T>...> make_tuple(T &&...values)
{
    return tuple<decay_t<T>...>(static_cast<T &&>(values)...);
}
template <class... T> constexpr tuple<T &...> tie(T &...places) { return tuple<T &...>(places...); }
template <class... T> constexpr tuple<T &&...> forward_as_tuple(T &&...values)
{
    return tuple<T &&...>(static_cast<T &&>(values)...);
}

struct _Ignored {
    template <class T> constexpr const _Ignored &operator=(const T &) const { return *this; }
};
inline constexpr _Ignored ignore = {};

template <size_t Index, class Elements> struct _Holder : _Holder<Index - 1, typename Elements::_Later> {
};
template <class Elements> struct _Holder<0, Elements> {
    using type = Elements;
};
template <size_t Index, class... T> using _Holder_of = typename _Holder<Index, _Elements<T...>>::type;

template <class Wanted, class... T> constexpr size_t _Index_of()
{
    static_assert((size_t(is_same<Wanted, T>::value) + ...) == 1,
                  "the tuple must have exactly one element of this type");
    constexpr bool matches[] = {is_same<Wanted, T>::value...};
    size_t index = 0;
    while (!matches[index])
        index++;
    return index;
}

/* ---- With tuple ---- */

template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {
};
template <size_t Index, class... T> struct tuple_element<Index, tuple<T...>> {
    using type = typename _Holder_of<Index, T...>::_Type;
};

template <size_t Index, class... T> constexpr tuple_element_t<Index, tuple<T...>> &get(tuple<T...> &whole)
{
    return static_cast<_Holder_of<Index, T...> &>(whole)._value;
}
template <size_t Index, class... T>
constexpr const tuple_element_t<Index, tuple<T...>> &get(const tuple<T...> &whole)
{
    return static_cast<const _Holder_of<Index, T...> &>(whole)._value;
}
template <size_t Index, class... T> constexpr tuple_element_t<Index, tuple<T...>> &&get(tuple<T...> &&whole)
{
    return static_cast<tuple_element_t<Index, tuple<T...>> &&>(
        static_cast<_Holder_of<Index, T...> &>(whole)._value);
}
template <class Wanted, class... T> constexpr Wanted &get(tuple<T...> &whole)
{
    return std::get<std::_Index_of<Wanted, T...>()>(whole);
}
template <class Wanted, class... T> constexpr const Wanted &get(const tuple<T...> &whole)
{
    return std::get<std::_Index_of<Wanted, T...>()>(whole);
}
template <class Wanted, class... T> constexpr Wanted &&get(tuple<T...> &&whole)
{
    return static_cast<Wanted &&>(std::get<std::_Index_of<Wanted, T...>()>(whole));
}

/* Swapping whole tuples of references would not keep the first value anywhere. */
template <class Tuple, size_t... Index>
constexpr void _Swap_each(Tuple &a, Tuple &b, index_sequence<Index...>)
{
    using std::swap;
    (swap(std::get<Index>(a), std::get<Index>(b)), ...);
}
template <class... T> constexpr void swap(tuple<T...> &a, tuple<T...> &b)
{
    std::_Swap_each(a, b, index_sequence_for<T...>());
}

template <size_t Index, size_t Count, class A, class B> constexpr bool _Equal_from(const A &a, const B &b)
{
    if constexpr (Index == Count)
        return true;
    else
        return std::get<Index>(a) == std::get<Index>(b) && std::_Equal_from<Index + 1, Count>(a, b);
}

template <size_t Index, size_t Count, class A, class B> constexpr bool _Less_from(const A &a, const B &b)
{
    if constexpr (Index == Count)
        return false;
    else
        return std::get<Index>(a) < std::get<Index>(b) ||
               (!(std::get<Index>(b) < std::get<Index>(a)) && std::_Less_from<Index + 1, Count>(a, b));
}

template <class... T, class... U> constexpr bool operator==(const tuple<T...> &a, const tuple<U...> &b)
{
    return std::_Equal_from<0, sizeof...(T)>(a, b);
}
template <class... T, class... U> constexpr bool operator<(const tuple<T...> &a, const tuple<U...> &b)
{
    return std::_Less_from<0, sizeof...(T)>(a, b);
}
template <class... T, class... U> constexpr bool operator!=(const tuple<T...> &a, const tuple<U...> &b)
{
    return !(a == b);
}
template <class... T, class... U> constexpr bool operator>(const tuple<T...> &a, const tuple<U...> &b)
{
    return b < a;
}
template <class... T, class... U> constexpr bool operator<=(const tuple<T...> &a, const tuple<U...> &b)
{
    return !(b < a);
}
template <class... T, class... U> constexpr bool operator>=(const tuple<T...> &a, const tuple<U...> &b)
{
    return !(a < b);
}

} // namespace std
