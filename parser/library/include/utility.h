/* <utility>, less `declval`, which the traits need first. */
namespace std
{

template <class T> constexpr remove_reference_t<T> &&move(T &&value)
{
    return static_cast<remove_reference_t<T> &&>(value);
}
template <class T> constexpr T &&forward(remove_reference_t<T> &value) { return static_cast<T &&>(value); }
template <class T> constexpr T &&forward(remove_reference_t<T> &&value) { return static_cast<T &&>(value); }
template <class T> constexpr const T &as_const(T &value) { return value; }

template <class T>
constexpr enable_if_t<is_move_constructible<T>::value && is_move_assignable<T>::value> swap(T &a, T &b)
{
    T kept = static_cast<T &&>(a);
    a = static_cast<T &&>(b);
    b = static_cast<T &&>(kept);
}

template <class T, size_t Size> constexpr void swap(T (&a)[Size], T (&b)[Size])
{
    for (size_t index = 0; index < Size; index++)
        swap(a[index], b[index]);
}

template <class T, class U = T> constexpr T exchange(T &place, U &&value)
{
    T old = static_cast<T &&>(place);
    place = static_cast<U &&>(value);
    return old;
}

/* ---- Sequences of integers ---- */

template <class T, T... Values> struct integer_sequence {
    using value_type = T;
    static constexpr size_t size() { return sizeof...(Values); }
};
template <size_t... Values> using index_sequence = integer_sequence<size_t, Values...>;

/* A sequence is made by doubling one of half its length, so that long ones do not nest deeply. */
template <class Half, bool IsOdd> struct _Doubled;
template <class T, T... Values> struct _Doubled<integer_sequence<T, Values...>, false> {
    using type = integer_sequence<T, Values..., T(sizeof...(Values) + Values)...>;
};
template <class T, T... Values> struct _Doubled<integer_sequence<T, Values...>, true> {
    using type = integer_sequence<T, Values..., T(sizeof...(Values) + Values)..., T(2 * sizeof...(Values))>;
};
template <class T, size_t Count>
struct _Counting : _Doubled<typename _Counting<T, Count / 2>::type, Count % 2 == 1> {
};
template <class T> struct _Counting<T, 0> {
    using type = integer_sequence<T>;
};

template <class T, T Count> using make_integer_sequence = typename _Counting<T, size_t(Count)>::type;
template <size_t Count> using make_index_sequence = typename _Counting<size_t, Count>::type;
template <class... Types> using index_sequence_for = make_index_sequence<sizeof...(Types)>;

/* ---- What takes a pair, a tuple or an array apart ---- */

template <class T> struct tuple_size;
template <class T, class = void> struct _Size_of_const {
};
template <class T>
struct _Size_of_const<T, void_t<decltype(tuple_size<T>::value)>>
    : integral_constant<size_t, tuple_size<T>::value> {
};
template <class T> struct tuple_size<const T> : _Size_of_const<T> {
};
template <class T> struct tuple_size<volatile T> : _Size_of_const<T> {
};
template <class T> struct tuple_size<const volatile T> : _Size_of_const<T> {
};
template <class T> inline constexpr size_t tuple_size_v = tuple_size<T>::value;

template <size_t Index, class T> struct tuple_element;
template <size_t Index, class T> struct tuple_element<Index, const T> {
    using type = const typename tuple_element<Index, T>::type;
};
template <size_t Index, class T> struct tuple_element<Index, volatile T> {
    using type = volatile typename tuple_element<Index, T>::type;
};
template <size_t Index, class T> struct tuple_element<Index, const volatile T> {
    using type = const volatile typename tuple_element<Index, T>::type;
};
template <size_t Index, class T> using tuple_element_t = typename tuple_element<Index, T>::type;

/* The name must be known as a template even where none of the three is read. */
template <size_t Index> __device__ void get();

/* ---- Pairs ---- */

/* A constructor is explicit unless each element converts implicitly, so it is written once for each case. */
template <bool IsImplicit, class A, class B, class C, class D>
using _If_pair_made = enable_if_t<__is_constructible(A, C) && __is_constructible(B, D) &&
                                      IsImplicit == (_Converts<C, A>::value && _Converts<D, B>::value),
                                  int>;

template <class T, class = void> struct _Converts_from_braces : false_type {
};
template <class T> struct _Converts_from_braces<T, decltype(std::_Accept<const T &>({}))> : true_type {
};
template <bool IsImplicit, class... T>
using _If_default_made =
    enable_if_t<(__is_constructible(T) && ...) && IsImplicit == (_Converts_from_braces<T>::value && ...),
                int>;

/* An assignment that the elements do not allow takes this type instead, so that it never matches. */
struct _Unmatched {
    explicit _Unmatched() = delete;
};

template <class A, class B> struct pair {
    A first;
    B second;

    template <class C = A, _If_default_made<false, C, B> = 0> explicit constexpr pair() : first(), second() {}
    template <class C = A, _If_default_made<true, C, B> = 0> constexpr pair() : first(), second() {}
    template <class C = A, _If_pair_made<false, A, B, const C &, const B &> = 0>
    explicit constexpr pair(const A &a, const B &b) : first(a), second(b)
    {
    }
    template <class C = A, _If_pair_made<true, A, B, const C &, const B &> = 0>
    constexpr pair(const A &a, const B &b) : first(a), second(b)
    {
    }
    template <class C = A, class D = B, _If_pair_made<true, A, B, C, D> = 0>
    constexpr pair(C &&a, D &&b) : first(static_cast<C &&>(a)), second(static_cast<D &&>(b))
    {
    }
    template <class C = A, class D = B, _If_pair_made<false, A, B, C, D> = 0>
    explicit constexpr pair(C &&a, D &&b) : first(static_cast<C &&>(a)), second(static_cast<D &&>(b))
    {
    }
    template <class C, class D, _If_pair_made<true, A, B, const C &, const D &> = 0>
    constexpr pair(const pair<C, D> &other) : first(other.first), second(other.second)
    {
    }
    template <class C, class D, _If_pair_made<false, A, B, const C &, const D &> = 0>
    explicit constexpr pair(const pair<C, D> &other) : first(other.first), second(other.second)
    {
    }
    template <class C, class D, _If_pair_made<true, A, B, C, D> = 0>
    constexpr pair(pair<C, D> &&other)
        : first(static_cast<C &&>(other.first)), second(static_cast<D &&>(other.second))
    {
    }
    template <class C, class D, _If_pair_made<false, A, B, C, D> = 0>
    explicit constexpr pair(pair<C, D> &&other)
        : first(static_cast<C &&>(other.first)), second(static_cast<D &&>(other.second))
    {
    }
    pair(const pair &) = default;
    pair(pair &&) = default;

    /* The implicit copy would not assign through references. The template below does the moves. */
    constexpr pair &
    operator=(conditional_t<__is_assignable(A &, const A &) && __is_assignable(B &, const B &), const pair &,
                            const _Unmatched &>
                  other)
    {
        first = other.first;
        second = other.second;
        return *this;
    }
    template <class C, class D,
              enable_if_t<__is_assignable(A &, const C &) && __is_assignable(B &, const D &), int> = 0>
    constexpr pair &operator=(const pair<C, D> &other)
    {
        first = other.first;
        second = other.second;
        return *this;
    }
    template <class C = A, class D = B,
              enable_if_t<__is_assignable(A &, C) && __is_assignable(B &, D), int> = 0>
    constexpr pair &operator=(pair<C, D> &&other)
    {
        first = static_cast<C &&>(other.first);
        second = static_cast<D &&>(other.second);
        return *this;
    }

    /* Read only if named: */
    using first_type = A;
    using second_type = B;
    constexpr void swap(pair &other)
    {
        using std::swap;
        swap(first, other.first);
        swap(second, other.second);
    }
};
template <class A, class B> pair(A, B) -> pair<A, B>;

template <class A, class B> constexpr pair<decay_t<A>, decay_t<B>> make_pair(A &&a, B &&b)
{
    return pair<decay_t<A>, decay_t<B>>(static_cast<A &&>(a), static_cast<B &&>(b));
}

/* ---- With pair ---- */

template <class A, class B> constexpr void swap(pair<A, B> &a, pair<A, B> &b)
{
    swap(a.first, b.first);
    swap(a.second, b.second);
}

template <class A, class B> constexpr bool operator==(const pair<A, B> &a, const pair<A, B> &b)
{
    return a.first == b.first && a.second == b.second;
}
template <class A, class B> constexpr bool operator<(const pair<A, B> &a, const pair<A, B> &b)
{
    return a.first < b.first || (!(b.first < a.first) && a.second < b.second);
}
template <class A, class B> constexpr bool operator!=(const pair<A, B> &a, const pair<A, B> &b)
{
    return !(a == b);
}
template <class A, class B> constexpr bool operator>(const pair<A, B> &a, const pair<A, B> &b)
{
    return b < a;
}
template <class A, class B> constexpr bool operator<=(const pair<A, B> &a, const pair<A, B> &b)
{
    return !(b < a);
}
template <class A, class B> constexpr bool operator>=(const pair<A, B> &a, const pair<A, B> &b)
{
    return !(a < b);
}

template <class A, class B> struct tuple_size<pair<A, B>> : integral_constant<size_t, 2> {
};
template <class A, class B> struct tuple_element<0, pair<A, B>> {
    using type = A;
};
template <class A, class B> struct tuple_element<1, pair<A, B>> {
    using type = B;
};

template <size_t Index, class Pair> constexpr auto &_Half_of(Pair &whole)
{
    if constexpr (Index == 0)
        return whole.first;
    else
        return whole.second;
}
template <size_t Index, class A, class B> constexpr tuple_element_t<Index, pair<A, B>> &get(pair<A, B> &whole)
{
    return std::_Half_of<Index>(whole);
}
template <size_t Index, class A, class B>
constexpr const tuple_element_t<Index, pair<A, B>> &get(const pair<A, B> &whole)
{
    return std::_Half_of<Index>(whole);
}
template <size_t Index, class A, class B>
constexpr tuple_element_t<Index, pair<A, B>> &&get(pair<A, B> &&whole)
{
    return static_cast<tuple_element_t<Index, pair<A, B>> &&>(std::_Half_of<Index>(whole));
}
template <size_t Index, class A, class B>
constexpr const tuple_element_t<Index, pair<A, B>> &&get(const pair<A, B> &&whole)
{
    return static_cast<const tuple_element_t<Index, pair<A, B>> &&>(std::_Half_of<Index>(whole));
}

template <class Wanted, class B> __device__ integral_constant<size_t, 0> _Half_index(const pair<Wanted, B> &);
template <class Wanted, class A> __device__ integral_constant<size_t, 1> _Half_index(const pair<A, Wanted> &);
template <class Wanted, class Pair, class Index = decltype(std::_Half_index<Wanted>(std::declval<Pair>()))>
constexpr decltype(auto) get(Pair &&whole)
{
    return std::get<Index::value>(static_cast<Pair &&>(whole));
}

} // namespace std
