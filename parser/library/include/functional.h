/* The function objects of <functional>, and the functions that make a call: `invoke` and `apply`. */
namespace std
{

template <class T = void> struct plus {
    constexpr T operator()(const T &a, const T &b) const { return a + b; }
    typedef T result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct plus<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) + static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) + static_cast<B &&>(b);
    }
};

template <class T = void> struct minus {
    constexpr T operator()(const T &a, const T &b) const { return a - b; }
    typedef T result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct minus<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) - static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) - static_cast<B &&>(b);
    }
};

template <class T = void> struct multiplies {
    constexpr T operator()(const T &a, const T &b) const { return a * b; }
    typedef T result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct multiplies<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) * static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) * static_cast<B &&>(b);
    }
};

template <class T = void> struct divides {
    constexpr T operator()(const T &a, const T &b) const { return a / b; }
    typedef T result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct divides<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) / static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) / static_cast<B &&>(b);
    }
};

template <class T = void> struct modulus {
    constexpr T operator()(const T &a, const T &b) const { return a % b; }
    typedef T result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct modulus<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) % static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) % static_cast<B &&>(b);
    }
};

template <class T = void> struct bit_and {
    constexpr T operator()(const T &a, const T &b) const { return a & b; }
    typedef T result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct bit_and<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) & static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) & static_cast<B &&>(b);
    }
};

template <class T = void> struct bit_or {
    constexpr T operator()(const T &a, const T &b) const { return a | b; }
    typedef T result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct bit_or<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) | static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) | static_cast<B &&>(b);
    }
};

template <class T = void> struct bit_xor {
    constexpr T operator()(const T &a, const T &b) const { return a ^ b; }
    typedef T result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct bit_xor<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) ^ static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) ^ static_cast<B &&>(b);
    }
};

template <class T = void> struct equal_to {
    constexpr bool operator()(const T &a, const T &b) const { return a == b; }
    typedef bool result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct equal_to<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) == static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) == static_cast<B &&>(b);
    }
};

template <class T = void> struct not_equal_to {
    constexpr bool operator()(const T &a, const T &b) const { return a != b; }
    typedef bool result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct not_equal_to<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) != static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) != static_cast<B &&>(b);
    }
};

template <class T = void> struct less {
    constexpr bool operator()(const T &a, const T &b) const { return a < b; }
    typedef bool result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct less<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) < static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) < static_cast<B &&>(b);
    }
};

template <class T = void> struct greater {
    constexpr bool operator()(const T &a, const T &b) const { return a > b; }
    typedef bool result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct greater<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) > static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) > static_cast<B &&>(b);
    }
};

template <class T = void> struct less_equal {
    constexpr bool operator()(const T &a, const T &b) const { return a <= b; }
    typedef bool result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct less_equal<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) <= static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) <= static_cast<B &&>(b);
    }
};

template <class T = void> struct greater_equal {
    constexpr bool operator()(const T &a, const T &b) const { return a >= b; }
    typedef bool result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct greater_equal<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) >= static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) >= static_cast<B &&>(b);
    }
};

template <class T = void> struct logical_and {
    constexpr bool operator()(const T &a, const T &b) const { return a && b; }
    typedef bool result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct logical_and<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) && static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) && static_cast<B &&>(b);
    }
};

template <class T = void> struct logical_or {
    constexpr bool operator()(const T &a, const T &b) const { return a || b; }
    typedef bool result_type;
    typedef T first_argument_type, second_argument_type;
};
template <> struct logical_or<void> {
    using is_transparent = void;
    template <class A, class B>
    constexpr auto operator()(A &&a, B &&b) const -> decltype(static_cast<A &&>(a) || static_cast<B &&>(b))
    {
        return static_cast<A &&>(a) || static_cast<B &&>(b);
    }
};

template <class T = void> struct negate {
    constexpr T operator()(const T &a) const { return -a; }
    typedef T result_type;
    typedef T argument_type;
};
template <> struct negate<void> {
    using is_transparent = void;
    template <class A> constexpr auto operator()(A &&a) const -> decltype(-static_cast<A &&>(a))
    {
        return -static_cast<A &&>(a);
    }
};

template <class T = void> struct bit_not {
    constexpr T operator()(const T &a) const { return ~a; }
    typedef T result_type;
    typedef T argument_type;
};
template <> struct bit_not<void> {
    using is_transparent = void;
    template <class A> constexpr auto operator()(A &&a) const -> decltype(~static_cast<A &&>(a))
    {
        return ~static_cast<A &&>(a);
    }
};

template <class T = void> struct logical_not {
    constexpr bool operator()(const T &a) const { return !a; }
    typedef bool result_type;
    typedef T argument_type;
};
template <> struct logical_not<void> {
    using is_transparent = void;
    template <class A> constexpr auto operator()(A &&a) const -> decltype(!static_cast<A &&>(a))
    {
        return !static_cast<A &&>(a);
    }
};

template <class Function, class... Arguments>
constexpr invoke_result_t<Function, Arguments...> invoke(Function &&function, Arguments &&...arguments)
{
    return static_cast<Function &&>(function)(static_cast<Arguments &&>(arguments)...);
}

template <class Function, class Tuple, size_t... Index>
constexpr decltype(auto) _Apply(Function &&function, Tuple &&arguments, index_sequence<Index...>)
{
    return static_cast<Function &&>(function)(std::get<Index>(static_cast<Tuple &&>(arguments))...);
}
template <class Function, class Tuple> constexpr decltype(auto) apply(Function &&function, Tuple &&arguments)
{
    return std::_Apply(static_cast<Function &&>(function), static_cast<Tuple &&>(arguments),
                       make_index_sequence<tuple_size<remove_reference_t<Tuple>>::value>());
}

} // namespace std
