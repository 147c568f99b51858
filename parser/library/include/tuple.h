/* <tuple>. Each element is a field of a class that derives from the class of the later ones. So the last
 * comes first in memory, as in libstdc++, except that an element of an empty class takes a byte here. */
namespace std
{

struct _From_values {
};
struct _From_elements {
};
struct _From_moved {
};

template <class... T> struct _Elements;
template <class Last> struct _Elements<Last> {
    using _Type = Last;
    Last _value;

    constexpr _Elements() : _value() {}
    template <class U> constexpr _Elements(_From_values, U &&value) : _value(static_cast<U &&>(value)) {}
    template <class Other> constexpr _Elements(_From_elements, const Other &other) : _value(other._value) {}
    template <class Other> constexpr void _assign(const Other &other) { _value = other._value; }
    template <class U>
    constexpr _Elements(_From_moved, _Elements<U> &other) : _value(static_cast<U &&>(other._value))
    {
    }
    template <class U> constexpr void _take(_Elements<U> &other) { _value = static_cast<U &&>(other._value); }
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
    template <class U, class... Others>
    constexpr _Elements(_From_moved tag, _Elements<U, Others...> &other)
        : _Later(tag, static_cast<_Elements<Others...> &>(other)), _value(static_cast<U &&>(other._value))
    {
    }
    template <class U, class... Others> constexpr void _take(_Elements<U, Others...> &other)
    {
        _value = static_cast<U &&>(other._value);
        _Later::_take(static_cast<_Elements<Others...> &>(other));
    }
};

template <bool Applies, class Elements, class... U> struct _Filling {
};
template <class... T, class... U> struct _Filling<true, _Elements<T...>, U...> {
    static constexpr bool constructs = (__is_constructible(T, U) && ...);
    static constexpr bool converts = (_Converts<U, T>::value && ...);
};
template <bool Applies, class Elements, class... U> struct _Can_assign : false_type {
};
template <class... T, class... U>
struct _Can_assign<true, _Elements<T...>, U...> : bool_constant<(__is_assignable(T &, U) && ...)> {
};

/* A tuple of one is not taken apart if the only element can be made from the whole of it. */
template <class Elements, class Others, class Whole> struct _Takes_apart : true_type {
};
template <class T, class U, class Whole>
struct _Takes_apart<_Elements<T>, _Elements<U>, Whole>
    : bool_constant<!__is_constructible(T, Whole) && !_Converts<Whole, T>::value> {
};
template <class T, class Whole> struct _Takes_apart<_Elements<T>, _Elements<T>, Whole> : false_type {
};

template <class... T> struct tuple : _Elements<T...> {
    using _All = _Elements<T...>;
    /* A tuple of this very type is copied, even if the only element could be made from it. */
    template <class... U>
    using _Fill = _Filling<sizeof...(U) == sizeof...(T) &&
                               (sizeof...(U) > 1 || !(__is_same(remove_cvref_t<U>, tuple) && ...)),
                           _All, U...>;
    template <bool IsImplicit, class... U>
    using _If_made = enable_if_t<_Fill<U...>::constructs && _Fill<U...>::converts == IsImplicit, int>;
    template <class Whole, class... U>
    using _If_apart = enable_if_t<_Takes_apart<_All, _Elements<U...>, Whole>::value, int>;
    template <class... U>
    using _If_assigned = enable_if_t<_Can_assign<sizeof...(U) == sizeof...(T), _All, U...>::value, int>;

    template <bool IsImplicit = false,
              _If_default_made<IsImplicit, conditional_t<IsImplicit, void, T>...> = 0>
    explicit constexpr tuple() : _All()
    {
    }
    template <bool IsImplicit = true, _If_default_made<IsImplicit, conditional_t<IsImplicit, T, void>...> = 0>
    constexpr tuple() : _All()
    {
    }
    template <bool IsImplicit = true, _If_made<IsImplicit, conditional_t<IsImplicit, const T &, void>...> = 0>
    constexpr tuple(const T &...values) : _All(_From_values(), values...)
    {
    }
    template <bool IsImplicit = false,
              _If_made<IsImplicit, conditional_t<IsImplicit, void, const T &>...> = 0>
    explicit constexpr tuple(const T &...values) : _All(_From_values(), values...)
    {
    }
    template <class... U, _If_made<true, U...> = 0>
    constexpr tuple(U &&...values) : _All(_From_values(), static_cast<U &&>(values)...)
    {
    }
    template <class... U, _If_made<false, U...> = 0>
    explicit constexpr tuple(U &&...values) : _All(_From_values(), static_cast<U &&>(values)...)
    {
    }
    template <class... U, _If_apart<const tuple<U...> &, U...> = 0, _If_made<true, const U &...> = 0>
    constexpr tuple(const tuple<U...> &other) : _All(_From_elements(), other)
    {
    }
    template <class... U, _If_apart<const tuple<U...> &, U...> = 0, _If_made<false, const U &...> = 0>
    explicit constexpr tuple(const tuple<U...> &other) : _All(_From_elements(), other)
    {
    }
    template <class... U, _If_apart<tuple<U...> &&, U...> = 0, _If_made<true, U...> = 0>
    constexpr tuple(tuple<U...> &&other) : _All(_From_moved(), static_cast<_Elements<U...> &>(other))
    {
    }
    template <class... U, _If_apart<tuple<U...> &&, U...> = 0, _If_made<false, U...> = 0>
    explicit constexpr tuple(tuple<U...> &&other) : _All(_From_moved(), static_cast<_Elements<U...> &>(other))
    {
    }
    template <class A, class B, _If_made<true, const A &, const B &> = 0>
    constexpr tuple(const pair<A, B> &other) : _All(_From_values(), other.first, other.second)
    {
    }
    template <class A, class B, _If_made<false, const A &, const B &> = 0>
    explicit constexpr tuple(const pair<A, B> &other) : _All(_From_values(), other.first, other.second)
    {
    }
    template <class A, class B, _If_made<true, A, B> = 0>
    constexpr tuple(pair<A, B> &&other)
        : _All(_From_values(), static_cast<A &&>(other.first), static_cast<B &&>(other.second))
    {
    }
    template <class A, class B, _If_made<false, A, B> = 0>
    explicit constexpr tuple(pair<A, B> &&other)
        : _All(_From_values(), static_cast<A &&>(other.first), static_cast<B &&>(other.second))
    {
    }
    tuple(const tuple &) = default;
    tuple(tuple &&) = default;

    constexpr tuple &operator=(
        conditional_t<_Can_assign<true, _All, const T &...>::value, const tuple &, const _Unmatched &> other)
    {
        this->_assign(other);
        return *this;
    }
    constexpr tuple &
    operator=(conditional_t<_Can_assign<true, _All, T...>::value, tuple &&, _Unmatched &&> other)
    {
        this->_take(static_cast<_All &>(other));
        return *this;
    }
    template <class... U, _If_assigned<const U &...> = 0> constexpr tuple &operator=(const tuple<U...> &other)
    {
        this->_assign(other);
        return *this;
    }
    template <class... U, _If_assigned<U...> = 0> constexpr tuple &operator=(tuple<U...> &&other)
    {
        this->_take(static_cast<_Elements<U...> &>(other));
        return *this;
    }
    template <class A, class B, _If_assigned<const A &, const B &> = 0>
    constexpr tuple &operator=(const pair<A, B> &other)
    {
        return *this = tuple<const A &, const B &>(other.first, other.second);
    }
    template <class A, class B, _If_assigned<A, B> = 0> constexpr tuple &operator=(pair<A, B> &&other)
    {
        return *this = tuple<A &&, B &&>(static_cast<A &&>(other.first), static_cast<B &&>(other.second));
    }

    /* Read only if named: */
    constexpr void swap(tuple &other) { _Swap_each(*this, other, index_sequence_for<T...>()); }
};
template <> struct tuple<> {
    constexpr void swap(tuple &) {}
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
template <size_t Index, class... T>
constexpr const tuple_element_t<Index, tuple<T...>> &&get(const tuple<T...> &&whole)
{
    return static_cast<const tuple_element_t<Index, tuple<T...>> &&>(std::get<Index>(whole));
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
template <class Wanted, class... T> constexpr const Wanted &&get(const tuple<T...> &&whole)
{
    return static_cast<const Wanted &&>(std::get<Wanted>(whole));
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
